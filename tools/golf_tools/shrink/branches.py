"""Which ways each condition of a program has gone, and on which inputs."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from golf_harness.running.interpreters import Version
from golf_harness.running.syntax import parse_quietly

from ..syntax.printer import to_source
from ..syntax.trees import apply, changed, load, walk
from ..trials.pool import Test
from ..trials.screen import Screen

_RECORDER = """
_golf_seen = __builtins__._golf_out = set()
def _golf_truth(number, value):
    _golf_seen.add((number, bool(value)))
    return value
"""


class Branch(NamedTuple):
    node: ast.AST
    """A condition, a loop that must be entered, a handler or a case."""
    outcome: bool

    def __str__(self) -> str:
        first_line = ast.unparse(self.node).splitlines()[0][:60]
        if isinstance(self.node, ast.expr):
            return f"`{first_line}` being {str(self.outcome).lower()}"
        return f"the body of `{first_line}`"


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
    return []


def find_branches(tree: ast.Module) -> list[Branch]:
    nodes = walk(tree)
    # An assertion says what valid inputs are like, so none should take its other branch.
    asserted = set(walk(*(node for node in nodes if isinstance(node, ast.Assert))))
    branches = []
    for node in nodes:
        if node not in asserted:
            atoms = [atom for test in _conditions(node) for atom in _atoms(test)]
            branches += [Branch(atom, outcome) for atom in atoms for outcome in (True, False)]
        if isinstance(node, ast.For | ast.ExceptHandler | ast.match_case):
            branches.append(Branch(node, True))
    return list(dict.fromkeys(branches))


def probe(function: str, *arguments: ast.expr | int) -> ast.Call:
    values = [ast.Constant(value) if isinstance(value, int) else value for value in arguments]
    return ast.Call(load(function), values, [])


def with_prelude(tree: ast.Module, prelude: str, version: Version) -> bytes:
    futures = [s for s in tree.body if isinstance(s, ast.ImportFrom) and s.module == "__future__"]
    body = futures + parse_quietly(prelude).body + [s for s in tree.body if s not in futures]
    return to_source(changed(tree, body=body), version).encode()


class Coverage:
    def __init__(self, tree: ast.Module, version: Version) -> None:
        self.takers: dict[Branch, list[Test]] = {branch: [] for branch in find_branches(tree)}
        self.runs = 0
        self._nodes = list(dict.fromkeys(branch.node for branch in self.takers))
        edit: dict[ast.AST, ast.AST] = {}
        for number, node in enumerate(self._nodes):
            if isinstance(node, ast.For | ast.ExceptHandler | ast.match_case):
                edit[node] = changed(node, body=[ast.Expr(probe("_golf_truth", number, 1)), *node.body])
            elif isinstance(node, ast.expr):
                edit[node] = probe("_golf_truth", number, node)
        self._source = with_prelude(apply(tree, edit), _RECORDER, version)

    def observe(self, screen: Screen, tests: Iterable[Test], seconds: float) -> None:
        for test in tests:
            self.runs += 1
            for number, outcome in screen.run(self._source, test.text, seconds).observed or ():
                self.takers[Branch(self._nodes[number], outcome)].append(test)

    def taken_by_fewer_than(self, count: int) -> list[Branch]:
        """An input that differs from another only in its layout does not count."""
        return [
            branch
            for branch, tests in self.takers.items()
            if len({test.item.plain or test.text for test in tests}) < count
        ]

    def witnesses(self, each: int) -> list[Test]:
        """The smallest inputs that take each branch, rarest branch first."""
        rarest_first = sorted(self.takers.values(), key=len)
        chosen = (test for tests in rarest_first for test in sorted(tests, key=lambda t: len(t.text))[:each])
        return list(dict.fromkeys(chosen))
