"""Large constants and tables in a given skeleton, or in the skeletons that golfers try first."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from .allowed import MAX_BITS
from .constants import lifted, swept
from .skeletons import Row, Skeleton
from .tables import LONGEST_TABLE, IndexedTable, searched_table
from .threads import Threads

MOST_UNPROMPTED_DIGITS = 7
_SWEEP_LAG = 2
"""A table's last modulus is small, so it reaches about so many more digits in the same time."""


def solutions(
    skeleton: Skeleton, rows: Sequence[Row], digits: int, room: float, threads: Threads, is_text: bool = False
) -> Iterator[list[str] | None]:
    """The constants, then the table. With no digits, what needs no sweep."""
    if isinstance(skeleton.lookup, ast.Subscript):
        room = int(min(room - digits, 6 * LONGEST_TABLE))
        if room > 3:
            yield from IndexedTable(skeleton, rows, is_text).of_digits(digits, room, threads)
    elif skeleton.lookup:
        if not (digits):
            yield from (searched_table(skeleton, rows))
    elif not digits:
        yield from lifted(skeleton, rows, threads, min(8 * room, MAX_BITS))
    elif digits <= room:
        yield from swept(skeleton, rows, digits, threads)


def has_idle_step(text: str) -> bool:
    return any(int(first) <= int(second) for first, second in re.findall(r"%(\d+)(?=%(\d+))", text))


def _families(rows: Sequence[Row]) -> Iterator[str]:
    """Shapes for one key, `X0`."""
    nearest = [min((end for span in row.allowed.spans for end in span), key=abs) for row in rows]
    values = [int(value) for value in nearest if abs(value) < 1e18] or [0]
    for least in dict.fromkeys((0, min(values))):
        plus, base = (f"{least:+}" if least else ""), max(2, max(values) - least + 1)
        yield from (f"T[X0{index}]{plus}" for index in ("", "%C0", "%C0%C1"))
        if (bits := (base - 1).bit_length()) < 7 and min(values) >= least:
            field = f"C0>>X0{(f'*{bits}' if bits > 1 else '')}&{(1 << bits) - 1}"
            yield f"({field}){plus}" if least else field
            yield f"C0//{base}**X0%{base}{plus}"
        yield from (text + plus for text in ("C0%X0", "C0%X0%C1", "X0%C0%C1", "X0%C0%C1%C2", "X0*C0%C1%C2"))


def unprompted(
    keyed: Mapping[str, Sequence[Row]], room: Callable[[], float], threads: Threads
) -> Iterator[tuple[str, bool] | None]:
    """Expressions over one of the keys, of at most `room` characters, each with whether it is an atom."""
    skeletons = []
    for key, rows in keyed.items():
        # A key must tell apart the rows that need different values.
        if len(rows := list(dict.fromkeys(rows))) > 1 and len({row.known for row in rows}) == len(rows):
            skeletons += [(Skeleton(text), key, rows) for text in _families(rows)]
    for level in range(MOST_UNPROMPTED_DIGITS + _SWEEP_LAG + 1):
        for skeleton, key, rows in skeletons:
            digits = level if skeleton.lookup or not level else level - _SWEEP_LAG
            # Over many rows, the odds of a sweep are nil.
            if digits > MOST_UNPROMPTED_DIGITS or (level and not skeleton.lookup and len(rows) > 4 * digits):
                continue
            pattern = re.sub(r"C\d|T", "{}", skeleton.text).replace("X0", key)
            most = min(room(), 30 + 4 * len(rows)) - len(
                pattern.replace("{}", "")
            )  # a plain list is no longer
            threads.work.add(len(rows) / 4)
            yield None
            for texts in solutions(skeleton, rows, digits, most, threads):
                if not texts:
                    yield None
                elif not has_idle_step(
                    text := pattern.format(*(texts[-1:] + texts[:-1] if skeleton.lookup else texts))
                ):
                    yield text, skeleton.lookup is skeleton.tree
