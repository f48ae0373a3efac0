"""Showing verdicts to a person. A program's output is only ever shown as harmless text."""

import itertools
import shlex
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import click

from golf_harness import Counterexample, Result
from golf_harness.errors import abridged
from golf_harness.judging.compare import Comparison
from golf_harness.problem.answers import Row
from golf_harness.problem.files import shown
from golf_harness.problem.folder import Problem
from golf_harness.problem.input import Input, as_text
from golf_harness.running.builds import filled

from . import grids

if TYPE_CHECKING:
    from golf_harness.judging.judge import Judge

MOST_LINES = 14
MOST_COLUMNS = 200
MOST_MARKS = 500
LONGEST_COMMAND, _CELL_COLUMNS = 400, 32
MOST_NAMED = 8
SIDE_BY_SIDE_COLUMNS = 44


def harmless(text: str) -> str:
    """Control characters, escape codes and stray bytes spelled out. Line feeds stay."""

    def spell(character: str) -> str:
        if "\udc80" <= character <= "\udcff":
            return f"\\x{ord(character) - 0xDC00:02x}"
        return character if character.isprintable() or character == "\n" else ascii(character)[1:-1]

    return "".join(map(spell, text))


def _lines(data: bytes) -> list[bytes]:
    return data.removesuffix(b"\n").split(b"\n") if data else []


def excerpt(data: bytes, first: int = 0, column: int = 0) -> list[str]:
    lines = _lines(data)
    kept = [f"... {first:,} lines before"] if first else []
    for line in lines[first : first + MOST_LINES]:
        text = harmless(line[column : column + 4 * MOST_COLUMNS].decode("utf-8", "surrogateescape"))
        kept.append(
            ("..." if column else "") + text[:MOST_COLUMNS] + ("..." if len(text) > MOST_COLUMNS else "")
        )
    if (more := len(lines) - first - MOST_LINES) > 0:
        kept.append(f"... {more:,} more lines")
    return kept if data else ["(nothing)"]


def block(title: str, lines: Sequence[str]) -> list[str]:
    return [click.style(title, bold=True), *(f"  {line}".rstrip() for line in lines)]


def _line_of(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset)


def _character_start(data: bytes, offset: int) -> int:
    return next((at for at in range(offset, offset - 4, -1) if data[at] & 0xC0 != 0x80), offset)


def _view(data: bytes, offset: int, marks: set[int]) -> list[tuple[str, bool]]:
    """The lines around an offset, each with whether it is marked."""
    line, column = _line_of(data, offset), offset - data.rfind(b"\n", 0, offset) - 1
    first, column = (
        (line, _character_start(data, offset - 20) - offset + column)
        if column > MOST_COLUMNS - 20
        else (line - 3 if line >= MOST_LINES else 0, 0)
    )
    numbers = itertools.chain(([-1] if first else []), range(first, first + MOST_LINES), [-1])
    return [
        (text, number in marks) for text, number in zip(excerpt(data, first, column), numbers, strict=False)
    ]


def _comparison(item: Input, expected: bytes, actual: bytes, comparison: Comparison) -> list[str]:
    places = list(itertools.islice(comparison.rule(item).differences(expected, actual), MOST_MARKS))
    first = places[0] if places else (0, 0)
    pairs = zip(expected[first[0] :], actual[first[1] :], strict=False)
    alike = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1] > ord(" "), pairs))
    first = first[0] + alike, first[1] + alike  # a token may have a thousand digits
    if comparison.is_custom:
        places = []  # what differs need not be what is wrong
    sides = []
    for side, data in enumerate((expected, actual)):
        # Of a token that one side lacks, the other side's line tells.
        offsets = [place[side] for place in places if place[side] < len(data)]
        sides.append(_view(data, first[side], {_line_of(data, offset) for offset in offsets}))
    lines = [
        data.split(b"\n", (at := _line_of(data, offset)) + 1)[at]
        for data, offset in zip((expected, actual), first, strict=True)
    ]
    if places and lines[0].split() == lines[1].split() and comparison.rule(item).mode != "tokens":
        # Whitespace shows only when it is spelled out.
        places_of = zip((expected, actual), first, strict=True)
        sides = [[(repr(data[max(0, offset - 40) : offset + 80])[1:], True)] for data, offset in places_of]
    width = max(len("expected"), *(len(text) for text, _ in sides[0]))
    if width > SIDE_BY_SIDE_COLUMNS:
        left, right = ([f"{'!' if is_marked else ' '} {text}" for text, is_marked in side] for side in sides)
        column = first[0] - expected.rfind(b"\n", 0, first[0])
        place = f" (from line {_line_of(expected, first[0]) + 1}, column {column})" if places else ""
        return block(f"expected{place}", left) + block("actual", right)
    rows = zip_longest(*sides, fillvalue=("", False))
    return block(
        f"{'expected':{width + 2}} | actual",
        [f"{a:{width}} {'!' if x or y else '|'} {b}" for (a, x), (b, y) in rows],
    )


def contrast(example: Counterexample, comparison: Comparison) -> list[str]:
    """The input, and the answer beside what the program gave."""
    is_text = not comparison.driver.joins
    ending = (
        "; no final newline" if is_text and bool(example.input) and not example.input.endswith(b"\n") else ""
    )
    title = f"input ({harmless(example.origin)}{ending})"
    lines = (
        block("earlier calls", excerpt(b"\n".join(example.earlier))) if 0 < len(example.earlier) < 4 else []
    )
    if pictures := grids.side_by_side(example):
        lines += block(title, pictures)
    else:
        if example.input != comparison.driver.no_input:
            lines += block(title, excerpt(example.input))
        lines += _comparison(example.item, example.expected, example.actual, comparison)
    return lines


def _counterexample(example: Counterexample, comparison: Comparison) -> list[str]:
    lines = contrast(example, comparison)
    if example.stderr:
        errors = block("stderr", excerpt(example.stderr, max(0, len(_lines(example.stderr)) - MOST_LINES)))
        lines = lines + errors if example.actual else errors + lines  # with no output, the error is the news
    if example.explanation:
        lines += block("explanation", harmless(example.explanation).splitlines()[: 3 * MOST_LINES])
    return lines


def tally_text(result: Result) -> str:
    counted = result.samples
    if result.accepted or result.wrong_arguments or counted.total < 2 or result.verdict in ("CE", "SLE"):
        return ""
    if counted.is_partial:
        tried = counted.passed + len(counted.failing)
        return f"; {counted.passed:,} of {tried:,} samples pass, in a partial count of {counted.total:,}"
    return f"; {counted.passed:,} of {counted.total:,} samples pass"


def _failing(result: Result, judge: "Judge") -> list[str]:
    failing = result.samples.failing if tally_text(result) else ()
    names = [f"{number} ({judge.examples[number - 1].label})" for number in failing[:MOST_NAMED]]
    more = f" and {len(failing) - MOST_NAMED:,} more" if len(failing) > MOST_NAMED else ""
    return [harmless(f"failing: {', '.join(names)}{more}")] if names else []


def _argument_rows(wrong: Sequence[Row]) -> list[str]:
    def cell(text: str) -> str:
        return abridged(harmless(text.rstrip("\n").replace("\n", "\\n")), _CELL_COLUMNS) or "(nothing)"

    rows = [("argument", "expected", "got")]
    rows += (
        (cell(row.argument), cell(as_text(row.expected)), cell(as_text(row.actual)))
        for row in wrong[:MOST_NAMED]
    )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    more = [f"and {len(wrong) - MOST_NAMED:,} more"] if len(wrong) > MOST_NAMED else []
    return lines + more if wrong else []


def verdict_label(result: Result) -> str:
    return click.style(f"{result.verdict:3}", fg="green" if result.accepted else "red", bold=True)


def sizes(problem: Problem, source: bytes) -> str:
    """On each board of the site."""
    return "  ".join(f"{metric.size(source):>4} {metric.unit}" for metric in problem.boards)


def headline(file: str, result: Result, size: str, width: int = 0) -> str:
    usage = f"  {result.seconds:.2f} s  {result.memory:.0f} MiB" if result.accepted else ""
    detail = harmless(result.detail) + tally_text(result)
    return f"{verdict_label(result)} {harmless(file):{width}}  {size}{usage}  {detail}"


def _doubt(example: Counterexample, file: Path, judge: "Judge") -> list[str]:
    saving = (
        f"golf run {shlex.quote(shown(file))} "
        f"{judge.driver.as_typed(example.item.text, example.saved_as)} --save"
    )
    settling = [
        f"If the statement allows this input, make it a sample: {harmless(saving)}",
        "If not, rule it out with legal_input() in cases.py, or with an assert in the reference.",
    ]
    return block("doubt", _counterexample(example, judge.comparison) + settling)


def details(file: Path, result: Result, judge: "Judge", python: str = "python3") -> list[str]:
    """The lines that go under a headline."""
    lines = _failing(result, judge) + _argument_rows(result.wrong_arguments)
    for doubt in result.doubts:
        lines += _doubt(doubt, file, judge)
    if example := result.counterexample:
        lines += _counterexample(example, judge.comparison)
        if str(file) == "-":
            number = next(
                (each.number for each in judge.examples if each.item.text == example.item.text), None
            )
            if number:
                lines.append(f"`golf run --example {number}` shows it in full.")
        elif example.saved_as:
            given = example.item.text, shown(example.saved_as)
            command = judge.driver.command(python, shown(file), *given)
            if language := judge.problem.config.language_of(file):
                build, run = (
                    filled(each, Path(shown(file)), "./a.out") for each in (language.build, language.run)
                )
                command = (f"{shlex.join(build)} && " if build else "") + judge.driver.foreign_command(
                    run, *given
                )
            if len(command) > LONGEST_COMMAND:
                option = judge.driver.as_typed(example.item.text, example.saved_as)
                command = f"golf run {shlex.quote(shown(file))} {option}"
            lines += block("reproduce", [harmless(command)])
    return [
        f"    {line}"
        for line in (*lines, *(harmless(note) for note in result.notes if note not in judge.inputs.notes))
    ]


def table(header: Sequence[str], rows: Sequence[Sequence[str]], numbers: Sequence[str] = ()) -> None:
    lines = [[*map(harmless, row)] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell.rjust(width) if title in numbers else cell.ljust(width)
            for title, cell, width in zip(header, line, widths, strict=True)
        )
        click.secho("  ".join(cells).rstrip(), bold=line is lines[0] or None)
