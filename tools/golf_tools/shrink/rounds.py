"""The session's side of a search: it reads the workers' reports round by round, and tries their leading find.

What it does after a round depends only on the reports so far. The clock can end the rounds, and the work done
by then is all that another run needs in order to end at the same place.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from golf_harness.running.deadline import Deadline

from ..trials.confirming import CHALLENGE_WORK, FRESH_RUNS_FACTOR
from ..trials.evidence import Evidence, Test
from ..trials.tester import Tester
from .ledger import Ledger
from .messages import ROUND_WORK, Found, MoreTests
from .workers import WorkerPool

LEAD = 20
"""The session reads a round's reports when it has ordered so many more, which evens out the speeds."""
EXAMINING_SHARE, SEEKING_SHARE = 0.1, 0.2
"""Beside the work of one worker."""
LEAST_EXAMINING_ROUNDS = 8
SEEKING_WORK, WORK_OF_A_CHECK, WORK_OF_A_PROCESS = 1200, 6000, 15
MOST_REFUSALS, MOST_FINDS_TRIED = 6, 30
MOST_OVERTIMES, OVERTIME_ROUNDS, WORTH_OVERTIME = 2, 4, 1.03
"""Where the last find is refuted and the next is so much longer, the workers get to mend it."""
_SILENT_SECONDS = 10
"""A worker that owes a report at the end, and is silent for so long, is a runaway."""


@dataclass
class _Job:
    subject: Callable[[], Found | None]
    """None while there is nothing for it to do."""
    run: Callable[[Found], object]
    work: Callable[[], float]
    share: float
    due: float = 0
    """In rounds."""
    seconds_a_unit: float | None = None
    """When it last ran. This only says when the rounds must end."""


class Rounds:
    def __init__(
        self,
        workers: WorkerPool,
        count: int,
        ledger: Ledger,
        evidence: Evidence,
        tester: Tester,
        confirming_share: float,
    ) -> None:
        self._workers, self._ledger, self._evidence, self._tester = workers, ledger, evidence, tester
        self._round_work = count * ROUND_WORK
        self._counted = 0
        """The rounds whose reports were read, but for those spent waiting for a model."""
        self.work = 0
        """The --work that ends a run just here: that of those rounds, and 1 more once their job has begun."""
        examining = _Job(lambda: ledger.unexamined, self._examine, self._work_of_examining, EXAMINING_SHARE)
        confirming = _Job(self._examined, ledger.settle, self._work_of_confirming, confirming_share)
        # It is paid for in advance, so that a short run spends none of its time on it.
        confirming.due = confirming.work() / confirming.share / ROUND_WORK
        self._jobs = [examining, confirming]
        if cost := self._work_of_seeking(SEEKING_WORK):
            challenge = partial(ledger.challenge, work=SEEKING_WORK)
            self._jobs.append(_Job(self._challenged, challenge, lambda: cost, SEEKING_SHARE))

    def _work_of_seeking(self, work: float) -> float:
        """The seeker's units are dearer than the search's."""
        evidence = self._evidence
        return work * (
            (0 if evidence.knows_all_inputs else 2) + (FRESH_RUNS_FACTOR if evidence.has_fresh_runs else 0)
        )

    def _examined(self) -> Found | None:
        return None if self._ledger.unexamined else self._ledger.unconfirmed

    def _challenged(self) -> Found | None:
        leader = self._ledger.leader
        return leader if leader and not leader.is_only_minified else None

    def _examine(self, found: Found) -> None:
        self._tester.set_pace(found.text)  # it may be far slower than the start, and the workers would wait
        self._ledger.examine(found, self._work_of_examining())

    def _work_of_examining(self) -> float:
        """A slice that grows with the run, so that a slow program cannot use up a short one."""
        rounds = max(LEAST_EXAMINING_ROUNDS, EXAMINING_SHARE * self._workers.reported)
        return min(self._tester.work_of_all, ROUND_WORK * rounds)

    def _work_of_confirming(self) -> float:
        seeking = self._work_of_seeking(CHALLENGE_WORK)
        processes = 0 if self._evidence.judge.driver.kept else WORK_OF_A_PROCESS * len(self._tester.tests)
        return WORK_OF_A_CHECK + seeking + processes + 3 * self._tester.work_of_all

    def add_tests(self, find: Callable[[], list[Test]], work: float) -> None:
        """They take long to find, so each worker does so much `work` meanwhile."""
        workers = self._workers
        workers.order(int(work / ROUND_WORK) + (1 if workers.ordered else LEAD))
        self._tester.add(tests := find())
        workers.tell(MoreTests([test for test in tests if not test.is_heavy]))

    def run(self, most_work: float, deadline: Deadline) -> None:
        """Only the last check comes on top of the budget, so the rounds end early enough for all else."""
        workers, ending, seconds, since_start = self._workers, deadline, deadline.left, Deadline()
        while self._gather(workers.ordered - LEAD, ending, most_work):
            job = self._due_job()
            work, job_work = self._counted * self._round_work, job.work() if job else 0
            usual = since_start.spent / (ROUND_WORK * max(LEAD, workers.reported))
            job_seconds = job_work * (job.seconds_a_unit or usual) if job else 0
            if work >= most_work or workers.is_exhausted or job_seconds >= ending.left:
                break
            self.work = work + 1
            workers.order(1 + int(job_work / ROUND_WORK))
            if job and (found := job.subject()):
                watch = Deadline()
                job.run(found)
                job.due = workers.reported + job_work / ROUND_WORK / job.share
                job.seconds_a_unit = watch.spent / max(job_work, ROUND_WORK)
                last_audit = job.seconds_a_unit * min(self._tester.work_of_all, self._ledger.last_audit_work)
                ending = deadline.later(-min(last_audit, seconds / 2))
        workers.pause()

    def _due_job(self) -> _Job | None:
        due = (job for job in self._jobs if job.due <= self._workers.reported and job.subject())
        return min(due, key=lambda job: job.due, default=None)

    def _gather(self, rounds: float, deadline: Deadline, most_work: float = math.inf) -> bool:
        """False if the budget ends first. Rounds in which a model's reply is awaited are not counted."""
        workers, ledger = self._workers, self._ledger
        while workers.reported < rounds:
            work = (self._counted + 1) * self._round_work
            if work > most_work or (reports := workers.next_reports(deadline)) is None:
                return False
            if not any(report.is_waiting for report in reports):
                self._counted, self.work = self._counted + 1, work
            for number, report in enumerate(reports):
                for idea in report.ideas:
                    workers.tell(idea, but=number)
                if report.find:
                    leader = ledger.leader
                    ledger.add(number, report.find)
                    if ledger.leader is not leader:
                        workers.tell(report.find, but=number)
        return True

    def finish(self, longest: float = math.inf) -> None:
        """Confirms the shortest find that can be, if it has less than the `longest` size."""
        ledger, workers, work, overtimes = self._ledger, self._workers, self.work, 0
        refusals = ledger.refusals
        for _ in range(MOST_FINDS_TRIED):
            found = ledger.unconfirmed
            if (
                not found
                or found.size >= longest
                or ledger.refusals >= refusals + MOST_REFUSALS
                or ledger.settle(found)
            ):
                break
            next_size = min(longest, leader.size if (leader := ledger.leader) else math.inf)
            if overtimes < MOST_OVERTIMES and next_size > WORTH_OVERTIME * found.size:
                overtimes += 1
                workers.order(OVERTIME_ROUNDS)
                if not self._gather(workers.ordered, Deadline.after(_SILENT_SECONDS)):
                    self._evidence.was_cut_off = True
        self.work = work
