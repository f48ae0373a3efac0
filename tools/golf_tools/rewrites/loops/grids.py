"""Lists of lists: from loops that fill them to comprehensions and `zip`."""

import ast
from typing import Any

from ...analysis.facts import Facts
from ...syntax.printer import to_source
from .. import toolkit as t
from ..guards import holds
from ..patterns import Match, Patterns
from ..rewrite import Proposals, example, rewrite, rule
from .counting import loops_of, relooped

_LIKELY_SIZES = (*range(2, 22), 30)

rule(
    "Flatten, filter or take columns with `sum`, `map`, `filter` and `zip`",
    ("[X for R in G for X in R]", "sum(G, [])"),
    ("{X for R in G for X in R}", "{*sum(G, [])}"),
    ("[X for R in G for X in R if C]", "[X for X in sum(G, []) if C]"),
    ("(E for R in G for X in R)", "(E for X in sum(G, []))"), ("sum(G, [])", "sum(G, G)"),
    ("sum(G, []).count(X)", "str(G).count(str(X))"), ("[X for X in G if F(X)]", "[*filter(F, G)]"),
    ("[X for X in G if X]", "[*filter(int, G)]"), ("[F(X) for X in zip(*G)]", "[*map(F, *G)]"),
    ("map(F, zip(*G))", "map(F, *G)"), ("[F(X, Y) for X, Y in zip(A, B)]", "[*map(F, A, B)]"),
    ("[X + Y for X, Y in zip(A, A)]", "[X * 2 for X in A]"), ("[G[I] for I in range(A, B)]", "G[A:B]"),
    ("[G[I] for I in range(B)]", "G[:B]"), ("[R[J] for R in G]", "[*zip(*G)][J]"),
    ("[*zip(*G)][0]", "next(zip(*G))", "max(zip(*G))"), ("next(G)", "max(G)", "min(G)"),
    ("[[X] for X in G]", "[*zip(G)]"),
    ("[X for X in G if C][0]", "max(X * C for X in G)", "max(G, key=lambda X: C)"),
    ("[*map(F, G)]", "G", "[*G]"), ("F(A).most_common(1)[0][0]", "max(A, key=A.count)"),
    ("F(A).most_common()[-1][0]", "min(A, key=A.count)"), ("max({*A}, key=K)", "max(A, key=K)"),
    ("len({*sum(G, [])})", "len({*str(G)}) - 4"),
    ("[[E for X in R] for R in G]", "[[E for G in G] for G in G]"), ("str([*A])", "f'{*A,}'"),
    ("[*zip(*eval(F(A, B, str(G))))]", "eval(F(A, B, f'{*zip(*G),}'))"),
    ("G[-1:] + G[:-1]", "[G.pop()] + G"), ("G[1:] + G[:1]", "G[1:] + [G[0]]"), ("R[:1] * N", "[R[0]] * N"),
    ("[[E for J in range(N)] for R in G]", "[[E for J in R] for R in G]"),
    ("A if B else C", "B * A or C", "[C, A][B]"),
    ("[A, B][C]", "C * B or A", "A + C * B", "A | C * B", "A - C * B", "max(A, C * B)"),
    ("A and B", "A & B", "A * B", "min(A, B)"), ("A or B", "A | B", "A + B", "max(A, B)"),
    ("len({*A}) < 2", "min(A) == max(A)", "A[1:] == A[:-1]"), ("X in sum(G, [])", "str(X) in str(G)"),
    ("max(sum(G, []))", "max(max(G))"), ("max(map(max, G))", "max(max(G))"), ("any((A, B))", "A | B"),
    ("all((A, B))", "A * B"),
    ("sum([[X] * N for X in A], [])", "[X for X in A for NEW in [0] * N]", "sum(zip(*[A] * N), ())"),
    ("[E for R in zip(*G)]", "[*map(lambda *R: E, *G)]"), ("sum(zip(*G), ())", "sum(G, [])"),
    ("[A].pop()", "A"), ("sum([] + A)", "sum(A)"), ("sorted({*A}, key=K)", "sorted(range(10), key=K)"),
)  # fmt: skip


rule(
    "Build the rows that a loop changes in place",
    ("for R in G:\n for J in L:\n  if C: R[J] = V", "G = [[V if C else R[J] for J in L] for R in G]",
     "G = [[V if C else NEW for J, NEW in enumerate(R)] for R in G]"),
    ("for R in G:\n for J, X in L:\n  if C: R[J] = V", "G = [[V if C else X for J, X in L] for R in G]"),
    ("for R in G:\n for J in L: R[J] = V", "G = [[V for J in L] for R in G]"),
    ("for R in G:\n for J, X in L: R[J] = V", "G = [[V for J, X in L] for R in G]"),
    ("for R in G: R[:] = V", "G = [V for R in G]"), ("for R in G: R += V", "G = [R + V for R in G]"),
)  # fmt: skip


rule(
    "Use a grid in place of its copy",
    ("[E for R in G if CS]", "G", "[*G]"),
    ("F([E for R in G])", "G", "[*G]"), ("[[X for X in R] for R in G]", "G"),
    when=holds(lambda item, facts: len(t.walk(item)) < 8, "E"),
)  # fmt: skip


def _stored(block: t.Block, old: ast.expr) -> ast.expr | None:
    """The value of `old` after a block that only decides what to store in it."""
    value: ast.expr | None = old
    for statement in block:
        assert value is not None
        match statement:
            case ast.Assign(targets=[target]) if t.same(target, old):
                value = t.replaced(statement.value, old, value)
            case ast.AugAssign(target=target) if t.same(target, old):
                value = ast.BinOp(value, statement.op, statement.value)
            case ast.If():
                then, otherwise = _stored(statement.body, old), _stored(statement.orelse, old)
                if not (then and otherwise):
                    return None
                value = t.replaced(ast.IfExp(statement.test, then, otherwise), old, value)
            case _:
                return None
    return value


def _without_locals(block: t.Block) -> t.Block:
    while len(block) > 1 and isinstance(first := block[0], ast.Assign) and (name := t.assigned_name(first)):
        block = t.substitute(block[1:], {name: first.value})
    return block


@example("for i in a:\n for j in b:\n  if c:g[i][j]=2", "g=[[2 if c else g[i][j]for j in b]for i in a]")
@rewrite(on=ast.For)
def fill_to_comprehension(node: ast.For, facts: Facts) -> Proposals:
    """Build a grid where loops fill it cell by cell."""
    loops = [node]
    if len(node.body) == 1 and isinstance(node.body[0], ast.For):
        loops.append(node.body[0])
    body = _without_locals(loops[-1].body)
    cell = next((each for each in t.find(body, ast.Subscript) if isinstance(each.ctx, ast.Store)), None)
    if not cell or not (value := _stored(body, old := t.in_context(cell, ast.Load()))):
        return
    grid, order = old, []
    for _ in loops:
        if not isinstance(grid, ast.Subscript):
            return
        order += [loop for loop in loops if t.name_of(grid.slice) in t.writes(loop.target)]
        grid = grid.value
    block, at = facts.block(node)
    blanks = [each for each in block[:at] if t.name_of(grid) and t.assigned_name(each) == t.name_of(grid)]
    edits: list[tuple[ast.expr, t.Change]] = [(value, {})]
    for blank in blanks[-1:]:
        fills = [t.number(n) for n in dict.fromkeys([0, *map(t.integer, t.walk(blank))]) if n is not None]
        fills += (t.substitute(old, {t.name_of(grid): t.variable(name)}) for name in sorted(t.reads(blank)))
        edits += ((t.replaced(value, old, fill), {blank: []}) for fill in fills[:6])
    if len(order) == len(loops):
        for built, edit in edits:
            for loop in order:
                built = ast.ListComp(built, [ast.comprehension(loop.target, loop.iter, [], 0)])
            yield edit | {node: t.assign(grid, built)}


@example("[a[i]+b[i]for i in range(n)]", "[v0+v1 for v0,v1 in zip(a,b)]")
@example("[[g[i][j]for i in r]for j in s]", "[[v0[i]for i in r]for v0 in zip(*g)]")
@rewrite(on=(ast.For, *t.COMPREHENSIONS))
def zip_for_index(holder: ast.AST, facts: Facts) -> Proposals:
    """Loop over columns, or over several sequences at once, in place of an index."""
    for loop in loops_of(holder):
        if not (index := t.name_of(loop.target)):
            continue
        every = [each for each in t.find(holder, ast.Subscript) if index in t.reads(each.slice)]
        lookups = list({t.shape(each): each for each in every}.values())
        names = t.fresh_names(facts.tree)
        items = {lookup: next(names) for lookup in lookups}

        def direct(code: Any, items: dict[ast.Subscript, ast.Name] = items) -> Any:
            for lookup, item in items.items():
                code = t.replaced(code, lookup, item)
            return code

        if 1 < len(lookups) < 5:
            starts = [t.substitute(each.slice, {index: t.number(0)}) for each in lookups]
            parts = [
                each.value if t.name_of(each.slice) else t.expression("A[S:]", A=each.value, S=_sum(start))
                for each, start in zip(lookups, starts, strict=True)
            ]
            zipped = ast.Call(t.variable("zip"), parts, [])
            yield relooped(holder, loop, t.tuple_of(items.values()), zipped, direct)
        cells = [each for each in lookups if t.name_of(each.slice) and isinstance(each.value, ast.Subscript)]
        for row in [each.value for each in cells[:1] if isinstance(each.value, ast.Subscript)]:
            column = items[lookups[0]]

            def by_column(code: Any, cells: list[Any] = cells, column: ast.Name = column) -> Any:
                for cell in cells:
                    code = t.replaced(code, cell, t.expression("C[I]", C=column, I=cell.value.slice))
                return code

            columns = t.expression("zip(*G)", G=row.value)
            yield relooped(holder, loop, column, columns, by_column)
            both = t.tuple_of([loop.target, column])
            yield relooped(holder, loop, both, t.expression("enumerate(C)", C=columns), by_column)


def _sum(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        terms = [each for each in (node.left, node.right) if t.integer(each) != 0]
        return terms[0] if len(terms) == 1 else node
    return node


rule(
    "Write a size that never changes as a number",
    ("len(A)", *map(str, _LIKELY_SIZES)),
    fits=True,
)  # fmt: skip


@example("[r[j]or r[j+5]for j in range(4)]", "eval('r.pop(0)or r[4],'*4)")
@example("[f()for i in range(3)]", "eval('f(),'*3)")
@rewrite(on=Patterns(("[E for I in range(N)]",), ("[E for I in [0]*N]",), ("[E for I in L]",)), late=True)
def comprehension_to_eval(match: Match, facts: Facts) -> Proposals:
    """Repeat an expression with `eval`, popping the items that an index reached."""
    index, item = t.name_of(match["I"]), match["E"]
    lookups = [each for each in t.find(item, ast.Subscript) if index in t.reads(each.slice)]
    for at, lookup in enumerate(lookups):
        offset = t.integer(_sum(t.substitute(lookup.slice, {index: t.number(0)})))
        if offset is None or not t.same(lookup.value, lookups[0].value):
            return
        form = f"R[{offset - 1}]" if at else f"R.pop({offset})"
        item = t.swapped(item, lookup, t.expression(form, R=lookup.value))
    if index not in t.reads(item):
        text = to_source(ast.Module([ast.Expr(item)], []), facts.version)
        for count in [match["N"]] if "N" in match.found else map(t.number, _LIKELY_SIZES):
            yield t.expression("eval(S*N)", S=ast.Constant(f"{text},"), N=count)
