"""From one value that works in a state, finds the others by trying constants.

It recognises any true value, intervals, periods, and scattered values near zero, as of a table's index.
"""

import math
from collections.abc import Callable, Iterable
from functools import cache

from .allowed import ANYTHING, FALSY, TRUTHY, Allowed, Number, only
from .kernel.operators import Kind

Accepts = Callable[[Number], bool]
WINDOW = 10
WIDEST_WINDOW = 130
FAR = 1009
"""Far enough to leave any table, near enough for `range(FAR)` and `"x"*FAR` to be quick."""
_FULL_SURVEYS = 4
_KIND_TRIALS = 6
_NEARLY_ONE = 1 - 1e-9


class ValueProber:
    """For one hole. Once its first states all allow just one value, the later ones get only a glance."""

    def __init__(self, steps: Iterable[int] = (), is_condition: bool = False, floats: bool = False) -> None:
        """`steps` are the program's own numbers, which are likely periods."""
        self.is_condition = is_condition
        self._floats = floats
        self._steps = sorted({*range(2, WINDOW + 1), *sorted({step for step in steps if step > 1})[:24]})
        self._plain_surveys = 0
        self._is_varied = False
        self._verdicts: dict[Kind, list[bool]] = {Kind.BOOL: [], Kind.INT: [], Kind.FLOAT: []}

    @property
    def kinds(self) -> frozenset[Kind]:
        """The types not seen to fail. `print` tells True from 1 and 1.0, where an index takes two of them."""
        passing = frozenset(kind for kind, verdicts in self._verdicts.items() if all(verdicts))
        return passing or frozenset(self._verdicts)

    def survey(self, witness: Number, accepts: Accepts) -> Allowed:
        if self.is_condition:
            return ANYTHING if accepts(not witness) else TRUTHY if witness else FALSY
        allowed = self._values(witness, accepts)
        if allowed != ANYTHING:
            self._try_kinds(witness, accepts)
        if (
            self._floats
            and allowed not in (ANYTHING, TRUTHY)
            and isinstance(witness, int)
            and abs(witness) < 2**50
        ):
            # As inside int() or round(): the floats between two integers go with one of them.
            below, above = (_NEARLY_ONE * accepts(witness + step) for step in (-0.25, 0.25))
            return Allowed(tuple((low - below, high + above) for low, high in allowed.spans), allowed.period)
        return allowed

    def _try_kinds(self, witness: Number, accepts: Accepts) -> None:
        for kind, convert in ((Kind.BOOL, bool), (Kind.INT, int), (Kind.FLOAT, float)):
            if len(self._verdicts[kind]) < _KIND_TRIALS and abs(witness) < 2**53:
                value = convert(witness)
                if value == witness:
                    self._verdicts[kind].append(type(value) is type(witness) or accepts(value))

    def _values(self, witness: Number, accepts: Accepts) -> Allowed:
        if isinstance(witness, float):
            if not (witness.is_integer() and accepts(int(witness))):
                return _around(witness, accepts)
            witness = int(witness)
        elif isinstance(witness, bool) and not accepts(int(witness)):
            return only(witness)
        centre = int(witness)
        works = cache(lambda value: value == centre or accepts(value))
        is_settled = self._plain_surveys >= _FULL_SURVEYS and not self._is_varied
        if is_settled and not any(map(works, (centre + 1, centre - 1, -centre or 2))):
            return only(centre)
        allowed = _integers(centre, works, self._steps)
        self._plain_surveys += allowed == only(centre)
        self._is_varied |= allowed not in (only(centre), ANYTHING, TRUTHY)
        return allowed


def _around(witness: float, accepts: Accepts) -> Allowed:
    """Rounded output hides the last digits. This errs on the wide side, and running the survivors decides."""
    if accepts(witness + FAR) and accepts(witness - FAR):
        return ANYTHING if accepts(0.0) else TRUTHY
    if accepts(witness + FAR) or accepts(witness - FAR):
        return ANYTHING
    width = 1.0
    while width > 1e-13 and not (accepts(witness + width) or accepts(witness - width)):
        width /= 10
    width = 10 * width + abs(witness) * 1e-14
    return Allowed(((witness - width, witness + width),))


def _integers(centre: int, works: Callable[[int], bool], steps: list[int]) -> Allowed:
    glance = (0, 1, -1, 2, -2, 3, centre + 1, centre - 1, FAR, FAR + 1, -FAR, -FAR - 1)
    if all(works(value) for value in (*glance, *range(WINDOW)) if value):
        return ANYTHING if works(0) else TRUTHY
    for period in steps:
        if all(works(centre + period * turns) for turns in (1, -1, FAR, -FAR)) and works(centre % period):
            if period > WIDEST_WINDOW:
                return Allowed(only(centre % period).spans, period)
            return Allowed(_runs(filter(works, range(period))), period)
    tried = {-centre, *range(centre - 2, centre + 3), *(centre - step for step in steps)}
    for direction in (1, -1):
        last_hit, distance, streak = 0, 0, 0
        while distance <= min(last_hit + WINDOW, WIDEST_WINDOW) and streak <= WINDOW:
            tried.add(distance * direction)
            streak = streak + 1 if works(distance * direction) else 0
            last_hit = distance if streak or distance <= abs(centre) < 4 * WINDOW else last_hit
            distance += 1
    if centre < 0 and not any(works(value) for value in tried if value >= 0):
        tried.update(range(256))  # a table of bytes needs a value that it can hold
    spans: list[tuple[Number, Number]] = []
    for low, high in _runs(filter(works, sorted(tried))):
        if not spans or high > spans[-1][1]:
            spans.append((_edge(low, -1, works), _edge(high, 1, works)))
    return Allowed(tuple(spans))


def _runs(values: Iterable[int]) -> tuple[tuple[int, int], ...]:
    runs: list[tuple[int, int]] = []
    for value in values:
        runs.append((runs.pop()[0] if runs and runs[-1][1] == value - 1 else value, value))
    return tuple(runs)


def _edge(start: int, direction: int, works: Callable[[int], bool]) -> Number:
    """The last value that works on the way out from `start`, by doubling and halving."""
    good, bad = 0, 1
    while works(start + direction * bad):
        good, bad = bad, 2 * bad
        if good > 16 * FAR + 2 * abs(start) or good > 2**40:
            return direction * math.inf
    while bad - good > 1:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if works(start + direction * middle) else (good, middle)
    return start + direction * good
