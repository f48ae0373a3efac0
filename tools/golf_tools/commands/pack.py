"""`golf pack`: wrap a program in the shortest self-extracting form."""

import sys
from functools import partial
from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.problem.files import shown
from golf_harness.problem.metric import BYTES, CHARS
from golf_harness.problem.venues import NO_VENUE
from golf_harness.running.syntax import syntax_error

from ..packing.hazards import may_see_import, obstacle
from ..packing.pack import pack
from ..packing.unwrapping import inside
from ..syntax.notes import without_notes_marker
from ..syntax.parsing import compiles_on, parse
from . import parameters, places, terminal
from .destination import Destination, unjudged
from .waste import pasting_warning


@click.command("pack")
@click.argument("file", type=parameters.ProgramPath())
@parameters.output_option
@click.option("--chars/--bytes", default=None, help="What to save. Default: the problem's score, else bytes.")
@click.option("--rename", is_flag=True, help="Also search for the variable names that compress best.")
@click.option("--python", metavar="X", help="The target: a version, a command or a path.")
@parameters.keep_option
@parameters.directory_option
@parameters.problem_option
@parameters.json_option
def command(
    file: Path,
    output: Path | None,
    chars: bool | None,
    rename: bool,
    python: str | None,
    keep: tuple[str, ...],
    as_json: bool,
) -> None:
    """Wrap FILE in the shortest self-extracting form."""
    original = places.read_program(file)
    source = inside(original)
    target, problem = places.target_python(python, file)
    destination = Destination(output, problem, as_json)
    is_readable = target.language <= sys.version_info[:2] or not compiles_on(source, target)
    if target.language >= (3, 0) and is_readable:
        parse(source, shown(file), target)
        if error := syntax_error(source, target.language):
            raise ProblemError(f"{shown(file)}: {error}")
    metric = problem.metric if problem and chars is None else CHARS if chars else BYTES

    site = problem.config.site if problem else NO_VENUE
    packer = partial(
        pack,
        source,
        target,
        metric=metric,
        site=site,
        kept=places.kept_names(problem, keep, source),
        rename=rename,
    )
    is_in_doubt = problem is not None and may_see_import(source)
    packed = packer(has_oracle=is_in_doubt)
    rivalry = unjudged(problem, metric, python)
    if is_in_doubt and packed != source and not rivalry.passes(packed):
        packed = packer()
    readable = without_notes_marker(packed, problem.config) if problem else packed
    packed = min(original, readable or original, key=metric.size)
    destination.write(packed, rivalry)
    destination.report(packed, original)
    before, unit = metric.size(original), "characters" if metric == CHARS else "bytes"
    if packed == original:
        is_barred = "deflate" not in site.packers and metric != CHARS
        reason = obstacle(source) or (
            "no packing that saves bytes works on this site" if is_barred else "packing does not pay"
        )
        terminal.note(f"{shown(file)}: unchanged at {before:,} {unit}: {reason}")
        return
    terminal.note(f"{shown(file)}: {before:,} -> {metric.size(packed):,} {unit}")
    for warning in pasting_warning(packed):
        terminal.note(warning)
