"""Says what a user's code in this process is being waited for, and stops it if it has stalled."""

import contextlib
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

STALL_SECONDS = 30
_QUIET_SECONDS = 1
_INTERVAL = 0.25


class StalledError(BaseException):
    """Not an Exception, so that the user's own handlers let it through."""


@dataclass
class Watch:
    show: Callable[[int], None]
    """Hears the count so far."""
    patience: float
    count: int = 0
    began: float = field(default_factory=time.monotonic)
    alive: float = field(default_factory=time.monotonic)
    """When it last showed progress. Infinite while the time is not the user's to answer for."""
    thread: int = field(default_factory=threading.get_ident)

    def tick(self) -> None:
        self.count += 1
        self.alive = time.monotonic()


_watches: list[Watch] = []
"""Innermost last. The user's code runs on one thread at a time."""


def _patrol() -> None:
    while True:
        time.sleep(_INTERVAL)
        for watch in _watches[-1:]:
            now = time.monotonic()
            if now - watch.alive > watch.patience:
                import ctypes

                watch.alive = now
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(watch.thread), ctypes.py_object(StalledError)
                )
            elif now - watch.began > _QUIET_SECONDS and watch.alive < math.inf:
                watch.show(watch.count)


@cache
def _start_patrol(process: int) -> None:
    threading.Thread(target=_patrol, daemon=True).start()


@contextlib.contextmanager
def watching(show: Callable[[int], None], seconds: float | None = None) -> Iterator[Watch]:
    _start_patrol(os.getpid())
    _watches.append(watch := Watch(show, seconds or STALL_SECONDS))
    try:
        yield watch
    finally:
        _watches.pop()
