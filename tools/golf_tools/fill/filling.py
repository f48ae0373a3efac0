"""Gives the routes and the search for constants their turns, and confirms what they find."""

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from golf_harness.running.deadline import NEVER, Deadline, OutOfTimeError

from ..synthesis.search import GROWTH
from ..synthesis.threads import Threads
from ..trials.evidence import Evidence, Test
from ..trials.tester import Tester
from .learning import Learner
from .magic import Magic
from .progress import Bookmark, Progress
from .routes import LONGEST, AnyValues, Formulas, Route, Texts
from .template import Template

_STUDY_SHARE = 0.12
_GLANCE_SECONDS = 0.3
"""For short expressions of any type, before time goes into learning which numbers would do."""
_HEAD_START, _LATER_SHARE = 2, 0.2
"""After so many seconds they get less of the time, if numbers are known to do: formulas are far quicker."""
_PATIENCE, _REUSING_SECONDS = 20, 0.5
_LEAST_LINGERING, _LINGERING_SHARE = 1.5, 0.025
"""After a find, the search for something shorter goes on for so many seconds, or so much of the budget."""
_ALWAYS_SEARCHED = 3
"""It never ends before this length, though a few endless loops may use up its time."""
_TABLE_TURNS = ((0.03, 0.01), (0.4, 0.15))
"""When the routes have had so much of the budget, constants and tables that nobody asked for get so much."""
_WORTH_RESUMING = 2
_LONGEST_PLAIN = 6
"""A formula no longer than this leaves a large constant or a table no chance worth the time."""
_GROWING_SECONDS, _FIRST_GROWTH = 2, 0.04


@dataclass(frozen=True)
class Solution:
    source: bytes
    texts: Texts
    basis: str


class _NewHoleError(Exception):
    """A test reaches a hole that scouting did not, so its variables are yet to be found."""


class Filling:
    """After `run`, or an interruption of it, `best` and `routes` say what came of it."""

    def __init__(
        self,
        template: Template,
        evidence: Evidence,
        tester: Tester,
        seconds: float,
        *,
        telling: Sequence[Test] = (),
        floats: bool = False,
        show: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.template, self.evidence, self.tester = template, evidence, tester
        tester.add(evidence.first)
        tester.tests[:] = evidence.first + [test for test in telling if test not in evidence.first]
        self._seconds, self.deadline = seconds, Deadline.after(seconds)
        self.best: Solution | None = None
        self.doubted: tuple[bytes, Texts] | None = None
        """The first filling that only a doubtful input has refuted."""
        self.learner: Learner | None = None
        self.routes: list[Formulas] = []
        """The first makes no guesses."""
        self.values: AnyValues | None = None
        self.runs, self.seconds_taken = 0, 0.0
        self._floats, self._show = floats, show
        self._lingering = NEVER
        self._always_searched = _ALWAYS_SEARCHED * len(template.holes)
        self._threads = Threads(self.deadline, tick=lambda: self._tick(self._status()))
        self._wasted = 0.0
        self._route: Route | None = None
        self._table_turns = list(_TABLE_TURNS)
        self.magic = Magic(template, evidence, tester, self.deadline, self._room, self._attempt, self._tick)
        self.bookmark = Bookmark(evidence.judge, template, floats)
        self.magic.swept_digits = self.bookmark.earlier.digits

    @property
    def cost(self) -> float:
        """What the holes take in the best find, or in the program as it came."""
        template = self.template
        source = (
            self.best.source if self.best else template.original and template.with_texts([template.original])
        )
        return len(source) - len(template.source) + 2 * len(template.holes) if source else math.inf

    def _room(self) -> float:
        return self.cost - 1

    @property
    def tried(self) -> int:
        formulas = sum(hole.tally.tried for route in self.routes for hole in route.holes)
        return formulas + (self.values.tried if self.values else 0)

    def _status(self) -> str:
        if not (self._route and self.routes):
            return "learning which values the oracle accepts"
        lengths = "+".join(str(hole.tally.length) for hole in self.routes[0].holes)
        forecast = f" (about {self.routes[0].next_step:.0f} s)" if self.routes[0].next_step >= 1 else ""
        return f"length {lengths}{forecast}: {self.tried:,} expressions, {self.runs:,} programs run"

    def _tick(self, status: str) -> None:
        self._show(status)
        if not self.routes or self.routes[0].total > min(self._always_searched, self._room()):
            self._lingering.require_time()

    def _linger(self) -> None:
        seconds = max(_LEAST_LINGERING, _LINGERING_SHARE * self._seconds, self.deadline.spent / 4)
        self._lingering = Deadline.after(seconds)

    def run(self) -> Solution | None:
        try:
            self.magic.in_given_shape(self._linger)
            self._lingering = NEVER
            with contextlib.suppress(OutOfTimeError):
                for _ in range(0 if self.best and self.magic.wants_table else len(self.template.holes) + 1):
                    with contextlib.suppress(_NewHoleError):
                        self._search()
                        break
            self._lingering = NEVER
            if not self.best:
                self.magic.unprompted(self.deadline)
            elif len(self._table_turns) == len(_TABLE_TURNS) and self.cost > _LONGEST_PLAIN:
                self.magic.unprompted(self.deadline.within(_TABLE_TURNS[0][1] * self._seconds))
            self._settle_for_the_doubted()
        finally:
            self.seconds_taken = self.deadline.spent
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

    def _search(self) -> None:
        template, tester, earlier = self.template, self.tester, self.bookmark.earlier.lengths
        self.learner = learner = Learner(template, self.evidence, tester, self._threads, self._floats)
        self.values = AnyValues(template, tester, self.deadline, self._room)
        glance = self.deadline.within(_GLANCE_SECONDS * self.values.share)
        while not glance.has_passed and self._step(self.values, learner):
            pass
        self._lingering = NEVER
        seconds = _LEAST_LINGERING / 2 if self.best else max(1, _STUDY_SHARE * min(self._seconds, 120))
        learner.study(seconds)
        if learner.has_weak_rows:
            learner.study_widely(seconds / 2)
            self._always_searched = LONGEST  # a find may be a long stroke of luck
        if self.best:
            self._linger()
        self.routes = [Formulas(learner, self._threads, False, earlier)]
        if learner.has_guesses:
            self.routes.append(Formulas(learner, self._threads, True, earlier))
        every: list[Route] = [*self.routes, self.values]
        active = every
        while active := [route for route in active if route.total < self.cost]:
            lingered, odds = self._lingering.spent, max(route.share for route in active)
            if lingered > odds * (lingered + self._lingering.left):
                return  # a route with poor odds is not worth the whole wait
            if learner.certain_rows and self.values.seconds > _HEAD_START:
                self.values.share = min(self.values.share, _LATER_SHARE)
            self._route = route = min(
                active, key=lambda route: (route.seconds + route.next_step) / route.share
            )
            self._give_tables_their_turn(sum(each.seconds for each in every) + route.next_step / 2)
            self._threads.check_time()
            is_hopeless = route is not self.values and any(known.conflict for known in learner.holes)
            if is_hopeless or not self._step(route, learner):
                active.remove(route)

    def _give_tables_their_turn(self, searched: float) -> None:
        turns, is_lingering = self._table_turns, self._lingering is not NEVER
        if turns and not is_lingering and searched > turns[0][0] * self._seconds:
            self.magic.unprompted(self.deadline.within(max(0.5, turns.pop(0)[1] * self._seconds)))

    def _step(self, route: Route, learner: Learner) -> bool:
        """False at the route's end."""
        for each in self.routes if len(learner.holes) == 1 else ():
            each.holes[0].longest = min(LONGEST, self._room())
        watch, before = Deadline(), self.best
        texts = next(route.steps, ())
        if texts and (failure := self._attempt(texts)):
            if learner.reaches_a_new_hole(failure):
                raise _NewHoleError
            self._learn(learner, self.template.with_texts(texts), failure)
        if self.best is not before:
            self._linger()
            self._reuse_parts()
        route.seconds += watch.spent
        route.next_step = 0 if texts or route is self.values else GROWTH * watch.spent / 2
        return texts != ()

    def _reuse_parts(self) -> None:
        """A long find often holds most of a shorter one, which the routes would come to far later."""
        latest = None
        while self.values and self.best and self.best is not latest and len(self.best.texts) == 1:
            latest = self.best
            if self.cost > _LONGEST_PLAIN:
                for texts in self.deadline.within(_REUSING_SECONDS).over(
                    self.values.from_parts_of(*latest.texts)
                ):
                    if texts:
                        self._attempt(texts)

    def _attempt(self, texts: Texts) -> Test | None:
        """Keeps a filling that is confirmed, or returns the input that refutes it."""
        source = self.template.with_texts(texts)
        cost = len(source) - len(self.template.source) + 2 * len(texts)
        if self.tester.has_failed(source) or cost >= self.cost:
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
        if not (failure := tester.audit(source)):
            confirmation = tester.confirm(source, evidence, NEVER)
            failure = confirmation.failure or next(
                (test for test in self._large if not tester.passes(source, test)), None
            )
            if confirmation and not failure:
                sought = f", after {evidence.sought:,} sought inputs" if evidence.sought else ""
                return Solution(source, texts, confirmation.basis + sought)
        if failure:
            tester.learn(failure, None)
            if failure.is_doubtful and failure.allowed == math.inf and not self.template.original:
                self.doubted = self.doubted or (source, texts)
        return failure

    @cached_property
    def _large(self) -> list[Test]:
        deadline = Deadline.after(_GROWING_SECONDS)
        return self.evidence.large(deadline, _FIRST_GROWTH) + self.evidence.large(deadline)

    def _settle_for_the_doubted(self) -> None:
        """The rest of the template may be what differs on doubtful inputs, and no filling can mend that."""
        if self.doubted and not self.best:
            source, texts = self.doubted
            results = [
                self.evidence.judge.check(source, each, any_size=True, confined=True)
                for each in self.evidence.judge.pythons
            ]
            if all(results):
                self.best = Solution(source, texts, f"{results[0].detail}; golf check shows any doubt")

    def _learn(self, learner: Learner, source: bytes, test: Test) -> None:
        """Tests that yield nothing certain get only a small share of the time."""
        watch, known = Deadline(), learner.certain_rows
        if test.allowed == math.inf and self._wasted < 0.5 + _STUDY_SHARE * self.deadline.spent:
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
