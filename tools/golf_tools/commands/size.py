"""golf size"""

import json
from pathlib import Path
from typing import Any

import click

from golf_harness.problem.config import Config
from golf_harness.problem.files import read_source, shown
from golf_harness.problem.folder import Problem, load_problem
from golf_harness.problem.metric import count_characters

from . import common
from .display import table
from .waste import remarks


@click.command()
@click.argument("files", nargs=-1, type=common.ProgramPath(), metavar="[FILE]...")
@common.directory_option
@common.json_option
def command(files: tuple[Path, ...], as_json: bool) -> int:
    """Show sizes against the limit, without running anything."""
    problem = (
        (common.nearby_problem(files[0]) or Problem(Path(), Config())) if files else load_problem(Path())
    )
    limit = problem.config.source
    sources = {path: read_source(path) for path in common.candidates(problem, files)}
    rows: list[dict[str, Any]] = [
        {
            "file": shown(path),
            "bytes": len(source),
            "chars": count_characters(source),
            "left": None if limit is None else limit - problem.metric.size(source),
            "notes": remarks(problem, source),
        }
        for path, source in sorted(sources.items(), key=lambda entry: problem.metric.size(entry[1]))
    ]
    if as_json:
        click.echo(json.dumps({"limit": limit, "score": problem.config.score, "results": rows}))
    else:
        numbers = ["bytes", "chars"] + ["left"] * (limit is not None)
        cells = [
            [row["file"], *(str(row[name]) for name in numbers), "; ".join(row["notes"])] for row in rows
        ]
        table(["file", *numbers, ""], cells, numbers)
    return int(any((row["left"] or 0) < 0 for row in rows))
