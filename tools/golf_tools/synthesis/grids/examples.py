"""The examples of a function that takes one grid of digits and returns another."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...trials.evidence import Test

Grid = list[list[int]]
LONGEST_SIDE = 32
MOST_EXAMPLES = 400


class Example(NamedTuple):
    given: Grid
    wanted: Grid


def _is_grid(value: Any) -> bool:
    return (
        type(value) is list
        and 0 < len(value) <= LONGEST_SIDE
        and all(type(row) is list and len(row) == len(value[0]) for row in value)
        and 0 < len(value[0]) <= LONGEST_SIDE
        and all(type(cell) is int and 0 <= cell < 10 for row in value for cell in row)
    )


def shape(grid: Grid) -> tuple[int, int]:
    return len(grid), len(grid[0])


def examples_in(tests: Iterable[Test]) -> list[Example]:
    """From the tests of the call driver. Empty unless they are all grids."""
    calls = {
        call: result
        for test in tests
        for call, result in zip(test.text.splitlines(), test.expected.splitlines(), strict=False)
    }
    examples = []
    for call, result in list(calls.items())[:MOST_EXAMPLES]:
        try:
            (given,), wanted = json.loads(call), json.loads(result)
        except ValueError:
            return []
        if not (_is_grid(given) and _is_grid(wanted)):
            return []
        examples.append(Example(given, wanted))
    return examples
