"""One step applied to a grid several times over, in each of the ways to write that."""

import ast
import contextlib
from collections.abc import Iterator
from typing import Any

from golf_harness.running.syntax import parse_quietly

from ...analysis.facts import Facts
from ...syntax.printer import to_source
from .. import toolkit as t
from ..patterns import Patterns
from ..rewrite import Proposals, example, rewrite
from .turning import grid_lambdas, with_default

_ROWS = (3, 5, 8, 9, 20, 30, 50, 70, 99, 999)
"""Where a grid that doubles with each call may stop."""
_TURNED_ELSEWHERE = Patterns(
    (
        "[*zip(*eval(F(A, B, str(G)))[::-1])]",
        "eval(F(A, B, f'{*zip(*G[::-1]),}'))",
        "eval(F(A, B, f'{*zip(*G),}'))[::-1]",
    ),
    ("[*zip(*eval(F(A, B, str(G))))]", "eval(F(A, B, f'{*zip(*G),}'))"),
    ("[*zip(*eval(F(A, B, str(G[::-1]))))]", "eval(F(A, B, f'{*zip(*G[::-1]),}'))"),
    ("[*zip(*eval(str(G).replace(A, B)))][::-1]", "eval(f'{*zip(*G[::-1]),}'.replace(A, B))"),
    (
        "eval(F(A, B, f'{*zip(*G[::-1]),}'))",
        "eval(F(A, B, f'{*zip(*G),}'))[::-1]",
        "[*zip(*eval(F(A, B, str(G))))][::-1]",
    ),
    ("[*zip(*A[::-1])]", "[*zip(*A)][::-1]"),
    ("[*zip(*A)][::-1]", "[*zip(*A[::-1])]"),
    ("[(C := K) and E for R in zip(*G)]", "[*map(lambda *R, C=K: E, *G)]"),
    ("[(C := K) or E for R in zip(*G)]", "[*map(lambda *R, C=K: E, *G)]"),
)


def _doubled(body: ast.expr, grid: ast.Name) -> Iterator[ast.expr]:
    """The step, if the body is the same one twice. Only the outer one may make a list."""
    for inner in t.find(body, ast.expr)[1:40]:
        if isinstance(inner, ast.Call | ast.ListComp | ast.List | ast.Subscript) and t.uses(inner, grid.id):
            step = t.swapped(body, inner, grid)
            if t.same(step, inner) or t.same(step, t.expression("[*B]", B=inner)):
                yield step


def _repeated_step(
    own_name: str, function: ast.Lambda, tree: ast.Module
) -> Iterator[tuple[ast.expr, int, t.Change]]:
    """What the function does to its grid again and again, how often, and what else that made needless."""
    grid = t.variable(function.args.args[0].arg)
    match function.body, function.args.defaults[:1]:
        case ast.BoolOp(ast.Or(), [ast.BinOp(), ast.Call(args=[step, _])]), [count]:
            yield step, abs(t.integer(count) or 0) + 1, {}
        case ast.Subscript(ast.ListComp(ast.NamedExpr(_, step), [loop]), count), _:
            counts = [t.integer(each) for each in (count, *t.walk(loop.iter))]
            yield step, max((counts[0] or 0) + 1, *(each or 0 for each in counts)), {}
        case ast.BoolOp(_, [ast.Call(ast.Name("exec"), [ast.BinOp(left, _, right)]), _]), _:
            text, count = (left, right) if t.string(left) else (right, left)
            with contextlib.suppress(SyntaxError, ValueError):
                for line in t.find(parse_quietly(t.string(text) or "").body[:1], ast.Assign):
                    is_reversed = t.same(line.targets[0], t.expression("G[::-1]", G=grid))
                    step = t.expression("[*E]" + ("[::-1]" if is_reversed else ""), E=line.value)
                    yield step, t.integer(count) or 0, {}
        case ast.Call(ast.Name(name), [argument]), _:
            for line, helper, own in grid_lambdas(tree):
                inner = [each for each in t.find(argument, ast.Call) if t.callee(each) == name]
                if t.assigned_name(line) == name and inner:
                    step = t.substitute(helper.body, {own["G"].id: grid})
                    yield step, 1 + len(inner), {line: [], function: helper}
    yield from ((step, 2, {}) for step in _doubled(function.body, grid))
    for choice in t.find(function.body, ast.BoolOp):
        match choice:
            case ast.BoolOp(ast.Or(), [ast.Name() | ast.Subscript(), ast.Call(ast.Name(name))]) if (
                name == own_name
            ):
                yield from ((t.swapped(function.body, choice, grid), count, {}) for count in (2, 4))


def _parameters(function: ast.Lambda, grid: str, step: ast.expr) -> ast.arguments:
    """The grid, and those with defaults that the step needs."""
    old, used = function.args, t.reads(step)
    pairs = [each for each in zip(old.args[1:], old.defaults, strict=False) if each[0].arg in used]
    names = [ast.arg(grid), *(name for name, _ in pairs)]
    return t.changed(old, args=names, vararg=None, defaults=[value for _, value in pairs])


def _forms(bare: ast.Lambda, count: int, parts: dict[str, Any], facts: Facts) -> Iterator[ast.Lambda]:
    step, counter, last = bare.body, parts["K"].id, t.number(count - 1)
    for form in (f"[G:=E for K in G][{count - 1}]", f"[G:=E for K in[0]*{count}][-1]"):
        yield t.changed(bare, body=t.expression(form, E=step, **parts))
    yield with_default(bare, counter, last, t.expression("-K*G or P(E,K-1)", E=step, **parts))
    match step:
        case ast.List([ast.Starred(rows)]) | ast.Subscript(ast.List([ast.Starred(rows)])):
            target = "G[:]" if isinstance(step, ast.List) else "G[::-1]"
            line = to_source(ast.Module(t.statements(f"{target}=E", E=rows, **parts), []), facts.version)
            yield t.changed(bare, body=t.expression(f"exec({line + ';'!r}*{count})or G", **parts))
    for use in t.uses(step, parts["G"].id)[:2]:

        def deeper(form: str, use: ast.Name = use) -> ast.expr:
            return t.swapped(step, use, t.expression(form, **parts))

        yield from (t.changed(bare, body=deeper(f"G[{rows}:]or P(G*2)")) for rows in _ROWS if count < 9)
        yield with_default(bare, counter, last, t.expression("-K*G or E", E=deeper("P(G,K-1)"), **parts))
        if count == 2:
            yield with_default(bare, counter, t.number(0), deeper("K or P(G,G)"))
            yield from (t.changed(bare, body=deeper(f"{each.arg} or P(G,G)")) for each in bare.args.args[1:2])
            for form in ("K or P(*G)", "K or P(G,*G)"):
                yield ast.Lambda(t.changed(bare.args, vararg=ast.arg(counter)), deeper(form))


@example("p=lambda g,k=3:-k*g or p(f(g),k-1)", "p=lambda g:[g:=f(g)for v0 in g][3]")
@example("p=lambda g:exec('g[:]=f(g);'*4)or g", "p=lambda g:[*f(g[50:]or p(g*2))]")
@example("p=lambda g,k=1:-k*g or p([*zip(*g)],k-1)", "p=lambda g,*v0:[*zip(*v0 or p(*g))]")
@example("p=lambda g:[*zip(*f(zip(*f(g))))]", "p=lambda g,v0=0:[*zip(*f(v0 or p(g,g)))]")
@example("p=lambda g,h=0:f(h or p(g,g))", "p=lambda g:f(g[9:]or p(g*2))")
@rewrite(on=ast.Module, since=(3, 8))
def repeat_another_way(tree: ast.Module, facts: Facts) -> Proposals:
    """Repeat a step with `:=`, `exec`, a counter, or recursion on a grid that grows."""
    for _, function, parts in grid_lambdas(tree):
        parts["K"] = next(t.fresh_names(tree))
        for step, count, edit in _repeated_step(parts["P"].id, function, tree):
            parameters = _parameters(edit.get(function, function), parts["G"].id, step)
            matches = _TURNED_ELSEWHERE.matches(step, facts)
            moved = [turned[step] for match in matches for turned in match.edits(facts)]
            for each in (step, *moved):
                assert isinstance(each, ast.expr)
                forms = _forms(ast.Lambda(parameters, each), count, parts, facts)
                yield from (edit | {function: form} for form in forms)
