"""The shortest form of each import."""

import ast
from collections.abc import Iterator
from typing import Any

from ...analysis.facts import Facts
from ...analysis.modules import QUIET_MODULES
from ...analysis.renaming import can_rename, renaming_edit
from ...analysis.scopes import Variable
from ...syntax.trees import Edit, changed, load
from ..cleanup.unused import is_quiet_import, is_unread
from ..rewrite import Proposals, example, rewrite

_CONSTANT_MODULES = ("math", "cmath", "string")
_STREAMS = frozenset({"stdin", "stdout", "stderr", "argv"})
"""Of `sys`. Only an assignment rebinds them, which in a closed program would show."""


def _stay(members: set[str], module: str, facts: Facts) -> bool:
    """Whether a copy of each member, taken at the import, is as good as looking it up each time."""
    if not facts.assigned_attributes.isdisjoint(members):
        return False
    if facts.has_oracle or module in _CONSTANT_MODULES:
        return True
    contents = facts.contents(module)
    streams = _STREAMS if module == "sys" and not facts.is_open else frozenset()
    return contents is not None and members <= contents.definitions | streams


def _own_variable(alias: ast.alias, facts: Facts) -> Variable | None:
    """What the alias binds, if nothing else does."""
    if alias.name == "*" or "." in alias.name or not is_quiet_import(alias, facts):
        return None
    variable = facts.variable(alias)
    is_plain = len(variable.mentions) == len(variable.reads) + 1 and not facts.is_pinned(variable)
    return variable if is_plain and all(map(facts.is_assigned, variable.reads)) else None


def _member_uses(
    node: ast.Import | ast.ImportFrom, alias: ast.alias, facts: Facts
) -> dict[ast.expr, str] | None:
    """Each expression that names a member of the module through this alias."""
    variable = _own_variable(alias, facts)
    if variable is None or any(map(facts.is_fixed_syntax, variable.reads)):
        return None
    if isinstance(node, ast.ImportFrom):
        uses: dict[ast.expr, str] = dict.fromkeys(variable.reads, alias.name)
    else:
        parents = [facts.parents[read] for read in variable.reads]
        uses = {parent: parent.attr for parent in parents if isinstance(parent, ast.Attribute)}
        if len(uses) < len(parents):
            return None
    module = node.module or "" if isinstance(node, ast.ImportFrom) else alias.name
    return uses if _stay(set(uses.values()), module, facts) else None


def _make_room(
    names: frozenset[str], uses: dict[ast.expr, str], going: set[Variable], facts: Facts
) -> Edit | None:
    """Renames the variables that binding `names` in the module would disturb, or that would hide a use."""
    if facts.starred is None or not names.isdisjoint(facts.starred):
        return None
    in_the_way = [v for v in facts.scopes.module.variables.values() if v.name in names and v.mentions]
    in_the_way += [facts.lookup(name, use) for use, name in uses.items()]
    moved = [v for v in dict.fromkeys(in_the_way) if v not in going and v.mentions]
    if not all(can_rename(variable, facts) for variable in moved):
        return None
    fresh = (name for name in facts.fresh_names() if name not in names)
    return renaming_edit(facts, dict(zip(moved, fresh, strict=False)))


def _from_imports(module: str, aliases: list[ast.alias], node: Any, facts: Facts) -> Iterator[Edit]:
    found = [_member_uses(node, alias, facts) for alias in aliases]
    contents = facts.contents(module) if None not in found and module in QUIET_MODULES else None
    if contents is None:
        return
    uses = {use: name for group in found if group for use, name in group.items()}
    members = frozenset(uses.values())
    forms = [(contents.starred, ["*"])] if members <= contents.starred else []
    if members and members <= contents.names:
        forms.append((members, sorted(members)))
    rest = [alias for alias in node.names if alias not in aliases]
    for bound, listed in forms:
        renamed = _make_room(bound, uses, set(map(facts.variable, aliases)), facts)
        if renamed is not None:
            statements = [changed(node, names=rest)] if rest else []
            statements.append(ast.ImportFrom(module, [ast.alias(name, None) for name in listed], 0))
            yield {**renamed, **{use: load(name) for use, name in uses.items()}, node: statements}


@example("import math;math.gcd;math.gcd", "from math import*;gcd;gcd")
@rewrite(on=(ast.Import, ast.ImportFrom), safe=True, late=True)
def import_members(node: ast.Import | ast.ImportFrom, facts: Facts) -> Proposals:
    """Import a module's members, by `*` where no name clashes."""
    if facts.scope(node) is not facts.scopes.module:
        return
    if isinstance(node, ast.ImportFrom):
        yield from _from_imports(node.module or "", node.names, node, facts)
    else:
        for alias in node.names:
            yield from _from_imports(alias.name, [alias], node, facts)


@example("from os import getcwd;getcwd", "import os;os.getcwd")
@rewrite(on=ast.ImportFrom, safe=True, late=True)
def import_module(node: ast.ImportFrom, facts: Facts) -> Proposals:
    """Import the module instead of its members."""
    module = node.module or "."
    found = [_member_uses(node, alias, facts) for alias in node.names]
    is_taken = any(variable.name == module and variable.mentions for variable in facts.variables)
    if None in found or "." in module or is_taken or module in (facts.starred or ()):
        return
    uses = {use: ast.Attribute(load(module), name, ast.Load()) for g in found if g for use, name in g.items()}
    yield {**uses, node: ast.Import([ast.alias(module, None)])}


@example("import heapq;heapq;heapq", "import heapq as a;a;a")
@rewrite(on=ast.alias, safe=True, late=True)
def import_as(node: ast.alias, facts: Facts) -> Proposals:
    """Add or drop `as` in an import."""
    if node.name == "*" or "." in node.name or getattr(facts.parents[node], "module", "") == "__future__":
        return
    variable = facts.variable(node)
    if facts.is_pinned(variable) or facts.may_be_builtin(variable) or len(variable.writes) > 1:
        return
    if not node.asname:
        yield renaming_edit(facts, {variable: next(facts.fresh_names())})
    elif node.name not in {v.name for v in facts.variables if v.mentions} | set(facts.starred or ()):
        yield {**renaming_edit(facts, {variable: node.name}), node: ast.alias(node.name, None)}


@example("import os;import re", "import os,re")
@rewrite(on=(ast.Import, ast.ImportFrom), safe=True)
def merge_imports(node: ast.Import | ast.ImportFrom, facts: Facts) -> Proposals:
    """Merge import statements."""
    for index, later in enumerate(facts.following(node)):
        if not isinstance(later, ast.Import | ast.ImportFrom):
            return
        origins = [(type(n), getattr(n, "module", None), getattr(n, "level", 0)) for n in (node, later)]
        names = node.names + later.names
        if origins[0] != origins[1] or any(alias.name == "*" for alias in names):
            continue
        if index == 0 or all(_own_variable(alias, facts) for alias in later.names):
            yield {node: changed(node, names=names), later: []}


def _builtin_for(use: ast.expr, facts: Facts) -> ast.expr | None:
    """What does the same work without `sys`."""
    origin, parent = facts.origin(use), facts.parents[use]
    if origin == "sys.exit" and facts.means_builtin("exit", use):
        # `exit` also closes stdin, which shows only if the program goes on.
        return None if facts.catches_errors else load("exit")
    if (
        origin != "sys.stdin"
        or not facts.means_builtin("open", use)
        or facts.mentions("input", "open", "fileinput")
    ):
        return None
    # `open` translates line ends, and closes the descriptor: so it must split all the input, once.
    chain = [parent, *facts.ancestors(parent)][:4]
    match chain:
        case [
            ast.Attribute(attr="read"),
            ast.Call(args=[]),
            ast.Attribute(attr="split"),
            ast.Call(args=[]) as call,
        ]:
            is_once = facts.scope(use) is facts.scopes.module and facts.runs_once(use) and not call.keywords
            if is_once:
                return ast.Call(load("open"), [ast.Constant(0)], [])
    return None


@example("import sys;sys.stdin.read().split()", "import sys;open(0).read().split()")
@rewrite(on=ast.alias, safe=True)
def do_without_sys(node: ast.alias, facts: Facts) -> Proposals:
    """Use `exit` and `open(0)` instead of `sys`."""
    statement: Any = facts.parents[node]
    if getattr(statement, "module", node.name) != "sys" or node.name == "*" or is_unread(node, facts):
        return
    uses = _member_uses(statement, node, facts) or {}
    others = [a for a in facts.of_type(ast.alias) if a is not node and a.name in ("sys", "stdin", "os", "*")]
    is_sole_reader = not others and sum(name in ("stdin", "__stdin__") for name in uses.values()) < 2
    candidates = (use for use, name in uses.items() if name != "stdin" or is_sole_reader)
    yield {use: builtin for use in candidates if (builtin := _builtin_for(use, facts))}
