"""Doing the same to a grid again, or from another side: by recursion, `:=` or a loop."""

import ast
from collections.abc import Iterator
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite

_TURNS = (("zip(*G)", 2), ("zip(*G[::-1])", 4))


def grid_lambdas(tree: ast.Module) -> Iterator[tuple[ast.Assign, ast.Lambda, dict[str, Any]]]:
    for line in tree.body:
        if isinstance(line, ast.Assign) and isinstance(value := line.value, ast.Lambda) and value.args.args:
            parts = {"P": t.variable(t.assigned_name(line) or "_"), "G": t.variable(value.args.args[0].arg)}
            yield line, value, parts


def with_default(function: ast.Lambda, name: str, default: ast.expr, body: ast.expr) -> ast.Lambda:
    old = function.args
    return ast.Lambda(
        t.changed(old, args=[*old.args, ast.arg(name)], defaults=[*old.defaults, default]), body
    )


@example("f=lambda g:[*zip(*g)]\np=lambda a:f(f(a))", "p=lambda g,v0=1:-v0*g or p([*zip(*g)],v0-1)")
@example("p=lambda g:[[x%6for x in r]for r in g]", "p=lambda g:g*-1and g%6or[*map(p,g)]")
@rewrite(on=ast.Module)
def repeat_by_recursion(tree: ast.Module, facts: Facts) -> Proposals:
    """Let a function call itself, to turn a grid again or to reach its cells."""
    new = next(t.fresh_names(tree))
    functions = list(grid_lambdas(tree))
    for _, function, parts in functions:
        inner, depth = function.body, 0
        for helper_line, helper, own in functions:
            while t.callee(inner) == own["P"].id and isinstance(inner, ast.Call) and inner.args:
                inner, depth = inner.args[0], depth + 1
            if depth > 1 and helper is not function:
                again = t.expression("-K*G or P(E,K-1)", K=new, G=own["G"], P=parts["P"], E=helper.body)
                yield {helper_line: [], function: with_default(helper, new.id, t.number(depth - 1), again)}
            inner, depth = function.body, 0
        match function.body:
            case ast.ListComp(ast.ListComp(cell, [ast.comprehension(target=ast.Name(name))]), [_]):
                cell = t.substitute(cell, {name: parts["G"]})
                for form in ("G*-1and E or[*map(P,G)]", "G*0!=0and[*map(P,G)]or E"):
                    yield {function.body: t.expression(form, E=cell, **parts)}


@example(
    "def p(g):\n for a in g:f(a)\n for b in g:h(b)",
    "def p(g):\n for v0 in[0]*2:\n  for a in g:f(a)\n  g=[*map(list,zip(*g))]",
)
@rewrite(on=ast.FunctionDef)
def turn_in_place_of_copies(node: ast.FunctionDef, facts: Facts) -> Proposals:
    """Handle one direction and turn the grid, in place of a copy of the code for each."""
    loops = [each for each in node.body if isinstance(each, ast.For)]
    grids = {t.name_of(each.value) for each in t.find(node, ast.Return)} | {a.arg for a in node.args.args[:1]}
    parts = {"N": next(t.fresh_names(facts.tree))}
    for grid in sorted(filter(None, grids)):
        for turn, count in _TURNS:
            text = f"for N in[0]*{count}:\n S\n G=[*map(list,{turn})]"
            for at, loop in enumerate(loops[:6]):
                for copies in {2, count}:
                    if len(run := loops[at : at + copies]) == copies:
                        for kept in (run[0], run[-1]):
                            new = t.statements(text, S=[t.changed(kept)], G=t.variable(grid), **parts)
                            yield {each: [] for each in run} | {loop: new}


@example("def f(a):b=g(a);return b+b", "f=lambda a:(b:=g(a))and b+b")
@rewrite(on=ast.FunctionDef, since=(3, 8))
def statements_into_lambda(node: ast.FunctionDef, facts: Facts) -> Proposals:
    """Make a `lambda` of a function that assigns, by `:=` and default arguments."""
    *steps, last = node.body
    if not (0 < len(steps) < 5 and isinstance(last, ast.Return) and last.value) or node.decorator_list:
        return
    function, values = ast.Lambda(node.args, last.value), []
    variables = {each.arg for each in t.find(node.args, ast.arg)} | t.writes(node.body)
    for step in steps:
        if isinstance(step, ast.Expr):
            values.append(step.value)
        elif not (isinstance(step, ast.Assign) and (name := t.assigned_name(step))):
            return
        elif t.reads(step.value) & variables:
            values.append(ast.NamedExpr(ast.Name(name, ast.Store()), step.value))
        else:
            function = with_default(function, name, step.value, last.value)
    whole = [*values, last.value]
    bodies: list[ast.expr] = [ast.BoolOp(ast.And(), whole), ast.BoolOp(ast.Or(), whole)]
    bodies += [t.expression(f"A[{len(values)}]", A=ast.List(whole, ast.Load()))]
    for body in bodies if values else [last.value]:
        yield t.assign(t.variable(node.name), t.changed(function, body=body))
