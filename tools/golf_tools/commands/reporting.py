"""Judging one file, and saying what came of it."""

from collections.abc import Callable
from pathlib import Path

from golf_harness.judging.judge import Judge
from golf_harness.judging.results import Result
from golf_harness.problem.files import shown
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import count_characters

from . import notices, terminal
from .display import details, headline, sizes


def introduce(judge: Judge) -> None:
    pythons = ", ".join(python.label for python in judge.pythons)
    terminal.note(f"{judge.problem.name} on Python {pythons}, seed {judge.inputs.seed}")
    notices.note_caveats(judge)


def judge_file(
    judge: Judge,
    path: Path,
    source: bytes,
    say: Callable[[str], None],
    width: int = 0,
    *,
    fresh: bool = False,
    thorough: bool = False,
) -> list[Result]:
    """Judge on each Python, and keep a copy if it is the shortest yet."""
    results = []
    for python in (pythons := judge.interpreters_for(path)):
        result = judge.check(source, python, name=path.name, fresh=fresh, thorough=thorough)
        results.append(result)
        suffix = f"  [{python.label}]" if len(pythons) > 1 else ""
        say(headline(shown(path), result, sizes(judge.problem, source), width) + suffix)
        for line in details(path, result, judge, python.path):
            say(line)
    problem = judge.problem
    if all(results) and (copy := judge.best_like(path).keep_if_shortest(source)):
        others = problem.candidates(problem.extension_of(path)).values()
        is_news = all(problem.metric.size(source) < problem.metric.size(each) for each in others)
        if is_news:
            terminal.note(
                "    It is shorter than every candidate, and counts once `golf add` has made it one."
            )
        terminal.note(f"    A copy is in {shown(copy)}")
    return results


def json_row(problem: Problem, file: Path, source: bytes, result: Result, seed: int) -> dict[str, object]:
    example = result.counterexample
    parts = ("input", "expected", "actual", "stderr")
    return {
        **({"problem": problem.name} if problem.listing else {}),
        **({"language": problem.extension_of(file)} if problem.config.languages else {}),
        "file": shown(file),
        "bytes": len(source),
        "python": result.python,
        "verdict": result.verdict,
        "exhaustive": result.exhaustive,
        "counterexample": example
        and {part: getattr(example, part).decode(errors="replace") for part in parts}
        | (
            {"earlier": [call.decode(errors="replace") for call in example.earlier]}
            if example.earlier
            else {}
        ),
        "doubts": [
            {part: getattr(each, part).decode(errors="replace") for part in parts} for each in result.doubts
        ],
        "wrong_arguments": [
            {
                "argument": row.argument,
                "expected": row.expected.decode(errors="replace"),
                "actual": row.actual.decode(errors="replace"),
            }
            for row in result.wrong_arguments
        ],
        "samples": {
            "passed": result.samples.passed,
            "total": result.samples.total,
            "failing": result.samples.failing,
            "partial": result.samples.is_partial,
        },
        "chars": count_characters(source),
        "score": result.size,
        "seconds": round(result.seconds, 3),
        "memory": round(result.memory, 1),
        "detail": result.detail,
        "notes": result.notes,
        "seed": seed,
    }
