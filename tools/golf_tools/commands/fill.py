"""`golf fill`: replace each `??` with the shortest expression found that the oracle accepts."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import click

from golf_harness.problem.files import shown

from ..fill.filling import Filling
from ..fill.template import Template
from ..trials.evidence import Evidence
from ..trials.tester import Tester
from . import common
from .destination import Destination, judged_by
from .display import harmless
from .waste import pasting_warning

_NAMES_SHOWN = 12


@click.command("fill")
@common.directory_option
@click.argument("file", type=common.ProgramPath())
@common.output_option
@common.time_option
@common.seed_option
@common.problem_option
@common.json_option
@click.option("--floats", is_flag=True, help="Use / and float literals even where the result is an integer.")
def command(
    file: Path, output: Path | None, seconds: float, seed: int | None, floats: bool, as_json: bool
) -> int:
    """Replace each ?? with the shortest expression found that the oracle accepts.

    Ctrl-C stops the search and says how far it came.
    """
    source, problem = common.read_program(file), common.problem_for(file)
    common.require_python(file, problem)
    destination = Destination(output, problem, as_json)
    with (
        common.status_line() as show,
        common.open_judge(problem, show, (), seed) as judge,
        contextlib.closing(Evidence(judge)) as evidence,
        Tester.of(evidence) as tester,
    ):
        template = Template(source, shown(file), python2=judge.pythons[0].language < (3, 0))
        common.note_caveats(judge)
        judge.inputs.favour(source)
        filling = Filling(template, evidence, tester, seconds, floats=floats, show=show)
        try:
            filling.run()
        except KeyboardInterrupt:
            common.note("Interrupted.")
        finally:
            if filling.best:
                destination.write(filling.best.source, judged_by(judge, problem.metric))
        best = filling.best
        destination.report(best.source if best else None, source, holes=best.texts if best else None)
        common.note("\n".join(_report(filling, filling.deadline.spent)))
    return 0 if filling.best else 1


def _report(filling: Filling, seconds: float) -> Iterator[str]:
    template, judge = filling.template, filling.evidence.judge
    places = [f"{template.name}:{hole.line}:{hole.column}" for hole in template.holes]
    if best := filling.best:
        yield from (f"{place}: {harmless(text)}" for place, text in zip(places, best.texts, strict=True))
        size, config = judge.problem.metric.size(best.source), judge.problem.config
        yield f"{size} {config.score}, accepted on {best.basis}."
        yield from common.fitting_note(judge)
        yield from pasting_warning(best.source)
        if config.source is not None and size > config.source:
            yield f"That is {size - config.source} over the limit, so golf check will say SLE."
    else:
        yield "Nothing found."
        yield from _obstacles(filling, places)
    if filling.routes and not (best and filling.routes[0].exhausted < len(places)):
        yield _coverage(filling)
    if not best:
        yield from _outlook(filling)
    yield (
        f"{filling.tried:,} expressions tried and {filling.runs:,} run in {seconds:.1f} s, "
        f"with --seed {judge.inputs.seed}."
    )


def _obstacles(filling: Filling, places: list[str]) -> Iterator[str]:
    if filling.magic.wants_table:
        yield "No table of numbers or characters was found that fits."
        return
    if not (filling.learner and filling.routes):
        yield "The search had not begun, so no length was exhausted."
        return
    for place, constraints, least in zip(
        places, filling.learner.holes, filling.routes[0].shortest, strict=True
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
            more = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
            yield f"{place}: over {', '.join(names[:_NAMES_SHOWN]) or 'literals alone'}{more}; {known}."
            if len(places) > 1 and least > 1:
                yield f"{place}: nothing shorter than {least} fits."


def _outlook(filling: Filling) -> Iterator[str]:
    for route in filling.routes[:1]:
        if route.next_step >= 1:
            yield f"Length {route.total} takes about {route.next_step:,.0f} s. Another run starts there."
    if filling.magic.outlook:
        yield f"Next, {filling.magic.outlook}."


def _coverage(filling: Filling) -> str:
    count = len(filling.template.holes)
    noun = "lengths" if count == 1 else "total lengths"
    certain, *guessing = (int(min(route.exhausted, filling.cost)) for route in filling.routes)
    text = f"Exhausted {noun} up to {certain}" if certain >= count else "Exhausted no length"
    if guessing and guessing[0] > certain:
        text += f", and up to {guessing[0]} for one guess at the values"
    if earlier := max(filling.bookmark.earlier.lengths):
        text += f" (up to {earlier} in earlier runs)"
    text += ". That covers formulas over the variables, with literals up to 9999"
    if digits := filling.magic.swept_digits:
        text += f", and every plain constant of up to {digits} digits"
    return text + "."
