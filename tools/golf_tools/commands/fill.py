"""`golf fill`: replace each `??` with the shortest expression found that the oracle accepts."""

import math
from collections.abc import Iterator
from pathlib import Path

import click

from golf_harness.problem.files import shown

from ..fill.filling import Filling
from ..fill.session import Options, Session
from ..synthesis.kernel.bank import Reach
from . import notices, parameters, places, terminal
from .destination import Destination, judged_by
from .display import harmless
from .waste import pasting_warning

_NAMES_SHOWN = 12


@click.command("fill")
@parameters.directory_option
@click.argument("file", type=parameters.ProgramPath())
@parameters.output_option
@parameters.time_option
@parameters.work_option
@parameters.workers_option
@parameters.seed_option
@parameters.problem_option
@parameters.json_option
@parameters.add_option
@click.option("--floats", is_flag=True, help="Use / and float literals even where the result is an integer.")
@click.option(
    "--replace", metavar="TEXT", help="FILE works as it is: seek something shorter for this expression."
)
def command(
    file: Path,
    output: Path | None,
    seconds: float,
    work: int | None,
    workers: int | None,
    seed: int | None,
    floats: bool,
    replace: str | None,
    as_json: bool,
    add: bool,
) -> int:
    """Replace each ?? with the shortest expression found that the oracle accepts.

    Ctrl-C stops the search and says how far it came.
    """
    source, problem = places.read_program(file), places.problem_for(file)
    places.require_python(file, problem)
    destination = Destination(output, problem, as_json, adds=add)
    seconds, most_work = parameters.budget(seconds, work)
    options = Options(seconds=seconds, work=most_work, workers=workers or 0, floats=floats, replace=replace)
    with terminal.status_line() as show, notices.open_judge(problem, show, (), seed) as judge:
        notices.note_caveats(judge)
        session = Session(judge, source, shown(file), options)
        try:
            with terminal.ticking(lambda: show(_status(session))):
                session.run(terminal.note)
        except KeyboardInterrupt:
            terminal.note("Interrupted.")
        finally:
            if finds := session.finds:
                destination.write(finds[-1].source, judged_by(judge, problem.metric))
        holes = [text for find in finds for text in find.texts]
        work = session.work if most_work == math.inf else work
        repeating = {"seed": judge.inputs.seed, "work": work, "workers": session.worker_count}
        destination.report(finds[-1].source if finds else None, source, holes=holes or None, **repeating)
        for filling in session.fillings:
            terminal.note("\n".join(_report(filling)))
        tried, runs = (
            sum(each.tried for each in session.fillings),
            sum(each.attempts.runs for each in session.fillings),
        )
        terminal.note(f"{tried:,} expressions tried and {runs:,} run in {session.deadline.spent:.1f} s.")
        terminal.note(notices.repeating_note(judge, work or 0, session.worker_count, session.can_be_repeated))
    if finds:
        destination.add(finds[-1].source)
    return 0 if finds else 1


def _status(session: Session) -> str:
    for filling in session.fillings[-1:]:
        if filling.magic.outlook:
            return str(filling.magic.outlook)
        for route in filling.formulas[:1]:
            lengths = "+".join(str(hole.tally.length) for hole in route.holes)
            return f"length {lengths}: {filling.tried:,} expressions, {filling.attempts.runs:,} programs run"
    return "learning which values the oracle accepts"


def _report(filling: Filling) -> Iterator[str]:
    template, judge = filling.template, filling.evidence.judge
    labels = [f"{template.name}:{hole.line}:{hole.column}" for hole in template.holes]
    if best := filling.best:
        yield from (f"{place}: {harmless(text)}" for place, text in zip(labels, best.texts, strict=True))
        size, config = judge.problem.metric.size(best.source), judge.problem.config
        yield f"{size} {config.score}, accepted on {best.basis}."
        yield from notices.fitting_note(judge)
        yield from pasting_warning(best.source)
        if config.source is not None and size > config.source:
            yield f"That is {size - config.source} over the limit, so golf check will say SLE."
    else:
        yield "Nothing shorter found." if template.original else "Nothing found."
        yield from _obstacles(filling, labels)
    if filling.formulas and not (best and filling.formulas[0].exhausted < len(labels)):
        yield _coverage(filling)
    if count := min(filling.blind.exhausted, filling.cost - 1):
        yield f"Every literal, variable and plain operation of up to {count} characters was run."
    if not best and filling.magic.outlook:
        yield f"Next, {filling.magic.outlook}. Another run starts there."


def _obstacles(filling: Filling, labels: list[str]) -> Iterator[str]:
    if filling.magic.wants_table and filling.magic.has_begun:
        yield "No table of numbers or characters was found that fits."
    elif filling.magic.wants_table:
        yield "What the table must hold could not be learnt from the tests, so none was sought."
    if not (filling.learner and filling.formulas):
        yield "The search had not begun, so no length was exhausted."
        return
    for place, constraints, least in zip(
        labels, filling.learner.holes, filling.formulas[0].shortest, strict=True
    ):
        names = [spelling.text for spelling in constraints.offered]
        if constraints.conflict:
            (_, values), one, other = constraints.conflict
            state = ", ".join(f"{name} = {value}" for name, value in zip(names, values, strict=True))
            yield (
                f"{place}: must be {one} on one input and {other} on another, "
                + (f"though both have {state}." if state else "and no variable there holds a number.")
            )
        elif not constraints.scouted:
            yield f"{place}: no test reaches it."
        else:
            known = f"the values allowed are known in {len(constraints.certain)} of its states"
            if not constraints.certain:
                known = "no value could be singled out as right, so candidates were run one by one"
            more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
            yield f"{place}: over {', '.join(names[:_NAMES_SHOWN]) or 'literals alone'}{more}; {known}."
            if len(labels) > 1 and least > 1:
                yield f"{place}: nothing shorter than {least} fits."


def _coverage(filling: Filling) -> str:
    count = len(filling.template.holes)
    noun = "lengths" if count == 1 else "total lengths"
    certain, *guessing = (int(min(route.exhausted, filling.cost - 1)) for route in filling.formulas)
    text = f"Exhausted {noun} up to {certain}" if certain >= count else "Exhausted no length"
    if guessing and guessing[0] > certain:
        text += f", and up to {guessing[0]} for one guess at the values"
    if earlier := max(filling.earlier.lengths):
        text += f" (up to {earlier} in earlier runs)"
    text += ". That covers formulas that give the values learnt, with literals up to 99"
    reached = filling.formulas[0].holes[0].tally.reached
    if count == 1 and (long := reached.get(Reach.LONG_LITERALS)):
        text += f", or with longer ones up to length {min(long, filling.cost - 1)}"
    if count == 1 and (narrow := reached.get(Reach.NARROW_HOLES, 0)) > certain:
        text += f", those that can be run backwards up to length {narrow}"
    if digits := filling.magic.swept_digits:
        text += f", and every plain constant of up to {digits} digits"
    return text + "."
