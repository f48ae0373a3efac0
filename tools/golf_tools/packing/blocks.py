"""Writing one deflate block with given tokens and given Huffman code lengths (RFC 1951, 3.2.5 to 3.2.7)."""

import heapq
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

END_OF_BLOCK = 256
SYMBOLS, DISTANCE_SYMBOLS, HEADER_SYMBOLS = 286, 30, 19
LONGEST_MATCH = 258
REPEAT, FEW_ZEROS, MANY_ZEROS = 16, 17, 18
RUNS = {REPEAT: (range(3, 7), 2), FEW_ZEROS: (range(3, 11), 3), MANY_ZEROS: (range(11, 139), 7)}
"""For each header symbol that stands for a run: the run's possible lengths, and its extra bits."""

_HEADER_ORDER = (16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15)
_LENGTH_BITS = [max(0, index // 4 - 1) for index in range(28)] + [0]
_LENGTH_BASES = [*accumulate((1 << bits for bits in _LENGTH_BITS[:27]), initial=3), LONGEST_MATCH]
_DISTANCE_BITS = [max(0, index // 2 - 1) for index in range(DISTANCE_SYMBOLS)]
_DISTANCE_BASES = [*accumulate((1 << bits for bits in _DISTANCE_BITS[:-1]), initial=1)]


class Token(NamedTuple):
    """A byte or a match. Extra bits are in the order in which they are sent."""

    length: int
    symbol: int
    extra: str = ""
    distance_symbol: int | None = None
    distance_extra: str = ""


class Block(NamedTuple):
    tokens: list[Token]
    lengths: list[int]
    distance_lengths: list[int]


def _bits(number: int, width: int) -> str:
    return f"{number:0{width}b}"[::-1] if width else ""


def distance_symbol(distance: int) -> int:
    return bisect_right(_DISTANCE_BASES, distance) - 1


def match_token(length: int, distance: int) -> Token:
    index, far = bisect_right(_LENGTH_BASES, length) - 1, distance_symbol(distance)
    extra = _bits(length - _LENGTH_BASES[index], _LENGTH_BITS[index])
    far_extra = _bits(distance - _DISTANCE_BASES[far], _DISTANCE_BITS[far])
    return Token(length, END_OF_BLOCK + 1 + index, extra, far, far_extra)


def _codes(lengths: Sequence[int]) -> dict[int, str]:
    codes, code, width = {}, 0, 0
    for length, symbol in sorted((length, symbol) for symbol, length in enumerate(lengths) if length):
        code <<= length - width
        codes[symbol] = f"{code:0{length}b}"
        code, width = code + 1, length
    return codes


def _header_symbols(lengths: Sequence[int]) -> Iterator[tuple[int, str]]:
    for length, group in groupby(lengths):
        left = len(list(group))
        if length:
            yield length, ""
            left -= 1
        while left >= 3:
            symbol = REPEAT if length else FEW_ZEROS if left < 11 else MANY_ZEROS
            spans, width = RUNS[symbol]
            span = min(left, spans[-1])
            if 0 < left - span < 3:
                span = left - 3  # so that the remainder is a run too
            yield symbol, _bits(span - spans[0], width)
            left -= span
        yield from [(length, "")] * left


def _header_code(symbols: list[tuple[int, str]]) -> list[int]:
    """Huffman's code, with the counts flattened until it fits the header's seven bits."""
    counts = Counter(symbol for symbol, _ in symbols)
    floor = 1
    while True:
        lengths = [0] * HEADER_SYMBOLS
        heap = sorted((max(count, floor), [symbol]) for symbol, count in counts.items())
        while len(heap) > 1:
            (weight, members), (other_weight, others) = heapq.heappop(heap), heapq.heappop(heap)
            for symbol in members + others:
                lengths[symbol] += 1
            heapq.heappush(heap, (weight + other_weight, members + others))
        if max(lengths) <= 7:
            return lengths
        floor += 1


def header_lengths(block: Block) -> list[int]:
    """The lengths of the code in which the header spells the block's own code lengths."""
    return _header_code(list(_header_symbols(block.lengths + block.distance_lengths)))


def bits_of(block: Block) -> str:
    symbols = list(_header_symbols(block.lengths + block.distance_lengths))
    header = _header_code(symbols)
    listed = [header[symbol] for symbol in _HEADER_ORDER]
    while len(listed) > 4 and not listed[-1]:
        listed.pop()
    header_codes, codes, far_codes = _codes(header), _codes(block.lengths), _codes(block.distance_lengths)
    parts = [
        "101",  # the last block, with codes of its own
        _bits(len(block.lengths) - 257, 5),
        _bits(len(block.distance_lengths) - 1, 5),
        _bits(len(listed) - 4, 4),
        *(_bits(length, 3) for length in listed),
        *(header_codes[symbol] + extra for symbol, extra in symbols),
        *(
            codes[symbol] if far is None else codes[symbol] + extra + far_codes[far] + far_extra
            for _, symbol, extra, far, far_extra in block.tokens
        ),
        codes[END_OF_BLOCK],
    ]
    return "".join(parts)


def as_bytes(bits: str) -> bytes:
    return int(bits[::-1], 2).to_bytes((len(bits) + 7) // 8, "little")
