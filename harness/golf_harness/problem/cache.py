"""Results kept between runs. A stale one would be a wrong verdict, so only a function of hashed bytes
belongs here: never what a user's own code gave, since nobody can tell what that depends on.

A cache that is damaged or cannot be written is merely empty.
"""

import contextlib
import hashlib
import os
import sqlite3
import threading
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
    return digest(*(path.read_bytes() for path in sorted([*package.rglob("*.py"), *package.rglob("*.[ch]")])))


class NotCachedError(Exception):
    """From a cache that is only looked into."""


class Cache:
    def __init__(self, store: Store, *, recalls: bool = True, only_looks: bool = False) -> None:
        self._store, self.recalls, self._only_looks = store, recalls, only_looks
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def _execute(self, statement: str, *values: object, may_create: bool = False) -> Any:
        path = self._store.home / "cache/kept.sqlite"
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
        connection.execute("create table if not exists entries (key text primary key, value, seal)")
        pages, free, size = (
            connection.execute(f"pragma {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        if (pages - free) * size > MOST_BYTES:
            connection.execute("delete from entries where rowid <= (select avg(rowid) from entries)")
        return connection

    def get(self, key: str) -> bytes | None:
        row = self.recalls and self._execute("select value, seal from entries where key = ?", key)
        return row[0] if row and row[1] == digest(code_digest(), key, row[0]) else None

    def before_work(self) -> None:
        if self._only_looks:
            raise NotCachedError

    def put(self, key: str, value: bytes) -> None:
        seal = digest(code_digest(), key, value)
        self._execute("replace into entries values (?, ?, ?)", key, value, seal, may_create=True)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
