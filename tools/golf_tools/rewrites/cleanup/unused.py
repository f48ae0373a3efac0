"""Deleting code that has no effect."""

import ast

from ...analysis.attributes import is_plain_class, private_attributes
from ...analysis.exports import is_unnamed_function
from ...analysis.facts import Facts
from ...analysis.flow import LOOPS, always_jumps
from ...analysis.modules import QUIET_MODULES
from ...analysis.scopes import parameters_of
from ...syntax.trees import changed, walk
from ..rewrite import Proposals, example, rewrite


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
        and not facts.bold
    ):
        return False
    is_inert = isinstance(node, ast.Expr) and facts.is_inert(node.value) and not facts.is_frozen(node)
    return is_inert or (isinstance(node, ast.Pass) and not facts.is_frozen(node))


@example('"doc";pass;f()', "f()")
@rewrite(on=ast.Module, safe=True)
def drop_idle_statements(node: ast.Module, facts: Facts) -> Proposals:
    """Drop docstrings and statements that do nothing."""
    yield {idle: [] for idle in facts.of_type((ast.Expr, ast.Pass)) if _is_idle(idle, facts)}


@example('if __name__=="__main__":f()', "f()")
@rewrite(on=ast.If, safe=True)
def drop_main_guard(node: ast.If, facts: Facts) -> Proposals:
    """Drop the main guard."""
    if ast.unparse(node.test) not in ("__name__ == '__main__'", "'__main__' == __name__"):
        return
    # Then the file runs under another name too.
    is_reimported = facts.kept or facts.mentions("multiprocessing", "concurrent")
    if not facts.lookup("__name__", node).writes and not is_reimported and can_vanish(node.orelse, facts):
        yield node.body


@example("if 0:f()\nelse:g()", "g()")
@rewrite(on=(ast.If, ast.While, ast.IfExp), safe=True)
def decide_constant_test(node: ast.If | ast.While | ast.IfExp, facts: Facts) -> Proposals:
    """Keep only the branch that a constant test takes."""
    if not isinstance(node.test, ast.Constant) or (isinstance(node, ast.While) and node.test.value):
        return
    taken, other = (node.body, node.orelse) if node.test.value else (node.orelse, node.body)
    if can_vanish(other if isinstance(other, list) else [ast.Expr(other)], facts):
        yield taken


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


@example("for a in b:f();continue", "for a in b:f()")
@rewrite(on=(ast.Return, ast.Continue), safe=True)
def drop_last_jump(node: ast.Return | ast.Continue, facts: Facts) -> Proposals:
    """Drop a `return` or `continue` that changes nothing."""
    match node:
        case ast.Continue() if isinstance(ends(node, facts), LOOPS):
            yield []
        case ast.Return(None | ast.Constant(None)):
            if isinstance(ends(node, facts), ast.FunctionDef | ast.AsyncFunctionDef):
                yield []
            yield ast.Return(None)


@example("if a:f()\nelse:pass", "if a:f()")
@rewrite(on=(ast.If, ast.For, ast.While, ast.Try), safe=True)
def drop_empty_else(node: ast.If | ast.For | ast.While | ast.Try, facts: Facts) -> Proposals:
    """Drop an `else` that does nothing."""
    if node.orelse and all(_is_idle(statement, facts) for statement in node.orelse):
        yield changed(node, orelse=[])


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


@example("raise ValueError()", "raise ValueError")
@rewrite(on=ast.Raise, safe=True)
def raise_the_class(node: ast.Raise, facts: Facts) -> Proposals:
    """Raise a class instead of calling it without arguments."""
    match node.exc:
        case ast.Call(ast.Name(name) as error, [], []) if name.endswith(("Error", "Exception", "Iteration")):
            if facts.is_builtin(error, name):
                yield changed(node, exc=error)
