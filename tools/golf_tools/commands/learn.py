"""golf learn"""

import json
from pathlib import Path

import click

from golf_harness.problem.files import shown
from golf_harness.problem.finding import load_place

from ..learning.book import Book
from ..learning.generalising import rows_between, text_of
from ..learning.history import LONGEST_GOLF, History
from . import parameters, terminal


@click.command()
@click.argument("repositories", nargs=-1, required=True, type=parameters.ProgramPath(), metavar="REPO...")
@parameters.directory_option
@click.option(
    "--only", multiple=True, metavar="GLOB", help="Just the files whose path or name fits. Repeatable."
)
@parameters.json_option
def command(repositories: tuple[Path, ...], only: tuple[str, ...], as_json: bool) -> int:
    """Learn rules for golf shrink from successive versions of golfs in git histories."""
    place = load_place(Path())
    book, pairs = Book(place.store), 0
    known = len(book.problems)
    with terminal.status_line() as show:
        for repository in repositories:
            history = History(repository, only, place.config.notes or "##")
            for problem, old, new in history.pairs(text_of):
                book.add(problem, rows_between(old, new))
                pairs += 1
                show(f"{shown(repository)}: {pairs:,} pairs, {len(book.problems):,} rules")
            terminal.note(
                f"{shown(repository)}: {history.versions:,} versions, of which {history.unread:,} were "
                f"passed over as missing, broken or over {LONGEST_GOLF:,} bytes."
            )
    if pairs:
        book.save()
    counts = {"pairs": pairs, "rules": len(book.problems), "new": len(book.problems) - known}
    shared = sum(len(problems) > 1 for problems in book.problems.values())
    if as_json:
        click.echo(json.dumps({**counts, "shared": shared, "file": shown(book.path)}))
    elif pairs:
        click.echo(f"{pairs:,} pairs gave {counts['new']:,} new rules.")
        click.echo(
            f"{shown(book.path)} has {counts['rules']:,}, and {shared:,} helped more than one problem."
        )
    else:
        click.echo("No golf there has a shorter version, so nothing was learnt.")
    return int(not pairs)
