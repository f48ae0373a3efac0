"""Temporary folders, and the clearing of those that a killed run left behind."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

_MARK = "held-by-golf"


def remove_tree(path: Path) -> None:
    """Even where a program took away its own permissions."""
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        subprocess.run(["chmod", "-R", "u+rwx", path], check=False, capture_output=True)
        shutil.rmtree(path, ignore_errors=True)


@cache
def _clear_abandoned(parent: str) -> None:
    for folder in Path(parent).glob("golf-*"):
        with contextlib.suppress(OSError), (folder / _MARK).open("rb") as mark:
            if not folder.is_symlink() and folder.stat().st_uid == os.getuid():
                fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
                remove_tree(folder)


class Scratch:
    """Its mark is locked for as long as this process lives."""

    def __init__(self) -> None:
        _clear_abandoned(tempfile.gettempdir())
        self.path = Path(tempfile.mkdtemp(prefix="golf-")).resolve()
        self._mark = (self.path / "draft").open("wb")
        fcntl.flock(self._mark, fcntl.LOCK_EX)
        (self.path / "draft").rename(self.path / _MARK)

    def close(self) -> None:
        remove_tree(self.path)
        self._mark.close()
