"""The inputs of one check. Each is made once, and serves every candidate."""

import itertools
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..errors import ProblemError, abridged
from ..problem.answers import Answers
from ..problem.cases import Cases
from ..problem.files import read_saved_text, shown
from ..problem.folder import Problem
from ..problem.input import Input, as_text
from ..problem.samples import Sample, hint_at_strays
from ..problem.store import UNVOUCHED
from ..running.drivers import Driver
from ..seeking import drawing
from . import orders

ROUND_SIZES = (60, 440, 1000)
"""Cases drawn in each round. The first is small, so that a common fault shows at once."""
ROUND_SIZES_WHEN_EXHAUSTIVE = (100, 600)
LONE_CASES = 24
EXAMPLE_CALLS, EXAMPLE_BYTES = (1, 6, 23), 500_000
"""Of random_examples() in each round, or as many as give so much text."""
SHUFFLES = 24
ROUND_SECONDS = 10
"""A slow strategy gives what it can in so long."""
DRAWN_STAGE_SECONDS = 20
"""No new round of drawn inputs begins after so long. A pass says how many there were."""
LAYOUT_SAMPLES = 4


def _samples_of(problem: Problem, driver: Driver, cases: Cases) -> tuple[list[Sample], list[Path], bool]:
    """With the files that are not used, and whether this is a problem with no input."""
    files = problem.sample_files()
    if problem.config.is_quine and driver.no_input is not None:
        return [Sample(problem.root / "golf.toml", driver.no_input, b"")], [], True
    samples, unfit = driver.samples(files)
    if package := problem.package:
        samples = [replace(sample, flags=package.flags(sample.path)) for sample in samples]
    if files.lone_answers and driver.no_input is not None and not (samples or files.pairs or cases.has_cases):
        return (
            [Sample(path, driver.no_input, read_saved_text(path)) for path in files.lone_answers],
            unfit + files.unused,
            True,
        )
    return samples, unfit + files.lone_answers + files.unused, False


class Inputs:
    def __init__(
        self, problem: Problem, driver: Driver, cases: Cases, seed: int, cache: Callable[[], Path]
    ) -> None:
        self.cases = cases
        self.seed = seed
        self._problem, self.driver = problem, driver
        found, self.unused, self.has_no_input = _samples_of(problem, driver, cases)
        self.lists = [sample.listed for sample in found if sample.listed]
        self.answers = Answers()
        for listed in self.lists:
            for argument, answers in zip(listed.arguments, listed.answers, strict=True):
                self.answers.add(argument, answers)
        found = [sample for sample in found if not self._is_a_list_again(sample)]
        answered = [sample for sample in found if sample.answer is not None]
        self.stated = found if problem.reference or not answered else answered
        self.unanswered = len(found) - len(self.stated)
        self.samples = [
            # It can be taken apart only where the parts have answers.
            Input(
                each.text,
                each.cases if driver.answers_each_case or self._has_parts(each) or problem.reference else (),
                origin=shown(each.path),
                sample=each,
            )
            for each in self.stated
        ]
        self.is_empty = not (found or cases.has_cases or cases.stress or cases.has_examples)
        if not problem.reference and (cases.has_cases or cases.stress):
            raise cases.error(
                f"its inputs need answers, and there is no {shown(problem.root / 'reference.py')}"
            )
        self._cache = cache
        self._rounds: dict[int, list[Input]] = {}
        self._drawn_by: dict[str, drawing.Draw] = {}
        self._costs: dict[int, float] = {}

    def _is_a_list_again(self, sample: Sample) -> bool:
        is_listed = any(sorted(sample.cases) == sorted(listed.arguments) for listed in self.lists)
        return is_listed and not sample.listed and self.answers.joined(sample.cases) == sample.answer

    def _has_parts(self, sample: Sample) -> bool:
        is_needed = self.driver.takes_arguments and not self._problem.reference and sample.answer is not None
        return bool(sample.listed) or (is_needed and self.answers.learn(sample.cases, sample.answer or b""))

    def known_answer(self, item: Input) -> bytes | None:
        """One that came with the input, or with each of its arguments."""
        if item.usual in self.answers.by_run:
            return self.answers.by_run[item.usual]
        return self.answers.joined(item.cases) if self.answers.knows(item.cases) and not item.sample else None

    def example(
        self, text: bytes, answer: bytes, origin: str = "random_examples()", *, is_kept: bool = True
    ) -> Input:
        """One that is not kept has no answer later on."""
        arguments = self.driver.deliver(text).arguments if self.driver.takes_arguments else ()
        if is_kept:
            self.answers.by_run[text] = answer
        return Input(
            text,
            tuple(arguments) if arguments and self.answers.learn(arguments, answer) else (),
            origin=origin,
        )

    def examples(self, seed: int, *, is_kept: bool = True) -> list[tuple[Input, bytes]]:
        pairs = (map(self.encode, pair) for pair in self.cases.random_examples(seed))
        return [(self.example(text, answer, is_kept=is_kept), answer) for text, answer in pairs]

    def in_order(self, order: Sequence[str]) -> Input:
        return self.build(order, None, "the arguments in another order")

    @cached_property
    def shuffled(self) -> list[Input]:
        rng = random.Random(self.seed)
        runs = (
            order
            for listed in self.lists
            for order in itertools.islice(orders.shuffles(listed, rng), SHUFFLES)
        )
        return list(dict.fromkeys(map(self.in_order, runs)))

    @property
    def short_runs(self) -> list[Input]:
        """Of arguments whose answers are known. The site need not ever give so few."""
        rng, known = random.Random(self.seed), list(self.answers.by_argument)
        groups = [[case] for case in rng.sample(known, min(len(known), 2 * LONE_CASES))]
        for at in range(LONE_CASES if known else 0):
            groups.insert(3 * at + 1, rng.sample(known, min(len(known), 2 + at % 7)))
        return [self.build(group, None, "a few of the arguments") for group in groups]

    def fresh_runs(self, rng: random.Random) -> Iterator[tuple[Input, bytes]]:
        """More of what the site makes anew for each submission, with the answers."""
        for listed in self.lists:
            for order in itertools.chain(
                *zip(orders.all_neighbours(listed, rng), orders.shuffles(listed, rng), strict=False)
            ):
                yield self.in_order(order), self.answers.joined(order)
        while self.cases.has_examples and (examples := self.examples(rng.getrandbits(31), is_kept=False)):
            yield from examples

    def require_some(self) -> None:
        """No inputs is never a pass."""
        if self.is_empty:
            problem = self._problem
            raise ProblemError(
                f"{problem.root if problem.has_folder else problem.name}: no inputs at all; "
                f"add samples/NAME.{'json' if self.driver.joins else 'in'}, or a reference with "
                "a strategy, random_case() or every_case() in cases.py"
                + "".join(f". {note}" for note in self.notes)
                + (hint_at_strays(problem.root) if problem.has_folder else "")
            )

    @property
    def notes(self) -> list[str]:
        names = ", ".join(map(shown, self.unused[:5])) + (
            f" and {len(self.unused) - 5:,} more" if len(self.unused) > 5 else ""
        )
        rule = "A sample is NAME.in, with its answer in NAME.out or NAME.ans"
        if (way := self._problem.config.input) != "stdin":
            rule = f'With input = "{way}", samples are in NAME.json'
            if self.driver.no_input is not None:
                rule += ", and the answer of a problem with no input is in NAME.out"
        return ([f"Not run: {names}. {rule}."] if self.unused else []) + self.cases.notes

    @cached_property
    def sample_count(self) -> int:
        return sum(len(self.parts_of(item)) for item in self.samples)

    def parts_of(self, whole: Input) -> list[bytes]:
        """The input of each example in a sample."""
        if whole.sample and whole.sample.listed:
            return [self.build([case]).text for case in whole.cases]
        return self.driver.parts(whole.text)

    @property
    def has_hidden_tests(self) -> bool:
        hidden = self._problem.config.hidden
        return not self.has_no_input if hidden is None else hidden

    @property
    def seconds_each(self) -> float:
        config = self._problem.config
        is_shared = config.site.shares_time and "time" not in config.written
        return config.time / max(1, len(self.samples)) if is_shared else config.time

    @cached_property
    def sample_cases(self) -> list[str]:
        """Smallest first."""
        return sorted(dict.fromkeys(case for sample in self.samples for case in sample.cases), key=len)

    @property
    def is_sampled(self) -> bool:
        return (bool(self.cases.generators) and not self.cases.has("every_case")) or self.cases.has_examples

    def fingerprint_for(self, item: Input) -> str:
        """What vouches for an input that is saved.

        Nothing does for a sample, which may be mended or deleted.
        """
        if not self._problem.reference:
            return ""
        if item.usual in {each.text for each in self.stress}:
            return self.cases.fingerprint
        if item.cases:
            return "" if set(item.cases) <= set(self.sample_cases) else self.cases.fingerprint
        return "" if item.usual in {each.text for each in self.samples} else UNVOUCHED

    def encode(self, text: str) -> bytes:
        try:
            return text.encode("utf-8", "surrogateescape")
        except UnicodeEncodeError:
            raise self.cases.error(
                f"the input {abridged(repr(text), 60)} cannot be written as UTF-8"
            ) from None

    def respelled(self, plain: Input) -> list[Input]:
        if not self.cases.has("layouts") or b"\r" in plain.text:  # a sample from Windows is respelled already
            return []
        spellings = map(self.encode, self.cases.layouts(as_text(plain.text)))
        origin = f"{plain.origin}, in another layout"
        return [
            Input(text, plain.cases, index, plain.text, origin, plain.sample)
            for index, text in enumerate(spellings)
        ]

    def in_layout(self, plain: Input, layout: int | None) -> Input:
        others = [] if layout is None else self.respelled(plain)
        return others[layout % len(others)] if others and layout is not None else plain

    def build(self, cases: Sequence[str], layout: int | None = None, origin: str = "a drawn input") -> Input:
        return self.in_layout(Input(self.encode(self.cases.join(cases)), tuple(cases), origin=origin), layout)

    def batches(self, cases: Sequence[str], origin: str = "a drawn input") -> list[Input]:
        step = self.cases.max_cases
        groups = (self.driver.within_reach(cases[at : at + step]) for at in range(0, len(cases), step))
        return [self.build(group, None, origin) for group in itertools.chain(*groups)]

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

    def draw(self, seed: int, count: int, until: float) -> list[str]:
        """Cases from the strategy and the generator, else from every_case()."""
        if not self.cases.generators:
            return random.Random(seed).sample(self.cases.every_case, min(count, len(self.cases.every_case)))
        plan = drawing.Draw(seed, count)
        with drawing.storing_in(self._cache() if self.cases.has("strategy") else None):
            cases = drawing.draw(self.cases, plan, until)
        if self.cases.generators == ["strategy"]:
            for case in cases:
                self._drawn_by.setdefault(case, plan)
        return cases

    @property
    def drawn_so_far(self) -> list[Input]:
        return [item for items in self._rounds.values() for item in items]

    def simplify(self, case: str, fails: Callable[[str], bool], until: float) -> str:
        if case not in self._drawn_by:
            return case
        with drawing.storing_in(self._cache()):
            return drawing.simplify(self.cases, self._drawn_by[case], case, fails, until)

    def drawn_rounds(self, repeats: int = 1) -> Iterator[list[Input]]:
        sizes = ROUND_SIZES_WHEN_EXHAUSTIVE if self.cases.has("every_case") else ROUND_SIZES
        for number, size in enumerate(sizes * repeats * (self.cases.has_cases or self.cases.has_examples)):
            started = time.monotonic()
            # Going by what the rounds first cost gives each candidate the same ones.
            if (
                repeats == 1
                and sum(self._costs.get(earlier, 0) for earlier in range(number)) > DRAWN_STAGE_SECONDS
            ):
                return
            if number not in self._rounds:
                rng = random.Random(f"{self.seed} {number}")
                cases = self.draw(rng.getrandbits(48), size, started + ROUND_SECONDS)
                if not self.cases.has("every_case"):
                    known = {case for old in self._rounds.values() for item in old for case in item.cases}
                    cases = [case for case in cases if case not in known]
                self._rounds[number] = self.arrange(cases, rng) if cases else []
                if self.cases.has_examples:
                    self._rounds[number] += self._round_of_examples(number, rng, started + ROUND_SECONDS)
            yield self._rounds[number]
            self._costs.setdefault(number, time.monotonic() - started)

    def _round_of_examples(self, number: int, rng: random.Random, until: float) -> list[Input]:
        items: dict[Input, None] = {}
        for _ in range(EXAMPLE_CALLS[number % len(EXAMPLE_CALLS)]):
            items |= dict.fromkeys(item for item, _ in self.examples(rng.getrandbits(31)))
            if sum(len(item.text) for item in items) > EXAMPLE_BYTES or time.monotonic() > until:
                break
        return [*items]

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
            spellings = self.with_layouts(self.batches(group)[:1])
            # The ends of the range, where parsing goes wrong, come in every layout.
            is_extreme = number < 2 or group is fullest
            inputs += spellings if is_extreme else [spellings[(offset + number) % len(spellings)]]
        return list(dict.fromkeys(inputs))
