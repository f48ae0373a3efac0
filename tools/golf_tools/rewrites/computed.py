"""Writing out a row's replacement, with the parts of it that are computed."""

import ast
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

from ..analysis.facts import Facts
from ..syntax.literals import UnprintableError
from ..syntax.printer import COMPOUND, to_source
from ..syntax.trees import in_context, mapped
from . import toolkit as t
from .sums import tidy

Bindings = dict[str, Any]


class MisfitError(Exception):
    """What was matched cannot stand in the replacement, such as a block where it needs an expression."""


def run_name(item: object) -> str | None:
    """`AS`, where an item of a pattern's list stands for a run of items."""
    match item:
        case ast.Name(name) | ast.Expr(ast.Name(name)) | ast.comprehension(ast.Name("_"), ast.Name(name)):
            return name if len(name) == 2 and name.isupper() and name.endswith("S") else None
    return None


def negation(test: ast.expr, facts: Facts) -> ast.expr:
    """An expression of the opposite truth."""
    if facts.has_oracle:
        return t.negated(test)
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return operand
        case ast.BoolOp(op, values):
            dual = ast.And() if isinstance(op, ast.Or) else ast.Or()
            negated = [negation(value, facts) for value in values]
            if sum(isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.Not) for value in negated) < 2:
                return ast.BoolOp(dual, negated)
        case ast.Compare(left, [op], [right]):
            # Sets and NaN are neither less nor greater or equal.
            kinds = {facts.type_of(left), facts.type_of(right)}
            is_order = isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE)
            is_total = kinds <= {int, bool} or kinds == {str}
            if is_total or not (
                is_order or (facts.has_hooks and not isinstance(op, ast.In | ast.NotIn | ast.Is | ast.IsNot))
            ):
                return ast.Compare(left, [t.OPPOSITE[type(op)]()], [right])
    return ast.UnaryOp(ast.Not(), test)


def _as_line(block: t.Block, facts: Facts) -> ast.expr:
    if not COMPOUND.isdisjoint(map(type, block)):
        raise MisfitError
    try:
        return ast.Constant(to_source(ast.Module(block, []), facts.version) + ";")
    except UnprintableError:
        raise MisfitError from None


def _substituted(code: Any, old: ast.expr, new: ast.expr, facts: Facts) -> Any:
    return t.substitute(code, {old.id: new}) if isinstance(old, ast.Name) else t.replaced(code, old, new)


def _at_one_read(code: Any, name: ast.Name, new: ast.expr, number: ast.Constant, facts: Facts) -> Any:
    reads = [use for use in t.uses(code, name.id) if isinstance(use.ctx, ast.Load)]
    if (at := t.integer(number) or 0) >= len(reads):
        raise MisfitError
    return t.swapped(code, reads[at], new)


@cache
def _code(formula: ast.expr) -> CodeType:
    return compile(ast.Expression(formula), "<row>", "eval")


def _evaluated(formula: ast.expr, found: Bindings) -> ast.expr:
    parts = {name: found[name] for name in t.reads(formula) & found.keys()}
    try:
        values = {
            name: ast.literal_eval(ast.List(part, ast.Load()) if type(part) is list else part)
            for name, part in parts.items()
        }
        value = eval(_code(formula), {"__builtins__": {}}, values)
    except (ValueError, TypeError, ZeroDivisionError):
        raise MisfitError from None
    return t.number(value) if isinstance(value, int) else ast.Constant(value)


_OF_PARTS: dict[str, Callable[..., Any]] = {
    "NOT": negation,  # NOT(C): a test of the opposite truth
    "SUB": _substituted,  # SUB(B, X, Y): B with Y for every X
    "ONCE": _at_one_read,  # ONCE(B, NAME, Y, 0): B with Y for the first read of NAME
    "FOLD": lambda code, facts: tidy(code),  # FOLD(A): with the constants of its sums added up
    "LINE": _as_line,  # LINE(B): simple statements as a string that can be repeated
}
COMPUTED = ("EVAL", *_OF_PARTS)
"""`EVAL(NUM + 1)` is worked out in Python, where the capitals in it are literals."""


def _built(pattern: Any, found: Bindings, facts: Facts) -> Any:
    """A node, or a list of them where the pattern stands for a block."""
    match pattern:
        case ast.Name(name) if name in found:
            return found[name] if type(found[name]) is list else in_context(found[name], pattern.ctx)
        case ast.arg(name) if name in found:
            if not t.name_of(found[name]):
                raise MisfitError
            return ast.arg(found[name].id)
        case ast.MatMult():
            return found.get("@", pattern)
        case ast.Call(ast.Name("EVAL"), [formula]):
            return _evaluated(formula, found)
        case ast.Call(ast.Name(name), parts) if name in _OF_PARTS:
            return _OF_PARTS[name](*(_built(part, found, facts) for part in parts), facts)
        case ast.Expr(value):
            return block if type(block := _built(value, found, facts)) is list else ast.Expr(block)
    if not isinstance(pattern, ast.AST) or not pattern._fields:
        return pattern
    node: Any = mapped(pattern, lambda field: filled(field, found, facts))
    return node.values[0] if isinstance(node, ast.BoolOp) and len(node.values) == 1 else node


def filled(pattern: Any, found: Bindings, facts: Facts) -> Any:
    """A node for a node, and a list for a list."""
    if type(pattern) is list:
        items = []
        for item in pattern:
            if name := run_name(item):
                items += found[name]
            else:
                new = (_built if type(item) is ast.Expr else filled)(item, found, facts)
                items += new if type(new) is list else [new]
        return items
    match _built(pattern, found, facts):
        case [ast.Expr(value)]:
            return value
        case list():
            raise MisfitError
        case node:
            return node
