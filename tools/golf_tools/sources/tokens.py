"""Changes of a program's tokens. They reach what no edit of a tree spells, and need no parser."""

import re
from collections.abc import Iterator
from random import Random

from ..syntax.splicing import Change, splice
from .program import Program
from .source import Role, Source, Variants

_OPERATORS = b"+ - * // % & | ^ >> << < > == != <= >= ** / and or in , : if".split()
_DIGITS = b"0 1 2 3 4 5 6 7 8 9".split()
_FUNCTIONS = b"max min sum any all len int str abs zip map sorted filter range eval ord list".split()
_METHODS = b"count index find pop".split()
_PUNCTUATION = b"~ = ( ) [ ] { } . ; for else not :=".split()
_CLASSES = {token: kind for kind in (_OPERATORS, _FUNCTIONS, _METHODS) for token in kind}
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_WORDS_APART = re.compile(rb"(?<=\w)\xff(?=\w)")
_NEEDLESS_SPACE = re.compile(rb"(?<![A-Za-z_])([1-9]|0(?! o)) (?=(?:and|else|for|i[fns]|not|or)\b)")
_PIECE, _LONGEST_OPENED = re.compile(rb"\d+|\w+|\S"), 300
_IN_STRINGS = [bytes([byte]) for byte in b"0123456789.,*+?^$|() "]


def _joined(tokens: list[bytes]) -> bytes:
    text = _WORDS_APART.sub(b" ", b"\xff".join(tokens)).replace(b"\xff", b"")  # UTF-8 never holds this byte
    return _NEEDLESS_SPACE.sub(rb"\1", text) if b" " in text else text


def _run_end(tokens: list[bytes], at: int, count: int) -> int:
    """Of a run of about so many tokens, with its brackets closed."""
    depth = 0
    for end in range(at, len(tokens)):
        depth += (tokens[end] in _CLOSERS) - (tokens[end] in (b")", b"]", b"}"))
        if depth < 0 or (not depth and end >= at + count):
            return end + (depth >= 0)
    return len(tokens)


def _is_string(token: bytes) -> bool:
    return len(token) > 2 and token[-1] in b"'\""


def _mutate(tokens: list[bytes], at: int, values: list[bytes], lender: list[bytes], random: Random) -> None:
    pick, token, kind = random.choice, tokens[at], random.random()
    if _is_string(token) and kind < 0.7:
        inside = random.randrange(1, len(token) - 1)
        new = pick((b"", b"", b".", token[1:2], pick(_IN_STRINGS)))
        tokens[at] = (
            token[:inside] + new + token[inside + pick((1, 1, 1, 2, 3)) :]
            if inside + 3 < len(token)
            else token[:inside] + new + token[inside + 1 :]
        )
        return
    end = _run_end(tokens, at, random.randrange(4))
    if kind < 0.35:
        if token in _CLOSERS:  # just the brackets go
            tokens[at : (end := _run_end(tokens, at, 0))] = tokens[at + 1 : end - 1]
        elif token.isdigit() and kind < 0.1:
            tokens[at] = b"%d" % random.randrange(100)
        else:
            tokens[at] = pick(_CLASSES.get(token, values))
    elif kind < 0.55:
        del tokens[at:end]
    elif kind < 0.67:
        tokens[at:end] = pick(([pick(values)], [pick(_OPERATORS), pick(values)], [b"~"], [b"-"]))
    elif kind < 0.72:
        tokens[at:at] = pick(([pick(_OPERATORS), pick(values)], [b"-"], [b"~"], [b"*"]))
    elif kind < 0.87:
        run, tokens[at:end] = tokens[at:end], []
        place = max(0, at + random.randint(-8, 8))
        tokens[place:place] = run[:: pick((1, 1, -1))]
    else:
        start = random.randrange(len(lender))
        tokens[at:end] = lender[start : _run_end(lender, start, random.randrange(6))]


class Tokens(Source):
    """Up to three random changes, close together."""

    name, role, share, needs_tree, mends = "tokens", Role.DRAW, 2, False, True

    def variants(self, program: Program) -> Variants:
        random = self.context.random
        own, values = [token[0] for token in program.tokens], program.names * 2 + _DIGITS
        lenders = [
            own,
            own,
            *filter(None, ([token[0] for token in donor.tokens] for donor in self.context.donors)),
        ]
        while own:
            tokens, at = own.copy(), random.randrange(len(own))
            for _ in range(random.choice((1, 2, 2, 3))):
                if tokens:
                    _mutate(tokens, max(0, min(at, len(tokens) - 1)), values, random.choice(lenders), random)
                    at += random.randint(-4, 4)
            yield "Change a few tokens", _joined(tokens)


class SingleEdits(Source):
    """Every change of one token, in order, the likelier kinds first."""

    name, role, share, needs_tree, mends = "single edits", Role.STUDY, 1.5, False, True

    def _changes(self, program: Program) -> Iterator[Change]:
        # A string may be code, or a pattern, so its pieces count too.
        pieces = (
            piece
            for token in program.tokens
            if _is_string(token[0]) and len(token[0]) < _LONGEST_OPENED
            for piece in _PIECE.finditer(program.text, token.start() + 1, token.end() - 1)
        )
        tokens, values = [*program.tokens, *pieces], program.names + _DIGITS
        texts = [token[0] for token in tokens]
        mine = [(at, token) for at, token in enumerate(tokens) if self.context.is_mine(at)]
        for at, token in mine:
            ends = {_run_end(texts, at, count) for count in range(6)}
            if (
                token[0] in _CLOSERS
                and (closer := tokens[_run_end(texts, at, 0) - 1]).start() > token.start()
            ):
                held = program.text[token.end() : closer.start()]
                yield token.start(), closer.end(), held
                yield from (
                    (token.start(), closer.end(), one + held + other) for one, other in _CLOSERS.items()
                )
            yield from (
                (token.start(), tokens[end - 1].end(), b"") for end in sorted({at + 1, *ends}) if end > at
            )
            if _is_string(token[0]):
                for inside in range(token.start() + 1, min(token.end() - 1, token.start() + 200)):
                    yield from ((inside, min(inside + count, token.end() - 1), b"") for count in (1, 2, 3))
        for at, token in mine:
            yield from (
                (*token.span(), new) for new in _CLASSES.get(token[0], values if token[0].isalnum() else ())
            )
            if token[0].isdigit():
                yield from (
                    (*token.span(), b"%d" % number)
                    for number in range(10, min(1000, 10 ** max(2, len(token[0]) - 1)))
                )
            for end in sorted({_run_end(texts, at, count) for count in range(1, 5)} - {at, at + 1}):
                yield from ((token.start(), tokens[end - 1].end(), new) for new in values)
        everything = list(
            dict.fromkeys(values + _OPERATORS + _PUNCTUATION + [text for text in texts if len(text) < 9])
        )
        for at, token in mine:
            yield from (
                (*token.span(), new) for new in everything + (_FUNCTIONS if token[0].isalpha() else [])
            )
            yield from ((token.start(), token.start(), new) for new in everything)
            yield (
                (token.start(), tokens[at + 1].end(), _joined([texts[at + 1], texts[at]]))
                if at + 1 < len(tokens)
                else (0, 0, b"")
            )
            if _is_string(token[0]):
                for inside in range(token.start() + 1, min(token.end() - 1, token.start() + 60)):
                    yield from ((inside, inside + 1, new) for new in _IN_STRINGS)
        yield from ((len(program.text), len(program.text), new) for new in everything)

    def variants(self, program: Program) -> Variants:
        for change in self._changes(program):
            if change[0] <= change[1]:
                yield "Change one token", splice(program.text, *change)
