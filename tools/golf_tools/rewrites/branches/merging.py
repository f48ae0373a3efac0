"""Tricks that merge the branches of a conditional or do without the conditional."""

import ast
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..catalogue import rewrite
from ..toolkit import Block, Proposals

_JUMPS = (ast.Continue, ast.Break, ast.Return)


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


def _value(statement: ast.stmt) -> tuple[ast.expr, ast.expr] | None:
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
    if pair := _value(statement):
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
    left, right = _value(then), _value(otherwise)
    if left and right and t.same(left[0], right[0]):
        return t.assign(left[0], ast.IfExp(test, left[1], right[1]))
    return None


def _flattened(node: ast.If, tight: bool) -> Block | None:
    """The work of a whole if-elif-else chain as unconditional statements."""
    sides = []
    for block in (node.body, node.orelse):
        side: Block = []
        for line in block:
            flat = _flattened(line, tight) if isinstance(line, ast.If) else [line]
            if flat is None:
                return None
            side += [] if t.is_idle(line) else flat
        sides.append(side)

    def key(line: ast.stmt) -> Any:
        pair = _value(line)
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


@rewrite(on=ast.If, safe=False)
def merge_branches(node: ast.If, facts: Facts) -> Proposals:
    """Write the branches of an `if` once, choosing only where they differ"""
    for tight in (True, False):
        if flat := _flattened(node, tight):
            yield flat
            yield indexed(flat)
            if len(flat) > 1:
                yield flat[::-1]
    if node.orelse:
        yield from _merged(node.test, node.body, node.orelse)


@rewrite(on=ast.IfExp, safe=False)
def narrow_conditional(node: ast.IfExp, facts: Facts) -> Proposals:
    """Move a conditional in to where its two values differ"""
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


@rewrite(on=ast.If, safe=False)
def hoist_from_branches(node: ast.If, facts: Facts) -> Proposals:
    """Move a statement out of the branches of an `if`"""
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
                left = _conditional(node.test, body, orelse)
                yield [moved, *left] if index == 0 else [*left, moved]


def _conditional(test: ast.expr, then: Block, otherwise: Block) -> Block:
    if then:
        return [ast.If(test, then, otherwise)]
    return [ast.If(t.negated(test), otherwise, [])] if otherwise else []


@rewrite(on=ast.Module, safe=False)
def jump_to_conditional(tree: ast.Module, facts: Facts) -> Proposals:
    """Replace `continue`, an early `return` or a second `if` by an `else`"""
    for _, node, after in t.positions(tree, ast.If):
        if not after:
            continue
        last = node.body[-1]
        if isinstance(after[0], ast.If) and not node.orelse:
            chain = ast.If(node.test, node.body, after[:1])
            yield t.splice([node, after[0]], [chain])
            if flat := _flattened(chain, tight=False):
                yield t.splice([node, after[0]], indexed(flat))
        if isinstance(last, _JUMPS):
            body = node.body if getattr(last, "value", None) else node.body[:-1]
            yield t.splice([node, *after], _conditional(node.test, body, node.orelse + after))
        elif len(after) == 1 and node.orelse:
            sunk = ast.If(node.test, node.body + after, node.orelse + after)
            yield t.splice([node, *after], [sunk])


@rewrite(on=ast.If, safe=False)
def reshape_if(node: ast.If, facts: Facts) -> Proposals:
    """Swap, join or separate the arms of an `if`"""
    test, inner = node.test, node.body[0]
    if node.orelse:
        yield ast.If(t.negated(test), node.orelse, node.body)
        yield [ast.If(test, node.body, []), *node.orelse]
        yield [*node.orelse, ast.If(test, node.body, [])]
    if isinstance(inner, ast.If) and len(node.body) == 1:
        yield ast.If(ast.BoolOp(ast.And(), [test, inner.test]), inner.body, inner.orelse or node.orelse)
    if len(node.orelse) == 1 and isinstance(second := node.orelse[0], ast.If):
        yield ast.If(second.test, second.body, [ast.If(test, node.body, second.orelse)])
        if t.same(node.body, second.body):
            yield t.changed(second, test=ast.BoolOp(ast.Or(), [test, second.test]))


def as_effect(block: Block, version: tuple[int, ...]) -> ast.expr | None:
    """An expression that does what these simple statements do."""
    effects: list[ast.expr] = []
    for line in block:
        pair = _value(line)
        if isinstance(line, ast.Expr):
            effects.append(line.value)
        elif pair and t.name_of(pair[0]) and version >= (3, 8):
            effects.append(t.expression("(N := V)", N=pair[0], V=pair[1]))
        else:
            return None
    return t.tuple_of(effects) if len(effects) != 1 else effects[0]


@rewrite(on=ast.If, safe=False)
def if_to_short_circuit(node: ast.If, facts: Facts) -> Proposals:
    """Replace an `if` by `and`, `or` or a chained comparison"""
    if node.orelse or not (effect := as_effect(node.body, facts.version)):
        return
    yield t.statements("C and E", C=node.test, E=effect)
    yield t.statements("C or E", C=t.negated(node.test), E=effect)
    if isinstance(test := node.test, ast.Compare):
        yield ast.Expr(ast.Compare(test.left, [*test.ops, ast.Eq()], [*test.comparators, effect]))


@rewrite(on=ast.Expr, safe=False)
def short_circuit_to_if(line: ast.Expr, facts: Facts) -> Proposals:
    """Write a short-circuit as an `if`, whose assignments other tricks can merge"""
    match line.value:
        case ast.BoolOp(op, [*tests, effect]):
            test = ast.BoolOp(op, tests) if tests[1:] else tests[0]
            body: Block = [
                t.assign(part.target, part.value) if isinstance(part, ast.NamedExpr) else ast.Expr(part)
                for part in getattr(effect, "elts", [effect])
            ]
            branch = ast.If(test if isinstance(op, ast.And) else t.negated(test), body, [])
            yield branch
            if flat := _flattened(branch, tight=True):
                yield indexed(flat)


@rewrite(on=ast.Match, safe=False)
def match_to_if(node: ast.Match, facts: Facts) -> Proposals:
    """Write a `match` on constants as an if-elif chain"""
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
        tests += [case.guard] if case.guard else []
        chain = (
            [ast.If(ast.BoolOp(ast.And(), tests) if tests[1:] else tests[0], case.body, chain)]
            if tests
            else case.body
        )
    yield chain
