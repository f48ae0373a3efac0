"""Threads for array work, which NumPy and the kernel do without the interpreter lock."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

from golf_harness.running.deadline import NEVER, Deadline
from golf_harness.running.work import Work

Item = TypeVar("Item")
Result = TypeVar("Result")
_POLLING_SECONDS = 0.02


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, "expressions")


class Threads:
    """How many there are changes the speed of a search, and nothing else."""

    def __init__(self, work: Work | None = None, deadline: Deadline = NEVER, count: int = 1) -> None:
        self.work, self.deadline, self.count = work or Work(), deadline, count

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        stop: Callable[[Item], None] = lambda item: None,
    ) -> Generator[Result, None, None]:
        """In order, and only a few items ahead.

        However it ends, those under way get `stop` and are waited for.
        """
        pending: deque[tuple[Item, Future[Result]]] = deque()

        def first() -> Result:
            while not wait([pending[0][1]], _POLLING_SECONDS).done:
                self.deadline.require_time()
            return pending.popleft()[1].result()

        try:
            for item in items:
                self.deadline.require_time()
                pending.append((item, _pool(self.count).submit(function, item)))
                if len(pending) > 2 * (self.count - 1):
                    yield first()
            while pending:
                yield first()
        finally:
            for item, _ in pending:
                stop(item)
            wait([future for _, future in pending if not future.cancel()])
