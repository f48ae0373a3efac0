"""One run of `golf shrink`. Workers search; this process draws cases and decides what to trust."""

import contextlib
import dataclasses
import time
from collections.abc import Callable, Iterator

from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_source
from golf_harness.problem.metric import Metric
from golf_harness.running.interpreters import Version
from golf_harness.running.runner import core_count
from golf_harness.running.syntax import parse_quietly, syntax_error

from ..analysis.facts import Facts
from ..analysis.renaming import rename
from ..syntax.literals import UnprintableError
from ..syntax.printer import to_source
from ..trials.budget import in_time
from ..trials.evidence import GRACE_SECONDS, Evidence
from ..trials.pool import Test
from .briefing import cover, lone_cases
from .drafting import drafts
from .ledger import Ledger
from .messages import Draft, Job, MoreTests, Retreat
from .protection import Protection
from .start import Start
from .workers import WorkerPool

WIDENING_SHARE = 0.25
"""Of one core: spent on drawing ever more unseen cases."""
DRAFTING_SHARE, LONGEST_DRAFTING = 0.35, 30
FEWEST_PROPOSALS = 1500
SHORT_WAIT, LONGEST_WAIT = 1.5, 20
"""Seconds past the budget on a busy machine: for so many proposals, and for the very first."""
LAST_CONFIRMATIONS = 3
MOST_DONORS = 6


class _BudgetSpentError(Exception):
    pass


class Session:
    def __init__(
        self,
        judge: Judge,
        source: bytes,
        seconds: float,
        *,
        use_expressions: bool = True,
        metric: Metric | None = None,
        cores: int = 0,
        ties: int = 0,
    ) -> None:
        self.judge = judge
        self.metric = metric or judge.problem.metric
        self.notes: list[str] = []
        self.ties: list[bytes] = []
        self._wanted_ties = ties
        self.workers = WorkerPool()
        self._use_expressions, self._cores = use_expressions, cores or core_count()
        judge.inputs.favour(source)
        self._evidence = Evidence(judge, seconds)
        self._budget = self._evidence.budget
        self._start = Start(self._evidence, source)
        self.ledger = Ledger(self._evidence, self._start, self.workers, self.metric)

    @property
    def seconds_left(self) -> float:
        return self._budget.search_ends - time.monotonic()

    def run(self, warn: Callable[[str], None], is_start_accepted: bool = False) -> None:
        with self._evidence, self.workers:
            if warning := self._evidence.long_check_warning(self._start.time_a_run()):
                warn(warning)
            self._start.vet()
            self.ledger.minify_start()
            if reason := self._start.obstacle():
                self.notes.append(f"Only the rewrites that are always safe were applied: {reason}.")
            else:
                if warning:  # workers would take the cores from the reference
                    _ = self._evidence.judged
                self._search()
                self._finish()
            if not (self.ledger.basis or is_start_accepted):
                self.ledger.confirm_start()
            if self._wanted_ties:
                self.ties = self.ledger.ties(self._wanted_ties, time.monotonic() + self._budget.seconds / 4)

    def _search(self) -> None:
        job, evidence, ledger = self._job(), self._evidence, self.ledger
        self.workers.start(job, self._cores)
        self.workers.tell(MoreTests(evidence.judged))
        self._send_drafts(job)
        # A slow start is tried only on the inputs that refute a variant, and at the end.
        if not evidence.is_slow and (failure := evidence.first_failure(self._start.source, evidence.judged)):
            self._start.require_passes(failure)
        refuting_due = confirming_due = widened = 0.0
        while self._goes_on():
            time.sleep(0.05)
            started = time.monotonic()
            if (
                started > confirming_due
                and ledger.unrefuted
                and not evidence.is_slow
                and self.seconds_left > 3 * self._reserve()
            ):
                program = ledger.unrefuted[-1]
                if not self._confirm_within_the_budget():
                    sound = ledger.unrefuted[-1] if ledger.unrefuted else job.start
                    self.workers.tell(Retreat(program.source, sound))
                confirming_due = time.monotonic() + max(2, 7 * ledger.confirming_seconds)
            elif started > refuting_due and self.seconds_left > self._reserve() + ledger.refuting_seconds:
                is_refuted = ledger.refute_best() is False
                rest = (time.monotonic() - started) * (0.5 if is_refuted else 4)
                refuting_due = time.monotonic() + min(rest, 4 * ledger.refuting_seconds)
            started = time.monotonic()
            is_due = widened < WIDENING_SHARE * (started - self._budget.began)
            if ledger.basis and is_due and ledger.refuting_seconds < self._budget.seconds / 40:
                ledger.widen(self._budget.search_ends - self._reserve())
                widened += time.monotonic() - started
        self.workers.stop()

    def _send_drafts(self, job: Job) -> None:
        if job.protection or not self._use_expressions:
            return
        seconds = min(LONGEST_DRAFTING, DRAFTING_SHARE * self.seconds_left)
        for step, text in drafts(self.judge, job.tests, job.version, seconds):
            source = to_source(parse_quietly(text.encode()), job.version).encode()
            if all(self._evidence.pool.passes(source, test) for test in job.tests[:8]):
                self.workers.tell(Draft(self.ledger.original.after(step, source, self.metric.size(source))))

    def _confirm_within_the_budget(self) -> bool:
        """Only the last check may run past the budget."""

        def stop_if_late(stage: str, done: int, total: int) -> None:
            if self._budget.is_spent and done < total / 2:
                raise _BudgetSpentError

        usual, self.judge.progress = self.judge.progress, stop_if_late
        try:
            return self.ledger.confirm_best()
        except _BudgetSpentError:
            return True
        finally:
            self.judge.progress = usual

    def _goes_on(self) -> bool:
        if self.workers.is_exhausted:
            return False
        has_barely_begun = self.workers.proposals < FEWEST_PROPOSALS and self.seconds_left > -(
            SHORT_WAIT if self.workers.proposals else LONGEST_WAIT
        )
        return has_barely_begun or self.seconds_left > self._reserve()

    def _reserve(self) -> float:
        """The time kept for the last confirmation, which has all cores to itself."""
        return min(
            self._budget.seconds / 4,
            self.ledger.refuting_seconds + 0.7 * self.ledger.confirming_seconds + 0.5,
        )

    def _finish(self) -> None:
        while self.ledger.refute_best() is False:
            if time.monotonic() > self._budget.until(1.1 if self.ledger.unrefuted else 1.25) + GRACE_SECONDS:
                break
        # A check that fails stops early, so a few of those cost no more than the one that is due.
        until = max(self._budget.until(1.25), time.monotonic() + self._budget.seconds / 4)
        for _ in in_time(range(LAST_CONFIRMATIONS), until):
            if not self.ledger.unrefuted or self.ledger.confirm_best():
                break
        if self.workers.crashes:
            self.notes.append(f"A worker stopped early: {self.workers.crashes[0].strip().splitlines()[-1]}")

    def _job(self) -> Job:
        judge, evidence, original = self.judge, self._evidence, self.ledger.original
        version = self._start.python.language
        # Minifying turns some branches into arithmetic, and may hide a shape that a trick looks for.
        source = to_source(
            rename(Facts(parse_quietly(original.source), version, True, kept=judge.driver.kept)), version
        ).encode()
        plain = original.after("Layout and names", source, self.metric.size(source))
        if evidence.is_exhaustive:
            telling, protection = lone_cases(evidence), Protection()
        elif not judge.cases.has_cases:
            telling, protection = [], Protection()
        else:
            telling, protection = cover(evidence, parse_quietly(source), version, self.notes)
        tests = list(dict.fromkeys(telling + evidence.tests))
        starts = [
            program
            for program in ([plain] if protection else [self.ledger.confirmed, plain])
            if all(
                evidence.pool.passes(program.source, test) for test in tests[: 1 if evidence.is_slow else 8]
            )
        ] or [original]
        if judge.inputs.has_no_input:
            text = tests[0].expected.decode(errors="replace").removesuffix("\n")
            source = to_source(parse_quietly(f"print({text!a})".encode()), version).encode()
            # A longer text may still win once its repeats are written once.
            if self.metric.size(source) < 4 * starts[0].size and evidence.pool.passes(source, tests[0]):
                starts.append(original.after("Print the answer", source, self.metric.size(source)))
        self._budget.leave(self._budget.seconds / 2)
        return Job(
            dataclasses.replace(judge.problem, root=judge.problem.root.resolve()),
            judge.driver,
            list(judge.comparison.validators),
            judge.comparison.flags,
            self.metric,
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
            evidence.is_exhaustive or not judge.inputs.has_hidden_tests,
            () if evidence.is_slow else tuple(self._donors(tests[0], version)),
            self._wanted_ties,
        )

    def _donors(self, test: Test, version: Version) -> Iterator[bytes]:
        """The other candidates that look right. What is made of them is judged like all else."""
        sources = {read_source(path) for path in self.judge.problem.solutions_by_extension()["py"]} - {
            self._start.source
        }
        for source in sorted(sources, key=len)[:MOST_DONORS]:
            if not syntax_error(source, version) and self._evidence.pool.passes(source, test, 0.2):
                with contextlib.suppress(UnprintableError, SyntaxError, RecursionError):
                    yield to_source(parse_quietly(source), version).encode()
