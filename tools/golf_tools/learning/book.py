"""The rules that a problem or a workspace has learnt, as a text file that a golfer may read and edit."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from golf_harness import ProblemError
from golf_harness.problem.files import read_saved_text, shown
from golf_harness.problem.folder import Problem
from golf_harness.problem.store import Store

from .generalising import Row

_FOLDER, _NAME = "learnt", "rules.tsv"
_HEADER = "# Pattern, replacement, and the problems where it helped. A capital is any expression.\n"


class Book:
    def __init__(self, store: Store) -> None:
        self._store, self.path = store, store.home / _FOLDER / _NAME
        self.problems: dict[Row, set[str]] = defaultdict(set)
        lines = read_saved_text(self.path).decode(errors="replace").splitlines() if self.path.exists() else []
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.startswith("#"):
                before, after, names, *rest = *line.split("\t"), "", ""
                if not (before and after) or any(rest):
                    raise ProblemError(
                        f"{shown(self.path)}: line {number}: a rule is a pattern, a tab and its replacement"
                    )
                self.problems[before, after] |= set(filter(None, names.split(",")))

    def add(self, problem: str, rows: Iterable[Row]) -> None:
        for row in rows:
            self.problems[row].add(problem)

    @property
    def rows(self) -> list[Row]:
        """Those that helped most problems first."""
        return sorted(self.problems, key=lambda row: (-len(self.problems[row]), len(row[0]), row))

    def save(self) -> Path:
        lines = ("\t".join([*row, ",".join(sorted(self.problems[row]))]) + "\n" for row in self.rows)
        if not self._store.write(_FOLDER, _NAME, (_HEADER + "".join(lines)).encode()):
            raise ProblemError(f"{shown(self.path)}: cannot write")
        return self.path


def rows_for(problem: Problem) -> tuple[Row, ...]:
    """Its own, and its workspace's."""
    homes = [problem.root, problem.root.parent] if problem.listing and problem.has_folder else [problem.root]
    return tuple(dict.fromkeys(row for home in homes for row in Book(Store(home / ".golf")).rows))
