"""Safe rewrites that remove variables, or assign to them more briefly."""

import ast
from typing import Any

from ...analysis.attributes import is_plain_class, private_attributes
from ...analysis.facts import Facts
from ...analysis.motion import depends_on_frame, is_captured, is_constant, resolves_alike
from ...analysis.scopes import Variable
from ...syntax.trees import changed, same, walk
from ..catalogue import Proposals, rewrite
from ..patterns import in_context


def _sole_definition(node: ast.Assign, facts: Facts) -> Variable | None:
    match node.targets:
        case [ast.Name() as name] if not facts.is_pinned(variable := facts.variable(name)):
            is_plain = len(variable.mentions) == len(variable.reads) + 1 and variable.writes == [name]
            return variable if is_plain and variable.reads else None
    return None


def _is_replaceable(read: ast.Name, facts: Facts) -> bool:
    return not facts.is_fixed_syntax(read) and (facts.bold or facts.is_assigned(read))


def _never_changes(value: ast.expr, variable: Variable, facts: Facts) -> bool:
    """Evaluating it again, anywhere later, gives a value that is as good."""
    if isinstance(value, ast.Lambda):
        is_only_called = all(map(facts.is_called, variable.reads))
        has_state = value.args.defaults or value.args.kw_defaults or variable in facts.variables_in(value)
        return not has_state and (is_only_called or (len(variable.reads) == 1 and _is_key(variable, facts)))
    if isinstance(value, ast.Attribute):
        return facts.origin(value) in (
            "math.pi",
            "math.e",
            "math.inf",
            "string.ascii_lowercase",
            "string.digits",
        )
    if not facts.is_inert(value):
        return False
    names = [node for node in walk(value) if isinstance(node, ast.Name)]
    if not all(_outlasts(facts.variable(name), variable, facts) for name in names):
        return False
    if isinstance(value, ast.Name):
        return True
    is_steady = all(facts.is_immutable(name) or facts.is_called(name) for name in names)
    # Working out a power or a long string again each time could cost more than bytes.
    is_cheap = not any(isinstance(n, ast.BinOp) and isinstance(n.op, ast.Pow | ast.Mult) for n in walk(value))
    is_cheap |= not names and facts.type_of(value) is int
    if not is_steady or not is_cheap or facts.sees_identity:
        return False
    return facts.is_immutable(value) or _is_only_looked_at(value, variable, facts)


def _outlasts(source: Variable, variable: Variable, facts: Facts) -> bool:
    """`source` keeps its value from the one assignment to `variable` until the last read of that."""
    if is_constant(source, facts):
        return True
    if facts.is_volatile(source) or is_captured(variable, facts):
        return False
    span = list(facts.following(facts.statement(variable.writes[0])))
    while span and variable not in facts.variables_in(span[-1]):
        span.pop()
    return all(facts.is_within(read, *span) for read in variable.reads) and source not in facts.written_in(
        *span
    )


def _is_key(variable: Variable, facts: Facts) -> bool:
    match facts.parents[variable.reads[0]]:
        case ast.keyword("key"):
            return True
        case ast.Call(function):
            return facts.is_builtin(function, "map", "filter")
    return False


def _is_only_looked_at(value: ast.expr, variable: Variable, facts: Facts) -> bool:
    """A small table of constants that is only indexed, searched or looped over."""
    items = value.values if isinstance(value, ast.Dict) else getattr(value, "elts", None)
    if (
        items is None
        or isinstance(value, ast.Set)
        or len(items) > 16
        or not all(map(facts.is_literal, items))
    ):
        return False
    for read in variable.reads:
        match parent := facts.parents[read]:
            case ast.Subscript(table, _, ast.Load()) | ast.For(iter=table) | ast.comprehension(iter=table):
                is_look = table is read
            case ast.Compare(_, [ast.In() | ast.NotIn()], [table]):
                is_look = table is read
            case ast.Attribute(attr="get" | "items" | "keys" | "values" | "index" | "count"):
                is_look = facts.is_called(parent)
            case _:
                is_look = False
        if not is_look:
            return False
    return True


@rewrite(on=ast.Assign, safe=True)
def inline_constant(node: ast.Assign, facts: Facts) -> Proposals:
    """Write a constant's value where it is used."""
    variable = _sole_definition(node, facts)
    if variable is None or variable in facts.variables_in(node.value):
        return
    if not facts.bold and (
        not _never_changes(node.value, variable, facts) or depends_on_frame(node.value, facts)
    ):
        return
    if all(_is_replaceable(r, facts) and resolves_alike([node.value], r, facts) for r in variable.reads):
        yield {node: [], **dict.fromkeys(variable.reads, node.value)}


def _can_pass(value: ast.expr, statement: ast.stmt, facts: Facts) -> bool:
    """The value may be evaluated after the statement instead of before it."""
    match statement:
        case ast.Assign(targets, other) if all(isinstance(target, ast.Name) for target in targets):
            written = facts.written_in(statement)
            # Through a call, the value may read variables that it does not mention.
            is_seen = any(
                facts.is_pinned(v) or any(m.scope is not v.scope for m in v.mentions) for v in written
            )
            if facts.is_inert(value):
                is_seen = False
            elif facts.catches_errors:
                return False
            return (
                not is_seen and written.isdisjoint(facts.variables_in(value)) and facts.can_swap(value, other)
            )
    names = [name for name in walk(value) if isinstance(name, ast.Name)]
    variables = set(map(facts.variable, names))
    if not facts.is_inert(value) or not all(map(facts.is_immutable, names)):
        return False
    return not any(map(facts.is_volatile, variables)) and variables.isdisjoint(facts.written_in(statement))


def _next_reads(node: ast.Assign, variable: Variable, facts: Facts) -> list[ast.Name] | None:
    """The reads that can see this assignment, where that is plain."""
    if len(variable.writes) == 1:
        return variable.reads
    if facts.catches_errors or any(mention.scope is not variable.scope for mention in variable.mentions):
        return None
    # The next statement reads it and overwrites it.
    match facts.following(node)[:1]:
        case [ast.Assign([ast.Name(variable.name)], value)]:
            return [read for read in variable.reads if facts.is_within(read, value)]
    return None


@rewrite(on=ast.Assign, safe=True)
def inline_single_use(node: ast.Assign, facts: Facts) -> Proposals:
    """Write a value that is used once where it is used."""
    target, value = node.targets[0], node.value
    if len(node.targets) > 1 or not isinstance(target, ast.Name):
        return
    variable = facts.variable(target)
    reads = _next_reads(node, variable, facts)
    if not reads or len(reads) > 1 or facts.is_pinned(variable) or facts.has_finalizers:
        return
    read = reads[0]
    is_looped_over = isinstance(facts.parents[read], ast.For | ast.comprehension)
    if facts.is_fixed_syntax(read) or (isinstance(value, ast.Set) and is_looped_over):
        return  # either could change the order of a set
    if any(mention.role in ("declare", "update", "delete") for mention in variable.mentions):
        return
    for statement in facts.following(node):
        if facts.is_within(read, statement):
            before = facts.evaluated_before(read, statement)
            if before is not None and all(can_go_after(value, other, facts) for other in before):
                yield {node: [], read: value}
            return
        if not _can_pass(value, statement, facts):
            return


def can_go_after(value: ast.expr, other: ast.AST, facts: Facts) -> bool:
    if isinstance(getattr(other, "ctx", None), ast.Store) and not isinstance(other, ast.Name):
        # The target of `+=` is read first.
        return facts.is_pure(value) and facts.is_pure(other) and not facts.catches_errors
    return facts.can_swap(value, other.value if isinstance(other, ast.keyword) and other.arg else other)


@rewrite(on=ast.ClassDef, safe=True)
def inline_class_constant(node: ast.ClassDef, facts: Facts) -> Proposals:
    """Write a class constant's value where it is used."""
    for statement in node.body:
        match statement:
            case ast.Assign([ast.Name(name) as target], value) if facts.is_literal(value):
                member = facts.variable(target)
                if len(member.mentions) > 1 or not is_plain_class(node, facts) or facts.sees_identity:
                    continue
                uses = [use for use in facts.of_type(ast.Attribute) if use.attr == name]
                if private_attributes(facts).get(name) == [member] and all(
                    isinstance(use.ctx, ast.Load) and _is_self_or_class(use.value, node, facts)
                    for use in uses
                ):
                    yield {statement: [], **dict.fromkeys(uses, value)}


def _is_self_or_class(node: ast.expr, owner: ast.ClassDef, facts: Facts) -> bool:
    if not isinstance(node, ast.Name) or facts.is_fixed_syntax(node):
        return False
    members = (member.value if isinstance(member, ast.Assign) else member for member in owner.body)
    methods = (member for member in members if isinstance(member, ast.FunctionDef | ast.Lambda))
    selves = [method.args.args[:1] for method in methods if not getattr(method, "decorator_list", None)]
    return facts.variable(node).writes in ([owner], *filter(None, selves))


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


@rewrite(on=ast.Expr, safe=True, late=True)
def extend_in_place(node: ast.Expr, facts: Facts) -> Proposals:
    """Write `append` and `extend` as `+=`."""
    match node.value:
        case ast.Call(ast.Attribute(ast.Subscript(ast.Name(), index) as owner, "append"), [item], []):
            # The row is stored back in its place, so nothing may move it meanwhile.
            is_row = facts.type_of(owner) is list and not isinstance(index, ast.Slice)
            if is_row and facts.is_pure(item) and not isinstance(item, ast.Starred):
                yield ast.AugAssign(in_context(owner, ast.Store()), ast.Add(), ast.Tuple([item], ast.Load()))
        case ast.Call(ast.Attribute(ast.Name() as owner, "append" | "extend" as method), [item], []):
            variable = facts.variable(owner)
            if variable.scope is not facts.scope(node) or isinstance(item, ast.Starred):
                return
            is_steady = not facts.is_volatile(variable) and variable not in facts.written_in(item)
            is_list = facts.type_of(owner) is list and (method == "append" or not facts.has_hooks)
            if facts.bold or (is_list and is_steady and not facts.mentions("numpy")):
                added = ast.Tuple([item], ast.Load()) if method == "append" else item
                yield ast.AugAssign(in_context(owner, ast.Store()), ast.Add(), added)


@rewrite(on=ast.Assign, safe=True, late=True)
def unpack_into_list(node: ast.Assign, facts: Facts) -> Proposals:
    """Write `a=[*b]` as `*a,=b`."""
    match node:
        case ast.Assign([ast.Name() as target], ast.List([ast.Starred(items)])):
            yield ast.Assign([ast.Tuple([ast.Starred(target, ast.Store())], ast.Store())], items)


@rewrite(on=(ast.Assign, ast.For, ast.comprehension), safe=True)
def unbracket_target(node: Any, facts: Facts) -> Proposals:
    """Unpack into a bare tuple instead of a list."""
    for target in getattr(node, "targets", None) or [node.target]:
        if isinstance(target, ast.List):
            yield {target: ast.Tuple(target.elts, ast.Store())}
