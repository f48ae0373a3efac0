"""The largest inputs that are legal or, where no bound is known, that a program gets through quickly."""

import contextlib
import math
from collections.abc import Generator
from typing import NamedTuple

from ..problem.input import Input
from ..running.deadline import NEVER, Deadline, OutOfTimeError
from .bends import Constants
from .growth import STYLES, Grower
from .seeker import Seeker
from .subjects import Subject
from .trees import Tree

QUICK_SECONDS = 0.04
"""Where nothing says what is legal, an input grows until the program takes so long."""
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


def _grown(
    seeker: Seeker,
    grower: Grower,
    program: Subject,
    share: float,
    seconds: float,
    deadline: Deadline,
    sure: int,
) -> Generator[Large, None, None]:
    bases = [find.tree for find in seeker.seeds if find.is_legal and find.tree is not None]
    bases = sorted(bases[:20], key=lambda tree: -len(repr(tree)))[:2]
    met: set[bytes] = set()
    with contextlib.suppress(OutOfTimeError):
        for number, style in enumerate(STYLES if bases else ()):
            turn = NEVER if number < sure else deadline
            if not (largest := grower.grown(bases[number % len(bases)], style, share, turn)):
                continue
            longest = 0.0
            for divisor in _DIVISORS:
                tree = grower.scaled_down(largest.tree, divisor) if divisor > 1 else largest.tree
                if tree is None or not (item := seeker.written(tree)) or item.text in met:
                    break
                met.add(item.text)
                turn.require_time()
                outcome = program.plainly(item, min(seconds, turn.left + 0.01))
                if (output := program.output_of(outcome)) is not None:
                    longest = max(longest, outcome.seconds)
                    yield Large(item, output, outcome.seconds, longest, largest.is_bounded)
                if len(item.text) < _SMALL_BYTES:
                    break


def large_inputs(
    seeker: Seeker,
    program: Subject,
    share: float,
    deadline: Deadline,
    seconds: float = math.inf,
    sure: int = 0,
) -> Generator[Large, None, None]:
    """Legal ones that the program answers in so many `seconds`. `share` is of golf's own limits on size.

    So many styles are `sure` to be grown, whatever the deadline.
    """
    return _grown(seeker, seeker.grower, program, share, seconds, deadline, sure)


def unbounded_inputs(seeker: Seeker, program: Subject, deadline: Deadline) -> Generator[Large, None, None]:
    """Beyond all known ranges, so they are good only for timing one program against another."""

    def is_quick(tree: Tree) -> bool:
        item = seeker.written(tree)
        return item is not None and program.output_of(program.plainly(item, QUICK_SECONDS)) is not None

    grower = Grower(seeker.shape, is_quick, Constants(), seeker.random, is_exact=False)
    base = next((find.tree for find in seeker.seeds if find.is_legal and find.tree is not None), None)
    with contextlib.suppress(OutOfTimeError):
        for tree in grower.extremes(base, deadline, signs=(1,)) if base is not None else ():
            if item := seeker.written(tree):
                outcome = program.plainly(item, 2 * QUICK_SECONDS)
                if (output := program.output_of(outcome)) is not None:
                    yield Large(item, output, outcome.seconds, outcome.seconds, False)
    for large in _grown(seeker, grower, program, 1 / 4, 2 * QUICK_SECONDS, deadline, 1):
        yield large._replace(is_bounded=False)
