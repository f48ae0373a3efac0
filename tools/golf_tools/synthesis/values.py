"""Expressions over any Python value, built bottom-up from what some names were seen to hold.

One expression is kept for each different row of values. They come in order of effort, which is about their
length, except that a common idiom counts as little as an operator.
"""

import ast
import itertools
import marshal
import operator
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from json import loads
from typing import Any, NamedTuple

from golf_harness.running.interpreters import Version
from golf_harness.running.work import Work

from ..syntax.precedence import B
from ..syntax.splicing import floor_of, join, tightness
from ..trials.recordings import TELLING_ROWS

# Kinds: n a number, i an integer, k a small one, l a flat list or tuple, g a nested one, s text, e a set,
# t an iterator, x a mix. A row is the effort, the kinds that X and Y may have, and forms that use them.
FORMS = [
    (1, "n", "-X"),
    (1, "i", "~X"),
    (1, "n n", "X+Y; X-Y; X*Y; X%Y; X//Y; X<Y"),
    (1, "i i", "X&Y; X|Y; X^Y"),
    (2, "n n", "X==Y; X!=Y; X or Y; X<=Y"),
    (2, "i k", "X>>Y"),
    (3, "n n", "X and Y; X/Y; max(X,Y); min(X,Y)"),
    (3, "n", "abs(X); int(X)"),
    (3, "i", "bin(X); chr(X); X.bit_count(); X.bit_length()"),
    (4, "i", "f'{X:b}'; hex(X); oct(X)"),
    (2, "k", "range(X)"),
    (1, "lgs", "X[0]; X[-1]"),
    (1, "lgs i", "X[Y]"),
    (1, "lgs k", "X*Y"),
    (2, "lgs", "X[::-1]"),
    (2, "lgs i", "X[Y:]; X[:Y]"),
    (3, "lgs i", "X[::Y]"),
    (3, "lgs", "X[:-1]; X[1:-1]; range(len(X)); max(X,key=X.count); min(X,key=X.count)"),
    (1, "lg lg", "X+Y; X<Y"),
    (1, "s s", "X+Y; X<Y"),
    (1, "e e", "X&Y; X-Y; X<Y; X|Y; X^Y"),
    (2, "lgse lgse", "X==Y; X!=Y"),
    (2, "nls lgse", "X in Y"),
    (2, "lgs nls", "X.count(Y); X.index(Y)"),
    (3, "lgs nlgs", "X or Y"),
    (2, "nlgs", "[X]"),
    (3, "nlg", "str(X); '%s'%X"),
    (3, "g", "len(X[0]); {*sum(X,[])}; max(max(X)); len({*str(X)}); X[0][0]; zip(*X[::-1])"),
    (3, "l", "len({*X})"),
    (4, "lg k", "str(Y)in str(X); str(X).count(str(Y))"),
    (1, "x", "X*0; [X]"),
    (2, "x nlx", "X==Y; X!=Y"),
    (2, "lset", "{*X}"),
    (2, "lgset", "[*X]; max(X); min(X)"),
    (2, "lgse", "len(X)"),
    (2, "let", "sum(X); any(X); all(X)"),
    (3, "lgset", "sorted(X)"),
    (3, "le n", "sum(X,Y)"),
    (3, "g lg", "sum(X,Y)"),
    (3, "l", "filter(int,X)"),
    (2, "g", "zip(*X); sum(X,[])"),
    (3, "g", "[*zip(*X)]; map(max,X); map(sum,X); map(any,X); map(min,X); map(max,*X); map(min,*X)"),
    (3, "g", "filter(any,X); max(X,key=any); max(X,key=sum); max(X,key=len); min(X,key=len)"),
    (4, "lg lg", "map(max,X,Y); map(min,X,Y); zip(X,Y); map(sum,zip(X,Y))"),
    (3, "s", "int(X); ord(X); X.split()"),
    (4, "s", "X.upper(); X.lower(); X.strip(); X.title(); X.encode(); map(int,X); map(ord,X)"),
    (3, "s s", "X.find(Y); X.split(Y); X.join(Y); X.strip(Y)"),
    (4, "s sl", "X.translate(Y)"),
    (3, "s nsl", "X%Y"),
    (4, "s k", "f'{X:>{Y}}'; f'{X:^{Y}}'; f'{X:{Y}}'; X.zfill(Y)"),
    (4, "i", "'%c'%X; '%x'%X; '%02d'%X; f'{X:,}'; map(int,str(X)); X.to_bytes()"),
    (4, "s k", "int(X,Y); X.center(Y); X.rjust(Y)"),
    (4, "s lt", "X.join(Y)"),
]
_SINCE = {"to_bytes": (3, 11), "bit_count": (3, 10), "f'": (3, 6), "[*": (3, 5), "{*": (3, 5)}
_COMMUTATIVE = {"X&Y", "X|Y", "X^Y", "X==Y", "X!=Y", "max(X,Y)", "min(X,Y)"}
_LITERALS = {1: [*"0123456789"], 2: ["-1", "[]"], 3: ["-2", "99", "10", "''", "' '"]}
_MOST_ARITHMETIC = 3
"""The effort up to which numbers are combined here, for indices. Longer arithmetic is the kernel's."""
_QUOTED = re.compile(rb"str\((\d)\)")
_LARGEST_ROW, _SMALL, _MOST_TERMS = 40_000, 70, 60_000
_WORK_OF_A_TERM, _WORK_OF_A_NEW_TERM, _BYTES_IN_A_UNIT = 0.03, 0.3, 6000
_ITERATORS = ("zip(", "map(", "filter(", "range(")
_ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.BoolOp)
_ERRORS = (ArithmeticError, LookupError, TypeError, ValueError, AttributeError, MemoryError)
UNKNOWN = object()


class Term(NamedTuple):
    text: bytes
    binding: int
    values: tuple[Any, ...]
    kinds: str
    key: bytes
    function: Callable[..., Any] | None
    operands: tuple[Any, ...]
    """The terms that `function` takes. Of a leaf, its values on every row."""

    @property
    def everywhere(self) -> tuple[Any, ...] | None:
        """Its values on every row, where `values` has just the first few. None if it raises on one."""
        if not self.function:
            return self.operands
        try:
            return tuple(map(self.function, *(operand.everywhere for operand in self.operands)))
        except _ERRORS:
            return None

    @property
    def family(self) -> str:
        return self.kinds[0].replace("t", "l")

    def within(self, floor: int) -> bytes:
        return self.text if self.binding >= floor else b"(" + self.text + b")"


class _Form(NamedTuple):
    effort: int
    kinds: list[str]
    function: Callable[..., Any]
    pieces: list[bytes]
    """Text, and the name of an operand, in turns."""
    length: int
    """Without the operands."""
    floors: dict[bytes, int]
    binding: int
    is_lazy: bool
    is_commutative: bool
    is_arithmetic: bool


@lru_cache(4096)
def value_of(text: str) -> Any:
    """From the probe's spelling, which a program may have forged. An iterator comes back as a list."""
    text = text.removeprefix("iter(").removesuffix(")") if text.startswith("iter(") else text
    try:
        if text.startswith("range("):
            numbers = range(*ast.literal_eval(text[5:]))
            return list(numbers) if len(numbers) < 1000 else UNKNOWN
        return (
            loads(text) if text[:1] == "[" and not text.strip("[], 0123456789-") else ast.literal_eval(text)
        )
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError, OverflowError):
        return UNKNOWN


@cache
def _forms(version: Version) -> list[_Form]:
    forms = []
    for effort, kinds, texts in FORMS:
        for text in texts.split("; "):
            if any(word in text and version < since for word, since in _SINCE.items()):
                continue
            tree, is_lazy = ast.parse(text, mode="eval").body, text.startswith(_ITERATORS)
            floors = {
                child.id.encode(): floor_of(child, node)
                for node in ast.walk(tree)
                for child in ast.iter_child_nodes(node)
                if isinstance(child, ast.Name)
            }
            body = f"[*{text}]" if is_lazy else text
            if "k" in kinds:  # an operand may be small on the first rows only
                body = f"({body}) if abs({'XY'[kinds.split().index('k')]}) < 999 else 1 // 0"
            function = eval(f"lambda {'X,Y' if 'Y' in text else 'X'}:{body}")
            pieces = [piece.strip() for piece in re.split(b"([XY])", text.encode())]
            forms.append(
                _Form(
                    effort,
                    kinds.split(),
                    function,
                    pieces,
                    sum(map(len, pieces[::2])) - 3 * text.count("str(Y)"),
                    floors,
                    tightness(tree),
                    is_lazy,
                    text in _COMMUTATIVE,
                    set(kinds) <= set("nik ") and isinstance(tree, _ARITHMETIC),
                )
            )
    return forms


def kinds_of(values: Sequence[Any]) -> str:
    """Empty for a row that no form takes."""
    types = set(map(type, values))
    if types <= {int, bool}:
        largest = max(map(abs, values))
        return "nik" if largest < _SMALL else "ni" if largest < 1 << 200 else ""
    if types <= {list, tuple}:
        is_nested = any(value and type(value[0]) in (list, tuple) for value in values)
        return "g" if is_nested else "l"
    if types <= {int, bool, float}:
        return "n"
    if len(types) > 1:
        return "x" if types <= {int, bool, list, tuple} else ""
    return {"str": "s", "set": "e", "bytes": "l"}.get(types.pop().__name__, "")


def recorded(text: bytes, binding: int, spellings: Sequence[str | None]) -> Term | None:
    """From what the probe saw."""
    texts = [os.fsdecode(each or "<>") for each in spellings]  # from Python 2 they come as bytes
    values, is_lazy = tuple(map(value_of, texts)), any(each.startswith("iter(") for each in texts)
    return None if any(value is UNKNOWN for value in values) else term_of(text, binding, values, is_lazy)


def term_of(text: bytes, binding: int, values: tuple[Any, ...], is_lazy: bool = False) -> Term | None:
    try:
        key = marshal.dumps(values[:TELLING_ROWS], 2) + (b"t" if is_lazy else b"")
    except ValueError:
        return None
    if not (kinds := "t" if is_lazy else kinds_of(values)) or len(key) > _LARGEST_ROW:
        return None
    return Term(text, binding, values[:TELLING_ROWS], kinds, key, None, values)


class TermBank:
    def __init__(self, leaves: Sequence[tuple[int, Term]], rows: int, version: Version, work: Work) -> None:
        """Each leaf has its effort."""
        self._forms, self._work = _forms(version), work
        self._leaves = [*leaves]
        for effort, texts in _LITERALS.items():
            terms = (
                term_of(text.encode(), B.UNARY if "-" in text else B.ATOM, (value_of(text),) * rows)
                for text in texts
            )
            self._leaves += [(effort, term) for term in terms if term]
        self.numbers: list[Term] = []
        """Those so far that are no arithmetic."""
        self._shortest: dict[bytes, int] = {}
        self._by_kind: dict[tuple[int, str], list[Term]] = defaultdict(list)

    def _operands(self, effort: int, kinds: str) -> list[Term]:
        return [term for kind in kinds for term in self._by_kind.get((effort, kind), ())]

    def _is_news(self, term: Term, effort: int) -> bool:
        known = self._shortest.get(term.key)
        if known is None and len(self._shortest) < _MOST_TERMS:
            self._shortest[term.key] = len(term.text)
            for kind in term.kinds:
                self._by_kind[effort, kind].append(term)
        elif known is not None and len(term.text) < known:
            self._shortest[term.key] = len(term.text)
        return known is None or len(term.text) < known

    def of_effort(self, effort: int, longest: int) -> Iterator[Term | None]:
        """Ask for each effort in turn, from 1. None comes often, so that the caller can stop."""
        leaves = [term for own, term in self._leaves if own == effort and self._is_news(term, effort)]
        self.numbers += [term for term in leaves if term.family == "n"]
        yield from leaves
        for form in self._forms:
            if form.is_arithmetic and effort > _MOST_ARITHMETIC:
                continue
            rest = effort - form.effort
            splits = (
                [(rest,)] if len(form.kinds) == 1 else [(first, rest - first) for first in range(1, rest)]
            )
            room = longest - form.length
            for efforts in splits:
                if form.is_commutative and efforts[0] < efforts[-1]:
                    continue
                pools = [
                    [term for term in self._operands(*pair) if len(term.text) <= room]
                    for pair in zip(efforts, form.kinds, strict=True)
                ]
                for count, operands in enumerate(itertools.product(*pools)):
                    if not count % 50:
                        yield None
                    if (term := self._made(form, operands, longest)) and self._is_news(term, effort):
                        if term.family == "n" and not form.is_arithmetic:
                            self.numbers.append(term)
                        yield term

    def _made(self, form: _Form, operands: tuple[Term, ...], longest: int) -> Term | None:
        least = form.length + len(operands[0].text) + (len(operands[1].text) if operands[1:] else 0)
        self._work.add(_WORK_OF_A_TERM)
        if least > longest:
            return None
        self._work.add(_WORK_OF_A_TERM + len(operands[0].key) / _BYTES_IN_A_UNIT)
        try:
            values = tuple(map(form.function, *map(_VALUES, operands)))
            key = marshal.dumps(values, 2)
        except _ERRORS:
            return None
        if least >= self._shortest.get(key + b"t" if form.is_lazy else key, longest + 1):
            return None
        self._work.add(_WORK_OF_A_NEW_TERM + 2 * len(key) / _BYTES_IN_A_UNIT)
        text = b""
        for at, piece in enumerate(form.pieces):
            text = join(text, operands[piece == b"Y"].within(form.floors[piece]) if at % 2 else piece)
        kinds = "t" if form.is_lazy else kinds_of(values)
        text = _QUOTED.sub(rb"'\1'", text) if b"str(" in text else text
        key += b"t" if form.is_lazy else b""
        is_usable = kinds and len(key) < _LARGEST_ROW
        return Term(text, form.binding, values, kinds, key, form.function, operands) if is_usable else None


_VALUES = operator.attrgetter("values")
