"""golf submission"""

import contextlib
import os
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from golf_harness import ProblemError, Result
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_source, shown
from golf_harness.problem.folder import Problem, load_problem
from golf_harness.problem.metric import CHARS, Metric
from golf_harness.running.interpreters import Interpreter

from ..minify import minify
from ..packing.pack import pack
from . import common
from .destination import Destination
from .display import harmless
from .reporting import introduce
from .waste import pasting_warning, web_form_warning, without_free_bytes


@dataclass(frozen=True)
class Form:
    source: bytes
    path: Path
    treatment: str = ""

    @property
    def origin(self) -> str:
        return f"{shown(self.path)}, {self.treatment}" if self.treatment else shown(self.path)


def _plain_forms(path: Path, python: Interpreter, metric: Metric) -> list[Form]:
    source = read_source(path)
    forms = [Form(source, path), Form(without_free_bytes(source), path, "trimmed")]
    with contextlib.suppress(ProblemError):  # what cannot be parsed here may still run there
        forms.append(Form(minify(source, python, metric=metric).source, path, "minified"))
    return forms


def _least_packed_size(source: bytes) -> float:
    """Well below what any packer gets: a bare wrapper, and a stream much better than zlib's."""
    return 40 + 0.8 * len(zlib.compress(source, 9, wbits=-15))


def _shortest_first(judge: Judge, show: Callable[[str], None]) -> Iterator[Form]:
    """Packing takes seconds, so a form is packed only when the result might be next in line."""
    python = min(judge.pythons, key=lambda interpreter: interpreter.language)
    metric = judge.problem.metric
    forms = [form for path in judge.problem.solutions() for form in _plain_forms(path, python, metric)]
    forms.sort(key=lambda form: bool(form.treatment), reverse=True)  # of equals, the golfer's own stays
    waiting = list({form.source: form for form in forms}.values())
    unpacked = waiting.copy()
    while waiting:
        waiting.sort(key=lambda form: (judge.problem.metric.size(form.source), form.treatment))
        rival = next(
            (f for f in unpacked if metric == CHARS or _least_packed_size(f.source) < len(waiting[0].source)),
            None,
        )
        if rival is None:
            yield waiting.pop(0)
            continue
        unpacked.remove(rival)
        show(f"{rival.origin}: packing")
        with contextlib.suppress(ProblemError):
            if (packed := pack(rival.source, python, metric=metric, rename=True)) != rival.source:
                waiting.append(Form(packed, rival.path, f"{rival.treatment} packed".strip()))


def _shortest_passing(judge: Judge, show: Callable[[str], None]) -> tuple[Form, list[Result]] | None:
    for form in _shortest_first(judge, show):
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
    if seconds > problem.config.time / 2:
        yield "It needs over half the time limit, and the judge's machine may be slower."


def _recall_shorter(judge: Judge, source: bytes) -> None:
    for copy in judge.best.shorter_than(judge.problem.metric.size(source)):
        common.note(f"A shorter program once passed. To submit it, copy {shown(copy)} into solutions/.")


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
    destination = Destination(output, problem)
    with common.status_line() as show, common.open_judge(problem, show, (), seed) as judge:
        introduce(judge)
        found = _shortest_passing(judge, show)
        if found is None:
            common.note(f"No candidate in solutions/ passes, so {shown(output)} is left as it was.")
            return 1
        form, results = found
        judge.best.keep_if_shortest(form.source)
        _recall_shorter(judge, form.source)
    destination.write(form.source)
    seconds = max(result.seconds for result in results)
    summary = (
        f"{shown(output)}: {results[0].size} {problem.config.score}, {seconds:.2f} s at worst, "
        f"from {form.origin}\n"
        f"Accepted in fresh processes: {results[0].detail}"
    )
    click.echo(harmless(summary), err=destination.path is None)
    for warning in _warnings(problem, form.source, seconds):
        common.note(warning)
    return 0
