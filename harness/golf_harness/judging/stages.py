"""The stages of a check, in their order. Each makes its inputs only when the check gets to it."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..problem.input import Input
from .luck import may_use_luck
from .trial import HASH_SEEDS, Attempt, Trial

DRAWING_SECONDS = 20
"""No new round of drawn inputs begins after so long. A pass says how many there were."""

CHEAP_RUN_SECONDS = 0.04

THOROUGH_ROUNDS = 10

REPEATING_SECONDS = 2
"""For a program that may use luck: how long to run further inputs under every hash seed."""


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


class Batch(NamedTuple):
    items: Sequence[Input]
    seeds: int = 1


class Check:
    """One program's way through `STAGES`."""

    def __init__(self, trial: Trial, saved: list[Input], thorough: bool) -> None:
        self.trial, self.inputs, self.thorough = trial, trial.inputs, thorough
        self.exhaustive = False
        self._saved = saved
        self._drawn: list[Input] = []

    def first_failure(self) -> Attempt | None:
        for name, stage in STAGES:
            for batch in stage(self):
                if failure := self.trial.first_failure(name, *batch):
                    return failure
        return None

    def saved(self) -> Iterator[Batch]:
        # The reference may since have ruled one out.
        return (Batch([item]) for item in self._saved if self.trial.oracle.can_answer(item))

    def samples(self) -> Iterator[Batch]:
        yield Batch(self.inputs.samples + self.inputs.sample_layouts)

    def every_case(self) -> Iterator[Batch]:
        yield Batch(self.inputs.exhaustive)
        self.exhaustive = bool(self.inputs.exhaustive)

    def stress(self) -> Iterator[Batch]:
        yield Batch(self.inputs.stress)

    def drawn(self) -> Iterator[Batch]:
        started = time.monotonic()
        for items in self.inputs.drawn_rounds(THOROUGH_ROUNDS if self.thorough else 1):
            yield Batch(items)
            self._drawn += items
            # After every case, more draws add little, so they are made only where runs are cheap.
            is_enough = self.exhaustive and self.trial.seconds > CHEAP_RUN_SECONDS
            if not self.thorough and (is_enough or time.monotonic() - started > DRAWING_SECONDS):
                return

    def each_case_alone(self) -> Iterator[Batch]:
        if self.thorough:
            yield Batch(self.inputs.each_case_alone())

    def layouts(self) -> Iterator[Batch]:
        inputs = self.inputs
        if self.thorough or self.trial.fresh or self.trial.seconds < CHEAP_RUN_SECONDS:
            large = inputs.stress + (inputs.exhaustive if inputs.cases.has("join") else [])
            yield Batch([other for plain in large for other in inputs.respelled(plain)])

    def hash_seeds(self) -> Iterator[Batch]:
        trial, inputs = self.trial, self.inputs
        repeated = inputs.samples or self._drawn[:4] or inputs.stress[:1]
        if not may_use_luck(trial.source):
            yield Batch(repeated[:: max(1, len(repeated) // 4)], HASH_SEEDS)
            return
        # Few runs so far leave a coin toss a fair chance, so make up for them.
        scarce = trial.runs < 8 * HASH_SEEDS and trial.seconds < 0.25
        yield Batch(repeated, HASH_SEEDS * (4 if scarce and len(repeated) <= 4 else 1))
        until = time.monotonic() + REPEATING_SECONDS * (30 if self.thorough else 3 if trial.fresh else 1)
        # The longest inputs hold the most cases for the price of a run.
        others = inputs.exhaustive + inputs.stress + sorted(self._drawn, key=lambda item: -len(item.text))
        for start in range(0, len(others), 4):
            if time.monotonic() < until:
                yield Batch(others[start : start + 4], HASH_SEEDS)

    @property
    def basis(self) -> str:
        """What a pass rests on."""
        inputs, parts = self.inputs, []
        if count := len(inputs.cases.every_case):
            parts.append(f"all {_count(count, 'case')}" + " (each alone too)" * self.thorough)
        if self._drawn:
            cases = len({case for item in self._drawn for case in item.cases})
            held = f" of {_count(cases, 'case')}" if inputs.cases.has("join") and not count else ""
            parts.append(_count(len(self._drawn), "drawn input") + held)
        if inputs.stress:
            parts.append(_count(len(inputs.stress), "stress input"))
        if inputs.samples:
            parts.append(_count(len(inputs.samples), "sample") + " only" * (not parts))
        if inputs.unanswered:
            parts.append(f"{inputs.unanswered:,} more not run for want of an answer")
        return ", ".join(parts)


STAGES: list[tuple[str, Callable[[Check], Iterator[Batch]]]] = [
    ("saved counterexamples", Check.saved),
    ("samples", Check.samples),
    ("every case", Check.every_case),
    ("stress inputs", Check.stress),
    ("drawn inputs", Check.drawn),
    ("each case alone", Check.each_case_alone),
    ("every layout", Check.layouts),
    ("hash seeds", Check.hash_seeds),
]
