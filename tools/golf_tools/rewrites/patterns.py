"""Rewrites written as source patterns.

A pattern is an expression or a run of statements. A capital letter stands for any expression, and for
the same one each time. Alone as the last statement of a block, it stands for the rest of that block.
In a replacement, `NEW` is a variable that the program does not use yet, and a capital that the pattern lacks
is each variable in scope in turn.
"""

import ast
import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from golf_harness.running.syntax import parse_quietly

from ..analysis.facts import Facts
from ..syntax.trees import Edit, in_context, mapped, same, walk
from . import toolkit as t

Bindings = dict[str, Any]
_ANY, _MOST_CHOICES = object(), 12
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
    return mapped(pattern, lambda field: _fill(field, found))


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
        old, new = parse_quietly(before).body, parse_quietly(after).body
        names = [{n.id for n in walk(*side) if isinstance(n, ast.Name)} for side in (old, new)]
        self._builtins = {name for name in names[0] | names[1] if not name.isupper()}
        bound = names[0] | {n.arg for n in walk(*old) if isinstance(n, ast.arg)}
        self._free = sorted(name for name in names[1] - bound if name.isupper() and name != "NEW")
        self._needs_name = "NEW" in after
        self.before: Any = old
        self._after: Any = new
        if isinstance(old[0], ast.Expr) and isinstance(new[0], ast.Expr) and len(old + new) == 2:
            self.before, self._after = old[0].value, new[0].value
        self.root: type[ast.AST] = type(old[0] if self.before is old else self.before)

    def matches(self, node: Any, facts: Facts) -> Iterator[Match]:
        found: Bindings = {}
        run: list[ast.stmt] = []
        if isinstance(node, ast.expr):
            is_read = not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
            if not is_read or not _matches(self.before, node, found) or facts.is_fixed_syntax(node):
                return
        else:
            block, index = facts.block(node)
            run = block[index : index + len(self.before)]
            pairs = zip(self.before, run, strict=False)
            if len(run) < len(self.before) or not all(_matches(p, s, found) for p, s in pairs):
                return
        if not (facts.bold or all(facts.means_builtin(name, node) for name in self._builtins)):
            return
        if self._needs_name:
            found["NEW"] = next(t.fresh_names(facts.tree))
        in_scope = [t.variable(each.name) for each in facts.visible(node)] if self._free else []
        for choice in itertools.islice(itertools.product(in_scope, repeat=len(self._free)), _MOST_CHOICES):
            bindings = found | dict(zip(self._free, choice, strict=True))
            with contextlib.suppress(_MisfitError):
                yield Match(
                    node,
                    bindings,
                    {statement: [] for statement in run} | {node: _fill(self._after, bindings)},
                )


def _head(value: Any) -> tuple[object, list[Any]]:
    """What tells a value from others at a glance, and its parts."""
    if type(value) is list:
        return len(value), value
    if type(value) is ast.arg or not isinstance(value, ast.AST):
        return (ast.arg if type(value) is ast.arg else (type(value), value)), []
    return type(value), [getattr(value, field, None) for field in value._fields if field not in _IGNORED]


class _Index:
    """A tree of the patterns' heads, in order, so that a node meets only those that it may match."""

    def __init__(self) -> None:
        self._branches: dict[object, _Index] = {}
        self._patterns: list[_Pattern] = []

    def add(self, pattern: _Pattern) -> None:
        index, pending = self, [pattern.before]
        if type(pattern.before) is list:  # a run of statements goes by the kind of its first
            index, pending = self._branches.setdefault((list, pattern.root), _Index()), []
        while pending:
            head, parts = (_ANY, []) if _capital(value := pending.pop()) else _head(value)
            index = index._branches.setdefault(head, _Index())
            pending += reversed(parts)
        index._patterns.append(pattern)

    def find(self, node: ast.AST) -> Iterator[_Pattern]:
        if isinstance(node, ast.stmt):
            runs = self._branches.get((list, type(node)))
            yield from runs._patterns if runs else ()
            return
        paths: list[tuple[_Index, Any]] = [(self, (node, None))]
        while paths:
            index, pending = paths.pop()
            if pending is None:
                yield from index._patterns
                continue
            value, rest = pending
            if _ANY in index._branches:
                paths.append((index._branches[_ANY], rest))
            head, parts = _head(value)
            if head in index._branches:
                for part in reversed(parts):
                    rest = part, rest
                paths.append((index._branches[head], rest))


class Patterns:
    """A row is a pattern, then what to try in its place."""

    def __init__(self, *rows: tuple[str, ...]) -> None:
        self._index = _Index()
        self._ranks: dict[_Pattern, int] = {}
        self.roots: tuple[type[ast.AST], ...] = ()
        for before, *afters in rows:
            for after in afters:
                self.add(before, after)

    def add(self, before: str, after: str) -> None:
        self._index.add(pattern := _Pattern(before, after))
        self._ranks[pattern] = len(self._ranks)
        root = ast.expr if _capital(pattern.before) else pattern.root
        self.roots += () if root in self.roots else (root,)

    def matches(self, node: ast.AST, facts: Facts) -> Iterator[Match]:
        """In the order of the rows."""
        for pattern in sorted(self._index.find(node), key=self._ranks.__getitem__):
            yield from pattern.matches(node, facts)
