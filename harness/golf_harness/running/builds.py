"""Programs in other languages: finding their tools, and building them."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..errors import ProblemError
from ..problem.cache import digest
from ..problem.files import shown
from ..problem.folder import Problem
from ..problem.input import as_text
from .interpreters import Interpreter, clean_environment

BUILD_SECONDS = 120
_MESSAGE_LINES = 12


class BuildError(Exception):
    """Carries the compiler's message."""


def _tool(problem: Problem, word: str, extension: str) -> str:
    if "{program}" in word or "{file}" in word:
        return word
    if found := shutil.which(problem.root / os.path.expanduser(word) if "/" in word else word):
        return os.path.abspath(found)
    raise ProblemError(f"{shown(problem.root / 'golf.toml')}: languages.{extension}: `{word}` was not found")


def toolchain_for(problem: Problem, file: Path) -> Interpreter | None:
    """None for a Python file."""
    if not (language := problem.config.language_of(file)):
        return None
    if problem.config.input == "call":
        raise ProblemError(f'{shown(file)}: with input = "call", a program must be Python')
    run, build = (
        command and (_tool(problem, command[0], language.extension), *command[1:])
        for command in (language.run, language.build)
    )
    return Interpreter((build or run)[0], (0, 0), foreign=language._replace(run=run, build=build))


def identity(tool: Interpreter) -> object:
    """Changes when the interpreter or the compiler is replaced."""
    paths = [tool.path, *(tool.foreign.run[:1] if tool.foreign else ())]
    return tool, [(os.path.getsize(path), os.path.getmtime(path)) for path in paths if os.path.exists(path)]


def filled(command: tuple[str, ...], file: Path, program: Path | str) -> tuple[str, ...]:
    places = {"{file}": str(file), "{program}": str(program)}
    return tuple(re.sub(r"\{file\}|\{program\}", lambda match: places[match[0]], word) for word in command)


def _compile(command: tuple[str, ...], folder: Path) -> None:
    with tempfile.TemporaryFile() as log:
        compiler = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=clean_environment(),
            start_new_session=True,
        )
        try:
            status = compiler.wait(BUILD_SECONDS)
        except subprocess.TimeoutExpired:
            raise BuildError(f"the build took over {BUILD_SECONDS} s") from None
        finally:
            with contextlib.suppress(OSError):
                os.killpg(compiler.pid, signal.SIGKILL)
            compiler.wait()
        if status:
            log.seek(0)
            lines = as_text(log.read(1 << 14)).replace(f"{folder}/", "").strip().splitlines()
            raise BuildError("\n".join(lines[:_MESSAGE_LINES]) or f"the build ended with status {status}")


def make_once(folder: Path, fill: Callable[[Path], None]) -> None:
    """The folder appears whole or not at all."""
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            (draft := Path(temporary, "build")).mkdir()
            fill(draft)
            with contextlib.suppress(OSError):  # another run was quicker
                draft.rename(folder)


def built(tool: Interpreter, program: bytes | Path, home: Path) -> Interpreter:
    """With the command that runs the program. A file is built where it lies, so it may use its neighbours.

    A build may read anything, so `home` must not outlive one check.
    """
    language = tool.foreign
    assert language
    folder = home.absolute() / f"build-{digest(tool, program)[:24]}"

    def file_in(folder: Path) -> Path:
        return program.absolute() if isinstance(program, Path) else folder / f"Main.{tool.label}"

    def build(draft: Path) -> None:
        if isinstance(program, bytes):
            file_in(draft).write_bytes(program)
            file_in(draft).chmod(0o755)
        if language.build:
            _compile(filled(language.build, file_in(draft), draft / "program"), draft)
        first = filled(language.run, draft, draft / "program")[0]
        if "{program}" in language.run[0] and not os.access(first, os.X_OK):
            raise ProblemError(f"golf.toml: languages.{tool.label}: the build leaves no {{program}} to run")

    make_once(folder, build)
    return replace(tool, command=filled(language.run, file_in(folder), folder / "program"))
