"""What the session and its workers tell each other."""

import ast
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from golf_harness.problem.answers import Answers
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import Metric
from golf_harness.running.deadline import Deadline
from golf_harness.running.interpreters import Interpreter
from golf_harness.running.validators import Validator
from golf_harness.seeking.untested import Untested

from ..sources.source import Settings
from ..trials.evidence import Test

ROUND_WORK = 400
"""Workers report after each round of so much work, and hear news only between rounds."""


class Step(NamedTuple):
    source: str
    name: str


@dataclass(frozen=True)
class Found:
    """A program, and how it came about."""

    text: bytes
    size: int
    steps: dict[Step, int] = field(default_factory=dict)
    """What each kind of step has saved since the start. One that made room for others is negative."""
    examples: dict[Step, tuple[int, bytes, bytes]] = field(default_factory=dict)
    """For each kind, its largest saving, with the whole program before and after."""

    @property
    def is_only_minified(self) -> bool:
        return all(step.source == "minify" for step in self.steps)

    def after(self, step: Step, text: bytes, size: int) -> "Found":
        saved, examples = self.size - size, self.examples
        if saved > examples.get(step, (0,))[0]:
            examples = examples | {step: (saved, self.text, text)}
        return Found(text, size, self.steps | {step: self.steps.get(step, 0) + saved}, examples)


@dataclass(frozen=True, kw_only=True)
class Brief:
    """All that a worker is told as it begins."""

    problem: Problem
    needs_cases: bool
    """Whether cases.py joins or checks. Loading it takes a while."""
    validators: list[Validator]
    flags: tuple[str, ...]
    answers: Answers
    pythons: list[Interpreter]
    scratch: Path
    metric: Metric
    settings: Settings
    starts: list[Found]
    """The first is trusted. There is none where a source must give the first program."""
    donors: list[bytes]
    tests: list[Test]
    """The most telling first."""
    untested: dict[bytes, tuple[ast.Module, list[Untested]]]
    """For each start."""
    seconds: float
    """The most that a program may take on one input."""
    deadline: Deadline
    seed: int
    ties: int = 0
    """How many other programs of the best size are wanted."""
    worker: int = 0
    workers: int = 1


@dataclass(frozen=True)
class MoreTests:
    tests: list[Test]


@dataclass(frozen=True)
class Idea:
    """Another program to search from, though it be longer than the best."""

    found: Found


@dataclass(frozen=True)
class Refuted:
    """A program that had passed a worker's tests has failed, on this input if one is to blame."""

    text: bytes
    killer: Test | None


News = MoreTests | Idea | Refuted | Found


@dataclass(frozen=True)
class Order:
    """A worker takes in the news when it has done its earlier orders, and then goes on."""

    news: list[News]
    rounds: int
    """Until it has done so many in all."""


class Pause:
    """Until the next order. It only frees a core, and changes nothing that a worker will do."""


@dataclass
class Effort:
    """Of one source."""

    seconds: float = 0
    work: float = 0
    variants: int = 0
    """That were new to their worker."""
    runs: int = 0
    """Those among them that were compiled and run, and not refused by their size."""


@dataclass(frozen=True)
class Report:
    """Of one round."""

    find: Found | None = None
    """The worker's best, if that is news."""
    ideas: tuple[Idea, ...] = ()
    efforts: dict[str, Effort] = field(default_factory=dict)
    """By source, since the first round."""
    is_exhausted: bool = False
    failures: tuple[str, ...] = ()
    """Of rewrites that raised an exception."""
    is_waiting: bool = False
    """For a model's reply."""


@dataclass(frozen=True)
class Note:
    text: str
