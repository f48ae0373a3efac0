"""The time that a search may take: its budget, plus one full check."""

import contextlib
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


class Budget:
    """Making the judge's own inputs and answers is part of that check, whenever it is done."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.began = time.monotonic()
        self._credit = self._earliest_end = 0.0

    @contextlib.contextmanager
    def on_the_check(self) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            self._credit += time.monotonic() - started

    def until(self, share: float = 1) -> float:
        """When so much of the budget is spent, by `time.monotonic`."""
        return self.began + self._credit + share * self.seconds

    @property
    def is_spent(self) -> bool:
        return time.monotonic() > self.until()

    @property
    def search_ends(self) -> float:
        """On time where the check's part was brief, yet after no less than two thirds of the budget."""
        return max(self.began + self.seconds, self.until(2 / 3), self._earliest_end)

    def leave(self, seconds: float) -> None:
        """However long the preparations took, the search gets so much."""
        self._earliest_end = time.monotonic() + seconds


def in_time(items: Iterable[Item], until: float) -> Iterator[Item]:
    """The first item, and then others until the time is up."""
    for item in items:
        yield item
        if time.monotonic() > until:
            return
