"""golf pull"""

import contextlib
import json
import re
from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.errors import abridged
from golf_harness.problem.cache import digest
from golf_harness.problem.files import read_bytes, shown, write_atomically, write_new
from golf_harness.problem.finding import find_place
from golf_harness.problem.names import plain_name
from golf_harness.problem.store import Store
from golf_harness.problem.workspace import Workspace

from ..holes.clone import Clone
from ..holes.hole import Hole, files_of, hole_id
from ..holes.records import keep_records
from ..holes.site import ADDRESS, Site, records_of
from . import parameters, places, terminal

_PULLED_CASES = ("cases.py", "samples/site.json", "samples/cases.json", "samples/answer.out")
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
    known = {plain_name(name): key for name, key in origin.aliases.items()} | {
        plain_name(key): key for key in origin.ids
    }
    keys = []
    for name in (hole_id(word.rstrip("/")) for word in words):
        if not (key := name if name in origin.ids else known.get(plain_name(name))):
            raise ProblemError(f"{name}: the site has no such hole{terminal.suggestion(name, origin.ids)}")
        keys.append(key)
    for key in (keys := list(dict.fromkeys(keys or origin.ids))):
        if not re.fullmatch(r"[^./\\\0][^/\\\0]{0,99}", key):
            raise ProblemError(f"the hole {abridged(repr(key), 80)} has an id that cannot be a folder's name")
    return keys


def _refresh(folder: Path, hole: Hole, *, is_from_source: bool) -> list[Path]:
    """Returns the files that the golfer has changed or made, which stay as they are."""
    store, files, own = Store(folder / ".golf"), files_of(hole), []
    pulled: dict[str, str] = {}
    with contextlib.suppress(OSError, ValueError, TypeError):
        pulled = dict(json.loads((store.home / "pulled/files.json").read_bytes()))
    # The site's pages do not tell a list from a generator, and without Go a generator is not built.
    knows_more = "cases.py" in pulled or (not is_from_source and any(folder.glob("samples/*")))
    if knows_more and not hole.is_judged_as_on_the_site:
        files = {name: content for name, content in files.items() if not (folder / name).exists()}
    else:
        for name in [name for name in _PULLED_CASES if name in pulled and name not in files]:
            if (path := folder / name).is_file() and digest(stale := read_bytes(path)) == pulled.pop(name):
                store.keep_replaced(path.name, stale)
                path.unlink()
    for name, content in files.items():
        if not write_new(path := folder / name, content) and (present := read_bytes(path)) != content:
            if digest(present) != pulled.get(name):
                own.append(path)
                continue
            store.keep_replaced(path.name, present)
            write_atomically(path, content)
        pulled[name] = digest(content)
    (folder / "solutions").mkdir(exist_ok=True)
    store.write("pulled", "files.json", json.dumps(pulled).encode())
    return own


@click.command()
@click.argument("words", nargs=-1, metavar="[HOLE]...", shell_complete=places.complete_name)
@parameters.directory_option
@click.option(
    "--from", "clone", type=parameters.ProgramPath(), metavar="CLONE", help="A clone of code-golf/code-golf."
)
@click.option("--site", metavar="URL", help=f"Default: {ADDRESS}. Beside --from, it gives the records.")
@parameters.json_option
def command(words: tuple[str, ...], clone: Path | None, site: str | None, as_json: bool) -> None:
    """Make or refresh code.golf holes (default: all) as folders of a workspace. Your own files stay."""
    root = _workspace_root()
    origin = Clone(clone) if clone else Site(site or ADDRESS)
    holes: list[Hole] = []
    with terminal.status_line() as show:
        for key in (keys := _chosen(origin, words)):
            show(f"{len(holes):,} of {len(keys):,} holes")
            holes.append(origin.hole(key))
    write_new(root / "golf.toml", _SETTINGS)
    refreshed = (_refresh(root / hole.id, hole, is_from_source=bool(clone)) for hole in holes)
    if own := [shown(path) for paths in refreshed for path in paths]:
        terminal.note(f"Left as you have them: {terminal.some_of(own)}. Delete one to pull it anew.")
    if site or not clone:
        _pull_records(site or ADDRESS, root, keys)
    partial = [hole.id for hole in holes if not hole.is_judged_as_on_the_site]
    if as_json:
        rows = [
            {"name": hole.id, "hidden": hole.is_generated, "judged": hole.is_judged_as_on_the_site}
            for hole in holes
        ]
        click.echo(json.dumps({"holes": rows}))
    else:
        click.echo(f"{len(holes):,} pulled, of which {len(holes) - len(partial):,} judge as the site does.")
    if partial:
        terminal.note(f"The site makes its own cases for {terminal.some_of(partial)}: {origin.lack}.")


def _pull_records(address: str, root: Path, keys: list[str]) -> None:
    try:
        records = records_of(address, keys)
    except ProblemError as error:
        terminal.note(f"The records are as they were: {error}")
        return
    for key in keys:
        if key in records:
            keep_records(Store(root / key / ".golf"), records[key])
