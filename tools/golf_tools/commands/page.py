"""The score, or one task, as a self-contained page. It has no script, and all that users wrote is escaped."""

import html
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from golf_harness.problem.files import read_saved_text
from golf_harness.problem.folder import Problem
from golf_harness.problem.input import as_text
from golf_harness.running.drivers import driver_for

from ..forms import Form
from ..task import Task
from .display import harmless
from .grids import COLOURS, read_grid

_STYLE = """
body{font:15px/1.4 system-ui,sans-serif;max-width:70em;margin:2em auto;padding:0 1em;color:#222}
table{border-collapse:collapse}td,th{padding:.1em .8em;text-align:right}
td:first-child,th:first-child,td:last-child,th:last-child{text-align:left}
tr:last-child,tr:first-child{font-weight:bold}tr:nth-child(even){background:#f3f3f3}
section{border-top:1px solid #ccc}section div{display:flex;gap:1em;align-items:start;flex-wrap:wrap}
pre{background:#f3f3f3;padding:.6em;margin:0 0 1em;white-space:pre-wrap;overflow-wrap:anywhere;max-width:30em}
.program{flex:1 1 24em;max-width:none}svg text{font-size:12px}
"""
_PICTURE_PIXELS = 150
_LONGEST_TEXT = 2000
_BAR_PIXELS, _ROW_PIXELS, _LABEL_PIXELS = 600, 16, 170
_MOST_BARS = 50


@dataclass(frozen=True)
class Line:
    problem: Problem
    form: Form | None = None
    size: int | None = None
    best: int | None = None
    points: int | None = None
    basis: str = ""
    records: Mapping[str, int] | None = None

    @property
    def gap(self) -> int | None:
        return None if self.size is None or self.best is None else self.size - self.best


def _text(text: str) -> str:
    return html.escape(harmless(text))


def _picture(value: bytes) -> str:
    if not (grid := read_grid(value)):
        more = f"\n... abridged: {len(value):,} bytes in all" if len(value) > _LONGEST_TEXT else ""
        return f"<pre>\n{_text(as_text(value[:_LONGEST_TEXT]))}{more}</pre>"
    cells = defaultdict(list)
    for y, row in enumerate(grid):
        for x, colour in enumerate(row):
            cells[colour].append(f"M{x} {y}h1v1h-1")
    width, height = max(map(len, grid)), len(grid)
    scale = _PICTURE_PIXELS / max(width, height, 6)
    paths = "".join(
        f'<path fill="#{bytes(COLOURS[colour]).hex()}" d="{"".join(cells[colour])}"/>' for colour in cells
    )
    return (
        f'<svg width="{width * scale:.0f}" height="{height * scale:.0f}" viewBox="0 0 {width} {height}" '
        f'shape-rendering="crispEdges">{paths}</svg>'
    )


def _first_example(problem: Problem) -> str:
    driver, files = driver_for(problem.config), problem.sample_files()
    pairs = [(b"", read_saved_text(path)) for path in files.lone_answers[:1]]
    for sample in driver.samples(files)[0][:1]:
        given, answer = ((driver.parts(text) or [b""])[0] for text in (sample.text, sample.answer or b""))
        pairs = [(driver.shown(given, is_input=True), driver.shown(answer))]
    return "".join("&rarr;".join(map(_picture, filter(None, pair))) for pair in pairs)


def _chart(lines: list[Line]) -> str:
    """The largest gaps, or with no best known sizes the largest programs."""
    has_gaps = any(line.gap is not None for line in lines)
    values = ((line.gap if has_gaps else line.size, line.problem.name) for line in lines)
    bars = sorted(((value, name) for value, name in values if value and value > 0), key=lambda bar: -bar[0])[
        :_MOST_BARS
    ]
    shapes = []
    for at, (value, name) in enumerate(bars):
        y, length = at * _ROW_PIXELS, _BAR_PIXELS * value / bars[0][0]
        shapes.append(
            f'<text x="{_LABEL_PIXELS - 6}" y="{y + 12}" text-anchor="end">{_text(name)}</text>'
            f'<rect x="{_LABEL_PIXELS}" y="{y + 2}" width="{length:.1f}" height="12" fill="#0074d9"/>'
            f'<text x="{_LABEL_PIXELS + length + 6:.0f}" y="{y + 12}">{value}</text>'
        )
    size = f'width="{_LABEL_PIXELS + _BAR_PIXELS + 60}" height="{len(bars) * _ROW_PIXELS}"'
    return f"<h2>{'Most to gain' if has_gaps else 'Longest programs'}</h2><svg {size}>{''.join(shapes)}</svg>"


def _section(line: Line, form: Form) -> str:
    plain = form.unpacked
    title = f"{line.problem.name}: {line.size} {line.problem.metric.unit}, from {form.origin}"
    program = f'<pre class="program">\n{_text(as_text(plain))}</pre>'
    return f"<section><h3>{_text(title)}</h3><div>{program}{_first_example(line.problem)}</div></section>"


def _page(title: str, body: Iterable[str]) -> str:
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{_text(title)}</title>'
    return "\n".join([head, f"<style>{_STYLE}</style><h1>{_text(title)}</h1>", *body, "</html>\n"])


def task_page(task: Task) -> str:
    body = [f'<pre class="program">\n{_text(task.statement)}</pre>'] if task.statement else []
    body += (f"<p>{_text(line)}</p>" for line in task.rules)
    for example in task.examples:
        pictures = "&rarr;".join(
            _picture(part) for part in (example.input, example.output) if part is not None
        )
        body.append(f"<section><h3>{_text(example.title)}</h3><div>{pictures}</div></section>")
    return _page(task.name, body)


def score_page(title: str, header: list[str], rows: list[list[str]], lines: list[Line]) -> str:
    def table_row(tag: str, cells: list[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{_text(cell)}</{tag}>' for cell in cells)}</tr>"

    return _page(
        title,
        [
            f"{_chart(lines)}<h2>Scores</h2><table>",
            table_row("th", header),
            *(table_row("td", row) for row in rows),
            "</table><h2>Programs</h2>",
            *(_section(line, line.form) for line in lines if line.form),
        ],
    )
