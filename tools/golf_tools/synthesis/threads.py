"""Threads for array work, which NumPy does without the interpreter lock, under one deadline."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from golf_harness.running.deadline import Deadline
from golf_harness.running.runner import core_count

Item = TypeVar("Item")
Result = TypeVar("Result")
_INLINE_SECONDS = 0.25
"""Brief work is mostly small arrays, on which threads only contend."""


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(core_count(), "expressions")


class Threads:
    def __init__(
        self, deadline: Deadline, threads: int | None = None, tick: Callable[[], None] = lambda: None
    ):
        self.deadline = deadline
        self.threads = threads or core_count()
        self.tick = tick

    def check_time(self) -> None:
        self.tick()
        self.deadline.require_time()

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """In order, and only a few items ahead, so that memory is bounded and a search repeats exactly."""
        pending: deque[Future[Result]] = deque()
        inline = Deadline.after(_INLINE_SECONDS)
        try:
            for item in items:
                self.check_time()
                if self.threads == 1 or not inline.has_passed:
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
