"""The judge: puts a problem's parts together, and takes programs through a check."""

import contextlib
import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from ..errors import ProblemError, abridged
from ..problem.cases import Cases
from ..problem.files import read_bytes, shown
from ..problem.folder import Problem
from ..problem.input import Progress, no_progress
from ..problem.store import BestCopies
from ..running.builds import BuildError, built, toolchain_for
from ..running.deadline import NEVER, Deadline
from ..running.drivers import driver_for
from ..running.interpreters import Interpreter, dotted, pythons_for
from ..running.library import library_error
from ..running.runner import Runner
from ..running.syntax import syntax_error
from ..running.validators import Validator
from .compare import Comparison
from .examples import Example, examples_of, tally
from .hunt import Hunt
from .inputs import Inputs
from .opponent import Opponent
from .oracle import Oracle
from .rejection import doubt, plain_rejection, rejection
from .results import Result, Tally, Verdict
from .saved import SavedInputs
from .stages import Check
from .trial import RunMemory, Trial
from .twins import twin_of


class Judge:
    """Holds processes and temporary files, so use it in a `with`."""

    def __init__(
        self,
        problem: Problem,
        pythons: Sequence[str] = (),
        seed: int | None = None,
        progress: Progress = no_progress,
        runner: Runner | None = None,
    ) -> None:
        """A `runner` that is given stays open, and its servers serve the next problem too."""
        self._owns_runner = runner is None
        self.problem, self.progress = problem, progress
        self.confines_all = False
        """For when any program might stem from an untrusted one."""
        if problem.package:
            problem.package.require_supported(bool(problem.config.languages))
        self.pythons = pythons_for(problem, pythons)
        self.driver = driver_for(problem.config)
        self.store = problem.store
        self.cases = Cases(problem.cases, self.driver, progress)
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        self.inputs = Inputs(problem, self.driver, self.cases, seed, lambda: self._folder("hypothesis"))
        self._reference = problem.reference and read_bytes(problem.reference)
        _ = self.cases.fingerprint  # of the files as they are now
        self.runner = runner or Runner()
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            self.comparison = self._comparison()
            self.oracle = Oracle(
                problem,
                self.inputs,
                self.comparison,
                self.runner,
                self.driver,
                self.pythons,
                self._foreign_reference(),
            )
            self.opponent = Opponent(
                problem, self.inputs, self.oracle, self.comparison, self.runner, self._folder
            )
            on_failure.pop_all()

    def _folder(self, name: str) -> Path:
        return self.store.folder(name) or self.runner.scratch

    def _foreign_reference(self) -> Interpreter | None:
        if not ((path := self.problem.reference) and (tool := toolchain_for(self.problem, path))):
            return None
        try:
            return built(tool, path, self.runner.scratch)
        except BuildError as error:
            raise ProblemError(f"{shown(path)}: the reference does not build:\n{error}") from None

    def interpreters_for(self, file: Path) -> list[Interpreter]:
        return [tool] if (tool := toolchain_for(self.problem, file)) else self.pythons

    def best_like(self, file: Path) -> BestCopies:
        return replace(self.best, extension=self.problem.extension_of(file))

    def _comparison(self) -> Comparison:
        plain = Comparison(
            self.driver, self.cases, trusts_line_ends=not self.problem.reference, answers=self.inputs.answers
        )
        if not (package := self.problem.package):
            return plain
        validators = [Validator.built(path, package, self.runner.scratch) for path in package.validators]
        return replace(plain, validators=validators, flags=package.flags())

    def files(self) -> set[Path]:
        """Those that the problem was seen to be made of. Its own code may depend on more."""
        return {*self.problem.files(), *self.cases.files(), *self.runner.opened_files()}

    @cached_property
    def best(self) -> BestCopies:
        config, samples = self.problem.config, self.inputs.stated
        parts: tuple[object, ...] = (
            config,
            self.cases.fingerprint,
            self._reference,
            [(s.text, s.answer) for s in samples],
        )
        if config.later_keys:
            parts += (
                config.later_keys,
                [s.flags for s in samples],
                [v.fingerprint for v in self.comparison.validators],
            )
        return BestCopies(
            self.store, self.problem.metric, hashlib.sha256(repr(parts).encode()).hexdigest()[:6]
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if opponent := vars(self).get("opponent"):
            opponent.close()
        if self._owns_runner:
            self.runner.close()
        else:
            self.runner.forget_scripts()

    def trial(
        self, source: bytes, python: Interpreter, *, fresh: bool = False, confined: bool = False
    ) -> Trial:
        parts = self.problem, self.inputs, self.oracle, self.comparison, self.runner, self.driver
        conditions = self.driver.conditions._replace(confined=confined or self.confines_all)
        if python.foreign:
            conditions = conditions._replace(confined=False, is_piped=False, has_only_stdlib=False)
        return Trial(*parts, python, source, fresh, self.progress, conditions)

    def check(
        self,
        source: bytes,
        python: Interpreter,
        *,
        name: str = "",
        fresh: bool = False,
        thorough: bool = False,
        any_size: bool = False,
        confined: bool = False,
        brief: bool = False,
        seeks: bool = True,
        memory: RunMemory | None = None,
        deadline: Deadline = NEVER,
    ) -> Result:
        """`name` is the candidate's file, by which a repeated mistake is known.

        A `deadline` that passes raises OutOfTimeError.
        `brief` reports a failure as it comes, without looking for a smaller one or saving it.
        Without `seeks`, it makes do with the inputs that have been found before.
        """
        self.inputs.require_some()
        self.oracle.hold_to(self.inputs.samples, self.progress)
        trial = self.trial(source, python, fresh=fresh, confined=confined)
        trial.memory_of_runs, trial.deadline = memory, deadline
        limit, metric = self.problem.config.source, self.problem.metric
        if limit is not None and (size := metric.size(source)) > limit and not any_size:
            return trial.result(Verdict.SLE, f"{size - limit} over the limit of {limit} {metric.unit}")
        if (refusal := self.prepare(trial)) is not None:
            return refusal
        saved = SavedInputs(self.store, self.inputs)
        hunt = Hunt(self.opponent, trial, {entry.item.text for entry in saved.current})
        seeks = seeks and self.opponent.has_work and bool(self.problem.reference)
        check = Check(trial, [entry.item for entry in saved.current] + saved.runs(), hunt, thorough, seeks)
        failure = check.first_failure()
        whole = Tally(self.inputs.sample_count, self.inputs.sample_count)
        if failure:
            trial.memory_of_runs = None
            if brief:
                return plain_rejection(trial, failure)
            counted = whole if check.passed_samples else tally(trial, failure)
            return rejection(trial, failure, saved, name, check.exhaustive, counted)
        twin = twin_of(source, python, self.problem.config.site)
        if twin and (failure := check.twin_failure(twin)):
            detail = f"it relies on {twin.differences}, which differs on the site"
            return replace(plain_rejection(trial, failure), detail=detail, samples=whole)
        if memory:
            trial.memory_of_runs, memory.quickest, memory.sought = None, trial.quickest, hunt.sought
        notes = (*self.inputs.notes, *(self.opponent.notes if seeks else ()))
        doubts = tuple(
            doubt(trial, each, self.opponent.keep(each.item, is_legal=False)) for each in hunt.doubts
        )
        if self.oracle.is_silent:
            notes += ("Every expected answer is empty. Does the reference print anything?",)
        return trial.result(
            Verdict.AC, check.basis, exhaustive=check.exhaustive, notes=notes, samples=whole, doubts=doubts
        )

    def prepare(self, trial: Trial) -> Result | None:
        """Builds the program. A result is the reason why the site would not run it."""
        source, python = trial.source, trial.python
        if python.language < python.version[:2] and (error := syntax_error(source, python.language)):
            return trial.result(Verdict.CE, f"not Python {dotted(python.language)}: {error}")
        if python.stands_in_for and (error := library_error(source, python)):
            return trial.result(Verdict.RE, error)
        is_text = b"\0" not in source and source.decode(errors="ignore").encode() == source
        if self.problem.config.site.takes_only_text and not is_text:
            return trial.result(Verdict.CE, "the site takes only UTF-8 text without NUL")
        if python.foreign:
            try:
                trial.python = built(python, source, self.runner.scratch)
            except BuildError as error:
                lines = str(error).splitlines()
                cause = next((line for line in lines if "error" in line.lower()), lines[0])
                return trial.result(
                    Verdict.CE, f"does not compile: {abridged(cause)}", notes=tuple(lines[1:] and lines)
                )
        return None

    @cached_property
    def examples(self) -> list[Example]:
        return examples_of(self.inputs)
