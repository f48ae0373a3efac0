"""What formulas are made of, and what the kernel gives back. Python's own arithmetic has the last word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from ...syntax.precedence import Binding
from ..allowed import MAX_BITS, Number
from .operators import Kind


@dataclass(frozen=True)
class Terminal:
    """A variable, or anything else whose values are given: `len(s)`, `s[0]`."""

    text: str
    values: Sequence[Number]
    binding: Binding = Binding.ATOM
    weight: int = 0
    """If set, the search counts this in place of its length, and so reaches further with it."""

    @property
    def kind(self) -> Kind:
        types = set(map(type, self.values))
        return Kind.FLOAT if float in types else Kind.BOOL if types == {bool} else Kind.INT


@dataclass(frozen=True)
class Grammar:
    terminals: Sequence[Terminal]
    python2: bool = False
    floats: bool = False


def _modest(exponent: Number) -> Number:
    if abs(exponent) > MAX_BITS:
        raise OverflowError
    return exponent


@dataclass(frozen=True)
class Expression:
    text: str
    formula: str
    """The same for this Python, with `known[text]` for a terminal, and `modest` around each exponent."""
    mirror: str = ""
    """With its operands the other way round, where that means the same."""

    @cached_property
    def _code(self) -> CodeType:
        return compile(self.formula, "formula", "eval")

    def value(self, known: Mapping[str, Number | None]) -> Number | None:
        """None where it raises."""
        try:
            value = eval(self._code, {"known": known, "modest": _modest})
        except (ArithmeticError, TypeError, ValueError):
            return None
        return value if isinstance(value, int | float) else None
