"""A program as the seeker runs it: quickly, and with gauges that say what an input made it do."""

import ast
import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ..problem.input import Input
from ..running.probe import Gaps, Gauge, Plan, Probe, watchable
from ..running.screen import Outcome, Screen
from ..running.syntax import parse_quietly

Agrees = Callable[[Input, bytes, bytes], bool]
"""Whether an output counts as the answer to an input."""
Fallback = Callable[[Input, float], bytes | None]
"""The output of a run in a process of its own, within so many seconds. None if the run fails."""
EVALUATIONS_IN_A_UNIT = 800
"""A unit of work is about one run on a small input."""
_UNITS_IN_A_PROCESS, _UNITS_IN_A_TIMEOUT = 10, 200
_LEAST_EVALUATIONS, _MOST_EVALUATIONS = 20_000, 300_000
_GAUGED_VISITS = 100
"""An inner loop's later rounds cost much and add little."""
_LEAST_SECONDS, _SLOWDOWN = 0.05, 10
_CALIBRATING_SECONDS = 1


class Sight(NamedTuple):
    """What came of one run."""

    output: bytes | None
    """None for a run that failed or was cut off."""
    is_cut_off: bool = False
    work: int = 1
    gaps: Gaps = {}  # noqa: RUF012 (never changed)


def conditions(tree: ast.AST) -> Iterator[ast.expr]:
    """Comparisons, and whatever else is tested for its truth, down to the parts of an `and` or an `or`."""
    for node in ast.walk(tree):
        match node:
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
                tests = [test]
            case ast.match_case(guard=ast.expr() as guard):
                tests = [guard]
            case ast.comprehension(ifs=tests):
                pass
            case ast.BoolOp(values=values):
                tests = values[:-1]
            case ast.Compare():
                tests = [node]
            case _:
                continue
        for test in tests:
            while isinstance(test, ast.BoolOp):
                test = test.values[-1]
            if not (isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)):
                yield test


def _gauges(tree: ast.Module) -> dict[ast.expr, Gauge]:
    """Each side of a comparison is measured against the side before it, and other values against zero."""
    usable, numbers, tested = watchable(tree), count(), {*conditions(tree)}
    gauges: dict[ast.expr, Gauge] = {}
    for node in usable:
        if isinstance(node, ast.Compare) and not any(isinstance(op, ast.In | ast.NotIn) for op in node.ops):
            for side in (node.left, *node.comparators):
                gauges[side] = Gauge(next(numbers), is_compared=side is not node.left)
    for node in usable:
        is_told = node in gauges or (isinstance(node, ast.Compare) and node.left in gauges)
        if not is_told and (node in tested or isinstance(node, ast.BinOp | ast.Call)):
            gauges[node] = Gauge(next(numbers))
    return gauges


def tree_of(source: bytes) -> ast.Module | None:
    try:
        return parse_quietly(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class Subject:
    """Runs in the quickest way that gives the known answers: gauged, plainly on a screen, or in a process."""

    def __init__(
        self, source: bytes, screen: Screen | None, fallback: Fallback, may_crash: bool = False
    ) -> None:
        self.source, self._screen, self._fallback, self._may_crash = source, screen, fallback, may_crash
        self._probe: Probe | None = None
        self._evaluations, self._seconds = _LEAST_EVALUATIONS, _LEAST_SECONDS
        if screen and (tree := tree_of(source)):
            with contextlib.suppress(ValueError, RecursionError):
                self._probe = Probe.gauging(screen, tree, _gauges(tree))

    def calibrate(self, known: Sequence[tuple[Input, bytes]], agrees: Agrees) -> None:
        """On a few small inputs with their answers, which also set when a run is cut off."""
        self._evaluations, self._seconds = _MOST_EVALUATIONS, _CALIBRATING_SECONDS
        while True:
            timed = [self._timed(item, 1) for item, _ in known]
            outputs = (sight.output for sight, _ in timed)
            if not self._screen or all(
                output is not None and agrees(item, answer, output)
                for (item, answer), output in zip(known, outputs, strict=True)
            ):
                break
            self._screen, self._probe = self._screen if self._probe else None, None
        most = max((sight.work for sight, _ in timed), default=0) * EVALUATIONS_IN_A_UNIT
        self._evaluations = _LEAST_EVALUATIONS + 3 * most
        # The first run pays for the imports.
        self._seconds = _LEAST_SECONDS + _SLOWDOWN * max(
            (seconds for _, seconds in timed[1:] or timed), default=0
        )

    def distrust_screen(self) -> None:
        """For a program that turns out to behave otherwise there."""
        self._screen = self._probe = None

    def see(self, item: Input, patience: int = 1) -> Sight:
        """`patience` multiplies the limits."""
        return self._timed(item, patience)[0]

    def plainly(self, item: Input, seconds: float, most_steps: int = 0) -> Outcome:
        """Without gauges, for an input that is large or slow. Only a screen can count steps."""
        if self._screen:
            return self._screen.run(self.source, item.usual, seconds, most_steps=most_steps)
        output = self._fallback(item, seconds)
        return Outcome(output or b"", output is None, 0)

    def output_of(self, outcome: Outcome) -> bytes | None:
        has_failed = outcome.seconds == math.inf or (outcome.crashed and not self._may_crash)
        return None if has_failed else outcome.stdout

    def _timed(self, item: Input, patience: int) -> tuple[Sight, float]:
        seconds = self._seconds * patience**0.5
        if self._probe:
            most = self._evaluations * patience
            trace = self._probe.run(
                item.usual, seconds + most / 1e6, Plan(most_evaluations=most, most_each=_GAUGED_VISITS)
            )
            outcome, gaps = trace.outcome, trace.gaps
            evaluations = sum(trace.visits.values())
            work, is_cut_off = 1 + evaluations // EVALUATIONS_IN_A_UNIT, evaluations >= most
        else:
            outcome, gaps, is_cut_off = self.plainly(item, seconds), {}, False
            work = 1 if self._screen else _UNITS_IN_A_PROCESS
        if outcome.seconds == math.inf:
            return Sight(None, True, work + _UNITS_IN_A_TIMEOUT), 0
        return Sight(None if is_cut_off else self.output_of(outcome), is_cut_off, work, gaps), outcome.seconds
