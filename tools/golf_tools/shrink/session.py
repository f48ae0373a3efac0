"""One run of `golf shrink`. Workers search; this process draws cases and decides what to trust."""

import dataclasses
import math
import time
from collections.abc import Iterator

from golf_harness import ProblemError
from golf_harness.judging.judge import Judge
from golf_harness.judging.results import Counterexample, Result, Verdict
from golf_harness.judging.trial import HASH_SEEDS, Attempt, Trial
from golf_harness.running.runner import core_count
from golf_harness.running.syntax import parse_quietly

from ..analysis.renaming import rename
from ..minify import minify
from ..syntax.printer import to_source
from ..testing.evidence import Evidence, Test
from .branches import Coverage
from .effects import outside_effect
from .messages import Job, Killer, MoreTests, Program, Retreat
from .protection import Protection, protect
from .workers import Crew

ENOUGH_TAKERS = 3
COVERAGE_SHARE = 0.3
"""Of the budget: how long to draw inputs for a branch that none has taken."""
TIME_MARGIN = 0.7
"""The search aims this far below the time allowed, since timings vary."""
WIDENING_SHARE = 0.25
"""Of one core: spent on drawing ever more unseen cases."""
FEWEST_PROPOSALS = 1500
LONGEST_WAIT = 20
"""Seconds past the budget, for those first proposals on a slow or busy machine."""
SLOW_RUN_SECONDS = 0.1
LONE_CASES = 150
LAST_CONFIRMATIONS = 3


class WrongStartError(Exception):
    def __init__(self, result: Result) -> None:
        self.result = result


class Session:
    """`confirmed` can be read at any moment, such as after Ctrl-C."""

    def __init__(
        self, judge: Judge, source: bytes, seconds: float, *, use_expressions: bool = True, workers: int = 0
    ) -> None:
        self.judge, self.problem = judge, judge.problem
        self.start = Program(source, self.problem.size(source), {})
        self.confirmed = self.start
        self.basis = ""
        """What `confirmed` has passed. Empty while it is merely the start, or that minified."""
        self.notes: list[str] = []
        self.crew = Crew()
        self._pythons = sorted(judge.pythons, key=lambda python: python.language)
        self._version = self._pythons[0].language
        self._budget, self._use_expressions, self._workers = seconds, use_expressions, workers or core_count()
        self._began = time.monotonic()
        self._ends = self._began + seconds
        self._evidence = Evidence(judge)
        self._allowed_seconds = self.problem.config.time / 2
        self._unrefuted: list[Program] = []
        self._examined: set[bytes] = set()
        self._killers: list[Test] = []
        self._refuting_seconds = self._confirming_seconds = self._widening_seconds = 0.0
        self._superseded: list[tuple[Program, str]] = []

    @property
    def seconds_left(self) -> float:
        return self._ends - time.monotonic()

    @property
    def best_size(self) -> int:
        """Of the programs not yet shown to be wrong."""
        waiting = (program for program in self.crew.found if program.source not in self._examined)
        return min(program.size for program in (self.confirmed, *self._unrefuted, *waiting))

    def run(self) -> None:
        with self._evidence, self.crew:
            self._try_start()
            self.confirmed = self._minified(self.start)
            self._superseded.append((self.start, ""))
            if reason := self._obstacle():
                self.notes.append(f"Only the rewrites that are always safe were applied: {reason}.")
            else:
                self._search()
            if not self.basis:
                self._confirm_start()

    def _minified(self, program: Program) -> Program:
        try:
            minified = minify(program.source, self._pythons[0], chars=self.problem.config.score == "chars")
        except ProblemError:
            return program
        size = self.problem.size(minified.source)
        steps = dict(program.steps)
        for name, saved in minified.steps:
            steps[name] = steps.get(name, 0) + saved
        return Program(minified.source, size, steps) if size < program.size else program

    def _obstacle(self) -> str | None:
        if not self.judge.has_cases:
            return (
                "this problem has only samples, and a search would find a program that passes them and "
                "nothing else. Give cases.py a strategy or every_case()"
            )
        try:
            tree = parse_quietly(self.start.source)
            to_source(tree, self._version)
        except (SyntaxError, ValueError, RecursionError):
            return "golf cannot read this program's syntax"
        if self._version < (3, 0):
            return "the search writes Python 3"
        if effect := outside_effect(tree):
            return f"the program uses {effect}, so a variant of it might damage files"
        if not all(self._evidence.passes(self.start.source, test) for test in self._evidence.tests[:8]):
            return "the program needs a process of its own for each run"
        return None

    def _try_start(self) -> None:
        """A quick look by the faithful judge, which also times the start."""
        items = [test.item for test in self._evidence.tests[:24]]
        smallest = self.judge.trial(self.start.source, self.judge.pythons[0]).attempt(items[0], 0)
        self._evidence.is_slow = smallest.run.seconds > SLOW_RUN_SECONDS
        items = items[:4] if self._evidence.is_slow else items
        for python in self.judge.pythons:
            trial = self.judge.trial(self.start.source, python)
            failure = trial.first_failure("the start", items + self.judge.inputs.stress)
            if failure := failure or trial.first_failure("the start", items[-1:], HASH_SEEDS):
                raise self._wrong_start(trial, failure)
            self._allowed_seconds = max(self._allowed_seconds, trial.seconds)
            aim = max(TIME_MARGIN * self._allowed_seconds, trial.seconds)
            self._evidence.seconds = min(aim, self.problem.config.time)

    def _wrong_start(self, trial: Trial, failure: Attempt) -> WrongStartError:
        """The judge's own counterexample if it finds one, since it makes them small."""
        result = self.judge.check(trial.source, trial.python, any_size=True)
        if result.accepted:
            item, run = failure.item, failure.run
            path = self.judge.store.save_counterexample(item, self.judge.cases.fingerprint, "")
            example = Counterexample(
                item.text, failure.expected, run.stdout, run.stderr, item.origin, "", path
            )
            result = Result(
                failure.verdict, trial.describe(failure), result.size, result.python, counterexample=example
            )
        return WrongStartError(result)

    def _require_start_passes(self, test: Test) -> None:
        for python in self.judge.pythons:
            trial = self.judge.trial(self.start.source, python)
            attempt = trial.attempt(test.item, 0)
            if attempt.verdict is not Verdict.AC:
                raise self._wrong_start(trial, attempt)
            if attempt.run.seconds > self._evidence.seconds:  # slower here than on the stress inputs
                self._evidence.seconds = attempt.run.seconds
                self._allowed_seconds = max(self._allowed_seconds, attempt.run.seconds)

    def _confirm_start(self) -> None:
        """For when the search found nothing, or did not run."""
        self._evidence.seconds = self.problem.config.time
        for program in [self.confirmed] * (self.confirmed is not self.start) + [self.start]:
            if confirmation := self._evidence.confirm(program.source):
                self.confirmed, self.basis = program, confirmation.basis
                return
            if confirmation.failure:
                self._require_start_passes(confirmation.failure)
        # The start failed once and then passed the same input, so let the judge say what it makes of it.
        results = confirmation.results or (
            self.judge.check(self.start.source, self._pythons[0], any_size=True),
        )
        if not results[-1]:
            raise WrongStartError(results[-1])
        self.confirmed, self.basis = self.start, results[-1].detail

    def _search(self) -> None:
        job = self._job()
        self.crew.start(job, self._workers)
        evidence = self._evidence
        self.crew.tell(MoreTests(evidence.judged))
        # A slow start is tried only on the inputs that refute a variant, and at the end.
        if not evidence.is_slow and (failure := evidence.first_failure(self.start.source, evidence.judged)):
            self._require_start_passes(failure)
        refuting_due = confirming_due = 0.0
        while self._goes_on():
            time.sleep(0.05)
            started = time.monotonic()
            if started > confirming_due and self._unrefuted and self.seconds_left > 3 * self._reserve():
                program = self._unrefuted[-1]
                if not self._confirm_best():
                    sound = self._unrefuted[-1] if self._unrefuted else job.start
                    self.crew.tell(Retreat(program.source, sound))
                confirming_due = time.monotonic() + max(2, 7 * self._confirming_seconds)
            elif started > refuting_due and self.seconds_left > self._reserve() + self._refuting_seconds:
                is_refuted = self._refute_best() is False
                rest = (time.monotonic() - started) * (0.5 if is_refuted else 4)
                refuting_due = time.monotonic() + min(rest, 4 * self._refuting_seconds)
            if self.basis:
                self._widen()
        self.crew.stop()
        self._finish()

    def _goes_on(self) -> bool:
        if self.crew.is_exhausted:
            return False
        has_barely_begun = self.crew.proposals < FEWEST_PROPOSALS and self.seconds_left > -LONGEST_WAIT
        return has_barely_begun or self.seconds_left > self._reserve()

    def _widen(self) -> None:
        """A search tries so many programs that it finds those wrong on one case in thousands."""
        started = time.monotonic()
        is_due = self._widening_seconds < WIDENING_SHARE * (started - self._began)
        if is_due and self._refuting_seconds < self._budget / 40 and (tests := self._evidence.widen()):
            if failure := self._evidence.first_failure(self.confirmed.source, tests):
                self._spread(self._evidence.learn(self.confirmed.source, failure))
            else:
                self.basis = self._evidence.basis
            self._widening_seconds += time.monotonic() - started

    def _reserve(self) -> float:
        """The time kept for the last confirmation, which has all cores to itself."""
        return min(self._budget / 4, self._refuting_seconds + 0.7 * self._confirming_seconds + 0.5)

    def _finish(self) -> None:
        while self._refute_best() is False:
            if self._unrefuted and self.seconds_left < -self._budget / 10:
                break
        for _ in range(LAST_CONFIRMATIONS):
            if not self._unrefuted or self._confirm_best():
                break
        if self.crew.crashes:
            self.notes.append(f"A worker stopped early: {self.crew.crashes[0].strip().splitlines()[-1]}")

    def _refute_best(self) -> bool | None:
        """Whether the shortest program not yet examined stands up to the unseen cases, if there is one."""
        record = self._unrefuted[-1].size if self._unrefuted else math.inf
        for program in sorted(self.crew.found, key=lambda program: program.size):
            if program.size >= record:
                break
            if program.source in self._examined:
                continue
            self._examined.add(program.source)
            if not all(self._evidence.passes(program.source, killer) for killer in reversed(self._killers)):
                continue
            started = time.monotonic()
            if failure := self._evidence.refute(program.source):
                self._spread(failure)
                return False
            spent = time.monotonic() - started
            self._refuting_seconds = min(spent, 2 * self._refuting_seconds or 1)  # the first one draws too
            self._unrefuted.append(program)
            return True
        return None

    def _spread(self, killer: Test) -> None:
        self._require_start_passes(killer)
        self._killers.append(killer)
        self.crew.tell(Killer(killer))
        while self._unrefuted and self._evidence.first_failure(self._unrefuted[-1].source, [killer]):
            self._unrefuted.pop()
        while self._superseded and self._evidence.first_failure(self.confirmed.source, [killer]):
            self.confirmed, self.basis = self._superseded.pop()

    def _confirm_best(self) -> bool:
        found = self._unrefuted[-1]
        polished = self._minified(found)
        if polished.size >= self.confirmed.size:
            return True
        for program in [polished] * (polished is not found) + [found] * (found.size < self.confirmed.size):
            started = time.monotonic()
            confirmation = self._evidence.confirm(program.source)
            if confirmation and confirmation.seconds <= self._allowed_seconds:
                self._confirming_seconds = time.monotonic() - started
                self._superseded.append((self.confirmed, self.basis))
                self.confirmed, self.basis = program, confirmation.basis
                return True
            if confirmation.failure:
                self._spread(confirmation.failure)
        self._unrefuted = [program for program in self._unrefuted if program is not found]
        return False

    def _job(self) -> Job:
        # Minifying turns some branches into arithmetic, and may hide a shape that a trick looks for.
        source = to_source(rename(parse_quietly(self.start.source), self._version), self._version).encode()
        plain = self.start.after("Layout and names", source, self.problem.size(source))
        tests, protection = list(self._evidence.tests), Protection()
        if self._evidence.is_exhaustive:
            tests = self._lone_cases() + tests
        else:
            witnesses, protection = self._cover(source)
            tests = witnesses + tests
        starts = [
            program
            for program in ([plain] if protection else [self.confirmed, plain])
            if all(self._evidence.passes(program.source, test) for test in tests[:8])
        ] or [self.start]
        self._ends = max(self._ends, time.monotonic() + self._budget / 2)
        return Job(
            dataclasses.replace(self.problem, root=self.problem.root.resolve()),
            self._pythons,
            self._version,
            self.judge.runner.scratch,
            starts[0],
            starts[1:],
            list(dict.fromkeys(tests)),
            protection,
            self._evidence.seconds,
            time.time() + self.seconds_left,
            self.judge.inputs.seed,
            self._use_expressions,
        )

    def _lone_cases(self) -> list[Test]:
        """Cases come simplest first, so take them ever further apart."""
        cases = self.judge.cases.every_case
        places = {int((len(cases) - 1) * (step / LONE_CASES) ** 2) for step in range(LONE_CASES + 1)}
        ordered = sorted(places, key=lambda place: place * 7919 % 101)
        return self._evidence.quickly_answered(self.judge.inputs.build([cases[place]]) for place in ordered)

    def _cover(self, source: bytes) -> tuple[list[Test], Protection]:
        evidence, tree = self._evidence, parse_quietly(source)
        coverage = Coverage(tree, self._version)
        until = self._began + COVERAGE_SHARE * self._budget
        for tests in self._ever_more_tests(until):
            coverage.observe(evidence.screen, tests, 3 * self.problem.config.time)
            if not coverage.taken_by_fewer_than(ENOUGH_TAKERS):
                break
        untaken = coverage.taken_by_fewer_than(1)
        scarce = [branch for branch in coverage.taken_by_fewer_than(ENOUGH_TAKERS) if branch not in untaken]
        for branches, how_many in ((untaken, "none"), (scarce, f"fewer than {ENOUGH_TAKERS}")):
            for branch in branches:
                self.notes.append(
                    f"Kept a branch that {how_many} of {coverage.runs:,} inputs took: {branch}."
                )
        return coverage.witnesses(2), protect(tree, untaken, scarce)

    def _ever_more_tests(self, until: float) -> Iterator[list[Test]]:
        yield self._evidence.tests
        yield self._evidence.answered(self.judge.inputs.stress)
        yield self._evidence.draw(300)
        yield self._evidence.judged
        while time.monotonic() < until and (tests := self._evidence.draw(500)):
            yield tests
