"""Reading golf.toml."""

import difflib
import math
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import ProblemError
from .files import read_saved_text, shown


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


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value.strip() != "" and "\0" not in value


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < math.inf


def _is_limit(value: Any) -> bool:
    return _is_number(value) and 0 < value < 1e8


def _is_pythons(value: object) -> bool:
    return _is_text(value) or (isinstance(value, list) and value != [] and all(map(_is_text, value)))


_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "name": (lambda value: isinstance(value, str), "text in quotes"),
    "reference": (_is_text, "a path in quotes"),
    "cases": (_is_text, "a path in quotes"),
    "limits.source": (lambda value: type(value) is int and value > 0, "a whole number above 0"),
    "limits.time": (_is_limit, "a number of seconds above 0"),
    "limits.memory": (_is_limit, "a number of MiB above 0"),
    "judge.python": (_is_pythons, 'a version, command or path in quotes, like "3.10", or a list of them'),
    "judge.compare": (lambda value: value in ("tokens", "lines", "exact"), '"tokens", "lines" or "exact"'),
    "judge.tolerance": (_is_number, "a number from 0 up, like 1e-6"),
    "judge.allow_crash": (lambda value: isinstance(value, bool), "true or false"),
    "judge.score": (lambda value: value in ("bytes", "chars"), '"bytes" or "chars"'),
}
_TABLES = ("limits", "judge")


def _nearest_key(key: str) -> str:
    last = key.lower().rpartition(".")[2]
    return max(
        [*_KEYS, *_TABLES],
        key=lambda known: difflib.SequenceMatcher(None, last, known.rpartition(".")[2]).ratio(),
    )


def _settings(document: dict[str, Any]) -> dict[str, Any]:
    flat = {}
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
    return {key.rpartition(".")[2]: value for key, value in flat.items()}


def read_config(path: Path) -> Config:
    if not path.exists() and not path.is_symlink():
        return Config()
    try:
        settings = _settings(tomllib.loads(read_saved_text(path).decode()))
    except UnicodeDecodeError:
        raise ProblemError(f"{shown(path)}: the file is not UTF-8; save it as UTF-8") from None
    except ValueError as error:
        raise ProblemError(f"{shown(path)}: {error}") from None
    pythons = settings.pop("python", ())
    return Config(python=(pythons,) if isinstance(pythons, str) else tuple(pythons), **settings)
