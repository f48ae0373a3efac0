"""golf serve"""

import asyncio
import contextlib
import threading
import webbrowser
from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.problem.files import read_source, shown
from golf_harness.problem.finding import load_place

from ..page.server import Site
from . import parameters, places, terminal


@click.command()
@click.argument("file", type=parameters.ProgramPath(), required=False)
@parameters.directory_option
@parameters.problem_option
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any that is free."
)
@click.option("--no-open", is_flag=True, help="Only print the address.")
def command(file: Path | None, port: int, no_open: bool) -> None:
    """Work on one live page, in a browser. FILE is the draft; without one, golf keeps a draft for you."""
    place = places.place_here() if file is None else None
    if file:
        if file == places.STDIN or not file.parent.is_dir():
            raise ProblemError(f"{shown(file)}: the draft must be a file, in a directory that exists")
        if file.exists():
            read_source(file)
        place = places.problem_for(file) if file.exists() else places.chosen_problem() or load_place(Path())

    def announce(address: str) -> None:
        click.echo(address)
        terminal.note("Ctrl-C stops the server. Whoever has this address can run code as you.")
        if not no_open:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    assert place
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(Site(place, file).serve(port, announce))
