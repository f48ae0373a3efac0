"""Mending a program that is nearly right: a climb by small changes, guided by the count of passes."""

import itertools
from collections.abc import Iterable, Sequence

from golf_harness.running.deadline import Deadline

from ..sources.program import Program
from ..sources.source import Source
from ..trials.evidence import Test
from ..trials.tester import Tester

_MOST_TESTS = 24
_BATCH, _BATCH_SECONDS = 150, 0.02
_LONGEST_RUN = 0.25


def _failures(text: bytes, tests: Iterable[Test], tester: Tester, seconds: float, most: int) -> list[Test]:
    """It stops counting at `most`."""
    return list(itertools.islice((test for test in tests if not tester.passes(text, test, seconds)), most))


def mended(program: Program, tester: Tester, sources: Sequence[Source], deadline: Deadline) -> bytes | None:
    """A program that passes an audit, if one is found in time."""
    tests = tester.others[:: max(1, len(tester.others) // _MOST_TESTS)] + tester.tests
    tests = sorted(dict.fromkeys(tests), key=lambda test: len(test.text))
    runs = [tester.screen.run(program.text, test.text, _LONGEST_RUN) for test in tests[:3]]
    # A program that crashes at once says nothing of what the right one takes.
    usual = max(
        [
            0.002,
            *(run.seconds for run in runs if run.seconds < _LONGEST_RUN),
            *(test.seconds for test in tests[:3]),
        ]
    )
    while not deadline.has_passed:
        if not (
            failing := _failures(program.text, deadline.over(tests), tester, 10 * usual + 0.05, len(tests))
        ):
            if not (killer := tester.audit(program.text, deadline)):
                return program.text
            tests.append(killer)
            failing = [killer]
        if not (better := _better(program, failing, tests, tester, sources, usual, deadline)):
            return None
        program = Program(better, program.version)
    return None


def _better(
    program: Program,
    failing: list[Test],
    tests: list[Test],
    tester: Tester,
    sources: Sequence[Source],
    usual: float,
    deadline: Deadline,
) -> bytes | None:
    """One that passes all, or else the one that passes most when half of the time is gone."""
    usable = [source for source in sources if source.mends and (program.tree or not source.needs_tree)]
    streams = [source.variants(program) for source in usable]
    order = [*failing, *(test for test in tests if test not in failing)]
    best, fewest, patience = None, len(failing), deadline.share(0.5)
    seen = {program.text}
    for stream in itertools.cycle(streams):
        if deadline.has_passed or (best and patience.has_passed):
            break
        turn = filter(None, deadline.within(_BATCH_SECONDS).over(stream))
        batch = [text for _, text in itertools.islice(turn, _BATCH) if text not in seen]
        seen.update(batch)
        for text in sorted(tester.passing(batch, failing[0], 4 * usual), key=len):
            if (count := len(_failures(text, order, tester, 10 * usual + 0.05, fewest))) < fewest:
                best, fewest = text, count
        if not fewest:
            break
    return best
