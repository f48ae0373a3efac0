"""What all known inputs have in common beyond their sizes, and how to restore it after a change."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from random import Random

from .ranges import Range
from .trees import (
    EACH,
    Field,
    Path,
    Tree,
    beside,
    common_start,
    governs,
    nodes_at,
    updated,
    values_of,
    with_values,
)

_LEAST_EVIDENCE = 2
_MOST_MARKERS = 3
_MOST_FIELDS = 24
"""Of the integer fields, only the first so many are compared in pairs."""


@dataclass(frozen=True)
class Rule:
    field: Field
    scope: Path
    """It holds within each node at this path."""
    evidence: int = 0
    """How many chances the known inputs had to break it."""

    @property
    def inner(self) -> Field:
        return self.field._replace(path=self.field.path[len(self.scope) :])

    def holds(self, tree: Tree) -> bool:
        return all(self.holds_in(node, values_of(node, self.inner)) for node in nodes_at(tree, self.scope))

    def mended(self, tree: Tree, seen: Range, random: Random) -> Tree:
        def mend(node: Tree) -> Tree:
            values = values_of(node, self.inner)
            if self.holds_in(node, values):
                return node
            return with_values(node, self.inner, self.mended_values(node, values, seen, random))

        return updated(tree, self.scope, mend)

    def holds_in(self, node: Tree, values: list[Tree]) -> bool:
        raise NotImplementedError

    def mended_values(self, node: Tree, values: list[Tree], seen: Range, random: Random) -> list[Tree]:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Below(Rule):
    """As an index is below its count, or a start below its end."""

    bound: Field
    margin: int

    def most(self, node: Tree) -> int | None:
        bounds = values_of(node, self.bound._replace(path=self.bound.path[len(self.scope) :]))
        return bounds[0] - self.margin if bounds else None

    def holds_in(self, node: Tree, values: list[Tree]) -> bool:
        most = self.most(node)
        return most is None or max(values, default=most) <= most

    def mended_values(self, node: Tree, values: list[Tree], seen: Range, random: Random) -> list[Tree]:
        most = max(self.most(node) or 0, seen.low)
        if len(values) == 1:
            return [most]
        return [
            each if each <= most else seen.low + (each - seen.low) % (most - seen.low + 1) for each in values
        ]


def _other_word(word: str, letters: str, count: int, random: Random) -> str:
    """With its capital, if it has one, and long enough for so many to differ."""
    alike = [each for each in letters if each.islower() == word[-1:].islower()] or ["a"]
    length = max(len(word) - 1, 1)
    length += len(alike) ** min(length, 20) < 4 * count
    return word[:1] + "".join(random.choices(alike, k=length))


class Distinct(Rule):
    """Together with `Below`, this keeps a permutation whole."""

    def holds_in(self, node: Tree, values: list[Tree]) -> bool:
        return len(set(values)) == len(values)

    def mended_values(self, node: Tree, values: list[Tree], seen: Range, random: Random) -> list[Tree]:
        taken, met, mended = set(values), set(), []
        unused = (each for each in itertools.count(min(seen.low, *values) if seen.kind is int else 0))
        for value in values:
            while value in met:
                if seen.kind is int:
                    value = next(each for each in unused if each not in taken)
                else:
                    value = _other_word(value, seen.letters, len(values), random)
            met.add(value)
            mended.append(value)
        return mended


@dataclass(frozen=True, kw_only=True)
class Sorted(Rule):
    is_descending: bool

    def holds_in(self, node: Tree, values: list[Tree]) -> bool:
        return values == sorted(values, reverse=self.is_descending)

    def mended_values(self, node: Tree, values: list[Tree], seen: Range, random: Random) -> list[Tree]:
        return sorted(values, reverse=self.is_descending)


@dataclass(frozen=True, kw_only=True)
class Marker(Rule):
    """A letter that stands so many times, as a maze has one start."""

    letter: str
    times: int

    def holds_in(self, node: Tree, values: list[Tree]) -> bool:
        return sum(word.count(self.letter) for word in values) == self.times

    def mended_values(self, node: Tree, values: list[Tree], seen: Range, random: Random) -> list[Tree]:
        text = "".join(values)
        filler = Counter(text[:999].replace(self.letter, "") or seen.letters).most_common(1)[0][0]
        places = [at for at, letter in enumerate(text) if letter == self.letter]
        places = random.sample(places, min(len(places), self.times))
        letters = [*text.replace(self.letter, filler)]
        plain = [at for at in random.sample(range(len(text)), min(len(text), 30)) if letters[at] == filler]
        for at in [*dict.fromkeys(places + plain)][: self.times]:
            letters[at] = self.letter
        text, ends = "".join(letters), [0, *itertools.accumulate(map(len, values))]
        return [text[start:end] for start, end in itertools.pairwise(ends)]


def innermost_list(path: Path) -> Path | None:
    return path[: len(path) - 1 - path[::-1].index(EACH)] if EACH in path else None


def _guesses(trees: list[Tree], ranges: Mapping[Field, Range], counts: set[Field]) -> Iterator[Rule]:
    """In the order in which they are to be restored."""
    integers = [field for field in ranges if field.kind is int][:_MOST_FIELDS]
    for bound, field in itertools.permutations(integers, 2):
        # Where their ranges lie apart, the ranges say it all.
        may_bind = bound in counts or ranges[field].high >= ranges[bound].low
        if field not in counts and may_bind and governs(bound.path, field.path):
            margins = [
                most - value
                for most, value in beside(trees, bound.path, field.path)
                if _are_integers(most, value)
            ]
            scope = common_start(bound.path, field.path)
            yield Below(field, scope, len(margins), bound=bound, margin=int(min(margins, default=0) > 0))
    for field, seen in ranges.items():
        scope_of_items = innermost_list(field.path)
        if field.kind in (int, str) and scope_of_items is not None and field not in counts:
            chances = sum(max(0, len(each) - 1) for tree in trees for each in nodes_at(tree, scope_of_items))
            if field.kind is int or seen.low < seen.high:
                yield Distinct(field, scope_of_items, chances // 2)
            yield from (Sorted(field, scope_of_items, chances, is_descending=way) for way in (False, True))
        if field.kind is str and not seen.is_vocabulary and len(seen.letters) > 1:
            # A grid is a list of words. Elsewhere, each word stands alone.
            for scope in filter(None, [scope_of_items, field.path]):
                nodes = [node for tree in trees for node in nodes_at(tree, scope)]
                rule = Marker(field, scope, len(nodes), letter="", times=0)
                for letter, times in Counter("".join(values_of(nodes[0], rule.inner))).items():
                    if times <= _MOST_MARKERS:
                        yield replace(rule, letter=letter, times=times)


def _are_integers(*values: Tree) -> bool:
    return all(type(value) is int for value in values)


def rules_of(trees: list[Tree], ranges: Mapping[Field, Range], counts: set[Field]) -> list[Rule]:
    return [
        rule
        for rule in _guesses(trees, ranges, counts)
        if rule.evidence >= _LEAST_EVIDENCE and all(map(rule.holds, trees))
    ]
