"""What a golfer must know of a problem: its statement, its rules, the size to beat and some examples."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from golf_harness import ProblemError
from golf_harness.judging.examples import Example
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import shown
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import CHARS, METRICS, Metric
from golf_harness.running.deadline import NEVER, Deadline, OutOfTimeError

from .holes.records import records_in
from .sources.prompts import Asking

USUAL_EXAMPLES = 3
JUDGING_SECONDS = 3
_LONGEST_IN_PROMPT, _PROMPT_EXAMPLES_LENGTH = 2500, 7000
_COMPARISONS = {
    "tokens": "any run of whitespace is equal",
    "words": "the words of each line must agree",
    "lines": "whitespace at the end of a line is ignored",
    "end": "whitespace at the very end is ignored",
    "crlf": "it must agree exactly, but for CRLF",
    "exact": "it must agree exactly",
    "source": "it must be the program's own source, exactly",
    "sorted-lines": "lines may come in any order",
    "sorted-blocks": "blocks between blank lines may come in any order",
}


class Best(NamedTuple):
    file: Path
    source: bytes
    size: int
    is_judged: bool


class Shown(NamedTuple):
    number: int
    label: str
    input: bytes | None
    """None for a problem with no input."""
    output: bytes

    @property
    def title(self) -> str:
        return f"example {self.number}, {self.label}"


@dataclass(frozen=True)
class Task:
    name: str
    statement: str
    rules: list[str]
    best: dict[str, Best]
    """By unit."""
    examples: list[Shown]
    example_count: int
    records: dict[str, int]
    """The site's, by unit."""


def examples_for(judge: Judge) -> list[Example]:
    """The samples. A problem that has none shows its simplest cases."""
    if judge.examples or not (judge.cases.has_cases or judge.cases.has_examples):
        return judge.examples
    if judge.cases.has_examples:
        drawn = enumerate(judge.inputs.examples(0), 1)
        return [Example(number, "from cases.py", item) for number, (item, _) in drawn]
    cases = judge.cases.every_case or sorted(judge.inputs.draw(0, 20, Deadline.after(1).ends), key=len)
    return [
        Example(number, "from cases.py", judge.inputs.build([case], None, f"example {number}"))
        for number, case in enumerate(cases[:100], 1)
    ]


def numbered(examples: Sequence[Example], number: int, problem: Problem) -> Example:
    if not 1 <= number <= len(examples):
        known = f"its examples are 1 to {len(examples):,}" if examples else "it has no examples"
        raise ProblemError(f"--example {number}: {problem.name} has no such example; {known}")
    return examples[number - 1]


def shortest_candidate(
    judge: Judge, metric: Metric, deadline: Deadline, passed: dict[bytes, bool]
) -> Best | None:
    """As written, and in Python. Once the deadline has passed, the next is taken on trust."""
    for path, source in judge.problem.candidates("py", metric).items():
        with contextlib.suppress(OutOfTimeError):
            if source not in passed:
                results = (
                    judge.check(source, each, brief=True, seeks=deadline is NEVER, deadline=deadline)
                    for each in judge.pythons
                )
                passed[source] = all(results)
        if passed.get(source, True):
            return Best(path, source, metric.size(source), source in passed)
    return None


def rules_of(judge: Judge) -> Iterator[str]:
    problem, config = judge.problem, judge.problem.config
    python = " and ".join(each.absentee or f"Python {each.label}" for each in judge.pythons)
    units = " and in ".join(metric.unit for metric in problem.boards)
    yield f"{f'On {config.venue}, with' if config.venue else 'With'} {python}. Size is counted in {units}."
    if config.input == "call":
        yield f"The program defines {config.function}, which gets each input and returns the output."
        if config.site.results_are_numbers:
            yield "Tuples count as lists, and True, False and 3.0 as numbers. Iterators and strings fail."
    else:
        way = "Its arguments are the input" if config.input == "argv" else "The input is on stdin"
        way = "There is no input" if judge.inputs.has_no_input else way
        how = "the problem's checker decides" if judge.comparison.is_custom else _COMPARISONS[config.compare]
        leniency = {
            "letter case is ignored": config.ignore_case,
            f"numbers may differ by {config.tolerance}": config.tolerance is not None,
            "it may crash afterwards": config.allow_crash,
        }
        yield f"{way}. The program prints the output: {'; '.join([how, *filter(leniency.get, leniency)])}."
    limits = [f"{config.time:g} s", f"{config.memory:g} MiB"]
    if config.source:
        limits.append(f"{config.source:,} {config.score}")
    library = " Only the standard library may be imported." if config.site.has_only_stdlib else ""
    yield f"Limits: {', '.join(limits)}.{library}"
    if judge.inputs.is_empty:
        yield "Nothing can be judged yet. Add samples, or a reference.py and a cases.py."
    elif judge.inputs.has_hidden_tests:
        yield "The examples are not all the tests: the program must be right on every valid input."
    elif judge.inputs.lists:
        yield f"Its {len(examples_for(judge)):,} arguments are all the tests. They come in any order."
    elif (count := len(examples_for(judge))) == 1:
        yield "Its one example is the whole test."
    else:
        yield f"Its {count:,} examples are all the tests, though few may be shown here."


def _compact(text: bytes) -> str:
    """A grid of digits loses its punctuation."""
    if re.fullmatch(rb"\[\[\d(,\d|\],\[\d)*\]\]", text):
        return text.replace(b"],[", b"\n").translate(None, b"[],").decode()
    more = f"\n... abridged from {len(text):,} bytes" if len(text) > _LONGEST_IN_PROMPT else ""
    return text[:_LONGEST_IN_PROMPT].decode(errors="replace").removesuffix("\n") + more


def asking_for(
    judge: Judge, commands: tuple[tuple[str, ...], ...], most_calls: int, start: bytes | None, metric: Metric
) -> Asking:
    problem, driver = judge.problem, judge.driver
    parts = [problem.statement.strip()[:_PROMPT_EXAMPLES_LENGTH], "\n".join(rules_of(judge))]
    examples, room = examples_for(judge), _PROMPT_EXAMPLES_LENGTH
    # A problem's first examples are the ones that were made to be read.
    for _, _, item in (
        examples[:USUAL_EXAMPLES]
        + sorted(examples[USUAL_EXAMPLES:], key=lambda each: len(each.item.text))[:3]
    ):
        given, wanted = driver.shown(item.text, is_input=True), driver.shown(judge.oracle.answer(item))
        if (
            room == _PROMPT_EXAMPLES_LENGTH
            and _compact(given) != given.decode(errors="replace")
            and given[:2] == b"[["
        ):
            parts.append("A grid is a list of rows, each a list of integers. Here a row is a line of digits.")
        text = (
            "" if judge.inputs.has_no_input else f"Input:\n{_compact(given)}\n"
        ) + f"Output:\n{_compact(wanted)}"
        if len(text) < room:
            parts.append(text)
            room -= len(text)
    return Asking(
        commands, most_calls, "\n\n".join(filter(None, parts)), start, metric, problem.store, Path.cwd()
    )


def _packed_remark(judge: Judge, best: Best, metric: Metric) -> str:
    """Packing for characters is quick, and nearly always counts."""
    if metric != CHARS or "unicode" not in judge.problem.config.site.packers:
        return ""
    from .packing.wrappers import unicode_forms

    forms = unicode_forms(best.source, judge.pythons[0].language)
    size = min((metric.size(form.wrapper) for form in forms), default=best.size)
    return f", which packs to {size:,}" if size < best.size else ""


def _record_lines(records: dict[str, int], best: dict[str, Best]) -> Iterator[str]:
    for unit, size in records.items():
        gap = f", a gap of {best[unit].size - size:,}" if unit in best else ""
        yield f"To beat: the site's record of {size:,} {unit}{gap}."


def task_of(judge: Judge, numbers: Sequence[int] = ()) -> Task:
    problem, rules, examples = judge.problem, list(rules_of(judge)), examples_for(judge)
    chosen = [numbered(examples, number, problem) for number in numbers] or examples[:USUAL_EXAMPLES]
    records = records_in(problem.store)
    if judge.inputs.is_empty:
        return Task(
            problem.name, problem.statement, [*rules, *_record_lines(records, {})], {}, [], 0, records
        )
    deadline = Deadline.after(JUDGING_SECONDS)
    passed: dict[bytes, bool] = {}
    found = {metric.unit: shortest_candidate(judge, metric, deadline, passed) for metric in problem.boards}
    best = {unit: each for unit, each in found.items() if each}
    for unit, each in best.items():
        doubt = "" if each.is_judged else " (too slow to judge just now)"
        title = "Your best" if unit in records else "To beat"
        packed = _packed_remark(judge, each, METRICS[unit])
        rules.append(f"{title}: {each.size:,} {unit}, by {shown(each.file)}{packed}{doubt}.")
    if not (best or records):
        rules.append("To beat: nothing yet, since no candidate passes.")
    rules += _record_lines(records, best)
    driver = judge.driver
    views = [
        Shown(
            number,
            label,
            None if judge.inputs.has_no_input else driver.shown(item.text, is_input=True),
            driver.shown(judge.oracle.answer(item)),
        )
        for number, label, item in chosen
    ]
    return Task(problem.name, problem.statement, rules, best, views, len(examples), records)
