"""Assigning more briefly."""

import ast
from collections import defaultdict
from itertools import combinations
from typing import Any

from ...analysis.facts import Facts
from ...syntax.trees import changed, same
from .. import toolkit as t
from ..data.sequences import is_plain_iterable
from ..rewrite import Proposals, example, rewrite
from ..toolkit import Change
from .inlining import definitions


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


@example("a=1;a=a+2", "a=1;a+=2")
@rewrite(on=ast.Assign, safe=True)
def augment_assignment(node: ast.Assign, facts: Facts) -> Proposals:
    """Write `a=a+b` as `a+=b`."""
    match node:
        case ast.Assign([ast.Name() as target], ast.BinOp(left, op, right)):
            if same(target, left) and (
                facts.bold or facts.is_immutable(left) or facts.type_of(left) is tuple
            ):
                yield ast.AugAssign(target, op, right)
            commutes = isinstance(op, ast.Add | ast.Mult | ast.BitOr | ast.BitAnd | ast.BitXor)
            if same(target, right) and commutes and facts.type_of(left) is facts.type_of(right) is int:
                yield from [ast.AugAssign(target, op, left)] * facts.can_swap(left, right)


@example("a=[*b]", "*a,=b")
@rewrite(on=ast.Assign, safe=True, late=True)
def unpack_into_list(node: ast.Assign, facts: Facts) -> Proposals:
    """Write `a=[*b]` as `*a,=b`."""
    match node:
        case ast.Assign([ast.Name() as target], ast.List([ast.Starred(items)])) if is_plain_iterable(
            items, facts
        ):
            yield ast.Assign([ast.Tuple([ast.Starred(target, ast.Store())], ast.Store())], items)


@example("[a,b]=c", "a,b=c")
@rewrite(on=(ast.Assign, ast.For, ast.comprehension), safe=True)
def unbracket_target(node: Any, facts: Facts) -> Proposals:
    """Unpack into a bare tuple instead of a list."""
    for target in getattr(node, "targets", None) or [node.target]:
        if isinstance(target, ast.List):
            yield {target: ast.Tuple(target.elts, ast.Store())}


@example("q,r=divmod(a,b)", "q=a//b;r=a%b")
@rewrite(on=ast.Assign)
def assign_singly(node: ast.Assign, facts: Facts) -> Proposals:
    """Assign one variable at a time."""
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


@example("y=x+d;f(y)", "x+=d;f(x)")
@rewrite(on=ast.Module)
def update_in_place(tree: ast.Module, facts: Facts) -> Proposals:
    """Overwrite the variable that a new one is computed from."""
    for statement, name, value, after in definitions(tree):
        if isinstance(statement, ast.Assign) and isinstance(value, ast.BinOp):
            for old, other in ((value.left, value.right), (value.right, value.left)):
                if t.name_of(old):
                    update = ast.AugAssign(t.in_context(old, ast.Store()), value.op, other)
                    yield t.splice([statement, *after], [update, *t.substitute(after, {name: old})])


@example("s+=c", "s=c+s")
@rewrite(on=ast.AugAssign)
def spell_out_update(node: ast.AugAssign, facts: Facts) -> Proposals:
    """Write `x+=y` as `x=x+y`, for the rewrites that follow."""
    old = t.in_context(node.target, ast.Load())
    yield t.assign(node.target, ast.BinOp(old, node.op, node.value))
    if isinstance(node.op, ast.Add):
        yield t.assign(node.target, ast.BinOp(node.value, node.op, old))
