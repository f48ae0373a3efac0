"""Fills holes with magic constants and tables: in the shape that surrounds them, or in shapes of its own."""

import ast
import contextlib
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ..synthesis.arithmetic import MAX_BITS
from ..synthesis.constants import lifted, swept
from ..synthesis.shapes import Row, Shape
from ..synthesis.tables import LONGEST_TABLE, IndexedTable, searched_table
from ..synthesis.terminals import key_spellings
from ..synthesis.threads import OutOfTimeError, Threads
from ..testing.evidence import Evidence
from ..testing.pool import Test
from .learning import Learner
from .surroundings import Surrounding, surroundings
from .template import Template

MOST_DIGITS = 12
MOST_UNPROMPTED_DIGITS = 7
MOST_ROWS = 400
_PROMPTED_SHARE, _UNPROMPTED_SHARE = 0.4, 0.12
_ROUNDS = 12


class _LearnedMoreError(Exception):
    pass


def _rows(learner: Learner, columns: Sequence[int]) -> list[Row]:
    rows = [
        ([values[at] for at in columns], allowed) for (_, values), allowed in learner.holes[0].certain.items()
    ]
    whole = [Row(tuple(int(v) for v in values if isinstance(v, int)), allowed) for values, allowed in rows]
    return whole if all(len(row.known) == len(columns) for row in whole) else []


def _families(rows: Sequence[Row]) -> Iterator[str]:
    """Shapes for one key, `X0`."""
    nearest = [min((end for span in row.allowed.spans for end in span), key=abs) for row in rows]
    values = [int(value) for value in nearest if abs(value) < 1e18] or [0]
    for least in dict.fromkeys((0, min(values))):
        plus, base = f"{least:+}" * bool(least), max(2, max(values) - least + 1)
        yield from (f"T[X0{index}]{plus}" for index in ("", "%C0", "%C0%C1"))
        if (bits := (base - 1).bit_length()) < 7 and min(values) >= least:
            field = f"C0>>X0{f'*{bits}' * (bits > 1)}&{(1 << bits) - 1}"
            yield f"({field}){plus}" if least else field
            yield f"C0//{base}**X0%{base}{plus}"
        yield from (text + plus for text in ("C0%X0", "C0%X0%C1", "X0%C0%C1", "X0%C0%C1%C2", "X0*C0%C1%C2"))


@dataclass
class Magic:
    template: Template
    evidence: Evidence
    room: Callable[[], float]
    """The most characters that the holes may take, to beat what is known."""
    attempt: Callable[[tuple[str, ...]], Test | None]
    """Returns the input that refutes a filling."""
    show: Callable[[str], None]

    def __post_init__(self) -> None:
        self._surroundings = surroundings(self.template)
        self.wants_table = any(each.shape.lookup for each in self._surroundings)
        self.swept_digits = 0
        """Every constant of up to so many digits, in all, was tried in the template's own shape."""

    def run(self) -> None:
        # Only a shape that cuts a number down can make use of a large one.
        for each in [each for each in self._surroundings if re.search("[%&T]", each.shape.text)][:3]:
            if self._search(each, 1 if self.wants_table else _PROMPTED_SHARE):
                break
        judge = self.evidence.judge
        # A table can be made to fit any few samples, which says nothing of the hidden tests.
        can_be_tested = judge.cases.has_cases or not judge.inputs.has_hidden_tests
        if len(self.template.holes) == 1 and not self.wants_table and can_be_tested:
            self._search(None, _UNPROMPTED_SHARE)

    def _search(self, given: Surrounding | None, share: float) -> bool:
        """Whether there was anything to go on."""
        budget, evidence = self.evidence.budget, self.evidence
        threads = Threads(budget.until(), tick=lambda: self.show("constants and tables"))
        with contextlib.suppress(OutOfTimeError):
            offer = (lambda shapes: given.terminals) if given else key_spellings
            learner = Learner(given.template if given else self.template, evidence, threads, False, offer)
            known = learner.holes[0]
            if given and len(known.offered) < len(given.terminals):
                return False
            learner.study(max(1, budget.seconds / 20))
            if not known.certain:
                return False
            threads.deadline = min(budget.until(), time.monotonic() + max(2, share * budget.seconds))
            for _ in range(_ROUNDS):
                with contextlib.suppress(_LearnedMoreError):
                    if not known.conflict and len(known.certain) <= MOST_ROWS:
                        self._in_shape(learner, given, threads) if given else self._unprompted(
                            learner, threads
                        )
                    break
        return True

    def _solutions(
        self, shape: Shape, rows: list[Row], digits: int, room: float, threads: Threads, is_text: bool = False
    ) -> Iterator[list[str]]:
        """With no digits, what needs no sweep."""
        if isinstance(shape.lookup, ast.Subscript):
            room = int(min(room - digits, 6 * LONGEST_TABLE))
            if room > 3:
                yield from IndexedTable(shape, rows, is_text).of_digits(digits, room, threads)
        elif shape.lookup:
            yield from () if digits else searched_table(shape, rows)
        elif digits <= room:
            yield from (
                swept(shape, rows, digits, threads)
                if digits
                else lifted(shape, rows, threads, min(8 * room, MAX_BITS))
            )

    def _offer(self, learner: Learner, texts: tuple[str, ...]) -> None:
        if sum(len(text.encode()) for text in texts) <= self.room() and (failure := self.attempt(texts)):
            before = learner.holes[0].revision
            learner.learn(failure)
            if learner.holes[0].revision != before:
                learner.study(1)
                raise _LearnedMoreError

    def _in_shape(self, learner: Learner, given: Surrounding, threads: Threads) -> None:
        rows = _rows(learner, range(len(given.terminals)))
        for digits in range(MOST_DIGITS + 1) if rows else ():
            if given.shape.lookup and self.room() < LONGEST_TABLE and digits > MOST_UNPROMPTED_DIGITS:
                break
            for texts in self._solutions(given.shape, rows, digits, self.room(), threads, given.is_text):
                self._offer(learner, tuple(texts[at] for at in given.order))
            self.swept_digits = int(min(digits, self.room())) * (not given.shape.lookup)

    def _unprompted(self, learner: Learner, threads: Threads) -> None:
        shapes = []
        for at, key in enumerate(learner.holes[0].offered):
            rows = list(dict.fromkeys(_rows(learner, [at])))
            # A key must tell apart the rows that need different values.
            if len(rows) > 1 and len({row.known for row in rows}) == len(rows):
                shapes += [(Shape(text), key.text, rows) for text in _families(rows)]
        floor = self.template.holes[0].place.floor
        for digits in range(MOST_UNPROMPTED_DIGITS + 1):
            for shape, text, rows in shapes:
                pattern = re.sub(r"C\d|T", "{}", shape.text).replace("X0", text)
                fixed = len(pattern.replace("{}", ""))
                if not shape.lookup and digits and len(rows) > 4 * digits:
                    continue  # the odds are nil
                room = min(self.room(), 30 + 4 * len(rows))  # a plain list is no longer
                for texts in self._solutions(shape, rows, digits, room - fixed, threads):
                    filled = pattern.format(*(texts[-1:] + texts[:-1] if shape.lookup else texts))
                    is_bare = not floor or shape.lookup is shape.tree
                    self._offer(learner, (filled if is_bare else f"({filled})",))
