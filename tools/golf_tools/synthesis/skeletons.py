"""An arithmetic expression with unknown constants, evaluated for many of them at once."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .allowed import MAX_BITS, Allowed, Array

TABLE = "T"
_LIMB = 31
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.FloorDiv: np.floor_divide,
    ast.Mod: np.remainder, ast.Pow: np.power, ast.LShift: np.left_shift, ast.RShift: np.right_shift,
    ast.BitAnd: np.bitwise_and, ast.BitOr: np.bitwise_or, ast.BitXor: np.bitwise_xor,
    ast.USub: np.negative, ast.UAdd: np.positive, ast.Invert: np.invert,
    ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal,
    ast.Eq: np.equal, ast.NotEq: np.not_equal,
}  # fmt: skip


def _remainders(number: int, moduli: Array) -> Array:
    """Of a number of any size. A sweep tries each modulus many times, so each is worked out once."""
    if number.bit_length() < 64:
        return np.asarray(number % moduli)
    least, most = int(moduli.min(initial=1 << 62)), int(moduli.max(initial=0))
    is_dense = most - least < moduli.size
    distinct = np.arange(least, most + 1) if is_dense else moduli
    if most >> _LIMB:
        found = (number % (distinct + (distinct == 0)).astype(object)).astype(np.int64)
    else:
        found = np.full(distinct.shape, number >> number.bit_length())
        for shift in reversed(range(0, number.bit_length(), _LIMB)):
            found = ((found << _LIMB) + (number >> shift & (1 << _LIMB) - 1)) % distinct
    return np.asarray(found[moduli - least] if is_dense else found)


class Row(NamedTuple):
    known: tuple[int, ...]
    allowed: Allowed


@dataclass(frozen=True)
class Skeleton:
    """Rows know `X0`, `X1`... Sought are `C0`, `C1`... and a table: `T[i]`, or `T()` if it is searched."""

    text: str

    @cached_property
    def tree(self) -> ast.expr:
        return ast.parse(self.text, mode="eval").body

    @cached_property
    def constants(self) -> int:
        return sum(isinstance(node, ast.Name) and node.id[0] == "C" for node in ast.walk(self.tree))

    @cached_property
    def lookup(self) -> ast.Subscript | ast.Call | None:
        return next(
            (node for node in ast.walk(self.tree) if isinstance(node, ast.Subscript | ast.Call)), None
        )

    @cached_property
    def _reduces_what_is_known(self) -> bool:
        """Each known number is only ever divided by a constant, so its own size does not matter."""
        return len(re.findall(r"X\d+", self.text)) == len(
            re.findall(r"(?:^|[(\[])X\d+ ?% ?(?:C\d+|\d{1,9})\b(?! ?\*\*)", self.text)
        )

    def values(self, row: Row, constants: Sequence[Array], entry: Any = None, part: Any = None) -> Array:
        """Of the whole or a `part`, with `entry` for the lookup. Exact on objects, where int64 may wrap."""
        sample = constants[0] if constants else np.zeros(1, object) if entry is None else entry
        is_wide = any(value.bit_length() > 63 for value in row.known)
        is_exact = sample.dtype == object or (is_wide and not self._reduces_what_is_known)
        kind = object if is_exact else np.int64

        def value(node: Any) -> Any:
            match node:
                case ast.Constant(int(number)):
                    return np.array([number], object if abs(number) >> 62 else kind)
                case ast.Name(name) if name[0] == "X":
                    return np.array([row.known[int(name[1:])]], kind)
                case ast.Name(name):
                    return constants[int(name[1:])].astype(kind, copy=False)
                case ast.BinOp(ast.Name(name), ast.Mod()) if name[0] == "X" and not is_exact:
                    return _remainders(row.known[int(name[1:])], value(node.right))
                case ast.UnaryOp():
                    return OPERATORS[type(node.op)](value(node.operand))
                case ast.Compare():
                    truth = OPERATORS[type(node.ops[0])](value(node.left), value(node.comparators[0]))
                    return truth.astype(np.int64).astype(kind)
                case ast.BinOp():
                    left, right = value(node.left), value(node.right)
                    if isinstance(node.op, ast.Pow | ast.LShift):
                        right = np.clip(right, 0, MAX_BITS)
                    elif is_exact and isinstance(node.op, ast.Mod | ast.FloorDiv | ast.RShift):
                        right = (
                            np.maximum(right, 0) if isinstance(node.op, ast.RShift) else right + (right == 0)
                        )
                    return OPERATORS[type(node.op)](left, right)
            return entry.astype(kind)

        with np.errstate(all="ignore"):
            return np.broadcast_to(value(part or self.tree), sample.shape)
