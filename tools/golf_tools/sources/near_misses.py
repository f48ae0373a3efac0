"""Two changes that only work together: one leaves a shorter program nearly right, and another mends it."""

import zlib

from ..syntax.glance import is_plainly_broken
from .cuts import Cuts
from .mending import Mending
from .mutations import Mutations
from .program import Program
from .rules import Rules
from .single_edits import SingleEdits, deletions
from .source import Context, Role, Source, Variants

_TESTS, _LARGEST_SAVING = 6, 25
"""A cut of more bytes has lost too much for one change to make up."""


class NearMisses(Source):
    name, role, share, needs_tree = "near misses", Role.STUDY, 1, False

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._cutters = [Cuts(context), Rules(context)]

    def _shorter(self, program: Program) -> Variants:
        for cutter in self._cutters:
            yield from cutter.counted_variants(program)
        yield from deletions(program)

    def variants(self, program: Program) -> Variants:
        context, longest = self.context, len(program.text) - 1
        quick, seen = context.tester.quick, set()
        mending = Mending(context, (SingleEdits, Mutations), quick[:: max(1, len(quick) // _TESTS)])
        for variant in self._shorter(program):
            text = variant[1] if variant else b""
            if (
                0 <= longest - len(text) < _LARGEST_SAVING
                and text not in seen
                and context.is_mine(zlib.crc32(text))
            ):
                seen.add(text)
                if not is_plainly_broken(text):
                    mending.admit(text, program.text)
            yield None
        while mending:
            yield from (
                ("Cut something, and change what is near it to fit", text) for text in mending.turn(longest)
            )
            yield None
