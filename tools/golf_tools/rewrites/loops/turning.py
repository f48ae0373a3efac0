"""Doing the same to a grid again, or from another side: by recursion, `:=` or a loop."""

import ast
from collections.abc import Iterator
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite, rule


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


rule(
    "Let a function call itself to reach the cells",
    ("P = lambda G: [[E for X in R] for Y in L]", "P = lambda G: G * -1 and SUB(E, X, G) or [*map(P, G)]",
     "P = lambda G: G * 0 != 0 and [*map(P, G)] or SUB(E, X, G)"),
)  # fmt: skip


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
