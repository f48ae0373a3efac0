"""What a search is tested on, and what it takes to trust its result.

A search exploits every hole in its tests. So a result must also pass cases that the search never saw, and
then the faithful judge. Whatever input it fails on joins the tests.
"""

import contextlib
import math
import random
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from golf_harness.judging.inputs import DRAWN_STAGE_SECONDS
from golf_harness.judging.judge import Judge
from golf_harness.judging.results import Result, Verdict
from golf_harness.problem.files import read_source
from golf_harness.problem.input import Input
from golf_harness.running.interpreters import running_python
from golf_harness.running.runner import core_count

from .budget import Budget, in_time
from .pool import Test, TestPool
from .screen import Screen

UNSEEN_CASES = 3000
FEWEST_UNSEEN_CASES = 2000
"""Where drawing is so slow that it has taken DRAWING_SECONDS."""
DRAWING_SECONDS = 6
UNSEEN_CASES_AFTER_A_FAILURE = 300
_MOST_EXAMINED = 40
LONG_CHECK_SECONDS = 10
GRACE_SECONDS = 0.5
"""What a pass over tests may take although the budget is spent. Most need less, and it may save a check."""
SLOW_REFERENCE_SECONDS = 0.02


@dataclass(frozen=True)
class Confirmation:
    accepted: bool
    basis: str = ""
    """What an acceptance rests on: "all N cases", "N drawn cases" or the samples."""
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

    def __init__(self, judge: Judge, seconds: float) -> None:
        self.judge, self.budget = judge, Budget(seconds)
        self.trusted: set[bytes] = set()
        """The user's own program, and what means the same. Any other runs confined."""
        self.config = judge.problem.config
        self.screen = Screen(judge.pythons[0], judge.driver, judge.runner.scratch, self.config.memory)
        self.pool = TestPool(self.screen, judge.comparison, judge.inputs.seconds_each)
        self.is_slow = False
        """Whether even the smallest input takes long, so that each test must count. A search may set it."""
        self.is_exhaustive = judge.cases.has("every_case")
        self._random = random.Random(f"evidence {judge.inputs.seed}")
        self._wanted = UNSEEN_CASES if judge.cases.has_cases and not self.is_exhaustive else 0
        self._asked = 0
        self._drawn: set[str] = set()
        self._passed: dict[bytes, set[str]] = {}
        """The cases that the programs examined last have passed."""
        self._unseen: list[Test] = []
        self._drawing_seconds = self._first_draw_seconds = 0.0
        self._is_drawn_dry = False
        self._survivor: tuple[bytes, int, int, int] | None = None
        self._reference_screen = Screen(
            running_python(), judge.driver, judge.runner.scratch, self.config.memory
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.screen.close()
        self._reference_screen.close()

    def answered(self, items: Iterable[Input], until: float = math.inf) -> list[Test]:
        """As many as the time allows."""
        answer = self.judge.oracle.answer
        if not self.judge.problem.reference:
            return [Test(item, answer(item)) for item in dict.fromkeys(items)]
        with contextlib.closing(
            self.judge.runner.map(lambda item: Test(item, answer(item)), dict.fromkeys(items))
        ) as tests:
            return list(in_time(tests, until))

    def quickly_answered(self, items: Iterable[Input], until: float) -> list[Test]:
        """By the reference on a screen, which spares a process for each input, if it runs well there."""
        if not (source := self._screenable_reference):
            return self.answered(items, until)
        tests = []
        for item in in_time(dict.fromkeys(items), until):
            outcome = self._reference_screen.run(source, item.usual, self.config.time)
            tests.append(Test(item, self.judge.oracle.answer(item) if outcome.crashed else outcome.stdout))
        return tests

    @cached_property
    def _screenable_reference(self) -> bytes | None:
        if not (path := self.judge.problem.reference) or self.judge.oracle.quickest > SLOW_REFERENCE_SECONDS:
            return None
        if self.config.language_of(path):
            return None
        source = read_source(path)
        for test in in_time(self.tests[:12], time.monotonic() + GRACE_SECONDS):
            outcome = self._reference_screen.run(source, test.item.usual, self.config.time)
            if outcome.crashed or not self.pool.accepts(test, outcome):
                return None
        return source

    @cached_property
    def first_round(self) -> list[Input]:
        started = time.monotonic()
        with self.budget.on_the_check():
            items = next(self.judge.inputs.drawn_rounds(), [])
        self._first_draw_seconds = time.monotonic() - started
        return items

    def long_check_warning(self, seconds_a_run: float = 0) -> str | None:
        """From the first draws and answers. Ask before anything else, so that the user knows at once."""
        inputs, oracle = self.judge.inputs, self.judge.oracle
        items = inputs.samples + self.first_round + inputs.exhaustive + inputs.stress
        drawing = self._first_draw_seconds
        with self.budget.on_the_check():
            self.answered(sorted(items, key=lambda item: len(item.text))[:3])
        each = (oracle.quickest + seconds_a_run) / core_count()
        first_round = drawing + each * len(self.first_round)
        later = (
            min(24 * first_round, max(DRAWN_STAGE_SECONDS, 7 * each * len(self.first_round)))
            * inputs.is_sampled
        )
        if (seconds := drawing + each * len(set(items)) + later) < LONG_CHECK_SECONDS:
            return None
        return f"A full check of this problem takes about {seconds:.0f} s, and comes on top of the budget."

    @property
    def _lone_samples(self) -> list[Input]:
        """One call kills most variants, and costs a small part of what all of them do."""
        inputs = self.judge.inputs
        return (
            [inputs.build([case]) for case in inputs.sample_cases]
            if self.judge.driver.answers_each_case
            else []
        )

    def is_judged_alone(self, test: Test) -> bool:
        """False for some of the calls of a sample, since a right program may lean on the calls before."""
        inputs = self.judge.inputs
        return (
            self.judge.cases.has_cases
            or not self.judge.driver.answers_each_case
            or test.item in inputs.samples + inputs.stress
        )

    @cached_property
    def tests(self) -> list[Test]:
        """A few inputs to search with: those that have killed a program first, then the smallest."""
        inputs = self.judge.inputs
        items = inputs.samples + inputs.sample_layouts + self.first_round + self._lone_samples
        with self.budget.on_the_check():
            self.pool.tests += self.answered(sorted(items or inputs.stress, key=lambda item: len(item.text)))
        return self.pool.tests

    @cached_property
    def judged(self) -> list[Test]:
        """The inputs that the judge will use, stress inputs last."""
        inputs = self.judge.inputs
        tests = self.tests.copy()
        with self.budget.on_the_check():
            for drawn in inputs.drawn_rounds():
                tests += self.answered(drawn)
                if self.is_exhaustive and self.is_slow:
                    break
            tests += self.answered(inputs.featuring_known_constants + inputs.exhaustive + inputs.stress)
        return list(dict.fromkeys(tests))

    def draw(self, count: int, until: float) -> list[Test]:
        """Inputs made of up to `count` cases that no earlier call gave."""
        inputs = self.judge.inputs
        # Answering them needs time too.
        drawn = inputs.draw(self._random.getrandbits(48), count, until - (until - time.monotonic()) / 4)
        tests = self.quickly_answered(
            inputs.batches([case for case in drawn if case not in self._drawn]), until
        )
        self._drawn.update(case for test in tests for case in test.item.cases)
        return tests

    def unseen(self) -> Iterator[Test]:
        """Held back from the search, and drawn only as far as they are needed."""
        yield from self._unseen.copy()
        while self._asked < self._wanted and not self.budget.is_spent:
            self._drawn.update(case for test in self.judged for case in test.item.cases)
            count = min(500, self._wanted - self._asked)
            started = time.monotonic()
            tests = self.draw(count, self.budget.until())
            self._drawing_seconds += time.monotonic() - started
            self._asked += count
            self._unseen += tests
            if self._drawing_seconds > DRAWING_SECONDS and self._asked >= FEWEST_UNSEEN_CASES:
                self._wanted = self._asked
            yield from tests

    def widen(self, until: float) -> list[Test]:
        """More unseen cases, for a search with time to spare. Empty once the strategy runs dry."""
        if self.is_exhaustive or self._is_drawn_dry:
            return []
        known = len(self._drawn)
        tests = self.draw(1000, until)
        self._unseen += tests
        self._is_drawn_dry = len(self._drawn) - known < 2 and time.monotonic() < until
        return tests

    def basis(self, source: bytes) -> str:
        """For a program that the judge has accepted: the drawn cases that it has passed."""
        cases = {case for test in self.judged for case in test.item.cases} | self._passed.get(source, set())
        return f"{len(cases):,} drawn cases" if cases and self.judge.inputs.is_sampled else ""

    def first_failure(self, source: bytes, tests: Iterable[Test]) -> Test | None:
        """The judge has the last word on each failure, since some right programs cannot run on a screen."""
        trial = self.judge.trial(source, self.judge.pythons[0], confined=source not in self.trusted)
        passed = self._passed[source] = self._passed.pop(source, set())
        if len(self._passed) > _MOST_EXAMINED:
            del self._passed[next(iter(self._passed))]
        for test in in_time(tests, max(self.budget.until(), time.monotonic()) + GRACE_SECONDS):
            if not self.pool.passes(source, test):
                attempt = trial.attempt(test.item, 0)
                if attempt.verdict is not Verdict.AC or attempt.run.seconds > self.pool.seconds:
                    return test
            passed.update(test.item.cases)
        return None

    def refute(self, source: bytes) -> Test | None:
        """The quick part of `confirm`: an input that the program fails on, which joins the tests."""
        if self._survivor == (source, len(self.tests), len(self._unseen), self._wanted):
            return None
        if not (failure := self.first_failure(source, self.tests)):
            tried = set(self.tests)
            failure = self.first_failure(source, [test for test in self.judged if test not in tried])
            if not failure and (failure := self.first_failure(source, self.unseen())):
                self._wanted += UNSEEN_CASES_AFTER_A_FAILURE
            if not failure:
                self._survivor = source, len(self.tests), len(self._unseen), self._wanted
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
            confined = source not in self.trusted
            results.append(
                result := self.judge.check(source, python, any_size=True, confined=confined, brief=True)
            )
            if not result.accepted:
                if example := result.counterexample:
                    self.pool.add(failure := Test(example.item, example.expected))
                return Confirmation(False, failure=failure, results=tuple(results))
        self.judge.best.keep_if_shortest(source)
        basis = self.basis(source) or results[0].detail
        return Confirmation(True, basis, results=tuple(results))
