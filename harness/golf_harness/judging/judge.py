"""The judge: takes a program through every stage, and says what came of it."""

import contextlib
import hashlib
import secrets
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import Self

from ..errors import ProblemError
from ..problem.cases import Cases
from ..problem.files import read_bytes, shown
from ..problem.folder import Problem
from ..problem.store import Saved, Store
from ..running.interpreters import Interpreter, dotted, find_python, running_python
from ..running.runner import Runner
from ..running.syntax import syntax_error
from . import drawing
from .compare import checker_error
from .inputs import Inputs
from .luck import may_use_luck
from .minimise import Minimiser
from .oracle import Oracle, ReferenceFailedError
from .results import Counterexample, Input, Result, Verdict
from .trial import HASH_SEEDS, Attempt, Progress, Trial

MINIMISING_SECONDS = 10
DRAWING_SECONDS = 20
"""No new round of drawn inputs begins after so long. A pass says how many there were."""
CHEAP_RUN_SECONDS = 0.04
THOROUGH_ROUNDS = 10
REPEATING_SECONDS = 2
"""For a program that may use luck: how long to run further inputs under every hash seed."""


def pythons_for(problem: Problem, requested: Sequence[str]) -> list[Interpreter]:
    found = [find_python(wanted, Path.cwd()) for wanted in requested]
    try:
        configured = () if requested else problem.config.python
        found += [find_python(wanted, problem.root, may_stand_in=True) for wanted in configured]
    except ProblemError as error:
        raise ProblemError(f"{shown(problem.root / 'golf.toml')}: judge.python: {error}") from None
    return list(dict.fromkeys(found)) or [running_python()]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


class Judge:
    """Holds processes and temporary files, so use it in a `with`."""

    def __init__(
        self,
        problem: Problem,
        pythons: Sequence[str] = (),
        seed: int | None = None,
        progress: Progress = lambda stage, done, total: None,
    ) -> None:
        self.problem = problem
        self.progress = progress
        self.pythons = pythons_for(problem, pythons)
        self.store = Store(problem.root)
        self.cases = Cases(problem.cases)
        samples = problem.samples()
        answered = [sample for sample in samples if sample.answer is not None]
        self.passed_over = 0 if problem.reference or not answered else len(samples) - len(answered)
        samples = answered if self.passed_over else samples
        self._require_inputs(bool(samples))
        reference = problem.reference and read_bytes(problem.reference)
        parts = (problem.config, self.cases.fingerprint, reference, [(s.text, s.answer) for s in samples])
        self._fingerprint = hashlib.sha256(repr(parts).encode()).hexdigest()[:6]
        if problem.reference:
            drawing.favour_constants_of(problem.reference)
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        self.inputs = Inputs(samples, self.cases, seed, self._hypothesis_cache)
        self.runner = Runner()
        try:
            self.oracle = Oracle(problem, samples, self.cases, self.runner, self.pythons)
        except BaseException:
            self.runner.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.runner.close()

    def _hypothesis_cache(self) -> Path:
        return self.store.folder("hypothesis") or self.runner.scratch

    @property
    def has_cases(self) -> bool:
        return self.cases.has("strategy") or self.cases.has("every_case")

    def _require_inputs(self, has_samples: bool) -> None:
        root = self.problem.root
        if not (has_samples or self.has_cases or self.cases.stress):
            raise ProblemError(
                f"{root}: no inputs at all; add samples/NAME.in, or a strategy or every_case() in cases.py"
            )
        if not self.problem.reference and (self.has_cases or self.cases.stress):
            raise self.cases.error(f"its inputs need answers, and there is no {shown(root / 'reference.py')}")

    @cached_property
    def _reference_agrees_with_samples(self) -> bool:
        """Settled before any failure is reported, so that a candidate is never blamed for the reference."""
        for done, _ in enumerate(self.runner.map(self.oracle.answer, self.inputs.samples), 1):
            self.progress("the reference on the samples", done, len(self.inputs.samples))
        return True

    def trial(self, source: bytes, python: Interpreter, *, fresh: bool = False) -> Trial:
        return Trial(
            self.problem, self.inputs, self.oracle, self.runner, python, source, fresh, self.progress
        )

    def check(
        self,
        source: bytes,
        python: Interpreter,
        *,
        name: str = "",
        fresh: bool = False,
        thorough: bool = False,
        any_size: bool = False,
    ) -> Result:
        """`name` is the candidate's file, by which a repeated mistake is known."""
        assert self._reference_agrees_with_samples
        config, size = self.problem.config, self.problem.size(source)
        if config.source is not None and size > config.source and not any_size:
            detail = f"{size - config.source} over the limit of {config.source} {config.score}"
            return Result(Verdict.SLE, detail, size, python.label)
        if python.language < python.version[:2] and (error := syntax_error(source, python.language)):
            return Result(Verdict.CE, f"not Python {dotted(python.language)}: {error}", size, python.label)

        trial = self.trial(source, python, fresh=fresh)
        current, outdated = self._saved()
        for entry in current:
            with contextlib.suppress(ReferenceFailedError):  # the reference has since ruled this input out
                if failure := trial.first_failure("saved counterexamples", [entry.item]):
                    return self._rejection(trial, failure, name, False, known=entry.candidate == name != "")
        exhaustive = False
        drawn: list[Input] = []
        for stage, items, seeds in self._stages(trial, drawn, thorough):
            if failure := trial.first_failure(stage, items, seeds):
                return self._rejection(trial, failure, name, exhaustive)
            exhaustive |= stage == "every case" and bool(items)
        notes = tuple(self._doubts(trial, outdated))
        if self.oracle.is_silent:
            notes += ("Every expected answer is empty. Does the reference print anything?",)
        basis = self._basis(drawn, thorough)
        return Result(
            Verdict.AC, basis, size, python.label, exhaustive, trial.seconds, trial.memory, None, notes
        )

    def _stages(
        self, trial: Trial, drawn: list[Input], thorough: bool
    ) -> Iterator[tuple[str, Sequence[Input], int]]:
        """Lazily, so that an early failure spares the making of later inputs."""
        inputs = self.inputs
        yield "samples", inputs.samples + inputs.sample_layouts, 1
        yield "every case", inputs.exhaustive, 1
        yield "stress inputs", inputs.stress, 1
        started = time.monotonic()
        for items in inputs.drawn_rounds(THOROUGH_ROUNDS if thorough else 1) if self.has_cases else []:
            yield "drawn inputs", items, 1
            drawn += items
            # After every case, more draws add little, so they are made only where runs are cheap.
            is_enough = bool(inputs.exhaustive) and trial.seconds > CHEAP_RUN_SECONDS
            if not thorough and (is_enough or time.monotonic() - started > DRAWING_SECONDS):
                break
        if thorough:
            yield "each case alone", inputs.each_case_alone(), 1
        if thorough or trial.fresh or trial.seconds < CHEAP_RUN_SECONDS:
            large = inputs.stress + (inputs.exhaustive if self.cases.has("join") else [])
            yield "every layout", [other for plain in large for other in inputs.respelled(plain)], 1
        repeated = inputs.samples or drawn[:4] or inputs.stress[:1]
        if not may_use_luck(trial.source):
            yield "hash seeds", repeated[:: max(1, len(repeated) // 4)], HASH_SEEDS
        else:
            # Few runs so far leave a coin toss a fair chance, so make up for them.
            scarce = trial.runs < 8 * HASH_SEEDS and trial.seconds < 0.25
            yield "hash seeds", repeated, HASH_SEEDS * (4 if scarce and len(repeated) <= 4 else 1)
            until = time.monotonic() + REPEATING_SECONDS * (30 if thorough else 3 if trial.fresh else 1)
            # The longest inputs hold the most cases for the price of a run.
            others = inputs.exhaustive + inputs.stress + sorted(drawn, key=lambda item: -len(item.text))
            for start in range(0, len(others), 4):
                if time.monotonic() < until:
                    yield "hash seeds", others[start : start + 4], HASH_SEEDS

    def _basis(self, drawn: list[Input], thorough: bool) -> str:
        parts = []
        if count := len(self.cases.every_case):
            parts.append(f"all {_count(count, 'case')}" + " (each alone too)" * thorough)
        if drawn:
            cases = len({case for item in drawn for case in item.cases})
            held = f" of {_count(cases, 'case')}" if self.cases.has("join") and not count else ""
            parts.append(_count(len(drawn), "drawn input") + held)
        if self.inputs.stress:
            parts.append(_count(len(self.inputs.stress), "stress input"))
        if self.inputs.samples:
            parts.append(_count(len(self.inputs.samples), "sample") + " only" * (not parts))
        if self.passed_over:
            parts.append(f"{self.passed_over:,} more not run for want of an answer")
        return ", ".join(parts)

    def _saved(self) -> tuple[list[Saved], list[Saved]]:
        """Counterexamples that lie within the problem, and those that an edit to cases.py put in doubt."""
        current: list[Saved] = []
        outdated: list[Saved] = []
        samples = {sample.text for sample in self.inputs.samples}
        for entry in self.store.counterexamples():
            item = entry.item
            if item.text in samples or entry.fingerprint == self.cases.fingerprint:
                current.append(entry)
            elif entry.fingerprint:
                (current if self._still_made(item) else outdated).append(entry)
        return current, outdated

    def _still_made(self, item: Input) -> bool:
        if not 0 < len(item.cases) <= self.cases.max_cases:
            return False
        is_listed = set(item.cases) <= set(self.cases.every_case)
        return is_listed and self.inputs.build(item.cases, item.layout).text == item.text

    def _doubts(self, trial: Trial, outdated: list[Saved]) -> Iterator[str]:
        for entry in outdated:
            with contextlib.suppress(ProblemError):
                if trial.attempt(entry.item, 0).verdict is not Verdict.AC:
                    yield (
                        f"It fails on {shown(entry.path)}, which was saved before cases.py changed and does "
                        "not count. If that input is still valid, copy it into samples/."
                    )
                    return

    def _smaller_failure(self, trial: Trial, failure: Attempt) -> Attempt:
        """A sample or stress input cannot be taken apart, but an input made of cases may fail alike."""
        until = time.monotonic() + MINIMISING_SECONDS / 2
        for items in (self.inputs.exhaustive[:50], next(self.inputs.drawn_rounds())):
            for start in range(0, len(items), 8):
                if time.monotonic() > until:
                    return failure
                if other := trial.first_failure(
                    "looking for a smaller counterexample", items[start : start + 8]
                ):
                    return other if other.verdict is failure.verdict else failure
        return failure

    def _rejection(
        self, trial: Trial, failure: Attempt, name: str, exhaustive: bool, *, known: bool = False
    ) -> Result:
        size, python = self.problem.size(trial.source), trial.python.label
        if failure.verdict is Verdict.CE:
            return Result(Verdict.CE, trial.describe(failure), size, python)
        notes = []
        start = failure
        if self.has_cases and not known and not failure.item.cases:
            start = self._smaller_failure(trial, failure)
        if len(start.item.cases) > (2 if known else 0):
            minimiser = Minimiser(trial, start, 0.1 if known else MINIMISING_SECONDS)
            failure = min(minimiser.run(), failure, key=lambda attempt: len(attempt.item.text))
            if not minimiser.finished:
                notes.append("The search for a smaller input ran out of time.")
        detail = trial.describe(failure)
        if not known or may_use_luck(trial.source):
            detail += self._luck(trial, failure)
        run, item = failure.run, failure.item
        if error := checker_error(self.cases, item.plain or item.text, failure.expected, run.stdout):
            notes.append(f"The output counts as wrong because of {error}")
        explained = dict.fromkeys(item.cases) if len(item.cases) <= 3 and self.cases.has("explain") else {}
        # A sample that is later deleted or mended must not live on as a counterexample.
        is_sample = not item.cases and (item.plain or item.text) not in {s.text for s in self.inputs.stress}
        path = self.store.save_counterexample(item, "" if is_sample else self.cases.fingerprint, name)
        explanation = "\n".join(map(self.cases.explain, explained))
        example = Counterexample(
            item.text, failure.expected, run.stdout, run.stderr, item.origin, explanation, path
        )
        return Result(
            failure.verdict,
            detail,
            size,
            python,
            exhaustive,
            trial.seconds,
            trial.memory,
            example,
            tuple(notes),
        )

    def _luck(self, trial: Trial, failure: Attempt) -> str:
        if failure.verdict not in (Verdict.WA, Verdict.RE):
            return ""
        repeats = 3 * HASH_SEEDS if may_use_luck(trial.source) else HASH_SEEDS
        reruns = self.runner.map(
            lambda index: trial.attempt(failure.item, index % HASH_SEEDS), range(repeats)
        )
        until = time.monotonic() + 1
        varies = ""
        with contextlib.closing(reruns):
            for attempt in reruns:
                if attempt.verdict is Verdict.AC:
                    return "; it is right only by luck, of `random` or of string hashing (the order of a set)"
                if attempt.run.stdout != failure.run.stdout and b" at 0x" not in attempt.run.stdout:
                    varies = "; its output changes from run to run, by luck of `random` or of string hashing"
                if time.monotonic() > until:
                    break
        return varies

    def keep_if_shortest(self, source: bytes) -> Path | None:
        """Keep a copy of a passing program, unless one as short has passed the problem as it now stands."""
        size = self.problem.size(source)
        if any(self.problem.size(read_bytes(copy)) <= size for copy in self.best_copies()):
            return None
        return self.store.keep_copy(source, size, self._fingerprint)

    def best_copies(self) -> list[Path]:
        return self.store.best_copies(self._fingerprint)
