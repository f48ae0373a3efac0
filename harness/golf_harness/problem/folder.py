"""A problem folder: where it is and what it holds. Nothing here runs a user's code."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..errors import ProblemError
from .config import Config
from .files import read_bytes, read_saved_text, read_source, shown
from .input import as_text
from .kattis import Package
from .metric import METRICS, Metric
from .samples import SampleFiles, find_samples, listed_samples
from .store import Store


class Listing(NamedTuple):
    name: str
    candidates: tuple[Path, ...]
    """Beside those in a folder of its own."""
    samples: tuple[Path, ...] | None = None
    """For a problem that has no folder of its own."""


@dataclass(frozen=True)
class Problem:
    root: Path
    config: Config
    listing: Listing | None = None
    """For a problem of a workspace."""

    @property
    def metric(self) -> Metric:
        return METRICS[self.config.score]

    @property
    def name(self) -> str:
        return self.listing.name if self.listing else self.config.name or self.root.name

    @property
    def store(self) -> Store:
        return Store(self.root / ".golf" if self.has_folder else self.root / ".golf/problems" / self.name)

    @cached_property
    def package(self) -> Package | None:
        return Package(self.root) if self.has_folder and (self.root / "problem.yaml").exists() else None

    @property
    def has_folder(self) -> bool:
        return self.listing is None or self.listing.samples is None

    def solutions(self) -> list[Path]:
        files = (self.root / "solutions").glob("*") if self.has_folder else ()
        paths = (path for path in files if path.suffix == ".py" or self.config.language_of(path))
        own = (path for path in paths if not path.name.startswith(".") and not path.is_dir())
        return sorted({*own, *(self.listing.candidates if self.listing else ())})

    @property
    def statement(self) -> str:
        path = self.root / "statement.md"
        return (
            as_text(read_saved_text(path)).replace("\r\n", "\n") if self.has_folder and path.is_file() else ""
        )

    @property
    def boards(self) -> list[Metric]:
        """Its own unit first."""
        return [METRICS[unit] for unit in dict.fromkeys([self.config.score, *self.config.site.boards])]

    def read_program(self, file: Path) -> bytes:
        """Without the notes below it."""
        return self.config.split_notes(read_source(file))[0]

    @property
    def has_own_code(self) -> bool:
        """Whether its inputs, its answers or its comparison come from a user's program."""
        return bool(self.reference or self.cases or (self.package and self.package.validators))

    def solutions_by_extension(self) -> dict[str, list[Path]]:
        """Python's come first, though there be none."""
        groups: dict[str, list[Path]] = {"py": []}
        for path in self.solutions():
            groups.setdefault(self.extension_of(path), []).append(path)
        return groups

    def candidates(self, extension: str = "py", metric: Metric | None = None) -> dict[Path, bytes]:
        """The programs of one language, shortest first.

        For every command, the best is the first that passes.
        """
        programs = {
            path: self.read_program(path) for path in self.solutions_by_extension().get(extension, [])
        }
        return dict(sorted(programs.items(), key=lambda entry: (metric or self.metric).size(entry[1])))

    def extension_of(self, file: Path) -> str:
        return language.extension if (language := self.config.language_of(file)) else "py"

    def sample_files(self) -> SampleFiles:
        if self.listing and self.listing.samples is not None:
            return listed_samples(self.listing.samples)
        return find_samples(self.root, takes_tables=self.config.input != "stdin")

    def files(self) -> list[Path]:
        """All that it is made of, but for golf.toml and what its own code opens."""
        samples = self.sample_files()
        return [
            *samples.paths,
            *samples.unused,
            *filter(None, (self.reference, self.cases)),
            *(self.package.files() if self.package else ()),
        ]

    @property
    def reference(self) -> Path | None:
        return self._file("reference", self.config.reference)

    @property
    def cases(self) -> Path | None:
        return self._file("cases", self.config.cases)

    def _file(self, role: str, configured: str | None) -> Path | None:
        if not self.has_folder:
            own = self.root / configured.replace("{name}", self.name) if configured else None
            if own is None or ("{name}" in (configured or "") and not os.path.lexists(own)):
                return None
        path = self.root / (configured or f"{role}.py").replace("{name}", self.name)
        if path.is_file():
            return path
        if configured or path.is_symlink():
            raise ProblemError(f"{shown(path)}: no such file, though golf.toml or a link names it as {role}")
        return None


def imported_names(script: Path) -> list[str]:
    return re.findall(r"(?m)^(?:from|import) (\w+)", read_bytes(script).decode("latin-1"))


def with_neighbours(script: Path) -> list[Path]:
    """A script, and the modules beside it that it imports, directly or not."""
    found = [script]
    for path in found:
        neighbours = dict.fromkeys(script.with_name(f"{name}.py") for name in imported_names(path))
        found += [neighbour for neighbour in neighbours if neighbour not in found and neighbour.is_file()]
    return found
