"""What the oracle says of each hole: the states in which it is evaluated, and the values allowed there.

A row is certain when its state alone decides a part of some output. Where several evaluations add up to
one answer, the values that were found to work are one possibility among many, and the row is a guess.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from golf_harness import ProblemError
from golf_harness.judging.results import Verdict
from golf_harness.running.probe import Plan, Probe, State, Trace, hole_call
from golf_harness.running.work import OutOfWorkError

from ..synthesis.allowed import Number, only, truth_of
from ..synthesis.constraints import FEW_ROWS, HoleConstraints
from ..synthesis.prober import ValueProber
from ..synthesis.terminals import Sort, Spelling, mostly_numeric, sort_calls, spellings, usual_sorts
from ..trials.evidence import Evidence, Test
from ..trials.tester import Tester
from .blame import Blame
from .template import Template
from .witnesses import Steering, Table, nudges, shared_start, words

Run = Callable[[Table], Trace]
ENOUGH_ROWS = 200
_ENOUGH_WEAK_ROWS, _FEW_ANSWERS = 4000, 8
_SCOUTED_STATES = 150
_SCOUTED_EVALUATIONS = 2000
_STATES_PER_TEST = 400
_FRUITLESS_TESTS = 12
_SLOWEST_BLAMED = 70
BRIEF_SCOUTING_WORK, PATIENT_SCOUTING_WORK = 2000, 30_000
STUDY_WORK, WORK_OF_A_TEST, WORK_OF_A_DRAW = 40_000, 7000, 15
_LEAST_EVALUATIONS, _EVALUATIONS_IN_A_UNIT = 8000, 1400


def require_syntax(template: Template, evidence: Evidence, tester: Tester) -> None:
    count, judge = len(template.holes), evidence.judge
    if not tester.screen.compiles(template.with_texts([hole_call(0, ())] * count)):
        trial = judge.trial(template.with_texts(["(0)"] * count), judge.pythons[0], confined=True)
        attempt = trial.attempt(tester.tests[0].item, 0)
        cause = f": {trial.describe(attempt)}" if attempt.verdict is Verdict.CE else ""
        raise ProblemError(f"{template.name}: does not compile with an expression for each ??{cause}")


class Learner:
    def __init__(
        self,
        template: Template,
        evidence: Evidence,
        tester: Tester,
        floats: bool,
        offer: Callable[[dict[str, Sort]], list[str]] | None = None,
    ) -> None:
        """`offer` chooses the terminals, from the variables at a hole."""
        self._offer = (lambda sorts: [*map(Spelling, offer(sorts))]) if offer else spellings
        self.template, self.evidence, self._tester, self._work = template, evidence, tester, tester.work
        self._conditions = [hole.place.is_condition for hole in template.holes]
        self.holes = [
            HoleConstraints(ValueProber(template.numbers, each, floats), has_floats=floats)
            for each in self._conditions
        ]
        self._usual_seconds = self._usual_work = 0.0
        """Of the slowest run on a small test while scouting. The seconds only cut off a runaway."""
        self._learned: set[Test] = set()
        self._witnesses: Table = {}
        self._scout()

    def _instrument(self, terminals: Iterable[Sequence[str]]) -> None:
        calls = [hole_call(number, texts, self.template.original) for number, texts in enumerate(terminals)]
        self._probe = Probe(self._tester.screen, self.template.with_texts(calls))

    def _scout(self) -> None:
        """Settles each hole's terminals: first which variables exist there, then what they offer."""
        names = self.template.names
        self._instrument([sort_calls(names)] * len(self.holes))
        offers = [self._offer(usual_sorts(names, states)) for states in self._wander()]
        self._instrument([each.text for each in offered] for offered in offers)
        for constraints, offered, states in zip(self.holes, offers, self._wander(), strict=True):
            constraints.offered = mostly_numeric(offered, states)
            kept = [offered.index(each) for each in constraints.offered]
            constraints.scouted = [(hole, tuple(values[at] for at in kept)) for hole, values in states]
        self._instrument([each.text for each in constraints.offered] for constraints in self.holes)

    def _wander(self) -> list[list[State]]:
        found: list[dict[State, None]] = [{} for _ in self.holes]
        rng = random.Random(self.evidence.judge.inputs.seed)
        scattered = [(0, 2) if is_condition else (1, 29) for is_condition in self._conditions]
        tests = self._tester.quick
        brief, patient = self._work.budget(BRIEF_SCOUTING_WORK), self._work.budget(PATIENT_SCOUTING_WORK)
        for number, test in enumerate(tests[:2] + rng.sample(tests[2:], len(tests[2:]))):
            for defaults in (scattered, [0] * len(found), [1] * len(found))[: 3 if number < 4 else 1]:
                seconds, before = min(self._tester.seconds, 1 + 2 * self._usual_seconds), self._work.done
                trace = self._traced(test, seconds, Plan({}, defaults, _SCOUTED_EVALUATIONS))
                if trace.outcome.seconds < math.inf:
                    self._usual_seconds = max(self._usual_seconds, trace.outcome.seconds)
                if not trace.outcome.crashed:
                    self._usual_work = max(self._usual_work, self._work.done - before)
                for hole, states in enumerate(found):
                    met = [state for state in trace.values if state[0] == hole]
                    share = max(4, _SCOUTED_STATES // len(tests))
                    states.update(dict.fromkeys(met[:1] + rng.sample(met, min(len(met), share))))
            if (brief if all(found) else patient).is_spent:
                break
        return [list(states)[:_SCOUTED_STATES] for states in found]

    @property
    def certain_rows(self) -> int:
        return sum(len(constraints.certain) for constraints in self.holes)

    @property
    def has_guesses(self) -> bool:
        """Whether guesses add much to what is certain."""
        return any(
            len(constraints.certain) < min(FEW_ROWS, len(constraints.guessed | constraints.certain))
            for constraints in self.holes
        )

    def reaches_a_new_hole(self, test: Test) -> bool:
        if all(constraints.scouted for constraints in self.holes):
            return False
        met = [state for value in (0, 1) for state in self._run(test, {}, value).values]
        return any(not self.holes[hole].scouted for hole, _ in met)

    def study(self, work: float = STUDY_WORK) -> Iterator[None]:
        """Learns from the smallest tests, where values are least entangled. It yields after each."""
        fruitless = 0
        for test in self._small_tests():
            count, before = self.certain_rows + len(self._witnesses), self._work.done
            self.learn(test)
            work -= self._work.done - before
            yield None
            fruitless = 0 if self.certain_rows + len(self._witnesses) > count else fruitless + 1
            fewest = min((len(each.certain) for each in self.holes if each.scouted), default=ENOUGH_ROWS)
            is_stuck = fruitless > _FRUITLESS_TESTS * (4 if self._witnesses else 1)
            if work <= 0 or fewest >= ENOUGH_ROWS or is_stuck:
                return

    @property
    def has_weak_rows(self) -> bool:
        """Many rows with few different answers. Each says little, and many a long formula fits them."""
        known = self.holes[0].certain
        return len(self.holes) == 1 and len(known) >= ENOUGH_ROWS and len({*known.values()}) <= _FEW_ANSWERS

    def study_widely(self) -> Iterator[None]:
        """Learns from the large tests too, where one run can tell of many states."""
        for test in self._work.budget(STUDY_WORK / 2).over(self.evidence.judged):
            if self.certain_rows >= _ENOUGH_WEAK_ROWS:
                return
            self._learn_by_blame(test, _ENOUGH_WEAK_ROWS)
            yield None

    def _small_tests(self) -> Iterator[Test]:
        evidence, inputs = self.evidence, self.evidence.judge.inputs
        tests = sorted(self._tester.quick, key=lambda test: len(test.text))
        yield from (test for test in tests if len(test.item.cases) == 1)
        cases = inputs.cases.every_case
        if not 0 < len(cases) <= ENOUGH_ROWS and inputs.cases.has_cases:
            with evidence.cut_off() as deadline:
                cases = inputs.draw(inputs.seed, ENOUGH_ROWS, deadline.ends)
        for case in cases:
            self._work.add(WORK_OF_A_DRAW)
            yield evidence.quickly_answered(inputs.build([case]))
        yield from tests

    def _traced(self, test: Test, seconds: float, plan: Plan) -> Trace:
        """How far a run had come when the clock cut it off is a matter of luck, so that shows nothing."""
        self._work.add(self._tester.pace.work_on(test))
        trace = self._probe.run(test.text, seconds, plan)
        return trace if trace.outcome.seconds < math.inf else Trace(trace.outcome, [], [], {})

    def _run(self, test: Test, table: Table, default: Number) -> Trace:
        most = _LEAST_EVALUATIONS + int(_EVALUATIONS_IN_A_UNIT * self._usual_work) + 10 * len(test.text)
        return self._traced(
            test, 0.06 + 40 * self._usual_seconds, Plan(table, [default] * len(self.holes), most)
        )

    def _passes(self, test: Test, trace: Trace) -> bool:
        return self._tester.accepts(test, trace.outcome)

    def learn(self, test: Test) -> None:
        """Adds the rows that this test gives, as far as its budget allows."""
        if test in self._learned:
            return
        self._learned.add(test)
        budget = self._work.budget(max(WORK_OF_A_TEST, 20 * self._usual_work))
        if self.template.original:
            self._copy_original(test)
        elif len(self.holes) == 1 and self._learn_by_blame(test, _STATES_PER_TEST):
            return
        for default in (0, 1):

            def run(table: Table, default: int = default) -> Trace:
                budget.require()
                return self._run(test, table, default)

            try:
                steering = Steering(
                    test.expected,
                    run,
                    lambda trace: self._passes(test, trace),
                    self._conditions,
                    self._witnesses,
                )
                if (witness := steering.witness()) is not None:
                    return self._survey(test, witness, run)
            except OutOfWorkError:
                self._learned.remove(test)  # what other tests teach may make this one quick
                return

    def _copy_original(self, test: Test) -> None:
        """Its own values work, whatever others may."""
        known, values = self.holes[0], self._run(test, {}, 0).values
        for state, value in random.Random(0).sample(list(values.items()), min(len(values), _STATES_PER_TEST)):
            if value is not None and state not in known.guessed and len(values) > _STATES_PER_TEST:
                known.note(state, value, truth_of(value) if self._conditions[0] else only(value), False)

    def _learn_by_blame(self, test: Test, most_states: int) -> bool:
        run = partial(self._run, test)
        if self._usual_work > _SLOWEST_BLAMED or len(run({}, 1).values) < 4:
            return False
        blame = Blame(test.expected, bool(self.evidence.judge.driver.kept), run)
        if not (found := blame.witness(most_states)) or not self._passes(test, run(*found)):
            return False
        (witness, default), constraints = found, self.holes[0]
        for state, value in witness.items():

            def accepts(other: Number, state: State = state) -> bool:
                answer = blame.allows(state, other)
                return (
                    self._passes(test, run(witness | {state: other}, default)) if answer is None else answer
                )

            if state not in constraints.certain:
                constraints.note(state, value, constraints.prober.survey(value, accepts))
                self._witnesses[state] = value
        return True

    def _survey(self, test: Test, witness: Table, run: Run) -> None:
        states = list(witness)
        if len(states) > _STATES_PER_TEST:
            return
        independent = set(states) if len(states) == 1 else self._independent(witness, run)
        for state in states:
            constraints, value = self.holes[state[0]], witness[state]
            is_certain = state in independent
            known = constraints.certain.get(state)
            if (
                (known and not is_certain)
                or known == only(value)
                or (state in constraints.guessed and not is_certain)
            ):
                continue

            def accepts(other: Number, state: State = state) -> bool:
                nonlocal is_certain
                trace = run(witness | {state: other})
                is_certain &= trace.values.keys() <= witness.keys()  # else the hole steers into the unknown
                return self._passes(test, trace)

            allowed = constraints.prober.survey(value, accepts)
            if known and is_certain and value not in known and (old := self._witnesses[state]) not in allowed:
                is_plain = known == only(old) and allowed == only(value)
                constraints.conflict = (state, old, value) if is_plain else constraints.conflict
            if not known or (is_certain and allowed.looseness < known.looseness):
                constraints.note(state, value, allowed, is_certain)
                self._witnesses[state] = value

    def _independent(self, witness: Table, run: Run) -> set[State]:
        """The states that change words of the output which no other state does."""
        usual = words(run(witness).outcome.stdout)
        reach: dict[State, set[int]] = {}
        for state, value in witness.items():
            for other in nudges(value, self._conditions[state[0]]):
                outcome = run(witness | {state: other}).outcome
                if not outcome.crashed and (changed := words(outcome.stdout)) != usual:
                    reach[state] = _changed_words(usual, changed)
                    break
            else:
                return set()  # another state's value may be masking this one, and making up for it
        claims = Counter(at for changes in reach.values() for at in changes)
        return {state for state, changes in reach.items() if all(claims[at] == 1 for at in changes)}


def _changed_words(usual: list[bytes], changed: list[bytes]) -> set[int]:
    if len(usual) == len(changed):
        return {at for at, (one, other) in enumerate(zip(usual, changed, strict=True)) if one != other}
    start = shared_start(usual, changed)
    # Where words repeat, an insertion or removal could have been anywhere among them.
    end = len(usual) - shared_start(usual[::-1], changed[::-1])
    return set(range(min(start, end), max(start, end)))
