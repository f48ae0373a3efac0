"""Arithmetic over recorded terms that has the values of another term, and is shorter."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from golf_harness.running.work import Work

from ..syntax.precedence import Binding
from .allowed import Allowed, only, truth_of
from .kernel.bank import Bank, Pass, Reach
from .kernel.expressions import Grammar, Terminal
from .search import INTEGERS
from .threads import Threads
from .values import Term, kinds_of

_MEMORY, _MOST_TERMINALS, _MOST_FINDS = 64 << 20, 120, 60
_WORK_OF_A_BANK, _VALUES_IN_A_UNIT = 10, 60
_LONGEST_ANSWER, _SAMPLES, _MOST_OFFERED = 60, 64, 20


def _weight(text: bytes) -> int:
    """A long term counts for less than its length, so that a short search can rearrange a few."""
    return min(len(text), 2 + len(text) // 7)


def equal_formulas(
    target: Term, terms: Sequence[Term], lengths: range, by_truth: bool, floor: int, work: Work
) -> Iterator[bytes]:
    """Each binds at least as `floor`. The first of `terms` are the likeliest to be of use."""
    room = len(target.text) + (len("()") if target.binding < floor else 0)
    rows = [truth_of(value) if by_truth else only(value) for value in target.everywhere or ()]
    if len(set(rows)) < 2 or room > _LONGEST_ANSWER:
        return
    usable = {term.text: term for term in terms if len(term.text) < room - 1 and len(set(term.values)) > 1}
    terminals = [
        Terminal(text.decode(), values, Binding(term.binding), _weight(text))
        for text, term in itertools.islice(usable.items(), _MOST_TERMINALS)
        if term.binding >= Binding.OR and text.isascii()
        if (values := term.everywhere) and kinds_of(values).startswith("ni")
    ]
    counts: dict[Allowed, Iterator[int]] = defaultdict(itertools.count)
    order = sorted(range(len(rows)), key=lambda at: next(counts[rows[at]]))  # each kind of row in turn
    work.add(_WORK_OF_A_BANK + len(terminals) * len(rows) / _VALUES_IN_A_UNIT)
    bank = Bank(Grammar(terminals), rows, order, _SAMPLES, Threads(work), _MEMORY)
    if not terminals:
        return
    for length in lengths:
        while bank.stored < max(length // 2, length - 4) and not bank.is_full:
            bank.grow()
        if length > room:
            return
        asked = Pass(length, Reach.EVERY_FORMULA, max(floor, Binding.ANY), INTEGERS, keeps_twins=True)
        finds = [
            expression.text.encode()
            for expression in itertools.islice(filter(None, bank.search(asked)), _MOST_FINDS)
        ]
        yield from (text for text in sorted(finds, key=len)[:_MOST_OFFERED] if len(text) <= room)
        if len(finds) == _MOST_FINDS:  # the longer ones would be these, padded
            return
