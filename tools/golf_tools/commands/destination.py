"""Where a program goes. What it replaces is kept, and a result is never thrown away."""

import contextlib
import json
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from golf_harness import ProblemError
from golf_harness.problem.files import read_bytes, shown, write_atomically
from golf_harness.problem.finding import Place
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import METRICS, Metric
from golf_harness.problem.store import user_store

from ..syntax.notes import without_notes_marker
from . import notices, terminal

if TYPE_CHECKING:
    from golf_harness.judging.judge import Judge

_STDOUT = ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")


def _to_stdout(source: bytes) -> None:
    sys.stdout.buffer.write(source)
    sys.stdout.buffer.flush()
    if sys.stdout.isatty() and not source.endswith(b"\n"):
        click.echo(err=True)  # the next note would erase the program's last line


class Rivalry(NamedTuple):
    """How a new program is weighed against the one that it would replace."""

    metric: Metric
    passes: Callable[[bytes], bool]
    is_confirmed: bool
    """Whether the judge has accepted the new one already."""


def judged_by(judge: "Judge", metric: Metric, file: Path = Path("a.py")) -> Rivalry:
    """For a result that this judge has confirmed."""

    def passes(source: bytes) -> bool:
        pythons = judge.interpreters_for(file)
        return all(judge.check(source, each, fresh=True, any_size=True, brief=True) for each in pythons)

    return Rivalry(metric, passes, True)


def unjudged(problem: Problem | None, metric: Metric, python: str | None) -> Rivalry:
    """For a result that no judge has seen. One is opened only if a file is at stake."""

    def passes(source: bytes) -> bool:
        with contextlib.suppress(ProblemError), terminal.status_line() as show:
            if problem:
                with notices.open_judge(problem, show, [python] if python else ()) as judge:
                    return judged_by(judge, metric).passes(source)
        return False

    return Rivalry(metric, passes, False)


class Destination:
    """Make it before the work: that is when it refuses a file that could not be written."""

    def __init__(
        self,
        output: Path | None,
        problem: Place | None,
        as_json: bool = False,
        is_program: bool = True,
        *,
        keeps_notes: bool = True,
        adds: bool = False,
    ) -> None:
        """A submission keeps no notes, since the site would take them for a part of it."""
        self._as_json, self._keeps_notes, self._adds = as_json, keeps_notes, adds
        self.path = None if output is None or str(output) in _STDOUT else output
        self._store = problem.store if problem else user_store()
        self._problem = problem if isinstance(problem, Problem) and is_program else None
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

    def _replace(self, path: Path, content: bytes) -> None:
        self._require_writable(path)
        earlier = read_bytes(path) if path.is_file() else content
        copy = None
        if earlier != content and not (copy := self._store.keep_replaced(path.name, earlier)):
            raise ProblemError(
                f"{shown(path)}: cannot write: no copy of it can be kept in {shown(self._store.home)}"
            )
        write_atomically(path, content)
        if copy:
            terminal.note(f"The earlier {shown(path)} ({len(earlier):,} bytes) is kept as {shown(copy)}")

    def readable(self, program: bytes) -> bytes:
        """Spelled so that golf takes none of it for notes, where that can be done."""
        return (self._problem and without_notes_marker(program, self._problem.config)) or program

    def add(self, program: bytes) -> None:
        """For --add."""
        if self._adds and self._problem:
            from .add import add_result

            add_result(self._problem, self.readable(program))

    def report(self, program: bytes | None, start: bytes, **further: object) -> None:
        """For --json. `program` is None where none was found."""
        if self._as_json:
            program = program and self.readable(program)
            sizes = {"bytes": None, "chars": None}
            made = sizes if program is None else {unit: METRICS[unit].size(program) for unit in sizes}
            source = None if program is None else program.decode("latin-1")
            file = self.path and shown(self.path)
            click.echo(
                json.dumps({"source": source, **made, "start_bytes": len(start), "file": file, **further})
            )

    def _is_better(self, earlier: bytes, program: bytes, rivalry: Rivalry) -> bool:
        is_shorter = rivalry.metric.size(earlier) < rivalry.metric.size(program)
        if earlier == program or not earlier or (rivalry.is_confirmed and not is_shorter):
            return False
        return rivalry.passes(earlier) and (is_shorter or not rivalry.passes(program))

    def write(self, content: bytes, rivalry: Rivalry | None = None) -> bool:
        """False where the file is left as it is, because it holds a better program. Notes in it stay."""
        content, split = self.readable(content), self._problem and self._problem.config.split_notes
        if self.path is None:
            if self._problem and self._problem.listing:
                self._store.see("made", content)  # so that `golf add -` knows its problem
            if not (self._as_json or self._adds):
                _to_stdout(content)
            return True
        try:
            earlier, notes = read_bytes(self.path) if self.path.is_file() else b"", b""
            if split and self._keeps_notes:
                earlier, notes = split(earlier)
            if rivalry and self._is_better(earlier, content, rivalry):
                terminal.note(
                    f"{shown(self.path)} is left as it is: it passes with {rivalry.metric.size(earlier):,} "
                    f"{rivalry.metric.unit}, and the new program is no better. Delete it to have it replaced."
                )
                return False
            whole = content + (b"\n" + notes if notes and not earlier else notes)
            if split and split(whole)[0] != content:
                raise ProblemError(
                    f"{shown(self.path)}: cannot write: a line of the program starts as `notes` do"
                )
            self._replace(self.path, whole)
        except ProblemError as error:
            _to_stdout(content)
            raise ProblemError(f"{error}. The result went to stdout.") from None
        return True
