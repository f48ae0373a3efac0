"""Other bounds, items, groupings and constants in an expression."""

import ast
import random
from itertools import combinations, product
from typing import Any

from ...analysis.facts import Facts
from ...syntax.trees import changed
from .. import toolkit as t
from ..branches.comparisons import readings
from ..rewrite import Proposals, example, rewrite

_OPERATIONS = (ast.BinOp, ast.BoolOp, ast.Compare)
_SMALL_VALUES = (0, 1, 2, 3, 9, -1, "")
_LISTS = ("elts", "args", "values", "keywords", "targets", "ifs", "generators", "decorator_list", "names")
_LISTING = (ast.Call, ast.Tuple, ast.List, ast.Set, ast.BoolOp, ast.JoinedStr, ast.Assign, ast.comprehension)


def _literal(value: Any) -> ast.expr:
    return t.number(value) if isinstance(value, int | float) else ast.Constant(value)


@example("a+=b", "a=b")
@rewrite(on=ast.AugAssign, blind=True)
def change_update(node: ast.AugAssign, facts: Facts) -> Proposals:
    """Update a variable with another operator."""
    value = facts.random.choice([node.value, *t.header(node.value)])
    operators = (
        ast.Add,
        ast.Sub,
        ast.Mult,
        ast.FloorDiv,
        ast.Mod,
        ast.BitAnd,
        ast.BitOr,
        ast.BitXor,
        ast.RShift,
    )
    yield t.assign(node.target, node.value)
    yield from facts.shuffled([changed(node, op=op(), value=value) for op in operators])


@example("a>=10", "a>9")
@rewrite(on=ast.Compare, blind=True)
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
    on=(*_LISTING, *t.COMPREHENSIONS, ast.FunctionDef, ast.Import, ast.Slice, ast.FormattedValue), blind=True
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
@rewrite(on=(*_OPERATIONS, ast.Call, ast.Tuple, ast.List), blind=True)
def reorder_items(node: ast.expr, facts: Facts) -> Proposals:
    """Reorder operands."""
    yield from readings(node)[1:]
    operands = node.args if isinstance(node, ast.Call) else t.header(node)
    for first, second in facts.shuffled([*combinations(operands[:6], 2)]):
        yield {first: changed(second), second: changed(first)}


@example("a*(b//c)", "a*b//c")
@rewrite(on=(*_OPERATIONS, ast.UnaryOp), blind=True)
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
    rounded = (
        [whole // 10, float(whole), float(f"{value:.0e}"), round(value, 1)]
        if value > 9 or value != whole
        else []
    )
    return [*steps, *rounded, nines, rng.randint(0, 9), rng.randint(0, nines)]


@example("100", "99")
@rewrite(on=ast.Constant, blind=True)
def change_constant(node: ast.Constant, facts: Facts) -> Proposals:
    """Use another constant."""
    for value in facts.shuffled(_nearby(node.value, facts.random)):
        if facts.random.random() < 0.2:  # a marker or a base must change everywhere at once
            yield {
                other: _literal(value) for other in facts.of_type(ast.Constant) if other.value == node.value
            }
        yield _literal(value)
