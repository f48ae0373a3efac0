"""Deleting, moving and merging statements."""

import ast

from ...analysis.facts import Facts
from ...analysis.renaming import renaming_edit
from ...syntax.trees import Edit, changed, walk
from ..rewrite import Proposals, example, rewrite, rule

rule(
    "Drop a header or an else, and keep the block",
    ("if C: A\nelse: BS", "A"), ("if C: A\nelse: B", "B", "B\nif C: A"),
    ("for X in L: A\nelse: BS", "A"), ("for X in L: A\nelse: B", "B"),
    ("while C: A\nelse: BS", "A"), ("while C: A\nelse: B", "B"),
    ("with A: B", "B"), ("with A as X: B", "X = A; B"),
)  # fmt: skip


@example("for x in a:\n if x:f()\n g()", "for x in a:\n if x:f()\ng()")
@example("f();g()", "g();f()")
@rewrite(on=ast.stmt, blind=True)
def move_statement(node: ast.stmt, facts: Facts) -> Proposals:
    """Move a statement to where it shares a line or needs less indentation."""
    statements, inside = facts.of_type(ast.stmt), walk(node)
    at = statements.index(node)
    anchors = [*statements[max(0, at - 4) : at + 5], *facts.following(node)[:3], facts.parents[node]]
    for anchor in facts.shuffled([*anchors, statements[0], facts.random.choice(statements)]):
        if isinstance(anchor, ast.stmt) and anchor not in inside:
            for pair in facts.shuffled([[changed(node), anchor], [anchor, changed(node)]]):
                yield {node: [], anchor: pair}


@example("a=0;f(a);b=0;g(b)", "a=0;f(a);g(a)")
@rewrite(on=ast.Name, blind=True)
def merge_variables(node: ast.Name, facts: Facts) -> Proposals:
    """Let one variable do the work of two."""
    variable = facts.variable(node)
    if not variable.writes:
        return
    for other in facts.shuffled(facts.visible(node)):
        edit = dict(renaming_edit(facts, {variable: other.name}))
        edits: list[Edit] = [
            edit,
            *([{node: changed(node, id=other.name)}] if node in variable.writes else []),
        ]
        if isinstance(start := facts.parents[variable.writes[0]], ast.Assign):  # the other's value may do
            edits.append(edit | {start if len(start.targets) == 1 else variable.writes[0]: []})
        yield from facts.shuffled(edits)
