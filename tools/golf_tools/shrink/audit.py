"""A worker's tests: a few quick ones for every proposal, and an audit for every new best."""

import ast
import contextlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from golf_harness.judging.results import Input
from golf_harness.problem.cases import Cases

from ..testing.evidence import Test
from ..testing.screen import Screen
from .branches import Branch
from .messages import Job

FIRST_QUICK_TESTS = 16
MOST_QUICK_TESTS = 60
QUICK_SECONDS = 0.03
"""For all the quick tests together, though never fewer than FEWEST_QUICK_TESTS."""
FEWEST_QUICK_TESTS = 8
TIMING_SECONDS = 2
AUDIT_SECONDS = 0.12
FORCED_INPUTS = 6
MOST_REMEMBERED = 400_000


@dataclass(eq=False)
class _Timed:
    test: Test
    seconds: float = 0
    """What the last program to pass an audit took."""


class Bench:
    """Holds screens, so close it."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._config = job.problem.config
        self._cases = Cases(job.problem.cases)
        # The further screens catch a program that is right on one hash seed or one interpreter only.
        pythons = [job.pythons[0], *job.pythons]
        self._screens = [
            Screen(python, job.scratch, self._config.memory, (job.seed * 31 + index) % 2**31 + 1)
            for index, python in enumerate(pythons)
        ]
        self.screen = self._screens[0]
        self._quick: list[_Timed] = []
        self._killers: list[_Timed] = []
        self._others: list[_Timed] = []
        self._failed: set[int] = set()
        self._passed: set[int] = set()
        self._forced: list[tuple[Branch, list[tuple[Test, list[bytes], bool]]]] = []

    def prepare(self, start: ast.Module) -> None:
        self.add(self._job.tests)
        self._fails(self._job.start.source, self._job.tests[0], self.screen)  # pays for the imports
        timed_tests: list[_Timed] = []
        for timed in self._others[: 3 * FIRST_QUICK_TESTS]:
            if len(timed_tests) < 4 or sum(done.seconds for done in timed_tests) < TIMING_SECONDS:
                self._time(self._job.start.source, timed, self.screen)
                timed_tests.append(timed)
        affordable = [
            timed for timed in self._others if 0 < timed.seconds < QUICK_SECONDS / FIRST_QUICK_TESTS
        ]
        timed_tests.sort(key=lambda timed: timed.seconds)
        self._quick = list(dict.fromkeys(affordable[:FIRST_QUICK_TESTS] + timed_tests[:4]))
        self._quick.sort(key=lambda timed: timed.seconds)
        for guard in self._job.protection.guards:
            self._forced.append(
                (guard, list(self._when_forced(start, guard, self.quick_tests[:FORCED_INPUTS])))
            )

    def close(self) -> None:
        for screen in self._screens:
            screen.close()

    @property
    def quick_tests(self) -> list[Test]:
        return [timed.test for timed in self._quick]

    def add(self, tests: Iterable[Test]) -> None:
        self._others += map(_Timed, tests)

    def _fails(self, source: bytes, test: Test, screen: Screen, seconds: float = math.inf) -> bool:
        outcome = screen.run(source, test.text, min(seconds, self._job.seconds))
        return not test.accepts(outcome, self._config, self._cases)

    def _time(self, source: bytes, timed: _Timed, screen: Screen) -> bool:
        outcome = screen.run(source, timed.test.text, self._job.seconds)
        if passed := timed.test.accepts(outcome, self._config, self._cases):
            timed.seconds = outcome.seconds
        return passed

    def has_failed(self, source: bytes) -> bool:
        return hash(source) in self._failed

    def reject(self, source: bytes) -> None:
        if len(self._failed) > MOST_REMEMBERED:
            self._failed.clear()
        self._failed.add(hash(source))
        self._passed.discard(hash(source))

    def passes(self, source: bytes, tree: ast.Module) -> bool:
        if hash(source) in self._passed:
            return True
        for index, timed in enumerate(self._quick):
            # An endless loop shows on the first input. Whatever gets past that may be slow but right.
            seconds = 0.001 + 4 * timed.seconds if index == 0 else 0.008 + 8 * timed.seconds
            if self._fails(source, timed.test, self.screen, seconds):
                self._promote(index)
                self.reject(source)
                return False
        if self._job.protection and not self._keeps_branches(tree):
            self.reject(source)
            return False
        self._passed.add(hash(source))
        return True

    def _promote(self, index: int) -> None:
        """Toward the front, but every proposal meets the first test, so that stays a cheap one."""
        timed = self._quick.pop(index)
        is_cheap = not self._quick or timed.seconds < max(1e-4, 1.2 * self._quick[0].seconds)
        self._quick.insert(index // 3 if is_cheap else min(index, 1 + index // 3), timed)

    def _when_forced(
        self, tree: ast.Module, guard: Branch, tests: Iterable[Test]
    ) -> Iterator[tuple[Test, list[bytes], bool]]:
        source = self._job.protection.forced(tree, guard, self._job.version)
        for test in tests:
            outcome = self.screen.run(source, test.text, 0.1, guard.outcome)
            if outcome.seconds < math.inf:
                is_free = self._config.compare == "tokens"
                yield test, outcome.stdout.split() if is_free else [outcome.stdout], outcome.crashed

    def _keeps_branches(self, tree: ast.Module) -> bool:
        return all(
            list(self._when_forced(tree, guard, [test for test, *_ in wanted])) == wanted
            for guard, wanted in self._forced
        )

    def fails_anywhere(self, source: bytes, test: Test) -> bool:
        return any(self._fails(source, test, screen) for screen in self._screens)

    def first_killer(self, source: bytes) -> Test | None:
        return next((t.test for t in self._killers if not self._time(source, t, self.screen)), None)

    def audit(self, source: bytes) -> Test | None:
        """Every killer, then as many other tests as time allows, going on from the last audit's."""
        if killer := self.first_killer(source):
            return killer
        for screen in self._screens[1:]:
            for timed in self._quick:
                if self._fails(source, timed.test, screen):
                    return timed.test
        spent = 0.0
        for _ in self._others:
            self._others.append(timed := self._others.pop(0))
            if not self._time(source, timed, self.screen):
                return self._narrowed(source, timed.test)
            spent += timed.seconds + 1e-4
            if spent > AUDIT_SECONDS:
                break
        for timed in self._quick:
            self._time(source, timed, self.screen)
        return None

    def _narrowed(self, source: bytes, killer: Test) -> Test:
        """Few enough of its cases to be a quick test. The start supplies their answers."""
        while len(cases := killer.item.cases) > 1:
            for half in (cases[: len(cases) // 2], cases[len(cases) // 2 :]):
                text = self._cases.join(half).encode("utf-8", "surrogateescape")
                answer = self.screen.run(self._job.start.source, text, self._job.seconds)
                test = Test(Input(text, half), answer.stdout)
                if test.accepts(answer, self._config, self._cases) and self._fails(source, test, self.screen):
                    killer = test
                    break
            else:
                break
        return killer

    def learn(self, killer: Test, sound: bytes, wrong: bytes | None) -> bool:
        """Remember an input. Returns whether the quick tests will from now on stop `wrong`."""
        timed = next((timed for timed in self._killers if timed.test == killer), None) or _Timed(killer)
        self._killers = [timed, *(other for other in self._killers if other is not timed)]
        self._passed.clear()
        if not self._time(sound, timed, self.screen) or timed.seconds > QUICK_SECONDS / 3:
            return False
        with contextlib.suppress(ValueError):
            self._quick.remove(timed)
        self._quick.insert(1, timed)
        while len(self._quick) > MOST_QUICK_TESTS or (
            len(self._quick) > FEWEST_QUICK_TESTS and sum(t.seconds for t in self._quick) > QUICK_SECONDS
        ):
            self._quick.pop()
        return wrong is None or self._fails(wrong, killer, self.screen)
