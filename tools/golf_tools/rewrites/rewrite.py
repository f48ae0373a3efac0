"""What a rewrite is, and the one way to register one. It proposes edits; its caller decides what to keep."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from golf_harness.running.interpreters import Version

from ..analysis.facts import Facts
from ..syntax.trees import Edit
from .patterns import Patterns

Proposals = Iterator[ast.AST | list[ast.stmt] | Edit]
"""Each is a replacement for the node in hand, or an edit of several nodes."""
NodeTypes = type[ast.AST] | tuple[type[ast.AST], ...]
Function = TypeVar("Function", bound=Callable[[Any, Facts], Iterable[Any]])

REGISTERED: list["Rewrite"] = []
FAILURES: Counter[str] = Counter()
"""Exceptions by rewrite. One must not cost a user the result, but any fails the tests."""


@dataclass(frozen=True, eq=False)
class Rewrite:
    function: Callable[[Any, Facts], Iterable[Any]]
    on: NodeTypes | Patterns
    safe: bool
    since: Version
    late: bool
    blind: bool
    fits: bool = False

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def summary(self) -> str:
        return (self.function.__doc__ or self.name).splitlines()[0].removesuffix(".")

    @property
    def examples(self) -> list[tuple[str, str]]:
        return getattr(self.function, "examples", [])

    @property
    def kinds(self) -> NodeTypes:
        return self.on.roots if isinstance(self.on, Patterns) else self.on

    def edits_at(self, node: ast.AST, facts: Facts) -> Iterator[Edit]:
        try:
            for subject in self.on.matches(node, facts) if isinstance(self.on, Patterns) else [node]:
                for proposal in self.function(subject, facts):
                    edit = proposal if isinstance(proposal, Mapping) else {node: proposal}
                    if not any(map(facts.is_frozen, edit)):
                        yield edit
        except RecursionError:
            pass  # a tree too deep to look into is no fault of the rewrite's
        except Exception as error:
            FAILURES[f"{self.name}: {error!r:.100}"] += 1

    def edits(self, facts: Facts) -> Iterator[Edit]:
        for node in facts.of_type(self.kinds) if facts.version >= self.since else ():
            yield from self.edits_at(node, facts)


def rewrite(
    *,
    on: NodeTypes | Patterns,
    safe: bool = False,
    since: Version = (3, 0),
    late: bool = False,
    blind: bool = False,
    fits: bool = False,
) -> Callable[[Function], Function]:
    """Registers a generator of a node, or a pattern's `Match`, and the facts. Its docstring names the step.

    safe: it keeps behaviour, unless the facts are bold. Any other needs the oracle.
    since: the first Python with the syntax that it writes.
    late: it hides what other rewrites look for, so it is best tried after them.
    blind: it is a guess at any node, and yields in random order, so that a search need take only a few.
    fits: it may be wrong on rare inputs, so it is for problems whose every input is known.
    """

    def register(function: Function) -> Function:
        REGISTERED.append(Rewrite(function, on, safe, since, late, blind, fits))
        return function

    return register


def example(before: str, after: str) -> Callable[[Function], Function]:
    """A program, and one that the rewrite proposes for it. The tests run every example."""

    def attach(function: Function) -> Function:
        vars(function).setdefault("examples", []).append((before, after))
        return function

    return attach
