"""What a source of variants is, and what it may know."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import ClassVar

from golf_harness.running.deadline import Deadline
from golf_harness.running.interpreters import Version

from ..trials.tester import Tester
from .program import Program
from .prompts import Asking

Variant = tuple[str, bytes]
"""The name of a step, and the whole text after it. It may be anything: the tester decides."""
Variants = Iterator[Variant | None]
"""None lets the search take over for a while, so yield it every few milliseconds of fruitless work."""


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
class Wishes:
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


@dataclass
class Context:
    wishes: Wishes
    tester: Tester
    deadline: Deadline
    random: Random
    share: tuple[int, int] = (0, 1)
    """This worker's number, and how many there are. A study leaves the others their parts."""
    donors: list[Program] = field(default_factory=list)
    """Other right programs, whose parts may be borrowed."""

    tell: Callable[[str], None] = lambda text: None
    """Adds a line to the report."""
    best: bytes | None = None
    """The shortest program so far, for a source that gives starts."""

    def is_mine(self, number: int) -> bool:
        return number % self.share[1] == self.share[0]


class Source:
    name: ClassVar[str]
    role: ClassVar[Role]
    share: ClassVar[float] = 1
    """Of the time, beside the others', until it is seen which of them pay."""
    needs_tree: ClassVar[bool] = True
    slack: ClassVar[float] = 0.0003
    """Seconds that a variant may take beyond a few times the program's own."""
    mends: ClassVar[bool] = False
    """Whether it can work on a program that is wrong."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def variants(self, program: Program) -> Variants:
        raise NotImplementedError

    @property
    def is_waiting(self) -> bool:
        """For something from outside, so that the search must not give up yet."""
        return False

    def close(self) -> None:
        """For one that holds a process."""
