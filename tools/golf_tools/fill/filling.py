"""The search for one template: the scheduler gives its routes their turns, and what they offer is tried."""

import math
from collections.abc import Iterator

from ..sources.scheduler import Scheduler
from ..synthesis.threads import Threads
from ..trials.evidence import Evidence
from ..trials.tester import Tester
from .attempts import Attempts, Solution
from .learning import STUDY_WORK, Learner, require_syntax
from .magic import LONGEST_PLAIN, GivenSkeleton, Means, OwnSkeletons
from .progress import Progress
from .routes import PATIENCE, AnyValues, Blind, Formulas, Route, Texts
from .template import Template

_LATER_SHARE, _HEAD_START = 0.2, 15_000
"""Where numbers will do, values of any type get less after their head start: formulas are far quicker."""
_REUSING_SHARE, _REUSING_WORK = 3, 4000


class Filling:
    """At any moment, `best` and the routes say what has come of it."""

    def __init__(
        self,
        template: Template,
        evidence: Evidence,
        tester: Tester,
        threads: Threads,
        earlier: Progress,
        *,
        floats: bool = False,
    ) -> None:
        require_syntax(template, evidence, tester)
        self.template, self.evidence, self.earlier = template, evidence, earlier
        self._tester, self._threads, self._floats = tester, threads, floats
        self.best: Solution | None = None
        self.attempts = Attempts(template, evidence, tester)
        self.work = 0.0
        self._found_at, self._patience = 0.0, math.inf
        self._means = Means(template, evidence, tester, threads, self._room)
        self.learner: Learner | None = None
        self.formulas: list[Formulas] = []
        """The first makes no guesses."""
        self.magic, self.blind = GivenSkeleton(self._means, earlier.digits), Blind(template)
        self.values = AnyValues(template, tester, self._room)
        self._scheduler = Scheduler()
        self._routes = [self.magic, self.values, self.blind, Route(self._studying(), is_owed=True)]

    def _cost_of(self, source: bytes) -> int:
        return len(source) - len(self.template.source) + 2 * len(self.template.holes)

    @property
    def cost(self) -> float:
        """What the holes take in the best find, or in the program as it came."""
        if self.best:
            return self._cost_of(self.best.source)
        original = self.template.original
        return self._cost_of(self.template.with_texts([original])) if original else math.inf

    def _room(self) -> float:
        return self.cost - 1

    @property
    def tried(self) -> int:
        return self.values.tried + sum(hole.tally.tried for route in self.formulas for hole in route.holes)

    def take_turn(self) -> bool:
        """False once there is nothing more that is worth a try."""
        routes = [route for route in self._routes if route.total < self.cost]
        # A route with poor odds is not worth the whole wait.
        odds = min(1, max((route.share for route in routes), default=0))
        if self.work - self._found_at > odds * self._patience:
            routes = [route for route in routes if route.is_owed]
        if not routes:
            return False
        route, work = self._scheduler.pick(routes), self._tester.work
        before = work.done
        work.add(1)
        if (texts := next(route.steps, ())) == ():
            self._routes.remove(route)
        elif texts and self._cost_of(source := self.template.with_texts(texts)) < self.cost:
            outcome = self.attempts.tried(texts)
            if isinstance(outcome, Solution):
                self._keep(outcome, route)
            elif (
                outcome
                and route in self.formulas
                and self.learner
                and self.learner.reaches_a_new_hole(outcome)
            ):
                self._routes = [each for each in self._routes if each not in self.formulas]
                self._routes.append(Route(self._studying(), is_owed=True))
            elif outcome:
                route.learn(source, outcome)
        self._scheduler.charge(route, work.done - before)
        self.work += work.done - before
        if self.work > _HEAD_START and self.learner and self.learner.certain_rows:
            self.values.share = min(self.values.share, _LATER_SHARE)
        return True

    def _keep(self, solution: Solution, route: Route) -> None:
        self.best, self._found_at = solution, self.work
        self._patience = max(route.patience if self.cost > LONGEST_PLAIN else PATIENCE, self.work / 4)
        if route is self.magic and self.magic.wants_table:
            self._routes = [route]
        elif len(solution.texts) == 1 and self.cost > LONGEST_PLAIN:
            self._routes.append(Route(self._reusing(solution), _REUSING_SHARE))

    def _reusing(self, solution: Solution) -> Iterator[Texts | None]:
        """A long find often holds most of a shorter one, which the other routes would come to far later."""
        for texts in self._tester.work.budget(_REUSING_WORK).over(self.values.from_parts_of(*solution.texts)):
            yield texts
            if self.best is not solution:
                return

    def _studying(self) -> Iterator[None]:
        """Learns which values the oracle accepts, and then opens the routes that need to know."""
        template, tester = self.template, self._tester
        self.learner = learner = Learner(template, self.evidence, tester, self._floats)
        self.formulas = []
        for _ in learner.study(STUDY_WORK):
            yield None
            if self.best and self.work - self._found_at > PATIENCE:
                break
        if learner.has_weak_rows:
            yield from learner.study_widely()
        self._found_at = self.work
        for guessing in (False, True) if learner.has_guesses else (False,):
            self.formulas.append(
                Formulas(learner, tester, self._threads, self._room, guessing, self.earlier.lengths)
            )
        self._routes += self.formulas
        # A table can be made to fit any few samples, which says nothing of the hidden tests.
        if (
            len(template.holes) == 1
            and self.evidence.can_vouch
            and not (self.magic.wants_table or self.magic.is_solved)
        ):
            self._routes.append(OwnSkeletons(self._means))

    @property
    def progress(self) -> Progress:
        lengths = self.earlier.lengths
        for route in self.formulas[:1]:
            if len(lengths) == 1:
                lengths = [int(min(route.exhausted, self.cost - 1))]
            else:
                lengths = [
                    min(least - 1, hole.tally.exhausted)
                    for least, hole in zip(route.shortest, route.holes, strict=True)
                ]
        return Progress(lengths, self.magic.swept_digits)
