"""Keeping the parts of a program that no input tests, since no test would miss them.

A variant must still have each such part, show it the same values, and act as the start does when the part is
forced to the value that no input gives it. So the part stays in its place, and all around it is free.
"""

import ast
import math
from collections.abc import Callable, Sequence

from golf_harness.running.interpreters import Version
from golf_harness.running.probe import Plan, Probe, watchable
from golf_harness.running.screen import Screen
from golf_harness.seeking.subjects import tree_of
from golf_harness.seeking.untested import Untested

from ..syntax.printer import expression_source, to_source
from ..syntax.trees import parents_of, same, walk

_INPUTS = 4
_BYTES_PROBED_IN_A_UNIT = 4
_STATES, _LONGEST_VALUE, _SECONDS = 3, 60, 0.2
_SHORT_LITERAL = 2
"""One of so few characters may stand anywhere, so it is known only by what is around it."""


def _recognisable(part: Untested, tree: ast.Module) -> ast.AST:
    node, parents = part.node, parents_of(tree)
    if len(ast.unparse(node)) > _SHORT_LITERAL or any(isinstance(each, ast.Name) for each in walk(node)):
        return node
    around = parents[node]
    is_whole = isinstance(around, ast.expr | ast.keyword | ast.Assign | ast.AugAssign | ast.Return)
    return around if is_whole else node


class Holds:
    def __init__(
        self,
        tree: ast.Module,
        parts: Sequence[Untested],
        version: Version,
        screen: Screen,
        inputs: Sequence[bytes],
        pieces: Callable[[bytes], object],
    ) -> None:
        """`pieces` gives what counts of an output."""
        self._parts, self._screen, self._inputs, self._pieces = parts, screen, inputs[:_INPUTS], pieces
        self._anchors = [_recognisable(part, tree) for part in parts]
        whole = to_source(tree, version).encode()
        held = (each for each in self._anchors if isinstance(each, ast.expr))
        self.texts = [text for each in held if (text := expression_source(each, version).encode()) in whole]
        """What a variant must plainly hold, which is quick to see."""
        places = self._places(tree)
        self._counts = [*map(len, places)]
        self._states = self._seen(tree, places, _STATES)
        self._effects = self._forced(tree, places)

    def _places(self, tree: ast.Module) -> list[list[ast.AST]]:
        """For each part, the nodes of a tree that look like it."""
        nodes = walk(tree)
        return [
            [
                inner
                for node in nodes
                if same(node, anchor)
                for own, inner in zip(walk(anchor), walk(node), strict=True)
                if own is part.node
            ]
            for part, anchor in zip(self._parts, self._anchors, strict=True)
        ]

    @staticmethod
    def _sites(tree: ast.Module, places: list[list[ast.AST]]) -> dict[ast.expr, int]:
        usable = {*watchable(tree)}
        return {node: at for at, own in enumerate(places) for node in own if node in usable}

    def _seen(self, tree: ast.Module, places: list[list[ast.AST]], most: int) -> set[object]:
        """What the variables of each part hold there."""
        sites = self._sites(tree, places)
        names = {
            node: sorted({each.id for each in walk(node) if isinstance(each, ast.Name)}) for node in sites
        }
        probe, parts, seen = Probe.at(self._screen, tree, names), [*sites.values()], set[object]()
        if any(names.values()):
            for text in self._inputs:
                rows = probe.run(text, _SECONDS, Plan(most_each=most, longest=_LONGEST_VALUE)).rows
                seen.update((text, parts[site], state) for (site, state), _ in rows if state)
        return seen

    def _forced(self, tree: ast.Module, places: list[list[ast.AST]]) -> list[object]:
        sites = self._sites(tree, places)
        probe, effects = Probe.at(self._screen, tree, dict.fromkeys(sites, ())), list[object]()
        for at, part in enumerate(self._parts):
            forced = {(site, ()): part.unseen for site, own in enumerate(sites.values()) if own == at}
            if part.unseen is not None:
                for text in self._inputs:
                    run = probe.run(text, _SECONDS, Plan(forced, most_each=1, longest=1)).outcome
                    effects.append(
                        None if run.crashed or run.seconds == math.inf else self._pieces(run.stdout)
                    )
        return effects

    def are_in(self, source: bytes) -> bool:
        if not (tree := tree_of(source)):
            return False
        return all(len(own) >= count for own, count in zip(self._places(tree), self._counts, strict=True))

    def are_broken_by(self, source: bytes) -> bool:
        """Whether a held part has lost its place. That takes runs to see, so it waits for an audit."""
        if not (tree := tree_of(source)):
            return True
        self._screen.work.add(len(source) / _BYTES_PROBED_IN_A_UNIT)
        places = self._places(tree)
        try:
            acts_alike = self._forced(tree, places) == self._effects
            return not (acts_alike and self._states <= self._seen(tree, places, 10 * _STATES))
        except (ValueError, RecursionError):  # the probe cannot spell it
            return True
