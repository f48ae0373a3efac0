"""What a language model is asked, and the log of what it said."""

import contextlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from golf_harness.problem.metric import Metric
from golf_harness.problem.store import Store

from .replies import programs_in

LONGEST_PROMPT = 24_000
"""In characters."""
_LONGEST_PROGRAM, _MOST_TRIES, _LONGEST_TRY = 3000, 5, 700
TECHNIQUES = """\
Techniques that often pay:
- Look for the simplest rule that fits, and for another algorithm, before trimming characters.
- One lambda or one loop beats several. Recursion with a default argument can stand in for a loop.
- `a and b or c`, `[c,b][a]`, `b*a` and chained comparisons replace `if`. `-~n` is n+1, and `~-n` is n-1.
- `:=` keeps state inside a comprehension. `*x,=y`, `[*x]` and `{*x}` convert. Slices replace index checks.
- `zip(*g)` transposes, `sum(g,[])` flattens, and `map(max,a,b)` overlays. Four quarter turns treat all sides.
- `exec("..."*n)` repeats, and `eval(re.sub(...,str(g)))` edits a nested list as text.
- A repeated string under `eval` can replace nested loops. A variable at hand may do for `[]` or 0.
- A table can be a string, a bytes literal, or a magic number with `>>`, `%` and `&`.
"""
_REPLY = (
    "Reply with up to three different programs, each whole and in a fenced code block of its own. Each is "
    "tested, and a tool trims spaces, names and small things, so spend your thought on the idea."
)
_ASKS = {
    "shorten": "Write a shorter program than this one, which passes with {size} {unit}:",
    "cross": "These programs pass in different ways. Combine the best of each into one below {size} {unit}:",
    "fresh": "Start from nothing, with an idea of your own.",
}
KINDS = ("shorten", "fresh", "shorten", "cross")


class Asking(NamedTuple):
    commands: tuple[tuple[str, ...], ...]
    """One for each model. They take turns."""
    most_calls: int
    task: str
    """The statement, the rules and some examples."""
    start: bytes | None
    metric: Metric
    store: Store
    folder: Path
    """Where the command runs."""
    at_once: int = 1
    replays: bool = True
    """Whether the replies of earlier runs are tried again."""


class Try(NamedTuple):
    program: str
    has_passed: bool
    verdict: str


@dataclass
class Call:
    name: str
    prompt: str
    reply: str = ""
    error: str = ""
    tries: list[Try] = field(default_factory=list)

    @classmethod
    def next_in(cls, store: Store, prompt: str) -> "Call":
        return cls(f"{count_calls(store) + 1:04}-{secrets.token_hex(3)}.json", prompt)

    def log(self, store: Store) -> None:
        record = {"prompt": self.prompt, "reply": self.reply, "error": self.error}
        store.write(
            "asked",
            self.name,
            json.dumps(record | {"tries": [each._asdict() for each in self.tries]}, indent=1).encode(),
        )

    @property
    def programs(self) -> list[str]:
        return programs_in(self.reply)


def count_calls(store: Store) -> int:
    return len(list(store.home.glob("asked/*.json")))


def logged_calls(store: Store) -> list[Call]:
    """Oldest first. One that is damaged is passed over."""
    calls = []
    for path in sorted(store.home.glob("asked/*.json")):
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(path.read_bytes())
            tries = [Try(**each) for each in record["tries"]]
            calls.append(
                Call(path.name, str(record["prompt"]), str(record["reply"]), str(record["error"]), tries)
            )
    return calls


def _fenced(program: str, most: int) -> str:
    return f"```python\n{program[:most]}{' # abridged' if len(program) > most else ''}\n```"


def prompt(asking: Asking, kind: str, passing: Sequence[bytes], tries: Sequence[Try]) -> str:
    """`passing` has the shortest first."""
    kind = "fresh" if not passing else "shorten" if kind == "cross" and len(passing) < 2 else kind
    size, unit = asking.metric.size(passing[0]) if passing else 0, asking.metric.unit
    shown = {"fresh": 0, "shorten": 1, "cross": 2}[kind]
    parts = [TECHNIQUES]
    hidden = {text.decode(errors="replace") for text in passing[: len(passing) if kind == "fresh" else shown]}
    told = [
        each for each in tries if each.program not in hidden and not (each.has_passed and kind == "fresh")
    ]
    if recent := told[-_MOST_TRIES:]:
        parts += [
            "Earlier tries:",
            *(f"{_fenced(each.program, _LONGEST_TRY)}\n{each.verdict[:_LONGEST_TRY]}" for each in recent),
        ]
    parts.append(
        _ASKS[kind].format(size=size, unit=unit)
        + (f" The shortest that passes so far has {size} {unit}." if passing and not shown else "")
    )
    parts += (_fenced(text.decode(errors="replace"), _LONGEST_PROGRAM) for text in passing[:shown])
    tail = "\n\n".join(part.strip() for part in [*parts, _REPLY])
    head = f"This is code golf: write the shortest Python program that passes.\n\n{asking.task}"
    return f"{head[: LONGEST_PROMPT - len(tail) - 3]}\n\n{tail}\n"


def first_prompt(asking: Asking) -> str:
    tries = [each for call in logged_calls(asking.store) for each in call.tries]
    return prompt(asking, KINDS[0], [asking.start] if asking.start else [], tries)
