"""The right answer to an input: from the reference, held to the samples."""

import contextlib
import math
import threading
import time
from dataclasses import replace
from pathlib import Path

from ..errors import ProblemError, abridged
from ..problem.files import read_source, shown
from ..problem.folder import Problem
from ..problem.input import Input, Progress, as_text
from ..problem.samples import Sample, respellings
from ..running.drivers import Driver
from ..running.interpreters import Interpreter, running_python
from ..running.runner import Runner
from ..running.runs import MIB, Limits, Run
from ..running.syntax import syntax_error
from .compare import Comparison
from .inputs import Inputs

LEAST_SECONDS = 10


class ReferenceFailedError(ProblemError):
    pass


def _python_for(reference: Path, judges: list[Interpreter]) -> Interpreter:
    """The Python that runs golf, unless the reference is written for the judge's."""
    running = running_python()
    if syntax_error(read_source(reference), running.language):
        return next((python for python in judges if python.language != running.language), running)
    return running


def _excerpt(data: bytes) -> str:
    return f"{as_text(data[:200])!r}{('...' if len(data) > 200 else '')}"


class Oracle:
    def __init__(
        self,
        problem: Problem,
        inputs: Inputs,
        comparison: Comparison,
        runner: Runner,
        driver: Driver,
        judges: list[Interpreter],
        foreign: Interpreter | None = None,
    ) -> None:
        self._config, self._comparison, self._runner, self._driver = (
            problem.config,
            comparison,
            runner,
            driver,
        )
        self._reference, self._inputs, samples = problem.reference, inputs, inputs.stated
        self.python = foreign or (_python_for(self._reference, judges) if self._reference else None)
        self._is_held = False
        self.quickest = 0.0
        """The least time on the clock that the reference has taken."""
        # A reference is written to be read, so it need not meet the limits that candidates must.
        self._limits = Limits(
            max(LEAST_SECONDS, 5 * self._config.time), max(2048, self._config.memory), 256 * MIB
        )
        self._sample_texts = {sample.text for sample in samples}
        self._stated: dict[bytes, list[Sample]] = {}
        for sample in samples:
            if sample.answer is not None:
                self._stated.setdefault(sample.text, []).append(sample)
        self._stated_cases: dict[str, bytes] = {}
        if driver.answers_each_case:
            for sample in reversed(samples):
                self._stated_cases |= zip(sample.cases, (sample.answer or b"").splitlines(True), strict=False)
        self._answers: dict[bytes, bytes] = {}
        self._unanswerable: set[bytes] = set()
        self._locks: dict[bytes, threading.Lock] = {}

    @property
    def is_silent(self) -> bool:
        return self._reference is not None and not any(map(bytes.strip, list(self._answers.values())))

    def hold_to(self, samples: list[Input], progress: Progress) -> None:
        """Settled before any failure is reported, so that a candidate is never blamed for the reference."""
        for done, _ in enumerate(self._runner.map(self.answer, [] if self._is_held else samples), 1):
            progress("the reference on the samples", done, len(samples))
        self._is_held = True

    def answer(self, item: Input) -> bytes:
        text = item.usual
        with self._locks.setdefault(text, threading.Lock()):
            if text not in self._answers:
                self._answers[text] = self._work_out(item)
        answer, own = self._answers[text], item.sample
        # Samples with one input may each have an answer of their own.
        return answer if own is None or own.answer is None or answer == own.saved_answer else own.answer

    def can_answer(self, item: Input) -> bool:
        try:
            if item.usual not in self._unanswerable:
                self.answer(item)
        except ReferenceFailedError:
            self._unanswerable.add(item.usual)
        return item.usual not in self._unanswerable

    def answer_within(self, item: Input, seconds: float) -> bytes | None:
        """For an input that golf has made up, and that is ruled out if the reference fails on it."""
        assert self._reference and self.python
        limits = replace(self._limits, seconds=min(seconds, self._limits.seconds))
        run = self._runner.run(self.python, self._reference, self._driver.deliver(item.usual), limits, 1)
        return None if run.exceeded or run.status else run.stdout

    def _work_out(self, item: Input) -> bytes:
        text, origin = item.usual, item.origin
        samples = self._stated.get(text, [])
        if not samples and (known := self._inputs.known_answer(item)) is not None:
            return known
        if not samples and item.cases and all(case in self._stated_cases for case in item.cases):
            return b"".join(self._stated_cases[case] for case in item.cases)
        try:
            answer = self._agreed(text, origin, samples)
        except ReferenceFailedError as error:
            raise ReferenceFailedError(f"{error}{self._spelling_hint(text, origin, samples)}") from None
        self._comparison.require_accepts(item, answer)
        return answer

    def _agreed(self, text: bytes, origin: str, samples: list[Sample]) -> bytes:
        if self._reference:
            answer, author = self._ask_reference(text, origin), shown(self._reference)
        elif samples:
            answer, author = samples[0].answer or b"", shown(samples[0].path)
        else:
            raise ReferenceFailedError(f"{origin}: no answer beside it, and no reference.py to give one")
        stated = [answer if answer == each.saved_answer else each.answer or b"" for each in samples]
        for sample, expected in zip(samples, stated, strict=True):
            item = Input(text, sample=sample)
            is_output = self._reference or (sample is not samples[0] and not self._comparison.validators)
            if is_output and not self._comparison.accepts(item, expected, answer):
                where = ""
                if self._driver.answers_each_case:
                    at = self._comparison.first_wrong_case(item, expected, answer) or 0
                    expected, answer = (
                        b"".join(lines.splitlines()[at : at + 1]) for lines in (expected, answer)
                    )
                    where = f", number {at + 1}"
                raise ReferenceFailedError(
                    f"{author} disagrees with the answer to {shown(sample.path)}{where}: "
                    f"it gives {_excerpt(answer)} where the sample has {_excerpt(expected)}"
                )
        return stated[0] if stated else answer

    def _spelling_hint(self, text: bytes, origin: str, samples: list[Sample]) -> str:
        for spelling, expected, cause in respellings(text, samples[0].answer if samples else None):
            if self._reference and text in self._sample_texts and not self._driver.joins:
                with contextlib.suppress(ReferenceFailedError):
                    answer = self._ask_reference(spelling, origin)
                    if expected is None or self._comparison.accepts(Input(spelling), expected, answer):
                        return f". {cause}"
        return ""

    def _ask_reference(self, text: bytes, origin: str) -> bytes:
        assert self._reference and self.python
        started = time.monotonic()
        run = self._runner.run(
            self.python, self._reference, self._driver.deliver(text), self._limits, hash_seed=1
        )
        if run.exceeded or run.status:
            raise ReferenceFailedError(
                f"{shown(self._reference)}: the reference {self._fault(run)} on {origin}, {_excerpt(text)}"
            )
        self.quickest = min(self.quickest or math.inf, time.monotonic() - started)
        return run.stdout

    def _fault(self, run: Run) -> str:
        if run.exceeded in ("time", "wall"):
            return f"hangs or is too slow (it may take {self._limits.seconds:g} s)"
        if run.exceeded:
            return f"broke its {run.exceeded} limit"
        lines = as_text(run.stderr).strip().splitlines() or [f"exit status {run.status}"]
        places = [line.split(", ")[1] for line in lines if line.startswith(f'  File "{self._reference}", ')]
        return f"failed ({', '.join([*places[-1:], abridged(lines[-1])])})"
