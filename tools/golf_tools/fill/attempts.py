"""Trying one filling of a template: on the quick tests, and then on all that a result must pass."""

import math
from dataclasses import dataclass
from functools import cached_property

from golf_harness.running.deadline import NEVER

from ..trials.confirming import confirm
from ..trials.evidence import FIRST_GROWTH, Evidence, Test
from ..trials.tester import Tester
from .routes import Texts
from .template import Template

_LEAST_STEPS, _SLOWDOWN, _PATIENCE = 15_000, 5, 40
"""A filling is cut off at so many steps, and so many times those of a stand-in.

One that lacks only time gets more.
"""
_STAND_IN_STEPS, _STAND_IN_WORK, _RUNAWAY_SECONDS = 200_000, 2500, 0.05


@dataclass(frozen=True)
class Solution:
    source: bytes
    texts: Texts
    basis: str


class Attempts:
    def __init__(self, template: Template, evidence: Evidence, tester: Tester) -> None:
        self._template, self._evidence, self._tester = template, evidence, tester
        self.runs = 0
        self._killers: set[Test] = set()
        self._doubted: tuple[bytes, Texts] | None = None
        """The first filling that only a doubtful input has refuted."""
        self._usual_steps = 0
        for test in tester.work.budget(_STAND_IN_WORK).over(tester.quick):
            for text in [template.original] if template.original else ["0", "1"]:
                source = template.with_texts([f"({text})"] * len(template.holes))
                if (
                    outcome := tester.pace.counted(source, test, _STAND_IN_STEPS, tester.seconds)
                ).seconds < math.inf:
                    test.steps, test.seconds = (
                        max(test.steps or 0, outcome.steps),
                        max(test.seconds, outcome.seconds),
                    )
                    self._usual_steps = max(self._usual_steps, outcome.steps)
        self._usual_seconds = max(test.seconds for test in tester.quick)

    def tried(self, texts: Texts) -> Solution | Test | None:
        """A solution, or the input that refutes it if one does."""
        source = self._template.with_texts(texts)
        if self._tester.has_failed(source):
            return None
        self.runs += 1
        outcome = self._refuter(source) or self._confirmed(source, texts)
        if isinstance(outcome, Solution):
            return self._unbracketed(outcome)
        self._tester.refuse(source)
        return outcome

    def _refuter(self, source: bytes) -> Test | None:
        tester, slow = self._tester, list[Test]()
        steps, seconds = (
            _LEAST_STEPS + _SLOWDOWN * self._usual_steps,
            _RUNAWAY_SECONDS + 4 * _SLOWDOWN * self._usual_seconds,
        )
        for at, test in enumerate(tester.quick):
            outcome = tester.pace.counted(source, test, steps, min(seconds, tester.seconds))
            if outcome.seconds == math.inf and 2 * len(slow) <= at:
                slow.append(test)
            elif not tester.accepts(test, outcome):
                if at:
                    others = [other for other in tester.quick if other is not test]
                    tester.use_as_quick([*others[: at // 3], test, *others[at // 3 :]])
                return test
        for test in slow:
            if test in self._killers:
                has_passed = tester.passes(source, test)
            else:
                has_passed = tester.accepts(
                    test, tester.pace.counted(source, test, _PATIENCE * steps, tester.seconds)
                )
            if not has_passed:
                return test
        return None

    def _confirmed(self, source: bytes, texts: Texts) -> Solution | Test | None:
        """The check comes on top of the budget. An input that refutes the filling joins the quick tests."""
        evidence, tester = self._evidence, self._tester
        with tester.until(NEVER):
            tester.add(evidence.judged)
            if not (failure := tester.audit(source)):
                confirmation = confirm(source, tester, evidence)
                if confirmation and not (
                    failure := next((test for test in self._large if not tester.passes(source, test)), None)
                ):
                    evidence.judge.best.keep_if_shortest(source)
                    sought = f", after {evidence.sought:,} sought inputs" if evidence.sought else ""
                    return Solution(source, texts, confirmation.basis + sought)
                failure = failure or confirmation.failure
        if failure:
            tester.learn(failure)
            self._killers.add(failure)
            if failure.is_doubtful and failure.allowed == math.inf and not self._template.original:
                self._doubted = self._doubted or (source, texts)
        return failure

    @cached_property
    def _large(self) -> list[Test]:
        return self._evidence.large(FIRST_GROWTH) + self._evidence.large()

    def _unbracketed(self, solution: Solution) -> Solution:
        """Brackets that the grammar demands may make no difference to the value: `a*(b*c)`."""
        for at, text in enumerate(solution.texts):
            if text.startswith("(") and text.endswith(")"):
                texts = (*solution.texts[:at], text[1:-1], *solution.texts[at + 1 :])
                source = self._template.with_texts(texts)
                with self._tester.until(NEVER):
                    is_promising = len(source) < len(solution.source) and not self._refuter(source)
                if is_promising and isinstance(shorter := self._confirmed(source, texts), Solution):
                    solution = shorter
        return solution

    def doubted(self) -> Solution | None:
        """The rest of the template may be what differs on doubtful inputs, and no filling can mend that."""
        if self._doubted:
            judge, (source, texts) = self._evidence.judge, self._doubted
            if all(
                results := [judge.check(source, each, any_size=True, confined=True) for each in judge.pythons]
            ):
                return Solution(source, texts, f"{results[0].detail}; golf check shows any doubt")
        return None
