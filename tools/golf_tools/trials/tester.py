"""Whether a variant is right, and which input refuted it.

The gates, cheapest first: the memo, a glance at the syntax, the quick tests (`sift`), the rules that no run
shows (`is_allowed`), every test in a clean process (`audit`), the seeker and the judge (`confirm`). Only the
last can accept. Whatever input refutes a program at a later gate joins the quick tests.
"""

import ast
import contextlib
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from golf_harness.judging.compare import Comparison
from golf_harness.judging.results import Result
from golf_harness.judging.twins import twin_of
from golf_harness.problem.input import Input
from golf_harness.running.deadline import NEVER, Deadline
from golf_harness.running.interpreters import Interpreter
from golf_harness.running.library import library_error
from golf_harness.running.screen import EXHAUSTION, Known, Outcome, Screen
from golf_harness.running.syntax import syntax_error
from golf_harness.seeking.subjects import tree_of
from golf_harness.seeking.untested import Untested, untested_parts

from ..syntax.glance import is_plainly_broken
from .evidence import Evidence, Test
from .holds import Holds

MOST_REMEMBERED = 1_000_000
FIRST_QUICK_TESTS, MOST_QUICK_TESTS, FEWEST_QUICK_TESTS = 16, 60, 6
FEW_TESTS = 4
QUICK_SECONDS = 0.03
"""For all the quick tests together."""
ROUND_TRIP_SECONDS = 0.0002
CHALLENGE_WORK, CHALLENGE_SECONDS = 5000, 1.5
"""For the seeker, against a program that has passed every test."""
MOST_TELLING = 400
"""Of the tests, so many say which parts of a program are tested."""
Answerer = Callable[[tuple[str, ...], int | None], Test | None]
"""The test that some cases make, in a layout."""


@dataclass(frozen=True)
class Confirmation:
    results: tuple[Result, ...] = ()
    """The judge's, one for each interpreter that it got to."""
    failure: Test | None = None

    def __bool__(self) -> bool:
        return bool(self.results) and all(self.results)

    @property
    def basis(self) -> str:
        return self.results[0].detail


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
        # The further screens catch a program that is right on one hash seed or one interpreter only.
        self.screen, *self._clean_screens = self._screens = [
            Screen(python, comparison.driver, scratch, comparison.config.memory, (seed * 31 + at) % 2**31 + 1)
            for at, python in enumerate([self.python, *pythons])
        ]
        self.tests: list[Test] = []
        """The quick ones. Those that have refuted most programs of late come first."""
        self.others: list[Test] = []
        """All of them."""
        self.is_apart = False
        """Each program gets a clean process, since what one left behind has helped another."""
        self.tried = 0
        """Programs that were new to the memo."""
        self._killers: list[Test] = []
        self._memo: dict[int, int] = {}
        """0 for a program that failed; for one that passed, how many killers there were, plus one."""

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        judge = evidence.judge

        def answer(cases: tuple[str, ...], layout: int | None) -> Test:
            return evidence.answered([judge.inputs.build(cases, layout)])[0]

        return cls(judge.comparison, judge.pythons, judge.runner.scratch, judge.inputs.seconds_each, answer)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for screen in self._screens:
            screen.close()

    def keep_to(self, deadline: Deadline) -> None:
        """From then on, any run raises OutOfTimeError."""
        for screen in self._screens:
            screen.deadline = deadline

    def add(self, tests: Iterable[Test]) -> None:
        self.others[:] = dict.fromkeys([*self.others, *tests])

    def accepts(self, test: Test, outcome: Outcome) -> bool:
        if test.is_only_timed:
            return outcome.seconds < math.inf and outcome.error not in EXHAUSTION
        if outcome.seconds == math.inf or (outcome.crashed and not self.comparison.config.allow_crash):
            return False
        return outcome.stdout == test.known or self.comparison.accepts(
            test.item, test.expected, outcome.stdout
        )

    def passes(
        self, source: bytes, test: Test, seconds: float = math.inf, screen: Screen | None = None
    ) -> bool:
        seconds = min(seconds, test.limit(self.seconds))
        return self.accepts(test, (screen or self.screen).run(source, test.text, seconds))

    def passes_timed(self, source: bytes, test: Test, screen: Screen | None = None) -> bool:
        """A pass also sets how long the test should take."""
        outcome = (screen or self.screen).run(
            source, test.text, self.seconds if test.allowed == math.inf else test.allowed
        )
        if passed := self.accepts(test, outcome):
            test.seconds, test.known = outcome.seconds, outcome.stdout
        return passed

    def choose_quick_tests(self, source: bytes | None, deadline: Deadline) -> None:
        """Among the first of `others`, by what a right program takes."""
        timed: list[Test] = []
        for test in deadline.over(self.others[: 3 * FIRST_QUICK_TESTS]):
            if source is None or all(self.passes_timed(source, test) for _ in range(1 if timed else 2)):
                timed.append(test)  # the first run pays for the imports
        affordable = [test for test in timed if test.seconds < QUICK_SECONDS / FIRST_QUICK_TESTS]
        cheapest = sorted(timed, key=lambda test: test.seconds)[:4]
        chosen = dict.fromkeys(affordable[:FIRST_QUICK_TESTS] + cheapest or self.others[:1])
        self.tests[:] = sorted(chosen, key=lambda test: test.seconds)

    def time_quick_tests(self, source: bytes) -> None:
        """Variants are cut off at a multiple of what this program takes."""
        for test in self.tests:
            self.passes_timed(source, test)

    def has_failed(self, source: bytes) -> bool:
        return self._memo.get(hash(source)) == 0

    def remember(self, source: bytes, has_passed: bool) -> None:
        if len(self._memo) > MOST_REMEMBERED:
            self._memo.clear()
        self._memo[hash(source)] = len(self._killers) + 1 if has_passed else 0

    def sift(self, sources: Sequence[bytes], all_wanted: int, slack: float) -> list[bytes]:
        """Those that pass the quick tests: all among the first `all_wanted`, and one of the rest.

        A run is cut off at a few times the usual time, plus `slack`.
        """
        passed, fresh, survivors = len(self._killers) + 1, [], []
        wanted = 0
        for number, source in enumerate(sources):
            if (known := self._memo.get(hash(source))) == passed:
                survivors.append(source)
                if number >= all_wanted:
                    break
            elif known != 0 and not is_plainly_broken(source):
                fresh.append(source)
                wanted += number < all_wanted
        tests, known_tests = self.tests.copy(), self._known(self.tests, slack)
        verdicts = self._verdicts(fresh, wanted, known_tests) if fresh else []
        self.tried += len(verdicts)
        for source, (place, output) in zip(fresh, verdicts, strict=False):
            if output is not None and self.accepts(tests[place], Outcome(output, False, 0)):
                rest = range(place + 1, len(tests))
                place = next(
                    (at for at in rest if not self.passes(source, tests[at], known_tests[at].seconds)),
                    len(tests),
                )
            self.remember(source, place == len(tests))
            if place == len(tests):
                survivors.append(source)
            elif place > 0:
                self._promote(tests[place])
        return survivors

    def _known(self, tests: list[Test], slack: float) -> list[Known]:
        # An endless loop shows on the first input. Whatever gets past that may be slow but right.
        limits = [
            test.limit(0.005 + 3 * slack + 8 * test.seconds if at else slack + 4 * test.seconds, slack)
            for at, test in enumerate(tests)
        ]
        return [
            Known(test.text, test.wanted, min(limit, self.seconds))
            for test, limit in zip(tests, limits, strict=True)
        ]

    def is_plausible(self, source: bytes, slack: float) -> bool:
        """Not refuted by the first few quick tests, which will do for a program on the way to another."""
        if self.has_failed(source):
            return False
        tests = self.tests[:FEW_TESTS]
        [(place, output)] = self._verdicts([source], 1, self._known(tests, slack))
        self.tried += 1
        return place == len(tests) or (
            output is not None and self.accepts(tests[place], Outcome(output, False, 0))
        )

    def passing(self, sources: list[bytes], test: Test, seconds: float) -> list[bytes]:
        """Those that pass one test, whatever else they fail."""
        known = [Known(test.text, test.expected, min(seconds, self.seconds))]
        verdicts = (
            self.screen.sift(sources, len(sources), known, self.comparison.goes_by_words(test.item))
            if sources
            else []
        )
        self.tried += len(verdicts)
        return [
            source
            for source, (place, output) in zip(sources, verdicts, strict=False)
            if place == 1 or (output is not None and self.accepts(test, Outcome(output, False, 0)))
        ]

    def _verdicts(
        self, sources: list[bytes], all_wanted: int, tests: list[Known]
    ) -> list[tuple[int, bytes | None]]:
        goes_by_words = self.comparison.goes_by_words(self.tests[0].item)
        if not self.is_apart:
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

    def refuter(self, source: bytes, slack: float = 0.001, patience: float = 0) -> Test | None:
        """The first quick test that a program fails. It gets `patience` if time is all that it lacks."""
        self.tried += 1
        slow: list[Test] = []
        for at, test in enumerate(self.tests):
            outcome = self.screen.run(
                source, test.text, min(slack + (0.008 if at else 0) + 8 * test.seconds, self.seconds)
            )
            if patience and outcome.seconds == math.inf and 2 * len(slow) <= at:
                slow.append(test)
            elif not self.accepts(test, outcome):
                self._promote(test)
                self.remember(source, False)
                return test
        return next(
            (
                test
                for test in slow
                if not self.passes(source, test, math.inf if test in self._killers else patience)
            ),
            None,
        )

    def _promote(self, test: Test) -> None:
        """Toward the front, but every variant meets the first test, so that stays a cheap one."""
        at = next((at for at, other in enumerate(self.tests) if other is test), 0)
        is_cheap = test.seconds < max(5e-5, 1.2 * self.tests[0].seconds)
        self.tests.insert(at // 3 if is_cheap else min(at, 1 + at // 3), self.tests.pop(at))

    def untested(self, source: bytes, deadline: Deadline) -> tuple[ast.Module, list[Untested]]:
        """A right program's tree, and the parts of it that the tests barely tell from their mutants."""
        small = (test for test in self.others if test.allowed == math.inf)
        tests = {
            test.item.usual: (test.item, test.expected) for test in itertools.islice(small, MOST_TELLING)
        }
        return untested_parts(source, self.screen, [*tests.values()], self.comparison.accepts, deadline)

    def holds(self, tree: ast.Module, parts: Sequence[Untested]) -> Holds | None:
        """Such parts are changed only by safe rewrites, which a search does not make."""
        if not parts:
            return None
        inputs = [test.text for test in self.tests or self.others if test.allowed == math.inf]
        pieces = self.comparison.rule(Input(b"")).pieces
        return Holds(tree, parts, self.python.language, self.screen, inputs, pieces)

    def is_allowed(self, source: bytes, holds: Holds | None = None) -> bool:
        """Whether it keeps what is held, and the site's own Python would take what its stand-in has."""
        python = self.python
        if holds and not ((tree := tree_of(source)) and holds.are_in(tree)):
            return False
        if python.stands_in_for and (
            (python.language < python.version[:2] and syntax_error(source, python.language))
            or library_error(source, python)
        ):
            return False
        twin = twin_of(source, python, self.comparison.config.site)
        return not twin or all(self.passes(twin.source, test) for test in self.tests)

    @staticmethod
    def breaks(source: bytes, holds: Holds | None) -> bool:
        """Whether a held part has lost its place. That takes runs to see, so it waits for an audit."""
        return bool(holds) and not ((tree := tree_of(source)) and holds and holds.work_in(tree))

    def fails_clean(self, source: bytes, test: Test) -> bool:
        """With no help from what earlier programs have left behind."""
        for screen in self._clean_screens:
            screen.renew()
        return not all(self.passes(source, test, screen=screen) for screen in self._clean_screens)

    def audit(self, source: bytes, deadline: Deadline = NEVER) -> Test | None:
        """The quick tests and every killer, then as many other tests as time allows. Returns a new killer."""
        for screen in self._clean_screens:
            screen.renew()
            for test in self._killers + self.tests if screen is self._clean_screens[0] else self.tests:
                if (deadline is NEVER or not test.is_heavy) and not self.passes(source, test, screen=screen):
                    return self.narrowed(source, test)
        # Each gets as much time, so that a few slow inputs do not keep the many quick ones waiting.
        for test in deadline.over(sorted(self.others, key=lambda test: (test.audited, hash(test.text)))):
            if not self.passes_timed(source, test, self._clean_screens[0]):
                return self.narrowed(source, test)
            test.audited += test.seconds + ROUND_TRIP_SECONDS
        return None

    def narrowed(self, source: bytes, test: Test) -> Test:
        """Half of an input often fails as well, and is quicker to run."""
        self.is_apart |= (
            test in self.tests and self.passes(source, test) and self._passes_clean_nowhere(source, test)
        )
        patience = Deadline.after(1)
        while len(cases := test.item.cases) > 1 and not patience.has_passed:
            halves = (
                self._answer(half, test.item.layout)
                for half in (cases[: len(cases) // 2], cases[len(cases) // 2 :])
            )
            if not (
                smaller := next((half for half in halves if half and not self.passes(source, half)), None)
            ):
                break
            test = smaller
        self.remember(source, False)
        return test

    def _passes_clean_nowhere(self, source: bytes, test: Test) -> bool:
        self.screen.renew()
        return not self.passes(source, test)

    def learn(self, killer: Test, sound: bytes | None) -> bool:
        """Returns whether the input joined the quick tests. `sound` is a right program, to time it by."""
        self._killers = [killer, *(other for other in self._killers if other != killer)]
        if sound is not None and not (
            self.passes_timed(sound, killer) and killer.seconds < QUICK_SECONDS / 3
        ):
            return False
        quick = self.tests
        quick[:] = [test for test in quick if test != killer]
        quick.insert(1, killer)
        while sound is not None and (
            len(quick) > MOST_QUICK_TESTS
            or (len(quick) > FEWEST_QUICK_TESTS and sum(each.seconds for each in quick) > QUICK_SECONDS)
        ):
            quick.pop()
        return True

    def learn_pace(self, sound: bytes, slow: bytes) -> None:
        """A lost memo fails only on an input that is slow to wait for, but shows on smaller ones."""
        if any(test.is_strict and not self.passes(slow, test) for test in self._killers):
            return
        for most in QUICK_SECONDS / 4, QUICK_SECONDS, 8 * QUICK_SECONDS:
            affordable = [test for test in self._killers + self.others if 0 < test.seconds < most]
            for test in sorted(affordable, key=lambda test: -test.seconds)[:2]:
                if self.passes_timed(sound, test) and self._is_far_slower(slow, test):
                    test.is_strict = True
                    self.learn(test, sound)
                    return

    def _is_far_slower(self, source: bytes, test: Test) -> bool:
        """By a margin over the limit that it would have as a strict test."""
        seconds = replace(test, is_strict=True, seconds=1.5 * test.seconds).limit(math.inf)
        return self.screen.run(source, test.text, min(seconds, self.seconds)).seconds == math.inf

    def challenge(self, source: bytes, evidence: Evidence, deadline: Deadline = NEVER) -> Test | None:
        """An input that the seeker finds this program to fail.

        It joins the tests, and the seeker's own pool.
        """
        found = evidence.challenges(source, CHALLENGE_WORK, deadline.within(CHALLENGE_SECONDS))
        with contextlib.closing(found):
            killer = next((test for test in found if not self.passes(source, test)), None)
        if killer and evidence.seeker:
            evidence.seeker.favour(killer.item, None if killer.is_doubtful else True)
            self.add([killer])
            self.remember(source, False)
        return killer

    def confirm(
        self, source: bytes, evidence: Evidence, deadline: Deadline, *, is_own: bool = False
    ) -> Confirmation:
        """The seeker's word, and then the judge's on every interpreter.

        Only the user's own runs unconfined.
        """
        if not is_own and (killer := self.challenge(source, evidence)):
            return Confirmation((), killer)
        judge, results = evidence.judge, []
        for python in judge.pythons:
            results.append(
                judge.check(
                    source,
                    python,
                    any_size=True,
                    confined=not is_own,
                    brief=True,
                    seeks=False,
                    deadline=deadline,
                )
            )
            if not results[-1]:
                self.remember(source, False)
                example = results[-1].counterexample
                return Confirmation(
                    tuple(results),
                    self.narrowed(source, Test(example.item, example.expected)) if example else None,
                )
        judge.best.keep_if_shortest(source)
        return Confirmation(tuple(results))
