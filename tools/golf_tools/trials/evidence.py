"""Where a search's tests come from: the judge's own inputs, and ever more drawn ones."""

import contextlib
import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_source
from golf_harness.problem.input import Input
from golf_harness.running.deadline import NEVER, Deadline
from golf_harness.running.interpreters import running_python

from .screen import Screen

SLOW_REFERENCE_SECONDS = 0.02
_SCREENED_ANSWERS_CHECKED = 12
_LONE_CASES = 150
SLOWDOWN, PACE_SLACK = 2.5, 0.003


@dataclass(unsafe_hash=True)
class Test:
    __test__ = False  # not for pytest to collect

    item: Input
    expected: bytes
    seconds: float = field(default=0, compare=False)
    """What the last right program to be timed took."""
    known: bytes | None = field(default=None, compare=False)
    """What that program gave, which may differ from `expected` in what does not count."""
    audited: float = field(default=0, compare=False)
    """The seconds that audits have given it."""
    is_strict: bool = field(default=False, compare=False)
    """A variant that takes a few times as long here has been too slow on a larger input."""

    @property
    def text(self) -> bytes:
        return self.item.text

    def limit(self, usual: float, slack: float = PACE_SLACK) -> float:
        """How long a variant may take here: the `usual`, unless this test is strict."""
        return slack + SLOWDOWN * self.seconds if self.is_strict else usual


class Evidence:
    """Holds a screen, so close it before the judge."""

    def __init__(self, judge: Judge) -> None:
        judge.inputs.require_some()
        self.judge = judge
        self.knows_all_inputs = judge.cases.has("every_case") or not judge.inputs.has_hidden_tests
        self.drawn: set[str] = set()
        """The cases of all drawn tests so far."""
        self.is_dry = (self.knows_all_inputs and not judge.inputs.is_sampled) or not judge.cases.has_cases
        """No draw will give anything new."""
        self._random = random.Random(f"evidence {judge.inputs.seed}")
        self._screen = Screen(
            running_python(), judge.driver, judge.runner.scratch, judge.problem.config.memory
        )

    def close(self) -> None:
        self._screen.close()

    def answered(self, items: Iterable[Input], deadline: Deadline = NEVER) -> list[Test]:
        """As many as the time allows."""
        answer = self.judge.oracle.answer
        if not self.judge.problem.reference:
            return [Test(item, answer(item)) for item in dict.fromkeys(items)]
        tests = self.judge.runner.map(lambda item: Test(item, answer(item)), dict.fromkeys(items))
        with contextlib.closing(tests):
            return list(deadline.over(tests))

    def quickly_answered(self, items: Iterable[Input], deadline: Deadline) -> list[Test]:
        """By the reference on a screen, which spares a process for each input, if it runs well there."""
        if not (source := self._screenable_reference):
            return self.answered(items, deadline)
        tests = []
        for item in deadline.over(dict.fromkeys(items)):
            outcome = self._screen.run(source, item.usual, self.judge.problem.config.time)
            tests.append(Test(item, self.judge.oracle.answer(item) if outcome.crashed else outcome.stdout))
        return tests

    @cached_property
    def _screenable_reference(self) -> bytes | None:
        judge, path = self.judge, self.judge.problem.reference
        if (
            not path
            or judge.problem.config.language_of(path)
            or judge.oracle.quickest > SLOW_REFERENCE_SECONDS
        ):
            return None
        source = read_source(path)
        for test in Deadline.after(0.5).over(self.first[:_SCREENED_ANSWERS_CHECKED]):
            outcome = self._screen.run(source, test.item.usual, judge.problem.config.time)
            if outcome.crashed or not judge.comparison.accepts(test.item, test.expected, outcome.stdout):
                return None
        return source

    @cached_property
    def first(self) -> list[Test]:
        """A few inputs to begin with, smallest first. Each call of a sample is one of its own."""
        inputs = self.judge.inputs
        items = (
            [each.item for each in self.judge.examples]
            + inputs.sample_layouts
            + next(inputs.drawn_rounds(), [])
        )
        return self.answered(sorted(items or inputs.stress, key=lambda item: len(item.text)))

    def lone_cases(self, deadline: Deadline) -> list[Test]:
        """Of every_case(). Those come simplest first, so take them ever further apart."""
        cases = self.judge.cases.every_case
        places = {
            int((len(cases) - 1) * (step / _LONE_CASES) ** 2) for step in range(_LONE_CASES + 1) if cases
        }
        scattered = sorted(places, key=lambda place: place * 7919 % 101)
        return self.quickly_answered(
            (self.judge.inputs.build([cases[place]]) for place in scattered), deadline
        )

    @cached_property
    def judged(self) -> list[Test]:
        """The further inputs that the judge will use, stress inputs last."""
        inputs, tests = self.judge.inputs, []
        for drawn in inputs.drawn_rounds() if inputs.is_sampled else ():
            tests += self.answered(drawn)
        tests += self.answered(inputs.featuring_known_constants + inputs.exhaustive + inputs.stress)
        self.drawn.update(case for test in tests if inputs.is_sampled for case in test.item.cases)
        return tests

    def draw(self, count: int, deadline: Deadline, constants: Iterable[object] = ()) -> list[Test]:
        """Inputs made of up to `count` cases that no earlier call gave."""
        inputs, known, constants = self.judge.inputs, len(self.drawn), tuple(constants)
        # Answering them needs time too.
        cases = inputs.draw(self._random.getrandbits(48), count, deadline.share(0.75).ends, constants)
        tests = self.quickly_answered(
            inputs.batches([case for case in cases if case not in self.drawn]), deadline
        )
        self.drawn.update(case for test in tests for case in test.item.cases)
        self.is_dry |= len(self.drawn) - known < 2 and not constants and not deadline.has_passed
        return tests
