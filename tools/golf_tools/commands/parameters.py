"""The options and arguments that several commands take."""

import math
import os
from pathlib import Path
from typing import Any

import click

from golf_harness import ProblemError

from .places import CHOSEN, STARTED_IN, complete_name, locate


def _change_directory(context: click.Context, _: click.Parameter, directory: Path | None) -> None:
    if directory is not None:
        context.meta.setdefault(STARTED_IN, Path.cwd())
        try:
            os.chdir(directory)
        except OSError as error:
            raise ProblemError(f"{directory}: {error.strerror}") from None


directory_option = click.option(
    "-C",
    type=click.Path(path_type=Path),
    metavar="DIR",
    is_eager=True,
    expose_value=False,
    callback=_change_directory,
    help="Run as if started in DIR.",
)
output_option = click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write the program to FILE."
)
seed_option = click.option("--seed", type=int, metavar="N", help="Fix the random choices.")


def _check_budget(context: click.Context, _: click.Parameter, seconds: float) -> float:
    if not 0 < seconds < math.inf:
        raise ProblemError(f"--time: must be a number of seconds above 0, not {seconds:g}")
    return seconds


time_option = click.option(
    "--time",
    "seconds",
    default=60.0,
    metavar="SECONDS",
    callback=_check_budget,
    help="The budget. Default 60.",
)
work_option = click.option(
    "--work", type=click.IntRange(0), metavar="N", help="A budget of about N variants, in place of --time."
)
workers_option = click.option(
    "--workers", type=click.IntRange(1, 256), metavar="N", help="Default: one for each core."
)


def budget(seconds: float, work: int | None) -> tuple[float, float]:
    """In seconds and in work. One of the two is infinite."""
    if work is None:
        return seconds, math.inf
    if click.get_current_context().get_parameter_source("seconds") is not click.core.ParameterSource.DEFAULT:
        raise click.UsageError("give --time or --work, not both")
    return math.inf, work


add_option = click.option(
    "--add", is_flag=True, help="Keep the result among the candidates, as golf add does."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
only_option = click.option(
    "--only", multiple=True, metavar="GLOB", help="Just the problems so named. Repeatable."
)
fresh_option = click.option("--fresh", is_flag=True, help="Ignore what earlier runs have cached.")
chars_option = click.option("--chars", is_flag=True, help="Count characters. Default: as the problem scores.")


def _choose_problem(context: click.Context, _: click.Parameter, name: str | None) -> None:
    if name is not None:
        context.meta[CHOSEN] = name


problem_option = click.option(
    "-p",
    "--problem",
    metavar="NAME",
    expose_value=False,
    callback=_choose_problem,
    shell_complete=complete_name,
    help="In a workspace: the problem that is meant.",
)
keep_option = click.option(
    "--keep", multiple=True, metavar="NAME", help="A name that is used from outside. Repeatable."
)


class ProgramPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return locate(Path(value))
