"""Opening a judge, and what several commands have to tell of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from golf_harness import Result
from golf_harness.problem.files import shown
from golf_harness.problem.finding import Place
from golf_harness.problem.folder import Problem
from golf_harness.problem.store import Store
from golf_harness.problem.workspace import Workspace
from golf_harness.running.interpreters import Interpreter

from .display import details, headline
from .terminal import judging_progress, note, say, some_of

if TYPE_CHECKING:
    from golf_harness.judging.judge import Judge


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


def open_judge(
    problem: Problem, show: Callable[[str], None], pythons: Sequence[str] = (), seed: int | None = None
) -> "Judge":
    from golf_harness.judging.judge import Judge

    return Judge(problem, pythons, seed, judging_progress(show, problem.name))


def note_strays(place: Place) -> None:
    if isinstance(place, Workspace) and place.strays:
        note(f"Passed over, since no problem has such a name: {some_of([*map(shown, place.strays)])}")


def note_broken(broken: Mapping[str, str]) -> None:
    for name in sorted(broken):
        note(f"golf: {name}: {broken[name]}")


def report_failure(file: Path, result: Result, judge: "Judge") -> None:
    size = f"{result.size:>4} {judge.problem.metric.unit}"
    say("\n".join([headline(shown(file), result, size), *details(file, result, judge)]), err=True)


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
