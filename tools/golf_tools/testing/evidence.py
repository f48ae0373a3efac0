"""What a search is tested on, and what it takes to trust its result.

A search exploits every hole in its tests. So a result must also pass cases that the search never saw, and
then the faithful judge. Whatever input it fails on joins the tests.
"""

import random
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from golf_harness.judging.judge import Judge
from golf_harness.judging.results import Result, Verdict
from golf_harness.problem.files import read_source
from golf_harness.problem.input import Input
from golf_harness.running.interpreters import running_python

from .pool import Test, TestPool
from .screen import Screen

UNSEEN_CASES = 3000
FEWEST_UNSEEN_CASES = 2000
"""Where drawing is so slow that it has taken DRAWING_SECONDS."""
DRAWING_SECONDS = 6
UNSEEN_CASES_AFTER_A_FAILURE = 300


@dataclass(frozen=True)
class Confirmation:
    accepted: bool
    basis: str = ""
    """What an acceptance rests on: "all N cases" or "N drawn cases"."""
    failure: Test | None = None
    results: tuple[Result, ...] = ()
    """The judge's, one for each interpreter that it got to."""

    def __bool__(self) -> bool:
        return self.accepted

    @property
    def seconds(self) -> float:
        return max((result.seconds for result in self.results), default=0)


class Evidence:
    """Holds a screen, so use it in a `with`, inside the judge's."""

    def __init__(self, judge: Judge, unseen_cases: int = UNSEEN_CASES) -> None:
        self.judge = judge
        self.config = judge.problem.config
        self.screen = Screen(judge.pythons[0], judge.driver, judge.runner.scratch, self.config.memory)
        self.pool = TestPool(self.screen, judge.comparison, self.config.time)
        self.is_slow = False
        """Whether even the smallest input takes long, so that each test must count. A search may set it."""
        self.is_exhaustive = judge.cases.has("every_case")
        self._random = random.Random(f"evidence {judge.inputs.seed}")
        self._wanted = unseen_cases if judge.cases.has_cases and not self.is_exhaustive else 0
        self._asked = 0
        self._drawn: set[str] = set()
        self._unseen: list[Test] = []
        self._drawing_seconds = 0.0
        self._is_drawn_dry = False
        self._survivor: tuple[bytes, int, int] | None = None
        self._reference_screen = Screen(
            running_python(), judge.driver, judge.runner.scratch, self.config.memory
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.screen.close()
        self._reference_screen.close()

    def answered(self, items: Iterable[Input]) -> list[Test]:
        answer = self.judge.oracle.answer
        return list(self.judge.runner.map(lambda item: Test(item, answer(item)), dict.fromkeys(items)))

    def quickly_answered(self, items: Iterable[Input]) -> list[Test]:
        """By the reference on a screen, which spares a process for each input, if it runs well there."""
        if not (source := self._screenable_reference):
            return self.answered(items)
        tests = []
        for item in dict.fromkeys(items):
            outcome = self._reference_screen.run(source, item.usual, self.config.time)
            tests.append(Test(item, self.judge.oracle.answer(item) if outcome.crashed else outcome.stdout))
        return tests

    @cached_property
    def _screenable_reference(self) -> bytes | None:
        if not (path := self.judge.problem.reference):
            return None
        source = read_source(path)
        for test in self.tests[:12]:
            outcome = self._reference_screen.run(source, test.item.usual, self.config.time)
            if outcome.crashed or not self.pool.accepts(test, outcome):
                return None
        return source

    @cached_property
    def tests(self) -> list[Test]:
        """A few inputs to search with: those that have killed a program first, then the smallest."""
        inputs = self.judge.inputs
        items = inputs.samples + inputs.sample_layouts + next(inputs.drawn_rounds(), [])
        self.pool.tests += self.answered(sorted(items or inputs.stress, key=lambda item: len(item.text)))
        return self.pool.tests

    @cached_property
    def judged(self) -> list[Test]:
        """The inputs that the judge will use, stress inputs last."""
        inputs = self.judge.inputs
        items = inputs.samples + inputs.sample_layouts
        for drawn in inputs.drawn_rounds():
            items += drawn
            if self.is_exhaustive and self.is_slow:
                break
        return self.answered(items + inputs.exhaustive + inputs.stress)

    def draw(self, count: int) -> list[Test]:
        """Inputs made of up to `count` cases that no earlier call gave."""
        inputs = self.judge.inputs
        cases = [case for case in inputs.draw(self._random.getrandbits(48), count) if case not in self._drawn]
        tests = self.quickly_answered(inputs.batches(cases))
        self._drawn.update(cases)
        return tests

    def unseen(self) -> Iterator[Test]:
        """Held back from the search, and drawn only as far as they are needed."""
        yield from self._unseen.copy()
        while self._asked < self._wanted:
            self._drawn.update(case for test in self.judged for case in test.item.cases)
            count = min(500, self._wanted - self._asked)
            started = time.monotonic()
            tests = self.draw(count)
            self._drawing_seconds += time.monotonic() - started
            self._asked += count
            self._unseen += tests
            if self._drawing_seconds > DRAWING_SECONDS and self._asked >= FEWEST_UNSEEN_CASES:
                self._wanted = self._asked
            yield from tests

    def widen(self) -> list[Test]:
        """More unseen cases, for a search with time to spare. Empty once the strategy runs dry."""
        if self.is_exhaustive or self._is_drawn_dry:
            return []
        known = len(self._drawn)
        tests = self.draw(1000)
        self._unseen += tests
        self._is_drawn_dry = len(self._drawn) - known < 2
        return tests

    @property
    def basis(self) -> str:
        if self.is_exhaustive:
            return f"all {len(self.judge.cases.every_case):,} cases"
        return f"{len(self._drawn):,} drawn cases" if self._drawn else ""

    def first_failure(self, source: bytes, tests: Iterable[Test]) -> Test | None:
        """The judge has the last word on each failure, since some right programs cannot run on a screen."""
        trial = self.judge.trial(source, self.judge.pythons[0])
        for test in tests:
            if not self.pool.passes(source, test):
                attempt = trial.attempt(test.item, 0)
                if attempt.verdict is not Verdict.AC or attempt.run.seconds > self.pool.seconds:
                    return test
        return None

    def refute(self, source: bytes) -> Test | None:
        """The quick part of `confirm`: an input that the program fails on, which joins the tests."""
        failure = self.first_failure(source, self.tests)
        if not failure and self._survivor != (source, len(self._unseen), self._wanted):
            failure = self.first_failure(source, self.judged)
            if not failure and (failure := self.first_failure(source, self.unseen())):
                self._wanted += UNSEEN_CASES_AFTER_A_FAILURE
            if not failure:
                self._survivor = source, len(self._unseen), self._wanted
        return failure and self.learn(source, failure)

    def learn(self, source: bytes, failure: Test) -> Test:
        """Put first among the tests a small input that fails as this one does."""
        build, layout = self.judge.inputs.build, failure.item.layout
        killer = self.pool.narrowed(source, failure, lambda cases: self.answered([build(cases, layout)])[0])
        self.pool.add(killer)
        return killer

    def confirm(self, source: bytes) -> Confirmation:
        """Unseen cases, then the judge on every interpreter. The source limit is not applied."""
        if failure := self.refute(source):
            return Confirmation(False, failure=failure)
        results: list[Result] = []
        for python in self.judge.pythons:
            results.append(result := self.judge.check(source, python, any_size=True))
            if not result.accepted:
                if example := result.counterexample:
                    self.pool.add(failure := Test(Input(example.input), example.expected))
                return Confirmation(False, failure=failure, results=tuple(results))
        basis = results[0].detail if self.is_exhaustive else self.basis or results[0].detail
        return Confirmation(True, basis, results=tuple(results))
