"""Which saved counterexamples still lie within the problem. The others are for the `Opponent` to weigh."""

import contextlib
import json
import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..problem.cache import digest
from ..problem.input import Input
from ..problem.store import Saved, Store
from .inputs import Inputs

MOST_RUNS = 30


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

    @cached_property
    def _basis(self) -> str:
        return digest(self._inputs.cases.fingerprint, self._inputs.lists)[:16]

    def runs(self) -> list[Input]:
        """Failed ones that cannot be made again, and whose answers no reference knows."""
        runs: list[Input] = []
        if not (self._inputs.lists or self._inputs.cases.has_examples):
            return []
        for path in sorted(self._store.home.glob(f"runs/{self._basis}-*.json"), key=os.path.getmtime)[
            -MOST_RUNS:
        ]:
            with contextlib.suppress(OSError, ValueError, TypeError):
                text, answer = (part.encode("latin-1") for part in json.loads(path.read_bytes()))
                runs.append(self._inputs.example(text, answer, "a run that failed before"))
        return runs

    def save_run(self, item: Input, answer: bytes) -> None:
        content = json.dumps([item.text.decode("latin-1"), answer.decode("latin-1")]).encode()
        self._store.write("runs", f"{self._basis}-{digest(item.text)[:10]}.json", content)

    def save(self, item: Input, candidate: str) -> Path | None:
        return self._store.save_counterexample(item, self._inputs.fingerprint_for(item), candidate)
