"""Python's arithmetic on NumPy arrays.

Integers below LIMIT live in int64, where they also convert to floats exactly. A result beyond it is
flagged, and `exactly` then computes it with Python's own integers.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .operators import COMPARISONS, Kind

Array = NDArray[Any]
LIMIT = 2**53
MAX_BITS = 4096
"""A power or shift that would be larger counts as an error."""

_FUNCTIONS: dict[str, Callable[[Array, Array], Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.true_divide,
    "//": np.floor_divide,
    "%": np.remainder,
    "**": np.power,
    "&": np.bitwise_and,
    "|": np.bitwise_or,
    "^": np.bitwise_xor,
    "<<": np.left_shift,
    ">>": np.right_shift,
    "<": np.less,
    ">": np.greater,
    "==": np.equal,
    "!=": np.not_equal,
    "<=": np.less_equal,
    ">=": np.greater_equal,
    "and": lambda left, right: np.where(left != 0, right, left),
    "or": lambda left, right: np.where(left != 0, left, right),
}
_bit_length = np.frompyfunc(int.bit_length, 1, 1)


class Outcome(NamedTuple):
    """The masks broadcast against the values, which mean nothing where either is set."""

    values: Array
    error: Array | None = None
    overflow: Array | None = None


def _largest(values: Array) -> int:
    return int(np.abs(values).max(initial=0))


def _overflow(values: Array) -> Array | None:
    """Allocates no mask in the usual case, where everything fits."""
    if values.max(initial=0) < LIMIT and values.min(initial=0) > -LIMIT:
        return None
    mask: Array = np.abs(values) >= LIMIT
    return mask


def prefix(symbol: str, operand: Array) -> Array:
    return -operand if symbol == "-" else ~operand if symbol == "~" else operand


def infix(symbol: str, left: Array, right: Array, left_kind: Kind, kind: Kind) -> Outcome:
    """`left symbol right`, where `kind` is that of the result. The operands broadcast."""
    if symbol in COMPARISONS:
        if left_kind is Kind.LINK:
            truth = _FUNCTIONS[symbol](left >> 1, right) & (left & 1 == 1)
        else:
            truth = _FUNCTIONS[symbol](left, right)
        return Outcome(2 * right + truth if kind is Kind.LINK else truth)
    if kind is Kind.FLOAT:
        with np.errstate(all="ignore"):
            # np.power may use a vector library that rounds otherwise than C's pow, which Python calls.
            values = np.float_power(left, right) if symbol == "**" else _FUNCTIONS[symbol](left, right)
        return Outcome(values, ~np.isfinite(values))
    if left.dtype == object or right.dtype == object:
        return exactly(symbol, left, right)
    return _narrow(symbol, left, right)


def _narrow(symbol: str, left: Array, right: Array) -> Outcome:
    function = _FUNCTIONS[symbol]
    if symbol in ("//", "%"):
        error = right == 0
        return Outcome(function(left, right + error), error)
    if symbol == ">>":
        return Outcome(left >> np.minimum(right & (2**62 - 1), 63), right < 0)
    if symbol == "<<":
        count = np.minimum(right & (2**62 - 1), 62)
        return Outcome(left << count, right < 0, np.abs(left) > (LIMIT - 1) >> count)
    if symbol == "**":
        # Past 63, only the parity of an exponent matters: the base is -1, 0 or 1, or it overflows.
        exponent = np.where(right > 63, 62 + (right & 1), np.maximum(right, 0))
        overflow = np.log2(np.maximum(np.abs(left), 1)) * exponent > 60
        values = np.power(left, exponent)
        return Outcome(values, right < 0, overflow | (np.abs(values) >= LIMIT))
    values = function(left, right)
    if symbol == "*":
        if _largest(left) * _largest(right) < LIMIT:
            return Outcome(values)
        return Outcome(values, None, np.abs(left.astype(float) * right) >= LIMIT)
    if symbol in ("+", "-") and _largest(left) + _largest(right) >= LIMIT:
        return Outcome(values, None, _overflow(values))
    return Outcome(values)


def _bits(values: Array) -> Array:
    bits: Array = np.asarray(_bit_length(values), float) if values.dtype == object else np.frexp(values)[1]
    return bits


def beyond_reach(symbol: str, left: Array, right: Array) -> Array | None:
    """Where Python would raise, give a float, or build an integer of over MAX_BITS."""
    error: Array | None = None
    if symbol in ("//", "%"):
        error = right == 0
    elif symbol == ">>":
        error = right < 0
    elif symbol in ("<<", "**"):
        count, bits = np.clip(right, -1, MAX_BITS + 1).astype(float), _bits(left)
        size = (bits + count) * (bits > 0) if symbol == "<<" else (bits - 1) * count
        error = (count < 0) | (size > MAX_BITS)
    return error


def exactly(symbol: str, left: Array, right: Array) -> Outcome:
    """Integer arithmetic on Python's own integers."""
    error = beyond_reach(symbol, left, right)
    if symbol == ">>":
        right = np.minimum(right, 2**30)
    if error is not None:
        right = np.where(error, 1, right)
    return Outcome(_FUNCTIONS[symbol](left.astype(object), right.astype(object)), error)


def fits(values: Array) -> Array:
    mask: Array = (values < LIMIT) & (values > -LIMIT)
    return mask


def column(values: list[Any]) -> tuple[Array, Kind]:
    """The array and kind for numbers that are all floats or all integers."""
    if any(isinstance(value, float) for value in values):
        return np.array(values, float), Kind.FLOAT
    if any(abs(value) >= LIMIT for value in values):
        return np.array([int(value) for value in values], object), Kind.WIDE
    is_bool = all(isinstance(value, bool) for value in values)
    return np.array(values, np.int64), Kind.BOOL if is_bool else Kind.INT
