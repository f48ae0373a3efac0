"""Tables that a program spells out, as magic constants and hashed strings for `golf shrink`."""

import ast
import contextlib
from collections.abc import Iterator
from typing import Any, cast

from golf_harness.running.deadline import Deadline, OutOfTimeError
from golf_harness.running.syntax import parse_quietly

from ..syntax.printer import expression_source
from ..syntax.trees import Edit, apply, integer, parents_of, walk

FEWEST_ENTRIES, MOST_ENTRIES = 4, 200
_Table = tuple[tuple[int | str, int], ...]


def _literal(node: ast.expr) -> Any:
    match node:
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), arguments):
            return text.split(*map(ast.literal_eval, arguments))
        case ast.Call(ast.Name("dict"), [ast.Call(ast.Name("zip"), [keys, values])]):
            return dict(zip(_literal(keys), _literal(values), strict=False))
    return ast.literal_eval(node)


def _lookup(node: ast.AST) -> tuple[ast.expr, dict[Any, Any]] | None:
    """The key, and what each value of it gives."""
    with contextlib.suppress(ValueError, TypeError):
        match node:
            case ast.Subscript(table, key, ast.Load()) if not isinstance(key, ast.Slice):
                entries = _literal(table)
                return key, entries if isinstance(entries, dict) else dict(enumerate(entries))
            case ast.Call(ast.Attribute(table, "index"), [key]):
                return key, {entry: at for at, entry in reversed(list(enumerate(_literal(table))))}
    return None


def _search(table: _Table, room: int, deadline: Deadline) -> str | None:
    """The shortest expression found, over `K`."""
    # NumPy is slow to import, and most programs have no table.
    from .allowed import only
    from .families import unprompted
    from .shapes import Row
    from .terminals import Shape, key_spellings
    from .threads import Threads

    keyed = {}
    for text in key_spellings({"K": Shape.TEXT if isinstance(table[0][0], str) else Shape.NUMBER}):
        with contextlib.suppress(ValueError, TypeError, IndexError):
            keyed[text] = [Row((eval(text, {"K": key}),), only(value)) for key, value in table]
    finds: list[str] = []

    def room_left() -> int:
        return min([room, *(len(each.encode()) - 1 for each in finds)])

    with contextlib.suppress(OutOfTimeError):
        for found, _ in unprompted(keyed, room_left, Threads(deadline, 1)):
            if len(found.encode()) <= room_left():
                finds.append(found)
    return finds[-1] if finds else None


class Lookups:
    """Each table is searched once."""

    def __init__(self, seconds: float) -> None:
        """`seconds` is for all searches together."""
        self._found: dict[_Table, str | None] = {}
        self._seconds_left = seconds

    def edits(self, tree: ast.Module) -> Iterator[Edit]:
        for node in walk(tree):
            if not isinstance(node, ast.Subscript | ast.Call) or not (lookup := _lookup(node)):
                continue
            key, entries = lookup
            is_plain = {*map(type, entries)} in ({int}, {str}) and {*map(type, entries.values())} == {int}
            if not (is_plain and FEWEST_ENTRIES <= len(entries) <= MOST_ENTRIES):
                continue
            site: ast.expr = node
            offset = 0
            match parent := parents_of(tree)[node]:
                case ast.BinOp(_, ast.Add(), right) if integer(right):
                    site, offset = parent, integer(right) or 0
            table = tuple(sorted((each, value + offset) for each, value in entries.items()))
            if table not in self._found and self._seconds_left > 0:
                deadline = Deadline.after(self._seconds_left / 1.5)
                room = len(expression_source(site, (3, 7))) - len(expression_source(key, (3, 7)))
                self._found[table] = _search(table, room, deadline)
                self._seconds_left -= deadline.spent
            if text := self._found.get(table):
                new = parse_quietly(text.encode())
                keyed = apply(new, {each: key for each in walk(new) if getattr(each, "id", "") == "K"})
                yield {site: cast(ast.Expr, keyed.body[0]).value}
