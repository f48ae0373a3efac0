"""Raw deflate streams for one text: many of them, since the shortest may be dear to escape."""

import zlib
from collections.abc import Iterator

import deflate
import zopfli.zlib

from ..syntax.literals import literal

_STRATEGIES = (zlib.Z_DEFAULT_STRATEGY, zlib.Z_FILTERED, zlib.Z_HUFFMAN_ONLY, zlib.Z_RLE, zlib.Z_FIXED)
_ZOPFLI_ROUNDS = (1, 2, 5, 15, 60)
_ZOPFLI_BUDGET = 100_000  # rounds times bytes
_LONGEST_FOR_ZOPFLI = 50_000  # it can take minutes over a megabyte


def _by_zlib(data: bytes) -> Iterator[bytes]:
    for strategy in _STRATEGIES:
        for level in (1, 6, 9):
            compressor = zlib.compressobj(level, wbits=-15, memLevel=9, strategy=strategy)
            yield compressor.compress(data) + compressor.flush()


def by_libdeflate(data: bytes, level: int) -> bytes:
    return bytes(deflate.deflate_compress(data, level))


def _by_zopfli(data: bytes) -> Iterator[bytes]:
    for rounds in _ZOPFLI_ROUNDS:
        if len(data) <= _LONGEST_FOR_ZOPFLI and rounds * len(data) <= _ZOPFLI_BUDGET:
            yield zopfli.zlib.compress(data, numiterations=rounds)[2:-4]  # without zlib's frame


def cost(stream: bytes) -> int:
    return len(literal(stream.decode("latin-1")))


def cheapest_stream(data: bytes, thorough: bool, known: bytes = b"") -> bytes:
    """Of the libraries' streams and a `known` one, that whose literal is shortest."""
    streams = {*_by_zlib(data), *(by_libdeflate(data, level) for level in range(1, 13))}
    streams.update(_by_zopfli(data) if thorough else (), filter(None, [known]))
    return min(sorted(streams), key=cost)
