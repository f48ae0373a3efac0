"""What is known of one hole: the terminals that it offers, and the values allowed in each state."""

from collections.abc import Collection
from dataclasses import dataclass, field

from golf_harness.running.probe import State

from .allowed import ANYTHING, Allowed, Number
from .prober import ValueProber
from .terminals import Spelling

FEW_ROWS = 32


@dataclass
class HoleConstraints:
    prober: ValueProber
    offered: list[Spelling] = field(default_factory=list)
    scouted: list[State] = field(default_factory=list)
    """States met with arbitrary values in the holes."""
    certain: dict[State, Allowed] = field(default_factory=dict)
    guessed: dict[State, Allowed] = field(default_factory=dict)
    conflict: tuple[State, Number, Number] | None = None
    """A state in which two tests need different values: no expression over these terminals can do."""
    has_floats: bool = False
    revision: int = 0

    def rows(self, guessing: bool) -> dict[State, Allowed]:
        rows = self.guessed | self.certain if guessing else dict(self.certain)
        if len(rows) < FEW_ROWS and not guessing:
            # These rule nothing out, but they tell expressions apart.
            rows = dict.fromkeys(self._as_full_as(rows or self.guessed), ANYTHING) | rows
        return rows or dict.fromkeys(self.scouted, ANYTHING) or {(0, ()): ANYTHING}

    def _as_full_as(self, known: Collection[State]) -> list[State]:
        """The other states, but for those that lack a terminal which every known one has."""
        needed = [at for at in range(len(self.offered)) if all(values[at] is not None for _, values in known)]
        states = [*self.guessed, *self.scouted]
        return [state for state in states if all(state[1][at] is not None for at in needed)] or states

    def note(self, state: State, witness: Number, allowed: Allowed, is_certain: bool = True) -> None:
        (self.certain if is_certain else self.guessed)[state] = allowed
        self.has_floats |= isinstance(witness, float) and not witness.is_integer()
        self.revision += 1
