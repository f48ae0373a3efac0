"""The search in recoding.c, for a short text's deflate stream, and names and spellings that suit it."""

import ctypes
from array import array
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..native import compiled

LONGEST_TEXT = 8000
_STEPS, _STEP_BUDGET = 6000, 2_500_000  # the budget is steps times bytes
_RENAMING_STEPS = 16
"""Times as many. Most are over quickly."""
_GAP, _END, _FIRST_VARIABLE = 256, 257, 258
"""A gap is a space where two words would run together, and else nothing."""


class Renamable(NamedTuple):
    """A variable of one letter."""

    positions: Sequence[int]
    rivals: Collection[int]
    """The numbers of those whose name it must not have."""
    letters: bytes


class Respelling(NamedTuple):
    """Another way to write a stretch of the text."""

    stretch: range
    pieces: Sequence[bytes | range]
    """New bytes, and parts of the stretch, which may be respelled in their turn."""
    kind: str
    """Those of one kind are often best taken together."""


class Freedom(NamedTuple):
    """What the search may change in a text."""

    variables: Sequence[Renamable] = ()
    respellings: Sequence[Respelling] = ()
    """By their starts, and each before those inside it."""


FIXED = Freedom()


class _Template(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int64) for name in ("variable_count", "fork_count")),
        *((name, ctypes.c_char_p) for name in ("items", "forks", "names", "rivals", "allowed")),
    )


def _template(
    text: bytes, start: int, variables: Sequence[Renamable], forks: Sequence[Respelling]
) -> _Template:
    plain = [*text]
    for number, variable in enumerate(variables):
        for position in variable.positions:
            plain[position] = _FIRST_VARIABLE + number
    for stretch in (fork.stretch for fork in forks):
        for at in (stretch.start - 1, stretch.stop):
            if 0 < at < len(text) and text[at : at + 1] == b" " and not text[at - 1 : at].isspace():
                plain[at] = _GAP

    def spelled(stretch: range, first_fork: int) -> list[int]:
        items, reached = [], stretch.start
        for number in range(first_fork, len(forks)):
            if (inner := forks[number].stretch).start >= stretch.stop:
                break
            if inner.start >= reached and inner.stop <= stretch.stop:
                items += [*plain[reached : inner.start], _GAP, ~number, _GAP]
                reached = inner.stop
        return items + plain[reached : stretch.stop]

    items, table = [*spelled(range(start, len(text)), 0), _END], []
    numbers: dict[bytes | str, int] = {}
    for number, (stretch, pieces, kind) in enumerate(forks):
        for way in ([stretch], pieces):
            table.append(len(items))
            for piece in way:
                items += spelled(piece, number + 1) if isinstance(piece, range) else piece
            items.append(_END)
        table += [numbers.setdefault(key, len(numbers)) for key in (text[stretch.start : stretch.stop], kind)]
    return _Template(
        len(variables),
        len(forks),
        array("i", items).tobytes(),
        array("i", table).tobytes(),
        bytes(text[each.positions[0]] for each in variables),
        bytes(other in each.rivals for each in variables for other in range(len(variables))),
        bytes(byte in each.letters for each in variables for byte in range(128)),
    )


def recoded(text: bytes, freedom: Freedom = FIXED, start: int = 0) -> tuple[bytes, bytes]:
    """The text from `start` on as the search has written it, and a stream for it, or none.

    The same call always gives the same.
    """
    if not 3 < len(text) - start <= LONGEST_TEXT:
        return text[start:], b""
    # A variable that is set before the start must keep its name, and its rivals must keep away from that.
    variables = freedom.variables if all(min(each.positions) >= start for each in freedom.variables) else ()
    forks = [each for each in freedom.respellings if each.stretch.start >= start]
    template = _template(text, start, variables, forks)
    steps = min(_STEPS, _STEP_BUDGET // (len(text) - start)) * (_RENAMING_STEPS if variables or forks else 1)
    library, size = compiled("recoding"), ctypes.c_int()
    search = (ctypes.c_int64 * (library.search_size() // 8 + 1))()
    written, stream = (ctypes.create_string_buffer(times * LONGEST_TEXT) for times in (1, 3))
    count = library.recode(search, ctypes.byref(template), steps, stream, written, ctypes.byref(size))
    return (written.raw[: size.value] if count else text[start:]), stream.raw[:count]
