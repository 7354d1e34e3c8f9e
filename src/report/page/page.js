"use strict";
// Names reach the page only as text nodes and titles, so none can become markup. No list is drawn
// whole, which keeps the page quick at any size.

/** @typedef {{title: string, kind?: string, value: (row: any) => any, show?: (row: any) => any}} Column */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => document.getElementById(id);
const { split, link, ties, build } = JSON.parse(byId("report").textContent);

/** @type {(value: number) => string} */
const count = (value) => value.toLocaleString("en");
/** @type {(value: number) => string} */
const seconds = (value) => (value < 1 ? `${(value * 1000).toFixed(1)} ms` : `${value.toFixed(2)} s`);
/** @type {(item: {name: string, demangled?: string}) => string} */
const nameOf = (item) => item.demangled ?? item.name;
/** @type {(rows: any[], value: (row: any) => number) => number} */
const sum = (rows, value) => rows.reduce((total, row) => total + value(row), 0);
/** @type {(rows: any[], value: (row: any) => number) => number} */
const most = (rows, value) => rows.reduce((best, row) => Math.max(best, value(row)), 0);

/** @type {(tag: string, className?: string, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {(label: string, value: string) => void} */
function addFigure(label, value) {
  byId("figures").append(element("div", "", element("dt", "", label), element("dd", "", value)));
}

/** @type {(id: string, ...children: (Node | string)[]) => void} */
function showSection(id, ...children) {
  byId(id).hidden = false;
  byId(id).append(...children);
}

/** @type {(title: string, value: (row: any) => any, format?: (value: any) => string) => Column} */
const numeric = (title, value, format = count) => ({
  title, value, kind: "number", show: (row) => (value(row) === undefined ? "" : format(value(row))),
});
/** @type {(title: string, value: (row: any) => string) => Column} */
const named = (title, value) => ({ title, value, kind: "name" });

/** @type {(column: Column, row: any) => HTMLElement} */
function cell(column, row) {
  const made = element("td", column.kind, (column.show ?? column.value)(row));
  if (column.kind === "name") {
    made.title = made.textContent;
    made.onclick = () => made.classList.toggle("open");
  }
  return made;
}

/**
 * Shows `step` rows at first. A click on a heading sorts by it.
 * @type {(columns: Column[], rows: any[], step: number) => HTMLElement}
 */
function table(columns, rows, step) {
  const body = element("tbody"), more = element("button", "more");
  let sortedBy = null;
  const extend = (wanted) => {
    for (const row of rows.slice(body.children.length, wanted))
      body.append(element("tr", "", ...columns.map((column) => cell(column, row))));
    more.hidden = body.children.length === rows.length;
    more.textContent = `Show more of ${count(rows.length)}`;
  };
  const heading = (column) => {
    const button = element("button", "", column.title);
    button.onclick = () => {
      const key = (row) => column.value(row) ?? -1, sign = column.kind === "number" ? -1 : 1;
      const order = (a, b) => sign * ((key(a) > key(b)) - (key(a) < key(b)));
      rows = sortedBy === column ? [...rows].reverse() : [...rows].sort(order);
      sortedBy = column;
      body.replaceChildren();
      extend(step);
    };
    return element("th", column.kind, button);
  };
  more.onclick = () => extend(body.children.length + Math.max(step, 100));
  extend(step);
  const head = element("thead", "", element("tr", "", ...columns.map(heading)));
  return element("div", "", element("table", "", head, body), more);
}

function showParts() {
  const total = (part) => part.own + part.copied, largest = most(split.parts, total);
  const share = (cost) => `${(100 * cost) / (largest || 1)}%`;
  const bar = (part) => {
    const [own, copied, bound] = ["own", "copied", "bound"].map((kind) => element("span", kind));
    own.style.width = share(part.own);
    copied.style.width = share(part.copied);
    bound.style.left = share(split.lowerBound);
    return element("div", "bar", own, copied, bound);
  };
  const parts = split.parts.map((part, number) => ({ ...part, number }));
  const label = (part) => (part.category ? `${part.number}: ${part.category}` : `${part.number}`);
  showSection("parts", table([
    { title: "Part", kind: split.mode === "parts" ? "index" : "name", value: (part) => part.number, show: label },
    { title: "Cost", value: (part) => -total(part), show: bar },
    numeric("Own", (part) => part.own),
    numeric("Copied", (part) => part.copied),
    numeric("Kernels", (part) => part.kernels),
  ], parts.sort((a, b) => total(b) - total(a)), 32));

  const percent = (cost) => `${((100 * cost) / (split.cost || 1)).toFixed(1)}%`;
  addFigure(split.mode === "parts" ? "Parts" : "Images", count(parts.length));
  addFigure("Kernels", count(split.symbols.filter((symbol) => symbol.kind === "kernel").length));
  addFigure("Instructions", count(split.instructions));
  addFigure("Largest part", percent(largest));
  addFigure("Lower bound", percent(split.lowerBound));
  addFigure("All parts", `${(sum(parts, total) / (split.cost || 1)).toFixed(2)}× the module`);
}

function showRankings() {
  const symbol = (row) => split.symbols[row.symbol];
  const orElse = (rows, columns, text) => (rows.length ? table(columns, rows, 8) : text);
  showSection("kernels", orElse(split.kernels, [
    named("Kernel", (row) => nameOf(symbol(row))),
    numeric("Functions", (row) => row.functions),
    numeric("Own cost", (row) => symbol(row).cost),
    numeric("In all", (row) => row.total),
  ], "The module has no kernels."));
  showSection("copies", orElse(split.copies, [
    named("Function", (row) => nameOf(symbol(row))),
    numeric("Cost", (row) => symbol(row).cost),
    numeric("Parts", (row) => symbol(row).parts),
    numeric("Added", (row) => row.extra),
  ], "No function is copied."));

  if (split.mode !== "parts") return;
  showSection("clusters");
  if (!split.clusters.length)
    showSection("clusters", element("p", "", "Nothing does: each kernel is free to go to any part."));
  for (const cluster of split.clusters) {
    const size = `${count(cluster.kernels)} kernels and ${count(cluster.functions)} functions in all`;
    showSection("clusters",
      element("p", "", `${size}, of cost ${count(cluster.cost)}, must share a part:`),
      orElse(cluster.bonds, [
        named("Function", (row) => nameOf(symbol(row))),
        { title: "Why", kind: "prose", value: (row) => row.reason },
        numeric("Holds", (row) => row.holds),
      ], "They were bundled, to keep the planning quick."));
  }
}

function showSymbols() {
  const symbols = [...split.symbols].sort((a, b) => b.cost - a.cost);
  const texts = symbols.map((symbol) => `${symbol.name}\n${symbol.demangled ?? ""}`.toLowerCase());
  const search = () => {
    const words = byId("search").value.toLowerCase().split(" ");
    const found = symbols.filter((_, row) => words.every((word) => texts[row].includes(word)));
    byId("matches").textContent = `${count(found.length)} of ${count(symbols.length)}`;
    byId("results").replaceChildren(table([
      named("Name", nameOf),
      { title: "Kind", kind: "number", value: (symbol) => symbol.kind },
      numeric("Cost", (symbol) => symbol.cost),
      numeric("Instructions", (symbol) => symbol.instructions),
      numeric("Parts", (symbol) => symbol.parts),
      numeric("Home", (symbol) => symbol.home, String),
    ], found, 50));
  };
  byId("search").oninput = search;
  search();
  showSection("symbols");
}

/** The phases are the first row, and each worker has one after that. */
function showTimeline() {
  const onPath = new Set(link.criticalPath.map((step) => step.unit));
  const workers = [...new Set(link.units.map((unit) => unit.worker))].sort((a, b) => a - b);
  const rowOf = new Map(workers.map((worker, place) => [worker, place + 1]));
  const colourOf = (unit, number) =>
    onPath.has(number) ? "critical" : unit.cache === "hit" ? "cached" : "own";
  const bars = [
    ...link.phases.map((phase) => ({ item: phase, row: 0, colour: "phase" })),
    ...link.units.map((item, at) => ({ item, row: rowOf.get(item.worker), colour: colourOf(item, at) })),
  ].sort((a, b) => (a.colour === "critical") - (b.colour === "critical"));
  const canvas = document.querySelector("canvas"), axis = 20, length = link.seconds || 1;
  const rowHeight = Math.max(2, Math.min(24, Math.floor(480 / (workers.length + 1))));
  const height = rowHeight * (workers.length + 1) + axis;

  const draw = () => {
    const width = canvas.clientWidth, style = getComputedStyle(canvas), pen = canvas.getContext("2d");
    const use = (colour) => (pen.fillStyle = style.getPropertyValue(`--${colour}`));
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    for (const { item, row, colour } of bars) {
      const x = (width * item.start) / length, extent = (width * item.seconds) / length;
      use(colour);
      pen.fillRect(x, row * rowHeight, extent > 3 ? extent - 1 : extent + 0.3, rowHeight * 0.88);
      if (row === 0 && rowHeight > 15 && pen.measureText(item.name).width + 8 < extent) {
        use("text");
        pen.fillText(item.name, x + 4, rowHeight * 0.62);
      }
    }
    use("faint");
    for (let tick = 0; tick <= 4; ++tick) {
      pen.textAlign = tick === 0 ? "left" : tick === 4 ? "right" : "center";
      pen.fillText(tick ? seconds((length * tick) / 4) : "0", (width * tick) / 4, height - 4);
    }
  };
  canvas.onmousemove = ({ offsetX, offsetY }) => {
    const time = (length * offsetX) / canvas.clientWidth, row = Math.floor(offsetY / rowHeight);
    const item = bars.find((bar) => bar.row === row && bar.item.start <= time &&
      time <= bar.item.start + bar.item.seconds)?.item;
    if (item) byId("pointed").textContent = `${seconds(item.seconds)}: ${nameOf(item)}`;
  };
  showSection("timeline");
  canvas.style.height = `${height}px`;
  new ResizeObserver(draw).observe(canvas);
}

function showLink() {
  addFigure("Link", seconds(link.seconds));
  if (link.cache === "hit") return addFigure("Cache", "had the whole result");
  addFigure("Critical path", seconds(sum(link.criticalPath, (step) => step.seconds)));
  addFigure("Compiled", `${count(link.misses)} of ${count(link.units.length)} buckets`);
  showTimeline();
  const stepName = (step) =>
    "unit" in step ? nameOf(link.units[step.unit]) : `(${link.phases[step.phase].name})`;
  const time = numeric("Time", (row) => row.seconds, seconds);
  showSection("path", table([named("Step", stepName), time], link.criticalPath, 12));
  showSection("units", table([
    named("Bucket", nameOf),
    { title: "Cache", kind: "name", value: (unit) => unit.reason ?? unit.cache },
    time,
  ], [...link.units].sort((a, b) => b.seconds - a.seconds), 12));
}

function showBuild() {
  const work = sum(build.activities, (activity) => activity.seconds);
  const time = numeric("Time", (row) => row.seconds, seconds);
  const bar = (start, length, whole) => {
    const own = element("span", "own");
    own.style.marginLeft = `${(100 * start) / (whole || 1)}%`;
    own.style.width = `${(100 * length) / (whole || 1)}%`;
    return element("div", "bar", own);
  };
  addFigure("Build", seconds(build.seconds));
  addFigure("Work", seconds(work));
  if ("cpuSeconds" in build) {
    addFigure("CPU time", seconds(build.cpuSeconds));
    addFigure("CPU time saved", seconds(build.savedSeconds));
  }
  if ("hitRate" in build) addFigure("Hit rate", `${Math.round(100 * build.hitRate)}%`);
  addFigure("Commands", count(build.commands.length));
  showSection("activities", table([
    named("Activity", (row) => row.name),
    { title: "Share", value: (row) => -row.seconds, show: (row) => bar(0, row.seconds, work) },
    time,
  ], build.activities, build.activities.length));
  showSection("commands", table([
    named("Command", (row) => row.subject),
    named("Outcome", (row) => row.outcome.replace(/units compiled$/, "buckets compiled")),
    { title: "When", value: (row) => row.start, show: (row) => bar(row.start, row.seconds, build.seconds) },
    time,
  ], build.commands, 30));
}

function showTies() {
  showSection("ties");
  if (!ties.length) showSection("ties", element("p", "", "Nothing does: each function is by itself."));
  const work = { group: "optimize", unit: "compile" };
  for (const piece of ties)
    showSection("ties",
      element("p", "",
        `The bucket of ${piece.name}: ${count(piece.functions)} functions to ${work[piece.kind]}`),
      table([
        named("Symbol", (bond) => bond.name),
        numeric("Holds", (bond) => bond.holds),
        { title: "Why", kind: "prose", value: (bond) => bond.reason },
      ], piece.bonds, 5));
}

byId("subject").textContent = split?.input ?? (build ? "build" : "link");
document.title = `kerf: ${byId("subject").textContent}`;
if (split) [showParts, showRankings, showSymbols].forEach((show) => show());
if (link) showLink();
if (build) showBuild();
if (ties && link?.cache !== "hit") showTies();
