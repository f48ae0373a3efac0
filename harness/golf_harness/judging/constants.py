"""A Hypothesis backend that draws a program's own constants, since programs branch on them.

A backend only chooses within the bounds that a strategy gives it, so every case is still a valid one.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, ClassVar

from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

BACKEND = "golf-constants"
AVAILABLE_PROVIDERS[BACKEND] = f"{__name__}.ConstantProvider"
_SHARE = 0.75
_WIDEST = 10**9


class ConstantProvider(PrimitiveProvider):
    plan: ClassVar[tuple[int, Sequence[Any]]] = (0, ())
    """The seed and the constants of the next run."""

    def __init__(self, conjecturedata: Any, /) -> None:
        super().__init__(conjecturedata)
        self._random, self._constants = Random(self.plan[0]), self.plan[1]
        self._turns: dict[object, Iterator[Any]] = {}

    def _constant(self, bounds: object, fits: Callable[[Any], bool]) -> Any:
        """Those that fit take turns, so that each comes up."""
        if bounds not in self._turns:
            self._turns[bounds] = itertools.cycle(filter(fits, self._constants))
        return next(self._turns[bounds], None) if self._random.random() < _SHARE else None

    def draw_boolean(self, p: float = 0.5) -> bool:
        return self._random.random() < p

    def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **hints: Any) -> int:
        low, high = (
            -math.inf if min_value is None else min_value,
            math.inf if max_value is None else max_value,
        )
        value: int | None = self._constant((low, high), lambda c: type(c) is int and low <= c <= high)
        if value is None:
            start = min((max_value or 0) - _WIDEST, 0) if min_value is None else min_value
            value = self._random.randint(start, max(start, 0) + _WIDEST if max_value is None else max_value)
        return value

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        smallest_nonzero_magnitude: float,
        **hints: Any,
    ) -> float:
        def fits(value: Any) -> bool:
            is_number = isinstance(value, int | float) and smallest_nonzero_magnitude <= abs(value) < 1e300
            return is_number and min_value <= float(value) <= max_value

        value = self._constant((min_value, max_value, smallest_nonzero_magnitude), fits)
        between = self._random.uniform(max(min_value, -_WIDEST), min(max_value, _WIDEST))
        return float(
            next(
                filter(fits, (value, between, min_value, max_value)),
                0 if min_value <= 0 <= max_value else min_value,
            )
        )

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = _WIDEST) -> str:
        def fits(text: Any) -> bool:
            return isinstance(text, str) and len(text) <= max_size and all(ord(c) in intervals for c in text)

        text = self._constant((intervals.intervals, min_size, max_size), fits)
        size = max(min_size, min(max_size, self._random.randrange(9)) if text is None else len(text))
        for _ in range(size - len(text := text or "") if len(intervals) else 0):
            text += chr(intervals[self._random.randrange(min(len(intervals), 128))])
        return str(text)

    def draw_bytes(self, min_size: int = 0, max_size: int = _WIDEST) -> bytes:
        data = self._constant(
            (bytes, min_size, max_size), lambda c: isinstance(c, bytes) and min_size <= len(c) <= max_size
        )
        return data or self._random.randbytes(max(min_size, min(max_size, self._random.randrange(9))))
