"""The seeker, set to work on one problem: what it starts from, and what its finds count for."""

import contextlib
import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..problem.files import read_source, shown
from ..problem.folder import Problem, with_neighbours
from ..problem.input import Input
from ..problem.store import UNVOUCHED
from ..running.deadline import Deadline, OutOfTimeError
from ..running.interpreters import Interpreter
from ..running.runner import Runner
from ..running.screen import Screen
from ..seeking.bends import constants_of
from ..seeking.legality import Legality
from ..seeking.pool import Find
from ..seeking.seeker import Seeker, Setting
from ..seeking.subjects import Subject
from .compare import Comparison
from .examples import examples_of
from .inputs import Inputs
from .oracle import Oracle
from .results import Verdict
from .trial import Attempt, Trial

_CALIBRATING_INPUTS = 3
_LEAST_PROCESS_SECONDS = 0.3


class Opponent:
    """Holds processes, so close it before the runner."""

    def __init__(
        self,
        problem: Problem,
        inputs: Inputs,
        oracle: Oracle,
        comparison: Comparison,
        runner: Runner,
        folder: Callable[[str], Path],
    ) -> None:
        self._problem, self._inputs, self._oracle, self._comparison = problem, inputs, oracle, comparison
        self._scratch, self._folder = runner.scratch, folder
        self.legality = Legality(problem, inputs.cases, inputs.driver, inputs.samples, runner.scratch)
        self._screens = contextlib.ExitStack()
        self._screens.callback(self.legality.close)
        self._seeker: Seeker | None = None

    def close(self) -> None:
        self._screens.close()

    @property
    def has_work(self) -> bool:
        """Whether there are inputs that nobody has written down."""
        inputs = self._inputs
        return not (inputs.cases.has("every_case") or inputs.has_no_input) and inputs.has_hidden_tests

    @property
    def notes(self) -> list[str]:
        return [
            f"golf cannot run {shown(path)}, so the inputs that it finds are only doubtful."
            for path in self.legality.unusable
            if not self.legality.can_accept
        ]

    @property
    def tried(self) -> int:
        return self._seeker.tried if self._seeker else 0

    def agrees(self, item: Input, expected: bytes, actual: bytes) -> bool:
        return expected == actual or self._comparison.accepts(item, expected, actual)

    def screen(self, python: Interpreter, script: Path | None = None) -> Screen:
        """A `script` such as the reference may import its neighbours, and need not suit the site."""
        return Screen(
            python,
            self._inputs.driver,
            self._scratch,
            self._problem.config.memory,
            home=script and script.parent,
        )

    def kept(self, known: Collection[bytes] = ()) -> list[Find]:
        """What earlier runs have found or failed a program on, unless it is `known` or has been ruled out."""
        inputs, store = self._inputs, self._problem.store
        samples, finds = {*known, *(sample.text for sample in inputs.samples)}, {}
        for entry in store.found() + [each for each in store.counterexamples() if each.fingerprint]:
            if entry.item.text not in samples and inputs.driver.can_deliver(entry.item.text):
                is_vouched = entry.fingerprint == inputs.cases.fingerprint
                finds[entry.item.text] = Find(entry.item, is_vouched or self.legality.ruling(entry.item))
        return [find for find in finds.values() if find.is_legal is not False]

    def keep(self, item: Input, *, is_legal: bool) -> Path | None:
        fingerprint = self._inputs.fingerprint_for(item) if is_legal else UNVOUCHED
        return self._problem.store.save_found(item, fingerprint)

    def seeds(self) -> list[Find]:
        inputs = self._inputs
        drawn = inputs.drawn_so_far or next(inputs.drawn_rounds(), [])
        # Single cases say most, and a few joined inputs show how cases are put together.
        lone = [inputs.build([case]) for item in drawn for case in item.cases[:1] if item.cases[1:]]
        samples = sorted((each.item for each in examples_of(inputs)), key=lambda item: len(item.text))
        if (
            inputs.answers.by_argument and not self._problem.reference
        ):  # whole runs are slow to change and to run
            return [Find(item, True) for item in inputs.short_runs] + self.kept()
        known = samples + [Input(item.usual, item.cases) for item in drawn] + lone + inputs.stress
        finds = [Find(item, True) for item in dict.fromkeys(known)]
        return finds[: len(samples)] + self.kept() + finds[len(samples) :]

    @cached_property
    def _known(self) -> list[tuple[Input, bytes]]:
        """A few small inputs with their answers."""
        inputs = self._inputs
        items = (
            [each.item for each in examples_of(inputs)] or next(inputs.drawn_rounds(), []) or inputs.stress
        )
        items = sorted(items, key=lambda item: len(item.text))[: 4 * _CALIBRATING_INPUTS]
        chosen = items[:: math.ceil(len(items) / _CALIBRATING_INPUTS)]
        return [(item, self._oracle.answer(item)) for item in chosen]

    def seeker(self, start: Subject | None = None) -> Seeker:
        """Where the problem has no reference, a search's start stands in for one."""
        if not self._seeker:
            inputs, path = self._inputs, self._problem.reference
            self.legality.prepare()
            if path and self._oracle.python:
                python = self._oracle.python
                screen = None if python.foreign else self._screens.enter_context(self.screen(python, path))
                reference = Subject(read_source(path), screen, self._oracle.answer_within)
                reference.calibrate(self._known, self.agrees)
            else:
                assert start
                reference = start
            setting = Setting(
                inputs.cases,
                inputs.driver,
                self.legality,
                self.agrees,
                lambda case: inputs.build([case]),
                lambda: self._folder("hypothesis"),
            )
            self._seeker = Seeker(setting, reference, self.seeds(), inputs.seed)
            if path:
                for neighbour in with_neighbours(path)[1:]:
                    self._seeker.constants |= constants_of(read_source(neighbour))
        return self._seeker

    @contextlib.contextmanager
    def subject(self, trial: Trial) -> Iterator[Subject]:
        """A candidate, for the seeker to run."""
        may_crash = self._problem.config.allow_crash

        def run_in_a_process(item: Input, seconds: float) -> bytes | None:
            attempt = self.attempt_within(trial, item, b"", max(seconds, _LEAST_PROCESS_SECONDS))
            if not attempt or attempt.run.exceeded or (attempt.run.status and not may_crash):
                return None
            return attempt.run.stdout

        with self.screen(trial.python) as screen:
            subject = Subject(
                trial.source, None if trial.python.foreign else screen, run_in_a_process, may_crash
            )
            subject.calibrate(self._known, self.agrees)
            try:
                yield subject
            finally:
                if self._seeker:
                    self._seeker.forget(subject)

    @staticmethod
    def attempt_within(trial: Trial, item: Input, expected: bytes, seconds: float) -> Attempt | None:
        """None for a run that takes longer."""
        try:
            return replace(trial, deadline=Deadline.after(seconds), memory_of_runs=None).attempt(
                item, 0, expected
            )
        except OutOfTimeError:
            return None

    def failure_on(self, trial: Trial, find: Find, seconds: float = math.inf) -> Attempt | None:
        """The judge's word on a difference that a screen has shown."""
        item = find.item
        is_refused = find.is_legal and not item.cases and self.legality.ruling(item, afresh=True) is False
        if is_refused or not self._oracle.can_answer(item):
            return None
        attempt = self.attempt_within(trial, item, self._oracle.answer(item), seconds)
        return attempt if attempt and attempt.verdict is not Verdict.AC else None
