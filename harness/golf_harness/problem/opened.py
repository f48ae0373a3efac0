"""Which files a user's code reads while it runs in this process."""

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


def _note_opened(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and (opened := getattr(_listening, "opened", None)) is not None:
        path, _, flags = arguments
        if isinstance(path, str | bytes) and not flags & (os.O_WRONLY | os.O_RDWR):
            name = os.path.abspath(os.fsdecode(path))
            if not name.startswith(LIBRARY_FOLDERS) and not name.endswith(".pyc") and os.path.isfile(name):
                opened.add(Path(name))


@cache
def _start_listening() -> None:
    sys.addaudithook(_note_opened)


@contextlib.contextmanager
def noting_opened(files: set[Path] | None) -> Iterator[None]:
    _start_listening()
    _listening.opened = files
    try:
        yield
    finally:
        _listening.opened = None
