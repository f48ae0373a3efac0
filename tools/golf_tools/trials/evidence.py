"""Where a search's tests come from: the judge's own inputs, and those that the seeker finds."""

import contextlib
import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_source
from golf_harness.problem.input import Input
from golf_harness.running.deadline import NEVER, Deadline
from golf_harness.running.interpreters import running_python
from golf_harness.running.screen import Screen
from golf_harness.seeking.large import QUICK_SECONDS, Large, large_inputs, unbounded_inputs
from golf_harness.seeking.mutants import Mutants
from golf_harness.seeking.pool import ENOUGH_INPUTS, Find
from golf_harness.seeking.seeker import Seeker
from golf_harness.seeking.subjects import Subject

SLOW_REFERENCE_SECONDS = 0.02
_SCREENED_ANSWERS_CHECKED = 12
_LONE_CASES = 150
SLOWDOWN, PACE_SLACK = 2.5, 0.003
SHARE_OF_THE_LIMIT = 0.15
"""For a variant on the largest inputs. The site's slowest may be several times as slow as ours."""
FASTER_GROWTH, GROWTH_SLACK = 10, 0.05
"""Where no bound is known, a variant that takes so many times as long as the start grows faster."""
_LARGE_TESTS_SECONDS = 1.5
"""For the start on all of them together, since every find must pass them."""
HEAVY_SECONDS = 0.06
_SLOWEST_FOUND, _SURE_STYLES = 0.25, 2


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

    is_doubtful: bool = field(default=False, compare=False)
    """Only the start stands behind its answer, or nobody has said that it is legal."""
    allowed: float = field(default=math.inf, compare=False)
    """The most that a variant may take here."""
    is_only_timed: bool = field(default=False, compare=False)
    """It may lie outside the problem, so any answer will do."""

    @property
    def text(self) -> bytes:
        return self.item.text

    @property
    def wanted(self) -> bytes | None:
        """An output that is known to pass. None where any does."""
        if self.is_only_timed:
            return None
        return self.expected if self.known is None else self.known

    @property
    def is_heavy(self) -> bool:
        """Only a find that may be the result is run on it."""
        return self.allowed < math.inf and self.seconds > HEAVY_SECONDS

    def limit(self, usual: float, slack: float = PACE_SLACK) -> float:
        """How long a variant may take here: the `usual`, unless this test is strict."""
        if self.is_strict:
            return min(self.allowed, slack + SLOWDOWN * self.seconds)
        return usual if self.allowed == math.inf else self.allowed


class Evidence:
    """Holds a screen, so close it before the judge."""

    def __init__(self, judge: Judge) -> None:
        judge.inputs.require_some()
        self.judge = judge
        self.knows_all_inputs = not judge.opponent.has_work
        self.can_vouch = judge.cases.has_cases or self.knows_all_inputs or judge.opponent.legality.can_accept
        """Whether any input beyond the samples is known to be legal."""
        self._start: Subject | None = None
        self._is_start_right = False
        self._subjects = contextlib.ExitStack()
        self._screen = Screen(
            running_python(), judge.driver, judge.runner.scratch, judge.problem.config.memory
        )

    def close(self) -> None:
        self._subjects.close()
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
        return tests + self.answered(inputs.exhaustive + inputs.stress)

    def begin_from(self, start: bytes, *, is_right: bool) -> None:
        """On doubtful inputs a variant must agree with the start: with a wrong one, where that is right."""
        if not self.knows_all_inputs:
            self._start = self._subjects.enter_context(self._subject(start))
            self._is_start_right = is_right

    def _subject(self, source: bytes) -> contextlib.AbstractContextManager[Subject]:
        return self.judge.opponent.subject(self.judge.trial(source, self.judge.pythons[0], confined=True))

    @property
    def seeker(self) -> Seeker | None:
        """None where there is nothing to seek, or no program to give the answers."""
        standard = self._start if self._is_start_right else None
        if self.knows_all_inputs or not (self.judge.problem.reference or standard):
            return None
        return self.judge.opponent.seeker(standard)

    @property
    def sought(self) -> int:
        """How many inputs have been tried so far."""
        return self.judge.opponent.tried

    def _test_from(self, find: Find) -> Test | None:
        """None for one that cannot count against a variant."""
        if not (start := self._start):
            return Test(find.item, find.answer, is_doubtful=not find.is_legal)
        outcome = start.plainly(find.item, _SLOWEST_FOUND)
        if find.is_legal:
            return Test(find.item, find.answer) if outcome.seconds < math.inf else None
        output = start.output_of(outcome)
        if output is None or not (
            self._is_start_right or self.judge.opponent.agrees(find.item, find.answer, output)
        ):
            return None
        return Test(find.item, output, is_doubtful=True)

    def challenges(self, source: bytes, work: float, deadline: Deadline) -> Generator[Test, None, None]:
        """Tests that this program seems to fail."""
        if seeker := self.seeker:
            seeker.wants_doubtful = True
            with self._subject(source) as rival:
                yield from filter(None, map(self._test_from, seeker.differences(rival, work, deadline)))

    def refutes_start(self, work: float, deadline: Deadline) -> bool:
        """Whether a legal input does. It is kept, for the judge to show."""
        if not ((seeker := self.seeker) and (start := self._start)):
            return False
        trial, opponent = self.judge.trial(start.source, self.judge.pythons[0]), self.judge.opponent
        for find in seeker.differences(start, work, deadline):
            if find.is_legal and opponent.failure_on(trial, find, deadline.left + _SLOWEST_FOUND):
                opponent.keep(find.item, is_legal=True)
                return True
        return False

    def telling(self, source: bytes, work: float, deadline: Deadline) -> list[Test]:
        """Inputs that tell a right program from its mutants, those of the rarest kinds first."""
        if not (seeker := self.seeker):
            return []
        with (
            self.judge.opponent.screen(self.judge.pythons[0]) as screen,
            contextlib.suppress(SyntaxError, ValueError),
        ):
            seeker.kill(Mutants(source, screen, self.judge.opponent.agrees, ENOUGH_INPUTS), work, deadline)
        return [*filter(None, map(self._test_from, seeker.pool.finds()))]

    def large(self, deadline: Deadline, share: float = 1) -> list[Test]:
        """The largest legal inputs, up to a `share` of golf's limits.

        Without any, some that show how time grows.
        """
        if not (seeker := self.seeker):
            return []
        program = self._start if self._start and self._is_start_right else seeker.reference
        found: list[Large] = []
        if self.judge.opponent.legality.can_accept:
            found = _affordable(
                large_inputs(seeker, program, share, deadline, self.judge.inputs.seconds_each, _SURE_STYLES)
            )
        tests = [self._large_test(each, is_legal=True) for each in found]
        # Legal inputs that are slow enough show by themselves how time grows.
        is_shown = any(each.is_bounded or each.seconds > QUICK_SECONDS / 4 for each in found)
        if share < 1 and program is self._start and not (is_shown or self.judge.cases.stress):
            tests += (
                self._large_test(each, is_legal=False)
                for each in _affordable(unbounded_inputs(seeker, program, deadline))
            )
        return tests

    def _large_test(self, large: Large, *, is_legal: bool) -> Test:
        limit, longest = self.judge.inputs.seconds_each, large.largest_seconds
        allowed = max(SHARE_OF_THE_LIMIT * limit, min(SLOWDOWN * longest, limit / 2), 1.3 * longest)
        # A variant may be slower by the same factor on a smaller input, where that shows far sooner.
        factor = allowed / max(longest, 1e-4)
        if not large.is_bounded and self._start:
            factor = min(factor, FASTER_GROWTH)
        allowed = min(allowed, factor * large.seconds + (PACE_SLACK if large.is_bounded else GROWTH_SLACK))
        return Test(
            large.item,
            large.output,
            large.seconds,
            is_doubtful=True,
            allowed=allowed,
            is_only_timed=not is_legal,
        )


def _affordable(found: Iterable[Large]) -> list[Large]:
    chosen: list[Large] = []
    for each in found:
        if each.seconds < HEAVY_SECONDS or each.seconds == each.largest_seconds:
            chosen.append(each)
        if sum(each.seconds for each in chosen) > _LARGE_TESTS_SECONDS and each.seconds < HEAVY_SECONDS / 4:
            break
    return chosen
