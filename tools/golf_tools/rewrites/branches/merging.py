"""Merging the branches of a conditional."""

import ast
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from ...analysis.facts import Facts
from ...analysis.flow import always_jumps
from ...syntax.trees import changed, same
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite, rule
from ..toolkit import Block
from .conditions import negation


@example("n=len(s);a if n==0 else b", "n=len(s);b if n!=0 else a")
@example("a if not b else c", "c if b else a")
@rewrite(on=(ast.If, ast.IfExp), safe=True)
def swap_branches(node: ast.If | ast.IfExp, facts: Facts) -> Proposals:
    """Negate a test and swap its branches."""
    if node.orelse:
        yield changed(node, test=negation(node.test, facts), body=node.orelse, orelse=node.body)
    match node:
        case ast.If(test, [ast.Expr(ast.Constant())], [_, *_] as orelse):
            yield ast.If(negation(test, facts), orelse, [])


def _conditional(test: ast.expr, first: ast.expr, second: ast.expr, facts: Facts) -> Iterator[ast.expr]:
    yield ast.IfExp(test, first, second)
    yield ast.IfExp(negation(test, facts), second, first)


def _factored(test: ast.expr, first: ast.expr, second: ast.expr, facts: Facts) -> Iterator[ast.expr]:
    """`f(a) if c else f(b)` as `f(a if c else b)`."""
    match first, second:
        case ast.Call(function, [one], []), ast.Call(other_function, [other], []) if same(
            function, other_function
        ):
            if ast.Starred not in (type(one), type(other)) and facts.can_swap(test, function):
                yield ast.Call(function, [ast.IfExp(test, one, other)], [])


def _as_one(test: ast.expr, first: ast.stmt, second: ast.stmt, facts: Facts) -> Iterator[ast.stmt]:
    match first, second:
        case ast.Return(ast.expr() as one), ast.Return(ast.expr() as other):
            yield from map(ast.Return, _conditional(test, one, other, facts))
        case ast.Assign(targets, one), ast.Assign(other_targets, other) if same(targets, other_targets):
            yield from (ast.Assign(targets, value) for value in _conditional(test, one, other, facts))
        case ast.AugAssign(ast.Name() as target, op, one), ast.AugAssign(other_target, other_op, other):
            if same([target, op], [other_target, other_op]) and facts.can_swap(test, target):
                yield ast.AugAssign(target, op, ast.IfExp(test, one, other))
        case ast.Expr(one), ast.Expr(other):
            yield from map(ast.Expr, _factored(test, one, other, facts))
            yield ast.Expr(ast.IfExp(test, one, other))


@example("if a:b=1\nelse:b=2", "b=1if a else 2")
@rewrite(on=ast.If, safe=True)
def if_to_conditional(node: ast.If, facts: Facts) -> Proposals:
    """Write an `if` statement as a conditional expression."""
    match node.body, node.orelse, facts.following(node)[:1]:
        case [first], [second], _:
            yield from _as_one(node.test, first, second, facts)
        case [ast.Return() as first], [], [ast.Return() as second]:
            for merged in _as_one(node.test, first, second, facts):
                yield {node: merged, second: []}


@example("print(a)if b<1 else print(c)", "print(a if b<1else c)")
@rewrite(on=ast.IfExp, safe=True)
def factor_conditional(node: ast.IfExp, facts: Facts) -> Proposals:
    """Move a conditional inside the call that both branches make."""
    yield from _factored(node.test, node.body, node.orelse, facts)


@example("if a:\n if b:c=1", "if a and b:c=1")
@rewrite(on=ast.If, safe=True)
def merge_tests(node: ast.If, facts: Facts) -> Proposals:
    """Merge two `if` statements into one."""
    match node:
        case ast.If(test, [ast.If(inner, body, [])], []):
            yield ast.If(ast.BoolOp(ast.And(), [test, inner]), body, [])
        case ast.If(test, body, [ast.If(other, other_body, orelse)]) if same(body, other_body):
            yield ast.If(ast.BoolOp(ast.Or(), [test, other]), body, orelse)
    match node, facts.following(node)[:1]:
        case ast.If(test, body, []), [ast.If(other, other_body) as second] if always_jumps(body):
            if same(body, other_body):
                yield {node: [], second: changed(second, test=ast.BoolOp(ast.Or(), [test, other]))}


rule(
    "Do once what two `if` statements both do",
    ("if A: B\nif C: B", "if A or C: B"),
    example=("if a:x=1\nif b:x=1", "if a or b:x=1"),
)


@example("if a:b=1;f()\nelse:c=1;f()", "if a:b=1\nelse:c=1\nf()")
@rewrite(on=ast.If, safe=True)
def hoist_common_ending(node: ast.If, facts: Facts) -> Proposals:
    """Move the statement that ends both branches out of them."""
    if node.orelse and same(node.body[-1], node.orelse[-1]):
        yield [changed(node, body=node.body[:-1], orelse=node.orelse[:-1]), node.body[-1]]


def _differences(left: Any, right: Any) -> list[tuple[ast.expr, ast.expr]] | None:
    """The smallest pairs of expressions in which two trees differ; None if they differ otherwise."""
    if t.same(left, right):
        return []
    children = None
    if isinstance(left, list) and isinstance(right, list) and len(left) == len(right):
        children = list(zip(left, right, strict=True))
    elif isinstance(left, ast.AST) and type(left) is type(right) and not isinstance(left, ast.JoinedStr):
        children = [(getattr(left, name, None), getattr(right, name, None)) for name in left._fields]
    if children is not None:
        found = [_differences(*pair) for pair in children]
        if None not in found:
            return [pair for pairs in found for pair in pairs or []]
    if isinstance(left, ast.expr) and isinstance(right, ast.expr):
        fragment = any(isinstance(side, ast.Starred | ast.Slice) for side in (left, right))
        if not fragment and not isinstance(getattr(left, "ctx", None), ast.Store | ast.Del):
            return [(left, right)]
    return None


def _merged(test: ast.expr, then: t.Tree, otherwise: t.Tree) -> Iterator[t.Tree]:
    """One copy of two like trees, with the choice made where they differ."""
    pairs = _differences(then, otherwise)
    if pairs is not None and len(pairs) <= 3:
        choices = {left: ast.IfExp(test, left, right) for left, right in pairs}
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
            side += [] if t.is_idle(line) else flat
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
@rewrite(on=ast.IfExp)
def narrow_conditional(node: ast.IfExp, facts: Facts) -> Proposals:
    """Move a conditional in to where its two values differ."""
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


@example("if a:f()\nelif b:f()", "if a or b:f()")
@rewrite(on=ast.If)
def reshape_if(node: ast.If, facts: Facts) -> Proposals:
    """Swap, join or separate the arms of an `if`."""
    test, inner = node.test, node.body[0]
    if isinstance(inner, ast.If) and len(node.body) == 1:
        yield ast.If(ast.BoolOp(ast.And(), [test, inner.test]), inner.body, inner.orelse or node.orelse)
    if len(node.orelse) == 1 and isinstance(second := node.orelse[0], ast.If):
        yield ast.If(second.test, second.body, [ast.If(test, node.body, second.orelse)])
        if t.same(node.body, second.body):
            yield t.changed(second, test=ast.BoolOp(ast.Or(), [test, second.test]))
