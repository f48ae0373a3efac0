"""Changing an input by its shape: numbers, letters, rows, order and repeats."""

import re
import string
from collections.abc import Callable, Sequence
from random import Random

from .bends import Bend, Constants, clamped
from .choices import nearby
from .ranges import NUMBERS
from .rules import Rule
from .shape import Dimension, Shape
from .trees import Field, Tree, nodes_at, updated, values_of, with_values

LONGEST = 200
"""The size up to which a change stretches a list or a word. Larger inputs are grown."""
_LEAST_DOUBT = 0.1
"""However well the known inputs keep an order, the statement may not promise it."""
_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)


class Changer:
    """One change or a few, after which the tree is whole again."""

    def __init__(self, shape: Shape, random: Random) -> None:
        self._shape, self._random = shape, random
        self._bend = Bend(random, Constants())
        self._rules: Sequence[Rule] = ()
        self._gap = self._reach = 0
        self._lists = [field for field in shape.ranges if field.kind is list]
        self._steps: list[Callable[[Tree], Tree]] = [self._refill] * 2
        if shape.numbers:
            self._steps += [self._change_number] * 6 + [self._scale, self._swap_fields]
        if shape.words:
            self._steps += [self._change_word] * 6
        if shape.dimensions:
            self._steps += [self._resize] * 3 + [self._resize_and_refill]
        if self._lists:
            self._steps += [self._reorder] * 2

    def changed(self, tree: Tree, rules: Sequence[Rule], constants: Constants, gap: int, reach: int) -> Tree:
        """`rules` are those that the tree keeps, and `gap` is a step that may close a distance.

        With a `reach` of 0 values stay within their ranges, with 1 they go a little beyond, and with 2 far.
        """
        random = self._random
        self._rules = [rule for rule in rules if not reach or random.random() > self._doubt_of(rule)]
        self._gap, self._reach = gap, reach
        for _ in range(random.choice((1, 1, 1, 2, 2, 3))):
            self._bend = Bend(random, constants)
            tree = random.choice(self._steps)(tree)
        return self._shape.mended(tree, self._rules, random)

    def simplified(self, tree: Tree, rules: Sequence[Rule]) -> Tree:
        """With fewer items or smaller numbers, within the ranges."""
        random, shape = self._random, self._shape
        self._rules, self._reach = rules, 0
        self._bend = Bend(random, Constants(), random.choice(("least", "small", "scaled")))
        if shape.dimensions and (not shape.numbers or random.random() < 0.6):
            tree = self._resized(tree, lambda size: size - random.choice((1, 1, 2, size // 2)))
        else:
            tree = random.choice(
                [self._change_number, self._scale, self._refill] if shape.numbers else [self._refill]
            )(tree)
        return shape.mended(tree, rules, random)

    def _doubt_of(self, rule: Rule) -> float:
        """The odds that it is a coincidence."""
        return max(2 / (3 + rule.evidence), 0 if self._shape.is_structural(rule) else _LEAST_DOUBT)

    def _limits(self, field: Field, tree: Tree) -> tuple[int, int]:
        low, high = self._shape.limits(field, tree, self._rules)
        if not self._reach:
            return low, high
        unit = 10 ** self._shape.ranges[field].places
        high = max(high, 1) * (10 if self._reach == 1 else 10 ** self._random.randint(1, 9))
        if low < 0:
            return min(low, -high), high
        return min(low, unit if self._reach == 1 else 0), high

    def _one_of(self, tree: Tree, field: Field, change: Callable[[Tree], Tree]) -> Tree:
        """The ends of a list are where programs go wrong, so they come up more often."""
        if not (values := values_of(tree, field)):
            return tree
        at = self._random.choice((0, -1, *self._random.choices(range(len(values)), k=4)))
        values[at] = change(values[at])
        return with_values(tree, field, values)

    def _change_number(self, tree: Tree) -> Tree:
        field = self._random.choice(self._shape.numbers)
        seen, limits = self._shape.ranges[field], self._limits(field, tree)
        other = self._random.choice([*self._shape.numbers, *sorted(self._shape.counts), field])
        others = [*map(seen.measure, values_of(tree, other))] or [0]

        def change(value: Tree) -> Tree:
            return seen.number(nearby(seen.measure(value), *limits, others, self._bend, self._gap))

        return self._one_of(tree, field, change)

    def _scale(self, tree: Tree) -> Tree:
        """All numbers alike, which keeps their ratios or their differences."""
        factor, divisor, step = self._random.choice(
            ((2, 1, 0), (3, 1, 0), (7, 1, 0), (1, 2, 0), (1, 10, 0), (1, 1, 1), (1, 1, -1), (1, 1, 100))
        )
        for field in self._shape.numbers:
            seen, limits = self._shape.ranges[field], self._limits(field, tree)
            units = (seen.measure(value) * factor // divisor + step for value in values_of(tree, field))
            tree = with_values(tree, field, [seen.number(clamped(each, *limits)) for each in units])
        return tree

    def _swap_fields(self, tree: Tree) -> Tree:
        one, other = self._random.choices(self._shape.numbers, k=2)
        first, second = values_of(tree, one), values_of(tree, other)
        if one.kind is not other.kind or len(first) != len(second):
            return tree
        return with_values(with_values(tree, one, second), other, first)

    def _refill(self, tree: Tree) -> Tree:
        """One field, or all of them."""
        shape = self._shape
        leaves = [
            field for field in shape.ranges if field.kind not in (list, tuple) and field not in shape.counts
        ]
        for field in (
            leaves if self._random.random() < 0.6 else self._random.sample(leaves, min(1, len(leaves)))
        ):
            limits = self._limits(field, tree) if field.kind in NUMBERS else (0, 0)
            tree = with_values(tree, field, shape.fresh(field, values_of(tree, field), self._bend, limits))
        return tree

    def _resize(self, tree: Tree) -> Tree:
        steps = (-1, -1, -1, 1, 1, 1, -2, 2)
        return self._resized(
            tree, lambda size: self._random.choice((*(size + each for each in steps), size // 2, 2 * size))
        )

    def _resize_and_refill(self, tree: Tree) -> Tree:
        size = self._bend.picker(1, self._random.choice((4, 4, 12, 12, 40, LONGEST)))()
        return self._refill(self._resized(tree, lambda _: size))

    def _resized(self, tree: Tree, new_size: Callable[[int], int]) -> Tree:
        shape, random = self._shape, self._random
        dimension = random.choice(shape.dimensions)
        if self._reach == 2 and not dimension.count and random.random() < 0.3:  # equal by coincidence?
            member = random.choice([*dimension.members])
            dimension = Dimension(member.path, members={member: 0})
        low, high = shape.sizes(dimension)
        if self._reach:
            low, high = min(low, 1), high * 4 * self._reach**3
        nodes = nodes_at(tree, dimension.scope)
        if not nodes or not values_of(tree, next(iter(dimension.members))):
            return tree
        chosen, at = random.randrange(len(nodes)), random.randrange(10**6)
        old = dimension.size_in(nodes[chosen])
        size = clamped(min(new_size(old), max(old, LONGEST)), low, high)
        nodes[chosen] = dimension.resized(
            nodes[chosen], size, lambda field, node, length: shape.stretched(field, node, length, at)
        )
        return updated(tree, dimension.scope, lambda _: nodes.pop(0))

    def _rearranged(self, items: list[Tree]) -> list[Tree]:
        random = self._random
        if len(items) < 2:
            return items
        one, other = random.sample(range(len(items)), 2)
        start, end = sorted((one, other))
        match random.randrange(8):
            case 0:
                return items[::-1]
            case 1:
                return sorted(
                    items,
                    key=lambda item: (
                        item
                        if type(item) in (*NUMBERS, str) and len({*map(type, items)}) == 1
                        else repr(item)
                    ),
                )
            case 2:
                return random.sample(items, len(items))
            case 3:
                return items[one:] + items[:one]
            case 4:
                return items[:start] + [items[one]] * (end + 1 - start) + items[end + 1 :]
            case 5:
                return [items[other] if at == one else item for at, item in enumerate(items)]
        return [
            items[other] if at == one else items[one] if at == other else item
            for at, item in enumerate(items)
        ]

    def _reorder(self, tree: Tree) -> Tree:
        return self._one_of(tree, self._random.choice(self._lists), self._rearranged)

    def _letter(self, field: Field) -> str:
        random, letters = self._random, self._shape.ranges[field].letters or "a"
        letter = random.choice(letters)
        if self._reach and random.random() < 0.4:
            mentioned = [word for word in self._bend.constants.words if len(word) < 9 and word.isprintable()]
            alphabets = [each for each in _ALPHABETS if letter in each]
            return random.choice(random.choice(mentioned + alphabets or [letter]).replace(" ", "") or letter)
        return letter

    def _change_word(self, tree: Tree) -> Tree:
        field = self._random.choice(self._shape.words)
        is_tied = self._shape.is_tied(field)

        def change(word: str) -> str:
            new = self._other_word(field, word, tree)
            return new if len(new) == len(word) or not is_tied else (new + word[len(new) :])[: len(word)]

        return self._one_of(tree, field, change)

    def _other_word(self, field: Field, word: str, tree: Tree) -> str:
        random, seen = self._random, self._shape.ranges[field]
        at = random.choice((0, len(word) - 1, *random.choices(range(len(word) or 1), k=4)))
        mentioned = [each for each in self._bend.constants.words if each.isprintable() and " " not in each]
        numbers = [*re.finditer(r"\d{1,18}", word)]
        match random.randrange(3) if seen.is_vocabulary and self._reach < 2 else random.randrange(12):
            case 0:
                return str(random.choice(seen.examples))
            case 1:
                return str(random.choice(values_of(tree, random.choice(self._shape.words)) or seen.examples))
            case 2 if mentioned and (self._reach or not seen.is_vocabulary):
                return random.choice(
                    (random.choice(mentioned), word[:at] + random.choice(mentioned) + word[at:])
                )
            case 3 | 4:
                return "".join(self._rearranged([*word]))
            case 5:
                return word[:at] + word[at + 1 :] or word
            case 6:
                return word[:at] + self._letter(field) + word[at:]
            case 7 | 8 if numbers:
                number = random.choice(numbers)
                value = nearby(int(number[0]), 0, 10 ** len(number[0]) * 2, [0], self._bend, self._gap)
                return f"{word[: number.start()]}{value}{word[number.end() :]}"
        return word[:at] + self._letter(field) + word[at + 1 :]
