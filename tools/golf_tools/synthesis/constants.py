"""Magic constants: solved where each row reads only a remainder or a field of one, and swept elsewhere."""

import ast
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from .allowed import MAX_BITS, Array
from .skeletons import Row, Skeleton
from .threads import Threads

_PIECE = 1 << 17
CANDIDATES_IN_A_UNIT, _EXTENSIONS_IN_A_UNIT = 5000, 500
_TRIALS = 2000
_BEAM = 2000
_MOST_EXTENSIONS = 200_000


def spelled(number: int) -> str:
    return min(str(number), hex(number), f'int("{np.base_repr(number, 36).lower()}",36)', key=len)


def _ranges(count: int, digits: int, limits: Mapping[int, int]) -> Iterator[list[range]]:
    for lengths in itertools.product(range(1, digits + 1), repeat=count):
        if sum(lengths) == digits:
            yield [
                range(10 ** (length - 1) if length > 1 else 0, min(10**length, limits.get(at, 10**length)))
                for at, length in enumerate(lengths)
            ]


def how_many(count: int, digits: int) -> int:
    return sum(math.prod(map(len, ranges)) for ranges in _ranges(count, digits, {}))


def candidates(count: int, digits: int, limits: Mapping[int, int]) -> Iterator[list[Array]]:
    """Every way to write `count` numbers with so many digits in all, in pieces. Some may have a limit."""
    for ranges in _ranges(count, digits, limits):
        sizes = [*map(len, ranges)]
        for start in range(0, total := math.prod(sizes), _PIECE):
            places = np.unravel_index(np.arange(start, min(total, start + _PIECE)), sizes)
            yield [place + each.start for place, each in zip(places, ranges, strict=True)]


def odds(skeleton: Skeleton, rows: Sequence[Row], digits: int) -> float:
    """Of a find by luck among the constants of so many digits, were the rows independent."""
    rng, expected = np.random.default_rng(0), 0.0
    for ranges in _ranges(skeleton.constants, digits, {}):
        constants = [rng.integers(each.start, each.stop, _TRIALS) for each in ranges]
        fitting = float(math.prod(map(len, ranges)))
        for row in rows:
            fitting *= max(0.5, row.allowed.mask(skeleton.values(row, constants)).sum()) / _TRIALS
            if fitting < 1e-9:
                break
        expected += fitting
    return -math.expm1(-expected)


def _fitting(skeleton: Skeleton, rows: Sequence[Row], constants: list[Array]) -> list[Array]:
    for row in rows:
        fits = row.allowed.mask(skeleton.values(row, constants))
        constants = [each[fits] for each in constants]
        if not constants[0].size:
            break
    return constants


def swept(
    skeleton: Skeleton, rows: Sequence[Row], digits: int, threads: Threads
) -> Iterator[list[str] | None]:
    rows = sorted(rows, key=lambda row: row.allowed.looseness)
    pieces = candidates(skeleton.constants, digits, {})
    for count, found in threads.map(lambda piece: (len(piece[0]), _fitting(skeleton, rows, piece)), pieces):
        threads.work.add(2 + count / CANDIDATES_IN_A_UNIT)
        yield None
        if found[0].size:
            exact = _fitting(skeleton, rows, [each[:200].astype(object) for each in found])
            yield from ([*map(str, each)] for each in zip(*exact, strict=True))


def _field(skeleton: Skeleton, row: Row) -> tuple[int, int] | None:
    """The place value and the modulus of the part of the constant that the row reads."""

    def known(part: ast.expr) -> int:
        return int(skeleton.values(row, [np.zeros(1, object)], part=part)[0])

    for node in ast.walk(skeleton.tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod | ast.BitAnd):
            modulus = known(node.right)
            modulus = abs(modulus) if isinstance(node.op, ast.Mod) else 1 << modulus.bit_length()
            match node.left:
                case ast.Name("C0"):
                    return 1, modulus
                case ast.BinOp(ast.Name("C0"), ast.RShift(), shift) if 0 <= known(shift) < MAX_BITS:
                    return 1 << known(shift), modulus
                case ast.BinOp(ast.Name("C0"), ast.FloorDiv(), divisor):
                    return known(divisor), modulus
    return None


def lifted(
    skeleton: Skeleton, rows: Sequence[Row], threads: Threads, most_bits: float = MAX_BITS
) -> Iterator[list[str]]:
    """Digits, bit fields and the CRT alike: extends the least remainders that fit to each row's period."""
    if skeleton.constants != 1:
        return
    fields = [(field, row) for row in rows if (field := _field(skeleton, row)) and min(field) > 0]
    if len(fields) < len(rows):
        return
    if math.lcm(*(math.prod(field) for field, _ in fields)).bit_length() > most_bits:
        return
    period, found = 1, np.zeros(1, object)
    for (place, modulus), row in sorted(fields, key=lambda each: math.prod(each[0])):
        threads.deadline.require_time()
        longer = math.lcm(period, place * modulus)
        step = place if place % period == 0 else period  # digits that no row reads stay 0
        turns = min(longer // step, _MOST_EXTENSIONS)
        extended = np.add.outer(np.arange(turns).astype(object) * step, found[: _MOST_EXTENSIONS // turns])
        threads.work.add(1 + extended.size / _EXTENSIONS_IN_A_UNIT)
        period, found = longer, _fitting(skeleton, [row], [extended.ravel()])[0][:_BEAM]
        if not found.size:
            return
    yield [spelled(min(found))]
