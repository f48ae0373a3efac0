"""Rewrites written as source patterns.

A pattern is an expression or a run of statements. Names in capitals stand for parts of a program, and for the
same part each time:

    A                 any expression; alone as the last statement of a block, the rest of that block
    NAME, NUM, STR    only a variable, a whole number or a string; NAME2 and so on are further ones
    AS, BS, ...       any run of items in a list: statements, arguments, operands, filters or targets
    for _ in AS       any run of a comprehension's clauses
    @                 any binary operator

Where there is an oracle, a builtin also matches its alias, and a list comprehension matches a generator.

In a replacement, `NEW` and `NEW2` are variables that the program does not use yet, and a capital that the
pattern lacks is each variable in scope in turn. A replacement may call what `computed.py` lists.
"""

import ast
import builtins
import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from golf_harness.running.syntax import parse_quietly

from ..analysis.facts import Facts
from ..syntax.trees import Edit, mapped, same, walk
from . import toolkit as t
from .computed import COMPUTED, Bindings, MisfitError, filled, run_name

Row = tuple[str, ...]
"""A pattern, then what to try in its place."""
_ANY, _MOST_CHOICES = object(), 12
_IGNORED = ("ctx", "kind", "type_comment")
_UNMATCHED = "_"
_LONGEST_INNER_RUN = 32
"""So that a table of thousands of items is not cut at every place."""


def _is_expression(value: object) -> bool:
    return isinstance(value, ast.expr) and not isinstance(value, ast.Starred | ast.Slice)


_KINDS: dict[str, Callable[[object], bool]] = {
    "NAME": lambda value: isinstance(value, ast.Name),
    "NUM": lambda value: t.integer(value) is not None,
    "STR": lambda value: t.string(value) is not None,
    "@": lambda value: True,
}


class _Capital(NamedTuple):
    name: str
    fits: Callable[[object], bool]


class _Run(NamedTuple):
    name: str
    least: int = 0


def _compiled(pattern: Any) -> Any:
    """With a `_Capital` or a `_Run` in the place of each name that stands for something."""
    match pattern:
        case ast.Name(name) | ast.arg(name) if name.isupper():
            return _Capital(name, _KINDS.get(name.rstrip("23"), _is_expression))
        case ast.MatMult():
            return _Capital("@", _KINDS["@"])
        case [*items, ast.Expr(ast.Name(name)) as last] if name.isupper() and not run_name(last):
            return [*_compiled([*items, None])[:-1], _Run(name, least=1)]
        case list():
            return [_Run(run) if (run := run_name(item)) else _compiled(item) for item in pattern]
    return mapped(pattern, _compiled) if isinstance(pattern, ast.AST) else pattern


def _kind(value: object) -> type:
    return ast.ListComp if type(value) is ast.GeneratorExp else type(value)


def _bind(name: str, value: object, found: Bindings) -> bool:
    return found.setdefault(name, value) is value or same(found[name], value)


def _unified(pending: list[tuple[Any, Any]], found: Bindings, facts: Facts) -> Iterator[Bindings]:
    """Each way in which all the patterns fit their values. Only runs give more than one."""
    while pending:
        pattern, value = pending.pop()
        if type(pattern) is _Capital:
            value = t.variable(value.arg) if type(value) is ast.arg else value
            if not (pattern.fits(value) and _bind(pattern.name, value, found)):
                return
        elif type(pattern) is not type(value) and not (facts.has_oracle and _kind(pattern) is _kind(value)):
            return
        elif type(pattern) is ast.Name and facts.aliases.get(value.id) == pattern.id:
            found[pattern.id] = value  # so that the replacement uses it too
        elif type(pattern) is list:
            fixed = next((at for at, item in enumerate(pattern) if type(item) is _Run), len(pattern))
            if len(value) < fixed or fixed == len(pattern) < len(value):
                return
            if pattern and not fixed:
                yield from _unified_from_run(pattern, value, pending, found, facts)
                return
            if fixed < len(pattern):
                pending.append((pattern[fixed:], value[fixed:]))
            pending += zip(pattern[:fixed], value, strict=False)
        elif isinstance(pattern, ast.AST):
            fields = (field for field in pattern._fields if field not in _IGNORED)
            pending += ((getattr(pattern, field), getattr(value, field, None)) for field in fields)
        elif pattern != value:
            return
    yield found


def _unified_from_run(
    pattern: list[Any], items: list[Any], pending: list[tuple[Any, Any]], found: Bindings, facts: Facts
) -> Iterator[Bindings]:
    run, *rest = pattern
    lengths = range(run.least, len(items) + 1)
    for length in lengths[:_LONGEST_INNER_RUN] if rest else lengths[-1:]:
        if _bind(run.name, items[:length], tried := dict(found)):
            yield from _unified([*pending, (rest, items[length:])], tried, facts)


@dataclass(frozen=True)
class Match:
    node: Any
    found: Bindings
    pattern: "_Pattern"
    statements: list[ast.stmt]
    """Those that it covers. None where it is an expression."""

    def __getitem__(self, capital: str) -> Any:
        return self.found[capital]

    def edits(self, facts: Facts) -> Iterator[Edit]:
        """One for each replacement that can be written with what was matched."""
        for after, unbound in self.pattern.replacements:
            fresh = [name for name in unbound if name.startswith("NEW")]
            free = [name for name in unbound if name not in fresh]
            found = (
                self.found | dict(zip(fresh, t.fresh_names(facts.tree), strict=False))
                if fresh
                else self.found
            )
            in_scope = [t.variable(each.name) for each in facts.visible(self.node)] if free else []
            for choice in itertools.islice(itertools.product(in_scope, repeat=len(free)), _MOST_CHOICES):
                with contextlib.suppress(MisfitError):
                    new = filled(after, found | dict(zip(free, choice, strict=True)), facts)
                    yield t.splice(self.statements, new) if self.statements else {self.node: new}


def _names_in(block: list[ast.stmt]) -> set[str]:
    names = {node.id for node in walk(*block) if isinstance(node, ast.Name)}
    return (names | {node.arg for node in walk(*block) if isinstance(node, ast.arg)}) - {
        _UNMATCHED,
        *COMPUTED,
    }


class _Pattern:
    def __init__(self, row: Row, rank: int) -> None:
        self.rank = rank
        sides: list[Any] = [parse_quietly(text).body for text in row]
        bound, *used = map(_names_in, sides)
        self._builtins = {name for name in bound.union(*used) if name in vars(builtins)}
        unbound = [sorted(filter(str.isupper, names - bound)) for names in used]
        if all(len(side) == 1 and isinstance(side[0], ast.Expr) for side in sides):
            sides = [side[0].value for side in sides]
            self.before = _compiled(sides[0])
            self.root = ast.expr if type(self.before) is _Capital else type(self.before)
        else:
            self.before, self.root = _compiled([*sides[0], None])[:-1], type(sides[0][0])
        self.replacements = list(zip(sides[1:], unbound, strict=True))

    def matches(self, node: Any, facts: Facts) -> Iterator[Match]:
        pattern, value = self.before, node
        if isinstance(node, ast.stmt):
            block, index = facts.block(node)
            has_runs = _Run in map(type, pattern)
            value = block[index:] if has_runs else block[index : index + len(pattern)]
            if has_runs and type(pattern[-1]) is not _Run:
                pattern = [*pattern, _Run(_UNMATCHED)]
        elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return
        for found in _unified([(pattern, value)], {}, facts):
            if value is node and facts.is_fixed_syntax(node):
                return
            if facts.has_oracle or all(facts.means_builtin(name, node) for name in self._builtins):
                covered = [] if value is node else value[: len(value) - len(found.get(_UNMATCHED, ()))]
                yield Match(node, found, self, covered)


def _head(value: Any) -> tuple[object, list[Any]]:
    """What tells a value from others at a glance, and its parts."""
    if type(value) is _Capital or (type(value) is list and _Run in map(type, value)):
        return _ANY, []
    if type(value) is list:
        return len(value), value
    if not isinstance(value, ast.AST):
        return (type(value), value), []
    return _kind(value), [getattr(value, field, None) for field in value._fields if field not in _IGNORED]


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
            head, parts = _head(pending.pop())
            index = index._branches.setdefault(head, _Index())
            pending += reversed(parts)
        index._patterns.append(pattern)

    def find(self, node: ast.AST, facts: Facts) -> Iterator[_Pattern]:
        if isinstance(node, ast.stmt):
            if runs := self._branches.get((list, type(node))):
                yield from runs._patterns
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
            if head is ast.Name:
                parts = [facts.aliases.get(value.id, value.id)]
            if head in index._branches:
                for part in reversed(parts):
                    rest = part, rest
                paths.append((index._branches[head], rest))


class Patterns:
    """Rows, parsed when they are first needed: `golf minify` has no use for most."""

    def __init__(self, *rows: Row) -> None:
        self.rows = list(rows)

    @cached_property
    def _parsed(self) -> list[_Pattern]:
        return [_Pattern(row, rank) for rank, row in enumerate(self.rows)]

    @cached_property
    def _index(self) -> _Index:
        index = _Index()
        for pattern in self._parsed:
            index.add(pattern)
        return index

    @cached_property
    def roots(self) -> tuple[type[ast.AST], ...]:
        roots = [pattern.root for pattern in self._parsed]
        if ast.ListComp in roots or ast.GeneratorExp in roots:
            roots += [ast.ListComp, ast.GeneratorExp]
        return tuple(dict.fromkeys(roots))

    def add(self, row: Row) -> None:
        self._index.add(_Pattern(row, len(self.rows)))
        self.rows.append(row)

    def matches(self, node: ast.AST, facts: Facts) -> Iterator[Match]:
        """In the order of the rows."""
        for pattern in sorted(self._index.find(node, facts), key=lambda pattern: pattern.rank):
            yield from pattern.matches(node, facts)
