"""Walks over the cells of a grid: what is marked as seen, the bounds, and lists of places."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite, rule
from .counting import loops_of


def _before_all(nodes: Sequence[ast.AST], facts: Facts) -> ast.stmt | None:
    """The first statement to hold one of the nodes, in the innermost block that holds them all."""
    for holder in (nodes[0], *facts.ancestors(nodes[0])):
        block = facts.block(holder)[0] if isinstance(holder, ast.stmt) else []
        if block and all(facts.is_within(node, *block) for node in nodes):
            return next(each for each in block if any(facts.is_within(node, each) for node in nodes))
    return None


def _double_loops(facts: Facts) -> Iterable[list[tuple[Any, ...]]]:
    """Holders with an outer and an inner loop, in groups that run over the same."""
    alike = defaultdict(list)
    for holder in facts.of_type((ast.For, *t.COMPREHENSIONS)):
        loops = loops_of(holder)
        if isinstance(holder, ast.For) and len(holder.body) == 1 and isinstance(holder.body[0], ast.For):
            loops.append(holder.body[0])
        if (
            loops[1:]
            and not getattr(loops[0], "ifs", None)
            and not t.writes(loops[0].target) & t.reads(loops[1].iter)
        ):
            alike[t.shape([loops[0].iter, loops[1].iter])].append((holder, *loops[:2]))
    return alike.values()


def _bounded(test: ast.expr) -> ast.expr | None:
    """The `i` of `0<=i<n`, however that is spelled."""
    return test.comparators[0] if isinstance(test, ast.Compare) and len(test.ops) == 2 else None


@example(
    "for i in a:\n for j in b:\n  if 0<=x<h and 0<=y<w:f()",
    "v0=[(i,j)for i in a for j in b]\nfor i,j in v0:\n if(x,y)in v0:f()",
)
@rewrite(on=ast.Module)
def list_places_once(tree: ast.Module, facts: Facts) -> Proposals:
    """List a grid's places once, for every double loop and test of bounds."""
    places = next(t.fresh_names(tree))
    bounds: t.Change = {}
    for test in facts.of_type(ast.BoolOp):
        for at in range(len(test.values) - 1):
            if (row := _bounded(test.values[at])) and (column := _bounded(test.values[at + 1])):
                inside = t.expression("(I,J)in C", I=row, J=column, C=places)
                values = [*test.values[:at], inside, *test.values[at + 2 :]]
                bounds[test] = t.changed(test, values=values) if values[1:] else inside
    for group in _double_loops(facts):
        loops: t.Change = {}
        for holder, outer, inner in group:
            single = t.changed(
                inner, target=t.in_context(t.tuple_of([outer.target, inner.target]), ast.Store()), iter=places
            )
            loops[holder] = (
                single if holder is outer else t.changed(holder, generators=[single, *holder.generators[2:]])
            )
        parts = {"I": outer.target, "J": inner.target, "A": outer.iter, "B": inner.iter}
        listing = t.statements("C=[(I,J)for I in A for J in B]", C=places, **parts)
        for edit in ([loops | bounds] if bounds else []) + ([loops] if len(group) > 1 else []):
            if first := _before_all(list(edit), facts):
                yield edit | {first: [*listing, edit.get(first, first)]}


@example("f(min(i for i,j in a),max(j for i,j in a))", "v0,v1=zip(*a);f(min(v0),max(v1))")
@rewrite(on=ast.Module)
def unzip_once(tree: ast.Module, facts: Facts) -> Proposals:
    """Take the parts of all items with one `zip`."""
    alike: dict[Any, dict[Any, int]] = defaultdict(dict)
    for node in facts.of_type((ast.ListComp, ast.GeneratorExp, ast.SetComp)):
        match node.elt, node.generators:
            case ast.Name(name), [ast.comprehension(ast.Tuple(parts), items, [])] if name in map(
                t.name_of, parts
            ):
                alike[t.shape(items), len(parts)][node] = [*map(t.name_of, parts)].index(name)
            case ast.Subscript(ast.Name(name), ast.Constant(0 | 1 as at)), [
                ast.comprehension(ast.Name(item), items, [])
            ] if name == item:
                alike[t.shape(items), 2][node] = int(at == 1)
    for (_, count), uses in alike.items():
        if len(uses) > 1 and (first := _before_all(list(uses), facts)):
            names = [name for name, _ in zip(t.fresh_names(tree), range(count), strict=False)]
            unzipped = t.statements("T=zip(*L)", T=t.tuple_of(names), L=next(iter(uses)).generators[0].iter)
            yield {
                node: t.expression("{*A}" if isinstance(node, ast.SetComp) else "A", A=names[at])
                for node, at in uses.items()
            } | {first: [*unzipped, first]}


rule(
    "Count through the nine cells around one, in place of a table of offsets",
    ("for I, J in A, C, D, E, FS: B", "for I in -1, 0, 1:\n for J in -1, 0, 1: B",
     "for NEW in range(9): SUB(SUB(B, I, NEW // 3 - 1), J, NEW % 3 - 1)",
     "for NEW in 1, 3, 5, 7: SUB(SUB(B, I, NEW // 3 - 1), J, NEW % 3 - 1)"),
)  # fmt: skip


rule(
    "Pick, bound, copy or paint cells with a shorter idiom",
    ("next(iter(A))", "min(A)", "max(A)", "A[0]", "[*A][0]"), ("frozenset(A)", "{*A}", "[*A]"),
    ("sorted(A, key=K)[0]", "min(A, key=K)"), ("sorted(A, key=K)[-1]", "max(A, key=K)"),
    ("max(A.items(), key=K)[0]", "max(A, key=A.get)"), ("min(A.items(), key=K)[0]", "min(A, key=A.get)"),
    ("max(A, key=lambda X: E)", "max((E, X) for X in A)[1]"),
    ("min(A, key=lambda X: E)", "min((E, X) for X in A)[1]"), ("lambda X: F(X)", "F"),
    ("isinstance(A, tuple)", "A * 0 == ()", "A * 0 != 0"), ("isinstance(A, int)", "A * 0 == 0"),
    ("min(I for I, J in A)", "min(A)[0]"), ("max(I for I, J in A)", "max(A)[0]"),
    ("min(J for I, J in A)", "min(A)[1]"), ("max(J for I, J in A)", "max(A)[1]"),
    ("0 <= I < H and 0 <= J < W", "H > I > -1 < J < W", "I < H > J", "I < H and J < W"),
    ("[[X] * W for I in range(H)]", "eval(str([[X] * W] * H))", "[[X] * W] * H"),
    ("[R[:] for R in G]", "eval(str(G))"), ("[[*R] for R in G]", "eval(str(G))", "[*map(list, G)]"),
    ("[[G[I][J] for J in range(A, B)] for I in range(C, D)]", "[I[A:B] for I in G[C:D]]"),
    ("[G[I][A:B] for I in range(C, D)]", "[I[A:B] for I in G[C:D]]"),
    ("[[G[I][J] for I in A] for J in B]", "[*zip(*G)]"),
    ("for J in range(A, B): R[J] = X", "R[A:B] = [X] * (B - A)"),
    ("for J in range(B): R[J] = X", "R[:] = [X] * B"),
    ("for I in range(A, B):\n G[I][J] = X", "for I in G[A:B]: I[J] = X"), ("for X in L: A += X,", "A += L"),
    ("for X in L:\n if C: A += E,", "A += [E for X in L if C]"),
    ("if C: G[I][J] = X", "G[I][J] |= C * X", "G[I][J] += C * X", "G[I][J] = G[I][J] or X"),
)  # fmt: skip
