"""Counters and other small state: where they start, and where they step."""

import ast
from typing import Any

from ...analysis.facts import Facts
from ...syntax.trees import changed
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite, rule


def _starts(facts: Facts) -> list[tuple[str, t.Change]]:
    """Each variable that is set to a number, with the edit that leaves that out."""
    found: list[tuple[str, t.Change]] = []
    for node in facts.of_type((ast.Assign, ast.NamedExpr, ast.arguments)):
        parent: Any = facts.parents[node]
        match node:
            case ast.Assign([ast.Name(name)], value) if t.integer(value) is not None:
                found.append((name, {node: []}))
            case ast.NamedExpr(ast.Name(name), value) if t.integer(value) is not None:
                others = [each for each in getattr(parent, "elts", ()) if each is not node]
                found.append((name, {parent: changed(parent, elts=others)} if others else {node: value}))
            case ast.arguments(args=[*names, last], defaults=[*defaults, value]) if (
                t.integer(value) is not None
            ):
                found.append((last.arg, {node: changed(node, args=names, defaults=defaults)}))
    return found


@example("def f(a,i=0):return a.count(0)+i", "def f(a):return a.count(i:=0)+i")
@rewrite(on=ast.Module, since=(3, 8))
def start_in_passing(tree: ast.Module, facts: Facts) -> Proposals:
    """Start a variable with `:=` at a number that is written anyway."""
    for name, removal in _starts(facts):
        for number in facts.of_type((ast.Constant, ast.UnaryOp)):
            if t.integer(number) is not None and t.integer(facts.parents[number]) is None:
                yield removal | {number: t.expression("(N:=V)", N=t.variable(name), V=number)}


@example("[f(i,x)for i,x in enumerate(a)]", "i=-1;[f(i:=i+1,x)for x in a]")
@rewrite(on=t.COMPREHENSIONS, since=(3, 8))
def count_in_passing(holder: Any, facts: Facts) -> Proposals:
    """Count with `:=` in place of `enumerate`."""
    line = next(each for each in facts.ancestors(holder) if isinstance(each, ast.stmt))
    for loop in holder.generators:
        match loop.target, loop.iter:
            case ast.Tuple([ast.Name(name), item]), ast.Call(ast.Name("enumerate"), [items, *first]):
                counter, start = t.variable(name), t.integer(first[0]) if first else 0
                if start is not None:
                    for use in t.uses(holder, name):
                        if isinstance(use.ctx, ast.Load):
                            yield {
                                line: [t.assign(counter, t.number((start or 0) - 1)), line],
                                loop: changed(loop, target=item, iter=items),
                                use: t.expression("(N:=N+1)", N=counter),
                            }


rule(
    "Multiply what a comprehension runs over by its filter",
    ("[E for _ in GS for X in L if C]", "[E for _ in GS for X in C * L]", "[E for _ in GS for X in L * C]"),
    ("(E for _ in GS for X in L if C)", "(E for _ in GS for X in C * L)", "(E for _ in GS for X in L * C)"),
    ("[E for X in L if C for Y in M]", "[E for X in L for Y in C * M]", "[E for X in L for Y in M * C]"),
)  # fmt: skip
