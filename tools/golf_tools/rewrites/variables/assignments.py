"""Tricks that remove, introduce and share variables."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..catalogue import rewrite
from ..toolkit import Block, Change, Proposals


def _reads_of_value(name: str, after: Block) -> list[ast.Name]:
    """The reads of a variable in these statements, up to the one that assigns it again."""
    found: list[ast.Name] = []
    for statement in after:
        reassigned = isinstance(statement, ast.Assign | ast.For) and name in t.writes(
            statement.targets if isinstance(statement, ast.Assign) else statement.target
        )
        searched: t.Code = t.header(statement) if reassigned else statement
        found += [use for use in t.uses(searched, name) if isinstance(use.ctx, ast.Load)]
        if reassigned:
            break
    return found


def _definition(statement: ast.stmt) -> tuple[str, ast.expr] | None:
    """The variable that a statement sets and its new value."""
    if isinstance(statement, ast.AugAssign) and (name := t.name_of(statement.target)):
        return name, ast.BinOp(t.variable(name), statement.op, statement.value)
    if isinstance(statement, ast.Assign) and (name := t.assigned_name(statement)):
        return name, statement.value
    return None


def _definitions(tree: ast.Module) -> Iterator[tuple[ast.stmt, str, ast.expr, Block]]:
    for _, block in t.blocks(tree):
        for index, statement in enumerate(block):
            if definition := _definition(statement):
                yield statement, *definition, block[index + 1 :]


@rewrite(on=ast.Module, safe=False)
def inline_variable(tree: ast.Module, facts: Facts) -> Proposals:
    """Write a variable's value where it is read"""
    for statement, name, value, after in _definitions(tree):
        found = _reads_of_value(name, after)
        if found:
            yield {statement: [], **dict.fromkeys(found, value)}
        if t.name_of(value) and isinstance(statement, ast.Assign):
            yield t.splice([statement, *after], t.substitute(after, {name: value}))
        for later in after:
            if isinstance(later, ast.AugAssign) and t.name_of(later.target) == name:
                total = ast.BinOp(value, later.op, t.substitute(later.value, {name: value}))
                yield {statement: [], later: t.assign(later.target, total)}
            if t.uses(later, name):
                break


@rewrite(on=ast.Module, safe=False, since=(3, 8))
def assign_at_first_use(tree: ast.Module, facts: Facts) -> Proposals:
    """Assign with `:=` where the value is first read"""
    for statement, name, value, after in _definitions(tree):
        for use in _reads_of_value(name, after)[:3]:
            yield {statement: [], use: t.expression("(N := V)", N=use, V=value)}


@rewrite(on=ast.Module, safe=False)
def walrus_to_statement(tree: ast.Module, facts: Facts) -> Proposals:
    """Move a `:=` out to a statement of its own"""
    for _, block in t.blocks(tree):
        for statement in block:
            for named in t.find(t.header(statement), ast.NamedExpr):
                rest = t.swapped(statement, named, t.variable(named.target.id))
                yield {statement: [t.assign(named.target, named.value), rest]}


@rewrite(on=ast.Module, safe=False)
def extract_variable(tree: ast.Module, facts: Facts) -> Proposals:
    """Name an expression that is written more than once"""
    repeats: dict[Any, list[ast.expr]] = defaultdict(list)
    for node in t.values_in(tree):
        if not isinstance(node, ast.Name):
            repeats[t.shape(node)].append(node)
    name = next(t.fresh_names(tree))
    inside = {line: set(t.walk(line)) for _, block in t.blocks(tree) for line in block}
    for copies in repeats.values():
        if len(copies) < 2 or (len(copies) < 4 and len(str(getattr(copies[0], "value", "...."))) < 3):
            continue
        if facts.version >= (3, 8):
            for first in copies[:2]:
                named = t.expression("(N := V)", N=name, V=first)
                yield {copy: named if copy is first else name for copy in copies}
        for statement, nodes in inside.items():
            if copies[0] in nodes:
                edit: Change = {copy: name for copy in copies if copy not in nodes}
                rest = t.transform(statement, lambda n, c=copies: name if n in c else None)  # type: ignore[misc]
                yield {**edit, statement: [t.assign(name, copies[0]), rest]}


@rewrite(on=ast.Module, safe=False)
def reuse_variable(tree: ast.Module, facts: Facts) -> Proposals:
    """Read a variable that already holds the value"""
    for _, name, value, after in _definitions(tree):
        wanted = t.shape(value)
        for node in t.values_in(after):
            if type(node) is type(value) and t.shape(node) == wanted:
                yield {node: t.variable(name)}


@rewrite(on=ast.Assign, safe=False)
def assign_singly(node: ast.Assign, facts: Facts) -> Proposals:
    """Assign one variable at a time"""
    target, value = node.targets[0], node.value
    if len(node.targets) > 1:
        for index, alone in enumerate(node.targets):
            others = t.changed(node, targets=node.targets[:index] + node.targets[index + 1 :])
            yield others
            yield [others, t.assign(alone, value)]
    elif isinstance(target, t.SEQUENCES):
        parts = value.elts if isinstance(value, t.SEQUENCES) else []
        if isinstance(value, ast.Call) and t.callee(value) == "divmod" and len(value.args) == 2:
            parts = [t.expression(form, A=value.args[0], B=value.args[1]) for form in ("A // B", "A % B")]
        if len(parts) == len(target.elts) and not t.own(parts + target.elts, ast.Starred, ast.expr):
            lines = [t.assign(*pair) for pair in zip(target.elts, parts, strict=True) if not t.same(*pair)]
            yield lines
            yield lines[::-1]


@rewrite(on=ast.Module, safe=False)
def join_assignments(tree: ast.Module, facts: Facts) -> Proposals:
    """Give several variables one starting value: `a=b=0`"""
    assignments = [line for _, line, _ in t.positions(tree, ast.Assign)]
    for first, second in combinations(assignments, 2):
        literal = not t.reads(first.value) and not t.reads(second.value)
        if literal or t.same(first.value, second.value):
            targets = first.targets + second.targets
            yield {first: t.changed(first, targets=targets), second: []}
            yield {first: [], second: t.changed(second, targets=targets)}
        elif t.assigned_name(first) and t.assigned_name(first) == t.name_of(second.value):
            yield {first: t.changed(first, targets=first.targets + second.targets), second: []}
    for _, first, after in t.positions(tree, ast.Assign):
        if after and isinstance(after[0], ast.Assign) and len(first.targets + after[0].targets) == 2:
            second = after[0]
            both = t.assign(
                t.tuple_of(first.targets + second.targets), t.tuple_of([first.value, second.value])
            )
            yield t.splice([first, second], [both])


@rewrite(on=ast.Module, safe=False)
def unpack_indexed_variable(tree: ast.Module, facts: Facts) -> Proposals:
    """Unpack a sequence that is only indexed by constants"""
    items: dict[str, dict[ast.AST, int]] = defaultdict(dict)
    for node in t.find(tree, ast.Subscript):
        if t.name_of(node.value) and (index := t.integer(node.slice)) is not None and 0 <= index < 9:
            items[t.name_of(node.value)][node] = index
    for name, indices in items.items():
        fresh = t.fresh_names(tree)
        parts = [next(fresh) for _ in range(max(1, *indices.values()) + 1)]
        edit: Change = {node: t.in_context(parts[i], node.ctx) for node, i in indices.items()}  # type: ignore[attr-defined]
        indexed = {node.value for node in indices}  # type: ignore[attr-defined]
        whole = [use for use in t.uses(tree, name) if use not in indexed]
        yield edit | {use: t.in_context(t.tuple_of(parts), use.ctx) for use in whole}


@rewrite(on=ast.Module, safe=False)
def keep_sequence_whole(tree: ast.Module, facts: Facts) -> Proposals:
    """Keep a sequence in one variable where its parts are only used together"""
    name = next(t.fresh_names(tree))
    for target in t.find(tree, ast.Tuple):
        if not isinstance(target.ctx, ast.Store) or not all(map(t.name_of, target.elts)):
            continue
        parts = [t.name_of(part) for part in target.elts]

        def gather(node: ast.AST, parts: list[str] = parts) -> Any:
            if isinstance(node, t.SEQUENCES) and list(map(t.name_of, node.elts)) == parts:
                return t.in_context(name, node.ctx)
            if isinstance(node, ast.Call) and list(map(t.name_of, node.args)) == parts:
                return t.changed(node, args=[ast.Starred(name, ast.Load())])
            if isinstance(node, ast.Name) and node.id in parts:
                return t.in_context(t.expression(f"N[{parts.index(node.id)}]", N=name), node.ctx)
            return None

        yield t.whole_program(tree, t.transform(tree.body, gather))


@rewrite(on=ast.Module, safe=False)
def update_in_place(tree: ast.Module, facts: Facts) -> Proposals:
    """Overwrite the variable that a new one is computed from"""
    for statement, name, value, after in _definitions(tree):
        if isinstance(statement, ast.Assign) and isinstance(value, ast.BinOp):
            for old, other in ((value.left, value.right), (value.right, value.left)):
                if t.name_of(old):
                    update = ast.AugAssign(t.in_context(old, ast.Store()), value.op, other)
                    yield t.splice([statement, *after], [update, *t.substitute(after, {name: old})])


@rewrite(on=ast.AugAssign, safe=False)
def spell_out_update(node: ast.AugAssign, facts: Facts) -> Proposals:
    """Write `x+=y` as `x=x+y`, for the rewrites that follow"""
    old = t.in_context(node.target, ast.Load())
    yield t.assign(node.target, ast.BinOp(old, node.op, node.value))
    if isinstance(node.op, ast.Add):
        yield t.assign(node.target, ast.BinOp(node.value, node.op, old))


@rewrite(on=ast.Module, safe=False)
def undo_alias(tree: ast.Module, facts: Facts) -> Proposals:
    """Call a built-in function by its own name, which other tricks recognise"""
    aliased = {t.name_of(line.value) for _, line, _ in t.positions(tree, ast.Assign)}
    for name in sorted(aliased & set(dir(builtins))):
        if (plain := t.without_aliases(tree, [name])) is not tree:
            yield t.whole_program(tree, plain.body)
