"""What a source of variants is, and what it may know."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import ClassVar

from golf_harness.running.deadline import NEVER, Deadline
from golf_harness.running.interpreters import Version
from golf_harness.running.work import Work

from ..trials.pace import BRISK, Patience
from ..trials.tester import Tester
from .program import Program
from .prompts import Asking

Variant = tuple[str, bytes]
"""The name of a step, and the whole text after it. It may be anything: the tester decides."""
Variants = Iterator[Variant | None]
"""None lets the search take over for a while, so yield it every few dozen units of fruitless work."""
_USUAL_BYTES = 100


class Role(Enum):
    SWEEP = auto()
    """Quickly lists its variants of any program, and ends. The search also descends by these."""
    DRAW = auto()
    """Draws variants of any program at random, without end."""
    STUDY = auto()
    """Takes its time, so it is given only the best program, and resumed where it stopped."""
    START = auto()
    """Gives whole other programs, which may be longer than the best. Each gets a search of its own."""


@dataclass(frozen=True)
class Settings:
    """What the user and the problem ask of the sources."""

    version: Version
    kept: tuple[str, ...] = ()
    """The names that a program must keep."""
    knows_all_inputs: bool = False
    has_no_input: bool = False
    enumerates: bool = True
    learnt: tuple[tuple[str, str], ...] = ()
    """Patterns with their replacements, the most helpful first."""
    asking: Asking | None = None
    left_out: frozenset[str] = frozenset()
    """Sources and families of rewrites, by name, for measuring what each is worth."""


@dataclass
class Context:
    settings: Settings
    tester: Tester
    random: Random
    deadline: Deadline = NEVER
    """When the run ends. Only a source that waits for something outside may plan by it."""
    worker: int = 0
    workers: int = 1
    donors: list[Program] = field(default_factory=list)
    """Other right programs, whose parts may be borrowed."""
    tell: Callable[[str], None] = lambda text: None
    """Adds a line to the report."""
    best: bytes | None = None
    """The shortest program so far, for a source that gives starts."""

    @property
    def work(self) -> Work:
        return self.tester.work

    def is_mine(self, number: int) -> bool:
        """A study leaves the other workers their parts."""
        return number % self.workers == self.worker

    def view(self, text: bytes, focus: tuple[int, int] | None = None) -> Program:
        return Program(text, self.settings.version, self.settings.kept, focus)


class Source:
    name: ClassVar[str]
    role: ClassVar[Role]
    share: float = 1
    """Of the work, beside the others', until it is seen which of them pay."""
    effort: ClassVar[float] = 0.1
    """The work for each thing that it yields, on a program of usual size.

    It adds any other to its context.
    """
    needs_tree: ClassVar[bool] = True
    patience: ClassVar[Patience] = BRISK
    """How much slower than the present program a shorter variant may be."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def variants(self, program: Program) -> Variants:
        raise NotImplementedError

    def counted_variants(self, program: Program) -> Variants:
        if program.tree or not self.needs_tree:
            effort = self.effort * (1 + len(program.text) / _USUAL_BYTES) / 2
            for variant in self.variants(program):
                self.context.work.add(effort)
                yield variant

    @property
    def is_waiting(self) -> bool:
        """For something from outside, so that the search must not give up yet."""
        return False

    def close(self) -> None:
        """For one that holds a process."""
