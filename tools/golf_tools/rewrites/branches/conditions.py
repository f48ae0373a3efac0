"""Shorter tests of truth."""

import ast
from collections.abc import Iterator
from itertools import product

from ...analysis.facts import Facts
from ...analysis.kinds import CONTAINERS, NUMBERS
from ..guards import inert, is_test, no_hooks, typed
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
)  # fmt: skip


@example("a<b<c", "b<c")
@rewrite(on=ast.Compare)
def split_chain(node: ast.Compare, facts: Facts) -> Proposals:
    """Split or trim a chained comparison."""
    if len(node.ops) > 1:
        first = ast.Compare(node.left, node.ops[:-1], node.comparators[:-1])
        last = ast.Compare(node.comparators[0], node.ops[1:], node.comparators[1:])
        yield from (first, last, ast.BoolOp(ast.And(), [first, last]))


def _linked(left: ast.expr, right: ast.expr) -> Iterator[ast.expr]:
    for first, second in product(readings(left), readings(right)):
        for link in (ast.Lt(), ast.Gt(), ast.NotEq()):
            operands = [*first.comparators, second.left, *second.comparators]
            yield ast.Compare(first.left, [*first.ops, link, *second.ops], operands)
    for test, other in ((left, right), (right, left)):
        if not isinstance(other, ast.Compare):
            for reading in readings(test):
                yield ast.Compare(reading.left, [*reading.ops, ast.Lt()], [*reading.comparators, other])


@example("a<1 and 2<b", "a<1<2<b")
@rewrite(on=Patterns(("AS and B and C and DS",)))
def link_conditions(match: Match, facts: Facts) -> Proposals:
    """Link two tests into a chained comparison."""
    for chain in _linked(match["B"], match["C"]):
        values = [*match["AS"], chain, *match["DS"]]
        yield ast.BoolOp(ast.And(), values) if values[1:] else chain


rule(
    "Join tests with `*` or `+`, or write once what they share",
    ("AS and B and C and DS", "AS and B * C and DS"), ("AS or B or C or DS", "AS or B + C or DS"),
    ("A and B and CS or A and D and ES", "A and (B and CS or D and ES)"),
    ("B and CS and A or D and ES and A", "(B and CS or D and ES) and A"),
    ("(A or B) and (A or C)", "A or B and C"),
)  # fmt: skip


rule(
    "Fold `not` into what it negates",
    ("not A", "NOT(A)"),
    safe_if=is_test,
)  # fmt: skip


rule(
    "Join booleans with `&` or `|`",
    ("AS and B and C and DS", "AS and B & C and DS"), ("AS or B or C or DS", "AS or B | C or DS"),
    safe_if=(typed(B=(bool,), C=(bool,)), inert("C")), late=True,
)  # fmt: skip


rule(
    "Test a number by its truth",
    ("A!=0", "A"), ("A==0", "not A"), ("0!=A", "A"),
    when=is_test, safe_if=typed(A=NUMBERS),
)  # fmt: skip


rule(
    "Test a container by its truth",
    ("len(A)>0", "A"), ("len(A)", "A"), ("len(A)==0", "not A"), ("len(A)>=1", "A"), ("len(A)<1", "not A"),
    when=is_test, safe_if=typed(A=CONTAINERS),
)  # fmt: skip


rule(
    "Test a string by its truth",
    ("A!=''", "A"), ("A==''", "not A"),
    when=is_test, safe_if=typed(A=(str,)),
)  # fmt: skip


rule(
    "Test a value that is as true and shorter",
    ("len(A)>0", "len(A)"), ("True", "1"), ("False", "0"), ("bool(A)", "A"),
    when=is_test, safe_if=no_hooks,
)  # fmt: skip
