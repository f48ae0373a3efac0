"""Where a program goes. What it replaces is kept, and a result is never thrown away."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.problem.files import read_bytes, shown, write_atomically
from golf_harness.problem.finding import Place
from golf_harness.problem.store import Store

from . import common

_STDOUT = ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")


def _user_store() -> Store:
    cache = os.environ.get("XDG_CACHE_HOME", "")
    return Store(Path(cache if os.path.isabs(cache) else os.path.expanduser("~/.cache"), "golfbench"))


def _to_stdout(source: bytes) -> None:
    sys.stdout.buffer.write(source)
    sys.stdout.buffer.flush()
    if sys.stdout.isatty() and not source.endswith(b"\n"):
        click.echo(err=True)  # the next note would erase the program's last line


class Destination:
    """Make it before the work: that is when it refuses a file that could not be written."""

    def __init__(self, output: Path | None, problem: Place | None) -> None:
        self.path = None if output is None or str(output) in _STDOUT else output
        self._store = problem.store if problem else _user_store()
        if self.path:
            self._require_writable(self.path)

    def _require_writable(self, path: Path) -> None:
        target = Path(os.path.realpath(path))
        cause = None
        if path.is_dir():
            cause = "it is a directory"
        elif path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            cause = "it is read-only"
        elif path.is_file() and not self._can_write_in(self._store.folder("replaced")):
            cause = f"no copy of it can be kept in {shown(self._store.home)}"
        elif path.exists() and not path.is_file():
            return  # a pipe or a device
        elif not target.parent.is_dir():
            cause = "its directory does not exist"
        elif not self._can_write_in(target.parent):
            cause = "its directory takes no new file"
        if cause:
            raise ProblemError(f"{shown(path)}: cannot write: {cause}")

    @staticmethod
    def _can_write_in(folder: Path | None) -> bool:
        with contextlib.suppress(OSError):
            if folder and folder.stat().st_mode & 0o222:
                tempfile.NamedTemporaryFile(dir=folder, prefix=".golf-").close()
                return True
        return False

    def replace(self, path: Path, content: bytes) -> None:
        self._require_writable(path)
        earlier = read_bytes(path) if path.is_file() else content
        copy = None
        if earlier != content and not (copy := self._store.keep_replaced(path.name, earlier)):
            raise ProblemError(
                f"{shown(path)}: cannot write: no copy of it can be kept in {shown(self._store.home)}"
            )
        write_atomically(path, content)
        if copy:
            common.note(f"The earlier {shown(path)} ({len(earlier):,} bytes) is kept as {shown(copy)}")

    def write(self, source: bytes) -> None:
        if self.path is None:
            return _to_stdout(source)
        try:
            self.replace(self.path, source)
        except ProblemError as error:
            _to_stdout(source)
            raise ProblemError(f"{error}. The result went to stdout.") from None
