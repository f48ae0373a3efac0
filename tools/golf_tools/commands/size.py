"""golf size"""

import json
from pathlib import Path
from typing import Any

import click

from golf_harness import ProblemError
from golf_harness.problem.config import Config
from golf_harness.problem.files import shown
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import count_characters
from golf_harness.problem.workspace import Workspace

from . import notices, parameters, places
from .display import table
from .waste import remarks


def _rows(problem: Problem, paths: list[Path]) -> list[dict[str, Any]]:
    limit, size = problem.config.source, problem.metric.size
    sources = {path: places.read_program(path, problem) for path in paths}
    return [
        {
            **({"problem": problem.name} if problem.listing else {}),
            **({"language": problem.extension_of(path)} if problem.config.languages else {}),
            "file": shown(path),
            "bytes": len(source),
            "chars": count_characters(source),
            "left": None if limit is None else limit - size(source),
            "notes": remarks(problem, source),
        }
        for path, source in sorted(
            sources.items(), key=lambda entry: (problem.extension_of(entry[0]), size(entry[1]))
        )
    ]


@click.command()
@click.argument("files", nargs=-1, type=parameters.ProgramPath(), metavar="[FILE]...")
@parameters.directory_option
@parameters.json_option
@parameters.only_option
@parameters.problem_option
def command(files: tuple[Path, ...], as_json: bool, only: tuple[str, ...]) -> int:
    """Show sizes against the limit, without running anything."""
    rows, broken = [], {}
    if not files and isinstance(place := places.place_here(), Workspace):
        notices.note_strays(place)
        config = place.config
        for name in place.names(only):
            try:
                problem = place.problem(name)
                rows += _rows(problem, problem.solutions())
            except ProblemError as error:
                broken[name] = str(error)
    else:
        groups = places.by_problem(
            files, lambda file: places.nearby_problem(file) or Problem(Path(), Config())
        )
        rows = [
            row for problem, paths in places.chosen(groups, only).items() for row in _rows(problem, paths)
        ]
        config = next(iter(groups)).config
    if as_json:
        click.echo(json.dumps({"limit": config.source, "score": config.score, "results": rows}))
    else:
        numbers = ["bytes", "chars"]
        if any(row["left"] is not None for row in rows):
            numbers.append("left")
        cells = [
            [
                row["file"],
                *("" if row[name] is None else str(row[name]) for name in numbers),
                "; ".join(row["notes"]),
            ]
            for row in rows
        ]
        table(["file", *numbers, ""], cells, numbers)
    notices.note_broken(broken)
    return 2 if broken else int(any((row["left"] or 0) < 0 for row in rows))
