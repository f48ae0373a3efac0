"""Finds a few rules that paint each example's grid into its answer, by covering the changed cells."""

import itertools
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from golf_harness.running.work import Work

from ...synthesis.allowed import Array
from .examples import Example, shape
from .expressions import View, length, program
from .rules import COLOURS, RADIUS, Board, Condition, Phase, Planes, Reach, Rule, having, union

MOST_RULES, MOST_CONDITIONS, FEW_COLOURS = 9, 5, 4
BEAM, SIMULATED = 40, 100
STUDIED_CELLS = 5000
LEAST_PROGRESS = 0.1
"""A rule that mends a smaller share of the wrong cells is taken for an accident."""
_NEAR = range(-RADIUS, RADIUS + 1)
_PLACES: list[tuple[int, int, Reach]] = [
    *((down, right, Reach.CELL) for down in _NEAR for right in _NEAR if down or right),
    *((*step, reach) for step in ((0, 1), (1, 0), (1, 1), (1, -1)) for reach in (Reach.FIRST, Reach.ANY)),
]
_CELLS_SETTLED_IN_A_UNIT, _WORDS_IN_A_UNIT = 2500, 500


def _counts(words: Array) -> Array:
    return np.asarray(np.bitwise_count(words).sum(axis=-1, dtype=np.int64))


@dataclass
class _Learner:
    board: Board
    steady: frozenset[int]
    """The colours that may have a meaning of their own: those of nearly every example, or all of a few."""
    sides: int
    work: Work

    def phases(self, planes: Planes) -> Generator[None, None, list[list[Rule]]]:
        """Returns none unless they mend every cell."""
        phases: list[list[Rule]] = [[]]
        phase_start = planes
        while wrong := self.board.wrong_cells(planes):
            if sum(map(len, phases)) >= MOST_RULES:
                return []
            options = []
            for rule in self._candidates(planes):
                self.work.add(self.board.inside.bit_length() * self.sides / _CELLS_SETTLED_IN_A_UNIT)
                yield None
                joined = self.board.settle([*phases[-1], rule], phase_start, self.sides)
                if settled := joined or self.board.settle([rule], planes, self.sides):
                    mended = wrong - (left := self.board.wrong_cells(settled[0]))
                    worth = (1 + (not left)) * mended / (length(rule) + (60 if joined else 80))
                    if mended > LEAST_PROGRESS * wrong:
                        options.append((worth, rule, bool(joined), settled[0]))
            if not options:
                return []
            _, rule, joins, after = max(options, key=lambda option: option[0])
            if not joins:
                phases.append([])
                phase_start = planes
            phases[-1].append(rule)
            planes = after
        return phases

    def _candidates(self, planes: Planes) -> Iterator[Rule]:
        changing = [frozenset([old]) for old in COLOURS if planes[old] & ~self.board.wanted[old]]
        for old in changing if len(changing) <= FEW_COLOURS else [frozenset().union(*changing)]:
            wrong = union(planes[each] & ~self.board.wanted[each] for each in old)
            palette = frozenset(new for new in COLOURS if wrong & self.board.wanted[new])
            palettes = [frozenset([new]) for new in palette & self.steady]
            for some in palettes + ([palette] if not palette <= self.steady else []):
                if len(some) == 1:
                    yield Rule(old, some, ())
                yield from self._safe_rules(planes, old, some)

    def _conditions(self, old: frozenset[int], palette: frozenset[int]) -> list[Condition]:
        classes: set[frozenset[int] | None] = {frozenset([each]) for each in self.steady}
        classes |= {each for each in (COLOURS, COLOURS - old, COLOURS - {0}, COLOURS - old - palette) if each}
        classes |= {palette | {each} for each in self.steady - old} if len(palette) == 1 else {None}
        return [Condition(0, 1, Reach.EDGE, frozenset())] + [
            Condition(*place, colours)
            for colours in sorted(classes, key=lambda colours: sorted(colours or ()))
            for place in _PLACES
            if place[2] is Reach.CELL or not old & (colours or set())
        ]

    def _safe_rules(self, planes: Planes, old: frozenset[int], palette: frozenset[int]) -> Iterator[Rule]:
        """Those that paint no wrong cell, neither now nor in the answers. Most promising first."""
        board, conditions = self.board, self._conditions(old, palette)
        views = list(itertools.product((planes, board.wanted), palette, range(self.sides)))
        size = board.inside.bit_length() // 64 * 8 + 8

        def words(masks: Iterator[int]) -> Array:
            return np.frombuffer(b"".join(mask.to_bytes(size, "little") for mask in masks), np.uint64)

        table = np.array(
            [
                words(board.holds(each, seen, old, new, turns) for seen, new, turns in views)
                for each in conditions
            ]
        )
        self.work.add(len(conditions) * len(views) / 10 + table.size / _WORDS_IN_A_UNIT)
        good = words(having(planes, old - {new}) & board.wanted[new] for _, new, _ in views)
        bad = words(having(seen, old - {new}) & ~board.wanted[new] for seen, new, _ in views)
        due = good * (np.arange(len(good)) < len(good) // 2)  # a rule must also have a cell to start from
        prior = np.log((_counts(good) + 1) / (_counts(good | bad) + 2))
        picks_colour = [len(palette) == 1 or each.colours is None for each in conditions]
        safe: dict[frozenset[int], int] = {}
        beam: list[frozenset[int]] = [frozenset()]
        for _ in range(MOST_CONDITIONS):
            scored: dict[frozenset[int], tuple[float, float]] = {}
            for chosen in beam:
                where = np.bitwise_and.reduce(table[list(chosen)], initial=~np.uint64(0))
                starts, hits, misses = (
                    _counts(table[:, used] & cells[used])
                    for cells in (where & due, where & good, where & bad)
                    for used in [cells.nonzero()[0]]
                )
                precision = np.log((hits + 1) / (hits + misses + 20))
                helps = (starts > 0) & (misses < _counts(where & bad) + (not chosen))
                for at in (helps & (picks_colour if not chosen else True)).nonzero()[0].tolist():
                    if misses[at]:
                        scored[chosen | {at}] = hits[at] * (precision[at] - prior), precision[at]
                    else:
                        safe[chosen | {at}] = hits[at]
            best = (sorted(scored, key=lambda each: -scored[each][by])[: BEAM // 2] for by in (0, 1))
            beam = list(dict.fromkeys(itertools.chain(*best)))
        for chosen in sorted(safe, key=lambda each: -safe[each] / (len(each) + 4))[:SIMULATED]:
            yield Rule(old, palette, tuple(conditions[at] for at in sorted(chosen)))


def _flooded(planes: Planes, flood: tuple[int, int] | None) -> Planes:
    changed = list(planes)
    if flood:
        changed[flood[1]] |= planes[flood[0]]
        changed[flood[0]] = 0
    return tuple(changed)


def _floods(board: Board) -> list[tuple[int, int]]:
    """Where it is easier to say which cells of a colour stay than which change, as in filling holes."""
    moves = itertools.permutations(COLOURS, 2)
    pairs = [(old, new) for old, new in moves if board.given[old] & board.wanted[new]]
    return pairs if len(pairs) < 4 else []


def _studied(examples: Sequence[Example], cells: int) -> Board:
    spread = sorted(examples, key=lambda example: hash((*map(tuple, example.given),)))
    totals = itertools.accumulate(len(each.given) * len(each.given[0]) for each in spread)
    return Board([each for each, total in zip(spread, totals, strict=True) if total < cells])


def _timed(phases: list[list[Rule]], board: Board, planes: Planes, sides: int) -> list[Phase]:
    """With the passes that each needs, in whole turns. Empty if they leave a cell of this board wrong."""
    timed = []
    for rules in phases:
        if not (settled := board.settle(rules, planes, sides)):
            return []
        planes, passes = settled
        timed.append(Phase(rules, -(-passes // sides) * sides))
    return timed if planes == board.wanted else []


def drafts(name: str, examples: Sequence[Example], work: Work) -> Iterator[str | None]:
    if any(shape(given) != shape(wanted) for given, wanted in examples):
        return
    seen = Counter(c for given, wanted in examples for c in {c for row in given + wanted for c in row})
    steady = frozenset(colour for colour in seen if seen[colour] > 0.7 * len(examples) or len(seen) < 9)
    everything = Board(examples)
    boards = [_studied(examples, STUDIED_CELLS), _studied(examples, 8 * STUDIED_CELLS)]
    for flood, sides in itertools.product([None, *_floods(everything)], (4, 1)):
        for board in boards:
            phases = yield from _Learner(board, steady, sides, work).phases(_flooded(board.given, flood))
            if not any(phases):
                break
            if timed := _timed(phases, everything, _flooded(everything.given, flood), sides):
                if flood:
                    timed.insert(0, Phase([Rule(frozenset(flood[:1]), frozenset(flood[1:]), ())], sides))
                widths = {side for each in examples for side in shape(each.given)[sides == 1 :]}
                yield program(name, timed, View(min(widths) if len(widths) == 1 else None, sides > 1))
                break
