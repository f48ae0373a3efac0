"""`golf minify`: shorten a program without changing its meaning."""

from pathlib import Path

import click

from golf_harness.problem.files import shown
from golf_harness.problem.metric import BYTES, CHARS
from golf_harness.problem.venues import NO_VENUE

from . import notices, parameters, places, terminal
from .destination import Destination, unjudged


@click.command("minify")
@click.argument("file", type=parameters.ProgramPath())
@parameters.output_option
@click.option("--python", metavar="X", help="The target: a version, command or path. Default: the problem's.")
@click.option("--chars", is_flag=True, help="Count characters, not bytes. Default: as the problem scores.")
@click.option("-v", "--verbose", is_flag=True, help="List each rewrite with what it saved.")
@parameters.keep_option
@parameters.directory_option
@parameters.problem_option
@parameters.json_option
def command(
    file: Path,
    output: Path | None,
    python: str | None,
    chars: bool,
    verbose: bool,
    keep: tuple[str, ...],
    as_json: bool,
) -> None:
    """Shorten FILE without changing its meaning. Needs no problem folder."""
    from ..minify import minify
    from ..packing.unwrapping import inside

    original = places.read_program(file)
    source = inside(original)
    target, problem = places.target_python(python, file)
    destination = Destination(output, problem, as_json)
    metric = CHARS if chars else problem.metric if problem else BYTES
    with terminal.status_line() as show:
        result = minify(
            source,
            target,
            metric=metric,
            kept=places.kept_names(problem, keep, source),
            name=shown(file),
            show=lambda text: show(f"{shown(file)}: {text}"),
        )
    program = result.source
    if source != original:
        from ..packing.pack import pack

        site = problem.config.site if problem else NO_VENUE
        program = min(original, pack(program, target, metric=metric, site=site), key=metric.size)
        terminal.note(f"{shown(file)}: it is packed, so the program inside it was minified")
    program = min(destination.readable(program), original, key=metric.size)
    destination.write(program, unjudged(problem, metric, python))
    destination.report(program, original, steps=result.steps, notes=result.notes)
    if verbose:
        for step in result.steps:
            terminal.note(f"{step.saved:6}  {step.name}")
    notices.note_failures()
    for text in result.notes:
        terminal.note(f"{shown(file)}: {text}")
    before, after = map(metric.size, (original, program))
    terminal.note(f"{shown(file)}: {before} -> {after} {metric.unit}")
