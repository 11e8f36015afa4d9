// What the three views share. Strings always become text nodes.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun, plural = noun + "s") => `${number(count)} ${count === 1 ? noun : plural}`;
const prose = (text) => text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));
const processName = (process) => `${process.command} (pid ${process.pid} on ${process.host})`;

function amount(bytes) {
  const power = Math.floor(Math.log2(bytes || 1) / 10);
  return power ? `${(bytes / 1024 ** power).toFixed(1)} ${" KMGTPE"[power]}iB` : counted(bytes, "byte");
}

function sourceLine(line, className, ...parts) {
  return html("span", { class: className }, html("i", {}, line), parts, "\n");
}

/** Adds `draw` of the items to `parent` a page at a time, so that long lists open at once. */
function paged(parent, items, draw, from = 0) {
  const end = from + 100;
  fill(parent, {}, items.slice(from, end).map(draw));
  if (end >= items.length) return parent;
  const onclick = (event) => {
    event.target.remove();
    paged(parent, items, draw, end);
  };
  return fill(parent, {}, [html("button", { class: "more", onclick }, `Show more of ${number(items.length - end)}`)]);
}

/** A searchable list beside the details of the chosen item. */
function browser({ items, groupOf, textOf, row, details, tools = [], isWanted = () => true, first }) {
  const list = html("div", { class: "list" });
  const article = html("article");
  const search = html("input", { type: "search", placeholder: "Search", "aria-label": "Search" });
  const texts = new Map();
  const searched = (item) => texts.get(item) ?? texts.set(item, textOf(item).toLowerCase()).get(item);
  let chosen = first;

  function button(item) {
    const onclick = () => {
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      node.setAttribute("aria-current", "true");
      show(item);
    };
    const node = html("button", { class: "row", onclick, ...(item === chosen && { "aria-current": "true" }) }, row(item));
    return node;
  }

  function show(item) {
    chosen = item;
    article.replaceChildren();
    article.scrollTop = 0;
    fill(article, {}, [item ? details(item) : html("p", { class: "empty" }, "Nothing matches.")]);
  }

  function refresh() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = items.filter((item) => isWanted(item) && words.every((word) => searched(item).includes(word)));
    const groups = new Map();
    for (const item of groupOf ? found : []) {
      const name = groupOf(item);
      (groups.get(name) ?? groups.set(name, []).get(name)).push(item);
    }
    const largestFirst = [...groups].sort((one, other) => other[1].length - one[1].length);
    show(found.includes(chosen) ? chosen : largestFirst[0]?.[1][0] ?? found[0]);
    const group = ([name, members]) => {
      const heading = html("summary", {}, html("span", { class: "count" }, number(members.length)), name);
      return paged(html("details", { open: "" }, heading), members, button);
    };
    list.replaceChildren();
    if (groupOf) paged(list, largestFirst, group);
    else paged(list, found, button);
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.target.matches("select")) return;
    event.preventDefault();
    const rows = [...list.querySelectorAll(".row")];
    const next = rows[rows.indexOf(list.querySelector("[aria-current]")) + step];
    next?.focus();
    next?.click();
  }

  refresh();
  return [html("aside", { onkeydown }, html("div", { class: "tools", oninput: refresh }, search, tools), list), article];
}
