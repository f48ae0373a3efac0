"""The shortest spellings of numbers and strings."""

import math
import re
from decimal import Decimal
from functools import cache, lru_cache

QUOTES = ('"', "'", '"""', "'''")


class UnprintableError(ValueError):
    """The target version has no spelling for a tree, such as a backslash in an f-string's field."""


def size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "surrogatepass"))


def number(value: int | float | complex) -> str:
    """Spells a number that is not negative."""
    if isinstance(value, int):
        return hex(value) if value >> 128 else min(str(value), hex(value), key=len)
    if isinstance(value, complex):
        return number(value.imag).removesuffix(".") + "j"
    if math.isinf(value):
        return "2e308"
    decimal = Decimal(repr(value))
    plain = format(decimal, "f")
    plain = (plain if "." in plain else plain + ".").strip("0")
    if plain == ".":
        return "0."
    _, digits, exponent = decimal.as_tuple()
    written = "".join(map(str, digits))
    mantissa = written.rstrip("0")
    power = int(exponent) + len(written) - len(mantissa)
    return min(plain, f"{mantissa}e{power}", f".{mantissa}e{power + len(mantissa)}", key=len)


# A backslash stays itself unless what follows makes an escape of it, or is escaped in its turn.
_ACTIVE_BACKSLASH = r"""\\(?=[\\'"abfnrtvxNuU0-7\n\r\0\ud800-\udfff]|\Z)"""

# A file cannot hold NUL or a surrogate, and its CR would be read as LF.
_UNWRITABLE = r"\0[0-7]?|[\r\ud800-\udfff]"


@cache
def _needing_escape(quote: str, ascii_only: bool, closes: bool) -> re.Pattern[str]:
    delimiters = rf"[\n{quote}]" if len(quote) == 1 else quote + rf"|{quote[0]}\Z" * closes
    return re.compile(
        f"{_ACTIVE_BACKSLASH}|{_UNWRITABLE}|{delimiters}" + r"|\\(?=[^\0-\x7f])|[^\0-\x7f]" * ascii_only
    )


def _escape(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == "\0":
        return "\\000" + text[1] if text[1:] else "\\0"
    if text in "\\\"'" or text in QUOTES:
        return text[:-1] + "\\" + text[-1]
    return text.encode("unicode_escape").decode()


def escape(text: str, quote: str, *, ascii_only: bool = False, closes: bool = True) -> str:
    """The inside of a literal. `closes` says that the closing quote comes next."""
    return _needing_escape(quote, ascii_only, closes).sub(_escape, text)


def literal(text: str) -> str:
    """With no prefix, so that Python 2 reads it too."""
    return min((quote + escape(text, quote) + quote for quote in QUOTES), key=len)


def _fits_raw(text: str, quote: str) -> bool:
    unescaped = re.sub(r"(?s)\\.", "_", text)
    if re.search("[\0\r\ud800-\udfff]", text) or unescaped.endswith(("\\", quote[0])):
        return False
    return quote not in unescaped and (len(quote) == 3 or "\n" not in unescaped)


def shortest(spellings: list[str], banned: tuple[str, ...]) -> str:
    allowed = [text for text in spellings if not any(part in text for part in banned)]
    if not allowed:
        raise UnprintableError("a string cannot be written inside this f-string")
    return min(allowed, key=size)


@lru_cache(maxsize=4096, typed=True)
def string(value: str | bytes, banned: tuple[str, ...] = ()) -> str:
    """`banned` is what an enclosing f-string does not let through."""
    prefix, text = ("b", value.decode("latin-1")) if isinstance(value, bytes) else ("", value)
    spellings = [prefix + q + escape(text, q, ascii_only=bool(prefix)) + q for q in QUOTES]
    if "\\" in text and (text.isascii() or not prefix):
        spellings += [f"r{prefix}{q}{text}{q}" for q in QUOTES if _fits_raw(text, q)]
    return shortest(spellings, banned)
