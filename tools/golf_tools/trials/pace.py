"""How slow a variant may be, and what running it counts as.

Steps decide, since they are the same on every run. The time that is allowed lies well beyond them, so the
clock stops only an endless loop, or a variant that is slow inside a builtin.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from golf_harness.running.screen import Outcome, Screen
from golf_harness.running.work import BYTES_IN_A_UNIT, STEPS_IN_A_UNIT

from .evidence import Test


class Leeway(NamedTuple):
    """A variant may take so many times what the present program does, and so much more."""

    factor: float
    slack: float

    def over(self, usual: float) -> float:
        return self.factor * usual + self.slack


class Patience(NamedTuple):
    steps: Leeway
    first_seconds: Leeway
    """An endless loop shows on the first input. Whatever gets past that may be slow but right."""


PATIENT = Patience(Leeway(6, 40_000), Leeway(8, 0.004))
"""For a trick or a cut, which often saves its bytes by wasting time."""
BRISK = Patience(Leeway(3, 3000), Leeway(5, 0.0008))
"""For a guess. So many are endless that waiting for them would take half of the search."""
LATER_SECONDS = Leeway(20, 0.01)
COUNTED_SECONDS = Leeway(12, 0.015)
COUNTING_SLOWDOWN = 3
MOST_STEPS = 1_500_000
_LEAST_WORK = 0.15
_MOST_LEARNT = 2


class Pace:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._usual: dict[Test, Outcome] = {}
        """The present program's counted runs, on the tests that a variant is held to."""
        self._learnt: list[Test] = []
        self._steps_in_a_byte = 0.0
        self._slowdown = 1.0
        """Of the present program beside the start."""

    def counted(self, source: bytes, test: Test, most_steps: float, seconds: float) -> Outcome:
        outcome = self._screen.run(source, test.text, seconds, most_steps=int(most_steps))
        steps = outcome.steps if outcome.seconds < math.inf else most_steps
        self._screen.work.add(
            1 + COUNTING_SLOWDOWN * steps / STEPS_IN_A_UNIT + len(test.text) / BYTES_IN_A_UNIT
        )
        return outcome

    def steps_on(self, test: Test) -> float:
        """About what the present program takes."""
        return self._slowdown * (self._steps_in_a_byte * len(test.text) if test.steps is None else test.steps)

    def work_on(self, test: Test) -> float:
        size = len(test.text) + len(test.expected)
        return _LEAST_WORK + self.steps_on(test) / STEPS_IN_A_UNIT + size / BYTES_IN_A_UNIT

    def judge_others_by(self, counted: Sequence[Test]) -> None:
        """A test whose steps were never counted goes by its length."""
        size = sum(len(test.text) for test in counted)
        self._steps_in_a_byte = sum(test.steps or 0 for test in counted) / max(1, size)

    def set_by(self, source: bytes, quick: Sequence[Test], seconds: float) -> None:
        """Variants are now held to this program: on the first of the `quick` tests, and on the slowest."""
        held = dict.fromkeys([quick[0], max(quick, key=self.steps_on), *self._learnt])
        runs = {test: self.counted(source, test, MOST_STEPS, COUNTING_SLOWDOWN * seconds) for test in held}
        self._usual = {test: run for test, run in runs.items() if run.seconds < math.inf}
        if known := [(run.steps, test.steps) for test, run in self._usual.items() if test.steps]:
            self._slowdown = sum(now for now, _ in known) / sum(before for _, before in known)

    def is_kept_by(self, source: bytes, patience: Patience) -> bool:
        """A refusal counts as no work, since the clock may have caught the same variant a step earlier."""
        for test, usual in self._usual.items():
            seconds, most = COUNTED_SECONDS.over(usual.seconds), int(patience.steps.over(usual.steps))
            runs = (self._screen.run(source, test.text, 2 * seconds, most_steps=most) for _ in range(2))
            # The second run is for a first that the machine held up.
            if not any(run.seconds < seconds for run in runs):
                return False
        self._screen.work.add(sum(1 + COUNTING_SLOWDOWN * self.work_on(test) for test in self._usual))
        return True

    def learn(self, sound: bytes, slow: bytes, tests: Sequence[Test], seconds: float) -> None:
        """A lost memo fails only on an input that is slow to wait for, but shows on smaller ones."""
        for test in sorted(tests, key=self.steps_on):
            usual = self.counted(sound, test, MOST_STEPS / 30, seconds)
            if usual.seconds < math.inf:
                most = PATIENT.steps.over(usual.steps)
                if self.counted(slow, test, most, COUNTED_SECONDS.over(usual.seconds)).seconds == math.inf:
                    self._learnt = [test, *self._learnt][:_MOST_LEARNT]
                    self._usual[test] = usual
                    return
