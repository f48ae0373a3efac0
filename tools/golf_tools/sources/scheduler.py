"""Shares out work: some to each taker, and more to those that have lately saved the most for theirs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

HALF_LIFE = 25_000
"""In work. What paid on a readable program says little once that is golfed."""
LARGEST_BONUS = 3


class Taker(Protocol):
    """A source of `shrink`, or a route of `fill`."""

    @property
    def share(self) -> float: ...


AnyTaker = TypeVar("AnyTaker", bound=Taker)


@dataclass
class _Account:
    position: float = 0
    """Its work, each part divided by its weight at the time. The one that is furthest behind goes next."""
    recent_work: float = 0
    recent_saving: float = 0


class Scheduler:
    def __init__(self) -> None:
        self._accounts: dict[Taker, _Account] = defaultdict(_Account)
        self._front = 0.0

    def pick(self, ready: Iterable[AnyTaker]) -> AnyTaker:
        taker = min(ready, key=lambda each: self._accounts[each].position)
        account = self._accounts[taker]
        self._front = account.position = max(account.position, self._front)  # idle turns are not saved up
        return taker

    def charge(self, taker: Taker, work: float, saving: float = 0) -> None:
        own, accounts = self._accounts[taker], self._accounts.values()
        for account in accounts:
            account.recent_work *= 0.5 ** (work / HALF_LIFE)
            account.recent_saving *= 0.5 ** (work / HALF_LIFE)
        own.recent_work += work
        own.recent_saving += saving
        usual = (1 + sum(each.recent_saving for each in accounts)) / sum(
            each.recent_work for each in accounts
        )
        bonus = min(LARGEST_BONUS, own.recent_saving / own.recent_work / usual)
        own.position += work / (taker.share * (1 + bonus))
