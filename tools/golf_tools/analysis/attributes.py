"""Gives short names to the attributes and methods of a program's own classes.

Types are unknown, so a name changes everywhere or nowhere, and only if no foreign object can have it.
"""

import ast
import importlib
import io
import re
import types
from collections import Counter
from functools import cache

from ..syntax.trees import Edit, changed
from .facts import Facts
from .renaming import renaming_edit, short_names
from .scopes import Variable

# The attributes of all that these modules make can be listed from their classes.
_KNOWN_MODULES = frozenset({
    "__future__", "abc", "bisect", "collections", "copy", "dataclasses", "decimal", "enum", "fractions",
    "functools", "heapq", "itertools", "math", "operator", "re", "string", "sys", "typing",
})  # fmt: skip
_BY_NAME = (
    "getattr", "setattr", "hasattr", "delattr", "attrgetter", "methodcaller", "__dict__", "__getattr__",
    "__setattr__", "__getattribute__", "__delattr__", "__annotations__", "format_map", "make_dataclass",
    "__match_args__", "__slots__",
)  # fmt: skip
# Instance attributes, and methods that the library calls on objects handed to it.
_UNLISTED = frozenset({
    "cache_clear", "cache_info", "hits", "misses", "maxsize", "currsize", "maps", "data", "name", "value",
    "register", "dispatch", "func", "mode", "major", "minor", "micro", "max", "min", "epsilon", "template",
})  # fmt: skip


@cache
def _foreign_attributes(modules: frozenset[str]) -> frozenset[str]:
    owners = [types, io, *map(importlib.import_module, {"builtins", *modules})]
    members = [member for owner in owners for member in vars(owner).values()]
    things: list[object] = [*owners, *members, type({}.keys())]
    return _UNLISTED.union(*map(dir, things))


def _imported_modules(facts: Facts) -> frozenset[str]:
    plain = {alias.name for node in facts.of_type(ast.Import) for alias in node.names}
    return frozenset(
        plain | {"." * node.level + (node.module or "") for node in facts.of_type(ast.ImportFrom)}
    )


def is_plain_class(node: ast.ClassDef, facts: Facts, seen: tuple[ast.ClassDef, ...] = ()) -> bool:
    """No code but the program's own has a say in it."""
    if facts.mentions("dataclass") and facts.mentions("type", "__class__", "classmethod"):
        return False  # other ways to get hold of it
    if node.decorator_list or node.keywords or node in seen or facts.class_escapes(node):
        return False
    for base in node.bases:
        match facts.variable(base).writes if isinstance(base, ast.Name) else None:
            case [ast.ClassDef() as parent] if is_plain_class(parent, facts, (*seen, node)):
                pass
            case _ if not facts.is_builtin(base, "object"):
                return False
    return True


def is_dataclass(node: ast.ClassDef, facts: Facts) -> bool:
    makers = [facts.origin(d.func if isinstance(d, ast.Call) else d) for d in node.decorator_list]
    return makers == ["dataclasses.dataclass"] and not node.bases and not node.keywords


def private_attributes(facts: Facts) -> dict[str, list[Variable]]:
    """Attributes that are reached only as `.name`, each with the class variables that define it."""
    classes = facts.of_type(ast.ClassDef)
    if not classes or facts.sees_definition_names or facts.mentions(*_BY_NAME):
        return {}
    if any(name.startswith(".") for name in facts.kept):  # a caller may get hold of any object
        return {}
    modules = _imported_modules(facts)
    formats = (node for node in facts.of_type(ast.Attribute) if node.attr == "format")
    if not modules <= _KNOWN_MODULES or any(not isinstance(node.value, ast.Constant) for node in formats):
        return {}
    kept = set(_foreign_attributes(modules))
    for node in facts.of_type(ast.Constant):
        kept.update(re.findall(r"\w+", node.value) if isinstance(node.value, str) else ())
    kept.update(name for node in facts.of_type(ast.MatchClass) for name in node.kwd_attrs)
    kept.update(node.arg for node in facts.of_type(ast.keyword))
    found: dict[str, list[Variable]] = {
        node.attr: [] for node in facts.of_type(ast.Attribute) if isinstance(node.ctx, ast.Store)
    }
    for node in classes:
        is_plain = is_plain_class(node, facts)
        for name, member in facts.scopes.opened_by[node].variables.items():
            found.setdefault(name, []).append(member)
            is_method = all(isinstance(write, ast.FunctionDef) for write in member.writes)
            is_ours = is_plain or (is_method and is_dataclass(node, facts))
            is_named = any(isinstance(write, ast.ClassDef | ast.alias) for write in member.writes)
            if not is_ours or is_named or not all(map(facts.is_assigned, member.reads)):
                kept.add(name)
    if any(name.startswith("__") and not name.endswith("__") for name in found):
        kept.update(name for name in found if "__" in name)  # mangling ties two spellings together
    return {name: members for name, members in found.items() if name not in kept and name[:2] != "__"}


def attribute_renaming(facts: Facts) -> Edit:
    private = {name: members for name, members in private_attributes(facts).items() if len(name) > 1}
    if not private:
        return {}
    uses = Counter(node.attr for node in facts.of_type(ast.Attribute))
    taken = set(uses) | _foreign_attributes(_imported_modules(facts))
    taken.update(v.name for v in facts.variables if any(m.scope.is_class for m in v.mentions))
    taken.update(node.arg for node in facts.of_type(ast.keyword))
    for node in facts.of_type(ast.Constant):
        taken.update(re.findall(r"\w+", node.value) if isinstance(node.value, str) else ())
    unused = (name for name in short_names() if name not in taken)
    names = dict(zip(sorted(private, key=lambda name: -uses[name]), unused, strict=False))
    members = {member: names[name] for name in names for member in private[name]}
    accesses = {n: changed(n, attr=names[n.attr]) for n in facts.of_type(ast.Attribute) if n.attr in names}
    return {**renaming_edit(facts, members), **accesses}
