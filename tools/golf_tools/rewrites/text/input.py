"""Shorter reading: `open(0)`, star unpacking, and ignoring the count."""

import ast
from collections.abc import Iterator

from ...analysis.facts import Facts
from .. import toolkit as t
from ..loops.counting import Loop, loops_of, relooped
from ..rewrite import Proposals, example, rewrite, rule
from ..toolkit import Block

rule(
    "Read with `open(0)` or `input()`",
    ("S.stdin", "open(0)"), ("stdin", "open(0)"), ("S.stdin.buffer", "open(0)"),
    ("S.stdin.readline", "input"), ("stdin.readline", "input"), ("S.readlines()", "[*S]"),
    ("S.read().splitlines()", "[*S]", "S.read().split()"), ("S.read().split()", "[*S]"),
    ("map(int, S.read().split())", "map(int, S)"), ("input().split()", "open(0).read().split()"),
    ("open(0).read()", "input()"), ("S.exit()", "exit()"), ("S.exit(0)", "exit()"),
    ("exit()", "1 / 0", "NEW"), ("for X in open(0): B", "while 1: X = input(); B"),
    ("for X in [*open(0)][1:]: B", "input()\nwhile 1: X = input(); B"),
    ("while 1: X = input(); B", "for X in open(0): B"), ("X = [*A][1:]", "NEW, *X = A"),
    ("X = A[1:]", "NEW, *X = A"), ("map(int, A.split(S))", "eval(A.replace(S, ','))"),
    ("int(input())", "input()"),
)  # fmt: skip


def _line_reads(code: t.Code) -> list[ast.Call]:
    return [call for call in t.find(code, ast.Call) if t.callee(call) in ("input", "readline")]


def _counted_loops(tree: ast.Module) -> Iterator[tuple[ast.AST, Loop, list[ast.Call]]]:
    """The loops that read lines, each with its holder and those reads."""
    for holder in t.walk(tree):
        for loop in loops_of(holder)[:1]:
            if reads := [call for call in _line_reads(holder) if call not in _line_reads(loop.iter)]:
                yield holder, loop, reads


@example("r=open(0).readline\nfor i in range(int(r())):f(r())", "for v0 in [*open(0)][1:]:f(v0)")
@example("n=int(input())\nfor i in range(n):f(input())", "for v0 in [*open(0)][1:]:f(v0)")
@rewrite(on=ast.Module)
def loop_over_lines(program: ast.Module, facts: Facts) -> Proposals:
    """Loop over the lines of `open(0)` and skip the count."""
    tree = t.without_aliases(program, ("input", "readline"))
    fresh = t.fresh_names(tree)
    line, first, rest = next(fresh), next(fresh), next(fresh)
    for holder, loop, reads in _counted_loops(tree):
        earlier = [call for call in _line_reads(tree) if call not in reads]
        if len(reads) > 1 or len(earlier) > 1:
            continue
        counts = [s for _, s, _ in t.positions(tree, ast.stmt) if _line_reads(t.header(s)) == earlier != []]
        for text in (line, t.expression("L[:-1]", L=line), t.expression("L.strip()", L=line)):

            def over(items: str, text: ast.expr = text, context: tuple = (holder, loop, reads[0])) -> Block:  # type: ignore[type-arg]
                holder, loop, read = context
                new = relooped(
                    holder, loop, line, t.expression(items, R=rest), lambda c: t.swapped(c, read, text)
                )
                return t.swapped(tree.body, holder, new)

            skipping = over("[*open(0)][1:]" if earlier else "open(0)")
            yield t.whole_program(program, t.transform(skipping, lambda n, c=counts: [] if n in c else None))  # type: ignore[misc]
            for count in counts:
                unpacked = [
                    *t.statements("H, *R = open(0)", H=first, R=rest),
                    t.swapped(count, earlier[0], first),
                ]
                yield t.whole_program(program, t.swapped(over("R"), count, unpacked))


rule(
    "Read until the input runs out and the program crashes",
    ("for I in range(int(F())): B", "F()\nwhile 1: B"), ("for I in R: B", "while 1: B"),
    ("try: B\nexcept E: AS", "B"), ("try: B\nexcept: AS", "B"),
    when=lambda match, facts: isinstance(match.node, ast.Try) or _line_reads(match["B"]),
)  # fmt: skip


def _taken(line: ast.stmt, source: str) -> ast.Call | None:
    """The one `next(source)` in a simple statement."""
    calls = [
        c
        for c in t.find(line, ast.Call)
        if t.callee(c) == "next" and list(map(t.name_of, c.args)) == [source]
    ]
    return calls[0] if len(calls) == 1 and not hasattr(line, "body") else None


@example("w=iter(s.split());f(int(next(w)))", "w=map(int,s.split());f(next(w))")
@rewrite(on=ast.Module)
def convert_all_at_once(tree: ast.Module, facts: Facts) -> Proposals:
    """Convert the words with one `map`, not at each use."""
    for _, line, after in t.positions(tree, ast.Assign):
        name = t.assigned_name(line)
        calls = [c for c in t.find(after, ast.Call) if t.callee(c) in ("int", "float") and len(c.args) == 1]
        calls = [call for call in calls if t.uses(call.args, name)]
        if calls:
            words = line.value.args[0] if t.callee(line.value) == "iter" else line.value  # type: ignore[attr-defined]
            for form in ("map(F, W)", "[*map(F, W)]"):
                mapped = t.expression(form, F=calls[0].func, W=words)
                yield {line.value: mapped} | {call: call.args[0] for call in calls}


@example("for i in r:a=next(w);f(a,next(w))", "while w:a,v0,*w=w;f(a,v0)")
@rewrite(on=ast.Module)
def unpack_for_next(tree: ast.Module, facts: Facts) -> Proposals:
    """Take items by star unpacking in place of `next`."""
    sources = {t.name_of(c.args[0]) for c in t.find(tree, ast.Call) if t.callee(c) == "next" and c.args}
    for source in sorted(sources - {""}):
        fresh = t.fresh_names(tree)
        edit: t.Change = {}
        loops: t.Change = {}
        for holder, block in t.blocks(tree):
            takers = [(line, call) for line in block if (call := _taken(line, source))]
            targets: list[ast.expr] = []
            for line, call in takers:
                is_plain = isinstance(line, ast.Assign) and line.value is call
                targets.append(line.targets[0] if is_plain else next(fresh))  # type: ignore[attr-defined]
                edit[line] = [] if is_plain else [t.swapped(line, call, targets[-1])]
            if takers:
                pattern = t.tuple_of([*targets, ast.Starred(t.variable(source), ast.Load())])
                edit[takers[0][0]].insert(0, t.assign(pattern, t.variable(source)))
                if isinstance(holder, ast.For):
                    loops[holder] = ast.While(t.variable(source), holder.body, [])
        if edit:
            yield edit
            yield edit | loops
