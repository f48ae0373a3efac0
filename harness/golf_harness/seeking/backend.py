"""A Hypothesis backend that takes its choices from a `Chooser`.

A backend only chooses within the bounds that a strategy gives it, so every case is still a valid one.
"""

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

from .choices import Chooser

BACKEND = "golf"
AVAILABLE_PROVIDERS[BACKEND] = f"{__name__}.Provider"
_WIDEST, _LONGEST, _MOST_LETTERS = 10**9, 100, 128
"""For what a strategy leaves unbounded."""


class Provider(PrimitiveProvider):
    next_chooser: ClassVar[Callable[[], Chooser]]

    @contextlib.contextmanager
    def per_test_case_context_manager(self) -> Iterator[None]:
        self._chooser = Provider.next_chooser()
        yield

    def draw_boolean(self, p: float = 0.5) -> bool:
        return self._chooser.boolean(p)

    def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **hints: Any) -> int:
        low = min(max_value or 0, 0) - _WIDEST if min_value is None else min_value
        return self._chooser.integer(low, max(low, 0) + _WIDEST if max_value is None else max_value)

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        smallest_nonzero_magnitude: float,
        **hints: Any,
    ) -> float:
        low, high = (max(-_WIDEST, min(end, _WIDEST)) for end in (min_value, max_value))
        value = self._chooser.integer(math.floor(low), math.floor(high)) + self._chooser.fraction()
        value = value if abs(value) >= smallest_nonzero_magnitude else 0.0
        is_inside = min_value < value < max_value
        return value if is_inside else min_value if value <= min_value else max_value

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = _LONGEST) -> str:
        if not len(intervals):
            return ""
        chooser, last = self._chooser, min(len(intervals), _MOST_LETTERS) - 1
        words = [
            word
            for word in chooser.bend.constants.words
            if min_size <= len(word) <= max_size and all(ord(letter) in intervals for letter in word)
        ]
        size = chooser.integer(min_size, max_size if max_size < 10**6 else min_size + _LONGEST)
        if words and chooser.boolean(0.25):
            return words[chooser.integer(0, len(words) - 1)]
        return "".join(chr(intervals[chooser.integer(0, last)]) for _ in range(size))

    def draw_bytes(self, min_size: int = 0, max_size: int = _LONGEST) -> bytes:
        size = self._chooser.integer(min_size, min(max_size, min_size + _LONGEST))
        return bytes(self._chooser.integer(0, 255) for _ in range(size))
