"""How long anything may still take. The tools read the clock only through this."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

Item = TypeVar("Item")


class OutOfTimeError(Exception):
    """A deadline has passed. That says nothing about the program that was cut off."""


@dataclass(frozen=True)
class Deadline:
    """It means the same in every process of one machine."""

    ends: float = math.inf
    began: float = field(default_factory=time.monotonic)

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        return cls(time.monotonic() + seconds)

    @property
    def left(self) -> float:
        return max(0.0, self.ends - time.monotonic())

    @property
    def spent(self) -> float:
        """Since it was made, so one that never ends is a stopwatch."""
        return time.monotonic() - self.began

    @property
    def has_passed(self) -> bool:
        return time.monotonic() >= self.ends

    def within(self, seconds: float) -> "Deadline":
        """So long from now, and no later than this one."""
        return Deadline(min(self.ends, time.monotonic() + seconds))

    def share(self, fraction: float) -> "Deadline":
        """Of the time that is left."""
        return self.within(fraction * self.left)

    def later(self, seconds: float) -> "Deadline":
        return Deadline(self.ends + seconds, self.began)

    def no_sooner_than(self, seconds: float) -> "Deadline":
        """From now."""
        return Deadline(max(self.ends, time.monotonic() + seconds), self.began)

    def require_time(self) -> None:
        if self.has_passed:
            raise OutOfTimeError

    def over(self, items: Iterable[Item]) -> Iterator[Item]:
        """The first item, and then others until the time is up."""
        for item in items:
            yield item
            if self.has_passed:
                return


NEVER = Deadline()
