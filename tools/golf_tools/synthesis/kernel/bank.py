"""The kernel's bank and search, as seen from Python: their memory, their threads, and their finds as text."""

import contextlib
import ctypes
import itertools
import math
import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, partial

import numpy as np

from ...syntax.splicing import join
from ..allowed import LIMIT, Allowed, Array, Number
from ..threads import Threads
from .expressions import Expression, Grammar, Terminal
from .library import (
    LANES,
    LONG_LITERALS,
    MOST_STEPS,
    REPORTED,
    BankRecord,
    Node,
    OperatorRecord,
    Query,
    Report,
    library,
)
from .operators import CODES, MIRRORS, PREFIXES, Chaining, Kind, Operator, operators

MEMORY = 768 << 20
_BYTES_EACH = 130
"""Of an expression in the bank, with its share of the cache, the hash table and the sorting."""
_RECORD_BYTES, _SPARE_PIECES, _LONGEST_STORED = 48, 1024, 12
_GROWTH = 9
"""About how many times more expressions each length has than the last."""
_EFFORT_IN_A_UNIT, _STORED_IN_A_UNIT, _FINDS_IN_A_UNIT = 15_000, 150, 8
_WORK_OF_A_PIECE, _MOST_PIECES = 150, 64
_FIRST_FINDS = 500
"""A piece that finds more is stopped there, and searched again for more only if those are not enough."""


class Reach(IntEnum):
    EVERY_FORMULA = 0
    """With literals up to 99."""
    NARROW_HOLES = 1
    """Only those whose operators can be run backwards to a few values. They are found by lookups."""
    LONG_LITERALS = 2
    """Those with a literal above 99."""


@dataclass
class Pass:
    """One search of one length, and what it has met."""

    length: int
    reach: Reach
    floor: int
    kinds: frozenset[Kind]
    is_condition: bool = False
    most_impostors: int = 0
    """It ends early once so many have passed the samples and failed another row."""
    keeps_twins: bool = False
    """It gives every spelling, and not just one for each row of values."""
    expected_work: float = 0
    work: float = 0
    tried: int = 0
    blame: Array = field(default_factory=lambda: np.zeros(0))
    """For each row, how many of those failed there."""


@dataclass
class _Piece:
    """A part of a pass. What it finds, and in what order, depends on no other."""

    query: Query
    most_finds: int
    blame: Array
    finds: list[tuple[int, Expression | None]] = field(default_factory=list)
    """With the hash of its values, or 0. None stands for one that an earlier piece has given."""

    def stop(self) -> None:
        self.query.stop = True


def _real(value: Number) -> float:
    return float(value) if abs(value) < 1e300 else math.inf if value > 0 else -math.inf


def _float_literals(rows: int) -> Iterator[Terminal]:
    for digits in (1, 2):
        for run in (f"{number:0{digits}}" for number in range(10**digits)):
            texts = [f"{run[:at]}.{run[at:]}" for at in range(digits + 1)] + ["e".join(run)][: digits - 1]
            yield from (Terminal(text, [float(text)] * rows) for text in texts if not re.match(r"0\d", text))


@cache
def _record(operator: Operator, floats: bool, python2: bool) -> OperatorRecord:
    kinds = (operator.kind(left, right, floats, python2) for left in Kind for right in Kind)
    return OperatorRecord(
        CODES.index(operator.symbol),
        operator.chaining,
        operator.length,
        operator.binding,
        *operator.floors,
        operator.symbol in MIRRORS and operator.chaining is Chaining.ALONE,
        tuple(len(Kind) if kind is None else kind for kind in kinds),
    )


def _row_tables(rows: Sequence[Allowed]) -> tuple[Array, Array]:
    """As `Row` and `Bounds` in search.c. A wide integer is only known roughly there."""
    table = np.zeros(len(rows), "f8,f8,f8,i8,i8")
    spans: list[tuple[float, float]] = []
    for at, row in enumerate(rows):
        low, high = _real(row.spans[0][0]), _real(row.spans[-1][1])
        low = -math.inf if row.period or abs(low) >= LIMIT else math.ceil(low)
        high = math.inf if row.period or abs(high) >= LIMIT else math.floor(high)
        table[at] = low, high, row.period, len(spans), len(row.spans)
        for low, high in (map(_real, span) for span in row.spans):
            slack = [1e-9 * abs(end) if LIMIT <= abs(end) < math.inf else 0 for end in (low, high)]
            spans.append((low - slack[0], high + slack[1]))
    return table, np.array(spans)


def _address(array: Array) -> int:
    return int(array.ctypes.data)


class Bank:
    def __init__(
        self,
        grammar: Grammar,
        rows: Sequence[Allowed],
        order: Sequence[int],
        samples: int,
        threads: Threads,
        memory: int = MEMORY,
    ) -> None:
        """`order` lists all rows. Expressions that agree on the first `samples` of them count as one."""
        self.order = [*itertools.islice(itertools.cycle(order), -(-len(order) // LANES) * LANES)]
        self.samples = -(-min(samples, len(order)) // LANES) * LANES
        self.stored, self.is_full, self.growing_work = 0, False, 0.0
        self._threads, self._operators = threads, operators(grammar.python2)
        self._rows, self._spans = _row_tables([rows[at] for at in self.order])
        self._leaves = [*grammar.terminals, *(_float_literals(len(rows)) if grammar.floats else ())]
        self._spares = itertools.cycle(range(_SPARE_PIECES))
        capacity = memory // _BYTES_EACH
        cached = memory // 8 // (8 * self.samples)
        # Untouched pages cost nothing, so each is made at its largest.
        self._arrays: dict[str, Array] = {
            "nodes": np.empty((capacity + LONG_LITERALS + _SPARE_PIECES * MOST_STEPS, 3), np.uint32),
            "columns": np.empty(LANES * (capacity + 1), np.int32),
            "cache": np.empty((cached, self.samples)),
            "terminals": np.array([[_real(leaf.values[at]) for at in self.order] for leaf in self._leaves]),
            "leaves": np.array(
                [
                    (leaf.weight or len(leaf.text), leaf.binding, leaf.kind, at >= len(grammar.terminals))
                    for at, leaf in enumerate(self._leaves)
                ],
                np.int32,
            ),
            "known": np.zeros(1, np.uint64),
        }
        self._records = (OperatorRecord * len(self._operators))(
            *(_record(each, grammar.floats, grammar.python2) for each in self._operators)
        )
        self._kernel = BankRecord(
            operators=ctypes.addressof(self._records),
            operator_count=len(self._operators),
            blocks=len(self.order) // LANES,
            sample_blocks=self.samples // LANES,
            leaf_count=len(self._leaves),
            capacity=capacity,
            cache_capacity=cached,
            keeps_large=any(row.needs_large for row in rows),
            **{name: _address(array) for name, array in self._arrays.items()},
        )
        library().bank_prepare(ctypes.byref(self._kernel))

    def grow(self) -> None:
        """Stores the next length, or finds that the bank is full."""
        kernel, length = self._kernel, self.stored + 1
        room = kernel.capacity - kernel.count - 1
        if (length > 4 and (_GROWTH - 3) * kernel.record_count > room) or length > _LONGEST_STORED:
            self.is_full = True
            return
        room = min(room, 2 * _GROWTH * kernel.record_count + 40 * (len(self._leaves) + 10) ** min(2, length))
        old = self._arrays["known"]
        self._arrays["known"] = known = np.zeros(
            1 << (5 * (kernel.count + room) // 4).bit_length(), np.uint64
        )
        self._arrays[f"filter {length}"] = seen = np.zeros(1 << (room // 8).bit_length(), np.uint64)
        records = np.empty((room, _RECORD_BYTES), np.uint8)
        kernel.known, kernel.known_mask = _address(known), len(known) - 1
        kernel.records, kernel.record_capacity = _address(records), room
        kernel.levels[length].filter, kernel.levels[length].filter_mask = _address(seen), len(seen) - 1
        library().bank_remember(ctypes.byref(kernel), _address(old), len(old))
        self.is_full = True  # unless it comes to its end
        grow, stop = (
            partial(library().bank_grow, ctypes.byref(kernel)),
            lambda _: setattr(kernel, "stop", True),
        )
        [_] = self._threads.map(grow, [length], stop)
        self._threads.work.add(work := 2 + kernel.record_count / _STORED_IN_A_UNIT)
        if kernel.record_count < room:
            self.stored, self.is_full, self.growing_work, kernel.stop = length, False, work, False

    def search(self, asked: Pass) -> Generator[Expression | None, None, None]:
        """None comes after each piece."""
        count = max(1, min(_MOST_PIECES, int(asked.expected_work / _WORK_OF_A_PIECE)))
        given: set[int] = set()
        asked.blame = np.zeros(len(self.order), np.int64)
        pieces = (self._piece(asked, number, count, _FIRST_FINDS) for number in range(count))
        with contextlib.closing(
            self._threads.map(partial(self._searched, given), pieces, _Piece.stop)
        ) as searched:
            for piece in searched:
                taken = 0
                while True:
                    self._charge(asked, piece)
                    for values, expression in piece.finds[taken:]:
                        if expression and not (values and values in given):
                            given.add(values)
                            yield expression
                    if (taken := len(piece.finds)) < piece.most_finds:
                        break
                    again = self._piece(asked, piece.query.piece, count, 4 * taken)
                    [piece] = self._threads.map(partial(self._searched, given), [again], _Piece.stop)
                asked.tried += piece.query.tried
                asked.blame += piece.blame
                if 0 < asked.most_impostors <= asked.blame.sum():
                    return
                yield None

    def _charge(self, asked: Pass, piece: _Piece) -> None:
        work = 2 + piece.query.effort / _EFFORT_IN_A_UNIT + len(piece.finds) / _FINDS_IN_A_UNIT
        asked.work += work
        self._threads.work.add(work)

    def _piece(self, asked: Pass, number: int, count: int, most_finds: int) -> _Piece:
        blame = np.zeros(len(self.order), np.int64)
        query = Query(
            ctypes.addressof(self._kernel),
            *map(_address, (self._rows, self._spans, blame)),
            reach=asked.reach,
            length=asked.length,
            stored=self.stored,
            floor=asked.floor,
            kinds=sum(1 << kind for kind in asked.kinds),
            is_condition=asked.is_condition,
            most_impostors=asked.most_impostors,
            keeps_twins=asked.keeps_twins,
            piece=number,
            pieces=count,
        )
        return _Piece(query, most_finds, blame)

    def _searched(self, given: set[int], piece: _Piece) -> _Piece:
        def report(root: int, values: int) -> None:
            if len(piece.finds) < piece.most_finds:
                piece.finds.append((values, None if values and values in given else self._expression(root)))
            if len(piece.finds) == piece.most_finds:
                piece.stop()

        reported = np.zeros(REPORTED, np.uint64)
        piece.query.reported, piece.query.report = _address(reported), Report(report)
        spare = self._kernel.capacity + LONG_LITERALS + MOST_STEPS * next(self._spares)
        library().search(ctypes.byref(piece.query), spare)
        return piece

    def _expression(self, index: int) -> Expression:
        node = Node.from_buffer(self._arrays["nodes"][index])
        operator = self._operators[node.operator]
        if operator.symbol == "number":
            return Expression(text := str(node.left + (node.right << 32)), text)
        if operator.symbol == "terminal":
            text = self._leaves[node.left].text
            return Expression(text, text if node.is_constant else f"known[{text!r}]")
        left = self._expression(node.left)
        if operator.symbol == "()":
            return Expression(f"({left.text})", f"({left.formula})")
        if operator.symbol in PREFIXES:
            return Expression(operator.spelling + left.text, operator.spelling + left.formula)
        right = self._expression(node.right)
        text = join(join(left.text.encode(), operator.spelling.encode()), right.text.encode()).decode()
        operand = f"modest({right.formula})" if operator.symbol in ("**", "<<") else right.formula
        inner = self._operators[Node.from_buffer(self._arrays["nodes"][node.left]).operator]
        can_turn = operator.symbol in MIRRORS and inner.binding > operator.binding
        mirror = right.text + MIRRORS[operator.symbol] + left.text if can_turn else ""
        return Expression(text, f"{left.formula} {operator.symbol} {operand}", mirror)
