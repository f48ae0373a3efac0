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


def _passes_by_example(trial: Trial, attempt: Attempt) -> Iterator[bool]:
    """As far as the run came. A call that a limit ended has failed."""
    driver, item, run = trial.driver, attempt.item, attempt.run
    texts = trial.inputs.parts_of(item)
    if attempt.verdict is Verdict.AC or len(texts) == 1:
        yield from [attempt.verdict is Verdict.AC] * len(texts)
        return
    if driver.takes_arguments:
        rows = trial.comparison.rows(item, run.stdout) if attempt.verdict is not Verdict.TLE else []
        # A fault may lie between two answers, or in how the run ended.
        yield from (row.is_right for row in rows) if not all(row.is_right for row in rows) else [False]
        return
    outputs = driver.parts(run.stdout)
    for text, expected, actual in zip(texts, driver.parts(attempt.expected), outputs, strict=False):
        yield trial.comparison.accepts(Input(text), expected, actual)
    if not (outputs or run.exceeded):  # the program has failed as it was loaded
        yield from [False] * len(texts)
    elif len(outputs) < len(texts):
        yield False


def tally(trial: Trial, known: Attempt | None = None) -> Tally:
    """Stops at a timeout, which every further example might cost again."""
    samples, outcomes = trial.inputs.samples, []
    counting = trial.going_on(COUNTING_SECONDS + 2 * trial.seconds)

    def attempt(item: Input) -> Attempt:
        is_whole = known and (known.verdict is not Verdict.RE or len(trial.driver.parts(item.text)) == 1)
        return known if known and is_whole and known.item == item else counting.attempt(item, 0)

    with (
        contextlib.suppress(OutOfTimeError),
        contextlib.closing(trial.runner.map(attempt, samples)) as attempts,
    ):
        for each in attempts:
            passes = list(_passes_by_example(trial, each))
            outcomes += passes
            if each.verdict is Verdict.TLE or len(passes) < len(trial.inputs.parts_of(each.item)):
                break
    failing = tuple(number for number, has_passed in enumerate(outcomes, 1) if not has_passed)
    return Tally(len(outcomes) - len(failing), trial.inputs.sample_count, failing)
