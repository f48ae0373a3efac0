"""A variant's last gates: the seeker, and then the judge of `golf check`. Only the judge can accept."""

import contextlib
from dataclasses import dataclass

from golf_harness.judging.results import Result
from golf_harness.running.deadline import NEVER, Deadline

from .evidence import Evidence, Test
from .tester import BYTES_COMPILED_IN_A_UNIT, Tester

CHALLENGE_WORK = 4000
"""For the seeker, against a program that has passed every test."""
FRESH_RUNS_FACTOR, WORK_OF_A_FRESH_RUN = 6, 10
"""The site's own runs get so many times the seeker's work, since most of them are alike."""


@dataclass(frozen=True)
class Confirmation:
    results: tuple[Result, ...] = ()
    """The judge's, one for each interpreter that it got to."""
    failure: Test | None = None

    def __bool__(self) -> bool:
        return bool(self.results) and all(self.results)

    @property
    def basis(self) -> str:
        return self.results[0].detail


def _failed_fresh_run(source: bytes, tester: Tester, evidence: Evidence, work: float) -> Test | None:
    for test in tester.work.budget(FRESH_RUNS_FACTOR * work).over(evidence.fresh_runs()):
        tester.work.add(WORK_OF_A_FRESH_RUN + len(test.text) / BYTES_COMPILED_IN_A_UNIT)
        if not tester.passes(source, test):
            return tester.narrowed(source, test)
    return None


def challenge(source: bytes, tester: Tester, evidence: Evidence, work: float) -> Test | None:
    """A new input that this program fails. It joins the tests, and the seeker's own pool."""
    with contextlib.closing(evidence.challenges(source, work)) as found:
        killer = next((test for test in found if not tester.passes(source, test)), None)
    if killer := killer or _failed_fresh_run(source, tester, evidence, work):
        if evidence.seeker:
            evidence.seeker.favour(killer.item, None if killer.is_doubtful else True)
        tester.add([killer])
        tester.refuse(source)
    return killer


def confirm(
    source: bytes, tester: Tester, evidence: Evidence, deadline: Deadline = NEVER, *, is_own: bool = False
) -> Confirmation:
    """On every interpreter. Only the user's own program is spared the seeker, and runs unconfined."""
    if not is_own and (killer := challenge(source, tester, evidence, CHALLENGE_WORK)):
        return Confirmation((), killer)
    judge, results = evidence.judge, []
    for python in judge.pythons:
        result = judge.check(
            source, python, any_size=True, confined=not is_own, brief=True, seeks=False, deadline=deadline
        )
        results.append(result)
        if not result:
            tester.refuse(source)
            if not (example := result.counterexample):
                return Confirmation(tuple(results))
            failure = tester.narrowed(source, Test(example.item, example.expected), example.actual)
            return Confirmation(tuple(results), failure)
    return Confirmation(tuple(results))
