"""Shorter comparisons, and chains of them."""

import ast
from itertools import product

from ...analysis.facts import Facts
from ...analysis.kinds import INTEGERS, NUMBERS
from ...syntax.trees import changed, same
from .. import toolkit as t
from ..guards import holds, no_hooks, pure, swappable, typed
from ..patterns import Match
from ..rewrite import Proposals, example, rewrite, rule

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


def _is_natural(node: ast.expr, facts: Facts) -> bool:
    match node:
        case ast.BinOp(_, ast.Mod() | ast.BitAnd(), right):
            return facts.type_of(node) is int and (t.integer(right) or 0) > 0
        case ast.Call(function):
            return facts.is_builtin(function, "len")
    return False


rule(
    "Compare integers strictly",
    ("A <= NUM", "A < EVAL(NUM + 1)"), ("A >= NUM", "A > EVAL(NUM - 1)"), ("A < NUM", "A <= EVAL(NUM - 1)"),
    ("A > NUM", "A >= EVAL(NUM + 1)"), ("NUM <= A", "EVAL(NUM - 1) < A"), ("NUM >= A", "EVAL(NUM + 1) > A"),
    ("NUM < A", "EVAL(NUM + 1) <= A"), ("NUM > A", "EVAL(NUM - 1) >= A"), ("N == 0", "N < 1"),
    safe_if=(typed(A=INTEGERS), holds(_is_natural, "N")),
)  # fmt: skip


rule(
    "Compare with `None` by `==`",
    ("A is None", "A == None"), ("A is not None", "A != None"),
    safe_if=no_hooks,
)  # fmt: skip


@example("a>=10", "a>9")
@rewrite(on=ast.Compare, blind=True)
def change_comparison(node: ast.Compare, facts: Facts) -> Proposals:
    """Compare with `<` or `>` and a neighbouring bound."""
    operands = t.header(node)
    for at, op, side in facts.shuffled([*product(range(len(node.ops)), (ast.Lt, ast.Gt), (0, 1))]):
        step, bound = 1 if (op is ast.Lt) == side else -1, operands[at + side]
        if (value := t.integer(bound)) is not None:
            bound = t.number(value + step)
        elif " " <= (text := t.string(bound) or "") < "~" and len(text) == 1:
            bound = ast.Constant(chr(ord(text) + step))
        moved = [*operands[: at + side], bound, *operands[at + side + 1 :]]
        yield ast.Compare(moved[0], [*node.ops[:at], op(), *node.ops[at + 1 :]], moved[1:])


def _orientations(node: ast.expr, facts: Facts) -> list[ast.Compare]:
    """The readings that mean the same."""
    match node:
        case ast.Compare(left, _, [right]) if facts.can_swap(left, right) and not facts.has_hooks:
            return readings(node)
    return readings(node) if facts.has_oracle else readings(node)[:1]


@example("a<b and b<c", "a<b<c")
@rewrite(on=ast.BoolOp, safe=True)
def chain_comparisons(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Chain comparisons that share an operand."""
    if not isinstance(node.op, ast.And):
        return
    for index in range(len(node.values) - 1):
        for first in _orientations(node.values[index], facts):
            for second in _orientations(node.values[index + 1], facts):
                shared = first.comparators[-1]
                is_steady = facts.has_oracle or facts.is_pure(node.values[index])
                if same(shared, second.left) and is_steady and not facts.sees_identity:
                    chain = ast.Compare(
                        first.left, first.ops + second.ops, first.comparators + second.comparators
                    )
                    values = [*node.values[:index], chain, *node.values[index + 2 :]]
                    yield changed(node, values=values) if len(values) > 1 else chain


def _has_a_constant(match: Match, facts: Facts) -> bool:
    return any(isinstance(match[side], ast.Constant) for side in "AB")


def _commutes(match: Match, facts: Facts) -> bool:
    kinds = {facts.type_of(match["A"]), facts.type_of(match["B"])}
    return kinds <= set(NUMBERS) or (
        isinstance(match.node.op, ast.Mult) and kinds in ({int, str}, {int, list})
    )


rule(
    "Turn a comparison round so that a space can go",
    ("A == B", "B == A"), ("A != B", "B != A"), ("A < B", "B > A"), ("A > B", "B < A"),
    ("A <= B", "B >= A"), ("A >= B", "B <= A"),
    safe_if=(_has_a_constant, swappable("A", "B"), no_hooks), late=True,
)  # fmt: skip


rule(
    "Swap operands so that a space or brackets can go",
    ("A * B", "B * A"), ("A + B", "B + A"),
    safe_if=(swappable("A", "B"), _commutes), late=True,
)  # fmt: skip


rule(
    "Test for one of several constants with `in`",
    ("AS or X == K or X == L or DS", "AS or X in (K, L) or DS"),
    ("AS or X in (KS,) or X == L or DS", "AS or X in (KS, L) or DS"),
    ("AS and X != K and X != L and DS", "AS and X not in (K, L) and DS"),
    ("AS and X != K and X != L and X != M and DS", "AS and X not in (K, L, M) and DS"),
    ("AS and X not in (KS,) and X != L and DS", "AS and X not in (KS, L) and DS"),
    safe_if=(holds(lambda item, facts: facts.is_literal(item), "K", "L", "M"), pure("X"), no_hooks,
             holds(lambda items, facts: all(map(facts.is_literal, items)), "KS")),
)  # fmt: skip


rule(
    "Test membership in a string",
    *((f"A {search} {items}", f"A {search} EVAL(''.join(BS))")
      for search in ("in", "not in") for items in ("[BS]", "(BS,)", "{BS}")),
    ("A == STR", "STR in A"),
)  # fmt: skip
