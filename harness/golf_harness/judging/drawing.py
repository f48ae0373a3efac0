"""Drawing cases from a problem's Hypothesis strategy, and shrinking one that fails."""

import contextlib
import math
import re
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from ..problem.cases import Cases

_LONGEST_CONSTANT = 100


class _FoundError(Exception):
    pass


class _EnoughError(BaseException):
    """Not an Exception, so that Hypothesis lets it through."""


class Draw(NamedTuple):
    """The same draw always gives the same cases."""

    seed: int
    size: int
    constants: tuple[object, ...] = ()
    """If there are any, most choices fall on them."""


def constants_of(source: bytes) -> list[object]:
    """A program's literals and folded constants, each integer with its neighbours."""

    def within(value: object) -> Iterator[object]:
        if isinstance(value, CodeType | tuple | frozenset):
            parts = value.co_consts if isinstance(value, CodeType) else value
            yield from (
                inner
                for part in (sorted(parts, key=repr) if isinstance(parts, frozenset) else parts)
                for inner in within(part)
            )
        elif type(value) is int and abs(value) < 1 << 256:
            yield from (value, value + 1, value - 1, -value)
        elif type(value) is float or (isinstance(value, str | bytes) and len(value) <= _LONGEST_CONSTANT):
            yield value

    try:
        with warnings.catch_warnings(action="ignore"):
            found: object = compile(source, "program", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # such as Python 2
        found = tuple(map(int, re.findall(rb"\b\d{1,70}", source)))
    return list(dict.fromkeys(within(found)))


@contextlib.contextmanager
def storing_in(folder: Path) -> Iterator[None]:
    """Keeps Hypothesis's caches out of the user's current directory."""
    from hypothesis.configuration import set_hypothesis_home_dir

    set_hypothesis_home_dir(folder)
    try:
        yield
    finally:
        set_hypothesis_home_dir(None)


def _explore(cases: Cases, plan: Draw, visit: Callable[[str], None]) -> None:
    import hypothesis as h

    from . import constants

    @h.seed(plan.seed)
    @h.settings(
        h.settings.get_profile("default"),
        max_examples=plan.size,
        backend=constants.BACKEND if plan.constants else "hypothesis",
        database=None,
        deadline=None,
        phases=[h.Phase.generate, h.Phase.shrink],
        suppress_health_check=list(h.HealthCheck),
        verbosity=h.Verbosity.quiet,
        report_multiple_bugs=False,
    )
    @h.given(cases.strategy)
    def explore(case: object) -> None:
        watch.alive = math.inf
        try:
            visit(cases.case(case, "strategy"))
        finally:
            watch.tick()

    with (
        cases.running("strategy") as watch,
        warnings.catch_warnings(),
        contextlib.suppress(_FoundError, _EnoughError),
    ):
        warnings.simplefilter("ignore")
        constants.ConstantProvider.plan = plan.seed, plan.constants
        explore()


def draw(cases: Cases, plan: Draw, until: float) -> list[str]:
    """Different cases: one at least, and as many more as the time allows."""
    drawn: dict[str, None] = {}

    def visit(case: str) -> None:
        drawn[case] = None
        if time.monotonic() > until:
            raise _EnoughError

    _explore(cases, plan, visit)
    return list(drawn)


def simplify(cases: Cases, plan: Draw, case: str, fails: Callable[[str], bool], until: float) -> str:
    """The shortest failing case that Hypothesis gets to from `case`, which `plan` gave."""
    verdicts: dict[str, bool] = {}

    def visit(candidate: str) -> None:
        if time.monotonic() > until:
            raise _EnoughError
        if candidate not in verdicts and (verdicts or candidate == case):
            verdicts[candidate] = candidate == case or fails(candidate)
        if verdicts.get(candidate):
            raise _FoundError

    _explore(cases, plan, visit)
    return min((text for text in reversed(verdicts) if verdicts[text]), key=len, default=case)
