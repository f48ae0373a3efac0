"""`golf shrink`: search for a shorter program that the oracle accepts."""

import dataclasses
import os
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from golf_harness import ProblemError
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import shown
from golf_harness.problem.finding import problem_in
from golf_harness.problem.input import no_progress
from golf_harness.problem.metric import BYTES, CHARS, Metric
from golf_harness.running.deadline import NEVER

from ..learning.book import rows_for
from ..packing.pack import PACKED, pack
from ..packing.unwrapping import inside
from ..shrink.session import Options, Session
from ..shrink.start import WrongStartError
from ..task import shortest_candidate
from . import notices, parameters, places, steps, terminal
from .destination import Destination, judged_by

ASKS = 8


def _command_in(text: str) -> tuple[str, ...]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise ProblemError(f"--ask {text}: {error}") from None
    program = words[0] if words else ""
    if "/" in program and not os.path.exists(program):
        program = str(places.locate(Path(program)))
    if not (found := shutil.which(os.path.expanduser(program))):
        raise ProblemError(f"--ask {text}: no such command")
    return os.path.abspath(found), *words[1:]


@click.command("shrink")
@parameters.directory_option
@click.argument("file", type=parameters.ProgramPath(), required=False)
@parameters.output_option
@parameters.time_option
@parameters.work_option
@parameters.workers_option
@parameters.seed_option
@parameters.problem_option
@parameters.chars_option
@parameters.json_option
@click.option(
    "--no-expressions", is_flag=True, help="Skip expressions, tables and drafts written from values."
)
@click.option("--packed", is_flag=True, help="Count the size after packing.")
@click.option(
    "--all", "everything", is_flag=True, help="Share the time among all problems. -o names a folder."
)
@click.option(
    "--ties", type=click.IntRange(0, 100), default=0, metavar="N", help="Show N equally short ones."
)
@click.option(
    "--ask", multiple=True, metavar="COMMAND", help="Also ask a model, on COMMAND's stdin. Repeatable."
)
@click.option(
    "--asks-at-once", type=click.IntRange(1, 64), metavar="N", help="Calls side by side. Default 1."
)
@parameters.add_option
@click.option(
    "--asks", type=click.IntRange(0), metavar="N", help=f"The most calls for one problem. Default {ASKS}."
)
@click.option("--without", multiple=True, metavar="NAME", hidden=True)
@parameters.only_option
@click.option("--scheduler", metavar="ADDRESS", help="With --all: search on this Dask cluster.")
def command(
    file: Path | None,
    output: Path | None,
    seed: int | None,
    everything: bool,
    only: tuple[str, ...],
    scheduler: str | None,
    **flags: Any,
) -> int:
    """Search for a shorter program that the oracle accepts.

    Without FILE, it starts from the shortest passing candidate. Ctrl-C writes the best confirmed so far.
    """
    seconds, work = parameters.budget(flags["seconds"], flags["work"])
    options = Options(
        seconds=seconds,
        work=work,
        workers=flags["workers"] or 0,
        left_out=frozenset(flags["without"]),
        metric=PACKED if flags["packed"] else CHARS if flags["chars"] else None,
        use_expressions=not flags["no_expressions"],
        ties=flags["ties"],
        model=tuple(map(_command_in, flags["ask"])),
        calls_at_once=flags["asks_at_once"] or 1,
        most_calls=ASKS if flags["asks"] is None else flags["asks"],
    )
    if (flags["asks"] is not None or flags["asks_at_once"]) and not options.model:
        raise click.UsageError("--asks and --asks-at-once go with --ask")
    if scheduler and options.model:
        raise click.UsageError("--ask runs its command on this machine, so it does not go with --scheduler")
    if flags["packed"] and flags["chars"]:
        raise click.UsageError("--packed counts deflated bytes, so it does not go with --chars")
    if everything and (flags["work"] is not None or flags["workers"]):
        raise click.UsageError("--all shares --time among the problems, so it takes no --work or --workers")
    if everything and flags["add"]:
        raise click.UsageError("--all writes to a folder, which `golf add DIR` then takes")
    if everything and output and not file:
        from .shrink_all import shrink_all

        return shrink_all(output, options, seed, only, scheduler, flags["as_json"])
    if everything or only or scheduler:
        raise click.UsageError("--all takes no FILE and needs -o DIR; --only and --scheduler go with --all")
    if file and file != places.STDIN and not file.exists() and not file.suffix:
        raise ProblemError(f"{file}: no such file. To name a problem, use --problem {file}")
    problem = places.problem_for(file) if file else problem_in(places.place_here())
    original = places.read_program(file, problem) if file else None
    if file:
        places.require_python(file, problem)
    destination = Destination(output, problem, flags["as_json"], adds=flags["add"])
    if flags["packed"] and ("deflate" not in problem.config.site.packers or problem.metric != BYTES):
        raise ProblemError("--packed: it counts deflated bytes, and this problem does not score those")
    with terminal.status_line() as show, notices.open_judge(problem, show, (), seed) as judge:
        notices.note_caveats(judge)
        judge.progress, judge.confines_all = no_progress, bool(options.model)
        if not file and (best := shortest_candidate(judge, options.metric or problem.metric, NEVER, {})):
            file, original = best.file, best.source
        if original is None and not options.model:
            terminal.note(f"{problem.name}: no candidate passes, so name a FILE to start from.")
            return 1
        options = dataclasses.replace(options, learnt=rows_for(problem))
        return _shrink(judge, file or Path(problem.name), original, options, destination, show)


def _shrink(
    judge: Judge,
    file: Path,
    given: bytes | None,
    options: Options,
    destination: Destination,
    show: Callable[[str], None],
) -> int:
    source = inside(original := given or b"")
    is_deflated = (
        source != original
        and (options.metric or judge.problem.metric) == BYTES
        and len(original) < len(source)
    )
    session = Session(
        judge,
        None if given is None else source,
        dataclasses.replace(options, metric=PACKED) if is_deflated else options,
    )
    try:
        with terminal.ticking(lambda: show(steps.status(session))):
            session.run(terminal.note)
    except WrongStartError as error:
        notices.report_failure(file, error.result, judge)
        destination.report(None, original)
        return 1
    except KeyboardInterrupt:
        session.notes.append("Interrupted.")
    notices.note_failures()
    if not (best := session.ledger.best):
        terminal.note("\n".join([*session.notes, "Nothing was confirmed, so nothing is written."]))
        destination.report(None, original)
        return 1
    result, metric = best.found.text, options.metric or judge.problem.metric
    packing_notes: list[str] = []
    if metric is PACKED and source:
        result = _better_when_packed(judge, source, result, packing_notes)
    elif options.metric == CHARS or source != original:
        result = _packed_if_shorter(judge, result, original, metric, packing_notes)
    result = destination.readable(result)
    is_written = destination.write(result, judged_by(judge, metric))
    notes = session.notes + packing_notes
    destination.report(result, original, **steps.as_json(session, best.found), notes=notes)
    terminal.note("\n".join([*steps.report(shown(file), session, best.found), *packing_notes]))
    if destination.path and is_written:
        terminal.note(f"The result is in {shown(destination.path)}.")
    destination.add(result)
    return 0


def _packed(judge: Judge, text: bytes, metric: Metric) -> bytes:
    python = min(judge.pythons, key=lambda python: python.language)
    return pack(
        text, python, metric=metric, site=judge.problem.config.site, kept=judge.driver.kept, rename=True
    )


def _packed_if_shorter(
    judge: Judge, plain: bytes, original: bytes, metric: Metric, notes: list[str]
) -> bytes:
    forms = (
        each
        for each in (original, _packed(judge, plain, metric))
        if 0 < metric.size(each) < metric.size(plain)
    )
    if best := next(filter(judged_by(judge, metric).passes, sorted(forms, key=metric.size)), None):
        notes.append(f"Packed, it has {metric.size(best)} {metric.unit}, and that is the result.")
    return best or plain


def _better_when_packed(judge: Judge, start: bytes, result: bytes, notes: list[str]) -> bytes:
    """The search went by an estimate, so the real packer has the last word."""
    before, after = (len(_packed(judge, text, BYTES)) for text in (start, result))
    is_worse = after > before and judged_by(judge, BYTES).passes(start)
    notes.append(f"With `golf pack --rename`: {before} -> {before if is_worse else after} bytes.")
    return start if is_worse else result
