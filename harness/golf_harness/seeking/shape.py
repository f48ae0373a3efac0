"""The shape of a problem's inputs: the range of each field, which sizes go together, and what else holds."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from .bends import Bend
from .ranges import NUMBERS, SIZED, Range
from .rules import Below, Distinct, Marker, Rule, Sorted, innermost_list, rules_of
from .trees import (
    EACH,
    Field,
    Path,
    Tree,
    beside,
    columns,
    common_start,
    governs,
    nodes_at,
    updated,
    values_of,
    with_values,
)

_TREES_FOR_RULES = 200


@dataclass(eq=False)
class Dimension:
    """Lists and words that have one size, such as the rows of a grid, with the number that counts them."""

    scope: Path
    """Each node at this path has a size of its own."""
    count: Field | None = None
    members: dict[Field, int] = dataclasses.field(default_factory=dict)
    """Each with what its length has beyond the size."""

    def size_in(self, node: Tree) -> int:
        member, offset = next(iter(self.members.items()))
        return max(map(len, values_of(node, self._inner(member))), default=0) - offset

    def _inner(self, field: Field) -> Field:
        return field._replace(path=field.path[len(self.scope) :])

    def resized(self, node: Tree, size: int, resize: Callable[[Field, Tree, int], Tree]) -> Tree:
        """`node` lies at the scope. `resize` gives one member's node a length."""
        # Inner members first, while the outer ones are still short.
        for member, offset in reversed(self.members.items()):
            inner = self._inner(member)
            values = [resize(member, each, max(0, size + offset)) for each in values_of(node, inner)]
            node = with_values(node, inner, values)
        return updated(node, self._inner(self.count).path, lambda _: size) if self.count else node


def _join_a_count(
    trees: list[Tree], member: Field, dimensions: list[Dimension], integers: list[Field]
) -> bool:
    by_count = {each.count: each for each in dimensions}
    for offset in (0, -1):
        for count in sorted(integers, key=by_count.__contains__):
            pairs = [*beside(trees, count.path, member.path)] if governs(count.path, member.path) else []
            if pairs and all(
                isinstance(node, list | str) and len(node) - offset == size for size, node in pairs
            ):
                if count not in by_count:
                    dimensions.append(Dimension(count.path, count))
                dimension = by_count.get(count) or dimensions[-1]
                dimension.scope = common_start(dimension.scope, member.path)
                dimension.members[member] = offset
                return True
    return False


def _join_an_equal(trees: list[Tree], member: Field, dimensions: list[Dimension]) -> bool:
    for dimension in dimensions:
        other = next(iter(dimension.members))
        scope = common_start(other.path, member.path)
        if not dimension.count and EACH not in other.path[len(scope) :]:
            pairs = beside(trees, other.path, member.path)
            sizes = {
                (len(one), len(two))
                for one, two in pairs
                if isinstance(one, list | str) and isinstance(two, list | str)
            }
            if len(sizes) > 1 and all(first == second for first, second in sizes):
                dimension.scope, dimension.members[member] = common_start(dimension.scope, scope), 0
                return True
    return False


def _own_dimension(trees: list[Tree], member: Field) -> Dimension:
    """That of a grid's rows, if those of each list are as long as each other."""
    if (scope := innermost_list(member.path)) is not None:
        inner = member._replace(path=member.path[len(scope) :])
        grids = [values_of(node, inner) for tree in trees for node in nodes_at(tree, scope)]
        if any(rows[1:] for rows in grids) and all(len({*map(len, rows)}) < 2 for rows in grids):
            return Dimension(scope, members={member: 0})
    return Dimension(member.path, members={member: 0})


class Shape:
    def __init__(self, trees: list[Tree]) -> None:
        self.ranges: dict[Field, Range] = {}
        self.learn(trees)
        trees = trees[:: max(1, len(trees) // _TREES_FOR_RULES)]
        self.dimensions: list[Dimension] = []
        integers = [field for field in self.ranges if field.kind is int]
        for member, seen in self.ranges.items():
            # That `play` has four letters and there are four rows says nothing.
            used = {each.count for each in self.dimensions if seen.is_vocabulary and seen.low == seen.high}
            counts = [each for each in integers if each not in used]
            is_tied = (
                seen.high > 1
                and member.kind in SIZED
                and (
                    _join_a_count(trees, member, self.dimensions, counts)
                    or _join_an_equal(trees, member, self.dimensions)
                )
            )
            seen.is_vocabulary &= not is_tied
            if member.kind in SIZED and not is_tied and not seen.is_vocabulary:
                self.dimensions.append(_own_dimension(trees, member))
        self.counts = {each.count for each in self.dimensions if each.count}
        self.numbers = [field for field in self.ranges if field.kind in NUMBERS and field not in self.counts]
        self.words = [field for field in self.ranges if field.kind is str]
        self._tied = {
            member
            for each in self.dimensions
            for member in each.members
            if each.count or each.scope != member.path
        }
        self.rules = [
            rule
            for rule in rules_of(trees, self.ranges, self.counts)
            if not (isinstance(rule, Distinct) and rule.field in self._tied)
        ]

    def learn(self, trees: list[Tree]) -> None:
        """Widens the ranges to these, which are legal."""
        for field, nodes in columns(trees).items():
            self.ranges.setdefault(field, Range(field.kind)).learn(nodes)

    def sizes(self, dimension: Dimension) -> tuple[int, int]:
        member, offset = next(iter(dimension.members.items()))
        return self.ranges[member].low - offset, self.ranges[member].high - offset

    def is_within_ranges(self, tree: Tree) -> bool:
        for field, nodes in columns([tree]).items():
            if not (seen := self.ranges.get(field)):
                return False
            if seen.kind in NUMBERS or seen.kind in SIZED:
                sizes = [*map(seen.measure, nodes)]
                if min(sizes) < seen.low or max(sizes) > seen.high:
                    return False
            if seen.is_vocabulary and not {*nodes} <= {*seen.examples}:
                return False
            if seen.kind is str and not {*"".join(nodes)} <= {*seen.letters}:
                return False
        return True

    def letters(self, field: Field) -> str:
        """Without the markers, which are placed afterwards."""
        markers = {rule.letter for rule in self.rules if isinstance(rule, Marker) and rule.field == field}
        letters = self.ranges[field].letters
        return "".join(letter for letter in letters if letter not in markers) or letters or "a"

    def stretched(self, field: Field, node: Tree, length: int, at: int = 0) -> Tree:
        """A list or a word with items dropped or repeated from a place on."""
        if not node:
            seen = self.ranges[field]
            node = next((each[:1] for each in seen.examples if each), node)
        if length <= len(node):
            start = at % (length + 1)
            return node[:start] + node[start + len(node) - length :]
        start = at % max(1, len(node))
        repeats = (node[start:] + node[:start]) * (length // max(1, len(node)))
        return node[:start] + repeats[: length - len(node)] + node[start:]

    def fresh(self, field: Field, old: list[Tree], bend: Bend, limits: tuple[int, int]) -> list[Tree]:
        """New values for the leaves of one field."""
        seen = self.ranges[field]
        if field.kind in NUMBERS:
            pick = bend.picker(*limits)
            return [seen.number(pick()) for _ in old]
        if field.kind is str and not seen.is_vocabulary:
            return seen.words(bend, map(len, old), self.letters(field))
        pick = bend.picker(0, len(seen.examples) - 1)
        return [seen.examples[pick()] for _ in old]

    def limits(self, field: Field, tree: Tree, rules: Sequence[Rule]) -> tuple[int, int]:
        """An index reaches as far as its count does in this tree."""
        seen = self.ranges[field]
        for rule in rules:
            if isinstance(rule, Below) and rule.field == field and rule.bound in self.counts:
                return seen.low, max([seen.low, *values_of(tree, rule.bound)])
        return seen.low, seen.high

    def mended(self, tree: Tree, rules: Sequence[Rule], random: Random) -> Tree:
        for rule in rules:
            tree = rule.mended(tree, self.ranges[rule.field], random)
        return tree

    def is_structural(self, rule: Rule) -> bool:
        """Whether it is about a marker, or about indices into something counted, as in a permutation."""
        indices = (each.field for each in self.rules if isinstance(each, Below) and each.bound in self.counts)
        return isinstance(rule, Marker) or (rule.field in indices and not isinstance(rule, Sorted))

    def is_tied(self, field: Field) -> bool:
        """Whether its length goes with another's, or with a count."""
        return field in self._tied
