"""Ties each evaluation of a hole in a loop to the lines or cells of the output that it decides."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from golf_harness.running.probe import State, Trace

from ..synthesis.allowed import Number
from .witnesses import Table

_VALUES: list[int] = [*sorted(range(-4, 40), key=abs), False, True]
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
        values = [value for value in _VALUES if self._everywhere(value)]
        if len(self._wanted) < 4 or not values:
            return None
        base = values[0]
        states = list(self._run({}, base).values)
        if not 3 < len(states) <= most_states:
            return None
        owners: dict[int, State] = {}
        for _ in range(_NUDGES):
            # The value that moves the most parts that have no owner yet.
            moved, value = max(
                ((self._changes(self._everywhere(value), base) - owners.keys(), value) for value in values),
                key=lambda pair: len(pair[0]),
            )
            if not moved:
                break
            found = self._owners(states, value, base)
            if found is None or any(owners.setdefault(at, state) != state for at, state in found.items()):
                return None
        for at, state in owners.items():
            self._decides.setdefault(state, set()).add(at)
        table: Table = {
            state: next((value for value in values if self.allows(state, value)), base)
            for state in self._decides
        }
        return (table, base) if table else None

    def _changes(self, parts: list[bytes] | None, base: int) -> set[int]:
        pairs = zip(parts or (), self._everywhere(base) or (), strict=False)
        return {at for at, (part, usual) in enumerate(pairs) if part != usual}

    def _owners(self, states: Sequence[State], value: int, base: int) -> dict[int, State] | None:
        """For each part that the value moves, the one state that does it. None if some part has several.

        Two runs halve the states by one bit of their numbers, and a part moves with the half that owns it.
        """
        numbers = dict.fromkeys(self._changes(self._everywhere(value), base), 0)
        for bit in (1 << place for place in range((len(states) - 1).bit_length())):
            without, within = (
                self._changes(
                    self._output({state: value for at, state in enumerate(states) if at & bit == half}, base),
                    base,
                )
                for half in (0, bit)
            )
            if without & within or without | within != numbers.keys():
                return None
            for at in within:
                numbers[at] |= bit
        if max(numbers.values()) >= len(states):
            return None
        return {at: states[number] for at, number in numbers.items()}
