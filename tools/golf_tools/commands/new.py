"""golf new"""

import shlex
import shutil
from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.problem.venues import VENUES

from . import parameters, terminal

_PACKAGE = Path(__file__).parent.parent
_PARTS = ("golf.toml", "reference.py", "cases.py", "reference", "samples", "solutions")
_SITE_PARTS = ("problem.yaml", "data", "test")


def _template(example: str | None, venue: str | None, way: str | None) -> Path:
    if example and (venue or way):
        raise click.UsageError("--example is a whole problem, so it goes with neither --venue nor --input")
    if way and venue != "code.golf":
        raise click.UsageError("--input argv is for --venue code.golf")
    if example is None:
        return _PACKAGE / "starters" / "-".join(filter(None, [venue or "plain", way]))
    bundled = _PACKAGE / "examples" / example
    return bundled if bundled.is_dir() else _PACKAGE.parent.parent  # a checkout is itself the example


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
@click.option("--example", type=click.Choice(["ovoxo"]), help="Copy a bundled problem.")
@click.option("--venue", type=click.Choice(list(VENUES)), help="Start a folder for this site.")
@click.option(
    "--input", "way", type=click.Choice(["argv"]), help="For code.golf: a hole that takes arguments."
)
@parameters.directory_option
def command(folder: Path, example: str | None, venue: str | None, way: str | None) -> None:
    """Start a problem folder. Nothing is ever overwritten."""
    template = _template(example, venue, way)
    parts = [name for name in (_PARTS + _SITE_PARTS if venue else _PARTS) if (template / name).exists()]
    if folder.exists() and not folder.is_dir():
        raise ProblemError(f"{folder}: this is a file; name a new folder")
    for name in (*_PARTS, *parts):
        if (folder / name).exists() or (folder / name).is_symlink():
            raise ProblemError(f"{folder / name}: exists already, and golf new never overwrites")
    folder.mkdir(parents=True, exist_ok=True)
    for name in parts:
        if (template / name).is_dir():
            shutil.copytree(
                template / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*")
            )
        else:
            shutil.copyfile(template / name, folder / name)
    terminal.note(f"Made {folder}, a small working problem. Replace its {', '.join(parts[1:])} with yours.")
    terminal.note(f"Next: cd {shlex.quote(str(folder))} && golf check")
