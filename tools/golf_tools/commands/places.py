"""Which problem a command is meant for, and the programs that it is given."""

import contextlib
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.problem.files import MAX_SOURCE_BYTES, read_source, shown
from golf_harness.problem.finding import Place, find_place, load_place, problem_in
from golf_harness.problem.folder import Problem
from golf_harness.problem.workspace import Workspace, select
from golf_harness.running.drivers import driver_for
from golf_harness.running.interpreters import Interpreter, find_python, pythons_for, running_python

from .terminal import suggestion

STARTED_IN, CHOSEN = "golf.started_in", "golf.problem"
"""Where -C and --problem leave their word, in the context of the command."""
STDIN = Path("-")


def complete_name(context: click.Context, _: click.Parameter, begun: str) -> list[str]:
    """For the shell: the problems of the workspace."""
    from golf_harness.problem.names import plain_name

    with contextlib.suppress(ProblemError, OSError):
        place = load_place(Path())
        place = load_place(place.root.parent) if isinstance(place, Problem) and place.listing else place
        names = place.names() if isinstance(place, Workspace) else []
        typed = {name if name.startswith(begun) else plain_name(name) for name in names}
        return sorted(name for name in typed if name.startswith(begun))
    return []


def locate(file: Path) -> Path:
    """A file to read. After -C it is looked for in that folder, and then where the user stands."""
    context = click.get_current_context(silent=True)
    started_in: Path | None = context.meta.get(STARTED_IN) if context else None
    if started_in and not file.exists() and (started_in / file).exists():
        return started_in / file
    return file


@cache
def _place(folder: Path) -> Place | None:
    return find_place(folder) if folder.is_dir() else None


def named_problem(name: str) -> Problem:
    place = _place(Path.cwd()) or load_place(Path())
    if isinstance(place, Problem):
        if place.name == name:
            return place
        if not place.listing:
            raise ProblemError(f"no problem is called {name}: this is {place.name}, which is in no workspace")
        place = load_place(place.root.parent)
    assert isinstance(place, Workspace)
    if not (found := place.named(name)):
        raise ProblemError(f"no problem is called {name}{suggestion(name, place.names())}")
    return place.problem(found)


def chosen_problem() -> Problem | None:
    """The one that --problem names."""
    context = click.get_current_context(silent=True)
    return named_problem(context.meta[CHOSEN]) if context and CHOSEN in context.meta else None


def place_here() -> Place:
    return chosen_problem() or load_place(Path())


def _nearby_place(file: Path) -> Place | None:
    """A candidate's own, unless --problem or -C names one. For another file, first the one here."""
    if problem := chosen_problem():
        return problem
    context = click.get_current_context(silent=True)
    here = _place(Path.cwd())
    if here and context and STARTED_IN in context.meta:
        return here
    path = Path(os.path.abspath(file))
    own = _place(path.parent)
    if isinstance(own, Workspace):
        return own if path in own.owners else here or own
    return own if own and path.is_relative_to(own.root / "solutions") else here or own


def nearby_problem(file: Path) -> Problem | None:
    """For commands that need only settings, which a workspace has for any file."""
    place = _nearby_place(file)
    if isinstance(place, Workspace):
        return place.problem(name) if (name := place.owner_of(file)) else Problem(place.root, place.config)
    return place


@cache
def read_content(file: Path) -> bytes:
    if file != STDIN:
        return read_source(file)
    if len(content := sys.stdin.buffer.read(MAX_SOURCE_BYTES + 1)) > MAX_SOURCE_BYTES:
        raise ProblemError("-: a source may be at most 1 MiB")
    return content


def read_program(file: Path, problem: Problem | None = None) -> bytes:
    """Without the notes below it."""
    content, problem = read_content(file), problem or nearby_problem(file)
    return problem.config.split_notes(content)[0] if problem else content


def problem_for(file: Path) -> Problem:
    place = _nearby_place(file) or load_place(Path())
    if isinstance(place, Workspace) and file != STDIN and not file.exists():
        hint = f"; for the problem of that name, use --problem {file}" if place.named(str(file)) else ""
        raise ProblemError(f"{shown(file)}: No such file or directory{hint}")
    return problem_in(place, file)


def by_problem(
    files: Sequence[Path], find: Callable[[Path], Problem] = problem_for
) -> dict[Problem, list[Path]]:
    """The named files, or else the candidates of the problem here."""
    groups: dict[Problem, list[Path]] = {}
    for file in dict.fromkeys(files):
        groups.setdefault(find(file), []).append(file)
    if not files:
        problem = problem_in(place_here())
        groups[problem] = problem.solutions()
        if not groups[problem]:
            raise ProblemError(
                f"{shown(problem.root / 'solutions')}: no candidates (*.py) here; add or name one"
            )
    return groups


def chosen(groups: dict[Problem, list[Path]], only: Sequence[str]) -> dict[Problem, list[Path]]:
    names = select([problem.name for problem in groups], only)
    return {problem: paths for problem, paths in groups.items() if problem.name in names}


def kept_names(problem: Problem | None, named: Sequence[str], source: bytes) -> tuple[str, ...]:
    for name in named:
        if not name.isidentifier() or not (name.encode() in source or b"exec" in source):
            raise ProblemError(f"--keep {name}: the program has no such name")
    # With a dot before it, a name is kept wherever it stands.
    return (*named, *(f".{name}" for name in named), *(driver_for(problem.config).kept if problem else ()))


def require_python(file: Path, problem: Problem | None) -> None:
    if problem and (language := problem.config.language_of(file)):
        raise ProblemError(
            f"{shown(file)}: this command is only for Python, and this file is {language.extension}"
        )


def target_python(python: str | None, file: Path) -> tuple[Interpreter, Problem | None]:
    """`--python`, else the oldest of the problem's, else the running one."""
    require_python(file, problem := nearby_problem(file))
    if python:
        return find_python(python, Path.cwd()), problem
    if problem is None:
        return running_python(), None
    return min(pythons_for(problem, ()), key=lambda interpreter: interpreter.language), problem
