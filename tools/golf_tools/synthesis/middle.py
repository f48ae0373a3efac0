"""Meets the longest operands halfway. They are too many to store, so they are made afresh, and nearly all
are dropped after a sample or two, because no operator and short partner could finish them.

Each way to finish is a bit. A table gives the bits that suit a value on a sample, and errs only towards yes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from . import arithmetic
from .allowed import Allowed
from .arithmetic import LIMIT, Array
from .groups import Group, Job
from .operators import COMMUTATIVE, COMPARISONS, KEYWORDS, Kind, Operator, infix_kind
from .sieve import as_bits

CELLS = 4096
_EDGE = CELLS // 2 - 1
_SAMPLES = 20
_MOST_PARTNERS = 400
_FEWEST_EXACT = 4
_KEEP_LOW_BITS = frozenset(["+", "-", *COMMUTATIVE, *KEYWORDS])
"""The low bits of the result depend on no others of an operand."""


class _Finish(NamedTuple):
    """An operator with each of a group of partners."""

    operator: Operator
    is_left: bool
    """The side of the long operand."""
    partners: Group
    kind: Kind
    """Of the left operand."""

    @property
    def floor(self) -> int:
        return self.operator.left_floor if self.is_left else self.operator.right_floor

    def apply(self, values: Array, partners: Array) -> arithmetic.Outcome:
        operands = values[None, :], partners[:, None]
        left, right = operands if self.is_left else operands[::-1]
        return arithmetic.infix(self.operator.symbol, left, right, self.kind, Kind.INT)


def _by_low_bits(finish: _Finish, partners: Array, row: Allowed) -> Array:
    if row.exact is None:
        return np.ones((len(partners), CELLS), bool)
    # `and` and `or` tell 0 from the other multiples of CELLS.
    values, error, overflow = finish.apply(np.arange(CELLS + 1), partners)
    suits: Array = (
        (values - row.exact) % CELLS == 0
        if overflow is None
        else overflow | ((values - row.exact) % CELLS == 0)
    )
    suits[:, 0] |= suits[:, -1]
    return (suits if error is None else suits & ~error)[:, :-1]


def _by_value(finish: _Finish, partners: Array, row: Allowed) -> Array:
    """The first and the last cell stand for all values beyond them."""
    symbol = finish.operator.symbol
    values, error, overflow = finish.apply(np.r_[-_EDGE - 1 : _EDGE + 1, 1 - LIMIT, LIMIT - 1], partners)
    suits = row.mask(values[:, :CELLS])
    is_large = abs(partners) >= _EDGE // 4
    is_monotone = symbol in (*COMPARISONS, ">>", "//") or (symbol in ("%", "<<") and not finish.is_left)
    for near, far in ((0, -2), (CELLS - 1, -1)):
        if is_monotone and finish.kind is not Kind.LINK and not row.period:
            low, high = np.sort(values[:, [near, far]].astype(float), axis=1).T
            suits[:, near] = is_large | np.any(
                [(low <= end) & (high >= start) for start, end in row.spans], axis=0
            )
        else:
            suits[:, near] = is_large | suits.any(axis=1) if symbol == "%" and finish.is_left else True
    if overflow is not None:
        overflow = np.broadcast_to(overflow, values.shape)[:, :CELLS]
        suits = suits | overflow if row.admits_wide else suits & ~overflow
    if error is not None:
        suits &= ~np.broadcast_to(error, values.shape)[:, :CELLS]
    return suits


def _low_bits(values: Array) -> Array:
    return values & (CELLS - 1)


def _clipped(values: Array) -> Array:
    cells: Array = np.clip(values, -_EDGE - 1, _EDGE) + (_EDGE + 1)
    return cells


@dataclass
class _Lane:
    """Up to 64 ways to finish."""

    cell: Callable[[Array], Array]
    tables: Array
    """By sample and cell."""
    floors: Array


class Middle:
    def __init__(self, rows: Sequence[Allowed], kinds: frozenset[Kind], python2: bool) -> None:
        self._rows, self._kinds, self._python2 = rows[:_SAMPLES], kinds, python2
        self._is_exact = sum(row.exact is not None for row in self._rows) >= _FEWEST_EXACT

    def filter(self, partners: dict[Operator, list[Group]]) -> Callable[[Job], Array] | None:
        """Gives the pairs of a job that may be worth finishing with one of these. None if it cannot tell."""
        for groups in partners.values():
            if sum(map(len, groups)) > _MOST_PARTNERS or any(each.kind > Kind.INT for each in groups):
                return None
        lanes = {kind: list(self._lanes(partners, kind)) for kind in (Kind.BOOL, Kind.INT, Kind.LINK)}
        return lambda job: self._promising(
            job, lanes[min(job.kind, Kind.INT) if job.kind is Kind.WIDE else job.kind]
        )

    def _finishes(self, partners: dict[Operator, list[Group]], kind: Kind) -> Iterator[_Finish]:
        for operator, groups in partners.items():
            # The other side gives the same values, as does the mirror image of a comparison.
            sides = (True,) if operator.symbol in (*COMMUTATIVE, *COMPARISONS) else (True, False)
            for group, is_left in ((group, side) for group in groups for side in sides):
                left, right = (kind, group.kind) if is_left else (group.kind, kind)
                if infix_kind(operator, left, right, self._python2) in self._kinds:
                    yield _Finish(operator, is_left, group, left)

    def _lanes(self, partners: dict[Operator, list[Group]], kind: Kind) -> Iterator[_Lane]:
        columns: dict[Callable[[Array], Array], list[tuple[int, Array]]] = {_low_bits: [], _clipped: []}
        for finish in sorted(self._finishes(partners, kind), key=lambda each: each.floor):
            symbol = finish.operator.symbol
            is_ring = self._is_exact and (symbol in _KEEP_LOW_BITS or (symbol == "<<" and finish.is_left))
            alive = np.arange(len(finish.partners))
            tables: list[Array] = []
            for sample, row in enumerate(self._rows):
                suits = (_by_low_bits if is_ring else _by_value)(
                    finish, finish.partners.values[sample][alive], row
                )
                kept = suits.any(axis=1)
                alive, tables = (
                    alive[kept],
                    [*tables, suits] if kept.all() else [each[kept] for each in (*tables, suits)],
                )
                if not len(alive):
                    break
            else:
                columns[_low_bits if is_ring else _clipped] += (
                    (finish.floor, each) for each in np.stack(tables, 1)
                )
        for cell, found in columns.items():
            for start in range(0, len(found), 64):
                floors, suited = zip(*found[start : start + 64], strict=True)
                yield _Lane(cell, as_bits(np.stack(suited, axis=-1))[..., 0], np.array(floors))

    def _promising(self, job: Job, lanes: list[_Lane]) -> Array:
        lanes = [lane for lane in lanes if lane.floors[0] <= job.binding]
        masks = [as_bits(lane.floors <= job.binding) for lane in lanes]
        pairs = None if lanes else np.zeros(0, np.intp)
        for sample in range(len(self._rows) if lanes else 0):
            values, error, overflow = job.apply(*job.operands(sample, pairs))
            if values.dtype == object:
                values = np.where(fits := arithmetic.fits(values), values, 0)
                overflow = ~fits
            flat = values.astype(np.int64, copy=False).ravel()
            cells = {cell: cell(flat) for cell in {lane.cell for lane in lanes}}
            masks = [
                mask & lane.tables[sample].take(cells[lane.cell])
                for lane, mask in zip(lanes, masks, strict=True)
            ]
            suits = (reduce(np.bitwise_or, masks) != 0).reshape(values.shape)
            for failed in (error, overflow):
                suits = suits if failed is None else suits & ~failed
            kept = np.flatnonzero(suits)
            pairs, masks = kept if pairs is None else pairs[kept], [mask[kept] for mask in masks]
            if not len(kept):
                break
        assert pairs is not None
        return pairs
