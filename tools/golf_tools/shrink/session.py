"""One run of `golf shrink`. Workers search; this process draws cases and decides what to trust."""

import dataclasses
import time

from golf_harness.judging.judge import Judge
from golf_harness.running.runner import core_count
from golf_harness.running.syntax import parse_quietly

from ..analysis.renaming import rename
from ..syntax.printer import to_source
from ..testing.evidence import Evidence
from .briefing import cover, lone_cases
from .ledger import Ledger
from .messages import Job, MoreTests, Retreat
from .protection import Protection
from .start import Start
from .workers import WorkerPool

COVERAGE_SHARE = 0.3
"""Of the budget: how long to draw inputs for a branch that none has taken."""
WIDENING_SHARE = 0.25
"""Of one core: spent on drawing ever more unseen cases."""
FEWEST_PROPOSALS = 1500
LONGEST_WAIT = 20
"""Seconds past the budget, for those first proposals on a slow or busy machine."""
LAST_CONFIRMATIONS = 3


class Session:
    def __init__(self, judge: Judge, source: bytes, seconds: float, *, use_expressions: bool = True) -> None:
        self.judge = judge
        self.notes: list[str] = []
        self.workers = WorkerPool()
        self._budget, self._use_expressions = seconds, use_expressions
        self._began = time.monotonic()
        self._ends = self._began + seconds
        self._evidence = Evidence(judge)
        self._start = Start(self._evidence, source)
        self.ledger = Ledger(self._evidence, self._start, self.workers)

    @property
    def seconds_left(self) -> float:
        return self._ends - time.monotonic()

    def run(self) -> None:
        with self._evidence, self.workers:
            self._start.vet()
            self.ledger.minify_start()
            if reason := self._start.obstacle():
                self.notes.append(f"Only the rewrites that are always safe were applied: {reason}.")
            else:
                self._search()
                self._finish()
            if not self.ledger.basis:
                self.ledger.confirm_start()

    def _search(self) -> None:
        job, evidence, ledger = self._job(), self._evidence, self.ledger
        self.workers.start(job, core_count())
        self.workers.tell(MoreTests(evidence.judged))
        # A slow start is tried only on the inputs that refute a variant, and at the end.
        if not evidence.is_slow and (failure := evidence.first_failure(self._start.source, evidence.judged)):
            self._start.require_passes(failure)
        refuting_due = confirming_due = widened = 0.0
        while self._goes_on():
            time.sleep(0.05)
            started = time.monotonic()
            if started > confirming_due and ledger.unrefuted and self.seconds_left > 3 * self._reserve():
                program = ledger.unrefuted[-1]
                if not ledger.confirm_best():
                    sound = ledger.unrefuted[-1] if ledger.unrefuted else job.start
                    self.workers.tell(Retreat(program.source, sound))
                confirming_due = time.monotonic() + max(2, 7 * ledger.confirming_seconds)
            elif started > refuting_due and self.seconds_left > self._reserve() + ledger.refuting_seconds:
                is_refuted = ledger.refute_best() is False
                rest = (time.monotonic() - started) * (0.5 if is_refuted else 4)
                refuting_due = time.monotonic() + min(rest, 4 * ledger.refuting_seconds)
            started = time.monotonic()
            is_due = widened < WIDENING_SHARE * (started - self._began)
            if ledger.basis and is_due and ledger.refuting_seconds < self._budget / 40:
                ledger.widen()
                widened += time.monotonic() - started
        self.workers.stop()

    def _goes_on(self) -> bool:
        if self.workers.is_exhausted:
            return False
        has_barely_begun = self.workers.proposals < FEWEST_PROPOSALS and self.seconds_left > -LONGEST_WAIT
        return has_barely_begun or self.seconds_left > self._reserve()

    def _reserve(self) -> float:
        """The time kept for the last confirmation, which has all cores to itself."""
        return min(
            self._budget / 4, self.ledger.refuting_seconds + 0.7 * self.ledger.confirming_seconds + 0.5
        )

    def _finish(self) -> None:
        while self.ledger.refute_best() is False:
            if self.ledger.unrefuted and self.seconds_left < -self._budget / 10:
                break
        for _ in range(LAST_CONFIRMATIONS):
            if not self.ledger.unrefuted or self.ledger.confirm_best():
                break
        if self.workers.crashes:
            self.notes.append(f"A worker stopped early: {self.workers.crashes[0].strip().splitlines()[-1]}")

    def _job(self) -> Job:
        judge, evidence, original = self.judge, self._evidence, self.ledger.original
        version = self._start.python.language
        # Minifying turns some branches into arithmetic, and may hide a shape that a trick looks for.
        source = to_source(rename(parse_quietly(original.source), version), version).encode()
        plain = original.after("Layout and names", source, judge.problem.metric.size(source))
        if evidence.is_exhaustive:
            telling, protection = lone_cases(evidence), Protection()
        else:
            until = self._began + COVERAGE_SHARE * self._budget
            telling, protection = cover(evidence, parse_quietly(source), version, until, self.notes)
        tests = list(dict.fromkeys(telling + evidence.tests))
        starts = [
            program
            for program in ([plain] if protection else [self.ledger.confirmed, plain])
            if all(evidence.pool.passes(program.source, test) for test in tests[:8])
        ] or [original]
        self._ends = max(self._ends, time.monotonic() + self._budget / 2)
        return Job(
            dataclasses.replace(judge.problem, root=judge.problem.root.resolve()),
            judge.driver,
            sorted(judge.pythons, key=lambda python: python.language),
            version,
            judge.runner.scratch,
            starts[0],
            starts[1:],
            tests,
            protection,
            evidence.pool.seconds,
            time.time() + self.seconds_left,
            judge.inputs.seed,
            self._use_expressions,
        )
