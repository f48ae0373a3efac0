"""The inputs of one check. Each is made once, and serves every candidate."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ..errors import ProblemError
from ..problem.cases import Cases
from ..problem.files import shown
from ..problem.folder import Problem
from ..problem.input import Input, as_text
from . import drawing

ROUND_SIZES = (60, 440, 1000)
"""Cases drawn in each round. The first is small, so that a common fault shows at once."""
ROUND_SIZES_WHEN_EXHAUSTIVE = (100, 600)
LONE_CASES = 24
LAYOUT_SAMPLES = 4


class Inputs:
    def __init__(self, problem: Problem, cases: Cases, seed: int, cache: Callable[[], Path]) -> None:
        self.cases = cases
        self.seed = seed
        found = problem.samples()
        answered = [sample for sample in found if sample.answer is not None]
        self.stated = found if problem.reference or not answered else answered
        self.unanswered = len(found) - len(self.stated)
        self.samples = [Input(sample.text, origin=shown(sample.path)) for sample in self.stated]
        if not (found or cases.has_cases or cases.stress):
            raise ProblemError(
                f"{problem.root}: no inputs at all; "
                "add samples/NAME.in, or a strategy or every_case() in cases.py"
            )
        if problem.reference:
            drawing.favour_constants_of(problem.reference)
        elif cases.has_cases or cases.stress:
            raise cases.error(
                f"its inputs need answers, and there is no {shown(problem.root / 'reference.py')}"
            )
        self._cache = cache
        self._rounds: dict[int, list[Input]] = {}
        self._drawn_by: dict[str, tuple[int, int]] = {}

    def encode(self, text: str) -> bytes:
        try:
            return text.encode("utf-8", "surrogateescape")
        except UnicodeEncodeError:
            raise self.cases.error(f"the input {text!r:.60} cannot be written as UTF-8") from None

    def respelled(self, plain: Input) -> list[Input]:
        if not self.cases.has("layouts") or b"\r" in plain.text:  # a sample from Windows is respelled already
            return []
        spellings = map(self.encode, self.cases.layouts(as_text(plain.text)))
        origin = f"{plain.origin}, in another layout"
        return [Input(text, plain.cases, index, plain.text, origin) for index, text in enumerate(spellings)]

    def in_layout(self, plain: Input, layout: int | None) -> Input:
        others = [] if layout is None else self.respelled(plain)
        return others[layout % len(others)] if others and layout is not None else plain

    def build(self, cases: Sequence[str], layout: int | None = None, origin: str = "a drawn input") -> Input:
        return self.in_layout(Input(self.encode(self.cases.join(cases)), tuple(cases), origin=origin), layout)

    def batches(self, cases: Sequence[str], origin: str = "a drawn input") -> list[Input]:
        step = self.cases.max_cases
        return [self.build(cases[at : at + step], None, origin) for at in range(0, len(cases), step)]

    def with_layouts(self, inputs: Iterable[Input]) -> list[Input]:
        return [spelling for plain in inputs for spelling in (plain, *self.respelled(plain))]

    @cached_property
    def sample_layouts(self) -> list[Input]:
        return [other for sample in self.samples[:LAYOUT_SAMPLES] for other in self.respelled(sample)]

    @cached_property
    def exhaustive(self) -> list[Input]:
        return self.batches(self.cases.every_case, "every_case()")

    @cached_property
    def stress(self) -> list[Input]:
        return [Input(self.encode(text), origin="stress()") for text in self.cases.stress]

    def each_case_alone(self) -> list[Input]:
        return self.with_layouts(self.build([case], None, "every_case()") for case in self.cases.every_case)

    def draw(self, seed: int, count: int) -> list[str]:
        """Cases from the strategy, else from every_case()."""
        if not self.cases.has("strategy"):
            return random.Random(seed).sample(self.cases.every_case, min(count, len(self.cases.every_case)))
        with drawing.storing_in(self._cache()):
            cases = drawing.draw(self.cases, seed, count)
        for case in cases:
            self._drawn_by.setdefault(case, (seed, count))
        return cases

    def simplify(self, case: str, fails: Callable[[str], bool], until: float) -> str:
        if case not in self._drawn_by:
            return case
        with drawing.storing_in(self._cache()):
            return drawing.simplify(self.cases, *self._drawn_by[case], case, fails, until)

    def drawn_rounds(self, repeats: int = 1) -> Iterator[list[Input]]:
        sizes = ROUND_SIZES_WHEN_EXHAUSTIVE if self.cases.has("every_case") else ROUND_SIZES
        for number, size in enumerate(sizes * repeats * self.cases.has_cases):
            if number not in self._rounds:
                rng = random.Random(f"{self.seed} {number}")
                cases = self.draw(rng.getrandbits(48), size)
                if not self.cases.has("every_case"):
                    known = {case for old in self._rounds.values() for item in old for case in item.cases}
                    cases = [case for case in cases if case not in known]
                self._rounds[number] = self.arrange(cases, rng) if cases else []
            yield self._rounds[number]

    def arrange(self, cases: list[str], rng: random.Random) -> list[Input]:
        """Whole inputs that hold all these cases, varied in count, order, repeats and layout."""
        most = self.cases.max_cases
        groups = [[case] for case in cases[: LONE_CASES if most > 1 else None]]
        fullest = cases[:1] * most
        if most > 1:
            rest = rng.sample(cases, len(cases))
            while rest:
                count = rng.randint(1, rng.choice([min(most, 4), min(most, 20)]))
                groups.append(rest[:count])
                del rest[:count]
            groups.append(fullest)
            for count in (2, 2, 3, rng.randint(2, most)):
                groups.append([rng.choice(cases)] * min(count, most))
                groups.append(rng.choices(rng.choices(cases, k=2), k=min(count + 1, most)))
            groups.append(rng.choices(self.cases.every_case or cases, k=most))
        inputs = []
        offset = rng.randrange(1000)
        for number, group in enumerate(groups):
            spellings = self.with_layouts([self.build(group)])
            # The ends of the range, where parsing goes wrong, come in every layout.
            is_extreme = number < 2 or group is fullest
            inputs += spellings if is_extreme else [spellings[(offset + number) % len(spellings)]]
        return list(dict.fromkeys(inputs))
