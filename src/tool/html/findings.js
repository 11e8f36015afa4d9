// The findings.

const placeName = (place) => (place.file ? `${place.file}:${place.line}` : place.location);

function sourceAt(place, className = "") {
  if (!place.source) return null;
  const { before, line: [start, text, rest], after } = place.source;
  // Where only a column is known, the name that starts there is marked.
  const name = /^\w$/.test(text) ? rest.match(/^\w*/)[0] : "";
  const [marked, end] = [text + name, rest.slice(name.length)];
  return html("pre", { class: `source ${className}` },
    before.map((text, index) => sourceLine(place.line - before.length + index, "", text)),
    sourceLine(place.line, "here", start, marked && html("mark", {}, marked), end),
    after.map((text, index) => sourceLine(place.line + 1 + index, "", text)));
}

function stackOf(frames) {
  return html("ol", { class: "stack" }, frames.map((frame) =>
    html("li", { class: frame.library ? "library" : "" }, frame.function, " ", html("span", { class: "place" }, placeName(frame)))));
}

/** The block against the access. Offsets are in order, and a gap's width grows only with its logarithm. */
function picture({ kind, offsets }) {
  const spans = ["block", "member", "access"].filter((name) => offsets[name]);
  const marks = [...new Set(spans.flatMap((name) => offsets[name]))].sort((one, other) => one - other);
  const gaps = marks.slice(1).map((mark, index) => 6 + Math.log2(mark - marks[index]));
  const scale = 600 / (gaps.reduce((sum, gap) => sum + gap, 0) || 1);
  const x = (offset) => 110 + scale * gaps.slice(0, marks.indexOf(offset)).reduce((sum, gap) => sum + gap, 0);
  const isDead = ["use-after-free", "use-after-scope", "double-free"].includes(kind);
  const names = { block: isDead ? "dead block" : "block", member: "array", access: offsets.operation || "access" };
  const height = 30 + 32 * spans.length;
  return svg("svg", { width: 780, viewBox: `0 0 780 ${height}`, role: "img", "aria-label": "The block against the access" },
    svg("text", { y: 14 }, "offset"),
    marks.map((mark) => [
      svg("text", { x: x(mark), y: 14, "text-anchor": "middle" }, number(mark)),
      svg("line", { class: "guide", x1: x(mark), x2: x(mark), y1: 20, y2: height })]),
    spans.map((name, row) => {
      const [from, to] = offsets[name];
      const y = 28 + 32 * row;
      return [
        svg("text", { y: y + 16 }, names[name]),
        svg("rect", { class: name === "block" && isDead ? "dead" : name, x: x(from), y, width: Math.max(x(to) - x(from), 3), height: 24, rx: 3 }),
        to > from && svg("text", { class: "label", x: (x(from) + x(to)) / 2, y: y + 16, "text-anchor": "middle" }, counted(to - from, "byte"))];
    }));
}

function historyOf(finding) {
  const step = (className, what, place, ...rest) =>
    html("div", { class: className }, html("b", {}, prose(what)), " ", html("span", { class: "place" }, placeName(place)), rest);
  return [
    finding.history.map((event) => step("step", event.what, event, sourceAt(event), stackOf(event.stack))),
    step("step last", finding.message, finding)];
}

function findingDetails(finding, meaning) {
  history.replaceState(null, "", `#${finding.id}`);
  const others = finding.process_count - finding.processes.length;
  return [
    html("p", { class: "soft" }, html("span", { class: "badge" }, finding.kind),
      finding.in_baseline && html("span", { class: "badge old" }, "in the baseline"), meaning),
    html("h2", {}, prose(finding.message)),
    html("p", { class: "place" }, placeName(finding), finding.function && ` in ${finding.function}`),
    sourceAt(finding, "fault"),
    finding.offsets && picture(finding),
    html("dl", {}, Object.entries(finding.details).map(([label, lines]) =>
      [html("dt", {}, label), html("dd", {}, lines.map((line) => html("p", {}, prose(line))))])),
    html("h3", {}, "Stack"), stackOf(finding.stack),
    finding.history.length > 0 && [html("h3", {}, "History"), historyOf(finding)],
    html("h3", {}, `Seen ${counted(finding.count, "time")} in ${counted(finding.process_count, "process", "processes")}`),
    html("ul", { class: "stack" }, finding.processes.map((process) => html("li", {}, processName(process))),
      others > 0 && html("li", { class: "library" }, `and ${number(others)} more`)),
    html("h3", {}, "To suppress it"), html("code", {}, `belay suppress ${finding.id} RESULTS`)];
}

function findingsView(data) {
  if (!data.findings.length) return html("p", { class: "empty" }, `${data.summary}.`);
  const first = data.findings.find((finding) => `#${finding.id}` === location.hash);
  const grouping = html("select", { "aria-label": "Grouping" },
    ["kind", "file", "function"].map((key) => html("option", { value: key }, `By ${key}`)));
  const showsOld = html("input", { type: "checkbox", ...(first?.in_baseline && { checked: "" }) });
  const frames = (finding) => [finding, ...finding.history].flatMap((event) => [event, ...event.stack]);
  return browser({
    items: data.findings,
    first,
    tools: [grouping, data.has_baseline && html("label", {}, showsOld, " Show those in the baseline")],
    isWanted: (finding) => showsOld.checked || !finding.in_baseline,
    groupOf: (finding) => finding[grouping.value] || finding.location || "unknown",
    textOf: (finding) => [finding.id, finding.kind, finding.message, finding.processes.map(processName),
      frames(finding).map((frame) => `${frame.function} ${placeName(frame)}`)].join(" "),
    row: (finding) => [html("span", { class: "count" }, `${number(finding.count)}×`), prose(finding.message),
      html("span", { class: "place" }, placeName(finding))],
    details: (finding) => findingDetails(finding, data.meanings[finding.kind]),
  });
}
