"""What one field of the known inputs has held, and new values like those."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from .bends import Bend
from .trees import Tree

NUMBERS = (int, float, Decimal)
SIZED: tuple[Any, ...] = (list, str)
_MOST_EXAMPLES = 40
_FLOAT_PLACES = 3
_MOST_WORDS, _REPEATS_OF_A_WORD = 30, 2
"""For a vocabulary."""


@dataclass
class Range:
    kind: type
    low: int = 0
    high: int = 0
    """Of a number, in units of its last decimal place. Of a list or a word, its length."""
    places: int = 0
    letters: str = ""
    examples: list[Tree] = field(default_factory=list)
    count: int = 0
    is_vocabulary: bool = False
    """Its examples are taken for the only words that it may hold."""

    def learn(self, nodes: list[Tree]) -> None:
        if self.kind is float:
            nodes = [*filter(math.isfinite, nodes)] or [0.0]
        if not self.count and self.kind in (float, Decimal):
            exponents = (Decimal(str(node)).as_tuple().exponent for node in nodes)
            self.places = _FLOAT_PLACES if self.kind is float else max(-int(each) for each in exponents)
        if self.kind in NUMBERS or self.kind in SIZED:
            sizes = [*map(self.measure, nodes)] + ([self.low, self.high] if self.count else [])
            self.low, self.high = min(sizes), max(sizes)
        if self.kind is str:
            self.letters = "".join(sorted({*self.letters, *"".join(nodes)}))
        for node in nodes[: 10 * _MOST_EXAMPLES]:
            if len(self.examples) < _MOST_EXAMPLES and node not in self.examples:
                self.examples.append(node)
        if self.kind is str and not self.count:
            self.is_vocabulary = len(self.examples) <= min(_MOST_WORDS, len(nodes) / _REPEATS_OF_A_WORD)
        self.count += len(nodes)

    def measure(self, node: Tree) -> int:
        if self.kind in SIZED:
            return len(node)
        return round(node * 10**self.places) if self.kind is int or math.isfinite(node) else 0

    def number(self, units: int) -> Tree:
        """The reverse of `measure`."""
        if self.kind is int:
            return units
        return Decimal(units).scaleb(-self.places) if self.kind is Decimal else units / 10**self.places

    def words(self, bend: Bend, lengths: Iterable[int], letters: str) -> list[str]:
        pick = bend.picker(0, len(letters) - 1)
        # A long word repeats a long stretch, which is far quicker to make.
        stretches = (
            (length, "".join(letters[pick()] for _ in range(min(length, 997)))) for length in lengths
        )
        return [(text * (length // 997 + 1))[:length] for length, text in stretches]
