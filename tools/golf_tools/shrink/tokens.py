"""Small mutations of a program's text. They reach what no tree edit spells, and cost a few microseconds."""

import random
import re
import time
from collections.abc import Sequence

from ..trials.pool import MOST_REMEMBERED, TestPool

_TOKEN = re.compile(
    rb"""[bfr]{0,2}(?:'{3}.*?'{3}|"{3}.*?"{3}|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
    rb"|\n[ \t]*|\d+|\w+|\*\*|//|<<|>>|[=!<>:]=|\S",
    re.DOTALL,
)
_OPERATORS = b"+ - * // % & | ^ >> << < > == != ** / and or in , :".split()
_DIGITS = b"0 1 2 3 4 5 6 7 8 9".split()
_FUNCTIONS = b"max min sum any all len int str abs".split()
_CLASSES = {token: kind for kind in (_OPERATORS, _FUNCTIONS) for token in kind}
_WORDS_APART = re.compile(rb"(?<=\w)\xff(?=\w)")
BATCH = 400
SLOWEST_TEST = 0.003
LARGEST_SHARE, SHARE_TIMES_SIZE = 0.45, 45
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}


def _joined(tokens: list[bytes]) -> bytes:
    return _WORDS_APART.sub(b" ", b"\xff".join(tokens)).replace(b"\xff", b"")  # UTF-8 never holds this byte


class Mutator:
    def __init__(self, source: bytes, donors: Sequence[bytes], rng: random.Random) -> None:
        self._tokens: list[bytes] = _TOKEN.findall(source)
        self._random = rng
        self._lenders = [self._tokens, self._tokens, *filter(None, map(_TOKEN.findall, donors))]
        self._values = [
            *{each: None for each in self._tokens if len(each) == 1 and each.isalpha()}
        ] * 2 + _DIGITS

        self.slack = len(_joined(self._tokens)) - len(source)
        """The spaces that a variant has, and the printer will drop again."""

    def variant(self) -> bytes:
        tokens = self._tokens.copy()
        at = self._random.randrange(len(tokens))
        for _ in range(self._random.choice((1, 1, 2, 2, 3))):
            if tokens:
                self._mutate(tokens, max(0, min(at, len(tokens) - 1)))
                at += self._random.randint(-4, 4)
        return _joined(tokens)

    def _end(self, tokens: list[bytes], at: int, count: int) -> int:
        """Of a run of about so many tokens, with its brackets closed."""
        depth = 0
        for end in range(at, len(tokens)):
            depth += (tokens[end] in _CLOSERS) - (tokens[end] in (b")", b"]", b"}"))
            if depth < 0 or (not depth and end >= at + count):
                return end + (depth >= 0)
        return len(tokens)

    def _mutate(self, tokens: list[bytes], at: int) -> None:
        pick, token = self._random.choice, tokens[at]
        kind, end = self._random.random(), self._end(tokens, at, self._random.randrange(4))
        if len(token) > 2 and token[-1] in b"'\"" and kind < 0.7:
            inside = self._random.randrange(1, len(token) - 1)
            tokens[at] = (
                token[:inside] + pick((b"", b"", b".", token[1:2], pick(_DIGITS))) + token[inside + 1 :]
            )
        elif kind < 0.35:
            if token in _CLOSERS:  # just the brackets go
                tokens[at : (end := self._end(tokens, at, 0))] = tokens[at + 1 : end - 1]
            elif token.isdigit() and kind < 0.1:
                tokens[at] = b"%d" % self._random.randrange(100)
            else:
                tokens[at] = pick(_CLASSES.get(token, self._values))
        elif kind < 0.55:
            del tokens[at:end]
        elif kind < 0.67:
            tokens[at:end] = pick(
                ([pick(self._values)], [pick(_OPERATORS), pick(self._values)], [b"~"], [b"-"])
            )
        elif kind < 0.72:
            tokens[at:at] = pick(([pick(_OPERATORS), pick(self._values)], [b"-"], [b"~"], [b"*"]))
        elif kind < 0.87:
            run, tokens[at:end] = tokens[at:end], []
            place = max(0, at + self._random.randint(-8, 8))
            tokens[place:place] = run[:: pick((1, 1, -1))]
        else:
            start = self._random.randrange(len(lender := pick(self._lenders)))
            tokens[at:end] = lender[start : self._end(lender, start, self._random.randrange(6))]


class Sifter:
    """Sends mutants to the screen in batches. It can only reject them."""

    def __init__(self, pool: TestPool, donors: Sequence[bytes], rng: random.Random) -> None:
        self._pool, self._donors, self._random = pool, donors, rng
        self._seen: set[int] = set()
        self._seconds = 0.0
        self.proposals = 0
        """Each is a text that it had not tried."""

    def is_due(self, size: int, elapsed: float) -> bool:
        """A long program has more to gain from the catalogue."""
        is_quick = self._pool.tests[0].seconds < SLOWEST_TEST
        return is_quick and self._seconds < elapsed * min(LARGEST_SHARE, SHARE_TIMES_SIZE / (size + 1))

    def survivors(self, source: bytes, room: int) -> list[bytes]:
        """Shortest first, and at most `room` bytes longer."""
        started, pool, batch = time.monotonic(), self._pool, []
        if len(self._seen) > MOST_REMEMBERED:
            self._seen.clear()
        mutator = Mutator(source or b"0", self._donors, self._random)
        for _ in range(BATCH):
            variant = mutator.variant()
            if len(variant) <= len(source) + room + mutator.slack and hash(variant) not in self._seen:
                self._seen.add(hash(variant))
                batch.append(variant)
        tests = [test for test in pool.tests[:4] if test.seconds < SLOWEST_TEST]
        trials = [
            (test.text, pool.screen.run(source, test.text, pool.seconds).stdout, 0.0005 + 4 * test.seconds)
            for test in tests
        ]
        survivors = pool.screen.sift(batch, trials) if trials else None
        self.proposals += len(batch) * (survivors is not None)
        self._seconds += time.monotonic() - started
        return sorted(survivors or (), key=len)
