"""The program that a search starts from: whether it is right, how slow, and whether it may be mutated."""

import random

from golf_harness.judging.results import Result
from golf_harness.seeking.sketch import legal_input_for

from ..sources.program import Program
from ..trials.evidence import Evidence
from ..trials.tester import Tester
from .effects import outside_effect

TIME_MARGIN = 0.7
"""The search aims this far below the time allowed, since timings vary."""
_VETTED, _VETTING_WORK = 24, 1500


class WrongStartError(Exception):
    def __init__(self, result: Result) -> None:
        self.result = result


def obstacle(evidence: Evidence, program: Program | None) -> str | None:
    """Why no search can be trusted here."""
    if evidence.judge.problem.config.is_quine:
        return "a quine's answer changes with every change of it."
    if not evidence.can_vouch:
        samples = [each.item for each in evidence.judge.examples]
        return (
            "this problem has only samples, and nothing says which other inputs are legal. If the samples "
            "are the whole judge, set judge.hidden = false. Otherwise put this into cases.py, with the "
            "statement's bounds in place of the "
            f"samples':\n\n{legal_input_for(evidence.judge.driver, samples)}"
        )
    if program and program.tree and (effect := outside_effect(program.tree)):
        return f"the program uses {effect}, so a variant of it might damage files."
    return None


def require_right(evidence: Evidence, text: bytes) -> Result:
    """The full check, with the smallest input to blame."""
    for python in evidence.judge.pythons:
        if not (result := evidence.judge.check(text, python, any_size=True)):
            raise WrongStartError(result)
    return result


def vet(evidence: Evidence, tester: Tester, text: bytes) -> bool:
    """A quick look on a screen, which also sets the time that a variant may take.

    If it fails a test, the judge must say why.
    """
    judge, limit = evidence.judge, evidence.judge.inputs.seconds_each
    tests = tester.tests.copy()
    chosen = tests[:1] + random.Random(0).sample(tests, min(len(tests), _VETTED))
    stress = evidence.answered(judge.inputs.stress)
    tester.seconds = 1.2 * limit
    for test in tester.work.budget(_VETTING_WORK).over(chosen):
        if not tester.time(text, test):
            return False
        tester.count(text, test)
    if not all(tester.time(text, test) for test in stress):
        return False
    timed = [test.seconds for test in chosen if test.seconds] or [0.0]
    slowest, whole = max([*timed, *(test.seconds for test in stress)]), sum(timed) / len(timed) * len(tests)
    # A function's limit is for one call, and would let a search crawl.
    allowed = min(limit / 2, max(1, 3 * whole, 20 * slowest)) if judge.driver.kept else limit / 2
    tester.seconds = min(limit, max(TIME_MARGIN * allowed, 1.3 * slowest))
    return True
