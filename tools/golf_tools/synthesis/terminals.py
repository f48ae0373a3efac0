"""Which terminals the variables at a hole offer, and their values as columns."""

import itertools
import statistics
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from golf_harness.running.interpreters import Version
from golf_harness.running.probe import State

from ..syntax.precedence import Binding
from .allowed import LIMIT, MAX_BITS, Number
from .kernel.expressions import Expression, Terminal

MOST_DERIVED = 60
MOST_FURTHER = 30


class Sort(IntEnum):
    OTHER = 0
    NUMBER = 1
    TEXT = 2
    SEQUENCE = 3
    COLLECTION = 4


class Spelling(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM


def sort_calls(names: Sequence[str]) -> list[str]:
    return [f"_golf_sort({name})" for name in names]


def usual_sorts(names: Sequence[str], states: Sequence[State]) -> dict[str, Sort]:
    """From states whose terminals were `sort_calls`: what each variable that always exists mostly holds."""
    columns = zip(names, zip(*(values for _, values in states), strict=True), strict=False)
    usual = {name: statistics.mode(codes) for name, codes in columns if None not in codes}
    return {name: Sort(code) for name, code in usual.items() if code}


def spellings(sorts: Mapping[str, Sort]) -> list[Spelling]:
    """Numbers stand for themselves. Other variables offer what may be a number; `columns` sorts that out."""
    numbers = [name for name, sort in sorts.items() if sort is Sort.NUMBER]
    derived = sorted(
        _derived(sorts, numbers), key=lambda each: (not each.text.startswith("len("), len(each.text))
    )
    indices = [*"3456789", "-2", *(form.format(name) for name in numbers for form in ("~{}", "{}+1", "{}-1"))]
    further = [f"{name}[{index}]" for index in indices for name in sorts if sorts[name] is Sort.SEQUENCE]
    return [*map(Spelling, numbers), *derived[:MOST_DERIVED], *map(Spelling, further[:MOST_FURTHER])]


def _derived(sorts: Mapping[str, Sort], numbers: list[str]) -> Iterator[Spelling]:
    others = {name: sort for name, sort in sorts.items() if sort is not Sort.NUMBER}
    for name, sort in others.items():
        functions = ["len", "int", "ord"] if sort is Sort.TEXT else ["len", "sum", "min", "max"]
        yield from (Spelling(f"{function}({name})") for function in functions)
        if sort is Sort.SEQUENCE:
            yield from (Spelling(f"{name}[{index}]") for index in ["0", "1", "2", "-1", *numbers])
    for first, second in itertools.permutations(others, 2):
        if others[first] is others[second]:
            yield Spelling(f"{first}<{second}", Binding.COMPARISON)
            if first < second:
                yield Spelling(f"{first}=={second}", Binding.COMPARISON)
                yield Spelling(f"{first}!={second}", Binding.COMPARISON)
    for item, holder in itertools.permutations(sorts, 2):
        is_text = sorts[item] is Sort.TEXT
        if sorts[holder] > Sort.TEXT or (is_text and sorts[holder] is Sort.TEXT):
            yield Spelling(f"{item} in {holder}", Binding.COMPARISON)


def mostly_numeric(offered: Sequence[Spelling], states: Sequence[State]) -> list[Spelling]:
    """Arbitrary values in a hole lead to states that the right ones never reach, such as an empty list."""
    counts = (sum(values[at] is not None for _, values in states) for at in range(len(offered)))
    return [each for each, count in zip(offered, counts, strict=True) if 2 * count >= len(states)]


def columns(offered: Sequence[Spelling], states: Sequence[State]) -> list[Terminal]:
    """The terminals that have a value, of a size that can be worked with, in every one of these states."""
    terminals = []
    for at, (text, binding) in enumerate(offered):
        values = [value for _, row in states if (value := row[at]) is not None]
        bits = 1000 if any(isinstance(value, float) for value in values) else MAX_BITS
        if len(values) == len(states) and max(map(abs, values), default=0) < 1 << bits:
            terminals.append(Terminal(text, values, binding))
    # The kernel cannot take the remainder of a terminal that it holds only roughly.
    wide = [
        each for each in terminals if each.binding is Binding.ATOM and max(map(abs, each.values)) >= LIMIT
    ]
    return terminals + [
        Terminal(f"{each.text}%{modulus}", [value % modulus for value in each.values], Binding.PRODUCT)
        for each in wide
        for modulus in range(2, 100)
    ]


def values_in(
    expression: Expression, offered: Sequence[Spelling], states: Sequence[State]
) -> list[Number | None]:
    """In other states than those that it was found for."""
    texts = [spelling.text for spelling in offered]
    return [expression.value(_Known(zip(texts, row, strict=True))) for _, row in states]


class _Known(dict[str, Number | None]):
    def __missing__(self, text: str) -> Number | None:
        whole, _, modulus = text.rpartition("%")
        return None if (value := self[whole]) is None else value % int(modulus)


def key_spellings(sorts: Mapping[str, Sort], version: Version) -> list[str]:
    """What a table may be keyed by."""
    order = "" if version >= (3, 11) else ',"big"'
    keys = [each.text for each in spellings(sorts) if each.binding == Binding.ATOM]
    for name in (name for name, sort in sorts.items() if sort is Sort.TEXT):
        keys += [f"int.from_bytes({name}.encode(){order})", f"sum({name}.encode())"]
        keys += [f"int({name},{base})" for base in (36, 35, 34, 33, 32, 16)]
        keys += [f"ord({name}[{index}])" for index in (0, 1, 2, -1, -2)]
        keys += [f"int({name}[{part}],36)" for part in (":2", ":3", "1:3", "-2:")]
    # The hash of numbers, unlike that of text, is the same in every run.
    numbers = [name for name, sort in sorts.items() if sort is Sort.NUMBER][:4]
    keys += [f"hash(({first},{second}))" for first, second in itertools.permutations(numbers, 2)]
    return keys + [f"hash({name})" for name, sort in sorts.items() if sort is Sort.SEQUENCE]
