// The heap profiles.

function duration(nanoseconds) {
  return nanoseconds < 1e9 ? `${(nanoseconds / 1e6).toFixed(1)} ms` : `${(nanoseconds / 1e9).toFixed(1)} s`;
}

function area(levels, highest, left, top, width, height) {
  const steps = levels.map((level, index) =>
    `V${top + height * (1 - level / (highest || 1))}H${left + (width * (index + 1)) / levels.length}`);
  return svg("path", { class: "block", d: `M${left},${top + height}${steps.join("")}V${top + height}Z` });
}

function timeline(heap) {
  const [left, top, width, height] = [90, 10, 740, 150];
  return svg("svg", { width: 860, viewBox: "0 0 860 186", role: "img", "aria-label": "Live bytes over time" },
    [0, 0.5, 1].map((part) => {
      const y = top + height * (1 - part);
      const time = duration(part * heap.levels.length * heap.step_nanoseconds);
      return [
        svg("line", { class: "guide", x1: left, x2: left + width, y1: y, y2: y }),
        svg("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, amount(Math.round(part * heap.peak_bytes))),
        svg("text", { x: left + part * width, y: top + height + 18, "text-anchor": "middle" }, time)];
    }),
    area(heap.levels, heap.peak_bytes, left, top, width, height),
    svg("circle", { class: "access", cx: left + (width * (heap.peak_step + 0.5)) / heap.levels.length, cy: top, r: 4 }));
}

/** Callers lie above their callees. A click zooms in on a function, or back out from the top one. */
function flameGraph(root) {
  const graph = html("div", { class: "flame" });
  function box(node, whole, top) {
    const hue = [...node.name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 45, 0);
    const label = `${node.name} ${amount(node.bytes)}`;
    const style = `background: hsl(${10 + hue} 90% 74%)`;
    const callees = node.callees.filter((callee) => callee.bytes * 200 >= top.bytes);
    return html("div", { style: `width: ${(100 * node.bytes) / (whole || 1)}%` },
      html("button", { style, title: `${label}\n${node.place}`, onclick: () => zoom(node === top ? root : node) }, label),
      html("div", { class: "flame" }, callees.map((callee) => box(callee, node.bytes, top))));
  }
  const zoom = (node) => graph.replaceChildren(box(node, node.bytes, node));
  zoom(root);
  return graph;
}

function sizeBars(sizes) {
  const most = Math.max(...sizes);
  return html("div", { class: "bars" }, sizes.map((count, power) => count > 0 && [
    html("span", { class: "soft" }, `up to ${amount(2 ** power)}`), html("span", {}, number(count)),
    html("span", { class: "bar", style: `width: ${Math.max((100 * count) / most, 0.4)}%` })]));
}

function growingSite(site) {
  return html("div", { class: "growing" },
    svg("svg", { width: 120, height: 44 }, area(site.history, Math.max(...site.history), 1, 1, 118, 42)),
    html("div", {}, html("b", {}, `Grew by ${amount(site.growth)}`), `; holds ${amount(site.bytes)} in ${counted(site.blocks, "block")}`,
      html("ol", { class: "stack" }, site.stack.map((line) => html("li", {}, line)))));
}

function heapView(data) {
  if (!data.heaps.length) return html("p", { class: "empty" }, "These results have no profile of a heap.");
  const isPart = data.heap_count > data.heaps.length;
  return browser({
    items: data.heaps,
    tools: [isPart && html("label", {}, `The largest ${data.heaps.length} of ${number(data.heap_count)}`)],
    textOf: processName,
    row: (heap) => [html("span", { class: "count" }, amount(heap.peak_bytes)), heap.command,
      html("span", { class: "soft" }, `pid ${heap.pid} on ${heap.host}, ${heap.state}`)],
    details: (heap) => [
      html("h2", {}, `Peak ${amount(heap.peak_bytes)} after ${duration(heap.peak_step * heap.step_nanoseconds)}`),
      html("p", { class: "soft" }, `${processName(heap)}, ${heap.state}, with ${amount(heap.live_bytes)} live`),
      html("h3", {}, "Live bytes over time"), timeline(heap),
      html("h3", {}, "The peak by call stack"), flameGraph(heap.peak),
      html("h3", {}, "Sites that keep growing"),
      heap.growing.length ? heap.growing.map(growingSite) : html("p", { class: "soft" }, "None."),
      html("h3", {}, "Block sizes"), sizeBars(heap.sizes)],
  });
}
