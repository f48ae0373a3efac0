"""The largest inputs that are legal or, where no bound is known, that a program gets through quickly."""

import contextlib
import math
from collections.abc import Generator
from typing import NamedTuple

from ..problem.input import Input
from ..running.deadline import OutOfTimeError
from ..running.work import STEPS_IN_A_UNIT, UNLIMITED, Budget
from .bends import Constants
from .growth import STYLES, Grower
from .seeker import Seeker
from .subjects import Subject
from .trees import Tree

QUICK_STEPS = 200_000
"""Where nothing says what is legal, an input grows until the program takes so many."""
QUICK_SECONDS = 0.25
"""Or so long, where its work is hidden in builtins."""
_WORK_OF_A_RUN = 300
_DIVISORS = (1, 6, 30, 1000)
"""Each large input also comes so many times smaller. There, a slow program shows itself sooner."""
_SMALL_BYTES = 200


class Large(NamedTuple):
    item: Input
    output: bytes
    seconds: float
    largest_seconds: float
    """What the program takes on the input that this is a smaller form of."""
    is_bounded: bool
    """Whether the problem is known to allow nothing larger."""
    is_scaled_down: bool = False


def _grown(
    seeker: Seeker, grower: Grower, program: Subject, share: float, seconds: float, budget: Budget, sure: int
) -> Generator[Large, None, None]:
    bases = [find.tree for find in seeker.seeds if find.is_legal and find.tree is not None]
    bases = sorted(bases[:20], key=lambda tree: -len(repr(tree)))[:2]
    met: set[bytes] = set()
    with contextlib.suppress(OutOfTimeError):
        for number, style in enumerate(STYLES if bases else ()):
            turn = UNLIMITED if number < sure else budget
            if not (largest := grower.grown(bases[number % len(bases)], style, share, turn)):
                continue
            times: list[float] = []
            for divisor in _DIVISORS:
                tree = grower.scaled_down(largest.tree, divisor) if divisor > 1 else largest.tree
                if tree is None or not (item := seeker.written(tree)) or item.text in met:
                    break
                met.add(item.text)
                turn.require()
                outcome = program.plainly(item, min(seconds, turn.deadline.left + 0.01))
                seeker.add_work(_WORK_OF_A_RUN // divisor)
                if (output := program.output_of(outcome)) is not None:
                    times.append(outcome.seconds)
                    yield Large(item, output, outcome.seconds, max(times), largest.is_bounded, len(times) > 1)
                if len(item.text) < _SMALL_BYTES:
                    break


def large_inputs(
    seeker: Seeker, program: Subject, share: float, budget: Budget, seconds: float = math.inf, sure: int = 0
) -> Generator[Large, None, None]:
    """Legal ones that the program answers in so many `seconds`. `share` is of golf's own limits on size.

    So many styles are `sure` to be grown, whatever the budget.
    """
    return _grown(seeker, seeker.grower, program, share, seconds, budget, sure)


def unbounded_inputs(seeker: Seeker, program: Subject, budget: Budget) -> Generator[Large, None, None]:
    """Beyond all known ranges, so they are good only for timing one program against another."""

    def is_quick(tree: Tree) -> bool:
        if not (item := seeker.written(tree)):
            return False
        outcome = program.plainly(item, QUICK_SECONDS, QUICK_STEPS)
        seeker.add_work(
            1 + 2 * (outcome.steps if outcome.seconds < math.inf else QUICK_STEPS) // STEPS_IN_A_UNIT
        )
        return program.output_of(outcome) is not None

    grower = Grower(seeker.shape, is_quick, Constants(), seeker.random, is_exact=False)
    base = next((find.tree for find in seeker.seeds if find.is_legal and find.tree is not None), None)
    with contextlib.suppress(OutOfTimeError):
        if base is not None:
            for tree in grower.extremes(base, budget, signs=(1,)):
                if item := seeker.written(tree):
                    outcome = program.plainly(item, 2 * QUICK_SECONDS)
                    if (output := program.output_of(outcome)) is not None:
                        yield Large(item, output, outcome.seconds, outcome.seconds, False)
    for large in _grown(seeker, grower, program, 1 / 4, 2 * QUICK_SECONDS, budget, 1):
        yield large._replace(is_bounded=False)
