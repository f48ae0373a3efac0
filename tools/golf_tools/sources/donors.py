"""What another right program does differently, where the two are mostly alike."""

import itertools
from difflib import SequenceMatcher

from ..trials.pace import PATIENT
from .program import Program
from .source import Role, Source, Variants

_LEAST_LIKENESS = 0.6
"""Below it the other is a different approach, and the user has asked for this one."""
_MOST_TOKENS, _PAIRS_IN_A_UNIT = 1000, 1000
"""Comparing takes time with the square of it."""


def _offsets(program: Program) -> list[int]:
    return [*(token.start() for token in program.tokens), len(program.text)]


class Donors(Source):
    name, role, share, needs_tree = "donors", Role.STUDY, 2, False
    patience = PATIENT

    def variants(self, program: Program) -> Variants:
        ours, here = [token[0] for token in program.tokens], _offsets(program)
        for donor in [*self.context.donors]:
            theirs = [token[0] for token in donor.tokens]
            if max(len(ours), len(theirs)) > _MOST_TOKENS:
                continue
            self.context.work.add(len(ours) * len(theirs) / _PAIRS_IN_A_UNIT)
            matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
            if matcher.ratio() >= _LEAST_LIKENESS:
                there = _offsets(donor)
                changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
                for first, last in itertools.combinations_with_replacement(changes, 2):
                    taken = donor.text[there[first[3]] : there[last[4]]]
                    text = program.text[: here[first[1]]] + taken + program.text[here[last[2]] :]
                    yield "Take what a similar program has here", text
            yield None
