"""Fills holes with magic constants and tables: in the shape that surrounds them, or in shapes of its own."""

import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from golf_harness.running.deadline import Deadline, OutOfTimeError

from ..synthesis.constants import how_many, odds
from ..synthesis.families import MOST_UNPROMPTED_DIGITS, solutions, unprompted
from ..synthesis.shapes import Row
from ..synthesis.tables import LONGEST_TABLE
from ..synthesis.terminals import key_spellings
from ..synthesis.threads import Threads
from ..trials.evidence import Evidence, Test
from ..trials.tester import Tester
from .learning import Learner
from .surroundings import Surrounding, surroundings
from .template import Template

MOST_DIGITS = 12
MOST_ROWS = 400
_PROMPTED_SHARE, _TABLE_SHARE = 0.4, 0.8
_ROUNDS = 40
_FEWEST_TIMED = 100_000


class Outlook(NamedTuple):
    """Of the sweep under way."""

    digits: int
    seconds: float
    odds: float

    def __str__(self) -> str:
        odds = (
            "good odds"
            if self.odds > 0.6
            else f"odds of 1 in {1 / self.odds:,.0f}"
            if self.odds > 1e-6
            else "no real odds"
        )
        return f"constants of {self.digits} digits: about {self.seconds:,.0f} s, with {odds}"


class _LearnedMoreError(Exception):
    pass


def _rows(learner: Learner, columns: Sequence[int]) -> list[Row]:
    known = learner.holes[0].guessed | learner.holes[0].certain
    rows = [([values[at] for at in columns], allowed) for (_, values), allowed in known.items()]
    whole = [Row(tuple(int(v) for v in values if isinstance(v, int)), allowed) for values, allowed in rows]
    return whole if all(len(row.known) == len(columns) for row in whole) else []


@dataclass
class Magic:
    template: Template
    evidence: Evidence
    tester: Tester
    deadline: Deadline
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
        self.outlook: Outlook | None = None
        self._is_solved = False
        self._on_find: Callable[[], None] = lambda: None

    def in_given_shape(self, on_find: Callable[[], None]) -> None:
        self._on_find = on_find
        # Only a shape that cuts a number down can make use of a large one.
        for each in [each for each in self._surroundings if re.search("[%&T]", each.shape.text)][:3]:
            if self._search(each, self.deadline.share(_TABLE_SHARE if self.wants_table else _PROMPTED_SHARE)):
                break
        self._on_find = lambda: None

    def unprompted(self, deadline: Deadline) -> None:
        # A table can be made to fit any few samples, which says nothing of the hidden tests.
        if (
            len(self.template.holes) == 1
            and self.evidence.can_vouch
            and not (self.wants_table or self._is_solved)
        ):
            self._search(None, deadline)

    def _search(self, given: Surrounding | None, deadline: Deadline) -> bool:
        """Whether there was anything to go on."""
        budget, evidence = deadline.left, self.evidence
        threads = Threads(
            self.deadline, tick=lambda: self.show(str((given and self.outlook) or "constants and tables"))
        )
        with contextlib.suppress(OutOfTimeError):
            offer = (lambda shapes: given.terminals) if given else key_spellings
            learner = Learner(
                given.template if given else self.template, evidence, self.tester, threads, False, offer
            )
            known = learner.holes[0]
            if given and len(known.offered) < len(given.terminals):
                return False
            learner.study(max(1, budget / (3 if self.wants_table else 8)))
            if not (known.certain or (known.guessed and self.wants_table)):
                return False
            threads.deadline = self.deadline.within(max(budget / 2, deadline.left))
            for _ in range(_ROUNDS):
                with contextlib.suppress(_LearnedMoreError):
                    if not known.conflict and len(known.certain) <= MOST_ROWS:
                        if given:
                            self._in_shape(learner, given, threads)
                        else:
                            self._unprompted(learner, threads)
                    break
        return True

    def _offer(self, learner: Learner, texts: tuple[str, ...]) -> None:
        room = self.room()
        if sum(len(text.encode()) for text in texts) <= room and (failure := self.attempt(texts)):
            before = learner.holes[0].revision
            learner.learn(failure)
            if learner.holes[0].revision != before:
                learner.study(1)
                raise _LearnedMoreError
        if self.room() < room:
            self._on_find()

    def _in_shape(self, learner: Learner, given: Surrounding, threads: Threads) -> None:
        shape, rows = given.shape, _rows(learner, range(len(given.terminals)))
        seconds_each = 0.0
        for digits in (0, *range(self.swept_digits + 1, MOST_DIGITS + 1)) if rows else ():
            if shape.lookup and self.room() < LONGEST_TABLE and digits > MOST_UNPROMPTED_DIGITS:
                break
            watch, count = Deadline(), how_many(shape.constants, digits)
            if not shape.lookup and digits <= self.room() and count * seconds_each > 1:
                self.outlook = Outlook(digits, count * seconds_each, odds(shape, rows, digits))
            room = self.room()
            for texts in solutions(shape, rows, digits, room, threads, given.is_text):
                self._offer(learner, tuple(texts[at] for at in given.order))
            if self.room() < room and not (digits or shape.lookup):
                self._is_solved = True  # that is the least constant, so no sweep would do better
                break
            if not shape.lookup and digits:
                self.swept_digits, self.outlook = int(min(digits, self.room())), None
                seconds_each = watch.spent / max(count, _FEWEST_TIMED)

    def _unprompted(self, learner: Learner, threads: Threads) -> None:
        keyed = {key.text: _rows(learner, [at]) for at, key in enumerate(learner.holes[0].offered)}
        for text, is_atom in unprompted(keyed, self.room, threads):
            self._offer(
                learner, (text if is_atom or not self.template.holes[0].place.floor else f"({text})",)
            )
