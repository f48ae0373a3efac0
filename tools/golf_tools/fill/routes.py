"""The searches that take turns at a template. Each gives texts for all of its holes, shortest first."""

import itertools
import keyword
import math
import random
from collections.abc import Callable, Generator, Iterator, Sequence

from golf_harness.running.probe import Plan, Probe, hole_call

from ..sources.source import Context, Settings
from ..sources.values import Values
from ..syntax.precedence import Binding
from ..synthesis.kernel.bank import MEMORY
from ..synthesis.kernel.operators import BINDINGS
from ..synthesis.solver import HoleSolver
from ..synthesis.threads import Threads
from ..synthesis.values import Term, TermBank, recorded
from ..trials.evidence import Test
from ..trials.recordings import LONGEST_VALUE, TELLING_ROWS
from ..trials.tester import Tester
from .learning import Learner
from .template import Template

LONGEST = 40
LONGEST_RUN_BLINDLY, ALWAYS_RUN_BLINDLY, ALWAYS_SEARCHED = 3, 2, 3
"""For each hole. A search never ends before these lengths, even if endless loops use up its patience."""
PATIENCE = 10_000
"""After a find, the search for something shorter goes on for so much work, or a quarter of all so far."""
_MOST_EFFORT, _BATCH, _BATCH_WORK, _RECORDING_WORK = 10, 200, 130, 700
_FRUITLESS_LEARNING_WORK, _FRUITLESS_LEARNING_SHARE = 3000, 0.12
_MOST_BLIND_FILLINGS = 20_000
Texts = tuple[str, ...]


class Route:
    """The scheduler gives these their turns, as it does the sources of `shrink`."""

    def __init__(self, steps: Iterator[Texts | None], share: float = 1, *, is_owed: bool = False) -> None:
        self.steps = steps
        """None where another route may take a turn."""
        self.share = share
        self.total = 0
        """The least length that it may yet give."""
        self.is_owed = is_owed
        """The search must not end before this has had its say."""
        self.patience: float = PATIENCE
        """After a find of its own."""

    def learn(self, source: bytes, test: Test) -> None:
        """One of its fillings has failed this test."""


class Blind(Route):
    """Every very short expression. Running them needs nothing learnt, which may be wrong."""

    def __init__(self, template: Template) -> None:
        super().__init__(self._steps(template), 0.3, is_owed=True)
        self.exhausted = 0

    def _steps(self, template: Template) -> Iterator[Texts | None]:
        names = [name for name in template.names if not keyword.iskeyword(name)]
        atoms = [*names, *map(str, range(10**LONGEST_RUN_BLINDLY)), "[]", "()", "''"]
        letters = [atom for atom in atoms if len(atom) == 1]
        texts = [(Binding.ATOM, atom) for atom in atoms]
        texts += [
            (Binding.UNARY, sign + atom)
            for sign in ("-", "~", "-~", "~-")
            for atom in atoms
            if atom[0].isalnum()
        ]
        texts += [
            (BINDINGS[symbol], left + symbol + right)
            for symbol, left, right in itertools.product("+-*%&|^<>", letters, letters)
            if not (left + right).isdigit()
        ]
        count = len(template.holes)
        for self.total in range(count, LONGEST_RUN_BLINDLY + count):
            self.is_owed = self.total < ALWAYS_RUN_BLINDLY + count
            for lengths in itertools.product(range(1, LONGEST_RUN_BLINDLY + 1), repeat=count):
                choices = [
                    [text for binding, text in texts if len(text) == length and binding >= hole.place.floor]
                    for length, hole in zip(lengths, template.holes, strict=True)
                ]
                if sum(lengths) == self.total:
                    if math.prod(map(len, choices)) > _MOST_BLIND_FILLINGS / count**4:
                        return
                    yield from itertools.product(*choices)
            self.exhausted = self.total


def _has_any(expressions: Iterator[object]) -> Generator[None, None, bool]:
    for expression in expressions:
        if expression:
            return True
        yield None
    return False


class Formulas(Route):
    """Arithmetic that fits what the learner knows: the certain rows alone, or the guessed ones too."""

    def __init__(
        self,
        learner: Learner,
        tester: Tester,
        threads: Threads,
        room: Callable[[], float],
        guessing: bool,
        exhausted: Sequence[int],
    ) -> None:
        super().__init__(self._until_hopeless(), is_owed=not guessing)
        self._learner, self._tester, self._room = learner, tester, room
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
        # Where the rows are weak, a find may be a long stroke of luck.
        self._owed_length = LONGEST if learner.has_weak_rows else ALWAYS_SEARCHED * len(self.holes)
        self._fruitless_work = 0.0

    def learn(self, source: bytes, test: Test) -> None:
        """Tests that yield nothing certain get only a small share of the work."""
        learner, work = self._learner, self._tester.work
        before, known = work.done, learner.certain_rows
        if (
            test.allowed == math.inf
            and self._fruitless_work < _FRUITLESS_LEARNING_WORK + _FRUITLESS_LEARNING_SHARE * before
        ):
            learner.learn(self._tester.narrowed(source, test))
            self._fruitless_work += work.done - before if learner.certain_rows == known else 0

    def _until_hopeless(self) -> Iterator[Texts | None]:
        for texts in self._steps():
            self.is_owed &= self.total <= self._owed_length
            if len(self.holes) == 1:
                self.holes[0].longest = min(LONGEST, self._room())
            yield texts
            if any(known.conflict for known in self._learner.holes):
                return

    def _steps(self) -> Iterator[Texts | None]:
        while self.total <= LONGEST * len(self.holes):
            for at, hole in enumerate(self.holes):
                while not (yield from _has_any(hole.of_length(self.shortest[at]))):
                    self.shortest[at] += 1
                    self.total = max(self.total, sum(self.shortest))
                    yield None
            slack = self.total - sum(self.shortest)
            for extra in itertools.combinations_with_replacement(range(len(self.holes)), slack):
                yield from self._product([least + extra.count(at) for at, least in enumerate(self.shortest)])
            self.total += 1
            yield None

    def _product(self, lengths: Sequence[int], chosen: Texts = ()) -> Iterator[Texts | None]:
        at = len(chosen)
        if at == len(lengths):
            yield chosen
            return
        for expression in self.holes[at].of_length(lengths[at]):
            if not expression:
                yield None
                continue
            is_empty = True
            for texts in self._product(lengths, (*chosen, expression.text)):
                is_empty &= texts is None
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

    def __init__(self, template: Template, tester: Tester, room: Callable[[], float]) -> None:
        like_the_original = self._like(template.original) if template.original else ()
        super().__init__(self._passing(itertools.chain(like_the_original, self._enumerated())))
        self._template, self._tester, self._room = template, tester, room
        self.effort = self.tried = 0
        self._banks = [self._bank(states) for states in self._states()]

    def from_parts_of(self, working: str) -> Iterator[Texts | None]:
        """For the one hole, from an expression that works there."""
        return self._passing(self._like(working))

    def _states(self) -> list[list[tuple[str | None, ...]]]:
        template, tester = self._template, self._tester
        calls = [hole_call(at, template.names, template.original) for at in range(len(template.holes))]
        probe = Probe(tester.screen, template.with_texts(calls))
        found: list[dict[tuple[str | None, ...], None]] = [{} for _ in calls]
        tests = random.Random(0).sample(tester.tests, len(tester.tests))
        for test in tester.work.budget(_RECORDING_WORK).over(tests[: 3 * TELLING_ROWS]):
            visits = dict.fromkeys(range(len(calls)), ())
            plan = Plan({}, [1] * len(calls), 2000, 3 * TELLING_ROWS, LONGEST_VALUE, visits)
            for (hole, state), _ in probe.run(test.text, min(1, tester.seconds), plan).rows:
                found[hole][state] = None
        return [random.Random(0).sample(list(states), min(len(states), TELLING_ROWS)) for states in found]

    def _bank(self, states: list[tuple[str | None, ...]]) -> TermBank:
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
        return TermBank(leaves, rows, self._tester.python.language, self._tester.work)

    def _enumerated(self) -> Iterator[Texts | None]:
        floors, count = [hole.place.floor for hole in self._template.holes], len(self._banks)
        terms: list[list[list[Term]]] = [[[]] for _ in self._banks]
        for self.effort in range(1, _MOST_EFFORT + 1):
            for at, bank in enumerate(self._banks):
                terms[at].append([])
                for term in bank.of_effort(self.effort, int(min(LONGEST, self._room()))):
                    if term:
                        terms[at][-1].append(term)
                    yield (term.within(floors[0]).decode(),) if term and count == 1 else None
            if count <= 1:
                continue
            for efforts in itertools.product(range(1, self.effort + 1), repeat=count):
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
        context = Context(Settings(python.language), self._tester, random.Random(0))
        program = context.view(template.with_texts([f"({working})"]))
        if not program.tree:
            return
        inside = [
            part
            for part in program.parts
            if start <= part.start and part.end <= len(program.text) - len(tail)
        ]
        for variant in Values(context).of_parts(program, inside):
            if variant and variant[1].startswith(head) and variant[1].endswith(tail):
                text = variant[1][len(head) : len(variant[1]) - len(tail)].strip().decode()
                yield from ((each,) for each in (text, text.removeprefix("(").removesuffix(")")))
            yield None

    def _passing(self, fillings: Iterator[Texts | None]) -> Iterator[Texts | None]:
        """Sifted in batches, which is far quicker than one by one."""
        while some := list(self._tester.work.budget(_BATCH_WORK).over(itertools.islice(fillings, _BATCH))):
            short = (texts for texts in some if texts and sum(map(len, texts)) <= self._room())
            sources = {self._template.with_texts(texts): texts for texts in short}
            self.tried += len(sources)
            yield from (
                sources[each] for each in sorted(self._tester.sift([*sources], len(sources)), key=len)
            )
            yield None
