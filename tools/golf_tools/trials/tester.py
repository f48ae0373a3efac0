"""Whether a variant is right, and which input refuted it.

The gates, cheapest first: the memo, a glance at the syntax, the quick tests (`sift`), the rules that no run
shows (`is_allowed`), and every test in a clean process (`audit`). These can only refuse: `confirming.py`
has the gates that follow. Whatever input refutes a program at a later gate joins the quick tests.
"""

import ast
import contextlib
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Self

from golf_harness.judging.compare import Comparison
from golf_harness.judging.twins import twin_of
from golf_harness.problem.input import Input
from golf_harness.running.deadline import Deadline
from golf_harness.running.interpreters import Interpreter
from golf_harness.running.library import library_error
from golf_harness.running.screen import EXHAUSTION, Known, Outcome, Screen
from golf_harness.running.syntax import syntax_error
from golf_harness.running.work import Work
from golf_harness.seeking.untested import Untested, untested_parts

from ..syntax.glance import is_plainly_broken
from .evidence import Evidence, Test
from .holds import Holds
from .pace import BRISK, LATER_SECONDS, MOST_STEPS, PATIENT, Pace, Patience

MOST_REMEMBERED = 1_000_000
FIRST_QUICK_TESTS, MOST_QUICK_TESTS, FEWEST_QUICK_TESTS = 16, 60, 4
QUICK_WORK = 200
"""For all the quick tests together."""
CHOOSING_WORK, UNTESTED_WORK, NARROWING_WORK = 1500, 10_000, 5000
RENEWING_WORK = 25
BYTES_COMPILED_IN_A_UNIT = 150
MOST_TELLING = 400
"""Of the tests, so many say which parts of a program are tested."""
_PACE_CANDIDATES, _LONG_TESTS_COUNTED, _FAR_LONGER = 10, 2, 10
Answerer = Callable[[tuple[str, ...], int | None], Test | None]
"""The test that some cases make, in a layout."""


class Tester:
    """Holds screens, so use it in a `with`."""

    __test__ = False

    def __init__(
        self,
        comparison: Comparison,
        pythons: Sequence[Interpreter],
        scratch: Path,
        seconds: float,
        answer: Answerer,
        seed: int = 0,
    ) -> None:
        self.comparison, self._answer = comparison, answer
        self.python = min(pythons, key=lambda python: python.language)
        self.seconds = seconds
        """A program that takes longer on one input is refuted."""
        self.work = Work()
        # The further screens catch a program that is right on one hash seed or one interpreter only.
        self.screen, *self._clean_screens = self._screens = [
            Screen(
                python,
                comparison.driver,
                scratch,
                comparison.config.memory,
                (seed * 31 + at) % 2**31 + 1,
                work=self.work,
            )
            for at, python in enumerate([self.python, *pythons])
        ]
        self.pace = Pace(self.screen)
        self.quick: list[Test] = []
        """Every variant meets the first of these, so that is a cheap one."""
        self.tests: list[Test] = []
        """All of them."""
        self.runs = 0
        """Programs that were new to the memo."""
        self._order: list[Test] = []
        """The other quick tests, by how many programs they have refuted of late. That only saves time."""
        self._is_apart = False
        """Each program gets a clean process, since what one left behind has helped another."""
        self._audited: dict[Test, float] = {}
        self._random = Random(seed)
        self._killers: list[Test] = []
        self._memo: dict[int, int] = {}
        """0 for a program that failed; for one that passed, how many killers there were, plus one."""

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        judge = evidence.judge

        return cls(
            judge.comparison, judge.pythons, judge.runner.scratch, judge.inputs.seconds_each, evidence.part
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for screen in self._screens:
            screen.close()

    @contextlib.contextmanager
    def until(self, deadline: Deadline) -> Iterator[None]:
        """After it, any run raises OutOfTimeError."""
        earlier = self.screen.deadline
        try:
            for screen in self._screens:
                screen.deadline = deadline
            yield
        finally:
            for screen in self._screens:
                screen.deadline = earlier

    def add(self, tests: Iterable[Test], *, first: bool = False) -> None:
        self.tests[:] = dict.fromkeys([*tests, *self.tests] if first else [*self.tests, *tests])

    @property
    def work_of_all(self) -> float:
        """Of running one program on every test."""
        return sum(1 + self.pace.work_on(test) for test in self.tests)

    def accepts(self, test: Test, outcome: Outcome) -> bool:
        if test.is_only_timed:
            return outcome.seconds < math.inf and outcome.error not in EXHAUSTION
        if outcome.seconds == math.inf or (outcome.crashed and not self.comparison.config.allow_crash):
            return False
        return outcome.stdout == test.known or self.comparison.accepts(
            test.item, test.expected, outcome.stdout
        )

    def _allowed(self, test: Test) -> float:
        return self.seconds if test.allowed == math.inf else test.allowed

    def _outcome(self, source: bytes, test: Test, screen: Screen | None = None) -> Outcome:
        self.work.add(1 + self.pace.work_on(test))
        return (screen or self.screen).run(source, test.text, self._allowed(test))

    def passes(self, source: bytes, test: Test, screen: Screen | None = None) -> bool:
        return self.accepts(test, self._outcome(source, test, screen))

    def time(self, source: bytes, test: Test) -> bool:
        """Whether it passes. If so, runaways on this test are cut off by what it took."""
        outcome = self._outcome(source, test)
        if passed := self.accepts(test, outcome):
            test.seconds, test.known = outcome.seconds, outcome.stdout
        return passed

    def choose_quick_tests(self, source: bytes | None) -> None:
        """Among the first tests, by the steps that a right program takes. Without one, by their length."""
        light = [test for test in self.tests if test.allowed == math.inf]
        some = light[: 3 * FIRST_QUICK_TESTS]
        if source is not None:
            some = [test for test in self.work.budget(CHOOSING_WORK).over(some) if self.count(source, test)]
            self.pace.judge_others_by(some + self._counted_long_tests(source, light, some))
        cheap = [test for test in some if self.pace.work_on(test) < QUICK_WORK / FIRST_QUICK_TESTS]
        cheapest = sorted(some, key=self.pace.work_on)[:FEWEST_QUICK_TESTS]
        chosen = dict.fromkeys(cheap[:FIRST_QUICK_TESTS] + cheapest or self.tests[:1])
        self.use_as_quick(sorted(chosen, key=self.pace.work_on))
        if source is not None:
            self.set_pace(source)

    def _counted_long_tests(self, source: bytes, tests: list[Test], counted: list[Test]) -> list[Test]:
        """A table or a memo costs a short input as much as a long one, so short ones say little of those."""
        least = _FAR_LONGER * max((len(test.text) for test in counted), default=0)
        long = [test for test in tests if len(test.text) > least]
        lengths = [len(test.text) for test in long]
        drawn = Random(0).choices(long, lengths, k=_LONG_TESTS_COUNTED) if long else []
        return [test for test in self.work.budget(CHOOSING_WORK).over(drawn) if self.count(source, test)]

    def count(self, source: bytes, test: Test) -> bool:
        """Counts a test's steps by a right program. False if they are too many."""
        if test.steps is None:
            outcome = self.pace.counted(source, test, MOST_STEPS, 3 * self.seconds)
            test.steps = outcome.steps if outcome.seconds < math.inf else MOST_STEPS
        return test.steps < MOST_STEPS or test is self.tests[0]

    def use_as_quick(self, tests: Iterable[Test]) -> None:
        self.quick[:] = dict.fromkeys(tests)
        places = {test: place for place, test in enumerate(self._order)}
        self._order = sorted(self.quick[1:], key=lambda test: places.get(test, -1))

    def set_pace(self, source: bytes) -> None:
        """Variants may be only so much slower than this program."""
        self.pace.set_by(source, self.quick, self.seconds)
        for test in self.quick:
            self.time(source, test)

    def keep_apart(self) -> None:
        """For when the judge has refused a program that the screens cannot be brought to fail."""
        self._is_apart = True

    def has_failed(self, source: bytes) -> bool:
        return self._memo.get(hash(source)) == 0

    def refuse(self, source: bytes) -> None:
        self._memo[hash(source)] = 0

    def sift(self, sources: Sequence[bytes], gains: int, patience: Patience = PATIENT) -> list[bytes]:
        """Those that pass the quick tests.

        The first so many are `gains`, and all of those are tried. Of the rest, one that passes is enough.
        """
        if len(self._memo) > MOST_REMEMBERED:
            self._memo.clear()
        passed, survivors = len(self._killers) + 1, []
        waiting: dict[bytes, bool] = {}
        for number, source in enumerate(sources):
            if (known := self._memo.get(hash(source))) == passed:
                survivors.append(source)
                if number >= gains:
                    break
            elif known != 0 and not is_plainly_broken(source):
                waiting[source] = number < gains
        while waiting:
            tests = self._quick_with_limits(patience)
            verdicts = self._verdicts([*waiting], sum(waiting.values()), [*tests.values()])
            for source, (place, output) in zip([*waiting], verdicts, strict=False):
                is_gain = waiting.pop(source)
                self._charge_run(source, self.quick[0])
                is_right = self._ends_well(source, tests, place, output) and self.pace.is_kept_by(
                    source, patience if is_gain else BRISK
                )
                self._memo[hash(source)] = passed if is_right else 0
                if is_right:
                    self.work.add(sum(map(self.pace.work_on, tests)))
                    survivors.append(source)
                    if not is_gain:
                        return survivors
        return survivors

    def _charge_run(self, source: bytes, test: Test) -> None:
        self.runs += 1
        self.work.add(len(source) / BYTES_COMPILED_IN_A_UNIT + 2 * self.pace.work_on(test))

    def _quick_with_limits(self, patience: Patience) -> dict[Test, Known]:
        limits = {self.quick[0]: patience.first_seconds} | dict.fromkeys(self._order, LATER_SECONDS)
        return {
            test: Known(test.text, test.wanted, min(leeway.over(test.seconds), self._allowed(test)))
            for test, leeway in limits.items()
        }

    def _ends_well(self, source: bytes, tests: dict[Test, Known], place: int, output: bytes | None) -> bool:
        """A screen stops at an output that is not the known one. It may be right all the same."""
        order = [*tests]
        if output is not None and self.accepts(order[place], Outcome(output, False, 0)):
            place += 1
            while place < len(order):
                outcome = self.screen.run(source, order[place].text, tests[order[place]].seconds)
                if not self.accepts(order[place], outcome):
                    break
                place += 1
        if 0 < place < len(order):
            at = self._order.index(order[place])
            self._order.insert(at // 3, self._order.pop(at))
        return place == len(order)

    def passing(self, sources: Sequence[bytes], test: Test, patience: Patience) -> list[bytes]:
        """Those that pass one test, whatever else they fail."""
        sources = [source for source in sources if not is_plainly_broken(source)]
        seconds = min(patience.first_seconds.over(test.seconds), self._allowed(test))
        known = [Known(test.text, test.wanted, seconds)]
        passing = []
        for source, (place, output) in zip(
            sources, self._verdicts(sources, len(sources), known), strict=True
        ):
            self._charge_run(source, test)
            if place == 1 or (output is not None and self.accepts(test, Outcome(output, False, 0))):
                passing.append(source)
        return passing

    def _verdicts(
        self, sources: list[bytes], all_wanted: int, tests: list[Known]
    ) -> list[tuple[int, bytes | None]]:
        goes_by_words = self.comparison.goes_by_words(self.tests[0].item)
        if sources and not self._is_apart:
            return self.screen.sift(sources, all_wanted, tests, goes_by_words)
        verdicts = []
        for source in sources:
            # Most are wrong even with the help of what others left, and that is quick to see.
            verdict = self.screen.sift([source], 1, tests, goes_by_words)[0]
            if verdict != (0, None) and verdict[0] >= 0:
                self.screen.renew()
                verdict = self.screen.sift([source], 1, tests, goes_by_words)[0]
            verdicts.append(verdict)
        return verdicts

    def untested(self, source: bytes) -> tuple[ast.Module, list[Untested]]:
        """A right program's tree, and the parts of it that the tests barely tell from their mutants."""
        small = itertools.islice((test for test in self.tests if test.allowed == math.inf), MOST_TELLING)
        tests = {test.item.usual: (test.item, test.expected) for test in small}
        budget = self.work.budget(UNTESTED_WORK)
        return untested_parts(source, self.screen, [*tests.values()], self.comparison.accepts, budget)

    def holds(self, tree: ast.Module, parts: Sequence[Untested]) -> Holds | None:
        """Such parts are changed only by safe rewrites, which a search does not make."""
        if not parts:
            return None
        inputs = [test.text for test in self.quick or self.tests if test.allowed == math.inf]
        pieces = self.comparison.rule(Input(b"")).pieces
        return Holds(tree, parts, self.python.language, self.screen, inputs, pieces)

    def is_allowed(self, source: bytes, holds: Holds | None = None) -> bool:
        """Whether it keeps what is held, and the site's own Python would take what its stand-in has."""
        python = self.python
        if holds and not holds.are_in(source):
            return False
        if python.stands_in_for and (
            (python.language < python.version[:2] and syntax_error(source, python.language))
            or library_error(source, python)
        ):
            return False
        twin = twin_of(source, python, self.comparison.config.site)
        return not twin or all(self.passes(twin.source, test) for test in self.quick)

    def _renewed(self, screen: Screen) -> Screen:
        screen.renew()
        self.work.add(RENEWING_WORK)
        return screen

    def fails_clean(self, source: bytes, test: Test) -> bool:
        """With no help from what earlier programs have left behind."""
        return not all(self.passes(source, test, self._renewed(screen)) for screen in self._clean_screens)

    def audit(self, source: bytes, work: float = math.inf) -> Test | None:
        """Every killer and quick test, then other tests for so much work. Returns one that refutes it."""
        first, *further = map(self._renewed, self._clean_screens)
        runs = [(first, test) for test in self._killers if work == math.inf or not test.is_heavy]
        runs += [(screen, test) for screen in (first, *further) for test in self.quick]
        for screen, test in runs:
            if not self.accepts(test, outcome := self._outcome(source, test, screen)):
                return self.narrowed(source, test, outcome.stdout)
        # Each gets as much work, so that a few slow inputs do not keep the many quick ones waiting.
        waiting = sorted(self.tests, key=lambda test: self._audited.setdefault(test, self._random.random()))
        for test in self.work.budget(work).over(waiting):
            if not self.accepts(test, outcome := self._outcome(source, test, first)):
                return self.narrowed(source, test, outcome.stdout)
            self._audited[test] += 1 + self.pace.work_on(test)
        return None

    def narrowed(self, source: bytes, test: Test, output: bytes = b"") -> Test:
        """Refuses a program that has failed a test. A part of that often fails it too, and is quicker.

        That is likeliest of the case at which the `output` goes wrong, and else of a half.
        """
        if len(cases := test.item.cases) > 1:
            wanted = test.expected.split()
            pairs = zip(wanted, output.split(), strict=False)
            right = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))
            place = min(right * len(cases) // max(1, len(wanted)), len(cases) - 1)
            if (alone := self._answer(cases[place : place + 1], test.item.layout)) and not self.passes(
                source, alone
            ):
                test = alone
        budget = self.work.budget(NARROWING_WORK)
        while len(cases := test.item.cases) > 1 and not budget.is_spent:
            middle = len(cases) // 2
            halves = filter(
                None, (self._answer(half, test.item.layout) for half in (cases[:middle], cases[middle:]))
            )
            if not (smaller := next((half for half in halves if not self.passes(source, half)), None)):
                break
            test = smaller
        self.refuse(source)
        return test

    def learn(self, killer: Test, sound: bytes | None = None, wrong: bytes | None = None) -> bool:
        """Of an input that has refuted the `wrong` program. Returns whether the quick tests now do so too.

        `sound` is a right program like it, to count and time the input by.
        """
        if wrong is not None and killer in self.quick and self.passes(wrong, killer):
            self._is_apart |= not self.passes(wrong, killer, self._renewed(self.screen))
        self._killers = [killer, *(other for other in self._killers if other != killer)]
        if sound is None:
            self.use_as_quick([*self.quick[:1], killer, *self.quick[1:]])
            return True
        if (
            not killer.is_heavy
            and self.count(sound, killer)
            and self.pace.work_on(killer) < QUICK_WORK / 3
            and self.time(sound, killer)
        ):
            quick = [*dict.fromkeys([self.quick[0], killer, *self.quick[1:]])][:MOST_QUICK_TESTS]
            while len(quick) > FEWEST_QUICK_TESTS and sum(map(self.pace.work_on, quick)) > QUICK_WORK:
                quick.pop()
            self.use_as_quick(quick)
            return True
        if wrong is not None:
            light = sorted((test for test in self.tests if not test.is_heavy), key=self.pace.steps_on)
            self.pace.learn(sound, wrong, light[:: -max(1, len(light) // _PACE_CANDIDATES)], self.seconds)
        return False

    def forget(self, test: Test, blamed: bytes) -> None:
        """One that has turned out to be no fair test, and the program that it has refuted."""
        for tests in (self.tests, self._killers):
            tests[:] = [other for other in tests if other != test]
        self.use_as_quick([other for other in self.quick if other != test] or self.tests[:1])
        self._memo.pop(hash(blamed), None)
