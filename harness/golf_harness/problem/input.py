"""One whole input, and what it was made from."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .samples import Sample


@dataclass(frozen=True)
class Input:
    text: bytes
    cases: tuple[str, ...] = ()
    """What it was joined from. Samples and stress inputs are not made of known cases."""
    layout: int | None = None
    """Which of the problem's other spellings it is in."""
    plain: bytes | None = None
    """The usual spelling, which has the same answer."""
    origin: str = field(default="a drawn input", compare=False)
    sample: Sample | None = field(default=None, compare=False, repr=False)
    """The sample that it is, or is another spelling of."""
    flags: tuple[str, ...] | None = field(init=False, repr=False)
    """The sample's own, for a Kattis validator. One text under other flags is another test."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "flags", self.sample.flags if self.sample else None)

    @property
    def usual(self) -> bytes:
        return self.text if self.plain is None else self.plain


def as_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


Progress = Callable[[str, int, int], None]
"""Hears the stage, the inputs done and the inputs in all."""


def no_progress(stage: str, done: int, total: int) -> None:
    pass
