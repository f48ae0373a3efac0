"""From a failed run to a verdict, with the smallest input to blame."""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..problem.answers import Row
from ..problem.input import Input
from ..problem.samples import respellings
from ..running.drivers import Driver
from .examples import Example, examples_of
from .luck import may_use_luck
from .minimise import Minimiser, blamed_case
from .oracle import ReferenceFailedError
from .results import Counterexample, Result, Tally, Verdict
from .saved import SavedInputs
from .trial import HASH_SEEDS, Attempt, Trial

MINIMISING_SECONDS = 10
SMALLEST_TRIED = 8


def plain_rejection(trial: Trial, failure: Attempt) -> Result:
    item, run = failure.item, failure.run
    example = Counterexample(item.text, failure.expected, run.stdout, run.stderr, item.origin, "", None, item)
    return trial.result(failure.verdict, trial.describe(failure), counterexample=example)


def doubt(trial: Trial, failure: Attempt, saved_as: Path | None) -> Counterexample:
    item, run = failure.item, failure.run
    origin = f"{trial.describe(failure)} on an input that may not be legal"
    example = Counterexample(item.text, failure.expected, run.stdout, run.stderr, origin, "", saved_as, item)
    return (
        _one_call(trial.driver, example, blamed_case(trial, failure))
        if trial.driver.answers_each_case
        else example
    )


def rejection(
    trial: Trial, failure: Attempt, saved: SavedInputs, name: str, exhaustive: bool, counted: Tally
) -> Result:
    if failure.verdict is Verdict.CE:
        return trial.result(Verdict.CE, trial.describe(failure), samples=counted)
    examples, whole = examples_of(trial.inputs), failure
    if (
        not (trial.problem.reference or failure.item.sample)
        and trial.inputs.known_answer(failure.item) is not None
    ):
        saved.save_run(failure.item, failure.expected)
    rows = trial.comparison.rows(failure.item, failure.run.stdout) if not failure.run.exceeded else []
    wrong = tuple(row for row in rows if not row.is_right) if len(rows) > 1 else ()
    smallest = _smallest_failing(trial, failure, [examples[number - 1] for number in counted.failing])
    failure = smallest or _smallest_alone(trial, failure, wrong) or failure
    cases, known, notes = trial.inputs.cases, saved.is_known(failure.item, name), list(trial.inputs.notes)
    hint = _spelling_hint(trial, failure)
    notes += hint
    start = failure
    if cases.has_cases and not hint and not known and not failure.item.cases:
        start = _smaller_failure(trial, failure)
    if len(start.item.cases) > (2 if known else 0) and (
        cases.has_cases or not smallest or len(start.item.cases) > 1
    ):
        minimiser = Minimiser(trial, start, 0.1 if known else MINIMISING_SECONDS)
        failure = min(minimiser.run(), failure, key=lambda attempt: len(attempt.item.text))
        if not minimiser.finished:
            notes.append("The search for a smaller input ran out of time.")
    detail = trial.describe(failure)
    if may_use_luck(trial.source) or (trial.python.foreign and not known):
        detail += _luck(trial, failure)
    run, item = failure.run, failure.item
    if complaint := trial.comparison.complaint(item, failure.expected, run.stdout):
        notes.append(complaint)
    explained = dict.fromkeys(item.cases) if len(item.cases) <= 3 and cases.has("explain") else {}
    if wrong:
        count = f"{len(wrong):,} of {len(rows):,} arguments wrong"
        detail = (
            count + detail.removeprefix("wrong answer")
            if whole.verdict is Verdict.WA
            else f"{detail}; {count}"
        )
        if 1 < len(item.cases) < len(rows):
            notes.append("The last of these arguments is right by itself: the fault needs those before it.")
    path = saved.save(item, name)
    explanation = "\n".join(map(cases.explain, explained))
    origin = f"cut down from {start.item.origin}" if start.item.sample and item != start.item else item.origin
    alike = (each for each in examples if (each.item.text, each.item.flags) == (item.text, item.flags))
    origin = next(map(str, alike), origin)
    example = Counterexample(
        item.text, failure.expected, run.stdout, run.stderr, origin, explanation, path, item
    )
    if trial.driver.answers_each_case:
        at = blamed_case(trial, failure)
        example = _one_call(trial.driver, example, at)
        if at and failure.verdict is not Verdict.TLE and _passes_alone(trial, failure, at):
            detail += f"; it depends on earlier calls: right alone, but not after {at:,} before it"
    return trial.result(
        failure.verdict,
        detail,
        exhaustive=exhaustive,
        counterexample=example,
        notes=tuple(notes),
        samples=counted,
        wrong_arguments=wrong,
    )


def _smallest_alone(trial: Trial, failure: Attempt, wrong: Sequence[Row]) -> Attempt | None:
    """Of the wrong arguments that earn the same verdict by themselves."""
    for row in sorted(wrong, key=lambda row: len(row.argument))[:SMALLEST_TRIED]:
        attempt = trial.attempt(
            trial.inputs.build([row.argument], None, "one argument of the run"), failure.seed_index
        )
        if attempt.verdict is failure.verdict:
            return attempt
    return None


def _smallest_failing(trial: Trial, failure: Attempt, failing: list[Example]) -> Attempt | None:
    """Of the examples that earn the same verdict when they run alone."""
    for example in sorted(failing, key=lambda example: len(example.item.text))[:SMALLEST_TRIED]:
        if example.item == failure.item:
            return failure
        if len(example.item.text) <= len(failure.item.text) and failure.verdict is not Verdict.TLE:
            attempt = trial.attempt(example.item, failure.seed_index)
            if attempt.verdict is failure.verdict:
                return attempt
    return None


def _smaller_failure(trial: Trial, failure: Attempt) -> Attempt:
    """A sample or stress input cannot be taken apart, but an input made of cases may fail alike."""
    until = time.monotonic() + MINIMISING_SECONDS / 2
    for items in (trial.inputs.exhaustive[:50], next(trial.inputs.drawn_rounds())):
        for start in range(0, len(items), 8):
            if time.monotonic() > until:
                return failure
            if other := trial.first_failure("looking for a smaller counterexample", items[start : start + 8]):
                return other if other.verdict is failure.verdict else failure
    return failure


def _luck(trial: Trial, failure: Attempt) -> str:
    if failure.verdict not in (Verdict.WA, Verdict.RE):
        return ""
    repeats = 3 * HASH_SEEDS if may_use_luck(trial.source) else HASH_SEEDS
    reruns = trial.runner.map(lambda index: trial.attempt(failure.item, index % HASH_SEEDS), range(repeats))
    until = time.monotonic() + 1
    varies = ""
    with contextlib.closing(reruns):
        for attempt in reruns:
            if attempt.verdict is Verdict.AC:
                return "; it is right only by luck, of `random` or of string hashing (the order of a set)"
            if attempt.run.stdout != failure.run.stdout and b" at 0x" not in attempt.run.stdout:
                varies = "; its output changes from run to run, by luck of `random` or of string hashing"
            if time.monotonic() > until:
                break
    return varies


def _spelling_hint(trial: Trial, failure: Attempt) -> list[str]:
    sample = next((each for each in trial.inputs.stated if each.text == failure.item.text), None)
    if sample and not trial.driver.joins and failure.verdict in (Verdict.WA, Verdict.RE):
        for text, expected, cause in respellings(sample.text, sample.answer):
            with contextlib.suppress(ReferenceFailedError):
                if (
                    trial.attempt(Input(text, sample=sample), failure.seed_index, expected).verdict
                    is Verdict.AC
                ):
                    return [cause]
    return []


def _passes_alone(trial: Trial, failure: Attempt, at: int) -> bool:
    case, expected = (lines.splitlines(True)[at] for lines in (failure.item.text, failure.expected))
    return trial.attempt(Input(case), failure.seed_index, expected).verdict is Verdict.AC


def _one_call(driver: Driver, example: Counterexample, at: int) -> Counterexample:
    *earlier, last = (driver.shown(part, is_input=True) for part in driver.parts(example.input)[: at + 1])
    expected, actual = (
        driver.shown(b"".join(driver.parts(lines)[at : at + 1]))
        for lines in (example.expected, example.actual)
    )
    return replace(example, input=last, expected=expected, actual=actual, earlier=tuple(earlier))
