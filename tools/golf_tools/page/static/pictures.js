// Grids, texts and differences as elements. Whatever users wrote goes in as text, never as markup.

const COLOURS = ["#000", "#0074d9", "#ff4136", "#2ecc40", "#ffdc00", "#aaa", "#f012be", "#ff851b", "#7fdbff", "#870c25"];
const DARK_COLOURS = [0, 1, 9], MOST_MARKED_LINES = 400, MOST_COMPARED_PAIRS = 2e6, CONTEXT_TOKENS = 14;

const $ = id => document.getElementById(id);
const count = number => number?.toLocaleString("en") ?? "";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(child => child || child === 0));
  return made;
}

const button = (text, onclick, properties) => element("button", { onclick, ...properties }, text);

function gridIn(text) {
  try {
    const spelled = text.replace(/^iter/, "").replace(/\(/g, "[").replace(/,?\)/g, "]");
    const rows = JSON.parse(spelled.replace(/true/gi, 1).replace(/false/gi, 0)), grid = text.startsWith("iter") ? rows[0] : rows;
    const isRow = row => Array.isArray(row) && row.length <= 100 && row.every(cell => typeof cell === "number" && COLOURS[cell]);
    return grid.length && grid.length <= 100 && grid.every(isRow) && grid.some(row => row.length) ? grid : null;
  } catch {
    return null;
  }
}

// Each cell has its digit where there is room. One that `other` does not have is ringed and struck through.
function gridPicture(grid, other, room = 250) {
  const width = Math.max(...grid.map(row => row.length)), scale = window.devicePixelRatio;
  const side = Math.min(22, Math.max(room > 100 ? 10 : 0, room / Math.max(width, grid.length)));
  const canvas = element("canvas", { width: width * side * scale, height: grid.length * side * scale, role: "img" });
  canvas.style.width = `${width * side}px`;
  canvas.ariaLabel = grid.map(row => row.join("")).join(" ");
  const pen = Object.assign(canvas.getContext("2d"), { textAlign: "center", textBaseline: "middle", font: `${side * 0.75}px monospace` });
  pen.scale(scale, scale);
  grid.forEach((row, y) => row.forEach((cell, x) => {
    const left = x * side, top = y * side, isWrong = other && other[y]?.[x] !== cell, gap = side > 8 ? 0.5 : 0;
    pen.fillStyle = COLOURS[cell];
    pen.fillRect(left, top, side - gap, side - gap);
    pen.fillStyle = pen.strokeStyle = DARK_COLOURS.includes(cell) ? "#fff" : "#000";
    pen.globalAlpha = cell || isWrong ? 0.85 : 0.3;
    if (side >= 10) pen.fillText(cell, left + side / 2, top + side / 2 + 1);
    pen.globalAlpha = 1;
    pen.lineWidth = 1.5;
    if (isWrong) pen.stroke(new Path2D(`M${left + 1} ${top + 1}h${side - 2.5}v${side - 2.5}h${2.5 - side}zl${side - 2.5} ${side - 2.5}`));
  }));
  return canvas;
}

// In each line that differs from the other text's, the stretch between what they share is marked.
function textPicture(text, other) {
  const lines = text.replace(/\n$/, "").split("\n"), theirs = other?.split("\n"), shown = element("pre", {});
  if (!text) return element("pre", { className: "faint" }, "(nothing)");
  let marked = 0;
  lines.forEach((line, at) => {
    const twin = theirs?.[at] ?? "", ending = at < lines.length - 1 ? "\n" : "";
    if (!theirs || line.trimEnd() === twin.trimEnd() || marked++ > MOST_MARKED_LINES) return shown.append(line + ending);
    let start = 0, end = 0;
    while (start < line.length && line[start] === twin[start]) start++;
    while (end < Math.min(line.length, twin.length) - start && line.at(-1 - end) === twin.at(-1 - end)) end++;
    const differing = line.slice(start, line.length - end).replace(/ /g, "·");
    shown.append(line.slice(0, start), element("mark", {}, differing || "‸"), line.slice(line.length - end) + ending);
  });
  requestAnimationFrame(() => {
    const first = shown.querySelector("mark");
    if (first) shown.scrollTop = first.getBoundingClientRect().top - shown.getBoundingClientRect().top - 40;
  });
  return shown;
}

function figure(title, text, other) {
  const grid = gridIn(text), size = grid ? ` ${grid.length}×${grid[0].length}` : "";
  const picture = grid ? gridPicture(grid, other === undefined ? null : gridIn(other)) : textPicture(text, other);
  return element("figure", {}, element("figcaption", {}, title + size), picture);
}

// The tokens that go and those that come. Long stretches that stay are left out.
function difference(before, after) {
  const [old, now] = [before, after].map(text => text.match(/\w+|[^]/gu) ?? []), runs = [];
  if (old.length * now.length > MOST_COMPARED_PAIRS) return element("pre", { className: "code" }, after);
  const shared = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--)
    for (let j = now.length - 1; j >= 0; j--)
      shared[i][j] = old[i] === now[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
  if (shared[0][0] < old.length / 2) return element("pre", { className: "code" }, after);
  for (let i = 0, j = 0; i < old.length || j < now.length;) {
    const tag = old[i] === now[j] ? "span" : j === now.length || shared[i + 1]?.[j] >= shared[i][j + 1] ? "del" : "ins";
    if (runs.at(-1)?.tag !== tag) runs.push({ tag, tokens: [] });
    runs.at(-1).tokens.push(tag === "ins" ? now[j] : old[i]);
    i += tag !== "ins";
    j += tag !== "del";
  }
  return element("pre", { className: "code" }, runs.map(({ tag, tokens }) => {
    if (tag === "span" && tokens.length > 4 * CONTEXT_TOKENS) tokens.splice(CONTEXT_TOKENS, tokens.length - 2 * CONTEXT_TOKENS, " … ");
    return element(tag, {}, tag === "span" ? tokens.join("") : tokens.join("").replace(/\n/g, tag === "del" ? "↵" : "↵\n"));
  }));
}

const inline = line => line.split(/(`.+?`|\*\*.+?\*\*)/).map((part, at) =>
  at % 2 === 0 ? part : part[0] === "`" ? element("code", {}, part.slice(1, -1)) : element("b", {}, part.slice(2, -2)));

// Enough of Markdown for a statement: fenced blocks, headings, bold and code.
function prose(text) {
  return text.split(/^```.*\n?/m).flatMap((block, at) => at % 2 ? element("pre", {}, block) : block.trim().split(/\n{2,}/).map(
    paragraph => /^#+ .*$/.test(paragraph) ? element("h3", {}, paragraph.replace(/^#+ /, "")) : element("p", {}, inline(paragraph))));
}

