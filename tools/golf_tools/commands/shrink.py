"""`golf shrink`: search for a shorter program that the oracle accepts."""

import contextlib
import difflib
import re
import textwrap
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import shown
from golf_harness.problem.finding import problem_in
from golf_harness.problem.input import no_progress
from golf_harness.problem.metric import BYTES, CHARS, Metric
from golf_harness.running.deadline import NEVER

from ..packing.pack import PACKED, pack
from ..packing.unwrapping import inside
from ..shrink.session import Session
from ..shrink.start import WrongStartError
from ..task import shortest_candidate
from . import common
from .destination import Destination, judged_by
from .display import harmless
from .waste import pasting_warning

MOST_STEPS_SHOWN = 25
CONTEXT = 3
EXCERPT = 48


@click.command("shrink")
@common.directory_option
@click.argument("file", type=common.ProgramPath(), required=False)
@common.output_option
@common.time_option
@common.seed_option
@common.problem_option
@common.chars_option
@common.json_option
@click.option("--no-expressions", is_flag=True, help="Do not search for shorter expressions by enumeration.")
@click.option("--packed", is_flag=True, help="Count the size after packing.")
@click.option(
    "--all", "everything", is_flag=True, help="Share the time among all problems. -o names a folder."
)
@click.option(
    "--ties", type=click.IntRange(0, 100), default=0, metavar="N", help="Show N equally short ones."
)
@common.only_option
@click.option("--scheduler", metavar="ADDRESS", help="With --all: search on this Dask cluster.")
def command(
    file: Path | None,
    output: Path | None,
    seconds: float,
    seed: int | None,
    chars: bool,
    as_json: bool,
    no_expressions: bool,
    packed: bool,
    ties: int,
    everything: bool,
    only: tuple[str, ...],
    scheduler: str | None,
) -> int:
    """Search for a shorter program that the oracle accepts.

    Without FILE, it starts from the shortest passing candidate. Ctrl-C writes the best program confirmed so far.
    """
    if everything and output and not file:
        from .shrink_all import shrink_all

        return shrink_all(
            output, seconds, seed, only, scheduler, use_expressions=not no_expressions, is_packed=packed
        )
    if everything or only or scheduler:
        raise click.UsageError("--all takes no FILE and needs -o DIR; --only and --scheduler go with --all")
    problem = common.problem_for(file) if file else problem_in(common.place_here())
    if file:
        common.require_python(file, problem)
        original = common.read_program(file, problem)
    destination, metric = Destination(output, problem, as_json), CHARS if chars else problem.metric
    if packed and ("deflate" not in problem.config.site.packers or metric != BYTES):
        raise ProblemError("--packed: it counts deflated bytes, and this problem does not score those")
    began = time.monotonic()
    with common.status_line() as show, common.open_judge(problem, show, (), seed) as judge:
        common.note_caveats(judge)
        judge.progress = no_progress
        if not file:
            if not (best := shortest_candidate(judge, metric, NEVER, {})):
                common.note(f"{problem.name}: no candidate passes, so name a FILE to start from.")
                return 1
            file, original = best.file, best.source
        source = inside(original)
        session = Session(
            judge,
            source,
            seconds,
            use_expressions=not no_expressions,
            metric=PACKED if packed else metric,
            ties=ties,
        )
        try:
            with _ticking(lambda: show(_status(session, time.monotonic() - began))):
                session.run(common.note)
        except WrongStartError as error:
            common.report_failure(file, error.result, judge)
            return 1
        except KeyboardInterrupt:
            session.notes.append("Interrupted.")
        common.note_failures()
        if not session.ledger.basis:
            common.note("Interrupted before anything was confirmed, so nothing is written.")
            return 1
        if packed:
            _confirm_packed(session)
        result = session.ledger.confirmed.source
        if chars or source != original:
            result = _packed_if_shorter(judge, result, original, metric, session.notes)
        is_written = destination.write(result, judged_by(judge, PACKED if packed else metric))
        steps = {name: saved for name, saved in session.ledger.confirmed.steps.items() if saved}
        destination.report(result, original, steps=steps, basis=session.ledger.basis, notes=session.notes)
        common.note("\n".join(_report(file, session, time.monotonic() - began)))
        if destination.path and is_written:
            common.note(f"The result is in {shown(destination.path)}.")
    return 0


def _packed_if_shorter(
    judge: Judge, plain: bytes, original: bytes, metric: Metric, notes: list[str]
) -> bytes:
    python = min(judge.pythons, key=lambda python: python.language)
    packed = pack(
        plain, python, metric=metric, site=judge.problem.config.site, kept=judge.driver.kept, rename=True
    )
    shorter = sorted(
        (each for each in (original, packed) if metric.size(each) < metric.size(plain)), key=metric.size
    )
    if best := next(filter(judged_by(judge, metric).passes, shorter), None):
        notes.append(f"Packed, it has {metric.size(best)} {metric.unit}, and that is the result.")
    return best or plain


def _confirm_packed(session: Session) -> None:
    """The search went by an estimate, so the real packer has the last word."""
    ledger, judge = session.ledger, session.judge
    python = min(judge.pythons, key=lambda python: python.language)
    before, after = (
        len(pack(each.source, python, site=judge.problem.config.site, kept=judge.driver.kept, rename=True))
        for each in (ledger.original, ledger.confirmed)
    )
    if after > before:
        ledger.confirmed = ledger.original
        ledger.basis = judge.check(ledger.original.source, python, any_size=True).detail
    session.notes.append(f"With `golf pack --rename`: {before} -> {min(before, after)} bytes.")


def _excerpts(before: bytes, after: bytes) -> str:
    """The part of a step that saved most, with a little of what is around it."""
    old, new = (re.findall(r"(?s)\w+|.", each.decode(errors="replace")) for each in (before, after))
    hunks = (
        ("".join(old[hunk[0][1] : hunk[-1][2]]), "".join(new[hunk[0][3] : hunk[-1][4]]))
        for hunk in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT)
    )
    parts = max(hunks, key=lambda hunk: len(hunk[0]) - len(hunk[1]), default=("", ""))
    return "  ->  ".join(
        harmless(part.replace("\n", "\\n")[:EXCERPT]) + "..." * (len(part) > EXCERPT) for part in parts
    )


def _status(session: Session, elapsed: float) -> str:
    ledger, unit = session.ledger, session.metric.unit
    best = f"best {ledger.best_size} {unit} ({ledger.confirmed.size} confirmed)"
    left = f"{session.seconds_left:.0f} s left" if session.seconds_left > 0 else "confirming"
    rate = session.workers.proposals / elapsed
    return f"{best}, {left}, " + (f"{rate:,.0f} proposals a second" if rate else "preparing the tests")


def _report(file: Path, session: Session, elapsed: float) -> Iterator[str]:
    result, config = session.ledger.confirmed, session.judge.problem.config
    steps = sorted((step for step in result.steps.items() if step[1]), key=lambda step: -abs(step[1]))
    listed, rest = sorted(steps[:MOST_STEPS_SHOWN], key=lambda step: -step[1]), steps[MOST_STEPS_SHOWN:]
    if rest:
        listed.append((f"{len(rest)} other kinds of step", sum(saved for _, saved in rest)))
    for name, saved in listed:
        yield f"{-saved:+6}  {name}"
        if saved > 0 and name in result.examples:
            yield f"          {_excerpts(*result.examples[name][1:])}"
    for tie in session.ties:
        yield f"As short:\n{textwrap.indent(tie.decode(errors='replace'), '    ')}"
    yield from session.notes
    effort = f"{session.workers.proposals:,} proposals in {elapsed:.0f} s, seed {session.judge.inputs.seed}"
    yield f"{shown(file)}: {session.ledger.original.size} -> {result.size} {session.metric.unit} ({effort})"
    yield f"It passes {session.ledger.basis}."
    yield from common.fitting_note(session.judge) if session.workers.proposals else ()
    yield from pasting_warning(result.source)
    if config.source is not None and result.size > config.source:
        yield f"It is still {result.size - config.source} over the limit of {config.source}."


@contextlib.contextmanager
def _ticking(tick: Callable[[], None]) -> Iterator[None]:
    """Calls `tick` often, however long the session's own thread is busy."""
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
