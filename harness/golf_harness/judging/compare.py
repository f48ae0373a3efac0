"""Whether an output counts as the expected one."""

import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, DecimalException
from itertools import zip_longest

from ..problem.cases import Cases, CheckerChokedError
from ..problem.config import Config
from ..problem.input import Input, as_text

# Stricter than float(), which also reads "nan", "inf" and "1_0".
_NUMBER = re.compile(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")


def _is_close(expected: bytes, actual: bytes, tolerance: float) -> bool:
    if not (_NUMBER.fullmatch(expected) and _NUMBER.fullmatch(actual)):
        return False
    try:
        wanted, got = Decimal(expected.decode()), Decimal(actual.decode())
        return abs(wanted - got) <= Decimal(str(tolerance)) * max(Decimal(1), abs(wanted))
    except DecimalException:
        return False


@dataclass(frozen=True)
class Comparison:
    config: Config
    cases: Cases

    def accepts(self, item: Input, expected: bytes, actual: bytes) -> bool:
        if self.cases.has("check"):
            try:
                return self._check(item, expected, actual)
            except CheckerChokedError:
                # A checker that chokes on garbage has found a wrong answer, unless it chokes on a right one.
                self.require_accepts(item, expected)
                return False
        wanted, got = self.pieces(expected), self.pieces(actual)
        tolerance = self.config.tolerance
        if wanted == got or tolerance is None or len(wanted) != len(got):
            return wanted == got
        return all(map(self._agree, wanted, got))

    def _agree(self, wanted: bytes, got: bytes) -> bool:
        return wanted == got or (
            self.config.tolerance is not None and _is_close(wanted, got, self.config.tolerance)
        )

    def differences(self, expected: bytes, actual: bytes) -> Iterator[tuple[int, int]]:
        """Where the two fail to agree, as an offset into each. Past the end of one, that is its length."""
        if self.config.compare == "tokens":
            pairs = zip_longest(*(re.finditer(rb"\S+", output) for output in (expected, actual)))
            for one, other in pairs:
                if not (one and other and self._agree(one[0], other[0])):
                    yield one.start() if one else len(expected), other.start() if other else len(actual)
            return
        starts = [0, 0]
        for wanted, got in zip_longest(io.BytesIO(expected), io.BytesIO(actual), fillvalue=b""):
            pieces = self.pieces(wanted), self.pieces(got)
            if len(pieces[0]) != len(pieces[1]) or not all(map(self._agree, *pieces)):
                alike = next(
                    (
                        at
                        for at, (a, b) in enumerate(zip_longest(*pieces, fillvalue=b""))
                        if not self._agree(a, b)
                    ),
                    0,
                )
                shared = len(os.path.commonprefix([b"".join(each[alike:]) for each in pieces]))  # noqa: RUF071
                one_at, other_at = (
                    start + len(b"".join(each[:alike])) + shared
                    for start, each in zip(starts, pieces, strict=True)
                )
                yield one_at, other_at
            starts = [starts[0] + len(wanted), starts[1] + len(got)]

    def pieces(self, output: bytes) -> list[bytes]:
        if self.config.compare == "tokens":
            return output.split()
        if self.config.compare == "lines":
            output = b"\n".join(line.rstrip() for line in output.rstrip().split(b"\n"))
        return [output] if self.config.tolerance is None else re.split(rb"(\s+)", output)

    def _check(self, item: Input, expected: bytes, actual: bytes) -> bool:
        return self.cases.check(as_text(item.usual), as_text(expected), as_text(actual))

    def complaint(self, item: Input, expected: bytes, actual: bytes) -> str | None:
        try:
            if self.cases.has("check"):
                self._check(item, expected, actual)
        except CheckerChokedError as error:
            return f"The output counts as wrong because of {error!s:.300}"
        return None

    def require_accepts(self, item: Input, expected: bytes) -> None:
        if self.cases.has("check") and not self._check(item, expected, expected):
            text = as_text(item.usual)
            raise self.cases.error(f"check() rejects the expected answer itself, on input {text!r:.200}")
