"""`golf check` on a whole workspace, once or on each save."""

import contextlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.problem.files import shown
from golf_harness.problem.finding import load_place
from golf_harness.problem.folder import Problem
from golf_harness.problem.workspace import Workspace
from golf_harness.running.interpreters import pythons_for

from ..contest.processes import apart
from ..contest.survey import Contest, Judged, Standing, Terms, standings, verdicts
from . import notices, terminal
from .display import harmless, headline, sizes
from .reporting import json_row, judge_file

SLOWEST_SHOWN = 5
_WORTH_SHOWING = 0.5


def check_all(contest: Contest, terms: Terms, options: dict[str, bool], as_json: bool) -> int:
    terminal.note(f"{contest.place.name}: {len(contest.names):,} problems, seed {terms.drawing_seed}")
    notices.note_strays(contest.place)
    with terminal.status_line() as show:
        judged = contest.survey(partial(verdicts, options=options), terms, show)
    rows = [(name, row) for name, each in judged.items() for row in each]
    if as_json:
        results = [json_row(contest.problem(name), *row, terms.drawing_seed) for name, row in rows]
        click.echo(json.dumps({"results": results, "broken": contest.broken}))
    else:
        _summarise(contest, rows)
    note_notes(
        contest,
        terms,
        {
            name: [note for row in each for note in row.result.notes if row.result]
            for name, each in judged.items()
        },
    )
    if empty := [name for name, each in judged.items() if not each]:
        terminal.note(f"No candidate: {terminal.some_of(empty)}")
    notices.note_broken(contest.broken)
    return 2 if contest.broken else int(not (rows and all(row.result for _, row in rows)))


def note_notes(contest: Contest, terms: Terms, notes: Mapping[str, Iterable[str]]) -> None:
    """The workspace's caveats once, and each problem's own notes."""
    with contextlib.suppress(ProblemError):
        whole = Problem(contest.place.root, contest.place.config)
        notices.note_stand_ins(pythons_for(whole, terms.pythons), whole)
    for name, texts in notes.items():
        for text in dict.fromkeys(texts):
            terminal.note(f"{name}: {text}")


def _summarise(contest: Contest, rows: list[tuple[str, Judged]]) -> None:
    failures = [(name, row) for name, row in rows if not row.result]
    for name, (path, source, result) in failures:
        terminal.say(headline(shown(path), result, sizes(contest.problem(name), source)))
    passes = sorted((row for _, row in rows if row.result), key=lambda row: -row.result.seconds)
    if slowest := [row for row in passes[:SLOWEST_SHOWN] if row.result.seconds > _WORTH_SHOWING]:
        terminal.say(
            "Slowest: "
            + ", ".join(f"{harmless(shown(row.file))} {row.result.seconds:.1f} s" for row in slowest)
        )
    solved = len({name for name, row in rows if row.result})
    terminal.say(
        f"{len(passes):,} of {len(rows):,} pass, and solve {solved:,} of {len(contest.names):,} problems."
        + (" `golf check FILE` shows a failure in full." if failures else "")
    )


def _to_judge(contest: Contest, saved: Path) -> tuple[Problem, list[Path]] | None:
    """A saved candidate, or all those of a problem whose own file was saved."""
    place = contest.place
    name = place.owner_of(saved) if isinstance(place, Workspace) else None
    if name not in contest.names or not name:
        return None
    problem = contest.problem(name)
    if saved in (candidates := problem.solutions()):
        return problem, [saved]
    return (problem, candidates) if saved in (*problem.files(), problem.root / "golf.toml") else None


def _judge_saved(problem: Problem, paths: list[Path], terms: Terms, options: dict[str, bool]) -> None:
    with (
        terminal.status_line() as show,
        notices.open_judge(problem, show, terms.pythons, terms.seed) as judge,
    ):
        for path in paths:
            judge_file(judge, path, problem.read_program(path), terminal.say, **options)


def watch_all(contest: Contest, terms: Terms, options: dict[str, bool]) -> int:
    import watchfiles

    root, is_watching = contest.place.root, False
    for changes in watchfiles.watch(root, debounce=100, step=15, rust_timeout=200, yield_on_timeout=True):
        if not is_watching:
            is_watching = True
            terminal.note(f"Watching {len(contest.names):,} problems for saves. Ctrl-C stops.")
        for saved in sorted({Path(name) for _, name in changes if ".golf" not in Path(name).parts}):
            try:
                if saved.is_file() and (work := _to_judge(Contest(load_place(root), contest.only), saved)):
                    judge_saved = partial(_judge_saved, *work, terms, options)
                    if work[0].cases:
                        apart(judge_saved)
                    else:
                        judge_saved()
            except ProblemError as error:
                terminal.note(f"golf: {error}")  # the next save may mend it
    return 0


def survey_best(contest: Contest, terms: Terms, unit: str = "") -> dict[str, dict[str, Standing]]:
    """By problem and extension, what would be submitted."""
    notices.note_strays(contest.place)
    with terminal.status_line() as show:
        found = contest.survey(partial(standings, unit=unit), terms, show)
    notes = {name: [note for each in row.values() for note in each.notes] for name, row in found.items()}
    note_notes(contest, terms, notes)
    for each in (each for row in found.values() for each in row.values()):
        by_file = {form.path: (form, result) for form, result in each.refused if not form.treatment}
        for form, result in by_file.values():
            terminal.note(f"{result.verdict:3} {form.origin}: {result.detail}")
    solved = {name: {key: each for key, each in row.items() if each.best} for name, row in found.items()}
    for name, row in solved.items():
        for each in row.values():
            for copy in each.shorter_copies:
                terminal.note(
                    f"{name}: a shorter program once passed. To use it, run golf add on {shown(copy)}"
                )
    return solved


def _without_counts(basis: str) -> str:
    basis = re.sub(r"(?<=inputs) of [\d,]+ cases?", "", basis)
    return re.sub(
        r"\b(sample|input|case|doubt)\b", r"\1s", re.sub(r"(?<![\d.])\d[\d,]* (?=[a-z])", "", basis)
    )


def note_basis(best: Mapping[str, Mapping[str, Standing]]) -> None:
    """What the passes rest on, in one line for each kind."""
    kinds: dict[str, list[str]] = defaultdict(list)
    for name, row in best.items():
        for each in row.values():
            kinds[_without_counts(each.basis)].append(name)
    for basis, names in kinds.items():
        terminal.note(f"Judged on {basis}: {terminal.some_of([*dict.fromkeys(names)], 6)}")
