"""How a loop counts, and what it runs over."""

import ast
from itertools import product
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..cleanup.unused import is_unread
from ..guards import holds
from ..rewrite import Proposals, example, rewrite, rule
from ..sums import tidy

Loop = ast.For | ast.comprehension
_HOLDERS = (ast.For, *t.COMPREHENSIONS)
_MOST_TURNS = 10**7
"""A loop that ends early may have a count too large for memory."""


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


def _is_only_counted(loop: Loop, facts: Facts) -> bool:
    match loop.target, loop.iter:
        case ast.Name() as counter, ast.Call(function, [count], []) if facts.is_builtin(function, "range"):
            is_length = facts.is_builtin(getattr(count, "func", count), "len")
            return is_unread(counter, facts) and (
                is_length or (t.integer(count) or _MOST_TURNS) < _MOST_TURNS
            )
    return False


@example("for a in range(len(b)):f()", 'for a in"x"*len(b):f()')
@rewrite(on=_HOLDERS, safe=True, late=True)
def range_to_repetition(holder: ast.AST, facts: Facts) -> Proposals:
    """Repeat with `[0]*n` or over a sequence at hand in place of `range`."""
    for loop in loops_of(holder):
        if not (bounds := t.range_of(loop.iter)):
            continue
        start, stop, _ = bounds
        if not facts.has_oracle:
            if _is_only_counted(loop, facts):
                yield {loop.iter: t.expression("'x' * N", N=stop)}
            continue
        if len(t.uses(holder, t.name_of(loop.target))) < 2:
            yield {loop.iter: t.expression("[0] * N", N=tidy(t.expression("B - A", A=start, B=stop)))}
            yield from ({loop.iter: t.variable(name)} for name in sorted(t.writes(facts.tree))[:20])
        values = [value for value in map(t.integer, bounds) if value is not None]
        if len(values) == 3 and values[2] and 1 < len(range(*values)[:9]) < 9:
            yield {loop.iter: t.tuple_of(map(t.number, range(*values)))}


@example("[a[i]*2 for i in range(len(a))]", "[v0*2 for v0 in a]")
@rewrite(on=_HOLDERS)
def loop_over_items(holder: ast.AST, facts: Facts) -> Proposals:
    """Loop over the items in place of their indices."""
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


@example("for i in range(1,n+1):f(a[i-1],i)", "for i in range(n):f(a[i],i+1)")
@rewrite(on=_HOLDERS)
def reindex_loop(holder: ast.AST, facts: Facts) -> Proposals:
    """Count from another start, or in the steps that the body uses."""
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


rule(
    "Unpack each item in the loop's target",
    ("for NAME in L: X = NAME; BS", "for X in L: BS"),
    ("(all(E == P for I in NAME) for NAME in L)",
     "(P == SUB(E, I, NEW) == SUB(E, I, NEW2) for NEW, NEW2 in L)",
     "(P == SUB(E, I, NEW) == SUB(E, I, NEW2) == SUB(E, I, NEW3) for NEW, NEW2, NEW3 in L)"),
)  # fmt: skip


rule(
    "Count through two nested ranges with one loop",
    ("for I in R(H):\n for J in R(W): B", "for NEW in R(H * W): I = NEW // W; J = NEW % W; B",
     "for NEW in R(H * W): SUB(SUB(B, I, NEW // W), J, NEW % W)"),
    ("for I, J in F(A, B): C", "for I in A:\n for J in B: C"),
    ("for I, J in F(A, repeat=2): C", "for I in A:\n for J in A: C"),
    when=holds(lambda function, facts: "product" in ast.unparse(function), "F"),
)  # fmt: skip


@example("for i,j in(0,1),(-1,0):p=x+i,y+j;f(p)", "for p in(x,y+1),(x-1,y):f(p)")
@rewrite(on=ast.For)
def compute_in_table(loop: ast.For, facts: Facts) -> Proposals:
    """Loop over the values that the body computes from a table of offsets."""
    first, rows = loop.body[0], getattr(loop.iter, "elts", [])
    if isinstance(first, ast.Assign) and 0 < len(rows) < 9:
        names = list(map(t.name_of, getattr(loop.target, "elts", [loop.target])))
        cells = [getattr(row, "elts", []) if names[1:] else [row] for row in rows]
        values = [tidy(t.substitute(first.value, dict(zip(names, row, strict=False)))) for row in cells]
        yield t.changed(loop, target=first.targets[0], iter=t.tuple_of(values), body=loop.body[1:])


@example("s=1;d=2\nwhile d*d<n:s+=(n%d<1)*(d+n//d);d+=1", "s=sum(d*(n%d<1)for d in range(1,n))")
@rewrite(on=ast.Module)
def try_every_divisor(tree: ast.Module, facts: Facts) -> Proposals:
    """Run a trial division all the way, not to the square root with cofactors."""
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


@example("for i,x in enumerate(a):f(x)", "for x in a:f(x)")
@example("for i,x in enumerate(a):f(i,x)", "for i in range(len(a)):f(i,a[i])")
@rewrite(on=_HOLDERS)
def drop_enumerate(holder: ast.AST, facts: Facts) -> Proposals:
    """Loop over the items or the indices alone."""
    for loop in loops_of(holder):
        match loop.target, loop.iter:
            case ast.Tuple([ast.Name() as index, ast.Name() as item]), ast.Call(args=[items]):
                lookup = t.expression("A[I]", A=items, I=index)
                yield relooped(holder, loop, item, items, lambda c, a=lookup, b=item: t.replaced(c, a, b))
                indices = t.expression("range(len(A))", A=items)
                yield relooped(holder, loop, index, indices, lambda c, a=item, b=lookup: t.replaced(c, a, b))
