"""Which of the workers' finds are refuted, which still stand, and which is confirmed."""

import itertools
from typing import NamedTuple

from golf_harness import ProblemError, Verdict
from golf_harness.judging.rejection import plain_rejection
from golf_harness.problem.metric import Metric
from golf_harness.running.deadline import NEVER, Deadline

from ..minify import minify
from ..trials.evidence import Evidence, Test
from ..trials.tester import Tester
from .messages import Found, Refuted, Step
from .start import TIME_MARGIN, WrongStartError, require_right
from .undoing import undone
from .workers import WorkerPool

_UNDOING_SECONDS = 0.15
_LAST_AUDIT_SECONDS = 0.5
"""Where the judge runs every input there is, a slow program need not run them all twice."""


class Confirmed(NamedTuple):
    found: Found
    basis: str


class Ledger:
    """`best` can be read at any moment, such as after Ctrl-C."""

    def __init__(
        self, evidence: Evidence, tester: Tester, workers: WorkerPool, metric: Metric, original: bytes | None
    ) -> None:
        self._evidence, self._tester, self._workers, self._metric = evidence, tester, workers, metric
        self.original = original
        """The user's program, once it is taken to be right."""
        self.is_protected = False
        self.examining_seconds = self.confirming_seconds = 0.0
        self.refusals = 0
        """By the judge."""
        self._confirmed: list[Confirmed] = []
        self._standing: list[Found] = []
        """Those that have passed every test, and await the judge. Each is shorter than the one before."""
        self._examined: set[bytes] = set()
        self._finished: Found | None = None
        """The find that was polished before its tests."""

    @property
    def best(self) -> Confirmed | None:
        return self._confirmed[-1] if self._confirmed else None

    def _next_find(self) -> Found | None:
        to_beat = [found.size for found in (*self._standing, *(each.found for each in self._confirmed))]
        waiting = (found for found in reversed(self._workers.found) if found.text not in self._examined)
        return min(
            (found for found in waiting if not to_beat or found.size < min(to_beat)),
            key=lambda found: found.size,
            default=None,
        )

    @property
    def has_unconfirmed(self) -> bool:
        return bool(self._standing or self._next_find())

    @property
    def least_size(self) -> int | None:
        """Of the programs not yet shown to be wrong."""
        finds = [self._next_find(), *self._standing, *(each.found for each in self._confirmed)]
        return min((found.size for found in finds if found), default=None)

    def minified(self, found: Found, seconds: float) -> Found:
        kept = self._evidence.judge.driver.kept
        try:
            result = minify(
                found.text,
                self._tester.python,
                seconds=seconds,
                kept=kept,
                metric=self._metric,
                compare=False,
            )
        except ProblemError:
            return found
        if (size := self._metric.size(result.source)) >= found.size:
            return found
        steps = dict(found.steps)
        for name, saved in result.steps:
            steps[Step("minify", name)] = steps.get(Step("minify", name), 0) + saved
        return Found(result.source, size, steps, found.examples)

    def examine(self, *, is_last: bool = False) -> bool:
        """Runs every test on the shortest find that is news. False if there is none.

        One that is likely to be the result is polished first, or it would need every test again.
        """
        if not (found := self._next_find()):
            return False
        if is_last:
            found = self._finished = self._polished(found, NEVER)
        watch, evidence = Deadline(), self._evidence
        is_judged_next = is_last and evidence.knows_all_inputs and not evidence.judge.inputs.is_sampled
        killer = self._tester.audit(
            found.text, Deadline.after(_LAST_AUDIT_SECONDS) if is_judged_next else NEVER
        )
        self._examined.add(found.text)
        if killer:
            self._spread(found.text, killer)
        else:
            self._standing.append(found)
            self.examining_seconds = watch.spent
        return True

    def challenge(self, deadline: Deadline) -> None:
        """A search tries so many programs that it finds those wrong on one input in thousands."""
        for found in self._standing[-1:] or [each.found for each in self._confirmed[-1:]]:
            if found.text != self.original and (
                killer := self._tester.challenge(found.text, self._evidence, deadline)
            ):
                self._spread(found.text, killer)

    def _spread(self, wrong: bytes, killer: Test | None) -> None:
        tester = self._tester
        is_shared = killer and self.original is not None and tester.fails_clean(self.original, killer)
        if (
            killer and is_shared and killer.is_doubtful
        ):  # the start itself varies there, in its output or its time
            tester.others[:] = [test for test in tester.others if test != killer]
            self._examined.discard(wrong)
            return
        if killer and is_shared and self.original is not None:
            judge = self._evidence.judge
            trial = judge.trial(self.original, tester.python)
            if (attempt := trial.attempt(killer.item, 0)).verdict is not Verdict.AC:
                require_right(self._evidence, self.original)
                if killer.item not in (
                    each.item for each in judge.examples
                ):  # else it leans on earlier calls
                    raise WrongStartError(plain_rejection(trial, attempt))
                if killer in tester.others:
                    tester.others.remove(killer)
            tester.seconds = max(tester.seconds, 1.3 * attempt.run.seconds)  # or it is slower here than seen
        self._workers.tell(Refuted(wrong, killer))
        if killer:
            tester.learn(killer, None)
            while self._standing and not tester.passes(self._standing[-1].text, killer):
                self._standing.pop()
            while (
                self.best
                and self.best.found.text != self.original
                and (not killer.is_doubtful or {step.source for step in self.best.found.steps} - {"minify"})
                and not tester.passes(self.best.found.text, killer)
            ):
                self._confirmed.pop()

    def confirm(self, found: Found, deadline: Deadline, *, is_own: bool = False) -> bool:
        watch = Deadline()
        confirmation = self._tester.confirm(found.text, self._evidence, deadline, is_own=is_own)
        slowest = max((result.seconds for result in confirmation.results), default=0)
        is_too_slow = (
            not (is_own or self._evidence.judge.driver.kept)
            and slowest > 0.02 + self._tester.seconds / TIME_MARGIN
        )
        if confirmation and not is_too_slow:
            self._confirmed.append(Confirmed(found, confirmation.basis))
            self.confirming_seconds = watch.spent
            return True
        self.refusals += 1
        self._spread(found.text, confirmation.failure)
        return False

    def confirm_standing(self, deadline: Deadline) -> bool:
        """Takes the shortest standing find to the judge, polished if that passes. False if none stands."""
        if not self._standing:
            return False
        found = self._standing[-1]
        if not (self.best and self.best.found.size <= found.size):
            polished = found if found is self._finished else self._polished(found, deadline)
            is_sound = polished is not found and not self._tester.audit(polished.text)
            # The input that refutes the polished one often topples this one too.
            if not (is_sound and self.confirm(polished, deadline)) and found in self._standing:
                self.confirm(found, deadline)
        is_confirmed = self.best and self.best.found.size <= found.size
        self._standing = [] if is_confirmed else [each for each in self._standing if each is not found]
        return True

    def _polished(self, found: Found, deadline: Deadline) -> Found:
        tester = self._tester
        polished = self.minified(found, min(1, deadline.left / 4))
        if self.original is None or self.is_protected:
            return polished

        def passes(text: bytes) -> bool:
            return not tester.refuter(text, 0.01) and tester.is_allowed(text)

        text = undone(
            self.original, polished.text, self._metric.size, passes, deadline.within(_UNDOING_SECONDS)
        )
        return (
            polished
            if text == polished.text
            else polished.after(Step("rules", "Layout"), text, self._metric.size(text))
        )

    def confirm_start(self, starts: list[Found], deadline: Deadline = NEVER) -> None:
        """The first that passes. The last is the user's own, whose failure raises WrongStartError."""
        if not any(
            self.confirm(found, deadline, is_own=True)
            for found in {each.text: each for each in starts}.values()
        ):
            self._confirmed.append(
                Confirmed(starts[-1], require_right(self._evidence, starts[-1].text).detail)
            )

    def ties(self, count: int, deadline: Deadline) -> list[bytes]:
        """Other confirmed programs that are as short."""
        best, tester = self.best, self._tester
        texts = dict.fromkeys(
            each.text for each in self._workers.found if best and each.size == best.found.size
        )
        others = deadline.over(text for text in texts if best and text != best.found.text)
        return list(
            itertools.islice(
                (
                    text
                    for text in others
                    if not tester.audit(text) and tester.confirm(text, self._evidence, NEVER)
                ),
                count,
            )
        )
