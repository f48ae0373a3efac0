"""The orders in which a judge may give a list of arguments."""

import itertools
from collections.abc import Iterator, Sequence
from random import Random

from ..problem.tables import CaseList

Order = Sequence[str]


def _as_run(listed: CaseList, order: Order) -> list[Order]:
    middle = len(order) // 2
    return [order, order[:middle], order[middle:]] if listed.runs_halves and middle else [order]


def shuffles(listed: CaseList, random: Random) -> Iterator[Order]:
    while True:
        yield from _as_run(listed, random.sample(listed.arguments, len(listed.arguments)))


def with_at_each_end(listed: CaseList, at: int, random: Random) -> list[Order]:
    """A shortest run that begins with this argument, and one that ends with it."""
    others = listed.arguments[:at] + listed.arguments[at + 1 :]
    random.shuffle(others)
    order = _as_run(listed, [listed.arguments[at], *others])[:2][-1]
    return [order, order[::-1]]


def all_neighbours(listed: CaseList, random: Random) -> Iterator[Order]:
    """As many orders as there are arguments, or one more. Each argument follows each other in one of them."""
    arguments = random.sample(listed.arguments, len(listed.arguments))
    count = len(arguments) + len(arguments) % 2
    # Steps of 1, -2, 3, -4 and so on are all different, so the shifts of this zigzag have every pair.
    zigzag = [*itertools.accumulate(step if step % 2 else -step for step in range(count))]
    for shift in random.sample(range(count), count):
        places = ((place + shift) % count for place in zigzag)
        yield [arguments[place] for place in places if place < len(arguments)]
