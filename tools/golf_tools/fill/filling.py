"""Tries the candidates for all the holes together, in order of total length, until one is confirmed."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from golf_harness.running.deadline import NEVER, Deadline, OutOfTimeError

from ..synthesis.kernel.bank import MEMORY
from ..synthesis.solver import HoleSolver
from ..synthesis.threads import Threads
from ..trials.evidence import Evidence, Test
from ..trials.tester import Tester
from .learning import Learner
from .magic import Magic
from .progress import Bookmark, Progress
from .template import Template

_STUDY_SHARE = 0.12
_PATIENCE = 20
_GROWTH = 6
"""About how many times longer each length takes than the last."""
_SECOND_OPINION = 3
"""Seconds that the search without guesses may go on looking for something shorter than a guess gave."""
_SECONDS_BEFORE_MAGIC = 2
_LONGEST_QUICK = 9
_WORTH_RESUMING = 2
_LONGEST_PLAIN = 6
"""A formula no longer than this leaves a large constant or a table no chance worth the time."""
LONGEST = 40
_FEWEST_DRAWN, _UNSEEN_SECONDS = 4000, 3

Texts = tuple[str, ...]


@dataclass(frozen=True)
class Solution:
    source: bytes
    texts: Texts
    basis: str


class _NewHoleError(Exception):
    """A test reaches a hole that scouting did not, so its variables are yet to be found."""


class Route:
    """One search over all the holes, on the certain rows alone or on the guessed ones too."""

    def __init__(self, learner: Learner, threads: Threads, guessing: bool, exhausted: Sequence[int]) -> None:
        judge = learner.evidence.judge
        memory = MEMORY // len(learner.holes) // (1 + learner.has_guesses)
        python2 = judge.pythons[0].language < (3, 0)
        self.holes = [
            HoleSolver(
                constraints, hole.place, threads, judge.inputs.seed, memory, guessing, python2, done + 1
            )
            for constraints, hole, done in zip(learner.holes, learner.template.holes, exhausted, strict=True)
        ]
        self.shortest = [done + 1 for done in exhausted]
        """For each hole, the least length not ruled out."""
        self.total = sum(self.shortest)
        self.seconds = 0.0
        self.next_step = 0.0
        """Estimated seconds. A whole length may be one step, which no other route can cut in on."""
        self.steps = self._steps()

    def _steps(self) -> Iterator[Texts | None]:
        """None between lengths, where another route may take a turn."""
        while self.total <= LONGEST * len(self.holes):
            for at, hole in enumerate(self.holes):
                while next(hole.of_length(self.shortest[at]), None) is None:
                    self.shortest[at] += 1
                    self.total = max(self.total, sum(self.shortest))
                    yield None
            slack = self.total - sum(self.shortest)
            for extra in itertools.combinations_with_replacement(range(len(self.holes)), slack):
                yield from self._product([least + extra.count(at) for at, least in enumerate(self.shortest)])
            self.total += 1
            yield None

    def _product(self, lengths: Sequence[int], chosen: Texts = ()) -> Iterator[Texts]:
        at = len(chosen)
        if at == len(lengths):
            yield chosen
            return
        for expression in self.holes[at].of_length(lengths[at]):
            is_empty = True
            for texts in self._product(lengths, (*chosen, expression.text)):
                is_empty = False
                yield texts
                if not self.holes[at].fits(expression):
                    break
            if is_empty:
                return

    @property
    def exhausted(self) -> int:
        """The total length up to which everything was tried."""
        gaps = [hole.tally.exhausted for hole in self.holes if hole.tally.exhausted < hole.tally.length - 1]
        return min([self.total - 1, *gaps])


class Filling:
    """After `run`, or an interruption of it, `best` and `routes` say what came of it."""

    def __init__(
        self,
        template: Template,
        evidence: Evidence,
        tester: Tester,
        seconds: float,
        *,
        floats: bool = False,
        show: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.template, self.evidence, self.tester = template, evidence, tester
        tester.add(evidence.first)
        tester.tests[:] = evidence.first
        self._seconds, self.deadline = seconds, Deadline.after(seconds)
        self.best: Solution | None = None
        self.learner: Learner | None = None
        self.routes: list[Route] = []
        """The first makes no guesses."""
        self.runs = 0
        self._floats = floats
        self._threads = Threads(self.deadline, tick=lambda: show(self._status()))
        self._wasted = 0.0
        self._route: Route | None = None
        self.magic = Magic(
            template, evidence, tester, self.deadline, lambda: self.cost - 1, self._attempt, show
        )
        self._has_tried_magic = False
        self.bookmark = Bookmark(evidence.judge, template, floats)
        self.magic.swept_digits = self.bookmark.earlier.digits

    @property
    def cost(self) -> float:
        """What the holes take in the best find."""
        holes = 2 * len(self.template.holes)
        return len(self.best.source) - len(self.template.source) + holes if self.best else math.inf

    @property
    def tried(self) -> int:
        return sum(hole.tally.tried for route in self.routes for hole in route.holes)

    def _status(self) -> str:
        if self._route is None:
            return "learning which values the oracle accepts"
        lengths = "+".join(str(hole.tally.length) for hole in self._route.holes)
        forecast = f" (about {self._route.next_step:.0f} s)" * (self._route.next_step >= 1)
        return f"length {lengths}{forecast}: {self.tried:,} expressions, {self.runs:,} programs run"

    def run(self) -> Solution | None:
        try:
            with contextlib.suppress(OutOfTimeError):
                for _ in range(0 if self.magic.wants_table else len(self.template.holes) + 1):
                    with contextlib.suppress(_NewHoleError):
                        self._search()
                        break
            if self.cost > _LONGEST_PLAIN:
                self._try_magic(is_last_hope=not self.best)
        finally:
            if self.deadline.spent > _WORTH_RESUMING:
                self.bookmark.keep(self._progress())
        return self.best

    def _progress(self) -> Progress:
        lengths = self.bookmark.earlier.lengths
        for route in self.routes[:1]:
            if len(lengths) == 1:
                lengths = [int(min(route.exhausted, self.cost - 1))]
            else:
                lengths = [
                    min(least - 1, hole.tally.exhausted)
                    for least, hole in zip(route.shortest, route.holes, strict=True)
                ]
        return Progress(lengths, self.magic.swept_digits)

    def _try_magic(self, is_last_hope: bool = False) -> None:
        if not self._has_tried_magic:
            self._has_tried_magic, before = True, self.best
            self.magic.run(is_last_hope)
            if self.best is not before and self.magic.is_prompted:
                self._threads.deadline = self.deadline.within(self._seconds / 6)

    def _search(self) -> None:
        self.learner = learner = Learner(
            self.template, self.evidence, self.tester, self._threads, self._floats
        )
        learner.study(max(1, _STUDY_SHARE * min(self._seconds, 120)))
        self.routes = [
            Route(learner, self._threads, each, self.bookmark.earlier.lengths)
            for each in (False, True)[: 1 + learner.has_guesses]
        ]
        active = list(self.routes)
        while active and not any(constraints.conflict for constraints in learner.holes):
            self._route = route = min(active, key=lambda route: route.seconds + route.next_step)
            is_long = (
                route.seconds + route.next_step > _SECONDS_BEFORE_MAGIC
                or max(route.shortest) > _LONGEST_QUICK
            )
            if is_long and not self.best:
                self._try_magic()
            if not self.best:
                self._threads.deadline = self.deadline
            self._threads.check_time()
            watch = Deadline()
            texts = next(route.steps, ())
            before = self.best
            if texts and (failure := self._attempt(texts)):
                if learner.reaches_a_new_hole(failure):
                    raise _NewHoleError
                self._learn(learner, self.template.with_texts(texts), failure)
            if self.best is not before:
                self._threads.deadline = self._threads.deadline.within(_SECOND_OPINION)
            route.seconds += (spent := watch.spent)
            route.next_step = 0 if texts else _GROWTH * spent
            if texts == ():
                active.remove(route)
            active = [route for route in active if route.total < self.cost]

    def _attempt(self, texts: Texts) -> Test | None:
        """Keeps a filling that is confirmed, or returns the input that refutes it."""
        source = self.template.with_texts(texts)
        if self.tester.has_failed(source) or (self.best and len(source) >= len(self.best.source)):
            return None
        self.runs += 1
        failure = self._refuter(source, 0.005 + 5 * (self.learner.usual_seconds if self.learner else 0.01))
        outcome = failure or self._confirmed(source, texts)
        if isinstance(outcome, Solution):
            self.best = self._unbracketed(outcome)
            return None
        self.tester.remember(source, False)
        return outcome

    def _confirmed(self, source: bytes, texts: Texts) -> Solution | Test | None:
        """The check comes on top of the budget. An input that refutes the filling joins the quick tests."""
        evidence, tester = self.evidence, self.tester
        tester.add(evidence.judged)
        failure = tester.audit(source)
        drawing = self.deadline.later(_UNSEEN_SECONDS).within(2 * _UNSEEN_SECONDS)
        while not (failure or evidence.is_dry or drawing.has_passed) and len(evidence.drawn) < _FEWEST_DRAWN:
            tester.add(unseen := evidence.draw(500, drawing))
            failure = next(
                (tester.narrowed(source, test) for test in unseen if not tester.passes(source, test)), None
            )
        if not failure:
            if confirmation := tester.confirm(source, evidence.judge, NEVER):
                drawn = f"{len(evidence.drawn):,} drawn cases" if evidence.drawn else ""
                return Solution(source, texts, drawn or confirmation.basis)
            failure = confirmation.failure
        if failure:
            tester.learn(failure, None)
        return failure

    def _learn(self, learner: Learner, source: bytes, test: Test) -> None:
        """Tests that yield nothing certain get only a small share of the time."""
        watch, known = Deadline(), learner.certain_rows
        if self._wasted < 0.5 + _STUDY_SHARE * self.deadline.spent:
            learner.learn(self.tester.narrowed(source, test))
            self._wasted += watch.spent if learner.certain_rows == known else 0

    def _refuter(self, source: bytes, seconds: float) -> Test | None:
        return self.tester.refuter(source, seconds, _PATIENCE * seconds)

    def _unbracketed(self, solution: Solution) -> Solution:
        """Brackets that the grammar demands may make no difference to the value: `a*(b*c)`."""
        for at, text in enumerate(solution.texts):
            if text.startswith("(") and text.endswith(")"):
                texts = (*solution.texts[:at], text[1:-1], *solution.texts[at + 1 :])
                source = self.template.with_texts(texts)
                is_promising = (
                    not self.deadline.has_passed
                    and len(source) < len(solution.source)
                    and not self._refuter(source, 1)
                )
                if is_promising and isinstance(shorter := self._confirmed(source, texts), Solution):
                    solution = shorter
        return solution
