"""Enumerates expressions by length, keeping one for each vector of values on the sample rows.

A longer spelling of known values stays only if it binds more tightly, since it may spare brackets.
Lengths that would not fit in memory are not stored: they are made again, piece by piece, when needed.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..syntax.precedence import Binding
from . import operators as ops
from .arithmetic import Array
from .groups import PIECE, Group, Job, Terminal, fingerprints, merged
from .leaves import leaf_groups
from .middle import Middle
from .operators import BRACKETS, COMPARISONS, Kind, Operator
from .threads import Threads

WIDE_LENGTH = 6
"""The longest operand that may hold big integers, which are a hundred times slower."""
WIDE_USE_LENGTH = 9
"""The longest operation on such an operand."""
CONSTANT_LENGTH = 5
"""Arithmetic on literals alone is complete up to here."""
LONGEST_STORED = 7
MEMORY = 768 << 20
_GROWTH = 5
_MANY_LITERALS = 800
_BATCH = 200


@dataclass(frozen=True)
class Grammar:
    terminals: Sequence[Terminal]
    python2: bool = False
    floats: bool = False
    needs_terminal: bool = False
    """No constant can be the answer, so long arithmetic on literals alone is skipped."""


class Bank:
    def __init__(
        self, grammar: Grammar, samples: Sequence[int], threads: Threads, memory: int = MEMORY
    ) -> None:
        self.grammar = grammar
        self.samples = samples
        self.threads = threads
        self.stored: list[list[Group]] = [[]]
        self._room = memory // (8 * len(samples) + 40)
        self._is_full = False
        self._known = {kind: (np.zeros(0, np.uint64), np.zeros(0, np.uint8)) for kind in Kind}

    def store_up_to(self, length: int) -> None:
        while len(self.stored) <= min(length, LONGEST_STORED) and not self._is_full:
            self._is_full = _GROWTH * sum(map(len, self.stored[-1])) > self._room or not self._store_next()

    def operands(self, length: int, floor: int = Binding.ANY) -> Iterator[Group]:
        """Every expression of this length that binds at least so tightly."""
        if length < len(self.stored):
            yield from filter(len, (group.binding(floor) for group in self.stored[max(length, 0)]))
            return

        def make(job: Job) -> list[Group]:
            return [job.group(*result) for result in job.results(length <= WIDE_LENGTH) if len(result[1])]

        for groups in self.threads.map(make, self._operand_jobs(length, floor)):
            yield from groups

    def _filtered(self, length: int, floor: int, promising: Callable[[Job], Array]) -> Iterator[Group]:
        """As `operands`. The few that are left of many jobs come together in one group."""
        size = max(1, PIECE // len(self.samples))

        def make(job: Job) -> list[Group]:
            pairs = promising(job)
            return [
                job.group(kind, chosen[places], values)
                for chosen in (pairs[start : start + size] for start in range(0, len(pairs), size))
                for kind, places, values in job.results(False, chosen)
                if len(places)
            ]

        waiting: dict[Kind, list[Group]] = defaultdict(list)
        for groups in self.threads.map(make, self._operand_jobs(length, floor, PIECE)):
            for group in groups:
                waiting[group.kind].append(group)
                if len(batch := waiting[group.kind]) > _BATCH or sum(map(len, batch)) > size:
                    yield merged(waiting.pop(group.kind))
        yield from map(merged, waiting.values())

    def jobs(
        self,
        length: int,
        floor: int = Binding.ANY,
        ceiling: int = Binding.ATOM,
        *,
        wide: bool = True,
        brackets: bool = True,
        middle: Middle | None = None,
    ) -> Iterator[Job]:
        """Jobs that together make this length. Without `wide`, skips those whose results must be huge."""
        grammar = self.grammar
        for group in leaf_groups(length, grammar.terminals, self.samples, grammar.floats):
            if floor <= group.bindings[0] <= ceiling:
                yield Job(None, group.kind, group)
        yield from self._infix_jobs(length, floor, ceiling, wide, middle)
        if ceiling >= Binding.ATOM and brackets:
            for group in self.operands(length - 2):
                if group.kind is not Kind.LINK and len(loose := group.binding(0, Binding.ATOM - 1)):
                    yield Job(BRACKETS, group.kind, loose)
        if floor <= Binding.UNARY <= ceiling:
            for group, operator in _each(self.operands(length - 1, Binding.UNARY), ops.PREFIXES):
                if (kind := ops.prefix_kind(operator, group.kind)) is not None:
                    yield Job(operator, kind, group)

    def _infix_jobs(
        self, length: int, floor: int, ceiling: int, wide: bool, middle: Middle | None
    ) -> Iterator[Job]:
        grammar = self.grammar
        operators = [op for op in ops.infixes(grammar.python2) if floor <= op.binding <= ceiling]
        weights = [terminal.weight or len(terminal.text) for terminal in grammar.terminals]
        lightest = min(weights, default=length) if grammar.needs_terminal else 0
        # The longer operand is the outer loop, because it may have to be made afresh.
        for longer in range(1, length - 1):
            fitting = [op for op in operators if 0 < length - longer - len(op.spelling) <= longer]
            if not fitting or (longer < lightest and length > CONSTANT_LENGTH):
                continue
            loosest = min(min(op.binding, op.right_floor) for op in fitting)
            groups = self.operands(longer, loosest)
            if middle and longer >= max(len(self.stored), WIDE_LENGTH + 1):
                partners = {op: list(self.operands(length - longer - len(op.spelling))) for op in fitting}
                if promising := middle.filter(partners):
                    groups = self._filtered(longer, loosest, promising)
            for group, operator in _each(groups, fitting):
                shorter = length - longer - len(operator.spelling)
                for other in self.operands(shorter):
                    if length <= WIDE_USE_LENGTH or Kind.WIDE not in (group.kind, other.kind):
                        yield from self._pair(operator, group, other, wide, swapped=False)
                        if shorter < longer:
                            yield from self._pair(operator, other, group, wide, swapped=True)

    def _pair(
        self, operator: Operator, left: Group, right: Group, wide: bool, swapped: bool
    ) -> Iterator[Job]:
        symbol = operator.symbol
        kind = ops.infix_kind(operator, left.kind, right.kind, self.grammar.python2)
        if kind is None or (kind is Kind.FLOAT and not self.grammar.floats):
            return
        if not wide and (left.kind is Kind.WIDE) != (right.kind is Kind.WIDE) and symbol not in ops.NARROWING:
            return
        if left.kind is not Kind.LINK:
            # With the shorter operand first, these are needed only where they continue a run: `a-b+cde`.
            mirrored = swapped and symbol in ops.COMMUTATIVE
            left = left.binding(operator.left_floor, operator.binding if mirrored else Binding.ATOM)
        right = right.binding(operator.right_floor)
        if symbol in ops.KEYWORDS and len(left) and len(right):
            left = left.take((left.edges & ops.WORD_LAST > 0) == operator.spelling.startswith(" "))
            right = right.take((right.edges & ops.WORD_FIRST > 0) == operator.spelling.endswith(" "))
        if len(left) and len(right):
            is_mirror = swapped and symbol in COMPARISONS and left.kind is not Kind.LINK
            parts = [(left, right)]
            if self.grammar.needs_terminal and min(len(left), len(right)) > _MANY_LITERALS:
                is_constant = left.is_constant
                parts = [
                    (left.take(~is_constant), right),
                    (left.take(is_constant), right.take(~right.is_constant)),
                ]
            yield from filter(len, (Job(operator, kind, *part, is_mirror) for part in parts))

    def _operand_jobs(self, length: int, floor: int = Binding.ANY, size: int = 0) -> Iterator[Job]:
        size = size or max(1, PIECE // len(self.samples))
        for job in self.jobs(length, floor, wide=length <= WIDE_LENGTH):
            if not job.is_mirror:
                yield from job.pieces(size)
            if job.right and job.binding is Binding.COMPARISON and job.right.kind <= Kind.INT:
                yield from Job(job.operator, Kind.LINK, job.left, job.right).pieces(size)

    def _store_next(self) -> bool:
        """Finds the new vectors by fingerprint, then computes only those again: duplicates take no room."""
        length = len(self.stored)
        jobs = sorted(self._operand_jobs(length), key=lambda job: -job.binding)
        if sum(map(len, jobs)) > 12 * self._room:
            return False

        def survey(job: Job) -> list[tuple[Kind, Array, Array]]:
            found = []
            for kind, pairs, values in job.results(length <= WIDE_LENGTH):
                prints, first = np.unique(fingerprints(values, kind), return_index=True)
                is_new = self._best_binding(kind, prints) < job.binding
                found.append((kind, pairs[first[is_new]].astype(np.int32), prints[is_new]))
            return found

        finds = defaultdict(list)
        for job, found in zip(jobs, self.threads.map(survey, jobs), strict=True):
            for kind, pairs, prints in found:
                if len(pairs):
                    finds[kind].append((job, pairs, prints))
        winners = {kind: self._winners(found) for kind, found in finds.items()}
        self._room -= sum(len(pairs) for found in winners.values() for _, pairs, _ in found)
        if self._room < 0:
            return False
        groups = [self._gather(kind, found) for kind, found in sorted(winners.items())]
        for group in groups:
            self._remember(group, np.concatenate([prints for _, _, prints in winners[group.kind]]))
        self.stored.append(groups)
        return True

    def _best_binding(self, kind: Kind, prints: Array) -> Array:
        known, bindings = self._known[kind]
        if not len(known):
            return np.zeros(len(prints), np.uint8)
        at = np.minimum(np.searchsorted(known, prints), len(known) - 1)
        return np.where(known[at] == prints, bindings[at], 0)

    def _remember(self, group: Group, prints: Array) -> None:
        known, bindings = self._known[group.kind]
        known, first = np.unique(np.concatenate([prints, known]), return_index=True)
        self._known[group.kind] = known, np.concatenate([group.bindings, bindings])[first]

    @staticmethod
    def _winners(found: list[tuple[Job, Array, Array]]) -> list[tuple[Job, Array, Array]]:
        """The first of each fingerprint, which is the one that binds most tightly."""
        everything = np.concatenate([prints for _, _, prints in found])
        wins = np.zeros(len(everything), bool)
        wins[np.unique(everything, return_index=True)[1]] = True
        masks = np.split(wins, list(itertools.accumulate(len(pairs) for _, pairs, _ in found))[:-1])
        kept = zip(found, masks, strict=True)
        return [(job, pairs[mask], prints[mask]) for (job, pairs, prints), mask in kept if mask.any()]

    def _gather(self, kind: Kind, found: list[tuple[Job, Array, Array]]) -> Group:
        starts = [0, *itertools.accumulate(len(pairs) for _, pairs, _ in found)]
        dtype = {Kind.FLOAT: float, Kind.WIDE: object}.get(kind, np.int64)
        group = Group(
            kind,
            np.empty((len(self.samples), starts[-1]), dtype),
            np.empty(starts[-1], np.uint8),
            np.empty(starts[-1], np.uint8),
            np.empty((3, starts[-1]), np.int32),
            [job for job, _, _ in found],
        )

        def write(index: int) -> None:
            job, pairs, _ = found[index]
            span = slice(starts[index], starts[index + 1])
            if kind is Kind.WIDE and job.right:
                group.values[:, span] = job.exactly(slice(None), pairs).values
            else:
                group.values[:, span] = job.apply(*job.operands(slice(None), pairs)).values
            group.bindings[span] = job.binding
            group.edges[span] = job.edges(pairs)
            group.origins[0, span] = index
            group.origins[1:, span] = np.divmod(pairs, job.width)

        for _ in self.threads.map(write, range(len(found))):
            pass
        return group


def _each(groups: Iterator[Group], operators: Sequence[Operator]) -> Iterator[tuple[Group, Operator]]:
    """Unlike itertools.product, holds one group at a time."""
    return ((group, operator) for group in groups for operator in operators)
