"""From two versions to rules: the smallest subtrees that differ, with what they share as capitals."""

import ast
import builtins
import string
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..rewrites import toolkit as t
from ..syntax.printer import expression_source, to_source
from ..syntax.trees import changed, parents_of, walk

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
    name = (
        getattr(node, "id", None)
        if isinstance(node, ast.Name)
        else getattr(node, "arg", None)
        if isinstance(node, ast.arg)
        else None
    )
    return (
        name
        if name and (len(name) < 3 or not hasattr(builtins, name)) and name not in ("re", "sub")
        else None
    )


def _differences(
    old: Any, new: Any, within: tuple[Any, Any] | None, names: Counter[Row] | None
) -> Iterator[Any]:
    """The innermost pairs of expressions that differ, or None where no expression holds the difference.

    With `names`, variables count alike, and which stood for which is counted there.
    """
    if isinstance(old, ast.expr) and isinstance(new, ast.expr):
        fixed = (ast.Starred, ast.Slice, ast.FormattedValue)
        is_value = (
            not isinstance(old, fixed)
            and not isinstance(new, fixed)
            and isinstance(getattr(old, "ctx", ast.Load()), ast.Load)
        )
        within = (old, new) if is_value else within
    if names is not None and (one := _name(old)) and (other := _name(new)):
        names[other, one] += 1
    elif type(old) is not type(new) or (type(old) is list and len(old) != len(new)):
        yield within
    elif type(old) is list:
        for pair in zip(old, new, strict=True):
            yield from _differences(*pair, within, names)
    elif isinstance(old, ast.AST):
        for field in old._fields:
            yield from _differences(getattr(old, field, None), getattr(new, field, None), within, names)
    elif old != new:
        yield within


def _with_old_names(old: ast.Module, new: ast.Module) -> ast.Module:
    votes: Counter[Row] = Counter()
    list(_differences(old.body[-1:], new.body[-1:], None, votes))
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
        pairs = list(dict.fromkeys(filter(None, _differences(old.body[-1:], new.body[-1:], None, None))))
        pairs += filter(None, _differences(old.body[:-1], new.body[:-1], None, None))
        old_parents, new_parents = parents_of(old), parents_of(new)
        rows: set[Row | None] = set()
        for one, other in pairs if len(pairs) <= _MOST_DIFFERENCES else ():
            # A step may be right only in its surroundings, or only together with its neighbour.
            for _ in range(3):
                if (
                    isinstance(one, ast.expr)
                    and isinstance(other, ast.expr)
                    and not isinstance(one, ast.Starred | ast.Slice | ast.FormattedValue)
                ):
                    rows |= (
                        {_row(one, other, True), _row(one, other, False)} if len(walk(one)) < 150 else set()
                    )
                one, other = old_parents.get(one, one), new_parents.get(other, other)
        return {row for row in rows if row}
    except (ValueError, RecursionError):  # no text spells it
        return set()
