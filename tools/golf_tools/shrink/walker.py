"""A worker's walk through programs: it takes a step only if the tests pass, and takes back what proves wrong.

Every state remembers the one before it, so when an input shows a state to be wrong, bisection finds the
step to blame. The walk goes on from just before it, and tries the later gains again.
"""

import ast
import bisect
import math
import queue
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from golf_harness.running.interpreters import Version
from golf_harness.running.syntax import parse_quietly

from ..analysis.facts import Facts
from ..analysis.renaming import renaming_edit
from ..rewrites.rewrite import FAILURES
from ..syntax.printer import to_source
from ..syntax.trees import Edit, apply, parents_of
from ..trials.pool import Test, shared_start
from .audit import Auditor
from .messages import Draft, Job, Killer, Message, MoreTests, Program, Pulse, Retreat
from .proposals import Proposal
from .protection import ForcedGuards

PATIENCE = 40
"""The search is exhausted after this many fruitless proposals, times the square of the size."""
SUSPICIOUS_LEAD = 14
"""So many bytes below the best call for an audit at once, before more is built on a mistake."""
PULSE_SECONDS = 0.1
_DRAFT_NAME = re.compile(rb"v\d+")
"""What a trick calls a variable that it adds."""
MOST_REPLAYED = 200


@dataclass(frozen=True, eq=False, repr=False)
class State:
    program: Program
    tree: ast.Module
    previous: "State | None"
    move: Proposal | None = None
    """What led here, if that saved anything."""

    @property
    def size(self) -> int:
        return self.program.size

    def history(self) -> list["State"]:
        states = [self]
        while previous := states[-1].previous:
            states.append(previous)
        return states[::-1]


def _difference(before: bytes, after: bytes) -> tuple[bytes, bytes]:
    start = shared_start(before, after)
    end = shared_start(before[start:][::-1], after[start:][::-1])
    return before[start : len(before) - end], after[start : len(after) - end]


def _with_letters(tree: ast.Module, drafts: set[str], version: Version) -> ast.Module:
    facts = Facts(tree, version)
    letters = dict(zip(sorted(drafts), facts.fresh_names(), strict=False))
    names = {variable: letters[variable.name] for variable in facts.variables if variable.name in letters}
    return apply(tree, renaming_edit(facts, names))


class Walker:
    def __init__(
        self, job: Job, auditor: Auditor, inbox: queue.SimpleQueue[Message], send: Callable[[Message], None]
    ) -> None:
        self.job, self.auditor, self.pool, self.inbox, self.send = job, auditor, auditor.pool, inbox, send
        self.best = self.current = self._state(job.start, None)
        """The best has passed an audit."""
        auditor.choose_quick_tests()
        self.guards = ForcedGuards(job.protection, self.best.tree, job.version, self.pool)
        self.unaudited: State | None = None
        self.rivals: list[Program] = []
        self.drafts: list[State] = []
        self.banned: set[tuple[bytes, bytes]] = set()
        """Steps that are wrong in a way that no quick test shows, such as dropping a memo."""
        self.forbidden = b""
        self.proposals = self.sifted = self.improved_at = self.tied = 0
        self.pulse_due = self.audit_due = 0.0
        self._lost: list[State] = []

    def _state(self, program: Program, previous: State | None) -> State:
        return State(program, parse_quietly(program.source), previous)

    def leave_from(self, state: State) -> None:
        self.current = state
        self.auditor.time_quick_tests(state.program.source)

    def attempt(self, step: str, edit: Edit, allowance: float, at_least: float = -math.inf) -> bool:
        """Takes the step if it is right and adds no more than `allowance`."""
        self.proposals += 1
        before = self.current.program
        try:
            tree = apply(self.current.tree, edit)
            source = to_source(tree, self.job.version).encode()
            drafts = _DRAFT_NAME.findall(source)
            hoped_size = self.job.metric.size(source) - sum(len(name) - 1 for name in drafts)
            if drafts and hoped_size - before.size <= allowance:
                tree = _with_letters(tree, {name.decode() for name in drafts}, self.job.version)
                source = to_source(tree, self.job.version).encode()
        except Exception:  # a bold edit may make a tree that no source spells
            return False
        size = self.job.metric.size(source)
        if not at_least <= size - before.size <= allowance:
            return False
        if source in (before.source, self.forbidden) or self.pool.has_failed(source):
            return False
        if self.job.protection and not self.job.protection.allows(tree):
            return False
        if self.banned and _difference(before.source, source) in self.banned:
            return False
        if self.pool.refuter(source) or not self.guards.hold_in(tree):
            self.pool.reject(source)
            return False
        self.current = State(
            before.after(step, source, size), tree, self.current, (step, edit) if size < before.size else None
        )
        if size <= (self.unaudited or self.best).size:
            self.unaudited = self.current
        return True

    def attend(self) -> None:
        """All that is due between two proposals."""
        now = time.monotonic()
        if now < self.pulse_due:
            return
        self.pulse_due = now + PULSE_SECONDS
        while not self.inbox.empty():
            self.receive(self.inbox.get())
        lead = self.best.size - (self.unaudited or self.best).size
        if lead >= SUSPICIOUS_LEAD or (lead > 0 and now > self.audit_due):
            self.audit()
        is_exhausted = self.proposals - self.improved_at > PATIENCE * (self.best.size + 5) ** 2
        self.send(Pulse(self.proposals + self.sifted, is_exhausted, tuple(FAILURES)))

    def receive(self, message: Message) -> None:
        match message:
            case Program():
                self.rivals.append(message)
            case MoreTests(tests):
                self.auditor.others = list(dict.fromkeys(self.auditor.others + tests))
            case Draft(program):
                self.drafts.append(draft := self._state(program, self.best.history()[0]))
                if draft.size < (self.unaudited or self.best).size:  # a long descent need not be finished
                    self.leave_from(draft)
                    self.unaudited = draft
            case Killer(test):
                self.learn(test)
            case Retreat(refused, sound):
                self.pool.reject(refused)
                self.rivals.clear()
                self.best = self.current = self._state(sound, self.best.history()[0])
                self.unaudited = None

    def audit(self) -> None:
        started = time.monotonic()
        while state := self.unaudited:
            self.unaudited = None
            if killer := self.auditor.audit(state.program.source):
                state = self._last_right(state, killer)
                self.current = state
                self.unaudited = state if state.size < self.best.size else None
                self._replay()
                continue
            if state.size < self.best.size:
                self.improved_at = self.proposals
                self.tied = 0
                self.send(state.program)
            elif state.size == self.best.size and self.tied < 3 * self.job.ties:
                self.tied += 1
                self.send(state.program)
            self.best = state
        self.audit_due = time.monotonic() + 5 * (time.monotonic() - started)

    def learn(self, killer: Test) -> None:
        """An input from the session, which even the best may fail."""
        self.auditor.learn(killer, self.job.start.source, None)
        self.improved_at = self.proposals
        if self.unaudited and self.auditor.fails_anywhere(self.unaudited.program.source, killer):
            self.unaudited = None
        if self.auditor.fails_anywhere(self.best.program.source, killer):
            self.best = self.current = self._last_right(self.best, killer)
            self.send(self.best.program)
        elif self.auditor.fails_anywhere(self.current.program.source, killer):
            self.current = self._last_right(self.current, killer)
        self._replay()

    def _last_right(self, wrong: State, killer: Test) -> State:
        states = wrong.history()
        first_wrong = bisect.bisect_left(
            states,
            True,
            min(1, len(states) - 1),
            len(states) - 1,
            key=lambda state: self.auditor.fails_anywhere(state.program.source, killer),
        )
        right = states[max(0, first_wrong - 1)]
        sound, unsound = right.program.source, states[first_wrong].program.source
        self.pool.reject(unsound)
        self._lost = [state for state in states[first_wrong + 1 :] if state.move]
        if not self.auditor.learn(killer, sound, unsound):
            self.banned.add(_difference(sound, unsound))
        return right

    def adopt_rival(self) -> None:
        rivals, self.rivals = self.rivals, []
        for rival in sorted(rivals, key=lambda program: program.size)[:3]:
            if rival.size < self.best.size and not self.auditor.first_killer(rival.source):
                self.best = self._state(rival, self.best)
                self.improved_at = self.proposals

    def _replay(self) -> None:
        """Most of the gains that came after a wrong step do not rest on it."""
        lost, self._lost = self._lost, []
        for state in lost[-MOST_REPLAYED:]:
            if state.move and state.move[1].keys() <= parents_of(self.current.tree).keys():
                self.attempt(*state.move, -1)
