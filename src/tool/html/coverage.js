// The lines that the runs reached.

const missedIn = (file) => file.counts.filter((count) => count === 0).length;
const percentOf = (file) => Math.floor(100 * (1 - missedIn(file) / file.counts.length));

function coveredSource(file) {
  const counts = new Map(file.lines.map((line, index) => [line, file.counts[index]]));
  const length = Math.max(file.source.length, file.lines.at(-1));
  const listing = html("pre", { class: "source" }, Array.from({ length }, (_, index) => {
    const count = counts.get(index + 1);
    const className = count === undefined ? "" : count ? "reached" : "missed";
    return sourceLine(index + 1, className, html("i", {}, count), file.source[index]);
  }));
  const onclick = () => listing.querySelector(".missed").scrollIntoView({ block: "center" });
  return [
    html("h2", {}, file.file),
    html("p", { class: "soft" }, `${number(missedIn(file))} of ${counted(file.counts.length, "line")} never reached`,
      missedIn(file) > 0 && html("button", { class: "more", onclick }, "Go to the first")),
    listing];
}

function coverageView(data) {
  if (!data.coverage.length) return html("p", { class: "empty" }, prose("Build with `--belay-coverage` to see which lines the runs reach."));
  return browser({
    items: [...data.coverage].sort((one, other) => missedIn(other) - missedIn(one)),
    textOf: (file) => file.file,
    row: (file) => [html("span", { class: "count" }, `${percentOf(file)}%`), file.file,
      html("span", { class: "meter" }, html("span", { class: "bar", style: `width: ${percentOf(file)}%` }))],
    details: coveredSource,
  });
}
