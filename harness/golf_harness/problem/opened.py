"""Which files a user's code depends on while it runs in this process."""

import contextlib
import os
import sys
import sysconfig
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

LIBRARY_FOLDERS = tuple({sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib")})
_OPAQUE_EVENTS = ("subprocess.Popen", "os.system", "os.posix_spawn", "socket.connect", "sqlite3.connect")
_listening = threading.local()


@dataclass
class Opened:
    paths: set[Path] = field(default_factory=set)
    """Files and folders that were read, or looked for in vain."""
    is_complete: bool = True


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if (opened := getattr(_listening, "opened", None)) is None:
        return
    opened.is_complete &= event not in _OPAQUE_EVENTS
    is_listing = (
        event in ("os.listdir", "os.scandir") and "importlib" not in sys._getframe(1).f_code.co_filename
    )
    is_reading = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if (is_listing or is_reading) and isinstance(arguments[0], str | bytes | os.PathLike):
        name = os.path.abspath(os.fsdecode(arguments[0]))
        if not name.startswith(LIBRARY_FOLDERS) and not name.endswith(".pyc"):
            opened.paths.add(Path(name))


@cache
def _start_listening() -> None:
    sys.addaudithook(_note)


@contextlib.contextmanager
def noting_opened(opened: Opened | None) -> Iterator[None]:
    _start_listening()
    _listening.opened = opened
    try:
        yield
    finally:
        _listening.opened = None
