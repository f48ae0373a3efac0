"""golf add"""

import glob
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.problem.files import shown
from golf_harness.problem.finding import Place, load_place
from golf_harness.problem.folder import Problem
from golf_harness.problem.workspace import Workspace

from ..contest.additions import Offer, Weighed, add_program, keep, weighed
from ..contest.survey import Contest, Terms
from . import notices, parameters, places, terminal
from .archives import MOST_MEMBERS, members_of
from .display import table, tally_text
from .waste import notes_hint, remarks


def _is_program(name: Path, place: Place) -> bool:
    is_hidden = any(part.startswith((".", "__MACOSX")) for part in name.parts)
    is_named_so = isinstance(place, Workspace) and place.names_a_candidate(name)
    return not is_hidden and (
        name.suffix.lower() == ".py" or bool(place.config.language_of(name)) or is_named_so
    )


def _files_below(folder: Path) -> list[Path]:
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__pycache__")
        found += (Path(parent, name) for name in sorted(names) if name[0] != ".")
        if len(found) > MOST_MEMBERS:
            raise ProblemError(f"{shown(folder)}: it holds more than the limit of {MOST_MEMBERS:,} files")
    return found


def _offers(path: Path, place: Place, passed_over: list[str]) -> Iterator[Offer]:
    if path.is_dir():
        if not (files := _files_below(path)):
            terminal.note(f"{shown(path)}: the folder holds no file, hidden ones apart.")
        for file in files:
            if _is_program(file.relative_to(path), place) and file.is_file():
                yield Offer(shown(file), file, places.read_content(file))
            else:
                passed_over.append(shown(file))
    elif path.suffix.lower() == ".zip":
        if not (members := members_of(path)):
            terminal.note(f"{shown(path)}: the zip holds no file.")
        for member, content in members.items():
            origin, name = f"{shown(path)}/{member}", Path(member.replace("\\", "/"))
            if _is_program(name, place):
                yield Offer(origin, path / name, content)
            else:
                passed_over.append(origin)
    else:
        yield Offer(shown(path), path, places.read_content(path))


def _problem_of(place: Place, offer: Offer) -> str | None:
    if not isinstance(place, Workspace):
        return place.name
    if offer.name != places.STDIN:
        return place.owner_of(offer.name)
    # A program that `golf shrink` has piped here has no name, but its problem has noted it.
    stores = ((name, place.problem(name).store) for name in place.names())
    return next((name for name, store in stores if store.has_seen("made", offer.content)), None)


def _outcome(problem: Problem, row: Weighed, kept: Path | None) -> str:
    if not row.result:
        return "; ".join([f"{row.result.detail}{tally_text(row.result)}", *notes_hint(problem, row.source)])
    news = [f"added as {shown(kept)}", *remarks(problem, row.source)] if kept else ["no shorter"]
    return "; ".join([*news, *notes_hint(problem, row.source), f"it passes {row.result.detail}"])


def add_result(problem: Problem, program: bytes) -> None:
    """For the --add of a search."""
    terminal.note(f"The result: {_outcome(problem, *add_program(problem, program))}")


def _gain(row: Weighed, unit: str) -> int | None:
    before = row.to_beat[unit]
    return before - row.wins[unit] if before is not None and unit in row.wins else None


def _as_json(problem: Problem, row: Weighed, kept: Path | None) -> dict[str, object]:
    return {
        "file": row.offer.origin,
        "problem": problem.name,
        "verdict": row.result.verdict,
        "detail": row.result.detail,
        "bytes": len(row.source),
        **{metric.unit: metric.size(row.source) for metric in problem.boards},
        "to_beat": row.to_beat,
        "gained": {unit: _gain(row, unit) for unit in row.wins},
        "added": kept and shown(kept),
    }


def _cells(problem: Problem, row: Weighed, kept: Path | None) -> list[str]:
    def each_board(values: Iterator[int | None]) -> str:
        return " / ".join("-" if value is None else f"{value:,}" for value in values)

    return [
        row.offer.origin,
        problem.name,
        row.result.verdict,
        each_board(metric.size(row.source) for metric in problem.boards),
        each_board(iter(row.to_beat.values())),
        each_board(_gain(row, unit) for unit in row.to_beat),
        _outcome(problem, row, kept),
    ]


@click.command()
@click.argument("files", nargs=-1, required=True, type=parameters.ProgramPath(), metavar="FILE...")
@parameters.directory_option
@parameters.problem_option
@parameters.json_option
@parameters.seed_option
def command(files: tuple[Path, ...], as_json: bool, seed: int | None) -> int:
    """Judge files, folders or zips, and keep each program that is the shortest to pass."""
    place, chosen = load_place(Path()), places.chosen_problem()
    if chosen and isinstance(place, Problem):
        place = chosen
    by_problem: dict[str, list[Offer]] = defaultdict(list)
    passed_over: list[str] = []
    strays = []
    for offer in (offer for path in dict.fromkeys(files) for offer in _offers(path, place, passed_over)):
        if name := chosen.name if chosen else _problem_of(place, offer):
            by_problem[name].append(offer)
        else:
            strays.append(offer.origin)
    if strays and not by_problem:
        raise ProblemError(f"{terminal.some_of(strays)}: no problem has such a name; use --problem NAME")
    for why, names in (("they are no programs", passed_over), ("no problem has such a name", strays)):
        if names:
            terminal.note(f"Passed over, since {why}: {terminal.some_of(names)}")
    contest = Contest(place, [glob.escape(name) for name in by_problem])
    with terminal.status_line() as show:
        question = partial(weighed, offers=dict(by_problem))
        judged = contest.survey(question, Terms(place.store, (), seed), show) if by_problem else {}
    rows: list[tuple[Problem, Weighed, Path | None]] = []
    for name, each in judged.items():
        problem = contest.problem(name)
        rows += ((problem, row, keep(place, problem, row)) for row in each)
    added = sum(kept is not None for _, _, kept in rows)
    if as_json:
        results = [_as_json(*row) for row in rows]
        click.echo(json.dumps({"results": results, "added": added, "passed_over": passed_over + strays}))
    elif rows:
        units = " / ".join(metric.unit for metric in rows[0][0].boards)
        header = ["file", "problem", "verdict", units, "to beat", "gained", ""]
        table(header, [_cells(*row) for row in rows], header[3:6])
        gained = sum(_gain(row, problem.metric.unit) or 0 for problem, row, _ in rows)
        click.echo(
            f"{added:,} of {len(rows):,} added."
            + (f" Gained, in {place.config.score}: {gained:,}." if gained else "")
        )
    notices.note_broken(contest.broken)
    return 2 if contest.broken else int(not added)
