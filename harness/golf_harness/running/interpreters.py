"""Finding the Python that a problem asks for."""

import itertools
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import ProblemError
from ..problem.files import shown
from ..problem.folder import Problem
from ..problem.languages import Language

Version = tuple[int, int]
OLDEST_PYPY = (3, 9)
"""The oldest language that a site's PyPy is taken to speak."""
_NEEDED_TO_RUN = (
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
)
_VERSION = re.compile(r"(python|pypy)?-?(\d+(?:\.\d+){0,2})?")
_DESCRIBE = (
    "import sys;print('%d.%d.%d'%sys.version_info[:3]);print('PyPy' in sys.version);print(sys.executable)"
)


@dataclass(frozen=True)
class Interpreter:
    path: str
    version: tuple[int, ...]
    is_pypy: bool = False
    stands_in_for: tuple[int, ...] | None = None
    """The wanted version, where that is not installed."""
    stands_in_for_pypy: bool = False
    foreign: Language | None = None
    """Set where this is another language's compiler or runtime."""
    command: tuple[str, ...] = ()
    """What runs one program of that language, once it is built."""

    @property
    def label(self) -> str:
        if self.foreign:
            return self.foreign.extension
        return ("PyPy " if self.is_pypy else "") + dotted(self.version)

    @property
    def language(self) -> Version:
        """The version whose syntax a program must keep to."""
        major, minor = (*(self.stands_in_for or self.version), 0)[:2]
        return major, minor

    @property
    def can_fork(self) -> bool:
        return not self.is_pypy and self.version >= (3, 6)

    @property
    def absentee(self) -> str | None:
        """The Python that it stands in for."""
        if self.stands_in_for_pypy:
            return "PyPy"
        return f"Python {dotted(self.stands_in_for)}" if self.stands_in_for else None

    @property
    def caveat(self) -> str | None:
        if not self.absentee:
            return None
        wanted = "pypy3" if self.stands_in_for_pypy else dotted(self.stands_in_for or ())
        return (
            f"{self.absentee} is not installed: CPython {self.label} stands in, and a program must keep to "
            f"what both are known to accept.{_how_to_get(wanted)}"
        )


def _how_to_get(wanted: str) -> str:
    """Nothing for a Python that conda-forge does not have."""
    if wanted.startswith("pypy3"):
        name = package = "pypy3.9"
    elif match := re.fullmatch(r"(?:python)?((?:2\.7|3\.(?:[5-9]|1\d))(?:\.\d+)?)", wanted):
        name, package = f"python{match[1]}", f"python={match[1]}"
    else:
        return ""
    return f" To get it: conda create -y -p ~/.conda/envs/{name} -c conda-forge {package}"


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def running_python() -> Interpreter:
    return Interpreter(sys.executable, sys.version_info[:3], platform.python_implementation() == "PyPy")


def clean_environment() -> dict[str, str]:
    return {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "FORCE_COLOR"))
    }


def bare_environment() -> dict[str, str]:
    """For code that is not the user's own, which must not see their keys."""
    # Each of NumPy's threads would take address space, of which a screen has little.
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return {name: os.environ[name] for name in _NEEDED_TO_RUN if name in os.environ} | one_thread


def ask(command: list[str], text: bytes = b"", cwd: str | None = None) -> str | None:
    """What a short command prints, or None if it fails."""
    try:
        options: dict[str, Any] = {"env": clean_environment(), "cwd": cwd, "stderr": subprocess.DEVNULL}
        return os.fsdecode(subprocess.check_output(command, input=text, timeout=60, **options))
    except (OSError, subprocess.SubprocessError):
        return None


@cache
def _describe(command: str) -> Interpreter | None:
    """Asks the command itself, which sees through shims and finds those that don't run."""
    output = ask([command, "-c", _DESCRIBE], cwd="/" if "shims" not in command else None)
    try:
        version, is_pypy, path = (output or "").splitlines()[-3:]
        return Interpreter(path or command, tuple(map(int, version.split("."))), is_pypy == "True")
    except ValueError:
        return None


def _commands(kind: str, version: tuple[int, ...]) -> Iterator[str]:
    """Likely places, with shims last because they are slow to start."""
    names = [kind + dotted(version[:length]) for length in (2, 1, 0)]
    on_path = [shutil.which(name, path=folder) for name in names for folder in os.get_exec_path()]
    commands = [os.path.abspath(command) for command in on_path if command]
    exact = [command for command in commands if command.endswith(names[0]) and "/shims/" not in command]
    yield from exact
    home = Path(os.path.expanduser("~"))
    data = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")
    pyenv = Path(os.environ.get("PYENV_ROOT") or home / ".pyenv") / "versions"
    uv = Path(os.environ.get("UV_PYTHON_INSTALL_DIR") or data / "uv/python")
    conda = [
        folder
        for kind in (".conda", "*conda[0-9]", "*mamba", "miniforge3")
        for folder in home.glob(f"{kind}/envs")
    ]
    for store in (pyenv, uv, *conda):
        installed = map(str, store.glob(f"*/bin/{names[0]}"))
        yield from sorted(installed, key=lambda path: [*map(int, re.findall(r"\d+", path))], reverse=True)
    yield from sorted((command for command in commands if command not in exact), key=lambda c: "/shims/" in c)


def _installed(kind: str, version: tuple[int, ...]) -> Iterator[Interpreter]:
    for python in itertools.chain([running_python()], map(_describe, _commands(kind, version))):
        if python and python.version[: len(version)] == version and python.is_pypy == (kind == "pypy"):
            yield python


def _nearest(minor: int) -> Interpreter:
    """A newer Python can run what an older one would, so that comes first."""
    running = running_python()
    newer, older = (
        range(minor + 1, max(minor, running.version[1]) + 3),
        range(minor - 1, running.version[1], -1),
    )
    return next(
        (python for other in (*newer, *older) for python in _installed("python", (3, other))), running
    )


def find_python(wanted: str, base: Path, *, may_stand_in: bool = False) -> Interpreter:
    """`wanted` is a version, a command, or a path from `base`."""
    match = _VERSION.fullmatch(wanted)
    version = tuple(map(int, match[2].split("."))) if match and match[2] else ()
    kind = (match and match[1]) or "python"
    if not match or match[1]:
        command = str(base / os.path.expanduser(wanted)) if "/" in wanted else shutil.which(wanted)
        if command and (found := _describe(os.path.abspath(command))):
            return found
    if match and wanted:
        for found in _installed(kind, version):
            return found
        # Only CPython 3 can speak for CPython 3.
        if may_stand_in and kind == "python" and len(version) > 1 and version[0] == 3:
            # The same language with other patches is the closest stand-in.
            near = (
                find_python(dotted(version[:2]), base, may_stand_in=True)
                if version[2:]
                else _nearest(version[1])
            )
            return replace(near, stands_in_for=version)
    raise ProblemError(
        f"Python '{wanted}' was not found on PATH or among pyenv's, uv's and conda's, or does not run."
        + _how_to_get(wanted)
    )


def pythons_for(problem: Problem, requested: Sequence[str]) -> list[Interpreter]:
    found = [find_python(wanted, Path.cwd()) for wanted in requested]
    try:
        configured = () if requested else problem.config.python
        if (
            "python" not in problem.config.written
            and configured == ("pypy3",)
            and not any(_installed("pypy", (3,)))
        ):
            return [replace(running_python(), stands_in_for=OLDEST_PYPY, stands_in_for_pypy=True)]
        found += [find_python(wanted, problem.root, may_stand_in=True) for wanted in configured]
    except ProblemError as error:
        raise ProblemError(f"{shown(problem.root / 'golf.toml')}: judge.python: {error}") from None
    return list(dict.fromkeys(found)) or [running_python()]
