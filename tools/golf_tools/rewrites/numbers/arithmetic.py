"""Collecting terms, complements, and other ways to write a formula."""

import ast
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..patterns import Match, Patterns
from ..rewrite import Proposals, example, rewrite, rule

Terms = dict[Any, tuple[ast.expr | None, int]]
"""A sum: each distinct term with its coefficient. The constant is the term None."""


def _collect(node: ast.expr, factor: int, terms: Terms, spread: bool) -> Terms:
    def add(term: ast.expr | None, coefficient: int) -> None:
        key = t.shape(term)
        terms[key] = term, terms.get(key, (term, 0))[1] + coefficient

    match node:
        case _ if (value := t.integer(node)) is not None:
            add(None, factor * value)
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right) if spread or abs(factor) == 1:
            _collect(left, factor, terms, spread)
            _collect(right, factor if isinstance(op, ast.Add) else -factor, terms, spread)
        case ast.UnaryOp(ast.USub() | ast.Invert() as sign, operand):
            _collect(operand, -factor, terms, spread)
            add(None, -factor * isinstance(sign, ast.Invert))
        case ast.BinOp(left, ast.Mult(), right) if scale := t.integer(left) or t.integer(right):
            _collect(right if t.integer(left) else left, factor * scale, terms, spread)
        case _:
            add(node, factor)
    return terms


def _written(terms: Terms) -> ast.expr:
    total: ast.expr | None = None
    for term, coefficient in sorted(terms.values(), key=lambda item: (item[1] < 0, item[0] is None)):
        if not coefficient:
            continue
        size = t.number(abs(coefficient))
        part = size if term is None else term if abs(coefficient) == 1 else ast.BinOp(term, ast.Mult(), size)
        if total is None:
            total = part if coefficient > 0 else ast.UnaryOp(ast.USub(), part)
        else:
            total = ast.BinOp(total, ast.Add() if coefficient > 0 else ast.Sub(), part)
    return total or t.number(0)


def tidy(code: t.Tree) -> t.Tree:
    """Fold the constants that a substitution leaves in sums and comparisons."""

    def fold(node: ast.AST) -> ast.AST | None:
        if isinstance(node, ast.Compare) and len(node.ops) == 1 and isinstance(node.left, ast.BinOp):
            terms, bound = _collect(node.left, 1, {}, True), t.integer(node.comparators[0])
            if bound is not None and None in terms:
                bound -= terms.pop(None)[1]
                return ast.Compare(_written(terms), node.ops, [t.number(bound)])
        if not isinstance(node, ast.BinOp | ast.UnaryOp):
            return None
        terms = _collect(node, 1, {}, True)
        if None not in terms:
            return None
        return _written({key: (term and tidy(term), factor) for key, (term, factor) in terms.items()})

    return t.transform(code, fold)


@example("22+a+b-31+a", "a*2+b-9")
@rewrite(on=(ast.BinOp, ast.UnaryOp))
def collect_terms(node: ast.BinOp | ast.UnaryOp, facts: Facts) -> Proposals:
    """Collect the terms of a sum."""
    for spread in (False, True):
        yield _written(_collect(node, 1, {}, spread))
    terms = _collect(node, 1, {}, False)
    for key in terms if len(terms) > 2 else ():
        yield _written({other: term for other, term in terms.items() if other != key})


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

    terms = _collect(t.transform(node.left, unwrap), 1, {}, True)
    nearest = {key: (term, (c + modulus // 2) % modulus - modulus // 2) for key, (term, c) in terms.items()}
    yield t.changed(node, left=_written(nearest))
    for key, (term, coefficient) in terms.items():
        for new in (coefficient % modulus, coefficient % modulus - modulus):
            yield t.changed(node, left=_written(terms | {key: (term, new)}))


@example("d=a+22;f(d>31,d-22)", "d=a;f(d>9,d)")
@rewrite(on=ast.Module)
def shift_variable(tree: ast.Module, facts: Facts) -> Proposals:
    """Move a constant from a variable's value to its uses."""
    for _, line, after in t.positions(tree, ast.Assign):
        terms = _collect(line.value, 1, {}, False)
        if (name := t.assigned_name(line)) and len(terms) > 1 and None in terms:
            shifted = ast.BinOp(t.variable(name), ast.Add(), t.number(terms.pop(None)[1]))

            def shift(node: ast.AST, name: str = name, value: ast.expr = shifted) -> ast.AST | None:
                is_read = isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)
                return value if is_read else None

            rest = tidy(t.transform(after, shift))
            yield t.splice([line, *after], [t.changed(line, value=_written(terms)), *rest])


rule(
    "Add or subtract 1 with `-~x`, `~-x` or `~x`",
    ("A + 1", "-~A"), ("1 + A", "-~A"), ("A - 1", "~-A", "~A"), ("A + -~B", "A - ~B"),
    ("A + -~B * C", "A - ~B * C"), ("A[len(A) - 1 - I]", "A[~I]"), ("A[len(A) - I]", "A[-I]"),
    ("(A + B - 1) // B", "-(-A // B)"),
    example=("(n+1)*2", "-~n*2"),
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
    example=("a*b+a*c", "a*(b+c)"),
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
    ("if A > B: B = A", "B = max(A, B)"), ("if A > B: B = A; C = D", "B, C = max((B, C), (A, D))"),
    ("if A < B: B = A; C = D", "B, C = min((B, C), (A, D))"),
    example=("if v>m:m=v", "m=max(v,m)"),
)  # fmt: skip


rule(
    "Let complex numbers do the geometry",
    ("A.real ** 2 + A.imag ** 2", "abs(A) ** 2"), ("A.real * A.real + A.imag * A.imag", "abs(A) ** 2"),
    ("(A ** 2) ** .5", "A", "abs(A)"), ("(A ** 2 + B ** 2) ** .5", "abs(A + B * 1j)"),
    ("(A * A + B * B) ** .5", "abs(A + B * 1j)"),
    ("A.real * B.imag - A.imag * B.real", "(A.conjugate() * B).imag"),
    ("A.real * B.real + A.imag * B.imag", "(A.conjugate() * B).real"),
    ("A.real + B + (A.imag + C) * 1j", "A + (B + C * 1j)"), ("A.real + A.imag * 1j", "A"),
    ("A.imag * P - B.imag * Q + (B.real * Q - A.real * P) * 1j", "(B * Q - A * P) * 1j"),
    ("A.conjugate()", "abs(A) ** 2 / A"),
    example=("z.real**2+z.imag**2", "abs(z)**2"),
)  # fmt: skip


rule(
    "Write `pow` as `**`",
    ("pow(A,B)", "A**B"),
    example=("pow(a,b)", "a**b"), safe=True,
)  # fmt: skip


@example("(len(a)+1)*2", "-~len(a)*2")
@example("len(a)-len(b)-1", "len(a)+~len(b)")
@rewrite(on=Patterns(
    ("A+1", "-~A"), ("A-1", "~-A"), ("-A-1", "~A"), ("-1-A", "~A"), ("A-B-1", "A+~B"), ("A+B+1", "A-~B"),
), safe=True)  # fmt: skip
def increment_by_inversion(match: Match, facts: Facts) -> Proposals:
    """Add or subtract 1 with `-~x`, `~-x` or `~x`."""
    if match.has_types(facts, **dict.fromkeys(match.found, (int,))):
        yield match.edit


@example("1+(len(a)+2)", "1+len(a)+2")
@example('"a"+(input()+"b")', '"a"+input()+"b"')
@rewrite(on=Patterns(
    ("A*(B*C)", "A*B*C"), ("A+(B+C)", "A+B+C"), ("A+(B-C)", "A+B-C"), ("A-(B+C)", "A-B-C"),
), safe=True)  # fmt: skip
def regroup_terms(match: Match, facts: Facts) -> Proposals:
    """Drop brackets that change no value."""
    if any(match.has_types(facts, A=kind, B=kind, C=kind) for kind in [(int,), (str,)]):
        yield match.edit
