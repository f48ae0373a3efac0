"""Results kept between runs. A stale one would be a wrong verdict, so each is filed under the content of
all that it was made from, and checked against the files that were read on the way.

A cache that is damaged or cannot be written is merely empty.
"""

import contextlib
import hashlib
import json
import os
import sqlite3
import threading
import time
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from .store import Store

_HARNESS = Path(__file__).parents[1]
MOST_BYTES = 512 << 20
"""Past this, the older half goes."""


def digest(*parts: object) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        hasher.update(b"%d:" % len(data))
        hasher.update(data)
    return hasher.hexdigest()


def file_digest(path: Path) -> str:
    """Of a folder, its listing. What is missing has a digest too."""
    try:
        return digest(
            sorted(os.listdir(path)) if path.is_dir() else path.read_bytes() if path.is_file() else None
        )
    except OSError:
        return ""


@cache
def code_digest(package: Path = _HARNESS) -> str:
    """Our version, down to an edit in a checkout."""
    return digest(*(path.read_bytes() for path in sorted(package.rglob("*.py"))))


class NotCachedError(Exception):
    """From a cache that is only looked into."""


class Cache:
    def __init__(self, store: Store, *, recalls: bool = True, only_looks: bool = False) -> None:
        self._store, self.recalls, self._only_looks = store, recalls, only_looks
        self._began = time.time_ns()
        self._file_digest = cache(file_digest)
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def _execute(self, statement: str, *values: object, may_create: bool = False) -> Any:
        path = self._store.home / "cache/cache.sqlite"
        with self._lock, contextlib.suppress(sqlite3.Error, OSError, OverflowError):
            if self._connection is None:
                if not (path.exists() or (may_create and self._store.folder("cache"))):
                    return None
                self._connection = self._open(path)
            return self._connection.execute(statement, values).fetchone()
        return None

    @staticmethod
    def _open(path: Path) -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=20, isolation_level=None, check_same_thread=False)
        connection.execute("pragma synchronous = off")
        connection.execute("create table if not exists entries (key text primary key, files, value, seal)")
        pages, free, size = (
            connection.execute(f"pragma {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        if (pages - free) * size > MOST_BYTES:
            connection.execute("delete from entries where rowid <= (select avg(rowid) from entries)")
        return connection

    def get(self, key: str) -> tuple[bytes, list[Path]] | None:
        """The value, and the files that it depends on."""
        row = self.recalls and self._execute("select files, value, seal from entries where key = ?", key)
        if not row or row[2] != digest(code_digest(), key, *row[:2]):
            return None
        files = {Path(name): content for name, content in json.loads(row[0]).items()}
        is_current = all(self._file_digest(path) == content for path, content in files.items())
        return (row[1], list(files)) if is_current else None

    def has_changed(self, paths: Iterable[Path]) -> bool:
        """A file edited since this cache was opened may have been read before the edit."""
        return any(os.path.exists(path) and os.path.getctime(path) * 1e9 > self._began for path in paths)

    def before_work(self) -> None:
        if self._only_looks:
            raise NotCachedError

    def put(self, key: str, value: bytes, depends_on: Collection[Path] = ()) -> None:
        files = json.dumps({str(path): self._file_digest(path) for path in depends_on})
        if not self.has_changed(depends_on):
            seal = digest(code_digest(), key, files, value)
            self._execute(
                "replace into entries values (?, ?, ?, ?)", key, files, value, seal, may_create=True
            )

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
