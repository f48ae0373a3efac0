"""Whether an output counts as the expected one."""

import re
from decimal import Decimal, DecimalException

from ..problem.cases import Cases, CheckerChokedError
from ..problem.config import Config

# Stricter than float(), which also reads "nan", "inf" and "1_0".
_NUMBER = re.compile(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")


def as_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def _is_close(expected: bytes, actual: bytes, tolerance: float) -> bool:
    if not (_NUMBER.fullmatch(expected) and _NUMBER.fullmatch(actual)):
        return False
    try:
        wanted, got = Decimal(expected.decode()), Decimal(actual.decode())
        return abs(wanted - got) <= Decimal(str(tolerance)) * max(Decimal(1), abs(wanted))
    except DecimalException:
        return False


def _pieces(output: bytes, config: Config) -> list[bytes]:
    if config.compare == "tokens":
        return output.split()
    if config.compare == "lines":
        output = b"\n".join(line.rstrip() for line in output.rstrip().split(b"\n"))
    return [output] if config.tolerance is None else re.split(rb"(\s+)", output)


def is_right(config: Config, cases: Cases, text: bytes, expected: bytes, actual: bytes) -> bool:
    if cases.has("check"):
        try:
            return cases.check(as_text(text), as_text(expected), as_text(actual))
        except CheckerChokedError:
            # A checker that chokes on garbage has found a wrong answer, unless it chokes on the right one.
            require_checker_accepts(cases, text, expected)
            return False
    wanted, got = _pieces(expected, config), _pieces(actual, config)
    tolerance = config.tolerance
    if wanted == got or tolerance is None or len(wanted) != len(got):
        return wanted == got
    return all(a == b or _is_close(a, b, tolerance) for a, b in zip(wanted, got, strict=True))


def checker_error(cases: Cases, text: bytes, expected: bytes, actual: bytes) -> str | None:
    try:
        if cases.has("check"):
            cases.check(as_text(text), as_text(expected), as_text(actual))
    except CheckerChokedError as error:
        return str(error)[:300]
    return None


def require_checker_accepts(cases: Cases, text: bytes, expected: bytes) -> None:
    if cases.has("check") and not cases.check(as_text(text), as_text(expected), as_text(expected)):
        raise cases.error(f"check() rejects the expected answer itself, on input {as_text(text)!r:.200}")
