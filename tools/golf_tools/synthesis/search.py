"""Finds formulas whose values are allowed on every row of a table, shortest first.

The bank tells expressions apart by a sample of the rows. One that passes there and fails on another row may
be hiding a twin that would pass: that row joins the sample, and the length is searched again. A length is
exhausted only by a pass with no such impostor.
"""

import contextlib
import marshal
import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..syntax.precedence import Binding
from .allowed import ANYTHING, Allowed
from .kernel.bank import MEMORY, Bank, Pass, Reach
from .kernel.expressions import Expression, Grammar
from .kernel.operators import Kind
from .threads import Threads

FIRST_SAMPLES, MORE_SAMPLES, MOST_SAMPLES = 16, 16, 96
LOOSE_SAMPLES = 64
"""Where the rows rule out little, the samples alone must tell expressions apart."""
LONGEST_WITH_EVERY_LITERAL = 8
GROWTH = 7
"""About how many times longer each length takes than the last."""
_IMPOSTORS = 300
_SAVING = 0.25
"""About what one more length in the bank saves of a pass."""
_UNSTORED = 3
"""The bank stays so many lengths behind the search."""
_LEAST_WORK_AHEAD = 40_000
"""For a pass that runs ahead: its length says little of what it will take."""
_ROWS_IN_A_UNIT = 100
INTEGERS = frozenset([Kind.BOOL, Kind.INT])
NUMBERS = INTEGERS | {Kind.FLOAT}


@dataclass(frozen=True)
class Place:
    """What the text around an expression demands of it."""

    floor: int = Binding.ANY
    """What binds more loosely needs brackets."""
    follows_keyword: bool = False
    precedes_keyword: bool = False
    is_condition: bool = False
    """Only the truth of the value is used."""

    def spell(self, text: str) -> str:
        """A keyword may touch the end of a number, but `0or` starts an octal literal."""
        if self.follows_keyword and re.match(r"\w", text):
            text = f" {text}"
        if self.precedes_keyword and re.search(r"([^\W\d]\w*|(?<![\w.])0)$", text):
            text = f"{text} "
        return text


@dataclass
class Tally:
    """How far a search has come."""

    tried: int = 0
    length: int = 0
    exhausted: int = 0
    reached: dict[Reach, int] = field(default_factory=dict)
    """The length that each kind of search has finished."""


@dataclass
class Search:
    grammar: Grammar
    rows: Sequence[Allowed]
    threads: Threads
    kinds: frozenset[Kind] = INTEGERS
    place: Place = field(default_factory=Place)
    tally: Tally = field(default_factory=Tally)
    seed: int = 0
    memory: int = MEMORY
    pinned: Sequence[int] = ()
    """Rows that the sample must include."""
    longest: float = 0
    """Up to this length, the quicker kinds of search may run ahead, and give their finds out of turn."""

    def __post_init__(self) -> None:
        if any(0 not in row and 1 not in row for row in self.rows):
            # `x<3or 5` is True on some rows, yet counts as an integer.
            self.kinds = self.kinds - {Kind.BOOL} or frozenset([Kind.INT])
        terminals = self.grammar.terminals
        self._known = [{each.text: each.values[at] for each in terminals} for at in range(len(self.rows))]
        self._build(self._first_samples() + list(self.pinned[-48:]))
        self._seen: dict[int, int] = {}
        self._postponed: dict[int, list[Expression]] = defaultdict(list)
        self.work_of = dict.fromkeys(Reach, 0.0)
        """What the last pass of each kind took."""

    def _first_samples(self) -> list[int]:
        """Takes from each kind of row in turn, the strictest first: a rare answer says the most."""
        rng, alike = random.Random(self.seed), defaultdict(list)
        for index in rng.sample(range(len(self.rows)), len(self.rows)):
            alike[self.rows[index]].append(index)
        loose = alike.pop(ANYTHING, [])
        piles = sorted(alike.values(), key=lambda pile: self.rows[pile[0]].looseness)
        count = FIRST_SAMPLES if len(piles) > 3 else 2 * FIRST_SAMPLES
        count = LOOSE_SAMPLES if len(loose) > len(self.rows) / 2 else count
        return ([pile[turn] for turn in range(count) for pile in piles if turn < len(pile)] + loose)[:count]

    def _build(self, samples: list[int]) -> None:
        order = list(dict.fromkeys([*samples, *range(len(self.rows))]))
        self._bank = Bank(self.grammar, self.rows, order, len(set(samples)), self.threads, self.memory)

    def of_length(self, length: int) -> Iterator[Expression | None]:
        """Those that cost so much in place, each with new values. Ask in order. None comes often."""
        self.tally.length = length
        yield from self._postponed.pop(length, [])
        yield from self._searched(length, Reach.EVERY_FORMULA)
        if length <= LONGEST_WITH_EVERY_LITERAL:
            yield from self._searched(length, Reach.LONG_LITERALS)
            return
        # The others go as far as they can in about the work of the next whole length.
        ahead = min(self.longest, 2 * (length - _UNSTORED) + 2)  # further on, the bank would have to grow
        for reach, share in ((Reach.NARROW_HOLES, 1), (Reach.LONG_LITERALS, 0.3)):
            least = length if reach is Reach.NARROW_HOLES else LONGEST_WITH_EVERY_LITERAL
            while (further := max(least, self.tally.reached.get(reach, 0)) + 1) <= ahead:
                if self.work_of[reach] > share * (whole := self.work_of[Reach.EVERY_FORMULA]):
                    break
                yield from self._searched(further, reach, max(GROWTH * whole, _LEAST_WORK_AHEAD))

    def _store_for(self, length: int, reach: Reach) -> bool:
        """Whether the bank has each shorter operand. It grows further where that saves work."""
        bank = self._bank
        needed = length - 4 if reach is Reach.LONG_LITERALS else (length - 1) // 2
        while not bank.is_full and (
            bank.stored < max(1, needed)
            or (bank.stored < length - _UNSTORED and bank.growing_work < _SAVING * self.work_of[reach])
        ):
            bank.grow()
        return bank.stored >= needed

    def _searched(
        self, length: int, reach: Reach, most_work: float = math.inf
    ) -> Iterator[Expression | None]:
        expected = max(GROWTH * self.work_of[reach], self.work_of[Reach.EVERY_FORMULA] / 2)
        while True:
            is_covered, bank = self._store_for(length, reach), self._bank
            # A swept literal meets every row, and hides no twin.
            can_refine = bank.samples < min(MOST_SAMPLES, len(self.rows)) and reach is not Reach.LONG_LITERALS
            place, impostors = self.place, _IMPOSTORS if can_refine else 0
            asked = Pass(
                length, reach, place.floor, self.kinds, place.is_condition, impostors, expected_work=expected
            )
            before = self.tally.tried
            with contextlib.closing(bank.search(asked)) as found:
                for expression in found:
                    self.tally.tried, self.work_of[reach] = before + asked.tried, asked.work
                    yield self._if_new(expression, length) if expression else None
                    if asked.work > most_work:
                        return
            if not (can_refine and asked.blame.any()):
                break
            blamed = [bank.order[at] for at in (-asked.blame).argsort()[:MORE_SAMPLES] if asked.blame[at]]
            self._build(bank.order[:4] + blamed[:2] + bank.order[4 : bank.samples] + blamed[2:])
        self.tally.reached[reach] = length
        is_exhaustive = reach is Reach.EVERY_FORMULA and is_covered and not asked.blame.any()
        if is_exhaustive and self.tally.exhausted == length - 1:
            self.tally.exhausted = length

    def _if_new(self, expression: Expression, length: int) -> Expression | None:
        values = []
        self.threads.work.add(0.3 + len(self.rows) / _ROWS_IN_A_UNIT)
        for row, known in zip(self.rows, self._known, strict=True):
            if (value := expression.value(known)) is None or value not in row:
                return None
            values.append(value)
        spell = self.place.spell
        if expression.mirror and len(spell(expression.mirror)) < len(spell(expression.text)):
            expression = Expression(expression.mirror, expression.formula)
        cost = length + len(spell(expression.text)) - len(expression.text)
        key = bytes(map(bool, values)) if self.place.is_condition else marshal.dumps(values, 2)
        if cost < self._seen.get(hash(key), cost + 1):
            self._seen[hash(key)] = cost
            if cost > length == self.tally.length:
                self._postponed[cost].append(expression)
            else:
                return expression
        return None
