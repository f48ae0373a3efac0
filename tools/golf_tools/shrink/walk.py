"""A worker's search: simulated annealing over programs that pass the tests. It knows no source by name.

Each start has a lineage of its own, which is first explored by greedy descents. Then come rounds of
annealing, mostly on the leading lineage. Nothing here knows the budget, so a short run is the beginning of a
long one.
"""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from golf_harness.running.deadline import Deadline

from ..rewrites.rewrite import FAILURES
from ..sources.mending import MENDING_STEP, mended
from ..sources.scheduler import Scheduler
from ..sources.source import Context, Role, Source, Variants
from ..trials.evidence import Test
from .lineage import Lineage, Stop
from .messages import ROUND_WORK, Brief, Found, Idea, MoreTests, News, Refuted, Report, Step
from .turns import Turns

TEMPERATURES, FINAL_TEMPERATURE = (0.5, 0.8, 1.2, 1.8, 2.6), 0.25
"""In bytes: a step that adds so many is allowed about one time in three."""
ANNEALING_WORK_A_BYTE, CHOOSY_WORK_A_BYTE = 45, 6
LONGER_AFTER, LONGEST_ANNEALING = 8, 6
"""After so many fruitless rounds of annealing, each takes as long again, up to so many times."""
EXPLORING_SHARE, RICH = 0.35, 0.9
"""While a start shrinks to less than `RICH` of its size, so much of the work explores it anew."""
FAR = 25
"""A start of so many times the leader's size is not even explored."""
PROMISING, CLOSE, HOPEFUL_SHARE = 1.6, 1.15, 0.4
"""A lineage within so many times the leader's size gets a few fruitless rounds, or many."""
FEW_ROUNDS, MANY_ROUNDS = 5, 20
LARGE_SAVINGS = ((30, 60), (12, 24), (4, 10))
"""An exploration begins with a descent for each of these ranges, and draws its least step from that."""
PATIENCE = 300
"""The search is exhausted after so much fruitless work, times the square of the size."""
MOST_RIVALS, MOST_LINEAGES = 3, 12
MENDING_WORK, VETTING_WORK, POLLING_WORK = 8000, 5000, 10


@dataclass(frozen=True)
class Phase:
    work: float
    temperature: float = 0
    """At zero it is a descent: only sweeps take part, and it ends when none has a step that saves enough."""
    least_saving: int = 1
    is_early: bool = False


class Walk:
    def __init__(
        self, brief: Brief, context: Context, sources: list[Source], meet: Callable[[Report], list[News]]
    ) -> None:
        """`meet` ends a round. It may wait for the session."""
        self._brief, self._context, self._meet = brief, context, meet
        self._tester, self._random, self._work = context.tester, context.random, context.work
        self._sources = [source for source in sources if source.role is not Role.START]
        self._scheduler, self._turns = Scheduler(), Turns(context, brief.metric)
        self._starts = [
            (
                Stop(found),
                self._tester.holds(*untested) if (untested := brief.untested.get(found.text)) else None,
            )
            for found in brief.starts
        ]
        first = context.view(brief.starts[0].text if brief.starts else b"")
        self._starters: dict[Source, Variants] = {
            source: source.counted_variants(first) for source in sources if source.role is Role.START
        }
        self._lineages: list[Lineage] = []
        self._donors, self._ideas = [*context.donors], list[Idea]()
        self._reported: Found | None = None
        self._explorations = self._ties = 0
        self._is_rich = False
        self._exploring_work = self._improved_at = 0.0
        self._round_ends = self._work.done + ROUND_WORK

    def run(self) -> None:
        """Until the process is ended."""
        while True:
            if not (lineage := self._next_lineage()):
                self._idle()
                continue
            began, is_exploring, start = self._work.done, not lineage.is_explored, lineage.best
            lineage.move_to(start)
            lineage.is_explored = True
            lineage.fruitless_rounds += 1
            self._lend_to(lineage)
            failed_steps: set[int] = set()
            for phase in self._exploration(lineage) if is_exploring else self._annealing(lineage):
                if phase.temperature:
                    failed_steps.clear()
                self._run_phase(phase, lineage, failed_steps)
            lineage.audit()
            if is_exploring and any(start is each for each, _ in self._starts):
                self._exploring_work += self._work.done - began
                self._is_rich = lineage.best.size < RICH * start.size

    def _run_phase(self, phase: Phase, lineage: Lineage, failed_steps: set[int]) -> None:
        sources = [each for each in self._sources if phase.temperature or each.role is Role.SWEEP]
        size, spent = lineage.current.size, 0.0
        self._tester.set_pace(lineage.record.text)
        self._turns.sweep_anew(lineage)
        # Annealing is measured out for one program, and not for one of half its size.
        while spent < phase.work and not (phase.temperature and lineage.current.size <= size / 2):
            if not (ready := [source for source in sources if self._turns.is_ready(source, lineage)]):
                break
            lineage.program.is_early = phase.is_early
            source = self._scheduler.pick([*ready, *self._starters])
            record, began = lineage.record.size, self._work.done
            with self._accounted(source):
                if source.role is Role.START:
                    self._draw_start(source)
                elif phase.temperature:
                    heat = phase.temperature * (FINAL_TEMPERATURE / phase.temperature) ** (spent / phase.work)
                    self._turns.give(source, lineage, heat * self._random.expovariate(1), None)
                else:
                    self._turns.give(source, lineage, -phase.least_saving, failed_steps)
            work = self._work.done - began
            # Mending one reply must not keep the next one waiting, and cuts make all else cheaper.
            keeps_turn = source.is_waiting or (not phase.temperature and lineage.record.size < record)
            charged = min(work, POLLING_WORK) if keeps_turn else work
            self._scheduler.charge(source, charged, record - lineage.record.size)
            spent += work
            lineage.audit_if_due()
            self._end_rounds()
            if self._is_overtaken(lineage):
                break

    def _is_overtaken(self, lineage: Lineage) -> bool:
        """By a start from elsewhere that is far shorter already."""
        return any(
            PROMISING * other.best.size < lineage.record.size and not other.is_explored
            for other in self._lineages
        )

    def _exploration(self, lineage: Lineage) -> Iterator[Phase]:
        """The first large steps settle a program's shape, and another order of them gives another shape."""
        for saving in [self._random.randint(*bounds) for bounds in LARGE_SAVINGS]:
            yield Phase(CHOOSY_WORK_A_BYTE * (lineage.current.size + 200), least_saving=saving, is_early=True)
        yield Phase(math.inf, is_early=True)
        yield Phase(ANNEALING_WORK_A_BYTE * (lineage.current.size + 20) / 4, 1, is_early=True)
        yield Phase(math.inf)

    def _annealing(self, lineage: Lineage) -> Iterator[Phase]:
        length = min(LONGEST_ANNEALING, 1 + lineage.fruitless_rounds // LONGER_AFTER)
        yield Phase(
            length * ANNEALING_WORK_A_BYTE * (lineage.best.size + 20), self._random.choice(TEMPERATURES)
        )
        yield Phase(math.inf)

    def _next_lineage(self) -> Lineage | None:
        lineages, brief = self._lineages, self._brief
        if waiting := [each for each in lineages if not each.is_explored]:
            return min(waiting, key=lambda each: each.best.size)
        is_due = self._is_rich and self._exploring_work < EXPLORING_SHARE * self._work.done
        if self._starts and (is_due or self._explorations * brief.workers < len(self._starts)):
            # Workers begin with different starts, and take the others in turn.
            start, holds = self._starts[(brief.worker + self._explorations) % len(self._starts)]
            self._explorations += 1
            return self._added(Lineage(start, holds, self._context, brief.metric))
        if not (leader := self._leader):
            return None
        hopeful = [
            each
            for each in lineages
            if each.best.size < PROMISING * leader.best.size
            and each.fruitless_rounds
            < (MANY_ROUNDS if each.best.size < CLOSE * leader.best.size else FEW_ROUNDS)
        ]
        return self._random.choice(hopeful) if hopeful and self._random.random() < HOPEFUL_SHARE else leader

    @property
    def _leader(self) -> Lineage | None:
        return min(self._lineages, key=lambda each: each.best.size, default=None)

    def _added(self, lineage: Lineage) -> Lineage:
        explored = [each for each in self._lineages if each.is_explored]
        if len(explored) >= MOST_LINEAGES:
            self._remove(max(explored, key=lambda each: each.best.size))
        self._lineages.append(lineage)
        return lineage

    def _remove(self, lineage: Lineage) -> None:
        self._lineages.remove(lineage)
        self._turns.forget(lineage)

    def _lend_to(self, lineage: Lineage) -> None:
        """Lineages from one start differ in a few places, and each is the shorter in some."""
        others = (
            each.best.text
            for each in self._lineages
            if each.is_explored and each.best.text != lineage.best.text
        )
        rivals = sorted(dict.fromkeys(others), key=len)[:MOST_RIVALS]
        self._context.donors[:] = [*self._donors, *map(self._context.view, rivals)]

    @contextlib.contextmanager
    def _accounted(self, source: Source) -> Iterator[None]:
        """The seconds are only for the report."""
        effort, watch, work, runs = (
            self._turns.efforts[source.name],
            Deadline(),
            self._work.done,
            self._tester.runs,
        )
        self._work.add(1)
        yield
        effort.seconds += watch.spent
        effort.work += self._work.done - work
        effort.runs += self._tester.runs - runs

    def _idle(self) -> None:
        """There is no program yet."""
        if not self._starters:
            self._work.add(ROUND_WORK)
        for source in [*self._starters]:
            with self._accounted(source):
                self._draw_start(source)
        self._end_rounds()

    def _draw_start(self, source: Source) -> None:
        self._context.best = leader.best.text if (leader := self._leader) else None
        if (variant := next(self._starters[source], ())) == ():
            del self._starters[source]
        elif variant:
            self._turns.efforts[source.name].variants += 1
            self._consider(Step(source.name, variant[0]), variant[1])

    def _consider(self, step: Step, text: bytes) -> None:
        """Another start. One that is wrong may be mended."""
        size, context = self._brief.metric.size, self._context
        origin = self._brief.starts[0] if self._brief.starts else Found(text, size(text))
        found = origin.after(step, text, size(text))
        if self._tester.audit(text, VETTING_WORK):
            if not (text := mended(context, text, self._work.budget(MENDING_WORK)) or b""):
                return
            found = found.after(Step("mending", MENDING_STEP), text, size(text))
        if (printed := context.view(text).printed) != text and size(printed) <= found.size:
            found = found.after(Step("rules", "Layout"), printed, size(printed))
        is_readable = context.settings.knows_all_inputs or context.view(found.text).tree
        if is_readable and self._tester.is_allowed(found.text):
            self._ideas.append(Idea(found))
            self._hear(Idea(found))

    def _end_rounds(self) -> None:
        while self._work.done >= self._round_ends:
            self._round_ends += ROUND_WORK
            find, ideas, self._ideas = self._news(), tuple(self._ideas), []
            size = self._reported.size if self._reported else 0
            is_stuck = self._work.done - self._improved_at > PATIENCE * (size + 5) ** 2
            is_waiting = any(source.is_waiting for source in self._starters)
            is_exhausted = not is_waiting and (is_stuck if self._lineages else not self._starters)
            report = Report(find, ideas, self._turns.efforts, is_exhausted, tuple(FAILURES), is_waiting)
            for news in self._meet(report):
                self._hear(news)

    def _news(self) -> Found | None:
        """The best, if it is shorter than the last reported, or one of the ties that were asked for."""
        if not (leader := self._leader):
            return None
        best, last = leader.best.found, self._reported
        if last and best.size == last.size:
            if best.text == last.text or self._ties >= 3 * self._brief.ties:
                return None
            self._ties += 1
        else:
            self._ties, self._improved_at = 0, self._work.done
        self._reported = best
        return best

    def _hear(self, news: News) -> None:
        leader = self._leader
        match news:
            case MoreTests(tests):
                self._tester.add(tests)
            case Idea(found):
                if not leader:
                    self._tester.choose_quick_tests(found.text)
                if not leader or found.size < FAR * leader.best.size:
                    self._added(self._lineage_from(found))
                self._donors.append(self._context.view(found.text))
            case Found() if leader and news.size < min(each.record.size for each in self._lineages):
                self._adopt(news)
            case Refuted(text, killer):
                self._retreat(text, killer)

    def _lineage_from(self, found: Found) -> Lineage:
        """Where tests are hidden, another program has untested parts of its own."""
        root, holds = self._starts[0][0] if self._starts else None, None
        if not self._context.settings.knows_all_inputs:
            holds = self._tester.holds(*self._tester.untested(found.text))
        return Lineage(Stop(found, root), holds, self._context, self._brief.metric)

    def _adopt(self, rival: Found) -> None:
        """Another worker's best. It must keep what one of these lineages holds."""
        kin = (
            each
            for each in sorted(self._lineages, key=lambda each: each.best.size)
            if not each.holds or (each.holds.are_in(rival.text) and not each.holds.are_broken_by(rival.text))
        )
        if (overtaken := next(kin, None)) and not self._tester.audit(rival.text, 0):
            overtaken.fruitless_rounds += MANY_ROUNDS - FEW_ROUNDS  # however close, it gets only a few more
            stop = Stop(rival, overtaken.best)
            self._added(Lineage(stop, overtaken.holds, self._context, self._brief.metric, is_explored=True))

    def _retreat(self, refused: bytes, killer: Test | None) -> None:
        """The session has found an input, which even a lineage's best may fail."""
        tester = self._tester
        tester.refuse(refused)
        if killer is None or not (killer.allowed < math.inf or tester.fails_clean(refused, killer)):
            tester.keep_apart()

        @cache
        def is_wrong(text: bytes) -> bool:
            return text == refused or (killer is not None and tester.fails_clean(text, killer))

        for lineage in [*self._lineages]:
            if not lineage.retreat(is_wrong, killer) and len(self._lineages) > 1:
                self._remove(lineage)
        if killer and (leader := self._leader):
            tester.learn(killer, leader.best.text)
        self._reported = None
