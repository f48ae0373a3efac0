"""Tricks that shorten a test."""

import ast
from collections.abc import Iterator

from ...analysis.facts import Facts
from .. import toolkit as t
from ..catalogue import rewrite
from ..toolkit import Proposals
from ..tricks_patterns import trick

trick(
    "truth_test",
    "Test a value's truth in place of comparing it",
    ("A == 0", "not A", "A < 1"),
    ("not A", "A < 1", "1 - A", "A == 0", "A == []", "A < '!'"),
    ("A != 0", "A"),
    ("A > 0", "A"),
    ("A < 1", "not A"),
    ("A != -1", "~A"),
    ("A >= 0", "~A"),
    ("A is None", "not A", "A == 0", "A < 1"),
    ("A is not None", "A"),
    ("len(A) == 0", "not A"),
    ("len(A) > N", "A[N:]"),
    ("len(A) >= N", "A[N - 1:]"),
    ("N < len(A)", "A[N:]"),
    ("len(A) == 1", "not A[1:]", "len(A) < 2"),
    ("bool(A)", "A > 0", "A != 0"),
    ("A % 2 == 0", "~A % 2", "~A & 1"),
    ("A % 2 < 1", "~A % 2"),
    ("not A and B", "A < B"),
    ("A and not B", "A > B"),
    ("A == C and B == C", "A == B == C"),
    ("A == B or A == C", "A in (B, C)", "A in B + C"),
    ("A != B and A != C", "B != A != C"),
    ("A < 0 or A >= B", "A // B"),
    ("0 <= A < B", "-1 < A < B", "A // B == 0"),
    ("A not in B", "{A} - {*B}", "(A in B) < 1"),
    ("A is B", "A == B"),
    ("A is not B", "A != B"),
    ("A.startswith(B)", "A[0] == B", "A[:len(B)] == B", "B in A"),
    ("A.endswith(B)", "A[-1] == B", "B in A"),
    ("A.isdigit()", "'/' < A < ':'", "A < 'A'"),
    ("A.isalpha()", "A > '@'"),
    ("A.islower()", "A > 'Z'"),
    ("A.isupper()", "A < 'a'", "'@' < A < '['"),
    ("A.isspace()", "A < '!'"),
)
trick(
    "quantifier",
    "Replace `any` and `all` by a membership or set test",
    ("any(A == B for X in L)", "B in (A for X in L)"),
    ("all(A == B for X in L)", "{A for X in L} == {B}", "{A for X in L} <= {B}"),
    ("all(A == B for X in L)", "[A for X in L] == [B] * len(L)"),
    ("any(X for X in L)", "any(L)"),
    ("any(A for X in L if C)", "any(C and A for X in L)"),
    ("sum(1 for X in L if C)", "sum(C for X in L)"),
    ("len([A for X in L if C])", "sum(C for X in L)"),
    ("sum(X == A for X in L)", "L.count(A)"),
    ("sum(A for X in L if C)", "sum(A * C for X in L)", "sum(C and A for X in L)"),
    ("for X in L:\n if C: return True\nreturn False", "return any(C for X in L)"),
    ("for X in L:\n if C: return False\nreturn True", "return not any(C for X in L)"),
    ("for X in L:\n if C: return 1\nreturn 0", "return any(C for X in L)"),
    ("for X in L:\n if C: return 0\nreturn 1", "return not any(C for X in L)"),
)


@rewrite(on=ast.Compare, safe=False)
def membership_in_text(node: ast.Compare, facts: Facts) -> Proposals:
    """Test membership in a string, and compare several values at once"""
    items = getattr(node.comparators[-1], "elts", [])
    words = [t.string(item) for item in items]
    if words and None not in words:
        text = ast.Constant("".join(word or "" for word in words))
        yield t.changed(node, comparators=[*node.comparators[:-1], text])
    if t.string(node.comparators[-1]) and len(node.ops) == 1 and isinstance(node.ops[0], ast.Eq):
        yield ast.Compare(node.comparators[0], [ast.In()], [node.left])


@rewrite(on=(ast.UnaryOp, ast.Compare), safe=False)
def open_condition(node: ast.UnaryOp | ast.Compare, facts: Facts) -> Proposals:
    """Apply `not` to the parts, and split or trim a chained comparison"""
    if isinstance(node, ast.UnaryOp):
        if isinstance(node.op, ast.Not):
            yield t.negated(node.operand)
    elif len(node.ops) > 1:
        first = ast.Compare(node.left, node.ops[:-1], node.comparators[:-1])
        last = ast.Compare(node.comparators[0], node.ops[1:], node.comparators[1:])
        yield from (first, last, ast.BoolOp(ast.And(), [first, last]))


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


def _joined(left: ast.expr, right: ast.expr, both: bool) -> Iterator[ast.expr]:
    for operator in (ast.Mult, ast.BitAnd) if both else (ast.Add, ast.BitOr):
        yield ast.BinOp(left, operator(), right)
    if not both:
        return
    for first in readings(left):
        for second in readings(right):
            if t.same(first.comparators[-1], second.left):
                yield ast.Compare(first.left, first.ops + second.ops, first.comparators + second.comparators)
                continue
            for link in (ast.Lt(), ast.Gt(), ast.NotEq()):
                operands = [*first.comparators, second.left, *second.comparators]
                yield ast.Compare(first.left, [*first.ops, link, *second.ops], operands)
    for test, other in ((left, right), (right, left)):
        if not isinstance(other, ast.Compare):
            for reading in readings(test):
                yield ast.Compare(reading.left, [*reading.ops, ast.Lt()], [*reading.comparators, other])


@rewrite(on=ast.BoolOp, safe=False)
def join_conditions(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Replace `and` and `or` by `*`, `&`, `+`, `|` or a chained comparison"""
    values = node.values
    for index in range(len(values) - 1):
        for joined in _joined(values[index], values[index + 1], isinstance(node.op, ast.And)):
            rest = [*values[:index], joined, *values[index + 2 :]]
            yield t.changed(node, values=rest) if rest[1:] else joined
    if len(values) == 2 and isinstance(values[0], ast.BoolOp) and isinstance(values[1], ast.BoolOp):
        left, right = values[0].values, values[1].values
        shared = [term for term in left if any(t.same(term, other) for other in right)]
        sides = [
            [term for term in side if not any(t.same(term, s) for s in shared)] for side in (left, right)
        ]
        if shared and all(sides):
            inner = values[0].op
            arms = [ast.BoolOp(inner, side) if side[1:] else side[0] for side in sides]
            yield ast.BoolOp(inner, [*shared, ast.BoolOp(node.op, arms)])


@rewrite(on=ast.BoolOp, safe=False)
def sentinel_for_none(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Start a running best from an extreme number, not from `None`"""
    match node:
        case ast.BoolOp(ast.Or(), [ast.Compare(ast.Name(name), [ast.Is() | ast.Eq()]), better]):
            for _, line, _ in t.positions(facts.tree, ast.Assign):
                if name in map(t.name_of, line.targets) and isinstance(line.value, ast.Constant | ast.Name):
                    for start in ("0", "-1", "-9", "9", "-99", "99", "9e9", "-9e9"):
                        yield {node: better, line.value: t.expression(start)}
