"""Finds expressions whose values are allowed on every row of a table, cheapest first.

The bank sees only a sample of the rows. Two expressions that agree there count as one, so a survivor
that fails on another row may be hiding one that would pass: that row joins the sample, and the length
is searched again. A length is exhausted only by a pass with no such survivor.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..syntax.precedence import Binding
from .allowed import ANYTHING, Allowed, only
from .arithmetic import Array
from .bank import MEMORY, Bank, Grammar
from .groups import Expression, Job, fingerprints
from .leaves import LITERAL_LENGTH, edges_of
from .middle import Middle
from .operators import BRACKETS, WORD_FIRST, WORD_LAST, Kind
from .sieve import Sieve
from .threads import Threads

FIRST_SAMPLES = 16
LOOSE_SAMPLES = 64
"""Where the rows rule out little, the samples alone must tell expressions apart."""
MOST_SAMPLES = 160
_IMPOSTORS = 300
"""So many survivors that fail other rows end a pass early."""
INTEGERS = frozenset([Kind.BOOL, Kind.INT])
NUMBERS = INTEGERS | {Kind.FLOAT}


@dataclass(frozen=True)
class Place:
    """What the text around an expression demands of it."""

    floor: int = Binding.ANY
    """What binds more loosely needs brackets."""
    keywords: int = 0
    """WORD_FIRST if a keyword comes just before, WORD_LAST if one comes just after."""
    is_condition: bool = False
    """Only the truth of the value is used."""

    def spell(self, text: str) -> str:
        touching = edges_of(text) & self.keywords
        return " " * bool(touching & WORD_FIRST) + text + " " * bool(touching & WORD_LAST)


@dataclass
class Tally:
    """How far a search has come."""

    tried: int = 0
    length: int = 0
    exhausted: int = 0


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

    def __post_init__(self) -> None:
        if any(0 not in row and 1 not in row for row in self._rows_alike):
            # `x<3or 5` is True on some rows, yet counts as an integer.
            self.kinds = self.kinds - {Kind.BOOL} or frozenset([Kind.INT])
        if len({row for row in self._rows_alike if row == only(row.spans[0][0])}) > 1:
            self.grammar = replace(self.grammar, needs_terminal=True)
        self._bank = self._bank_for(list(dict.fromkeys([*self._first_samples(), *self.pinned[-48:]])))
        self._seen: dict[tuple[int, int], int] = {}
        self._prints: set[int] = set()
        self._latest_print = 0
        self._postponed: dict[int, list[Expression]] = defaultdict(list)

    @cached_property
    def _rows_alike(self) -> dict[Allowed, list[int]]:
        alike = defaultdict(list)
        for index, row in enumerate(self.rows):
            alike[row].append(index)
        return alike

    def _first_samples(self) -> list[int]:
        """Takes from each kind of row in turn: a rare answer says more than a common one."""
        rng = random.Random(self.seed)
        piles = [rng.sample(pile, len(pile)) for pile in self._rows_alike.values()]
        rng.shuffle(piles)
        count = FIRST_SAMPLES if len(piles) > 3 else 2 * FIRST_SAMPLES
        if len(self._rows_alike.get(ANYTHING, ())) > len(self.rows) / 2:
            count = LOOSE_SAMPLES
        return [pile[turn] for turn in range(count) for pile in piles if turn < len(pile)][:count]

    def _bank_for(self, samples: list[int]) -> Bank:
        turns: Counter[Allowed] = Counter()

        def rank(index: int) -> tuple[bool, int, float]:
            row = self.rows[index]
            turns[row] += 1
            return row == ANYTHING, turns[row], row.looseness

        return Bank(self.grammar, sorted(samples, key=rank), self.threads, self.memory)

    def of_length(self, length: int) -> Iterator[Expression]:
        """Those that cost so much in place, each with new values. Ask in order; the deadline raises."""
        self.tally.length = length
        yield from self._postponed.pop(length, [])
        while True:
            misses: list[Array] = []
            can_refine = len(self._bank.samples) < MOST_SAMPLES
            for expression in self._survivors(length):
                self.threads.check_time()
                values, wrong = self._check(expression)
                if not wrong.any():
                    # The twins of one that fails are still wanted: each shows other rows to be telling.
                    self._prints.add(self._latest_print)
                    yield from self._if_new(expression, values, length)
                elif len(misses) < _IMPOSTORS:
                    misses.append(wrong)
                elif can_refine:
                    break
            if not (misses and can_refine and self._refine(np.array(misses))):
                break
        if not misses and self.tally.exhausted == length - 1:
            self.tally.exhausted = length

    def _if_new(self, expression: Expression, values: Array, length: int) -> Iterator[Expression]:
        cost = length + len(self.place.spell(expression.text)) - len(expression.text)
        if self.place.is_condition:
            key = 0, hash(_bytes_of(values != 0))
        else:
            key = expression.kind, hash(_bytes_of(values))
        if cost < self._seen.get(key, cost + 1):
            self._seen[key] = cost
            if cost > length:
                self._postponed[cost].append(expression)
            else:
                yield expression

    def _check(self, expression: Expression) -> tuple[Array, Array]:
        values, wrong = expression.evaluate(len(self.rows))
        if len(self._rows_alike) > 8:
            pairs = zip(self.rows, values.tolist(), strict=True)
            return values, wrong | [value not in row for row, value in pairs]
        for row, indices in self._rows_alike.items():
            wrong[indices] |= ~row.mask(values[indices])
        return values, wrong

    def _refine(self, misses: Array) -> bool:
        """Adds rows that between them refute these survivors."""
        samples = list(self._bank.samples)
        misses[:, samples] = False
        while misses.any() and len(samples) < len(self._bank.samples) + 12:
            samples.append(int(misses.sum(axis=0).argmax()))
            misses = misses[~misses[:, samples[-1]]]
        if len(samples) == len(self._bank.samples):
            return False
        self._bank = self._bank_for(samples)
        self._prints.clear()
        return True

    def _survivors(self, length: int) -> Iterator[Expression]:
        floor = self.place.floor
        yield from self._long_literal(length)
        if floor > Binding.OR and length > 2:
            for inner in self._stream(length - 2, Binding.ANY, floor - 1):
                yield Expression(f"({inner.text})", inner.kind, Binding.ATOM, BRACKETS, (inner,))
        yield from self._stream(length, floor, Binding.ATOM)

    def _long_literal(self, length: int) -> Iterator[Expression]:
        """A constant that the strictest row names, though the bank has no literal so long."""
        strictest = self.rows[self._bank.samples[0]]
        for value in dict.fromkeys(bound for span in strictest.spans for bound in span):
            kind = Kind.INT if isinstance(value, int) else Kind.FLOAT
            if kind in self.kinds and 1e-300 < abs(value) < 1e300:
                text = repr(value).removeprefix("0")
                is_bare = value > 0 or self.place.floor <= Binding.UNARY
                text = text if is_bare else f"({text})"
                if len(text) == length >= LITERAL_LENGTH and all(value in row for row in self._rows_alike):
                    yield Expression(text, kind, Binding.ATOM if value > 0 else Binding.UNARY, leaf=value)

    def _stream(self, length: int, floor: int, ceiling: int) -> Iterator[Expression]:
        bank = self._bank
        bank.store_up_to(length - (2 if floor <= Binding.PRODUCT else 3))
        rows = [self.rows[index] for index in bank.samples]
        sieve, grammar = Sieve(rows), self.grammar
        is_whole = not grammar.floats and all(
            terminal.kind is not Kind.FLOAT for terminal in grammar.terminals
        )
        jobs = (
            job
            for job in bank.jobs(
                length,
                floor,
                ceiling,
                wide=any(row.admits_wide for row in rows),
                brackets=bool(self.place.keywords),
                middle=Middle(rows, self.kinds, grammar.python2) if is_whole else None,
            )
            if (Kind.INT if job.kind is Kind.WIDE else job.kind) in self.kinds and not job.is_mirror
        )

        def pieces() -> Iterator[Job]:
            for job in jobs:
                self.threads.check_time()
                yield from sieve.pieces(job)
                self.tally.tried += len(job)

        def sift(job: Job) -> tuple[Job, list[tuple[int, int]]]:
            return job, self._distinct(job, sieve.passing(job))

        for job, found in self.threads.map(sift, pieces()):
            for pair, fingerprint in found:
                if fingerprint not in self._prints:
                    self._latest_print = fingerprint
                    yield job.expression(*divmod(pair, job.width))

    def _distinct(self, job: Job, pairs: Array) -> list[tuple[int, int]]:
        """One pair for each behaviour on the samples, with its fingerprint."""
        found: dict[int, int] = {}
        for start in range(0, len(pairs), 2048):
            some = pairs[start : start + 2048]
            values, _, overflow = job.apply(*job.operands(slice(None), some))
            if overflow is not None and overflow.any():
                values = job.exactly(slice(None), some).values
            if self.place.is_condition:
                prints = fingerprints(values != 0, Kind.BOOL)
            else:
                prints = (
                    fingerprints(values, job.kind)
                    + 4 * (Kind.INT if job.kind is Kind.WIDE else job.kind).value
                )
            prints += job.edges(some) & self.place.keywords
            for fingerprint, pair in zip(prints.tolist(), some.tolist(), strict=True):
                found.setdefault(fingerprint, pair)
        return [(pair, fingerprint) for fingerprint, pair in found.items()]


def _bytes_of(values: Array) -> bytes | tuple[int, ...]:
    return tuple(values.tolist()) if values.dtype == object else values.tobytes()
