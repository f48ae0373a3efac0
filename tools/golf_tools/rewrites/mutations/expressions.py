"""Other parts, operators and constants in an expression."""

import ast
import random
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from ...analysis.facts import Facts
from ...syntax.trees import changed, children, load, walk
from .. import toolkit as t
from ..branches.comparisons import readings
from ..rewrite import Proposals, example, rewrite
from .statements import near, visible

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.BitAnd, ast.BitOr, ast.BitXor)
_BINARY = (*_ARITHMETIC, ast.Add, ast.Sub, ast.Mult, ast.RShift, ast.LShift, ast.Pow)
_COMPARISONS = (ast.Lt, ast.Gt, ast.Lt, ast.Gt, ast.Eq, ast.NotEq, ast.LtE, ast.GtE, ast.In)
_OPERATIONS = (ast.BinOp, ast.BoolOp, ast.Compare)
_SMALL_VALUES = (0, 1, 2, 3, 9, -1, "")
_LISTS = ("elts", "args", "values", "keywords", "targets", "ifs", "generators", "decorator_list", "names")
_LISTING = (ast.Call, ast.Tuple, ast.List, ast.Set, ast.BoolOp, ast.JoinedStr, ast.Assign, ast.comprehension)
_DRAWS = 4
"""Where the variants are too many to list."""


def _is_value(node: ast.AST, facts: Facts) -> bool:
    is_read = not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    return isinstance(node, ast.expr) and is_read and not facts.is_fixed_syntax(node)


def _is_replaceable(node: ast.AST, facts: Facts) -> bool:
    return _is_value(node, facts) and not facts.is_called(node)


def _literal(value: Any) -> ast.expr:
    return t.number(value) if isinstance(value, int | float) else ast.Constant(value)


def _leaves(node: ast.AST, facts: Facts) -> list[ast.expr]:
    return [*(load(variable.name) for variable in visible(node, facts)), *map(_literal, _SMALL_VALUES)]


def _joinings(left: ast.expr, right: ast.expr, facts: Facts) -> Iterator[ast.expr]:
    for kind in facts.shuffled([*_BINARY, *_COMPARISONS, ast.And, ast.Or]):
        op = kind()
        if isinstance(op, ast.operator):
            yield ast.BinOp(left, op, right)
        else:
            yield (
                ast.Compare(left, [op], [right])
                if isinstance(op, ast.cmpop)
                else ast.BoolOp(op, [left, right])
            )


@example("f(abs(a))", "f(a)")
@rewrite(on=ast.expr, blind=7)
def delete_operand(node: ast.expr, facts: Facts) -> Proposals:
    """Keep only a part of an expression."""
    parts = [part for child in children(node) for part in (child, *children(child))]
    if parts and (_is_value(node, facts) or isinstance(node, ast.Starred)):
        for part in facts.shuffled([*parts, facts.random.choice(walk(node)[1:])]):
            if _is_replaceable(part, facts):
                yield part


@example("n=g();f(len(a))", "n=g();f(n)")
@rewrite(on=ast.expr, blind=9)
def replace_by_variable(node: ast.expr, facts: Facts) -> Proposals:
    """Use a variable or a small constant that does as well."""
    if _is_replaceable(node, facts):
        yield from facts.shuffled(_leaves(node, facts) + [t.number(99)] * isinstance(node, ast.Call))


@example("f(a+b,c*d)", "f(a+b,a+b)")
@rewrite(on=ast.expr, blind=3)
def use_a_neighbour(node: ast.expr, facts: Facts) -> Proposals:
    """Use another expression of the program that does as well."""
    for other in (near(node, facts) for _ in range(_DRAWS * _is_replaceable(node, facts))):
        if _is_value(other, facts) and other not in facts.ancestors(node):
            yield changed(other)


@example("a*b+c", "~a")
@rewrite(on=(*_OPERATIONS, ast.Call, ast.Subscript, ast.IfExp, ast.UnaryOp), blind=6)
def recombine(node: ast.expr, facts: Facts) -> Proposals:
    """Combine the parts of an expression another way."""
    choice = facts.random.choice
    parts: Any = [part for part in walk(node)[1:] if _is_replaceable(part, facts)]
    for _ in range(_DRAWS if parts and _is_replaceable(node, facts) else 0):
        first, second = choice(parts), choice(parts if choice((0, 1)) else _leaves(node, facts))
        if (kind := facts.random.random()) < 0.12:
            yield ast.UnaryOp(choice((ast.USub, ast.Invert))(), first)
        elif kind < 0.22:
            index = choice((second, ast.Slice(*facts.shuffled([second, None, None]))))
            yield ast.Subscript(first, index, ast.Load())
        else:
            yield next(_joinings(first, second, facts) if kind < 0.7 else _joinings(second, first, facts))


@example("a//b", "a/b")
@example("a+=b", "a=b")
@rewrite(on=(*_OPERATIONS, ast.AugAssign), blind=7)
def change_operator(node: Any, facts: Facts) -> Proposals:
    """Use another operator."""
    operands = t.header(node)
    at = facts.random.randrange(len(operands) - 1)
    if isinstance(node, ast.AugAssign):
        value = facts.random.choice([node.value, *t.header(node.value)])
        updates = [changed(node, op=op(), value=value) for op in _BINARY]
        yield from facts.shuffled([*updates, *[t.assign(node.target, node.value)] * 4])
    elif isinstance(node, ast.Compare) and len(operands) > 2:
        for op in facts.shuffled(_COMPARISONS):
            yield changed(node, ops=[*node.ops[:at], op(), *node.ops[at + 1 :]])
    else:
        left, right = operands[at : at + 2][:: facts.random.choice((1, 1, 1, -1))]
        for joined in _joinings(left, right, facts):
            yield (
                changed(node, values=[*operands[:at], joined, *operands[at + 2 :]])
                if operands[2:]
                else joined
            )


@example("a>=10", "a>9")
@rewrite(on=ast.Compare, blind=2)
def change_comparison(node: ast.Compare, facts: Facts) -> Proposals:
    """Compare with `<` or `>` and a neighbouring bound."""
    operands = t.header(node)
    for at, op, side in facts.shuffled([*product(range(len(node.ops)), (ast.Lt, ast.Gt), (0, 1))]):
        step, bound = 1 if (op is ast.Lt) == side else -1, operands[at + side]
        if (value := t.integer(bound)) is not None:
            bound = t.number(value + step)
        elif " " <= (text := t.string(bound) or "") < "~" and len(text) == 1:
            bound = ast.Constant(chr(ord(text) + step))
        moved = [*operands[: at + side], bound, *operands[at + side + 1 :]]
        yield ast.Compare(moved[0], [*node.ops[:at], op(), *node.ops[at + 1 :]], moved[1:])


@example("sorted(a,key=f)", "sorted(a)")
@example("a[1:n]", "a[1:]")
@rewrite(
    on=(*_LISTING, *t.COMPREHENSIONS, ast.FunctionDef, ast.Import, ast.Slice, ast.FormattedValue), blind=3
)
def delete_item(node: Any, facts: Facts) -> Proposals:
    """Delete an item, an argument, a filter or a bound."""
    options: list[tuple[str, object]] = [
        (name, None) for name in ("lower", "upper", "step", "format_spec") if getattr(node, name, None)
    ]
    for name in _LISTS:
        items = getattr(node, name, None)
        is_needed = name in ("targets", "generators", "names") or isinstance(node, ast.Set | ast.BoolOp)
        if isinstance(items, list) and is_needed + isinstance(node, ast.BoolOp) < len(items) <= 32:
            options += [(name, items[:at] + items[at + 1 :]) for at in range(len(items))]
    return (changed(node, **{name: value}) for name, value in facts.shuffled(options))


@example("a and b", "b and a")
@rewrite(on=(*_OPERATIONS, ast.Call, ast.Tuple, ast.List), blind=4)
def reorder_items(node: ast.expr, facts: Facts) -> Proposals:
    """Reorder operands."""
    yield from readings(node)[1:]
    operands = node.args if isinstance(node, ast.Call) else t.header(node)
    for first, second in facts.shuffled([*combinations(operands[:6], 2)]):
        yield {first: changed(second), second: changed(first)}


@example("a*(b//c)", "a*b//c")
@rewrite(on=(*_OPERATIONS, ast.UnaryOp), blind=4)
def regroup(node: ast.expr, facts: Facts) -> Proposals:
    """Regroup operators, so that brackets go."""
    inners = [inner for inner in t.header(node) if isinstance(inner, (*_OPERATIONS, ast.UnaryOp, ast.IfExp))]
    for inner, operand in facts.shuffled([(each, part) for each in inners for part in t.header(each)]):
        # The outer operation moves onto one operand of the inner one.
        result = t.swapped(inner, operand, t.swapped(node, inner, operand))
        if isinstance(result, ast.BinOp) and facts.random.random() < 0.2:
            yield changed(result, op=facts.random.choice((ast.Add, ast.Sub))())
        yield result


def _nearby(value: Any, rng: random.Random) -> list[Any]:
    if isinstance(value, str | bytes) and value:
        text: Any = value
        at = rng.randrange(len(text))
        letters = (
            [chr(ord(text) + step) for step in (-1, 1)] if len(text) == 1 and 32 < ord(text) < 126 else []
        )
        shorter = [text[:at] + text[at + 1 :] for at in range(min(len(text), 40))]
        return [
            *shorter,
            text[:0],
            text[:at],
            text[at:],
            text.strip(),
            *(c.encode() if isinstance(text, bytes) else c for c in letters),
        ]
    if not isinstance(value, int | float) or abs(value) > 1e30:
        return [*_SMALL_VALUES, -9, 99, -99, 1e9]
    whole = int(value)
    nines = 10 ** max(1, len(str(whole)) - 1) - 1
    steps = [whole - 1, whole + 1] * 2 + [whole, whole + rng.randint(-4, 4), whole * 2, whole // 2, -whole]
    rounded = [whole // 10, float(whole), float(f"{value:.0e}"), round(value, 1)] * (
        value > 9 or value != whole
    )
    return [*steps, *rounded, nines, rng.randint(0, 9), rng.randint(0, nines)]


@example("100", "99")
@rewrite(on=ast.Constant, blind=5)
def change_constant(node: ast.Constant, facts: Facts) -> Proposals:
    """Use another constant."""
    for value in facts.shuffled(_nearby(node.value, facts.random)):
        if facts.random.random() < 0.2:  # a marker or a base must change everywhere at once
            yield {
                other: _literal(value) for other in facts.of_type(ast.Constant) if other.value == node.value
            }
        yield _literal(value)


@example("f(a+1,5)", "f(a,6)")
@rewrite(on=ast.BinOp, blind=3)
def absorb_offset(node: ast.BinOp, facts: Facts) -> Proposals:
    """Fold an offset into other constants."""
    rng = facts.random
    offset, rest = (node.left, node.right) if isinstance(node.left, ast.Constant) else (node.right, node.left)
    numbers = [other for other in facts.of_type(ast.Constant) if type(other.value) is int]
    for _ in range(_DRAWS if offset in numbers else 0):
        at, step = numbers.index(offset), t.integer(offset) or 0
        others = [
            numbers[(at + round(rng.gauss(0, 4))) % len(numbers)] for _ in range(rng.choice((1, 1, 2, 3)))
        ]
        yield {other: t.number(other.value + rng.choice((step, -step))) for other in others} | {node: rest}
