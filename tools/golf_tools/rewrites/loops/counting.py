"""Tricks that change how a loop counts, or what it runs over."""

import ast
from itertools import product
from typing import Any

from ...analysis.facts import Facts
from ...syntax.literals import UnprintableError
from ...syntax.printer import COMPOUND, to_source
from .. import toolkit as t
from ..catalogue import rewrite
from ..numbers.arithmetic import tidy
from ..toolkit import Block, Proposals
from ..tricks_patterns import trick

Loop = ast.For | ast.comprehension
_HOLDERS = (ast.For, *t.COMPREHENSIONS)


def loops_of(holder: ast.AST) -> list[Loop]:
    """The loop that a `for` statement is, or those of a comprehension."""
    return [holder] if isinstance(holder, ast.For) else list(getattr(holder, "generators", []))


def relooped(holder: ast.AST, loop: Loop, target: ast.expr, items: ast.expr, inside: Any) -> Any:
    """The holder with a new target and iterable for one loop, and `inside` applied to all the rest."""
    target = t.in_context(target, ast.Store())
    if isinstance(holder, ast.For):
        return t.changed(holder, target=target, iter=items, body=inside(holder.body))
    blank = t.changed(loop, target=ast.Constant(0), iter=ast.Constant(0))
    result = inside(t.swapped(holder, loop, blank))
    generators = list(result.generators)
    index = loops_of(holder).index(loop)
    generators[index] = t.changed(generators[index], target=target, iter=items)
    return t.changed(result, generators=generators)


@rewrite(on=_HOLDERS, safe=False)
def range_to_repetition(holder: ast.AST, facts: Facts) -> Proposals:
    """Repeat with `[0]*n` or over a sequence at hand in place of `range`"""
    for loop in loops_of(holder):
        if not (bounds := t.range_of(loop.iter)):
            continue
        start, stop, _ = bounds
        count = tidy(t.expression("B - A", A=start, B=stop))
        if len(t.uses(holder, t.name_of(loop.target))) < 2:
            yield {loop.iter: t.expression("[0] * N", N=count)}
            for name in sorted(t.writes(facts.tree))[:20]:
                yield {loop.iter: t.variable(name)}
        values = [t.integer(bound) for bound in bounds]
        if None not in values and values[2] and 1 < len((whole := range(*values))[:9]) < 9:  # type: ignore[arg-type]
            yield {loop.iter: t.tuple_of(map(t.number, whole))}


@rewrite(on=ast.For, safe=False)
def loop_to_exec(loop: ast.For, facts: Facts) -> Proposals:
    """Repeat a line with `exec("..."*n)`"""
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


@rewrite(on=ast.Expr, safe=False)
def exec_to_loop(line: ast.Expr, facts: Facts) -> Proposals:
    """Open an `exec` loop, so that other tricks reach its text"""
    match line.value:
        case ast.Call(ast.Name("exec"), [ast.BinOp(ast.Constant(str(text)), ast.Mult(), count)]):
            try:
                body = ast.parse(text).body
            except (SyntaxError, ValueError):
                return
            name = next(t.fresh_names([facts.tree, *body]))
            yield t.statements("for X in [0] * N: BODY", X=name, N=count, BODY=body)


@rewrite(on=_HOLDERS, safe=False)
def loop_over_items(holder: ast.AST, facts: Facts) -> Proposals:
    """Loop over the items in place of their indices"""
    for loop in loops_of(holder):
        index, bounds = t.name_of(loop.target), t.range_of(loop.iter)
        if not bounds:
            continue
        item = next(t.fresh_names(facts.tree))
        lookups = [node for node in t.find(holder, ast.Subscript) if t.name_of(node.slice) == index]
        for lookup in {t.shape(node): node for node in lookups}.values():

            def direct(code: Any, lookup: ast.AST = lookup, item: ast.expr = item) -> Any:
                return t.replaced(code, lookup, item)

            items = t.expression("A[S:]" if t.integer(bounds[0]) != 0 else "A", A=lookup.value, S=bounds[0])
            yield relooped(holder, loop, item, items, direct)
            both = t.tuple_of([loop.target, item])
            yield relooped(holder, loop, both, t.expression("enumerate(A)", A=lookup.value), direct)


@rewrite(on=_HOLDERS, safe=False)
def reindex_loop(holder: ast.AST, facts: Facts) -> Proposals:
    """Count from another start, or in the steps that the body uses"""
    for loop in loops_of(holder):
        index, bounds = t.name_of(loop.target), t.range_of(loop.iter)
        if not bounds or not index:
            continue
        start, stop, step = bounds
        parts = {"I": t.variable(index), "A": start, "B": stop}
        forms = [("I - 1", "range(A + 1, B + 1)")] if t.integer(step) == 1 else []
        if t.integer(step) == 1 and t.integer(start) != 0:
            forms += [("I + A", "range(B - A)")]
        if t.integer(step) == -1:
            forms += [("A - I", "range(A - B)"), ("I", "range(B + 1, A + 1)[::-1]")]
        for old, items in forms:
            value = {index: t.expression(old, **parts)}
            new_items = tidy(t.expression(items, **parts))
            yield relooped(holder, loop, loop.target, new_items, lambda c, v=value: tidy(t.substitute(c, v)))
        for scaled in t.find(holder, ast.BinOp):
            factor = t.integer(scaled.left) or t.integer(scaled.right)
            if (
                isinstance(scaled.op, ast.Mult)
                and factor
                and index in map(t.name_of, (scaled.left, scaled.right))
            ):
                steps = tidy(t.expression(f"range(A * {factor}, B * {factor}, {factor})", **parts))
                yield relooped(
                    holder, loop, loop.target, steps, lambda c, p=scaled, i=loop.target: t.replaced(c, p, i)
                )


@rewrite(on=_HOLDERS, safe=False)
def unpack_in_target(holder: ast.AST, facts: Facts) -> Proposals:
    """Unpack each item in the loop's target, and write out a short inner loop"""
    for loop in loops_of(holder):
        name = t.name_of(loop.target)
        match holder:
            case ast.For(body=[ast.Assign([target], ast.Name(source)), *rest]) if source == name:
                yield t.changed(holder, target=target, body=rest)
        for call in t.find(holder, ast.Call):
            match call:
                case ast.Call(
                    ast.Name("all"), [ast.GeneratorExp(ast.Compare(left, [ast.Eq()], [right]), [inner])]
                ):
                    for size in (2, 3, 4) if name and t.name_of(inner.iter) == name else ():
                        fresh = t.fresh_names(facts.tree)
                        parts: list[ast.expr] = [next(fresh) for _ in range(size)]
                        sides = [t.substitute(left, {t.name_of(inner.target): part}) for part in parts]
                        chain = ast.Compare(right, [ast.Eq()] * size, sides)
                        yield {loop.target: t.in_context(t.tuple_of(parts), ast.Store()), call: chain}


@rewrite(on=ast.For, safe=False)
def flatten_loops(loop: ast.For, facts: Facts) -> Proposals:
    """Count through two nested ranges with one loop"""
    inner = loop.body[0]
    if isinstance(inner, ast.For) and len(loop.body) == 1:
        targets, sources, body = [loop.target, inner.target], [loop.iter, inner.iter], inner.body
    elif t.callee(loop.iter) == "product" and isinstance(loop.target, ast.Tuple):
        targets, sources, body = loop.target.elts, getattr(loop.iter, "args", []), loop.body
        nested = body
        for target, source in list(zip(targets, sources, strict=False))[::-1]:
            nested = t.statements("for X in L: BODY", X=target, L=source, BODY=nested)
        yield t.whole_program(facts.tree, t.swapped(facts.tree.body, loop, nested))
    else:
        return
    bounds = [bound for source in sources if (bound := t.range_of(source))]
    if len(bounds) == len(targets) == 2:
        parts = {"K": next(t.fresh_names(facts.tree)), "H": bounds[0][1], "W": bounds[1][1]}
        values = [t.expression(form, **parts) for form in ("K // W", "K % W")]
        direct = t.substitute(body, dict(zip(map(t.name_of, targets), values, strict=True)))
        for lines in (direct, [*map(t.assign, targets, values), *body]):
            flat = t.statements("for K in range(H * W): BODY", BODY=lines, **parts)
            yield t.whole_program(facts.tree, t.swapped(facts.tree.body, loop, flat))


@rewrite(on=ast.Module, safe=False)
def fuse_loops(tree: ast.Module, facts: Facts) -> Proposals:
    """Do the work of two loops in one"""
    for _, first, after in t.positions(tree, ast.For):
        for second in after:
            if isinstance(second, ast.For) and t.same(first.iter, second.iter):
                names = {t.name_of(second.target): first.target}
                between = after[: after.index(second)]
                fused = t.changed(first, body=first.body + t.substitute(second.body, names))
                yield t.splice([first, *between, second], [*between, fused])
                yield t.splice([first, *between, second], [fused, *between])


@rewrite(on=ast.For, safe=False)
def for_to_while(loop: ast.For, facts: Facts) -> Proposals:
    """Count by hand, or consume the sequence"""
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


@rewrite(on=ast.Module, safe=False)
def while_to_for(tree: ast.Module, facts: Facts) -> Proposals:
    """Replace a counting `while` by `range`, with or without its early bound"""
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


@rewrite(on=ast.Module, safe=False)
def walk_growing_list(tree: ast.Module, facts: Facts) -> Proposals:
    """Run a queue or a stack as a `for` over the list that it grows"""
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


@rewrite(on=ast.For, safe=False)
def compute_in_table(loop: ast.For, facts: Facts) -> Proposals:
    """Loop over the values that the body computes from a table of offsets"""
    first, rows = loop.body[0], getattr(loop.iter, "elts", [])
    if isinstance(first, ast.Assign) and 0 < len(rows) < 9:
        names = list(map(t.name_of, getattr(loop.target, "elts", [loop.target])))
        cells = [getattr(row, "elts", []) if names[1:] else [row] for row in rows]
        values = [tidy(t.substitute(first.value, dict(zip(names, row, strict=False)))) for row in cells]
        yield t.changed(loop, target=first.targets[0], iter=t.tuple_of(values), body=loop.body[1:])


@rewrite(on=ast.Module, safe=False)
def try_every_divisor(tree: ast.Module, facts: Facts) -> Proposals:
    """Run a trial division all the way, not to the square root with cofactors"""
    for before, loop, _ in t.positions(tree, ast.stmt):
        remainders = t.find(loop, ast.BinOp) if isinstance(loop, t.LOOPS) else []
        for test in [node for node in remainders if isinstance(node.op, ast.Mod)][:1]:
            parts = {"N": test.left, "D": test.right}
            counter = t.name_of(test.right)
            if counter not in t.writes(loop) or not t.name_of(test.left):
                continue
            guards: t.Change = {line: [] for line in before if isinstance(line, ast.If)}
            for total in sorted(t.writes(loop) - {counter}):
                setup: t.Change = {line: [] for line in before if t.assigned_name(line) in (total, counter)}
                for term, stop in product(("D * (N % D < 1)", "N % D < 1"), ("N", "N + 1")):
                    form = f"T = sum({term} for D in range(1, {stop}))"
                    edit: t.Change = {**setup, loop: t.statements(form, T=t.variable(total), **parts)}
                    yield from (edit, edit | guards)
            yield {loop: t.statements("for D in range(2, N): BODY", BODY=getattr(loop, "body", []), **parts)}


trick(
    "simpler_loop",
    "Write a loop in a shorter form",
    ("while 1:\n if C: break\n B", "while not C: B"),
    ("while True:\n if C: break\n B", "while not C: B"),
    ("for X in A.keys(): B", "for X in A: B"),
    ("for K, V in A.items(): B", "for K in A: V = A[K]; B"),
    ("for X in L:\n if C: B", "for X in L * C: B", "for X in [X for X in L if C]: B"),
    ("if C:\n for X in L: B", "for X in L * C: B"),
    ("if C:\n while D: B", "while C and D: B"),
    ("for X in map(F, L): B", "for X in L: X = F(X); B"),
    ("for X in L: X = F(X); B", "for X in map(F, L): B"),
    ("for X in [A for Y in L]: B", "for Y in L: X = A; B"),
    ("for X in [A for Y in L if C]: B", "for Y in L:\n if C: X = A; B"),
    ("for X in [Y for Y in L if C]: B", "for Y in L:\n if C: X = Y; B"),
    ("for X in A + B: C", "for X in *A, *B: C"),
    ("range(0, N)", "range(N)"),
    ("range(A, B, 1)", "range(A, B)"),
)
trick(
    "step_in_test",
    "Update a loop's variable in its test",
    ("while True:\n X = A\n if not X: break\n B", "while X := A: B"),
    ("while 1:\n X = A\n if not X: break\n B", "while X := A: B"),
    since=(3, 8),
)
