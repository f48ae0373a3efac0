"""The grammar of formulas: how each operator is spelled, how tightly it binds, and what type it gives."""

from enum import IntEnum, IntFlag
from functools import cache
from typing import NamedTuple

from ...syntax.precedence import BINARY, Binding, operand_floors


class Kind(IntEnum):
    BOOL = 0
    INT = 1
    FLOAT = 2
    LINK = 3
    """A comparison that a chain will continue."""


class Chaining(IntFlag):
    ALONE = 0
    GIVES_LINK = 1
    TAKES_LINK = 2


COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")
PREFIXES = ("()", "-x", "~x", "+x")
CODES = (
    "number", "terminal", *PREFIXES,
    "+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "and", "or", *COMPARISONS,
)  # fmt: skip
"""In the order of `enum Code` in arithmetic.h."""
MIRRORS = {"<": ">", ">": "<", "<=": ">=", ">=": "<="} | {
    each: each for each in ["+", "*", "&", "|", "^", "==", "!="]
}
BINDINGS = (
    dict(BINARY.values())
    | dict.fromkeys(COMPARISONS, Binding.COMPARISON)
    | {"and": Binding.AND, "or": Binding.OR}
)


class Operator(NamedTuple):
    symbol: str
    """The meaning, in Python 3."""
    spelling: str
    binding: Binding
    chaining: Chaining = Chaining.ALONE

    @property
    def length(self) -> int:
        """A word counts with one space, which is the usual need."""
        return len(self.spelling) + self.spelling.isalpha()

    @property
    def floors(self) -> tuple[int, int]:
        """What the left and the right operand must bind as."""
        if self.symbol in PREFIXES:
            return (Binding.OR if self.symbol == "()" else Binding.UNARY), 0
        left, right = operand_floors(self.binding)
        return (self.binding if Chaining.TAKES_LINK in self.chaining else left), right

    def kind(self, left: Kind, right: Kind, floats: bool, python2: bool) -> Kind | None:
        """Of the result. None where Python refuses, or nothing new can come of it."""
        symbol, kinds = self.symbol, {left} if self.symbol in PREFIXES else {left, right}
        has_float = Kind.FLOAT in kinds
        if (has_float and not floats) or (left is Kind.LINK) != (Chaining.TAKES_LINK in self.chaining):
            return None
        if symbol in PREFIXES:
            is_void = (symbol == "+x" and left is not Kind.BOOL) or (symbol == "~x" and has_float)
            return None if is_void else left if symbol == "()" else max(left, Kind.INT)
        if right is Kind.LINK:
            return None
        if symbol in COMPARISONS:
            return Kind.LINK if Chaining.GIVES_LINK in self.chaining else Kind.BOOL
        if has_float:
            is_refused = symbol in ("&", "|", "^", "<<", ">>") or symbol != self.spelling
            return None if is_refused or (symbol.isalpha() and left != right) else Kind.FLOAT
        if symbol == "/":
            return Kind.FLOAT if floats and not python2 else None
        if python2 and self.spelling == "//":
            return None
        return Kind.BOOL if symbol in ("&", "|", "^", "and", "or") and kinds == {Kind.BOOL} else Kind.INT


@cache
def operators(python2: bool) -> tuple[Operator, ...]:
    """The leaves and prefixes come first, each at the place of its code."""
    found = [Operator(symbol, "", Binding.ATOM) for symbol in CODES[:2]]
    found += [Operator("()", "()", Binding.ATOM)]
    found += [Operator(symbol, symbol[0], Binding.UNARY) for symbol in PREFIXES[1:]]
    found += [Operator(symbol, symbol, BINDINGS[symbol]) for symbol in CODES[len(found) :]]
    for chaining in (Chaining.GIVES_LINK, Chaining.TAKES_LINK, Chaining.GIVES_LINK | Chaining.TAKES_LINK):
        found += [Operator(symbol, symbol, Binding.COMPARISON, chaining) for symbol in ("<", ">", "==", "!=")]
    if python2:
        found.append(Operator("//", "/", Binding.PRODUCT))
    return tuple(found)
