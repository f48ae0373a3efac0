"""golf harden"""

import ast
import json
from collections.abc import Iterator

import click

from golf_harness.judging.judge import Judge
from golf_harness.problem.files import shown
from golf_harness.problem.finding import problem_in
from golf_harness.running.deadline import Deadline

from ..hardening import Hardened, harden
from . import notices, parameters, places, terminal
from .display import block, harmless

_MOST_COLUMNS = 120


def _untaken(result: Hardened) -> list[dict[str, object]]:
    return [
        {"line": node.lineno, "condition": ast.unparse(node), "never": outcome}
        for node, outcome in result.untaken
    ]


def _report(judge: Judge, result: Hardened) -> Iterator[str]:
    killed = result.mutants - len(result.survivors)
    share = f" ({killed / result.mutants:.0%})" if result.mutants else ""
    yield f"The inputs kill {killed:,} of the reference's {result.mutants:,} mutants{share}."
    if result.is_partial:
        yield "The time ran out before all the known inputs were run, so they may kill more."
    if not judge.opponent.has_work:
        yield "Every input of this problem is known, so there is nothing to seek."
    else:
        folder = shown(judge.store.home / "found")
        yield (
            f"Before, they killed {result.killed_before:,}. Of {result.sought:,} inputs tried, "
            f"{result.kept:,} are kept in {folder}."
        )
    if result.killed_by_doubtful:
        yield (
            f"{result.killed_by_doubtful:,} are killed only by doubtful inputs, which cannot fail a program. "
            "A legal_input() in cases.py would settle those."
        )
    sections = {
        "survivors (each either means the same, or needs an input that golf has not found)": [
            f"{each.line:>4}: {each.changed_line:.{_MOST_COLUMNS}}" for each in result.survivors
        ],
        "branches never taken": [
            f"{row['line']:>4}: {row['condition']} is never {str(row['never']).lower()}"
            for row in _untaken(result)
        ],
        "ranges of the legal inputs": result.ranges,
    }
    for title, lines in sections.items():
        if lines:
            yield from block(title, [*map(harmless, lines)])


@click.command()
@parameters.directory_option
@parameters.problem_option
@parameters.time_option
@parameters.seed_option
@parameters.json_option
def command(seconds: float, seed: int | None, as_json: bool) -> int:
    """Say how good the problem's inputs are, and seek better ones for every later check."""
    with (
        terminal.status_line() as show,
        notices.open_judge(problem_in(places.place_here()), show, (), seed) as judge,
    ):
        notices.note_caveats(judge)
        result = harden(judge, Deadline.after(seconds), show)
        if not as_json:
            terminal.say("\n".join(_report(judge, result)))
            return 0
        report = {
            "mutants": result.mutants,
            "killed": result.mutants - len(result.survivors),
            "killed_before": result.killed_before,
            "killed_by_doubtful": result.killed_by_doubtful,
            "survivors": [{"line": each.line, "text": each.changed_line} for each in result.survivors],
            "untaken": _untaken(result),
            "ranges": result.ranges,
            "kept": result.kept,
            "seed": judge.inputs.seed,
        }
        click.echo(json.dumps(report))
    return 0
