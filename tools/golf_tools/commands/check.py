"""golf check"""

import json
from pathlib import Path

import click

from golf_harness import Result
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_source, shown
from golf_harness.problem.folder import load_problem

from . import common
from .display import table
from .reporting import introduce, judge_file


def _as_json(file: str, source: bytes, result: Result, seed: int) -> dict[str, object]:
    example = result.counterexample
    parts = ("input", "expected", "actual", "stderr")
    return {
        "file": file,
        "bytes": len(source),
        "python": result.python,
        "verdict": result.verdict,
        "exhaustive": result.exhaustive,
        "counterexample": example
        and {part: getattr(example, part).decode(errors="replace") for part in parts},
        "score": result.size,
        "seconds": round(result.seconds, 3),
        "memory": round(result.memory, 1),
        "detail": result.detail,
        "notes": result.notes,
        "seed": seed,
    }


@click.command()
@click.argument("files", nargs=-1, type=common.ProgramPath(), metavar="[FILE]...")
@common.directory_option
@common.json_option
@click.option(
    "--python", "pythons", multiple=True, metavar="X", help="A version, command or path. Repeatable."
)
@common.seed_option
@click.option("--watch", is_flag=True, help="Judge again on each save.")
@click.option(
    "--thorough", is_flag=True, help="Also run each case alone in each layout, and draw ten times more."
)
@click.option("--fresh", is_flag=True, help="Start a new process for each run, instead of forking.")
def command(
    files: tuple[Path, ...],
    as_json: bool,
    pythons: tuple[str, ...],
    seed: int | None,
    watch: bool,
    **options: bool,
) -> int:
    """Judge candidates (default: all of solutions/)."""
    problem = common.problem_for(files[0]) if files else load_problem(Path())
    if watch:
        if as_json:
            raise click.UsageError("--json prints one object, so it does not go with --watch")
        from .watch import Watcher

        Watcher(problem.root, files, pythons, seed, options).run()
        return 0
    sources = {path: read_source(path) for path in common.candidates(problem, files)}
    paths = (
        sorted(sources, key=lambda path: problem.metric.size(sources[path])) if not files else list(sources)
    )
    width = max(len(shown(path)) for path in paths)
    results: dict[Path, list[Result]] = {}
    with common.status_line() as show, Judge(problem, pythons, seed) as judge:
        introduce(judge)
        for path in paths:
            judge.progress = common.judging_progress(show, shown(path))
            say = (lambda line: None) if as_json else common.say
            results[path] = judge_file(judge, path, sources[path], say, width, **options)
    if as_json:
        rows = [
            _as_json(shown(path), sources[path], result, judge.inputs.seed)
            for path in sources
            for result in results[path]
        ]
        click.echo(json.dumps({"results": rows}))
    elif len(judge.pythons) > 1:
        click.echo()
        table(
            ["file", problem.config.score, *(python.label for python in judge.pythons)],
            [
                [shown(path), str(row[0].size), *(each.verdict for each in row)]
                for path, row in results.items()
            ],
            numbers=[problem.config.score],
        )
    return 0 if all(map(all, results.values())) else 1
