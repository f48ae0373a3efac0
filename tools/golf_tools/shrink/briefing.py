"""The tests that a search begins with, and the branches that it must leave alone."""

import ast
import time
from collections.abc import Iterator

from golf_harness.running.interpreters import Version

from ..testing.evidence import Evidence
from ..testing.pool import Test
from .branches import Coverage
from .protection import Protection, protect

ENOUGH_TAKERS = 3

LONE_CASES = 150


def lone_cases(evidence: Evidence) -> list[Test]:
    """Cases come simplest first, so take them ever further apart."""
    cases = evidence.judge.cases.every_case
    places = {int((len(cases) - 1) * (step / LONE_CASES) ** 2) for step in range(LONE_CASES + 1)}
    ordered = sorted(places, key=lambda place: place * 7919 % 101)
    return evidence.quickly_answered(evidence.judge.inputs.build([cases[place]]) for place in ordered)


def cover(
    evidence: Evidence, tree: ast.Module, version: Version, until: float, notes: list[str]
) -> tuple[list[Test], Protection]:
    coverage = Coverage(tree, version)
    for tests in _ever_more_tests(evidence, until):
        coverage.observe(evidence.screen, tests, 3 * evidence.config.time)
        if not coverage.taken_by_fewer_than(ENOUGH_TAKERS):
            break
    untaken = coverage.taken_by_fewer_than(1)
    scarce = [branch for branch in coverage.taken_by_fewer_than(ENOUGH_TAKERS) if branch not in untaken]
    for branches, how_many in ((untaken, "none"), (scarce, f"fewer than {ENOUGH_TAKERS}")):
        for branch in branches:
            notes.append(f"Kept a branch that {how_many} of {coverage.runs:,} inputs took: {branch}.")
    return coverage.witnesses(2), protect(tree, untaken, scarce)


def _ever_more_tests(evidence: Evidence, until: float) -> Iterator[list[Test]]:
    yield evidence.tests
    yield evidence.answered(evidence.judge.inputs.stress)
    yield evidence.draw(300)
    yield evidence.judged
    while time.monotonic() < until and (tests := evidence.draw(500)):
        yield tests
