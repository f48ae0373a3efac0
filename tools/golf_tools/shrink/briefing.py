"""The tests that a search begins with, and the branches that it must leave alone."""

import ast
import time
from collections.abc import Iterator

from golf_harness.running.interpreters import Version

from ..trials.budget import in_time
from ..trials.evidence import GRACE_SECONDS, Evidence
from ..trials.pool import Test
from .branches import Coverage
from .protection import Protection, protect

ENOUGH_TAKERS = 3

LONE_CASES = 150
COVERAGE_SHARE = 0.3
"""Of the budget: how long to draw inputs for a branch that none has taken."""


def lone_cases(evidence: Evidence) -> list[Test]:
    """Cases come simplest first, so take them ever further apart."""
    cases = evidence.judge.cases.every_case
    places = {int((len(cases) - 1) * (step / LONE_CASES) ** 2) for step in range(LONE_CASES + 1)}
    ordered = sorted(places, key=lambda place: place * 7919 % 101)
    items = (evidence.judge.inputs.build([cases[place]]) for place in ordered)
    return evidence.quickly_answered(items, evidence.budget.until(0.1) + GRACE_SECONDS)


def cover(
    evidence: Evidence, tree: ast.Module, version: Version, notes: list[str]
) -> tuple[list[Test], Protection]:
    coverage = Coverage(tree, version)
    for tests in _ever_more_tests(evidence):
        until = max(evidence.budget.until(COVERAGE_SHARE), time.monotonic() + GRACE_SECONDS)
        coverage.observe(evidence.screen, in_time(tests, until), 3 * evidence.config.time)
        if not coverage.taken_by_fewer_than(ENOUGH_TAKERS):
            break
    untaken = coverage.taken_by_fewer_than(1)
    scarce = [branch for branch in coverage.taken_by_fewer_than(ENOUGH_TAKERS) if branch not in untaken]
    for branches, how_many in ((untaken, "none"), (scarce, f"fewer than {ENOUGH_TAKERS}")):
        for branch in branches:
            notes.append(f"Kept a branch that {how_many} of {coverage.runs:,} inputs took: {branch}.")
    return coverage.witnesses(2), protect(tree, untaken, scarce)


def _ever_more_tests(evidence: Evidence) -> Iterator[list[Test]]:
    yield evidence.tests
    with evidence.budget.on_the_check():
        extremes = evidence.answered(
            evidence.judge.inputs.stress + evidence.judge.inputs.featuring_known_constants
        )
    yield extremes
    yield evidence.draw(300, evidence.budget.until(COVERAGE_SHARE / 2))
    yield evidence.judged
    while time.monotonic() < (until := evidence.budget.until(COVERAGE_SHARE)) and (
        tests := evidence.draw(500, until)
    ):
        yield tests
