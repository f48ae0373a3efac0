"""A problem folder: where it is and what it holds. Nothing here runs a user's code."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import ProblemError
from .config import Config, configure, read_settings
from .files import read_bytes, shown
from .kattis import Package
from .metric import METRICS, Metric
from .samples import has_samples
from .store import Store


@dataclass(frozen=True)
class Problem:
    root: Path
    config: Config

    @property
    def metric(self) -> Metric:
        return METRICS[self.config.score]

    @property
    def name(self) -> str:
        return self.config.name or self.root.name

    @property
    def store(self) -> Store:
        return Store(self.root / ".golf")

    @cached_property
    def package(self) -> Package | None:
        return Package(self.root) if (self.root / "problem.yaml").exists() else None

    def solutions(self) -> list[Path]:
        paths = (self.root / "solutions").glob("*.py")
        return sorted(path for path in paths if not path.name.startswith(".") and not path.is_dir())

    @property
    def reference(self) -> Path | None:
        return self._file("reference", self.config.reference)

    @property
    def cases(self) -> Path | None:
        return self._file("cases", self.config.cases)

    def _file(self, role: str, configured: str | None) -> Path | None:
        path = self.root / (configured or f"{role}.py")
        if path.is_file():
            return path
        if configured or path.is_symlink():
            raise ProblemError(f"{shown(path)}: no such file, though golf.toml or a link names it as {role}")
        return None


def read_problem(root: Path) -> Problem:
    package = Package(root).settings if (root / "problem.yaml").exists() else {}
    return Problem(root, configure(read_settings(root / "golf.toml"), package))


def _is_problem(folder: Path) -> bool:
    # reference.py is also a fine name for a file in a problem's reference/ or solutions/.
    if (folder / "golf.toml").exists() or (folder / "problem.yaml").exists():
        return True
    if folder.name in ("solutions", "reference") and _is_problem(folder.parent):
        return False
    return has_samples(folder) or (folder / "reference.py").is_file()


def find_problem(start: Path) -> Problem | None:
    """The nearest problem folder at or above `start`."""
    start = Path(os.path.abspath(start))
    if not start.is_dir():
        raise ProblemError(f"{shown(start)}: no such directory")
    root = next(filter(_is_problem, [start, *start.parents]), None)
    if root is None and ((start / "solutions").is_dir() or (start / "cases.py").is_file()):
        root = start
    return read_problem(root) if root else None


def load_problem(start: Path) -> Problem:
    problem = find_problem(start)
    if problem is None:
        raise ProblemError(
            f"{os.path.abspath(start)}: no golf.toml, reference.py or samples here or above; "
            "`golf new DIR` starts a problem folder"
        )
    return problem


def imported_names(script: Path) -> list[str]:
    return re.findall(r"(?m)^(?:from|import) (\w+)", read_bytes(script).decode("latin-1"))


def with_neighbours(script: Path) -> list[Path]:
    """A script, and the modules beside it that it imports, directly or not."""
    found = [script]
    for path in found:
        neighbours = dict.fromkeys(script.with_name(f"{name}.py") for name in imported_names(path))
        found += [neighbour for neighbour in neighbours if neighbour not in found and neighbour.is_file()]
    return found
