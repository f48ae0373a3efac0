"""Which saved counterexamples still lie within the problem."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import ProblemError
from ..problem.files import shown
from ..problem.input import Input
from ..problem.store import Saved, Store
from .inputs import Inputs
from .results import Verdict
from .trial import Trial


class SavedInputs:
    def __init__(self, store: Store, inputs: Inputs) -> None:
        self._store, self._inputs = store, inputs
        self.current: list[Saved] = []
        self._outdated: list[Saved] = []
        samples = {sample.text: sample for sample in inputs.samples}
        for entry in store.counterexamples():
            if (sample := samples.get(entry.item.text)) and sample.flags is not None:
                self.current.append(replace(entry, item=sample))  # to be judged under its group's flags
            elif sample or entry.fingerprint == inputs.cases.fingerprint:
                self.current.append(entry)
            elif entry.fingerprint:
                (self.current if self._still_made(entry.item) else self._outdated).append(entry)

    def _still_made(self, item: Input) -> bool:
        cases = self._inputs.cases
        is_listed = 0 < len(item.cases) <= cases.max_cases and set(item.cases) <= set(cases.every_case)
        return is_listed and self._inputs.build(item.cases, item.layout).text == item.text

    def is_known(self, item: Input, candidate: str) -> bool:
        """Whether this candidate has failed on this input before."""
        return any(entry.item is item and entry.candidate == candidate != "" for entry in self.current)

    def save(self, item: Input, candidate: str) -> Path | None:
        # A sample that is later deleted or mended must not live on as a counterexample.
        is_stress = item.usual in {each.text for each in self._inputs.stress}
        is_sample = not is_stress and set(item.cases) <= set(self._inputs.sample_cases)
        fingerprint = "" if is_sample else self._inputs.cases.fingerprint
        return self._store.save_counterexample(item, fingerprint, candidate)

    def doubts(self, trial: Trial) -> Iterator[str]:
        for entry in self._outdated:
            with contextlib.suppress(ProblemError):
                if trial.attempt(entry.item, 0).verdict is not Verdict.AC:
                    yield (
                        f"It fails on {shown(entry.path)}, which was saved before cases.py changed and does "
                        "not count. If that input is still valid, copy it into samples/."
                    )
                    return
