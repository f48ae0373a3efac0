"""Loops in other forms: `while` for `for`, two as one, or none at all."""

import ast

from ...analysis.facts import Facts
from ...syntax.literals import UnprintableError
from ...syntax.printer import COMPOUND, to_source
from ...syntax.trees import changed, walk
from .. import toolkit as t
from ..branches.conditions import negation
from ..numbers.arithmetic import tidy
from ..rewrite import Proposals, example, rewrite, rule
from ..toolkit import Block


@example("for a in b:f()\nelse:g()", "for a in b:f()\ng()")
@rewrite(on=(ast.For, ast.While), safe=True)
def drop_loop_else(node: ast.For | ast.While, facts: Facts) -> Proposals:
    """Drop the `else` of a loop that has no `break`."""
    if node.orelse and not any(isinstance(part, ast.Break) for part in walk(*node.body)):
        yield [changed(node, orelse=[]), *node.orelse]


@example("while 1:\n if a==b:break\n f()", "while a!=b:f()")
@rewrite(on=ast.While, safe=True)
def break_to_test(node: ast.While, facts: Facts) -> Proposals:
    """Make a leading `break` the loop's test."""
    match node:
        case ast.While(ast.Constant(True | 1), [ast.If(test, [ast.Break()], []), *body], []):
            yield ast.While(negation(test, facts), body, [])


@example("for i in range(n):f()", "exec('f();'*n)")
@rewrite(on=ast.For)
def loop_to_exec(loop: ast.For, facts: Facts) -> Proposals:
    """Repeat a line with `exec("..."*n)`."""
    if t.name_of(loop.target) in t.reads(loop.body) or not COMPOUND.isdisjoint(map(type, loop.body)):
        return
    bounds = t.range_of(loop.iter)
    count = bounds[1] if bounds else loop.iter.right if isinstance(loop.iter, ast.BinOp) else None
    try:
        line = to_source(ast.Module(loop.body, []), facts.version)
    except UnprintableError:
        return
    if count:
        yield t.statements("exec(S * N)", S=ast.Constant(line + ";"), N=count)


@example("exec('f();'*n)", "for v0 in [0]*n:f()")
@rewrite(on=ast.Expr)
def exec_to_loop(line: ast.Expr, facts: Facts) -> Proposals:
    """Open an `exec` loop, so that other tricks reach its text."""
    match line.value:
        case ast.Call(ast.Name("exec"), [ast.BinOp(ast.Constant(str(text)), ast.Mult(), count)]):
            try:
                body = ast.parse(text).body
            except (SyntaxError, ValueError):
                return
            name = next(t.fresh_names(facts.tree, *body))
            yield t.statements("for X in [0] * N: BODY", X=name, N=count, BODY=body)


@example("for x in a:f(x)\nfor y in a:g(y)", "for x in a:f(x);g(x)")
@rewrite(on=ast.Module)
def fuse_loops(tree: ast.Module, facts: Facts) -> Proposals:
    """Do the work of two loops in one."""
    for _, first, after in t.positions(tree, ast.For):
        for second in after:
            if isinstance(second, ast.For) and t.same(first.iter, second.iter):
                names = {t.name_of(second.target): first.target}
                between = after[: after.index(second)]
                fused = t.changed(first, body=first.body + t.substitute(second.body, names))
                yield t.splice([first, *between, second], [*between, fused])
                yield t.splice([first, *between, second], [fused, *between])


@example("for i in range(n):f(t[2*i+1],t[2*i+2])", "while t[1:]:f(t[1],t[2]);t=t[2:]")
@rewrite(on=ast.For)
def for_to_while(loop: ast.For, facts: Facts) -> Proposals:
    """Count by hand, or consume the sequence."""
    parts: dict[str, ast.AST | Block] = {"I": loop.target, "BODY": loop.body}
    if isinstance(call := loop.iter, ast.Call) and t.callee(call) == "enumerate" and call.args:
        match loop.target:
            case ast.Tuple([index, item]):
                start = call.args[1] if call.args[1:] else t.number(0)
                parts |= {"I": index, "X": item, "L": call.args[0], "A": start}
                yield t.statements("I = A\nfor X in L: BODY; I += 1", **parts)
                yield tidy(t.statements("I = A - 1\nfor X in L: I += 1; BODY", **parts))
    if not (bounds := t.range_of(loop.iter)):
        return
    parts |= dict(zip("ABS", bounds, strict=True))
    for form in (
        "I = A\nwhile I < B: BODY; I += S",
        "I = A\nwhile I > B: BODY; I += S",
        "I = B\nwhile I: I -= 1; BODY",
        "while B: B -= 1; BODY" if t.name_of(bounds[1]) else "while 1: BODY",
    ):
        yield t.statements(form, **parts)
    yield from _consuming(loop)


def _consuming(loop: ast.For) -> Proposals:
    """Where the index only finds the next few items, cut them off the list instead."""
    index = t.name_of(loop.target)
    indexed = [node.value for node in t.find(loop.body, ast.Subscript) if t.name_of(node.value)]
    strides = {t.integer(side) for node in t.find(loop.body, ast.BinOp) for side in (node.left, node.right)}
    body = tidy(t.substitute(loop.body, {index: t.number(0)}))
    for name in (
        sorted(set(map(t.name_of, indexed)) - t.writes(loop.body)) if index in t.reads(loop.body) else ()
    ):
        for stride in sorted({1} | {step for step in strides if step and 1 < step < 10}):
            for test in ("L", "L[1:]"):
                yield t.statements(f"while {test}: BODY; L = L[{stride}:]", L=t.variable(name), BODY=body)


@example("i=2\nwhile i<=n:f(i);i+=1", "for i in range(2,n+1):f(i)")
@rewrite(on=ast.Module)
def while_to_for(tree: ast.Module, facts: Facts) -> Proposals:
    """Replace a counting `while` by `range`, with or without its early bound."""
    for before, loop, _ in t.positions(tree, ast.While):
        for step in loop.body:
            if not isinstance(step, ast.AugAssign) or not (name := t.name_of(step.target)):
                continue
            starts = [
                line for line in before if isinstance(line, ast.Assign) and t.assigned_name(line) == name
            ]
            if not starts or not isinstance(test := loop.test, ast.Compare):
                continue
            stop = test.left if name in t.reads(test.comparators) else test.comparators[0]
            parts = {"I": step.target, "A": starts[-1].value, "B": stop, "S": step.value}
            body = [line for line in loop.body if line is not step]
            rising = ("range(A, B, S)", "range(A, B + 1, S)", "range(A, int(B ** .5) + 1, S)")
            for form in (
                rising if isinstance(step.op, ast.Add) else ("range(A, B, -S)", "range(A, B - 1, -S)")
            ):
                items = tidy(
                    t.expression(form.replace(", S", "") if t.integer(step.value) == 1 else form, **parts)
                )
                yield {
                    starts[-1]: [],
                    loop: t.statements("for I in L: BODY", I=step.target, L=items, BODY=body),
                }


@example("q=s,\nwhile q:x,*q=q;q+=g[x]", "q=[s]\nfor x in q:q+=g[x]")
@example("while q:x=q.pop();q+=g[x]", "for x in q:q+=g[x]")
@rewrite(on=ast.Module)
def walk_growing_list(tree: ast.Module, facts: Facts) -> Proposals:
    """Run a queue or a stack as a `for` over the list that it grows."""
    for before, loop, _ in t.positions(tree, ast.While):
        queue, first = t.name_of(loop.test), loop.body[0]
        starts = [line.value for line in t.own(before, ast.Assign) if t.assigned_name(line) == queue]
        edit: t.Change = {s: ast.List(s.elts, ast.Load()) for s in starts[-1:] if isinstance(s, ast.Tuple)}
        taken = [call for call in t.find(first, ast.Call) if t.callee(call) in ("pop", "popleft")]
        match first:
            case ast.Assign([ast.Tuple([item, ast.Starred()] | [ast.Starred(), item])], ast.Name()):
                body = loop.body[1:]
            case ast.Assign([item], value) if value in taken:
                body = loop.body[1:]
            case _ if taken:
                item = next(t.fresh_names(tree))
                body = t.swapped(loop.body, taken[0], item)
            case _:
                continue
        yield edit | {loop: t.statements("for X in Q: BODY", X=item, Q=loop.test, BODY=body)}


rule(
    "Write a loop in a shorter form",
    ("for K, V in A.items(): B", "for K in A: V = A[K]; B"),
    ("for X in L:\n if C: B", "for X in L * C: B", "for X in [X for X in L if C]: B"),
    ("if C:\n for X in L: B", "for X in L * C: B"), ("if C:\n while D: B", "while C and D: B"),
    ("for X in map(F, L): B", "for X in L: X = F(X); B"),
    ("for X in L: X = F(X); B", "for X in map(F, L): B"),
    ("for X in [A for Y in L]: B", "for Y in L: X = A; B"),
    ("for X in [A for Y in L if C]: B", "for Y in L:\n if C: X = A; B"),
    ("for X in [Y for Y in L if C]: B", "for Y in L:\n if C: X = Y; B"),
    ("for X in A + B: C", "for X in *A, *B: C"),
    example=("if c:\n for x in a:f(x)", "for x in a*c:f(x)"),
)  # fmt: skip


rule(
    "Update a loop's variable in its test",
    ("while True:\n X = A\n if not X: break\n B", "while X := A: B"),
    ("while 1:\n X = A\n if not X: break\n B", "while X := A: B"),
    ("while C:\n X = A\n B", "while X := A: B"),
    example=("while 1:\n x=f()\n if not x:break\n g(x)", "while x:=f():g(x)"), since=(3, 8),
    guard=lambda match, facts: isinstance(match["X"], ast.Name),
)  # fmt: skip
