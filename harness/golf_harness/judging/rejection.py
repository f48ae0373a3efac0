"""From a failed run to a verdict, with the smallest input to blame."""

import contextlib
import time

from ..problem.input import Input
from ..problem.samples import respellings
from .luck import may_use_luck
from .minimise import Minimiser
from .oracle import ReferenceFailedError
from .results import Counterexample, Result, Verdict
from .saved import SavedInputs
from .trial import HASH_SEEDS, Attempt, Trial

MINIMISING_SECONDS = 10


def plain_rejection(trial: Trial, failure: Attempt) -> Result:
    item, run = failure.item, failure.run
    example = Counterexample(item.text, failure.expected, run.stdout, run.stderr, item.origin, "", None, item)
    return trial.result(failure.verdict, trial.describe(failure), counterexample=example)


def rejection(trial: Trial, failure: Attempt, saved: SavedInputs, name: str, exhaustive: bool) -> Result:
    if failure.verdict is Verdict.CE:
        return trial.result(Verdict.CE, trial.describe(failure))
    cases, known, notes = trial.inputs.cases, saved.is_known(failure.item, name), list(trial.inputs.notes)
    hint = _spelling_hint(trial, failure)
    notes += hint
    start = failure
    if cases.has_cases and not hint and not known and not failure.item.cases:
        start = _smaller_failure(trial, failure)
    if len(start.item.cases) > (2 if known else 0):
        minimiser = Minimiser(trial, start, 0.1 if known else MINIMISING_SECONDS)
        failure = min(minimiser.run(), failure, key=lambda attempt: len(attempt.item.text))
        if not minimiser.finished:
            notes.append("The search for a smaller input ran out of time.")
    detail = trial.describe(failure)
    if not known or may_use_luck(trial.source):
        detail += _luck(trial, failure)
    run, item = failure.run, failure.item
    if complaint := trial.comparison.complaint(item, failure.expected, run.stdout):
        notes.append(complaint)
    explained = dict.fromkeys(item.cases) if len(item.cases) <= 3 and cases.has("explain") else {}
    path = saved.save(item, name)
    explanation = "\n".join(map(cases.explain, explained))
    example = Counterexample(
        item.text, failure.expected, run.stdout, run.stderr, item.origin, explanation, path, item
    )
    return trial.result(
        failure.verdict, detail, exhaustive=exhaustive, counterexample=example, notes=tuple(notes)
    )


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
    if sample and failure.verdict in (Verdict.WA, Verdict.RE):
        for text, expected, cause in respellings(sample.text, sample.answer):
            with contextlib.suppress(ReferenceFailedError):
                if trial.attempt(Input(text), failure.seed_index, expected).verdict is Verdict.AC:
                    return [cause]
    return []
