"""The expressions that fit what is known of one hole, while that knowledge grows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from golf_harness.running.probe import State

from .allowed import Allowed
from .constraints import HoleConstraints
from .kernel.expressions import Expression, Grammar
from .kernel.operators import Kind
from .search import INTEGERS, Place, Search, Tally
from .terminals import columns, values_in
from .threads import Threads

_REFUTED_BEFORE_RESTART = 200
_END = object()


@dataclass
class HoleSolver:
    constraints: HoleConstraints
    place: Place
    threads: Threads
    seed: int
    memory: int
    guessing: bool = False
    python2: bool = False
    shortest: int = 1
    """Lengths below it are not searched."""
    longest: float = 0
    """As in `Search`."""
    tally: Tally = field(default_factory=Tally)

    def __post_init__(self) -> None:
        self._first_rows = self.constraints.rows(self.guessing)
        self._restart()

    def _restart(self) -> None:
        known = self.constraints
        self._rows, self._revision = known.rows(self.guessing), known.revision
        self._fresh_rows: dict[State, Allowed] = {}
        terminals = columns(known.offered, list(self._rows))
        kinds = known.prober.kinds
        floats = known.has_floats or not kinds & INTEGERS or any(t.kind is Kind.FLOAT for t in terminals)
        self.tally.exhausted, self.tally.reached = self.shortest - 1, {}
        self._search = Search(
            Grammar(terminals, self.python2, floats),
            list(self._rows.values()),
            self.threads,
            kinds,
            self.place,
            self.tally,
            self.seed,
            self.memory,
            [at for at, (state, row) in enumerate(self._rows.items()) if self._first_rows.get(state) != row],
        )
        self._found: list[list[Expression]] = [[] for _ in range(self.shortest)]
        self._rest: Iterator[Expression | None] = iter(())

    def fits(self, expression: Expression) -> bool:
        """On the rows that were learned after the search began."""
        if self._revision != self.constraints.revision:
            self._revision = self.constraints.revision
            rows = self.constraints.rows(self.guessing).items()
            self._fresh_rows = {state: row for state, row in rows if self._rows.get(state) != row}
        if not self._fresh_rows:
            return True
        values = values_in(expression, self.constraints.offered, list(self._fresh_rows))
        pairs = zip(self._fresh_rows.values(), values, strict=True)
        return all(value is not None and value in row for row, value in pairs)

    def _searched(self, length: int) -> Iterator[Expression | None]:
        """Those found before, then as many more as the caller takes."""
        self._search.longest, taken = self.longest, 0
        while True:
            if length < len(self._found) and taken < len(self._found[length]):
                yield self._found[length][(taken := taken + 1) - 1]
            elif length < len(self._found) - 1:
                return
            elif (expression := next(self._rest, _END)) is None:
                yield None
            elif isinstance(expression, Expression):
                self._found[-1].append(expression)
            elif length < len(self._found):
                return
            else:
                self._rest = self._search.of_length(len(self._found))
                self._found.append([])

    def of_length(self, length: int) -> Iterator[Expression | None]:
        """One that new rows refute may have stood for a twin that they allow, so the search starts again."""
        while True:
            refuted = 0
            for expression in self._searched(length):
                yield expression if expression and self.fits(expression) else None
                refuted += bool(expression and not self.fits(expression))
                if refuted > _REFUTED_BEFORE_RESTART:
                    break
            if not refuted:
                return
            self._restart()
