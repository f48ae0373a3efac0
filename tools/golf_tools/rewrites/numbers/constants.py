"""Safe rewrites of constants, arithmetic and comparisons."""

import ast
import operator
from collections.abc import Callable, Iterator
from typing import Any

from ...analysis.facts import Facts
from ...analysis.kinds import INTEGERS, NUMBERS
from ...syntax.trees import changed, same
from ..catalogue import Proposals, rewrite

_FOLDABLE: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod, ast.BitOr: operator.or_, ast.BitAnd: operator.and_, ast.BitXor: operator.xor,
}  # fmt: skip


def _integer(node: ast.expr) -> int | None:
    match node:
        case ast.Constant(value) if type(value) is int:
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(value)) if type(value) is int:
            return -value
    return None


def _literal(value: int) -> ast.expr:
    return ast.UnaryOp(ast.USub(), ast.Constant(-value)) if value < 0 else ast.Constant(value)


@rewrite(on=ast.BinOp, safe=True)
def fold_constants(node: ast.BinOp, facts: Facts) -> Proposals:
    """Work out constant arithmetic."""
    if facts.is_fixed_syntax(node) or facts.sees_identity:
        return
    left, right = _integer(node.left), _integer(node.right)
    is_division = isinstance(node.op, ast.FloorDiv | ast.Mod)
    if left is not None and right is not None and type(node.op) in _FOLDABLE and (right or not is_division):
        yield _literal(_FOLDABLE[type(node.op)](left, right))
    match node:
        case ast.BinOp(ast.Constant(str(head)), ast.Add(), ast.Constant(str(tail))):
            yield ast.Constant(head + tail)
        case ast.BinOp(ast.Constant(str(text)), ast.Mult()) if right is not None and right < 9:
            yield ast.Constant(text * right)
        case ast.BinOp(_, ast.Pow()) if left is not None and right is not None and 0 <= right < 20:
            yield _literal(left**right)
        case ast.BinOp(
            ast.BinOp(rest, ast.Add() | ast.Sub() as inner, first), ast.Add() | ast.Sub() as outer
        ):
            term = _integer(first)
            if term is not None and right is not None and facts.type_of(rest) is int:
                total = _FOLDABLE[type(outer)](_FOLDABLE[type(inner)](0, term), right)
                op = ast.Sub() if total < 0 else ast.Add()
                yield ast.BinOp(rest, op, ast.Constant(abs(total))) if total else rest


def _formulas(value: int) -> Iterator[ast.expr]:
    def binary(left: int, op: ast.operator, right: int) -> ast.expr:
        return ast.BinOp(ast.Constant(left), op, ast.Constant(right))

    zeros = (value & -value).bit_length() - 1
    yield binary(value >> zeros, ast.LShift(), zeros)
    for base in (10, 2, 3, 5, 7):
        power, exponent = 1, 0
        while power < value - 99:
            power, exponent = power * base, exponent + 1
        if abs(value - power) < 100:
            formula = binary(base, ast.Pow(), exponent)
            op = ast.Add() if value > power else ast.Sub()
            yield formula if value == power else ast.BinOp(formula, op, ast.Constant(abs(value - power)))
    tens = len(str(value)) - len(str(value).rstrip("0"))
    yield ast.BinOp(ast.Constant(value // 10**tens), ast.Mult(), binary(10, ast.Pow(), tens))


@rewrite(on=ast.Constant, safe=True, late=True)
def spell_constant(node: ast.Constant, facts: Facts) -> Proposals:
    """Spell a long constant as a formula."""
    value = node.value
    if facts.is_fixed_syntax(node) or facts.is_docstring(node):
        return
    if type(value) is int and 10**4 < value < 2**128 and not facts.sees_identity:
        yield from _formulas(value)
    elif isinstance(value, bool):
        yield ast.Compare(ast.Constant(0), [ast.Lt() if value else ast.Gt()], [ast.Constant(1)])
    elif isinstance(value, str) and len(value) > 3 and not facts.sees_identity:
        period = (value + value).find(value, 1)
        if period < len(value):
            yield ast.BinOp(ast.Constant(value[:period]), ast.Mult(), ast.Constant(len(value) // period))


@rewrite(on=ast.Compare, safe=True)
def tighten_comparison(node: ast.Compare, facts: Facts) -> Proposals:
    """Compare integers strictly."""
    if len(node.ops) > 1:
        return
    left, op, right = node.left, node.ops[0], node.comparators[0]
    step = {ast.LtE: 1, ast.GtE: -1, ast.Lt: -1, ast.Gt: 1}.get(type(op))
    other = {ast.LtE: ast.Lt, ast.GtE: ast.Gt, ast.Lt: ast.LtE, ast.Gt: ast.GtE}.get(type(op))
    if step and other and (facts.bold or {facts.type_of(left), facts.type_of(right)} <= set(INTEGERS)):
        if (bound := _integer(right)) is not None:
            yield ast.Compare(left, [other()], [_literal(bound + step)])
        if (bound := _integer(left)) is not None:
            yield ast.Compare(_literal(bound - step), [other()], [right])
    if isinstance(op, ast.Eq) and _integer(right) == 0 and _is_natural(left, facts):
        yield ast.Compare(left, [ast.Lt()], [ast.Constant(1)])
    if isinstance(op, ast.Is | ast.IsNot) and same(right, ast.Constant(None)):
        is_foreign = facts.has_hooks or facts.mentions("numpy", "pandas", "sympy", "mock")
        if not is_foreign:
            yield changed(node, ops=[ast.Eq() if isinstance(op, ast.Is) else ast.NotEq()])


def _is_natural(node: ast.expr, facts: Facts) -> bool:
    match node:
        case ast.BinOp(_, ast.Mod() | ast.BitAnd(), right):
            return facts.type_of(node) is int and (_integer(right) or 0) > 0
        case ast.Call(function):
            return facts.is_builtin(function, "len")
    return False


_MIRRORED: dict[type, type] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_MIRRORED |= {ast.Eq: ast.Eq, ast.NotEq: ast.NotEq}


def _orientations(node: ast.expr, facts: Facts) -> Iterator[ast.Compare]:
    if isinstance(node, ast.Compare):
        yield node
        if len(node.ops) == 1 and type(node.ops[0]) in _MIRRORED and not facts.has_hooks:
            left, right = node.left, node.comparators[0]
            if facts.can_swap(left, right):
                yield ast.Compare(right, [_MIRRORED[type(node.ops[0])]()], [left])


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


@rewrite(on=ast.BoolOp, safe=True, late=True)
def logic_to_bits(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Join booleans with `&` or `|`."""
    match node.values:
        case [left, right] if facts.type_of(left) is facts.type_of(right) is bool and facts.is_inert(right):
            yield ast.BinOp(left, ast.BitAnd() if isinstance(node.op, ast.And) else ast.BitOr(), right)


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


@rewrite(on=ast.IfExp, safe=True, late=True)
def conditional_to_arithmetic(node: ast.IfExp, facts: Facts) -> Proposals:
    """Choose by index, product or `and`/`or` instead of `if`/`else`."""
    test, first, second = node.test, node.body, node.orelse
    if facts.type_of(test) is bool and all(
        facts.is_inert(b) and facts.can_swap(test, b) for b in (first, second)
    ):
        if facts.type_of(first) is facts.type_of(second) in (str, int) and same(second, _empty(facts, first)):
            yield ast.BinOp(first, ast.Mult(), test)
        yield ast.Subscript(ast.List([second, first], ast.Load()), test, ast.Load())
    if isinstance(first, ast.Constant) and first.value and not facts.has_hooks:
        yield ast.BoolOp(ast.Or(), [ast.BoolOp(ast.And(), [test, first]), second])


def _empty(facts: Facts, like: ast.expr) -> ast.Constant:
    return ast.Constant("" if facts.type_of(like) is str else 0)
