"""Routes to magic constants and tables: in the skeleton around the holes, or in ones of their own."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ..synthesis.constants import how_many, odds
from ..synthesis.families import MOST_UNPROMPTED_DIGITS, solutions, unprompted
from ..synthesis.skeletons import Row
from ..synthesis.tables import LONGEST_TABLE
from ..synthesis.terminals import key_spellings
from ..synthesis.threads import Threads
from ..trials.evidence import Evidence, Test
from ..trials.tester import Tester
from .learning import STUDY_WORK, Learner
from .routes import PATIENCE, Route, Texts
from .surroundings import Surrounding, surroundings
from .template import Template

MOST_DIGITS = 12
MOST_ROWS = 400
LONGEST_PLAIN = 6
"""A formula no longer than this leaves a large constant or a table no chance worth the work."""
_PROMPTED_SHARE, _TABLE_SHARE, _UNPROMPTED_SHARE = 2, 12, 0.3
_MOST_SKELETONS, _MOST_RESTARTS = 3, 40
_WORTH_A_FORECAST = 50_000_000


class Outlook(NamedTuple):
    """Of the sweep under way."""

    digits: int
    candidates: int
    odds: float

    def __str__(self) -> str:
        if self.odds > 0.6:
            odds = "good odds"
        else:
            odds = f"odds of 1 in {1 / self.odds:,.0f}" if self.odds > 1e-6 else "no real odds"
        return f"constants of {self.digits} digits: {self.candidates:,} to try, with {odds}"


def _rows(learner: Learner, columns: Sequence[int]) -> list[Row]:
    known = learner.holes[0].guessed | learner.holes[0].certain
    rows = [([values[at] for at in columns], allowed) for (_, values), allowed in known.items()]
    whole = [Row(tuple(int(v) for v in values if isinstance(v, int)), allowed) for values, allowed in rows]
    return whole if all(len(row.known) == len(columns) for row in whole) else []


@dataclass
class Means:
    """What these routes work with."""

    template: Template
    evidence: Evidence
    tester: Tester
    threads: Threads
    room: Callable[[], float]
    """The most characters that the holes may take, to beat what is known."""


class _Fitting(Route):
    """Fits constants to what a learner of its own knows, and begins again whenever that learns more."""

    def __init__(self, means: Means, share: float) -> None:
        super().__init__(self._steps(), share)
        self._means = means
        self._learner: Learner | None = None

    def _steps(self) -> Iterator[Texts | None]:
        raise NotImplementedError

    def learn(self, source: bytes, test: Test) -> None:
        if self._learner and test.allowed == math.inf:
            self._learner.learn(test)

    def _fitted(
        self, learner: Learner, fillings: Callable[[], Iterator[Texts | None]]
    ) -> Iterator[Texts | None]:
        self._learner, known = learner, learner.holes[0]
        for _ in range(_MOST_RESTARTS):
            if known.conflict or len(known.certain) > MOST_ROWS:
                return
            revision = known.revision
            for texts in fillings():
                yield (
                    texts
                    if texts and sum(len(text.encode()) for text in texts) <= self._means.room()
                    else None
                )
                if known.revision != revision:
                    break
            else:
                return
            yield from learner.study(STUDY_WORK / 6)


class GivenSkeleton(_Fitting):
    def __init__(self, means: Means, swept_digits: int) -> None:
        # Only a skeleton that cuts a number down can make use of a large one.
        self._skeletons = [
            each for each in surroundings(means.template) if re.search("[%&T]", each.skeleton.text)
        ]
        self.wants_table = any(each.skeleton.lookup for each in self._skeletons)
        super().__init__(means, _TABLE_SHARE if self.wants_table else _PROMPTED_SHARE)
        self.patience = PATIENCE * (8 if self.wants_table else 1)
        self.swept_digits = swept_digits
        """Every constant of up to so many digits, in all, was tried in the template's own skeleton."""
        self.outlook: Outlook | None = None
        self.has_begun = self.is_solved = False

    def _steps(self) -> Iterator[Texts | None]:
        means = self._means
        for given in self._skeletons[:_MOST_SKELETONS]:
            learner = Learner(
                given.template, means.evidence, means.tester, False, partial(_given_terminals, given)
            )
            known = learner.holes[0]
            if len(known.offered) == len(given.terminals):
                yield from learner.study(STUDY_WORK * (2 if self.wants_table else 0.5))
                if known.certain or (known.guessed and self.wants_table):
                    self.has_begun = True
                    yield from self._fitted(learner, partial(self._fillings, learner, given))
                    return

    def _fillings(self, learner: Learner, given: Surrounding) -> Iterator[Texts | None]:
        skeleton, room, rows = given.skeleton, self._means.room, _rows(learner, range(len(given.terminals)))
        if not rows:
            return
        for digits in (0, *range(self.swept_digits + 1, MOST_DIGITS + 1)):
            if skeleton.lookup and room() < LONGEST_TABLE and digits > MOST_UNPROMPTED_DIGITS + 1:
                break
            if (
                not skeleton.lookup
                and digits <= room()
                and (count := how_many(skeleton.constants, digits)) > _WORTH_A_FORECAST
            ):
                self.outlook = Outlook(digits, count, odds(skeleton, rows, digits))
            before = room()
            for texts in solutions(skeleton, rows, digits, before, self._means.threads, given.is_text):
                yield tuple(texts[at] for at in given.order) if texts else None
            if room() < before and not (digits or skeleton.lookup):
                self.is_solved = True  # that is the least constant, so no sweep would do better
                break
            if not skeleton.lookup and digits:
                self.swept_digits, self.outlook = int(min(digits, room())), None


def _given_terminals(given: Surrounding, sorts: object) -> list[str]:
    return given.terminals


class OwnSkeletons(_Fitting):
    """For one hole, that nothing around it says should be a constant or a table."""

    def __init__(self, means: Means) -> None:
        super().__init__(means, _UNPROMPTED_SHARE)
        self.total, self.patience = LONGEST_PLAIN, math.inf

    def _steps(self) -> Iterator[Texts | None]:
        means = self._means
        keys = partial(key_spellings, version=means.tester.python.language)
        learner = Learner(means.template, means.evidence, means.tester, False, keys)
        yield from learner.study(STUDY_WORK / 4)
        if learner.certain_rows:
            yield from self._fitted(learner, partial(self._fillings, learner))

    def _fillings(self, learner: Learner) -> Iterator[Texts | None]:
        keyed = {key.text: _rows(learner, [at]) for at, key in enumerate(learner.holes[0].offered)}
        needs_atom = self._means.template.holes[0].place.floor
        for found in unprompted(keyed, self._means.room, self._means.threads):
            yield found and (found[0] if found[1] or not needs_atom else f"({found[0]})",)
