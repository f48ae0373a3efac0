"""The expressions that fit what is known of one hole, while that knowledge grows."""

import itertools
from collections.abc import Iterator

from ..fill.learning import Knowledge
from .allowed import Allowed
from .bank import MEMORY, Grammar
from .groups import Expression
from .operators import Kind
from .probe import State
from .search import INTEGERS, Search, Tally
from .terminals import columns, values_in
from .threads import Workers

_REFUTED_BEFORE_RESTART = 200


class Candidates:
    def __init__(self, knowledge: Knowledge, hole: int, workers: Workers, guessing: bool) -> None:
        self._knowledge, self._workers, self._guessing = knowledge, workers, guessing
        self._facts = knowledge.holes[hole]
        self._place = knowledge.template.holes[hole].place
        self._python2 = knowledge.evidence.judge.pythons[0].language < (3, 0)
        self.tally = Tally()
        self._rows = self._first_rows = self._facts.rows(guessing)
        self._restart()

    def _restart(self) -> None:
        facts, knowledge = self._facts, self._knowledge
        self._rows, self._revision = facts.rows(self._guessing), facts.revision
        self._fresh_rows: dict[State, Allowed] = {}
        terminals = columns(facts.offered, list(self._rows))
        kinds = facts.surveyor.kinds
        floats = knowledge.has_floats or not kinds & INTEGERS or any(t.kind is Kind.FLOAT for t in terminals)
        self.tally.exhausted = 0
        self._search = Search(
            Grammar(terminals, self._python2, floats),
            list(self._rows.values()),
            self._workers,
            kinds,
            self._place,
            self.tally,
            knowledge.evidence.judge.inputs.seed,
            MEMORY // len(knowledge.holes) // (1 + knowledge.has_guesses),
            [at for at, (state, row) in enumerate(self._rows.items()) if self._first_rows.get(state) != row],
        )
        self._found: list[list[Expression]] = [[]]
        self._rest: Iterator[Expression] = iter(())

    def fits(self, expression: Expression) -> bool:
        """On the rows that were learned after the search began."""
        if self._revision != self._facts.revision:
            self._revision = self._facts.revision
            rows = self._facts.rows(self._guessing).items()
            self._fresh_rows = {state: row for state, row in rows if self._rows.get(state) != row}
        if not self._fresh_rows:
            return True
        values, errors = values_in(expression, self._facts.offered, list(self._fresh_rows))
        pairs = zip(self._fresh_rows.values(), values.tolist(), strict=True)
        return not errors.any() and all(value in row for row, value in pairs)

    def _searched(self, length: int) -> Iterator[Expression]:
        """Those found before, then as many more as the caller takes."""
        while len(self._found) <= length:
            self._found[-1] += self._rest
            self._rest = self._search.of_length(len(self._found))
            self._found.append([])
        found = self._found[length]
        for index in itertools.count():
            if index == len(found) and length == len(self._found) - 1:
                found += itertools.islice(self._rest, 1)
            if index == len(found):
                return
            yield found[index]

    def of_length(self, length: int) -> Iterator[Expression]:
        """One that new rows refute may have stood for a twin that they allow, so the search starts again."""
        while True:
            refuted = 0
            for expression in self._searched(length):
                if self.fits(expression):
                    yield expression
                refuted += not self.fits(expression)
                if refuted > _REFUTED_BEFORE_RESTART:
                    break
            if not refuted:
                return
            self._restart()
