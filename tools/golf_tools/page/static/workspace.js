// A workspace's table. Only the rows in sight exist, so that it may have thousands.

const ROW_PIXELS = 56, SPARE_ROWS = 8, THUMBNAIL_PIXELS = 48;
const table = { scores: new Map(), unit: "", order: "gap", isReversed: false, listed: [], drawn: new Map(), wanted: "", isDue: false };

function columns() {
  return [
    ["", "task", ""], ["name", "problem", ""], ["size", table.unit, "number"], ["points", "points", "number wide"],
    ["best", "best", "number wide"], ["gap", "to gain", "number"], ["origin", "program", "wide"],
  ];
}

// Numbers come largest first. Without a gap to go by, the longest program has the most to gain.
function compareScores(one, other) {
  const key = table.order, isText = key === "name" || key === "origin";
  const order = isText ? (one[key] ?? "").localeCompare(other[key] ?? "", "en", { numeric: true }) : (other[key] ?? -1e9) - (one[key] ?? -1e9);
  return (table.isReversed ? -order : order) || (other.size ?? -1) - (one.size ?? -1);
}

function lookCloser(score) {
  const sides = element("div", { className: "sides" }, score.thumbnail.map((text, at, all) => figure(at < all.length - 1 ? "input" : "output", text)));
  const program = score.bytes && element("pre", { className: "code" }, shownText(score.bytes));
  $("closer").lastChild.replaceChildren(element("div", {}, element("h2", {}, score.name), element("p", {}, `${score.origin}. ${score.basis}`), program, sides));
  $("closer").showModal();
}

function scoreRow(score, largestGap) {
  const pictures = (score.thumbnail ?? []).map(text => gridIn(text) ? gridPicture(gridIn(text), null, THUMBNAIL_PIXELS) : element("pre", { ariaHidden: true }, text));
  const link = element("a", { href: isLive ? addressOf("/", score.name) : "#" }, score.name);
  if (!isLive) link.onclick = event => { event.preventDefault(); lookCloser(score); };
  const program = score.bytes ? element("code", { title: `${score.origin}: ${score.basis}` }, shownText(score.bytes).replace(/\n/g, "↵")) : element("span", { className: "faint" }, score.origin ?? "judging…");
  const contents = [element("div", { className: "sides" }, pictures), link, ...[score.size, score.points, score.best, score.gap].map(count), program];
  const cells = columns().map(([, , className], at) => element("div", { className, role: "cell" }, contents[at]));
  cells[5].classList.add("gap");
  cells[5].style.setProperty("--part", `${(100 * Math.max(0, score.gap ?? 0)) / largestGap}%`);
  return element("div", { className: "row", role: "row" }, cells);
}

function drawRows() {
  const first = Math.max(0, Math.floor(-$("rows").getBoundingClientRect().top / ROW_PIXELS) - SPARE_ROWS);
  const inSight = table.listed.slice(first, first + window.innerHeight / ROW_PIXELS + 2 * SPARE_ROWS);
  const focused = document.activeElement.closest("#rows .row") && document.activeElement.textContent;
  table.drawn = new Map(inSight.map(score => [score, table.drawn.get(score) ?? scoreRow(score, table.largestGap)]));
  const rows = [...table.drawn.values()];
  rows.forEach((row, at) => { row.style.top = `${(first + at) * ROW_PIXELS}px`; });
  if (rows.length !== $("rows").children.length || rows.some((row, at) => row !== $("rows").children[at])) {
    $("rows").replaceChildren(...rows);
    [...$("rows").querySelectorAll("a")].find(link => link.textContent === focused)?.focus({ preventScroll: true });
  }
  const names = inSight.filter(score => !score.thumbnail).map(score => score.name);
  if (names.some(name => !table.wanted.includes(name))) send({ kind: "thumbnails", names: table.wanted = names });
}

function drawTable() {
  const all = [...table.scores.values()], words = $("filter").value.toLowerCase().split(" ");
  const total = key => all.reduce((sum, score) => sum + (score[key] ?? 0), 0);
  const solved = all.filter(score => score.size != null).length, waiting = all.filter(score => !score.origin).length;
  table.isDue = false;
  table.listed = all.filter(score => words.every(word => `${score.name} ${score.origin}`.toLowerCase().includes(word))).sort(compareScores);
  const largestGap = all.reduce((most, score) => Math.max(most, score.gap ?? 0), 1);
  if (largestGap !== table.largestGap) Object.assign(table, { largestGap, drawn: new Map() });
  $("totals").textContent = [
    `${count(solved)} of ${count(all.length)} solved`, `${count(total("size"))} ${table.unit}`,
    total("points") && `${count(total("points"))} points`, waiting && `${count(waiting)} still to judge`,
  ].filter(Boolean).join(" · ");
  $("rows").style.height = `${table.listed.length * ROW_PIXELS}px`;
  drawRows();
}

function drawColumns() {
  $("columns").replaceChildren(...columns().map(([key, title, className]) => {
    const isDescending = table.isReversed === (key === "name" || key === "origin"), isSorted = key === table.order;
    const sort = () => {
      Object.assign(table, { order: key, isReversed: isSorted && !table.isReversed });
      drawColumns();
      drawTable();
      $("columns").querySelector("[aria-sort] button").focus();
    };
    const ariaSort = isSorted ? (isDescending ? "descending" : "ascending") : null;
    return element("div", { className, role: "columnheader", ariaSort }, key ? button(title + (isSorted ? (isDescending ? " ↓" : " ↑") : ""), sort) : title);
  }));
}

const workspaceHears = {
  workspace({ name, unit, names }) {
    $("title").textContent = document.title = name;
    $("workspace").hidden = false;
    Object.assign(table, { unit, scores: new Map(names.map(name => [name, { name }])) });
    $("filter").focus();
    drawColumns();
    drawTable();
  },

  score(news) {
    table.scores.set(news.name, { ...table.scores.get(news.name), ...news });
    if (!table.isDue) setTimeout(drawTable, isLive ? 150 : 0);
    table.isDue = true;
  },
};

$("filter").oninput = drawTable;
for (const event of ["scroll", "resize"]) window.addEventListener(event, () => table.scores.size && drawRows());

