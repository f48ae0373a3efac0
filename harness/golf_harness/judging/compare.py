"""Whether an output counts as the expected one."""

import re
from dataclasses import dataclass
from decimal import Decimal, DecimalException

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
        return all(a == b or _is_close(a, b, tolerance) for a, b in zip(wanted, got, strict=True))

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
