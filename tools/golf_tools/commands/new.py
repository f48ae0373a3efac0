"""golf new"""

import shlex
import shutil
from pathlib import Path

import click

from golf_harness import ProblemError

from . import common

_PACKAGE = Path(__file__).parent.parent
_PARTS = ("golf.toml", "reference.py", "cases.py", "reference", "samples", "solutions")


def _template(example: str | None) -> Path:
    if example is None:
        return _PACKAGE / "starter"
    bundled = _PACKAGE / "examples" / example
    return bundled if bundled.is_dir() else _PACKAGE.parent.parent  # a checkout is itself the example


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
@click.option("--example", type=click.Choice(["ovoxo"]), help="Copy a bundled problem.")
@common.directory_option
def command(folder: Path, example: str | None) -> None:
    """Start a problem folder. Nothing is ever overwritten."""
    template = _template(example)
    parts = [name for name in _PARTS if (template / name).exists()]
    if folder.exists() and not folder.is_dir():
        raise ProblemError(f"{folder}: this is a file; name a new folder")
    for name in _PARTS:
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
    common.note(f"Made {folder}. Next: cd {shlex.quote(str(folder))} && golf check")
