"""What a run may use, and what came of it."""

from dataclasses import dataclass
from typing import NamedTuple

from .deadline import NEVER, Deadline

MIB = 1 << 20


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory: float
    """In MiB."""
    output: int = 64 * MIB
    counts_sleep: bool = False
    counts_stderr: bool = False
    deadline: Deadline = NEVER
    """A run that is still going then raises OutOfTimeError."""

    @property
    def wall_seconds(self) -> float:
        """Generous, because a busy machine must not fail a program: this is only for sleepers."""
        return 3 * self.seconds + 2


@dataclass(frozen=True)
class Run:
    stdout: bytes
    stderr: bytes
    status: int
    """The exit status, or minus the signal that ended the program."""
    seconds: float
    memory: float
    exceeded: str | None
    """The limit that was broken: "time", "wall", "memory" or "output"."""


class Conditions(NamedTuple):
    """What a process is set up with before its program starts. `inside/conditions.py` applies them."""

    confined: bool = False
    """For code that we generate: it can change nothing outside its own folder."""
    is_piped: bool = False
    has_only_stdlib: bool = False
    has_no_commands: bool = False
    missing_modules: tuple[str, ...] = ()
    locale: str = ""
    has_piped_input: bool = False
    missing_files: tuple[str, ...] = ()
    is_read_only: bool = False
    writable: tuple[str, ...] = ()
    """The exceptions to that."""


PLAIN = Conditions()


class Calls(NamedTuple):
    """The program is loaded as a module, and its function called for each line of stdin."""

    function: str
    are_numbers: bool
    goes_on: bool = False
    """A call that raises gives a result that is never right, and the next call is made."""


class Delivery(NamedTuple):
    stdin: bytes
    arguments: tuple[str, ...] = ()
    calls: Calls | None = None

    @property
    def turns(self) -> int:
        """How many times the time limit applies."""
        return self.stdin.count(b"\n") + 1 if self.calls else 1
