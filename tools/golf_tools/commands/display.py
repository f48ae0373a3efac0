"""Showing verdicts to a person. A program's output is only ever shown as harmless text."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from golf_harness import Counterexample, Result
from golf_harness.problem.files import shown
from golf_harness.running.drivers import Driver

MOST_LINES = 14
MOST_COLUMNS = 200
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


def _excerpt(data: bytes, first: int = 0, column: int = 0) -> list[str]:
    lines = _lines(data)
    kept = [f"... {first:,} lines before"] if first else []
    for line in lines[first : first + MOST_LINES]:
        text = harmless(line[column : column + 4 * MOST_COLUMNS].decode("utf-8", "surrogateescape"))
        kept.append("..." * bool(column) + text[:MOST_COLUMNS] + "..." * (len(text) > MOST_COLUMNS))
    if (more := len(lines) - first - MOST_LINES) > 0:
        kept.append(f"... {more:,} more lines")
    return kept if data else ["(nothing)"]


def _block(title: str, lines: Sequence[str]) -> list[str]:
    return [click.style(title, bold=True), *(f"  {line}".rstrip() for line in lines)]


def _place_of_token(data: bytes, count: int) -> tuple[int, int]:
    """The line and column to show from, so that the token after `count` others is in view."""
    rest = data.split(None, count)
    before = data[: len(data) - len(rest[count])] if len(rest) > count else data
    line, column = before.count(b"\n"), len(before.rpartition(b"\n")[2])
    if column > MOST_COLUMNS - 20:
        return line, column - 20
    return (line - 3 if line >= MOST_LINES else 0), 0


def _comparison(expected: bytes, actual: bytes) -> list[str]:
    wanted, got = expected.split(), actual[: 4 * len(expected) + 4096].split()
    pairs = enumerate(zip(wanted, got, strict=False))
    alike = next((at for at, (a, b) in pairs if a != b), min(len(wanted), len(got)))
    if wanted == got:  # only whitespace differs, which shows only when it is spelled out
        start = max(0, len(os.path.commonprefix([expected, actual])) - 40)  # noqa: RUF071 (not paths)
        left, right = ([repr(data[start : start + 120])[1:]] for data in (expected, actual))
    else:
        left, right = (_excerpt(data, *_place_of_token(data, alike)) for data in (expected, actual))
    width = max(map(len, ["expected", *left]))
    if width > SIDE_BY_SIDE_COLUMNS:
        return _block("expected", left) + _block("actual", right)
    left, right = left + [""] * (len(right) - len(left)), right + [""] * (len(left) - len(right))
    rows = [f"{a:{width}} {'|' if a == b else '!'} {b}" for a, b in zip(left, right, strict=True)]
    return _block(f"{'expected':{width + 2}} | actual", rows)


def _counterexample(example: Counterexample) -> list[str]:
    ending = "" if example.input.endswith(b"\n") or not example.input else "; no final newline"
    lines = _block(f"input ({harmless(example.origin)}{ending})", _excerpt(example.input))
    lines += _comparison(example.expected, example.actual)
    if example.stderr:
        lines += _block("stderr", _excerpt(example.stderr, max(0, len(_lines(example.stderr)) - MOST_LINES)))
    if example.explanation:
        lines += _block("explanation", harmless(example.explanation).splitlines()[: 3 * MOST_LINES])
    return lines


def verdict_label(result: Result) -> str:
    return click.style(f"{result.verdict:3}", fg="green" if result.accepted else "red", bold=True)


def headline(file: str, result: Result, unit: str, width: int = 0) -> str:
    usage = f"  {result.seconds:.2f} s  {result.memory:.0f} MiB" if result.accepted else ""
    return (
        f"{verdict_label(result)} {harmless(file):{width}}  {result.size:>4} {unit}{usage}"
        f"  {harmless(result.detail)}"
    )


def details(file: Path, result: Result, driver: Driver, python: str = "python3") -> list[str]:
    """The lines that go under a headline."""
    lines = []
    if example := result.counterexample:
        lines += _counterexample(example)
        if example.saved_as:
            command = driver.command(python, shown(file), shown(example.saved_as))
            lines += _block("reproduce", [harmless(command)])
    return [f"    {line}" for line in (*lines, *map(harmless, result.notes))]


def table(header: Sequence[str], rows: Sequence[Sequence[str]], numbers: Sequence[str] = ()) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False)
    for title in header:
        grid.add_column(Text(title), justify="right" if title in numbers else "left", overflow="fold")
    for row in rows:
        grid.add_row(*(Text(harmless(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 1000  # a pipe has no edge to wrap at
    console.print(grid)
