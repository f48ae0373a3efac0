"""Branches that jump away, and branches written as operators."""

import ast

from ...analysis.facts import Facts
from ...syntax.trees import clone
from .. import toolkit as t
from ..cleanup.unused import ends
from ..computed import negation
from ..guards import holds, inert, jumps, swappable, typed
from ..patterns import Match
from ..rewrite import Proposals, example, rewrite, rule
from ..toolkit import Block
from .merging import assignment_of, branching, flattened, indexed

rule(
    "Write an `if` around one call as `and` or `or`",
    ("if C: E", "C and E", "NOT(C) or E"),
    safe_if=holds(lambda test, facts: not (facts.has_hooks and isinstance(test, ast.BoolOp)), "C"), late=True,
)  # fmt: skip


def _adds_its_own_kind(match: Match, facts: Facts) -> bool:
    step = match.node.body[0]
    return facts.type_of(step.target) is facts.type_of(step.value) in (int, str)


rule(
    "Multiply what is added by the condition",
    ("if C: NAME += 1", "NAME += C"), ("if C: NAME -= 1", "NAME -= C"),
    ("if C: NAME += A", "NAME += A * C"), ("if C: NAME -= A", "NAME -= A * C"),
    safe_if=(typed(C=(bool,)), _adds_its_own_kind, inert("NAME", "A"), swappable("C", "NAME", "A")),
    late=True,
)  # fmt: skip


rule(
    "Drop the `else` after a branch that jumps away",
    ("if C: J\nelse: B", "if C: J\nB"), ("if C: B\nelse: J", "if NOT(C): J\nB"),
    safe_if=jumps("J"),
)  # fmt: skip


@example("for a in b:\n if a==c:continue\n d=a", "for a in b:\n if a!=c:d=a")
@rewrite(on=ast.If, safe=True)
def jump_to_else(node: ast.If, facts: Facts) -> Proposals:
    """Replace `continue` or `return` by a branch around what it skips."""
    rest = facts.following(node)
    if node.orelse or not rest:
        return
    match node.body[-1], ends(rest[-1], facts):
        case (ast.Continue(), ast.For() | ast.While()) | (ast.Return(None), ast.FunctionDef()):
            removed: dict[ast.AST, list[ast.stmt]] = {statement: [] for statement in rest}
            rest = clone(rest)  # or the edit would remove them from their new place too
            if len(node.body) > 1:
                yield {**removed, node: ast.If(node.test, node.body[:-1], rest)}
                return
            test = negation(node.test, facts)
            match rest:
                case [ast.If(inner, body, [])]:
                    yield {**removed, node: ast.If(ast.BoolOp(ast.And(), [test, inner]), body, [])}
            yield {**removed, node: ast.If(test, rest, [])}


@example("if a<b:x+=1\nif a>c:x+=2", "x+=[(a>c)*2,1][a<b]")
@example("for x in a:\n if x<1:continue\n f(x)", "for x in a:\n if x>=1:f(x)")
@rewrite(on=ast.Module)
def jump_to_conditional(tree: ast.Module, facts: Facts) -> Proposals:
    """Replace `continue`, an early `return` or a second `if` by an `else`."""
    for _, node, after in t.positions(tree, ast.If):
        if not after:
            continue
        last = node.body[-1]
        if isinstance(after[0], ast.If) and not node.orelse:
            chain = ast.If(node.test, node.body, after[:1])
            yield t.splice([node, after[0]], [chain])
            if flat := flattened(chain, tight=False):
                yield t.splice([node, after[0]], indexed(flat))
        if isinstance(last, ast.Continue | ast.Break | ast.Return):
            body = node.body if getattr(last, "value", None) else node.body[:-1]
            yield t.splice([node, *after], branching(node.test, body, node.orelse + after))
        elif len(after) == 1 and node.orelse:
            sunk = ast.If(node.test, node.body + after, node.orelse + after)
            yield t.splice([node, *after], [sunk])


def as_effect(block: Block, version: tuple[int, ...]) -> ast.expr | None:
    """An expression that does what these simple statements do."""
    effects: list[ast.expr] = []
    for line in block:
        pair = assignment_of(line)
        if isinstance(line, ast.Expr):
            effects.append(line.value)
        elif pair and t.name_of(pair[0]) and version >= (3, 8):
            effects.append(t.expression("(N := V)", N=pair[0], V=pair[1]))
        else:
            return None
    return t.tuple_of(effects) if len(effects) != 1 else effects[0]


@example("if a<b:f()", "a<b==f()")
@rewrite(on=ast.If)
def if_to_short_circuit(node: ast.If, facts: Facts) -> Proposals:
    """Replace an `if` by `and`, `or` or a chained comparison."""
    if node.orelse or not (effect := as_effect(node.body, facts.version)):
        return
    yield t.statements("C and E", C=node.test, E=effect)
    yield t.statements("C or E", C=t.negated(node.test), E=effect)
    if isinstance(test := node.test, ast.Compare):
        yield ast.Expr(ast.Compare(test.left, [*test.ops, ast.Eq()], [*test.comparators, effect]))


rule(
    "Write a short-circuit as a statement",
    ("C and (NAME := V)", "if C: NAME = V", "NAME = [NAME, V][C]"), ("C and E", "if C: E"),
    ("C or (NAME := V)", "if NOT(C): NAME = V", "NAME = [V, NAME][C]"), ("C or E", "if NOT(C): E"),
)  # fmt: skip


@example("match x:\n case 1|2:f()\n case _:g()", "if x in(1,2):f()\nelse:g()")
@rewrite(on=ast.Match)
def match_to_if(node: ast.Match, facts: Facts) -> Proposals:
    """Write a `match` on constants as an if-elif chain."""
    chain: Block = []
    for case in reversed(node.cases):
        patterns = (
            getattr(case.pattern, "patterns", []) if isinstance(case.pattern, ast.MatchOr) else [case.pattern]
        )
        values = [pattern.value for pattern in patterns if isinstance(pattern, ast.MatchValue)]
        if len(values) == len(patterns):
            form, wanted = ("X in V", t.tuple_of(values)) if values[1:] else ("X == V", values[0])
            tests = [t.expression(form, X=node.subject, V=wanted)]
        elif isinstance(case.pattern, ast.MatchAs) and not case.pattern.name:
            tests = []
        else:
            return
        if case.guard:
            tests.append(case.guard)
        chain = (
            [ast.If(ast.BoolOp(ast.And(), tests) if tests[1:] else tests[0], case.body, chain)]
            if tests
            else case.body
        )
    yield chain
