"""Rewrites written as source patterns.

A pattern is an expression or a run of statements. A capital letter stands for any expression, and for
the same one each time. Alone as the last statement of a block, it stands for the rest of that block.
"""

import ast
from typing import Any

from ..analysis.facts import Facts
from ..syntax.trees import Edit, changed, same, walk

Bindings = dict[str, Any]
_IGNORED = ("ctx", "kind", "type_comment")
_NO_EXPRESSIONS = (ast.Starred, ast.Slice)


def _capital(node: object) -> str | None:
    return node.id if type(node) is ast.Name and len(node.id) == 1 and node.id.isupper() else None


def _block_capital(node: object) -> str | None:
    return _capital(node.value) if type(node) is ast.Expr else None


def _bind(name: str, value: object, found: Bindings) -> bool:
    return found.setdefault(name, value) is value or same(found[name], value)


def _matches(pattern: Any, value: Any, found: Bindings) -> bool:
    if name := _capital(pattern):
        is_expression = isinstance(value, ast.expr) and not isinstance(value, _NO_EXPRESSIONS)
        return is_expression and _bind(name, value, found)
    if type(pattern) is not type(value):
        return False
    if type(pattern) is list:
        if pattern and len(value) >= len(pattern) and (name := _block_capital(pattern[-1])):
            head = len(pattern) - 1
            return _matches(pattern[:head], value[:head], found) and _bind(name, value[head:], found)
        pairs = zip(pattern, value, strict=False)
        return len(pattern) == len(value) and all(_matches(p, v, found) for p, v in pairs)
    if not isinstance(pattern, ast.AST):
        return bool(pattern == value)
    for field in pattern._fields:
        if field not in _IGNORED and not _matches(
            getattr(pattern, field), getattr(value, field, None), found
        ):
            return False
    return True


def in_context(node: Any, context: ast.expr_context) -> Any:
    """The node as something read or assigned to."""
    if "ctx" not in node._fields or type(getattr(node, "ctx", None)) is type(context):
        return node
    if isinstance(node, ast.Tuple | ast.List):
        return changed(node, ctx=context, elts=[in_context(item, context) for item in node.elts])
    if isinstance(node, ast.Starred):
        return changed(node, ctx=context, value=in_context(node.value, context))
    return changed(node, ctx=context)


class _MisfitError(Exception):
    """A block was matched where the replacement needs an expression."""


def _fill(pattern: Any, found: Bindings) -> Any:
    if (name := _capital(pattern)) and name in found:
        value = found[name]
        if type(value) is list:
            if len(value) > 1 or not isinstance(value[0], ast.Expr):
                raise _MisfitError
            value = value[0].value
        return in_context(value, pattern.ctx)
    if type(pattern) is list:
        items = []
        for item in pattern:
            block = found.get(_block_capital(item) or "")
            items += block if type(block) is list else [_fill(item, found)]
        return items
    if not isinstance(pattern, ast.AST) or not pattern._fields:
        return pattern
    return changed(pattern, **{field: _fill(getattr(pattern, field), found) for field in pattern._fields})


class Template:
    def __init__(self, before: str, after: str) -> None:
        old, new = ast.parse(before).body, ast.parse(after).body
        self.names = {n.id for n in walk(*old, *new) if isinstance(n, ast.Name) and not _capital(n)}
        self._before: Any = old
        self._after: Any = new
        self._is_expression = False
        self.root: type[ast.AST] = type(old[0])
        match old, new:
            case [ast.Expr(pattern)], [ast.Expr(replacement)]:
                self._before, self._after, self._is_expression = pattern, replacement, True
                self.root = ast.expr if _capital(pattern) else type(pattern)
            case [ast.Expr(pattern)], _:
                self.root = ast.Expr

    def match(self, node: ast.AST, facts: Facts) -> Bindings | None:
        found: Bindings = {"node": node}
        if self._is_expression:
            is_read = not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
            if not is_read or not _matches(self._before, node, found) or facts.is_fixed_syntax(node):
                return None
        else:
            block, index = facts.block(node)
            run = found["run"] = block[index : index + len(self._before)]
            pairs = zip(self._before, run, strict=False)
            if len(run) < len(self._before) or not all(_matches(p, s, found) for p, s in pairs):
                return None
        try:
            found["replacement"] = _fill(self._after, found)
        except _MisfitError:
            return None
        return found

    def edit(self, found: Bindings) -> Edit:
        removed: dict[ast.AST, Any] = {statement: [] for statement in found.get("run", ())}
        return removed | {found["node"]: found["replacement"]}
