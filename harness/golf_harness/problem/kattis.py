"""A Kattis problem package, in the legacy format or a later one: its limits, flags and validators."""

import contextlib
import os
import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from ..errors import ProblemError
from .files import read_saved_text, shown

_SUPPORTED = ("pass-fail", "scoring", "default", "custom", "score")
_VERSIONS = ("legacy", "2023-07", "2025-09")
_GROUP_FILES = ("testdata.yaml", "test_group.yaml")
_FLAG_KEYS = ("output_validator_args", "output_validator_flags")
_INPUT_FLAG_KEYS = ("input_validator_args", "input_validator_flags")
_INPUT_VALIDATORS = ("input_validators", "input_format_validators")
_TOLERANCES = {"float_tolerance": (0, 1), "float_absolute_tolerance": (0,), "float_relative_tolerance": (1,)}


class DefaultFlags(NamedTuple):
    """What the default validator makes of its arguments."""

    is_case_sensitive: bool
    is_space_sensitive: bool
    absolute: float | None
    relative: float | None


@cache
def default_flags(flags: tuple[str, ...]) -> DefaultFlags:
    tolerances: list[float | None] = [None, None]
    words = iter(flags)
    for word in words:
        if word in _TOLERANCES:
            try:
                value = float(next(words, ""))
            except ValueError:
                raise ValueError(f"the validator flag {word} needs a number after it") from None
            for at in _TOLERANCES[word]:
                tolerances[at] = value
        elif word not in ("case_sensitive", "space_change_sensitive"):
            raise ValueError(f"the default validator has no flag '{word}'")
    return DefaultFlags("case_sensitive" in flags, "space_change_sensitive" in flags, *tolerances)


def _read(path: Path) -> dict[str, Any]:
    import yaml

    try:
        document = yaml.safe_load(read_saved_text(path)) if path.exists() else None
    except (yaml.YAMLError, ValueError) as error:
        raise ProblemError(f"{shown(path)}: {' '.join(str(error).split())}") from None
    if not isinstance(document, dict | None):
        raise ProblemError(f"{shown(path)}: it must hold keys with values")
    return document or {}


def _words(value: object) -> list[str]:
    return [str(item) for item in value] if isinstance(value, list) else str(value or "").split()


class Package:
    def __init__(self, root: Path) -> None:
        self.root, self._path = root, root / "problem.yaml"
        self._about = _read(self._path)
        self._groups: dict[Path, dict[str, Any]] = {}

    def _refuse(self, path: Path, what: str) -> NoReturn:
        raise ProblemError(f"{shown(path)}: golf cannot judge {what}")

    def _table(self, key: str) -> dict[str, Any]:
        if not isinstance(table := self._about.get(key) or {}, dict):
            raise ProblemError(f"{shown(self._path)}: {key} must hold keys with values")
        return table

    def require_supported(self, has_other_languages: bool) -> None:
        """A rule that golf does not enforce must not be passed in silence."""
        if not (version := str(self._about.get("problem_format_version", "legacy"))).startswith(_VERSIONS):
            self._refuse(self._path, f"packages of the format {version}")
        for kind in _words(self._about.get("type")) + _words(self._about.get("validation")):
            if kind not in _SUPPORTED:
                self._refuse(self._path, f"{kind} problems")
        allowed = _words(self._about.get("languages")) or ["all"]
        if "all" not in allowed and (has_other_languages or "python3" not in allowed):
            self._refuse(self._path, f"a package whose languages are only {', '.join(allowed)}")
        for path in self.root.glob("include/*"):
            if has_other_languages or path.name.startswith(("python", "default")):
                self._refuse(path, "problems that add files to a submission")
        for path in self.root.glob("static_validator*"):
            self._refuse(path, "problems with a static validator")

    @property
    def settings(self) -> dict[str, Any]:
        limits, name = self._table("limits"), self._about.get("name")
        if "time_limit" not in limits and (path := self.root / ".timelimit").is_file():
            limits["time_limit"] = read_saved_text(path).decode(errors="replace")
        settings: dict[str, Any] = {
            "venue": "kattis",
            "may_write_files": self._about.get("allow_file_writing") is True,
        }
        for key, ours in {
            "time_limit": "time",
            "memory": "memory",
            "output": "output",
            "code": "source",
        }.items():
            with contextlib.suppress(TypeError, ValueError):
                if 0 < (value := float(limits.get(key))) < 1e8:  # type: ignore[arg-type]
                    settings[ours] = int(1024 * value) if key == "code" else value
            if limits.get(key) is not None and ours not in settings:
                raise ProblemError(f"{shown(self._path)}: limits.{key} must be a number above 0")
        if name:
            settings["name"] = str(
                name.get("en") or next(iter(name.values())) if isinstance(name, dict) else name
            )
        return settings

    def files(self) -> list[Path]:
        """Those that bear on a verdict, the tests apart."""
        found = [self._path, self.root / ".timelimit"]
        validators = self.validators + self.input_validators
        found += (path for each in validators for path in (each, *each.rglob("*")))
        for folder, folders, names in os.walk(self.root / "data", followlinks=True):
            folders[:] = [
                name
                for name in folders
                if not Path(folder).resolve().is_relative_to(Path(folder, name).resolve())
            ]
            found += (
                Path(folder, name) for name in names if name.endswith(".yaml") or folder.endswith(".files")
            )
        found += self.root.glob("include/*/*")
        return sorted(path for path in found if path.is_file())

    def with_constants(self, text: str) -> str:
        constants = self._table("constants")

        def value(match: re.Match[str]) -> str:
            found = constants.get(match[1], match[0])
            return str(found.get(match[2] or "value", match[0]) if isinstance(found, dict) else found)

        return re.sub(r"\{\{(\w+)(?:\.(\w+))?\}\}", value, text)

    @cached_property
    def validators(self) -> list[Path]:
        """Each a file or a folder. With none, the default validator decides."""
        is_legacy = str(self._about.get("problem_format_version", "legacy")).startswith("legacy")
        is_wanted = "custom" in _words(self._about.get("validation"))
        found = sorted((self.root / "output_validators").glob("[!.]*")) if is_wanted or not is_legacy else []
        if (single := self.root / "output_validator").is_dir() and (is_wanted or not is_legacy):
            inside = sorted(single.glob("[!.]*"))
            found = inside if len(inside) == 1 and inside[0].is_dir() else [single]
        if is_wanted and not found:
            raise ProblemError(
                f"{shown(self._path)}: validation is custom, and output_validators/ holds nothing"
            )
        return found

    @cached_property
    def input_validators(self) -> list[Path]:
        found = (path for name in _INPUT_VALIDATORS for path in (self.root / name).glob("[!._]*"))
        return sorted(path for path in found if path.suffix not in (".h", ".md", ".txt"))

    def input_flags(self, test: Path) -> tuple[str, ...]:
        """Those of the nearest group that has any."""
        for folder in test.parents:
            if not folder.is_relative_to(self.root / "data"):
                continue
            for name in _GROUP_FILES:
                group = _read(folder / name)
                if key := next((key for key in _INPUT_FLAG_KEYS if key in group), None):
                    # A table gives each validator its own.
                    values = [*group[key].values()][:1] if isinstance(group[key], dict) else [group[key]]
                    return tuple(self.with_constants(word) for value in values for word in _words(value))
        return ()

    def input_flag_sets(self) -> list[tuple[str, ...]]:
        """An input is legal if it would be so in some secret group. The last is mostly the widest."""
        secret = self.root / "data/secret"
        groups = sorted({path.parent for name in _GROUP_FILES for path in secret.rglob(name)})
        innermost = [group for group in groups if not any(group in other.parents for other in groups)]
        return list(
            dict.fromkeys(self.input_flags(group / "test.in") for group in innermost[::-1] or [secret])
        )

    def flags(self, test: Path | None = None) -> tuple[str, ...]:
        """For a test's input file. An input from elsewhere counts as a secret one."""
        data = self.root / "data"
        is_ours = test is not None and test.is_relative_to(data)
        folder = test.parent if test and is_ours else data / "secret"
        places = [
            each / name
            for each in (folder, *folder.parents)
            if each.is_relative_to(data)
            for name in _GROUP_FILES
        ]
        if test and is_ours:
            places.insert(0, test.with_suffix(".yaml"))
            if (files := test.with_suffix(".files")).exists():
                self._refuse(files, "tests that come with files")
        own, origin = None, self._path
        for place in places:
            group = self._groups[place] = self._groups.get(place) or _read(place)
            if group.get("args"):
                self._refuse(place, "tests that have both an input and arguments")
            if group.get("static_validation_score") is not None:
                self._refuse(place, "problems with a static validator")
            if own is None and (key := next((key for key in _FLAG_KEYS if key in group), None)):
                own, origin = _words(group[key]), place
        flags = tuple(map(self.with_constants, _words(self._about.get("validator_flags")) + (own or [])))
        try:
            if not self.validators:
                default_flags(flags)
        except ValueError as error:
            raise ProblemError(f"{shown(origin)}: {error}") from None
        return flags
