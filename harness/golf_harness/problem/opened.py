"""Which files a user's code reads while it runs in this process. No verdict may rest on that being all."""

import contextlib
import os
import sys
import sysconfig
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

LIBRARY_FOLDERS = tuple({sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib")})
_listening = threading.local()


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if (opened := getattr(_listening, "opened", None)) is None:
        return
    is_reading = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if is_reading and isinstance(arguments[0], str | bytes | os.PathLike):
        name = os.path.abspath(os.fsdecode(arguments[0]))
        if not name.startswith(LIBRARY_FOLDERS) and not name.endswith(".pyc"):
            opened.add(Path(name))


@cache
def _start_listening() -> None:
    sys.addaudithook(_note)


@contextlib.contextmanager
def noting_opened(opened: set[Path] | None) -> Iterator[None]:
    _start_listening()
    _listening.opened = opened
    try:
        yield
    finally:
        _listening.opened = None
