"""Random small changes. A mutation has no reason to be right: the oracle picks the few that are.

Each takes a node and gives one edit, or None where it does not apply.
"""

import ast
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...analysis.facts import Facts
from ...analysis.renaming import renaming_edit
from ...analysis.scopes import Variable
from ...syntax.trees import Edit, changed, children, load, walk

Mutate = Callable[[Any, Facts, random.Random], Edit | None]
NodeTypes = type[ast.AST] | tuple[type[ast.AST], ...]


@dataclass(frozen=True)
class Mutation:
    summary: str
    on: NodeTypes
    weight: float
    mutate: Mutate


MUTATIONS: list[Mutation] = []
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.BitAnd, ast.BitOr, ast.BitXor)
_BINARY = (*_ARITHMETIC, ast.Add, ast.Sub, ast.Mult, ast.RShift, ast.LShift, ast.Pow)
_COMPARISONS = (ast.Lt, ast.Gt, ast.Lt, ast.Gt, ast.Eq, ast.NotEq, ast.LtE, ast.GtE, ast.In)
_OPERATIONS = (ast.BinOp, ast.BoolOp, ast.Compare)
_SMALL_VALUES = (0, 0, 0, 1, 1, 1, 2, 3, 9, -1, "")


def mutation(on: NodeTypes, weight: float) -> Callable[[Mutate], Mutate]:
    def register(function: Mutate) -> Mutate:
        MUTATIONS.append(Mutation((function.__doc__ or "").removesuffix("."), on, weight, function))
        return function

    return register


def _is_value(node: ast.AST) -> bool:
    is_read = isinstance(getattr(node, "ctx", None) or ast.Load(), ast.Load)
    return isinstance(node, ast.expr) and is_read and not isinstance(node, ast.Slice | ast.FormattedValue)


def _is_replaceable(node: ast.AST, facts: Facts) -> bool:
    parent = facts.parents[node]
    is_callee = isinstance(parent, ast.Call) and parent.func is node
    return _is_value(node) and not is_callee and not isinstance(parent, ast.JoinedStr)


def _literal(value: Any) -> ast.expr:
    is_negative = isinstance(value, int | float) and value < 0
    return ast.UnaryOp(ast.USub(), ast.Constant(-value)) if is_negative else ast.Constant(value)


def _visible(node: ast.AST, facts: Facts) -> list[Variable]:
    scopes = facts.scopes.around.get(node, facts.scopes.module).outwards()
    return [variable for scope in scopes for variable in scope.variables.values() if variable.writes]


def _near(node: ast.AST, facts: Facts, rng: random.Random) -> ast.AST:
    """A node under one of this one's ancestors, the nearer ones more often."""
    root = facts.parents[node]
    while rng.random() < 0.7 and root in facts.parents:
        root = facts.parents[root]
    return rng.choice(walk(root))


def _operands(node: ast.AST) -> list[ast.expr]:
    return [child for child in children(node) if isinstance(child, ast.expr)]


def _joined(left: ast.expr, right: ast.expr, rng: random.Random) -> ast.expr:
    kind = rng.random()
    if kind < 0.6:
        return ast.BinOp(left, rng.choice(_BINARY)(), right)
    if kind < 0.9:
        return ast.Compare(left, [rng.choice(_COMPARISONS)()], [right])
    return ast.BoolOp(rng.choice((ast.And, ast.Or))(), [left, right])


def _leaf(node: ast.AST, facts: Facts, rng: random.Random) -> ast.expr:
    if rng.random() < 0.65 and (variables := _visible(node, facts)):
        return load(rng.choice(variables).name)
    return _literal(rng.choice(_SMALL_VALUES))


@mutation(ast.stmt, 3)
def delete_statement(node: ast.stmt, facts: Facts, rng: random.Random) -> Edit:
    """Delete a statement that makes no difference."""
    other = _near(node, facts, rng)
    return {node: [], other: []} if isinstance(other, ast.stmt) else {node: []}


@mutation((ast.If, ast.For, ast.While, ast.Try, ast.With), 1)
def unwrap_block(node: Any, facts: Facts, rng: random.Random) -> Edit:
    """Drop a header or an else, and keep the block."""
    rest = getattr(node, "orelse", [])
    if not rest:
        return {node: node.body}
    bare = changed(node, orelse=[])
    return {node: rng.choice([node.body, rest, [bare], [bare, *rest], [*rest, bare], node.body + rest])}


@mutation(ast.stmt, 5)
def move_statement(node: ast.stmt, facts: Facts, rng: random.Random) -> Edit | None:
    """Move a statement."""
    statements = facts.of_type(ast.stmt)
    place = statements.index(node) + round(rng.gauss(0, 3))
    anchor = statements[place] if 0 <= place < len(statements) else rng.choice(statements)
    if anchor in walk(node):
        return None
    moved = changed(node)
    return {node: [], anchor: [moved, anchor] if rng.random() < 0.5 else [anchor, moved]}


@mutation(ast.expr, 6)
def keep_a_part(node: ast.expr, facts: Facts, rng: random.Random) -> Edit | None:
    """Keep only a part of an expression."""
    part: ast.AST = node
    while (parts := children(part)) and (part is node or not _is_value(part) or rng.random() < 0.3):
        part = rng.choice(parts)
    return {node: part} if part is not node and isinstance(part, ast.expr) else None


@mutation(ast.expr, 8)
def use_a_leaf(node: ast.expr, facts: Facts, rng: random.Random) -> Edit | None:
    """Use a variable or a small constant that does as well."""
    return {node: _leaf(node, facts, rng)} if _is_replaceable(node, facts) else None


@mutation(ast.expr, 3)
def use_a_neighbour(node: ast.expr, facts: Facts, rng: random.Random) -> Edit | None:
    """Use another expression of the program that does as well."""
    other = _near(node, facts, rng)
    if not (_is_replaceable(node, facts) and _is_value(other)) or other in facts.ancestors(node):
        return None
    return {node: changed(other)}


@mutation((*_OPERATIONS, ast.Call, ast.Subscript, ast.IfExp, ast.UnaryOp), 6)
def recombine(node: ast.expr, facts: Facts, rng: random.Random) -> Edit | None:
    """Combine the parts of an expression another way."""
    if not _is_replaceable(node, facts):
        return None
    parts = [p for p in walk(node)[1:] if isinstance(p, ast.expr) and _is_replaceable(p, facts)]
    if not parts:
        return None
    first = rng.choice(parts)
    second = rng.choice(parts) if rng.random() < 0.5 else _leaf(node, facts, rng)
    kind = rng.random()
    if kind < 0.12:
        return {node: ast.UnaryOp(rng.choice((ast.USub, ast.Invert))(), first)}
    if kind < 0.22:
        return {node: ast.Subscript(first, _index(second, rng), ast.Load())}
    return {node: _joined(first, second, rng) if kind < 0.7 else _joined(second, first, rng)}


def _index(bound: ast.expr, rng: random.Random) -> ast.expr:
    slices = ast.Slice(bound, None, None), ast.Slice(None, bound, None), ast.Slice(None, None, bound)
    return rng.choice((bound, *slices))


@mutation(_OPERATIONS, 6)
def change_operator(node: ast.expr, facts: Facts, rng: random.Random) -> Edit:
    """Use another operator."""
    operands = _operands(node)
    if isinstance(node, ast.Compare) and len(operands) > 2:
        ops = node.ops.copy()
        ops[rng.randrange(len(ops))] = rng.choice(_COMPARISONS)()
        return {node: changed(node, ops=ops)}
    at = rng.randrange(len(operands) - 1)
    pair = operands[at : at + 2]
    if rng.random() < 0.25:
        pair.reverse()
    if rng.random() < 0.3:  # `x>=10` is `x>9`: the bound moves with the operator
        pair = [_nudged(part, rng) if isinstance(part, ast.Constant) else part for part in pair]
    operands[at : at + 2] = [_joined(pair[0], pair[1], rng)]
    return {node: changed(node, values=operands) if len(operands) > 1 else operands[0]}


@mutation(ast.AugAssign, 1)
def change_update(node: ast.AugAssign, facts: Facts, rng: random.Random) -> Edit:
    """Use another operator."""
    if rng.random() < 0.3:
        return {node: ast.Assign([node.target], node.value)}
    value = rng.choice([node.value, *_operands(node.value)])
    return {node: changed(node, op=rng.choice(_BINARY)(), value=value)}


def _lists(node: ast.AST) -> list[str]:
    names = ("elts", "args", "values", "keywords", "targets", "ifs", "generators", "decorator_list", "names")
    return [name for name in names if isinstance(value := getattr(node, name, None), list) and value]


_LISTING = (ast.Call, ast.Tuple, ast.List, ast.Set, ast.BoolOp, ast.JoinedStr, ast.Assign, ast.ListComp)


@mutation((*_LISTING, ast.GeneratorExp, ast.comprehension, ast.FunctionDef, ast.Import, ast.Global), 2)
def drop_item(node: ast.AST, facts: Facts, rng: random.Random) -> Edit | None:
    """Drop an item or an argument."""
    if not (fields := _lists(node)):
        return None
    items = getattr(node, field := rng.choice(fields)).copy()
    del items[rng.randrange(len(items))]
    return {node: changed(node, **{field: items})}


@mutation((ast.Slice, ast.Compare), 1)
def drop_bound(node: ast.Slice | ast.Compare, facts: Facts, rng: random.Random) -> Edit | None:
    """Drop a bound."""
    if isinstance(node, ast.Slice):
        return {node: changed(node, **{rng.choice(node._fields): None})}
    if len(node.ops) < 2:
        return None
    if rng.random() < 0.5:
        return {node: ast.Compare(node.comparators[0], node.ops[1:], node.comparators[1:])}
    return {node: ast.Compare(node.left, node.ops[:-1], node.comparators[:-1])}


@mutation((ast.BinOp, ast.Compare, ast.BoolOp, ast.Call, ast.Tuple, ast.List), 4)
def swap_operands(node: ast.expr, facts: Facts, rng: random.Random) -> Edit | None:
    """Reorder operands."""
    operands = node.args if isinstance(node, ast.Call) else _operands(node)
    if len(operands) < 2:
        return None
    if isinstance(node, ast.Compare):
        mirror = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
        ops = [mirror.get(type(op), type(op))() for op in reversed(node.ops)]
        return {node: ast.Compare(operands[-1], ops, operands[-2::-1])}
    first, second = rng.sample(operands, 2)
    return {first: changed(second), second: changed(first)}


@mutation((ast.BinOp, ast.Compare, ast.BoolOp, ast.UnaryOp), 4)
def regroup(node: ast.expr, facts: Facts, rng: random.Random) -> Edit | None:
    """Regroup operators, so that brackets go."""
    inner = rng.choice(_operands(node))
    if not isinstance(inner, (*_OPERATIONS, ast.UnaryOp, ast.IfExp)):
        return None
    # The outer operation moves onto one operand of the inner one.
    operand = rng.choice(_operands(inner))
    result = _with(inner, operand, _with(node, inner, operand))
    if isinstance(result, ast.BinOp) and rng.random() < 0.2:
        result = changed(result, op=rng.choice((ast.Add, ast.Sub))())
    return {node: result}


def _with(node: ast.expr, old: ast.expr, new: ast.expr) -> ast.expr:
    def swapped(value: Any) -> Any:
        return list(map(swapped, value)) if isinstance(value, list) else new if value is old else value

    return changed(node, **{field: swapped(getattr(node, field, None)) for field in node._fields})


def _nudged(node: ast.Constant, rng: random.Random) -> ast.expr:
    value = node.value
    if isinstance(value, str | bytes) and value:
        at = rng.randrange(len(value))
        text: Any = value
        shorter = [text[:at] + text[at + 1 :], text[:at], text[at:], text.strip()]
        if len(value) == 1 and 32 < ord(value) < 126:
            near = chr(ord(value) + rng.choice((-1, 1)))
            shorter += [near if isinstance(value, str) else near.encode()] * 4
        return ast.Constant(rng.choice(shorter))
    if isinstance(value, int | float) and abs(value) < 1e30:
        whole = int(value)
        nines = 10 ** max(1, len(str(whole)) - 1) - 1
        near_by = (whole - 1, whole + 1) * 3 + (whole + rng.randint(-4, 4), whole * 2, whole // 2, -whole)
        return _literal(rng.choice((*near_by, nines, rng.randint(0, 9), rng.randint(0, nines))))
    return _literal(rng.choice(_SMALL_VALUES))


@mutation(ast.Constant, 4)
def change_constant(node: ast.Constant, facts: Facts, rng: random.Random) -> Edit | None:
    """Use another constant."""
    replacement = _nudged(node, rng)
    if rng.random() < 0.2:  # a marker or a base must change everywhere at once
        return {other: replacement for other in facts.of_type(ast.Constant) if other.value == node.value}
    return {node: replacement}


@mutation(ast.BinOp, 3)
def absorb_offset(node: ast.BinOp, facts: Facts, rng: random.Random) -> Edit | None:
    """Fold an offset into another constant."""
    offset, rest = (node.left, node.right) if isinstance(node.left, ast.Constant) else (node.right, node.left)
    others = [other for other in facts.of_type(ast.Constant) if type(getattr(other, "value", 0)) is int]
    if not (isinstance(offset, ast.Constant) and type(offset.value) is int):
        return None
    edit: dict[ast.AST, ast.AST] = {node: rest}
    at = others.index(offset)
    for _ in range(rng.choice((1, 1, 2, 3))):
        other: Any = others[(at + round(rng.gauss(0, 4))) % len(others)]
        if other is not offset:
            edit[other] = _literal(other.value + rng.choice((offset.value, -offset.value)))
    return edit


@mutation(ast.Name, 2)
def merge_variables(node: ast.Name, facts: Facts, rng: random.Random) -> Edit | None:
    """Let one variable do the work of two."""
    variable, others = facts.variable(node), _visible(node, facts)
    if not variable.writes or not others:
        return None
    name = rng.choice(others).name
    if isinstance(node.ctx, ast.Store) and rng.random() < 0.3:
        return {node: changed(node, id=name)}
    edit = dict(renaming_edit(facts, {variable: name}))
    statement = facts.parents[variable.writes[0]]
    if isinstance(statement, ast.Assign) and rng.random() < 0.6:  # the other's value may do to start with
        edit[statement if len(statement.targets) == 1 else variable.writes[0]] = []
    return edit


@mutation((ast.Assign, ast.AugAssign), 3)
def inline_assignment(node: ast.Assign | ast.AugAssign, facts: Facts, rng: random.Random) -> Edit | None:
    """Put a value where it is used."""
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    if not isinstance(target, ast.Name):
        return None
    value = node.value if isinstance(node, ast.Assign) else ast.BinOp(load(target.id), node.op, node.value)
    inside, order = walk(node), facts.nodes.index
    reads = [read for read in facts.variable(target).reads if read not in inside]
    later = [read for read in reads if order(read) > order(node)] or reads
    if not later:
        return None
    kind = rng.random()
    if kind < 0.25 and facts.version >= (3, 8):
        return {node: [], rng.choice(later[:3]): ast.NamedExpr(ast.Name(target.id, ast.Store()), value)}
    chosen = reads if kind < 0.6 else later[: rng.randint(1, len(later))]
    other_targets = node.targets[1:] if isinstance(node, ast.Assign) else []
    rest = [changed(node, targets=other_targets)] if other_targets else []
    return {node: rest, **dict.fromkeys(chosen, value)}
