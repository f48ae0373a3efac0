"""golf pull"""

import contextlib
import json
import re
from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.errors import abridged
from golf_harness.problem.cache import digest
from golf_harness.problem.config import Config
from golf_harness.problem.files import read_bytes, shown, write_new
from golf_harness.problem.finding import find_place
from golf_harness.problem.folder import Problem
from golf_harness.problem.store import Store
from golf_harness.problem.workspace import Workspace

from ..holes.clone import Clone
from ..holes.hole import Hole, files_of, hole_id
from ..holes.site import ADDRESS, Site
from . import common
from .destination import Destination

_SETTINGS = b'[workspace]\n\n[judge]\nvenue = "code.golf"\n'


def _workspace_root() -> Path:
    here, place = Path.cwd(), find_place(Path())
    if isinstance(place, Workspace) and place.has_folders:
        return place.root
    if place and not isinstance(place, Workspace) and place.listing:
        return place.root.parent
    if place and place.root == here:
        what = "a workspace of patterns" if isinstance(place, Workspace) else "one problem"
        raise ProblemError(
            f"{here}: this is {what}, and each hole needs a folder; pull into an empty directory"
        )
    return here


def _chosen(origin: Clone | Site, words: tuple[str, ...]) -> list[str]:
    keys = [
        origin.aliases.get(key, key)
        for key in (hole_id(word.rstrip("/").replace("_", "-")) for word in words)
    ]
    for key in keys:
        if key not in origin.ids:
            raise ProblemError(f"{key}: the site has no such hole{common.suggestion(key, origin.ids)}")
    for key in (keys := list(dict.fromkeys(keys or origin.ids))):
        if not re.fullmatch(r"[^./\\\0][^/\\\0]{0,99}", key):
            raise ProblemError(f"the hole {abridged(repr(key), 80)} has an id that cannot be a folder's name")
    return keys


def _refresh(folder: Path, hole: Hole) -> list[Path]:
    """Returns the files that the golfer has changed or made, which stay as they are."""
    store, files, own = Store(folder / ".golf"), files_of(hole), []
    pulled: dict[str, str] = {}
    with contextlib.suppress(OSError, ValueError, TypeError):
        pulled = dict(json.loads((store.home / "pulled/files.json").read_bytes()))
    if not any(name.startswith("samples/") for name in files) and any(folder.glob("samples/*")):
        files = {
            name: content for name, content in files.items() if not (folder / name).exists()
        }  # it knows less
    for name, content in files.items():
        if not write_new(path := folder / name, content) and (present := read_bytes(path)) != content:
            if digest(present) != pulled.get(name):
                own.append(path)
                continue
            Destination(path, Problem(folder, Config()), is_program=False).write(content)
        pulled[name] = digest(content)
    (folder / "solutions").mkdir(exist_ok=True)
    store.write("pulled", "files.json", json.dumps(pulled).encode())
    return own


@click.command()
@click.argument("words", nargs=-1, metavar="[HOLE]...")
@common.directory_option
@click.option(
    "--from", "clone", type=common.ProgramPath(), metavar="CLONE", help="A clone of code-golf/code-golf."
)
@click.option("--site", metavar="URL", help=f"Default: {ADDRESS}")
@common.json_option
def command(words: tuple[str, ...], clone: Path | None, site: str | None, as_json: bool) -> None:
    """Make or refresh code.golf holes (default: all) as folders of a workspace. Your own files stay."""
    if clone and site:
        raise click.UsageError("give --from or --site, not both")
    root = _workspace_root()
    origin = Clone(clone) if clone else Site(site or ADDRESS)
    holes: list[Hole] = []
    with common.status_line() as show:
        for key in (keys := _chosen(origin, words)):
            show(f"{len(holes):,} of {len(keys):,} holes")
            holes.append(origin.hole(key))
    write_new(root / "golf.toml", _SETTINGS)
    if own := [shown(path) for hole in holes for path in _refresh(root / hole.id, hole)]:
        common.note(f"Left as you have them: {common.some_of(own)}. Delete one to pull it anew.")
    partial = [hole.id for hole in holes if hole.is_generated]
    if as_json:
        click.echo(json.dumps({"holes": [{"name": hole.id, "hidden": hole.is_generated} for hole in holes]}))
    else:
        click.echo(f"{len(holes):,} pulled, of which {len(holes) - len(partial):,} judge as the site does.")
    if partial:
        common.note(f"The site makes cases of its own, so these need a reference: {', '.join(partial)}")
