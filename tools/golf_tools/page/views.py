"""What the page shows, as plain data. A program's bytes travel as Latin-1 text, so that none is changed."""

import contextlib
from collections.abc import Sequence
from typing import Any

from golf_harness import Counterexample, ProblemError, Result
from golf_harness.judging.examples import Example, Mark
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_saved_text, shown
from golf_harness.problem.folder import Problem
from golf_harness.problem.input import Input
from golf_harness.running.drivers import driver_for

from ..contest.scores import Score
from ..task import Task, examples_for, rules_of

View = dict[str, Any]
LONGEST_TEXT, LONGEST_THUMBNAIL, MOST_ROWS = 30_000, 3000, 200


def as_latin(data: bytes) -> str:
    return data.decode("latin-1")


def text_of(data: bytes, longest: int = LONGEST_TEXT) -> str:
    more = f"\n… abridged from {len(data):,} bytes" if len(data) > longest else ""
    return data[:longest].decode(errors="replace") + more


def _input(judge: Judge, item: Input) -> View:
    if judge.inputs.has_no_input:
        return {}
    if judge.driver.takes_arguments:
        return {
            "arguments": [
                text_of(each.encode()) for each in judge.driver.deliver(item.text).arguments[:MOST_ROWS]
            ]
        }
    return {"input": text_of(judge.driver.shown(item.text, is_input=True))}


def example_view(judge: Judge, example: Example) -> View:
    expected = text_of(judge.driver.shown(judge.oracle.answer(example.item)))
    return {
        "number": example.number,
        "label": example.label,
        **_input(judge, example.item),
        "expected": expected,
    }


def problem_view(judge: Judge, numbers: Sequence[int] = ()) -> View:
    problem = judge.problem
    examples = [each for each in examples_for(judge) if not numbers or each.number in numbers]
    return {
        "name": problem.name,
        "statement": problem.statement,
        "rules": [*rules_of(judge), *judge.inputs.notes],
        "examples": [example_view(judge, example) for example in examples],
    }


def goals_view(task: Task) -> View:
    """By unit: the golfer's best, and the site's record."""
    return {
        unit: {"best": task.best[unit].size if unit in task.best else None, "record": task.records.get(unit)}
        for unit in (*task.best, *task.records)
    }


def candidates_view(problem: Problem) -> list[View]:
    return [
        {"file": shown(path), "size": problem.metric.size(source), "bytes": as_latin(source)}
        for path, source in problem.candidates().items()
    ]


def _rows(judge: Judge, item: Input, output: bytes) -> View:
    rows = sorted(judge.comparison.rows(item, output), key=lambda row: row.is_right) if item.cases[1:] else []
    wrong = sum(not row.is_right for row in rows)
    first = [
        {
            "argument": row.argument,
            "expected": text_of(row.expected),
            "actual": text_of(row.actual),
            "passed": row.is_right,
        }
        for row in rows[:MOST_ROWS]
    ]
    return {"rows": first, "tally": f"{wrong:,} of {len(rows):,} arguments" if wrong else ""}


def mark_view(judge: Judge, example: Example, mark: Mark) -> View:
    if mark.has_passed:
        return {"passed": True}
    actual = text_of(judge.driver.shown(mark.output))
    return {"passed": False, "actual": actual, **_rows(judge, example.item, mark.output)}


def _counterexample(judge: Judge, example: Counterexample, title: str) -> View:
    given = {"input": text_of(example.input)} if judge.driver.kept else _input(judge, example.item)
    is_new = example.item.text not in {each.item.text for each in judge.examples}
    return {
        "label": f"{title}: {example.origin}",
        **given,
        "expected": text_of(example.expected),
        "actual": text_of(example.actual),
        "passed": False,
        "error": text_of(example.stderr),
        **_rows(judge, example.item, example.actual),
        "sample": {"text": as_latin(example.item.text), "answer": as_latin(judge.oracle.answer(example.item))}
        if is_new
        else None,
    }


def result_view(judge: Judge, result: Result) -> View:
    found = [_counterexample(judge, each, "Doubt") for each in result.doubts]
    if result.counterexample:
        found.insert(0, _counterexample(judge, result.counterexample, "Counterexample"))
    return {"verdict": result.verdict, "detail": result.detail, "notes": result.notes, "found": found}


def score_view(score: Score) -> View:
    numbers = {"size": score.size, "best": score.best, "gap": score.gap, "points": score.points}
    program = as_latin(score.form.unpacked) if score.form else None
    return {
        "name": score.problem.name,
        **numbers,
        "origin": score.origin,
        "basis": score.basis,
        "bytes": program,
    }


def thumbnail_view(problem: Problem) -> list[str]:
    """The first example's input and answer."""
    with contextlib.suppress(ProblemError, OSError):
        driver, files = driver_for(problem.config), problem.sample_files()
        for sample in driver.samples(files)[0][:1]:
            given, answer = ((driver.parts(text) or [b""])[0] for text in (sample.text, sample.answer or b""))
            return [
                text_of(part, LONGEST_THUMBNAIL)
                for part in (driver.shown(given, is_input=True), driver.shown(answer))
            ]
        for path in files.lone_answers[:1]:
            return [text_of(read_saved_text(path), LONGEST_THUMBNAIL)]
    return []
