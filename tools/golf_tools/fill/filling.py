"""Tries the candidates for all the holes together, in order of total length, until one is confirmed."""

import contextlib
import itertools
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ..synthesis.solver import Candidates
from ..synthesis.threads import OutOfTimeError, Workers
from ..testing.evidence import Confirmation, Evidence, Test
from .learning import Knowledge
from .template import Template

_STUDY_SHARE = 0.12
_PATIENCE = 20
_GROWTH = 6
"""About how many times longer each length takes than the last."""
_SECOND_OPINION = 3
"""Seconds that the search without guesses may go on looking for something shorter than a guess gave."""
LONGEST = 40

Texts = tuple[str, ...]


@dataclass(frozen=True)
class Solution:
    source: bytes
    texts: Texts
    confirmation: Confirmation


class _NewHoleError(Exception):
    """A test reaches a hole that scouting did not, so its variables are yet to be found."""


class Route:
    """One search over all the holes, on the certain rows alone or on the guessed ones too."""

    def __init__(self, knowledge: Knowledge, workers: Workers, guessing: bool) -> None:
        self.holes = [Candidates(knowledge, at, workers, guessing) for at in range(len(knowledge.holes))]
        self.shortest = [1] * len(self.holes)
        """For each hole, the least length not ruled out."""
        self.total = len(self.holes)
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
        seconds: float,
        *,
        floats: bool = False,
        show: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.template, self.evidence = template, evidence
        self.best: Solution | None = None
        self.knowledge: Knowledge | None = None
        self.routes: list[Route] = []
        """The first makes no guesses."""
        self.runs = 0
        self._seconds, self._floats = seconds, floats
        self._workers = Workers(time.monotonic() + seconds, tick=lambda: show(self._status()))
        self._rejected: set[Texts] = set()
        self._killers: list[Test] = []
        self._heavy: set[Test] = set()
        self._wasted = 0.0
        self._route: Route | None = None
        self._began = time.monotonic()

    @property
    def tried(self) -> int:
        return sum(hole.tally.tried for route in self.routes for hole in route.holes)

    def _status(self) -> str:
        if self._route is None:
            return "learning which values the oracle accepts"
        lengths = "+".join(str(hole.tally.length) for hole in self._route.holes)
        return f"length {lengths}: {self.tried:,} expressions, {self.runs:,} programs run"

    def run(self) -> Solution | None:
        with contextlib.suppress(OutOfTimeError):
            for _ in range(len(self.template.holes) + 1):
                with contextlib.suppress(_NewHoleError):
                    self._search()
                    break
        return self.best

    def _search(self) -> None:
        self.knowledge = knowledge = Knowledge(self.template, self.evidence, self._workers, self._floats)
        knowledge.study(max(1, _STUDY_SHARE * min(self._seconds, 120)))
        self._killers = sorted(self.evidence.tests, key=lambda test: len(test.text))
        self.routes = [
            Route(knowledge, self._workers, each) for each in (False, True)[: 1 + knowledge.has_guesses]
        ]
        active = list(self.routes)
        while active and not any(facts.conflict for facts in knowledge.holes):
            self._route = route = min(active, key=lambda route: route.seconds + route.next_step)
            self._workers.check_time()
            started = time.monotonic()
            texts = next(route.steps, ())
            if texts and (solution := self._attempt(knowledge, texts)):
                self.best = solution
                self._workers.deadline = min(self._workers.deadline, time.monotonic() + _SECOND_OPINION)
            route.seconds += (spent := time.monotonic() - started)
            route.next_step = 0 if texts else _GROWTH * spent
            if texts == ():
                active.remove(route)
            if self.best:
                cost = len(self.best.source) - len(self.template.source) + 2 * len(self.template.holes)
                active = [route for route in active if route.total < cost]

    def _attempt(self, knowledge: Knowledge, texts: Texts) -> Solution | None:
        if texts in self._rejected:
            return None
        source = self.template.with_texts(texts)
        self.runs += 1
        failure = self._screen(source, 0.005 + 5 * knowledge.usual_seconds)
        if failure is None:
            if confirmation := self.evidence.confirm(source):
                return self._unbracketed(Solution(source, texts, confirmation))
            if failure := confirmation.failure:
                self._heavy.add(failure)
                self._killers = [failure, *(test for test in self._killers if test != failure)]
        self._rejected.add(texts)
        if failure:
            if knowledge.reaches_a_new_hole(failure):
                raise _NewHoleError
            self._learn(knowledge, source, failure)
        return None

    def _learn(self, knowledge: Knowledge, source: bytes, test: Test) -> None:
        """Tests that yield nothing certain get only a small share of the time."""
        started, known = time.monotonic(), knowledge.certain_rows
        if self._wasted < 0.5 + _STUDY_SHARE * (started - self._began):
            if len(test.item.cases) > 1:
                test = self.evidence.refute(source) or test  # cut down to the case that is to blame
            knowledge.learn(test)
            self._wasted += (time.monotonic() - started) * (knowledge.certain_rows == known)

    def _screen(self, source: bytes, seconds: float) -> Test | None:
        """Many wrong candidates hang, so one gets more time only if that is all that stands in its way."""
        config, cases = self.evidence.config, self.evidence.judge.cases
        slow: list[Test] = []
        for number, test in enumerate(self._killers):
            outcome = self.evidence.screen.run(source, test.text, min(seconds, config.time))
            if outcome.seconds == math.inf:
                slow.append(test)
                if 2 * len(slow) > number + 2:
                    return slow[0]
            elif not test.accepts(outcome, config, cases):
                self._killers.insert(0, self._killers.pop(number))
                return test
        patience = min(_PATIENCE * seconds, config.time)
        for test in slow:
            if not self.evidence.passes(source, test, None if test in self._heavy else patience):
                return test
        return None

    def _unbracketed(self, solution: Solution) -> Solution:
        """Brackets that the grammar demands may make no difference to the value: `a*(b*c)`."""
        for at, text in enumerate(solution.texts):
            if text.startswith("(") and text.endswith(")"):
                texts = (*solution.texts[:at], text[1:-1], *solution.texts[at + 1 :])
                source = self.template.with_texts(texts)
                is_promising = len(source) < len(solution.source) and not self._screen(source, 1)
                if is_promising and (confirmation := self.evidence.confirm(source)):
                    solution = Solution(source, texts, confirmation)
        return solution
