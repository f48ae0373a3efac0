"""Named conditions of rules. One about a capital holds in the rows that lack that capital."""

import ast
from collections.abc import Callable
from typing import Any

from ..analysis.facts import Facts
from ..analysis.flow import always_jumps
from .patterns import Match

Guard = Callable[[Match, Facts], object]


def holds(condition: Callable[[Any, Facts], object], *capitals: str) -> Guard:
    return lambda match, facts: all(condition(match[name], facts) for name in capitals if name in match.found)


def typed(**kinds: tuple[type, ...]) -> Guard:
    return lambda match, facts: all(
        facts.type_of(match[name]) in kinds[name] for name in kinds if name in match.found
    )


def pure(*capitals: str) -> Guard:
    return holds(lambda part, facts: facts.is_pure(part), *capitals)


def inert(*capitals: str) -> Guard:
    return holds(lambda part, facts: facts.is_inert(part), *capitals)


def jumps(capital: str) -> Guard:
    return holds(lambda block, facts: always_jumps(block), capital)


def swappable(first: str, *others: str) -> Guard:
    """The first may be evaluated before or after each of the others."""
    return lambda match, facts: all(
        facts.can_swap(match[first], match[name]) for name in others if name in match.found
    )


def is_test(match: Match, facts: Facts) -> bool:
    return facts.is_test(match.node)


def only_iterated(match: Match, facts: Facts) -> bool:
    return is_only_iterated(match.node, facts)


def no_hooks(match: Match, facts: Facts) -> bool:
    return not facts.has_hooks


def no_identity(match: Match, facts: Facts) -> bool:
    return not facts.sees_identity


def no_handlers(match: Match, facts: Facts) -> bool:
    return not facts.catches_errors


def is_only_iterated(node: ast.expr, facts: Facts) -> bool:
    """Any iterable with the same items would do."""
    match facts.parents[node]:
        case ast.For(iter=items) | ast.comprehension(iter=items):
            return items is node
        case ast.Starred() as star if isinstance(facts.parents[star], ast.Set):
            return facts.has_oracle or isinstance(
                node, ast.List | ast.Tuple
            )  # a set sizes its table by some sources
        case ast.Starred(ctx=ast.Load()) | ast.Assign([ast.Tuple()]):
            return not isinstance(getattr(node, "ctx", None), ast.Store)
        case ast.Call(ast.Attribute(ast.Constant(str()), "join"), [items]):
            return items is node
        case ast.Call(function, [items]) if items is node:
            return facts.is_builtin(function, "sum", "min", "max", "sorted", "any", "all", "enumerate")
    return False


def is_plain_iterable(node: ast.expr, facts: Facts) -> bool:
    """Asking it for its length, as `*` and `list` do, runs none of the program's code."""
    is_made_here = isinstance(node, ast.GeneratorExp) or facts.is_builtin(
        getattr(node, "func", node), "map", "zip"
    )
    return not facts.has_hooks or facts.type_of(node) is not None or is_made_here
