"""Where a search's tests come from: the judge's own inputs, and those that the seeker finds."""

import contextlib
import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_source
from golf_harness.problem.input import Input
from golf_harness.running.deadline import Deadline
from golf_harness.running.interpreters import running_python
from golf_harness.running.screen import Screen
from golf_harness.running.work import STEPS_IN_A_UNIT
from golf_harness.seeking.large import Large, large_inputs, unbounded_inputs
from golf_harness.seeking.mutants import Mutants
from golf_harness.seeking.pool import ENOUGH_INPUTS, Find
from golf_harness.seeking.seeker import Seeker
from golf_harness.seeking.subjects import Subject

_SCREENED_ANSWERS_CHECKED = 6
_LONE_CASES = 40
_START_WORK, TELLING_WORK = 3000, 7000
"""For the seeker: against the start, and against its mutants."""
FIRST_GROWTH = 0.04
"""Inputs are grown so far toward golf's limits before a search, and the rest of the way beside it."""
_FIRST_GROWTH_WORK, GROWTH_WORK = 2500, 16_000
SLOWDOWN, PACE_SLACK = 2.5, 0.004
SHARE_OF_THE_LIMIT = 0.15
"""For a variant on the largest inputs. The site's slowest may be several times as slow as ours."""
FASTER_GROWTH, GROWTH_SLACK = 10, 0.05
"""Where no bound is known, a variant that takes so many times as long as the start grows faster."""
_HEAVY_BYTES, _HEAVY_STEPS, _HEAVY_WORK = 100_000, 300_000, 1500
_FOUND_STEPS, _FOUND_SECONDS = 1_000_000, 1
"""A found input on which the start takes more is too slow to be a test."""
_SURE_STYLES = 2


@dataclass(unsafe_hash=True)
class Test:
    __test__ = False  # not for pytest to collect

    item: Input
    expected: bytes
    seconds: float = field(default=0, compare=False)
    """What the last right program to be timed took. It only sets when a runaway is cut off."""
    known: bytes | None = field(default=None, compare=False)
    """What that program gave, which may differ from `expected` in what does not count."""
    steps: int | None = field(default=None, compare=False)
    """What the start takes, if that was counted."""
    is_doubtful: bool = field(default=False, compare=False)
    """Only the start stands behind its answer, or nobody has said that it is legal."""
    allowed: float = field(default=math.inf, compare=False)
    """For a large input: the seconds that a variant may take."""
    is_only_timed: bool = field(default=False, compare=False)
    """It may lie outside the problem, so any answer will do."""
    is_heavy: bool = field(default=False, compare=False)
    """Only a find that may be the result is run on it."""

    @property
    def text(self) -> bytes:
        return self.item.text

    @property
    def wanted(self) -> bytes | None:
        """An output that is known to pass. None where any does."""
        if self.is_only_timed:
            return None
        return self.expected if self.known is None else self.known


def patience_for(seconds: float) -> float:
    """With a piece of seeking, in a run that has so many."""
    return min(max(4, seconds / 3), 120)


class Evidence:
    """Holds a screen, so close it before the judge."""

    def __init__(self, judge: Judge, patience: float = math.inf) -> None:
        """Each piece of seeking is measured out in work. A runaway is cut off after `patience` seconds."""
        judge.inputs.require_some()
        self.judge, self._patience = judge, patience
        self.was_cut_off = False
        """By the clock or by Ctrl-C. Then another run may go another way."""
        self.knows_all_inputs = not judge.opponent.has_work
        self.can_vouch = (
            judge.inputs.is_sampled
            or judge.cases.has_cases
            or self.knows_all_inputs
            or judge.opponent.legality.can_accept
        )
        """Whether any input beyond the samples is known to be legal."""
        self.has_fresh_runs = bool(judge.inputs.lists) or judge.cases.has_examples
        self.takes_parts = True
        """Whether some of the cases of an input are a fair test. A start may need them all."""
        self._random = Random(judge.inputs.seed)
        self._start: Subject | None = None
        self._is_start_right = False
        self._subjects = contextlib.ExitStack()
        self._screen = Screen(
            running_python(), judge.driver, judge.runner.scratch, judge.problem.config.memory
        )

    def close(self) -> None:
        self._subjects.close()
        self._screen.close()

    @contextlib.contextmanager
    def cut_off(self) -> Iterator[Deadline]:
        yield (deadline := Deadline.after(self._patience))
        self.was_cut_off |= deadline.has_passed

    def answered(self, items: Iterable[Input]) -> list[Test]:
        answer = self.judge.oracle.answer
        if not self.judge.problem.reference:
            return [Test(item, answer(item)) for item in dict.fromkeys(items)]
        tests = self.judge.runner.map(lambda item: Test(item, answer(item)), dict.fromkeys(items))
        with contextlib.closing(tests):
            return list(tests)

    def quickly_answered(self, item: Input) -> Test:
        """By the reference on a screen, which spares a process for each input, if it runs well there."""
        if source := self._screenable_reference:
            outcome = self._screen.run(source, item.usual, self.judge.problem.config.time)
            if not outcome.crashed:
                return Test(item, outcome.stdout)
        return Test(item, self.judge.oracle.answer(item))

    @cached_property
    def _screenable_reference(self) -> bytes | None:
        judge, path = self.judge, self.judge.problem.reference
        if not path or judge.problem.config.language_of(path):
            return None
        source = read_source(path)
        for test in self.first[:_SCREENED_ANSWERS_CHECKED]:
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
        tests = self.answered(sorted(items or inputs.stress, key=lambda item: len(item.text)))
        short = self.answered(inputs.short_runs) if not self.judge.problem.reference else []
        return list(dict.fromkeys([*(replace(test, is_doubtful=True) for test in short), *tests]))

    def part(self, cases: Sequence[str], layout: int | None) -> Test | None:
        if not self.takes_parts:
            return None
        [test] = self.answered([self.judge.inputs.build(cases, layout)])
        return replace(test, is_doubtful=self.has_fresh_runs)

    def fresh_runs(self) -> Iterator[Test]:
        with self.cut_off() as deadline:  # some generators take a second for each run
            for item, answer in deadline.over(self.judge.inputs.fresh_runs(Random(self._random.random()))):
                yield Test(item, answer)

    def lone_cases(self) -> list[Test]:
        """Of every_case(). Those come simplest first, so take them ever further apart."""
        cases = self.judge.cases.every_case
        places = {
            int((len(cases) - 1) * (step / _LONE_CASES) ** 2) for step in range(_LONE_CASES + 1) if cases
        }
        scattered = sorted(places, key=lambda place: place * 7919 % 101)
        with self.cut_off() as deadline:
            items = (self.judge.inputs.build([cases[place]]) for place in deadline.over(scattered))
            return [*map(self.quickly_answered, items)]

    @cached_property
    def judged(self) -> list[Test]:
        """The further inputs that the judge will use, stress inputs last."""
        inputs, tests = self.judge.inputs, []
        if inputs.is_sampled:
            for drawn in inputs.drawn_rounds():
                tests += self.answered(drawn)
        return tests + self.answered(inputs.shuffled + inputs.exhaustive + inputs.stress)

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
        outcome = start.plainly(find.item, _FOUND_SECONDS, _FOUND_STEPS)
        if find.is_legal:
            return Test(find.item, find.answer, steps=outcome.steps) if outcome.seconds < math.inf else None
        output = start.output_of(outcome)
        if output is None or not (
            self._is_start_right or self.judge.opponent.agrees(find.item, find.answer, output)
        ):
            return None
        return Test(find.item, output, steps=outcome.steps, is_doubtful=True)

    def challenges(self, source: bytes, work: float) -> Generator[Test, None, None]:
        """Tests that this program seems to fail."""
        if seeker := self.seeker:
            seeker.wants_doubtful = True
            with self._subject(source) as rival, self.cut_off() as deadline:
                yield from filter(None, map(self._test_from, seeker.differences(rival, work, deadline)))

    def refutes_start(self) -> bool:
        """Whether a legal input does. It is kept, for the judge to show."""
        if not ((seeker := self.seeker) and (start := self._start)):
            return False
        if self.judge.problem.reference and start.source == seeker.reference.source:
            return False
        trial, opponent = self.judge.trial(start.source, self.judge.pythons[0]), self.judge.opponent
        with self.cut_off() as deadline:
            for find in seeker.differences(start, _START_WORK, deadline):
                if find.is_legal and opponent.failure_on(trial, find):
                    opponent.keep(find.item, is_legal=True)
                    return True
        return False

    def telling(self, source: bytes, work: float = TELLING_WORK) -> list[Test]:
        """Inputs that tell a right program from its mutants, those of the rarest kinds first."""
        if not (seeker := self.seeker):
            return []
        opponent = self.judge.opponent
        with (
            opponent.screen(self.judge.pythons[0]) as screen,
            self.cut_off() as deadline,
            contextlib.suppress(SyntaxError, ValueError),
        ):
            seeker.kill(Mutants(source, screen, opponent.agrees, ENOUGH_INPUTS), work, deadline)
        return [*filter(None, map(self._test_from, seeker.pool.finds()))]

    def large(self, share: float = 1) -> list[Test]:
        """The largest legal inputs, up to a `share` of golf's limits. Else some that show how time grows."""
        if not (seeker := self.seeker):
            return []
        program = self._start if self._start and self._is_start_right else seeker.reference
        tests, shows_growth = [], bool(self.judge.cases.stress) or self.has_fresh_runs
        with self.cut_off() as deadline:
            budget = seeker.budget(GROWTH_WORK if share == 1 else _FIRST_GROWTH_WORK, deadline)
            if self.judge.opponent.legality.can_accept:
                for each in large_inputs(
                    seeker, program, share, budget, self.judge.inputs.seconds_each, _SURE_STYLES
                ):
                    tests.append(test := self._large_test(each, program, is_legal=True))
                    shows_growth |= each.is_bounded or test.is_heavy
                    if test.is_heavy and each.is_scaled_down:
                        tests.pop()
                    elif test.is_heavy:
                        seeker.add_work(_HEAVY_WORK)  # every find must pass it
            if share < 1 and program is self._start and not shows_growth:
                for each in unbounded_inputs(seeker, program, seeker.budget(_FIRST_GROWTH_WORK, deadline)):
                    tests.append(self._large_test(each, program, is_legal=False))
        return tests

    def _large_test(self, large: Large, program: Subject, *, is_legal: bool) -> Test:
        limit, longest = self.judge.inputs.seconds_each, large.largest_seconds
        allowed = max(SHARE_OF_THE_LIMIT * limit, min(SLOWDOWN * longest, limit / 2), 1.3 * longest)
        # A variant may be slower by the same factor on a smaller input, where that shows far sooner.
        factor = allowed / max(longest, 1e-4)
        if not large.is_bounded and self._start:
            factor = min(factor, FASTER_GROWTH)
        allowed = min(allowed, factor * large.seconds + (PACE_SLACK if large.is_bounded else GROWTH_SLACK))
        counted = (
            program.plainly(large.item, limit, _HEAVY_STEPS) if len(large.item.text) < _HEAVY_BYTES else None
        )
        steps = counted.steps if counted and counted.seconds < math.inf else None
        return Test(
            large.item,
            large.output,
            large.seconds,
            steps=_HEAVY_WORK * STEPS_IN_A_UNIT if steps is None else steps,
            is_doubtful=True,
            allowed=allowed,
            is_only_timed=not is_legal,
            is_heavy=steps is None,
        )
