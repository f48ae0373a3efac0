"""Writing a value in place of its variable, and the reverse."""

import ast
from collections import defaultdict
from typing import Any

from ...analysis.attributes import is_plain_class, private_attributes
from ...analysis.facts import Facts
from ...analysis.motion import depends_on_frame, is_captured, is_constant, resolves_alike
from ...analysis.scopes import Variable
from ...syntax.trees import walk
from .. import toolkit as t
from ..branches.merging import assignment_of
from ..rewrite import Proposals, example, rewrite, rule
from ..toolkit import Block, Change


def _sole_definition(node: ast.Assign, facts: Facts) -> Variable | None:
    match node.targets:
        case [ast.Name() as name] if not facts.is_pinned(variable := facts.variable(name)):
            is_plain = len(variable.mentions) == len(variable.reads) + 1 and variable.writes == [name]
            return variable if is_plain and variable.reads else None
    return None


def _is_replaceable(read: ast.Name, facts: Facts) -> bool:
    return not facts.is_fixed_syntax(read) and (facts.has_oracle or facts.is_assigned(read))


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


@example("a=5;f(a,a)", "f(5,5)")
@rewrite(on=ast.Assign, safe=True)
def inline_constant(node: ast.Assign, facts: Facts) -> Proposals:
    """Write a constant's value where it is used."""
    variable = _sole_definition(node, facts)
    if variable is None or variable in facts.variables_in(node.value):
        return
    if not facts.has_oracle and (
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


@example("a=input();print(a)", "print(input())")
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


@example("class A:PINS=5\nf(A.PINS)", "class A:0\nf(5)")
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


@example("x=a+b;f(x,x);x=2;f(x)", "f(a+b,a+b);x=2;f(x)")
@example("x*=3;x+=y", "x=x*3+y")
@rewrite(on=(ast.Assign, ast.AugAssign))
def inline_variable(statement: ast.Assign | ast.AugAssign, facts: Facts) -> Proposals:
    """Write a variable's value where it is read."""
    if not (assignment := assignment_of(statement)) or not (name := t.name_of(assignment[0])):
        return
    value, after = assignment[1], facts.following(statement)
    if found := _reads_of_value(name, after):
        yield {statement: [], **dict.fromkeys(found, value)}
    if t.name_of(value):
        yield t.splice([statement, *after], t.substitute(after, {name: value}))
    later = next((each for each in after if t.uses(each, name)), None)
    if isinstance(later, ast.AugAssign) and t.name_of(later.target) == name:
        total = ast.BinOp(value, later.op, t.substitute(later.value, {name: value}))
        yield {statement: [], later: t.assign(later.target, total)}


def _at_first_reads(code: str, value: str) -> list[str]:
    """The first in the text is not always the first to be evaluated."""
    return [f"ONCE({code}, NAME, (NAME := {value}), {number})" for number in range(3)]


rule(
    "Assign with `:=` where the value is first read",
    ("NAME = V; BS", *_at_first_reads("BS", "V")), ("NAME @= V; BS", *_at_first_reads("BS", "NAME @ V")),
    *((pattern, "SUB(R, NAME, V)", *_at_first_reads("R", "V"))
      for pattern in ("[(NAME := V), R][1]", "((NAME := V), R)[1]", "(NAME := V) and R")),
    since=(3, 8),
)  # fmt: skip


@example("g(x:=f(),x)", "x=f();g(x,x)")
@rewrite(on=ast.Module)
def walrus_to_statement(tree: ast.Module, facts: Facts) -> Proposals:
    """Move a `:=` out to a statement of its own."""
    for _, block in t.blocks(tree):
        for statement in block:
            for named in t.find(t.header(statement), ast.NamedExpr):
                rest = t.swapped(statement, named, t.variable(named.target.id))
                yield {statement: [t.assign(named.target, named.value), rest]}


@example("f(a[i]+1);g(a[i]+1)", "v0=a[i]+1;f(v0);g(v0)")
@rewrite(on=ast.Module)
def extract_variable(tree: ast.Module, facts: Facts) -> Proposals:
    """Name an expression that is written more than once."""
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


rule(
    "Read a variable that already holds the value",
    ("NAME = A; BS", "NAME = A; SUB(BS, A, NAME)"),
    when=lambda match, facts: t.replaced(match["BS"], match["A"], match["NAME"]) is not match["BS"],
)  # fmt: skip
