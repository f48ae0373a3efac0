"""Gives variables the shortest names.

Each variable gets a letter of its own while letters last, which lets later rewrites move code between
scopes. After that, variables that cannot be confused share a name.
"""

import ast
import itertools
import keyword
import string
from collections.abc import Iterator
from typing import Any

from ..syntax.trees import Edit, apply, changed
from .facts import Facts
from .outline import BUILTINS, DEFINITIONS
from .scopes import FUNCTIONS, Scope, Variable

LETTERS = string.ascii_letters + "_"


def short_names() -> Iterator[str]:
    for length in itertools.count():
        for rest in itertools.product(LETTERS + string.digits, repeat=length):
            names = (first + "".join(rest) for first in LETTERS)
            yield from (n for n in names if not keyword.iskeyword(n) and n not in BUILTINS and n[:2] != "__")


def rename(facts: Facts) -> ast.Module:
    return apply(facts.tree, renaming_edit(facts, choose_names(facts)))


def keywords_of(variable: Variable, facts: Facts) -> list[ast.keyword] | None:
    """The keyword arguments that set a parameter. None if some may be out of sight."""
    parameter = next((write for write in variable.writes if isinstance(write, ast.arg)), None)
    if parameter is None:
        return []
    function: Any = variable.scope.node
    if parameter not in function.args.args + function.args.kwonlyargs:
        return []
    if facts.is_dynamic:
        return None
    calls = facts.calls_of(function)
    keywords = facts.of_type(ast.keyword) if calls is None else [k for call in calls for k in call.keywords]
    matching = [k for k in keywords if k.arg == variable.name]
    if any(k.arg is None for k in keywords) or (matching and calls is None):
        return None
    return None if calls is None and facts.is_open and not _is_self(parameter, function, facts) else matching


def _is_self(parameter: ast.arg, function: Any, facts: Facts) -> bool:
    is_method = facts.scope(function).is_class and not getattr(function, "decorator_list", None)
    return is_method and parameter in function.args.args[:1]


def _class_name_may_show(node: ast.ClassDef, facts: Facts) -> bool:
    """Through the text of the class, or of an instance, as dataclasses and errors have."""
    bases = (facts.variable(base).writes if isinstance(base, ast.Name) else [] for base in node.bases)
    if node.decorator_list or node.keywords or facts.mentions("type", "__class__", "mro", "__mro__"):
        return True
    mangled = f"_{node.name.lstrip('_')}__"
    texts = (constant.value for constant in facts.of_type(ast.Constant) if isinstance(constant.value, str))
    names = (*facts.words, *texts, *(variable.name for variable in facts.variables))
    has_private = any(name.startswith("__") and not name.endswith("__") for name in facts.words)
    if has_private or any(mangled in name for name in names):
        return True
    for writes in bases:
        if len(writes) != 1 or not isinstance(writes[0], ast.ClassDef) or writes[0] is node:
            return True
        if facts.nodes.index(writes[0]) > facts.nodes.index(node) or _class_name_may_show(writes[0], facts):
            return True
    return facts.class_escapes(node) or facts.mentions(
        "classmethod", "__new__", "__bases__", "__init_subclass__"
    )


def can_rename(variable: Variable, facts: Facts) -> bool:
    if not variable.writes or facts.is_pinned(variable) or facts.may_be_builtin(variable):
        return False
    for write in variable.writes:
        if isinstance(write, DEFINITIONS) and facts.name_may_show(write):
            return False
        if isinstance(write, ast.ClassDef) and _class_name_may_show(write, facts):
            return False
        if isinstance(write, ast.alias) and not write.asname:
            return False  # the import rewrites weigh the cost of `as`
    return keywords_of(variable, facts) is not None


def _lifetime(variable: Variable, facts: Facts) -> tuple[int, int] | None:
    """The first and last statements of its scope that need it, if nothing needs it at other times."""
    if facts.has_finalizers or variable.scope.is_comprehension or isinstance(variable.scope.node, ast.Lambda):
        return None
    positions = []
    for node, scope, _ in variable.mentions:
        inner = itertools.takewhile(lambda s: s is not variable.scope, scope.outwards())
        if isinstance(node, ast.arg) or any(not isinstance(s.node, ast.ListComp) for s in inner):
            return None
        top = next(n for n in (node, *facts.ancestors(node)) if facts.parents[n] is variable.scope.node)
        positions.append(facts.block(top)[1])
    if facts.is_deleted(variable) or not all(map(facts.is_assigned, variable.reads)):
        return None
    return min(positions), max(positions)


def _reach(variable: Variable) -> set[Scope]:
    """The scopes in which another variable of the same name would be mistaken for it."""
    scopes = {variable.scope}
    for mention in variable.mentions:
        scopes.update(itertools.takewhile(lambda s: s not in scopes, mention.scope.outwards()))
    return scopes


class _Register:
    """Who holds each name, filed by scope so that only neighbours are compared."""

    def __init__(self, facts: Facts, lifetimes: dict[Variable, tuple[int, int] | None]) -> None:
        self.names: set[str] = set()
        self._lifetimes = lifetimes
        self._reach = {variable: _reach(variable) for variable in facts.variables}
        self._living_in: dict[tuple[str, Scope], list[Variable]] = {}
        self._reaching: dict[tuple[str, Scope], list[Variable]] = {}

    def add(self, variable: Variable, name: str) -> None:
        self.names.add(name)
        for scope in {variable.scope, variable.scope.host}:
            self._living_in.setdefault((name, scope), []).append(variable)
        for scope in self._reach[variable]:
            self._reaching.setdefault((name, scope), []).append(variable)

    def rivals(self, variable: Variable, name: str) -> Iterator[Variable]:
        """The holders of the name that could be confused with the variable."""
        neighbours = itertools.chain(
            (self._reaching.get((name, scope), ()) for scope in (variable.scope, variable.scope.host)),
            (self._living_in.get((name, scope), ()) for scope in self._reach[variable]),
        )
        return (other for group in neighbours for other in group if not self._can_share(variable, other))

    def _can_share(self, first: Variable, second: Variable) -> bool:
        """A comprehension's variable counts as its host's neighbour.

        `:=` may not name a loop variable, and from 3.12 a comprehension runs in its host's frame.
        """
        if first.scope is second.scope:
            one, other = self._lifetimes.get(first), self._lifetimes.get(second)
            return bool(one and other and (one[1] < other[0] or other[1] < one[0]))
        is_nested = first.scope in second.scope.outwards() or second.scope in first.scope.outwards()
        return first.scope.is_comprehension and second.scope.is_comprehension and not is_nested


def rivals(facts: Facts, *, may_hide: bool = False) -> dict[Variable, set[Variable]]:
    """For each variable, the others whose name it may not take.

    With `may_hide`, a comprehension's may hide a local one that it does not use. From 3.12, CPython does
    not always keep the two apart.
    """
    register = _Register(facts, {})
    variables = [variable for variable in facts.variables if variable.mentions]
    for variable in variables:
        register.add(variable, "")

    def hides(inner: Variable, outer: Variable) -> bool:
        is_hosted = inner.scope.is_comprehension and inner.scope.host is outer.scope
        return is_hosted and isinstance(outer.scope.node, FUNCTIONS) and inner.scope not in _reach(outer)

    return {
        one: {
            other
            for other in register.rivals(one, "")
            if other is not one and not (may_hide and (hides(one, other) or hides(other, one)))
        }
        for one in variables
    }


def choose_names(facts: Facts) -> dict[Variable, str]:
    free = [variable for variable in facts.variables if can_rename(variable, facts)]
    free.sort(key=lambda variable: -len(variable.mentions))
    register = _Register(facts, {v: _lifetime(v, facts) for v in free} if len(free) > 40 else {})
    for variable in set(facts.variables).difference(free):
        if variable.mentions:
            register.add(variable, variable.name)
    # A parameter must not start to catch a keyword that was meant for `**`.
    passed = {k.arg for k in facts.of_type(ast.keyword)}
    reserved = {*(facts.starred or ()), *("_" if facts.of_type(ast.Match) else "")}

    def fits(variable: Variable, name: str) -> bool:
        may_catch = name in passed and name != variable.name and isinstance(variable.scope.node, FUNCTIONS)
        return not may_catch and name not in reserved and not any(register.rivals(variable, name))

    chosen = {}
    for variable in free:
        own = (name for name in (variable.name, *LETTERS) if len(name) == 1 and name not in register.names)
        chosen[variable] = next(name for name in itertools.chain(own, short_names()) if fits(variable, name))
        register.add(variable, chosen[variable])
    return chosen


def renaming_edit(facts: Facts, names: dict[Variable, str]) -> Edit:
    edit: dict[ast.AST, ast.AST] = {}
    for variable, name in names.items():
        if name == variable.name:
            continue
        for argument in keywords_of(variable, facts) or ():
            edit[argument] = changed(argument, arg=name)
        for node, scope, _ in variable.mentions:
            if isinstance(node, ast.Global | ast.Nonlocal):
                declared = (facts.scopes.lookup(old, scope) for old in node.names)
                edit[node] = changed(node, names=[names.get(v, v.name) for v in declared])
            else:
                edit[node] = changed(node, **{_NAME_FIELDS.get(type(node), "name"): name})
    return edit


_NAME_FIELDS: dict[type, str] = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.alias: "asname",
    ast.MatchMapping: "rest",
}
