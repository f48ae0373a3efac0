"""`golf minify`: shorten a program without changing its meaning."""

from pathlib import Path

import click

from golf_harness.problem.files import read_source, shown
from golf_harness.problem.metric import BYTES, CHARS

from . import common
from .destination import Destination


@click.command("minify")
@click.argument("file", type=common.ProgramPath())
@common.output_option
@click.option("--python", metavar="X", help="The target: a version, command or path. Default: the problem's.")
@click.option("--chars", is_flag=True, help="Count characters, not bytes. Default: as the problem scores.")
@click.option("-v", "--verbose", is_flag=True, help="List each rewrite with what it saved.")
@common.keep_option
@common.directory_option
def command(
    file: Path, output: Path | None, python: str | None, chars: bool, verbose: bool, keep: tuple[str, ...]
) -> None:
    """Shorten FILE without changing its meaning. Needs no problem folder."""
    from ..minify import minify

    source = read_source(file)
    target, problem = common.target_python(python, file)
    destination = Destination(output, problem)
    metric = CHARS if chars else problem.metric if problem else BYTES
    with common.status_line() as show:
        result = minify(
            source,
            target,
            metric=metric,
            kept=common.kept_names(problem, keep, source),
            name=shown(file),
            show=lambda text: show(f"{shown(file)}: {text}"),
        )
    destination.write(result.source)
    for step in result.steps if verbose else ():
        common.note(f"{step.saved:6}  {step.name}")
    common.note_failures()
    for text in result.notes:
        common.note(f"{shown(file)}: {text}")
    before, after = map(metric.size, (source, result.source))
    common.note(f"{shown(file)}: {before} -> {after} {metric.unit}")
