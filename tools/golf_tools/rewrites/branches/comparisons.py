"""Shorter comparisons, and chains of them."""

import ast

from ...analysis.facts import Facts
from ...analysis.kinds import INTEGERS, NUMBERS
from ...syntax.trees import changed, same
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite

_MIRROR: dict[type, type[ast.cmpop]] = {
    ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq, ast.NotEq: ast.NotEq,
}  # fmt: skip


def readings(node: ast.expr) -> list[ast.Compare]:
    """A comparison as written and from right to left."""
    if not isinstance(node, ast.Compare):
        return []
    if not all(type(op) in _MIRROR for op in node.ops):
        return [node]
    operands = [node.left, *node.comparators][::-1]
    return [node, ast.Compare(operands[0], [_MIRROR[type(op)]() for op in node.ops[::-1]], operands[1:])]


@example("len(a)>=3", "len(a)>2")
@rewrite(on=ast.Compare, safe=True)
def tighten_comparison(node: ast.Compare, facts: Facts) -> Proposals:
    """Compare integers strictly."""
    if len(node.ops) > 1:
        return
    left, op, right = node.left, node.ops[0], node.comparators[0]
    step = {ast.LtE: 1, ast.GtE: -1, ast.Lt: -1, ast.Gt: 1}.get(type(op))
    other = {ast.LtE: ast.Lt, ast.GtE: ast.Gt, ast.Lt: ast.LtE, ast.Gt: ast.GtE}.get(type(op))
    if step and other and (facts.bold or {facts.type_of(left), facts.type_of(right)} <= set(INTEGERS)):
        if (bound := t.integer(right)) is not None:
            yield ast.Compare(left, [other()], [t.number(bound + step)])
        if (bound := t.integer(left)) is not None:
            yield ast.Compare(t.number(bound - step), [other()], [right])
    if isinstance(op, ast.Eq) and t.integer(right) == 0 and _is_natural(left, facts):
        yield ast.Compare(left, [ast.Lt()], [ast.Constant(1)])
    if isinstance(op, ast.Is | ast.IsNot) and same(right, ast.Constant(None)) and not facts.has_hooks:
        yield changed(node, ops=[ast.Eq() if isinstance(op, ast.Is) else ast.NotEq()])


def _is_natural(node: ast.expr, facts: Facts) -> bool:
    match node:
        case ast.BinOp(_, ast.Mod() | ast.BitAnd(), right):
            return facts.type_of(node) is int and (t.integer(right) or 0) > 0
        case ast.Call(function):
            return facts.is_builtin(function, "len")
    return False


def _orientations(node: ast.expr, facts: Facts) -> list[ast.Compare]:
    """The readings that mean the same."""
    match node:
        case ast.Compare(left, _, [right]) if facts.can_swap(left, right) and not facts.has_hooks:
            return readings(node)
    return readings(node)[:1]


@example("a<b and b<c", "a<b<c")
@rewrite(on=ast.BoolOp, safe=True)
def chain_comparisons(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Chain comparisons that share an operand."""
    for index in range(len(node.values) - 1) if isinstance(node.op, ast.And) else ():
        for first in _orientations(node.values[index], facts):
            for second in _orientations(node.values[index + 1], facts):
                shared = first.comparators[-1]
                is_steady = facts.bold or facts.is_pure(node.values[index])
                if same(shared, second.left) and is_steady and not facts.sees_identity:
                    chain = ast.Compare(
                        first.left, first.ops + second.ops, first.comparators + second.comparators
                    )
                    values = [*node.values[:index], chain, *node.values[index + 2 :]]
                    yield changed(node, values=values) if len(values) > 1 else chain


@example('if a=="b":0', 'if"b"==a:0')
@rewrite(on=(ast.Compare, ast.BinOp), safe=True, late=True)
def swap_operands(node: ast.Compare | ast.BinOp, facts: Facts) -> Proposals:
    """Swap operands so that a space or brackets can go."""
    match node:
        case ast.Compare(left, _, [right]) if isinstance(left, ast.Constant) or isinstance(
            right, ast.Constant
        ):
            yield from list(_orientations(node, facts))[1:]
        case ast.BinOp(left, ast.Mult() | ast.Add() as op, right) if facts.can_swap(left, right):
            kinds = {facts.type_of(left), facts.type_of(right)}
            if kinds <= set(NUMBERS) or (isinstance(op, ast.Mult) and kinds in ({int, str}, {int, list})):
                yield ast.BinOp(right, op, left)


@example("a==1 or a==2 or a==5", "a in(1,2,5)")
@rewrite(on=ast.BoolOp, safe=True)
def equalities_to_membership(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Test for one of several constants with `in`."""
    kind, search = (ast.Eq, ast.In()) if isinstance(node.op, ast.Or) else (ast.NotEq, ast.NotIn())
    subjects, constants = [], []
    for value in node.values:
        match value:
            case ast.Compare(subject, [op], [constant]) if isinstance(op, kind) and facts.is_literal(
                constant
            ):
                subjects.append(subject)
                constants.append(constant)
            case _:
                return
    is_plain = not facts.has_hooks and facts.is_pure(subjects[0])
    if is_plain and all(same(subject, subjects[0]) for subject in subjects):
        yield ast.Compare(subjects[0], [search], [ast.Tuple(constants, ast.Load())])


@example("c in ('a','e')", "c in 'ae'")
@rewrite(on=ast.Compare)
def membership_in_text(node: ast.Compare, facts: Facts) -> Proposals:
    """Test membership in a string, and compare several values at once."""
    items = getattr(node.comparators[-1], "elts", [])
    words = [t.string(item) for item in items]
    if words and None not in words:
        text = ast.Constant("".join(word or "" for word in words))
        yield t.changed(node, comparators=[*node.comparators[:-1], text])
    if t.string(node.comparators[-1]) and len(node.ops) == 1 and isinstance(node.ops[0], ast.Eq):
        yield ast.Compare(node.comparators[0], [ast.In()], [node.left])
