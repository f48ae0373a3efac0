"""What the commands share: options, notes and progress on stderr, and the writing of a program."""

import contextlib
import math
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from golf_harness import ProblemError, Result
from golf_harness.problem.files import MAX_SOURCE_BYTES, read_source, shown
from golf_harness.problem.finding import Place, find_place, load_place, problem_in
from golf_harness.problem.folder import Problem
from golf_harness.problem.store import Store
from golf_harness.problem.workspace import Workspace, select
from golf_harness.running.deadline import Deadline
from golf_harness.running.drivers import driver_for
from golf_harness.running.interpreters import Interpreter, find_python, pythons_for, running_python

from .display import details, harmless, headline

if TYPE_CHECKING:
    from golf_harness.judging.judge import Judge

Value = TypeVar("Value")
_REDRAW_SECONDS = 0.1
_STARTED_IN, _CHOSEN = "golf.started_in", "golf.problem"
STDIN = Path("-")


def _change_directory(context: click.Context, _: click.Parameter, directory: Path | None) -> None:
    if directory is not None:
        context.meta.setdefault(_STARTED_IN, Path.cwd())
        try:
            os.chdir(directory)
        except OSError as error:
            raise ProblemError(f"{directory}: {error.strerror}") from None


directory_option = click.option(
    "-C",
    type=click.Path(path_type=Path),
    metavar="DIR",
    is_eager=True,
    expose_value=False,
    callback=_change_directory,
    help="Run as if started in DIR.",
)
output_option = click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write the program to FILE."
)
seed_option = click.option("--seed", type=int, metavar="N", help="Fix the random choices.")


def _check_budget(context: click.Context, _: click.Parameter, seconds: float) -> float:
    if not 0 < seconds < math.inf:
        raise ProblemError(f"--time: must be a number of seconds above 0, not {seconds:g}")
    return seconds


time_option = click.option(
    "--time",
    "seconds",
    default=60.0,
    metavar="SECONDS",
    callback=_check_budget,
    help="The budget. Default 60.",
)
work_option = click.option(
    "--work", type=click.IntRange(0), metavar="N", help="A budget of about N variants, in place of --time."
)
workers_option = click.option(
    "--workers", type=click.IntRange(1, 256), metavar="N", help="Default: one for each core."
)


def budget(seconds: float, work: int | None) -> tuple[float, float]:
    """In seconds and in work. One of the two is infinite."""
    if work is None:
        return seconds, math.inf
    if click.get_current_context().get_parameter_source("seconds") is not click.core.ParameterSource.DEFAULT:
        raise click.UsageError("give --time or --work, not both")
    return math.inf, work


add_option = click.option(
    "--add", is_flag=True, help="Keep the result among the candidates, as golf add does."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")

only_option = click.option(
    "--only", multiple=True, metavar="GLOB", help="Just the problems so named. Repeatable."
)
fresh_option = click.option("--fresh", is_flag=True, help="Ignore what earlier runs have cached.")

chars_option = click.option("--chars", is_flag=True, help="Count characters. Default: as the problem scores.")


def _choose_problem(context: click.Context, _: click.Parameter, name: str | None) -> None:
    if name is not None:
        context.meta[_CHOSEN] = name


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


problem_option = click.option(
    "-p",
    "--problem",
    metavar="NAME",
    expose_value=False,
    callback=_choose_problem,
    shell_complete=complete_name,
    help="In a workspace: the problem that is meant.",
)

keep_option = click.option(
    "--keep", multiple=True, metavar="NAME", help="A name that is used from outside. Repeatable."
)


def locate(file: Path) -> Path:
    """A file to read. After -C it is looked for in that folder, and then where the user stands."""
    context = click.get_current_context(silent=True)
    started_in: Path | None = context.meta.get(_STARTED_IN) if context else None
    if started_in and not file.exists() and (started_in / file).exists():
        return started_in / file
    return file


class ProgramPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return locate(Path(value))


def note(text: str) -> None:
    _clear_status()
    click.echo(harmless(text), err=True)


def note_caveats(judge: "Judge") -> None:
    note_stand_ins(judge.pythons, judge.problem)
    for text in judge.inputs.notes:
        note(text)


def note_stand_ins(pythons: Iterable[Interpreter], problem: Problem) -> None:
    """Once for a problem or a workspace. After that, each verdict's own clause is enough."""
    is_in_workspace = problem.listing and problem.has_folder
    store = Store((problem.root.parent if is_in_workspace else problem.root) / ".golf")
    for text in filter(None, (python.caveat for python in pythons)):
        if not store.has_seen("advice", text.encode()):
            note(text)
            store.see("advice", text.encode())


def _clear_status() -> None:
    if sys.stderr.isatty():
        click.echo("\r\x1b[K", err=True, nl=False)


def say(text: str, err: bool = False) -> None:
    _clear_status()
    click.echo(text, err=err)


@contextlib.contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """One line that is redrawn on a terminal. Elsewhere, nothing."""
    due = Deadline.after(_REDRAW_SECONDS if sys.stderr.isatty() else math.inf)

    def show(text: str) -> None:
        nonlocal due
        if due.has_passed:
            due = Deadline.after(_REDRAW_SECONDS)
            _clear_status()
            click.echo(harmless(text)[: shutil.get_terminal_size().columns - 1], err=True, nl=False)

    try:
        yield show
    finally:
        _clear_status()


def judging_progress(show: Callable[[str], None], file: str) -> Callable[[str, int, int], None]:
    return lambda stage, done, total: show(f"{file}: {stage} {done:,}" + (f"/{total:,}" if total else ""))


def open_judge(
    problem: Problem, show: Callable[[str], None], pythons: Sequence[str] = (), seed: int | None = None
) -> "Judge":
    from golf_harness.judging.judge import Judge

    return Judge(problem, pythons, seed, judging_progress(show, problem.name))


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


def suggestion(word: str, known: Iterable[str]) -> str:
    import difflib

    nearest = difflib.get_close_matches(word.casefold(), list(known), 1, 0.4)
    return f"; did you mean {nearest[0]}?" if nearest else ""


def chosen_problem() -> Problem | None:
    """The one that --problem names."""
    context = click.get_current_context(silent=True)
    return named_problem(context.meta[_CHOSEN]) if context and _CHOSEN in context.meta else None


def place_here() -> Place:
    return chosen_problem() or load_place(Path())


def _nearby_place(file: Path) -> Place | None:
    """A candidate's own, unless --problem or -C names one. For another file, first the one here."""
    if problem := chosen_problem():
        return problem
    context = click.get_current_context(silent=True)
    here = _place(Path.cwd())
    if here and context and _STARTED_IN in context.meta:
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


def some_of(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def note_strays(place: Place) -> None:
    if isinstance(place, Workspace) and place.strays:
        note(f"Passed over, since no problem has such a name: {some_of([*map(shown, place.strays)])}")


def note_broken(broken: Mapping[str, str]) -> None:
    for name in sorted(broken):
        note(f"golf: {name}: {broken[name]}")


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


def report_failure(file: Path, result: Result, judge: "Judge") -> None:
    _clear_status()
    click.echo(
        "\n".join(
            [
                headline(shown(file), result, f"{result.size:>4} {judge.problem.metric.unit}"),
                *details(file, result, judge),
            ]
        ),
        err=True,
    )


def note_failures() -> None:
    from ..rewrites.rewrite import FAILURES

    for failure in FAILURES:
        note(f"A rewrite failed and was passed over. Please report it: {failure}")


def repeating_note(judge: "Judge", work: int, workers: int, is_exact: bool) -> str:
    options = f"--seed {judge.inputs.seed} --work {work} --workers {workers}"
    if is_exact:
        return f"To repeat this run: {options}"
    return f"This run was {options}. More than these steered it, so another with them may differ."


def fitting_note(judge: "Judge") -> list[str]:
    """For the result of a search."""
    if judge.cases.has_cases or judge.cases.has_examples or judge.opponent.legality.can_accept:
        return []
    if judge.inputs.has_hidden_tests:
        return (
            ["Only the samples stand behind it: a hidden test may well fail it."]
            if judge.inputs.samples
            else []
        )
    return [
        "It was fitted to the samples, which are the whole judge here."
        + (" It may be wrong on any other input." if not judge.inputs.has_no_input else "")
    ]


def in_own_process(work: Callable[[], Value]) -> Value:
    """For one of several problems, since its cases.py may change anything in the process that runs it."""
    from ..contest.processes import apart

    return apart(work)


@contextlib.contextmanager
def ticking(tick: Callable[[], None]) -> Iterator[None]:
    """Calls `tick` often, however long this thread is busy."""
    done = threading.Event()

    def keep_ticking() -> None:
        while not done.wait(0.2):
            tick()

    thread = threading.Thread(target=keep_ticking, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
