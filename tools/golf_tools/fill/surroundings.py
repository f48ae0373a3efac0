"""The arithmetic around the holes, taken as one hole whose skeleton is known."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from golf_harness.running.syntax import parse_quietly

from ..syntax.trees import parents_of, walk
from ..synthesis.skeletons import OPERATORS, TABLE, Skeleton
from .template import Template


class Surrounding(NamedTuple):
    template: Template
    """With one hole, in place of the whole expression."""
    skeleton: Skeleton
    terminals: list[str]
    order: list[int]
    """For each of the user's holes, its place among the constants and then the table."""
    is_text: bool = False


def _is_lookup(node: Any, table: ast.AST) -> bool:
    match node:
        case ast.Subscript(value, index) if not isinstance(index, ast.Slice):
            return value is table
        case ast.Call(ast.Attribute(value, "find" | "index"), [_]):
            return value is table
    return False


class _Reader:
    def __init__(self, template: Template) -> None:
        self.template = template
        source = bytearray(template.source)
        for hole in template.holes:
            source[hole.start : hole.start + 2] = b"()"
        self.tree = parse_quietly(bytes(source))
        bom = 3 * source.startswith(b"\xef\xbb\xbf")
        self._lines = [bom, *itertools.accumulate(map(len, source.splitlines(True)))]
        tuples = {
            self.span(node)[0]: node
            for node in walk(self.tree)
            if isinstance(node, ast.Tuple) and not node.elts
        }
        self.holes: list[ast.AST] = [tuples[hole.start] for hole in template.holes]

    def span(self, node: Any) -> tuple[int, int]:
        return self._lines[node.lineno - 1] + node.col_offset, self._lines[
            node.end_lineno - 1
        ] + node.end_col_offset

    def read(self, outer: ast.AST) -> Iterator[Surrounding]:
        terminals: list[str] = []
        tables = [hole for hole in self.holes if any(_is_lookup(node, hole) for node in walk(outer))]
        constants = [hole for hole in self.holes if hole not in tables]
        last: list[str] = []

        def text_of(node: Any) -> str:
            return f"({self.template.source[slice(*self.span(node))].decode()})"

        def rewritten(node: Any) -> ast.expr:
            if node in constants:
                return ast.Name(f"C{constants.index(node)}")
            if not set(self.holes) & set(walk(node)):
                if isinstance(node, ast.Constant) and type(node.value) is int:
                    return node
                terminals.append(text_of(node))
                return ast.Name(f"X{len(terminals) - 1}")
            match node:
                case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                    return ast.BinOp(rewritten(left), operator, rewritten(right))
                case ast.UnaryOp(operator, operand) if type(operator) in OPERATORS:
                    return ast.UnaryOp(operator, rewritten(operand))
                case ast.Compare(left, [operator], [right]) if type(operator) in OPERATORS:
                    return ast.Compare(rewritten(left), [operator], [rewritten(right)])
                case ast.Subscript(value, index) if [value] == tables:
                    return ast.Subscript(ast.Name(TABLE), rewritten(index))
                case ast.Call(ast.Attribute(value), [key]) if [value] == tables and not constants:
                    last.append(f'int.from_bytes({text_of(key)}.encode(),"big")')
                    return ast.Call(ast.Name(TABLE), [], [])
            raise LookupError

        try:
            skeleton = Skeleton(ast.unparse(rewritten(outer)))
        except LookupError:
            return
        # The table's entries are worked out apart from its index.
        if (
            isinstance(skeleton.lookup, ast.Subscript)
            and Skeleton(ast.unparse(skeleton.lookup)).constants < skeleton.constants
        ):
            return
        (start, end), source = self.span(outer), self.template.source
        order = [(constants + tables).index(hole) for hole in self.holes]
        for stand_in in (b"(??)", b" chr(??)") if skeleton.lookup is skeleton.tree else (b"(??)",):
            whole = Template(source[:start] + stand_in + source[end:], self.template.name)
            yield Surrounding(whole, skeleton, terminals + last, order, b"chr" in stand_in)


def surroundings(template: Template) -> list[Surrounding]:
    """The widest first. There is none for a source that this Python cannot read."""
    found: list[Surrounding] = []
    try:
        reader = _Reader(template)
        parents = parents_of(reader.tree)
        node = reader.holes[0]
        while isinstance(node := parents[node], ast.expr):
            if set(reader.holes) <= set(walk(node)):
                found[:0] = list(reader.read(node))
    except (SyntaxError, ValueError, KeyError, RecursionError):
        return []
    return found
