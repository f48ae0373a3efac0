"""Tables that a program spells out, and shorter expressions that give their entries."""

import ast
import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, cast

from golf_harness.running.interpreters import Version
from golf_harness.running.syntax import parse_quietly
from golf_harness.running.work import Work

from ..analysis.facts import Facts
from ..syntax.printer import expression_source
from ..syntax.trees import Edit, apply, clone, integer, walk

FEWEST_ENTRIES, MOST_NUMBERS, MOST_TEXTS = 4, 200, 1000
Table = tuple[tuple[Any, Any], ...]
"""Keys with their values. Each side holds only integers, or only text."""


class Lookup(NamedTuple):
    table: Table
    site: ast.expr
    key: ast.expr
    definition: ast.Assign | None
    """Of the variable that holds the table, and is used nowhere else."""

    def room(self, version: Version) -> int:
        """For an expression over a key of one letter."""
        parts = [self.site, self.definition.value] if self.definition else [self.site]
        return sum(len(expression_source(part, version).encode()) for part in parts) - len(
            expression_source(self.key, version)
        )

    def edit(self, text: str) -> Edit:
        """`text` is an expression over `K`."""
        new = parse_quietly(text.encode())
        keyed = apply(new, {each: clone(self.key) for each in walk(new) if getattr(each, "id", "") == "K"})
        edit: dict[Any, Any] = {self.site: cast(ast.Expr, keyed.body[0]).value}
        return edit | ({self.definition: []} if self.definition else {})


def _literal(node: ast.expr) -> Any:
    match node:
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), arguments):
            return text.split(*map(ast.literal_eval, arguments))
        case ast.Call(ast.Name("dict"), [ast.Call(ast.Name("zip"), [keys, values])]):
            return dict(zip(_literal(keys), _literal(values), strict=False))
        case ast.Call(ast.Name("dict"), [], keywords):
            return {each.arg: ast.literal_eval(each.value) for each in keywords}
    return ast.literal_eval(node)


def _definition(node: ast.expr, facts: Facts) -> ast.Assign | None:
    if (
        isinstance(node, ast.Name)
        and len((variable := facts.variable(node)).mentions) == 2
        and variable.writes
    ):
        statement = facts.parents[variable.writes[0]]
        return statement if isinstance(statement, ast.Assign) and len(statement.targets) == 1 else None
    return None


def _lookup(node: ast.AST, facts: Facts) -> Lookup | None:
    """Raises ValueError or TypeError where the table is no literal."""
    match node:
        case ast.Subscript(table, key, ast.Load()) if not isinstance(key, ast.Slice):
            is_searched = False
        case ast.Call(ast.Attribute(table, "index" | "get" as method), [key]):
            is_searched = method == "index"
        case _:
            return None
    definition = _definition(table, facts)
    entries = _literal(definition.value if definition else table)
    if is_searched:
        entries = {entry: at for at, entry in reversed(list(enumerate(entries)))}
    elif not isinstance(entries, dict):
        entries = dict(enumerate(entries))
    kinds = {*map(type, entries)}, {*map(type, entries.values())}
    most = MOST_TEXTS if kinds[1] == {str} else MOST_NUMBERS
    if not (all(each in ({int}, {str}) for each in kinds) and FEWEST_ENTRIES <= len(entries) <= most):
        return None
    match parent := facts.parents[node]:
        case ast.BinOp(_, ast.Add(), right) if kinds[1] == {int} and (offset := integer(right)):
            return Lookup(
                tuple(sorted((each, value + offset) for each, value in entries.items())),
                parent,
                key,
                definition,
            )
    return Lookup(tuple(sorted(entries.items())), node, key, definition)


def lookups_in(facts: Facts) -> Iterator[Lookup]:
    for node in facts.of_type((ast.Subscript, ast.Call)):
        with contextlib.suppress(ValueError, TypeError):
            if lookup := _lookup(node, facts):
                yield lookup


def expressions_for(
    table: Table,
    room: int,
    version: Version,
    work: Work,
    is_mine: Callable[[int], bool] = lambda number: True,
) -> Iterator[str | None]:
    """Over `K`, each shorter than the last and than `room`.

    None comes often. Workers share out the hashes.
    """
    # NumPy is slow to import, and most programs have no table.
    from .allowed import only
    from .families import unprompted
    from .skeletons import Row
    from .terminals import Sort, key_spellings
    from .text_tables import text_tables
    from .threads import Threads

    hashes: dict[str, list[int]] = {}
    for text in key_spellings({"K": Sort.TEXT if isinstance(table[0][0], str) else Sort.NUMBER}, version):
        with contextlib.suppress(ValueError, TypeError, IndexError):
            spelling = text.replace("encode())", 'encode(),"big")') if text.startswith("int.") else text
            numbers = [eval(spelling, {"K": key}) for key, _ in table]
            if len({*numbers}) == len({*zip(numbers, (value for _, value in table), strict=True)}):
                hashes[text] = numbers
    found: Iterator[str | None]
    if isinstance(table[0][1], str):
        found = text_tables(table, hashes, Threads(work), is_mine)
    else:
        mine = [text for number, text in enumerate(hashes) if is_mine(number)]
        rows = {
            text: [
                Row((number,), only(value)) for number, (_, value) in zip(hashes[text], table, strict=True)
            ]
            for text in mine
        }
        found = (each[0] if each else None for each in unprompted(rows, lambda: room - 1, Threads(work)))
    for each in found:
        if each and len(each.encode()) < room:
            room = len(each.encode())
            yield each
        yield None
