"""A problem's samples one by one, and how many of them a program passes."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from ..problem.input import Input
from ..running.deadline import OutOfTimeError
from .inputs import Inputs
from .results import Tally, Verdict
from .trial import Attempt, Trial

COUNTING_SECONDS = 10
"""Beyond the time that the failure itself took to show."""


class Example(NamedTuple):
    number: int
    """From 1, in the order in which they run."""
    label: str
    item: Input

    def __str__(self) -> str:
        return f"example {self.number}, {self.label}"


def examples_of(inputs: Inputs) -> list[Example]:
    examples: list[Example] = []
    for whole in inputs.samples:
        assert whole.sample
        parts = inputs.parts_of(whole)
        labels = whole.sample.labels or (whole.origin,)
        for at, (text, label) in enumerate(zip(parts, labels, strict=True)):
            origin = f"example {len(examples) + 1}, {label}"
            item = whole if len(parts) == 1 else Input(text, whole.cases[at : at + 1], origin=origin)
            examples.append(Example(len(examples) + 1, label, item))
    return examples


class Mark(NamedTuple):
    """How a program has fared on one example."""

    has_passed: bool
    output: bytes
    attempt: Attempt
    """The run, which may have had other examples too."""


def _marks(trial: Trial, attempt: Attempt) -> Iterator[tuple[bool, bytes]]:
    """As far as the run came. A call that a limit ended has failed."""
    driver, item, run = trial.driver, attempt.item, attempt.run
    texts, has_passed = trial.inputs.parts_of(item), attempt.verdict is Verdict.AC
    if len(texts) == 1:
        yield has_passed, run.stdout
    elif has_passed:
        yield from [(True, b"")] * len(texts)
    elif driver.takes_arguments:
        rows = trial.comparison.rows(item, run.stdout) if attempt.verdict is not Verdict.TLE else []
        if all(row.is_right for row in rows):  # the fault lies between two answers, or in how the run ended
            yield False, run.stdout
        else:
            yield from ((row.is_right, row.actual) for row in rows)
    else:
        outputs = driver.parts(run.stdout)
        for text, expected, actual in zip(texts, driver.parts(attempt.expected), outputs, strict=False):
            yield trial.comparison.accepts(Input(text), expected, actual), actual
        if not (outputs or run.exceeded):  # the program has failed as it was loaded
            yield from [(False, b"")] * len(texts)
        elif len(outputs) < len(texts):
            yield False, b""


def marks_of(trial: Trial, known: Attempt | None = None) -> list[Mark]:
    """Stops at a timeout, which every further example might cost again."""
    samples, marks = trial.inputs.samples, []
    counting = trial.going_on(COUNTING_SECONDS + 2 * trial.seconds)

    def attempt(item: Input) -> Attempt:
        is_whole = known and (known.verdict is not Verdict.RE or len(trial.driver.parts(item.text)) == 1)
        return known if known and is_whole and known.item == item else counting.attempt(item, 0)

    with (
        contextlib.suppress(OutOfTimeError),
        contextlib.closing(trial.runner.map(attempt, samples)) as attempts,
    ):
        for each in attempts:
            marks += (own := [Mark(*mark, each) for mark in _marks(trial, each)])
            if each.verdict is Verdict.TLE or len(own) < len(trial.inputs.parts_of(each.item)):
                break
    return marks


def tally(trial: Trial, known: Attempt | None = None) -> Tally:
    marks = marks_of(trial, known)
    failing = tuple(number for number, mark in enumerate(marks, 1) if not mark.has_passed)
    return Tally(len(marks) - len(failing), trial.inputs.sample_count, failing)
