"""golf check"""

import json
from functools import partial
from pathlib import Path

import click

from golf_harness import Result
from golf_harness.problem.files import shown
from golf_harness.problem.finding import problem_in
from golf_harness.problem.folder import Problem
from golf_harness.problem.workspace import Workspace

from . import notices, parameters, places, terminal
from .display import table
from .reporting import introduce, json_row, judge_file


@click.command()
@click.argument("files", nargs=-1, type=parameters.ProgramPath(), metavar="[FILE]...")
@parameters.directory_option
@parameters.json_option
@click.option(
    "--python", "pythons", multiple=True, metavar="X", help="A version, command or path. Repeatable."
)
@parameters.seed_option
@click.option("--watch", is_flag=True, help="Judge again on each save.")
@click.option(
    "--thorough", is_flag=True, help="Also run each case alone in each layout, and draw ten times more."
)
@click.option("--fresh", is_flag=True, help="Ignore the cache, and start a new process for each run.")
@parameters.only_option
@parameters.problem_option
def command(
    files: tuple[Path, ...],
    as_json: bool,
    pythons: tuple[str, ...],
    seed: int | None,
    watch: bool,
    only: tuple[str, ...],
    **options: bool,
) -> int:
    """Judge candidates (default: all of solutions/)."""
    if watch and as_json:
        raise click.UsageError("--json prints one object, so it does not go with --watch")
    if watch and places.STDIN in files:
        raise click.UsageError("--watch follows files, so it does not go with -")
    if not files and isinstance(place := places.place_here(), Workspace):
        from ..contest.survey import Contest, Terms
        from .workspace import check_all, watch_all

        contest, terms = Contest(place, only), Terms(place.store, pythons, seed, recalls=not options["fresh"])
        return watch_all(contest, terms, options) if watch else check_all(contest, terms, options, as_json)
    if watch:
        from .watch import Watcher

        problem, *others = places.by_problem(files) if files else [problem_in(places.place_here())]
        if others:
            raise click.UsageError("--watch follows one problem, and these files belong to several")
        Watcher(problem, files, pythons, seed, options).run()
        return 0
    groups = places.chosen(places.by_problem(files), only)
    sources = {
        path: places.read_program(path, problem) for problem, paths in groups.items() for path in paths
    }
    rows: dict[Path, list[dict[str, object]]] = {}
    for problem, paths in groups.items():
        ordered = paths if files else sorted(paths, key=lambda path: problem.metric.size(sources[path]))
        check = partial(
            _check, problem, {path: sources[path] for path in ordered}, as_json, pythons, seed, options
        )
        if problem.cases and len(groups) > 1:
            from ..contest.processes import apart

            rows |= apart(check)
        else:
            rows |= check()
    listed = [row for path in (dict.fromkeys(files) or sources) for row in rows.get(path, ())]
    if as_json:
        click.echo(json.dumps({"results": listed}))
    return int(any(row["verdict"] != "AC" for row in listed))


def _check(
    problem: Problem,
    sources: dict[Path, bytes],
    as_json: bool,
    pythons: tuple[str, ...],
    seed: int | None,
    options: dict[str, bool],
) -> dict[Path, list[dict[str, object]]]:
    width = max(len(shown(path)) for path in sources)
    results: dict[Path, list[Result]] = {}
    with terminal.status_line() as show, notices.open_judge(problem, show, pythons, seed) as judge:
        introduce(judge)
        for path, source in sources.items():
            judge.progress = terminal.judging_progress(show, shown(path))
            say = (lambda line: None) if as_json else terminal.say
            results[path] = judge_file(judge, path, source, say, width, **options)
    if len(judge.pythons) > 1 and not as_json:
        click.echo()
        table(
            ["file", problem.config.score, *(python.label for python in judge.pythons)],
            [
                [shown(path), str(row[0].size), *(each.verdict for each in row)]
                for path, row in results.items()
                if not problem.config.language_of(path)
            ],
            numbers=[problem.config.score],
        )
    return {
        path: [json_row(problem, path, sources[path], result, judge.inputs.seed) for result in row]
        for path, row in results.items()
    }
