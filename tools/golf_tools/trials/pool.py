"""Whether a variant is acceptable, and which input refuted it.

All runs here are on a screen, so only a refusal means anything: `evidence` says what may be trusted.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from golf_harness.judging.compare import Comparison
from golf_harness.problem.input import Input

from .screen import Outcome, Screen

MOST_REMEMBERED = 400_000


def shared_start(first: Sequence[object], second: Sequence[object]) -> int:
    pairs = enumerate(zip_longest(first, second))
    return next((at for at, (one, other) in pairs if one != other), len(first))


@dataclass(unsafe_hash=True)
class Test:
    __test__ = False  # not for pytest to collect

    item: Input
    expected: bytes
    seconds: float = field(default=0, compare=False)
    """What the last right program to be timed took."""
    slowdown: float | None = field(default=None, compare=False)
    """A variant that takes so many times as long is likely to time out on a larger input."""

    @property
    def limit(self) -> float:
        return 0.001 + self.slowdown * self.seconds if self.slowdown else math.inf

    @property
    def text(self) -> bytes:
        return self.item.text


class TestPool:
    __test__ = False

    def __init__(self, screen: Screen, comparison: Comparison, seconds: float) -> None:
        self.screen, self.comparison = screen, comparison
        self.seconds = seconds
        """A program that takes longer on an input is refuted."""
        self.tests: list[Test] = []
        """Those that have killed most programs of late come first."""
        self._failed: set[int] = set()
        self._passed: set[int] = set()

    def accepts(self, test: Test, outcome: Outcome) -> bool:
        if outcome.seconds == math.inf or (outcome.crashed and not self.comparison.config.allow_crash):
            return False
        return (outcome.stdout == test.expected and not self.comparison.is_custom) or self.comparison.accepts(
            test.item, test.expected, outcome.stdout
        )

    def passes(
        self, source: bytes, test: Test, seconds: float = math.inf, screen: Screen | None = None
    ) -> bool:
        return self.accepts(test, (screen or self.screen).run(source, test.text, min(seconds, self.seconds)))

    def passes_timed(self, source: bytes, test: Test) -> bool:
        """A pass also sets how long the test should take."""
        outcome = self.screen.run(source, test.text, self.seconds)
        if passed := self.accepts(test, outcome):
            test.seconds = outcome.seconds
        return passed

    def refuter(
        self, source: bytes, slack: float = 0, patience: Callable[[Test], float] | None = None
    ) -> Test | None:
        """The first test that fails, each cut off at a multiple of its usual time plus `slack`.

        Many wrong programs hang, so one gets `patience` only if time is all that stands in its way.
        """
        if hash(source) in self._passed:
            return None
        slow: list[Test] = []
        for index, test in enumerate(self.tests):
            # An endless loop shows on the first input. Whatever gets past that may be slow but right.
            usual = 0.008 + 8 * test.seconds if index else 0.001 + 4 * test.seconds
            seconds = slack + min(usual, test.limit)
            outcome = self.screen.run(source, test.text, min(seconds, self.seconds))
            if patience and outcome.seconds == math.inf and 2 * len(slow) <= index:
                slow.append(test)
            elif not self.accepts(test, outcome):
                self._promote(index)
                self.reject(source)
                return test
        for test in slow:
            if patience and not self.passes(source, test, patience(test)):
                self.reject(source)
                return test
        self._remember(source, self._passed)
        return None

    def _promote(self, index: int) -> None:
        """Toward the front, but every variant meets the first test, so that stays a cheap one."""
        test = self.tests.pop(index)
        is_cheap = not self.tests or test.seconds < max(1e-4, 1.2 * self.tests[0].seconds)
        self.tests.insert(index // 3 if is_cheap else min(index, 1 + index // 3), test)

    def add(self, killer: Test, place: int = 0) -> None:
        self.tests[:] = [test for test in self.tests if test != killer]
        self.tests.insert(place, killer)
        self._passed.clear()

    def has_failed(self, source: bytes) -> bool:
        return hash(source) in self._failed

    def reject(self, source: bytes) -> None:
        self._remember(source, self._failed)
        self._passed.discard(hash(source))

    @staticmethod
    def _remember(source: bytes, known: set[int]) -> None:
        if len(known) > MOST_REMEMBERED:
            known.clear()
        known.add(hash(source))

    def narrowed(self, source: bytes, killer: Test, build: Callable[[tuple[str, ...]], Test | None]) -> Test:
        """Half of an input often fails as well, and is quicker to run."""
        while len(cases := killer.item.cases) > 1:
            halves = map(build, (cases[: len(cases) // 2], cases[len(cases) // 2 :]))
            smaller = next((test for test in halves if test and not self.passes(source, test)), None)
            if smaller is None:
                break
            killer = smaller
        return killer
