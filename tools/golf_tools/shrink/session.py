"""One run of `golf shrink`. Workers search; this process makes the tests and decides what to trust.

All of its time is decided here. The search ends with the budget, less what confirming is seen to take. Then
comes one last check, and more only while the start's own check would still be running, or none has passed.
"""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from golf_harness import Verdict
from golf_harness.judging.judge import Judge
from golf_harness.problem.metric import Metric
from golf_harness.running.deadline import NEVER, Deadline, OutOfTimeError
from golf_harness.running.runner import core_count
from golf_harness.seeking.untested import Untested

from ..minify import tidied
from ..sources.program import Program
from ..sources.source import Context, Wishes
from ..task import asking_for
from ..trials.evidence import Evidence, Test
from ..trials.tester import Tester
from .ledger import Ledger
from .messages import Brief, Found, MoreTests, Step
from .start import WrongStartError, obstacle, require_right, vet
from .workers import WorkerPool

SEEKING_SHARE, LEAST_SEEKING_SECONDS = 0.07, 1
"""Of the budget, for each step of seeking: against the start, against its mutants, and growing inputs."""
SEEKING_WORK = 8000
FIRST_GROWTH, GROWING_SHARE = 0.04, 0.25
"""Inputs are grown a little before the search, and the rest of the way beside it."""
MENDING_SHARE, LONGEST_MENDING = 0.7, 20
EXAMINING_SHARE, CONFIRMING_SHARE, SEEKING_DUTY = 0.2, 0.08, 0.15
"""Of one core, while the workers have all of them."""
EARLY_CHECK_SHARE, OVERTIME_SHARE = 0.08, 0.05
INTERRUPTED_SECONDS = 3
UNKNOWN_PROGRAM_SECONDS, UNKNOWN_CHECK_SECONDS = 3, 60
"""For one input, and for the first check, where there is no start to go by."""
MOST_DONORS, MOST_REFUSALS, MOST_NAMED = 6, 6, 8
SLIGHT_SAVING = 2
"""Where minifying saves no more, it has hidden little, and the other start is not searched."""


@dataclass(frozen=True, kw_only=True)
class Options:
    seconds: float
    metric: Metric | None = None
    use_expressions: bool = True
    cores: int = 0
    ties: int = 0
    learnt: tuple[tuple[str, str], ...] = ()
    model: tuple[tuple[str, ...], ...] = ()
    """The commands that are asked for ideas."""
    most_calls: int = 0
    calls_at_once: int = 1
    replays: bool = True


class _Duty:
    """Work that may take so much of the time."""

    def __init__(self, share: float) -> None:
        self._share, self._due = share, Deadline.after(0)

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        watch = Deadline()
        yield
        self._due = Deadline.after(watch.spent * (1 / self._share - 1))

    @property
    def is_due(self) -> bool:
        return self._due.has_passed


class Session:
    def __init__(self, judge: Judge, source: bytes | None, options: Options) -> None:
        self.judge, self._options = judge, options
        self.metric = options.metric or judge.problem.metric
        self.deadline = Deadline.after(options.seconds)
        self.original = None if source is None else Found(source, self.metric.size(source))
        self.notes: list[str] = []
        self.ties: list[bytes] = []
        self.workers = WorkerPool()
        self._evidence = Evidence(judge)
        self._tester = Tester.of(self._evidence)
        self.ledger = Ledger(self._evidence, self._tester, self.workers, self.metric, source)
        self._wishes = Wishes(
            self._tester.python.language,
            judge.driver.kept,
            knows_all_inputs=self._evidence.knows_all_inputs,
            has_no_input=judge.inputs.has_no_input,
            enumerates=options.use_expressions,
            learnt=options.learnt,
        )
        self.asks = bool(options.model)
        if self.asks:
            asking = asking_for(judge, options.model, options.most_calls, source, self.metric)
            self._wishes = dataclasses.replace(
                self._wishes, asking=asking._replace(replays=options.replays, at_once=options.calls_at_once)
            )
        self._starts: list[Found] = []
        """The start minified, and as it is."""
        self._check_seconds = 0.0
        """What a check of the start takes, as far as that is known."""

    def run(self, say: Callable[[str], None]) -> None:
        with contextlib.closing(self._evidence), self._tester, self.workers:
            try:
                self._run(say)
            except KeyboardInterrupt:
                self.workers.stop()
                if self._starts and not self.ledger.best:
                    with contextlib.suppress(OutOfTimeError):
                        self._tester.keep_to(brief := Deadline.after(INTERRUPTED_SECONDS))
                        self.ledger.confirm_start(self._starts, brief)
                raise
            finally:
                self.notes += self.workers.notes

    @property
    def basis(self) -> str:
        """What the result has passed."""
        sought = self._evidence.sought if self.workers.variants else 0
        judged = self.ledger.best.basis if self.ledger.best else ""
        return f"{judged}, after {sought:,} sought inputs in all" if sought else judged

    def _view(self, text: bytes) -> Program:
        return Program(text, self._wishes.version, self._wishes.kept)

    def _seeking(self) -> Deadline:
        return Deadline.after(max(LEAST_SEEKING_SECONDS, SEEKING_SHARE * self._options.seconds))

    def _run(self, say: Callable[[str], None]) -> None:
        start = self.original
        if not (reason := obstacle(self._evidence, self._view(start.text) if start else None)):
            self.workers.start(self._options.cores or core_count(), self.judge.problem.root)
            self._tester.add(self._evidence.first)
            if start:
                start, reason = self._vetted(start, say)
            else:
                self._tester.seconds = min(self._tester.seconds / 2, UNKNOWN_PROGRAM_SECONDS)
        if start:
            self._starts = [self.ledger.minified(start, max(1, self._options.seconds / 8)), start]
        if reason:
            done = "Only the rewrites that are always safe were applied" if start else "Nothing was asked"
            self.notes.append(f"{done}: {reason}")
        else:
            with contextlib.suppress(OutOfTimeError):
                self._search()
            self.workers.stop()
            with contextlib.suppress(OutOfTimeError):
                self._finish()
        if self._starts and not self.ledger.best:
            self.ledger.confirm_start(self._starts)
        elif self._starts and self.ledger.best and self.ledger.best.found.size > self._starts[0].size:
            self.ledger.confirm(self._starts[0], NEVER, is_own=True)
        least, best = self.ledger.least_size, self.ledger.best
        if least and best and least < best.found.size:
            self.notes.append(f"A find of size {least} came too late to be checked. Try a longer --time.")
        if self._options.ties:
            self.ties = self.ledger.ties(self._options.ties, Deadline.after(self._options.seconds / 4))

    def _vetted(self, start: Found, say: Callable[[str], None]) -> tuple[Found, str | None]:
        """The start, mended if need be, and any reason why it cannot be searched."""
        evidence, tester = self._evidence, self._tester
        if (seconds := vet(evidence, tester, start.text)) is not None:
            evidence.begin_from(start.text, is_right=True)
        if seconds is None or evidence.refutes_start(SEEKING_WORK, self._seeking()):
            try:
                require_right(evidence, start.text)
            except WrongStartError as error:
                start = self._mended(start, error, say)
            else:
                # It may lean on the calls before, so that no single call will do as a test.
                tester.others[:] = evidence.answered(self.judge.inputs.samples) or tester.others
            if (seconds := vet(evidence, tester, start.text)) is None:
                return (
                    start,
                    "the program needs a process of its own for each run, or reaches outside its folder.",
                )
            evidence.begin_from(start.text, is_right=True)
        self._check_seconds = 0.3 + 2.5 * seconds
        if not (evidence.knows_all_inputs or self._view(start.text).tree):
            return start, "golf cannot read this program's syntax, so it cannot tell what the tests miss."
        return start, None

    def _mended(self, start: Found, error: WrongStartError, say: Callable[[str], None]) -> Found:
        from ..sources.registry import SOURCES
        from .mending import mended

        counted, tester = error.result.samples, self._tester
        if error.result.verdict not in (Verdict.WA, Verdict.RE, Verdict.CE, Verdict.TLE):
            raise error
        passes = f", passing {counted.passed:,} of {counted.total:,} samples" if counted.total > 1 else ""
        say(f"The program is wrong{passes}. Trying to mend it first.")
        self._evidence.begin_from(start.text, is_right=False)
        deadline = self.deadline.share(MENDING_SHARE).within(LONGEST_MENDING)
        tester.add(
            [
                Test(each.item, self.judge.oracle.answer(each.item))
                for each in filter(None, [error.result.counterexample])
            ]
        )
        tester.seconds = min(tester.seconds, 1)
        tester.choose_quick_tests(None, deadline)
        context = Context(self._wishes, tester, deadline, Random(self.judge.inputs.seed))
        sources = [source(context) for source in SOURCES if source.mends]
        with contextlib.suppress(OutOfTimeError):
            while text := mended(self._view(start.text), tester, sources, deadline):
                confirmation = tester.confirm(
                    text, self._evidence, self.deadline.later(self._options.seconds)
                )
                if confirmation:
                    self.ledger.original, self.judge.confines_all = text, True  # it is not the user's own
                    self.notes.append("The program was wrong, and was mended before the search.")
                    step = Step("mending", "Mend a program that was nearly right")
                    return start.after(step, text, self.metric.size(text))
                if not confirmation.failure:
                    break
                tester.learn(confirmation.failure, None)
        raise error

    def _search(self) -> None:
        evidence, tester, ledger, workers = self._evidence, self._tester, self.ledger, self.workers
        brief = self._brief()
        workers.brief(brief)
        watch = Deadline()
        tester.add(evidence.judged)
        workers.tell(MoreTests(evidence.judged))
        self._check_seconds += watch.spent
        tester.add(largest := evidence.large(self.deadline.share(GROWING_SHARE)))
        workers.tell(MoreTests([test for test in largest if not test.is_heavy]))
        tester.choose_quick_tests(brief.starts[0].text if brief.starts else None, self.deadline.share(0.02))
        tester.keep_to(self.deadline)
        # A slow check of the start waits until the end, when a shorter program may have taken its place.
        if self._starts and self._check_seconds < EARLY_CHECK_SHARE * self.deadline.left:
            with contextlib.suppress(OutOfTimeError):
                ledger.confirm_start(self._starts, self.deadline.share(0.5))
                self._check_seconds = max(self._check_seconds, ledger.confirming_seconds)
        examining, confirming = _Duty(EXAMINING_SHARE), _Duty(CONFIRMING_SHARE)
        seeking = _Duty(SEEKING_DUTY)
        while (left := self.deadline.left - self._reserve) > 0 and not workers.is_exhausted:
            workers.has_news.wait(min(left, 0.05))
            workers.has_news.clear()
            if examining.is_due:
                with examining.turn():
                    ledger.examine()
            has_time = left > (2 * ledger.confirming_seconds or self._check_seconds)
            if (confirming.is_due or not ledger.best) and has_time:
                with confirming.turn():
                    ledger.confirm_standing(self.deadline)
            if seeking.is_due and not evidence.knows_all_inputs and left > 1:
                with seeking.turn():
                    ledger.challenge(self.deadline.within(left / 2))

    @property
    def _reserve(self) -> float:
        """The last find needs all tests and then the judge, where only the judge's time comes on top."""
        if not self.ledger.has_unconfirmed:
            return 0
        confirming = self.ledger.confirming_seconds
        needed = (self.ledger.examining_seconds or confirming) + confirming
        return min(self._options.seconds / 4, max(0, needed - self._check_seconds))

    def _finish(self) -> None:
        check = self._check_seconds
        if not self._starts:
            check = 2 * self.ledger.confirming_seconds + 1 if self.ledger.best else UNKNOWN_CHECK_SECONDS
        deadline = Deadline.after(self.deadline.left + OVERTIME_SHARE * self._options.seconds + check)
        # A check that has begun is never cut short: that would lose the find, and the start would need one.
        self._tester.keep_to(NEVER)
        # While finds keep failing, half of the time is kept for one that has stood so far.
        ledger, examining = self.ledger, deadline.share(0.5)
        ledger.examine(is_last=True)
        while not examining.has_passed and ledger.examine():
            pass
        # A find that stands gets its check however late. With no gain yet, one is sought for longer.
        has_gain = ledger.best and self._starts and ledger.best.found.size < self._starts[0].size
        patience = deadline if has_gain else deadline.later(2 * check)
        while not ledger.confirm_standing(NEVER) and not patience.has_passed and ledger.examine():
            pass
        # With nothing confirmed the start would need a check, and that time is better spent on a find.
        while deadline.left > ledger.confirming_seconds or not (
            ledger.best or ledger.refusals >= MOST_REFUSALS
        ):
            if not (ledger.confirm_standing(NEVER) or ledger.examine()):
                return

    def _brief(self) -> Brief:
        judge, evidence, tester = self.judge, self._evidence, self._tester
        starts, untested = self._starts[:1], {}
        telling = evidence.lone_cases(Deadline.after(0.2 + self._options.seconds / 20))
        if self._starts and self._view(self._starts[-1].text).tree:
            # Minifying turns some branches into arithmetic, and may hide a shape that a trick looks for.
            text = tidied(self._starts[-1].text, tester.python, self._wishes.kept)
            if self.metric.size(text) > starts[0].size + SLIGHT_SAVING:
                starts.append(
                    self._starts[-1].after(Step("minify", "Layout and names"), text, self.metric.size(text))
                )
            if not evidence.knows_all_inputs:
                telling = evidence.telling(starts[-1].text, SEEKING_WORK, self._seeking())
                tester.others[:] = dict.fromkeys(telling + tester.others)
                untested = {each.text: tester.untested(each.text, self._seeking()) for each in starts}
                self._note_untested(untested[starts[-1].text][1])
        tester.add(evidence.large(self._seeking().share(0.5), FIRST_GROWTH))
        self.ledger.is_protected = any(parts for _, parts in untested.values())
        tests = list(dict.fromkeys(telling + tester.others))
        tester.others[:] = tests
        right = [
            found
            for found in starts
            if all(tester.passes(found.text, test) for test in Deadline.after(0.1).over(tests[:8]))
        ]
        # However long the inputs and answers took, which is the check's time, the search gets its share.
        self.deadline = (
            self.deadline.later(max(0, self._options.seconds / 2 - self.deadline.left))
            if self.deadline.left
            else Deadline.after(self._options.seconds / 2)
        )
        return Brief(
            problem=dataclasses.replace(judge.problem, root=judge.problem.root.resolve()),
            needs_cases=judge.cases.has("join") or judge.cases.has("check"),
            validators=list(judge.comparison.validators),
            flags=judge.comparison.flags,
            pythons=judge.pythons,
            scratch=judge.runner.scratch,
            metric=self.metric,
            wishes=self._wishes,
            starts=right or self._starts[-1:],
            donors=list(self._donors(tests[0])),
            tests=tests,
            untested=untested,
            seconds=tester.seconds,
            deadline=self.deadline,
            seed=judge.inputs.seed,
            ties=self._options.ties,
        )

    def _note_untested(self, parts: list[Untested]) -> None:
        self.notes += (f"Left to the safe rewrites: {part}." for part in parts[:MOST_NAMED])
        if rest := len(parts[MOST_NAMED:]):
            self.notes.append(f"So are {rest} more parts. `golf harden` shows what the inputs miss.")

    def _donors(self, test: Test) -> Iterator[bytes]:
        """The other candidates that look right. What is made of them is judged like all else."""
        problem = self.judge.problem
        texts = {*problem.candidates().values()}
        others = sorted(texts - {self.original and self.original.text}, key=len)[:MOST_DONORS]
        return (
            self._view(text).printed
            for text in Deadline.after(0.3).over(others)
            if self._tester.passes(text, test, 0.2)
        )
