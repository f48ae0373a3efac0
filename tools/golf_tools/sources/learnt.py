"""Rules that `golf learn` and earlier searches have found."""

import contextlib
import re
from collections import defaultdict

from ..rewrites.patterns import Patterns
from ..syntax.tokens import token_texts
from .program import Program
from .source import Context, Role, Source, Variants

_CAPITAL = re.compile(rb"\b[A-Z]\b")


class Learnt(Source):
    name, role, share, effort = "learnt", Role.SWEEP, 2, 0.5

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._patterns = Patterns()
        # Parsing is most of a rule's cost, so each waits until a program has all of its tokens.
        self._waiting: dict[frozenset[bytes], list[tuple[str, str]]] = defaultdict(list)
        self._seen: set[bytes] = set()
        for before, after in context.settings.learnt:
            needed = frozenset(token_texts(_CAPITAL.sub(b" ", before.encode())))
            self._waiting[needed].append((before, after))
        self._due: list[tuple[str, str]] = []

    def variants(self, program: Program) -> Variants:
        if not self.context.settings.learnt:
            return
        if not (tokens := {token[0] for token in program.tokens}) <= self._seen:
            self._seen |= tokens
            for needed in [needed for needed in self._waiting if needed <= self._seen]:
                self._due[:0] = reversed(self._waiting.pop(needed))
        while self._due:
            with contextlib.suppress(SyntaxError, IndexError, ValueError):  # a golfer may have edited it
                self._patterns.add(self._due.pop())
            yield None
        for part in self.context.random.sample(program.parts, len(program.parts)):
            for match in self._patterns.matches(part.node, program.facts):
                for edit in match.edits(program.facts):
                    yield ("Apply a learnt rule", text) if (text := program.edited(edit)) else None
            yield None
