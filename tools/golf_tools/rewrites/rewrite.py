"""What a rewrite is, and the one way to register one. It proposes edits; its caller decides what to keep."""

import ast
import sys
from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from golf_harness.errors import abridged
from golf_harness.running.interpreters import Version

from ..analysis.facts import Facts
from ..syntax.trees import Edit
from .guards import Guard
from .patterns import Match, Patterns, Row

Proposals = Iterator[ast.AST | list[ast.stmt] | Edit]
"""Each is a replacement for the node in hand, or an edit of several nodes."""
NodeTypes = type[ast.AST] | tuple[type[ast.AST], ...]
Function = TypeVar("Function", bound=Callable[[Any, Facts], Iterable[Any]])

REGISTERED: list["Rewrite"] = []
FAILURES: Counter[str] = Counter()
"""Exceptions by rewrite. One must not cost a user the result, but any fails the tests."""


@dataclass(frozen=True, eq=False)
class Rewrite:
    summary: str
    """Names the step in reports."""
    module: str
    function: Callable[[Any, Facts], Iterable[Any]]
    on: NodeTypes | Patterns
    examples: list[tuple[str, str]] | None
    """Of a function: each a program, and one that is proposed for it. Those of rows are with the tests."""
    safe: bool = False
    """It keeps behaviour, unless the facts have an oracle. Any other needs one."""
    since: Version = (3, 0)
    """The first Python with the syntax that it writes."""
    late: bool = False
    """It hides what other rewrites look for, so it is best tried after them."""
    blind: bool = False
    """It is a guess at any node, and yields in random order, so that a search need take only a few."""
    fits: bool = False
    """It may be wrong on rare inputs, so it is for problems whose every input is known."""
    drops_import: bool = False
    """Its rows pay only when an import goes, so they are applied at all their places at once."""

    @property
    def kinds(self) -> NodeTypes:
        if self.drops_import:
            return ast.Module
        return self.on.roots if isinstance(self.on, Patterns) else self.on

    def _proposals(self, node: ast.AST, facts: Facts) -> Proposals:
        for subject in self.on.matches(node, facts) if isinstance(self.on, Patterns) else [node]:
            yield from self.function(subject, facts)

    def _everywhere(self, facts: Facts) -> Proposals:
        imports = facts.of_type((ast.Import, ast.ImportFrom))
        modules = [alias for line in facts.of_type(ast.Import) if line.names[1:] for alias in line.names]
        places = facts.of_type((ast.Call, ast.Subscript)) if imports else []
        offers: list[Any] = [edits for node in places if (edits := [*self._proposals(node, facts)])]
        for choice in range(max(map(len, offers), default=0)):
            edit = dict(ChainMap(*(edits[choice % len(edits)] for edits in offers)))
            yield from (edit | {each: []} for each in (*imports, *modules))

    def edits_at(self, node: ast.AST, facts: Facts) -> Iterator[Edit]:
        try:
            for proposal in self._everywhere(facts) if self.drops_import else self._proposals(node, facts):
                edit = proposal if isinstance(proposal, Mapping) else {node: proposal}
                if not any(map(facts.is_frozen, edit)):
                    yield edit
        except RecursionError:
            pass  # a tree too deep to look into is no fault of the rewrite's
        except Exception as error:
            FAILURES[f"{self.summary}: {abridged(repr(error), 100)}"] += 1

    def edits(self, facts: Facts) -> Iterator[Edit]:
        if facts.version >= self.since:
            for node in facts.of_type(self.kinds):
                yield from self.edits_at(node, facts)


def _all(guards: Guard | tuple[Guard, ...]) -> tuple[Guard, ...]:
    return guards if isinstance(guards, tuple) else (guards,)


def rule(
    summary: str,
    *rows: Row,
    when: Guard | tuple[Guard, ...] = (),
    safe_if: Guard | tuple[Guard, ...] = (),
    **traits: Any,
) -> None:
    """Registers a trick that patterns can say. The `traits` are those of `Rewrite`.

    It applies only `when` its guards hold. Those of `safe_if` make it safe, and an oracle replaces them.
    """

    def propose(match: Match, facts: Facts) -> Proposals:
        guards = _all(when) + (() if facts.has_oracle else _all(safe_if))
        if all(guard(match, facts) for guard in guards):
            yield from match.edits(facts)

    module = sys._getframe(1).f_globals["__name__"]
    traits.setdefault("safe", bool(safe_if))
    REGISTERED.append(Rewrite(summary, module, propose, Patterns(*rows), None, **traits))


def rewrite(*, on: NodeTypes | Patterns, **traits: Any) -> Callable[[Function], Function]:
    """Registers a generator of a node or a `Match`, and the facts. Its docstring is the summary."""

    def register(function: Function) -> Function:
        summary = (function.__doc__ or function.__name__).splitlines()[0].removesuffix(".")
        examples = vars(function).setdefault("examples", [])
        REGISTERED.append(Rewrite(summary, function.__module__, function, on, examples, **traits))
        return function

    return register


def example(before: str, after: str) -> Callable[[Function], Function]:
    """A program, and one that the rewrite proposes for it. The tests run every example."""

    def attach(function: Function) -> Function:
        vars(function).setdefault("examples", []).append((before, after))
        return function

    return attach
