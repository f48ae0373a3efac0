// One problem: the draft, its verdict, the examples, and what the search has found.

const EXAMPLES_AT_ONCE = 12, ROWS_AT_ONCE = 60, MOST_HELD = 3;
const editor = $("editor");
// `revision` counts the texts that have been on screen. A message about another one is dropped.
const draft = { bytes: "", isLatin: false, revision: 0, saved: 0, version: 0, file: "", sizes: null, hasPassed: false };
const problem = { examples: [], goals: {}, marks: [], chosen: null, shown: 1, gains: [], trace: null };

function setVerdict(tone, mark, text) {
  $("verdict").className = tone;
  $("verdict").replaceChildren(element("b", {}, mark), ` ${text}`);
}

function edited() {
  Object.assign(draft, { revision: draft.revision + 1, hasPassed: false, sizes: null });
  Object.assign(problem, { marks: [], gains: [], trace: null });
  setVerdict("", "…", "Running the samples");
  $("saving").textContent = "saving…";
  $("add").disabled = $("search").hidden = $("printed").hidden = true;
  $("copy").disabled = !isPlainText(draft.bytes);
  $("copy").title = $("copy").disabled ? "It is not plain text, so pasting would damage it. Download it." : "";
  $("examples").classList.add("stale");
  for (const id of ["found", "tally", "held"]) $(id).replaceChildren();
  for (const mark of $("examples").querySelectorAll(".outcome")) mark.replaceChildren();
  send({ kind: "edit", bytes: draft.bytes, revision: draft.revision, version: draft.version });
}

function load(bytes) {
  const caret = editor.selectionStart;
  Object.assign(draft, { bytes, isLatin: fromUtf8(bytes) === null });
  editor.value = shownText(bytes);
  editor.setSelectionRange(caret, caret);
  edited();
}

// As if it were typed, so that Ctrl+Z takes it back.
function replaceDraft(bytes) {
  const before = draft.bytes;
  send({ kind: "keep" });
  editor.focus();
  editor.select();
  if (draft.isLatin === (fromUtf8(bytes) === null) && document.execCommand("insertText", false, shownText(bytes)) && draft.bytes === bytes) return;
  load(bytes);
  notify("The draft is replaced.", button("Undo", () => load(before)));
}

function showGoals() {
  const texts = Object.entries(problem.goals).map(([unit, { best, record }]) => {
    const goal = record ?? best, gap = draft.sizes?.[unit] - goal;
    const remark = Number.isNaN(gap) ? "" : gap > 0 ? `, ${count(gap)} to go` : gap ? `, beaten by ${count(-gap)}` : ", level";
    const own = record && best ? ` (your best ${count(best)})` : "";
    return `${record ? "Record" : "To beat"} ${count(goal)} ${unit}${own}${remark}`;
  });
  $("goals").textContent = texts.join("  ·  ");
}

function argumentTable(rows, heading = "") {
  const hasOutput = rows.some(row => row.actual !== undefined);
  const cell = (text, other) => element("td", {}, text === undefined ? "" : textPicture(text, other));
  const head = element("tr", {}, [heading, "argument", "expected", hasOutput ? "got" : " "].map(title => element("th", {}, title)));
  return element("table", {}, head, rows.map(row => element(
    "tr", { className: row.number && row.number === problem.chosen ? "chosen" : "" },
    element("td", {}, row.number && isLive ? chooser(row, row.number) : row.number, " ", outcome(row.passed)),
    cell(row.argument ?? row.arguments[0]), cell(row.expected), cell(row.passed ? undefined : row.actual, row.expected))));
}

const outcome = passed => element("span", { className: `outcome ${passed ? "good" : "bad"}` }, passed === undefined ? "" : passed ? "✓" : "✗ wrong");

function chooser(example, text) {
  return button(text, () => {
    Object.assign(problem, { chosen: example.number, isPinned: true, trace: null });
    showExamples();
    editor.focus();
    showHeld();
  }, { title: "Show the values at the cursor for this example" });
}

// Drawing grids takes longer than judging them, so a picture that has not changed is used again.
const drawn = new Map();

function figureFor(number, title, text, other) {
  const key = `${number} ${title}`, last = number && drawn.get(key);
  if (last && last.text === text && last.other === other) return last.made;
  drawn.set(key, { text, other, made: figure(title, text, other) });
  return drawn.get(key).made;
}

function card(example) {
  const { number, label, input, expected, actual, passed, rows, tally, sample, error } = example;
  const given = input ?? example.arguments?.join("\n");
  const sides = [given === undefined ? "" : figureFor(number, input === undefined ? "arguments" : "input", given)];
  // Marks on an expected grid would read as faults. On a text they show what is missing.
  sides.push(figureFor(number, "expected", expected, expected.startsWith("[[") ? undefined : actual));
  if (actual !== undefined) sides.push(figureFor(number, "got", actual, expected));
  const action = sample ? button("Make it a sample", () => send({ kind: "sample", ...sample })) : number && isLive && chooser(example, "Trace this");
  return element(
    "article", { className: `card ${passed === false ? "failed" : ""} ${isLive && number && number === problem.chosen ? "chosen" : ""}` },
    element("div", { className: "bar" }, element("h3", {}, number ? `${number}. ${label}` : label), outcome(passed), element("span", { className: "faint" }, tally), element("span", { className: "end" }, action)),
    rows?.length ? argumentTable(rows.slice(0, ROWS_AT_ONCE)) : element("div", { className: "sides" }, sides),
    error && element("pre", {}, error));
}

function showExamples() {
  const all = problem.examples.map((example, at) => ({ ...example, ...problem.marks[at] }));
  all.sort((one, other) => (other.passed === false) - (one.passed === false));
  if (!problem.isPinned) problem.chosen = all[0]?.number;
  const areRows = all.length > 1 && all.every(example => example.arguments?.length === 1);
  const some = all.slice(0, problem.shown * (areRows ? ROWS_AT_ONCE : EXAMPLES_AT_ONCE));
  $("examples").replaceChildren(...areRows ? [argumentTable(some, "example")] : some.map(card));
  $("more").hidden = some.length === all.length;
}

function showHeld() {
  const before = editor.value.slice(0, editor.selectionStart), letter = [...editor.value.slice(editor.selectionStart)][0];
  const hex = letter && Array.from(toArray(bytesOf(letter, draft.isLatin)), byte => byte.toString(16).padStart(2, 0)).join(" ");
  $("caret").textContent = [draft.isLatin && "Latin-1", draft.bytes.endsWith("\n") && "ends in a line break", hex && `next byte ${hex}`].filter(Boolean).join(" · ");
  if (!problem.marks.length || !problem.chosen || document.activeElement !== editor) return;
  if (!problem.trace) {
    problem.trace = [];
    return send({ kind: "trace", revision: draft.revision, example: problem.chosen });
  }
  const place = text => [text.split("\n").length, [...text.split("\n").at(-1)].length + 1];
  const [from, to] = [place(before), place(editor.value.slice(0, editor.selectionEnd))];
  const precedes = (one, other) => one[0] < other[0] || (one[0] === other[0] && one[1] <= other[1]);
  const around = problem.trace.filter(row => precedes([row.line, row.column], from) && precedes(to, [row.end_line, row.end_column]));
  $("values").hidden = false;
  $("traced").textContent = `in example ${problem.chosen}`;
  const rows = around.sort((one, other) => one.text.length - other.text.length).slice(0, MOST_HELD).map(row => element(
    "div", { className: "card" }, element("p", { className: "code" }, element("code", {}, row.text)),
    element("div", { className: "sides" }, row.values.map(value => gridIn(value) ? gridPicture(gridIn(value), null, 130) : element("pre", { className: "code" }, value)),
      row.has_more && "…", !row.values.length && element("span", { className: "faint" }, "never gave a value"))));
  $("held").replaceChildren(...rows.length ? rows : [element("p", { className: "faint" }, "Put the cursor on an expression to see what it held.")]);
}

const problemHears = {
  problem({ name, statement, rules, examples }) {
    $("title").textContent = document.title = name;
    $("problem").hidden = false;
    $("statement").replaceChildren(...prose(statement));
    $("rules").replaceChildren(...rules.map(rule => element("li", {}, rule)));
    Object.assign(problem, { examples, marks: [] });
    showExamples();
  },

  goals({ goals, candidates }) {
    problem.goals = goals;
    showGoals();
    $("shelf").hidden = !candidates.length;
    $("candidates").replaceChildren(...candidates.map(({ file, size, bytes }) => {
      const body = element("div", {}, element("pre", { className: "code" }, shownText(bytes)));
      const compare = () => body.replaceChildren(difference(editor.value, shownText(bytes)));
      const actions = isLive ? [button("Compare", compare), " ", button("Open", () => replaceDraft(bytes))] : [];
      const bar = element("div", { className: "bar" }, element("b", {}, count(size)), element("h3", {}, file), element("span", { className: "end" }, actions));
      return element("article", { className: "card" }, bar, body);
    }));
  },

  draft({ bytes, version, file, has_workspace }) {
    const mine = draft.bytes, takeTheFile = () => { draft.version = version; load(bytes); };
    if (file) {
      $("file").textContent = draft.file = file;
      $("problem").hidden = $("draft").hidden = false;
      $("back").hidden = !has_workspace;
      editor.focus();
    }
    if (file || bytes === mine) return takeTheFile();
    if (draft.saved === draft.revision) {
      takeTheFile();
      return notify(`${draft.file} was saved from elsewhere, and this is its new text.`, button("Go back to mine", () => load(mine)));
    }
    $("saving").textContent = "not saved";
    notify(`${draft.file} was saved from elsewhere while you typed. Your text is not saved over it.`,
      button("Take the file's", takeTheFile), button("Keep mine", () => { draft.version = version; edited(); }));
  },

  again: edited,

  saved({ version }) {
    Object.assign(draft, { saved: draft.revision, version });
    $("saving").textContent = "saved";
  },

  sizes({ sizes, unit }) {
    const other = unit === "bytes" ? "chars" : "bytes";
    draft.sizes = sizes;
    $("sizes").replaceChildren(element("b", {}, count(sizes[unit])), ` ${unit} · ${count(sizes[other])} ${other}`);
    showGoals();
  },

  samples({ verdict, detail, total, marks, printed }) {
    const passed = marks.filter(mark => mark.passed).length, tally = `${count(passed)} of ${count(total)} samples pass`;
    const isOpen = verdict === "CE" && draft.bytes.includes("??");
    if (isOpen) setVerdict("", "??", "Seeking an expression for each hole");
    else if (verdict) setVerdict("bad", `✗ ${verdict}`, verdict === "CE" || !total ? detail : `${detail}; ${tally}`);
    else if (passed < total) setVerdict("", "…", `It is slow: ${tally} so far. The whole check is running.`);
    else setVerdict("", total ? "✓ Samples" : "…", `${total ? `${tally}. ` : ""}The rest of the check is running.`);
    problem.marks = verdict === "CE" ? [] : marks;
    $("tally").textContent = problem.marks.length ? tally : "";
    $("printed").textContent = printed;
    $("printed").hidden = !printed || isOpen;
    $("examples").classList.remove("stale");
    showExamples();
    showHeld();
  },

  check({ verdict, detail, notes, found }) {
    draft.hasPassed = verdict === "AC";
    const text = [draft.hasPassed ? `It passes ${detail}.` : `${detail}.`, ...notes].join(" ");
    setVerdict(draft.hasPassed ? "good" : "bad", `${draft.hasPassed ? "✓" : "✗"} ${verdict}`, text);
    $("add").disabled = !draft.hasPassed;
    $("found").replaceChildren(...found.length ? [element("h2", {}, "Found by the check"), ...found.map(card)] : []);
  },

  trace({ example, rows }) {
    if (example !== problem.chosen) return;
    problem.trace = rows;
    showHeld();
  },

  gains({ gains, notes, is_searching }) {
    problem.gains = gains;
    $("search").hidden = false;
    $("searching").textContent = is_searching ? "searching…" : gains.length ? "" : "nothing was found";
    $("remarks").hidden = !notes.length;
    $("remarks").lastChild.textContent = notes.join("\n");
    $("gains").replaceChildren(...gains.map(({ bytes, saved, tricks }, at) => element(
      "article", { className: "card" },
      element("div", { className: "bar" }, saved && element("b", { className: "good" }, `−${count(saved)}`), element("span", { className: "faint tricks" }, inline(tricks.join("; "))),
        button(at ? "Take" : "Take (Ctrl+Enter)", () => replaceDraft(bytes), { className: at ? "end" : "end main" })),
      difference(editor.value, shownText(bytes)))));
  },
};

editor.oninput = () => {
  draft.bytes = bytesOf(editor.value, draft.isLatin);
  edited();
};
document.addEventListener("selectionchange", () => draft.file && showHeld());
$("add").onclick = () => send({ kind: "add" });
$("copy").onclick = () => navigator.clipboard.writeText(fromUtf8(draft.bytes)).then(() => notify("Copied."));
$("download").onclick = () => {
  const href = URL.createObjectURL(new Blob([toArray(draft.bytes)]));
  element("a", { href, download: draft.file.split("/").at(-1) }).click();
  URL.revokeObjectURL(href);
};
$("more").onclick = () => {
  problem.shown++;
  showExamples();
};
new IntersectionObserver(([entry]) => entry.isIntersecting && window.innerWidth > 860 && $("more").click()).observe($("more"));
document.addEventListener("keydown", event => {
  if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key) || !draft.file) return;
  event.preventDefault();
  if (event.key === "s") $("add").click();
  else if (problem.gains.length && !editor.readOnly) replaceDraft(problem.gains[0].bytes);
});

