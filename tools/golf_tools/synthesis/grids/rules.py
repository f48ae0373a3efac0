"""Rules that repaint a cell by what lies around it, and running them on many grids at once."""

import functools
import itertools
import operator
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from .examples import LONGEST_SIDE, Example, Grid

RADIUS = 2
COLOURS = frozenset(range(10))
MOST_PASSES = 160
Planes = tuple[int, ...]
"""For each colour, a bit for each cell that has it."""


class Reach(Enum):
    CELL = 0
    FIRST = 1
    """The first cell along the ray that has not the colour to be painted over."""
    ANY = 2
    EDGE = 3
    """There is no such cell."""


class Condition(NamedTuple):
    down: int
    right: int
    reach: Reach
    colours: frozenset[int] | None
    """None for the colour being painted."""


class Rule(NamedTuple):
    old: frozenset[int]
    palette: frozenset[int]
    """What it paints. Of several colours, the conditions pick one."""
    conditions: tuple[Condition, ...]


class Phase(NamedTuple):
    """Rules that run until nothing changes, before the next ones begin."""

    rules: list[Rule]
    passes: int


def substitutions(rules: Sequence[Rule]) -> list[list[Rule]]:
    """Rules that paint the same single colour act together. The others take turns."""
    groups: dict[object, list[Rule]] = {}
    for rule in rules:
        groups.setdefault(rule.palette if len(rule.palette) == 1 else rule, []).append(rule)
    return list(groups.values())


def union(masks: Iterable[int]) -> int:
    return functools.reduce(operator.or_, masks, 0)


def having(planes: Planes, colours: Iterable[int]) -> int:
    return union(planes[colour] for colour in colours)


class Board:
    """Examples one below the other, with a margin that no condition sees across."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._pitch = max(len(example.given[0]) for example in examples) + RADIUS
        self.given = self._planes([example.given for example in examples])
        self.wanted = self._planes([example.wanted for example in examples])
        self.inside = union(self.given)

    def _planes(self, grids: list[Grid]) -> Planes:
        rows = (row for grid in grids for row in grid + [[]] * RADIUS)
        cells = b"".join(bytes(row).ljust(self._pitch, b"\xff") for row in rows)[::-1]
        return tuple(int(cells.translate(b"0" * c + b"1" + b"0" * (255 - c)), 2) for c in sorted(COLOURS))

    def holds(self, condition: Condition, planes: Planes, old: frozenset[int], new: int, turns: int) -> int:
        """Where it does, once the grid has been turned clockwise so often."""
        down, right, reach, colours = condition
        for _ in range(turns % 4):
            down, right = -right, down
        step = down * self._pitch + right

        def ahead(mask: int, steps: int = 1) -> int:
            return mask >> step * steps if step > 0 else mask << -step * steps

        if reach is Reach.EDGE:
            return self.inside & ~ahead(self.inside)
        found = ahead(planes[new] if colours is None else having(planes, colours))
        if reach is not Reach.CELL:
            clear, steps = ahead(having(planes, old) if reach is Reach.FIRST else self.inside), 1
            while clear and steps < LONGEST_SIDE:
                found |= clear & ahead(found, steps)
                clear &= ahead(clear, steps)
                steps *= 2
        return found & self.inside

    def settle(self, rules: Sequence[Rule], start: Planes, sides: int) -> tuple[Planes, int] | None:
        """The grids once nothing changes, and the passes that took. None if a cell is painted wrong."""
        planes, last_change, groups = list(start), 0, substitutions(rules)
        for number in itertools.count(1):
            if number > last_change + sides:
                break
            for group in groups:
                before = tuple(planes)
                for old, palette, conditions in group:
                    for new in palette:
                        cells = having(before, old - {new})
                        for condition in conditions:
                            cells = cells and cells & self.holds(condition, before, old, new, number % sides)
                        if cells & ~self.wanted[new] or number > MOST_PASSES:
                            return None
                        if cells:
                            planes = [plane & ~cells for plane in planes]
                            planes[new] |= cells
                            last_change = number
        return tuple(planes), last_change

    def wrong_cells(self, planes: Planes) -> int:
        return union(has & ~wants for has, wants in zip(planes, self.wanted, strict=True)).bit_count()
