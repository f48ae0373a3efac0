"""golf score"""

import json
import math
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from golf_harness.problem.files import shown
from golf_harness.problem.finding import load_place
from golf_harness.problem.folder import Listing, Problem
from golf_harness.problem.metric import CHARS, METRICS

from ..contest.scores import Score, score_of
from ..contest.survey import Contest, Terms
from . import notices, parameters, terminal
from .destination import Destination
from .display import harmless, table
from .known_sizes import read_known_sizes, sizes_of_programs
from .workspace import note_basis, survey_best

MOST_UNSOLVED = 5
"""More are summed up in one line."""


def _known_sizes(path: Path, contest: Contest, unit: str) -> tuple[dict[str, int], list[str]]:
    if not path.is_dir():
        return read_known_sizes(path, contest.names)
    config = contest.place.config
    metric = METRICS[unit or config.score]
    return sizes_of_programs(
        path, contest.names, lambda name, content: metric.size(config.split_notes(content)[0])
    )


def _as_json(line: Score, against: bool) -> dict[str, object]:
    form = line.form
    row: dict[str, object] = {
        "name": line.problem.name,
        "file": form and shown(form.path),
        "bytes": form and len(form.source),
        "chars": form and CHARS.size(form.source),
        "points": line.points,
        "score": line.size,
        "basis": line.basis or None,
        "form": form and (form.treatment or "as written"),
    }
    if line.records:
        row["records"] = line.records
    if line.problem.config.languages:
        row["language"] = form and line.problem.extension_of(form.path)
    return row | ({"best": line.best, "gap": line.gap} if against else {})


def _total(values: Iterable[int | None]) -> int | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def _counted(lines: list[Score]) -> list[Score]:
    """A problem that is solved in several languages counts once, with its shortest."""
    return list(
        {line.problem.name: line for line in sorted(lines, key=lambda line: -(line.size or 0))}.values()
    )


def _cells(lines: list[Score], unit: str, others: dict[str, Score]) -> tuple[list[str], list[list[str]]]:
    """The header, then the rows and their totals. `others` has the lines of the site's other board."""
    solved = [line for line in lines if line.form]
    shown_lines = solved if len(lines) - len(solved) > MOST_UNSOLVED else lines
    title = "record" if any(line.records for line in lines) else "best"
    columns: dict[str, Callable[[Score], int | None]] = {
        unit: lambda line: line.size,
        "points": lambda line: line.points,
        title: lambda line: line.best,
        "to gain": lambda line: line.gap,
    }
    if others:
        columns |= {
            "chars": lambda line: others[line.problem.name].size,
            "chars record": lambda line: others[line.problem.name].best,
            "chars to gain": lambda line: others[line.problem.name].gap,
        }
    numbers = {
        title: [*map(value, shown_lines), total]
        for title, value in columns.items()
        if (total := _total(map(value, _counted(shown_lines)))) is not None
    }
    count = f"{len(_counted(solved)):,} of {len(_counted(lines)):,} solved"
    names = [(line.problem.name, line.origin) for line in shown_lines] + [("total", count)]
    rows = [
        [name, *("" if values[at] is None else f"{values[at]:,}" for values in numbers.values()), origin]
        for at, (name, origin) in enumerate(names)
    ]
    return ["problem", *numbers, "from"], rows


@click.command()
@parameters.directory_option
@parameters.json_option
@parameters.only_option
@click.option(
    "--against",
    type=parameters.ProgramPath(),
    metavar="PATH",
    help="A CSV of best known sizes, or a folder of programs. Default: the site's records.",
)
@click.option("--html", type=click.Path(path_type=Path), metavar="FILE", help="Also write a page.")
@parameters.fresh_option
@parameters.seed_option
@parameters.chars_option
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
    unit = "chars" if chars else ""
    if against:
        known, strays = _known_sizes(against, Contest(place), unit)
        if strays:
            terminal.note(
                f"{shown(against)}: passed over, since no problem has such a name: {terminal.some_of(strays)}"
            )
        if missing := [name for name in contest.names if name not in known]:
            terminal.note(f"{shown(against)}: no size for {terminal.some_of(missing)}")
    best = survey_best(contest, Terms(place.store, (), seed, recalls=not fresh), unit)
    lines = [
        score_of(contest.problem(name), standing, unit, known if against else None)
        for name, standings in best.items()
        for standing in (standings.values() if standings else (None,))
    ]
    lines += (Score(Problem(place.root, place.config, Listing(name, (), ()))) for name in contest.broken)
    lines.sort(key=lambda line: line.problem.name)
    if has_gaps := bool(against) or any(
        line.best for line in lines
    ):  # an unsolved problem has the most to gain
        lines.sort(
            key=lambda line: -math.inf if line.size is None else math.inf if line.gap is None else -line.gap
        )
    others = {}
    if any(line.records for line in lines) and (unit or place.config.score) == "bytes":
        in_chars = survey_best(contest, Terms(place.store, (), seed), "chars")
        for line in lines:
            standing = next(iter((in_chars.get(line.problem.name) or {}).values()), None)
            others[line.problem.name] = score_of(line.problem, standing, "chars")
    header, rows = _cells(lines, unit or place.config.score, others)
    if as_json:
        points = _total(line.points for line in _counted(lines))
        totals = {
            "bytes": sum(len(line.form.source) for line in _counted(lines) if line.form),
            "chars": sum(CHARS.size(line.form.source) for line in _counted(lines) if line.form),
            "points": 0 if points is None and place.config.site.full_points else points,
        }
        click.echo(json.dumps({"problems": [_as_json(line, has_gaps) for line in lines], **totals}))
    else:
        table(header, rows, header[1:-1])
        if len(unsolved := [line.problem.name for line in lines if not line.form]) > MOST_UNSOLVED:
            click.echo(harmless(f"{len(unsolved):,} unsolved: {terminal.some_of(unsolved)}"))
            if failing := [line.problem.name for line in lines if not line.form and line.problem.solutions()]:
                click.echo(harmless(f"No candidate passes for {terminal.some_of(failing)}"))
    note_basis(best)
    if page:
        from ..page.document import workspace_copy

        page.write(workspace_copy(place, lines, unit or place.config.score))
    notices.note_broken(contest.broken)
    return 2 if contest.broken else int(not any(line.form for line in lines))
