"""Merging the branches of a conditional."""

import ast
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from ...analysis.facts import Facts
from ...syntax.trees import differences
from .. import toolkit as t
from ..guards import jumps, swappable
from ..rewrite import Proposals, example, rewrite, rule
from ..toolkit import Block

CHOICES = (ast.IfExp, ast.Subscript, ast.BoolOp)
_MOST_CHOICES = 3


def as_conditional(node: ast.AST) -> ast.IfExp | None:
    """A choice between two values, however it is spelled."""
    match node:
        case ast.IfExp():
            return node
        case ast.Subscript(ast.List([no, yes]) | ast.Tuple([no, yes]), test, ast.Load()):
            return None if isinstance(test, ast.Slice) else ast.IfExp(test, yes, no)
        case ast.Subscript(ast.Constant(str(text)), ast.Compare() as test) if len(text) == 2:
            return ast.IfExp(test, ast.Constant(text[1]), ast.Constant(text[0]))
        case ast.BoolOp(ast.Or(), [first, *others]):
            no = ast.BoolOp(ast.Or(), others) if others[1:] else others[0]
            match first:
                case (
                    ast.BoolOp(ast.And(), [test, yes])
                    | ast.BinOp(ast.Compare() as test, ast.Mult(), yes)
                    | ast.BinOp(yes, ast.Mult(), ast.Compare() as test)
                ):
                    return ast.IfExp(test, yes, no)
    return None


rule(
    "Negate a test and swap its branches",
    ("if C: 0\nelse: B", "if NOT(C): B"), ("if C: A\nelse: B", "if NOT(C): B\nelse: A"),
    ("A if C else B", "B if NOT(C) else A"),
    safe=True,
)  # fmt: skip


rule(
    "Move a conditional inside what both branches do",
    ("if C: F(A)\nelse: F(B)", "F(A if C else B)"), ("F(A) if C else F(B)", "F(A if C else B)"),
    ("if C: NAME @= A\nelse: NAME @= B", "NAME @= A if C else B"),
    safe_if=swappable("C", "F", "NAME"),
)  # fmt: skip


rule(
    "Write an `if` statement as a conditional expression",
    ("if C: return A\nelse: return B", "return A if C else B", "return B if NOT(C) else A"),
    ("if C: return A\nreturn B", "return A if C else B", "return B if NOT(C) else A"),
    ("if C: XS = A\nelse: XS = B", "XS = A if C else B", "XS = B if NOT(C) else A"),
    ("if C: A\nelse: B", "A if C else B"),
    safe=True,
)  # fmt: skip


rule(
    "Merge two `if` statements into one",
    ("if A:\n if B: C", "if A and B: C"), ("if A: B\nelif C: B\nelse: DS", "if A or C: B\nelse: DS"),
    ("if A: J\nif C: J\nelse: DS", "if A or C: J\nelse: DS"),
    safe_if=jumps("J"),
)  # fmt: skip


rule(
    "Move the statements that end both branches out of them",
    ("if C: AS; Z\nelse: BS; Z", "if C: AS\nelse: BS\nZ"),
    safe=True,
)  # fmt: skip


def _merged(test: ast.expr, then: t.Tree, otherwise: t.Tree) -> Iterator[t.Tree]:
    """One copy of two like trees, with the choice made where they differ."""
    pairs = set(differences(then, otherwise))
    if None not in pairs and len(pairs) <= _MOST_CHOICES:
        choices = {left: ast.IfExp(test, left, right) for left, right in filter(None, pairs)}
        yield t.transform(then, choices.get)


def assignment_of(statement: ast.stmt) -> tuple[ast.expr, ast.expr] | None:
    """What an assignment sets, and to what."""
    if isinstance(statement, ast.AugAssign):
        old = t.in_context(statement.target, ast.Load())
        return statement.target, ast.BinOp(old, statement.op, statement.value)
    if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        return statement.targets[0], statement.value
    return None


def _neutral(statement: ast.stmt) -> ast.stmt | None:
    """A statement of the same form that does nothing."""
    if isinstance(statement, ast.AugAssign):
        if isinstance(statement.value, t.SEQUENCES):
            return t.changed(statement, value=t.changed(statement.value, elts=[]))
        text = any(t.string(node) is not None for node in t.walk(statement.value))
        scales = isinstance(statement.op, ast.Mult | ast.FloorDiv | ast.Div)
        return t.changed(statement, value=ast.Constant("" if text else int(scales)))
    if pair := assignment_of(statement):
        return t.assign(pair[0], t.in_context(pair[0], ast.Load()))
    return None


def _either(test: ast.expr, then: ast.stmt | None, otherwise: ast.stmt | None) -> ast.stmt | None:
    """One statement that does the work of one or the other."""
    then, otherwise = then or (otherwise and _neutral(otherwise)), otherwise or (then and _neutral(then))
    if not then or not otherwise:
        return None
    if t.same(then, otherwise):
        return then
    match then, otherwise:
        case ast.AugAssign(op=op), ast.AugAssign(target, other, step):
            if {type(op), type(other)} == {ast.Add, ast.Sub}:
                otherwise = ast.AugAssign(target, op, ast.UnaryOp(ast.USub(), step))
    values = [getattr(side, "value", None) for side in (then, otherwise)]
    if values[0] and values[1] and t.same(t.changed(then, value=None), t.changed(otherwise, value=None)):
        return t.changed(then, value=ast.IfExp(test, values[0], values[1]))
    left, right = assignment_of(then), assignment_of(otherwise)
    if left and right and t.same(left[0], right[0]):
        return t.assign(left[0], ast.IfExp(test, left[1], right[1]))
    return None


def flattened(node: ast.If, tight: bool) -> Block | None:
    """The work of a whole if-elif-else chain as unconditional statements."""
    sides = []
    for block in (node.body, node.orelse):
        side: Block = []
        for line in block:
            flat = flattened(line, tight) if isinstance(line, ast.If) else [line]
            if flat is None:
                return None
            if not (t.is_idle(line)):
                side += flat
        sides.append(side)

    def key(line: ast.stmt) -> Any:
        pair = assignment_of(line)
        return t.shape(pair[0]) if pair else type(line)

    result = []
    for wanted in dict.fromkeys(map(key, sides[0] + sides[1])):
        for then, otherwise in zip_longest(
            *([line for line in side if key(line) == wanted] for side in sides)
        ):
            merged = next(_merged(node.test, then, otherwise), None) if tight and then and otherwise else None
            if not (merged := merged or _either(node.test, then, otherwise)):
                return None
            result.append(merged)
    return result


def indexed(code: t.Tree) -> t.Tree:
    """The code with each conditional expression in the form that is usually shortest."""

    def shorten(node: ast.AST) -> ast.AST | None:
        if not isinstance(node, ast.IfExp):
            return None
        parts = {"C": node.test, "Y": indexed(node.body), "N": indexed(node.orelse)}
        if not isinstance(node.test, ast.Compare):
            return t.expression("C and Y or N", **parts)
        if t.integer(node.orelse) == 0 or t.string(node.orelse) == "":
            return node.test if t.integer(node.body) == 1 else t.expression("C * Y", **parts)
        return t.expression("[N, Y][C]", **parts)

    return t.transform(code, shorten)


@example("if c:f(a,1)\nelse:f(a,2)", "f(a,1 if c else 2)")
@example("if c:x+=2\nelif d:x-=1", "x+=2 if c else -(1 if d else 0)")
@rewrite(on=ast.If)
def merge_branches(node: ast.If, facts: Facts) -> Proposals:
    """Write the branches of an `if` once, choosing only where they differ."""
    for tight in (True, False):
        if flat := flattened(node, tight):
            yield flat
            yield indexed(flat)
            if len(flat) > 1:
                yield flat[::-1]
    if node.orelse:
        yield from _merged(node.test, node.body, node.orelse)


@example("a+b+c if t else b+d", "b+(a+c if t else d)")
@rewrite(on=CHOICES)
def narrow_conditional(choice: ast.expr, facts: Facts) -> Proposals:
    """Move a conditional in to where its two values differ."""
    if not (node := as_conditional(choice)):
        return
    yield from _merged(node.test, node.body, node.orelse)
    for operator in (ast.Add(), ast.Mult()):
        left, right = _terms(node.body, operator), _terms(node.orelse, operator)
        shared = []
        for term in left[:]:
            if twin := next((other for other in right if t.same(term, other)), None):
                shared.append(term)
                left.remove(term)
                right.remove(twin)
        if shared:
            text = any(t.string(term) for term in shared + left + right)
            unit = ast.Constant("" if text else int(isinstance(operator, ast.Mult)))
            choice = ast.IfExp(node.test, _total(left or [unit], operator), _total(right or [unit], operator))
            yield _total([*shared, choice], operator)
            yield _total([choice, *shared], operator)


def _terms(node: ast.expr, operator: ast.operator) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and type(node.op) is type(operator):
        return _terms(node.left, operator) + _terms(node.right, operator)
    return [node]


def _total(terms: list[ast.expr], operator: ast.operator) -> ast.expr:
    return ast.BinOp(_total(terms[:-1], operator), operator, terms[-1]) if terms[1:] else terms[0]


@example("if c:f();g()\nelse:h();g()", "if c:f()\nelse:h()\ng()")
@rewrite(on=ast.If)
def hoist_from_branches(node: ast.If, facts: Facts) -> Proposals:
    """Move a statement out of the branches of an `if`."""
    for index in (0, -1):
        for then, otherwise in ((True, True), (True, False), (False, True)):
            if otherwise and not node.orelse:
                continue
            line = node.body[index] if then else node.orelse[index]
            moved = _either(node.test, line, node.orelse[index]) if then and otherwise else line
            rest = slice(1, None) if index == 0 else slice(-1)
            body = node.body[rest] if then else node.body
            orelse = node.orelse[rest] if otherwise else node.orelse
            if moved:
                left = branching(node.test, body, orelse)
                yield [moved, *left] if index == 0 else [*left, moved]


def branching(test: ast.expr, then: Block, otherwise: Block) -> Block:
    if then:
        return [ast.If(test, then, otherwise)]
    return [ast.If(t.negated(test), otherwise, [])] if otherwise else []


rule(
    "Swap or join the arms of an `if`",
    ("if A:\n if B: C\nelse: D", "if A and B: C\nelse: D"),
    ("if A:\n if B: C\n else: D\nelse: ES", "if A and B: C\nelse: D"),
    ("if A: B\nelif C: D\nelse: ES", "if C: D\nelif A: B\nelse: ES"),
)  # fmt: skip
