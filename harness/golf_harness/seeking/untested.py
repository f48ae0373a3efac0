"""The parts of a program that the inputs barely tell from their mutants."""

import ast
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..problem.input import Input
from ..running.probe import Gauge, Plan, Probe, walk
from ..running.screen import Screen
from ..running.work import Budget
from .mutants import Mutant, Mutants, is_literal, parts_of
from .pool import ENOUGH_INPUTS
from .subjects import Agrees, conditions

_MOST_EVALUATIONS = 100_000
_GAUGING_SLOWDOWN = 12
PLENTY_OF_INPUTS = 8 * ENOUGH_INPUTS
"""Where a problem has fewer, fewer are also enough to test a part."""
_PATTERN_READERS = ("compile", "findall", "finditer", "fullmatch", "match", "search", "split", "sub", "subn")
_FORMAT_READERS = ("len", "int", "float")
"""A length or a number read that never varies is the input's format, and no choice."""


class Untested(NamedTuple):
    node: ast.AST
    reason: str
    unseen: object = None
    """A value that would show what the part is for."""

    def __str__(self) -> str:
        first_line = ast.unparse(self.node).splitlines()[0]
        return f"`{first_line[:60]}{'...' if len(first_line) > 60 else ''}`, {self.reason}"


def _inputs(count: int) -> str:
    return {0: "no input", 1: "only 1 input"}.get(count, f"only {count} inputs")


class Coverage:
    """What each expression has held: for every input, its least and greatest value on each side of zero."""

    def __init__(self, tree: ast.Module, screen: Screen) -> None:
        self._nodes = [node for node in parts_of(tree) if isinstance(node, ast.expr)]
        self._conditions = {*conditions(tree)}
        gauges = {node: Gauge(number) for number, node in enumerate(self._nodes)}
        self._probe = Probe.gauging(screen, tree, gauges)
        self._held: dict[ast.AST, list[set[float]]] = defaultdict(list)
        self.inputs = 0

    def observe(self, item: Input) -> None:
        self.inputs += 1
        values: dict[int, set[float]] = defaultdict(set)
        trace = self._probe.run(item.text, 1, Plan(most_evaluations=_MOST_EVALUATIONS))
        for (number, sign), (_, least, greatest) in trace.gaps.items():
            values[number] |= {sign * least, sign * greatest} if sign else {0}
        for number, own in values.items():
            self._held[self._nodes[number]].append(own)

    def reaching(self, node: ast.AST) -> int:
        return len(self._held[node])

    def taking(self, node: ast.AST, outcome: bool) -> int:
        return sum(outcome in map(bool, values) for values in self._held[node])

    def usual(self, node: ast.AST) -> tuple[float, int]:
        """Its commonest value, and how many inputs gave another.

        What is no number is infinite, or 0 if empty.
        """
        held = self._held[node]
        value = max(counts := Counter(each for values in held for each in values), key=counts.get, default=0)  # type: ignore[arg-type]
        return value, sum(values != {value} for values in held)

    def varies(self, node: ast.AST) -> bool:
        value, others = self.usual(node)
        return bool(others) or (value == math.inf and any(isinstance(each, ast.Name) for each in walk(node)))

    def untaken(self) -> Iterator[tuple[ast.expr, bool]]:
        for node in self._nodes:
            if node in self._conditions and not is_literal(node) and self.reaching(node):
                yield from ((node, outcome) for outcome in (True, False) if not self.taking(node, outcome))


def _condition(node: ast.AST, coverage: Coverage, own: list[Mutant], enough: int) -> Untested | None:
    for outcome in (True, False):
        if (count := coverage.taking(node, outcome)) < enough:
            return Untested(node, f"which is {str(outcome).lower()} on {_inputs(count)}", outcome)
    # One that often goes both ways and never matters is superfluous. One that matters seldom is not.
    for mutant in own:
        if mutant.stuck_at is not None and 0 < len(mutant.killers) < enough:
            return Untested(node, f"which matters on {_inputs(len(mutant.killers))}", not mutant.stuck_at)
    return None


def _literal(node: ast.AST, own: list[Mutant]) -> Untested | None:
    """Each letter of a string must matter. For a number, a step to either side will do."""
    survivors = [mutant for mutant in own if not mutant.killers]
    if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
        return Untested(node, "which holds a letter that no input needs") if survivors else None
    if own and survivors == own:
        return Untested(
            node, "which no input tells from its neighbours", 3 if ast.unparse(node) == "2" else 2
        )
    return None


def _operands(node: ast.AST) -> list[ast.AST]:
    is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    owners = [*ast.iter_child_nodes(node.func)] if isinstance(node, ast.Call) and is_method else []
    return [*ast.iter_child_nodes(node), *owners]


def _value(node: ast.AST, coverage: Coverage, enough: int) -> Untested | None:
    if not isinstance(node, ast.BinOp | ast.Call | ast.Subscript):
        return None
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in _FORMAT_READERS:
        return None
    value, others = coverage.usual(node)
    if value < math.inf and others < enough and any(map(coverage.varies, _operands(node))):
        return Untested(node, f"whose value changes on {_inputs(others)}", int(value == 0))
    return None


def _declarations(tree: ast.Module) -> Iterator[ast.AST]:
    """Literals that only name or set up a type. No input could test them."""
    for node in walk(tree):
        match node:
            case ast.Call(ast.Name("namedtuple") | ast.Attribute(attr="namedtuple"), [name, *_]):
                yield name
            case ast.ClassDef(decorator_list=decorators):
                yield from (part for decorator in decorators for part in walk(decorator))


def _patterns(tree: ast.Module) -> Iterator[ast.AST]:
    for node in walk(tree):
        match node:
            case ast.Call(ast.Attribute(ast.Name("re"), name) | ast.Name(name), [pattern, *_]):
                if name in _PATTERN_READERS and is_literal(pattern):
                    yield pattern


def untested_parts(
    source: bytes, screen: Screen, tests: Sequence[tuple[Input, bytes]], agrees: Agrees, budget: Budget
) -> tuple[ast.Module, list[Untested]]:
    """With the tree that they are in. A part that the budget did not reach counts as untested."""
    enough = max(1, ENOUGH_INPUTS * min(len(tests), PLENTY_OF_INPUTS) // PLENTY_OF_INPUTS)
    mutants = Mutants(source, screen, agrees, enough)
    coverage, tested = Coverage(mutants.tree, screen), {*conditions(mutants.tree)}
    telling = [each for each in mutants.all if each.stuck_at is not None or is_literal(each.part)]
    for item, answer in budget.over(tests):
        before = screen.work.done
        coverage.observe(item)
        telling = [each for each in telling if len(each.killers) < (1 if each.stuck_at is None else enough)]
        mutants.meet(item, answer, telling)
        screen.work.add(len(telling) * (screen.work.done - before) / _GAUGING_SLOWDOWN)
    by_part: dict[ast.AST, list[Mutant]] = defaultdict(list)
    for mutant in mutants.all:
        by_part[mutant.part].append(mutant)
    found: list[Untested] = []
    parts = parts_of(mutants.tree)
    passed_over = {node.value for node in parts if isinstance(node, ast.Expr)}
    patterns = {*_patterns(mutants.tree)}
    settled = {*_declarations(mutants.tree)}
    for node in parts:
        first = getattr(node, "value", None) if isinstance(node, ast.stmt) else node
        if node in settled or first not in parts:
            continue
        part = None
        if coverage.reaching(first) < enough:
            part = Untested(node, f"which is reached by {_inputs(coverage.reaching(first))}")
        elif node in patterns:
            part = Untested(node, "a pattern, which has more near misses than inputs can test")
        elif is_literal(node):
            part = _literal(node, by_part[node])
        elif node in tested:
            part = _condition(node, coverage, by_part[node], enough)
        elif node not in passed_over:
            part = _value(node, coverage, enough)
        if part:
            found.append(part)
            settled.update(walk(node))
    return mutants.tree, found
