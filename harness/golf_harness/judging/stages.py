"""The stages of a check, in their order. Each makes its inputs only when the check gets to it."""

import contextlib
import itertools
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from ..problem.input import Input
from ..running.runner import core_count
from .hunt import Hunt
from .inputs import DRAWN_STAGE_SECONDS, LAYOUT_SAMPLES
from .luck import may_use_luck, names_luck
from .orders import with_at_each_end
from .results import Verdict
from .trial import HASH_SEEDS, Attempt, Trial
from .twins import Twin

CHEAP_RUN_SECONDS = 0.04

THOROUGH_ROUNDS = 10

FEW_CASES = 4
ALONE_SECONDS = 1.5
"""Where it should take no longer, each case also runs alone."""
REPEATING_SECONDS = 15
SLOW_SECONDS = 1.0
"""For a program that may use luck: how long to run samples and listed cases under every hash seed."""
EXTRA_REPEATING_SECONDS = 2
"""And then the other inputs, and further seeds."""


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{('s' if number != 1 else '')}"


class Batch(NamedTuple):
    items: Sequence[Input]
    seeds: int = 1
    first_seed: int = 0


Batches = Generator[Batch, None, None]


def _most_varied_first(items: Iterable[Input]) -> dict[Input, None]:
    """The order of a set shows only where it has several members."""
    return dict.fromkeys(sorted(items, key=lambda item: -len(set(item.text.split())) - len(set(item.text))))


def _repeated(items: Iterable[Input], first_seed: int, seconds: float) -> Generator[Batch, None, int]:
    """Returns how many inputs there was time for."""
    until, done, rest = time.monotonic() + seconds, 0, iter(items)
    while time.monotonic() < until and (some := list(itertools.islice(rest, min(4, 1 + done)))):
        yield Batch(some, HASH_SEEDS, first_seed)
        done += len(some)
    return done


class Check:
    """One program's way through `STAGES`."""

    def __init__(self, trial: Trial, saved: list[Input], hunt: Hunt, thorough: bool, seeks: bool) -> None:
        self.hunt, self._seeks = hunt, seeks
        self.trial, self.inputs, self.thorough = trial, trial.inputs, thorough
        self.exhaustive = self.passed_samples = False
        self._saved = saved
        self._drawn: list[Input] = []
        self._remarks: list[str] = []
        self._ran_alone = False

    def first_failure(self) -> Attempt | None:
        for name, stage in STAGES:
            with contextlib.closing(stage(self)) as batches:
                for batch in batches:
                    if failure := self.trial.first_failure(name, *batch):
                        return failure
        return None

    def twin_failure(self, twin: Twin) -> Attempt | None:
        """Once the program has passed. The twin is slower than it, so only its answers count."""
        trial, inputs = replace(self.trial, source=twin.source, memory_of_runs=None), self.inputs
        failure = trial.first_failure(
            "the site's differences", inputs.samples + inputs.exhaustive + self._drawn
        )
        return failure if failure and not failure.run.exceeded else None

    def saved(self) -> Batches:
        # The reference may since have ruled one out.
        return (Batch([item]) for item in self._saved if self.trial.oracle.can_answer(item))

    def samples(self) -> Batches:
        yield Batch(self.inputs.samples + self.inputs.sample_layouts)
        self.passed_samples = True

    def every_case(self) -> Batches:
        yield Batch(self.inputs.exhaustive)
        self.exhaustive = bool(self.inputs.exhaustive)

    def orders(self) -> Batches:
        """A case alone is both first and last. But a program may count on having the whole list."""
        inputs, trial, rng = self.inputs, self.trial, Random(self.inputs.seed)
        yield Batch(inputs.shuffled)
        for listed in inputs.lists:
            alone = trial.runner.map(
                lambda case: trial.attempt(inputs.build([case]), 0).verdict, listed.arguments
            )
            with contextlib.closing(alone):
                suspects = [at for at, verdict in enumerate(alone) if verdict is not Verdict.AC]
            for at in suspects:
                yield Batch([*map(inputs.in_order, with_at_each_end(listed, at, rng))])
        self.exhaustive |= bool(inputs.lists) and not inputs.has_hidden_tests

    def stress(self) -> Batches:
        yield Batch(self.inputs.stress)

    def drawn(self) -> Batches:
        started = time.monotonic()
        for items in self.inputs.drawn_rounds(THOROUGH_ROUNDS if self.thorough else 1):
            yield Batch(items)
            self._drawn += items
            # After every case, more draws add little, so they are made only where runs are cheap.
            is_enough = self.exhaustive and self.trial.seconds > CHEAP_RUN_SECONDS
            if not self.thorough and (is_enough or time.monotonic() - started > DRAWN_STAGE_SECONDS):
                return

    def found(self) -> Batches:
        yield Batch(self.hunt.kept_inputs())

    def sought(self) -> Batches:
        memory = self.trial.memory_of_runs
        if memory and memory.sought:
            self.hunt.sought = memory.sought
        elif self._seeks:
            for item in self.hunt.suspects(THOROUGH_ROUNDS if self.thorough else 1):
                yield Batch([item])

    def each_case_alone(self) -> Batches:
        """Alone, a case comes both first and last, which is where parsing goes wrong."""
        cases, trial = self.inputs.cases, self.trial
        if not (self.inputs.exhaustive and cases.max_cases > 1):
            return
        spellings = 1 + len(self.inputs.respelled(self.inputs.exhaustive[0]))
        seconds = len(cases.every_case) * (spellings * trial.quickest + trial.oracle.quickest) / core_count()
        if self.thorough or seconds < ALONE_SECONDS * (10 if trial.fresh else 1):
            yield Batch(self.inputs.each_case_alone())
            self._ran_alone = True

    def layouts(self) -> Batches:
        inputs, trial = self.inputs, self.trial
        plain = inputs.samples[LAYOUT_SAMPLES:] + inputs.stress + inputs.exhaustive
        if not inputs.cases.has("layouts"):
            return
        # Without join, a case has had no other chance to come in another layout.
        if self.thorough or trial.fresh or trial.seconds < CHEAP_RUN_SECONDS or inputs.cases.max_cases == 1:
            for start in range(0, len(plain), 1000):
                yield Batch(
                    [other for each in plain[start : start + 1000] for other in inputs.respelled(each)]
                )
        elif plain:
            self._remarks.append("other layouts sampled")

    def _gets_text(self) -> bool:
        """Whether any input can hold more than numbers and lists."""
        items = self.inputs.samples + self.inputs.exhaustive + self.inputs.stress + self._drawn
        return not self.trial.driver.answers_each_case or any(
            item.text.translate(None, b"0123456789.-,[]\n") for item in items
        )

    def hash_seeds(self) -> Batches:
        trial, inputs = self.trial, self.inputs
        is_foreign = trial.python.foreign
        if not (names_luck(trial.source) if is_foreign else may_use_luck(trial.source, self._gets_text())):
            few = [
                item
                for item in inputs.samples or self._drawn[:4] or inputs.stress[:1]
                if len(item.cases) < FEW_CASES
            ]
            yield Batch(few[:: max(1, len(few) // 4)], HASH_SEEDS)
            return
        patience: float = 30 if self.thorough else 3 if trial.fresh else 1
        listed = _most_varied_first(inputs.samples + inputs.exhaustive)
        if trial.driver.answers_each_case and trial.seconds > SLOW_SECONDS:
            # One sample holds all of a task's examples, and eight runs of it would take minutes.
            listed = dict.fromkeys(inputs.build([case]) for case in inputs.sample_cases) or listed
            patience *= EXTRA_REPEATING_SECONDS / REPEATING_SECONDS
        others = _most_varied_first(item for item in inputs.stress + self._drawn if item not in listed)
        done = yield from _repeated(listed, 0, patience * REPEATING_SECONDS)
        done += yield from _repeated(others, 0, patience * EXTRA_REPEATING_SECONDS)
        if done < len(listed) + len(others):
            self._remarks.append(
                f"{done:,} of {len(listed) + len(others):,} inputs repeated under {HASH_SEEDS} hash seeds"
            )
        # Eight seeds still leave a coin toss on one input a chance.
        if trial.seconds < 0.25:
            yield from _repeated(listed or others, HASH_SEEDS, EXTRA_REPEATING_SECONDS / 4)

    @property
    def basis(self) -> str:
        """What a pass rests on."""
        inputs, parts = self.inputs, []
        if count := len(inputs.cases.every_case):
            parts.append(f"all {_count(count, 'case')}" + (" (each alone too)" if self._ran_alone else ""))
        if self._drawn:
            cases = len({case for item in self._drawn for case in item.cases})
            held = f" of {_count(cases, 'case')}" if inputs.cases.max_cases > 1 and not count else ""
            parts.append(_count(len(self._drawn), "drawn input") + held)
        if self.hunt.kept:
            parts.append(_count(self.hunt.kept, "kept input"))
        if self.hunt.sought and self.hunt.can_fail:
            parts.append(_count(self.hunt.sought, "sought input"))
        if inputs.stress:
            parts.append(_count(len(inputs.stress), "stress input"))
        if inputs.samples:
            count = inputs.sample_count
            if inputs.has_no_input:
                parts.append("the one output")
            elif inputs.lists:
                parts.append(
                    f"{_count(count, 'argument')} in {_count(len(inputs.shuffled), 'order')}, "
                    "each first and last too"
                )
            else:
                parts.append(
                    _count(count, "sample")
                    + (" only" if not parts and inputs.has_hidden_tests and not self.hunt.can_fail else "")
                )
        if self.hunt.sought and not (self.hunt.can_fail or self.hunt.doubts):
            parts.append(f"and no doubt from {_count(self.hunt.sought, 'input')} like them")
        if self.hunt.doubts:
            parts.append(f"with {_count(len(self.hunt.doubts), 'doubt')}")
        if inputs.unanswered:
            parts.append(f"{inputs.unanswered:,} more not run for want of an answer")
        if inputs.unused:
            parts.append(f"{_count(len(inputs.unused), 'file')} not run")
        absentee = self.trial.python.absentee
        return ", ".join(parts + self._remarks) + (
            f"; judged by a stand-in for {absentee}" if absentee else ""
        )


STAGES: list[tuple[str, Callable[[Check], Batches]]] = [
    ("saved counterexamples", Check.saved),
    ("samples", Check.samples),
    ("inputs found before", Check.found),
    ("every case", Check.every_case),
    ("other orders", Check.orders),
    ("stress inputs", Check.stress),
    ("drawn inputs", Check.drawn),
    ("each case alone", Check.each_case_alone),
    ("every layout", Check.layouts),
    ("hash seeds", Check.hash_seeds),
    ("seeking", Check.sought),
]
