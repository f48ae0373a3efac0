"""One program on one interpreter: what each of its runs amounts to."""

import contextlib
import itertools
import math
import re
import resource
import signal
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import ProblemError, abridged
from ..problem.cache import digest
from ..problem.folder import Problem
from ..problem.input import Input, Progress, as_text
from ..running.deadline import NEVER, Deadline
from ..running.drivers import Driver
from ..running.inside.conditions import BREACH_STATUS
from ..running.interpreters import Interpreter
from ..running.runner import Runner
from ..running.runs import MIB, Conditions, Delivery, Limits, Run
from .compare import Comparison
from .inputs import Inputs
from .oracle import Oracle
from .results import Result, Tally, Verdict

HASH_SEEDS = 8

_EXCEEDED = {"time": Verdict.TLE, "wall": Verdict.TLE, "memory": Verdict.MLE, "output": Verdict.OLE}
_COMPILE_ERROR = re.compile(
    rb"^(Syntax|Indentation|Tab|Memory|Recursion|Value|Unicode\w+)Error\b", re.MULTILINE
)
_UNREADABLE_FILE = re.compile(rb"Non-UTF-8|Non-ASCII|null bytes|encoding|unicode error")
_COMPILE_STDIN = b"import sys\ncompile(getattr(sys.stdin,'buffer',sys.stdin).read(),'program.py','exec')"


@dataclass(frozen=True)
class Attempt:
    item: Input
    expected: bytes
    run: Run
    verdict: Verdict
    seed_index: int


@dataclass
class RunMemory:
    """A program's passing runs, each under the digest of its input and answer. They need not be run again."""

    earlier: dict[str, Run] = field(default_factory=dict)
    latest: dict[str, Run] = field(default_factory=dict)
    quickest: float = math.inf
    sought: int = 0
    """How many inputs the seeker has tried on it in vain. What it did find is in the store."""


def _require_room(run: Run, limits: Limits) -> None:
    """A run that met a limit of this machine, below the problem's own, says nothing about the program."""
    last_line = as_text(run.stderr[-300:]).strip().rpartition("\n")[2]
    for kind, wanted, has_met, name in (
        (resource.RLIMIT_AS, limits.memory * MIB, last_line == "MemoryError", "memory (ulimit -v)"),
        (resource.RLIMIT_DATA, limits.memory * MIB, last_line == "MemoryError", "memory (ulimit -d)"),
        (
            resource.RLIMIT_CPU,
            limits.seconds,
            -run.status in (signal.SIGXCPU, signal.SIGKILL),
            "time (ulimit -t)",
        ),
    ):
        if has_met and not run.exceeded and 0 <= resource.getrlimit(kind)[0] < wanted:
            raise ProblemError(f"this machine allows a program less {name} than the problem does")


@dataclass
class Trial:
    problem: Problem
    inputs: Inputs
    oracle: Oracle
    comparison: Comparison
    runner: Runner
    driver: Driver
    python: Interpreter
    source: bytes
    fresh: bool
    progress: Progress
    conditions: Conditions
    seconds: float = 0
    memory: float = 0
    runs: int = 0
    quickest: float = math.inf
    """The least time on the clock that a run has taken."""
    memory_of_runs: RunMemory | None = None
    deadline: Deadline = NEVER
    goes_on: bool = False

    def going_on(self, seconds: float) -> "Trial":
        """For so long, and past a call that raises."""
        return replace(self, deadline=self.deadline.within(seconds), goes_on=True, memory_of_runs=None)

    def attempt(self, item: Input, seed_index: int, expected: bytes | None = None) -> Attempt:
        expected = self.oracle.answer(item) if expected is None else expected
        config = self.problem.config
        if config.is_quine:
            expected = self.source if self.source.strip() else b"(a program that is not blank)"
        output = round(config.output * MIB) if config.output else max(16 * MIB, 4 * len(expected))
        site = config.site
        limits = Limits(
            self.inputs.seconds_each,
            config.memory,
            output,
            site.counts_sleep,
            site.counts_stderr,
            self.deadline,
        )
        if not (memory := self.memory_of_runs):
            run = self._run(item, seed_index, limits)
        elif recalled := memory.earlier.get(key := digest(item.text, expected)):
            run = memory.latest[key] = recalled
            self.quickest = memory.quickest
        else:
            run = memory.latest[key] = self._run(item, seed_index, limits)
        return Attempt(item, expected, run, self._verdict(item, expected, run), seed_index)

    def _run(self, item: Input, seed_index: int, limits: Limits) -> Run:
        hash_seed = None if self.fresh else (self.inputs.seed * 7919 + seed_index) % (2**32 - 1) + 1
        delivery, started = self.driver.deliver(item.text), time.monotonic()
        if delivery.calls and self.goes_on:
            delivery = delivery._replace(calls=delivery.calls._replace(goes_on=True))
        run = self.runner.run(self.python, self.source, delivery, limits, hash_seed, self.conditions)
        self.quickest = min(self.quickest, time.monotonic() - started)
        if run.status:
            _require_room(run, limits)
        if run.exceeded == "output":
            run = replace(run, stdout=run.stdout[: 1 << 16])
        return run

    def _verdict(self, item: Input, expected: bytes, run: Run) -> Verdict:
        config = self.problem.config
        if run.exceeded:
            return _EXCEEDED[run.exceeded]
        if run.status and not run.stdout and self._does_not_compile(run):
            return Verdict.CE
        if self.conditions.confined and run.status == BREACH_STATUS:
            return Verdict.RE
        if (not run.status or config.allow_crash) and self.comparison.accepts(item, expected, run.stdout):
            return Verdict.AC
        if run.status and run.stderr.rstrip().endswith(b"\nMemoryError"):
            return Verdict.MLE
        # Where crashing is a way to end, the fault lies in the output.
        return Verdict.RE if run.status and not config.allow_crash else Verdict.WA

    def _does_not_compile(self, run: Run) -> bool:
        """An error with no traceback came before the first line ran, unless the program only acts so."""
        if self.python.foreign:
            return False
        if b"Traceback (most recent call last)" in run.stderr or not _COMPILE_ERROR.search(run.stderr):
            return False
        if _UNREADABLE_FILE.search(run.stderr):
            return True  # compile() is more lenient than the file reader
        return (
            self.runner.run(self.python, _COMPILE_STDIN, Delivery(self.source), Limits(10, 2048), None).status
            != 0
        )

    def first_failure(
        self, stage: str, items: Sequence[Input], seeds: int = 1, first_seed: int = 0
    ) -> Attempt | None:
        """Each input runs under so many hash seeds, and one input after another under different ones."""
        cycle = max(seeds, HASH_SEEDS)
        jobs = zip((item for item in items for _ in range(seeds)), itertools.count(self.runs), strict=False)
        attempts = self.runner.map(lambda job: self.attempt(job[0], first_seed + job[1] % cycle), jobs)
        with contextlib.closing(attempts):
            for done, attempt in enumerate(attempts, 1):
                self.runs += 1
                self.seconds = max(self.seconds, attempt.run.seconds)
                self.memory = max(self.memory, attempt.run.memory)
                if attempt.verdict is not Verdict.AC:
                    return attempt
                self.progress(stage, done, len(items) * seeds)
        return None

    def result(self, verdict: Verdict, detail: str, **rest: Any) -> Result:
        size = self.problem.metric.size(self.source)
        rest.setdefault("samples", Tally(total=self.inputs.sample_count))
        return Result(
            verdict, detail, size, self.python.label, seconds=self.seconds, memory=self.memory, **rest
        )

    def describe(self, failure: Attempt) -> str:
        config, run = self.problem.config, failure.run
        match failure.verdict:
            case Verdict.CE:
                lines = run.stderr.decode(errors="replace").strip().splitlines()
                place = re.search(r"\bline \d+", "\n".join(lines))
                return f"does not compile: {f'{place[0]}: ' if place else ''}{abridged(lines[-1])}"
            case Verdict.TLE if run.exceeded == "wall":
                return "stopped for sleeping or waiting too long"
            case Verdict.TLE:
                return f"over the time limit of {self.inputs.seconds_each:.3g} s" + (
                    " for one call" if self.driver.answers_each_case else ""
                )
            case Verdict.MLE:
                return f"over the memory limit of {config.memory:g} MiB"
            case Verdict.OLE:
                return (
                    f"over {round(config.output * MIB):,} bytes of output"
                    if config.output
                    else "far too much output"
                )
            case Verdict.RE if self.driver.answers_each_case and run.status == 1:
                return f"runtime error: {abridged(''.join(as_text(run.stderr).strip().splitlines()[-1:]))}"
            case Verdict.RE if run.status < 0:
                return f"runtime error: {signal.strsignal(-run.status)} (signal {-run.status})"
            case Verdict.RE:
                return f"runtime error: exit status {run.status}"
        return "wrong answer"
