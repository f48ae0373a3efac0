"""Choices that lean one way together, as independent ones never do: all small, all large, all equal."""

import itertools
import math
import re
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator
from random import Random
from types import CodeType
from typing import NamedTuple

STYLES = (
    "least",
    "greatest",
    "small",
    "small",
    "small",
    "large",
    "equal",
    "ends",
    "constants",
    "any",
    "scaled",
)
CORNER = "corner"
"""A style in which each field goes to an end of its own, such as the longest list of the least values."""
_SPANS = (1, 2, 3, 5, 9, 15, 30, 100)
_LONGEST_CONSTANT = 100
_WRITTEN_NUMBER = re.compile(rb"(?<![\w.])(\d[\d_']{0,24})(?:(e|\s*\*\*\s*|\s*<<\s*)(\d\d?))?")


class Constants(NamedTuple):
    """What programs mention, since they branch on it."""

    numbers: tuple[int, ...] = ()
    """Each with its neighbours."""
    words: tuple[str, ...] = ()

    def __or__(self, other: "Constants") -> "Constants":
        """The second one's come first, being the news."""
        return Constants(
            tuple(dict.fromkeys(other.numbers + self.numbers)), tuple(dict.fromkeys(other.words + self.words))
        )


def _written_numbers(source: bytes) -> Iterator[int]:
    """In any language: `1e9`, `10**9`, `1<<20` and `1'000`."""
    for digits, operator, power in _WRITTEN_NUMBER.findall(source):
        base = int(digits.translate(None, b"_'"))
        if not operator:
            yield base
        elif operator == b"e":
            yield base * 10 ** int(power)
        else:
            yield base ** int(power) if b"*" in operator else base << int(power)


def _literals(value: object) -> Iterator[object]:
    if isinstance(value, CodeType):
        value = value.co_consts
    if isinstance(value, frozenset):
        value = tuple(sorted(value, key=repr))
    if isinstance(value, tuple):
        for part in value:
            yield from _literals(part)
    else:
        yield value


def constants_of(source: bytes) -> Constants:
    try:
        with warnings.catch_warnings(action="ignore"):
            literals = [*_literals(compile(source, "program", "exec", dont_inherit=True))]
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # Python 2, or another language
        quoted = re.findall(rb"""(["'])(.{1,40}?)\1""", source)
        literals = [*_written_numbers(source), *(text.decode("latin-1") for _, text in quoted)]
    numbers = [int(each) for each in literals if isinstance(each, int | float) and abs(each) < 1 << 256]
    texts = [each for each in literals if isinstance(each, str) and 0 < len(each) <= _LONGEST_CONSTANT]
    # A pattern stands for the word of its letters, and a list in one string for its words.
    words = [word for text in texts for word in (text, re.sub(r"\W", "", text), *text.split()) if word]
    near = (each for number in numbers for each in (number, number + 1, number - 1, -number))
    return Constants(tuple(dict.fromkeys(near)), tuple(dict.fromkeys(words)))


def constants_in(text: bytes) -> Constants:
    """Of an input."""
    numbers = map(int, re.findall(rb"-?\d{1,30}", text))
    words = (word.decode(errors="replace") for word in re.findall(rb'[^\s",\[\]]+', text))
    return Constants(tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(words)))


def clamped(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))


class Bend:
    """A leaning for one input. Each field follows its main style, or has one of its own."""

    def __init__(self, random: Random, constants: Constants, style: str | None = None) -> None:
        self.random, self.constants = random, constants
        self.style = style or (CORNER if random.random() < 0.15 else random.choice(STYLES))
        self._unity = 1 if style or self.style == CORNER else random.choice((0, 0.5, 1))
        self._span = random.choice(_SPANS)
        self._shared = random.choice((random.randint(0, 9), int(10 ** random.uniform(0, 9))))
        self._pickers: dict[Hashable, Callable[[], int]] = {}

    def integer(self, field: Hashable, low: int, high: int) -> int:
        if (field, low, high) not in self._pickers:
            self._pickers[field, low, high] = self.picker(low, high)
        return self._pickers[field, low, high]()

    def picker(self, low: int, high: int) -> Callable[[], int]:
        """For the values of one field."""
        random = self.random
        style = self.style if random.random() < self._unity else random.choice(STYLES)
        if style == CORNER:
            style = random.choice(("least", "least", "greatest", "greatest", "small"))
        simplest = clamped(0, low, high)

        def between(start: int, end: int) -> Callable[[], int]:
            start, end = clamped(start, low, high), clamped(end, low, high)
            if (span := end - start + 1) > 1 << 50:
                return lambda: random.randint(start, end)
            return lambda: start + int(random.random() * span)  # several times as quick

        def scaled() -> int:
            end = random.choice([each for each in (low, high) if each != simplest] or [low])
            size = int(2 ** random.uniform(0, math.log2(abs(end - simplest) + 2))) - 1
            return clamped(simplest + size if end > simplest else simplest - size, low, high)

        match style:
            case "least":
                return between(low, low)
            case "greatest":
                return between(high, high)
            case "small":
                return between(simplest - self._span, simplest + self._span)
            case "large":
                return between(high - self._span, high)
            case "equal":
                return between(self._shared, self._shared)
            case "ends":
                return lambda: random.choice((low, high))
            case "constants" if fitting := [each for each in self.constants.numbers if low <= each <= high]:
                return _in_turns(random.sample(fitting, len(fitting)))
            case "any":
                return between(low, high)
        return scaled


def _in_turns(values: Iterable[int]) -> Callable[[], int]:
    return itertools.cycle(values).__next__
