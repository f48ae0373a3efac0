"""Which of the workers' finds are refuted, which still stand, and which is confirmed."""

import bisect
import itertools
import math
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from golf_harness import ProblemError, Verdict
from golf_harness.judging.rejection import plain_rejection
from golf_harness.problem.metric import Metric
from golf_harness.running.deadline import NEVER, Deadline

from ..minify import minify
from ..trials.confirming import Confirmation, challenge, confirm
from ..trials.evidence import Evidence, Test
from ..trials.tester import QUICK_WORK, Tester
from .messages import Found, Refuted, Step
from .start import TIME_MARGIN, WrongStartError, require_right
from .undoing import undone

POLISHING_SECONDS = 5
_QUICK_ENOUGH_TO_UNDO = 2 * QUICK_WORK
"""Taking back idle changes saves no byte, and runs the quick tests dozens of times."""
_LAST_AUDIT_WORK = 2000
"""Where the judge runs every input there is, a slow program need not run them all twice."""


class Confirmed(NamedTuple):
    found: Found
    basis: str
    copy: Path | None = None
    """In the store, in case the run is killed."""


class Ledger:
    """`best` can be read at any moment, such as after Ctrl-C."""

    def __init__(
        self,
        evidence: Evidence,
        tester: Tester,
        metric: Metric,
        original: bytes | None,
        tell: Callable[[Refuted], None],
    ) -> None:
        self._evidence, self._tester, self._metric, self._tell = evidence, tester, metric, tell
        self.original = original
        """The user's program, once it is taken to be right."""
        is_all_judged = evidence.knows_all_inputs and not evidence.judge.inputs.is_sampled
        self.last_audit_work = _LAST_AUDIT_WORK if is_all_judged else math.inf
        self.has_holds = False
        self.refusals = 0
        """By the judge."""
        self._finds: dict[int, list[Found]] = defaultdict(list)
        """Each worker's, as they came, without those known to be wrong."""
        self._examined: set[bytes] = set()
        """They have passed every test."""
        self.confirmed: list[Confirmed] = []

    @property
    def best(self) -> Confirmed | None:
        return self.confirmed[-1] if self.confirmed else None

    def add(self, worker: int, found: Found) -> None:
        if not self._tester.has_failed(found.text):
            self._finds[worker].append(found)

    @property
    def leader(self) -> Found | None:
        """The shortest that is not known to be wrong. Of equals, the one that has come furthest."""
        finds = [each.found for each in self.confirmed[-1:]] + [*itertools.chain(*self._finds.values())]
        return min(finds, key=lambda found: (found.size, found.text not in self._examined), default=None)

    @property
    def unconfirmed(self) -> Found | None:
        leader, best = self.leader, self.best
        return leader if leader and not (best and best.found.size <= leader.size) else None

    @property
    def unexamined(self) -> Found | None:
        found = self.unconfirmed
        return found if found and found.text not in self._examined else None

    def minified(self, found: Found, seconds: float) -> Found:
        kept, watch = self._evidence.judge.driver.kept, Deadline()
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
        self._evidence.was_cut_off |= watch.spent > seconds / 2  # it stops early enough to check its result
        if (size := self._metric.size(result.source)) >= found.size:
            return found
        steps = dict(found.steps)
        for name, saved in result.steps:
            steps[Step("minify", name)] = steps.get(Step("minify", name), 0) + saved
        return Found(result.source, size, steps, found.examples)

    def examine(self, found: Found, work: float = math.inf) -> bool:
        """Whether it passes as many tests as the `work` allows. Those that were run least come first."""
        if found.text not in self._examined:
            if killer := self._tester.audit(found.text, work):
                self._refute(found.text, killer)
                return False
            if work >= self._tester.work_of_all:
                self._examined.add(found.text)
        return True

    def challenge(self, found: Found, work: float) -> None:
        """A search tries so many programs that it finds those wrong on one input in thousands."""
        if killer := challenge(found.text, self._tester, self._evidence, work):
            self._refute(found.text, killer)

    def settle(self, found: Found, deadline: Deadline = NEVER) -> bool:
        """Takes a find through every gate, polished if that passes. Whether it is confirmed."""
        for each in {each.text: each for each in (self._polished(found), found)}.values():
            # The input that refutes the polished one often topples this one too.
            is_standing = any(found in finds for finds in self._finds.values())
            if (
                is_standing
                and not self._tester.has_failed(each.text)
                and self.examine(each, self.last_audit_work)
                and self._confirm(each, deadline)
            ):
                return True
        self._drop(lambda text: text == found.text)
        return False

    def _polished(self, found: Found) -> Found:
        tester, size = self._tester, self._metric.size
        polished = self.minified(found, POLISHING_SECONDS)
        is_slow = sum(map(tester.pace.work_on, tester.quick)) > _QUICK_ENOUGH_TO_UNDO
        if self.original is None or self.has_holds or is_slow:
            return polished
        tester.set_pace(polished.text)
        text = undone(
            self.original,
            polished.text,
            size,
            lambda text: bool(tester.sift([text], 1)) and tester.is_allowed(text),
        )
        return (
            polished if text == polished.text else polished.after(Step("rules", "Layout"), text, size(text))
        )

    def _confirm(self, found: Found, deadline: Deadline, *, is_own: bool = False) -> bool:
        confirmation = confirm(found.text, self._tester, self._evidence, deadline, is_own=is_own)
        if confirmation and (is_own or not self._is_too_slow(confirmation)):
            copy = self._evidence.judge.best.keep_if_shortest(found.text)
            self.confirmed.append(Confirmed(found, confirmation.basis, copy))
            return True
        self.refusals += 1
        self._refute(found.text, confirmation.failure)
        return False

    def _is_too_slow(self, confirmation: Confirmation) -> bool:
        """A function's time is that of all its calls, and the tests have held each to the limit."""
        slowest = max(result.seconds for result in confirmation.results)
        return not self._evidence.judge.driver.kept and slowest > 0.02 + self._tester.seconds / TIME_MARGIN

    def confirm_start(self, starts: list[Found], deadline: Deadline = NEVER) -> None:
        """Unless something as short is confirmed.

        The last is the user's own, whose failure raises WrongStartError.
        """
        for found in {each.text: each for each in starts}.values():
            if (self.best and self.best.found.size <= found.size) or self._confirm(
                found, deadline, is_own=True
            ):
                return
        self.confirmed.append(Confirmed(starts[-1], require_right(self._evidence, starts[-1].text).detail))

    def _drop(self, is_wrong: Callable[[bytes], bool]) -> None:
        for finds in self._finds.values():
            finds[:] = [found for found in finds if not is_wrong(found.text)]

    def _refute(self, wrong: bytes, killer: Test | None) -> None:
        tester = self._tester
        if killer and not self._is_fair(killer):
            tester.forget(killer, wrong)
            return
        self._tell(Refuted(wrong, killer))
        self._drop(lambda text: text == wrong)
        if not killer:
            return
        tester.learn(killer)
        self._examined.clear()
        # What a worker found after a wrong step is wrong too, or else will be reported again.
        for finds in self._finds.values():
            first_wrong = bisect.bisect_left(
                finds, True, key=lambda each: not tester.passes(each.text, killer)
            )
            del finds[first_wrong:]
        for each in [*self.confirmed]:
            found = each.found
            is_exempt = found.text == self.original or (killer.is_doubtful and found.is_only_minified)
            if not is_exempt and (found.text == wrong or tester.fails_clean(found.text, killer)):
                self.confirmed.remove(each)
                if each.copy:
                    each.copy.unlink(missing_ok=True)

    def _is_fair(self, killer: Test) -> bool:
        """False where the start fails it too, through no fault. Otherwise that raises WrongStartError."""
        tester, judge, start = self._tester, self._evidence.judge, self.original
        if start is None or not tester.fails_clean(start, killer):
            return True
        if killer.is_doubtful:  # the start itself varies there, in its output or its time
            return False
        trial = judge.trial(start, tester.python)
        if (attempt := trial.attempt(killer.item, 0)).verdict is Verdict.AC:  # it is slower than was seen
            tester.seconds = max(tester.seconds, 1.3 * attempt.run.seconds)
            return True
        require_right(self._evidence, start)
        if killer.item not in (each.item for each in judge.examples):
            raise WrongStartError(plain_rejection(trial, attempt))
        return False  # it leans on the calls before this one

    def ties(self, count: int) -> list[bytes]:
        """Other confirmed programs that are as short."""
        best, tester = self.best, self._tester
        if not best:
            return []
        finds = itertools.chain(*self._finds.values())
        texts = dict.fromkeys(
            each.text for each in finds if each.size == best.found.size and each.text != best.found.text
        )
        confirmations = (
            (text, confirm(text, tester, self._evidence)) for text in texts if not tester.audit(text)
        )
        right = (text for text, each in confirmations if each and not self._is_too_slow(each))
        return list(itertools.islice(right, count))
