"""Shorter arithmetic, by enumeration, and magic constants in place of tables."""

from typing import Any

from ..synthesis.lookups import Lookups
from .program import Program
from .source import Context, Role, Source, Variants

_TURN_SECONDS = 0.7
_TABLE_SHARE, _MOST_TABLE_SECONDS = 0.1, 30


class Formulas(Source):
    name, role, share, slack = "formulas", Role.STUDY, 1.2, 0.001

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._memory: Any = None

    def variants(self, program: Program) -> Variants:
        context = self.context
        # At first, cheaper sources change the program faster than this one can study it.
        if (
            not context.wishes.enumerates
            or not context.is_mine(0)
            or context.deadline.spent < context.deadline.left / 3
        ):
            return
        from ..synthesis import proposals  # NumPy is slow to import

        assert program.tree
        memory = self._memory = self._memory or proposals.Memory()
        while not context.deadline.has_passed:
            turn, seed = context.deadline.within(_TURN_SECONDS), context.random.getrandbits(32)
            edits = list(
                proposals.propose(program.tree, program.version, context.tester, turn, memory, seed=seed)
            )
            for edit in edits:
                yield (
                    ("Use a shorter formula, found by enumeration", text)
                    if (text := program.edited(edit))
                    else None
                )
            if not turn.has_passed:
                return
            yield None


class Tables(Source):
    name, role, share, slack = "tables", Role.STUDY, 0.5, 0.001

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._lookups = Lookups(min(_MOST_TABLE_SECONDS, _TABLE_SHARE * context.deadline.left))

    def variants(self, program: Program) -> Variants:
        assert program.tree
        for edit in self._lookups.edits(program.tree) if self.context.wishes.enumerates else ():
            if text := program.edited(edit):
                yield "Replace a table by a magic constant or a hashed string", text
