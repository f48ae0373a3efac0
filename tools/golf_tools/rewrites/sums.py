"""Sums as terms with coefficients."""

import ast
from typing import Any

from . import toolkit as t

Terms = dict[Any, tuple[ast.expr | None, int]]
"""A sum: each distinct term with its coefficient. The constant is the term None."""


def collect(node: ast.expr, factor: int, terms: Terms, spread: bool) -> Terms:
    def add(term: ast.expr | None, coefficient: int) -> None:
        key = t.shape(term)
        terms[key] = term, terms.get(key, (term, 0))[1] + coefficient

    match node:
        case _ if (value := t.integer(node)) is not None:
            add(None, factor * value)
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right) if spread or abs(factor) == 1:
            collect(left, factor, terms, spread)
            collect(right, factor if isinstance(op, ast.Add) else -factor, terms, spread)
        case ast.UnaryOp(ast.USub() | ast.Invert() as sign, operand):
            collect(operand, -factor, terms, spread)
            add(None, -factor * isinstance(sign, ast.Invert))
        case ast.BinOp(left, ast.Mult(), right) if scale := t.integer(left) or t.integer(right):
            collect(right if t.integer(left) else left, factor * scale, terms, spread)
        case _:
            add(node, factor)
    return terms


def written(terms: Terms) -> ast.expr:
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
            terms, bound = collect(node.left, 1, {}, True), t.integer(node.comparators[0])
            if bound is not None and None in terms:
                bound -= terms.pop(None)[1]
                return ast.Compare(written(terms), node.ops, [t.number(bound)])
        if not isinstance(node, ast.BinOp | ast.UnaryOp):
            return None
        terms = collect(node, 1, {}, True)
        if None not in terms:
            return None
        return written({key: (term and tidy(term), factor) for key, (term, factor) in terms.items()})

    return t.transform(code, fold)
