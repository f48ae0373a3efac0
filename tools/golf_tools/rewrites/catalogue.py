"""The register of rewrites. A rewrite proposes edits; whoever calls it decides which to keep."""

import ast
import importlib
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from ..analysis.facts import Facts
from ..syntax.expression_printer import Version
from ..syntax.trees import Edit, apply
from .patterns import Bindings, Template

__all__ = ["CATALOGUE", "Edit", "Facts", "Proposals", "Rewrite", "apply", "edits", "rewrite", "templates"]

Proposals = Iterator[ast.AST | list[ast.stmt] | Edit]
"""Each is a replacement for the node in hand, or an edit of several nodes."""
Function = TypeVar("Function", bound=Callable[[Any, Facts], Iterable[Any]])
NodeTypes = type[ast.AST] | tuple[type[ast.AST], ...]
Guard = Callable[[Bindings, Facts], object]


@dataclass(frozen=True)
class Rewrite:
    name: str
    summary: str
    on: NodeTypes
    safe: bool
    """Keeps the program's behaviour, unless the facts are bold. Any other needs the oracle."""
    since: Version
    propose: Callable[[Any, Facts], Iterable[Any]]
    late: bool = False
    """Hides what other rewrites look for, so it is best tried after them."""


CATALOGUE: list[Rewrite] = []


def rewrite(
    *, on: NodeTypes, safe: bool, since: Version = (3, 0), late: bool = False
) -> Callable[[Function], Function]:
    """Registers a function of a node and the facts. Its docstring's first line names it in reports."""

    def register(function: Function) -> Function:
        summary = (function.__doc__ or function.__name__).strip().splitlines()[0].removesuffix(".")
        CATALOGUE.append(Rewrite(function.__name__, summary, on, safe, since, function, late))
        return function

    return register


def templates(
    name: str,
    pairs: Iterable[tuple[str, str]],
    *,
    safe: bool = False,
    since: Version = (3, 0),
    when: Guard | None = None,
) -> None:
    """Registers before and after patterns as one rewrite; `patterns` describes their language.

    `when` gets what each capital matched, and the whole match as "node".
    """
    by_type: dict[type[ast.AST], list[Template]] = {}
    for before, after in pairs:
        template = Template(before, after)
        by_type.setdefault(template.root, []).append(template)

    def propose(node: ast.AST, facts: Facts) -> Iterator[Edit]:
        for root, group in by_type.items():
            for template in group if isinstance(node, root) else ():
                found = template.match(node, facts)
                if found is None or (when and not when(found, facts)):
                    continue
                if not safe or facts.bold or all(facts.means_builtin(n, node) for n in template.names):
                    yield template.edit(found)

    CATALOGUE.append(Rewrite(name, name.replace("_", " "), tuple(by_type), safe, since, propose))


def edits(rewrite: Rewrite, facts: Facts) -> Iterator[Edit]:
    if facts.version < rewrite.since:
        return
    for node in facts.of_type(rewrite.on):
        for proposal in rewrite.propose(node, facts):
            yield proposal if isinstance(proposal, Mapping) else {node: proposal}


def _register_every_family() -> None:
    package = importlib.import_module(__name__.rpartition(".")[0])
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)


_register_every_family()
