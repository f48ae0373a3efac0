"""A search for deflate streams of short texts.

The libraries build Huffman codes for the data and then describe them. In a program of a few hundred bytes
that description is a sixth of the stream, so here each code is chosen for data and description together.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from . import blocks
from .blocks import Block, Token

LONGEST_TEXT = 8000
_LONGEST_CODE = 11
_CODE_SPACE = 1 << _LONGEST_CODE
_EARLIER_PLACES = 48
_ALL_LENGTHS_UP_TO = 24
_ROUNDS, _ROUND_BUDGET = 70, 1_000_000  # the budget is rounds times tokens to choose from
_SWAPS, _SWAP_BUDGET = 2500, 1_200_000  # swaps times tokens


def _choices(data: bytes) -> list[list[Token]]:
    """The tokens that can start at each position."""
    places: dict[bytes, list[int]] = defaultdict(list)
    choices = []
    for position, byte in enumerate(data):
        tokens = [Token(1, byte)]
        earlier = places[data[position : position + 3]]
        ahead = data[position : position + blocks.LONGEST_MATCH]
        reached: dict[int, int] = {}
        for start in reversed(earlier[-_EARLIER_PLACES:]):
            length = 3
            while length < len(ahead) and data[start + length] == ahead[length]:
                length += 1
            far = blocks.distance_symbol(position - start)
            if length > (known := reached.get(far, 2)):
                reached[far] = length
                spans = [*range(known + 1, min(length, _ALL_LENGTHS_UP_TO)), length]
                tokens += [blocks.match_token(span, position - start) for span in spans]
            if length == len(ahead) > _ALL_LENGTHS_UP_TO:
                break
        earlier.append(position)
        choices.append(tokens)
    return choices


def _cheapest_tokens(choices: list[list[Token]], prices: list[float], far_prices: list[float]) -> list[Token]:
    rest = [0.0] * (len(choices) + 1)
    chosen = [tokens[0] for tokens in choices]
    for position in reversed(range(len(choices))):
        best = math.inf
        for token in choices[position]:
            length, symbol, extra, far, far_extra = token
            price = rest[position + length] + prices[symbol]
            if far is not None:
                price += len(extra) + far_prices[far] + len(far_extra)
            if price < best:
                best, chosen[position] = price, token
        rest[position] = best
    path, position = [], 0
    while position < len(choices):
        path.append(chosen[position])
        position += chosen[position].length
    return path


def _runs_ending_at(end: int, counts: list[int], header: list[float]) -> list[tuple[int, int, float]]:
    """Ways for the header to give the symbols before `end` one length: how many, which, and the price."""
    runs = []
    total = sum(counts)
    if counts[end - 1] or any(counts[max(0, end - 3) : end + 2]) or len(counts) < 3:
        for span in (1, 4, 5, 6, 7):
            uses = sum(counts[max(0, end - span) : end])
            if span > end or (span > 1 and not uses):
                continue
            ideal = round(math.log2((total + 1) * span / (uses + 0.5)))
            repeat = header[blocks.REPEAT] + 2 if span > 1 else 0
            lowest = max(1, min(ideal - 2, _LONGEST_CODE - 3))
            for length in range(lowest, min(ideal + 2, _LONGEST_CODE) + 1):
                runs.append((span, length, header[length] + repeat + length * uses))
    zeros = next((span for span in range(end) if counts[end - span - 1]), end)
    if zeros:
        runs.append((1, 0, header[0]))
    if zeros >= 3 and any(counts[end : end + 4]):
        for span in range(max(3, zeros - 3), zeros + 1):
            symbol = blocks.FEW_ZEROS if span < 11 else blocks.MANY_ZEROS
            runs.append((span, 0, header[symbol] + blocks.RUNS[symbol][1]))
    return runs


def _fit_lengths(counts: list[int], header: list[float]) -> list[int] | None:
    """The code lengths that are cheapest to describe and use. zlib wants the code space filled exactly."""
    # prices[n][space]: the cheapest way for the first n symbols to take up so much of the code space.
    prices = np.full((len(counts) + 1, _CODE_SPACE + 1), np.inf, dtype=np.float32)
    prices[0, 0] = 0
    runs: list[list[tuple[int, int, int, float]]] = [[]]
    for end in range(1, len(counts) + 1):
        runs.append([])
        for span, length, price in _runs_ending_at(end, counts, header):
            space = span * (_CODE_SPACE >> length) if length else 0
            if space <= _CODE_SPACE:
                runs[end].append((span, length, space, price))
                row = prices[end, space:]
                np.minimum(row, prices[end - span, : len(row)] + price, out=row)
    end, left = len(counts), _CODE_SPACE
    if prices[end, left] == np.inf:
        return None
    lengths: list[int] = []
    while end:
        _, span, length, space = min(
            (prices[end - span, left - space] + price, span, length, space)
            for span, length, space, price in runs[end]
            if space <= left
        )
        lengths[:0] = [length] * span
        end, left = end - span, left - space
    return lengths


def _fit_block(tokens: list[Token], header: list[float]) -> Block | None:
    counts, far_counts = [0] * blocks.SYMBOLS, [0] * blocks.DISTANCE_SYMBOLS
    counts[blocks.END_OF_BLOCK] = 1
    for token in tokens:
        counts[token.symbol] += 1
        if token.distance_symbol is not None:
            far_counts[token.distance_symbol] += 1
    for table in (counts, far_counts):
        while len(table) > 2 and not table[-1]:
            table.pop()
    lengths, far_lengths = _fit_lengths(counts, header), _fit_lengths(far_counts, header)
    return Block(tokens, lengths, far_lengths) if lengths and far_lengths else None


def _prices(lengths: Sequence[int], count: int, unused: float, noise: float, random: Random) -> list[float]:
    padded = [*lengths, *[0] * (count - len(lengths))]
    return [(length or unused) + random.gauss(0, noise) for length in padded]


def _neighbour(block: Block, choices: list[list[Token]], random: Random) -> Block | None:
    """Parse under shaken prices, fit codes to that, and parse again under those codes."""

    def parse(block: Block, unused: float, noise: float) -> list[Token]:
        prices = _prices(block.lengths, blocks.SYMBOLS, unused, noise, random)
        far_prices = _prices(block.distance_lengths, blocks.DISTANCE_SYMBOLS, unused * 0.7, noise, random)
        return _cheapest_tokens(choices, prices, far_prices)

    tokens = parse(block, random.uniform(8, 14), random.choice((0.2, 0.5, 1)))
    header = _prices(blocks.header_lengths(block), blocks.HEADER_SYMBOLS, 8, random.choice((0, 0.7)), random)
    fitted = _fit_block(tokens, header)
    return fitted and fitted._replace(tokens=parse(fitted, math.inf, 0.01))


def _swap_lengths(block: Block, random: Random) -> Block:
    """Exchanging two near lengths costs a few bits at most, yet changes most bytes of the stream."""
    lengths, far_lengths = block.lengths.copy(), block.distance_lengths.copy()
    table = lengths if random.random() < 0.8 else far_lengths
    used = [symbol for symbol, length in enumerate(table) if length]
    first = max(random.choices(used, k=2), key=table.__getitem__)
    second = random.choice([symbol for symbol in used if abs(table[symbol] - table[first]) == 1] or used)
    table[first], table[second] = table[second], table[first]
    return Block(block.tokens, lengths, far_lengths)


def recoded(data: bytes, cost: Callable[[bytes], int]) -> bytes:
    """A stream of low `cost`. The same text always gives the same stream."""
    random = Random(0)
    choices = _choices(data)
    # To begin with, every symbol costs about the same. Both of these codes are complete.
    block = Block([tokens[0] for tokens in choices], [8] * 226 + [9] * 60, [4] * 2 + [5] * 28)
    found = [(len(blocks.bits_of(block)), block)]
    for _ in range(min(_ROUNDS, max(4, _ROUND_BUDGET // (1 + sum(map(len, choices)))))):
        if neighbour := _neighbour(found[0][1], choices, random):
            found.insert(0, (len(blocks.bits_of(neighbour)), neighbour))
            found.sort(key=lambda entry: entry[0])

    # Now for the escapes, which are a matter of luck: draw many streams of nearly the fewest bits.
    best = min((blocks.as_bytes(blocks.bits_of(block)) for _, block in found), key=cost)
    best_cost, enough_bits = cost(best), found[0][0] + 12
    pool = [block for bits, block in found if bits <= enough_bits]
    for _ in range(min(_SWAPS, _SWAP_BUDGET // (1 + len(pool[0].tokens)))):
        block = _swap_lengths(random.choice(pool), random)
        bits = blocks.bits_of(block)
        if len(bits) <= enough_bits:
            pool.append(block)
        if len(stream := blocks.as_bytes(bits)) + 2 < best_cost and cost(stream) < best_cost:
            best, best_cost = stream, cost(stream)
    return best
