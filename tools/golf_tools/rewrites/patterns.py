"""Rewrites written as source patterns.

A pattern is an expression or a run of statements. A capital letter stands for any expression, and for
the same one each time. Alone as the last statement of a block, it stands for the rest of that block.
In a replacement, `NEW` is a variable that the program does not use yet.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..analysis.facts import Facts
from ..syntax.trees import Edit, changed, in_context, same, walk
from . import toolkit as t

Bindings = dict[str, Any]
_IGNORED = ("ctx", "kind", "type_comment")
_NO_EXPRESSIONS = (ast.Starred, ast.Slice)


def _capital(node: object) -> str | None:
    return node.id if type(node) is ast.Name and len(node.id) == 1 and node.id.isupper() else None


def _block_capital(node: object) -> str | None:
    return _capital(node.value) if type(node) is ast.Expr else None


def _bind(name: str, value: object, found: Bindings) -> bool:
    return found.setdefault(name, value) is value or same(found[name], value)


def _matches(pattern: Any, value: Any, found: Bindings) -> bool:
    if name := _capital(pattern):
        is_expression = isinstance(value, ast.expr) and not isinstance(value, _NO_EXPRESSIONS)
        return is_expression and _bind(name, value, found)
    if type(pattern) is not type(value):
        return False
    if type(pattern) is ast.arg and pattern.arg.isupper():
        return _bind(pattern.arg, t.variable(value.arg), found)
    if type(pattern) is list:
        if pattern and len(value) >= len(pattern) and (name := _block_capital(pattern[-1])):
            head = len(pattern) - 1
            return _matches(pattern[:head], value[:head], found) and _bind(name, value[head:], found)
        pairs = zip(pattern, value, strict=False)
        return len(pattern) == len(value) and all(_matches(p, v, found) for p, v in pairs)
    if not isinstance(pattern, ast.AST):
        return bool(pattern == value)
    for field in pattern._fields:
        if field not in _IGNORED and not _matches(
            getattr(pattern, field), getattr(value, field, None), found
        ):
            return False
    return True


class _MisfitError(Exception):
    """A block was matched where the replacement needs an expression, or an expression for a parameter."""


def _fill(pattern: Any, found: Bindings) -> Any:
    if type(pattern) is ast.Name and pattern.id in found:
        value = found[pattern.id]
        if type(value) is list:
            if len(value) > 1 or not isinstance(value[0], ast.Expr):
                raise _MisfitError
            value = value[0].value
        return in_context(value, pattern.ctx)
    if type(pattern) is ast.arg and pattern.arg in found:
        if not (name := t.name_of(found[pattern.arg])):
            raise _MisfitError
        return ast.arg(name)
    if type(pattern) is list:
        items = []
        for item in pattern:
            block = found.get(_block_capital(item) or "")
            items += block if type(block) is list else [_fill(item, found)]
        return items
    if not isinstance(pattern, ast.AST) or not pattern._fields:
        return pattern
    return changed(pattern, **{field: _fill(getattr(pattern, field), found) for field in pattern._fields})


@dataclass(frozen=True)
class Match:
    node: Any
    found: Bindings
    edit: Edit

    def __getitem__(self, capital: str) -> Any:
        return self.found[capital]

    def has_types(self, facts: Facts, **kinds: tuple[type, ...]) -> bool:
        return facts.bold or all(facts.type_of(self[name]) in kinds[name] for name in kinds)


class _Pattern:
    def __init__(self, before: str, after: str) -> None:
        old, new = ast.parse(before).body, ast.parse(after).body
        self._builtins = {n.id for n in walk(*old, *new) if isinstance(n, ast.Name) and not n.id.isupper()}
        self._needs_name = "NEW" in after
        self._before: Any = old
        self._after: Any = new
        if isinstance(old[0], ast.Expr) and isinstance(new[0], ast.Expr) and len(old + new) == 2:
            self._before, self._after = old[0].value, new[0].value
        self.root: type[ast.AST] = type(old[0] if self._before is old else self._before)

    def match(self, node: Any, facts: Facts) -> Match | None:
        found: Bindings = {}
        run: list[ast.stmt] = []
        if isinstance(node, ast.expr):
            is_read = not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
            if not is_read or not _matches(self._before, node, found) or facts.is_fixed_syntax(node):
                return None
        else:
            block, index = facts.block(node)
            run = block[index : index + len(self._before)]
            pairs = zip(self._before, run, strict=False)
            if len(run) < len(self._before) or not all(_matches(p, s, found) for p, s in pairs):
                return None
        if not (facts.bold or all(facts.means_builtin(name, node) for name in self._builtins)):
            return None
        if self._needs_name:
            found["NEW"] = next(t.fresh_names(facts.tree))
        try:
            return Match(
                node, found, {statement: [] for statement in run} | {node: _fill(self._after, found)}
            )
        except _MisfitError:
            return None


class Patterns:
    """A row is a pattern, then what to try in its place."""

    def __init__(self, *rows: tuple[str, ...]) -> None:
        self._patterns = [_Pattern(before, after) for before, *afters in rows for after in afters]
        self.roots = tuple({pattern.root: None for pattern in self._patterns})

    def matches(self, node: ast.AST, facts: Facts) -> Iterator[Match]:
        return filter(None, (each.match(node, facts) for each in self._patterns if each.root is type(node)))
