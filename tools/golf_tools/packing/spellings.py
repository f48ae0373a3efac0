"""Other ways to write parts of a program that mean just the same, and may compress better."""

import ast
import itertools
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ..analysis.facts import Facts
from ..analysis.kinds import INTEGERS, NUMBERS
from ..syntax.precedence import binding_of
from ..syntax.splicing import tightness
from ..syntax.trees import walk
from .recoding import Respelling

_MIRRORS = {b"<": b">", b">": b"<", b"<=": b">=", b">=": b"<="} | {
    symbol: symbol for symbol in b"== != * + & | ^".split()
}
_PLAIN_STRING = re.compile(rb"""([bfr]*)(['"])([^'"]*)\2""")
_PLAIN_MODULES = {"functools", "itertools", "math", "os", "re", "string", "sys"}
_ONLY_FOR_NUMBERS = {ast.FloorDiv, ast.Div, ast.Pow, ast.LShift, ast.RShift, ast.Invert, ast.USub}
_OTHER = {b"'": b'"', b'"': b"'", b"(": b"[", b")": b"]", b"[": b"(", b"]": b")"}


class _Speller:
    def __init__(self, source: bytes, facts: Facts) -> None:
        self._source, self._facts = source, facts
        self._lines = [0, 0, *(match.end() for match in re.finditer(rb"\n", source))]

    def _stretch(self, node: Any) -> range:
        return range(
            self._lines[node.lineno] + node.col_offset, self._lines[node.end_lineno] + node.end_col_offset
        )

    def _indent(self, node: Any) -> bytes:
        line = self._source[self._lines[node.lineno] : self._stretch(node).start]
        return line[: len(line) - len(line.lstrip())]

    def layouts(self, owner: ast.AST, block: list[ast.stmt]) -> Iterator[Respelling]:
        """A line break for a semicolon, or after a colon, and the other way round."""
        source, stretches = self._source, [*map(self._stretch, block)]
        header_end = len(source[: stretches[0].start].rstrip())
        is_inline = 0 < header_end == stretches[0].start
        is_simple = [not (hasattr(each, "body") or hasattr(each, "cases")) for each in block]
        if isinstance(owner, ast.stmt | ast.ExceptHandler) and all(is_simple):
            separator = b"\n" + self._indent(owner) + b" " if is_inline else b";"
            pieces: list[bytes | range] = [piece for each in stretches for piece in (separator, each)]
            yield Respelling(
                range(header_end, stretches[-1].stop), pieces[not is_inline :], f"block {is_inline}"
            )
        for at, (first, second) in enumerate(() if is_inline else itertools.pairwise(stretches)):
            if is_simple[at] and is_simple[at + 1]:
                is_joined = source[first.stop : second.start] == b";"
                separator = b"\n" + self._indent(block[at]) if is_joined else b";"
                yield Respelling(range(first.stop, second.start), [separator], f"block {is_joined}")

    def _operator(self, left: ast.expr, right: ast.expr) -> range:
        end, start = self._stretch(left).stop, self._stretch(right).start
        between = self._source[end:start]
        return range(start - len(between.lstrip(b")")), end + len(between.rstrip(b"(")))

    def _turned(self, node: ast.expr, left: ast.expr, right: ast.expr) -> Iterator[Respelling]:
        whole, operator = self._stretch(node), self._operator(left, right)
        symbol = self._source[operator.start : operator.stop]
        keeps_grouping = operator.start > self._stretch(left).stop or tightness(left) > binding_of(node)
        if symbol in _MIRRORS and keeps_grouping and self._facts.can_swap(left, right):
            pieces = range(operator.stop, whole.stop), _MIRRORS[symbol], range(whole.start, operator.start)
            yield Respelling(whole, pieces, symbol.decode())

    def _reordered(self, node: ast.BinOp) -> Iterator[Respelling]:
        """`a+b-c` as `a-c+b`. Floats would round another way."""
        inner, facts, whole = node.left, self._facts, self._stretch(node)
        if not isinstance(inner, ast.BinOp) or self._stretch(inner).start != whole.start:
            return
        operators, terms = {type(node.op), type(inner.op)}, (inner.left, inner.right, node.right)
        is_run = operators <= {ast.Add, ast.Sub} or operators == {ast.Mult}
        if is_run and all(facts.type_of(term) in INTEGERS for term in terms) and facts.can_swap(*terms[1:]):
            second, third = (
                self._operator(inner.left, inner.right).start,
                self._operator(inner, node.right).start,
            )
            pieces = range(whole.start, second), range(third, whole.stop), range(second, third)
            yield Respelling(whole, pieces, "run")

    def _enclosed(self, node: ast.expr, skipped: int) -> Respelling:
        """Between the other kind of quotes or brackets."""
        whole = self._stretch(node)
        first, last = whole.start + skipped, whole.stop - 1
        opener, closer = (_OTHER[self._source[at : at + 1]] for at in (first, last))
        return Respelling(
            whole, (range(whole.start, first), opener, range(first + 1, last), closer), opener.decode()
        )

    def expressions(self, node: ast.expr) -> Iterator[Respelling]:
        facts, whole = self._facts, self._stretch(node)
        if isinstance(node, ast.BinOp):
            yield from self._reordered(node)
        match node:
            case ast.Compare(left, [_], [right]) | ast.BinOp(left, ast.Mult(), right) if (
                self._has_plain_operators
            ):
                yield from self._turned(node, left, right)
            case ast.BinOp(left, _, right) if self._has_plain_operators:
                if self._takes_numbers(node):
                    yield from self._turned(node, left, right)
            case ast.Constant(str() | bytes()) | ast.JoinedStr():
                if string := _PLAIN_STRING.fullmatch(self._source, whole.start, whole.stop):
                    yield self._enclosed(node, len(string[1]))
            case ast.Tuple([first, _, *_]) | ast.List([first, _, *_]):
                is_iterated = getattr(facts.parents[node], "iter", None) is node
                if is_iterated and self._stretch(first).start == whole.start + 1 and self._is_enclosed(node):
                    yield self._enclosed(node, 0)

    def _takes_numbers(self, node: ast.BinOp) -> bool:
        """Lists, sets and dicts keep the order of their operands, but none of them goes with a number."""
        facts, operands = self._facts, (node.left, node.right)
        operators = {type(getattr(each, "op", None)) for each in (*operands, facts.parents[node])}
        only_for_numbers = (
            {*_ONLY_FOR_NUMBERS, ast.Sub} if isinstance(node.op, ast.Add) else _ONLY_FOR_NUMBERS
        )
        return bool(operators & only_for_numbers) or any(facts.type_of(each) in NUMBERS for each in operands)

    def _is_enclosed(self, node: ast.Tuple | ast.List) -> bool:
        """Unlike `(a),(b)`, whose brackets are its items'."""
        return self._source[self._stretch(node.elts[0]).stop] == ord(",")

    @cached_property
    def _has_plain_operators(self) -> bool:
        """A library's `*` may mind the order, as that of matrices does."""
        facts = self._facts
        modules = {each.name for node in facts.of_type(ast.Import) for each in node.names}
        modules |= {node.module or "." for node in facts.of_type(ast.ImportFrom)}
        return not facts.has_hooks and modules <= _PLAIN_MODULES


def respellings(source: bytes, facts: Facts) -> list[Respelling]:
    """`source` has no comments or needless spaces, and the facts are those of its own tree."""
    speller, found = _Speller(source, facts), list[Respelling]()
    nodes = [*walk(facts.tree)]
    for node in nodes:
        for block in (getattr(node, field, None) for field in ("body", "orelse", "finalbody")):
            if block and isinstance(block, list):
                found += speller.layouts(node, block)
    in_strings = {inner for node in facts.of_type(ast.JoinedStr) for inner in walk(*node.values)}
    for node in nodes:
        if isinstance(node, ast.expr) and node not in in_strings and not facts.is_fixed_syntax(node):
            found += speller.expressions(node)
    return sorted(found, key=lambda each: (each.stretch.start, -each.stretch.stop))
