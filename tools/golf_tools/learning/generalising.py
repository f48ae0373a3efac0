"""From two versions to rules: the smallest subtrees that differ, with what they share as capitals."""

import ast
import builtins
import string
from collections import Counter
from typing import Any

from ..rewrites import toolkit as t
from ..syntax.printer import expression_source, to_source
from ..syntax.trees import changed, differences, parents_of, walk

Row = tuple[str, str]
_VERSION = (3, 11)
_LONGEST_SIDE, _MOST_GROWTH, _MOST_DIFFERENCES = 70, 3, 6


def text_of(tree: ast.Module) -> str | None:
    try:
        return to_source(tree, _VERSION)
    except (ValueError, RecursionError):
        return None


def _name(node: object) -> str | None:
    """Of one of the program's own variables."""
    match node:
        case ast.Name(name) | ast.arg(name) if name not in ("re", "sub"):
            return name if len(name) < 3 or not hasattr(builtins, name) else None
    return None


def _with_old_names(old: ast.Module, new: ast.Module) -> ast.Module:
    votes: Counter[Row] = Counter()

    def vote(one: object, other: object) -> bool:
        if (old_name := _name(one)) and (new_name := _name(other)):
            votes[new_name, old_name] += 1
            return True
        return False

    list(differences(old.body[-1:], new.body[-1:], vote))
    names: dict[str, str] = {}
    for (other, one), _ in votes.most_common():
        if other not in names and one not in names.values():
            names[other] = one
    rest = {name for node in walk(new) if (name := _name(node)) and name not in names}
    names |= {name: f"{name}_" for name in rest if name in names.values()}
    return t.substitute(new, {other: t.variable(one) for other, one in names.items()})


def _row(old: ast.expr, new: ast.expr, shares_subtrees: bool) -> Row | None:
    """Each shared subtree that is largest, and each variable, becomes a capital."""

    def key(node: ast.AST) -> str | None:
        is_whole = isinstance(node, ast.expr) and not isinstance(
            node, ast.Starred | ast.Slice | ast.Name | ast.FormattedValue
        )
        is_free = is_whole and not any(
            isinstance(inner, ast.JoinedStr) for inner in (node, parents.get(node))
        )
        return _name(node) or (ast.dump(node) if is_free and shares_subtrees else None)

    parents = parents_of(old) | parents_of(new)
    shared = {key(node) for node in walk(old)} & {key(node) for node in walk(new)}
    written = t.writes(new)
    capitals: dict[str, str] = {}

    def abstracted(node: Any, is_new: bool) -> Any:
        name, found = _name(node), key(node)
        if not found or not (name or found in shared):
            return None
        if is_new and found not in capitals and (name in written or isinstance(node, ast.arg)):
            capitals[found] = "NEW" if "NEW" not in capitals.values() else ""
        letter = capitals.setdefault(found, string.ascii_uppercase[len(capitals) % 25])
        return changed(node, arg=letter) if isinstance(node, ast.arg) else t.variable(letter)

    before = t.transform(old, lambda node: abstracted(node, False))
    known = len(capitals)
    after = t.transform(new, lambda node: abstracted(node, True))
    if (
        "" in capitals.values()
        or len(capitals) > min(20, known + 2)
        or isinstance(before, ast.Name | ast.Constant)
    ):
        return None
    texts = expression_source(before, _VERSION), expression_source(after, _VERSION)
    is_plain = texts[0] != texts[1] and all(
        text.isprintable() and len(text) <= _LONGEST_SIDE for text in texts
    )
    return texts if is_plain and len(texts[1].replace("NEW", "N")) <= len(texts[0]) + _MOST_GROWTH else None


def rows_between(old: ast.Module, new: ast.Module) -> set[Row]:
    try:
        new = _with_old_names(old, new)
        pairs: list[tuple[ast.AST, ast.AST]] = list(
            dict.fromkeys(filter(None, differences(old.body[-1:], new.body[-1:])))
        )
        pairs += filter(None, differences(old.body[:-1], new.body[:-1]))
        old_parents, new_parents = parents_of(old), parents_of(new)
        rows: set[Row | None] = set()
        if len(pairs) <= _MOST_DIFFERENCES:
            for one, other in pairs:
                # A step may be right only in its surroundings, or only together with its neighbour.
                for _ in range(3):
                    if (
                        isinstance(one, ast.expr)
                        and isinstance(other, ast.expr)
                        and not isinstance(one, ast.Starred | ast.Slice | ast.FormattedValue)
                    ):
                        rows |= (
                            {_row(one, other, True), _row(one, other, False)}
                            if len(walk(one)) < 150
                            else set()
                        )
                    one, other = old_parents.get(one, one), new_parents.get(other, other)
        return {row for row in rows if row}
    except (ValueError, RecursionError):  # no text spells it
        return set()
