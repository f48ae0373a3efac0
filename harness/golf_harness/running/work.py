"""Counted work. It steers every search in place of the clock, so that a run can be repeated anywhere.

A unit is about one variant of a small program tried. docs/architecture.md has the scale.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from .deadline import NEVER, Deadline, OutOfTimeError

Item = TypeVar("Item")
STEPS_IN_A_UNIT = 1200
"""A step is a line, a round of a loop or a call, as a screen counts them."""
BYTES_IN_A_UNIT = 1500
"""Of an input, which must be sent and read, and answered about as long."""


class OutOfWorkError(OutOfTimeError):
    """A budget is spent. Whoever takes what there is when the time is up may treat this alike."""


class Budget:
    """So much more work. The `deadline` is for a runaway, whose work is far slower than it is counted."""

    def __init__(self, done: Callable[[], float], units: float, deadline: Deadline = NEVER) -> None:
        self._done, self._ends, self.deadline = done, done() + units, deadline

    @property
    def is_spent(self) -> bool:
        return self._done() >= self._ends or self.deadline.has_passed

    def require(self) -> None:
        self.deadline.require_time()
        if self.is_spent:
            raise OutOfWorkError

    def over(self, items: Iterable[Item]) -> Iterator[Item]:
        """The first item, and then others until the budget is spent."""
        for item in items:
            yield item
            if self.is_spent:
                return


UNLIMITED = Budget(lambda: 0, math.inf)


class Work:
    def __init__(self) -> None:
        self.done = 0.0

    def add(self, units: float) -> None:
        self.done += units

    def budget(self, units: float, deadline: Deadline = NEVER) -> Budget:
        return Budget(lambda: self.done, units, deadline)
