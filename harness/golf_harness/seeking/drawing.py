"""Drawing cases from a problem's strategy or generator: plainly, steered, or to simplify one that fails."""

import contextlib
import math
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from ..errors import ProblemError
from ..problem.cases import Cases
from .choices import Chooser, SteeredRandom, Tape

_MOST_REPEATS = 100
"""A generator that gives nothing new so often in a row has given all that it has."""


class _FoundError(Exception):
    pass


class _EnoughError(BaseException):
    """Not an Exception, so that Hypothesis lets it through."""


class Draw(NamedTuple):
    """The same draw always gives the same cases."""

    seed: int
    size: int


@contextlib.contextmanager
def storing_in(folder: Path | None) -> Iterator[None]:
    """Keeps Hypothesis's caches out of the user's current directory. Without a folder, it is not needed."""
    if folder is None:
        yield
        return
    from hypothesis.configuration import set_hypothesis_home_dir

    set_hypothesis_home_dir(folder)
    try:
        yield
    finally:
        set_hypothesis_home_dir(None)


def _explore(cases: Cases, plan: Draw, visit: Callable[[str], None], backend: str = "hypothesis") -> None:
    import hypothesis as h

    @h.seed(plan.seed)
    @h.settings(
        h.settings.get_profile("default"),
        max_examples=plan.size,
        backend=backend,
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
        explore()


def draw(cases: Cases, plan: Draw, until: float) -> list[str]:
    """Different cases: one at least, and as many more as the time allows."""
    drawn: dict[str, None] = {}

    def visit(case: str) -> None:
        drawn[case] = None
        if time.monotonic() > until:
            raise _EnoughError

    if cases.has("strategy"):
        _explore(cases, plan._replace(size=plan.size // len(cases.generators) or 1), visit)
    random, repeats = Random(plan.seed), 0
    while cases.has("random_case") and len(drawn) < plan.size and repeats < _MOST_REPEATS:
        repeats = repeats + 1 if (case := cases.random_case(random)) in drawn else 0
        drawn[case] = None
        if time.monotonic() > until:
            break
    return list(drawn)


def steered(cases: Cases, generator: str, choosers: list[Chooser], until: float) -> list[tuple[str, Tape]]:
    """A case for each chooser that the generator can go along with, and the choices that made it."""
    drawn: list[tuple[str, Tape]] = []
    if generator == "random_case":
        for chooser in choosers:
            # Extreme choices may trip a generator that plain ones never would.
            with contextlib.suppress(ProblemError):
                drawn.append((cases.random_case(SteeredRandom(chooser), is_steered=True), chooser.made))
            if time.monotonic() > until:
                break
        return drawn

    from .backend import BACKEND, Provider

    used: list[Chooser] = []

    def next_chooser() -> Chooser:
        if len(used) == len(choosers) or time.monotonic() > until:
            raise _EnoughError
        used.append(choosers[len(used)])
        return used[-1]

    def visit(case: str) -> None:
        drawn.append((case, used[-1].made if used else {}))

    Provider.next_chooser = next_chooser
    with contextlib.suppress(ProblemError):
        _explore(cases, Draw(0, len(choosers) + 1), visit, BACKEND)
    return drawn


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
