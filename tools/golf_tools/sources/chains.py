"""Every offer of every trick, and then several in a row at one place, where only the last saves anything."""

import ast
import heapq
import itertools
import zlib
from collections.abc import Container, Iterator
from typing import NamedTuple

from ..rewrites.rewrite import Rewrite
from ..syntax.splicing import difference
from ..trials.pace import BRISK
from .program import BYTES_PARSED_IN_A_UNIT, Program
from .rules import Rules
from .source import Role, Variants

_LARGEST_COST, _MATCHING_WORK = 40, 20
_MOST_FIRST_OFFERS, _MOST_LATER_OFFERS = 400, 12
_EFFORT_OF_A_TRICK, _EFFORT_OF_A_GUESS = 12, 20
"""In bytes, for the order in which chains are continued."""


class _Chain(NamedTuple):
    rank: int
    """The bytes that it has added, plus its effort."""
    effort: int
    text: bytes
    before: bytes


def _touched(before: bytes, after: Program) -> set[ast.AST]:
    """The expressions that a step has written, and all that holds them."""
    start, _, new = difference(before, after.text)
    nodes = {part.node for part in after.parts if part.start <= start + len(new) and start <= part.end}
    return nodes.union(*map(after.facts.ancestors, nodes))


class Chains(Rules):
    """Continues the cheapest chain that still seems right, where its last step was."""

    name, role, share = "chains of rules", Role.STUDY, 4

    def variants(self, program: Program) -> Variants:
        context, seen = self.context, {program.text}
        chains: list[_Chain] = []

        def continued(end: Program, nodes: Container[ast.AST], effort: int) -> Variants:
            for rewrite, text in self._steps(
                end, nodes, _MOST_LATER_OFFERS if effort else _MOST_FIRST_OFFERS
            ):
                cost = len(text) - len(program.text)
                is_mine = effort or context.is_mine(zlib.crc32(text))
                if text not in seen and is_mine and 0 <= cost <= _LARGEST_COST:
                    further = effort + (_EFFORT_OF_A_GUESS if rewrite.blind else _EFFORT_OF_A_TRICK)
                    heapq.heappush(chains, _Chain(cost + further, further, text, end.text))
                seen.add(text)
                yield rewrite.summary, text

        yield from continued(program, {*program.facts.nodes}, 0)
        while chains:
            chain = heapq.heappop(chains)
            end = context.view(chain.text)
            if context.tester.sift([end.text], 0, BRISK) and end.tree:
                context.work.add(_MATCHING_WORK + 2 * len(end.text) / BYTES_PARSED_IN_A_UNIT)
                yield from continued(end, _touched(chain.before, end), chain.effort)
            yield None

    def _steps(
        self, program: Program, nodes: Container[ast.AST], most: int
    ) -> Iterator[tuple[Rewrite, bytes]]:
        facts = program.facts
        facts.random = self.context.random
        for rewrite in self._rewrites:
            near = (node for node in facts.of_type(rewrite.kinds) if node in nodes)
            for edit in itertools.islice(
                (edit for node in near for edit in rewrite.edits_at(node, facts)), most
            ):
                if text := self._edited(program, edit):
                    yield rewrite, text
