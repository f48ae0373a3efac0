"""The shortest string, bytes or tuple for a table that is indexed or searched."""

import ast
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ..syntax.printer import to_source
from .allowed import Array
from .constants import candidates
from .shapes import Row, Shape
from .threads import Threads

LONGEST_TABLE = 1000
_MOST_PAIRS = 400
_MOST_PLACEMENTS = 20_000
_ESCAPED = b"\0\n\r\\\"'"
# Of the entries that would do, the first is cheapest to write and safest to paste.
_ENTRIES = sorted(range(256), key=lambda code: (code > 127, code in _ESCAPED, not 32 < code < 127))


def _literal(value: str | bytes) -> str:
    return to_source(ast.Module([ast.Expr(ast.Constant(value))], []), (3, 7))


@dataclass
class IndexedTable:
    shape: Shape
    rows: Sequence[Row]
    is_text: bool = False

    @cached_property
    def _entries(self) -> list[int]:
        ends = {
            int(end) for row in self.rows for span in row.allowed.spans for end in span if abs(end) < 1e18
        }
        return _ENTRIES + sorted(ends - set(_ENTRIES), key=lambda entry: len(str(entry)))

    @cached_property
    def _needs(self) -> list[int]:
        """For each row, a bit for each entry that would do."""
        entries = np.array(self._entries, object)
        masks = (row.allowed.mask(self.shape.values(row, [], entries)) for row in self.rows)
        return [sum(1 << int(at) for at in np.flatnonzero(mask)) for mask in masks]

    @cached_property
    def _rivals(self) -> list[tuple[int, int]]:
        """Rows that cannot share an entry."""
        needs = self._needs
        pairs = ((a, b) for a in range(len(needs)) for b in range(a) if not needs[a] & needs[b])
        return list(itertools.islice(pairs, _MOST_PAIRS))

    def _index(self, at: int, constants: Sequence[Array]) -> Array:
        assert isinstance(self.shape.lookup, ast.Subscript)
        return self.shape.values(self.rows[at], constants, part=self.shape.lookup.slice)

    def _apart(self, constants: list[Array], longest: int) -> list[Array]:
        """Those that keep rivals apart within so many entries, the most compact first."""
        indices: list[Array] = []
        for at in range(len(self.rows)):
            indices.append(index := self._index(at, constants))
            fits = (index >= 0) & (index < longest)
            for other in (other for later, other in self._rivals if later == at):
                fits &= index != indices[other]
            constants, indices = [each[fits] for each in constants], [each[fits] for each in indices]
            if not constants[0].size:
                return constants
        order = np.argsort(np.max(indices, axis=0), kind="stable")[:20]
        return [each[order] for each in constants]

    def _spelled(self, constants: Sequence[int]) -> str | None:
        exact = [np.array([each], object) for each in constants]
        indices = [int(self._index(at, exact)[0]) for at in range(len(self.rows))]
        least = max(max(indices) + 1, -min(indices))
        for length in range(least, min(LONGEST_TABLE, least - min(0, *indices)) + 1):
            slots = [-1] * length
            for index, need in zip(indices, self._needs, strict=True):
                slots[index] &= need
            if all(slots):
                return self._written(slots)
        return None

    def _written(self, slots: list[int]) -> str | None:
        entries = [self._entries[(slot & -slot).bit_length() - 1] for slot in slots]
        if self.is_text:
            return (
                _literal("".join(map(chr, entries))) if 0 <= min(entries) <= max(entries) < 0xD800 else None
            )
        numbers = [0 if slot == -1 else entry for slot, entry in zip(slots, entries, strict=True)]
        forms = [f"[{','.join(map(str, numbers))}]"]
        return min([*forms, _literal(bytes(entries))] if set(entries) <= {*_ENTRIES} else forms, key=len)

    def of_digits(self, digits: int, room: int, threads: Threads) -> Iterator[list[str]]:
        """The constants of the index, then a table of at most `room` characters."""
        if not all(self._needs):
            return
        if not self.shape.constants:
            if not digits and (table := self._spelled(())) and len(table) <= room:
                yield [table]
            return
        if len({need for need in self._needs if need.bit_count() == 1}) > room - 3:
            return
        limits = {}
        match self.shape.lookup:
            # With a modulus beyond the table's end, hardly any index would fall within it.
            case ast.Subscript(slice=ast.BinOp(op=ast.Mod(), right=ast.Name(name))) if name[0] == "C":
                limits[int(name[1:])] = room + 10
        pieces = candidates(self.shape.constants, digits, limits)
        for found in threads.map(partial(self._apart, longest=min(LONGEST_TABLE, room - 2)), pieces):
            for constants in zip(*(each.tolist() for each in found), strict=True):
                if (table := self._spelled(constants)) and len(table) <= room:
                    room = len(table) - 1
                    yield [*map(str, constants), table]


def searched_table(shape: Shape, rows: Sequence[Row]) -> Iterator[list[str]]:
    """For `T.find(key)`. A row knows its key last, as the number whose bytes those are."""
    places = np.arange(-1, LONGEST_TABLE)
    wanted = {}
    for row in rows:
        key = row.known[-1].to_bytes(-(-row.known[-1].bit_length() // 8), "big").decode(errors="replace")
        wanted[key] = places[row.allowed.mask(shape.values(row, [], places))][:8].tolist()
    filler = next(each for each in map(chr, itertools.count(35)) if each not in "".join(wanted))
    keys = sorted((key for key in wanted if -1 not in wanted[key]), key=lambda key: wanted[key])
    tries = itertools.count()

    def placed(done: int, text: str) -> Iterator[str]:
        if done == len(keys):
            if all(text.find(key) in wanted[key] for key in wanted):
                yield text
            return
        key = keys[done]
        for place in wanted[key] if next(tries) < _MOST_PLACEMENTS else ():
            wide = text.ljust(end := place + len(key), filler)
            if all(old in (filler, new) for old, new in zip(wide[place:end], key, strict=True)):
                yield from placed(done + 1, wide[:place] + key + wide[end:])

    if len(keys) < 300:
        yield from ([_literal(text)] for text in sorted(placed(0, ""), key=len)[:1])
