"""The catalogue of rewrites."""

import itertools
from collections.abc import Iterator

from ..analysis.renaming import choose_names, renaming_edit
from ..rewrites.catalogue import CATALOGUE
from ..rewrites.rewrite import Rewrite
from ..syntax.trees import Edit
from ..trials.pace import PATIENT
from .program import BYTES_PRINTED_IN_A_UNIT, Program
from .source import Context, Role, Source, Variants

_MOST_OFFERS = 8


class Rules(Source):
    """A few offers of each rewrite in turn. With a new program it goes on from the same rewrite."""

    name, role, share, effort = "rules", Role.SWEEP, 2.5, 0.18
    patience = PATIENT

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        settings = context.settings
        usable = [
            each
            for each in CATALOGUE
            if each.since <= settings.version and (settings.knows_all_inputs or not each.fits)
            if settings.left_out.isdisjoint(each.module.split("."))
        ]
        self._rewrites = context.random.sample(usable, len(usable))
        self._next = 0

    def _edits(self, rewrite: Rewrite, program: Program) -> Iterator[Edit]:
        facts = program.facts
        facts.random = self.context.random
        nodes = facts.of_type(rewrite.kinds)
        for node in facts.shuffled(nodes) if len(nodes) > 1 else nodes:
            yield from itertools.islice(rewrite.edits_at(node, facts), 2 if rewrite.blind else None)

    def _offers(self, rewrite: Rewrite, program: Program) -> list[Edit]:
        listed = list(
            itertools.islice(self._edits(rewrite, program), _MOST_OFFERS * (1 if rewrite.blind else 4))
        )
        return self.context.random.sample(listed, min(len(listed), _MOST_OFFERS))

    def _edited(self, program: Program, edit: Edit) -> bytes | None:
        self.context.work.add(0.6 + len(program.text) / BYTES_PRINTED_IN_A_UNIT)
        return program.edited(edit)

    def variants(self, program: Program) -> Variants:
        for _ in self._rewrites:
            rewrite = self._rewrites[self._next]
            if not (program.is_early and rewrite.late):
                texts = (self._edited(program, edit) for edit in self._offers(rewrite, program))
                yield from ((rewrite.summary, text) for text in sorted(filter(None, texts), key=len))
            self._next = (self._next + 1) % len(self._rewrites)
            yield None
        facts = program.facts
        has_long_name = any(len(variable.name) > 1 for variable in facts.variables if variable.writes)
        if has_long_name and (text := program.edited(renaming_edit(facts, choose_names(facts)))):
            yield "Shorten names", text
