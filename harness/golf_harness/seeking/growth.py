"""Growing an input as far as it is allowed to go, in its numbers and in its sizes."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from ..running.work import UNLIMITED, Budget
from .bends import Bend, Constants
from .ranges import NUMBERS
from .rules import Below, Rule
from .shape import Dimension, Shape
from .trees import EACH, Field, Tree, nodes_at, updated, values_of, with_values

LARGEST_NUMBER = 10**18
MOST_VALUES, MOST_LETTERS = 400_000, 2_000_000
"""In one input. A field that is still allowed there is taken to have no bound."""
STYLES = ("any", "greatest", "rising", "least", "ends", "small")
_ROUND_NUMBERS = sorted(digit * 10**power for digit in (1, 2, 3, 5) for power in range(19))
_REFINING_STEPS, _MOST_FIELDS, _SMALL_SIZE = 64, 16, 1000


class Grown(NamedTuple):
    tree: Tree
    is_bounded: bool
    """Whether it was refused in every direction, before it reached our own limits."""


class _Way(NamedTuple):
    """A rule may be a coincidence of the examples, and new values may break one that golf cannot see."""

    rules: Sequence[Rule]
    refills: bool


def _furthest(
    start: int,
    cap: int,
    marks: Sequence[int],
    allows: Callable[[int], bool],
    steps: int,
    is_near: bool = False,
) -> int:
    """The greatest value that is allowed. Bounds are mostly among the `marks`, so those are tried first."""
    low, high = start, cap + 1
    while low < cap < high and not is_near:
        value = min(cap, 10 ** len(str(low)) if low > 0 else low + 1)
        low, high = (value, high) if allows(value) else (low, value)
    while between := [mark for mark in marks if low < mark < high]:
        value = between[(len(between) - 1) // 2]
        low, high = (value, high) if allows(value) else (low, value)
    for step in range(steps):
        if high - low < 2:
            break
        value = (low + 1, high - 1)[step] if step < 2 else (low + high) // 2
        low, high = (value, high) if allows(value) else (low, value)
    return low


def _weight(tree: Tree) -> float:
    """The share of our limits that it takes, going by the first item of each list."""
    if type(tree) is list:
        return len(tree) * _weight(tree[0]) if tree else 0
    if type(tree) is tuple:
        return sum(map(_weight, tree))
    return 1 / MOST_VALUES + (len(tree) / MOST_LETTERS if type(tree) is str else 0)


class Grower:
    def __init__(
        self,
        shape: Shape,
        allows: Callable[[Tree], bool],
        constants: Constants,
        random: Random,
        is_exact: bool = True,
    ) -> None:
        """`constants` are those of whatever `allows` asks, which mentions its bounds."""
        self._shape, self._is_allowed, self._random = shape, allows, random
        self._steps = _REFINING_STEPS if is_exact else 0
        self._budget = UNLIMITED
        self._marks = sorted({*_ROUND_NUMBERS, *constants.numbers})
        self._ways: list[_Way] = []
        self._bounds = {*constants.numbers}
        self._sizes: dict[Dimension, int] = {}
        """The bound that each has been seen to have."""
        self.unbounded: set[Field] = set()
        """The numbers that were allowed to reach our own limit."""
        self._is_cut_short = False

    def _allows(self, tree: Tree) -> bool:
        self._budget.require()
        return self._is_allowed(tree)

    def _allowed(self, make: Callable[[_Way], Tree], is_small: bool = True) -> Tree | None:
        """Small inputs settle which way works. That one is then tried first."""
        refused = []
        for way in self._ways if is_small else self._ways[:1]:
            if (tree := make(way)) not in refused and self._allows(tree):
                self._ways.sort(key=lambda each: each is not way)
                return tree
            refused.append(tree)
        return None

    def extremes(self, base: Tree, budget: Budget, signs: Sequence[int] = (1, -1)) -> Iterator[Tree]:
        """Small inputs, each with one field of numbers at one of its ends."""
        self._budget = budget
        for sign in signs:
            tree = base
            # Twice, since one field may bound another.
            for field in self._shape.numbers[:_MOST_FIELDS] * (2 if self._steps else 1):
                if further := self._extreme(tree, field, sign):
                    tree = further
                    yield tree

    def _extreme(self, tree: Tree, field: Field, sign: int) -> Tree | None:
        seen, values = self._shape.ranges[field], values_of(tree, field)
        if not values:
            return None
        at = max(range(len(values)), key=lambda at: sign * values[at])
        start, trees = sign * seen.measure(values[at]), {}

        def allows(units: int) -> bool:
            changed = with_values(tree, field, [*values[:at], seen.number(sign * units), *values[at + 1 :]])
            trees[units] = changed
            return self._allows(changed)

        if start < -1 and not allows(-1):  # the bound lies between the start and zero
            best = _furthest(start, -2, [], allows, self._steps, is_near=True)
        elif allows(first := max(start + 1, -1)):
            best = _furthest(first, LARGEST_NUMBER, self._marks, allows, self._steps)
        else:
            best = start
        if best == start:
            return None
        if best >= LARGEST_NUMBER:
            self.unbounded.add(field)
        return trees[best]

    def grown(self, base: Tree, style: str, share: float, budget: Budget) -> Grown | None:
        """With each size in turn as large as it may be, up to a share of our limits."""
        self._budget, self._is_cut_short = budget, False
        rules = self._shape.rules
        rule_sets: tuple[list[Rule], ...] = (rules, [*filter(self._shape.is_structural, rules)], [])
        self._ways = [_Way(each, refills) for refills in (True, False) for each in rule_sets]
        tree = self._allowed(lambda way: self._filled(base, style, way)) or base
        dimensions = self._shape.dimensions
        # Each size takes its share of our limits, so that the first does not leave the others small.
        outer = [each for each in dimensions if not each.scope]
        shares = {
            each: share * (at + 1) / len(outer)
            for at, each in enumerate(self._random.sample(outer, len(outer)))
        }
        inner = dict.fromkeys((each for each in dimensions if each.scope), share)
        # Sizes may share a bound, as in a sum or a product, so each gets to be first at times.
        for dimension, part in (
            (shares | inner) if self._random.random() < 0.5 else (inner | shares)
        ).items():
            tree = self._largest(tree, dimension, style, part)
        return Grown(tree, not (self.unbounded or self._is_cut_short)) if tree is not base else None

    def scaled_down(self, tree: Tree, divisor: int) -> Tree | None:
        for dimension in self._shape.dimensions:
            sizes = map(dimension.size_in, nodes_at(tree, dimension.scope))
            if (size := max(sizes, default=0) // divisor) > self._shape.sizes(dimension)[0]:
                tree = self._resized(tree, dimension, size)
        return self._allowed(lambda way: self._shape.mended(tree, way.rules, self._random), False)

    def _resized(self, tree: Tree, dimension: Dimension, size: int) -> Tree:
        return updated(
            tree, dimension.scope, lambda node: dimension.resized(node, size, self._shape.stretched)
        )

    def _largest(self, tree: Tree, dimension: Dimension, style: str, share: float) -> Tree:
        start = max(map(dimension.size_in, nodes_at(tree, dimension.scope)), default=0)
        weight = _weight(tree)
        each_more = (_weight(self._resized(tree, dimension, 2 * start + 1)) - weight) / (start + 1)
        if each_more <= 0 or (cap := start + int((share - weight) / each_more)) <= start:
            return tree
        trees = {start: tree}

        def allows(size: int) -> bool:
            larger = self._resized(tree, dimension, size)
            trees[size] = self._allowed(
                lambda way: self._filled(larger, style, way, dimension), size <= _SMALL_SIZE
            )
            return trees[size] is not None

        def allows_unless_past_a_bound(size: int) -> bool:
            """One more than a size that the rules mention is far quicker to try than ten times as many."""
            largest = max(each for each in trees if trees[each] is not None)
            is_mentioned = _SMALL_SIZE < largest < size and largest in self._bounds
            if is_mentioned and (largest + 1 in trees or not allows(largest + 1)):
                return trees[largest + 1] is not None and allows(size)
            return allows(size)

        known = min(self._sizes.get(dimension, 0), cap)
        if known and (known <= start or allows(known)):
            best = max(start, known)
        else:
            # Each try is costly where sizes are large, and there the bound is a round number.
            best = _furthest(start, cap, self._marks, allows_unless_past_a_bound, 0)
            if best < _SMALL_SIZE and not known:
                best = _furthest(best, min(cap, 2 * best + 1), [], allows, self._steps, is_near=True)
        if best < cap:
            self._sizes[dimension] = max(self._sizes.get(dimension, 0), best)
        # A size that the rules do not mention was stopped by something else, which golf could not keep whole.
        self._is_cut_short |= best == cap or (not dimension.scope and best not in self._bounds)
        return trees[best]

    def _filled(self, tree: Tree, style: str, way: _Way, within: Dimension | None = None) -> Tree:
        """All leaves, or those that `within` has just multiplied."""
        shape, random, rules = self._shape, self._random, way.rules
        if way.refills:
            for field in shape.ranges:
                if field.kind in (list, tuple) or field in shape.counts:
                    continue
                if within and not any(field.path[: len(each.path)] == each.path for each in within.members):
                    continue
                old = values_of(tree, field)
                limits = shape.limits(field, tree, rules) if field.kind in NUMBERS else (0, 0)
                if style == "rising" and field.kind is int and EACH in field.path:
                    values = self._rising(field, len(old), *limits, rules)
                else:
                    # A lone number is mostly a size or a budget, which makes work when it is large.
                    own = "greatest" if EACH not in field.path and field.kind in NUMBERS else style
                    bend = Bend(random, Constants(), "any" if own == "rising" else own)
                    values = shape.fresh(field, old, bend, limits)
                tree = with_values(tree, field, values)
        return shape.mended(tree, rules, random)

    def _rising(self, field: Field, count: int, low: int, high: int, rules: Sequence[Rule]) -> list[Tree]:
        """Evenly over its range. Two indices side by side then join all nodes of a graph in a path."""
        indices = [
            each.field for each in rules if isinstance(each, Below) and each.bound in self._shape.counts
        ]
        ahead = sum(other.path[:-1] == field.path[:-1] and other.path < field.path for other in {*indices})
        if field in indices:
            return [*itertools.islice(itertools.cycle(range(low, high + 1)), ahead, ahead + count)]
        return [low + (high - low) * at // max(1, count - 1) for at in range(count)]
