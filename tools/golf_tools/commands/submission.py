"""golf submission"""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from golf_harness import ProblemError, Result
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_source, shown
from golf_harness.problem.folder import Problem, load_problem
from golf_harness.problem.metric import METRICS, Metric

from ..forms import Form, Forms
from . import common
from .destination import Destination
from .display import harmless
from .reporting import introduce
from .waste import pasting_warning, web_form_warning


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


@click.command()
@common.directory_option
@common.output_option
@common.seed_option
def command(output: Path | None, seed: int | None) -> int:
    """Write the shortest candidate that passes (default: submission.py)."""
    problem = load_problem(Path())
    if output is None:
        output = problem.root / "submission.py"
        protected = [*problem.solutions(), problem.reference, problem.cases]
        if os.path.realpath(output) in {os.path.realpath(path) for path in protected if path}:
            raise ProblemError(
                f"{shown(output)}: this is one of the problem's own files; name another with -o"
            )
    boards = {problem.metric: Destination(output, problem)}
    for other in (METRICS[unit] for unit in problem.config.site.boards if unit != problem.metric.unit):
        if boards[problem.metric].path is None or (output.exists() and not output.is_file()):
            common.note(f"The best program in {other.unit} is written only beside a file.")
        else:
            boards[other] = Destination(
                output.with_name(f"{output.stem}-{other.unit}{output.suffix}"), problem
            )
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
