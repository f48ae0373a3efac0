"""golf check --watch: judge each candidate as it is saved, and all of them when the problem changes."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import watchfiles

from golf_harness import ProblemError
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_source, shown
from golf_harness.problem.finding import load_problem
from golf_harness.problem.folder import Problem
from golf_harness.problem.input import Progress, no_progress

from . import terminal
from .reporting import introduce, judge_file

_Stamp = tuple[int, int, int] | None
_PROBLEM_SUFFIXES = (".py", ".toml", ".in", ".out", ".ans", ".json", ".yaml", ".cc", ".cpp", ".h")


class _SavedAgainError(Exception):
    pass


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ctime_ns, status.st_size, status.st_ino


class Watcher:
    def __init__(
        self,
        problem: Problem,
        files: Sequence[Path],
        pythons: Sequence[str],
        seed: int | None,
        options: dict[str, bool],
    ) -> None:
        self._problem = problem
        self._root, self._pythons, self._seed, self._options = problem.root, pythons, seed, options
        self._files = [Path(os.path.abspath(file)) for file in files]
        self._judge: Judge | None = None
        self._problem_stamps: dict[Path, _Stamp] = {}
        self._stamps: dict[Path, _Stamp] = {}
        self._sizes: dict[Path, int] = {}
        self._loaded_at = 0
        self._progress: Progress = no_progress

    def _candidates(self) -> list[Path]:
        return self._files or self._problem.solutions()

    def _problem_files(self) -> Iterator[Path]:
        """What the problem may be made of. Files elsewhere join when the reference or cases.py opens them."""
        if self._problem.listing:
            yield (self._root.parent if self._problem.has_folder else self._root) / "golf.toml"
        if self._problem.has_folder:
            for folder, folders, names in os.walk(self._root):
                skipped = ("solutions", "__pycache__", "venv", "node_modules")
                folders[:] = [name for name in folders if name[0] != "." and name not in skipped]
                for name in names:
                    if (
                        name.lower().endswith(_PROBLEM_SUFFIXES)
                        and name[0] != "."
                        and not name.startswith("submission")
                    ):
                        yield Path(folder, name)
        with contextlib.suppress(ProblemError):  # samples behind links
            yield from self._problem.files()

    def _note_dependencies(self, judge: Judge, since: int) -> None:
        for path in judge.runner.opened_files() | set(judge.cases.files()):
            if path not in self._problem_stamps and not str(path).startswith(("/dev", "/proc")):
                stamp = _stamp(path)
                # One edited since this judge began may have been read before the edit.
                self._problem_stamps[path] = None if stamp and stamp[0] > since else stamp

    def _problem_has_changed(self) -> bool:
        known = self._problem_stamps
        is_new = any(path not in known and path not in self._files for path in self._problem_files())
        return is_new or any(_stamp(path) != stamp for path, stamp in known.items())

    def _close(self) -> None:
        if self._judge:
            self._judge.close()
        self._judge = None

    def _reload(self) -> None:
        self._close()
        self._stamps.clear()
        paths = {*self._problem_stamps, *self._problem_files()} - set(self._files)
        self._problem_stamps = {path: _stamp(path) for path in paths}
        self._loaded_at = time.time_ns()
        self._problem = load_problem(self._root, Path(f"{self._problem.name}.py"))
        self._judge = Judge(self._problem, self._pythons, self._seed, self._progress)
        introduce(self._judge)

    def _judge_saved(self, judge: Judge, path: Path, show: Callable[[str], None]) -> None:
        stamp = self._stamps[path] = _stamp(path)
        if stamp is None:
            return  # an editor is between removing the file and writing it
        source = judge.problem.read_program(path)
        report = terminal.judging_progress(show, shown(path))

        def progress(stage: str, done: int, total: int) -> None:
            if _stamp(path) != stamp:
                raise _SavedAgainError
            report(stage, done, total)

        size = judge.problem.metric.size(source)
        change = (
            f"  ({size - self._sizes[path]:+d} {judge.problem.config.score})" if path in self._sizes else ""
        )

        def say(line: str) -> None:
            terminal.say(line if line.startswith(" ") else line + change)

        judge.progress = progress
        with contextlib.suppress(_SavedAgainError):
            judge_file(judge, path, source, say, 0, **self._options)
            self._sizes[path] = size

    def _catch_up(self, show: Callable[[str], None]) -> None:
        while True:
            try:
                if self._problem_has_changed():
                    self._reload()
                saved = [path for path in self._candidates() if _stamp(path) != self._stamps.get(path)]
                if not saved or not self._judge:
                    return
                try:
                    self._judge_saved(self._judge, max(saved, key=lambda path: _stamp(path) or ()), show)
                finally:
                    self._note_dependencies(self._judge, self._loaded_at)
            except ProblemError as error:
                terminal.note(f"golf: {error}")  # the next save may mend it

    def run(self) -> None:
        for file in self._files:
            read_source(file)
        folders = {self._root, *(file.parent for file in self._files)}
        try:
            with terminal.status_line() as show:
                self._progress = terminal.judging_progress(show, shown(self._root))
                self._reload()
                terminal.note("Watching for saves. Ctrl-C stops.")
                self._catch_up(show)
                # Events only wake us. The timeout covers files elsewhere, and saves made while judging.
                for _ in watchfiles.watch(
                    *folders, debounce=100, step=15, rust_timeout=200, yield_on_timeout=True
                ):
                    self._catch_up(show)
        finally:
            self._close()
