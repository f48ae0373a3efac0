"""What the session and its workers tell each other."""

from dataclasses import dataclass, field
from pathlib import Path

from golf_harness.judging.validators import Validator
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import Metric
from golf_harness.running.drivers import Driver
from golf_harness.running.interpreters import Interpreter, Version

from ..trials.pool import Test
from .protection import Protection


@dataclass(frozen=True)
class Program:
    source: bytes
    size: int
    steps: dict[str, int]
    """What each kind of step has saved since the start. One that made room for others is negative."""
    examples: dict[str, tuple[int, bytes, bytes]] = field(default_factory=dict)
    """For each kind, its largest saving, with the whole program before and after."""

    def after(self, step: str, source: bytes, size: int) -> "Program":
        saved, examples = self.size - size, self.examples
        if saved > examples.get(step, (0,))[0]:
            examples = examples | {step: (saved, self.source, source)}
        return Program(source, size, self.steps | {step: self.steps.get(step, 0) + saved}, examples)


@dataclass(frozen=True)
class Job:
    problem: Problem
    driver: Driver
    validators: list[Validator]
    flags: tuple[str, ...]
    metric: Metric
    pythons: list[Interpreter]
    version: Version
    scratch: Path
    start: Program
    other_starts: list[Program]
    tests: list[Test]
    """The most telling first."""
    protection: Protection
    seconds: float
    """The most that a program may take on one input."""
    search_ends: float
    """By `time.time`."""
    seed: int
    use_expressions: bool
    knows_all_inputs: bool = False
    donors: tuple[bytes, ...] = ()
    """Other right programs, whose parts may be borrowed."""
    ties: int = 0
    """How many other programs of the best size are wanted."""


@dataclass(frozen=True)
class MoreTests:
    tests: list[Test]


@dataclass(frozen=True)
class Draft:
    """Another program to explore from."""

    program: Program


@dataclass(frozen=True)
class Killer:
    """An input that refuted a program which had passed a worker's tests."""

    test: Test


@dataclass(frozen=True)
class Retreat:
    """The judge refused a program for a reason that a screen may not see."""

    refused: bytes
    sound: Program


@dataclass(frozen=True)
class Pulse:
    proposals: int
    is_exhausted: bool
    failures: tuple[str, ...] = ()
    """Of rewrites that raised an exception."""


@dataclass(frozen=True)
class Crash:
    description: str


Message = Job | Program | MoreTests | Draft | Killer | Retreat | Pulse | Crash
