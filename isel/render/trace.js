// Draws the graphs of one block at a time. Text from the data only ever goes into textContent.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const [WIDTH, HEIGHT, COLUMN, ROW, MARGIN, LABEL_LENGTH] = [176, 36, 190, 64, 16, 23];
const byId = (id) => document.getElementById(id);
const READABLE = 0.8; // the zoom at which a node's text can be read
const zooms = { before: 1, after: 1 };
let block, drawn, shownFile, shownListing, lastFound = -1;

function add(parent, tag, attributes = {}, text = "") {
  const isDrawing = tag === "svg" || parent instanceof SVGElement;
  const element = isDrawing ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const traceOf = (id) => (Object.hasOwn(block.traces, id) ? block.traces[id] : null);
// A node that was folded into another has no trace of its own.
const ownerOf = (id) => (traceOf(id) || !Object.hasOwn(block.foldedInto, id) ? id : block.foldedInto[id]);
const cornerOf = (node) => [MARGIN + node.column * COLUMN, MARGIN + node.row * ROW];

function curve(nodes, user, index) {
  const [[x, y], [left, top]] = [cornerOf(user), cornerOf(nodes[user.edges[index][0]])];
  const [fromX, fromY, toX] = [left + WIDTH / 2, top + HEIGHT, x + (WIDTH * (index + 1)) / (user.edges.length + 1)];
  return `M${fromX} ${fromY}C${fromX} ${fromY + 20} ${toX} ${y - 20} ${toX} ${y}`;
}

// In a crowded graph, only these can be followed.
function markEdges(side, chosen) {
  const nodes = block[side];
  const own = (user) => user.edges.flatMap(([operand], index) => (chosen.has(user) || chosen.has(nodes[operand]) ? curve(nodes, user, index) : []));
  byId(side).querySelector("path.own").setAttribute("d", nodes.flatMap(own).join(""));
}

function drawGraph(side) {
  const nodes = block[side], pane = byId(side), edges = { "": [], chain: [], glue: [] };
  pane.replaceChildren();
  const svg = add(pane, "svg");
  let [right, bottom] = [0, 0];
  for (const node of nodes) {
    const [x, y] = cornerOf(node);
    [right, bottom] = [Math.max(right, x + WIDTH), Math.max(bottom, y + HEIGHT)];
    node.edges.forEach(([, kind], index) => edges[kind].push(curve(nodes, node, index)));
  }
  svg.setAttribute("viewBox", `0 0 ${right + MARGIN} ${bottom + MARGIN}`);
  for (const [kind, paths] of Object.entries(edges)) add(svg, "path", { class: kind, d: paths.join("") });
  add(svg, "path", { class: "own" });
  svg.classList.toggle("crowded", nodes.length > 300);
  return nodes.map((node) => ({ node, side, element: drawNode(svg, node, side) }));
}

function drawNode(svg, node, side) {
  const kind = traceOf(node.id)?.failed ? "failed" : node.machine ? "machine" : "";
  const place = `translate(${cornerOf(node)})`;
  const group = add(svg, "g", { class: `node ${kind}`, transform: place, tabindex: 0, role: "button", "data-id": node.id });
  const room = LABEL_LENGTH - node.id.length - 1;
  add(group, "title", {}, node.line);
  add(group, "rect", { width: WIDTH, height: HEIGHT, rx: 5 });
  add(group, "text", { x: WIDTH / 2, y: 15 }, `${node.id} ${node.name.length > room ? "…" + node.name.slice(1 - room) : node.name}`);
  add(group, "text", { x: WIDTH / 2, y: 29, class: "types" }, node.types.slice(0, LABEL_LENGTH));
  group.onclick = () => choose(node, side);
  group.onkeydown = (event) => event.key === "Enter" && choose(node, side);
  return group;
}

function centre({ element, side }) {
  const pane = byId(side), box = element.getBoundingClientRect(), frame = pane.getBoundingClientRect();
  if (box.left < frame.left || box.right > frame.right) pane.scrollLeft += box.left - frame.left - (frame.width - box.width) / 2;
  if (box.top < frame.top || box.bottom > frame.bottom) pane.scrollTop += box.top - frame.top - frame.height / 2;
}

// `how.fitted` leaves the graphs as they are, and `how.from` is a code pane that must not scroll under the pointer.
function choose(node, side, how = {}) {
  const owner = ownerOf(node.from);
  const chosen = new Set(drawn.filter((shown) => shown.node === node || ownerOf(shown.node.from) === owner));
  for (const shown of drawn) shown.element.classList.toggle("chosen", chosen.has(shown));
  for (const pane of ["before", "after"]) {
    const shown = [...chosen].findLast((shown) => shown.side === pane && (pane !== side || shown.node === node));
    markEdges(pane, new Set([...chosen].map((each) => each.node)));
    if (shown && !how.fitted) {
      setZoom(pane, Math.max(zooms[pane], READABLE));
      centre(shown);
    }
  }
  markCode(node, owner, how.from);
  const panel = byId("trace");
  panel.replaceChildren();
  panel.scrollTop = 0;
  if (side === "before" && owner !== node.id) add(panel, "p", { class: "remark" }, `${node.id} is part of the instruction of ${owner}.`);
  if (traceOf(owner)) showTrace(panel, traceOf(owner));
  else {
    add(panel, "h3", {}, node.line);
    add(panel, "p", { class: "remark" }, "No pattern was tried on this node.");
  }
  for (const leaf of new Set(side === "before" ? node.leaves : [])) if (traceOf(leaf)) showTrace(panel, traceOf(leaf));
}

function showTrace(panel, trace) {
  add(panel, "h3", {}, trace.line);
  if (trace.source) add(panel, "p", { class: "place" }, trace.source.replace(/[^\s:]*\//g, ""));
  showEntries(panel, trace.entries);
  if (!trace.attempts.length) return;
  const attempts = add(panel, "details", { class: "attempts" });
  add(attempts, "summary", { class: "place" }, "Every pattern that was tried");
  showEntries(attempts, trace.attempts);
}

function showEntries(panel, entries) {
  for (const entry of entries) {
    const row = add(panel, "div", { class: "entry" });
    add(row, "span", { class: `mark ${entry.mark}` }, entry.mark);
    const body = add(row, "div");
    add(body, "div", {}, entry.headline);
    for (const detail of entry.details ?? []) add(body, "div", { class: "remark" }, detail);
    for (const result of entry.results ?? []) add(body, "div", { class: "result" }, result);
    if ("pattern" in entry) {
      const source = add(body, "details", entry.mark === "win" ? { open: "" } : {});
      add(source, "summary", { class: "place" }, entry.place ?? "source");
      add(source, "pre", {}, data.patterns[entry.pattern]);
    }
  }
}

function reveal(line) {
  const pane = line.parentElement, top = line.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (top < 0 || top > pane.clientHeight - line.offsetHeight) pane.scrollTop += top - pane.clientHeight / 3;
}

// Marks the node's own source line and assembly, and more faintly all else that comes from that line.
function markCode(node, owner, from) {
  const isSibling = (other) => node.at && other.at === node.at && other.file === node.file;
  for (const shown of drawn) shown.element.classList.toggle("related", Boolean(isSibling(shown.node)));
  for (const line of document.querySelectorAll(".code .chosen, .code .related")) line.classList.remove("chosen", "related");
  showSource(node.file ?? shownFile);
  const rows = byId("assembly").children;
  for (const sibling of block.before.filter(isSibling)) {
    for (const row of traceOf(ownerOf(sibling.id))?.rows ?? []) rows[row].classList.add("related");
  }
  const marked = { source: [byId("source").querySelector(`[data-line="${node.at}"]`)], assembly: traceOf(owner)?.rows.map((row) => rows[row]) };
  for (const [pane, lines] of Object.entries(marked)) {
    for (const line of lines ?? []) line?.classList.add("chosen");
    if (lines?.[0] && pane !== from) reveal(lines[0]);
  }
}

// The nodes of every block that come from a file, those that became an instruction first.
function nodesFrom(file) {
  const found = data.blocks.flatMap((each, index) => each.before.filter((node) => node.file === file).map((node) => ({ node, index })));
  const isIdle = ({ node, index }) => !Object.hasOwn(data.blocks[index].traces, node.id);
  return found.sort((one, other) => isIdle(one) - isIdle(other));
}

function showSource(file) {
  if (file === shownFile && byId("source").firstChild) return;
  const pane = byId("source"), lines = file === undefined ? [] : data.sources[(shownFile = file)];
  pane.replaceChildren();
  byId("file").textContent = file ?? "Source";
  if (!lines.length) return add(pane, "div", {}, file ? "This file was not found." : "The input names no source lines.");
  const byLine = Map.groupBy(nodesFrom(file), ({ node }) => node.at);
  lines.forEach((text, index) => {
    const nodes = byLine.get(index + 1), line = add(pane, "div", { "data-line": index + 1, class: nodes ? "linked" : "" }, text);
    let clicks = 0; // each further click goes to the line's next node
    if (nodes) line.onclick = () => goTo(nodes[clicks++ % nodes.length], "source");
  });
}

function showAssembly() {
  if (block.listing === shownListing) return;
  const pane = byId("assembly"), owners = new Map();
  data.blocks.forEach((each, index) => {
    for (const node of each.listing === block.listing ? each.after : []) {
      for (const row of Object.hasOwn(each.traces, node.from) ? each.traces[node.from].rows : []) owners.set(row, { node, index });
    }
  });
  pane.replaceChildren();
  data.listings[(shownListing = block.listing)].forEach((text, row) => {
    const line = add(pane, "div", { class: owners.has(row) ? "linked" : "" }, text);
    if (owners.has(row)) line.onclick = () => goTo(owners.get(row), "assembly");
  });
}

function goTo({ node, index }, from) {
  if (data.blocks[index] !== block) drawBlock(index);
  choose(node, block.before.includes(node) ? "before" : "after", { from });
}

function setZoom(side, zoom) {
  const pane = byId(side), svg = pane.firstChild, [x, y] = [pane.clientWidth / 2, pane.clientHeight / 2];
  const ratio = zoom / zooms[side], [left, top] = [(pane.scrollLeft + x) * ratio - x, (pane.scrollTop + y) * ratio - y];
  zooms[side] = zoom;
  svg.setAttribute("width", Math.floor(svg.viewBox.baseVal.width * zoom));
  svg.setAttribute("height", Math.floor(svg.viewBox.baseVal.height * zoom));
  pane.scrollTo(left, top);
}

function fittingZoom(side) {
  const pane = byId(side), { width, height } = pane.firstChild.viewBox.baseVal;
  return Math.min(pane.offsetWidth / width, pane.offsetHeight / height, 1);
}

function zoomBy(factor) {
  for (const side in zooms) setZoom(side, Math.min(Math.max(zooms[side] * factor, fittingZoom(side)), 2));
}

function findNext() {
  const wanted = byId("find").value.trim().toLowerCase();
  const exact = drawn.filter(({ node }) => node.id === wanted).slice(0, 1);
  const found = exact.length ? exact : drawn.filter(({ node }) => node.name.toLowerCase().includes(wanted));
  if (!found.length) return byId("trace").replaceChildren(`No node of this block matches "${wanted}".`);
  lastFound = (lastFound + 1) % found.length;
  choose(found[lastFound].node, found[lastFound].side);
}

function drawBlock(index) {
  block = data.blocks[(byId("block").selectedIndex = index)];
  drawn = [...drawGraph("before"), ...drawGraph("after")];
  zoomBy(0);
  showAssembly();
}

// It opens on the failure, if there is one, and otherwise on the whole graph and its first instruction.
function showBlock(index) {
  drawBlock(index);
  const failed = block.before.find((node) => traceOf(node.id)?.failed);
  const nodes = new Map(block.before.map((node) => [node.id, node]));
  const inOrder = Object.keys(block.traces).flatMap((id) => nodes.get(id) ?? []);
  choose(failed ?? inOrder.find((node) => node.at) ?? inOrder[0] ?? block.before.at(-1), "before", { fitted: !failed });
}

const hasFailure = (each) => Object.values(each.traces).some((trace) => trace.failed);
document.title = byId("title").textContent = `isel trace of ${data.title}, with ${data.table}`;
data.blocks.forEach((each) => add(byId("block"), "option", {}, each.title + (hasFailure(each) ? " (fails)" : "")));
byId("block").onchange = (event) => showBlock(event.target.selectedIndex);
byId("find").oninput = () => (lastFound = -1);
byId("find").onkeydown = (event) => event.key === "Enter" && findNext();
byId("smaller").onclick = () => zoomBy(1 / 1.6);
byId("larger").onclick = () => zoomBy(1.6);
byId("fit").onclick = () => zoomBy(0);
if (data.blocks.length) showBlock(Math.max(data.blocks.findIndex(hasFailure), 0));
