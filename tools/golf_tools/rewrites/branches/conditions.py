"""Shorter tests of truth."""

import ast
from collections.abc import Iterator

from ...analysis.facts import Facts
from ...analysis.kinds import CONTAINERS, NUMBERS
from .. import toolkit as t
from ..patterns import Match, Patterns
from ..rewrite import Proposals, example, rewrite, rule
from .comparisons import readings

rule(
    "Test a value's truth in place of comparing it",
    ("A == 0", "not A", "A < 1"), ("not A", "A < 1", "1 - A", "A == 0", "A == []", "A < '!'"),
    ("A != 0", "A"), ("A > 0", "A"), ("A < 1", "not A"), ("A != -1", "~A"), ("A >= 0", "~A"),
    ("A is None", "not A", "A == 0", "A < 1"), ("A is not None", "A"), ("len(A) == 0", "not A"),
    ("len(A) > N", "A[N:]"), ("len(A) >= N", "A[N - 1:]"), ("N < len(A)", "A[N:]"),
    ("len(A) == 1", "not A[1:]", "len(A) < 2"), ("bool(A)", "A > 0", "A != 0"),
    ("A % 2 == 0", "~A % 2", "~A & 1"), ("A % 2 < 1", "~A % 2"), ("not A and B", "A < B"),
    ("A and not B", "A > B"), ("A == C and B == C", "A == B == C"),
    ("A == B or A == C", "A in (B, C)", "A in B + C"), ("A != B and A != C", "B != A != C"),
    ("A < 0 or A >= B", "A // B"), ("0 <= A < B", "-1 < A < B", "A // B == 0"),
    ("A not in B", "{A} - {*B}", "(A in B) < 1"), ("A is B", "A == B"), ("A is not B", "A != B"),
    ("A.startswith(B)", "A[0] == B", "A[:len(B)] == B", "B in A"), ("A.endswith(B)", "A[-1] == B", "B in A"),
    ("A.isdigit()", "'/' < A < ':'", "A < 'A'"), ("A.isalpha()", "A > '@'"), ("A.islower()", "A > 'Z'"),
    ("A.isupper()", "A < 'a'", "'@' < A < '['"), ("A.isspace()", "A < '!'"),
    example=("len(a)>2", "a[2:]"),
)  # fmt: skip


rule(
    "Replace `any` and `all` by a membership or set test",
    ("any(A == B for X in L)", "B in (A for X in L)"),
    ("all(A == B for X in L)", "{A for X in L} == {B}", "{A for X in L} <= {B}"),
    ("all(A == B for X in L)", "[A for X in L] == [B] * len(L)"), ("any(X for X in L)", "any(L)"),
    ("any(A for X in L if C)", "any(C and A for X in L)"), ("sum(1 for X in L if C)", "sum(C for X in L)"),
    ("len([A for X in L if C])", "sum(C for X in L)"), ("sum(X == A for X in L)", "L.count(A)"),
    ("sum(A for X in L if C)", "sum(A * C for X in L)", "sum(C and A for X in L)"),
    ("for X in L:\n if C: return True\nreturn False", "return any(C for X in L)"),
    ("for X in L:\n if C: return False\nreturn True", "return not any(C for X in L)"),
    ("for X in L:\n if C: return 1\nreturn 0", "return any(C for X in L)"),
    ("for X in L:\n if C: return 0\nreturn 1", "return not any(C for X in L)"),
    example=("sum(1 for x in a if x>2)", "sum(x>2 for x in a)"),
)  # fmt: skip


@example("not(a<b or c)", "a>=b and not c")
@rewrite(on=(ast.UnaryOp, ast.Compare))
def open_condition(node: ast.UnaryOp | ast.Compare, facts: Facts) -> Proposals:
    """Apply `not` to the parts, and split or trim a chained comparison."""
    if isinstance(node, ast.UnaryOp):
        if isinstance(node.op, ast.Not):
            yield t.negated(node.operand)
    elif len(node.ops) > 1:
        first = ast.Compare(node.left, node.ops[:-1], node.comparators[:-1])
        last = ast.Compare(node.comparators[0], node.ops[1:], node.comparators[1:])
        yield from (first, last, ast.BoolOp(ast.And(), [first, last]))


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


@example("a<b and c>b", "a<b<c")
@rewrite(on=ast.BoolOp)
def join_conditions(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Replace `and` and `or` by `*`, `&`, `+`, `|` or a chained comparison."""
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


@example("b=None\nif b is None or x>b:b=x", "b=-9\nif x>b:b=x")
@rewrite(on=ast.BoolOp)
def sentinel_for_none(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Start a running best from an extreme number, not from `None`."""
    match node:
        case ast.BoolOp(ast.Or(), [ast.Compare(ast.Name(name), [ast.Is() | ast.Eq()]), better]):
            for _, line, _ in t.positions(facts.tree, ast.Assign):
                if name in map(t.name_of, line.targets) and isinstance(line.value, ast.Constant | ast.Name):
                    for start in ("0", "-1", "-9", "9", "-99", "99", "9e9", "-9e9"):
                        yield {node: better, line.value: t.expression(start)}


def negation(test: ast.expr, facts: Facts) -> ast.expr:
    """An expression of the opposite truth."""
    if facts.bold:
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


@example("if not a==b:f()", "if a!=b:f()")
@rewrite(on=ast.UnaryOp, safe=True)
def push_negation(node: ast.UnaryOp, facts: Facts) -> Proposals:
    """Fold `not` into what it negates."""
    if isinstance(node.op, ast.Not) and facts.is_test(node):
        yield negation(node.operand, facts)


@example("a=b=1>0;f(a and b)", "a=b=1>0;f(a&b)")
@rewrite(on=ast.BoolOp, safe=True, late=True)
def logic_to_bits(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Join booleans with `&` or `|`."""
    match node.values:
        case [left, right] if facts.type_of(left) is facts.type_of(right) is bool and facts.is_inert(right):
            yield ast.BinOp(left, ast.BitAnd() if isinstance(node.op, ast.And) else ast.BitOr(), right)


rule(
    "Test a number by its truth",
    ("A!=0", "A"), ("A==0", "not A"), ("0!=A", "A"),
    example=("if int(a)!=0:0", "if int(a):0"),
    guard=lambda match, facts: facts.is_test(match.node) and match.has_types(facts, A=NUMBERS), safe=True,
)  # fmt: skip


rule(
    "Test a container by its truth",
    ("len(A)>0", "A"), ("len(A)", "A"), ("len(A)==0", "not A"), ("len(A)>=1", "A"), ("len(A)<1", "not A"),
    example=("if len(input())>0:0", "if input():0"),
    guard=lambda match, facts: facts.is_test(match.node) and match.has_types(facts, A=CONTAINERS), safe=True,
)  # fmt: skip


rule(
    "Test a string by its truth",
    ("A!=''", "A"), ("A==''", "not A"),
    example=('if input()!="":0', "if input():0"),
    guard=lambda match, facts: facts.is_test(match.node) and match.has_types(facts, A=(str,)), safe=True,
)  # fmt: skip


@example("if len(a)>0:0", "if len(a):0")
@example("while True:0", "while 1:0")
@rewrite(on=Patterns(
    ("len(A)>0", "len(A)"), ("True", "1"), ("False", "0"), ("bool(A)", "A"),
), safe=True)  # fmt: skip
def truth_of_value(match: Match, facts: Facts) -> Proposals:
    """Test a value that is as true and shorter."""
    if facts.is_test(match.node) and (facts.bold or not facts.has_hooks):
        yield match.edit
