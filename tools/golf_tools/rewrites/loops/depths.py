"""Doing to each row what is done to the grid: one function for both, which stops at a cell."""

import ast
from collections.abc import Iterator
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite
from .turning import grid_lambdas, with_default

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


def _two_grids(body: ast.expr, first: ast.Name, second: ast.Name) -> tuple[ast.expr, ast.expr] | None:
    """The grid that is walked beside the first, and what is made of a cell of each."""
    match body:
        case ast.ListComp(ast.ListComp(cell, [inner]), [ast.comprehension(iter=ast.Call(args=[*_, other]))]):
            names: dict[str, ast.expr]
            if isinstance(inner.target, ast.Tuple) and len(inner.target.elts) == 2:
                names = dict(zip(map(t.name_of, inner.target.elts), (first, second), strict=True))
            else:
                names = {t.name_of(inner.target): t.tuple_of([first, second])}
            return other, t.substitute(cell, names)
    return None


@example(
    "p=lambda g:[[x^y for x,y in zip(a,b)]for a,b in zip(g,g[4:])]",
    "p=lambda g,v0=[]:g*0!=0and[*map(p,g,v0+g[4:])]or g^v0",
)
@rewrite(on=ast.Module)
def pairs_by_recursion(tree: ast.Module, facts: Facts) -> Proposals:
    """Walk two grids together by mapping the function itself over their rows."""
    second = next(t.fresh_names(tree))
    for _, function, parts in grid_lambdas(tree):
        if found := _two_grids(function.body, parts["G"], second):
            for form in ("U+H", "U or H"):
                text = f"G*0!=0and[*map(P,G,{form})]or E"
                body = t.expression(text, U=second, H=found[0], E=found[1], **parts)
                yield {function: with_default(function, second.id, t.expression("[]"), body)}
