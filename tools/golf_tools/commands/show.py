"""golf show"""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from golf_harness.problem.files import shown
from golf_harness.problem.finding import problem_in
from golf_harness.problem.folder import Problem

from ..packing.unwrapping import inside
from ..sources.prompts import first_prompt
from ..task import Shown, Task, asking_for, task_of
from . import grids, notices, parameters, places, terminal
from .destination import Destination
from .display import MOST_COLUMNS, MOST_LINES, block, excerpt, harmless


def _example(example: Shown, is_asked_for: bool) -> list[str]:
    given, wanted = (grids.read_grid(part or b"") for part in (example.input, example.output))
    if given and wanted:
        return grids.in_a_row([grids.picture("input", given, None), grids.picture("output", wanted, None)])
    lines = []
    for title, text in (("input", example.input), ("output", example.output)):
        if text is not None:
            most = (MOST_LINES * 100, MOST_COLUMNS * 20) if is_asked_for else (MOST_LINES, MOST_COLUMNS)
            is_large = text.count(b"\n") > most[0] or max(map(len, text.split(b"\n"))) > most[1]
            whole = harmless(text.decode(errors="surrogateescape")).splitlines() or ["(nothing)"]
            lines += (
                block(f"{title} (abridged from {len(text):,} bytes)", excerpt(text))
                if is_large
                else block(title, whole)
            )
    return lines


def _text(task: Task, is_asked_for: bool) -> Iterator[str]:
    yield click.style(harmless(task.name), bold=True)
    if task.statement:
        yield from (("", harmless(task.statement.expandtabs().strip())))
    yield from ("", *map(harmless, task.rules))
    for example in task.examples:
        yield from ("", *block(harmless(example.title), _example(example, is_asked_for)))
    if task.example_count > len(task.examples) and not is_asked_for:
        yield f"\nThere are {task.example_count:,} examples. --example N shows another."


def _as_json(problem: Problem, task: Task) -> dict[str, object]:
    config = problem.config
    return {
        "name": task.name,
        "statement": task.statement,
        "venue": config.venue,
        "python": config.python,
        "unit": config.score,
        "input": config.input,
        "limits": {"source": config.source, "time": config.time, "memory": config.memory},
        "rules": task.rules,
        "best": {
            unit: {"size": best.size, "file": shown(best.file), "judged": best.is_judged}
            for unit, best in task.best.items()
        },
        "records": {
            unit: {"size": size, "gap": task.best[unit].size - size if unit in task.best else None}
            for unit, size in task.records.items()
        },
        "total": task.example_count,
        "examples": [
            {
                "number": each.number,
                "label": each.label,
                "input": (each.input or b"").decode(errors="replace"),
                "output": each.output.decode(errors="replace"),
            }
            for each in task.examples
        ],
    }


@click.command()
@click.argument("name", required=False, shell_complete=places.complete_name)
@parameters.directory_option
@parameters.problem_option
@click.option("--example", "numbers", type=int, multiple=True, metavar="N", help="Show this one. Repeatable.")
@click.option("--html", type=click.Path(path_type=Path), metavar="FILE", help="Write a page instead.")
@click.option("--prompt", "as_prompt", is_flag=True, help="Print what golf shrink --ask would send first.")
@parameters.json_option
def command(
    name: str | None, numbers: tuple[int, ...], html: Path | None, as_prompt: bool, as_json: bool
) -> None:
    """The statement, the rules, the size to beat and some examples. NAME is as --problem."""
    problem = places.named_problem(name) if name else problem_in(places.place_here())
    page = html and Destination(html, problem, is_program=False)
    with terminal.status_line() as show, notices.open_judge(problem, show) as judge:
        task = task_of(judge, numbers)
        if as_prompt:
            best = task.best.get(problem.metric.unit)
            start = inside(best.source) if best else None
            asking = asking_for(judge, (), 0, start, problem.metric)
            click.echo(first_prompt(asking), nl=False)
            return
        if page:
            from ..page.document import problem_copy

            page.write(problem_copy(judge, task, numbers))
    if as_json:
        click.echo(json.dumps(_as_json(problem, task)))
    elif not page:
        click.echo("\n".join(_text(task, bool(numbers))))
