"""Collecting terms, complements, and other ways to write a formula."""

import ast

from ...analysis.facts import Facts
from .. import toolkit as t
from ..guards import typed
from ..rewrite import Proposals, example, rewrite, rule
from ..sums import collect, written


@example("22+a+b-31+a", "a*2+b-9")
@rewrite(on=(ast.BinOp, ast.UnaryOp))
def collect_terms(node: ast.BinOp | ast.UnaryOp, facts: Facts) -> Proposals:
    """Collect the terms of a sum."""
    for spread in (False, True):
        yield written(collect(node, 1, {}, spread))
    terms = collect(node, 1, {}, False)
    if len(terms) > 2:
        for key in terms:
            yield written({other: term for other, term in terms.items() if other != key})


@example("(6*a+b%7+11)%7", "(b-a-3)%7")
@rewrite(on=ast.BinOp)
def reduce_modulo(node: ast.BinOp, facts: Facts) -> Proposals:
    """Reduce the coefficients of a sum under `%`."""
    modulus = t.integer(node.right)
    if not isinstance(node.op, ast.Mod) or not modulus:
        return

    def unwrap(inner: ast.AST) -> ast.AST | None:
        is_remainder = isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.Mod)
        return inner.left if is_remainder and t.same(inner.right, node.right) else None  # type: ignore[attr-defined]

    terms = collect(t.transform(node.left, unwrap), 1, {}, True)
    nearest = {key: (term, (c + modulus // 2) % modulus - modulus // 2) for key, (term, c) in terms.items()}
    yield t.changed(node, left=written(nearest))
    for key, (term, coefficient) in terms.items():
        for new in (coefficient % modulus, coefficient % modulus - modulus):
            yield t.changed(node, left=written(terms | {key: (term, new)}))


rule(
    "Fold an offset of 1 into a neighbour with `~`",
    ("A - 1", "~A"), ("A + -~B", "A - ~B"), ("A + -~B * C", "A - ~B * C"), ("A[len(A) - 1 - I]", "A[~I]"),
    ("A[len(A) - I]", "A[-I]"), ("(A + B - 1) // B", "-(-A // B)"), ("1 + A", "-~A"),
)  # fmt: skip


rule(
    "Factor, expand or regroup a formula",
    ("A * B + A * C", "A * (B + C)"), ("A * B - A * C", "A * (B - C)"), ("B * A + C * A", "(B + C) * A"),
    ("B * A - C * A", "(B - C) * A"), ("A * B + A", "A * -~B"), ("A * (B + C)", "A * B + A * C"),
    ("(B + C) * A", "B * A + C * A"), ("(B - C) * A", "B * A - C * A"), ("A / C + B / C", "(A + B) / C"),
    ("A / C + B / C * D", "(A + B * D) / C"), ("A / (B * C)", "A / B / C"), ("A // (B * C)", "A // B // C"),
    ("(A + B) // C", "A // C + B // C"), ("A + -B", "A - B"), ("A - -B", "A + B"),
    ("A - (B - C)", "A - B + C"), ("-(A - B)", "B - A"), ("A - A // B * B", "A % B"), ("A ** 2", "A * A"),
    ("2 * A", "A + A"), ("A * 2", "A + A"), ("2 ** A", "1 << A"), ("1 << A", "2 ** A"),
    ("A // 2", "A >> 1"), ("A // 4", "A >> 2"), ("A // 8", "A >> 3"), ("A >> 1", "A // 2"),
    ("A % 2", "A & 1"), ("A % 4", "A & 3"), ("A % 8", "A & 7"), ("A & 1", "A % 2"), ("A > B", "A - B > 0"),
    ("A - B > C", "A > B + C"),
)  # fmt: skip


rule(
    "Use an operator in place of a function",
    ("M.sqrt(A)", "A ** .5"), ("sqrt(A)", "A ** .5"), ("M.isqrt(A)", "int(A ** .5)"),
    ("isqrt(A)", "int(A ** .5)"), ("M.floor(A)", "int(A)", "A // 1"), ("floor(A)", "int(A)", "A // 1"),
    ("M.ceil(A / B)", "-(-A // B)"), ("ceil(A / B)", "-(-A // B)"), ("M.hypot(A, B)", "abs(A + B * 1j)"),
    ("hypot(A, B)", "abs(A + B * 1j)"), ("M.inf", "9e9"), ("float('inf')", "9e9"),
    ("pow(A, B, C)", "A ** B % C"), ("int(A / B)", "A // B"), ("int(A)", "+A"), ("abs(A) > 0", "A != 0"),
    ("max(A, 0)", "A * (A > 0)"), ("A if A > B else B", "max(A, B)"), ("A if A < B else B", "min(A, B)"),
    ("B if A > B else A", "min(A, B)"), ("B if A < B else A", "max(A, B)"), ("-A if A < 0 else A", "abs(A)"),
    ("(A * A + B * B) ** .5", "abs(A + B * 1j)"), ("(A ** 2 + B ** 2) ** .5", "abs(A + B * 1j)"),
    ("if A > B: B = A; C = D", "B, C = max((B, C), (A, D))"),
    ("if A < B: B = A; C = D", "B, C = min((B, C), (A, D))"),
)  # fmt: skip


rule(
    "Write `pow` as `**`",
    ("pow(A,B)", "A**B"),
    safe=True,
)  # fmt: skip


rule(
    "Add or subtract 1 with `-~x`, `~-x` or `~x`",
    ("A+1", "-~A"), ("A-1", "~-A"), ("-A-1", "~A"), ("-1-A", "~A"), ("A-B-1", "A+~B"), ("A+B+1", "A-~B"),
    safe_if=typed(A=(int,), B=(int,)),
)  # fmt: skip


rule(
    "Drop brackets that change no value",
    ("A*(B*C)", "A*B*C"), ("A+(B+C)", "A+B+C"), ("A+(B-C)", "A+B-C"), ("A-(B+C)", "A-B-C"),
    safe_if=lambda match, facts: {facts.type_of(match[name]) for name in "ABC"} in ({int}, {str}),
)  # fmt: skip
