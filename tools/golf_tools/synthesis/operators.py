"""The operators of the search: how each is spelled, how tightly it binds, and what type it gives."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from ..syntax.precedence import BINARY, Binding, operand_floors


class Kind(IntEnum):
    BOOL = 0
    INT = 1
    FLOAT = 2
    WIDE = 3
    """An integer that on some row is too large for machine arithmetic."""
    LINK = 4
    """A comparison that a chain will continue, held as 2 * its last operand + its truth."""


# Whether an expression needs a space between itself and a keyword, on either side.
WORD_FIRST = 1
WORD_LAST = 2


@dataclass(frozen=True)
class Operator:
    symbol: str
    """The meaning, in Python 3."""
    spelling: str
    binding: Binding

    @property
    def left_floor(self) -> int:
        return operand_floors(self.binding)[0]

    @property
    def right_floor(self) -> int:
        return operand_floors(self.binding)[1]


COMPARISONS = ("<", ">", "==", "!=", "<=", ">=")
COMMUTATIVE = frozenset("+*&|^")
BITWISE = frozenset(["&", "|", "^", "<<", ">>", "~"])
KEYWORDS = ("and", "or")
NARROWING = frozenset(["%", "//", ">>", "&", *COMPARISONS, *KEYWORDS])
"""Operators that can bring a huge operand back to a small result."""

BRACKETS = Operator("()", "()", Binding.ATOM)
PREFIXES = tuple(Operator(symbol, symbol, Binding.UNARY) for symbol in "-~+")


@cache
def infixes(python2: bool) -> tuple[Operator, ...]:
    found = [Operator(symbol, symbol, binding) for symbol, binding in BINARY.values() if symbol != "@"]
    found += [Operator(symbol, symbol, Binding.COMPARISON) for symbol in COMPARISONS]
    if python2:
        found.append(Operator("//", "/", Binding.PRODUCT))
    for word, binding in (("and", Binding.AND), ("or", Binding.OR)):
        found += [Operator(word, text, binding) for text in (word, f"{word} ", f" {word}", f" {word} ")]
    return tuple(found)


def prefix_kind(operator: Operator, operand: Kind) -> Kind | None:
    """None where Python refuses, or nothing new can come of it."""
    if operand is Kind.LINK or (operator.symbol == "+" and operand is not Kind.BOOL):
        return None
    if operator is BRACKETS:
        return operand
    if operand is Kind.FLOAT:
        return None if operator.symbol == "~" else operand
    return max(operand, Kind.INT)


@cache
def infix_kind(operator: Operator, left: Kind, right: Kind, python2: bool) -> Kind | None:
    """None outside the grammar. Integer arithmetic is INT here, until its values turn out WIDE."""
    symbol, kinds = operator.symbol, {left, right}
    has_float = Kind.FLOAT in kinds
    if right is Kind.LINK or (has_float and Kind.WIDE in kinds):
        return None
    if left is Kind.LINK:
        return Kind.BOOL if symbol in COMPARISONS and right is not Kind.WIDE else None
    if symbol in COMPARISONS:
        return Kind.BOOL
    if has_float:
        is_integer_division = symbol != operator.spelling and symbol == "//"
        if symbol in BITWISE or is_integer_division or (symbol in KEYWORDS and left != right):
            return None
        return Kind.FLOAT
    if symbol == "/":
        return None if python2 or Kind.WIDE in kinds else Kind.FLOAT
    if python2 and operator.spelling == "//":
        return None
    keeps_bool = symbol in ("&", "|", "^", *KEYWORDS)
    return Kind.BOOL if keeps_bool and kinds == {Kind.BOOL} else Kind.INT
