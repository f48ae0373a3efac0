"""Changing a program's text in place, which is many times quicker than printing a changed tree."""

import ast
import re
from typing import Any, NamedTuple

from .precedence import B, binding_of, operand_floors
from .trees import children

_WORDY = frozenset(
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_" + bytes(range(128, 256))
)
_ENDS_IN_NUMBER = re.compile(rb"(?<!\w)\d+\Z")
_KEYWORD = re.compile(rb"(?:and|else|for|i[fns]|not|or)\b")
_LOOSE: dict[type, int] = {
    ast.Lambda: B.ANY,
    ast.NamedExpr: B.BRACKETED,
    ast.Yield: B.YIELD,
    ast.Starred: B.ANY,
}
_CONTEXT = (24, 12, 6, 3, 1, 0)
Change = tuple[int, int, bytes]
"""A start, an end, and the text that takes their place."""


def join(left: bytes, right: bytes) -> bytes:
    """With a space only where two words would run together."""
    if left[-1:] == b" " and left[-2:-1] not in b"\n ":
        left = left[:-1]
    if right[:1] == b" " and left[-1:] not in b"\n ":
        right = right[1:]
    if left and right and left[-1] in _WORDY and right[0] in _WORDY:
        is_number = left[-1] < 58 and _KEYWORD.match(right) and _ENDS_IN_NUMBER.search(left[-12:])
        if not is_number or (left[-1] == 48 and right[0] == 111):  # 0or would begin an octal number
            return left + b" " + right
    return left + right


def splice(source: bytes, start: int, end: int, text: bytes) -> bytes:
    return join(join(source[:start], text), source[end:]) if text else join(source[:start], source[end:])


def spliced(source: bytes, changes: list[Change]) -> bytes:
    """Of two changes that overlap, only the later is made."""
    reached = len(source) + 1
    for start, end, text in sorted(changes, reverse=True):
        if end <= reached:
            source, reached = splice(source, start, end, text), start
    return source


def difference(before: bytes, after: bytes) -> Change:
    """The one splice that turns `before` into `after`."""
    most = min(len(before), len(after))

    def alike(one: bytes, other: bytes, order: Any) -> int:
        return len(one) - ((int.from_bytes(one, order) ^ int.from_bytes(other, order)).bit_length() + 7) // 8

    start = alike(before[:most], after[:most], "big")
    room = most - start
    tail = alike(before[len(before) - room :], after[len(after) - room :], "little")
    return start, len(before) - tail, after[start : len(after) - tail]


def rebased(before: bytes, after: bytes, onto: bytes) -> bytes | None:
    """`onto`, changed as `before` was to give `after`. None where the place is gone or unclear."""
    start, end, text = difference(before, after)
    for width in _CONTEXT:
        head, tail = before[max(0, start - width) : start], before[end : end + width]
        for left, right in ((head, tail), (head, b""), (b"", tail)):
            if (place := left + before[start:end] + right) and onto.count(place) == 1:
                return onto.replace(place, left + text + right)
    return None


def tightness(node: ast.AST) -> int:
    """Of an expression as it is printed, its own brackets apart."""
    return _LOOSE.get(type(node)) or (B.BRACKETED if type(node) is ast.NamedExpr else binding_of(node))


def floor_of(node: ast.AST, parent: Any) -> int:
    """How tightly an expression in this node's place must bind, to go without brackets."""
    match parent:
        case ast.BinOp() | ast.Compare():
            return operand_floors(binding_of(parent))[node is not parent.left]
        case ast.UnaryOp() | ast.BoolOp():
            return binding_of(parent)
        case ast.Attribute() | ast.Subscript() | ast.Call() if node is getattr(
            parent, "func", None
        ) or node is getattr(parent, "value", None):
            return B.ATOM
        case ast.comprehension() | ast.IfExp() if node is not getattr(parent, "orelse", None):
            return B.OR
        case ast.Starred():
            return B.BIT_OR
    return B.ANY


class Part(NamedTuple):
    """An expression's place in the text, with the brackets that it needs there."""

    start: int
    end: int
    text: bytes
    """Without them."""
    binding: int
    floor: int
    node: Any

    def within(self, floor: int) -> bytes:
        return self.text if self.binding >= floor else b"(" + self.text + b")"


def line_starts(source: bytes) -> list[int]:
    """By line number."""
    return [0, 0, *(match.end() for match in re.finditer(rb"\n", source))]


def parts_of(source: bytes, tree: ast.Module) -> list[Part]:
    """The expressions that are read, each before those inside it. `tree` is parsed from `source`."""
    lines = line_starts(source)
    parts, stack = [], [(node, tree) for node in reversed(tree.body)]  # type: (list[Part], list[tuple[Any, Any]])
    while stack:
        node, parent = stack.pop()
        kind = type(node)
        if kind is not ast.Name and kind is not ast.Constant:
            stack += [(child, node) for child in reversed(children(node))]
        if not isinstance(node, ast.expr) or kind is ast.Slice or type(parent) is ast.JoinedStr:
            continue
        if type(getattr(node, "ctx", None)) in (ast.Store, ast.Del) or (node.end_lineno or 0) >= len(lines):
            continue
        start, end = (
            lines[node.lineno] + node.col_offset,
            lines[node.end_lineno or 0] + (node.end_col_offset or 0),
        )
        text, binding, floor = source[start:end], tightness(node), floor_of(node, parent)
        if isinstance(node, ast.Tuple) and node.elts and node.elts[0].col_offset == node.col_offset:
            binding = B.TUPLE
        if (
            kind is ast.GeneratorExp
            and type(parent) is ast.Call
            and parent.end_col_offset == node.end_col_offset
        ):
            floor = B.ATOM + 1  # its brackets are the call's
        elif binding < floor and source[start - 1 : start] == b"(" and source[end : end + 1] == b")":
            is_argument = type(parent) is ast.Call and node is not parent.func
            start, end = (start, end) if is_argument else (start - 1, end + 1)
        parts.append(Part(start, end, text, binding, floor, node))
    return parts


def replaced(source: bytes, part: Part, text: bytes, binding: int = B.ATOM) -> bytes:
    return splice(source, part.start, part.end, text if binding >= part.floor else b"(" + text + b")")
