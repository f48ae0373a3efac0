"""Tricks that turn loops into comprehensions and back."""

import ast
from collections.abc import Iterator

from ...analysis.facts import Facts
from .. import toolkit as t
from ..branches.merging import as_effect
from ..catalogue import rewrite
from ..toolkit import Block, Proposals


def _clauses(loop: ast.For) -> tuple[list[ast.comprehension], Block]:
    """A nest of loops and filters as clauses, and the statements at its heart."""
    clauses = [ast.comprehension(loop.target, loop.iter, [], 0)]
    body = loop.body
    while len(body) == 1 and isinstance(line := body[0], ast.For | ast.If) and not line.orelse:
        if isinstance(line, ast.For):
            clauses.append(ast.comprehension(line.target, line.iter, [], 0))
        else:
            clauses[-1] = t.changed(clauses[-1], ifs=[*clauses[-1].ifs, line.test])
        body = line.body
    return clauses, [line for line in body if not isinstance(line, ast.Break)]


def _accumulations(line: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr, str]]:
    """What the statement adds to, what it adds, and a form that gathers all such items, `G`."""
    match line:
        case ast.Expr(ast.Call(ast.Attribute(total, "append"), [item])) | ast.AugAssign(
            total, ast.Add(), ast.Tuple([item]) | ast.List([item])
        ):
            yield total, item, "L"
        case ast.Expr(ast.Call(ast.Attribute(total, "add"), [item])) | ast.AugAssign(
            total, ast.BitOr(), ast.Set([item])
        ):
            yield total, item, "S"
        case ast.AugAssign(total, ast.Add(), item):
            yield from ((total, item, form) for form in ("sum(G)", "''.join(G)"))
        case ast.Assign([total], ast.Call(ast.Name("max" | "min" as pick), [first, second])):
            yield total, second if t.same(first, total) else first, f"{pick}(G)"
        case ast.Assign([total], ast.Constant(flag)):
            yield total, ast.Constant(1), "any(G)" if flag else "not any(G)"


@rewrite(on=ast.Module, safe=False)
def gather_loop(tree: ast.Module, facts: Facts) -> Proposals:
    """Gather a loop's results with a comprehension, `sum`, `max` or `any`"""
    for before, loop, _ in t.positions(tree, ast.For):
        clauses, body = _clauses(loop)
        while body[1:] and (name := t.assigned_name(body[0])):
            body = t.substitute(body[1:], {name: body[0].value})  # type: ignore[attr-defined]
        for total, item, form in _accumulations(body[0]) if len(body) == 1 else ():
            kinds = {"G": ast.GeneratorExp, "L": ast.ListComp, "S": ast.SetComp}
            values = [t.expression(form, **{key: kind(item, clauses) for key, kind in kinds.items()})]
            if t.name_of(item) and t.same(item, loop.target) and form.endswith("(G)"):
                values.append(t.expression(form, G=loop.iter))
            if not t.reads(item) and t.string(item):
                values.append(t.expression("X * len(L)", X=item, L=loop.iter))
            starts = [
                line for line in before if isinstance(line, ast.Assign) and t.same(line.targets, [total])
            ]
            for value in values:
                yield {loop: ast.AugAssign(t.in_context(total, ast.Store()), ast.Add(), value)}
                for start in starts[-1:]:
                    yield {start: [], loop: t.assign(total, value)}
                    yield {start: [], loop: t.assign(total, ast.BinOp(start.value, ast.Add(), value))}


@rewrite(on=ast.For, safe=False)
def loop_to_expression(loop: ast.For, facts: Facts) -> Proposals:
    """Run a loop as a comprehension, to keep it on one line"""
    clauses, body = _clauses(loop)
    if body and (effect := as_effect(body, facts.version)):
        yield ast.Expr(ast.ListComp(effect, clauses))
        if isinstance(effect, ast.Call) and t.callee(effect) == "print" and len(effect.args) == 1:
            yield t.statements("print(*L)", L=ast.ListComp(effect.args[0], clauses))
            if t.same(effect.args[0], loop.target):
                yield t.statements("print(*L)", L=loop.iter)


@rewrite(on=ast.For, safe=False)
def split_loop(loop: ast.For, facts: Facts) -> Proposals:
    """Give a statement a loop of its own, which may then become an expression"""
    if 1 < len(loop.body) < 4:
        for cut in range(1, len(loop.body)):
            yield [t.changed(loop, body=loop.body[:cut]), t.changed(loop, body=loop.body[cut:])]


@rewrite(on=ast.Module, safe=False)
def comprehension_to_loop(tree: ast.Module, facts: Facts) -> Proposals:
    """Write a comprehension as a loop"""
    for _, block in t.blocks(tree):
        for line in block:
            for node in t.own(t.header(line), ast.expr, (*t.COMPREHENSIONS, ast.Lambda)):
                is_total = t.callee(node) in ("sum", "join") and len(node.args) == 1
                inner = node.args[0] if is_total else node
                if not isinstance(inner, ast.ListComp | ast.GeneratorExp):
                    continue
                total = next(t.fresh_names(tree))
                start = {"sum": "0", "join": "''"}[t.callee(node)] if is_total else "[]"
                if isinstance(line, ast.Expr) and line.value is node:
                    yield {line: _nested(inner.generators, [ast.Expr(inner.elt)])}
                step = t.statements("T += X" if is_total else "T += X,", T=total, X=inner.elt)
                loop = t.statements(f"T = {start}", T=total) + _nested(inner.generators, step)
                yield {line: [*loop, t.swapped(line, node, total)]}


def _nested(clauses: list[ast.comprehension], body: Block) -> Block:
    for clause in reversed(clauses):
        for test in reversed(clause.ifs):
            body = [ast.If(test, body, [])]
        body = [ast.For(clause.target, clause.iter, body, [])]
    return body


@rewrite(on=ast.Module, safe=False)
def consume_where_made(tree: ast.Module, facts: Facts) -> Proposals:
    """Use each item where it is made, in place of collecting it for a later loop"""
    for before, loop, _ in t.positions(tree, ast.For):
        made: t.Change = {}
        for line in t.own(before, (ast.AugAssign, ast.Expr)):
            for total, item, form in _accumulations(line):
                if form == "L" and t.same(total, loop.iter):
                    body = t.substitute(loop.body, {t.name_of(loop.target): item})
                    made[line] = body if t.name_of(loop.target) else [t.assign(loop.target, item), *body]
        if made:
            yield made | {loop: []}


@rewrite(on=ast.Module, safe=False)
def peel_accumulation(tree: ast.Module, facts: Facts) -> Proposals:
    """Take one running total out of a loop and compute it where it starts"""
    for before, loop, _ in t.positions(tree, ast.For):
        for line in loop.body if loop.body[1:] else ():
            alone = t.changed(loop, body=[line])
            starts = [start for start in before if t.assigned_name(start) in t.writes(line)]
            for edit in gather_loop(ast.Module([*starts, alone], []), facts):
                assert isinstance(edit, dict)
                kept = t.changed(loop, body=[other for other in loop.body if other is not line])
                gathered = edit.pop(alone)
                yield {**edit, loop: [gathered, kept]}
