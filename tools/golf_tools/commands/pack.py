"""`golf pack`: wrap a program in the shortest self-extracting form."""

from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.problem.files import read_source, shown
from golf_harness.problem.metric import BYTES, CHARS
from golf_harness.running.syntax import syntax_error

from ..packing.hazards import obstacle
from ..packing.pack import pack
from ..syntax.parsing import parse
from . import common
from .destination import Destination
from .waste import pasting_warning


@click.command("pack")
@click.argument("file", type=common.ProgramPath())
@common.output_option
@click.option("--chars/--bytes", default=None, help="What to save. Default: the problem's score, else bytes.")
@click.option("--rename", is_flag=True, help="Also search for the variable names that compress best.")
@click.option("--python", metavar="X", help="The target: a version, a command or a path.")
@common.directory_option
def command(file: Path, output: Path | None, chars: bool | None, rename: bool, python: str | None) -> None:
    """Wrap FILE in the shortest self-extracting form."""
    source = read_source(file)
    target, problem = common.target_python(python, file)
    destination = Destination(output, problem)
    if target.language >= (3, 0):
        parse(source, shown(file), target)
        if error := syntax_error(source, target.language):
            raise ProblemError(f"{shown(file)}: {error}")
    metric = problem.metric if problem and chars is None else CHARS if chars else BYTES

    packed = pack(source, target, metric=metric, rename=rename)
    destination.write(packed)
    before, unit = metric.size(source), "characters" if metric == CHARS else "bytes"
    if packed == source:
        common.note(
            f"{shown(file)}: unchanged at {before:,} {unit}: {obstacle(source) or 'packing does not pay'}"
        )
        return
    common.note(f"{shown(file)}: {before:,} -> {metric.size(packed):,} {unit}")
    for warning in pasting_warning(packed):
        common.note(warning)
