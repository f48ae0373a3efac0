"""golf run"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from golf_harness import Counterexample, Verdict
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import shown
from golf_harness.problem.input import as_text
from golf_harness.running.server import STDERR_KEPT

from ..packing.unwrapping import inside
from ..playing import Played, play, remember, save_as_sample
from . import notices, parameters, places, terminal
from .display import block, contrast, excerpt, harmless, sizes

if TYPE_CHECKING:
    from ..tracing import Traced

_CODE_COLUMNS, _VALUE_COLUMNS = 40, 100


def _view(judge: Judge, played: Played) -> Counterexample:
    driver, example, attempt = judge.driver, played.example, played.attempt
    given = driver.shown(example.item.text, is_input=True)
    expected, actual = map(driver.shown, (attempt.expected, attempt.run.stdout))
    origin = str(example) if example.number else "typed"
    return Counterexample(given, expected, actual, played.printed, origin, "", None, example.item)


def _trace_lines(rows: "Sequence[Traced]") -> Iterator[str]:
    def cut(text: str, width: int) -> str:
        return text if len(text) <= width else f"{text[: width // 2 - 1]}...{text[2 - width // 2 :]}"

    for row in rows:
        head = f"{row.line}:{row.column:<4} {cut(' '.join(row.text.split()), _CODE_COLUMNS):{_CODE_COLUMNS}}"
        values = [cut(value, _VALUE_COLUMNS) for value in row.values] + (["..."] if row.has_more else [])
        separator = "  |  " if sum(map(len, values)) < _VALUE_COLUMNS else "\n" + " " * (len(head) + 2)
        yield from harmless(f"{head}  {separator.join(values) or '(no value)'}").splitlines()


def _as_text(judge: Judge, played: Played, rows: "Sequence[Traced]") -> list[str]:
    view, is_function = _view(judge, played), bool(judge.driver.kept)
    lines = (
        contrast(view, judge.comparison) if played.has_answer else block("input (typed)", excerpt(view.input))
    )
    whole = harmless(as_text(view.actual)).splitlines()
    is_abridged = not is_function and whole and excerpt(view.actual) != whole
    if not played.has_answer or is_abridged:
        lines = block("output", whole) + lines if is_abridged else lines + block("output", whole)
    cut = f" (the last {STDERR_KEPT >> 10} KiB)" if len(played.attempt.run.stderr) >= STDERR_KEPT else ""
    sections = {
        f"{'printed' if is_function else 'stderr'}{cut}": harmless(as_text(played.printed)).splitlines(),
        "traceback": harmless(played.traceback).splitlines(),
        "trace": list(_trace_lines(rows)),
    }
    return lines + [line for title, body in sections.items() if body for line in block(title, body)]


def _as_json(judge: Judge, played: Played) -> dict[str, object]:
    view = _view(judge, played)
    printed = view.stderr if judge.driver.kept else view.actual
    parts = {"input": view.input, "actual": view.actual, "stdout": printed, "stderr": view.stderr}
    return {
        "example": played.example.number or None,
        "label": played.example.label or None,
        "verdict": played.verdict,
        "detail": played.detail,
        "expected": view.expected.decode(errors="replace") if played.has_answer else None,
        **{name: part.decode(errors="replace") for name, part in parts.items()},
        "traceback": played.traceback,
        "seconds": round(played.attempt.run.seconds, 3),
    }


@click.command()
@click.argument("file", type=parameters.ProgramPath())
@parameters.directory_option
@parameters.problem_option
@click.option("--example", "number", type=int, metavar="N", help="Default: the first that fails, else 1.")
@click.option(
    "--input", "texts", multiple=True, metavar="TEXT", help="Run on this. Repeat for more arguments."
)
@click.option("--save", is_flag=True, help="Make the typed input a sample, with the reference's answer.")
@click.option("--trace", "is_traced", is_flag=True, help="Also list each sub-expression's values.")
@click.option("--python", metavar="X", help="A version, command or path.")
@parameters.seed_option
@parameters.json_option
def command(
    file: Path,
    number: int | None,
    texts: tuple[str, ...],
    save: bool,
    is_traced: bool,
    python: str | None,
    seed: int | None,
    as_json: bool,
) -> int:
    """Run FILE on one example, and show all that it prints beside the answer."""
    if texts and number is not None:
        raise click.UsageError("give --example or --input, not both")
    if save and not texts:
        raise click.UsageError("--save goes with --input")
    problem, name = places.problem_for(file), shown(file)
    source = places.read_program(file, problem)
    with (
        terminal.status_line() as show,
        notices.open_judge(problem, show, [python] if python else (), seed) as judge,
    ):
        interpreter = judge.interpreters_for(file)[0]
        trial = judge.trial(source if interpreter.foreign else inside(source), interpreter)
        if (refusal := judge.prepare(trial)) is not None:
            notices.report_failure(file, refusal, judge)
            if as_json:
                click.echo(json.dumps({"file": name, "verdict": refusal.verdict, "detail": refusal.detail}))
            return 1
        played, rows = play(judge, trial, name, number, texts), []
        seconds = played.attempt.run.seconds
        if is_traced and played.verdict is not Verdict.CE:
            from ..tracing import trace

            rows = trace(judge, interpreter, trial.source, name, played.example.item.text, seconds)
        is_right = played.verdict in (Verdict.AC, None)
        if as_json:
            traced = {"trace": [row._asdict() for row in rows]} if is_traced else {}
            click.echo(json.dumps({"file": name, **_as_json(judge, played), **traced}))
        else:
            label = click.style(f"{played.verdict or '':3}", fg="green" if is_right else "red", bold=True)
            stand_in = f"; run by a stand-in for {interpreter.absentee}" if interpreter.absentee else ""
            summary = harmless(
                f"{name}  {sizes(problem, source)}  {seconds:.2f} s  {played.detail}{stand_in}"
            )
            terminal.say("\n".join([*_as_text(judge, played, rows), f"{label} {summary}"]))
        if save:
            terminal.note(f"It is a sample: {shown(save_as_sample(judge, played.example.item))}")
        else:
            remember(judge, played)
        notices.note_stand_ins([interpreter], problem)
    return int(not is_right)
