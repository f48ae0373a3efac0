"""Grids of the digits 0 to 9 as pictures, in the ten colours of ARC."""

import json
import shutil
import sys
from itertools import zip_longest

import click

from golf_harness.errors import abridged
from golf_harness.judging.results import Counterexample

Grid = list[list[int]]
COLOURS = (
    (0, 0, 0), (0, 116, 217), (255, 65, 54), (46, 204, 64), (255, 220, 0),
    (170, 170, 170), (240, 18, 190), (255, 133, 27), (127, 219, 255), (135, 12, 37),
)  # fmt: skip
_DARK = (0, 1, 9)
_LONGEST_SIDE = 100
_GAP = 3
_WIDEST_OFF_A_TERMINAL = 250


def as_grid(value: object) -> Grid | None:
    """Its rows may differ in length, as those of a wrong answer do."""
    if not (isinstance(value, list) and 0 < len(value) <= _LONGEST_SIDE):
        return None
    if not all(
        isinstance(row, list) and len(row) <= _LONGEST_SIDE and all(cell in range(10) for cell in row)
        for row in value
    ):
        return None
    return [[*map(int, row)] for row in value]


def read_grid(text: bytes) -> Grid | None:
    try:
        return as_grid(json.loads(text))
    except (ValueError, RecursionError):
        return None


def picture(title: str, grid: Grid, other: Grid | None) -> list[str]:
    """Lines of one width. A `*` follows each cell that `other` does not have."""
    columns = max(map(len, grid))
    title = f"{title} {len(grid)}x{columns}"
    width, lines = max(len(title), 2 * columns), []
    for y, row in enumerate(grid):
        twin = row if other is None else other[y] if y < len(other) else []
        cells = (
            click.style(
                f"{cell}{' ' if twin[x : x + 1] == [cell] else '*'}",
                fg=(255, 255, 255) if cell in _DARK else (0, 0, 0),
                bg=COLOURS[cell],
            )
            for x, cell in enumerate(row)
        )
        lines.append("".join(cells) + " " * (width - 2 * len(row)))
    return [title.ljust(width), *lines]


def side_by_side(example: Counterexample) -> list[str]:
    """Nothing unless the input and the expected result are grids."""
    given, expected, actual = map(read_grid, (example.input, example.expected, example.actual))
    if not (given and expected):
        return []
    pictures = [picture("input", given, None), picture("expected", expected, actual)]
    rest = []
    if actual:
        pictures.append(picture("actual", actual, expected))
    if not actual or actual == expected:
        rest = [
            f"actual: {abridged(ascii(example.actual.decode(errors='replace')), 200)}"
            if example.actual
            else "actual: (nothing)"
        ]
    return in_a_row(pictures) + rest


def in_a_row(pictures: list[list[str]]) -> list[str]:
    """One below the other where they do not fit."""
    widths = [len(each[0]) for each in pictures]
    room = shutil.get_terminal_size().columns - 8 if sys.stdout.isatty() else _WIDEST_OFF_A_TERMINAL
    if sum(widths) + 2 * _GAP > room:
        return [line for each in pictures for line in each]
    rows = zip_longest(*pictures, fillvalue="")
    return [
        (" " * _GAP).join(line or " " * width for line, width in zip(row, widths, strict=True))
        for row in rows
    ]
