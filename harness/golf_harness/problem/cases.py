"""A problem's cases.py, behind a guard that turns its faults into one message."""

import contextlib
import hashlib
import importlib
import itertools
import numbers
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, ClassVar

from ..errors import ProblemError, abridged
from . import watchdog
from .files import read_bytes, shown
from .imports import OwnImports
from .input import Progress, no_progress
from .opened import noting_opened

MOST_TEXTS = {"every_case": 1_000_000, "stress": 10_000, "layouts": 100}
MOST_MEBIBYTES = 256
"""For all that one of those functions yields."""
MOST_EXAMPLES = 2000
"""Of one call of random_examples(), which may go on for ever."""
DEFAULT_MAX_CASES = 100
_STEERED_SECONDS, _LEGALITY_SECONDS = 1, 3
"""Code that takes longer on what golf has made up is taken to refuse it."""
_FUNCTIONS = (
    "every_case",
    "join",
    "stress",
    "layouts",
    "check",
    "explain",
    "random_case",
    "random_examples",
    "legal_input",
)
_KNOWN = {*_FUNCTIONS, "strategy", "MAX_CASES"}


class CheckerChokedError(ProblemError):
    """check() raised, as it may when it reads a garbled output."""


@dataclass(frozen=True)
class CaseForm:
    """How the values of cases.py stand as text. Here they are text already; other drivers differ."""

    joins: ClassVar[bool] = False
    """Whether it puts many cases into one input by itself."""

    def spell(self, value: object) -> str:
        """Raises ValueError, naming what a case must be."""
        if not isinstance(value, str):
            raise ValueError("str")
        return value

    def spell_input(self, value: object) -> str:
        return self.spell(value)

    def spell_answer(self, value: object) -> str:
        return CaseForm.spell(self, value)

    def value(self, case: str) -> object:
        return case

    def join(self, cases: Sequence[str]) -> str:
        return cases[0]


_TEXT = CaseForm()


class Cases:
    """With no file, a problem simply has none of these."""

    def __init__(self, path: Path | None, form: CaseForm = _TEXT, progress: Progress = no_progress) -> None:
        self.path, self._form, self._progress = path, form, progress
        self._names: dict[str, Any] = {}
        self._opened: set[Path] = set()
        self._imports = OwnImports([str(path.parent)] if path else [])
        if path:
            self._load(path)

    def _load(self, path: Path) -> None:
        module = self._imports.modules["_golf_cases"] = ModuleType("_golf_cases")
        module.__file__ = str(path)
        source = read_bytes(path)
        importlib.invalidate_caches()
        with self.running("loading it"):
            exec(compile(source, path, "exec"), vars(module))
        self._names = vars(module)
        import difflib

        for name in self._names.keys() - _KNOWN:
            for meant in difflib.get_close_matches(name, _KNOWN - self._names.keys(), 1, 0.85):
                # A helper that the file itself uses is no slip of the pen.
                is_defined = re.search(rb"(?m)^(def )?%s\b" % name.encode(), source)
                if is_defined and source.count(name.encode()) == 1:
                    raise self.error(f"nothing uses '{name}'; did you mean '{meant}'?")
        for name in _FUNCTIONS:
            if self.has(name) and not callable(self._names[name]):
                raise self.error(f"{name} must be a function")
        for name in ("join", "layouts"):
            if self.has(name) and self._form.joins:
                raise self.error(
                    f"{name}() is for problems that read stdin, and judge.input says that this is none"
                )
        if type(self.max_cases) is not int or self.max_cases < 1:
            raise self.error(f"MAX_CASES must be a whole number above 0, not {self.max_cases!r}")
        if self.has("strategy"):
            from hypothesis.strategies import SearchStrategy

            if not isinstance(self.strategy, SearchStrategy):
                raise self.error(
                    f"strategy must be a Hypothesis strategy, not {type(self.strategy).__name__}"
                )

    def error(self, cause: str) -> ProblemError:
        return ProblemError(f"{shown(self.path or Path('cases.py'))}: {cause}")

    @contextlib.contextmanager
    def running(self, action: str, seconds: float | None = None) -> Iterator[watchdog.Watch]:
        """`seconds` is how long the code may go without a sign of life."""
        # Hypothesis opens files of its own, which say nothing about the cases.
        with self._imports.visible(), noting_opened(None if action == "strategy" else self._opened):
            try:
                with watchdog.watching(
                    lambda count: self._progress(f"waiting for cases.py, {action}", count, 0), seconds
                ) as watch:
                    yield watch
            except ProblemError:
                raise
            except watchdog.StalledError:
                raise self.error(
                    f"{action} gave nothing for {seconds or watchdog.STALL_SECONDS} s; does it ever end?"
                ) from None
            except (Exception, SystemExit) as error:
                frames = traceback.extract_tb(error.__traceback__)
                lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
                place = f"line {lines[-1]}: " if lines else ""
                fault = self.error(f"{place}{action} raised {type(error).__name__}: {error}")
                has_choked = action == "check()" and not isinstance(error, NameError | ImportError)
                raise (CheckerChokedError(str(fault)) if has_choked else fault) from None

    def files(self) -> list[Path]:
        """cases.py, the user's modules that it has imported, and the data that it has read."""
        names = (getattr(module, "__file__", None) for module in self._imports.modules.values())
        return sorted({*map(Path, filter(None, names)), *filter(Path.is_file, self._opened)})

    @cached_property
    def fingerprint(self) -> str:
        _ = self.every_case, self.stress  # these may read further files
        contents = (read_bytes(path) for path in self.files() if path.is_file())
        form = [type(self._form).__name__.encode()] * self._form.joins
        return hashlib.sha256(b"\0".join([*contents, *form])).hexdigest()[:16]

    def has(self, name: str) -> bool:
        return self._names.get(name) is not None

    @property
    def has_cases(self) -> bool:
        return bool(self.generators) or self.has("every_case")

    @property
    def generators(self) -> list[str]:
        """The names that draw cases at random."""
        return [name for name in ("strategy", "random_case") if self.has(name)]

    @cached_property
    def has_examples(self) -> bool:
        return self.has("random_examples") and bool(self.random_examples(0))

    def random_examples(self, seed: int) -> list[tuple[str, str]]:
        """Whole inputs, each with its answer."""
        examples = []
        with self.running("random_examples()"):
            for pair in itertools.islice(self._names["random_examples"](seed) or (), MOST_EXAMPLES):
                if not isinstance(pair, tuple | list) or len(pair) != 2:
                    raise self.error(
                        f"random_examples() must give (input, answer) pairs, not {abridged(repr(pair), 60)}"
                    )
                given = self.text(pair[0], "random_examples()", self._form.spell_input)
                examples.append(
                    (given, self.text(pair[1], "random_examples(), for an answer,", self._form.spell_answer))
                )
        return examples

    @property
    def notes(self) -> list[str]:
        if self.path and self.has("random_examples") and not self.has_examples:
            return [
                f"{shown(self.path)}: random_examples() gives nothing. "
                "For a pulled hole, `golf pull --from CLONE` builds the site's generator again."
            ]
        if not self.path or any(map(self.has, _KNOWN)):
            return []
        return [
            f"{shown(self.path)} defines no name that golf knows, so it gives no inputs. "
            "A generator is called random_case(random), and returns one case."
        ]

    @property
    def strategy(self) -> Any:
        return self._names["strategy"]

    @property
    def max_cases(self) -> int:
        count: int = (
            self._names.get("MAX_CASES", DEFAULT_MAX_CASES) if self.has("join") or self._form.joins else 1
        )
        return count

    def text(self, value: object, origin: str, spell: Callable[[object], str] = _TEXT.spell) -> str:
        try:
            return spell(value)
        except ValueError as error:
            raise self.error(
                f"{origin} must give {error}, not {type(value).__name__} ({abridged(repr(value), 60)})"
            ) from None

    def case(self, value: object, origin: str) -> str:
        return self.text(value, origin, self._form.spell)

    def _texts(self, name: str, *arguments: object) -> list[str]:
        if not self.has(name):
            return []
        texts: list[str] = []
        room = MOST_MEBIBYTES << 20
        with self.running(f"{name}()") as watch:
            values = self._names[name](*arguments)
            if isinstance(values, str):
                raise self.error(f"{name}() must yield its texts one by one, not return a str")
            for value in values:
                spell = self._form.spell if name == "every_case" else self._form.spell_input
                texts.append(text := self.text(value, f"{name}()", spell))
                room -= len(text) if text.isascii() else len(text.encode(errors="replace"))
                watch.tick()
                if room < 0 or watch.count > MOST_TEXTS[name]:
                    limit = f"{MOST_MEBIBYTES} MiB" if room < 0 else f"{MOST_TEXTS[name]:,} texts"
                    advice = "; use a strategy" if name == "every_case" else ""
                    raise self.error(f"{name}() yields more than the limit of {limit}{advice}")
        return texts

    @cached_property
    def every_case(self) -> list[str]:
        cases = list(dict.fromkeys(self._texts("every_case")))
        if self.has("every_case") and not cases:
            raise self.error("every_case() yields no cases, and no inputs is never a pass")
        return cases

    @cached_property
    def stress(self) -> list[str]:
        return self._texts("stress")

    def layouts(self, text: str) -> list[str]:
        return self._texts("layouts", text)

    def join(self, cases: Sequence[str]) -> str:
        if not self.has("join"):
            return self._form.join(cases)
        with self.running("join()"):
            return self.text(self._names["join"](list(cases)), "join()")

    def check(self, text: object, expected: object, actual: object) -> bool:
        with self.running("check()"):
            verdict = self._names["check"](text, expected, actual)
        return self._is_yes(verdict, "check()")

    def _is_yes(self, verdict: object, origin: str) -> bool:
        # A message, or a generator that lacks its all(), is true and must not pass for an acceptance.
        is_numpy_bool = type(verdict).__name__ in ("bool", "bool_")
        is_answer = is_numpy_bool or isinstance(verdict, numbers.Integral | re.Match)
        if not is_answer and verdict:
            raise self.error(f"{origin} must return True or False, not {abridged(repr(verdict), 60)}")
        return bool(verdict)

    def random_case(self, random: Random, *, is_steered: bool = False) -> str:
        with self.running("random_case()", _STEERED_SECONDS if is_steered else None):
            return self.case(self._names["random_case"](random), "random_case()")

    def refusal(self, value: object) -> str | None:
        """None if `legal_input` accepts it. Otherwise what is to be said of the cause, if anything."""
        try:
            with self.running("legal_input()", _LEGALITY_SECONDS):
                verdict = self._names["legal_input"](value)
        except ProblemError as error:
            return f": {str(error).partition(': ')[2]}"
        if verdict is None:
            return ": it returns None, and must return True for a legal input"
        return None if self._is_yes(verdict, "legal_input()") else ""

    def explain(self, case: str) -> str:
        with self.running("explain()"):
            return self.text(self._names["explain"](self._form.value(case)), "explain()")
