"""`golf fill`: replace each `??` with the shortest expression found that the oracle accepts."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import click

from golf_harness.problem.files import shown
from golf_harness.running.deadline import Deadline

from ..fill.filling import Filling, Solution
from ..fill.replacing import template_at, untested_in, whole_places
from ..fill.template import Template
from ..synthesis.kernel.bank import Reach
from ..trials.evidence import Evidence, Test
from ..trials.tester import Tester
from . import common
from .destination import Destination, judged_by
from .display import harmless
from .waste import pasting_warning

_NAMES_SHOWN = 12
_SEEKING_WORK, _SEEKING_SHARE, _MOST_TELLING = 5000, 0.1, 60


@click.command("fill")
@common.directory_option
@click.argument("file", type=common.ProgramPath())
@common.output_option
@common.time_option
@common.seed_option
@common.problem_option
@common.json_option
@common.add_option
@click.option("--floats", is_flag=True, help="Use / and float literals even where the result is an integer.")
@click.option(
    "--replace", metavar="TEXT", help="FILE works as it is: seek something shorter for this expression."
)
def command(
    file: Path,
    output: Path | None,
    seconds: float,
    seed: int | None,
    floats: bool,
    replace: str | None,
    as_json: bool,
    add: bool,
) -> int:
    """Replace each ?? with the shortest expression found that the oracle accepts.

    Ctrl-C stops the search and says how far it came.
    """
    source, problem = common.read_program(file), common.problem_for(file)
    common.require_python(file, problem)
    destination = Destination(output, problem, as_json, adds=add)
    with (
        common.status_line() as show,
        common.open_judge(problem, show, (), seed) as judge,
        contextlib.closing(Evidence(judge)) as evidence,
        Tester.of(evidence) as tester,
    ):
        name, python2, deadline = shown(file), judge.pythons[0].language < (3, 0), Deadline.after(seconds)
        common.note_caveats(judge)
        tester.add(evidence.first)
        places = [] if replace is None else whole_places(replace, source, name, tester)
        telling = _telling(source if places else None, evidence, tester, deadline)
        for place in [] if evidence.knows_all_inputs else [*places]:
            if part := untested_in(source, place, tester):
                common.note(f"{name}: left as it is: {part}. `golf harden` shows what the inputs miss.")
                places.remove(place)
        fillings: list[Filling] = []
        try:
            # The last place first, so that the others stay where they are.
            for left in range(1 if replace is None else len(places), 0, -1):
                latest = _finds(fillings)[-1].source if _finds(fillings) else source
                template = (
                    template_at(latest, places[left - 1], name, python2)
                    if places
                    else Template(source, name, python2)
                )
                share = deadline.left / left if places else seconds
                fillings.append(
                    Filling(template, evidence, tester, share, telling=telling, floats=floats, show=show)
                )
                fillings[-1].run()
        except KeyboardInterrupt:
            common.note("Interrupted.")
        finally:
            if finds := _finds(fillings):
                destination.write(finds[-1].source, judged_by(judge, problem.metric))
        holes = [text for find in reversed(finds) for text in find.texts]
        destination.report(finds[-1].source if finds else None, source, holes=holes or None)
        for filling in fillings:
            common.note("\n".join(_report(filling, filling.seconds_taken)))
    if finds:
        destination.add(finds[-1].source)
    return 0 if finds else 1


def _telling(start: bytes | None, evidence: Evidence, tester: Tester, deadline: Deadline) -> list[Test]:
    """Inputs that show what the program is about or, for a template, what the reference is."""
    if start:
        evidence.begin_from(start, is_right=True)
    if not (seeker := evidence.seeker):
        return []
    seeking = Deadline.after(max(1, _SEEKING_SHARE * deadline.left))
    tests = evidence.telling(start or seeker.reference.source, _SEEKING_WORK, seeking)
    tests = [test for test in tests if start or not test.is_doubtful]
    tester.others[:] = dict.fromkeys(tests + tester.others)
    return tests[:_MOST_TELLING]


def _finds(fillings: list[Filling]) -> list[Solution]:
    return [filling.best for filling in fillings if filling.best]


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
        yield "Nothing shorter found." if template.original else "Nothing found."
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
            more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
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
    text += ". That covers formulas over the variables, with literals up to 99"
    reached = filling.routes[0].holes[0].tally.reached
    if count == 1 and (long := reached.get(Reach.LONG_LITERALS)):
        text += f", or with longer ones up to length {min(long, filling.cost - 1)}"
    if count == 1 and (narrow := reached.get(Reach.NARROW_HOLES, 0)) > certain:
        text += f", those that can be run backwards up to length {narrow}"
    if digits := filling.magic.swept_digits:
        text += f", and every plain constant of up to {digits} digits"
    return text + "."
