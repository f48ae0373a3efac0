"""A worker's choice of tests: a few quick ones for every proposal, and an audit for every new best."""

import itertools
import time

from golf_harness.judging.compare import Comparison
from golf_harness.problem.cases import Cases
from golf_harness.problem.input import Input

from ..trials.budget import in_time
from ..trials.pool import Test, TestPool
from ..trials.screen import Screen
from .messages import Job

FIRST_QUICK_TESTS = 16
MOST_QUICK_TESTS = 60
QUICK_SECONDS = 0.03
"""For all the quick tests together, though never fewer than FEWEST_QUICK_TESTS."""
FEWEST_QUICK_TESTS = 8
TIMING_SECONDS = 2
AUDIT_SECONDS = 0.12
SLOWEST_QUICK_TEST, FASTEST_TIMED = QUICK_SECONDS / 3, 0.001
TELLING_SLOWDOWN, LARGEST_SLOWDOWN = 3, 12
STAND_IN_SECONDS = 0.5


def stand_in(pool: TestPool, tests: list[Test], sound: bytes, wrong: bytes) -> Test | None:
    """A quick input on which `wrong` already errs or lags, as a program does that has lost its memo."""
    lags: dict[Test, float] = {}
    quick = [test for test in tests if test.seconds < SLOWEST_QUICK_TEST]
    for test in in_time(quick, time.monotonic() + STAND_IN_SECONDS):
        usual = pool.screen.run(sound, test.text, SLOWEST_QUICK_TEST)
        if pool.accepts(test, usual) and usual.seconds > FASTEST_TIMED:
            test.seconds = usual.seconds
            outcome = pool.screen.run(wrong, test.text, LARGEST_SLOWDOWN * usual.seconds)
            lags[test] = outcome.seconds / usual.seconds if pool.accepts(test, outcome) else LARGEST_SLOWDOWN
    worst = max(lags, key=lags.__getitem__, default=None)
    if worst is None or lags[worst] < TELLING_SLOWDOWN:
        return None
    worst.slowdown = lags[worst] ** 0.7  # well clear of both programs, since timings vary
    return worst


class Auditor:
    """Holds screens, so close it. Its pool has the quick tests."""

    def __init__(self, job: Job) -> None:
        self._start, config = job.start.source, job.problem.config
        self._cases = Cases(job.problem.cases, job.driver)
        # The further screens catch a program that is right on one hash seed or one interpreter only.
        self._screens = [
            Screen(python, job.driver, job.scratch, config.memory, (job.seed * 31 + index) % 2**31 + 1)
            for index, python in enumerate([job.pythons[0], *job.pythons])
        ]
        self.pool = TestPool(
            self._screens[0], Comparison(job.driver, self._cases, job.validators, job.flags), job.seconds
        )
        self._timing_seconds = min(TIMING_SECONDS, max(0.2, (job.search_ends - time.time()) / 10))
        self._killers: list[Test] = []
        self.others = list(job.tests)

    def choose_quick_tests(self) -> None:
        self.pool.passes(self._start, self.others[0])  # pays for the imports
        timed: list[Test] = []
        for test in in_time(self.others[: 3 * FIRST_QUICK_TESTS], time.monotonic() + self._timing_seconds):
            self.pool.passes_timed(self._start, test)
            timed.append(test)
        affordable = [test for test in timed if 0 < test.seconds < QUICK_SECONDS / FIRST_QUICK_TESTS]
        timed.sort(key=lambda test: test.seconds)
        self.pool.tests += sorted(
            dict.fromkeys(affordable[:FIRST_QUICK_TESTS] + timed[:4]), key=lambda test: test.seconds
        )

    def close(self) -> None:
        for screen in self._screens:
            screen.close()

    def fails_anywhere(self, source: bytes, test: Test) -> bool:
        return not all(self.pool.passes(source, test, screen=screen) for screen in self._screens)

    def first_killer(self, source: bytes) -> Test | None:
        return next((test for test in self._killers if not self.pool.passes_timed(source, test)), None)

    def audit(self, source: bytes) -> Test | None:
        """Every killer, then as many other tests as time allows, going on from the last audit's."""
        if killer := self.first_killer(source):
            return killer
        for screen, test in itertools.product(self._screens[1:], self.pool.tests):
            if not self.pool.passes(source, test, screen=screen):
                return test
        for _ in in_time(range(len(self.others)), time.monotonic() + AUDIT_SECONDS):
            self.others.append(test := self.others.pop(0))
            if not self.pool.passes_timed(source, test):
                return self.pool.narrowed(source, test, self._answered_by_the_start)
        self.time_quick_tests(source)
        return None

    def time_quick_tests(self, source: bytes) -> None:
        """Variants are cut off at a multiple of what this program takes."""
        for test in self.pool.tests:
            self.pool.passes_timed(source, test)

    def _answered_by_the_start(self, cases: tuple[str, ...]) -> Test | None:
        text = self._cases.join(cases).encode("utf-8", "surrogateescape")
        answer = self.pool.screen.run(self._start, text, self.pool.seconds)
        test = Test(Input(text, cases), answer.stdout)
        return test if self.pool.accepts(test, answer) else None

    def learn(self, killer: Test, sound: bytes, wrong: bytes | None) -> bool:
        """Remember an input. Returns whether the quick tests are sure to stop `wrong` from now on."""
        self._killers = [killer, *(other for other in self._killers if other != killer)]
        if not self.pool.passes_timed(sound, killer):
            return False
        if killer.seconds > SLOWEST_QUICK_TEST:
            if wrong is not None and (cheaper := stand_in(self.pool, self.others, sound, wrong)):
                self._add_quick_test(cheaper)
            return False
        self._add_quick_test(killer)
        return wrong is None or not self.pool.passes(wrong, killer)

    def _add_quick_test(self, test: Test) -> None:
        self.pool.add(test, 1)
        quick = self.pool.tests
        while len(quick) > MOST_QUICK_TESTS or (
            len(quick) > FEWEST_QUICK_TESTS and sum(each.seconds for each in quick) > QUICK_SECONDS
        ):
            quick.pop()
