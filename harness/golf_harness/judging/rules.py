"""The rules by which one text counts as another."""

import io
import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal, DecimalException
from itertools import zip_longest
from typing import Self

from ..problem.config import Config
from ..problem.kattis import default_flags

# Stricter than float(), which also reads "nan", "inf" and "1_0".
_NUMBER = re.compile(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")


def _as_decimals(wanted: bytes, got: bytes, absolute: float, relative: float) -> bool:
    try:
        one, other = Decimal(wanted.decode()), Decimal(got.decode())
        return abs(one - other) <= max(Decimal(str(absolute)), Decimal(str(relative)) * abs(one))
    except DecimalException:
        return False


def _as_doubles(wanted: bytes, got: bytes, absolute: float, relative: float) -> bool:
    return abs(float(wanted) - float(got)) <= max(absolute, relative * abs(float(wanted))) < math.inf


def _by_isclose(wanted: bytes, got: bytes, absolute: float, relative: float) -> bool:
    return math.isclose(float(wanted), float(got), rel_tol=relative, abs_tol=absolute)


CLOSENESS = {"decimal": _as_decimals, "double": _as_doubles, "isclose": _by_isclose}


def _sorted(text: bytes, separator: bytes) -> bytes:
    return separator.join(sorted(_NORMAL_FORMS["lines"](text).split(separator)))


_RUBY_SPACE = b" \t\n\v\f\r\0"
_NORMAL_FORMS: dict[str, Callable[[bytes], bytes]] = {
    "words": lambda text: b"\n".join(b" ".join(line.split()) for line in text.rstrip(b"\r\n").split(b"\n")),
    "lines": lambda text: b"\n".join(line.rstrip() for line in text.rstrip().split(b"\n")),
    "end": lambda text: text.replace(b"\r\n", b"\n").rstrip(_RUBY_SPACE),
    "crlf": lambda text: text.replace(b"\r\n", b"\n"),
    "exact": lambda text: text,
    "source": lambda text: text,
    "sorted-lines": lambda text: _sorted(text, b"\n"),
    "sorted-blocks": lambda text: _sorted(text, b"\n\n"),
}


def _unmatched_lines(expected: bytes, actual: bytes) -> Iterator[tuple[int, int]]:
    def offsets(text: bytes, other: bytes) -> Iterator[int]:
        spare = Counter(map(bytes.rstrip, other.split(b"\n")))
        for line in re.finditer(rb"[^\n]+", text):
            spare[line[0].rstrip()] -= 1
            if spare[line[0].rstrip()] < 0:
                yield line.start()

    for one, other in zip_longest(offsets(expected, actual), offsets(actual, expected)):
        yield len(expected) if one is None else one, len(actual) if other is None else other


@dataclass(frozen=True)
class Rule:
    mode: str
    ignores_case: bool
    absolute: float | None
    relative: float | None
    closeness: str

    @classmethod
    def of(cls, config: Config, flags: tuple[str, ...] = ()) -> Self:
        """A Kattis package's flags count where the user has not written the key."""
        rule = cls(
            config.compare, config.ignore_case, config.tolerance, config.tolerance, config.site.closeness
        )
        given = default_flags(flags)
        if given.is_space_sensitive and "compare" not in config.written:
            rule = replace(rule, mode="exact")
        if given.is_case_sensitive and "ignore_case" not in config.written:
            rule = replace(rule, ignores_case=False)
        if "tolerance" not in config.written:
            rule = replace(rule, absolute=given.absolute, relative=given.relative)
        return rule

    @property
    def has_tolerance(self) -> bool:
        return self.absolute is not None or self.relative is not None

    def pieces(self, output: bytes) -> list[bytes]:
        output = output.lower() if self.ignores_case else output
        if self.mode == "tokens":
            return output.split()
        output = _NORMAL_FORMS[self.mode](output)
        return re.split(rb"(\s+)", output) if self.has_tolerance else [output]

    def agree(self, wanted: bytes, got: bytes) -> bool:
        """Of two pieces."""
        if wanted == got or not (self.has_tolerance and _NUMBER.fullmatch(wanted) and _NUMBER.fullmatch(got)):
            return wanted == got
        return CLOSENESS[self.closeness](wanted, got, self.absolute or 0, self.relative or 0)

    def accepts(self, expected: bytes, actual: bytes) -> bool:
        wanted, got = self.pieces(expected), self.pieces(actual)
        return wanted == got or (len(wanted) == len(got) and all(map(self.agree, wanted, got)))

    def differences(self, expected: bytes, actual: bytes) -> Iterator[tuple[int, int]]:
        """Where the two fail to agree, as an offset into each. Past the end of one, that is its length."""
        if self.mode == "tokens":
            for one, other in zip_longest(*(re.finditer(rb"\S+", output) for output in (expected, actual))):
                if not (one and other and self.accepts(one[0], other[0])):
                    yield one.start() if one else len(expected), other.start() if other else len(actual)
            return
        if self.mode.startswith("sorted"):
            yield from _unmatched_lines(expected, actual)
            return
        # The end of a line is no end of the output.
        rule = replace(self, mode="crlf") if self.mode == "end" else self
        outputs = [
            output.rstrip(_RUBY_SPACE) if self.mode == "end" else output for output in (expected, actual)
        ]
        one_at = other_at = 0
        for wanted, got in zip_longest(*map(io.BytesIO, outputs), fillvalue=b""):
            if not rule.accepts(wanted, got):
                pieces = zip_longest(*(re.split(rb"(\s+)", line) for line in (wanted, got)), fillvalue=b"")
                alike = list(
                    itertools.takewhile(
                        lambda pair: (
                            self.agree(*map(bytes.lower, pair)) if self.ignores_case else self.agree(*pair)
                        ),
                        pieces,
                    )
                )
                yield one_at + sum(len(a) for a, _ in alike), other_at + sum(len(b) for _, b in alike)
            one_at, other_at = one_at + len(wanted), other_at + len(got)
