"""Short names for what is written many times."""

import ast
import builtins
from collections.abc import Iterable
from typing import Any

from ...analysis.facts import Facts
from ...analysis.motion import depends_on_frame, is_constant, may_recurse
from ...analysis.renaming import renaming_edit
from ...syntax.printer import expression_source
from ...syntax.trees import Edit, assign, clone, load, walk
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite


def _at_the_top(value: ast.expr, uses: Iterable[ast.AST], facts: Facts, *, is_call: bool = False) -> Edit:
    name = next(facts.fresh_names())
    is_header = [facts.is_docstring(s) or getattr(s, "module", "") == "__future__" for s in facts.tree.body]
    first = facts.tree.body[is_header.index(False)]
    replacement = ast.Call(load(name), [], []) if is_call else load(name)
    return {**dict.fromkeys(uses, replacement), first: [assign(name, clone(value)), first]}


def _groups(nodes: Iterable[Any], key: Any) -> list[list[Any]]:
    """Those that occur more than once, the most frequent first."""
    groups: dict[Any, list[Any]] = {}
    for node in nodes:
        groups.setdefault(key(node), []).append(node)
    return sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)


def _can_add_global(facts: Facts) -> bool:
    return not facts.is_exposed(facts.scopes.module)


@example("int(input()),int(input()),int(input())", "a=lambda:int(input());a(),a(),a()")
@rewrite(on=ast.Module, safe=True, late=True)
def alias_call(node: ast.Module, facts: Facts) -> Proposals:
    """Make a function of a call that is written many times."""
    if not _can_add_global(facts) or facts.is_dynamic:
        return
    calls = (call for call in facts.of_type(ast.Call) if call.args or isinstance(call.func, ast.Attribute))
    groups = _groups(calls, lambda call: expression_source(call, facts.version))
    for uses in sorted(groups, key=lambda uses: -len(uses) * len(walk(uses[0]))):
        is_global = all(variable.scope is facts.scopes.module for variable in facts.variables_in(*uses))
        is_bound = any(
            depends_on_frame(u, facts) or may_recurse(u, facts) or facts.is_fixed_syntax(u) for u in uses
        )
        if is_global and not is_bound and not facts.sees_identity:
            function = ast.Lambda(ast.arguments([], [], None, [], [], None, []), uses[0])
            yield _at_the_top(function, uses, facts, is_call=True)


@example("print;print;print", "a=print;a;a;a")
@rewrite(on=ast.Module, safe=True, late=True)
def alias_builtin(node: ast.Module, facts: Facts) -> Proposals:
    """Give a builtin a short name."""
    if not _can_add_global(facts):
        return
    for name, variable in list(facts.scopes.module.variables.items()):
        uses = [read for read in variable.reads if not facts.is_fixed_syntax(read)]
        # The compiler looks for the very name `super`.
        if len(uses) > 1 and len(name) > 2 and name != "super" and facts.means_builtin(name, node):
            yield _at_the_top(load(name), uses, facts)


@example('f("word","word")', 'a="word";f(a,a)')
@rewrite(on=ast.Module, safe=True, late=True)
def alias_constant(node: ast.Module, facts: Facts) -> Proposals:
    """Give a repeated constant a short name."""
    if not _can_add_global(facts) or facts.sees_identity:
        return
    long = (c for c in facts.of_type(ast.Constant) if not (type(c.value) is int and c.value < 100))
    free = (c for c in long if not facts.is_fixed_syntax(c) and not facts.is_docstring(c))
    unannotated = (c for c in free if not isinstance(facts.parents[c], ast.AnnAssign | ast.arg))
    for uses in _groups(unannotated, ast.dump):
        yield _at_the_top(uses[0], uses, facts)


@example("b=[];b.append(1);b.append(2)", "b=[];a=b.append;a(1);a(2)")
@rewrite(on=ast.Module, safe=True, late=True)
def alias_method(node: ast.Module, facts: Facts) -> Proposals:
    """Give a method a short name."""
    called = [use for use in facts.of_type(ast.Attribute) if facts.is_called(use)]
    if not _can_add_global(facts):
        return
    on_strings = (use for use in called if isinstance(use.value, ast.Constant))
    for uses in _groups(on_strings, ast.dump):
        if hasattr(uses[0].value.value, uses[0].attr):
            yield _at_the_top(uses[0], uses, facts)
    on_names = (use for use in called if isinstance(use.value, ast.Name))
    for uses in _groups(on_names, lambda use: (facts.variable(use.value), use.attr)):
        variable, kind = facts.variable(uses[0].value), facts.type_of(uses[0].value)
        if kind is None or not hasattr(kind, uses[0].attr) or not is_constant(variable, facts):
            continue
        definition = facts.parents[variable.writes[0]]
        if isinstance(definition, ast.Assign) and all(facts.is_assigned(use.value) for use in uses):
            name = next(facts.fresh_names())
            yield {
                **{use: load(name) for use in uses},
                definition: [definition, assign(name, clone(uses[0]))],
            }


@example("from math import*;factorial;factorial", "from math import*;a=factorial;a;a")
@rewrite(on=ast.ImportFrom, safe=True, late=True)
def alias_starred_name(node: ast.ImportFrom, facts: Facts) -> Proposals:
    """Give a star-imported name a short name."""
    if node.names[0].name != "*" or node not in facts.tree.body or not _can_add_global(facts):
        return
    later = facts.following(node)
    for name, variable in list(facts.scopes.module.variables.items()):
        if len(variable.reads) < 2 or variable.writes or variable.is_shared_with_class:
            continue
        is_ours = (facts.starred or {}).get(name) == node.module
        if is_ours and all(
            facts.is_within(r, *later) and not facts.is_fixed_syntax(r) for r in variable.reads
        ):
            short = next(facts.fresh_names())
            yield {**{read: load(short) for read in variable.reads}, node: [node, assign(short, load(name))]}


@example("p=print;p(a);p(b)", "print(a);print(b)")
@rewrite(on=ast.Module)
def undo_alias(tree: ast.Module, facts: Facts) -> Proposals:
    """Call a built-in function by its own name, which other tricks recognise."""
    aliased = {t.name_of(line.value) for _, line, _ in t.positions(tree, ast.Assign)}
    for name in sorted(aliased & set(dir(builtins))):
        if (plain := t.without_aliases(tree, [name])) is not tree:
            yield t.whole_program(tree, plain.body)


@example("def f(a):return f(a)\np=f", "def p(a):return p(a)")
@rewrite(on=ast.Assign)
def define_by_alias(node: ast.Assign, facts: Facts) -> Proposals:
    """Define a function under the name that it is later given."""
    if (name := t.assigned_name(node)) and isinstance(node.value, ast.Name):
        variable = facts.variable(node.value)
        if len(variable.writes) == 1:
            edit = renaming_edit(facts, {variable: name})
            yield {old: new for old, new in edit.items() if old is not node.value} | {node: []}
