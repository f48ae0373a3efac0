"""Dropping a test that follows from the tests before it, as in the last `elif` of a chain."""

import ast
import itertools
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ...analysis.facts import Facts
from ...analysis.flow import always_jumps
from ...analysis.kinds import INTEGERS
from ...syntax.trees import changed, integer
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite

_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
}  # fmt: skip
_MOST_WORLDS = 20_000
Known = tuple[ast.expr, bool]
"""A test, with the outcome that it is known to have had."""
World = dict[str, Any]
"""A value for each term, by its text."""


class _Logic:
    """Decides what follows by trying every way in which the terms can be ordered among the constants.

    A term is an integer whose inside is not looked at. Any other test is only true or false.
    """

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._terms: dict[str, ast.expr] = {}
        self._atoms: set[str] = set()
        self._constants = {0}

    def _is_term(self, node: ast.expr) -> bool:
        return self._facts.type_of(node) in INTEGERS

    def _number(self, node: ast.expr) -> Callable[[World], int]:
        if (value := integer(node)) is not None:
            self._constants.add(value)
            return lambda world: value
        self._terms[text := ast.unparse(node)] = node
        return operator.itemgetter(text)

    def truth(self, test: ast.expr) -> Callable[[World], bool]:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                inner = self.truth(operand)
                return lambda world: not inner(world)
            case ast.BoolOp(op, values):
                parts, join = [*map(self.truth, values)], all if isinstance(op, ast.And) else any
                return lambda world: join(part(world) for part in parts)
            case ast.Compare(left, ops, rest) if {*map(type, ops)} <= {*_COMPARISONS} and all(
                map(self._is_term, [left, *rest])
            ):
                sides = itertools.pairwise(map(self._number, [left, *rest]))
                links = [(_COMPARISONS[type(op)], *pair) for op, pair in zip(ops, sides, strict=True)]
                return lambda world: all(holds(one(world), other(world)) for holds, one, other in links)
            case ast.Compare(ops=[ast.NotEq() | ast.NotIn() | ast.IsNot() as op]):
                return self.truth(ast.UnaryOp(ast.Not(), changed(test, ops=[t.OPPOSITE[type(op)]()])))
            case _ if self._is_term(test):
                number = self._number(test)
                return lambda world: number(world) != 0
        self._atoms.add(text := f"bool({ast.unparse(test)})")
        return operator.itemgetter(text)

    def worlds(self) -> Iterator[World] | None:
        """None where there are too many."""
        # Around each constant there is room for all the free terms to differ, in any order.
        moduli = {text: _modulus(node) for text, node in self._terms.items()}
        reach = sum(modulus is None for modulus in moduli.values())
        near = sorted({each + step for each in self._constants for step in range(-reach, reach + 1)})
        if reach:
            top = max((modulus for modulus in moduli.values() if modulus), default=0)
            near = sorted({*near, *range(-reach, top + reach)})
        domains: dict[str, Sequence[object]] = {
            text: range(size) if size else near for text, size in moduli.items()
        }
        domains |= dict.fromkeys(self._atoms, (False, True))
        if math.prod(map(len, domains.values())) > _MOST_WORLDS:
            return None
        return (dict(zip(domains, values, strict=True)) for values in itertools.product(*domains.values()))


def _modulus(node: ast.expr) -> int | None:
    match node:
        case ast.BinOp(_, ast.Mod(), ast.Constant(int(size))) if 0 < size <= 12:
            return size
    return None


def _follows(test: ast.expr, outcome: bool, known: Sequence[Known], facts: Facts) -> bool:
    logic = _Logic(facts)
    premises, claim = [(logic.truth(each), had) for each, had in known], logic.truth(test)
    worlds = logic.worlds()
    return worlds is not None and all(
        claim(world) == outcome for world in worlds if all(holds(world) == had for holds, had in premises)
    )


def _failed_before(node: ast.If, facts: Facts) -> Iterator[ast.expr]:
    """The tests that have just failed wherever this one is reached, with nothing run in between."""
    while True:
        parent = facts.parents[node]
        block = next(each for _, each in ast.iter_fields(parent) if isinstance(each, list) and node in each)
        before = block[block.index(node) - 1] if block[0] is not node else None
        if isinstance(before, ast.If) and not before.orelse and always_jumps(before.body):
            node = before
        elif before is None and isinstance(parent, ast.If) and block is parent.orelse:
            node = parent
        else:
            return
        if not facts.is_pure(node.test):
            return
        yield node.test


def _cannot_fail(test: ast.expr, known: Sequence[Known], facts: Facts) -> bool:
    """Each operand is harmless, or was the first thing that an earlier test worked out."""
    met = [each.left for each, _ in known if isinstance(each, ast.Compare)]
    met += (each.comparators[0] for each, _ in known if isinstance(each, ast.Compare))
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return _cannot_fail(operand, known, facts)
        case ast.BoolOp(values=values):
            return all(_cannot_fail(each, known, facts) for each in values)
        case ast.Compare(left, _, rest):
            sides = [left, *rest]
            return all(facts.is_inert(side) or any(t.same(side, each) for each in met) for side in sides)
    return facts.is_inert(test) or any(t.same(test, each) for each, _ in known)


@example("a=int(input())\nif a<5:f()\nelif a>=5:g()", "a=int(input())\nif a<5:f()\nelse:g()")
@example("a=int(input())\nif a<5:f()\nelif 5<=a<9:g()", "a=int(input())\nif a<5:f()\nelif a<9:g()")
@rewrite(on=ast.If, safe=True)
def drop_implied_test(node: ast.If, facts: Facts) -> Proposals:
    """Drop a test that follows from those before it."""
    known: list[Known] = [(test, False) for test in _failed_before(node, facts)]
    if not known or facts.has_hooks or not facts.is_pure(node.test):
        return
    test = node.test
    if not node.orelse and _follows(test, True, known, facts) and _cannot_fail(test, known, facts):
        yield node.body
    if isinstance(test, ast.BoolOp):
        # The parts before it have had the one outcome that lets the test go on.
        goes_on = isinstance(test.op, ast.And)
        for at, part in enumerate(test.values):
            given = known + [(earlier, goes_on) for earlier in test.values[:at]]
            if _follows(part, goes_on, given, facts) and _cannot_fail(part, given, facts):
                rest = [*test.values[:at], *test.values[at + 1 :]]
                yield {test: changed(test, values=rest) if rest[1:] else rest[0]}
    elif isinstance(test, ast.Compare) and len(test.ops) == 2:
        first = ast.Compare(test.left, test.ops[:1], test.comparators[:1])
        second = ast.Compare(test.comparators[0], test.ops[1:], test.comparators[1:])
        for dropped, kept in ((first, second), (second, first)):
            if _follows(dropped, True, known, facts) and _cannot_fail(dropped, known, facts):
                yield {test: kept}
