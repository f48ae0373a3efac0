"""Steering the choices of a strategy or a generator. Whatever they then give is still legal."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from random import Random
from typing import Any, TypeVar

from .bends import CORNER, Bend, Constants, clamped

Item = TypeVar("Item")
Choice = tuple[int, int, int]
"""A value, and the least and the greatest that it might have been."""
Tape = dict[Hashable, list[Choice]]
"""The choices that made one case, by their kind. So a change to one kind leaves the others in step."""
_FRACTION = 2**53
_LONG_RUNS = (8, 30, 60, 120, 250)
"""How often in a row a leaning coin says "one more"."""
_CORNER_RUNS = (0, 60, 250, 250, 1000)
_REPEATS_BEFORE_STRAYING = 1100
"""A generator may draw until two values differ, and would never end if all stayed equal."""


class Chooser:
    """Makes the choices for one case: from a tape as far as that goes, and then by a bend."""

    def __init__(self, bend: Bend, tape: Tape | None = None) -> None:
        self.bend, self._tape = bend, tape or {}
        self.made: Tape = defaultdict(list)
        self._coins: dict[float, int | None] = {}
        self._header = bend.random.randint(bend.style == CORNER, 3)
        """Bounds alone do not tell a header's numbers from the items after them, so as many lean apart."""

    def _noted(self, kind: Hashable, value: int, low: int, high: int) -> int:
        made, taped = self.made[kind], self._tape.get(kind, ())
        if len(made) < len(taped):
            value = clamped(taped[len(made)][0], low, high)
        made.append((value, low, high))
        return value

    def integer(self, low: int, high: int) -> int:
        count, random = len(self.made[low, high]), self.bend.random
        if count > _REPEATS_BEFORE_STRAYING and random.random() < 0.5:
            value = random.randint(low, high)
        else:
            value = self.bend.integer(min(count, self._header), low, high)
        return self._noted((low, high), value, low, high)

    def boolean(self, odds: float) -> bool:
        """Hypothesis tosses a coin before each item of a list, so a leaning one makes it long or short."""
        if odds in (0, 1):
            return bool(odds)
        random = self.bend.random
        if odds not in self._coins:
            runs = (None, None, 0, random.choice(_LONG_RUNS))
            self._coins[odds] = random.choice(_CORNER_RUNS if self.bend.style == CORNER else runs)
        run = self._coins[odds]
        is_free = run is None or len(self.made[odds]) >= max(run, _REPEATS_BEFORE_STRAYING * (run == 0))
        return bool(self._noted(odds, random.random() < odds if is_free else bool(run), 0, 1))

    def fraction(self) -> float:
        return self.integer(0, _FRACTION - 1) / _FRACTION


def changed_tape(tape: Tape, random: Random, constants: Constants, gap: int) -> Tape:
    """With a choice or two made otherwise, dropped or repeated. `gap` is a step that may close a distance."""
    changed = {kind: [*choices] for kind, choices in tape.items() if choices}
    for _ in range(random.choice((1, 1, 2, 3)) if changed else 0):
        choices = random.choice([*changed.values()])
        if not choices:
            continue
        at = random.randrange(len(choices))
        value, low, high = choices[at]
        action = random.randrange(8)
        if action == 0:
            del choices[at]
        elif action == 1:
            choices.insert(at, random.choice(choices))
        elif action == 2:
            factor = random.choice((2, 3, 1 / 2, 1 / 10))
            choices[:] = [(math.floor(each[0] * factor), *each[1:]) for each in choices]
        else:
            others = [random.choice(each)[0] for each in changed.values() if each]
            choices[at] = nearby(value, low, high, others, Bend(random, constants), gap), low, high
    return changed


def nearby(value: int, low: int, high: int, others: Sequence[int], bend: Bend, gap: int) -> int:
    """Another value for one number: a step away, like one of the `others`, or in the bend's style."""
    random = bend.random
    sign = random.choice((1, -1))
    match random.randrange(8):
        case 0 | 1:
            value += sign
        case 2:
            value += sign * random.randint(2, 12)
        case 3:
            value += sign * (gap // random.choice((1, 1, 2, 10)) or 1)
        case 4:
            value = random.choice((value * 2, value // 2, value * 10, value // 10, -value))
        case 5:
            value = random.choice(others) + random.choice((0, 0, sign))
        case _:
            value = bend.picker(low, high)()
    return clamped(value, low, high)


class SteeredRandom(Random):
    """For `random_case`. Shuffles and samples stay plain, since they must not repeat themselves."""

    def __new__(cls, chooser: Chooser) -> "SteeredRandom":
        return super().__new__(cls)

    def __init__(self, chooser: Chooser) -> None:
        super().__init__(chooser.integer(0, 2**32))
        self._chooser = chooser

    def random(self) -> float:
        return self._chooser.fraction()

    def getrandbits(self, count: int, /) -> int:
        """Defined, because `Random` would otherwise shuffle by `random()`."""
        return super().getrandbits(count)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        values = range(start) if stop is None else range(start, stop, step)
        if not values:
            return super().randrange(start, stop, step)  # for its error
        if step == 1:
            return self._chooser.integer(values[0], values[-1])
        return values[self._chooser.integer(0, (values[-1] - values[0]) // step)]

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choice(self, items: Any) -> Any:
        return items[self.randrange(len(items))]
