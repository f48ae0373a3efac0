"""Finds values for the holes that make one test pass, by steering the output towards the expected one."""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from golf_harness.running.probe import State, Trace

from ..synthesis.allowed import Number
from ..synthesis.prober import FAR, WIDEST_WINDOW

Table = dict[State, Number]
_WORD = re.compile(rb"-?\d+(?:\.\d+)?(?:e[-+]\d+)?|[A-Za-z]+|.")
_LONGEST_OUTPUT = 1 << 18
_SECANT_STEPS = 12
_NEAR = [*range(33), *range(-1, -5, -1)]
_FURTHER = sorted(set(range(-WIDEST_WINDOW // 4, WIDEST_WINDOW)) - set(_NEAR), key=abs)


def shared_start(first: Sequence[object], second: Sequence[object]) -> int:
    pairs = enumerate(itertools.zip_longest(first, second))
    return next((at for at, (one, other) in pairs if one != other), len(first))


@lru_cache(maxsize=16)
def words(output: bytes) -> list[bytes]:
    """Finer than the judge's tokens, so that the halves of `3:45` can be told apart."""
    return _WORD.findall(b"".join(token + b" " for token in output[:_LONGEST_OUTPUT].split()))


def _number(word: bytes) -> Number | None:
    if word in (b"True", b"False"):
        return word == b"True"
    if not re.fullmatch(rb"-?\d[-+.e\d]{0,1200}", word):
        return None
    value = float(word) if re.search(rb"[.e]", word) else int(word)
    return None if value in (math.inf, -math.inf) else value


def nudges(value: Number, is_condition: bool) -> list[Number]:
    """Other values, of which one is likely to show in the output."""
    return [not value] if is_condition else [value + 1, value - 1, value * 0, value + FAR, value - FAR]


class Steering:
    """A greedy search on one test: each state in turn takes the value that makes the output match best."""

    def __init__(
        self,
        expected: bytes,
        run: Callable[[Table], Trace],
        passes: Callable[[Trace], bool],
        conditions: Sequence[bool],
        hints: Mapping[State, Number],
    ) -> None:
        """`hints` are values that have worked on other tests."""
        self._expected, self._words = expected, words(expected)
        self._run, self._passes, self._conditions, self._hints = run, passes, conditions, hints
        self._table: Table = {}
        self._trace = run({})
        self._best = self._score(self._trace)

    def witness(self) -> Table | None:
        for thorough in (False, False, True):
            settled: set[State] = set()
            while not self._best[0]:
                state = next((state for state in self._trace.values if state not in settled), None)
                if state is None:
                    break
                settled.add(state)
                self._improve(state, thorough)
            if self._best[0]:
                return {state: value for state, value in self._trace.values.items() if value is not None}
        return None

    def _score(self, trace: Trace) -> tuple[Number, ...]:
        output = trace.outcome.stdout
        got = words(output)
        start = shared_start(got, self._words)
        matches = sum(one == other for one, other in zip(got, self._words, strict=False))
        characters = shared_start(output, self._expected)
        is_sound = not trace.outcome.crashed
        is_prefix = is_sound and start == len(got)
        return (
            self._passes(trace),
            start,
            matches,
            is_prefix,
            *self._nearness(got, start),
            characters,
            is_sound,
        )

    def _nearness(self, got: list[bytes], at: int) -> tuple[Number, Number]:
        """Falling short beats overshooting, so that in `??*60+??` the first hole leaves a remainder."""
        number, wanted = (_number(b"".join(each[at : at + 1])) for each in (got, self._words))
        if len(self._conditions) == 1 or not (isinstance(number, int) and isinstance(wanted, int)):
            return 0, -math.inf
        return number <= wanted, -abs(number - wanted)

    def _try(self, state: State, value: Number) -> bytes:
        """Keeps the value if it is an improvement."""
        trace = self._run(self._table | {state: value})
        if (score := self._score(trace)) > self._best:
            self._table[state], self._trace, self._best = value, trace, score
        return trace.outcome.stdout

    def _improve(self, state: State, thorough: bool) -> None:
        if state in self._hints and state not in self._table:
            self._try(state, self._hints[state])
            if state in self._table and not thorough:
                return
        is_condition = self._conditions[state[0]]
        value, output = self._trace.values.get(state) or 0, self._trace.outcome.stdout
        at = None
        guesses: Iterator[Number] = iter(())
        for other in nudges(value, is_condition):
            changed = self._try(state, other)
            if words(changed) != words(output):
                at = shared_start(words(changed), words(output))
                guesses = self._aimed(state, at, (value, output), (other, changed))
                break
        if is_condition or (at is None and not (thorough or self._trace.outcome.crashed)):
            return
        for batch in (guesses, _NEAR, self._numbers() if thorough else (), _FURTHER if thorough else ()):
            for guess in batch:
                if self._best[0] or (at is not None and self._is_right_at(at) and not thorough):
                    return
                self._try(state, guess)

    def _is_right_at(self, at: int) -> bool:
        return words(self._trace.outcome.stdout)[at : at + 1] == self._words[at : at + 1]

    def _numbers(self) -> list[Number]:
        found = (_number(word) for word in dict.fromkeys(self._words))
        return [number for number in found if number is not None][:20]

    def _aimed(
        self, state: State, at: int, first: tuple[Number, bytes], second: tuple[Number, bytes]
    ) -> Iterator[Number]:
        """The expected word itself, then secant steps on whatever measure of the output the state moves."""

        def word(output: bytes) -> bytes:
            return b"".join(words(output)[at : at + 1])

        if (wanted := _number(word(self._expected))) is not None:
            yield wanted
        byte = shared_start(first[1], second[1])
        measures: list[Callable[[bytes], Number | None]] = [
            lambda output: _number(word(output)),
            lambda output: output[byte] if byte < len(output) else None,
            lambda output: len(word(output)),
            lambda output: shared_start(output[byte:], output[byte - 1 : byte + 1][-1:] * len(output)),
            lambda output: len(words(output)),
        ]
        for measure in measures:
            target = measure(self._expected)
            (x0, y0), (x1, y1) = ((value, measure(output)) for value, output in (first, second))
            for _ in range(_SECANT_STEPS):
                if target is None or y0 is None or y1 is None or y0 == y1:
                    break
                slope = (Fraction(x1) - Fraction(x0)) / (Fraction(y1) - Fraction(y0))
                root = Fraction(x1) + (Fraction(target) - Fraction(y1)) * slope
                if abs(root) > 10**300:
                    break
                yield from (math.floor(root), math.ceil(root))
                step = float(root) if isinstance(target, float) else round(root)
                x0, y0, x1, y1 = x1, y1, step, measure(self._try(state, step))
                if y1 == target:
                    break
