"""Taking steps: from a source's variants, through the tester, to the next state. And taking them back."""

from collections.abc import Callable

from golf_harness.running.deadline import Deadline

from ..sources.program import Program
from ..sources.source import Source, Variants
from ..syntax.splicing import difference, rebased
from ..trials.evidence import Test
from ..trials.tester import MOST_REMEMBERED, Tester
from .messages import Brief, Step
from .scheduler import Scheduler
from .trail import Line, State

BATCH, BATCH_SECONDS = 100, 0.006
AUDIT_SECONDS = 0.1
SUSPICIOUS_LEAD, SUSPICIOUS_SHARE = 14, 0.06
"""A gain of so many bytes and so large a part is audited at once, before more is built on a mistake."""
MOST_REPLAYED = 200
SURROUNDINGS = 8


def _place(before: bytes, after: bytes) -> int:
    """Names a step, so that it is known again after changes elsewhere."""
    start, end, new = difference(before, after)
    return hash((before[max(0, start - SURROUNDINGS) : end + SURROUNDINGS], new))


class Stepper:
    def __init__(
        self, brief: Brief, tester: Tester, scheduler: Scheduler, announce: Callable[[State], None]
    ) -> None:
        """`announce` hears each program that has passed an audit, and is no longer than its line's best."""
        self._brief, self._tester, self._scheduler, self._announce = brief, tester, scheduler, announce
        self._size = brief.metric.size
        self._banned: set[tuple[bytes, bytes]] = set()
        """Steps that are wrong in a way that no quick test shows, such as dropping a memo."""
        self._audit_due = Deadline.after(0)
        self.line: Line
        self.current: State
        self.program: Program
        """The views of the current state."""
        self.unaudited: State | None = None
        self.is_early = False
        self.draws = 0
        self._seen: set[int] = set()
        """Only to count the variants that differ."""

    def view(self, text: bytes, focus: tuple[int, int] | None = None) -> Program:
        return Program(text, self._brief.wishes.version, self._brief.wishes.kept, focus)

    def move_to(self, state: State, program: Program | None = None) -> None:
        self.current, self.program = state, program or self.view(state.text)
        self.program.is_early = self.is_early

    def leave_from(self, line: Line) -> None:
        self.audit()
        self.line = line
        self.move_to(line.best)
        self._tester.time_quick_tests(line.best.text)

    def survivors(
        self, source: Source, variants: Variants, base: State, room: float, vain: set[int] | None = None
    ) -> list[tuple[Step, bytes]] | None:
        """Of one batch that adds at most `room`, shortest first. None at the source's end.

        The steps in `vain` failed on earlier programs and are skipped. Those that fail now join them.
        """
        tester, size = self._tester, self._size
        protected = self.line.holds.texts if self.line.holds else ()
        if len(self._seen) > MOST_REMEMBERED:
            self._seen.clear()
        watch, tried, seen = Deadline.after(BATCH_SECONDS), tester.tried, len(self._seen)
        gains: dict[bytes, str] = {}
        others: dict[bytes, str] = {}
        has_ended = False
        for variant in variants:
            self.draws += 1
            if variant:
                self._seen.add(hash(variant[1]))
            if variant and (added := size(text := variant[1]) - base.size) <= room:
                is_intact = not protected or all(piece in text for piece in protected)
                is_vain = tester.has_failed(text) or (vain and _place(base.text, text) in vain)
                if is_intact and text != base.text and not is_vain:
                    (gains if added < 0 else others)[text] = variant[0]
            if len(gains) + len(others) >= BATCH or (
                (variant is None or not self.draws % 16) and watch.has_passed
            ):
                break
        else:
            has_ended = not (gains or others)
        passed = tester.sift([*gains, *others], len(gains), source.slack) if gains or others else []
        self._scheduler.charge(source, watch.spent, len(self._seen) - seen, tester.tried - tried)
        if vain is not None:
            vain.update(_place(base.text, text) for text in gains if text not in passed)
        steps = gains | others
        return (
            None
            if has_ended
            else [(Step(source.name, steps[text]), text) for text in sorted(passed, key=size)]
        )

    def take(self, base: State, survivors: list[tuple[Step, bytes]]) -> bool:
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
        if text is not None and self._size(text) < self.current.size and self._tester.sift([text], 1, 0.002):
            self._take(step, text)

    def _take(self, step: Step, text: bytes) -> None:
        before, program = self.current, self.view(text)
        if program.printed != text and self._size(program.printed) <= self._size(text):
            program = self.view(program.printed)
        if program.text == before.text:
            return
        start, end, new = difference(before.text, program.text)
        if (before.text[start:end], new) in self._banned or not self._is_allowed(program):
            self._tester.remember(text, False)
            return
        program.focus = start, start + len(new)
        self.move_to(
            State(before.found.after(step, program.text, self._size(program.text)), before, step), program
        )
        if self.current.size <= (self.unaudited or self.line.best).size:
            self.unaudited = self.current

    def _is_allowed(self, program: Program) -> bool:
        return not self._tester.has_failed(program.text) and self._tester.is_allowed(
            program.text, self.line.holds
        )

    def audit_if_due(self) -> None:
        if not self.unaudited:
            return
        lead = self.line.best.size - self.unaudited.size
        is_suspicious = lead >= max(SUSPICIOUS_LEAD, SUSPICIOUS_SHARE * self.line.best.size)
        if is_suspicious or (lead > 0 and self._audit_due.has_passed):
            self.audit()

    def audit(self) -> None:
        watch = Deadline()
        while state := self.unaudited:
            self.unaudited, best = None, self.line.best
            if self._tester.breaks(state.text, self.line.holds):
                self.take_back(state, lambda text: self._tester.breaks(text, self.line.holds), None)
                continue
            # A program of the same size is only a place to go on from, and gets a glance.
            if killer := self._tester.audit(
                state.text, Deadline.after(AUDIT_SECONDS / (1 if state.size < best.size else 10))
            ):
                self.take_back(state, lambda text: self._tester.fails_clean(text, killer), killer)
                continue
            gains = [
                (each.step.source, each.previous.size - each.size)
                for each in state.steps_after(best)
                if each.previous
            ]
            for name, saved in gains if state.size < best.size else ():
                self._scheduler.credit(
                    name, max(0, saved) * (best.size - state.size) / sum(max(0, gain) for _, gain in gains)
                )
            self.line.vain_rounds = 0 if state.size < best.size else self.line.vain_rounds
            self.line.best = state
            self._announce(state)
        self._audit_due = Deadline.after(4 * watch.spent)

    def take_back(self, wrong: State, is_wrong: Callable[[bytes], bool], killer: Test | None) -> None:
        """Goes to the last right state before `wrong`, which is on the present line."""
        right, *later = wrong.since_last_right(is_wrong, self.line.best)
        is_quick = killer is not None and self._tester.learn(killer, right.text)
        for blamed in later[:1]:
            self._tester.remember(blamed.text, False)
            if not (is_quick and killer and not self._tester.passes(blamed.text, killer)):
                start, end, new = difference(right.text, blamed.text)
                self._banned.add((right.text[start:end], new))
            if killer and not (is_quick and not self._tester.passes(blamed.text, killer)):
                self._tester.learn_pace(right.text, blamed.text)
        if self.line.best in later:
            self.line.best = min(reversed(right.history()), key=lambda state: state.size)
            self.line.studies.clear()
            self._announce(self.line.best)
        self.move_to(right)
        self.unaudited = right if right.size < self.line.best.size else None
        # Most of the gains that came after a wrong step do not rest on it.
        for state in later[1:][-MOST_REPLAYED:]:
            if state.previous and state.size < state.previous.size:
                self._take_again(state.step, state.previous.text, state.text)
