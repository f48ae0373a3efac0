"""Every change of one token, in order, the likelier kinds first."""

import itertools
import re
from collections.abc import Iterator

from ..syntax.splicing import Change, splice
from ..syntax.tokens import (
    ALIKE,
    CLOSERS,
    DIGITS,
    FUNCTIONS,
    IN_PATTERNS,
    OPERATORS,
    is_string,
    joined,
    run_end,
)
from .program import Program
from .source import Role, Source, Variants

_STEP = "Change one token"
_PUNCTUATION = b"~ = ( ) [ ] { } . ; for else not :=".split()
_PIECE, _LONGEST_OPENED = re.compile(rb"\d+|\w+|\S"), 300
_LONGEST_RUN, _LONGEST_REUSED = 5, 8


class _Edits:
    def __init__(self, program: Program) -> None:
        # A string may be code, or a pattern, so its pieces count too.
        pieces = (
            piece
            for token in program.tokens
            if is_string(token[0]) and len(token[0]) < _LONGEST_OPENED
            for piece in _PIECE.finditer(program.text, token.start() + 1, token.end() - 1)
        )
        self.tokens, self._text = [*program.tokens, *pieces], program.text
        self._texts, self._values = [token[0] for token in self.tokens], program.names + DIGITS
        reused = [text for text in self._texts if len(text) <= _LONGEST_REUSED]
        self.anything = list(dict.fromkeys(self._values + OPERATORS + _PUNCTUATION + reused))

    def _runs(self, at: int) -> list[tuple[int, int]]:
        ends = {run_end(self._texts, at, count) for count in range(_LONGEST_RUN + 1)}
        return [
            (self.tokens[at].start(), self.tokens[end - 1].end())
            for end in sorted({at + 1, *ends})
            if end > at
        ]

    def _letters(self, at: int) -> range:
        start, end = self.tokens[at].span()
        return (
            range(start + 1, min(end - 1, start + _LONGEST_OPENED))
            if is_string(self._texts[at])
            else range(0)
        )

    def deletions(self, at: int) -> Iterator[Change]:
        token, closer = self.tokens[at], self.tokens[run_end(self._texts, at, 0) - 1]
        if token[0] in CLOSERS and closer.start() > token.start():
            held = self._text[token.end() : closer.start()]
            for opening, closing in ((b"", b""), *CLOSERS.items()):
                yield token.start(), closer.end(), opening + held + closing
        yield from ((*run, b"") for run in self._runs(at))
        for place in self._letters(at):
            yield from ((place, min(place + count, token.end() - 1), b"") for count in (1, 2, 3))

    def likely_replacements(self, at: int) -> Iterator[Change]:
        token = self.tokens[at]
        yield from (
            (*token.span(), new) for new in ALIKE.get(token[0], self._values if token[0].isalnum() else ())
        )
        if token[0].isdigit():
            yield from (
                (*token.span(), b"%d" % number) for number in range(10, 1000 if token[0][3:] else 100)
            )

    def shortenings(self, at: int) -> Iterator[Change]:
        return ((*run, new) for run in self._runs(at)[1:_LONGEST_RUN] for new in self._values)

    def any_others(self, at: int) -> Iterator[Change]:
        token = self.tokens[at]
        yield from ((*token.span(), new) for new in self.anything + (FUNCTIONS if token[0].isalpha() else []))
        yield from ((token.start(), token.start(), new) for new in self.anything)
        for following in self.tokens[at + 1 : at + 2]:
            yield token.start(), following.end(), joined([following[0], token[0]])
        yield from ((place, place + 1, new) for place in self._letters(at) for new in IN_PATTERNS)


def deletions(program: Program) -> Variants:
    edits = _Edits(program)
    changes = (change for at in range(len(edits.tokens)) for change in edits.deletions(at))
    return ((_STEP, splice(program.text, *change)) for change in changes if change[0] <= change[1])


class SingleEdits(Source):
    name, role, share, effort, needs_tree = "single edits", Role.STUDY, 1.5, 0.08, False

    def variants(self, program: Program) -> Variants:
        """Where the program has a focus, what is near it comes first."""
        edits, end = _Edits(program), len(program.text)
        places = [at for at in range(len(edits.tokens)) if self.context.is_mine(at)]
        kinds = [edits.deletions, edits.likely_replacements, edits.shortenings, edits.any_others]
        if focus := program.focus:
            places.sort(key=lambda at: min(abs(edits.tokens[at].start() - side) for side in focus))
            kinds[:2] = kinds[1], kinds[0]
        changes = (change for kind in kinds for at in places for change in kind(at))
        for change in itertools.chain(changes, ((end, end, new) for new in edits.anything)):
            if change[0] <= change[1]:
                yield _STEP, splice(program.text, *change)
