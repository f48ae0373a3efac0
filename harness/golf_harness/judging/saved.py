"""Which saved counterexamples still lie within the problem. The others are for the `Opponent` to weigh."""

from dataclasses import replace
from pathlib import Path

from ..problem.input import Input
from ..problem.store import Saved, Store
from .inputs import Inputs


class SavedInputs:
    def __init__(self, store: Store, inputs: Inputs) -> None:
        self._store, self._inputs = store, inputs
        self.current: list[Saved] = []
        samples = {sample.text: sample for sample in inputs.samples}
        for entry in store.counterexamples():
            if (sample := samples.get(entry.item.text)) and sample.flags is not None:
                self.current.append(replace(entry, item=sample))  # to be judged under its group's flags
            elif (
                sample
                or entry.fingerprint == inputs.cases.fingerprint
                or (entry.fingerprint and self._still_made(entry.item))
            ):
                self.current.append(entry)

    def _still_made(self, item: Input) -> bool:
        cases = self._inputs.cases
        is_listed = 0 < len(item.cases) <= cases.max_cases and set(item.cases) <= set(cases.every_case)
        return is_listed and self._inputs.build(item.cases, item.layout).text == item.text

    def is_known(self, item: Input, candidate: str) -> bool:
        """Whether this candidate has failed on this input before."""
        return any(entry.item is item and entry.candidate == candidate != "" for entry in self.current)

    def save(self, item: Input, candidate: str) -> Path | None:
        return self._store.save_counterexample(item, self._inputs.fingerprint_for(item), candidate)
