"""The worker processes, seen from the session: giving them orders, and reading their reports in step."""

from collections import deque
from dataclasses import astuple, replace
from multiprocessing.connection import wait
from pathlib import Path
from typing import Self

from golf_harness.running.deadline import Deadline

from ..children import Child, end
from ..rewrites.rewrite import FAILURES
from .messages import Brief, Effort, News, Note, Order, Pause, Report

_OF_THE_DEAD = Report(is_exhausted=True)


class _Worker(Child):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"{__package__}.worker", folder)
        self.unread: deque[Report] = deque()
        self.latest = Report()
        self.news: list[News] = []
        """For its next order."""
        self.is_alive = True


class WorkerPool:
    """Holds processes, so use it in a `with`."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.ordered = self.reported = 0
        """Rounds, the same for each worker."""
        self.has_lost_one = False
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def start(self, count: int, folder: Path) -> None:
        """They load while the session prepares their brief."""
        self._workers += (_Worker(folder) for _ in range(count))

    def brief(self, brief: Brief) -> None:
        for number, worker in enumerate(self._workers):
            worker.send(
                replace(brief, seed=brief.seed * 1000 + number, worker=number, workers=len(self._workers))
            )

    def tell(self, news: News, but: int | None = None) -> None:
        """With the next order."""
        for number, worker in enumerate(self._workers):
            if number != but:
                worker.news.append(news)

    def order(self, rounds: int) -> None:
        """So many more."""
        self.ordered += rounds
        for worker in self._workers:
            worker.send(Order(worker.news, self.ordered))
            worker.news = []

    def pause(self) -> None:
        for worker in self._workers:
            worker.send(Pause())

    def next_reports(self, deadline: Deadline) -> list[Report] | None:
        """One from each worker, of the next round. None if they do not all come in time."""
        while any(worker.is_alive and not worker.unread for worker in self._workers):
            if not self._read(min(deadline.left, 1)) and deadline.has_passed:
                return None
        self.reported += 1
        self.has_lost_one |= not all(worker.unread for worker in self._workers)
        for worker in self._workers:
            worker.latest = (
                worker.unread.popleft()
                if worker.unread
                else replace(_OF_THE_DEAD, efforts=worker.latest.efforts)
            )
            FAILURES.update(set(worker.latest.failures) - FAILURES.keys())
        return [worker.latest for worker in self._workers]

    def _read(self, seconds: float) -> bool:
        alive = {worker.connection: worker for worker in self._workers if worker.is_alive}
        ready = wait([*alive], seconds) if alive else []
        for worker in (worker for connection, worker in alive.items() if connection in ready):
            try:
                if isinstance(message := worker.connection.recv(), Note):
                    self.notes.append(message.text)
                else:
                    worker.unread.append(message)
            except (EOFError, OSError):
                worker.is_alive = False
        return bool(ready)

    @property
    def efforts(self) -> dict[str, Effort]:
        """By source."""
        totals: dict[str, Effort] = {}
        for name, effort in (entry for worker in self._workers for entry in worker.latest.efforts.items()):
            pairs = zip(astuple(totals.get(name, Effort())), astuple(effort), strict=True)
            totals[name] = Effort(*(one + other for one, other in pairs))
        return totals

    @property
    def variants(self) -> int:
        return sum(effort.variants for effort in self.efforts.values())

    @property
    def is_exhausted(self) -> bool:
        return all(worker.latest.is_exhausted for worker in self._workers)

    def stop(self) -> None:
        end(self._workers)
        while self._read(0):  # their last notes
            pass
        for worker in self._workers:
            worker.connection.close()
            worker.is_alive = False
