"""golf submission"""

import io
import os
import zipfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import click

from golf_harness import ProblemError, Result
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_source, shown
from golf_harness.problem.finding import Place, load_place
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import METRICS, Metric
from golf_harness.problem.workspace import Workspace, select

from ..contest.survey import Contest, Terms
from ..forms import Form, Forms
from . import common
from .destination import Destination
from .display import harmless
from .reporting import introduce
from .waste import pasting_warning, web_form_warning
from .workspace import survey_standings


def _shortest_passing(
    judge: Judge, metric: Metric, show: Callable[[str], None]
) -> tuple[Form, list[Result]] | None:
    forms = Forms(judge.problem, min(judge.pythons, key=lambda python: python.language), metric, show)
    for form in forms.shortest_first({path: read_source(path) for path in judge.problem.solutions()}):
        judge.progress = common.judging_progress(show, form.origin)
        results = []
        for python in judge.pythons:
            results.append(judge.check(form.source, python, name=form.path.name, fresh=True))
            if not results[-1]:
                common.note(f"{results[-1].verdict:3} {form.origin}: {results[-1].detail}")
                break
        else:
            return form, results
    return None


def _warnings(problem: Problem, source: bytes, seconds: float) -> Iterator[str]:
    yield from pasting_warning(source)
    yield from (f"Its size is {warning}." for warning in web_form_warning(problem, source))
    if seconds > problem.config.time / 2 and problem.config.input != "call":
        yield "It needs over half the time limit, and the judge's machine may be slower."


def _recall_shorter(judge: Judge, source: bytes) -> None:
    for copy in judge.best.shorter_than(judge.problem.metric.size(source)):
        common.note(f"A shorter program once passed. To submit it, copy {shown(copy)} into solutions/.")


def _submit(
    problem: Problem, form: Form, results: list[Result], metric: Metric, destination: Destination
) -> None:
    destination.write(form.source)
    seconds = max(result.seconds for result in results)
    summary = (
        f"{shown(destination.path) if destination.path else '-'}: {metric.size(form.source)} {metric.unit}, "
        f"{seconds:.2f} s at worst, from {form.origin}\nAccepted in fresh processes: {results[0].detail}"
    )
    common.say(harmless(summary), err=destination.path is None)
    for warning in _warnings(problem, form.source, seconds):
        common.note(warning)


def _boards(place: Place, output: Path) -> dict[Metric, Destination]:
    """A site with several boards gets a file for each."""
    first = Destination(output, place)
    boards = {METRICS[place.config.score]: first}
    for other in (METRICS[unit] for unit in place.config.site.boards if unit != place.config.score):
        if first.path is None or (output.exists() and not output.is_file()):
            common.note(f"The best in {other.unit} is written only beside a file.")
        else:
            boards[other] = Destination(output.with_name(f"{output.stem}-{other.unit}{output.suffix}"), place)
    return boards


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """Stored, and with the format's earliest date, so that the same files give the same bytes anywhere."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content)
    return buffer.getvalue()


def _submit_all(contest: Contest, terms: Terms, output: Path | None) -> int:
    output = output or contest.place.root / "submission.zip"
    for board, (metric, destination) in enumerate(_boards(contest.place, output).items()):
        standings = survey_standings(contest, terms, metric.unit if board else "")
        files = {f"{name}.py": each.best.source for name, each in standings.items() if each.best}
        if unsolved := [name for name in contest.names if f"{name}.py" not in files]:
            common.note(f"Unsolved: {', '.join(unsolved)}")
        if not files:
            common.note(f"No problem is solved, so {shown(output)} is left as it was.")
            break
        destination.write(_zipped(files))
        total = sum(map(metric.size, files.values()))
        solved = f"{len(files):,} of {len(contest.names):,} problems"
        summary = f"{shown(destination.path or output)}: {solved}, {total:,} {metric.unit}"
        common.say(harmless(summary), err=destination.path is None)
    common.note_broken(contest.broken)
    return 2 if contest.broken else int(not files)


@click.command()
@common.directory_option
@common.output_option
@common.seed_option
@common.only_option
@common.fresh_option
def command(output: Path | None, seed: int | None, only: tuple[str, ...], fresh: bool) -> int:
    """Write the shortest candidate that passes (default: submission.py), or for a workspace a zip of them."""
    problem = load_place(Path())
    if isinstance(problem, Workspace):
        return _submit_all(Contest(problem, only), Terms(problem.store, (), seed, recalls=not fresh), output)
    select([problem.name], only)
    if output is None:
        output = problem.root / "submission.py"
        protected = [*problem.solutions(), problem.reference, problem.cases]
        if os.path.realpath(output) in {os.path.realpath(path) for path in protected if path}:
            raise ProblemError(
                f"{shown(output)}: this is one of the problem's own files; name another with -o"
            )
    boards = _boards(problem, output)
    with common.status_line() as show, common.open_judge(problem, show, (), seed) as judge:
        introduce(judge)
        for metric, destination in boards.items():
            found = _shortest_passing(judge, metric, show)
            if found is None:
                common.note(f"No candidate in solutions/ passes, so {shown(output)} is left as it was.")
                return 1
            if metric == problem.metric:
                judge.best.keep_if_shortest(found[0].source)
                _recall_shorter(judge, found[0].source)
            _submit(problem, *found, metric, destination)
    return 0
