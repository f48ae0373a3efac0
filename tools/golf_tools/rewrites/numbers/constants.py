"""Folding and spelling constants."""

import ast
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite, rule

_FOLDABLE: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod, ast.BitOr: operator.or_, ast.BitAnd: operator.and_, ast.BitXor: operator.xor,
}  # fmt: skip


@example("f(2*3)", "f(6)")
@rewrite(on=ast.BinOp, safe=True)
def fold_constants(node: ast.BinOp, facts: Facts) -> Proposals:
    """Work out constant arithmetic."""
    if facts.is_fixed_syntax(node) or facts.sees_identity:
        return
    left, right = t.integer(node.left), t.integer(node.right)
    is_division = isinstance(node.op, ast.FloorDiv | ast.Mod)
    if left is not None and right is not None and type(node.op) in _FOLDABLE and (right or not is_division):
        yield t.number(_FOLDABLE[type(node.op)](left, right))
    match node:
        case ast.BinOp(ast.Constant(str(head)), ast.Add(), ast.Constant(str(tail))):
            yield ast.Constant(head + tail)
        case ast.BinOp(ast.Constant(str(text)), ast.Mult()) if right is not None and right < 9:
            yield ast.Constant(text * right)
        case ast.BinOp(_, ast.Pow()) if left is not None and right is not None and 0 <= right < 20:
            yield t.number(left**right)
        case ast.BinOp(
            ast.BinOp(rest, ast.Add() | ast.Sub() as inner, first), ast.Add() | ast.Sub() as outer
        ):
            term = t.integer(first)
            if term is not None and right is not None and facts.type_of(rest) is int:
                total = _FOLDABLE[type(outer)](_FOLDABLE[type(inner)](0, term), right)
                op = ast.Sub() if total < 0 else ast.Add()
                yield ast.BinOp(rest, op, ast.Constant(abs(total))) if total else rest


def _formulas(value: int) -> Iterator[str]:
    zeros, tens = (value & -value).bit_length() - 1, len(str(value)) - len(str(value).rstrip("0"))
    yield from (f"{value >> zeros}<<{zeros}", f"{value // 10**tens}*10**{tens}")
    for base in (10, *range(2, 100)):
        exponent = round(math.log(value, base))
        if abs(rest := value - base**exponent) < 100:
            yield f"{base}**{exponent}{rest:+}".removesuffix("+0")


@example("1048576", "4**10")
@example("f(1000000007)", "f(10**9+7)")
@rewrite(on=ast.Constant, safe=True, late=True)
def spell_constant(node: ast.Constant, facts: Facts) -> Proposals:
    """Spell a long constant as a formula."""
    value = node.value
    if facts.is_fixed_syntax(node) or facts.is_docstring(node):
        return
    if type(value) is int and 10**4 < value < 2**128 and not facts.sees_identity:
        guesses = [f"int({value:.0e})", "9**9", "8**8"] * facts.bold
        yield from map(t.expression, sorted([*_formulas(value), *guesses], key=len))
    elif isinstance(value, bool):
        yield ast.Compare(ast.Constant(0), [ast.Lt() if value else ast.Gt()], [ast.Constant(1)])
    elif isinstance(value, str) and len(value) > 3 and not facts.sees_identity:
        period = (value + value).find(value, 1)
        if period < len(value):
            yield ast.BinOp(ast.Constant(value[:period]), ast.Mult(), ast.Constant(len(value) // period))


rule(
    "Write infinity as a literal",
    ("float('inf')", "1e999"), ("float('-inf')", "-1e999"),
    example=('float("inf")', "2e308"), safe=True,
)  # fmt: skip
