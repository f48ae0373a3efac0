"""A program with holes. It is read by tokens, so that it may be Python 2 or newer than the Python in use."""

import keyword
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from golf_harness import ProblemError

from ..syntax.precedence import Binding, operand_floors
from ..syntax.tokens import tokens_in
from ..synthesis.kernel.operators import BINDINGS
from ..synthesis.search import Place

_ASSOCIATIVE = ("+", "&", "|", "^", "and", "or")
_ENDS_A_CONDITION = (":", "else", "for", "if", ")", "]", "}")


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int

    @property
    def ends_a_value(self) -> bool:
        return self.kind in ("string", "number", "name", "hole") or self.text in (")", "]", "}")


_NOTHING = _Token("sign", "\n", -1, -1)


@dataclass(frozen=True)
class Hole:
    start: int
    line: int
    column: int
    place: Place


class Template:
    def __init__(self, source: bytes, name: str, python2: bool = False, original: str | None = None) -> None:
        """`original` is an expression that works in the one hole."""
        self.source, self.name, self.original = source, name, original
        tokens = [_NOTHING, _NOTHING, *_tokens(source, python2), _NOTHING]
        self.holes = [
            self._hole(*tokens[at - 2 : at + 2]) for at, token in enumerate(tokens) if token.kind == "hole"
        ]
        if not self.holes:
            is_quoted = any(token.kind == "string" and "??" in token.text for token in tokens)
            hint = (
                ". Within a string it is text: for a table, write ??[i] without quotes" if is_quoted else ""
            )
            raise ProblemError(f"{name}: there is no ?? to fill, outside strings and comments{hint}")
        tokens += _tokens((original or "").encode(), python2)
        words = [token.text for token in tokens if token.kind == "name"]
        self.strings = [token.text for token in tokens if token.kind == "string" and token.text.isascii()]
        # exec("a,b=...") makes variables that only a string names.
        words += re.findall(r"\b[A-Za-z_]\b", " ".join(t.text for t in tokens if t.kind == "string"))
        self.names = [word for word in dict.fromkeys(words) if word.isascii()]
        self.numbers = [
            int(t.text) for t in tokens if t.kind == "number" and re.fullmatch(r"\d{1,18}", t.text)
        ]
        self.numbers += [len(token.text) - 2 for token in tokens if token.kind == "string"]

    def _hole(self, earlier: _Token, before: _Token, hole: _Token, after: _Token) -> Hole:
        line = self.source.count(b"\n", 0, hole.start) + 1
        column = hole.start - self.source.rfind(b"\n", 0, hole.start)
        if before.ends_a_value or after.kind in ("string", "number", "name", "hole") or before.text == ".":
            raise ProblemError(
                f"{self.name}:{line}:{column}: ?? stands for a whole expression, so it needs an operator "
                "between it and its neighbour"
            )
        follows_keyword = before.kind == "keyword" and before.end == hole.start
        precedes_keyword = after.kind == "keyword" and after.start == hole.end
        is_condition = before.text in ("if", "elif", "while", "not") and after.text in _ENDS_A_CONDITION
        floor = max(_floor_after(earlier, before), _floor_before(after))
        return Hole(hole.start, line, column, Place(floor, follows_keyword, precedes_keyword, is_condition))

    def with_texts(self, texts: Sequence[str]) -> bytes:
        """Everything but the holes stays byte for byte."""
        pieces, at = [], 0
        for hole, text in zip(self.holes, texts, strict=True):
            pieces += [self.source[at : hole.start], hole.place.spell(text).encode()]
            at = hole.start + 2
        return b"".join([*pieces, self.source[at:]])


def places_of(text: str, source: bytes, python2: bool) -> list[tuple[int, int]]:
    """Where its tokens stand in the source, however they are spaced."""
    tokens, wanted = (
        _tokens(source, python2),
        [token.text for token in _tokens(text.strip().encode(), python2)],
    )
    runs = (tokens[at : at + len(wanted)] for at in range(len(tokens)))
    return [(run[0].start, run[-1].end) for run in runs if wanted and [each.text for each in run] == wanted]


def _tokens(source: bytes, python2: bool) -> list[_Token]:
    keywords = {*keyword.kwlist, *(("print", "exec") if python2 else ())} - {"True", "False", "None"}
    tokens, depth = [], 0
    for match in tokens_in(source):
        kind, text = match.lastgroup or "", match[0].decode("latin-1")
        depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
        if kind != "comment" and not (depth > 0 and kind == "newline"):
            tokens.append(_Token("keyword" if text in keywords else kind, text, *match.span()))
    return tokens


def _floor_after(earlier: _Token, before: _Token) -> int:
    if before.text in ("-", "+", "~") and not earlier.ends_a_value:
        return Binding.UNARY
    if before.text in ("in", "is") or (earlier.text, before.text) == ("is", "not"):
        return Binding.BIT_OR
    if binding := BINDINGS.get(before.text):
        # `a+b-c` means what `a+(b-c)` does.
        return binding if before.text in _ASSOCIATIVE else operand_floors(binding)[1]
    return Binding.NOT if before.text == "not" else Binding.ANY


def _floor_before(after: _Token) -> int:
    if after.text in (".", "[", "("):
        return Binding.ATOM
    if after.text in ("in", "is", "not"):
        return Binding.BIT_OR
    return operand_floors(BINDINGS[after.text])[0] if after.text in BINDINGS else Binding.ANY
