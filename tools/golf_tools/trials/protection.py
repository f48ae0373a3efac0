"""Keeping the parts that `rarity` has found, since no test would miss them.

The guard, the body and the statements that feed them stay as they are, in their order. Where the guard is
an expression, a program must also act as the start does when the guard is forced the other way: that holds
the branch in its place.
"""

import ast
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeGuard

from golf_harness.problem.input import Input
from golf_harness.running.interpreters import Version

from ..analysis.scopes import Scopes, Variable
from ..syntax.printer import expression_source, to_source
from ..syntax.trees import apply, children, parents_of, same, walk
from .evidence import Test
from .probe import Plan, Probe
from .rarity import Rare
from .tester import Tester

FORCED_INPUTS = 6


def _headers(node: ast.AST) -> list[ast.AST]:
    """All of a simple statement. Of a compound one, what is not in its blocks."""
    if not hasattr(node, "body") and not isinstance(node, ast.Match):
        return [node]
    return [c for c in children(node) if not isinstance(c, ast.stmt | ast.ExceptHandler | ast.match_case)]


class _Slicer:
    def __init__(self, tree: ast.Module) -> None:
        self.parents = parents_of(tree)
        self.scopes = Scopes(tree)
        self.kept: set[ast.AST] = set()
        self.variables: set[Variable] = set()

    def statement_of(self, node: ast.AST) -> ast.AST:
        while not isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
            node = self.parents[node]
        return node

    def keep_branch(self, branch: Rare, *, with_feeders: bool) -> None:
        statement = self.statement_of(branch.node)
        parts = _headers(statement)
        if isinstance(statement, ast.ExceptHandler):
            parts += getattr(self.parents[statement], "body", [])
        if statement is branch.node:
            parts += getattr(statement, "body", [])
        elif isinstance(statement, ast.If | ast.While):
            is_negated, node = False, branch.node
            while node is not statement:
                node = self.parents[node]
                is_negated ^= isinstance(node, ast.UnaryOp)
            parts += statement.body if branch.outcome != is_negated else statement.orelse
        if with_feeders:
            self.keep(statement, parts)
        else:
            self.kept.update(parts)

    def keep(self, statement: ast.AST, parts: list[ast.AST]) -> None:
        pending = [(statement, parts)]
        seen = {statement}
        while pending:
            statement, parts = pending.pop()
            self.kept.update(parts)
            for feeder in self._feeders(statement, parts):
                if feeder not in seen and not isinstance(feeder, ast.Module):
                    seen.add(feeder)
                    pending.append((feeder, _headers(feeder)))

    def _feeders(self, statement: ast.AST, parts: list[ast.AST]) -> Iterator[ast.AST]:
        yield self.parents[statement]
        if isinstance(statement, ast.FunctionDef) and (own := self.scopes.variable_of.get(statement)):
            yield from map(self.statement_of, own.reads)  # the calls, which feed the parameters
        for node in walk(*parts):
            variable = self.scopes.variable_of.get(node)
            if variable is None or variable in self.variables or not variable.writes:
                continue
            self.variables.add(variable)
            for write in variable.writes:
                yield self.statement_of(write)
                if isinstance(write, ast.FunctionDef | ast.ClassDef):
                    yield from (inner for inner in walk(write) if isinstance(inner, ast.stmt))
            yield from (self.statement_of(read) for read in variable.reads if self._may_change(read))

    def _may_change(self, read: ast.AST) -> bool:
        """Whether this use of a value may alter it: `a[i]=x`, `a.append(x)`, `heappush(a,x)`."""
        while isinstance(parent := self.parents[read], ast.Subscript) and parent.value is read:
            if not isinstance(parent.ctx, ast.Load):
                return True
            read = parent
        if isinstance(parent, ast.Call) and isinstance(self.parents[parent], ast.Expr):
            return not (isinstance(parent.func, ast.Name) and parent.func.id == "print")
        return isinstance(parent, ast.Attribute)


@dataclass(frozen=True)
class Protection:
    pieces: tuple[ast.AST, ...] = ()
    order: tuple[int, ...] = ()
    """Each place in the start that looks like a piece, by that piece's index."""
    writes: tuple[tuple[str, int], ...] = ()
    """How often the start assigns to each name that feeds a branch. More would be a new feeder."""
    guards: tuple[Rare, ...] = ()
    texts: tuple[bytes, ...] = ()
    """What a variant must plainly hold, which is quick to see."""

    def __bool__(self) -> bool:
        return bool(self.pieces)

    def allows(self, tree: ast.Module) -> bool:
        nodes = walk(tree)
        assigned = _assigned(nodes)
        has_new_feeder = any(assigned.count(name) > count for name, count in self.writes)
        return not has_new_feeder and _places(self.pieces, nodes) == self.order


class ForcedGuards:
    """What the start prints when each guard goes, the first time, the way that no input takes."""

    def __init__(self, protection: Protection, start: ast.Module, version: Version, tester: Tester) -> None:
        self.protection, self._version, self._tester = protection, version, tester
        tests = tester.tests[:FORCED_INPUTS]
        self._wanted = {guard: self._outcomes(start, guard, tests) for guard in protection.guards}

    def _outcomes(self, tree: ast.Module, guard: Rare, tests: Iterable[Test]) -> dict[Test, object]:
        edit = {node: Probe.site(0, node) for node in walk(tree) if _is_read_of(node, guard.node)}
        probe, plan = (
            Probe.of(self._tester.screen, apply(tree, edit), self._version),
            Plan({(0, ()): guard.outcome}, most_each=1, longest=1),
        )
        runs = ((test, probe.run(test.text, 0.1, plan).outcome) for test in tests)
        pieces = self._tester.comparison.rule(Input(b"")).pieces
        return {test: (pieces(run.stdout), run.crashed) for test, run in runs if run.seconds < math.inf}

    def hold_in(self, tree: ast.Module) -> bool:
        """And whether the protection allows it."""
        outcomes = (self._outcomes(tree, guard, wanted) == wanted for guard, wanted in self._wanted.items())
        return self.protection.allows(tree) and all(outcomes)


def _is_read_of(node: ast.AST, guard: ast.AST) -> TypeGuard[ast.expr]:
    return same(node, guard) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _assigned(nodes: list[ast.AST]) -> list[str]:
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _places(pieces: Sequence[ast.AST], nodes: list[ast.AST]) -> tuple[int, ...]:
    kinds = {type(piece) for piece in pieces}
    candidates = (node for node in nodes if type(node) in kinds)
    return tuple(i for node in candidates for i, piece in enumerate(pieces) if same(node, piece))


def protect(tree: ast.Module, rare: Sequence[Rare], version: Version) -> Protection:
    """A part that a few inputs reach has too few to test itself, but enough for what feeds it."""
    slicer = _Slicer(tree)
    for branch in rare:
        slicer.keep_branch(branch, with_feeders=not branch.inputs)
    nodes = walk(tree)
    pieces = tuple(node for node in nodes if node in slicer.kept)
    assigned = _assigned(nodes)
    writes = tuple((name, assigned.count(name)) for name in {variable.name for variable in slicer.variables})
    guards = tuple(branch for branch in rare if not branch.inputs and isinstance(branch.node, ast.expr))
    values = (getattr(piece, "value", piece) if isinstance(piece, ast.stmt) else piece for piece in pieces)
    texts = (expression_source(value, version).encode() for value in values if isinstance(value, ast.expr))
    whole = to_source(tree, version).encode()
    return Protection(
        pieces, _places(pieces, nodes), writes, guards, tuple(text for text in texts if text in whole)
    )
