"""Doing to each row what is done to the grid: one function for both, which stops at a cell."""

import ast
from collections.abc import Iterator
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite
from .turning import grid_lambdas

_AT_A_CELL = ("G*-1*-1or B", "G*0!=0and B or G", "G*-1and E or B", "G*0!=0and B or E")


def _grid_index(cell: ast.AST, grid: str) -> ast.Subscript | None:
    match cell:
        case ast.Subscript(ast.Subscript(ast.Name(name)) as row) if name == grid:
            return row
    return None


def _rows_and_cells(inner: ast.ListComp, outer: ast.expr, parts: dict[str, Any]) -> Iterator[list[ast.expr]]:
    """What the inner comprehension works on, and what it makes of a cell that is called as the grid is."""
    if t.name_of(inner.generators[0].iter) in t.writes(outer):
        cell = t.substitute(inner.elt, {t.name_of(inner.generators[0].target): parts["G"]})
        yield [inner.generators[0].iter, cell]
    for lookup in t.find(inner.elt, ast.Subscript):
        if row := _grid_index(lookup, parts["G"].id):
            yield [row, t.swapped(inner.elt, lookup, parts["G"])]


@example("p=lambda g:[[x for x in r[::2]]for r in g[::2]]", "p=lambda g:g*-1*-1or[p(r)for r in g[::2]]")
@example(
    "p=lambda g:[[g[i//2][j//2]>0for j in n]for i in n]", "p=lambda g:g*-1and g>0 or[p(g[i//2])for i in n]"
)
@rewrite(on=ast.Module)
def rows_by_recursion(tree: ast.Module, facts: Facts) -> Proposals:
    """Let a function call itself on each row, in place of the same code again."""
    for _, function, parts in grid_lambdas(tree):
        for outer in t.find(function.body, ast.ListComp)[:2]:
            target = outer.generators[0].target
            calls = [[row, parts["G"]] for row in t.find(target, ast.Name)[:1]]
            for inner in t.find(outer.elt, ast.ListComp)[:2]:
                holders = [inner, *(each for each in facts.ancestors(inner) if each in t.walk(outer.elt))]
                for row, cell in [*calls, *_rows_and_cells(inner, target, parts)][:4]:
                    call = t.expression("P(R)", R=t.in_context(row, ast.Load()), **parts)
                    for holder in holders[:4]:
                        body = t.swapped(function.body, holder, call)
                        for form in _AT_A_CELL[: 2 if cell is parts["G"] else None]:
                            yield {function.body: t.expression(form, B=body, E=cell, **parts)}
