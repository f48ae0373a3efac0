"""`golf unpack`: take a program out of its wrapper."""

from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.problem.files import shown

from ..packing.unwrapping import unpack
from . import parameters, places
from .destination import Destination


@click.command("unpack")
@click.argument("file", type=parameters.ProgramPath())
@parameters.output_option
@parameters.directory_option
@parameters.problem_option
@parameters.json_option
def command(file: Path, output: Path | None, as_json: bool) -> None:
    """Recover the program inside a packed one. Only the wrapper runs, and it can change nothing."""
    packed = places.read_program(file)
    try:
        original = unpack(packed)
    except ProblemError as error:
        raise ProblemError(f"{shown(file)}: {error}") from None
    destination = Destination(output, places.nearby_problem(file) if output else None, as_json)
    destination.write(original)
    destination.report(original, packed)
