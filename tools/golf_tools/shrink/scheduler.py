"""Shares time among the sources: some to each, and more to those that have lately saved the most a second."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..sources.source import Source
from .messages import Effort

HALF_LIFE = 4
"""In seconds of search. What paid on a readable program says little once that is golfed."""
LARGEST_BONUS = 3


@dataclass
class _Account:
    clock: float = 0
    """Its seconds, each divided by its weight at the time. The source that is furthest behind goes next."""
    recent_seconds: float = 0
    recent_saving: float = 0
    seconds: float = 0
    variants: int = 0
    runs: int = 0


class Scheduler:
    def __init__(self, sources: Iterable[Source]) -> None:
        self._accounts = {source: _Account() for source in sources}
        self._now = 0.0

    def pick(self, ready: Iterable[Source]) -> Source | None:
        source = min(ready, key=lambda source: self._accounts[source].clock, default=None)
        if source:
            account = self._accounts[source]
            self._now = account.clock = max(account.clock, self._now)  # idle time is not saved up
        return source

    def charge(self, source: Source, seconds: float, variants: int, runs: int) -> None:
        accounts, own = self._accounts.values(), self._accounts[source]
        for account in accounts:
            account.recent_seconds *= 0.5 ** (seconds / HALF_LIFE)
            account.recent_saving *= 0.5 ** (seconds / HALF_LIFE)
        own.recent_seconds += seconds
        own.seconds += seconds
        own.variants += variants
        own.runs += runs
        usual = (1 + sum(each.recent_saving for each in accounts)) / sum(
            each.recent_seconds for each in accounts
        )
        bonus = min(LARGEST_BONUS, own.recent_saving / own.recent_seconds / usual)
        own.clock += seconds / (source.share * (1 + bonus))

    def credit(self, name: str, saved: float) -> None:
        for source, account in self._accounts.items():
            if source.name == name:
                account.recent_saving += saved

    @property
    def efforts(self) -> dict[str, Effort]:
        return {
            source.name: Effort(each.seconds, each.variants, each.runs)
            for source, each in self._accounts.items()
        }
