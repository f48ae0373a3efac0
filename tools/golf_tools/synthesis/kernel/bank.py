"""The kernel's bank and search, as seen from Python: their memory, their threads, and their finds as text."""

import ctypes
import itertools
import math
import queue
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np

from golf_harness.running.deadline import NEVER, Deadline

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
_RECORD_BYTES, _SPARE_THREADS, _LONGEST_STORED = 48, 1024, 12
_GROWTH = 9
"""About how many times more expressions each length has than the last."""
_SHORTEST_THREADED = 8
"""Below it there is little to share, and one thread gives its finds in the same order every time."""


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
    patience: Deadline = NEVER
    """It ends early then, too."""
    tried: int = 0
    blame: Array = field(default_factory=lambda: np.zeros(0))
    """For each row, how many of those failed there."""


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
        self.stored, self.is_full, self.growing_seconds = 0, False, 0.0
        self._threads, self._operators = threads, operators(grammar.python2)
        self._rows, self._spans = _row_tables([rows[at] for at in self.order])
        self._leaves = [*grammar.terminals, *(_float_literals(len(rows)) if grammar.floats else ())]
        self._spares = itertools.cycle(range(_SPARE_THREADS))
        capacity = memory // _BYTES_EACH
        cached = memory // 8 // (8 * self.samples)
        # Untouched pages cost nothing, so each is made at its largest.
        self._arrays: dict[str, Array] = {
            "nodes": np.empty((capacity + LONG_LITERALS + _SPARE_THREADS * MOST_STEPS, 3), np.uint32),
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
        kernel, length, watch = self._kernel, self.stored + 1, Deadline()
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
        for _ in self._run(
            kernel, [lambda: library().bank_grow(ctypes.byref(kernel), length)], queue.Queue()
        ):
            pass
        if kernel.record_count < room:
            self.stored, self.is_full, self.growing_seconds, kernel.stop = length, False, watch.spent, False

    def search(self, asked: Pass) -> Iterator[Expression]:
        """The search waits while the caller looks at a find."""
        finds: queue.Queue[Expression | None] = queue.Queue(1)
        blame, reported = np.zeros(len(self.order), np.int64), np.zeros(REPORTED, np.uint64)
        query = Query(
            ctypes.addressof(self._kernel),
            *map(_address, (self._rows, self._spans, blame, reported)),
            Report(lambda root: finds.put(self._expression(root))),
            reach=asked.reach,
            length=asked.length,
            stored=self.stored,
            floor=asked.floor,
            kinds=sum(1 << kind for kind in asked.kinds),
            is_condition=asked.is_condition,
            most_impostors=asked.most_impostors,
            keeps_twins=asked.keeps_twins,
        )

        def work() -> None:
            spare = self._kernel.capacity + LONG_LITERALS + MOST_STEPS * next(self._spares)
            library().search(ctypes.byref(query), spare)

        count = self._threads.threads if asked.length >= _SHORTEST_THREADED else 1
        try:
            yield from self._run(query, [work] * count, finds, asked.patience)
        finally:
            asked.tried, asked.blame = query.tried, blame

    def _run(
        self,
        record: Any,
        tasks: list[Callable[[], None]],
        finds: queue.Queue[Expression | None],
        patience: Deadline = NEVER,
    ) -> Iterator[Expression]:
        """However it ends, the threads are stopped before their memory can go."""

        def run(task: Callable[[], None]) -> None:
            task()
            finds.put(None)

        for task in tasks:
            threading.Thread(target=run, args=(task,), daemon=True).start()
        running = len(tasks)
        try:
            while running and not patience.has_passed:
                self._threads.check_time()
                try:
                    find = finds.get(timeout=0.02)
                except queue.Empty:
                    continue
                running -= find is None
                if find:
                    yield find
        finally:
            record.stop = True
            while running and threading.main_thread().is_alive():  # at exit, the threads are frozen
                running -= finds.get() is None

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
