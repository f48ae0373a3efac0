"""`golf minify`: shorten a program without changing its meaning."""

from pathlib import Path

import click

from golf_harness.problem.files import read_source, shown
from golf_harness.problem.folder import count_characters

from .common import ProgramPath, directory_option, note, output_option, target_python, write_program


@click.command("minify")
@click.argument("file", type=ProgramPath())
@output_option
@click.option("--python", metavar="X", help="The target: a version, command or path. Default: the problem's.")
@click.option("--chars", is_flag=True, help="Count characters, not bytes. Default: as the problem scores.")
@click.option("-v", "--verbose", is_flag=True, help="List each rewrite with what it saved.")
@directory_option
def command(file: Path, output: Path | None, python: str | None, chars: bool, verbose: bool) -> None:
    """Shorten FILE without changing its meaning. Needs no problem folder."""
    from ..minify import minify

    source = read_source(file)
    target, problem = target_python(python, file)
    chars = chars or (problem is not None and problem.config.score == "chars")
    result = minify(source, target, chars=chars, name=shown(file))
    write_program(result.source, output)
    for step in result.steps if verbose else ():
        note(f"{step.saved:6}  {step.name}")
    for text in result.notes:
        note(f"{shown(file)}: {text}")
    before, after = map(count_characters if chars else len, (source, result.source))
    note(f"{shown(file)}: {before} -> {after} {'chars' if chars else 'bytes'}")
