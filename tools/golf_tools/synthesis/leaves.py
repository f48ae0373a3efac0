"""The leaves of expressions: literals, and the terminals that the caller supplies."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ..syntax.precedence import Binding
from .groups import Group, Terminal
from .operators import WORD_FIRST, WORD_LAST, Kind

LITERAL_LENGTH = 4
FLOAT_LITERAL_LENGTH = 3


def edges_of(text: str) -> int:
    """A keyword may touch the end of a number, but `0or` starts an octal literal."""
    first = WORD_FIRST if re.match(r"\w", text) else 0
    return first | (WORD_LAST if re.search(r"([^\W\d]\w*|(?<![\w.])0)$", text) else 0)


@cache
def _literals(length: int, kind: Kind) -> tuple[list[tuple[str, int | float]], list[int]]:
    found: list[tuple[str, int | float]] = []
    if kind is Kind.INT and length <= LITERAL_LENGTH:
        found = [(str(number), number) for number in range(10 ** (length - 1) * (length > 1), 10**length)]
    elif kind is Kind.FLOAT and 1 < length <= FLOAT_LITERAL_LENGTH:
        digits = [f"{number:0{length - 1}}" for number in range(10 ** (length - 1))]
        texts = [run[:at] + "." + run[at:] for run in digits for at in range(length)]
        texts += [f"{run[0]}e{run[1:]}" for run in digits if length > 2]
        found = [(text, float(text)) for text in texts if not re.match(r"0\d", text)]
    return found, [edges_of(text) for text, _ in found]


def leaf_groups(
    length: int, terminals: Sequence[Terminal], samples: Sequence[int], floats: bool
) -> Iterator[Group]:
    """Each group has one binding."""

    def origins(count: int) -> np.ndarray:
        return np.broadcast_to(np.arange(count), (3, count))

    for kind in (Kind.INT, Kind.FLOAT)[: 1 + floats]:
        literals, edges = _literals(length, kind)
        if count := len(literals):
            values = np.broadcast_to(np.array([value for _, value in literals]), (len(samples), count))
            bindings = np.full(count, Binding.ATOM, np.uint8)
            yield Group(kind, values, bindings, np.array(edges, np.uint8), origins(count), leaves=literals)
    alike = defaultdict(list)
    for terminal in terminals:
        if (terminal.weight or len(terminal.text)) == length:
            alike[terminal.kind, terminal.binding].append(terminal)
    for (kind, binding), members in alike.items():
        yield Group(
            kind,
            np.stack([terminal.values[list(samples)] for terminal in members], axis=1),
            np.full(len(members), binding, np.uint8),
            np.array([edges_of(terminal.text) for terminal in members], np.uint8),
            origins(len(members)),
            leaves=[(terminal.text, terminal) for terminal in members],
        )
