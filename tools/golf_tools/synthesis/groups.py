"""Expressions in bulk: a Group holds many with their values, and a Job combines two Groups."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..syntax.precedence import Binding
from . import arithmetic
from .arithmetic import Array, Outcome
from .operators import BRACKETS, COMPARISONS, WORD_FIRST, WORD_LAST, Kind, Operator

PIECE = 1 << 17
"""Values computed at a time: enough to hide the cost of a NumPy call, few enough to stay in the cache."""
_PRIME = 2**61 - 1
_WEIGHTS = np.random.default_rng(0).integers(2**63, size=(1024, 1), dtype=np.uint64) * 2 + 1


@dataclass(frozen=True, eq=False)
class Terminal:
    """A variable, or anything else whose values are given: `len(s)`, `s[0]`."""

    text: str
    values: Array
    kind: Kind
    binding: Binding = Binding.ATOM
    weight: int = 0
    """If set, the search counts this in place of its length, and so reaches further with it."""


@dataclass(frozen=True)
class Expression:
    text: str
    kind: Kind
    binding: Binding
    operator: Operator | None = None
    operands: tuple[Expression, ...] = ()
    leaf: Terminal | int | float = 0

    def evaluate(self, rows: int) -> tuple[Array, Array]:
        """Its value on every row of its terminals, and the rows where it has none."""
        if self.operator is None:
            leaf = self.leaf
            values = leaf.values if isinstance(leaf, Terminal) else arithmetic.column([leaf])[0].repeat(rows)
            return values, np.zeros(rows, bool)
        symbol = self.operator.symbol
        left, error = self.operands[0].evaluate(rows)
        if len(self.operands) == 1:
            return arithmetic.prefix(symbol, left), error
        right, right_error = self.operands[1].evaluate(rows)
        try:
            if self.kind is Kind.FLOAT:
                left, right = left.astype(float), right.astype(float)
        except OverflowError:
            return np.zeros(rows), np.ones(rows, bool)
        outcome = arithmetic.infix(symbol, left, right, self.operands[0].kind, self.kind)
        if outcome.overflow is not None and outcome.overflow.any():
            outcome = arithmetic.exactly(symbol, left, right)
        error = error | right_error if outcome.error is None else error | right_error | outcome.error
        return outcome.values.astype(np.int64) if self.kind is Kind.BOOL else outcome.values, error


@dataclass(frozen=True, eq=False)
class Group:
    """Expressions of one length and kind, those that bind most tightly first."""

    kind: Kind
    values: Array
    """One row for each sample, one column for each expression."""
    bindings: Array
    edges: Array
    origins: Array
    """Three rows: the index of a job, and of the operands within it."""
    jobs: Sequence[Job] = ()
    leaves: Sequence[tuple[str, Terminal | int | float]] = ()

    def __len__(self) -> int:
        return len(self.bindings)

    @property
    def is_constant(self) -> Array:
        mask: Array = (self.values == self.values[0]).all(axis=0)
        return mask

    def take(self, which: slice | Array) -> Group:
        values, origins = self.values[:, which], self.origins[:, which]
        bindings, edges = self.bindings[which], self.edges[which]
        return Group(self.kind, values, bindings, edges, origins, self.jobs, self.leaves)

    def binding(self, loosest: int, tightest: int = Binding.ATOM) -> Group:
        ascending = self.bindings[::-1]
        bounds = np.array([tightest + 1, loosest], np.uint8)
        start, stop = len(self) - np.searchsorted(ascending, bounds)
        return self if stop - start == len(self) else self.take(slice(start, stop))

    def pieces(self, size: int) -> Iterator[Group]:
        for start in range(0, len(self), size):
            yield self if size >= len(self) else self.take(slice(start, start + size))

    def expression(self, index: int) -> Expression:
        source, left, right = map(int, self.origins[:, index])
        if self.jobs:
            return self.jobs[source].expression(left, right)
        text, leaf = self.leaves[source]
        return Expression(text, self.kind, Binding(self.bindings[index]), leaf=leaf)


@dataclass(frozen=True, eq=False)
class Job:
    """An operator on every pair from two groups, or on each of one. Without an operator, the group itself."""

    operator: Operator | None
    kind: Kind
    left: Group
    right: Group | None = None
    is_mirror: bool = False
    """`b>a` where another job makes `a<b`: of use only as the start of a chain."""

    def __len__(self) -> int:
        return len(self.left) * self.width

    @property
    def width(self) -> int:
        return 1 if self.right is None else len(self.right)

    @property
    def binding(self) -> Binding:
        return self.operator.binding if self.operator else Binding(self.left.bindings[0])

    @property
    def is_slow(self) -> bool:
        return self.left.kind is Kind.WIDE or (self.right is not None and self.right.kind is Kind.WIDE)

    def pieces(self, size: int) -> Iterator[Job]:
        for right in [None] if self.right is None else self.right.pieces(size):
            for left in self.left.pieces(max(1, size // (1 if right is None else len(right)))):
                yield Job(self.operator, self.kind, left, right)

    def operands(self, rows: int | slice, pairs: Array | None) -> tuple[Array, Array]:
        """For the numbered pairs, or else shaped to broadcast to all pairs."""
        left = self.left.values[rows]
        right = left[..., :1] if self.right is None else self.right.values[rows]
        if pairs is None:
            return left[..., :, None], right[..., None, :]
        first = pairs // self.width
        return left.take(first, axis=-1), right.take(pairs - first * self.width, axis=-1)

    def apply(self, left: Array, right: Array) -> Outcome:
        if self.operator is None:
            return Outcome(left)
        if self.right is None:
            return Outcome(arithmetic.prefix(self.operator.symbol, left))
        return arithmetic.infix(self.operator.symbol, left, right, self.left.kind, self.kind)

    def exactly(self, rows: int | slice, pairs: Array) -> Outcome:
        assert self.operator
        return arithmetic.exactly(self.operator.symbol, *self.operands(rows, pairs))

    def results(self, keep_wide: bool, chosen: Array | None = None) -> Iterator[tuple[Kind, Array, Array]]:
        """By kind, which of the chosen pairs have a value on every sample, and those values."""
        operands = self.operands(slice(None), chosen)
        outcome = self.apply(*operands)
        shape = (len(self.left), self.width) if chosen is None else chosen.shape

        def anywhere(mask: Array | None) -> Array:
            return np.broadcast_to(False if mask is None else mask.any(axis=0), shape).ravel()

        values = outcome.values.reshape(len(outcome.values), -1)
        sound, overflow = ~anywhere(outcome.error), anywhere(outcome.overflow)
        if self.kind is Kind.LINK:
            # A link that is always true or always false adds nothing to its chain.
            truths = (values & 1).sum(axis=0)
            sound = (truths > 0) & (truths < len(values))
        if values.dtype == object:
            narrow = arithmetic.fits(values).all(axis=0)
            if keep_wide:
                yield Kind.WIDE, np.flatnonzero(sound & ~narrow), values[:, sound & ~narrow]
            yield Kind.INT, np.flatnonzero(sound & narrow), values[:, sound & narrow].astype(np.int64)
            return
        pairs = np.flatnonzero(sound & ~overflow)
        values = values if len(pairs) == len(sound) else values.take(pairs, axis=1)
        yield self.kind, pairs, values.astype(np.int64) if values.dtype == bool else values
        if keep_wide and self.operator and overflow.any():
            hopeless = anywhere(arithmetic.beyond_reach(self.operator.symbol, *operands))
            pairs = np.flatnonzero(sound & overflow & ~hopeless)
            yield Kind.WIDE, pairs, self.exactly(slice(None), pairs).values

    def edges(self, pairs: Array) -> Array:
        first, second = np.divmod(pairs, self.width)
        edges: Array = self.left.edges[first]
        if self.right is not None:
            edges = edges & WORD_FIRST | self.right.edges[second] & WORD_LAST
        elif self.operator:
            edges = edges & (0 if self.operator is BRACKETS else WORD_LAST)
        return edges

    def group(self, kind: Kind, pairs: Array, values: Array) -> Group:
        origins = np.stack([np.zeros_like(pairs), *np.divmod(pairs, self.width)])
        bindings = np.full(len(pairs), self.binding, np.uint8)
        return Group(kind, values, bindings, self.edges(pairs), origins, [self])

    def expression(self, first: int, second: int) -> Expression:
        left, operator = self.left.expression(first), self.operator
        if operator is None:
            return left
        if self.right is None:
            text = f"({left.text})" if operator is BRACKETS else operator.spelling + left.text
            return Expression(text, self.kind, operator.binding, operator, (left,))
        right = self.right.expression(second)
        assert left.kind is not Kind.LINK or operator.symbol in COMPARISONS
        text = left.text + operator.spelling + right.text
        return Expression(text, self.kind, operator.binding, operator, (left, right))


def merged(groups: Sequence[Group]) -> Group:
    """Groups of one kind, each made by one job."""
    groups = sorted(groups, key=lambda group: -int(group.bindings[0]))
    origins = np.concatenate([group.origins for group in groups], axis=1)
    origins[0] = np.repeat(range(len(groups)), [*map(len, groups)])
    return Group(
        groups[0].kind,
        np.concatenate([group.values for group in groups], axis=1),
        np.concatenate([group.bindings for group in groups]),
        np.concatenate([group.edges for group in groups]),
        origins,
        [group.jobs[0] for group in groups],
    )


def fingerprints(values: Array, kind: Kind) -> Array:
    if values.dtype == object:
        values = values % _PRIME
    words: Array = (values if kind is Kind.FLOAT else values.astype(np.int64, copy=False)).view(np.uint64)
    if kind is Kind.FLOAT:
        words = words ^ words >> 32  # round floats differ only in their top bits
    prints: Array = (words * _WEIGHTS[: len(words)]).sum(axis=0)
    return prints
