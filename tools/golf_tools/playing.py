"""One program on one example: all that it printed, and how that fares."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from golf_harness import ProblemError, Verdict
from golf_harness.judging.examples import Example, tally
from golf_harness.judging.judge import Judge
from golf_harness.judging.trial import Attempt, Trial
from golf_harness.problem.cache import digest
from golf_harness.problem.files import write_new
from golf_harness.problem.input import Input, as_text
from golf_harness.running.interpreters import running_python

from .task import examples_for, numbered

_TRACEBACK = re.compile(rb'(?ms)(Traceback \(most recent call last\):|^  File "[^\n]*", line \d+\n).*')
_PROGRAM_FILE = re.compile(r'File "(<stdin>|[^"\n]*/run/program\.py)"')
_WARNING = re.compile(rb"(?m)^(<stdin>|.*/run/program\.py):\d+: (Syntax|Deprecation)Warning: .*\n(  .*\n)?")


@dataclass(frozen=True)
class Played:
    example: Example
    """Its number is 0 for a typed input."""
    attempt: Attempt
    has_answer: bool
    verdict: Verdict | None
    """None for a run that ended well, on an input whose answer is unknown."""
    detail: str
    printed: bytes
    """On stderr or, by a function, anywhere."""
    traceback: str


def _typed_example(judge: Judge, texts: Sequence[str]) -> Example:
    try:
        text = judge.driver.typed(texts)
    except ValueError as error:
        raise ProblemError(f"--input: it must be {error}") from None
    same = (each for each in judge.examples if each.item.text.rstrip(b"\n") == text.rstrip(b"\n"))
    arguments = judge.driver.deliver(text).arguments
    if arguments and not judge.inputs.answers.knows(arguments):
        next(judge.inputs.drawn_rounds(), None)  # a generator may well give them
    cases = tuple(arguments) if judge.inputs.answers.knows(arguments) else ()
    return next(same, Example(0, "", Input(text, cases, origin="typed")))


def _as_stored(judge: Judge, text: bytes) -> Input:
    """Nobody types the last line break, which the judge's inputs have."""
    known = [sample.text for sample in judge.inputs.samples]
    lacks_break = not (judge.driver.joins or text.endswith(b"\n")) and all(
        each.endswith(b"\n") for each in known
    )
    return Input(text + b"\n" * lacks_break, origin="the typed input")


def remember(judge: Judge, played: Played) -> None:
    """A typed input serves every later check, as a doubtful one unless anything says that it is legal."""
    if played.has_answer and judge.problem.reference and not played.example.number:
        judge.opponent.keep(_as_stored(judge, played.example.item.text), is_legal=False)


def save_as_sample(judge: Judge, given: Input, answer: bytes | None = None) -> Path:
    """Without an `answer`, the reference gives one."""
    problem, item = judge.problem, _as_stored(judge, given.text)
    if given.sample:
        return given.sample.path
    if not (problem.has_folder and (problem.reference or answer is not None)):
        raise ProblemError(
            f"--save: {problem.name} needs a folder of its own with a reference, to give the answer"
        )
    if judge.opponent.legality.ruling(item) is False:
        raise ProblemError("--save: the problem's own rules say that this input is not legal")
    files = judge.driver.sample_files(item.text, judge.oracle.answer(item) if answer is None else answer)
    paths = [problem.root / "samples" / f"typed-{digest(item.text)[:8]}{suffix}" for suffix in files]
    for path, content in zip(paths, files.values(), strict=True):
        write_new(path, content)
    return paths[-1]


def split_stderr(stderr: bytes) -> tuple[bytes, bytes]:
    """What the program wrote there, and its traceback."""
    stderr = _WARNING.sub(b"", stderr)
    found = _TRACEBACK.search(stderr)
    return (stderr[: found.start()], found[0]) if found else (stderr, b"")


def with_name(traceback: bytes, name: str) -> str:
    return _PROGRAM_FILE.sub(lambda _: f'File "{name}"', as_text(traceback))


def _marked_traceback(trial: Trial, attempt: Attempt) -> bytes:
    """Columns are marked from Python 3.11 on, and only in a program that is a file."""
    plain = split_stderr(attempt.run.stderr)[1]
    python = trial.python if trial.python.version >= (3, 11) else running_python()
    if not plain or trial.python.foreign or (python is trial.python and not trial.conditions.is_piped):
        return plain
    again = replace(trial, python=python, conditions=trial.conditions._replace(is_piped=False))
    marked = split_stderr(again.attempt(attempt.item, 0, attempt.expected).run.stderr)[1]
    kinds = {text.rstrip().rpartition(b"\n")[2].partition(b":")[0] for text in (plain, marked)}
    return marked if len(kinds) == 1 else plain


def play(judge: Judge, trial: Trial, name: str, number: int | None, texts: Sequence[str]) -> Played:
    """With neither a number nor typed texts: the first example that fails, else the first."""
    failing = None
    if not texts and number is None:
        failing = tally(trial).failing if len(judge.examples) > 1 else None
        number = failing[0] if failing else 1
    example = (
        _typed_example(judge, texts) if texts else numbered(examples_for(judge), number or 0, judge.problem)
    )
    has_answer = bool(
        example.number
        or example.item.cases
        or (judge.problem.reference and judge.oracle.can_answer(example.item))
    )
    attempt = trial.attempt(example.item, 0, None if has_answer else b"")
    run = attempt.run
    verdict, detail = None, "no answer is known"
    if has_answer or run.exceeded or run.status:
        verdict = attempt.verdict
        detail = "right" if verdict is Verdict.AC else trial.describe(attempt)
    # The site makes all calls in one process, and a program may lean on that or trip over it.
    is_one_of_many = example in judge.examples and not example.item.sample
    if is_one_of_many and not run.exceeded and (failing is not None or verdict is not Verdict.AC):
        counted = tally(trial) if failing is None else None
        fails = example.number in (counted.failing if counted else failing or ())
        if fails == (verdict is Verdict.AC) and not (counted and counted.is_partial):
            verdict = Verdict.WA if fails else Verdict.AC
            others = "calls" if judge.driver.kept else "arguments"
            detail += f" alone, but {'wrong' if fails else 'right'} after the {others} before it"
    traceback = with_name(_marked_traceback(trial, attempt), name)
    return Played(example, attempt, has_answer, verdict, detail, split_stderr(run.stderr)[0], traceback)
