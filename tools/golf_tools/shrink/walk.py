"""A worker's search: simulated annealing over programs that pass the tests. It knows no source by name.

Each start has a line of its own, which is first explored by greedy descents. Then come rounds, mostly on
the leading line. A round leaves from the line's best, wanders while it cools, and ends with a descent.
"""

import contextlib
import queue
from collections.abc import Callable

from golf_harness.running.deadline import NEVER, Deadline

from ..rewrites.rewrite import FAILURES
from ..sources.source import Context, Role, Source, Variants
from ..trials.evidence import Test
from .mending import mended
from .messages import Brief, Found, Idea, Message, MoreTests, Pulse, Refuted, Step
from .scheduler import Scheduler
from .stepping import Stepper
from .trail import Line, State, Study

TEMPERATURES = (0.5, 0.8, 1.2, 1.8, 2.6)
"""In bytes: a step that adds so many is allowed about one time in three."""
FINAL_TEMPERATURE = 0.25
ROUND_SECONDS_PER_BYTE = 0.005
EXPLORING_SHARE = 0.15
"""Of the budget: for exploring the other start, and again in other orders where there is much to lose."""
CHOOSY_SHARE = 0.08
"""Of the time left: how long a descent may pass over small steps in search of large ones."""
FAR = 25
"""A start of so many times the leader's size is not even explored."""
PROMISING, CLOSE = 1.6, 1.15
"""A line within so many times the leader's size gets a few fruitless rounds, or many."""
PATIENCE = 100
"""The search is exhausted after this many fruitless draws, times the square of the size."""
MOST_RIVALS = 3
PULSE_SECONDS = 0.1
MENDING_SECONDS, COVERING_SECONDS = 2, 1.5


class Walk:
    def __init__(
        self,
        brief: Brief,
        context: Context,
        sources: list[Source],
        inbox: queue.SimpleQueue[Message],
        send: Callable[[Message], None],
    ) -> None:
        self._brief, self._context, self._inbox, self._send = brief, context, inbox, send
        self._tester, self._random, self._sources = context.tester, context.random, sources
        self._scheduler = Scheduler(sources)
        self._stepper = Stepper(brief, self._tester, self._scheduler, self._announce)
        self._starts = [
            (
                State(found),
                self._tester.holds(*untested) if (untested := brief.untested.get(found.text)) else None,
            )
            for found in brief.starts
        ]
        self._explorations = brief.share[0]
        """Workers begin with different starts, and take the others in turn."""
        self._lines = [self._fresh_line()] if self._starts else []
        self._lenders = [*context.donors]
        self._announced = min((found.size for found in brief.starts), default=0)
        """The size that the session has last heard of."""
        self._ties = self._improved_at = 0
        self._pulse_due = Deadline.after(0)
        if self._lines:
            self._stepper.line = self._lines[0]
            self._stepper.move_to(self._lines[0].best)
        self._starting: dict[Source, Variants | None] = {}
        self._drawing: dict[Source, tuple[State, Variants]] = {}
        self._swept: dict[Source, State] = {}
        """The program that each source has last come to its end with."""

    def run(self) -> None:
        """Until the process is ended, or the tester's deadline raises."""
        exploring = self._brief.deadline.share(EXPLORING_SHARE)
        while True:
            self._attend()
            if not self._lines:
                for source in self._with_role(Role.START):
                    self._start_turn(source)
                with contextlib.suppress(queue.Empty):
                    self._receive(self._inbox.get(timeout=0.01))
                continue
            for source in filter(
                self._is_ready,
                [each for each in self._sources if each.role is Role.START and each.is_waiting],
            ):
                self._start_turn(source)  # a call must not wait for a long exploration
            line = self._next_line()
            self._stepper.leave_from(line)
            self._lend_to(line)
            line.vain_rounds += 1
            if line.is_explored:
                self._wander()
                continue
            line.is_explored, origin = True, line.best
            self._explore()
            if any(origin is start for start, _ in self._starts) and not exploring.has_passed:
                is_rich = line.best.size < 0.9 * origin.size
                if is_rich or self._explorations < self._brief.share[0] + len(self._starts):
                    self._lines.append(self._fresh_line())

    def _fresh_line(self) -> Line:
        self._explorations += 1
        return Line(*self._starts[(self._explorations - 1) % len(self._starts)])

    def _lend_to(self, line: Line) -> None:
        """Lines from one start differ in a few places, and each is the shorter in some."""
        others = {each.best.text for each in self._lines if each.is_explored} - {line.best.text}
        rivals = sorted(others, key=len)[:MOST_RIVALS]
        self._context.donors[:] = [*self._lenders, *map(self._stepper.view, rivals)]

    def _line_from(self, found: Found) -> Line:
        """Where tests are hidden, another program has untested parts of its own."""
        root, holds = State(self._brief.starts[0]) if self._brief.starts else None, None
        if not self._brief.wishes.knows_all_inputs:
            holds = self._tester.holds(*self._tester.untested(found.text, Deadline.after(COVERING_SECONDS)))
        return Line(State(found, root), holds)

    def _with_role(self, *roles: Role) -> list[Source]:
        has_tree = not self._lines or self._stepper.program.tree is not None
        return [each for each in self._sources if each.role in roles and (has_tree or not each.needs_tree)]

    def _next_line(self) -> Line:
        leader = min(self._lines, key=lambda line: line.best.size)
        if waiting := [line for line in self._lines if not line.is_explored]:
            return min(waiting, key=lambda line: line.best.size)
        hopeful = [
            line
            for line in self._lines
            if line.best.size < PROMISING * leader.best.size
            and line.vain_rounds < (20 if line.best.size < CLOSE * leader.best.size else 5)
        ]
        return self._random.choice(hopeful) if hopeful and self._random.random() < 0.4 else leader

    def _explore(self) -> None:
        """The first large steps settle a program's shape, and another order of them gives another shape."""
        stepper = self._stepper
        stepper.is_early = stepper.program.is_early = True
        self._descend(self._random.randint(12, 30), self._random.randint(4, 10), 1)
        self._cool(1, ROUND_SECONDS_PER_BYTE / 4)
        stepper.is_early = stepper.program.is_early = False
        self._descend(1)
        stepper.audit()

    def _wander(self) -> None:
        self._cool(self._random.choice(TEMPERATURES), ROUND_SECONDS_PER_BYTE)
        self._descend(1)

    def _descend(self, *savings: int) -> None:
        """Until no sweep saves so much, for each amount in turn. A step that has failed is not repeated."""
        stepper, vain, spent = self._stepper, set[int](), dict.fromkeys(self._sources, 0.0)
        for saving in savings:
            pending = self._with_role(Role.SWEEP)
            patience = self._brief.deadline.share(CHOOSY_SHARE) if saving > 1 else NEVER
            while pending and not patience.has_passed:
                source, start, watch = min(pending, key=spent.__getitem__), stepper.current, Deadline()
                if not self._step(source, -saving, vain):
                    pending.remove(source)
                # Cuts make all else cheaper, so a sweep keeps its turn while it gains.
                spent[source] += watch.spent if stepper.current is start else 0
                self._attend()
                if stepper.current is not start:
                    pending = self._with_role(Role.SWEEP)

    def _cool(self, temperature: float, seconds_per_byte: float) -> None:
        stepper, size = self._stepper, self._stepper.current.size
        seconds, spent = seconds_per_byte * (size + 20), 0.0
        while (
            spent < seconds and stepper.current.size > size / 2
        ):  # else it was measured out for another program
            if not (source := self._scheduler.pick(filter(self._is_ready, self._with_role(*Role)))):
                return
            watch = Deadline()
            if source.role is Role.START:
                self._start_turn(source)
            elif source.role is Role.STUDY:
                self._study_turn(source)
            else:
                heat = temperature * (FINAL_TEMPERATURE / temperature) ** (spent / seconds)
                self._step(source, heat * self._random.expovariate(1))
                spent += watch.spent
            self._attend()

    def _is_ready(self, source: Source) -> bool:
        if source.role is Role.START:
            return self._starting.get(source, True) is not None
        if self._swept.get(source) is self._stepper.current:
            return False
        study = self._stepper.line.studies.get(source)
        return study is None or study.variants is not None or study.base.text != self._stepper.line.best.text

    def _step(self, source: Source, room: float, vain: set[int] | None = None) -> bool:
        """One batch for the current program. False once the source has no more for it."""
        stepper, state = self._stepper, self._stepper.current
        if stepper.program.tree is None and source.needs_tree:
            return False
        if source not in self._drawing or self._drawing[source][0] is not state:
            self._drawing[source] = state, source.variants(stepper.program)
        if (found := stepper.survivors(source, self._drawing[source][1], state, room, vain)) is None:
            self._swept[source] = self._drawing.pop(source)[0]
            return False
        stepper.take(state, found)
        return True

    def _study_turn(self, source: Source) -> None:
        """A study stays with its program for a while after the best has changed. Its gains carry over."""
        stepper, line = self._stepper, self._stepper.line
        study = line.studies.get(source)
        if (
            not study
            or study.variants is None
            or (study.base.size > line.best.size and study.idle_turns > 20)
        ):
            program = stepper.view(line.best.text)
            variants = source.variants(program) if program.tree or not source.needs_tree else iter(())
            study = line.studies[source] = Study(line.best, variants)
        assert study.variants
        found = stepper.survivors(source, study.variants, study.base, -1)
        study.idle_turns = 0 if found else study.idle_turns + 1
        if found is None:
            study.variants = None
        elif found:
            wanderer = stepper.current
            stepper.move_to(stepper.unaudited or line.best)
            if not stepper.take(study.base, found):
                # Its gain does not carry over to a program of the same size, so go back to its own.
                stepper.move_to(study.base if study.base.size <= stepper.current.size else wanderer)
                stepper.take(study.base, found if stepper.current is study.base else [])

    def _start_turn(self, source: Source) -> None:
        watch, leader = (
            Deadline(),
            min((line.best for line in self._lines), key=lambda state: state.size, default=None),
        )
        if source not in self._starting:
            self._starting[source] = source.variants(self._stepper.view(leader.text if leader else b""))
        self._context.best = leader.text if leader else None
        if (variant := next(self._starting[source] or iter(()), ())) == ():
            self._starting[source] = None
        elif variant:
            self._consider(Step(source.name, variant[0]), variant[1])
        self._scheduler.charge(source, watch.spent, bool(variant), bool(variant))

    def _consider(self, step: Step, text: bytes) -> None:
        """Another start. One that is wrong may be mended."""
        size, tester = self._brief.metric.size, self._tester
        origin = self._brief.starts[0] if self._brief.starts else Found(text, size(text))
        found = origin.after(step, text, size(text))
        if tester.audit(text, Deadline.after(1)):
            deadline = self._brief.deadline.share(0.1).within(MENDING_SECONDS)
            if not (text := mended(self._stepper.view(text), tester, self._sources, deadline) or b""):
                return
            found = found.after(Step("mending", "Mend a program that was nearly right"), text, size(text))
        if (printed := self._stepper.view(text).printed) != text and size(printed) <= found.size:
            found = found.after(Step("rules", "Layout"), printed, size(printed))
        is_readable = self._brief.wishes.knows_all_inputs or self._stepper.view(found.text).tree
        if is_readable and tester.is_allowed(found.text):
            self._send(Idea(found))
            self._receive(Idea(found))
            self._announce(State(found))

    def _announce(self, state: State) -> None:
        leading = min((line.best.size for line in self._lines), default=state.size)
        is_tie = state.size == self._announced and self._ties < 3 * self._brief.ties
        if state.size <= leading and (state.size != self._announced or is_tie):
            self._ties = self._ties + 1 if is_tie else 0
            self._announced = state.size
            self._improved_at = self._stepper.draws
            self._send(state.found)

    def _attend(self) -> None:
        """All that is due between two batches."""
        self._brief.deadline.require_time()
        if not self._pulse_due.has_passed:
            return
        self._pulse_due = Deadline.after(PULSE_SECONDS)
        while not self._inbox.empty():
            self._receive(self._inbox.get())
        self._stepper.audit_if_due()
        size = min((line.best.size for line in self._lines), default=0)
        is_stuck = self._stepper.draws - self._improved_at > PATIENCE * (size + 5) ** 2
        if not self._lines:
            is_stuck = not any(map(self._is_ready, self._with_role(Role.START)))
        is_exhausted = is_stuck and not any(source.is_waiting for source in self._sources)
        self._send(Pulse(self._scheduler.efforts, is_exhausted, tuple(FAILURES)))

    def _receive(self, message: Message) -> None:
        match message:
            case MoreTests(tests):
                self._tester.add(tests)
            case Idea(found):
                if not self._lines:
                    self._tester.choose_quick_tests(found.text, Deadline.after(0.5))
                    self._stepper.line = Line(State(found))
                    self._stepper.move_to(self._stepper.line.best)
                if not self._lines or found.size < FAR * min(line.best.size for line in self._lines):
                    self._lines.append(self._line_from(found))
                self._lenders.append(self._stepper.view(found.text))
                self._improved_at = self._stepper.draws
            case Found() if self._lines and all(message.size < line.best.size for line in self._lines):
                self._adopt(message)
            case Refuted(text, killer):
                self._retreat(text, killer)

    def _adopt(self, rival: Found) -> None:
        """Another worker's best. It must keep what one of these lines holds."""
        kin = [
            line
            for line in self._lines
            if self._tester.is_allowed(rival.text, line.holds)
            and not self._tester.breaks(rival.text, line.holds)
        ]
        if kin and not self._tester.audit(rival.text, Deadline.after(0)):
            overtaken = min(kin, key=lambda line: line.best.size)
            overtaken.vain_rounds += 15
            self._lines.append(Line(State(rival, overtaken.best), overtaken.holds, is_explored=True))
            self._improved_at = self._stepper.draws

    def _retreat(self, refused: bytes, killer: Test | None) -> None:
        """The session has found an input, which even a line's best may fail."""
        stepper, tester = self._stepper, self._tester
        tester.remember(refused, False)
        tester.is_apart |= killer is None or not tester.fails_clean(refused, killer)

        def is_wrong(text: bytes) -> bool:
            return text == refused or (killer is not None and tester.fails_clean(text, killer))

        if not self._lines:
            return
        stepper.unaudited, present = None, stepper.line
        for line in [*self._lines]:
            if is_wrong(line.best.text):
                stepper.line = line
                stepper.take_back(line.best, is_wrong, killer)
                stepper.audit()
                if is_wrong(line.best.text) and len(self._lines) > 1:
                    self._lines.remove(line)
        stepper.leave_from(present if present in self._lines else self._lines[0])
        if killer:
            tester.learn(killer, stepper.current.text)
        self._announced, self._improved_at = 0, stepper.draws
        self._announce(min((line.best for line in self._lines), key=lambda state: state.size))
