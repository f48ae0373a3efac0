"""Drawing cases from a problem's Hypothesis strategy, and shrinking one that fails."""

import contextlib
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType

from ..problem.cases import Cases


class _FoundError(Exception):
    pass


class _EnoughError(BaseException):
    """Not an Exception, so that Hypothesis lets it through."""


def favour_constants_of(program: Path) -> None:
    """Hypothesis now and then draws a literal from an imported module, and programs branch on theirs."""
    name = f"_golf_constants_{program}"
    if name not in sys.modules:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__file__ = str(program)


@contextlib.contextmanager
def storing_in(folder: Path) -> Iterator[None]:
    """Keeps Hypothesis's caches out of the user's current directory."""
    from hypothesis.configuration import set_hypothesis_home_dir

    set_hypothesis_home_dir(folder)
    try:
        yield
    finally:
        set_hypothesis_home_dir(None)


def _explore(cases: Cases, seed: int, count: int, visit: Callable[[str], None]) -> None:
    import hypothesis as h

    @h.seed(seed)
    @h.settings(
        h.settings.get_profile("default"),
        max_examples=count,
        database=None,
        deadline=None,
        phases=[h.Phase.generate, h.Phase.shrink],
        suppress_health_check=list(h.HealthCheck),
        verbosity=h.Verbosity.quiet,
        report_multiple_bugs=False,
    )
    @h.given(cases.strategy)
    def explore(case: object) -> None:
        visit(cases.text(case, "strategy"))

    with cases.running("strategy"), warnings.catch_warnings(), contextlib.suppress(_FoundError, _EnoughError):
        warnings.simplefilter("ignore")
        explore()


def draw(cases: Cases, seed: int, count: int) -> list[str]:
    """Up to `count` different cases."""
    drawn: dict[str, None] = {}
    _explore(cases, seed, count, drawn.setdefault)
    return list(drawn)


def simplify(
    cases: Cases, seed: int, count: int, case: str, fails: Callable[[str], bool], until: float
) -> str:
    """The shortest failing case that Hypothesis gets to from `case`, which `draw(seed, count)` gave."""
    verdicts: dict[str, bool] = {}

    def visit(candidate: str) -> None:
        if verdicts and time.monotonic() > until:
            raise _EnoughError
        if candidate not in verdicts and (verdicts or candidate == case):
            verdicts[candidate] = candidate == case or fails(candidate)
        if verdicts.get(candidate):
            raise _FoundError

    _explore(cases, seed, count, visit)
    return min((text for text in reversed(verdicts) if verdicts[text]), key=len, default=case)
