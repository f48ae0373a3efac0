"""Making a failing input as small as it can be while it still earns the same verdict."""

import contextlib
import time
from collections.abc import Iterator, Sequence

from ..problem.cases import CheckerChokedError
from .results import Verdict
from .trial import Attempt, Trial

SIMPLEST_TRIED = 16


def _parts(cases: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Likely survivors first: an end, a half, then all but a gap that keeps narrowing."""
    yield from (cases[:1], cases[-1:])
    gap = (len(cases) + 1) // 2
    while gap:
        for start in reversed(range(0, len(cases), gap)):
            yield cases[:start] + cases[start + gap :]
        gap //= 2


def blamed_case(trial: Trial, failure: Attempt) -> int:
    """Where the driver answers each case: the first with a wrong result, or with none."""
    at = failure.run.stdout.count(b"\n")
    if failure.verdict is Verdict.WA:
        with contextlib.suppress(CheckerChokedError):
            at = trial.comparison.first_wrong_case(failure.item, failure.expected, failure.run.stdout) or 0
    return min(at, failure.item.text.count(b"\n") - 1)


class Minimiser:
    def __init__(self, trial: Trial, failure: Attempt, seconds: float) -> None:
        self._trial, self._inputs = trial, trial.inputs
        self._best = failure
        self._until = time.monotonic() + seconds
        self._tried: set[bytes] = {failure.item.text}
        self.finished = True
        """False where time ran out, so that a smaller input may exist."""

    def _adopt(self, cases: Sequence[str], layout: int | None) -> bool:
        """Try an input, and keep it if it fails in the same way."""
        if time.monotonic() > self._until:
            self.finished = False
            return False
        item = self._inputs.build(cases, layout, self._best.item.origin.partition(",")[0])
        if item.text in self._tried:
            return False
        self._tried.add(item.text)
        self._trial.progress("looking for a smaller counterexample", len(self._tried), 0)
        attempt = self._trial.attempt(item, self._best.seed_index)
        if attempt.verdict is self._best.verdict:
            self._best = attempt
        return self._best is attempt

    def _blame_one(self) -> None:
        """Halving finds the culprit of most wrong answers, but a look at the outputs finds it at once."""
        best = self._best
        if self._trial.driver.answers_each_case:
            at = blamed_case(self._trial, best)
            _ = self._adopt(best.item.cases[at : at + 1], None) or self._adopt(
                best.item.cases[: at + 1], None
            )
            return
        expected, actual = best.expected.split(), best.run.stdout.split()
        same = next(
            (at for at, pair in enumerate(zip(expected, actual, strict=False)) if len({*pair}) > 1), None
        )
        if expected:
            place = (len(actual) if same is None else same) * len(best.item.cases) // len(expected)
            self._adopt(best.item.cases[place : place + 1] or best.item.cases[-1:], best.item.layout)

    def _try_hardest_alone(self) -> None:
        """Dropping cases ends at an input just over the time limit, so look for one case far over it."""
        every_case, item = self._inputs.cases.every_case, self._best.item
        self._adopt(every_case[-1:] or [max(item.cases, key=len)], item.layout)

    def _drop_cases(self) -> None:
        while len(cases := self._best.item.cases) > 1 and self.finished:
            parts = (part for part in _parts(cases) if self.finished)
            if not any(self._adopt(part, self._best.item.layout) for part in parts):
                return

    def _simplify_cases(self) -> None:
        for place in range(len(self._best.item.cases)):

            def fails(case: str, place: int = place) -> bool:
                cases = self._best.item.cases
                return self._adopt((*cases[:place], case, *cases[place + 1 :]), self._best.item.layout)

            start = self._best
            case = start.item.cases[place]
            if simplest := (
                self._inputs.cases.every_case
                or self._inputs.sample_cases * (case in self._inputs.sample_cases)
            )[:SIMPLEST_TRIED]:
                any(map(fails, simplest[: simplest.index(case)] if case in simplest else simplest))
            else:
                self._inputs.simplify(case, fails, min(self._until, time.monotonic() + 4))
            if len(self._best.item.text) > len(start.item.text):
                self._best = start

    def run(self) -> Attempt:
        cases = self._best.item.cases
        # Which call was too slow shows without running it again.
        if not cases or (self._best.verdict is Verdict.TLE and self._trial.driver.answers_each_case):
            return self._best
        self._adopt(cases, None)
        if len(cases) > 1:
            if self._best.verdict is Verdict.TLE:
                self._try_hardest_alone()
            else:
                self._blame_one()
        if (
            len(cases := self._best.item.cases) > 2
            and self._inputs.cases.has_cases
            and not self._adopt(cases[:1], self._best.item.layout)
        ):
            # Where only the count matters, repeats of one simple case are quick to run and easy to read.
            simple = (self._inputs.cases.every_case or [min(cases, key=len)])[0]
            self._adopt([simple] * len(cases), self._best.item.layout)
        self._drop_cases()
        if len(self._best.item.cases) <= 3 and self._best.verdict is not Verdict.TLE:
            self._simplify_cases()
        self._adopt(self._best.item.cases, None)
        return self._best
