"""Magic constants and hashed strings in place of tables.

The search for one outlasts the table's place in the best program, so each find is given as a start of its
own.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from ..synthesis.lookups import Lookup, Table, expressions_for, lookups_in
from .program import BYTES_PARSED_IN_A_UNIT, Program
from .source import Role, Source, Variants

_STEP = "Replace a table by a magic constant or a hashed string"
_IDLE_SHARE, _SHARE_OF_THE_WHOLE = 0.1, 16
"""A table gets a share as it takes a part of the program."""
_QUIET_WORK = 600
"""Finds come in bursts, so one is given only after so much work without a better."""


@dataclass(eq=False)
class _Search:
    program: Program
    """The latest that has the table."""
    lookup: Lookup
    expressions: Iterator[str | None]
    weight: float
    find: str | None = None
    quiet_work: float = 0


def _is_hashed(lookup: Lookup) -> bool:
    """Then most of its entries are never read, and it is as short as it gets."""
    return any(
        isinstance(node, ast.Attribute) and node.attr in ("encode", "find") for node in ast.walk(lookup.key)
    )


class Tables(Source):
    name, role, share, effort, needs_tree = "tables", Role.START, 1.0, 0, False

    def variants(self, program: Program) -> Variants:
        context = self.context
        searches: dict[Table, _Search] = {}
        running: list[_Search] = []
        while context.settings.enumerates and program.text:
            running += self._new_searches(program, searches)
            while context.best in (None, program.text):
                self.share = max([_IDLE_SHARE, *(_SHARE_OF_THE_WHOLE * each.weight for each in running)])
                if running:
                    running.append(running.pop(0))
                yield self._continued(running) if running else None
            program = context.view(context.best or b"")
            yield self._continued(running) if running else None

    def _new_searches(self, program: Program, searches: dict[Table, _Search]) -> Iterator[_Search]:
        context, version = self.context, program.version
        context.work.add(2 * len(program.text) / BYTES_PARSED_IN_A_UNIT)
        if not program.tree:
            return
        for lookup in lookups_in(program.facts):
            if known := searches.get(lookup.table):
                known.program, known.lookup = program, lookup
            elif not _is_hashed(lookup):
                room = lookup.room(version)
                expressions = expressions_for(lookup.table, room, version, context.work, context.is_mine)
                searches[lookup.table] = _Search(
                    program, lookup, expressions, (room / len(program.text)) ** 2
                )
                yield searches[lookup.table]

    def _continued(self, running: list[_Search]) -> tuple[str, bytes] | None:
        search, before = running[0], self.context.work.done
        find = next(search.expressions, "")
        search.quiet_work += self.context.work.done - before
        if find:
            search.find, search.quiet_work = find, 0
        elif find == "":
            running.remove(search)
        if search.find and (find == "" or search.quiet_work > _QUIET_WORK):
            text, search.find = search.program.edited(search.lookup.edit(search.find)), None
            return (_STEP, text) if text else None
        return None
