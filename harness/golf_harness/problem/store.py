"""What a problem folder remembers in .golf/: inputs that were of use, and each shortest passing program.

Files are named by their content and written atomically, so two runs at once cannot harm each other.
A folder that cannot be written to is still judged.
"""

import contextlib
import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from ..errors import ProblemError
from .files import shown, write_atomically
from .input import Input
from .metric import Metric

FORMAT = 1
UNVOUCHED = "found"
"""In place of a fingerprint, for an input that cases.py did not give."""


@dataclass(frozen=True)
class Saved:
    item: Input
    path: Path
    fingerprint: str
    """Of cases.py as it was then. After an edit to it, the input may be outside the problem."""
    candidate: str


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:10]


class Store:
    def __init__(self, home: Path) -> None:
        self.home = home

    def folder(self, name: str) -> Path | None:
        try:
            (self.home / name).mkdir(parents=True, exist_ok=True)
            if not (self.home / ".gitignore").exists():
                write_atomically(self.home / ".gitignore", b"*\n")
        except (OSError, ProblemError):
            return None
        return self.home / name

    def write(self, folder_name: str, name: str, data: bytes) -> Path | None:
        with contextlib.suppress(ProblemError, OSError):
            if folder := self.folder(folder_name):
                path = folder / name
                if not path.exists() or path.read_bytes() != data:
                    write_atomically(path, data)
                return path
        return None

    def save_counterexample(self, item: Input, fingerprint: str, candidate: str) -> Path | None:
        return self._save_input("counterexamples", item, fingerprint, candidate)

    def save_found(self, item: Input, fingerprint: str) -> Path | None:
        return self._save_input("found", item, fingerprint, "")

    def _save_input(self, folder: str, item: Input, fingerprint: str, candidate: str) -> Path | None:
        record = {
            "format": FORMAT,
            "cases": item.cases,
            "layout": item.layout,
            "plain": None if item.plain is None else item.plain.decode("latin-1"),
            "fingerprint": fingerprint,
            "candidate": candidate,
        }
        self.write(folder, f"{_digest(item.text)}.json", json.dumps(record).encode())
        return self.write(folder, f"{_digest(item.text)}.in", item.text)

    def counterexamples(self) -> list[Saved]:
        return self._inputs("counterexamples")

    def found(self) -> list[Saved]:
        return self._inputs("found")

    def _inputs(self, folder: str) -> list[Saved]:
        """Smallest first. One that is damaged is passed over."""
        saved = []
        for path in sorted(self.home.glob(f"{folder}/*.in")):
            with contextlib.suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
                text, record = path.read_bytes(), json.loads(path.with_suffix(".json").read_bytes())
                plain = None if record["plain"] is None else record["plain"].encode("latin-1")
                item = Input(text, tuple(record["cases"]), record["layout"], plain, shown(path))
                if _digest(text) == path.stem:
                    saved.append(Saved(item, path, record["fingerprint"], record["candidate"]))
        return sorted(saved, key=lambda entry: len(entry.item.text))

    def see(self, kind: str, data: bytes) -> None:
        self.write("cache", f"{kind}-{_digest(data)}", b"")

    def has_seen(self, kind: str, data: bytes) -> bool:
        return (self.home / "cache" / f"{kind}-{_digest(data)}").exists()

    def best_copies(self, extension: str, metric: Metric, problem: str = "*") -> dict[Path, int]:
        """With their sizes, shortest first. One whose content is not what its name says is passed over."""
        sizes = {}
        for copy in sorted(self.home.glob(f"best/*-{problem}.{extension}")):
            with contextlib.suppress(OSError):
                if f"-{_digest(source := copy.read_bytes())}-" in copy.name:
                    sizes[copy] = metric.size(source)
        return dict(sorted(sizes.items(), key=lambda entry: entry[1]))

    def keep_replaced(self, name: str, content: bytes) -> Path | None:
        return self.write("replaced", f"{_digest(content)}-{name[-50:]}", content)


@dataclass(frozen=True)
class BestCopies:
    store: Store
    metric: Metric
    problem: str
    """A fingerprint of the problem as it now stands."""
    extension: str = "py"

    def shorter_than(self, size: int) -> list[Path]:
        copies = self.store.best_copies(self.extension, self.metric, self.problem)
        return [copy for copy, own in copies.items() if own < size]

    def keep_if_shortest(self, source: bytes) -> Path | None:
        size = self.metric.size(source)
        if self.shorter_than(size + 1):
            return None
        return self.store.write("best", f"{size}-{_digest(source)}-{self.problem}.{self.extension}", source)


def user_store() -> Store:
    """For what belongs to no problem."""
    cache = os.environ.get("XDG_CACHE_HOME", "")
    return Store(Path(cache if os.path.isabs(cache) else os.path.expanduser("~/.cache"), "golfbench"))
