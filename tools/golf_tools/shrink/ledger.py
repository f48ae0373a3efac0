"""Which of the workers' finds are refuted, which still stand, and which is confirmed."""

import itertools
import math
import time

from golf_harness import ProblemError
from golf_harness.problem.metric import Metric

from ..minify import minify
from ..trials.budget import in_time
from ..trials.evidence import Evidence
from ..trials.pool import Test
from .messages import Killer, Program
from .start import Start, WrongStartError
from .workers import WorkerPool


class Ledger:
    """`confirmed` can be read at any moment, such as after Ctrl-C."""

    def __init__(self, evidence: Evidence, start: Start, workers: WorkerPool, metric: Metric) -> None:
        self._metric = metric
        self._evidence, self._start, self._workers = evidence, start, workers
        self.original = self.confirmed = Program(start.source, self._metric.size(start.source), {})
        self.basis = ""
        """What `confirmed` has passed. Empty while it is merely the start, or that minified."""
        self.unrefuted: list[Program] = []
        self.refuting_seconds = self.confirming_seconds = 0.0
        self._examined: set[bytes] = set()
        self._killers: list[Test] = []
        self._superseded: list[tuple[Program, str]] = [(self.original, "")]

    def minify_start(self) -> None:
        self.confirmed = self._minified(self.original)
        self._evidence.trusted.add(self.confirmed.source)

    def widen(self, until: float) -> None:
        """A search tries so many programs that it finds those wrong on one case in thousands."""
        if tests := self._evidence.widen(until):
            if failure := self._evidence.first_failure(self.confirmed.source, tests):
                self._spread(self._evidence.learn(self.confirmed.source, failure))
            else:
                self.basis = self._evidence.basis(self.confirmed.source)

    @property
    def best_size(self) -> int:
        """Of the programs not yet shown to be wrong."""
        waiting = (program for program in self._workers.found if program.source not in self._examined)
        return min(program.size for program in (self.confirmed, *self.unrefuted, *waiting))

    def _minified(self, program: Program) -> Program:
        try:
            minified = minify(
                program.source,
                self._start.python,
                seconds=max(1, self._evidence.budget.seconds / 8),
                kept=self._evidence.judge.driver.kept,
                metric=self._metric,
                compare=False,
            )
        except ProblemError:
            return program
        size = self._metric.size(minified.source)
        steps = dict(program.steps)
        for name, saved in minified.steps:
            steps[name] = steps.get(name, 0) + saved
        return Program(minified.source, size, steps, program.examples) if size < program.size else program

    def confirm_start(self) -> None:
        """For when the search found nothing, or did not run."""
        self._evidence.pool.seconds = max(
            self._evidence.pool.seconds, self._evidence.judge.inputs.seconds_each
        )
        for program in [self.confirmed] * (self.confirmed is not self.original) + [self.original]:
            if confirmation := self._evidence.confirm(program.source):
                self.confirmed, self.basis = program, confirmation.basis
                return
            if confirmation.failure:
                self._start.require_passes(confirmation.failure)
        # The start failed once and then passed the same input, so let the judge say what it makes of it.
        results = confirmation.results or (
            self._evidence.judge.check(self.original.source, self._start.python, any_size=True),
        )
        if not results[-1]:
            raise WrongStartError(results[-1])
        self.confirmed, self.basis = self.original, results[-1].detail

    def refute_best(self) -> bool | None:
        """Whether the shortest program not yet examined stands up to the unseen cases, if there is one."""
        record = self.unrefuted[-1].size if self.unrefuted else math.inf
        for program in sorted(self._workers.found, key=lambda program: program.size):
            if program.size >= record:
                break
            if program.source in self._examined:
                continue
            self._examined.add(program.source)
            if not all(
                self._evidence.pool.passes(program.source, killer) for killer in reversed(self._killers)
            ):
                continue
            started = time.monotonic()
            if failure := self._evidence.refute(program.source):
                self._spread(failure)
                return False
            spent = time.monotonic() - started
            self.refuting_seconds = min(spent, 2 * self.refuting_seconds or 1)  # the first one draws too
            self.unrefuted.append(program)
            return True
        return None

    def _spread(self, killer: Test) -> None:
        self._start.require_passes(killer)
        self._killers.append(killer)
        self._workers.tell(Killer(killer))
        while self.unrefuted and self._evidence.first_failure(self.unrefuted[-1].source, [killer]):
            self.unrefuted.pop()
        while self._superseded and self._evidence.first_failure(self.confirmed.source, [killer]):
            self.confirmed, self.basis = self._superseded.pop()

    def ties(self, count: int, until: float) -> list[bytes]:
        """Other confirmed programs that are as short."""
        found = (each.source for each in self._workers.found if each.size == self.confirmed.size)
        others = in_time([each for each in dict.fromkeys(found) if each != self.confirmed.source], until)
        return list(itertools.islice(filter(self._evidence.confirm, others), count))

    def confirm_best(self) -> bool:
        found = self.unrefuted[-1]
        polished = self._minified(found)
        if polished.size >= self.confirmed.size:
            return True
        for program in [polished] * (polished is not found) + [found] * (found.size < self.confirmed.size):
            started = time.monotonic()
            confirmation = self._evidence.confirm(program.source)
            if confirmation and confirmation.seconds <= self._start.allowed_seconds:
                self.confirming_seconds = time.monotonic() - started
                self._superseded.append((self.confirmed, self.basis))
                self.confirmed, self.basis = program, confirmation.basis
                return True
            if confirmation.failure:
                self._spread(confirmation.failure)
        self.unrefuted = [program for program in self.unrefuted if program is not found]
        return False
