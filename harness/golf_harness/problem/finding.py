"""Finding the problem or the workspace that a folder or a file belongs to, as git finds its repository."""

import os
from pathlib import Path

from ..errors import ProblemError
from .config import read_settings
from .files import read_bytes, shown
from .folder import Problem
from .samples import hint_at_strays
from .workspace import Workspace, is_problem, read_problem

Place = Problem | Workspace


def _workspace_at(folder: Path) -> Workspace | None:
    # Another project's golf.toml further up is none of our business unless it says so.
    path = folder / "golf.toml"
    if (
        path.is_file()
        and b"workspace" in read_bytes(path)
        and "workspace" in (settings := read_settings(path))
    ):
        return Workspace(folder, settings)
    return None


def find_place(start: Path) -> Place | None:
    """The nearest at or above `start`."""
    start = Path(os.path.abspath(start))
    if not start.is_dir():
        raise ProblemError(f"{shown(start)}: no such directory")
    root = next(filter(is_problem, [start, *start.parents]), None)
    if root is None and ((start / "solutions").is_dir() or (start / "cases.py").is_file()):
        root = start
    if root is None:
        return None
    if workspace := _workspace_at(root):
        return workspace
    if (workspace := _workspace_at(root.parent)) and workspace.has_folders and root.name in workspace.names():
        return workspace.problem(root.name)
    return read_problem(root, {})


def load_place(start: Path) -> Place:
    place = find_place(start)
    if place is None:
        raise ProblemError(
            f"{os.path.abspath(start)}: no golf.toml, reference.py or samples here or above; "
            f"`golf new DIR` starts a problem folder{hint_at_strays(start)}"
        )
    return place


def problem_in(place: Place, file: Path | None = None) -> Problem:
    if isinstance(place, Problem):
        return place
    if file and (name := place.owner_of(file)):
        return place.problem(name)
    what = (
        f"{shown(file)} is a file of none of them; give it a problem's name, or use --problem"
        if file
        else "none is chosen; name a file, use --problem, or go to one's folder"
    )
    raise ProblemError(f"{shown(place.root / 'golf.toml')}: this is a workspace of many problems, and {what}")


def load_problem(start: Path, file: Path | None = None) -> Problem:
    return problem_in(load_place(start), file)
