"""Assigning more briefly."""

import ast
from collections import defaultdict
from itertools import combinations
from typing import Any

from ...analysis.facts import Facts
from ...syntax.trees import changed, same
from .. import toolkit as t
from ..guards import holds, is_plain_iterable
from ..patterns import Match
from ..rewrite import Proposals, example, rewrite, rule
from ..toolkit import Change


@example("a,b=0,0", "a=b=0")
@rewrite(on=ast.Assign, safe=True)
def split_assignment(node: ast.Assign, facts: Facts) -> Proposals:
    """Chain the equal parts of a parallel assignment."""
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            if not all(
                isinstance(t, ast.Name) and facts.is_literal(v) for t, v in zip(targets, values, strict=True)
            ):
                return
            variables = facts.written_in(node)
            if len(variables) < len(targets) or any(map(facts.is_pinned, variables)) or facts.sees_identity:
                return
            groups: dict[str, ast.Assign] = {}
            for target, value in zip(targets, values, strict=True):
                groups.setdefault(ast.dump(value), ast.Assign([], value)).targets.append(target)
            yield [*groups.values()]


@example("a=0;b=f();c=0", "a=c=0;b=f()")
@rewrite(on=ast.Assign, safe=True, late=True)
def chain_assignments(node: ast.Assign, facts: Facts) -> Proposals:
    """Assign equal constants in one statement."""
    if not facts.is_literal(node.value) or facts.sees_identity or facts.scope(node).is_class:
        return
    for later in facts.following(node):
        if not isinstance(later, ast.Assign):
            return
        if same(later.value, node.value):
            is_next = later is facts.following(node)[0]
            if is_next or _can_assign_early(later, node, facts):
                yield {node: changed(node, targets=node.targets + later.targets), later: []}


def _can_assign_early(later: ast.Assign, earlier: ast.Assign, facts: Facts) -> bool:
    if facts.catches_errors or not all(isinstance(target, ast.Name) for target in later.targets):
        return False
    following = facts.following(earlier)
    between = following[: following.index(later)]
    variables = facts.written_in(later)
    is_local = all(m.scope is v.scope and not facts.is_pinned(v) for v in variables for m in v.mentions)
    return is_local and variables.isdisjoint(facts.variables_in(*between))


def _updates_by_value(match: Match, facts: Facts) -> bool:
    """`+=` would change a list in place."""
    old = match.node.value.left
    return isinstance(old, ast.Name) and (facts.is_immutable(old) or facts.type_of(old) is tuple)


def _joins_integers(match: Match, facts: Facts) -> bool:
    left, right = match.node.value.left, match.node.value.right
    return facts.type_of(left) is facts.type_of(right) is int and facts.can_swap(left, right)


rule(
    "Write `a=a+b` as `a+=b`",
    ("X = X @ A", "X @= A"),
    safe_if=_updates_by_value,
)  # fmt: skip


rule(
    "Write `a=b+a` as `a+=b`",
    *((f"NAME = A {symbol} NAME", f"NAME {symbol}= A") for symbol in "+*|&^"),
    safe_if=_joins_integers,
)  # fmt: skip


rule(
    "Write `a=[*b]` as `*a,=b`",
    ("NAME = [*A]", "*NAME, = A"),
    safe_if=holds(is_plain_iterable, "A"), late=True,
)  # fmt: skip


rule(
    "Unpack into a bare tuple instead of a list",
    ("[X, YS] = A", "X, YS = A"), ("for [X, YS] in L: B", "for X, YS in L: B"),
    ("[E for [X, YS] in L if CS]", "[E for X, YS in L if CS]"),
    ("(E for [X, YS] in L if CS)", "(E for X, YS in L if CS)"),
    safe=True,
)  # fmt: skip


rule(
    "Assign one variable at a time",
    ("X, Y = A, B", "X = A; Y = B", "Y = B; X = A"),
    ("X, Y = divmod(A, B)", "X = A // B; Y = A % B", "Y = A % B; X = A // B"),
    ("X, Y, Z = A, B, C", "X = A; Y = B; Z = C", "Z = C; Y = B; X = A"),
    ("X, Y, Z, W, VS = A, B, C, D, ES", "X = A; Y = B; Z = C; W, VS = D, ES"),
    ("XS = Y = Z = A", "XS = Y = A", "XS = Z = A", "XS = Y = A; Z = A", "XS = Z = A; Y = A"),
)  # fmt: skip


@example("a=0;f();b=0", "a=b=0;f()")
@rewrite(on=ast.Module)
def join_assignments(tree: ast.Module, facts: Facts) -> Proposals:
    """Give several variables one starting value: `a=b=0`."""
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


@example("p=f();g(p[0],p[1])", "v0,v1=f();g(v0,v1)")
@rewrite(on=ast.Module)
def unpack_indexed_variable(tree: ast.Module, facts: Facts) -> Proposals:
    """Unpack a sequence that is only indexed by constants."""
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


@example("a,b=f();g(a,b);h(a:=1)", "v0=f();g(*v0);h(a:=1)")
@example("a,b=f();g(a,b);h(b)", "v0=f();g(*v0);h(v0[1])")
@rewrite(on=ast.Module)
def keep_sequence_whole(tree: ast.Module, facts: Facts) -> Proposals:
    """Keep a sequence in one variable where its parts are only used together."""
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


rule(
    "Overwrite the variable that a new one is computed from",
    ("NAME = NAME2 @ A; BS", "NAME2 @= A; SUB(BS, NAME, NAME2)"),
    ("NAME = A @ NAME2; BS", "NAME2 @= A; SUB(BS, NAME, NAME2)"),
)  # fmt: skip


rule(
    "Write `x+=y` as `x=x+y`, for the rewrites that follow",
    ("X @= A", "X = X @ A"), ("X += A", "X = A + X"),
)  # fmt: skip
