"""The program that a search starts from: whether it is right, how slow, and whether it may be mutated."""

import math

from golf_harness.judging.rejection import rejection
from golf_harness.judging.results import Result, Tally, Verdict
from golf_harness.judging.saved import SavedInputs
from golf_harness.judging.trial import HASH_SEEDS, Attempt, Trial
from golf_harness.running.syntax import parse_quietly

from ..syntax.parsing import newer_python_advice
from ..syntax.printer import to_source
from ..trials.budget import in_time
from ..trials.evidence import Evidence
from ..trials.pool import Test
from .effects import outside_effect

TIME_MARGIN = 0.7
"""The search aims this far below the time allowed, since timings vary."""

SLOW_RUN_SECONDS = 0.1


class WrongStartError(Exception):
    def __init__(self, result: Result) -> None:
        self.result = result


class Start:
    def __init__(self, evidence: Evidence, source: bytes) -> None:
        self._evidence, self.judge, self.source = evidence, evidence.judge, source
        evidence.trusted.add(source)
        self.python = min(self.judge.pythons, key=lambda python: python.language)
        self.allowed_seconds = self.judge.inputs.seconds_each / 2
        """What a result may take on one input."""

    def obstacle(self) -> str | None:
        if not self.judge.cases.has_cases and self.judge.inputs.has_hidden_tests:
            return (
                "this problem has only samples, and a search would find a program that passes them and "
                "nothing else. Give cases.py a strategy or every_case(), or set judge.hidden = false"
            )
        try:
            tree = parse_quietly(self.source)
            to_source(tree, self.python.language)
        except (SyntaxError, ValueError, RecursionError):
            return f"golf cannot read this program's syntax{newer_python_advice(self.python)}"
        if self.python.language < (3, 0):
            return "the search writes Python 3"
        if effect := outside_effect(tree):
            return f"the program uses {effect}, so a variant of it might damage files"
        evidence = self._evidence
        parts = (test for test in evidence.tests if not evidence.is_judged_alone(test))
        failed = {
            test
            for test in in_time(parts, evidence.budget.until(0.1))
            if not evidence.pool.passes(self.source, test)
        }
        if failed:  # it leans on earlier calls, so no part will do
            evidence.tests[:] = filter(evidence.is_judged_alone, evidence.tests)
        if not all(
            self._evidence.pool.passes(self.source, test)
            for test in self._evidence.tests[: 1 if self._evidence.is_slow else 8]
        ):
            return "the program needs a process of its own for each run, or reaches outside its folder"
        return None

    def time_a_run(self) -> float:
        """On the clock, since a program that sleeps is slow too."""
        inputs = self.judge.inputs
        item = min(
            inputs.samples or inputs.exhaustive or self._evidence.first_round or inputs.stress,
            key=lambda item: len(item.text),
        )
        trial = self.judge.trial(self.source, self.judge.pythons[0])
        with self._evidence.budget.on_the_check():
            self.judge.oracle.answer(item)
        for _ in range(2):  # the first run also starts a server
            if trial.quickest == math.inf or SLOW_RUN_SECONDS < trial.quickest < 1:
                trial.attempt(item, 0)
        self._evidence.is_slow = trial.quickest > SLOW_RUN_SECONDS
        return trial.quickest

    def vet(self) -> None:
        """A quick look by the faithful judge, which also times the start."""
        evidence = self._evidence
        items = [test.item for test in evidence.tests if evidence.is_judged_alone(test)][
            : 2 if evidence.is_slow else 24
        ]
        for python in self.judge.pythons:
            trial = self.judge.trial(self.source, python)
            failure = trial.first_failure("the start", items + self.judge.inputs.stress)
            if failure := failure or trial.first_failure(
                "the start", [] if self._evidence.is_slow else items[-1:], HASH_SEEDS
            ):
                raise self._wrong_start(trial, failure)
            if self.judge.driver.answers_each_case:  # its limit is for one call, and would let a search crawl
                self.allowed_seconds = min(self.allowed_seconds, max(2, 10 * trial.seconds))
            self.allowed_seconds = max(self.allowed_seconds, trial.seconds)
            aim = max(TIME_MARGIN * self.allowed_seconds, trial.seconds)
            self._evidence.pool.seconds = max(trial.seconds, min(aim, self.judge.inputs.seconds_each))

    def _wrong_start(self, trial: Trial, failure: Attempt) -> WrongStartError:
        """The judge's own counterexample if it finds one, since it makes them small."""
        result = self.judge.check(trial.source, trial.python, any_size=True)
        if result.accepted:
            result = rejection(
                trial, failure, SavedInputs(self.judge.store, self.judge.inputs), "", False, Tally()
            )
        return WrongStartError(result)

    def require_passes(self, test: Test) -> None:
        for python in self.judge.pythons if self._evidence.is_judged_alone(test) else ():
            trial = self.judge.trial(self.source, python)
            attempt = trial.attempt(test.item, 0)
            if attempt.verdict is not Verdict.AC:
                raise self._wrong_start(trial, attempt)
            if attempt.run.seconds > self._evidence.pool.seconds:  # slower here than on the stress inputs
                self._evidence.pool.seconds = attempt.run.seconds
                self.allowed_seconds = max(self.allowed_seconds, attempt.run.seconds)
