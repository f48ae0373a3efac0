"""A problem folder: where it is and what it holds. Nothing here runs a user's code."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..errors import ProblemError
from .config import Config, read_config
from .files import read_saved_text, shown
from .metric import METRICS, Metric

SAMPLE_PATTERNS = ("samples/**/*.in", "test/*.in", "data/**/*.in")


@dataclass(frozen=True)
class Sample:
    path: Path
    text: bytes
    answer: bytes | None


@dataclass(frozen=True)
class Problem:
    root: Path
    config: Config

    @property
    def metric(self) -> Metric:
        return METRICS[self.config.score]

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

    def samples(self) -> list[Sample]:
        """Smallest first."""
        samples = []
        for path in _sample_paths(self.root):
            answers = [path.with_suffix(suffix) for suffix in (".out", ".ans")]
            answer = next((read_saved_text(file) for file in answers if file.exists()), None)
            samples.append(Sample(path, read_saved_text(path), answer and answer.replace(b"\r\n", b"\n")))
        return sorted(samples, key=lambda sample: len(sample.text))


def _sample_paths(root: Path) -> list[Path]:
    paths = (path for pattern in SAMPLE_PATTERNS for path in sorted(root.glob(pattern)))
    # Kattis files inputs and answers that must be rejected under data/invalid_*.
    rejected = tuple(f"{root / 'data'}/invalid_{kind}" for kind in ("input", "answer", "output"))
    return [path for path in paths if not path.name.startswith(".") and not str(path).startswith(rejected)]


def _is_problem(folder: Path) -> bool:
    # reference.py is also a fine name for a file in a problem's reference/ or solutions/.
    if (folder / "golf.toml").exists():
        return True
    if folder.name in ("solutions", "reference") and _is_problem(folder.parent):
        return False
    has_samples = any(next(folder.glob(pattern), None) for pattern in _NEAR_SAMPLES)
    return has_samples or (folder / "reference.py").is_file()


# Shallow on purpose: the search passes folders like / whose data/ may be a whole disk.
_NEAR_SAMPLES = ("samples/*.in", "test/*.in", "data/*.in", "data/*/*.in", "data/secret/*/*.in")


def find_problem(start: Path) -> Problem | None:
    """The nearest problem folder at or above `start`."""
    start = Path(os.path.abspath(start))
    if not start.is_dir():
        raise ProblemError(f"{shown(start)}: no such directory")
    root = next(filter(_is_problem, [start, *start.parents]), None)
    if root is None and ((start / "solutions").is_dir() or (start / "cases.py").is_file()):
        root = start
    return Problem(root, read_config(root / "golf.toml")) if root else None


def load_problem(start: Path) -> Problem:
    problem = find_problem(start)
    if problem is None:
        raise ProblemError(
            f"{os.path.abspath(start)}: no golf.toml, reference.py or samples here or above; "
            "`golf new DIR` starts a problem folder"
        )
    return problem
