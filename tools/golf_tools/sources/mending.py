"""Mending programs that are nearly right: a climb by small changes, guided by how right their outputs are."""

import dataclasses
import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from golf_harness.running.work import Budget

from ..syntax.splicing import difference
from ..trials.evidence import Test
from ..trials.pace import BRISK, PATIENT
from .mutations import Mutations
from .program import BYTES_PARSED_IN_A_UNIT
from .single_edits import SingleEdits
from .source import Context, Source, Variants
from .values import Values

MENDING_STEP = "Mend a program that was nearly right"
_BATCH, _BATCH_WORK = 120, 300
_CRASH, _UNLIKE, _FLOOR = 1.5, 0.6, 0.05
"""A wrong output counts as 1 at most, of which so much goes by how unlike the answer it is."""
_COMPARED_BYTES = 2000
_MOST_TESTS, _STEPS_OF_A_STRANGER, _RUNAWAY_SECONDS = 24, 300_000, 1
_AUDIT_WORK = 3000


class _Miss(NamedTuple):
    text: bytes
    failing: list[Test]
    wrongness: float
    changes: Iterator[Variants]
    """Each source's, in turns."""


def _unlikeness(output: bytes, expected: bytes) -> float:
    output, expected = output[:_COMPARED_BYTES], expected[:_COMPARED_BYTES]
    alike = sum(one == other for one, other in zip(output, expected, strict=False))
    return 1 - alike / max(1, len(output), len(expected))


class Mending:
    """Of several programs at once. The more nearly right one is, the more changes it gets."""

    def __init__(
        self, context: Context, sources: Sequence[type[Source]], tests: Sequence[Test], least_steps: int = 0
    ) -> None:
        """A program may take a few times the steps of the present one, or `least_steps`."""
        self._context, self._tester = context, context.tester
        self._sources = [source(dataclasses.replace(context, worker=0, workers=1)) for source in sources]
        self.tests, self._least_steps = [*tests], least_steps
        self._patience = PATIENT if least_steps else BRISK
        self._waiting: list[tuple[float, int, int, _Miss]] = []
        self._numbers = itertools.count()
        self._seen: set[bytes] = set()

    def admit(self, text: bytes, before: bytes | None = None, most_wrong: float = math.inf) -> bool:
        """Returns whether it passes these tests as it is. `before` is the program that it was made from."""
        tester, failing, wrongness = self._tester, [], 0.0
        self._seen.add(text)
        for number, test in enumerate(self.tests, 1):
            most_steps = max(self._least_steps, self._patience.steps.over(tester.pace.steps_on(test)))
            outcome = tester.pace.counted(
                text, test, most_steps, _RUNAWAY_SECONDS if self._least_steps else 0.03 + 40 * test.seconds
            )
            if not tester.accepts(test, outcome):
                failing.append(test)
                has_crashed = outcome.crashed and not outcome.stdout
                wrongness += (
                    _CRASH
                    if has_crashed
                    else 1 - _UNLIKE + _UNLIKE * _unlikeness(outcome.stdout, test.expected)
                )
            elif self._least_steps:
                test.seconds = max(test.seconds, outcome.seconds)
            if wrongness / len(self.tests) >= most_wrong or (before and wrongness == number * _CRASH):
                return False
        if failing:
            miss = _Miss(text, failing, wrongness / len(self.tests), self._changes(text, before))
            self._queue(miss, 1)
        return not failing

    def _changes(self, text: bytes, before: bytes | None) -> Iterator[Variants]:
        start, _, new = difference(before or text, text)
        program = self._context.view(text, (start, start + len(new)) if before else None)
        self._context.work.add(len(text) / BYTES_PARSED_IN_A_UNIT)
        yield from itertools.cycle([source.counted_variants(program) for source in self._sources])

    def _queue(self, miss: _Miss, turn: int) -> None:
        heapq.heappush(
            self._waiting, (turn * (_FLOOR + miss.wrongness) ** 2, next(self._numbers), turn, miss)
        )

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def turn(self, longest: float = math.inf) -> list[bytes]:
        """One batch of changes of one program. Returns those that pass these tests."""
        *_, turn, miss = heapq.heappop(self._waiting)
        variants = filter(None, self._context.work.budget(_BATCH_WORK).over(next(miss.changes)))
        fresh = (text for _, text in variants if len(text) <= longest and text not in self._seen)
        batch = list(dict.fromkeys(itertools.islice(fresh, _BATCH)))
        self._seen.update(batch)
        self._queue(miss, turn + 1)
        hopeful = sorted(self._tester.passing(batch, miss.failing[0], self._patience), key=len)
        return [text for text in hopeful if self.admit(text, miss.text, miss.wrongness)]


def mended(context: Context, text: bytes, budget: Budget) -> bytes | None:
    """For a program of which nothing is known: one like it that passes an audit, if the budget finds one."""
    tester = context.tester
    light = [test for test in tester.tests if test.allowed == math.inf]
    tests = sorted(
        dict.fromkeys(light[:: max(1, len(light) // _MOST_TESTS)] + tester.quick),
        key=lambda test: len(test.text),
    )
    candidates, mending = [text], None
    while not budget.is_spent:
        if mending is None:
            mending = Mending(context, (SingleEdits, Mutations, Values), tests, _STEPS_OF_A_STRANGER)
            candidates = [each for each in candidates if mending.admit(each)]
        elif not candidates:
            candidates = mending.turn()
        elif killer := tester.audit(candidates[0], _AUDIT_WORK):
            if killer in tests:  # it passes only with the help of what others left behind
                return None
            tests.append(killer)
            candidates, mending = list(dict.fromkeys([*candidates, text])), None
        else:
            return candidates[0]
    return None
