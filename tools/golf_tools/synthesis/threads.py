"""Threads for array work, which NumPy does without the interpreter lock, under one deadline."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_INLINE_SECONDS = 0.25
"""Brief work is mostly small arrays, on which threads only contend."""


class OutOfTimeError(Exception):
    """The deadline of a search has passed."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(cores(), "expressions")


class Workers:
    def __init__(self, deadline: float, threads: int | None = None, tick: Callable[[], None] = lambda: None):
        self.deadline = deadline
        self.threads = threads or cores()
        self.tick = tick

    def check_time(self) -> None:
        self.tick()
        if time.monotonic() > self.deadline:
            raise OutOfTimeError

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """In order, and only a few items ahead, so that memory is bounded and a search repeats exactly."""
        pending: deque[Future[Result]] = deque()
        inline_until = time.monotonic() + _INLINE_SECONDS
        try:
            for item in items:
                self.check_time()
                if self.threads == 1 or time.monotonic() < inline_until:
                    yield function(item)
                    continue
                pending.append(_pool().submit(function, item))
                if len(pending) > 2 * self.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()
