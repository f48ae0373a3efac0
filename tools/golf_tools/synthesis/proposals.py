"""Shorter numbers for `golf shrink`: sub-expressions, lookup tables and chains of conditions.

The program as it stands supplies one value that works in each state. Trying others shows which values
matter, and the search looks for something shorter that has them. Proposals are screened, never trusted.
"""

import ast
import contextlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

from golf_harness.running.deadline import Deadline, OutOfTimeError
from golf_harness.running.interpreters import Version
from golf_harness.running.syntax import parse_quietly

from ..syntax.literals import UnprintableError
from ..syntax.printer import to_source
from ..syntax.trees import Edit, apply, walk
from ..trials.evidence import Test
from ..trials.probe import Plan, Probe, State, Trace, hole_call
from ..trials.tester import Tester
from .allowed import Number, only, truth_of
from .constraints import HoleConstraints
from .kernel.expressions import Expression
from .prober import ValueProber
from .sites import Site, sites
from .solver import HoleSolver
from .terminals import Shape, shape_calls, spellings, steady_shapes, values_in
from .threads import Threads

DEPTHS = (5, 6, 7, 8)
"""Every site is searched to one length before any is searched to the next."""
_ROWS = 24
_FEWEST_SURVEYED = 6
_MOST_VARIABLES = 10
_REJECTIONS = 60
_PROPOSALS_PER_SITE = 2
_MEMORY = 256 << 20


@dataclass
class Memory:
    """What calls share, so that each goes on where the last stopped, though the program has changed."""

    depths: dict[tuple[str, str], int] = field(default_factory=dict)
    studies: list["_Study"] = field(default_factory=list)
    """Of the last tree. They hold only while it stays the same."""


def propose(
    tree: ast.Module,
    version: Version,
    tester: Tester,
    deadline: Deadline,
    memory: Memory | None = None,
    *,
    seed: int = 0,
) -> Iterator[Edit]:
    """Edits of `tree` that make it shorter and pass the quick tests, which `tree` must pass too.

    After taking an edit, call again with the new tree and
    the same `memory`.
    """
    memory = memory or Memory()
    with contextlib.suppress(OutOfTimeError):
        program = _Program(tree, version, tester, Threads(deadline, 1), seed)
        if memory.studies and (last := memory.studies[0].program).tree is tree and last.tester is tester:
            for study in memory.studies:
                study.program = program
        else:
            longest_first = sorted(sites(tree, version), key=lambda site: -site.cost)
            memory.studies = [_Study(program, site) for site in longest_first]
        is_first = True
        for depth in DEPTHS:
            for study in memory.studies:
                key = study.site.key
                if memory.depths.get(key, 0) < min(depth, study.site.cost - 1):
                    shortest = memory.depths.get(key, 0) + 1
                    if is_first:  # if a whole call is too short for it, it must not hold up the next too
                        memory.depths[key], is_first = depth, False
                    with contextlib.suppress(UnprintableError):
                        yield from study.edits(shortest, depth)
                    memory.depths[key] = DEPTHS[-1] if study.is_hopeless else depth


@dataclass
class _Program:
    tree: ast.Module
    version: Version
    tester: Tester
    threads: Threads
    seed: int

    def __post_init__(self) -> None:
        self.source = self.spell(self.tree)
        nodes = walk(self.tree)
        names = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        self.names = list(dict.fromkeys(names + [node.arg for node in nodes if isinstance(node, ast.arg)]))
        constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
        self.steps = [value for value in constants if isinstance(value, int)]
        self.steps += [len(value) for value in constants if isinstance(value, str | bytes)]

    def spell(self, tree: ast.Module) -> bytes:
        return to_source(tree, self.version).encode("utf-8", "surrogatepass")


class _Study:
    """What is known of one site."""

    def __init__(self, program: _Program, site: Site) -> None:
        self.program, self.site = program, site
        self.is_hopeless = self._is_prepared = False
        self._known = HoleConstraints(ValueProber(program.steps, site.place.is_condition))
        self._can_survey = True

    def edits(self, shortest: int, longest: int) -> Iterator[Edit]:
        if not (self._is_prepared or self._prepare()):
            self.is_hopeless = True
            return
        rejections = proposals = 0
        program = self.program
        solver = HoleSolver(
            self._known, self.site.place, program.threads, program.seed, _MEMORY, shortest=shortest
        )
        for length in range(shortest, min(longest, self.site.cost - 1) + 1):
            for expression in solver.of_length(length):
                if len(expression.text) >= self.site.cost:
                    continue
                edit = self.site.edit(_parse(expression.text))
                source = program.spell(apply(program.tree, edit))
                if len(source) >= len(program.source):
                    continue
                if (test := program.tester.refuter(source)) is None:
                    yield edit
                    proposals += 1
                else:
                    rejections += 1
                    self._learn(test, expression)
                if proposals >= _PROPOSALS_PER_SITE or rejections >= _REJECTIONS:
                    return

    def _instrument(self, terminals: Sequence[str]) -> None:
        call = _parse(hole_call(0, terminals, self.site.text))
        program = self.program
        self._probe = Probe(program.tester.screen, program.spell(apply(program.tree, self.site.edit(call))))

    def _trace(self, test: Test, table: dict[State, Number] | None = None) -> Trace:
        self.program.threads.check_time()
        return self._probe.run(test.text, 60 * test.seconds + 0.02, Plan(table or {}))

    def _passes(self, test: Test, table: dict[State, Number]) -> bool:
        return self.program.tester.accepts(test, self._trace(test, table).outcome)

    def _observe(self, wanted: int, seconds: float) -> dict[State, tuple[Test, Number]]:
        """States from several inputs, each with its value. None at all if the site is not always a number."""
        found: dict[State, tuple[Test, Number]] = {}
        rng = random.Random(self.program.seed)
        tests = self.program.tester.tests
        deadline = Deadline.after(seconds)
        for test in tests[:3] + rng.sample(tests[3:], len(tests[3:])):
            values = list(self._trace(test).values.items())
            for state, value in rng.sample(values, len(values)):
                if value is None:
                    return {}
                if len(found) < wanted:
                    found.setdefault(state, (test, value))
                if rng.random() < 4 / wanted and not deadline.has_passed:
                    break
            if len(found) >= wanted or (found and deadline.has_passed):
                break
        return found

    def _prepare(self) -> bool:
        names = self.program.names
        self._instrument(shape_calls(names))
        if not (scouted := self._observe(_ROWS, 0.01)):
            return False
        shapes = steady_shapes(names, list(scouted))
        used = {node.id for node in walk(self.site.node) if isinstance(node, ast.Name)}
        nearest = sorted(shapes, key=lambda name: (name not in used, shapes[name] is not Shape.NUMBER))
        offered = spellings({name: shapes[name] for name in nearest[:_MOST_VARIABLES]})
        parts = {part.text for part in self.site.parts}
        reachable = min(self.site.cost - 1, DEPTHS[-1])
        self._known.offered = [
            *self.site.parts,
            *(s for s in offered if len(s.text) <= reachable and s.text not in parts),
        ]
        self._instrument([spelling.text for spelling in self._known.offered])
        observed = self._observe(_ROWS, 0.05)
        self._known.has_floats = any(isinstance(value, float) for _, value in observed.values())
        for state, (test, value) in Deadline.after(0.15).over(observed.items()):
            self._note(state, test, value)
        if len(self._known.certain) < min(_FEWEST_SURVEYED, len(observed)):
            self._can_survey = False  # the program is too slow: ask for the values that it has
            for state, (test, value) in observed.items():
                self._note(state, test, value)
        self._is_prepared = bool(self._known.certain)
        return self._is_prepared

    def _note(self, state: State, test: Test, witness: Number) -> None:
        allowed = truth_of(witness) if self.site.place.is_condition else only(witness)
        if self._can_survey and test.seconds < 0.01:
            allowed = self._known.prober.survey(witness, lambda value: self._passes(test, {state: value}))
        self._known.note(state, witness, allowed)

    def _learn(self, test: Test, expression: Expression) -> None:
        """Looks, among the states of an input that refuted the expression, for one that says why."""
        met = {state: value for state, value in self._trace(test).values.items() if value is not None}
        states = list(met)
        if not states:
            return
        values = values_in(expression, self._known.offered, states)
        guesses = {state: value or 0 for state, value in zip(states, values, strict=True)}
        same = (lambda a, b: bool(a) == bool(b)) if self.site.place.is_condition else (lambda a, b: a == b)
        suspects = [state for state in states if not same(guesses[state], met[state])]
        if None in values:
            suspects = [states[values.index(None)]]
        while len(suspects) > 1:
            half = suspects[: len(suspects) // 2]
            is_harmless = self._passes(test, {s: guesses[s] for s in half})
            suspects = suspects[len(half) :] if is_harmless else half
        for state in suspects:
            self._note(state, test, met[state])


def _parse(text: str) -> ast.expr:
    return cast(ast.Expr, parse_quietly(text).body[0]).value
