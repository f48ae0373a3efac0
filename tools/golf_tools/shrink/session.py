"""One run of `golf shrink`: it vets the start, makes the tests and briefs the workers for their rounds."""

import ast
import contextlib
import dataclasses
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from golf_harness import Verdict
from golf_harness.judging.judge import Judge
from golf_harness.problem.answers import Answers
from golf_harness.problem.metric import Metric
from golf_harness.running.deadline import Deadline, OutOfTimeError
from golf_harness.running.runner import core_count
from golf_harness.seeking.untested import PLENTY_OF_INPUTS, Untested

from ..minify import SECONDS as MINIFYING_SECONDS
from ..minify import tidied
from ..sources.program import Program
from ..sources.source import Context, Settings
from ..task import asking_for
from ..trials.confirming import confirm
from ..trials.evidence import FIRST_GROWTH, GROWTH_WORK, TELLING_WORK, Evidence, Test, patience_for
from ..trials.tester import Tester
from .ledger import Ledger
from .messages import Brief, Found, Step
from .rounds import Rounds
from .start import WrongStartError, obstacle, require_right, vet
from .workers import WorkerPool

MENDING_WORK, MENDING_SHARE = 100_000, 0.7
INTERRUPTED_SECONDS = 3
UNKNOWN_PROGRAM_SECONDS = 3
"""For one input, where there is no start to go by."""
MOST_DONORS, MOST_NAMED = 6, 8
DRAWING_WORK = 16_000
"""What a worker gets through while the judge's inputs are drawn and answered."""
LEAST_SEARCHING_SHARE = 0.1
"""Of the budget, however long the tests took to find."""
SLIGHT_SAVING = 2
"""Where minifying saves no more, it has hidden little, and the other start is not searched."""


@dataclass(frozen=True, kw_only=True)
class Options:
    seconds: float = math.inf
    work: float = math.inf
    workers: int = 0
    """With 0, one for each core."""
    metric: Metric | None = None
    use_expressions: bool = True
    ties: int = 0
    learnt: tuple[tuple[str, str], ...] = ()
    left_out: frozenset[str] = frozenset()
    model: tuple[tuple[str, ...], ...] = ()
    """The commands that are asked for ideas."""
    most_calls: int = 0
    calls_at_once: int = 1
    replays: bool = True
    confirming_share: float = 0.08
    """Of one worker's work, for confirming finds on the way."""


class Session:
    def __init__(self, judge: Judge, source: bytes | None, options: Options) -> None:
        self.judge, self.options = judge, options
        self.metric = options.metric or judge.problem.metric
        self.deadline = Deadline.after(options.seconds)
        self.original = None if source is None else Found(source, self.metric.size(source))
        self.notes: list[str] = []
        self.ties: list[bytes] = []
        self.workers, self.worker_count = WorkerPool(), options.workers or core_count()
        self._evidence = Evidence(judge, patience_for(options.seconds))
        self._tester = Tester.of(self._evidence)
        self.ledger = Ledger(self._evidence, self._tester, self.metric, source, self.workers.tell)
        self._rounds: Rounds | None = None
        self._settings = Settings(
            self._tester.python.language,
            judge.driver.kept,
            knows_all_inputs=self._evidence.knows_all_inputs,
            has_no_input=judge.inputs.has_no_input,
            enumerates=options.use_expressions,
            learnt=options.learnt,
            left_out=options.left_out,
        )
        if options.model:
            asking = asking_for(judge, options.model, options.most_calls, source, self.metric)
            asking = asking._replace(replays=options.replays, at_once=options.calls_at_once)
            self._settings = dataclasses.replace(self._settings, asking=asking)
        self._starts: list[Found] = []
        """The start minified, and as it is."""

    @property
    def work(self) -> int:
        return self._rounds.work if self._rounds else 0

    @property
    def can_be_repeated(self) -> bool:
        return not (self._evidence.was_cut_off or self.workers.has_lost_one or self.options.model)

    @property
    def basis(self) -> str:
        """What the result has passed."""
        sought = self._evidence.sought if self.workers.variants else 0
        judged = self.ledger.best.basis if self.ledger.best else ""
        return f"{judged}, after {sought:,} sought inputs in all" if sought else judged

    def run(self, say: Callable[[str], None]) -> None:
        with contextlib.closing(self._evidence), self._tester, self.workers:
            try:
                self._run(say)
            except KeyboardInterrupt:
                self._evidence.was_cut_off = True
                self.workers.stop()
                self._salvage()
                raise
            finally:
                self.workers.stop()
                self.notes += self.workers.notes

    def _salvage(self) -> None:
        """What can be confirmed in a moment."""
        ledger = self.ledger
        for is_find in (True, False):
            with (
                contextlib.suppress(OutOfTimeError),
                self._tester.until(brief := Deadline.after(INTERRUPTED_SECONDS)),
            ):
                if is_find and (found := ledger.unconfirmed):
                    ledger.settle(found, brief)
                elif self._starts and not (is_find or ledger.best):
                    ledger.confirm_start(self._starts, brief)

    def _view(self, text: bytes) -> Program:
        return Program(text, self._settings.version, self._settings.kept)

    def _run(self, say: Callable[[str], None]) -> None:
        start, ledger, options = self.original, self.ledger, self.options
        if not (reason := obstacle(self._evidence, self._view(start.text) if start else None)):
            self.workers.start(self.worker_count, self.judge.problem.root)
            self._tester.add(self._evidence.first)
            if start:
                start, reason = self._vetted(start, say)
            else:
                self._tester.seconds = min(self._tester.seconds / 2, UNKNOWN_PROGRAM_SECONDS)
        if start:
            with self._evidence.cut_off() as deadline:
                self._starts = [ledger.minified(start, min(MINIFYING_SECONDS, deadline.left)), start]
        if reason:
            done = "Only the rewrites that are always safe were applied" if start else "Nothing was asked"
            self.notes.append(f"{done}: {reason}")
        else:
            self._search()
        if self._starts:
            ledger.confirm_start(self._starts)
        if options.ties:
            self.ties = ledger.ties(options.ties)

    def _search(self) -> None:
        evidence, options = self._evidence, self.options
        self.workers.brief(self._brief())
        self._rounds = rounds = Rounds(
            self.workers, self.worker_count, self.ledger, evidence, self._tester, options.confirming_share
        )
        if self.judge.inputs.is_sampled:
            rounds.add_tests(lambda: evidence.judged, DRAWING_WORK)
        rounds.add_tests(evidence.large, 0 if evidence.knows_all_inputs else GROWTH_WORK / 2)
        rounds.run(options.work, self.deadline.no_sooner_than(LEAST_SEARCHING_SHARE * options.seconds))
        rounds.finish(self._starts[0].size if self._starts else math.inf)
        self.workers.stop()

    def _vetted(self, start: Found, say: Callable[[str], None]) -> tuple[Found, str | None]:
        """The start, mended if need be, and any reason why it cannot be searched."""
        evidence, tester = self._evidence, self._tester
        if seems_right := vet(evidence, tester, start.text):
            evidence.begin_from(start.text, is_right=True)
        if not seems_right or evidence.refutes_start():
            try:
                require_right(evidence, start.text)
            except WrongStartError as error:
                start = self._mended(start, error, say)
            else:
                # It may lean on the calls before, so that no single call will do as a test.
                tester.tests[:] = evidence.answered(self.judge.inputs.samples) or tester.tests
                evidence.takes_parts = not self.judge.driver.takes_arguments
            if not vet(evidence, tester, start.text):
                return (
                    start,
                    "the program needs a process of its own for each run, or reaches outside its folder.",
                )
            evidence.begin_from(start.text, is_right=True)
        if not (evidence.knows_all_inputs or self._view(start.text).tree):
            return start, "golf cannot read this program's syntax, so it cannot tell what the tests miss."
        return start, None

    def _mended(self, start: Found, error: WrongStartError, say: Callable[[str], None]) -> Found:
        from ..sources.mending import MENDING_STEP, mended

        counted, tester, example = error.result.samples, self._tester, error.result.counterexample
        if error.result.verdict not in (Verdict.WA, Verdict.RE, Verdict.CE, Verdict.TLE):
            raise error
        passes = f", passing {counted.passed:,} of {counted.total:,} samples" if counted.total > 1 else ""
        say(f"The program is wrong{passes}. Trying to mend it first.")
        self._evidence.begin_from(start.text, is_right=False)
        tester.seconds = min(tester.seconds, 1)
        tester.choose_quick_tests(None)
        failure = Test(example.item, self.judge.oracle.answer(example.item)) if example else None
        context, deadline = (
            Context(self._settings, tester, Random(self.judge.inputs.seed)),
            self.deadline.share(MENDING_SHARE),
        )
        budget = tester.work.budget(MENDING_WORK, deadline)
        while True:
            if failure:
                tester.learn(failure)
            if not (text := mended(context, start.text, budget)):
                raise error
            if confirmation := confirm(text, tester, self._evidence):
                break
            if not (failure := confirmation.failure):
                raise error
        self.ledger.original, self.judge.confines_all = text, True  # it is not the user's own
        self.notes.append("The program was wrong, and was mended before the search.")
        return start.after(Step("mending", MENDING_STEP), text, self.metric.size(text))

    def _brief(self) -> Brief:
        judge, evidence, tester = self.judge, self._evidence, self._tester
        starts, untested = self._starts[:1], {}
        tester.add(evidence.lone_cases(), first=True)
        if self._starts and self._view(self._starts[-1].text).tree:
            # Minifying turns some branches into arithmetic, and may hide a shape that a trick looks for.
            text = tidied(self._starts[-1].text, tester.python, self._settings.kept)
            if (size := self.metric.size(text)) > starts[0].size + SLIGHT_SAVING:
                starts.append(self._starts[-1].after(Step("minify", "Layout and names"), text, size))
            if not evidence.knows_all_inputs:
                untested = self._untested(starts)
        if not judge.inputs.is_sampled:
            tester.add(evidence.judged)
        tester.add(evidence.large(FIRST_GROWTH))
        self.ledger.has_holds = any(parts for _, parts in untested.values())
        right = [found for found in starts if tester.passes(found.text, tester.tests[0])] or self._starts[-1:]
        tester.choose_quick_tests(right[0].text if right else None)
        return Brief(
            problem=dataclasses.replace(judge.problem, root=judge.problem.root.resolve()),
            needs_cases=judge.cases.has("join") or judge.cases.has("check"),
            validators=list(judge.comparison.validators),
            flags=judge.comparison.flags,
            answers=judge.inputs.answers if judge.inputs.answers.has_choices else Answers(),
            pythons=judge.pythons,
            scratch=judge.runner.scratch,
            metric=self.metric,
            settings=self._settings,
            starts=right,
            donors=list(self._donors()),
            tests=[test for test in tester.tests if not test.is_heavy],
            untested=untested,
            seconds=tester.seconds,
            deadline=self.deadline,
            seed=judge.inputs.seed,
            ties=self.options.ties,
        )

    def _untested(self, starts: list[Found]) -> dict[bytes, tuple[ast.Module, list[Untested]]]:
        """Inputs are sought first, unless the drawn ones already test every part."""
        tester, plainest = self._tester, starts[-1].text
        has_drawn = bool(self.judge.cases.generators) and len(tester.tests) >= PLENTY_OF_INPUTS
        if not has_drawn or (own := tester.untested(plainest))[1]:
            work = TELLING_WORK / 2 if has_drawn else TELLING_WORK
            tester.add(self._evidence.telling(plainest, work), first=True)
            own = tester.untested(plainest)
        untested = {
            each.text: own if each.text == plainest else tester.untested(each.text) for each in starts
        }
        parts = untested[plainest][1]
        self.notes += (f"Left to the safe rewrites: {part}." for part in parts[:MOST_NAMED])
        if rest := len(parts[MOST_NAMED:]):
            self.notes.append(f"So are {rest} more parts. `golf harden` shows what the inputs miss.")
        return untested

    def _donors(self) -> Iterator[bytes]:
        """The other candidates that look right. What is made of them is judged like all else."""
        own = self.original and self.original.text
        others = sorted(
            dict.fromkeys(text for text in self.judge.problem.candidates().values() if text != own), key=len
        )
        return (
            self._view(text).printed
            for text in others[:MOST_DONORS]
            if self._tester.passes(text, self._tester.quick[0])
        )
