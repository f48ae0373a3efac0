"""Simulated annealing over programs that pass the tests. It knows no particular rewrite.

Each round leaves from the best program so far, wanders while it cools, and ends with a greedy descent.
"""

import ast
import itertools
import math
import queue
import random
import time
from collections.abc import Callable

from golf_harness.running.syntax import parse_quietly, syntax_error

from ..rewrites.toolkit import splice
from ..syntax.trees import parents_of, walk
from .audit import Auditor
from .messages import Job, Message
from .proposals import MOST_OFFERS, Proposal, Proposer
from .tokens import Sifter
from .walker import State, Walker

TEMPERATURES = (0.5, 0.8, 1.2, 1.8, 2.6)
"""In bytes: a step that adds so many is taken about one time in three."""
FINAL_TEMPERATURE = 0.25
PROPOSALS_PER_BYTE = 25
EXPLORING_SHARE = 0.15
FEW_OFFERS = 6
LONG_PROGRAM = 500
PROMISING = 1.6
"""A draft up to so many times the best size is explored."""
KICK_SHARE = 0.35
KICKS_PER_ROUND = 5
PROPOSALS_PER_KICK = 400
LARGEST_KICK = 40
EXPRESSION_SHARE = 0.15
TOKEN_ROUND_SECONDS = 0.7


class Annealer(Walker):
    def __init__(
        self, job: Job, auditor: Auditor, inbox: queue.SimpleQueue[Message], send: Callable[[Message], None]
    ) -> None:
        super().__init__(job, auditor, inbox, send)
        self.random = random.Random(job.seed)
        self.proposer = Proposer(job, self.pool, self.random)
        self.sifter = Sifter(self.pool, job.donors, self.random)
        self.swept_size = 0
        self.sweep_due = self.spent_enumerating = 0.0
        self.began = time.monotonic()

    def run(self) -> None:
        origins = [self.best, *(self._state(program, self.best) for program in self.job.other_starts)]
        self.prune()
        if self.current.size > LONG_PROGRAM:
            self.reduce()
        origins[0] = self.current
        exploring_ends = self.began + EXPLORING_SHARE * (self.job.search_ends - time.time())
        for attempt in itertools.count(self.job.seed):
            self.explore(origins[attempt % len(origins)])
            if time.monotonic() > exploring_ends or (self.drafts and 2 * self.best.size < origins[0].size):
                break
        while True:
            while self.drafts:
                if (draft := self.drafts.pop()).size < PROMISING * self.best.size:
                    self.explore(draft)
                    self.wander()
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

    def reduce(self) -> None:
        """Visits each part once and goes on after a gain, since chance is slow on a long program."""
        if self.job.use_expressions:
            for node, (step, edit) in self.proposer.equals(self.current.tree):
                if node in parents_of(self.current.tree):
                    self.attempt(step, edit, -1)
                    self.attend()
            self.prune()
        for part in walk(self.current.tree)[1:]:
            if part in parents_of(self.current.tree):
                any(
                    self.attempt(step, edit, -1) for step, edit in self.proposer.cuts(self.current.tree, part)
                )
                self.attend()

    def mutate_tokens(self) -> None:
        until = time.monotonic() + TOKEN_ROUND_SECONDS
        while time.monotonic() < until:
            room = self.random.choice((0, 0, 1, 2)) * (self.current.size < self.best.size + 3)
            for source in self.sifter.survivors(self.current.program.source, room)[:6]:
                if not syntax_error(source, self.job.version):
                    edit = splice(self.current.tree.body, parse_quietly(source).body)
                    if self.attempt("Change a few tokens", edit, room):
                        break
            self.sifted = self.sifter.proposals
            self.attend()
        self.descend(1, FEW_OFFERS)

    def explore(self, origin: State) -> None:
        """The first large steps settle a program's shape, and another order of them gives another shape."""
        self.audit()
        self.leave_from(origin)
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
        self.leave_from(self.best)
        if self.best.size != self.swept_size and time.monotonic() > self.sweep_due:
            started = time.monotonic()
            self.prune()
            self.reduce()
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
        size = self.current.size
        decay = (FINAL_TEMPERATURE / temperature) ** (1 / proposals)
        for _ in range(proposals):
            if self.current.size < size / 2:  # the round was measured out for another program
                return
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
