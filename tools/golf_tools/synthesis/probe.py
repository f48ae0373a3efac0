"""Runs a program with chosen values in its holes, and reports the states in which it asked for them."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..testing.screen import Outcome, Screen
from .allowed import Number

State = tuple[int, tuple[Number | None, ...]]
"""A hole's number and the values of its terminals, None where one has no numeric value."""


class Trace(NamedTuple):
    outcome: Outcome
    values: dict[State, Number | None]
    """In the order of first meeting."""


@cache
def _child() -> bytes:
    return Path(__file__).with_name("probe_child.py").read_bytes()


def hole_call(hole: int, terminals: Sequence[str], original: str | None = None) -> str:
    """What stands in a hole's place. A state that is not in the table gets `original`, if there is one."""
    state = f"_golf_state({hole}{''.join(f',lambda:{text}' for text in terminals)})"
    return f"(_golf_answer({state}{f',({original})' if original else ''}))"


class Probe:
    def __init__(self, screen: Screen, program: bytes) -> None:
        """`program` has a hole_call for each hole."""
        self._screen = screen
        self._source = _child() + f"\n_golf_run({program!r})".encode()

    def run(
        self,
        text: bytes,
        seconds: float,
        table: Mapping[State, Number] | None = None,
        defaults: Sequence[Number | tuple[int, int]] = (),
        limit: int = 10**9,
    ) -> Trace:
        outcome = self._screen.run(self._source, text, seconds, (dict(table or {}), tuple(defaults), limit))
        return Trace(outcome, dict(outcome.observed or ()))
