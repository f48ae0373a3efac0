"""The searches that take turns at a template. Each gives texts for all of its holes, shortest first."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence

from golf_harness.running.deadline import Deadline
from golf_harness.running.probe import Plan, Probe, hole_call

from ..sources.program import Program
from ..sources.source import Context, Wishes
from ..sources.values import Values
from ..syntax.precedence import Binding
from ..synthesis.kernel.bank import MEMORY
from ..synthesis.solver import HoleSolver
from ..synthesis.threads import Threads
from ..synthesis.values import Bank, Term, recorded
from ..trials.scenes import LONGEST_VALUE, TELLING_ROWS
from ..trials.tester import Tester
from .learning import Learner
from .template import Template

LONGEST = 40
_MOST_EFFORT, _BATCH = 10, 200
Texts = tuple[str, ...]


class Route:
    steps: Iterator[Texts | None]
    """None where another route may take a turn."""
    share = 1.0
    """Of the time, beside the others."""
    seconds = 0.0
    next_step = 0.0
    """Estimated seconds. A whole length may be one step, which no other route can cut in on."""
    total = 0
    """The least length that it may yet give."""


class Formulas(Route):
    """Arithmetic that fits what the learner knows: the certain rows alone, or the guessed ones too."""

    def __init__(self, learner: Learner, threads: Threads, guessing: bool, exhausted: Sequence[int]) -> None:
        judge = learner.evidence.judge
        memory = MEMORY // len(learner.holes) // (1 + learner.has_guesses)
        python2 = judge.pythons[0].language < (3, 0)
        self.holes = [
            HoleSolver(known, hole.place, threads, judge.inputs.seed, memory, guessing, python2, done + 1)
            for known, hole, done in zip(learner.holes, learner.template.holes, exhausted, strict=True)
        ]
        self.shortest = [done + 1 for done in exhausted]
        """For each hole, the least length not ruled out."""
        self.total = sum(self.shortest)
        self.steps = self._steps()

    def _steps(self) -> Iterator[Texts | None]:
        while self.total <= LONGEST * len(self.holes):
            for at, hole in enumerate(self.holes):
                while next(hole.of_length(self.shortest[at]), None) is None:
                    self.shortest[at] += 1
                    self.total = max(self.total, sum(self.shortest))
                    yield None
            slack = self.total - sum(self.shortest)
            for extra in itertools.combinations_with_replacement(range(len(self.holes)), slack):
                yield from self._product([least + extra.count(at) for at, least in enumerate(self.shortest)])
            self.total += 1
            yield None

    def _product(self, lengths: Sequence[int], chosen: Texts = ()) -> Iterator[Texts]:
        at = len(chosen)
        if at == len(lengths):
            yield chosen
            return
        for expression in self.holes[at].of_length(lengths[at]):
            is_empty = True
            for texts in self._product(lengths, (*chosen, expression.text)):
                is_empty = False
                yield texts
                if not self.holes[at].fits(expression):
                    break
            if is_empty:
                return

    @property
    def exhausted(self) -> int:
        """The total length up to which everything was tried."""
        gaps = [hole.tally.exhausted for hole in self.holes if hole.tally.exhausted < hole.tally.length - 1]
        return min([self.total - 1, *gaps])


class AnyValues(Route):
    """Calls, indices, slices and the like, over whatever the variables hold. Running them decides."""

    def __init__(
        self, template: Template, tester: Tester, deadline: Deadline, room: Callable[[], float]
    ) -> None:
        self._template, self._tester, self._deadline, self._room = template, tester, deadline, room
        self.effort = self.tried = 0
        self._banks = [self._bank(states) for states in self._states()]
        like_the_original = self._like(template.original) if template.original else ()
        self.steps = self._passing(itertools.chain(like_the_original, self._enumerated()))

    def from_parts_of(self, working: str) -> Iterator[Texts | None]:
        """For the one hole, from an expression that works there."""
        return self._passing(self._like(working))

    def _states(self) -> list[list[tuple[str | None, ...]]]:
        template, tester = self._template, self._tester
        calls = [hole_call(at, template.names, template.original) for at in range(len(template.holes))]
        probe = Probe(tester.screen, template.with_texts(calls))
        found: list[dict[tuple[str | None, ...], None]] = [{} for _ in calls]
        tests = random.Random(0).sample(tester.others, len(tester.others))
        for test in self._deadline.within(0.1).over(tests[: 3 * TELLING_ROWS]):
            visits = dict.fromkeys(range(len(calls)), ())
            plan = Plan({}, [1] * len(calls), 2000, 3 * TELLING_ROWS, LONGEST_VALUE, visits)
            for (hole, state), _ in probe.run(test.text, min(1, tester.seconds), plan).rows:
                found[hole][state] = None
        return [random.Random(0).sample(list(states), min(len(states), TELLING_ROWS)) for states in found]

    def _bank(self, states: list[tuple[str | None, ...]]) -> Bank:
        template, rows = self._template, max(1, len(states))
        columns = [*zip(template.names, zip(*states, strict=True), strict=False)]
        literals = dict.fromkeys([*template.strings, *map(str, template.numbers)])
        variables = [
            term for name, column in columns if (term := recorded(name.encode(), Binding.ATOM, column))
        ]
        constants = [
            term for text in literals if (term := recorded(text.encode(), Binding.ATOM, [text] * rows))
        ]
        if all(term.family == "n" for term in variables):
            self.share = 0.05  # few calls take only numbers
        leaves = [(1, term) for term in variables] + [(2, term) for term in constants]
        return Bank(leaves, rows, self._tester.python.language)

    def _enumerated(self) -> Iterator[Texts | None]:
        floors, count = [hole.place.floor for hole in self._template.holes], len(self._banks)
        terms: list[list[list[Term]]] = [[[]] for _ in self._banks]
        for self.effort in range(1, _MOST_EFFORT + 1):
            for at, bank in enumerate(self._banks):
                terms[at].append([])
                for term in bank.of_effort(self.effort, int(min(LONGEST, self._room()))):
                    terms[at][-1] += [term] if term else []
                    yield (term.within(floors[0]).decode(),) if term and count == 1 else None
            for efforts in itertools.product(range(1, self.effort + 1), repeat=count) if count > 1 else ():
                if sum(efforts) == self.effort + count - 1:
                    for chosen in itertools.product(
                        *(own[effort] for own, effort in zip(terms, efforts, strict=True))
                    ):
                        yield tuple(
                            term.within(floor).decode() for term, floor in zip(chosen, floors, strict=True)
                        )

    def _like(self, working: str) -> Iterator[Texts | None]:
        template, python = self._template, self._tester.python
        start = template.holes[0].start
        head, tail = template.source[:start].rstrip(), template.source[start + 2 :].lstrip()
        program = Program(template.with_texts([f"({working})"]), python.language)
        inside = [
            part
            for part in program.parts
            if start <= part.start and part.end <= len(program.text) - len(tail)
        ]
        context = Context(Wishes(python.language), self._tester, self._deadline, random.Random(0))
        for variant in Values(context).of_parts(program, inside) if program.tree else ():
            if variant and variant[1].startswith(head) and variant[1].endswith(tail):
                text = variant[1][len(head) : len(variant[1]) - len(tail)].strip().decode()
                yield from ((each,) for each in (text, text.removeprefix("(").removesuffix(")")))
            yield None

    def _passing(self, fillings: Iterator[Texts | None]) -> Iterator[Texts | None]:
        """Sifted in batches, which is far quicker than one by one."""
        while some := list(self._deadline.within(0.02).over(itertools.islice(fillings, _BATCH))):
            short = (texts for texts in some if texts and sum(map(len, texts)) <= self._room())
            sources = {self._template.with_texts(texts): texts for texts in short}
            self.tried += len(sources)
            yield from (
                sources[each] for each in sorted(self._tester.sift([*sources], len(sources), 0.002), key=len)
            )
            yield None
