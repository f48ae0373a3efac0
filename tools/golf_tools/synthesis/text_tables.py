"""A table of texts. What each shares with its key is taken from the key, and the rest is hashed."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .allowed import only
from .skeletons import Row, Skeleton
from .tables import IndexedTable, literal
from .threads import Threads

MOST_DIGITS, _MOST_HASHES = 8, 3
_LONGEST_SPARSE = 0xD800
"""A table that is searched for a character may have so many places, of which few are used."""
_INDICES = ("X0", "X0%C0", "X0%C0%C1")
_CASES = ("", ".upper()", ".lower()", ".title()")
_SEPARATORS = " ,;|~^@!&#=_"


class _Frame(NamedTuple):
    text: str
    """With `{}` for the part that is looked up."""
    cores: list[str]
    """That part, of each value."""

    @property
    def cost(self) -> int:
        return len(self.text) + sum(len(core.encode()) for core in self.cores)


def _shared_start(texts: Sequence[str]) -> str:
    columns = itertools.takewhile(lambda letters: len({*letters}) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in columns)


def _shared_parts(
    keys: Sequence[Any], constant: str, slices: Sequence[str]
) -> Iterator[tuple[str, list[str]]]:
    """Expressions that may begin or end each value, with what they give."""
    yield "", [""] * len(keys)
    if constant:
        yield literal(constant).replace("{", "{{").replace("}", "}}"), [constant] * len(keys)
    if all(isinstance(key, str) and key for key in keys):
        for text in (f"K{part}{case}" for part in slices for case in _CASES):
            yield text, [eval(text, {"K": key}) for key in keys]


def _frame(keys: Sequence[Any], values: Sequence[str]) -> _Frame:
    first, last = _shared_start(values), _shared_start([value[::-1] for value in values])[::-1]
    frames = []
    for (head, heads), (tail, tails) in itertools.product(
        _shared_parts(keys, first, ("[0]", "[:2]", "[:3]", "")),
        list(_shared_parts(keys, last, ("[-1]", "[-2:]"))),
    ):
        cores = [
            value.removeprefix(a).removesuffix(z) for value, a, z in zip(values, heads, tails, strict=True)
        ]
        if all(a + core + z == value for value, a, core, z in zip(values, heads, cores, tails, strict=True)):
            frames.append(_Frame("+".join(filter(None, [head, "{}" if any(cores) else "", tail])), cores))
    return min(frames, key=lambda frame: frame.cost)


def _indexed(entries: Sequence[str | None], index: str) -> Iterator[str]:
    """Ways to pick one of some texts. Any will do for a None."""
    used = [entry for entry in entries if entry is not None]
    if len(widths := {*map(len, used)}) == 1:
        full = ["_" * len(used[0]) if entry is None else entry for entry in entries]
        stride = "" if widths == {1} else f"::{len(full)}"
        yield f"{literal(''.join(map(''.join, zip(*full, strict=True))))}[{index}{stride}]"
    if separator := next((each for each in _SEPARATORS if each not in "".join(used)), None):
        text = separator.join(entry or "" for entry in entries)
        yield f"{literal(text)}.split({'' if text.split() == entries else literal(separator)})[{index}]"


def _spellings(slots: Sequence[str | None], index: str) -> Iterator[str]:
    yield from _indexed(slots, index)
    # Where most places are empty, the used ones are searched for. One value comes for free, at -1.
    used = {place: entry for place, entry in enumerate(slots) if entry is not None}
    default = max(values := [*used.values()], key=values.count)
    places = [place for place, entry in used.items() if entry != default]
    entries = [*(used[place] for place in places), default]
    searches = [f"{literal(''.join(map(chr, places)))}.find(chr({index}))"]
    if len(slots) <= 256:
        searches.append(f"{literal(bytes(places))}.find({index})")
    for search in searches:
        yield from (text for text in _indexed(entries, search) if not text.endswith(f"::{len(entries)}]"))
        # A slice from -1 would be too short.
        yield from _indexed([default, *entries[:-1]], f"-~{search}")


def text_tables(
    table: Sequence[tuple[Any, str]],
    hashes: Mapping[str, Sequence[int]],
    threads: Threads,
    is_mine: Callable[[int], bool],
) -> Iterator[str | None]:
    """Expressions over `K`. Each of the `hashes` tells apart the keys that have different values."""
    frame = _frame(*zip(*table, strict=True))
    if not any(frame.cores):
        yield frame.text.format() or "''"
        return
    distinct, longest = list(dict.fromkeys(frame.cores)), _LONGEST_SPARSE
    spellings = sorted(hashes, key=len)[:_MOST_HASHES]
    for digits, spelling, index in itertools.product(range(MOST_DIGITS + 1), spellings, _INDICES):
        rows = [
            Row((number,), only(distinct.index(core)))
            for number, core in zip(hashes[spelling], frame.cores, strict=True)
        ]
        search = IndexedTable(Skeleton(f"T[{index}]"), rows, longest=longest)
        for layout in search.layouts(digits, threads, is_mine):
            if layout:
                constants, slots = layout
                longest = search.longest = len(slots) - 1
                text = "%".join([spelling, *map(str, constants)])
                entries = [None if slot is None else distinct[slot] for slot in slots]
                threads.work.add(len(slots) / 20)
                yield frame.text.format(min(_spellings(entries, text), key=lambda each: len(each.encode())))
            yield None
