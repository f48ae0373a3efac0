"""Leaving out statements, and parts of expressions. The largest cuts come first."""

import ast

from ..rewrites import toolkit as t
from ..syntax.splicing import replaced
from ..syntax.trees import walk
from .program import BYTES_PRINTED_IN_A_UNIT, Program
from .source import Role, Source, Variants

_DEPTH = 6
"""An expression is replaced by one of so many of the first inside it, or by a direct operand."""


class Cuts(Source):
    name, role, share, effort = "cuts", Role.SWEEP, 0.8, 0.3

    def variants(self, program: Program) -> Variants:
        assert program.tree
        runs: list[t.Block] = []
        for _, block in t.blocks(program.tree):
            for size in {-(-len(block) // parts) for parts in (2, 4, 8, len(block))}:
                runs += [block[max(0, end - size) : end] for end in range(len(block), 0, -size)]
        for run in sorted(runs, key=lambda run: -len(walk(*run))):
            if not all(map(t.is_idle, run)) and (
                text := program.edited({statement: [] for statement in run})
            ):
                self.context.work.add(len(text) / BYTES_PRINTED_IN_A_UNIT)
                yield "Delete statements that the answer does not need", text
        parts = program.parts
        for at, part in enumerate(parts):
            operands = (program.part_of.get(child) for child in ast.iter_child_nodes(part.node))
            for inner in dict.fromkeys([*parts[at + 1 : at + _DEPTH], *filter(None, operands)]):
                if part.start <= inner.start < part.end:
                    yield (
                        "Keep only a part of an expression",
                        replaced(program.text, part, inner.text, inner.binding),
                    )
