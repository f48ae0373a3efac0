"""golf submission"""

import glob
import os
import zipfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import click

from golf_harness import ProblemError, Result
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import shown
from golf_harness.problem.finding import Place
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import METRICS, Metric
from golf_harness.problem.workspace import Workspace, select

from ..contest.survey import Contest, Terms, passing
from ..forms import Form, Forms
from . import notices, parameters, places, terminal
from .archives import members_of, zipped
from .destination import Destination, judged_by
from .display import harmless
from .reporting import introduce
from .waste import pasting_warning, web_form_warning
from .workspace import note_basis, survey_best


def _shortest_passing(
    judge: Judge, paths: list[Path], metric: Metric, show: Callable[[str], None]
) -> tuple[Form, list[Result]] | None:
    forms = Forms(judge.problem, min(judge.pythons, key=lambda python: python.language), metric, show)
    for form, results in forms.judged(judge, paths):
        if all(results):
            return form, results
        terminal.note(f"{results[-1].verdict:3} {form.origin}: {results[-1].detail}")
    return None


def _warnings(problem: Problem, source: bytes, seconds: float) -> Iterator[str]:
    yield from pasting_warning(source)
    yield from (f"Its size is {warning}." for warning in web_form_warning(problem, source))
    if seconds > problem.config.time / 2 and problem.config.input != "call":
        yield "It needs over half the time limit, and the judge's machine may be slower."


def _recall_shorter(judge: Judge, form: Form) -> None:
    (copies := judge.best_like(form.path)).keep_if_shortest(form.source)
    for copy in copies.shorter_than(judge.problem.metric.size(form.source)):
        terminal.note(f"A shorter program once passed. To submit it, run golf add on {shown(copy)}")


def _submit(
    judge: Judge, form: Form, results: list[Result], metric: Metric, destination: Destination
) -> None:
    if not destination.write(form.source, judged_by(judge, metric, form.path)):
        return
    seconds = max(result.seconds for result in results)
    summary = (
        f"{shown(destination.path) if destination.path else '-'}: {metric.size(form.source)} {metric.unit}, "
        f"{seconds:.2f} s at worst, from {form.origin}\nAccepted in fresh processes: {results[0].detail}"
    )
    terminal.say(harmless(summary), err=destination.path is None)
    for warning in _warnings(judge.problem, form.source, seconds):
        terminal.note(warning)


def _boards(place: Place, output: Path) -> dict[Metric, Destination]:
    """A site with several boards gets a file for each."""
    first = Destination(output, place, keeps_notes=False)
    boards = {METRICS[place.config.score]: first}
    for other in (METRICS[unit] for unit in place.config.site.boards if unit != place.config.score):
        if first.path is None or (output.exists() and not output.is_file()):
            terminal.note(f"The best in {other.unit} is written only beside a file.")
        else:
            boards[other] = Destination(
                output.with_name(f"{output.stem}-{other.unit}{output.suffix}"), place, keeps_notes=False
            )
    return boards


def _outputs(problem: Problem, output: Path | None) -> dict[Path, list[Path]]:
    """A file for each language with its candidates, or the named one for the language of its extension."""
    groups = {key: paths for key, paths in problem.solutions_by_extension().items() if paths} or {"py": []}
    if output:
        is_plain = problem.extension_of(output) == "py" and output.suffix != ".py" and len(groups) == 1
        key = next(iter(groups)) if is_plain else problem.extension_of(output)
        if others := sorted(groups.keys() - {key}):
            terminal.note(
                f"Only the best in {key} is written. Without -o, so is that in {', '.join(others)}."
            )
        return {output: groups.get(key, [])}
    outputs = {problem.root / f"submission.{key}": paths for key, paths in groups.items()}
    own = {
        os.path.realpath(path) for path in (*problem.solutions(), problem.reference, problem.cases) if path
    }
    for file in outputs:
        if os.path.realpath(file) in own:
            raise ProblemError(f"{shown(file)}: this is one of the problem's own files; name another with -o")
    return outputs


def _submit_language(
    judge: Judge,
    paths: list[Path],
    file: Path,
    boards: Mapping[Metric, Destination],
    show: Callable[[str], None],
) -> bool:
    for metric, destination in boards.items():
        if (found := _shortest_passing(judge, paths, metric, show)) is None:
            terminal.note(f"No candidate in solutions/ passes, so {shown(file)} is left as it was.")
            return False
        if metric == judge.problem.metric:
            _recall_shorter(judge, found[0])
        _submit(judge, *found, metric, destination)
    return True


def _member_names(place: Place) -> dict[str, str]:
    """Each problem by the name that the site wants for its file."""
    problems: dict[str, str] = {}
    for name in Contest(place).names:
        if (other := problems.setdefault(place.config.site.member_name(name), name)) != name:
            raise ProblemError(f"the problems {other} and {name} would have the same file in the zip")
    return problems


def _still_best(
    path: Path | None, files: Mapping[str, bytes], contest: Contest, terms: Terms, metric: Metric
) -> dict[str, bytes]:
    """The members of an earlier zip that pass, and that nothing new is as short as."""
    earlier = members_of(path) if path and zipfile.is_zipfile(path) else {}
    problems, member_name = _member_names(contest.place), contest.place.config.site.member_name
    rivals: dict[str, dict[str, bytes]] = {}
    for member, source in earlier.items():
        stem, _, extension = member.rpartition(".")
        name, member = problems.get(member_name(stem)), f"{member_name(stem)}.{extension}"
        if name and (member not in files or metric.size(source) < metric.size(files[member])):
            rivals.setdefault(name, {})[extension] = source
    again = Contest(contest.place, [glob.escape(name) for name in rivals])
    passed = again.survey(partial(passing, programs=rivals), terms) if rivals else {}
    if again.broken:
        name, cause = min(again.broken.items())
        raise ProblemError(f"{name}: {cause}. The zip is left as it was, since it would lose that problem")
    kept = {
        f"{member_name(name)}.{key}": source for name, row in passed.items() for key, source in row.items()
    }
    if kept:
        terminal.note(f"Kept from the earlier zip, as nothing new is as short: {terminal.some_of([*kept])}")
    if gone := sorted(earlier.keys() - kept.keys() - files.keys()):
        terminal.note(f"Left out, though the earlier zip had them: {terminal.some_of(gone)}")
    return kept


def _submit_all(contest: Contest, terms: Terms, output: Path | None) -> int:
    output = output or contest.place.root / "submission.zip"
    member_name = contest.place.config.site.member_name
    for board, (metric, destination) in enumerate(_boards(contest.place, output).items()):
        best = survey_best(contest, terms, metric.unit if board else "")
        files = {
            f"{member_name(name)}.{key}": each.best.source
            for name, standings in best.items()
            for key, each in standings.items()
            if each.best
        }
        if not board and (unsolved := [name for name in contest.names if not best.get(name)]):
            terminal.note(f"Unsolved: {terminal.some_of(unsolved)}")
        if not files:
            terminal.note(f"No problem is solved, so {shown(output)} is left as it was.")
            break
        files |= _still_best(destination.path, files, contest, terms, metric)
        destination.write(zipped(files))
        total, stems = sum(map(metric.size, files.values())), {name.rpartition(".")[0] for name in files}
        solved = f"{len(stems):,} of {len(stems | {*map(member_name, contest.names)}):,} problems"
        summary = f"{shown(destination.path or output)}: {solved}, {total:,} {metric.unit}"
        terminal.say(harmless(summary), err=destination.path is None)
        if not board:
            note_basis(best)
    notices.note_broken(contest.broken)
    return 2 if contest.broken else int(not files)


@click.command()
@parameters.directory_option
@parameters.output_option
@parameters.seed_option
@parameters.only_option
@parameters.problem_option
@parameters.fresh_option
def command(output: Path | None, seed: int | None, only: tuple[str, ...], fresh: bool) -> int:
    """Write the shortest candidate that passes (default: submission.py), or for a workspace a zip of them."""
    problem = places.place_here()
    if isinstance(problem, Workspace):
        return _submit_all(Contest(problem, only), Terms(problem.store, (), seed, recalls=not fresh), output)
    select([problem.name], only)
    jobs = [(paths, file, _boards(problem, file)) for file, paths in _outputs(problem, output).items()]
    with terminal.status_line() as show, notices.open_judge(problem, show, (), seed) as judge:
        introduce(judge)
        written = [_submit_language(judge, *job, show) for job in jobs]
    return int(not any(written))
