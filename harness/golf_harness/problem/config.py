"""Reading golf.toml."""

import math
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from ..errors import ProblemError
from .files import read_saved_text, shown
from .languages import Language, read_languages
from .venues import NO_VENUE, VENUES, Venue


@dataclass(frozen=True)
class Config:
    name: str | None = None
    reference: str | None = None
    cases: str | None = None
    source: int | None = None
    time: float = 5
    memory: float = 1024
    python: tuple[str, ...] = ()
    compare: str = "tokens"
    tolerance: float | None = None
    allow_crash: bool = False
    score: str = "bytes"
    # The repr is part of stored fingerprints, so later keys stay out of it.
    output: float | None = field(default=None, repr=False)
    venue: str | None = field(default=None, repr=False)
    input: str = field(default="stdin", repr=False)
    function: str = field(default="p", repr=False)
    hidden: bool | None = field(default=None, repr=False)
    ignore_case: bool = field(default=False, repr=False)
    languages: tuple[Language, ...] = field(default=(), repr=False)
    may_write_files: bool = field(default=False, repr=False)
    """A package's own leave, where its site forbids it."""
    notes: str | None = field(default=None, repr=False)
    written: frozenset[str] = field(default=frozenset(), repr=False)
    """The keys that the user wrote, which win over a site's and a package's."""

    @property
    def site(self) -> Venue:
        return VENUES[self.venue] if self.venue else NO_VENUE

    @property
    def is_quine(self) -> bool:
        """A program's answer is its own source."""
        return self.compare == "source"

    def language_of(self, file: Path) -> Language | None:
        """None for Python, which any file is unless its extension is listed."""
        return next((each for each in self.languages if file.suffix.lower() == f".{each.extension}"), None)

    def split_notes(self, content: bytes) -> tuple[bytes, bytes]:
        """A candidate's program, and the notes below it with the line break between them."""
        start = self.notes and re.search(rb"(\A|\r?\n)" + re.escape(self.notes.encode()), content)
        return (content[: start.start()], content[start.start() :]) if start else (content, b"")

    @property
    def later_keys(self) -> dict[str, object]:
        """Those outside the repr that bear on a verdict, and are not at their default."""
        names = (
            each.name for each in fields(self) if not each.repr and each.name not in ("written", "notes")
        )
        return {name: getattr(self, name) for name in names if getattr(self, name) != getattr(Config, name)}


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value.strip() != "" and "\0" not in value


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < math.inf


def _is_limit(value: Any) -> bool:
    return _is_number(value) and 0 < value < 1e8


def _is_texts(value: object) -> bool:
    return _is_text(value) or (isinstance(value, list) and value != [] and all(map(_is_text, value)))


def _is_pattern(value: Any) -> bool:
    return _is_text(value) and "{name}" in value and not value.startswith("/")


_Kind = tuple[Callable[[Any], bool], str]


def _one_of(*choices: str) -> _Kind:
    quoted = [f'"{choice}"' for choice in choices]
    return choices.__contains__, f"{', '.join(quoted[:-1])} or {quoted[-1]}"


_FLAG: _Kind = (lambda value: isinstance(value, bool), "true or false")
_KEYS: dict[str, _Kind] = {
    "name": (lambda value: isinstance(value, str), "text in quotes"),
    "reference": (_is_text, "a path in quotes"),
    "cases": (_is_text, "a path in quotes"),
    "notes": (_is_text, 'the start of a line in quotes, like "##"'),
    "limits.source": (lambda value: type(value) is int and value > 0, "a whole number above 0"),
    "limits.time": (_is_limit, "a number of seconds above 0"),
    "limits.memory": (_is_limit, "a number of MiB above 0"),
    "judge.python": (_is_texts, 'a version, command or path in quotes, like "3.10", or a list of them'),
    "limits.output": (_is_limit, "a number of MiB above 0"),
    "workspace.samples": (_is_pattern, 'a path with {name} in it, like "tasks/{name}.json"'),
    "workspace.solutions": (
        lambda value: (
            _is_texts(value) and all(map(_is_pattern, [value] if isinstance(value, str) else value))
        ),
        'a path with {name} in it, like "solutions/{name}.py", or a list of them',
    ),
    "judge.venue": _one_of(*VENUES),
    "judge.input": _one_of("stdin", "argv", "call"),
    "judge.function": (lambda value: isinstance(value, str) and value.isidentifier(), "a name in quotes"),
    "judge.hidden": _FLAG,
    "judge.ignore_case": _FLAG,
    "judge.compare": _one_of(
        "tokens", "words", "lines", "end", "crlf", "exact", "sorted-lines", "sorted-blocks", "source"
    ),
    "judge.tolerance": (_is_number, "a number from 0 up, like 1e-6"),
    "judge.allow_crash": _FLAG,
    "judge.score": _one_of("bytes", "chars"),
}
_TABLES = ("limits", "judge", "workspace")


def _nearest_key(key: str) -> str:
    import difflib

    last = key.lower().rpartition(".")[2]
    return max(
        [*_KEYS, *_TABLES, "languages"],
        key=lambda known: difflib.SequenceMatcher(None, last, known.rpartition(".")[2]).ratio(),
    )


def _settings(document: dict[str, Any]) -> dict[str, Any]:
    flat = {}
    languages = {"languages": read_languages(document.pop("languages"))} if "languages" in document else {}
    for key, value in document.items():
        if key not in _TABLES:
            flat[key] = value
        elif isinstance(value, dict):
            flat.update({f"{key}.{inner}": item for inner, item in value.items()})
        else:
            raise ValueError(f"{key} must be a table, begun by a line [{key}]")
    for key, value in flat.items():
        if key not in _KEYS:
            raise ValueError(f"unknown key '{key}'; did you mean '{_nearest_key(key)}'?")
        is_valid, wanted = _KEYS[key]
        if not is_valid(value):
            raise ValueError(f"{key} must be {wanted}, not {value!r}")
    settings = {
        key.rpartition(".")[2]: value for key, value in flat.items() if not key.startswith("workspace.")
    }
    return settings | languages | {key: document[key] for key in ("workspace",) if key in document}


def read_settings(path: Path) -> dict[str, Any]:
    """What the user wrote, by each key's last name."""
    if not path.exists() and not path.is_symlink():
        return {}
    try:
        return _settings(tomllib.loads(read_saved_text(path).decode()))
    except UnicodeDecodeError:
        raise ProblemError(f"{shown(path)}: the file is not UTF-8; save it as UTF-8") from None
    except ValueError as error:
        raise ProblemError(f"{shown(path)}: {error}") from None


def configure(written: Mapping[str, Any], package: Mapping[str, Any]) -> Config:
    """The user's keys, over the package's, over the venue's."""
    chosen = {**package, **written}
    site = VENUES.get(chosen.get("venue", ""), NO_VENUE)
    settings = {**site.settings, **chosen}
    if "tolerance" in chosen and "compare" not in chosen and site.compare_with_tolerance:
        settings["compare"] = site.compare_with_tolerance
    pythons = settings.pop("python", ())
    return Config(
        python=(pythons,) if isinstance(pythons, str) else tuple(pythons),
        written=frozenset(written),
        **settings,
    )
