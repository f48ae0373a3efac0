"""Tricks that shorten a test, or turn a choice between values into arithmetic."""

import ast

from . import tricks_support as t
from .catalogue import Facts, rewrite
from .tricks_patterns import trick
from .tricks_support import Proposals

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


@rewrite(on=ast.IfExp, safe=False)
def conditional_to_arithmetic(node: ast.IfExp, facts: Facts) -> Proposals:
    """Compute one of two numbers from the test"""
    for test, yes, no in (
        (node.test, node.body, node.orelse),
        (t.negated(node.test), node.orelse, node.body),
    ):
        high, low = t.integer(yes), t.integer(no)
        if high is not None and low is not None:
            step = (
                test if abs(high - low) == 1 else t.expression("C * D", C=test, D=t.number(abs(high - low)))
            )
            yield ast.BinOp(no, ast.Add() if high > low else ast.Sub(), step)
            yield test
        elif isinstance(yes, ast.BinOp) and t.same(yes.left, no):
            yield t.changed(yes, right=t.expression("D * C", C=test, D=yes.right))
            yield t.changed(yes, right=test)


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
