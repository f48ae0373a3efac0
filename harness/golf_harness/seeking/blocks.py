"""How the lines of some texts fall into blocks: single lines, counted rows, and repeated cases."""

import contextlib
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from .trees import Tree, columns

Lines = list[str]
MOST_BLOCKS, MOST_TRIED = 8, 100
MOST_COUNTS_IN_A_LINE = 5
_LONE_TEXT_DISCOUNT = 1.6
_COUNT = re.compile(r"\d{1,7}", re.ASCII)


@lru_cache(1 << 12)
def _pattern(line: str) -> str:
    """A letter for each token: whether it is a number or a word."""
    return "".join("n" if re.fullmatch(r"-?\d+(\.\d+)?", token) else "w" for token in line.split())


@dataclass(frozen=True)
class Block:
    """One line."""

    cost: ClassVar[float] = 1
    """The cheapest blocks that fit all texts are taken. These costs rank them by how much they assume."""

    def take(self, lines: Lines, at: int, taken: Sequence[Tree]) -> tuple[Tree, int]:
        """Its lines, and where they end. Raises ValueError if they are not there."""
        if at >= len(lines):
            raise ValueError
        return lines[at], at + 1


@dataclass(frozen=True)
class Counted(Block):
    """As many rows as a token of an earlier line says, plus an offset: a tree has one edge fewer."""

    block: int
    token: int
    offset: int

    def take(self, lines: Lines, at: int, taken: Sequence[Tree]) -> tuple[Tree, int]:
        count = "".join(taken[self.block].split()[self.token : self.token + 1])
        if not (_COUNT.fullmatch(count) and at <= (end := at + int(count) + self.offset) <= len(lines)):
            raise ValueError
        return lines[at:end], end


@dataclass(frozen=True)
class Alike(Block):
    """Rows for as long as they look like the first."""

    cost = 4.5

    def take(self, lines: Lines, at: int, taken: Sequence[Tree]) -> tuple[Tree, int]:
        first = _pattern(super().take(lines, at, taken)[0])
        rows = [*itertools.takewhile(lambda line: _pattern(line) == first, lines[at:])]
        return rows, at + len(rows)


@dataclass(frozen=True)
class Rest(Block):
    """Rows to the end, whatever they hold."""

    cost = 7

    def take(self, lines: Lines, at: int, taken: Sequence[Tree]) -> tuple[Tree, int]:
        return lines[at:], len(lines)


@dataclass(frozen=True)
class Repeated(Block):
    """Cases to the end, each of several blocks."""

    body: tuple[Block, ...]

    def take(self, lines: Lines, at: int, taken: Sequence[Tree]) -> tuple[Tree, int]:
        cases = []
        while at < len(lines):
            case, at = _take_all(self.body, lines, at)
            cases.append(case)
        return cases, at


Blocks = tuple[Block, ...]


def _take_all(blocks: Blocks, lines: Lines, at: int) -> tuple[Tree, int]:
    taken: list[Tree] = []
    for block in blocks:
        part, at = block.take(lines, at, taken)
        taken.append(part)
    return tuple(taken), at


def cut_up(blocks: Blocks, lines: Lines) -> Tree:
    """A tree whose leaves are the lines. Raises ValueError unless the blocks take them all."""
    tree, end = _take_all(blocks, lines, 0)
    if end < len(lines):
        raise ValueError
    return tree


def _beginnings(texts: list[Lines]) -> Iterator[Blocks]:
    """The runs of blocks that all texts may begin with, shortest first."""
    waiting: list[tuple[Blocks, list[tuple[Tree, int]]]] = [((), [((), 0) for _ in texts])]
    for blocks, states in itertools.islice(waiting, MOST_TRIED):
        yield blocks
        counted = [
            Counted(at, token, offset)
            for offset in (0, -1)
            for at, block in enumerate(blocks)
            if type(block) is Block
            for token in range(MOST_COUNTS_IN_A_LINE)
        ]
        ends_of_rows = []
        # Of two counts that would do, the first that is not yet used is meant.
        for block in [Block(), *sorted(counted, key=blocks.__contains__), Alike()]:
            with contextlib.suppress(ValueError):
                steps = [
                    block.take(lines, at, taken) for lines, (taken, at) in zip(texts, states, strict=True)
                ]
                ends = [end for _, end in steps]
                if type(block) is not Block:
                    if ends in ends_of_rows or max(len(rows) for rows, _ in steps) < 2:
                        continue
                    ends_of_rows.append(ends)
                if len(blocks) < MOST_BLOCKS:
                    later = [
                        ((*taken, part), end) for (taken, _), (part, end) in zip(states, steps, strict=True)
                    ]
                    waiting.append(((*blocks, block), later))


def _candidates(texts: list[Lines]) -> Iterator[tuple[float, Blocks]]:
    for blocks in _beginnings(texts):
        for whole in (blocks, (*blocks, Rest())):
            # One text cannot show that its count of lines is fixed.
            discount = _LONE_TEXT_DISCOUNT if len(texts) == 1 and Alike() in whole else 0
            yield sum(block.cost for block in whole) - discount, whole
    for header in ((), (Block(),)):
        is_counted = header and all(_COUNT.fullmatch(lines[0]) for lines in texts if lines)
        for body in _beginnings([lines[len(header) :] for lines in texts]):
            if len(body) > 1 and Alike() not in body:
                yield len(body) + (1.5 if is_counted else 3.5), (*header, Repeated(body))


def _are_cases_sound(blocks: Blocks, trees: list[Tree]) -> bool:
    """There must be several in some text, and as many as a lone number above them says."""
    if not (blocks and isinstance(blocks[-1], Repeated)):
        return True
    counts = [(tree[0], len(tree[-1])) for tree in trees if blocks[1:] and _COUNT.fullmatch(tree[0])]
    return max(len(tree[-1]) for tree in trees) > 1 and all(int(said) == count for said, count in counts)


def _unlikeness(trees: list[Tree]) -> float:
    """Lines that play one part should hold the same kinds of token, and best as many."""
    total = 0.0
    for field, lines in columns(trees).items():
        if field.kind is str:
            patterns = {*map(_pattern, lines)}
            total += 0.75 * (len(patterns) > 1) + 2 * (len({pattern[:1] for pattern in patterns}) > 1)
    return total


def blocks_of(texts: list[Lines]) -> Blocks:
    least = math.inf
    best: Blocks = (Rest(),)
    for cost, blocks in sorted(_candidates(texts), key=lambda each: each[0]):
        if cost >= least:
            break
        with contextlib.suppress(ValueError):
            trees = [cut_up(blocks, lines) for lines in texts]
            if _are_cases_sound(blocks, trees) and (cost := cost + _unlikeness(trees)) < least:
                least, best = cost, blocks
    return best
