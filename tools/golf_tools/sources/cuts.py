"""Leaving out statements, and parts of expressions. The largest cuts come first."""

import ast
from collections.abc import Iterable

from ..rewrites import toolkit as t
from ..syntax.precedence import Binding
from ..syntax.splicing import replaced
from ..syntax.trees import walk
from ..trials.pace import PATIENT
from .program import BYTES_PRINTED_IN_A_UNIT, Program
from .source import Context, Role, Source, Variants

_MOST_REMEMBERED = 5000
_DEPTH = 6
"""An expression is replaced by one of so many of the first inside it, or by a direct operand."""
_LONG_PART, _MOST_NAMES = 12, 8


def _stand_ins(program: Program, at: int) -> list[bytes]:
    """For all that a statement or a loop works out: a digit, or one of the variables last named."""
    part = program.parts[at]
    if len(part.text) < _LONG_PART:
        return []
    if not isinstance(program.facts.parents[part.node], ast.stmt | ast.comprehension):
        return []
    names = dict.fromkeys(each.text for each in program.parts[:at][::-1] if isinstance(each.node, ast.Name))
    return [b"0", b"1", *list(names)[:_MOST_NAMES]]


class Cuts(Source):
    name, role, share, effort = "cuts", Role.SWEEP, 1.2, 0.3
    patience = PATIENT

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._offered: set[object] = set()
        """Runs of statements. Each costs a printing and has likely failed, so next time they come last."""
        self._next_part = 0

    def variants(self, program: Program) -> Variants:
        assert program.tree
        runs: list[t.Block] = []
        for _, block in t.blocks(program.tree):
            for size in {-(-len(block) // parts) for parts in (2, 4, 8, len(block))}:
                runs += [block[max(0, end - size) : end] for end in range(len(block), 0, -size)]
        runs.sort(key=lambda run: -len(walk(*run)))
        known = [run for run in runs if t.shape(run) in self._offered]
        yield from self._without((run for run in runs if t.shape(run) not in self._offered), program)
        yield from self._inner_parts(program)
        yield from self._without(known, program)

    def _without(self, runs: Iterable[t.Block], program: Program) -> Variants:
        if len(self._offered) > _MOST_REMEMBERED:
            self._offered.clear()
        for run in runs:
            self._offered.add(t.shape(run))
            if not all(map(t.is_idle, run)) and (
                text := program.edited({statement: [] for statement in run})
            ):
                self.context.work.add(len(text) / BYTES_PRINTED_IN_A_UNIT)
                yield "Delete statements that the answer does not need", text

    def _inner_parts(self, program: Program) -> Variants:
        """With a new program it goes on from the same place, since the parts before it have just failed."""
        parts, first = program.parts, self._next_part
        for offset in range(len(parts)):
            self._next_part = at = (first + offset) % len(parts)
            part = parts[at]
            operands = (program.part_of.get(child) for child in ast.iter_child_nodes(part.node))
            for inner in dict.fromkeys([*parts[at + 1 : at + _DEPTH], *filter(None, operands)]):
                if part.start <= inner.start < part.end:
                    yield (
                        "Keep only a part of an expression",
                        replaced(program.text, part, inner.text, inner.binding),
                    )
            for text in _stand_ins(program, at):
                yield (
                    "Put a variable or a digit for a long expression",
                    replaced(program.text, part, text, Binding.ATOM),
                )
