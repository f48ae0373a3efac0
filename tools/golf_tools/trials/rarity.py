"""What too few inputs show: a branch that is seldom taken, or a value that seldom or never changes.

A search would fit such a part to the few inputs that reach it, so more are sought, and failing that the
part is left alone.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from golf_harness.running.deadline import Deadline
from golf_harness.running.interpreters import Version

from ..syntax.trees import apply, changed, children, walk
from .evidence import Evidence, Test
from .probe import Plan, Probe, watchable
from .screen import Screen

ENOUGH_INPUTS = 5
_MOST_VALUES = 4
"""A sub-expression that has shown so many plainly varies."""
_SMALL_NUMBERS = range(30)


class Rare(NamedTuple):
    node: ast.AST
    """An expression, or a loop, a handler or a case whose body must be entered."""
    outcome: object
    """The value that is seldom or never seen."""
    inputs: int

    def __str__(self) -> str:
        first_line = ast.unparse(self.node).splitlines()[0][:60]
        if not isinstance(self.node, ast.expr):
            return f"the body of `{first_line}`"
        return f"`{first_line}` being {str(self.outcome).lower()}"


def _atoms(test: ast.expr) -> Iterator[ast.expr]:
    match test:
        case ast.BoolOp(values=values):
            for value in values:
                yield from _atoms(value)
        case ast.UnaryOp(ast.Not(), operand):
            yield from _atoms(operand)
        case ast.Constant() | ast.Compare(ast.Name("__name__")):
            pass
        case _:
            yield test


def _conditions(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.match_case(guard=ast.expr() as test):
            return [test]
        case ast.comprehension(ifs=tests):
            return tests
        case ast.BoolOp(values=values):
            return values[:-1]
        case ast.Compare() | ast.UnaryOp(ast.Not()):
            return [node]
    return []


def _can_hide_a_choice(node: ast.expr) -> bool:
    """A length that never varies is the input's format, and no choice."""
    is_length = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("len", "range", "print")
    return isinstance(node, ast.BinOp | ast.Call | ast.Subscript) and not is_length


class Coverage:
    def __init__(self, screen: Screen, tree: ast.Module, version: Version) -> None:
        # An assertion says what valid inputs are like, so none should take its other branch.
        asserted = set(walk(*(node for node in walk(tree) if isinstance(node, ast.Assert))))
        nodes, usable = [node for node in walk(tree) if node not in asserted], set(watchable(tree))
        self._truths = {atom for node in nodes for test in _conditions(node) for atom in _atoms(test)}
        blocks = [node for node in nodes if isinstance(node, ast.For | ast.ExceptHandler | ast.match_case)]
        choices = {node for node in usable - self._truths - asserted if _can_hide_a_choice(node)}
        operands = {part for node in choices for part in children(node) if part in usable} - self._truths
        self._nodes = [node for node in nodes if node in self._truths | choices | operands] + blocks
        self._choices = choices
        self._screen, self.runs = screen, 0
        self._takers: dict[ast.AST, dict[str, list[Test]]] = defaultdict(lambda: defaultdict(list))
        marks = {node: Probe.site(number, ast.Constant(True)) for number, node in enumerate(self._nodes)}
        edit: dict[ast.AST, ast.AST] = {}
        for number, node in enumerate(self._nodes):
            if isinstance(node, ast.expr):
                edit[node] = Probe.site(number, node, is_truth=node in self._truths)
            else:
                edit[node] = changed(node, body=[ast.Expr(marks[node]), *getattr(node, "body", ())])
        self._probe = Probe.of(screen, apply(tree, edit), version)

    def observe(self, tests: Iterable[Test], seconds: float) -> None:
        for test in tests:
            self.runs += 1
            for (site, _), value in self._probe.run(
                test.text, seconds, Plan(most_each=_MOST_VALUES, longest=40)
            ).rows:
                values = self._takers[self._nodes[site]]
                if len(values) < _MOST_VALUES or value in values:
                    values[value].append(test)

    def _count(self, node: ast.AST, value: str) -> int:
        """An input that differs from another only in its layout does not count."""
        return len({test.item.usual for test in self._takers[node].get(value, ())})

    def _rare_at(self, node: ast.AST) -> Iterator[Rare]:
        values = self._takers[node]
        if node in self._truths or not isinstance(node, ast.expr):
            outcomes = (True, False) if node in self._truths else (True,)
            yield from (Rare(node, outcome, self._count(node, str(outcome))) for outcome in outcomes)
        elif (
            node in self._choices
            and 0 < len(values) < _MOST_VALUES
            and not any(value[0] in "<N" for value in values)
        ):
            usual, *seldom = sorted(values, key=lambda value: -len(values[value]))
            has_varying_operand = any(len(self._takers[part]) >= _MOST_VALUES for part in children(node))
            if seldom and self._count(node, usual) > 20 * ENOUGH_INPUTS:
                yield Rare(node, seldom[0], sum(self._count(node, value) for value in seldom))
            elif not seldom and has_varying_operand:
                yield Rare(node, int(usual in ("0", "False")), 0)

    @property
    def rare(self) -> list[Rare]:
        return [each for node in self._nodes for each in self._rare_at(node) if each.inputs < ENOUGH_INPUTS]

    def witnesses(self) -> list[Test]:
        """The smallest inputs that take each branch, rarest branch first."""
        groups = [
            tests
            for values in self._takers.values()
            if len(values) < _MOST_VALUES
            for tests in values.values()
        ]
        chosen = (
            test
            for tests in sorted(groups, key=len)
            for test in sorted(tests, key=lambda each: len(each.text))[:2]
        )
        return list(dict.fromkeys(chosen))

    def seek(self, evidence: Evidence, deadline: Deadline) -> list[Test]:
        """Observes ever more inputs while anything is rare, and returns them."""
        seen: list[Test] = []
        for tests in _ever_more_tests(evidence, deadline):
            seen += tests
            self.observe(
                Deadline.after(max(0.5, deadline.left)).over(tests), 3 * evidence.judge.problem.config.time
            )
            if not self.rare:
                break
        return seen


def _ever_more_tests(evidence: Evidence, deadline: Deadline) -> Iterator[list[Test]]:
    inputs = evidence.judge.inputs
    yield evidence.first
    yield evidence.answered(inputs.stress + inputs.featuring_known_constants)
    yield evidence.draw(300, deadline.share(0.4))
    yield evidence.draw(
        300, deadline.share(0.4), _SMALL_NUMBERS
    )  # coincidences are common among small numbers
    while not (deadline.has_passed or evidence.is_dry):
        yield evidence.draw(500, deadline)
