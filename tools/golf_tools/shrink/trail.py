"""Programs that have passed the quick tests, each remembering the one before it.

When an input shows one to be wrong, bisection finds the step to blame. The walk goes on from just before it,
and tries the later gains again.
"""

import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..sources.source import Source, Variants
from ..trials.holds import Holds
from .messages import Found, Step

_NO_STEP = Step("", "")


@dataclass(frozen=True, eq=False, repr=False)
class State:
    found: Found
    previous: "State | None" = None
    step: Step = _NO_STEP

    @property
    def text(self) -> bytes:
        return self.found.text

    @property
    def size(self) -> int:
        return self.found.size

    def history(self) -> list["State"]:
        """Oldest first."""
        states = [self]
        while previous := states[-1].previous:
            states.append(previous)
        return states[::-1]

    def since_last_right(self, is_wrong: Callable[[bytes], bool], audited: "State") -> list["State"]:
        """The last right state, the step to blame, and all after it. Only this one, if it has no history."""
        states = self.history()
        is_anchored = audited in states[:-1] and not is_wrong(audited.text)
        earliest = states.index(audited) + 1 if is_anchored else min(1, len(states) - 1)
        first_wrong = bisect.bisect_left(
            states, True, earliest, len(states) - 1, key=lambda state: is_wrong(state.text)
        )
        return states[max(0, first_wrong - 1) :]

    def steps_after(self, earlier: "State") -> Iterator["State"]:
        state: State | None = self
        while state and state.previous and state is not earlier:
            yield state
            state = state.previous


@dataclass
class Study:
    """A source at work on one program."""

    base: State
    variants: Variants | None
    """None once it has ended."""
    idle_turns: int = 0


@dataclass(eq=False)
class Line:
    """The search from one start."""

    best: State
    """It has passed an audit."""
    holds: Holds | None = None
    """For what no input tests in its start."""
    is_explored: bool = False
    vain_rounds: int = 0
    studies: dict[Source, Study] = field(default_factory=dict)
