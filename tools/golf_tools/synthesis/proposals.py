"""Shorter numbers for `golf shrink`: sub-expressions, lookup tables and chains of conditions.

The program as it stands supplies one value that works in each state. Trying others shows which values
matter, and the search looks for something shorter that has them. Proposals are screened, never trusted.
"""

import ast
import contextlib
import math
import random
import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..syntax.expression_printer import Version
from ..syntax.literals import UnprintableError
from ..syntax.printer import to_source
from ..syntax.trees import Edit, apply, walk
from ..testing.screen import Outcome, Screen
from .allowed import FALSY, TRUTHY, Allowed, Number, only
from .bank import Grammar
from .groups import Expression
from .operators import Kind
from .probe import Probe, State, Trace, hole_call
from .prober import Surveyor
from .search import Search
from .sites import Site, sites
from .terminals import Shape, Spelling, columns, shape_calls, spellings, steady_shapes, values_in
from .threads import OutOfTimeError, Workers

DEPTHS = (5, 6, 7, 8)
"""Every site is searched to one length before any is searched to the next."""
_ROWS = 24
_FEWEST_SURVEYED = 6
_MOST_VARIABLES = 10
_MOST_INPUTS = 120
_REJECTIONS = 60
_PROPOSALS_PER_SITE = 2
_MEMORY = 256 << 20
_SLOWEST_RUN = 2.0


@dataclass
class Memory:
    """What calls share, so that each goes on where the last stopped, though the program has changed."""

    depths: dict[tuple[str, str], int] = field(default_factory=dict)
    is_finished: bool = False
    """The last call searched every site to the greatest depth."""
    studies: list["_Study"] = field(default_factory=list)
    """Of the last tree. They hold only while it stays the same."""


def propose(
    tree: ast.Module,
    version: Version,
    screen: Screen,
    inputs: Sequence[bytes],
    deadline: float,
    memory: Memory | None = None,
    *,
    seed: int = 0,
    threads: int | None = None,
) -> Iterator[Edit]:
    """Edits of `tree` that make it shorter and leave its output on `inputs` alone.

    `deadline` is on the clock of time.monotonic. After taking an edit, call again with the new tree and
    the same `memory`. Put inputs that have refuted a program first.
    """
    memory = memory or Memory()
    memory.is_finished = False
    with contextlib.suppress(OutOfTimeError):
        program = _Program(tree, version, screen, inputs, Workers(deadline, threads), seed)
        if memory.studies and (last := memory.studies[0].program).tree is tree and last.screen is screen:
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
        memory.is_finished = True


class _Program:
    def __init__(
        self,
        tree: ast.Module,
        version: Version,
        screen: Screen,
        inputs: Sequence[bytes],
        workers: Workers,
        seed: int,
    ) -> None:
        self.tree, self.version, self.screen, self.workers, self.seed = tree, version, screen, workers, seed
        self.source = self.spell(tree)
        self.inputs = list(dict.fromkeys(inputs))[:_MOST_INPUTS]
        self._outcomes: dict[bytes, Outcome] = {}
        nodes = walk(tree)
        names = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        self.names = list(dict.fromkeys(names + [node.arg for node in nodes if isinstance(node, ast.arg)]))
        constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
        self.steps = [value for value in constants if isinstance(value, int)]
        self.steps += [len(value) for value in constants if isinstance(value, str | bytes)]

    def spell(self, tree: ast.Module) -> bytes:
        return to_source(tree, self.version).encode("utf-8", "surrogatepass")

    def outcome(self, text: bytes) -> Outcome:
        self.workers.check_time()
        if text not in self._outcomes:
            self._outcomes[text] = self.screen.run(self.source, text, _SLOWEST_RUN)
        return self._outcomes[text]

    def usable_inputs(self) -> Iterator[bytes]:
        return (text for text in self.inputs if self.outcome(text).seconds < math.inf)

    def allowance(self, text: bytes, factor: int) -> float:
        return factor * self.outcome(text).seconds + 0.02

    def agrees(self, text: bytes, outcome: Outcome) -> bool:
        usual = self.outcome(text)
        is_sound = outcome.seconds < math.inf and outcome.crashed <= usual.crashed
        return is_sound and outcome.stdout.split() == usual.stdout.split()

    def refuter(self, source: bytes) -> bytes | None:
        for text in self.usable_inputs():
            if not self.agrees(text, self.screen.run(source, text, self.allowance(text, 4))):
                self.inputs.remove(text)
                self.inputs.insert(0, text)
                return text
        return None


class _Study:
    """What is known of one site."""

    def __init__(self, program: _Program, site: Site) -> None:
        self.program, self.site = program, site
        self.is_hopeless = self._is_prepared = False
        self._offered: list[Spelling] = []
        self._rows: dict[State, Allowed] = {}
        self._pinned: list[int] = []
        self._surveyor = Surveyor(program.steps, site.place.is_condition)
        self._can_survey = True
        self._has_floats = False

    def edits(self, shortest: int, longest: int) -> Iterator[Edit]:
        if not (self._is_prepared or self._prepare()):
            self.is_hopeless = True
            return
        rejections = proposals = 0
        search = self._search()
        length = shortest
        while length <= min(longest, self.site.cost - 1):
            for expression in search.of_length(length):
                if len(expression.text) >= self.site.cost:
                    continue
                edit = self.site.edit(_parse(expression.text))
                source = self.program.spell(apply(self.program.tree, edit))
                if len(source) >= len(self.program.source):
                    continue
                if (text := self.program.refuter(source)) is None:
                    yield edit
                    proposals += 1
                else:
                    rejections += 1
                if proposals >= _PROPOSALS_PER_SITE or rejections >= _REJECTIONS:
                    return
                if text is not None and self._learn(text, expression):
                    search = self._search()
                    break
            else:
                length += 1

    def _search(self) -> Search:
        terminals = columns(self._offered, list(self._rows))
        floats = self._has_floats or any(terminal.kind is Kind.FLOAT for terminal in terminals)
        return Search(
            Grammar(terminals, floats=floats),
            list(self._rows.values()),
            self.program.workers,
            self._surveyor.kinds,
            self.site.place,
            seed=self.program.seed,
            memory=_MEMORY,
            pinned=self._pinned,
        )

    def _instrument(self, terminals: Sequence[str]) -> None:
        call = _parse(hole_call(0, terminals, self.site.text))
        program = self.program
        self._probe = Probe(program.screen, program.spell(apply(program.tree, self.site.edit(call))))

    def _trace(self, text: bytes, table: dict[State, Number] | None = None) -> Trace:
        return self._probe.run(text, self.program.allowance(text, 60), table)

    def _observe(self, wanted: int, seconds: float) -> dict[State, tuple[bytes, Number]]:
        """States from several inputs, each with its value. None at all if the site is not always a number."""
        found: dict[State, tuple[bytes, Number]] = {}
        rng = random.Random(self.program.seed)
        inputs = self.program.inputs
        until = time.monotonic() + seconds
        for text in inputs[:3] + rng.sample(inputs[3:], len(inputs[3:])):
            if self.program.outcome(text).seconds == math.inf:
                continue
            values = list(self._trace(text).values.items())
            for state, value in rng.sample(values, len(values)):
                if value is None:
                    return {}
                if len(found) < wanted:
                    found.setdefault(state, (text, value))
                if rng.random() < 4 / wanted and time.monotonic() < until:
                    break
            if len(found) >= wanted or (found and time.monotonic() > until):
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
        self._offered = [
            *self.site.parts,
            *(s for s in offered if len(s.text) <= reachable and s.text not in parts),
        ]
        self._instrument([spelling.text for spelling in self._offered])
        observed = self._observe(_ROWS, 0.05)
        self._has_floats = any(isinstance(value, float) for _, value in observed.values())
        until = time.monotonic() + 0.15
        for state, (text, value) in observed.items():
            if time.monotonic() > until:
                break
            self._rows[state] = self._allowed(state, text, value)
        if len(self._rows) < min(_FEWEST_SURVEYED, len(observed)):
            self._can_survey = False  # the program is too slow: ask for the values that it has
            self._rows = {state: self._allowed(state, *rest) for state, rest in observed.items()}
        self._is_prepared = bool(self._rows)
        return self._is_prepared

    def _allowed(self, state: State, text: bytes, witness: Number) -> Allowed:
        if self._can_survey and self.program.outcome(text).seconds < 0.01:
            return self._surveyor.survey(
                witness, lambda value: self.program.agrees(text, self._trace(text, {state: value}).outcome)
            )
        return (TRUTHY if witness else FALSY) if self.site.place.is_condition else only(witness)

    def _learn(self, text: bytes, expression: Expression) -> bool:
        """Looks, among the states of an input that refuted the expression, for one that says why."""
        met = {state: value for state, value in self._trace(text).values.items() if value is not None}
        states = list(met)
        if not states:
            return False
        values, errors = values_in(expression, self._offered, states)
        guesses = dict(zip(states, values.tolist(), strict=True))
        if errors.any():
            state = states[int(errors.argmax())]
            return self._pin(state, self._allowed(state, text, met[state]))
        same = (lambda a, b: bool(a) == bool(b)) if self.site.place.is_condition else (lambda a, b: a == b)
        suspects = [state for state in states if not same(guesses[state], met[state])]
        while len(suspects) > 1:
            half = suspects[: len(suspects) // 2]
            is_harmless = self.program.agrees(text, self._trace(text, {s: guesses[s] for s in half}).outcome)
            suspects = suspects[len(half) :] if is_harmless else half
        for state in suspects:
            if guesses[state] not in (allowed := self._allowed(state, text, met[state])):
                return self._pin(state, allowed)
        return False

    def _pin(self, state: State, allowed: Allowed) -> bool:
        if self._rows.get(state) == allowed:
            return False
        self._rows[state] = allowed
        self._pinned.append(list(self._rows).index(state))
        return True


def _parse(text: str) -> ast.expr:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about `1or`
        return ast.parse(text, mode="eval").body
