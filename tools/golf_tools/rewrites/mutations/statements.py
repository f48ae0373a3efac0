"""Blind changes: deleting, moving and altering one token. Most are wrong; the rest are free bytes."""

import ast
from collections.abc import Iterator
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..branches.conditions import readings
from ..catalogue import rewrite
from ..toolkit import Proposals

_SEQUENCE_FIELDS = ("elts", "args", "keywords", "values", "generators", "ifs", "names", "decorator_list")
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Mod, ast.FloorDiv, ast.BitAnd, ast.BitOr, ast.BitXor, ast.Div)
_NEARBY_NAMES = 10


@rewrite(on=ast.Module, safe=False)
def delete_statement(tree: ast.Module, facts: Facts) -> Proposals:
    """Delete a statement that the answer does not need"""
    for _, block in t.blocks(tree):
        for index, line in enumerate(block):
            yield {line: []}
            if block[index + 1 :]:
                yield {line: [], block[index + 1]: []}
            if isinstance(line, (ast.If, ast.Try, ast.With, *t.LOOPS)):
                yield {line: line.body}
            if isinstance(line, (ast.If, *t.LOOPS)) and line.orelse:
                yield {line: line.orelse}
                yield {line: t.changed(line, orelse=[])}
    if len(t.without_unused_imports(tree).body) < len(tree.body):
        yield t.whole_program(tree, tree.body)


@rewrite(on=ast.Module, safe=False)
def delete_operand(tree: ast.Module, facts: Facts) -> Proposals:
    """Replace an expression by a part of it"""
    values = t.values_in(tree)
    eligible = set(values)
    for node in values:
        for child in ast.iter_child_nodes(node):
            for part in (child, *ast.iter_child_nodes(child)):
                if part in eligible and part is not getattr(node, "func", None):
                    yield {node: part}


@rewrite(on=ast.Module, safe=False)
def delete_item(tree: ast.Module, facts: Facts) -> Proposals:
    """Delete an item, an argument, a filter or a bound"""
    for node in t.walk(tree):
        if isinstance(node, ast.Slice):
            for bound in ("lower", "upper", "step"):
                if getattr(node, bound, None):
                    yield {node: t.changed(node, **{bound: None})}
        if isinstance(node, ast.FormattedValue) and node.format_spec:
            yield {node: t.changed(node, format_spec=None)}
        for field in () if isinstance(node, ast.Dict | ast.arguments) else _SEQUENCE_FIELDS:
            items = getattr(node, field, None)
            fewest = 2 if isinstance(node, ast.BoolOp) else int(field in ("generators", "names"))
            if isinstance(items, list) and fewest + isinstance(node, ast.Set) < len(items) <= 32:
                for index in range(len(items)):
                    yield {node: t.changed(node, **{field: items[:index] + items[index + 1 :]})}


@rewrite(on=ast.Module, safe=False)
def move_statement(tree: ast.Module, facts: Facts) -> Proposals:
    """Move a statement to where it shares a line or needs less indentation"""
    for holder, block in t.blocks(tree):
        for index, line in enumerate(block):
            for other in block[max(0, index - 3) : index]:
                yield t.splice([other, line], [line, other])
            for other in block[index + 2 : index + 4]:
                yield t.splice([other, line], [other, line])
            if hasattr(line, "body") and not isinstance(line, ast.FunctionDef):
                continue
            if isinstance(holder, ast.stmt):
                rest = t.swapped(holder, line, []) if block[1:] else t.swapped(holder, line, ast.Pass())
                yield {holder: [line, rest]}
                yield {holder: [rest, line]}
                if holder not in tree.body and not t.reads(line):
                    yield t.splice(tree.body, [line, *t.swapped(tree.body, holder, rest)])
            for other in block[max(0, index - 1) : index + 2]:
                if isinstance(other, (ast.If, *t.LOOPS)):
                    yield t.splice([other, line], [t.changed(other, body=[line, *other.body])])
                    yield t.splice([other, line], [t.changed(other, body=[*other.body, line])])


@rewrite(on=ast.Module, safe=False)
def replace_by_variable(tree: ast.Module, facts: Facts) -> Proposals:
    """Replace an expression by a variable or a digit"""
    nodes = list(t.walk(tree))
    place = {node: index for index, node in enumerate(nodes)}
    bound = t.writes(tree) | {argument.arg for argument in t.find(tree, ast.arg)}
    mentions = [node for node in nodes if isinstance(node, ast.Name) and node.id in bound]
    skipped = {node.func for node in nodes if isinstance(node, ast.Call)}
    skipped |= {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in t.values_in(tree):
        if node in skipped or isinstance(node, ast.Name) or t.integer(node) in range(10):
            continue
        nearest = sorted(mentions, key=lambda name, here=place[node]: abs(place[name] - here))  # type: ignore[misc]
        for name in list(dict.fromkeys(name.id for name in nearest))[:_NEARBY_NAMES]:
            yield {node: t.variable(name)}
        for digit in (0, 1, 9, 99) if t.callee(node) in ("len", "max", "min") else (0, 1):
            yield {node: t.number(digit)}


@rewrite(on=ast.Module, safe=False)
def merge_variables(tree: ast.Module, facts: Facts) -> Proposals:
    """Use one variable for two"""
    for _, block in t.blocks(tree):
        starts = [line for line in block if t.assigned_name(line)]
        for line in starts:
            name = t.assigned_name(line)
            assert isinstance(line, ast.Assign)
            if not t.reads(line.value):
                for other in sorted(t.writes(block[: block.index(line)]) - {name})[:_NEARBY_NAMES]:
                    rest = block[block.index(line) + 1 :]
                    yield t.splice([line, *rest], t.substitute(rest, {name: t.variable(other)}))


def _nearby_constants(value: Any) -> Iterator[Any]:
    if value is None or isinstance(value, bool):
        yield from (0, 1, -1, -9, 9, 99, -99) if value is None else [int(value)]
    elif isinstance(value, int):
        yield from (value - 1, value + 1)
        if value > 9:
            yield from (9, value // 10, int("9" * (len(str(value)) - 1)), float(value))
    elif isinstance(value, float) and value < 1e300:
        yield from (int(value), round(value, 1), float(f"{value:.0e}"), 1e9, 9, 99)
    elif isinstance(value, str | bytes) and 0 < len(value) <= 40:
        yield from (value[:0], value.strip(), value[:1])
        text: Any = value
        yield from (text[:index] + text[index + 1 :] for index in range(len(text)))


@rewrite(on=ast.Constant, safe=False)
def change_constant(node: ast.Constant, facts: Facts) -> Proposals:
    """Try a shorter or neighbouring constant"""
    for value in _nearby_constants(node.value):
        if repr(value) != repr(node.value):
            yield t.number(value) if isinstance(value, int) else ast.Constant(value)


@rewrite(on=(ast.BinOp, ast.AugAssign), safe=False)
def change_operator(node: ast.BinOp | ast.AugAssign, facts: Facts) -> Proposals:
    """Try another operator"""
    for operator in _OPERATORS:
        if not isinstance(node.op, operator):
            yield t.changed(node, op=operator())
    if isinstance(node, ast.AugAssign):
        yield t.assign(node.target, node.value)


@rewrite(on=ast.BinOp, safe=False)
def regroup(node: ast.BinOp, facts: Facts) -> Proposals:
    """Swap operands or move brackets"""
    left, right = node.left, node.right
    if isinstance(node.op, ast.Add | ast.Mult | ast.BitAnd | ast.BitOr | ast.BitXor):
        yield ast.BinOp(right, node.op, left)
    if isinstance(left, ast.BinOp):
        yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, right))
        yield ast.BinOp(ast.BinOp(left.left, node.op, right), left.op, left.right)
    if isinstance(right, ast.BinOp):
        yield ast.BinOp(ast.BinOp(left, node.op, right.left), right.op, right.right)


@rewrite(on=ast.Compare, safe=False)
def change_comparison(node: ast.Compare, facts: Facts) -> Proposals:
    """Compare with `<` or `>`, or with a neighbouring bound"""
    yield from readings(node)[1:]
    operands = [node.left, *node.comparators]
    for index, old in enumerate(node.ops):
        for new in (ast.Lt, ast.Gt, ast.Eq, ast.In)[: 2 if isinstance(old, ast.Lt | ast.Gt) else 4]:
            ops = [*node.ops[:index], new(), *node.ops[index + 1 :]]
            if not isinstance(old, new):
                yield t.changed(node, ops=ops)
            if new in (ast.Eq, ast.In) or isinstance(old, ast.Lt | ast.Gt):
                continue
            for side in (index, index + 1):
                step = 1 if (new is ast.Lt) == (side > index) else -1
                if bound := _stepped(operands[side], step):
                    moved = [*operands[:side], bound, *operands[side + 1 :]]
                    yield ast.Compare(moved[0], ops, moved[1:])
    if len(node.ops) == 1 and isinstance(node.ops[0], ast.NotEq | ast.Gt | ast.Lt):
        yield ast.BinOp(node.left, ast.Sub(), operands[1])
        yield ast.BinOp(node.left, ast.BitXor(), operands[1])
    if len(node.ops) == 1 and isinstance(node.ops[0], ast.Gt | ast.GtE):
        yield ast.BinOp(node.left, ast.FloorDiv(), operands[1])


def _stepped(node: ast.expr, step: int) -> ast.expr | None:
    """The next constant up or down."""
    if (value := t.integer(node)) is not None:
        return t.number(value + step)
    text = t.string(node) or ""
    return ast.Constant(chr(ord(text) + step)) if len(text) == 1 and " " <= text < "~" else None


@rewrite(on=(ast.BoolOp, ast.Tuple, ast.List, ast.Call), safe=False)
def reorder_items(node: ast.BoolOp | ast.Tuple | ast.List | ast.Call, facts: Facts) -> Proposals:
    """Swap neighbouring items whose order does not matter"""
    field = "values" if isinstance(node, ast.BoolOp) else "args" if isinstance(node, ast.Call) else "elts"
    items = getattr(node, field)
    if len(items) > 5 or t.callee(node) not in ("", "min", "max"):
        return
    for index in range(len(items) - 1):
        order = [*items[:index], items[index + 1], items[index], *items[index + 2 :]]
        yield t.changed(node, **{field: order})
