"""The search in recoding.c, for the deflate stream of a short text and the names that suit it."""

import ctypes
from array import array
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from ..native import compiled

LONGEST_TEXT = 8000
_STEPS, _STEP_BUDGET = 6000, 2_500_000  # the budget is steps times bytes
_RENAMING_STEPS = 8
"""Times as many. Most are over quickly."""


class Renamable(NamedTuple):
    """A variable of one letter."""

    positions: Sequence[int]
    rivals: Collection[int]
    """The numbers of those whose name it must not have."""
    letters: bytes


class Variables(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int64) for name in ("count", "mention_count")),
        *((name, ctypes.c_char_p) for name in ("mentions", "rivals", "allowed")),
    )


def recoded(text: bytes, variables: Sequence[Renamable] = ()) -> tuple[bytes, bytes]:
    """The text with its new names, and a stream for it, or none. The same call always gives the same."""
    if not 3 < len(text) <= LONGEST_TEXT:
        return text, b""
    library = compiled(Path(__file__).with_name("recoding.c"))
    mentions = [(position, at) for at, each in enumerate(variables) for position in each.positions]
    tables = Variables(
        len(variables),
        len(mentions),
        array("i", [number for mention in mentions for number in mention]).tobytes(),
        bytes(other in each.rivals for each in variables for other in range(len(variables))),
        bytes(byte in each.letters for each in variables for byte in range(128)),
    )
    steps = min(_STEPS, _STEP_BUDGET // len(text)) * (_RENAMING_STEPS if variables else 1)
    search = (ctypes.c_int64 * (library.search_size() // 8 + 1))()
    renamed, stream = (
        ctypes.create_string_buffer(text, len(text)),
        ctypes.create_string_buffer(3 * LONGEST_TEXT),
    )
    count = library.recode(search, renamed, len(text), ctypes.byref(tables), steps, stream)
    return renamed.raw, stream.raw[:count]
