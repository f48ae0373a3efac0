"""golf score"""

import json
import math
from collections.abc import Iterable
from pathlib import Path

import click

from golf_harness.problem.files import shown
from golf_harness.problem.finding import load_place
from golf_harness.problem.folder import Listing, Problem
from golf_harness.problem.metric import CHARS, METRICS

from ..contest.survey import Contest, Standing, Terms
from . import common
from .destination import Destination
from .display import table
from .known_sizes import read_known_sizes
from .page import Line, score_page
from .workspace import note_basis, survey_best


def _line(problem: Problem, standing: Standing | None, best: int | None, unit: str) -> Line:
    form = standing.best if standing else None
    size = METRICS.get(unit, problem.metric).size(form.source) if form else None
    points = None if size is None else problem.config.site.points(size, best)
    return Line(problem, form, size, best, points, standing.basis if standing else "")


def _as_json(line: Line, against: bool) -> dict[str, object]:
    form = line.form
    row = {
        "name": line.problem.name,
        "file": form and shown(form.path),
        "bytes": form and len(form.source),
        "chars": form and CHARS.size(form.source),
        "points": line.points,
        "score": line.size,
        "basis": line.basis or None,
        "form": form and (form.treatment or "as written"),
    }
    if line.problem.config.languages:
        row["language"] = form and line.problem.extension_of(form.path)
    return row | ({"best": line.best, "gap": line.gap} if against else {})


def _total(values: Iterable[int | None]) -> int | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def _counted(lines: list[Line]) -> list[Line]:
    """A problem that is solved in several languages counts once, with its shortest."""
    return list(
        {line.problem.name: line for line in sorted(lines, key=lambda line: -(line.size or 0))}.values()
    )


def _origin(line: Line) -> str:
    if line.form:
        return line.form.origin
    return "unsolved" + (": no candidate passes" if line.problem.solutions() else "")


def _cells(lines: list[Line], unit: str) -> tuple[list[str], list[list[str]]]:
    """The header, then the rows and their totals. A column with no value is left out."""
    counted, fields = _counted(lines), {unit: "size", "points": "points", "best": "best", "to gain": "gap"}
    numbers = {
        title: [*(getattr(line, field) for line in lines), total]
        for title, field in fields.items()
        if (total := _total(getattr(line, field) for line in counted)) is not None
    }
    solved = f"{sum(bool(line.form) for line in counted):,} of {len(counted):,} solved"
    names = [(line.problem.name, _origin(line)) for line in lines] + [("total", solved)]
    rows = [
        [name, *("" if values[at] is None else f"{values[at]:,}" for values in numbers.values()), origin]
        for at, (name, origin) in enumerate(names)
    ]
    return ["problem", *numbers, "from"], rows


@click.command()
@common.directory_option
@common.json_option
@common.only_option
@click.option(
    "--against",
    type=common.ProgramPath(),
    metavar="FILE.csv",
    help="Names with best known sizes: sort by the gap.",
)
@click.option("--html", type=click.Path(path_type=Path), metavar="FILE", help="Also write a page.")
@common.fresh_option
@common.seed_option
@common.chars_option
def command(
    as_json: bool,
    only: tuple[str, ...],
    against: Path | None,
    html: Path | None,
    fresh: bool,
    seed: int | None,
    chars: bool,
) -> int:
    """Each problem's shortest passing candidate, as it would be submitted, and the totals."""
    contest = Contest(place := load_place(Path()), only)
    page = html and Destination(html, place, is_program=False)
    known: dict[str, int] = {}
    if against:
        known, others = read_known_sizes(against, Contest(place).names)
        if others:
            common.note(
                f"{shown(against)}: passed over, since no problem has such a name: {common.some_of(others)}"
            )
        if missing := [name for name in contest.names if name not in known]:
            common.note(f"{shown(against)}: no size for {common.some_of(missing)}")
    best = survey_best(
        contest, Terms(place.store, (), seed, recalls=not fresh), unit := "chars" if chars else ""
    )
    lines = [
        _line(contest.problem(name), standing, known.get(name), unit)
        for name, standings in best.items()
        for standing in (standings.values() if standings else (None,))
    ]
    lines += (Line(Problem(place.root, place.config, Listing(name, (), ()))) for name in contest.broken)
    lines.sort(key=lambda line: line.problem.name)
    if against:  # an unsolved problem has the most to gain
        lines.sort(
            key=lambda line: -math.inf if line.size is None else math.inf if line.gap is None else -line.gap
        )
    header, rows = _cells(lines, unit or place.config.score)
    if as_json:
        points = _total(line.points for line in _counted(lines))
        totals = {
            "bytes": sum(len(line.form.source) for line in _counted(lines) if line.form),
            "chars": sum(CHARS.size(line.form.source) for line in _counted(lines) if line.form),
            "points": 0 if points is None and place.config.site.full_points else points,
        }
        click.echo(json.dumps({"problems": [_as_json(line, bool(against)) for line in lines], **totals}))
    else:
        table(header, rows, header[1:-1])
    note_basis(best)
    if page:
        page.write(score_page(place.name, header, rows, lines).encode())
    common.note_broken(contest.broken)
    return 2 if contest.broken else int(not any(line.form for line in lines))
