"""Doing the same to a grid again, or from another side: by recursion, `:=` or a loop."""

import ast
import contextlib
from collections.abc import Iterator
from typing import Any

from golf_harness.running.syntax import parse_quietly

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite

_TURNS = (("zip(*G)", 2), ("zip(*G[::-1])", 4))


def _one_argument_lambdas(tree: ast.Module) -> Iterator[tuple[ast.Assign, ast.Lambda, dict[str, Any]]]:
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
@example("p=lambda g,k=1:-k*g or p([*zip(*g)],k-1)", "p=lambda g,*v0:[*zip(*v0 or p(*g))]")
@rewrite(on=ast.Module)
def repeat_by_recursion(tree: ast.Module, facts: Facts) -> Proposals:
    """Let a function call itself, to turn a grid again or to reach its cells."""
    new = next(t.fresh_names(tree))
    functions = list(_one_argument_lambdas(tree))
    for line, function, parts in functions:
        grid, inner, depth = parts["G"].id, function.body, 0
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
            case ast.BoolOp(ast.Or(), [ast.BinOp(), ast.Call(args=[step, _])]):
                bare = t.changed(function.args, args=function.args.args[:1], defaults=[])
                for use in t.uses(step, grid)[:3]:
                    for form in ("N or P(*G)", "N or P(G,*G)"):
                        body = t.swapped(step, use, t.expression(form, N=new, **parts))
                        yield {line.value: ast.Lambda(t.changed(bare, vararg=ast.arg(new.id)), body)}
                    for rows in (9, 30, 50, 70, 99):
                        body = t.swapped(step, use, t.expression(f"G[{rows}:]or P(G*2)", **parts))
                        yield {line.value: ast.Lambda(bare, body)}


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


def _repeated_step(function: ast.Lambda, tree: ast.Module) -> Iterator[tuple[ast.expr, int, t.Change]]:
    """What the function does to its grid again and again, how often, and what else that made needless."""
    grid = t.variable(function.args.args[0].arg)
    match function.body, function.args.defaults[:1]:
        case ast.BoolOp(ast.Or(), [ast.BinOp(), ast.Call(args=[step, _])]), [count]:
            yield step, abs(t.integer(count) or 0) + 1, {}
        case ast.Subscript(ast.ListComp(ast.NamedExpr(_, step)), count), _:
            yield step, (t.integer(count) or 0) + 1, {}
        case ast.BoolOp(
            _, [ast.Call(ast.Name("exec"), [ast.BinOp(ast.Constant(str(text)), _, count)]), _]
        ), _:
            with contextlib.suppress(SyntaxError, ValueError):
                for line in t.find(parse_quietly(text).body[:1], ast.Assign):
                    is_reversed = t.same(line.targets[0], t.expression("G[::-1]", G=grid))
                    yield (
                        t.expression("[*E]" + "[::-1]" * is_reversed, E=line.value),
                        t.integer(count) or 0,
                        {},
                    )
        case ast.Call(ast.Name(name), [ast.Call(ast.Name(inner), [_])]), _ if name == inner:
            for line, helper, own in _one_argument_lambdas(tree):
                if t.assigned_name(line) == name and not helper.args.defaults:
                    yield t.substitute(helper.body, {own["G"].id: grid}), 2, {line: []}


@example("p=lambda g,k=3:-k*g or p(f(g),k-1)", "p=lambda g:[g:=f(g)for v0 in g][3]")
@example("p=lambda g:exec('g[:]=f(g);'*4)or g", "p=lambda g:[*f(g[50:]or p(g*2))]")
@rewrite(on=ast.Module, since=(3, 8))
def repeat_another_way(tree: ast.Module, facts: Facts) -> Proposals:
    """Repeat a step with `:=`, or by recursion on a grid that grows."""
    for _, function, parts in _one_argument_lambdas(tree):
        parts["K"] = next(t.fresh_names(tree))
        for step, count, edit in _repeated_step(function, tree):
            used = t.reads(step)
            pairs = [
                each
                for each in zip(function.args.args[1:], function.args.defaults, strict=False)
                if each[0].arg in used
            ]
            kept = t.changed(
                function.args,
                args=[function.args.args[0], *(name for name, _ in pairs)],
                defaults=[value for _, value in pairs],
            )
            forms = [f"[G:=E for K in G][{count - 1}]", f"[G:=E for K in[0]*{count}][-1]"]
            bodies = [t.expression(form, E=step, **parts) for form in forms]
            for use in t.uses(step, parts["G"].id)[:2]:
                deeper = [f"G[{rows}:]or P(G*2)" for rows in (9, 20, 30, 50, 70, 99, 999)]
                bodies += [t.swapped(step, use, t.expression(form, **parts)) for form in deeper]
            yield from (edit | {function: ast.Lambda(kept, body)} for body in bodies)
            counted = t.expression("-K*G or P(E,K-1)", E=step, **parts)
            yield edit | {
                function: with_default(ast.Lambda(kept, step), parts["K"].id, t.number(count - 1), counted)
            }
