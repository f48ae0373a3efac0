"""The programs that have come of one start: taking a step, auditing the best, and taking steps back.

Each program remembers the one before it. When an input shows one to be wrong, bisection finds the step to
blame. The search goes on from just before it, and tries the later gains again.
"""

import bisect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from golf_harness.problem.metric import Metric

from ..sources.program import BYTES_PARSED_IN_A_UNIT
from ..sources.source import Context
from ..syntax.splicing import difference, rebased
from ..trials.evidence import Test
from ..trials.holds import Holds
from .messages import Found, Step

AUDIT_WORK, AUDIT_SHARE = 500, 0.2
SUSPICIOUS_LEAD, SUSPICIOUS_SHARE = 14, 0.06
"""A gain of so many bytes and so large a part is audited at once, before more is built on a mistake."""
MOST_REPLAYED = 200
_NO_STEP = Step("", "")


@dataclass(frozen=True, eq=False, repr=False)
class Stop:
    """A program that has passed the quick tests, and how the search came to it."""

    found: Found
    previous: "Stop | None" = None
    step: Step = _NO_STEP

    @property
    def text(self) -> bytes:
        return self.found.text

    @property
    def size(self) -> int:
        return self.found.size

    def history(self) -> list["Stop"]:
        """Oldest first."""
        stops = [self]
        while previous := stops[-1].previous:
            stops.append(previous)
        return stops[::-1]

    def since_last_right(self, is_wrong: Callable[[bytes], bool], audited: "Stop") -> list["Stop"]:
        """The last right stop, the step to blame, and all after it. Only this one, if it has no history."""
        stops = self.history()
        is_anchored = audited in stops[:-1] and not is_wrong(audited.text)
        earliest = stops.index(audited) + 1 if is_anchored else min(1, len(stops) - 1)
        first_wrong = bisect.bisect_left(
            stops, True, earliest, len(stops) - 1, key=lambda stop: is_wrong(stop.text)
        )
        return stops[max(0, first_wrong - 1) :]


class Lineage:
    def __init__(
        self, start: Stop, holds: Holds | None, context: Context, metric: Metric, *, is_explored: bool = False
    ) -> None:
        self._context, self._tester, self._size = context, context.tester, metric.size
        self.holds = holds
        """For what no input tests in its start."""
        self.best = start
        """It has passed an audit."""
        self.record = start
        """The shortest since then."""
        self.current, self.program = start, context.view(start.text)
        self.is_explored = is_explored
        self.fruitless_rounds = 0
        self._banned: set[tuple[bytes, bytes]] = set()
        """Steps that are wrong in a way that no quick test shows."""
        self._audit_due = 0.0

    def move_to(self, stop: Stop) -> None:
        if stop is not self.current:
            self.current, self.program = stop, self._context.view(stop.text)
            self._context.work.add(len(stop.text) / BYTES_PARSED_IN_A_UNIT)

    def take(self, base: Stop, survivors: list[tuple[Step, bytes]]) -> bool:
        """The first of some variants of `base`, and each further gain that still holds after it."""
        start = self.current
        for step, text in survivors:
            if self.current is base:
                self._take(step, text)
            elif self._size(text) < base.size:
                self._take_again(step, base.text, text)
        return self.current is not start

    def _take_again(self, step: Step, before: bytes, after: bytes) -> None:
        text = rebased(before, after, self.current.text)
        if text is not None and self._size(text) < self.current.size and self._tester.sift([text], 1):
            self._take(step, text)

    def _take(self, step: Step, text: bytes) -> None:
        before, program, tester = self.current, self._context.view(text), self._tester
        self._context.work.add((3 if self.holds else 1.5) * len(text) / BYTES_PARSED_IN_A_UNIT)
        if program.printed != text and self._size(program.printed) <= self._size(text):
            program = self._context.view(program.printed)
        if program.text == before.text:
            return
        start, end, new = difference(before.text, program.text)
        is_refused = (before.text[start:end], new) in self._banned or tester.has_failed(program.text)
        if is_refused or not tester.is_allowed(program.text, self.holds):
            tester.refuse(text)
            return
        program.focus, self.program = (start, start + len(new)), program
        self.current = Stop(before.found.after(step, program.text, self._size(program.text)), before, step)
        if self.current.size <= self.record.size:
            self.record = self.current

    def audit_if_due(self) -> None:
        lead = self.best.size - self.record.size
        is_suspicious = lead >= max(SUSPICIOUS_LEAD, SUSPICIOUS_SHARE * self.best.size)
        due = self._audit_due - (AUDIT_WORK / AUDIT_SHARE if is_suspicious else 0)
        if lead > 0 and self._context.work.done >= due:
            self.audit()

    def audit(self) -> None:
        """Until the record is the best."""
        work, began = self._context.work, self._context.work.done
        while (record := self.record) is not self.best:
            is_gain = record.size < self.best.size
            if self.holds and self.holds.are_broken_by(record.text):
                self._take_back(record, self.holds.are_broken_by, None)
            # A program of the same size is only a place to go on from, and gets a glance.
            elif killer := self._tester.audit(record.text, AUDIT_WORK if is_gain else AUDIT_WORK / 10):
                self._take_back(record, partial(self._tester.fails_clean, test=killer), killer)
            else:
                self.best = record
                self.fruitless_rounds = 0 if is_gain else self.fruitless_rounds
        self._audit_due = began + (work.done - began) / AUDIT_SHARE

    def retreat(self, is_wrong: Callable[[bytes], bool], killer: Test | None) -> bool:
        """From a best that the session has refuted. False if even its start is wrong."""
        if is_wrong(self.best.text):
            self._take_back(self.best, is_wrong, killer)
            self.audit()
            return not is_wrong(self.best.text)
        if self.record is not self.best and is_wrong(self.record.text):
            self._take_back(self.record, is_wrong, killer)
        return True

    def _take_back(self, wrong: Stop, is_wrong: Callable[[bytes], bool], killer: Test | None) -> None:
        right, *later = wrong.since_last_right(is_wrong, self.best)
        if later:
            blamed = later[0].text
            self._tester.refuse(blamed)
            if not (killer and self._tester.learn(killer, right.text, blamed)):
                start, end, new = difference(right.text, blamed)
                self._banned.add((right.text[start:end], new))
        shortest = right
        if self.best in later:  # of the stops before it, only the first is known to have been audited
            self.best, *_ = stops = right.history()
            shortest = min(reversed(stops), key=lambda stop: stop.size)
        self.move_to(right)
        self.record = shortest if shortest.size < self.best.size else self.best
        # Most of the gains that came after a wrong step do not rest on it.
        for stop in later[1:][-MOST_REPLAYED:]:
            if stop.previous and stop.size < stop.previous.size:
                self._take_again(stop.step, stop.previous.text, stop.text)
