"""Rules that `golf learn` and earlier searches have found."""

import contextlib
import re
from collections import defaultdict

from ..rewrites.patterns import Patterns
from ..syntax.splicing import splice
from .program import TOKEN, Program
from .source import Context, Role, Source, Variants

_CAPITAL = re.compile(rb"\b[A-Z]\b")
_MOST_BANKED = 600


class Learnt(Source):
    name, role, share, slack = "learnt", Role.SWEEP, 2, 0.0005

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._patterns = Patterns()
        # Parsing is most of a rule's cost, so each waits until a program has all of its tokens.
        self._waiting: dict[frozenset[bytes], list[tuple[str, str]]] = defaultdict(list)
        self._seen: set[bytes] = set()
        for before, after in context.wishes.learnt:
            if len(before) > 1:
                self._waiting[frozenset(TOKEN.findall(_CAPITAL.sub(b" ", before.encode())))].append(
                    (before, after)
                )
        self._due: list[tuple[str, str]] = []

    def variants(self, program: Program) -> Variants:
        if not self.context.wishes.learnt:
            return
        if not (tokens := {token[0] for token in program.tokens}) <= self._seen:
            self._seen |= tokens
            for needed in [needed for needed in self._waiting if needed <= self._seen]:
                self._due[:0] = reversed(self._waiting.pop(needed))
        while self._due:
            with contextlib.suppress(SyntaxError, IndexError, ValueError):  # a golfer may have edited it
                self._patterns.add(*self._due.pop())
            yield None
        for part in self.context.random.sample(program.parts, len(program.parts)):
            for match in self._patterns.matches(part.node, program.facts):
                yield ("Apply a learnt rule", text) if (text := program.edited(match.edit)) else None
            yield None


class Banked(Source):
    """Expressions that golfers have often written, tried at each place that is longer."""

    name, role, share = "learnt expressions", Role.STUDY, 1

    def variants(self, program: Program) -> Variants:
        texts = [after.encode() for before, after in self.context.wishes.learnt if len(before) == 1][
            :_MOST_BANKED
        ]
        names = {
            part: [each.name.encode() for each in program.facts.visible(part.node)][:6]
            for part in program.parts
            if texts
        }
        for text in (text for number, text in enumerate(texts) if self.context.is_mine(number)):
            for part in names:
                if 0 < part.end - part.start - len(text) < 12:
                    for one in names[part]:
                        for other in names[part] if b"B" in text else [one]:
                            new = _CAPITAL.sub(lambda match: one if match[0] == b"A" else other, text)  # noqa: B023
                            yield (
                                "Use an expression that golfers often write",
                                splice(program.text, part.start, part.end, new),
                            )
            yield None
