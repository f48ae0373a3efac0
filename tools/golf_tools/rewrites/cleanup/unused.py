"""Deleting code that has no effect."""

import ast

from ...analysis.attributes import is_plain_class, private_attributes
from ...analysis.exports import is_unnamed_function
from ...analysis.facts import Facts
from ...analysis.flow import LOOPS, always_jumps
from ...analysis.modules import QUIET_MODULES
from ...analysis.scopes import parameters_of
from ...syntax.trees import changed, walk
from ..guards import holds
from ..patterns import Match
from ..rewrite import Proposals, example, rewrite, rule


def can_vanish(statements: list[ast.stmt], facts: Facts) -> bool:
    """Code that never runs still makes names local, and a function a generator."""
    nodes = set(walk(*statements))
    if any(isinstance(node, ast.Yield | ast.YieldFrom | ast.Global | ast.Nonlocal) for node in nodes):
        return False
    return all(
        not nodes.issuperset(variable.writes)
        or variable.scope.node in nodes
        or (not facts.is_pinned(variable) and all(m.node in nodes for m in variable.mentions))
        for variable in facts.written_in(*statements)
    )


def is_unread(binder: ast.AST, facts: Facts) -> bool:
    variable = facts.variable(binder)
    is_needed = any(mention.role != "write" for mention in variable.mentions)
    return not is_needed and not facts.is_pinned(variable)


def _is_idle(node: ast.stmt, facts: Facts) -> bool:
    block, index = facts.block(node)
    if facts.sees_docstrings and index == 0:
        # Neither remove a docstring nor promote a string to one.
        values = (statement.value for statement in block[:2] if isinstance(statement, ast.Expr))
        if any(isinstance(value, ast.Constant) and isinstance(value.value, str) for value in values):
            return False
    if (
        block is facts.tree.body
        and is_unnamed_function(node)
        and (facts.is_library or facts.kept)
        and not facts.has_oracle
    ):
        return False
    is_inert = isinstance(node, ast.Expr) and facts.is_inert(node.value) and not facts.is_frozen(node)
    return is_inert or (isinstance(node, ast.Pass) and not facts.is_frozen(node))


@example('"doc";pass;f()', "f()")
@rewrite(on=ast.Module, safe=True)
def drop_idle_statements(node: ast.Module, facts: Facts) -> Proposals:
    """Drop docstrings and statements that do nothing."""
    yield {idle: [] for idle in facts.of_type((ast.Expr, ast.Pass)) if _is_idle(idle, facts)}


def _runs_only_as_main(match: Match, facts: Facts) -> bool:
    is_reimported = facts.kept or facts.mentions("multiprocessing", "concurrent")
    is_own = match["NAME"].id == "__name__" and not facts.lookup("__name__", match.node).writes
    return is_own and not is_reimported and can_vanish(match["ES"], facts)


rule(
    "Drop the main guard",
    ("if NAME == '__main__': B\nelse: ES", "B"), ("if '__main__' == NAME: B\nelse: ES", "B"),
    when=_runs_only_as_main, safe=True,
)  # fmt: skip


def _is_decided(match: Match, facts: Facts) -> bool:
    """The test is the constant `YES` or `NO`, and `DS` or `D` is what it rules out."""
    test, dead = match.node.test, match["DS"] if "DS" in match.found else [ast.Expr(match["D"])]
    is_constant = isinstance(test, ast.Constant) and bool(test.value) == ("YES" in match.found)
    return is_constant and can_vanish(dead, facts)


rule(
    "Keep only the branch that a constant test takes",
    ("if YES: AS\nelse: DS", "AS"), ("if NO: DS\nelse: AS", "AS"), ("while NO: DS\nelse: AS", "AS"),
    ("A if YES else D", "A"), ("D if NO else A", "A"),
    when=_is_decided, safe=True,
)  # fmt: skip


@example("def f():return 1;g()", "def f():return 1")
@rewrite(on=(ast.Return, ast.Raise, ast.Break, ast.Continue, ast.If), safe=True)
def drop_unreachable(node: ast.stmt, facts: Facts) -> Proposals:
    """Drop code that cannot be reached."""
    if always_jumps([node]) and (rest := facts.following(node)) and can_vanish(rest, facts):
        yield {statement: [] for statement in rest}


def ends(node: ast.AST, facts: Facts) -> ast.AST | None:
    """The loop, function or module whose body is over once this statement is."""
    while not facts.following(node):
        parent = facts.parents[node]
        if not isinstance(parent, ast.If):
            return parent if node in getattr(parent, "body", ()) else None
        node = parent
    return None


rule(
    "Drop a `continue` that changes nothing",
    ("continue", ""),
    when=lambda match, facts: isinstance(ends(match.node, facts), LOOPS), safe=True,
)  # fmt: skip


rule(
    "Drop a `return` that changes nothing",
    ("return", ""), ("return None", ""),
    when=lambda match, facts: isinstance(ends(match.node, facts), ast.FunctionDef | ast.AsyncFunctionDef),
    safe=True,
)  # fmt: skip


rule(
    "Leave out a returned `None`",
    ("return None", "return"),
    safe=True,
)  # fmt: skip


rule(
    "Drop an `else` that does nothing",
    ("if C: B\nelse: E", "if C: B"), ("for X in L: B\nelse: E", "for X in L: B"),
    ("while C: B\nelse: E", "while C: B"),
    safe_if=holds(lambda block, facts: all(_is_idle(statement, facts) for statement in block), "E"),
)  # fmt: skip


@example("a=f()", "f()")
@rewrite(on=(ast.Assign, ast.NamedExpr, ast.ExceptHandler), safe=True)
def drop_unread_variable(node: ast.Assign | ast.NamedExpr | ast.ExceptHandler, facts: Facts) -> Proposals:
    """Drop a variable that is never read."""
    if facts.has_finalizers:
        return
    if isinstance(node, ast.Assign):
        kept = [t for t in node.targets if not (isinstance(t, ast.Name) and is_unread(t, facts))]
        if len(kept) < len(node.targets):
            yield changed(node, targets=kept) if kept else ast.Expr(node.value)
    elif isinstance(node, ast.NamedExpr):
        if is_unread(node.target, facts):
            yield node.value
    elif node.name and is_unread(node, facts):
        yield changed(node, name=None)


def defines_quietly(node: ast.stmt, facts: Facts) -> bool:
    """Running the definition does nothing but bind its name."""
    match node:
        case ast.FunctionDef(_, parameters, _, [], returns):
            annotations = [returns, *(parameter.annotation for parameter in parameters_of(parameters))]
            parts = (*parameters.defaults, *parameters.kw_defaults, *annotations)
            return all(facts.is_inert(part) for part in parts if part)
        case ast.ClassDef(bases=[], body=body):
            return is_plain_class(node, facts) and all(defines_quietly(member, facts) for member in body)
        case ast.Assign([ast.Name()], value) | ast.Expr(value):
            return facts.is_inert(value) and facts.scope(node).is_class
    return False


@example("def f():f()\ng()", "g()")
@rewrite(on=(ast.FunctionDef, ast.ClassDef), safe=True)
def drop_unused_definition(node: ast.FunctionDef | ast.ClassDef, facts: Facts) -> Proposals:
    """Drop a function or class that nothing uses."""
    variable = facts.variable(node)
    if facts.is_pinned(variable) or not all(facts.is_within(m.node, node) for m in variable.mentions):
        return
    if defines_quietly(node, facts):
        yield []


@example("class A:\n def spare(s):0\nA()", "class A:0\nA()")
@rewrite(on=ast.Module, safe=True)
def drop_unused_member(node: ast.Module, facts: Facts) -> Proposals:
    """Drop a method or class constant that nothing uses."""
    used = {access.attr for access in facts.of_type(ast.Attribute)}
    unused = (v for v in facts.variables if v.scope.is_class and v.name not in used and not v.reads)
    for member in unused:
        statements = [facts.statement(write) for write in member.writes]
        if member.name[:2] != "__" and member.name in private_attributes(facts):
            yield {statement: [] for statement in statements if defines_quietly(statement, facts)}


def is_quiet_import(alias: ast.alias, facts: Facts) -> bool:
    """It can neither fail nor do anything but bind a name."""
    statement = facts.parents[alias]
    if not isinstance(statement, ast.ImportFrom):
        return alias.name in QUIET_MODULES and (alias.name != "graphlib" or facts.version >= (3, 9))
    if statement.level or statement.module not in QUIET_MODULES - {"__future__"}:
        return False
    if not any(isinstance(ancestor, ast.Try) for ancestor in facts.ancestors(statement)):
        return True  # had it failed, the program would never have worked
    found = facts.contents(statement.module)
    return found is not None and alias.name in found.names


@example("import os,re;re", "import re;re")
@rewrite(on=(ast.Import, ast.ImportFrom), safe=True)
def drop_unused_import(node: ast.Import | ast.ImportFrom, facts: Facts) -> Proposals:
    """Drop an import that nothing uses."""

    def is_unused(alias: ast.alias) -> bool:
        if alias.name != "*":
            return is_unread(alias, facts)
        found = facts.contents(getattr(node, "module", None) or "")
        read = {name for name, variable in facts.scopes.module.variables.items() if variable.mentions}
        read.update(v.name for v in facts.variables if v.scope.is_class)
        return found is not None and not facts.is_dynamic and found.starred.isdisjoint(read)

    kept = [alias for alias in node.names if not (is_quiet_import(alias, facts) and is_unused(alias))]
    if len(kept) < len(node.names):
        yield changed(node, names=kept) if kept else []


@example("def f():global a;return a", "def f():return a")
@rewrite(on=(ast.Global, ast.Nonlocal), safe=True)
def drop_needless_declaration(node: ast.Global | ast.Nonlocal, facts: Facts) -> Proposals:
    """Drop `global` and `nonlocal` for names that are only read."""
    scope = facts.scope(node)

    def is_needed(name: str) -> bool:
        variable = facts.lookup(name, node)
        if scope.parent is None:
            return False
        is_written = any(
            m.scope.host is scope and m.role not in ("read", "declare") for m in variable.mentions
        )
        return (
            is_written or facts.is_pinned(variable) or facts.scopes.lookup(name, scope.parent) is not variable
        )

    kept = list(filter(is_needed, node.names))
    if len(kept) < len(node.names):
        yield changed(node, names=kept) if kept else []


@example("class A(object):0", "class A:0")
@rewrite(on=ast.ClassDef, safe=True)
def drop_object_base(node: ast.ClassDef, facts: Facts) -> Proposals:
    """Drop `object` as a base."""
    if len(node.bases) == 1 and facts.is_builtin(node.bases[0], "object"):
        yield changed(node, bases=[])


def _is_builtin_error(name: ast.Name, facts: Facts) -> bool:
    return name.id.endswith(("Error", "Exception", "Iteration")) and facts.is_builtin(name, name.id)


rule(
    "Raise a class instead of calling it without arguments",
    ("raise NAME()", "raise NAME"),
    safe_if=holds(_is_builtin_error, "NAME"),
)  # fmt: skip
