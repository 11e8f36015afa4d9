// The tabs.

const data = JSON.parse(document.getElementById("data").textContent);
const views = { Findings: findingsView, Heap: heapView, Coverage: coverageView };

function openTab(chosen) {
  document.getElementById("tabs").replaceChildren(...Object.keys(views).map((name) =>
    html("button", { onclick: () => openTab(name), ...(name === chosen && { "aria-current": "page" }) }, name)));
  document.getElementById("main").replaceChildren(...[views[chosen](data)].flat());
}

const unused = data.unused_suppressions.map(({ file, line }) => `${file}:${line}`);
document.getElementById("summary").textContent = data.summary + (unused.length ? `; unused suppressions at ${unused.join(", ")}` : "");
openTab(data.tab);
