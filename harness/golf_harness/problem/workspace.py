"""Many problems under one golf.toml: its subfolders, or what its patterns match."""

import fnmatch
import glob
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import ProblemError
from .config import configure, read_settings
from .files import shown
from .folder import Listing, Problem
from .kattis import Package
from .names import plain_name
from .samples import has_samples
from .store import Store

ADDED = "added/{name}"
"""Where `golf add` puts a candidate for which the patterns have no free name."""


def is_problem(folder: Path) -> bool:
    if (folder / "golf.toml").exists() or (folder / "problem.yaml").exists():
        return True
    # reference.py is also a fine name for a file in a problem's reference/ or solutions/.
    if folder.name in ("solutions", "reference") and is_problem(folder.parent):
        return False
    return has_samples(folder) or (folder / "reference.py").is_file()


def read_problem(root: Path, defaults: Mapping[str, Any], listing: Listing | None = None) -> Problem:
    package = Package(root).settings if (root / "problem.yaml").exists() else {}
    written = {**defaults, **read_settings(root / "golf.toml")}
    if "workspace" in written:
        raise ProblemError(f"{shown(root / 'golf.toml')}: a workspace cannot lie within another")
    return Problem(root, configure(written, package), listing)


class _Pattern:
    """A glob with `{name}` in it."""

    def __init__(self, root: Path, text: str) -> None:
        self._root, self.text = root, os.path.normpath(text)
        wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
        parts = re.split(r"(\{name\}|\*\*/?|\*|\?|\[[^]]+\])", self.text)
        pieces = (
            wildcards.get(part) or (part.replace("[!", "[^") if at % 2 else re.escape(part))
            for at, part in enumerate(parts)
        )
        self._regex = "".join(pieces).replace("{name}", "(?P<name>[^/]+)", 1).replace("{name}", "(?P=name)")

    def matches(self) -> Iterator[tuple[Path, str]]:
        """Each with the longest name that fits."""
        wide = re.sub(r"\**\{name\}\**", "*", self.text)
        for found in sorted(glob.glob(wide, root_dir=self._root, recursive=True)):
            if match := re.fullmatch(self._regex, found):
                yield Path(os.path.normpath(self._root / found)), match["name"]

    def known_name(self, path: Path, names: Collection[str]) -> str | None:
        """`a_v2.py` fits `{name}*.py` in several ways, so take the longest name that is a problem's."""
        text = os.path.relpath(path, self._root)
        parts = {
            part[start:end]
            for part in text.split("/")
            for end in range(len(part) + 1)
            for start in range(end)
        }
        for name in sorted((part for part in parts if part in names), key=len, reverse=True):
            # Problem 1 does not own the files of problem 12.
            if re.fullmatch(
                self._regex.replace("(?P<name>[^/]+)", rf"(?P<name>{re.escape(name)})(?!(?<=\d)\d)"), text
            ):
                return name
        return None


class Workspace:
    def __init__(self, root: Path, settings: Mapping[str, Any]) -> None:
        self.root, self.store = root, Store(root / ".golf")
        self._table = settings["workspace"]
        self._defaults = {key: value for key, value in settings.items() if key not in ("workspace", "name")}
        self.name = settings.get("name") or root.name
        self.config = configure(self._defaults, {})

    @property
    def has_folders(self) -> bool:
        return "samples" not in self._table

    @cached_property
    def _samples(self) -> dict[str, list[Path] | None]:
        """By name, in order."""
        if self.has_folders:
            folders = (path for path in sorted(self.root.iterdir()) if path.is_dir() and path.name[0] != ".")
            return dict.fromkeys(
                path.name for path in folders if is_problem(path) or (path / "solutions").is_dir()
            )
        found = defaultdict(list)
        for path, name in _Pattern(self.root, self._table["samples"]).matches():
            found[name].append(path)
        return {name: found[name] for name in sorted(found)}

    @cached_property
    def patterns(self) -> list[_Pattern]:
        texts = self._table.get("solutions", [] if self.has_folders else "solutions/{name}.py")
        texts = [texts] if isinstance(texts, str) else texts
        added = (f"{ADDED}/*.{end}" for end in ("py", *(each.extension for each in self.config.languages)))
        return [_Pattern(self.root, text) for text in (texts if self.has_folders else [*texts, *added])]

    def homes(self, name: str) -> list[Path]:
        """The files that the patterns without wildcards give a problem."""
        texts = (
            each.text.replace("{name}", name) for each in self.patterns if not re.search(r"[*?[]", each.text)
        )
        return [self.root / text for text in texts]

    def names_a_candidate(self, file: Path) -> bool:
        """Whether a pattern would take a file of this name, wherever it lay."""
        names = (os.path.basename(each.text).replace("{name}", "*") for each in self.patterns)
        return any(
            fnmatch.fnmatchcase(file.name, name) and (name != "*" or not file.suffix) for name in names
        )

    def named(self, word: str) -> str | None:
        """The problem that a user means by a word: `Fizz_Buzz` for fizz-buzz, `7` for task007."""
        names = [word] if word in self._samples else self._by_spelling.get(self._plain(word), [])
        return names[0] if len(names) == 1 else None

    def _plain(self, word: str) -> str:
        return re.sub(r"[\W_]", "", plain_name(self.config.site.member_name(word)))

    @cached_property
    def _by_spelling(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self._samples:
            found[self._plain(name)].append(name)
        return found

    @cached_property
    def _candidates(self) -> dict[str | None, list[Path]]:
        found = defaultdict(list)
        for pattern in self.patterns:
            for path, name in pattern.matches():
                if not path.is_dir():
                    found[name if name in self._samples else pattern.known_name(path, self._samples)].append(
                        path
                    )
        return found

    @cached_property
    def owners(self) -> dict[Path, str]:
        """The problem of each file that a pattern matches."""
        by_name = (*self._samples.items(), *self._candidates.items())
        return {path: name for name, paths in by_name if name for path in paths or ()}

    @property
    def strays(self) -> list[Path]:
        """Candidates for no problem."""
        return [path for path in self._candidates.get(None, []) if path not in self.owners]

    def names(self, only: Sequence[str] = ()) -> list[str]:
        if not self._samples:
            what = (
                "no subfolder is a problem"
                if self.has_folders
                else f"nothing matches {self._table['samples']}"
            )
            raise ProblemError(f"{shown(self.root / 'golf.toml')}: {what}")
        return select(list(self._samples), only)

    def problem(self, name: str) -> Problem:
        samples, candidates = self._samples[name], tuple(self._candidates.get(name, ()))
        if samples is None:
            return read_problem(self.root / name, self._defaults, Listing(name, candidates))
        return Problem(self.root, self.config, Listing(name, candidates, tuple(samples)))

    def owner_of(self, file: Path) -> str | None:
        """By a pattern, by its folder or, as for a draft, by its name."""
        path = Path(os.path.abspath(file))
        places = (self.owners.get(each) for each in (path, *path.parents))
        folder = (
            path.relative_to(self.root).parts[:1]
            if self.has_folders and path.is_relative_to(self.root)
            else ()
        )
        if name := next((name for name in (*places, *folder) if name in self._samples), None):
            return name
        pieces = re.split(r"[-_. ]", path.stem)
        beginnings = ("-".join(pieces[:count]) for count in range(len(pieces), 1, -1))
        # A number alone names a problem, but not as the 2 of draft_2.py.
        words = (piece for piece in pieces if piece in self._samples or not piece.isdigit())
        return next(filter(None, map(self.named, (path.stem, *beginnings, *words, path.parent.name))), None)


def select(names: list[str], only: Sequence[str]) -> list[str]:
    by_spelling = {plain_name(name): name for name in names}
    only = [
        pattern if pattern in names else by_spelling.get(plain_name(pattern), pattern) for pattern in only
    ]
    for pattern in only:
        if not any(fnmatch.fnmatchcase(name, pattern) for name in names):
            raise ProblemError(f"--only {pattern}: no problem has such a name; the first is {names[0]}")
    return [name for name in names if not only or any(fnmatch.fnmatchcase(name, pattern) for pattern in only)]
