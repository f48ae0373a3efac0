"""The shortest string, bytes or tuple for a table that is indexed or searched."""

import ast
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ..syntax.printer import to_source
from .allowed import Array
from .constants import CANDIDATES_IN_A_UNIT, candidates
from .skeletons import Row, Skeleton
from .threads import Threads

LONGEST_TABLE = 1000
_WORK_OF_A_ROW, _FIRST_SHARED_DIGITS = 0.5, 6
Slots = list[int | None]
"""The entries of a table. None where no row reads one."""
_MOST_PLACEMENTS = 20_000
_ESCAPED = b"\0\n\r\\\"'"
# Of the entries that would do, the first is cheapest to write and safest to paste.
_ENTRIES = sorted(range(256), key=lambda code: (code > 127, code in _ESCAPED, not 32 < code < 127))


def literal(value: str | bytes) -> str:
    return to_source(ast.Module([ast.Expr(ast.Constant(value))], []), (3, 7))


@dataclass
class IndexedTable:
    skeleton: Skeleton
    rows: Sequence[Row]
    is_text: bool = False
    longest: int = LONGEST_TABLE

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
        masks = (row.allowed.mask(self.skeleton.values(row, [], entries)) for row in self.rows)
        return [sum(1 << int(at) for at in np.flatnonzero(mask)) for mask in masks]

    @cached_property
    def _rivals(self) -> list[list[int]]:
        """For each row, the earlier ones that cannot share its entry."""
        needs = self._needs
        return [[other for other in range(at) if not need & needs[other]] for at, need in enumerate(needs)]

    @cached_property
    def _is_exact(self) -> bool:
        """Each row needs one entry, so a layout that keeps rivals apart fails only by its length."""
        return all(need.bit_count() == 1 for need in self._needs)

    def _index(self, at: int, constants: Sequence[Array]) -> Array:
        assert isinstance(self.skeleton.lookup, ast.Subscript)
        return self.skeleton.values(self.rows[at], constants, part=self.skeleton.lookup.slice)

    def _apart(self, constants: list[Array], longest: int) -> tuple[int, list[Array]]:
        """Those that keep rivals apart within so many entries, the most compact first. And the effort."""
        indices: list[Array] = []
        fits, effort = np.ones(len(constants[0]), bool), 0
        for at, rivals in enumerate(self._rivals):
            index = self._index(at, constants)
            fits &= (index >= 0) & (index < longest)
            indices.append(index := np.where(fits, index, 0).astype(np.uint16))
            for other in rivals:
                fits &= index != indices[other]
            effort += len(fits) // 3
            if (left := np.count_nonzero(fits)) < len(fits) / 2 or at == len(self.rows) - 1:
                constants, indices = [each[fits] for each in constants], [each[fits] for each in indices]
                fits = fits[fits]
            if not left:
                return effort, [each[:0] for each in constants]
        order = np.argsort(np.max(indices, axis=0), kind="stable")[:20]
        return effort, [each[order] for each in constants]

    def _slots(self, constants: Sequence[int]) -> Slots | None:
        exact = [np.array([each], object) for each in constants]
        indices = [int(self._index(at, exact)[0]) for at in range(len(self.rows))]
        least = max(max(indices) + 1, -min(indices))
        for length in range(least, min(self.longest, least - min(0, *indices)) + 1):
            needs = [-1] * length
            for index, need in zip(indices, self._needs, strict=True):
                needs[index] &= need
            if all(needs):
                return [
                    None if need == -1 else self._entries[(need & -need).bit_length() - 1] for need in needs
                ]
        return None

    def written(self, slots: Slots) -> str | None:
        entries = [_ENTRIES[0] if slot is None else slot for slot in slots]
        if self.is_text:
            are_letters = all(entry in range(0xD800) for entry in entries)
            return literal("".join(map(chr, entries))) if are_letters else None
        forms = [f"[{','.join(str(slot or 0) for slot in slots)}]"]
        return min([*forms, literal(bytes(entries))] if set(entries) <= {*_ENTRIES} else forms, key=len)

    def _has_idle_step(self, constants: Sequence[int]) -> bool:
        """As `%575%1000` has. With fewer digits, the same table is found."""
        pairs = re.findall(r"% ?C(\d) ?(?=% ?C(\d))", self.skeleton.text)
        return any(constants[int(first)] <= constants[int(second)] for first, second in pairs)

    def layouts(
        self, digits: int, threads: Threads, is_mine: Callable[[int], bool] = lambda number: True
    ) -> Iterator[tuple[Sequence[int], Slots] | None]:
        """The constants of the index, each time with a table within `longest`, which the caller may lower."""
        if (
            not all(self._needs)
            or len({need for need in self._needs if need.bit_count() == 1}) > self.longest
        ):
            return
        if not self.skeleton.constants:
            if not digits and (slots := self._slots(())):
                yield (), slots
            return
        limits = {}
        match self.skeleton.lookup:
            # With a modulus beyond the table's end, hardly any index would fall within it.
            case ast.Subscript(slice=ast.BinOp(op=ast.Mod(), right=ast.Name(name))) if name[0] == "C":
                limits[int(name[1:])] = self.longest + 10
        # A piece is made before the earlier ones are seen, so it cannot go by what they find.
        apart = partial(self._apart, longest=self.longest)
        pieces = enumerate(candidates(self.skeleton.constants, digits, limits))
        mine = (piece for number, piece in pieces if digits < _FIRST_SHARED_DIGITS or is_mine(number))
        for effort, found in threads.map(apart, mine):
            threads.work.add(_WORK_OF_A_ROW * len(self.rows) + effort / CANDIDATES_IN_A_UNIT)
            yield None
            for constants in zip(*(each.tolist() for each in found), strict=True):
                threads.work.add(_WORK_OF_A_ROW * len(self.rows))
                if not self._has_idle_step(constants):
                    if slots := self._slots(constants):
                        yield constants, slots
                    elif self._is_exact:
                        break

    def of_digits(self, digits: int, room: int, threads: Threads) -> Iterator[list[str] | None]:
        """The constants of the index, then a table of at most `room` characters."""
        self.longest = min(LONGEST_TABLE, room - 2)
        for layout in self.layouts(digits, threads):
            if layout and (table := self.written(layout[1])) and len(table.encode()) <= room:
                room = len(table.encode()) - 1
                self.longest = min(LONGEST_TABLE, room - 2)
                yield [*map(str, layout[0]), table]
            yield None


def searched_table(skeleton: Skeleton, rows: Sequence[Row]) -> Iterator[list[str]]:
    """For `T.find(key)`. A row knows its key last, as the number whose bytes those are."""
    places = np.arange(-1, LONGEST_TABLE)
    wanted = {}
    for row in rows:
        key = row.known[-1].to_bytes(-(-row.known[-1].bit_length() // 8), "big").decode(errors="replace")
        wanted[key] = places[row.allowed.mask(skeleton.values(row, [], places))][:8].tolist()
    filler = next(each for each in map(chr, itertools.count(35)) if each not in "".join(wanted))
    keys = sorted((key for key in wanted if -1 not in wanted[key]), key=lambda key: wanted[key])
    tries = itertools.count()

    def placed(done: int, text: str) -> Iterator[str]:
        if done == len(keys):
            if all(text.find(key) in wanted[key] for key in wanted):
                yield text
            return
        key = keys[done]
        if next(tries) < _MOST_PLACEMENTS:
            for place in wanted[key]:
                wide = text.ljust(end := place + len(key), filler)
                if all(old in (filler, new) for old, new in zip(wide[place:end], key, strict=True)):
                    yield from placed(done + 1, wide[:place] + key + wide[end:])

    if len(keys) < 300:
        yield from ([literal(text)] for text in sorted(placed(0, ""), key=len)[:1])
