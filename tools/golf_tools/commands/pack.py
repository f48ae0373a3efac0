"""`golf pack`: wrap a program in the shortest self-extracting form."""

from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.problem.files import read_source, shown
from golf_harness.running.syntax import syntax_error

from ..packing import obstacle, pack, size
from ..syntax.parsing import parse
from .common import ProgramPath, directory_option, note, output_option, target_python, write_program


def _is_utf8(source: bytes) -> bool:
    return source.decode(errors="ignore").encode() == source


@click.command("pack")
@click.argument("file", type=ProgramPath())
@output_option
@click.option("--chars/--bytes", default=None, help="What to save. Default: the problem's score, else bytes.")
@click.option("--rename", is_flag=True, help="Also search for the variable names that compress best.")
@click.option("--python", metavar="X", help="The target: a version, a command or a path.")
@directory_option
def command(file: Path, output: Path | None, chars: bool | None, rename: bool, python: str | None) -> None:
    """Wrap FILE in the shortest self-extracting form."""
    source = read_source(file)
    target, problem = target_python(python, file)
    if target.language >= (3, 0):
        parse(source, shown(file), target)
        if error := syntax_error(source, target.language):
            raise ProblemError(f"{shown(file)}: {error}")
    if chars is None:
        chars = problem is not None and problem.config.score == "chars"

    packed = pack(source, target, chars=chars, rename=rename)
    write_program(packed, output)
    before, unit = size(source, chars), "characters" if chars else "bytes"
    if packed == source:
        note(f"{shown(file)}: unchanged at {before:,} {unit}: {obstacle(source) or 'packing does not pay'}")
        return
    note(f"{shown(file)}: {before:,} -> {size(packed, chars):,} {unit}")
    if not _is_utf8(packed):
        note("The result is not text: upload the file, since pasting would damage it.")
