"""Magic constants and hashed strings in place of tables."""

from ..synthesis.lookups import Lookups
from .program import Program
from .source import Context, Role, Source, Variants

_TABLE_SHARE, _MOST_TABLE_SECONDS = 0.1, 30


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
