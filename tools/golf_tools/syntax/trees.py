"""Walking, comparing and editing trees without mutating them."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)
Edit = Mapping[Any, ast.AST | Sequence[ast.AST]]
"""Nodes of a tree, each with its replacement. A list is spliced into the list that held the node."""

# The parser shares one instance of each of these, so they have no place of their own in a tree.
_MARKERS = (ast.expr_context, ast.operator, ast.unaryop, ast.cmpop, ast.boolop)


def _kinds(base: type) -> set[type]:
    return {base}.union(*map(_kinds, base.__subclasses__()))


NODE_KINDS = frozenset(kind for kind in _kinds(ast.AST) if not issubclass(kind, _MARKERS))


class _Children(list[ast.AST]):
    """A note kept on a node. Copies of the node, which may be changed, must not trust it."""

    __slots__ = ("owner",)
    owner: ast.AST

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return type(None), ()


def children(node: ast.AST) -> list[ast.AST]:
    found: _Children | None = node.__dict__.get("_children")
    if found is None or found.owner is not node:
        found = node.__dict__["_children"] = _Children()
        found.owner = node
        for field in node._fields:
            value = getattr(node, field, None)
            items: Any = value if type(value) is list else (value,)
            found += [item for item in items if type(item) in NODE_KINDS]
    return found


def walk(*roots: ast.AST) -> list[ast.AST]:
    """Every node, parents first, in the order of the fields."""
    return [*_walked(roots)]


@lru_cache(maxsize=256)
def _walked(roots: tuple[ast.AST, ...]) -> list[ast.AST]:
    """Many rewrites look through the same few trees."""
    found = []
    stack = list(reversed(roots))
    while stack:
        node = stack.pop()
        found.append(node)
        stack += children(node)[::-1]
    return found


@lru_cache(maxsize=8)
def parents_of(tree: ast.AST) -> dict[ast.AST, ast.AST]:
    return {child: node for node in walk(tree) for child in children(node)}


def changed(node: Node, **fields: Any) -> Node:
    """A shallow copy with some fields replaced."""
    copy = type(node).__new__(type(node))
    for field in node._fields:
        copy.__dict__[field] = getattr(node, field, None)
    copy.__dict__.update(fields)
    return copy


def mapped(node: Node, function: Callable[[Any], Any]) -> Node:
    """A copy with the function applied to each field."""
    copy = type(node).__new__(type(node))
    for field in node._fields:
        copy.__dict__[field] = function(getattr(node, field, None))
    return copy


def clone(value: Any) -> Any:
    if type(value) is list:
        return list(map(clone, value))
    if type(value) not in NODE_KINDS:
        return value
    return mapped(value, clone)


def same(first: Any, second: Any) -> bool:
    """Equal in structure, whether read or assigned to. 1, 1.0 and True differ."""
    if type(first) is not type(second):
        return False
    if type(first) is list:
        return len(first) == len(second) and all(map(same, first, second))
    if not isinstance(first, ast.AST):
        return bool(first == second)
    fields = (field for field in first._fields if field not in ("ctx", "kind", "type_comment"))
    return all(same(getattr(first, field, None), getattr(second, field, None)) for field in fields)


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def apply(tree: ast.Module, edit: Edit) -> ast.Module:
    """A new tree that shares all that the edit leaves alone.

    A replacement may hold any nodes of the tree, the replaced one too. Nodes that would appear twice
    are cloned, because facts are kept by node.
    """
    parents = parents_of(tree)
    stale: set[ast.AST] = {tree}
    for key in edit:
        while key is not None and key not in stale:
            stale.add(key)
            key = parents.get(key)
    replacing: set[ast.AST] = set()
    used: set[ast.AST] = set()
    partly_used: set[ast.AST] = set()

    def reuse(node: ast.AST) -> Any:
        above = []
        ancestor = node
        while ancestor not in stale:
            above.append(ancestor)
            ancestor = parents[ancestor]
        if node in partly_used or not used.isdisjoint(above):
            return clone(node)
        used.add(node)
        partly_used.update(above)
        return node

    def build(value: Any) -> Any:
        if type(value) is list:
            items = []
            for item in map(build, value):
                items += item if type(item) is list else [item]
            return items
        if type(value) not in NODE_KINDS:
            return value
        if value in edit and value not in replacing:
            replacing.add(value)
            result = build(edit[value])
            replacing.remove(value)
            return result
        if value in parents and value not in stale:
            return reuse(value)
        copy = mapped(value, build)
        if getattr(copy, "body", None) == [] and not isinstance(copy, ast.Module):
            copy.body = [ast.Expr(ast.Constant(0))]
        if isinstance(copy, ast.Try) and not copy.handlers and not copy.finalbody:
            copy.finalbody = [ast.Expr(ast.Constant(0))]
        return copy

    result: ast.Module = build(tree)
    return result


def in_context(node: Any, context: ast.expr_context) -> Any:
    """The node as something read or assigned to."""
    if "ctx" not in node._fields or type(getattr(node, "ctx", None)) is type(context):
        return node
    if isinstance(node, ast.Tuple | ast.List):
        return changed(node, ctx=context, elts=[in_context(item, context) for item in node.elts])
    if isinstance(node, ast.Starred):
        return changed(node, ctx=context, value=in_context(node.value, context))
    return changed(node, ctx=context)


def number(value: float) -> ast.expr:
    """The tree that the parser builds: a negative number is a negation."""
    return ast.UnaryOp(ast.USub(), ast.Constant(-value)) if value < 0 else ast.Constant(value)


def integer(node: object) -> int | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        value = integer(node.operand)
        return None if value is None else -value
    return node.value if isinstance(node, ast.Constant) and type(node.value) is int else None


TEMPLATES: tuple[type, ...] = (ast.TemplateStr,) if hasattr(ast, "TemplateStr") else ()
"""A t-string, from Python 3.14. It keeps the text of its fields, so they must stay as they are."""
INTERPOLATED: Any = (ast.JoinedStr, *TEMPLATES)


def _is_value(node: object) -> bool:
    is_fragment = isinstance(node, ast.Starred | ast.Slice | ast.FormattedValue)
    is_target = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    return isinstance(node, ast.expr) and not (is_fragment or is_target)


def differences(
    old: Any, new: Any, are_alike: Callable[[Any, Any], bool] = lambda old, new: False, within: Any = None
) -> Iterator[tuple[ast.expr, ast.expr] | None]:
    """The innermost pairs of expressions that differ, or None where no expression holds the difference."""
    if _is_value(old) and _is_value(new) and not (within and isinstance(within[0], INTERPOLATED)):
        within = old, new
    if are_alike(old, new):
        return
    if type(old) is not type(new) or (type(old) is list and len(old) != len(new)):
        yield within
    elif type(old) is list:
        for one, other in zip(old, new, strict=True):
            yield from differences(one, other, are_alike, within)
    elif isinstance(old, ast.AST):
        for field in old._fields:
            yield from differences(getattr(old, field, None), getattr(new, field, None), are_alike, within)
    elif old != new:
        yield within
