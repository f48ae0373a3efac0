"""The rules that a problem or a workspace has learnt, as a text file that a golfer may read and edit."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from golf_harness import ProblemError
from golf_harness.problem.files import read_bytes, read_saved_text, shown
from golf_harness.problem.folder import Problem
from golf_harness.problem.store import Store

from .generalising import Row

_FOLDER, _NAME = "learnt", "rules.tsv"
_HEADER = "# Pattern, replacement, and the problems where it helped. A capital is any expression.\n"


class Book:
    def __init__(self, store: Store) -> None:
        self._store, self.path = store, store.home / _FOLDER / _NAME
        self.problems: dict[Row, set[str]] = defaultdict(set)
        self._switched_off: set[tuple[str, ...]] = set()
        self._added: dict[Row, set[str]] = defaultdict(set)
        lines = read_saved_text(self.path).decode(errors="replace").splitlines() if self.path.exists() else []
        for number, line in enumerate(lines, 1):
            if line.startswith("#"):
                self._switched_off.add(tuple(line.lstrip("# ").split("\t")[:2]))
            elif line.strip():
                before, after, names, *rest = *line.split("\t"), "", ""
                if not (before and after) or any(rest):
                    raise ProblemError(
                        f"{shown(self.path)}: line {number}: a rule is a pattern, a tab and its replacement"
                    )
                self.problems[before, after] |= set(filter(None, names.split(",")))

    def add(self, problem: str, rows: Iterable[Row]) -> None:
        for row in rows:
            if row not in self._switched_off:
                self.problems[row].add(problem)
                self._added[row].add(problem)

    @property
    def rows(self) -> list[Row]:
        """Those that helped most problems first."""
        return sorted(self.problems, key=lambda row: (-len(self.problems[row]), len(row[0]), row))

    def save(self) -> Path:
        """Adds lines to the file as it now stands, so that no edit of the golfer's is lost."""
        now = Book(self._store)
        news = {
            row: self._added[row] - now.problems[row] for row in self.rows if row not in now._switched_off
        }
        lines = ["\t".join([*row, ",".join(sorted(names))]) + "\n" for row, names in news.items() if names]
        earlier = read_bytes(self.path) if self.path.exists() else _HEADER.encode()
        if earlier and not earlier.endswith(b"\n"):
            earlier += b"\n"
        if not self._store.write(_FOLDER, _NAME, earlier + "".join(lines).encode()):
            raise ProblemError(f"{shown(self.path)}: cannot write")
        self._added.clear()
        return self.path


def rows_for(problem: Problem) -> tuple[Row, ...]:
    """Its own, and its workspace's."""
    homes = [problem.root, problem.root.parent] if problem.listing and problem.has_folder else [problem.root]
    return tuple(dict.fromkeys(row for home in homes for row in Book(Store(home / ".golf")).rows))
