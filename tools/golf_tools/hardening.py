"""How good a problem's inputs are, measured by the reference's mutants, and making them better."""

import ast
import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from golf_harness import ProblemError
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_source, shown
from golf_harness.problem.input import Input
from golf_harness.running.deadline import Deadline
from golf_harness.seeking.large import large_inputs
from golf_harness.seeking.mutants import Mutant, Mutants
from golf_harness.seeking.pool import Find
from golf_harness.seeking.seeker import Seeker
from golf_harness.seeking.sketch import ranges_of
from golf_harness.seeking.untested import Coverage

_ROUND_WORK, _FRUITLESS_ROUNDS = 20_000, 8
_MEASURING_SHARE, _GROWING_SHARE = 0.4, 0.3
_MOST_FOR_FEATURES, _MOST_LARGE = 40, 3
"""Each kept input is run by every later check, so beside the killers only so many are kept."""
_LARGE_SECONDS = 0.3


@dataclass(frozen=True)
class Hardened:
    mutants: int
    killed_before: int
    """By the inputs that a check had already."""
    killed_by_doubtful: int
    """By no legal input, so a check would only doubt them."""
    survivors: list[Mutant]
    untaken: list[tuple[ast.expr, bool]]
    """Each a condition, and the way that it never went."""
    ranges: list[str]
    kept: int
    sought: int
    is_partial: bool
    """The time ran out before all the known inputs had been run."""


def _known(judge: Judge) -> Iterator[Find]:
    inputs = judge.inputs
    yield from (Find(each.item, True) for each in judge.examples)
    yield from judge.opponent.kept()
    listed = Random(0).sample(inputs.exhaustive, len(inputs.exhaustive))
    yield from (Find(item, True) for item in listed + inputs.stress)
    if inputs.is_sampled:
        for drawn in inputs.drawn_rounds():
            yield from (Find(item, True) for item in drawn)


def _seek(seeker: Seeker, mutants: Mutants, deadline: Deadline, show: Callable[[str], None]) -> None:
    """Legal inputs get the first word, since only they can fail a program."""
    can_be_legal = seeker.generators or seeker.setting.legality.can_accept
    for wants_doubtful in (False, True) if can_be_legal else (True,):
        if wants_doubtful and seeker.setting.legality.can_accept:
            return
        seeker.wants_doubtful, fruitless = wants_doubtful, 0
        turn = deadline.share(0.6) if not wants_doubtful and seeker.generators else deadline
        while (alive := len(mutants.wanting)) and fruitless < _FRUITLESS_ROUNDS and not turn.has_passed:
            show(f"{alive:,} of {len(mutants.all):,} mutants alive, {seeker.tried:,} inputs tried")
            seeker.kill(mutants, _ROUND_WORK, turn)
            fruitless = fruitless + 1 if len(mutants.wanting) == alive else 0


def _worth_keeping(seeker: Seeker, killers: set[Input], deadline: Deadline) -> list[Find]:
    finds = seeker.pool.finds()
    chosen = [find for find in finds if find.item in killers]
    chosen += [find for find in finds if find.is_legal and find not in chosen][:_MOST_FOR_FEATURES]
    if seeker.setting.legality.can_accept:
        large = [
            *large_inputs(seeker, seeker.reference, 1, seeker.budget(math.inf, deadline), _LARGE_SECONDS)
        ]
        large = [each for each in large if each.is_bounded or not seeker.generators]
        large.sort(key=lambda each: -len(each.item.text))
        chosen += (Find(each.item, True) for each in large[:_MOST_LARGE])
    return chosen


def harden(judge: Judge, deadline: Deadline, show: Callable[[str], None]) -> Hardened:
    path, python, opponent = judge.problem.reference, judge.oracle.python, judge.opponent
    if not (path and python) or python.foreign:
        raise ProblemError(
            f"{judge.problem.name}: golf harden needs a reference in Python, to make mutants of"
        )
    judge.inputs.require_some()
    judge.oracle.hold_to(judge.inputs.samples, judge.progress)
    with opponent.screen(python, path) as screen:
        try:
            mutants = Mutants(read_source(path), screen, opponent.agrees, 1)
        except (SyntaxError, ValueError):
            raise ProblemError(
                f"{shown(path)}: golf cannot read its syntax, so it can make no mutants"
            ) from None
        coverage, measuring = Coverage(mutants.tree, screen), deadline.share(_MEASURING_SHARE)
        known: dict[Input, Find] = {}
        for find in measuring.over(_known(judge)):
            if find.item not in known and judge.oracle.can_answer(find.item):
                show(f"measuring the known inputs: {len(known):,}")
                known[find.item] = find
                coverage.observe(find.item)
                mutants.meet(
                    find.item, judge.oracle.answer(find.item), mutants.wanting, judge.problem.config.time
                )
        is_partial, killed_before = measuring.has_passed, len(mutants.all) - len(mutants.wanting)
        if not mutants.has_run:
            raise ProblemError(
                f"{shown(path)}: it needs a process of its own for each run, so its mutants cannot be run"
            )
        new: list[Find] = []
        try:
            if opponent.has_work:
                seeker = opponent.seeker()
                with contextlib.suppress(KeyboardInterrupt):
                    _seek(seeker, mutants, deadline.share(1 - _GROWING_SHARE), show)
                killers = {item for mutant in mutants.all for item in mutant.killers}
                new = [find for find in _worth_keeping(seeker, killers, deadline) if find.item not in known]
        finally:
            for find in new:
                opponent.keep(find.item, is_legal=bool(find.is_legal))
        for find in new:
            known[find.item] = find
            coverage.observe(find.item)
    doubtful = {item for item, find in known.items() if not find.is_legal}
    return Hardened(
        mutants=len(mutants.all),
        killed_before=killed_before,
        killed_by_doubtful=sum(bool(each.killers) and each.killers[0] in doubtful for each in mutants.all),
        survivors=mutants.wanting,
        untaken=[*coverage.untaken()],
        ranges=ranges_of(judge.driver, [item for item in known if item not in doubtful]),
        kept=len(new),
        sought=opponent.tried,
        is_partial=is_partial,
    )
