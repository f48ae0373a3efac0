"""Programs for a fixed output of numbers: a filter, a formula, a recurrence, or a row from the row above."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from functools import partial

from golf_harness.running.deadline import Deadline, OutOfTimeError
from golf_harness.running.interpreters import Version

from ..syntax.precedence import Binding
from .allowed import Allowed, only, truth_of
from .kernel.expressions import Grammar, Terminal
from .kernel.operators import Kind
from .search import INTEGERS, Place, Search
from .threads import Threads
from .values import Bank, term_of

_FEWEST_NUMBERS, _MOST_ROWS, _LONGEST_RANGE = 6, 1200, 2000
_LONGEST_FORMULA, _MOST_EFFORT, _MEMORY = 11, 7, 200 << 20
_PROPERTIES = (
    "sum(map(int,str(i)))",
    "int(str(i)[::-1])",
    "len({*str(i)})",
    "sum(i%d<1for d in range(1,i))",
    "sum(d*(i%d<1)for d in range(1,i))",
    "bin(i).count('1')",
)
"""What sequences are often made of, beside arithmetic."""
Task = tuple[str, list[Terminal], list[Allowed], Place]
"""A program with {} for a formula, and what that formula is made of and must give."""


def _terminals(numbers: Sequence[int]) -> list[Terminal]:
    properties = (
        Terminal(text, [eval(text, {"i": number}) for number in numbers], weight=2) for text in _PROPERTIES
    )
    return [Terminal("i", numbers), *properties]


def _tasks(numbers: list[int]) -> Iterator[Task]:
    count, first, last = len(numbers), numbers[0], numbers[-1]
    if numbers == sorted(set(numbers)) and first >= 0 and last < _LONGEST_RANGE:
        for start in {0, min(first, 1), min(first, 2)}:
            tried, kept = range(start, last + 1), set(numbers)
            loop = f"for i in range({start},{last + 1}):"
            for step, sign in (("if {}:print(i)", True), ("({})or print(i)", False)):
                rows = [truth_of((number in kept) == sign) for number in tried]
                yield f"{loop}\n {step}", _terminals(tried), rows, Place(is_condition=True)
    for start in (0, 1):
        loop = f"for i in range({start},{start + count}):"
        indices, rows = range(start, start + count), [*map(only, numbers)]
        yield f"{loop}print({{}})", _terminals(indices), rows, Place()
        earlier = [Terminal("a", numbers[:-1]), Terminal("i", indices[:-1])]
        yield f"a={first}\n{loop}print(a);a={{}}", earlier, rows[1:], Place()
    earlier = [Terminal("a", numbers[:-2]), Terminal("b", numbers[1:-1])]
    yield f"a={first};b={numbers[1]}\nfor i in range({count}):print(a);a,b=b,{{}}", earlier, rows[2:], Place()


def _from_numbers(numbers: list[int], deadline: Deadline) -> Iterator[str | None]:
    """Each task is searched to one length before any is searched to the next."""
    searches = {
        program: Search(
            Grammar(terminals),
            rows,
            Threads(deadline, 1),
            INTEGERS if place.is_condition else frozenset([Kind.INT]),
            place,
            memory=_MEMORY // 8,
        )
        for program, terminals, rows, place in _tasks(numbers)
    }
    longest = _LONGEST_FORMULA
    for length in range(1, _LONGEST_FORMULA + 1):
        for program, search in list(searches.items()) if length <= longest else ():
            if found := next(search.of_length(length), None):
                del searches[program]
                longest = min(longest, length + 1)
                yield program.format(found.text)
            yield None


def _from_triangle(rows: list[list[int]], version: Version, deadline: Deadline) -> Iterator[str | None]:
    if not (above := term_of(b"r", Binding.ATOM, tuple(rows[:-1]))):
        return
    bank = Bank([(1, above)], len(rows) - 1, version)
    efforts = map(partial(bank.of_effort, longest=40), range(1, _MOST_EFFORT + 1))
    for term in deadline.over(itertools.chain.from_iterable(efforts)):
        if term and term.family == "l" and [*map(list, term.everywhere or ())] == rows[1:]:
            yield f"r={rows[0]}\nfor i in range({len(rows)}):print(*r);*r,={term.text.decode()}"
            return
        yield None


def drafts(output: str, version: Version, deadline: Deadline) -> Iterator[str | None]:
    """None comes often, so that the caller can do other things."""
    lines = output.strip().splitlines()
    is_numbers = re.fullmatch(r"(-?\d{1,300}\s+)*", f"{output.strip()} ")
    if not (is_numbers and _FEWEST_NUMBERS <= len(lines) <= _MOST_ROWS):
        return
    rows = [[*map(int, line.split())] for line in lines]
    with contextlib.suppress(OutOfTimeError):
        if {*map(len, rows)} == {1}:
            yield from _from_numbers([row[0] for row in rows], deadline)
        else:
            yield from _from_triangle(rows, version, deadline)
