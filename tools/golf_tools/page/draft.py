"""A draft as one tab has it. The file is the truth, and no change is overwritten before it has been seen."""

import re
from pathlib import Path

from golf_harness import ProblemError
from golf_harness.problem.files import MAX_SOURCE_BYTES, read_source, shown, write_atomically, write_new
from golf_harness.problem.folder import Problem
from golf_harness.problem.store import Store


def own_draft(problem: Problem) -> Path:
    """Where golf keeps it. It starts as the shortest candidate."""
    store = Store((problem.root.parent if problem.listing and problem.has_folder else problem.root) / ".golf")
    if not (folder := store.folder("drafts")):
        raise ProblemError(f"{shown(store.home)}: cannot write, so name a FILE for the draft")
    path = folder / (re.sub(r"[/\0]", "_", problem.name) + ".py")
    if not path.exists():
        shortest = next(iter(problem.candidates()), None)
        write_new(path, read_source(shortest) if shortest else b"")
    return path


class Draft:
    def __init__(self, path: Path, store: Store) -> None:
        self.path, self._store = path, store
        self.content = read_source(path) if path.exists() else b""
        self.version = 0
        """Counts the changes that came from elsewhere. An edit says which it has seen."""
        self._is_ours = False

    def has_changed(self) -> bool:
        """A file that is missing is being saved, most likely."""
        if not self.path.exists() or (content := read_source(self.path)) == self.content:
            return False
        if self._is_ours:  # the other editor may never have seen it
            self.keep(self.content)
        self.content, self._is_ours = content, False
        self.version += 1
        return True

    def keep(self, content: bytes) -> None:
        if content and not self._store.keep_replaced(self.path.name, content):
            raise ProblemError(f"{shown(self.path)}: no copy can be kept in {shown(self._store.home)}")

    def save(self, content: bytes, seen: int) -> bool:
        """False if the file has a change that this edit has not seen. Then only a copy is kept."""
        if len(content) > MAX_SOURCE_BYTES:
            raise ProblemError(f"{shown(self.path)}: a source may be at most 1 MiB, so this is not saved")
        self.has_changed()
        if content == self.content:
            return True
        if seen != self.version:
            self.keep(content)
            return False
        if self.path.exists() and not self.path.stat().st_mode & 0o222:
            raise ProblemError(f"{shown(self.path)}: it is read-only, so this is not saved")
        if not self._is_ours:
            self.keep(self.content)
        write_atomically(self.path, content)
        self.content, self._is_ours = content, True
        return True
