"""Finding a problem's samples. What is unambiguous is used, and the rest is named."""

import itertools
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..errors import ProblemError
from .files import read_saved_text, shown
from .tables import CaseList

_FOLDERS = ("samples", "sample", "test", "tests", "data")
_NAME = re.compile(r"(?P<stem>.+)\.(?:(?P<input>in|input)|(?P<answer>out|ans|output))(?:\.txt)?", re.I)
_LOOKS_LIKE_A_TEST = re.compile(r"(?<![a-z])(in|inp|input|out|output|ans|answer|expected)s?(?![a-z])", re.I)
_NO_DATA = re.compile(
    r"readme(\.txt|\.rst)?|.*(~|#|\.(md|ya?ml|pyc?|png|jpe?g|svg|desc|hint|interaction|statement|download))",
    re.I,
)
_KATTIS_TESTS = ("sample", "secret")
_KATTIS_DISPLAY = (("sample", "statement"), ("sample", "download"))
# These hold what a package's own validators are tested with.
_KATTIS_OTHERS = re.compile(r"bad|(in)?valid_(input|answer|output)s?")


@dataclass(frozen=True)
class Sample:
    path: Path
    text: bytes
    saved_answer: bytes | None
    cases: tuple[str, ...] = ()
    flags: tuple[str, ...] | None = None
    """For a Kattis package's validator."""
    labels: tuple[str, ...] = ()
    """Of its examples, where a table names them: "train 2"."""
    listed: CaseList | None = field(default=None, compare=False)
    """The list that it is in one order. Each case of that is an example."""

    @cached_property
    def answer(self) -> bytes | None:
        """With LF for CRLF, unless the file has both, and so means them."""
        saved = self.saved_answer
        return (
            saved.replace(b"\r\n", b"\n") if saved and saved.count(b"\n") == saved.count(b"\r\n") else saved
        )


@dataclass
class SampleFiles:
    pairs: list[tuple[Path, Path | None]] = field(default_factory=list)
    """Each input with its answer."""
    lone_answers: list[Path] = field(default_factory=list)
    tables: list[Path] = field(default_factory=list)
    """JSON files, each with many samples."""
    unused: list[Path] = field(default_factory=list)

    @property
    def paths(self) -> list[Path]:
        return [*filter(None, itertools.chain(*self.pairs)), *self.lone_answers, *self.tables]

    def add(self, paths: list[Path], is_kattis: bool = False) -> list[Path]:
        """Files of one folder. Returns those whose names say nothing."""
        _pair(paths, is_kattis, self)
        self.tables += (path for path in paths if path.suffix.lower() == ".json")
        return [path for path in paths if not _NAME.fullmatch(path.name) and path.suffix.lower() != ".json"]

    def read(self) -> list[Sample]:
        """Smallest first."""
        samples = [
            Sample(path, read_saved_text(path), read_saved_text(answer) if answer else None)
            for path, answer in self.pairs
        ]
        return sorted(samples, key=lambda sample: len(sample.text))


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((entry for entry in entries if entry.name[0] != "."), key=lambda entry: entry.name)
    except OSError as error:
        raise ProblemError(f"{shown(folder)}: {error.strerror}") from None


def _is_folder(entry: os.DirEntry[str]) -> bool:
    if entry.is_symlink() and not os.path.exists(entry.path):
        raise ProblemError(f"{shown(Path(entry.path))}: this link leads nowhere, so tests may be missing")
    return entry.is_dir()


def _homes(root: Path) -> Iterator[tuple[Path, bool]]:
    """Each folder of samples, and whether Kattis's rules hold in it."""
    entries = [entry for entry in _entries(root) if entry.name.lower() in _FOLDERS and _is_folder(entry)]
    for entry in sorted(entries, key=lambda entry: _FOLDERS.index(entry.name.lower())):
        yield Path(entry.path), entry.name.lower() == "data"


def _listings(folder: Path, is_kattis: bool, seen: set[str]) -> Iterator[list[Path]]:
    """The files of each folder from here down, through links too."""
    if (real := os.path.realpath(folder)) in seen:
        return
    entries = [entry for entry in _entries(folder) if not (is_kattis and entry.name[0] == "-")]
    yield [Path(entry.path) for entry in entries if not _is_folder(entry)]
    for inner in (Path(entry.path) for entry in entries if entry.is_dir()):
        is_foreign = (inner / "golf.toml").exists() or inner.name == "__pycache__"
        is_foreign |= is_kattis and (folder.name, inner.name) in _KATTIS_DISPLAY
        if not is_foreign and not (
            is_kattis and (inner.suffix == ".files" or (not seen and _KATTIS_OTHERS.fullmatch(inner.name)))
        ):
            yield from _listings(inner, is_kattis, seen | {real})


def _only(paths: list[Path]) -> Path | None:
    for other in paths[1:]:
        if read_saved_text(other).split() != read_saved_text(paths[0]).split():
            raise ProblemError(
                f"{shown(paths[0])} and {shown(other)} differ, and are for one test: delete or rename one"
            )
    return paths[0] if paths else None


def _pair(paths: list[Path], is_kattis: bool, found: SampleFiles) -> None:
    names = {path: name for path in paths if (name := _NAME.fullmatch(path.name))}
    stems = {name["stem"] for name in names.values() if name["input"]}
    by_folded = {stem.lower(): stem for stem in stems}
    tests: dict[str, tuple[list[Path], list[Path]]] = defaultdict(lambda: ([], []))
    for path, name in names.items():
        stem = name["stem"] if name["stem"] in stems else by_folded.get(name["stem"].lower(), name["stem"])
        tests[stem][name["input"] is None].append(path)
    for inputs, answers in tests.values():
        if is_kattis:  # there a .out is for display, or left by a run
            answers = [path for path in answers if names[path]["answer"].lower() == "ans"] or answers
        if text := _only(inputs):
            found.pairs.append((text, _only(answers)))
        else:
            found.lone_answers += answers


def _pair_as_kattis(paths: list[Path], place: tuple[str, ...], found: SampleFiles) -> None:
    """In a package, each `.in` below sample/ or secret/ is a test, and only a `.ans` is its answer."""
    named = [path for path in paths if _NAME.fullmatch(path.name)]
    tests = [path for path in named if path.suffix == ".in" and place[:1] and place[0] in _KATTIS_TESTS]
    for path in tests:
        if not (answer := path.with_suffix(".ans")).exists():
            raise ProblemError(f"{shown(path)}: a package's test needs its answer in {answer.name}")
        found.pairs.append((path, answer))
    used = {path.with_suffix(suffix) for path in tests for suffix in (".in", ".ans", ".out")}
    found.unused += (path for path in named if path not in used)


def find_samples(root: Path, takes_tables: bool = False) -> SampleFiles:
    found = SampleFiles()
    is_package = (root / "problem.yaml").exists()
    for home, is_kattis in _homes(root):
        for paths in _listings(home, is_kattis, set()):
            paths = [path for path in paths if not _NO_DATA.fullmatch(path.name)]
            if paths and is_kattis and is_package:
                _pair_as_kattis(paths, paths[0].parent.relative_to(home).parts, found)
                continue
            # Folders of the other names often hold what has nothing to do with golf.
            is_dedicated = home.name.lower().startswith("sample")
            paths = [path for path in paths if path.suffix.lower() != ".json" or is_dedicated or takes_tables]
            for path in found.add(paths, is_kattis):
                if is_dedicated or _LOOKS_LIKE_A_TEST.search(str(path.relative_to(home))):
                    found.unused.append(path)
    return found


def listed_samples(paths: Iterable[Path]) -> SampleFiles:
    """From files and folders that a pattern has named. An input brings its answer along."""
    found = SampleFiles()
    by_folder: defaultdict[Path, list[Path]] = defaultdict(list)
    for path in paths:
        if path.is_dir():
            for listing in _listings(path, False, set()):
                found.unused += found.add([each for each in listing if not _NO_DATA.fullmatch(each.name)])
        elif path.suffix.lower() == ".txt" and not _NAME.fullmatch(path.name):
            found.lone_answers.append(path)  # as code.golf's repository keeps a hole's answer
        else:
            others = (
                path.with_suffix(suffix) for suffix in (".in", ".out", ".ans") if _NAME.fullmatch(path.name)
            )
            by_folder[path.parent] += [path, *filter(Path.exists, others)]
    for listing in by_folder.values():
        found.unused += found.add(sorted(set(listing)))
    return found


def hint_at_strays(folder: Path) -> str:
    """For a folder with no samples, about the files in it that may be meant as some."""
    names = [path.name for path in sorted(folder.glob("*")) if path.is_file() and path.suffix != ".py"]
    strays = [name for name in names if _LOOKS_LIKE_A_TEST.search(name) and not _NO_DATA.fullmatch(name)]
    listed = ", ".join(strays[:4]) + (", ..." if strays[4:] else "")
    return f". If {listed} are samples, move them to samples/ as NAME.in and NAME.out" if strays else ""


def has_samples(folder: Path) -> bool:
    """Shallow on purpose: the search for a problem passes folders like /, whose data/ may be a whole disk."""
    patterns = [f"{name}/*" for plain in _FOLDERS for name in (plain, plain.title())] + [
        "data/*/*.in",
        "data/secret/*/*.in",
    ]
    names = (_NAME.fullmatch(path.name) for pattern in patterns for path in folder.glob(pattern))
    has_others = any(path.suffix in (".out", ".ans", ".json") for path in folder.glob("samples/*"))
    return has_others or any(name and name["input"] for name in names)


def _cleaned(text: bytes) -> tuple[bytes, str]:
    """The text without what editors and pasting do to it, and the name of that."""
    faults = {
        "CRLF line ends": b"\r\n" in text,
        "a blank line at its end": re.search(rb"\n\s*\n\s*\Z", text[-999:]),
        "a blank line at its start": re.match(rb"[ \t\r]*\n\s*\S", text),
        "spaces at the end of a line": re.search(rb"[ \t]\r?(\n|\Z)", text),
        "no final newline": text and not text.endswith(b"\n"),
    }
    clean = b"\n".join(line.rstrip() for line in text.split(b"\n")).strip(b"\n") + b"\n"
    return clean, " and ".join(name for name, is_there in faults.items() if is_there)


def respellings(text: bytes, answer: bytes | None) -> Iterator[tuple[bytes, bytes | None, str]]:
    """Cleaner spellings of a sample and its answer, each with what to say if a failure goes away on it."""
    advice = (
        "on the clean spelling the failure goes away. Mend the file, unless the judge's data is like that."
    )
    clean, faults = _cleaned(text)
    if faults:
        yield clean, answer, f"The cause is that the sample's input has {faults}: {advice}"
    clean_answer, answer_faults = _cleaned(answer or b"")
    if answer_faults:
        yield text, clean_answer, f"The cause is that the sample's answer has {answer_faults}: {advice}"
    if faults and answer_faults:
        yield (
            clean,
            clean_answer,
            f"The cause is that the sample's input has {faults}, and its answer {answer_faults}: {advice}",
        )
