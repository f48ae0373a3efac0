"""The last stage of a check: seeking an input that tells one candidate from the reference."""

import contextlib
import math
from collections.abc import Collection, Iterator

from ..problem.input import Input
from ..running.deadline import Deadline
from ..seeking.large import large_inputs
from ..seeking.pool import Find
from ..seeking.seeker import Seeker
from ..seeking.subjects import Subject
from .opponent import Opponent
from .trial import Attempt, Trial

WORK, SECONDS = 7000, 1.7
"""For small inputs. The clock ends the hunt only where the machine or the programs are slow."""
TOTAL_SECONDS = 2.5
SHARE_OF_THE_LARGEST = 0.05
"""A check grows inputs only so far toward golf's limits. `golf harden` and the searches go all the way."""
SIMPLIFYING_WORK, SIMPLIFYING_SECONDS = 1000, 0.4
DOUBT_SECONDS, LARGE_SECONDS = 0.5, 0.3
MOST_DOUBTS, MOST_FALSE_ALARMS = 3, 3
FAR_SLOWER = 30
"""A candidate that takes so many times as long as the reference is given the full time limit to show it."""


class Hunt:
    def __init__(self, opponent: Opponent, trial: Trial, known: Collection[bytes]) -> None:
        """The `known` inputs are run by another stage."""
        self._opponent, self._trial, self._known = opponent, trial, known
        self.doubts: list[Attempt] = []
        self.kept = self.sought = 0
        """How many legal inputs of earlier runs it has passed, and how many new ones of any kind."""

    @property
    def can_fail(self) -> bool:
        """Whether anything can vouch for an input that is found."""
        return self._opponent.legality.can_accept or bool(self._trial.inputs.cases.generators)

    def kept_inputs(self) -> list[Input]:
        """The legal ones, for the check to run. A failure on another is a doubt."""
        oracle, legal = self._trial.oracle, []
        if oracle.python:
            for find in self._opponent.kept(self._known):
                if find.is_legal and oracle.can_answer(find.item):
                    legal.append(find.item)
                elif not find.is_legal and len(self.doubts) < MOST_DOUBTS:
                    self.doubts += filter(None, [self._opponent.failure_on(self._trial, find, DOUBT_SECONDS)])
        self.kept = len(legal)
        return legal

    def suspects(self, effort: int) -> Iterator[Input]:
        """Legal inputs that it has been seen to fail."""
        opponent, trial = self._opponent, self._trial
        opponent.legality.prepare()
        whole = trial.deadline.within(TOTAL_SECONDS * effort)
        seeker = opponent.seeker()
        before, seeker.wants_doubtful = seeker.tried, not self.doubts
        with opponent.subject(trial) as rival:
            small = seeker.differences(rival, WORK * effort, whole.within(SECONDS * effort))
            for finds in (small, self._large_differences(seeker, rival, whole)):
                false_alarms = 0
                for find in finds:
                    if not (find.is_legal or seeker.wants_doubtful):
                        continue
                    if failure := self._failure(seeker, rival, find):
                        if find.is_legal:
                            yield failure.item
                        else:
                            self.doubts.append(failure)
                            seeker.wants_doubtful = False
                    elif (false_alarms := false_alarms + 1) == MOST_FALSE_ALARMS:
                        rival.distrust_screen()
                        seeker.reference.distrust_screen()
                    trial.progress("seeking", seeker.tried - before, 0)
        self.sought = seeker.tried - before

    def _failure(self, seeker: Seeker, rival: Subject, find: Find) -> Attempt | None:
        opponent, trial = self._opponent, self._trial
        seconds = math.inf if find.is_legal else DOUBT_SECONDS
        if not (failure := opponent.failure_on(trial, find, seconds)):
            return None
        if failure.run.exceeded:
            return failure
        smallest = seeker.smallest(find, rival, SIMPLIFYING_WORK, Deadline.after(SIMPLIFYING_SECONDS))
        return (smallest is not find and opponent.failure_on(trial, smallest, seconds)) or failure

    def _large_differences(self, seeker: Seeker, rival: Subject, deadline: Deadline) -> Iterator[Find]:
        if not self._opponent.legality.can_accept:
            return
        budget = seeker.budget(math.inf, deadline)
        with contextlib.closing(
            large_inputs(seeker, seeker.reference, SHARE_OF_THE_LARGEST, budget, LARGE_SECONDS)
        ) as large:
            for item, answer, seconds, _, is_bounded, _ in large:
                if not is_bounded and seeker.generators:
                    continue
                seeker.tried += 1
                patience = deadline.left
                outcome = rival.plainly(item, max(patience, 0.01))
                output = rival.output_of(outcome)
                if outcome.seconds == math.inf and patience < FAR_SLOWER * (seconds + 0.01):
                    return
                if output is None or not self._opponent.agrees(item, answer, output):
                    yield Find(item, True, answer)
