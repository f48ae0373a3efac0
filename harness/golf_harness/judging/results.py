"""What the judge has to say."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from ..errors import abridged
from ..problem.answers import Row
from ..problem.input import Input


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    RE = "RE"
    CE = "CE"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    SLE = "SLE"


@dataclass(frozen=True)
class Counterexample:
    input: bytes
    expected: bytes
    actual: bytes
    stderr: bytes
    origin: str
    explanation: str
    saved_as: Path | None
    item: Input = field(default=Input(b""), repr=False, compare=False)
    """Internal."""
    earlier: tuple[bytes, ...] = ()
    """The arguments of the calls that came before this one."""


@dataclass(frozen=True)
class Tally:
    """How a program fares on the samples, each call counting as one."""

    passed: int = 0
    total: int = 0
    failing: tuple[int, ...] = ()
    """Their numbers, from 1."""

    @property
    def is_partial(self) -> bool:
        return self.passed + len(self.failing) < self.total


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    detail: str
    """What a pass rests on, or what went wrong."""
    size: int
    """In the problem's unit."""
    python: str
    exhaustive: bool = False
    seconds: float = 0
    memory: float = 0
    counterexample: Counterexample | None = None
    notes: tuple[str, ...] = ()
    samples: Tally = Tally()
    doubts: tuple[Counterexample, ...] = ()
    """Inputs on which it differs from the reference, and of which nobody has said that they are legal."""

    wrong_arguments: tuple[Row, ...] = ()
    """Of the run that failed, where each argument has an answer of its own."""

    @property
    def accepted(self) -> bool:
        return self.verdict is Verdict.AC

    def __bool__(self) -> bool:
        """So that `assert check(path)` cannot pass a wrong program."""
        return self.accepted

    def __str__(self) -> str:
        lines = [f"{self.verdict} on Python {self.python}: {self.detail}"]
        if example := self.counterexample:
            parts = {"input": example.input, "expected": example.expected, "actual": example.actual}
            lines += [f"{name}: {abridged(repr(data), 500)}" for name, data in parts.items()]
        return "\n".join(lines)
