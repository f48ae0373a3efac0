"""Ties each evaluation of a hole in a loop to the lines or cells of the output that it decides."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from ..synthesis.allowed import Number
from ..trials.probe import State, Trace
from .witnesses import Table

_VALUES = sorted(range(-4, 40), key=abs)
_NUDGES = 4


def _parts(output: bytes, are_cells: bool) -> list[bytes]:
    if are_cells:
        return re.findall(rb"[^][,\s]+", output)
    return [line.rstrip() for line in output.rstrip().splitlines()]


class Blame:
    """One run with the same value in every state then shows which of them allow it."""

    def __init__(self, expected: bytes, are_cells: bool, run: Callable[[Table, Number], Trace]) -> None:
        self._wanted, self._are_cells, self._run = _parts(expected, are_cells), are_cells, run
        self._everywhere = lru_cache(None, typed=True)(lambda value: self._output({}, value))
        self._decides: dict[State, set[int]] = {}

    def _output(self, table: Table, default: Number) -> list[bytes] | None:
        outcome = self._run(table, default).outcome
        parts = _parts(outcome.stdout, self._are_cells)
        if not self._are_cells:
            parts += [b""] * (len(self._wanted) - len(parts))
        return None if outcome.crashed or len(parts) != len(self._wanted) else parts

    def allows(self, state: State, value: Number) -> bool | None:
        """None where that value everywhere upsets the whole output."""
        parts = self._everywhere(value)
        return None if parts is None else all(parts[at] == self._wanted[at] for at in self._decides[state])

    def witness(self, most_states: int) -> tuple[Table, int] | None:
        """A value for each state that decides parts of its own, and one for the others."""
        outputs = {value: parts for value in _VALUES if (parts := self._everywhere(value))}
        if len(self._wanted) < 4 or not outputs:
            return None
        base, usual = next(iter(outputs.items()))

        def changes(parts: list[bytes] | None) -> set[int]:
            return {at for at, part in enumerate(parts or ()) if part != usual[at]}

        # The values that between them move the most parts.
        nudges: list[int] = []
        moved: set[int] = set()
        for _ in range(_NUDGES):
            value = max(outputs, key=lambda value: len(changes(outputs[value]) - moved))
            nudges += [value] if changes(outputs[value]) - moved else []
            moved |= changes(outputs[value])
        states = list(self._run({}, base).values)
        for state in states if 3 < len(states) <= most_states else ():
            if own := set().union(*(changes(self._output({state: value}, base)) for value in nudges)):
                self._decides[state] = own
        claims = Counter(at for parts in self._decides.values() for at in parts)
        if set(claims.values()) != {1}:
            return None
        choices = {
            state: next((v for v in outputs if self.allows(state, v)), base) for state in self._decides
        }
        return {**choices}, base
