"""How an input reaches a program. The judge, the screen and the probes all go through a driver."""

import shlex
from dataclasses import dataclass
from typing import NamedTuple


class Delivery(NamedTuple):
    stdin: bytes


@dataclass(frozen=True)
class Driver:
    """An input is the text on stdin, and the output is what the program prints."""

    def deliver(self, text: bytes) -> Delivery:
        return Delivery(text)

    def command(self, python: str, program: str, saved: str) -> str:
        """A shell command that runs the program on a saved input."""
        return f"{shlex.join([python, program])} < {shlex.quote(saved)}"
