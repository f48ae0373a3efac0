"""The values that an expression may take on one row."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Number = int | float
Array = NDArray[Any]
LIMIT = 2**51
"""The kernel's integers are exact below it."""
MAX_BITS = 4096
"""A larger exponent or shift counts as an error."""
_TINY = 5e-324


@dataclass(frozen=True)
class Allowed:
    spans: tuple[tuple[Number, Number], ...]
    """Closed intervals."""
    period: int = 0
    """If set, the spans hold remainders by it."""

    def __contains__(self, value: Number) -> bool:
        value = value % self.period if self.period else value
        return any(low <= value <= high for low, high in self.spans)

    def mask(self, values: Array) -> Array:
        if self == TRUTHY:
            return np.asarray(values != 0)
        if self == ANYTHING:
            return np.ones(values.shape, bool)
        if values.dtype == bool:
            values = values.astype(np.int64)
        if self.period:
            values = values % self.period
        found: Array | None = None
        for low, high in self.spans:
            if values.dtype != object:
                low, high = _comparable(low), _comparable(high)
            inside = values == low if low == high else (values >= low) & (values <= high)
            found = inside if found is None else found | inside
        return np.zeros(values.shape, bool) if found is None else found

    @property
    def needs_large(self) -> bool:
        return not self.period and all(low >= 2**31 or high <= -(2**31) for low, high in self.spans)

    @property
    def looseness(self) -> float:
        """Roughly the share of expressions that pass, so that the strictest rows can be asked first."""

        def share_below(value: Number) -> float:
            value = max(-(10**6), min(10**6, value))
            return value / (abs(value) + 2) / 2

        share = sum(share_below(high + 0.5) - share_below(low - 0.5) for low, high in self.spans)
        return share + 1 / self.period if self.period else share


def _comparable(bound: Number) -> Number:
    """NumPy cannot compare a float array with an integer that no float holds."""
    return bound if abs(bound) < 10**308 else math.inf if bound > 0 else -math.inf


def only(value: Number) -> Allowed:
    return Allowed(((value + 0, value + 0),))


ANYTHING = Allowed(((-math.inf, math.inf),))
TRUTHY = Allowed(((-math.inf, -_TINY), (_TINY, math.inf)))
FALSY = only(0)


def truth_of(value: Number) -> Allowed:
    return TRUTHY if value else FALSY
