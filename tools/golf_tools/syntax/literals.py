"""The shortest spellings of numbers and strings."""

import math
import re
from decimal import Decimal
from functools import lru_cache

QUOTES = ('"', "'", '"""', "'''")
# After a backslash, anything else is no escape, and the backslash need not be doubled.
_ESCAPE_STARTS = frozenset("\n\r\0\\'\"abfnrtvxNuU01234567{}")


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


def escape(text: str, quote: str, *, ascii_only: bool = False, closes: bool = True) -> str:
    """The inside of a literal. `closes` says that the closing quote comes next."""
    pieces = []
    run_of_quotes = 0
    for index, char in enumerate(text):
        following = text[index + 1 : index + 2]
        run_of_quotes = run_of_quotes + 1 if char == quote[0] else 0
        if run_of_quotes and (run_of_quotes == len(quote) or (closes and not following)):
            char, run_of_quotes = "\\" + char, 0
        elif char == "\\" and (not following or following in _ESCAPE_STARTS or not following.isascii()):
            char = "\\\\"
        elif char == "\r" or (char == "\n" and len(quote) == 1):
            char = repr(char)[1:-1]
        elif char == "\0":
            char = "\\x00" if following.isdigit() else "\\0"
        elif "\ud800" <= char <= "\udfff" or (ascii_only and not char.isascii()):
            char = ascii(char)[1:-1]
        pieces.append(char)
    return "".join(pieces)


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
