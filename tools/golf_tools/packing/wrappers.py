"""The self-extracting forms."""

import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import NamedTuple

from ..syntax.literals import literal
from .hazards import import_splits, may_see_import
from .recoding import FIXED, Freedom, recoded
from .streams import by_libdeflate, cheapest_stream

# Three coprime moduli whose product is just below the number of code points.
MODULI = b"efg"
# For each way to turn a remainder into a byte: the bytes in order of remainder, and the one that pads.
ALPHABETS = {
    "+32": (bytes(remainder + 32 for remainder in range(min(MODULI))), b" "),
    "^104": (bytes(remainder ^ 104 for remainder in range(min(MODULI))), b"\f"),  # has tab and newline too
}
_PRODUCT = MODULI[0] * MODULI[1] * MODULI[2]
_WEIGHTS = [_PRODUCT // modulus * pow(_PRODUCT // modulus, -1, modulus) for modulus in MODULI]

_FIRST_OUTPUT_BUFFER = 16384
_SMALLEST_LINE_BUFFER = 1024


class Form(NamedTuple):
    wrapper: bytes
    inside: bytes


def _deflated_text(source: bytes, thorough: bool, has_oracle: bool, freedom: Freedom) -> tuple[bytes, str]:
    """The source as the search left it, and a wrapper in whose literal each character stands for a byte."""
    sealed = not has_oracle and may_see_import(source)
    splits = [(b"", source)] if sealed else import_splits(source)
    imports, payload = min(splits, key=lambda split: len(split[0]) + len(by_libdeflate(split[1], 12)))
    skipped = len(source) - len(payload)
    payload, found = recoded(source, freedom, skipped) if thorough else (payload, b"")
    # zlib needs its window only to reach back into an earlier output buffer.
    window = -9 if len(payload) < _FIRST_OUTPUT_BUFFER else -15
    stream = literal(cheapest_stream(payload, thorough, found).decode("latin-1"))
    call = f'decompress(bytes({stream},"L1"),{window})'
    text = f'exec(__import__("zlib").{call})' if sealed else f"import zlib{imports.decode()}exec(zlib.{call})"
    return source[:skipped] + payload, text


def _deflated_for_python2(source: bytes, thorough: bool) -> bytes:
    """Python 2 takes any byte in a string after a BOM, and has zlib as a codec, frame and all."""
    stream = cheapest_stream(source, thorough, recoded(source)[1] if thorough else b"")
    framed = b"x\x9c" + stream + zlib.adler32(source).to_bytes(4, "big")
    return BOM_UTF8 + f'exec{literal(framed.decode("latin-1"))}.decode("zip")'.encode("latin-1")


def two_to_one(source: bytes) -> Iterator[str]:
    """Padding goes in front, where the slice that drops the BOM drops it for free."""
    padding = b" " * (len(source) % 2)
    try:
        text = (padding + source).decode("utf-16-le")
    except UnicodeDecodeError:
        return
    yield f'exec(bytes({literal(text)},"u16")[{2 + len(padding)}:])'


def three_to_one(source: bytes) -> Iterator[str]:
    """Each character holds three bytes as its remainders, by the Chinese remainder theorem."""
    for formula, (alphabet, padding) in ALPHABETS.items():
        if set(source) <= set(alphabet) and not source.endswith((b" ", b"\f")):
            remainders = [alphabet.index(byte) for byte in source + padding * (-len(source) % 3)]
            text = "".join(
                chr(sum(remainders[start + i] * _WEIGHTS[i] for i in range(3)) % _PRODUCT)
                for start in range(0, len(remainders), 3)
            )
            yield f'exec(bytes(ord(c)%i{formula}for c in{literal(text)}for i in b"{MODULI.decode()}"))'


def _as_utf8(text: str, version: tuple[int, int]) -> bytes:
    """Old Pythons check a long line in pieces and refuse a split character, unless told the encoding."""
    data = text.encode()
    is_long = max(map(len, data.split(b"\n"))) >= _SMALLEST_LINE_BUFFER - 1
    return BOM_UTF8 + data if is_long and version < (3, 11) else data


def deflated(
    source: bytes,
    version: tuple[int, int],
    chars: bool,
    thorough: bool,
    has_oracle: bool = False,
    freedom: Freedom = FIXED,
) -> Form:
    """Being thorough takes seconds. It saves about 3%, and uses the `freedom` to save more."""
    if version < (3, 0):
        return Form(_deflated_for_python2(source, thorough), source)
    inside, text = _deflated_text(source, thorough, has_oracle, freedom)
    # Sites that count characters take UTF-8, which also needs no coding line.
    return Form(_as_utf8(text, version) if chars else b"#coding:L1\n" + text.encode("latin-1"), inside)


def unicode_forms(source: bytes, version: tuple[int, int]) -> list[Form]:
    if version < (3, 0):
        return []
    return [
        Form(_as_utf8(text, version), source) for form in (two_to_one, three_to_one) for text in form(source)
    ]
