"""Simulated annealing over programs that pass the tests. It knows no particular rewrite.

Each round leaves from the best program so far, wanders while it cools, and ends with a greedy descent.
Every state remembers the one before it, so when an input shows a state to be wrong, bisection finds the
step to blame and the search goes on from just before it.
"""

import ast
import bisect
import itertools
import math
import queue
import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from golf_harness.running.interpreters import Version
from golf_harness.running.syntax import parse_quietly, syntax_error

from ..analysis.facts import Facts
from ..analysis.renaming import renaming_edit
from ..rewrites.rewrite import FAILURES
from ..rewrites.toolkit import splice
from ..syntax.printer import to_source
from ..syntax.trees import Edit, apply
from ..testing.pool import Test
from .audit import Auditor
from .messages import Job, Killer, Message, MoreTests, Program, Pulse, Retreat
from .proposals import MOST_OFFERS, Proposal, Proposer
from .protection import ForcedGuards
from .tokens import Sifter

TEMPERATURES = (0.5, 0.8, 1.2, 1.8, 2.6)
"""In bytes: a step that adds so many is taken about one time in three."""
FINAL_TEMPERATURE = 0.25
PROPOSALS_PER_BYTE = 25
PATIENCE = 40
"""The search is exhausted after this many fruitless proposals, times the square of the size."""
EXPLORING_SHARE = 0.15
FEW_OFFERS = 6
KICK_SHARE = 0.35
KICKS_PER_ROUND = 5
PROPOSALS_PER_KICK = 400
LARGEST_KICK = 40
EXPRESSION_SHARE = 0.15
SUSPICIOUS_LEAD = 14
"""So many bytes below the best call for an audit at once, before more is built on a mistake."""
PULSE_SECONDS = 0.1
TOKEN_ROUND_SECONDS = 0.7
_DRAFT_NAME = re.compile(rb"v\d+")
"""What a trick calls a variable that it adds."""


@dataclass(frozen=True, eq=False, repr=False)
class State:
    program: Program
    tree: ast.Module
    previous: "State | None"

    @property
    def size(self) -> int:
        return self.program.size

    def history(self) -> list["State"]:
        states = [self]
        while previous := states[-1].previous:
            states.append(previous)
        return states[::-1]


def shared_length(first: bytes, second: bytes) -> int:
    shortest = min(len(first), len(second))
    return next((at for at in range(shortest) if first[at] != second[at]), shortest)


def _difference(before: bytes, after: bytes) -> tuple[bytes, bytes]:
    start = shared_length(before, after)
    end = shared_length(before[start:][::-1], after[start:][::-1])
    return before[start : len(before) - end], after[start : len(after) - end]


def _with_letters(tree: ast.Module, drafts: set[str], version: Version) -> ast.Module:
    facts = Facts(tree, version)
    letters = dict(zip(sorted(drafts), facts.fresh_names(), strict=False))
    names = {variable: letters[variable.name] for variable in facts.variables if variable.name in letters}
    return apply(tree, renaming_edit(facts, names))


class Annealer:
    def __init__(
        self, job: Job, auditor: Auditor, inbox: queue.SimpleQueue[Message], send: Callable[[Message], None]
    ) -> None:
        self.job, self.auditor, self.pool, self.inbox, self.send = job, auditor, auditor.pool, inbox, send
        self.random = random.Random(job.seed)
        self.proposer = Proposer(job, self.pool, self.random)
        self.best = self.current = self._state(job.start, None)
        """The best has passed an audit."""
        auditor.choose_quick_tests()
        self.guards = ForcedGuards(job.protection, self.best.tree, job.version, self.pool)
        self.unaudited: State | None = None
        self.rivals: list[Program] = []
        self.banned: set[tuple[bytes, bytes]] = set()
        """Steps that are wrong in a way that no quick test shows, such as dropping a memo."""
        self.proposals = self.improved_at = self.swept_size = 0
        self.forbidden = b""
        self.sifter, self.tied = Sifter(self.pool, job.donors, self.random), 0
        self.pulse_due = self.audit_due = self.sweep_due = self.spent_enumerating = 0.0
        self.began = time.monotonic()

    def _state(self, program: Program, previous: State | None) -> State:
        return State(program, parse_quietly(program.source), previous)

    def run(self) -> None:
        origins = [self.best, *(self._state(program, self.best) for program in self.job.other_starts)]
        self.prune()
        origins[0] = self.current
        exploring_ends = self.began + EXPLORING_SHARE * (self.job.search_ends - time.time())
        for attempt in itertools.count(self.job.seed):
            self.explore(origins[attempt % len(origins)])
            if time.monotonic() > exploring_ends:
                break
        while True:
            self.return_to_best()
            if self.job.use_expressions and self.expression_seconds > 1:
                self.enumerate_expressions()
                self.return_to_best()
            if self.sifter.is_due(self.best.size, time.monotonic() - self.began):
                self.mutate_tokens()
            elif self.random.random() < KICK_SHARE:
                self.kick()
            else:
                self.wander()

    def prune(self) -> None:
        """Where runs are slow, chance may never come to a dead statement, so these are tried in order."""
        while self._take_any(self.proposer.deletions, 1):
            pass

    def mutate_tokens(self) -> None:
        until = time.monotonic() + TOKEN_ROUND_SECONDS
        while time.monotonic() < until:
            room = self.random.choice((0, 0, 1, 2)) * (self.current.size < self.best.size + 3)
            for source in self.sifter.survivors(self.current.program.source, room)[:6]:
                if not syntax_error(source, self.job.version):
                    edit = splice(self.current.tree.body, parse_quietly(source).body)
                    if self.attempt("Change a few tokens", edit, room):
                        break
            self.attend()
        self.descend(1, FEW_OFFERS)

    def explore(self, origin: State) -> None:
        """The first large steps settle a program's shape, and another order of them gives another shape."""
        self.audit()
        self.current = origin
        self.prune()
        self.proposer.is_early = True
        for saving in (self.random.randint(12, 30), self.random.randint(4, 10), 1):
            self.descend(saving, FEW_OFFERS)
        self.cool(1, 4 * self.current.size)
        self.proposer.is_early = False
        self.descend(1, FEW_OFFERS)

    def return_to_best(self) -> None:
        self.audit()
        self.adopt_rival()
        self.current = self.best
        if self.best.size != self.swept_size and time.monotonic() > self.sweep_due:
            started = time.monotonic()
            self.prune()
            self.descend(1)
            self.audit()
            self.current, self.swept_size = self.best, self.best.size
            self.sweep_due = time.monotonic() + 3 * (time.monotonic() - started)
        self.attend()

    def wander(self) -> None:
        self.cool(self.random.choice(TEMPERATURES), PROPOSALS_PER_BYTE * (self.best.size + 20))
        self.descend(1, FEW_OFFERS)

    def kick(self) -> None:
        """Takes tricks that cost more than annealing would pay, and sees whether they open a way down."""
        for _ in range(KICKS_PER_ROUND):
            if self.unaudited and self.unaudited.size < self.best.size:
                self.audit()
            self.current = origin = self.unaudited or self.best
            for _ in range(200):
                proposal = self.proposer.draw_trick(origin.tree)
                if proposal and self.attempt(*proposal, LARGEST_KICK, at_least=2):
                    break
            self.forbidden = origin.program.source
            self.cool(0.5, PROPOSALS_PER_KICK, focus=0.8)
            self.descend(1, FEW_OFFERS)
            self.forbidden = b""

    @property
    def expression_seconds(self) -> float:
        return EXPRESSION_SHARE * (time.monotonic() - self.began) - self.spent_enumerating

    def enumerate_expressions(self) -> None:
        started = time.monotonic()
        deadline = started + min(self.expression_seconds, 3)
        while time.monotonic() < deadline:
            found = self.proposer.shorter_expressions(self.current.tree, deadline)
            if not any(self.attempt(step, edit, -1) for step, edit in found):
                break
        self.spent_enumerating += time.monotonic() - started

    def cool(self, temperature: float, proposals: int, focus: float = 0.3) -> None:
        decay = (FINAL_TEMPERATURE / temperature) ** (1 / proposals)
        for _ in range(proposals):
            temperature *= decay
            allowance = -temperature * math.log(1 - self.random.random())
            if proposal := self.proposer.draw(self.current.tree, focus):
                self.attempt(*proposal, allowance)
            self.attend()

    def descend(self, saving: int, offers: int = MOST_OFFERS) -> None:
        """Goes through the whole catalogue, trying up to so many offers of each rewrite, until none saves."""
        sources = self.proposer.sources(offers)
        fruitless = 0
        for source in itertools.cycle(sources):
            fruitless += 1
            while self._take_any(source, saving):
                fruitless = 0
            if fruitless >= len(sources):
                return

    def _take_any(self, source: Callable[[ast.Module], list[Proposal]], saving: int) -> bool:
        self.attend()
        state = self.current
        for step, edit in source(state.tree):
            self.attempt(step, edit, -saving)
            self.attend()
            if self.current is not state:
                return self.current.previous is state
        return False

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
        self.current = State(before.after(step, source, size), tree, self.current)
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
        self.send(Pulse(self.proposals + self.sifter.proposals, is_exhausted, tuple(FAILURES)))

    def receive(self, message: Message) -> None:
        match message:
            case Program():
                self.rivals.append(message)
            case MoreTests(tests):
                self.auditor.others += tests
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
        if not self.auditor.learn(killer, sound, unsound):
            self.banned.add(_difference(sound, unsound))
        return right

    def adopt_rival(self) -> None:
        rivals, self.rivals = self.rivals, []
        for rival in sorted(rivals, key=lambda program: program.size)[:3]:
            if rival.size < self.best.size and not self.auditor.first_killer(rival.source):
                self.best = self._state(rival, self.best)
                self.improved_at = self.proposals
