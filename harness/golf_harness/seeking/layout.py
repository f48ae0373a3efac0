"""Reading a text as a tree of values, and writing it back, by a layout that is learnt from examples."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from .blocks import MOST_COUNTS_IN_A_LINE, blocks_of, cut_up
from .trees import Path, Tree, beside, columns, governs, updated

_INTEGER = re.compile(r"0|-?[1-9]\d{0,18}", re.ASCII)
_DECIMAL = re.compile(r"-?(0|[1-9]\d{0,18})(\.\d{1,18})?", re.ASCII)
_DIGITS = re.compile(r"((?:^-)?\d{1,18})", re.ASCII)
_LAST_LINE = re.compile(r"(?i)(0|-1|end|stop|[#*.])( (0|-1))*")
WIDEST_RECORD = 8
"""A line of more tokens of one kind is a list, though all examples have as many."""


@dataclass(frozen=True)
class Token:
    read: Callable[[str], Tree]
    """Raises ValueError or ArithmeticError."""
    write: Callable[[Any], str] = str


WORD, INTEGER = Token(str), Token(int)
DECIMAL = Token(Decimal, "{:f}".format)
EITHER = Token(lambda text: int(text) if _INTEGER.fullmatch(text) else text)


def _numbers_in_a_frame(texts: list[str]) -> Token | None:
    """For dates, times, fractions and padded numbers: `16/03` is the record (16, 3)."""
    splits = [_DIGITS.split(text) for text in texts]
    frame = splits[0][::2]
    if not 1 < len(frame) <= 4 or any(pieces[::2] != frame for pieces in splits):
        return None
    widths = []
    for digits in zip(*(pieces[1::2] for pieces in splits), strict=True):
        lengths = {*map(len, digits)}
        is_padded = len(lengths) == 1 and (len(digits[0]) == 2 or not all(map(_INTEGER.fullmatch, digits)))
        widths.append(lengths.pop() if is_padded else 0)

    def read(text: str) -> Tree:
        return tuple(map(int, _DIGITS.split(text)[1::2]))

    def write(numbers: tuple[int, ...]) -> str:
        return frame[0] + "".join(
            f"{number:0{width}}{after}"
            for number, width, after in zip(numbers, widths, frame[1:], strict=True)
        )

    return Token(read, write) if all(write(read(text)) == text for text in texts) else None


def _token_for(texts: list[str], is_length_counted: bool = False) -> Token:
    is_binary = not "".join(texts).strip("01") and any(
        re.fullmatch(r"(?=....)1*0+1.*", text) for text in texts
    )
    if is_binary or (is_length_counted and max(map(len, texts)) > 2):
        return WORD
    if all(map(_INTEGER.fullmatch, texts)):
        return INTEGER
    if all(map(_DECIMAL.fullmatch, texts)):
        return DECIMAL
    return _numbers_in_a_frame(texts) or (EITHER if any(map(_INTEGER.fullmatch, texts)) else WORD)


@dataclass(frozen=True)
class Line:
    """A record of the tokens of its head, and then of the list of all others if it has a tail."""

    head: tuple[Token, ...]
    tail: Token | None = None
    is_split: bool = True
    """Where spaces are more than separators, the whole line is one word."""

    def read(self, line: str) -> Tree:
        texts = line.split() if self.is_split else [line]
        first, rest = texts[: len(self.head)], texts[len(self.head) :]
        if rest and not self.tail:
            raise ValueError
        values = tuple(token.read(text) for token, text in zip(self.head, first, strict=True))
        return (*values, [*map(self.tail.read, rest)]) if self.tail else values

    @cached_property
    def _is_plain(self) -> bool:
        return not self.tail and all(token.write is str for token in self.head)

    def write(self, values: Tree) -> str:
        if self._is_plain:
            return " ".join(map(str, values))
        texts = [token.write(value) for token, value in zip(self.head, values, strict=False)]
        return " ".join([*texts, *map(self.tail.write, values[-1])] if self.tail else texts)


def _is_counted(trees: list[Tree], path: Path, others: list[Path], size: Callable[[list[str]], int]) -> bool:
    """Whether a token of an earlier line, or of its own, always says this size of a line's tokens."""
    groups = [[*beside(trees, other, path)] for other in others if other < path and governs(other, path)]
    groups.append([(line, line) for _, line in beside(trees, path, path)])
    return any(
        pairs and all(counts.split()[at : at + 1] == [str(size(line.split()))] for counts, line in pairs)
        for pairs in groups
        for at in range(MOST_COUNTS_IN_A_LINE)
    )


def _line_for(trees: list[Tree], path: Path, lines: list[str], others: list[Path]) -> Line:
    if any(" ".join(line.split()) != line.rstrip() for line in lines):
        return Line((WORD,), is_split=False)
    rows = [line.split() for line in lines]
    width, widest = min(map(len, rows)), max(map(len, rows))
    is_uniform = len({bool(_DECIMAL.fullmatch(text)) for row in rows for text in row}) == 1
    if widest > 2 and all(row[:1] == [str(len(row) - 1)] for row in rows):
        head = 1
    elif width < widest:
        mixed = [at for at in range(width) if _token_for([row[at] for row in rows]) is not INTEGER]
        head = 0 if is_uniform or len(mixed) == width > 1 else max(mixed, default=0) + min(width, 1)
    else:
        earlier = [other for other in others if other < path and governs(other, path)]
        is_list = width > WIDEST_RECORD or (width > 1 and earlier and _is_counted(trees, path, earlier, len))
        head = 0 if is_list and is_uniform else width
    tokens = tuple(
        _token_for(
            [row[at] for row in rows],
            _is_counted(trees, path, others, lambda row, at=at: len(row[at])),  # type: ignore[misc]
        )
        for at in range(head)
    )
    rest = [text for row in rows for text in row[head:]]
    return Line(tokens, _token_for(rest) if rest else None)


def _flattened(tree: Tree) -> Iterator[str]:
    for part in tree:
        if isinstance(part, str):
            yield part
        else:
            yield from _flattened(part)


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


class Layout:
    def __init__(self, examples: list[str]) -> None:
        texts = [*map(_lines, examples)]
        self._newline = "\n" if any(text.endswith("\n") for text in examples) else ""
        last = texts[0][-1]
        is_closed = _LAST_LINE.fullmatch(last) and all(lines[1:] and lines[-1] == last for lines in texts)
        is_counted = any(lines[0] == str(len(lines) - 1) for lines in texts)
        self.closing = [last] if is_closed and not is_counted else []
        """The line that ends a list of cases, such as `0 0`."""
        texts = [self._opened(lines) for lines in texts]
        self.blocks = blocks_of(texts)
        trees = [cut_up(self.blocks, lines) for lines in texts]
        found = {field.path: lines for field, lines in columns(trees).items() if field.kind is str}
        self.lines = {path: _line_for(trees, path, lines, [*found]) for path, lines in found.items()}

    def _opened(self, lines: list[str]) -> list[str]:
        return lines[:-1] if lines[-1:] == self.closing else lines

    def read(self, text: str) -> Tree:
        """Raises ValueError for a text that is laid out otherwise."""
        tree = cut_up(self.blocks, self._opened(_lines(text)))
        if any(field.kind is str and field.path not in self.lines for field in columns([tree])):
            raise ValueError
        try:
            for path, line in self.lines.items():
                tree = updated(tree, path, line.read)
            is_faithful = self.write(tree).split() == text.split()
        except ArithmeticError:
            is_faithful = False
        if not is_faithful:
            raise ValueError
        return tree

    def write(self, tree: Tree) -> str:
        for path, line in self.lines.items():
            tree = updated(tree, path, line.write)
        return "\n".join([*_flattened(tree), *self.closing]) + self._newline
