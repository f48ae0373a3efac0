"""The best known sizes: from a CSV with a column of names and one of sizes, or from a folder of programs."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from golf_harness import ProblemError
from golf_harness.errors import abridged
from golf_harness.problem.files import read_bytes, read_saved_text, shown
from golf_harness.problem.names import plain_name

_DELIMITERS = ",;\t|"
_SIZE = re.compile(r"(\d{1,3}(?:[,.' \xa0\u202f]\d{3})+|\d+)(?:[.,]0{1,2})?(?: ?(?:b|bytes?|chars?))?", re.I)
_BLANK = re.compile(r"|[-\u2013\u2014?]+|#?n/?a|null|none|nan", re.I)
_SIZE_TITLES = (r"best|record|known|shortest", r"size|bytes|length|chars")


def _size(cell: str) -> int | None:
    if re.fullmatch(r"\d([.,]\d+)?e\+?\d\d?", cell, re.I):
        number = float(cell.replace(",", "."))
        return int(number) if number.is_integer() else None
    return int(re.sub(r"\D", "", match[1])) if (match := _SIZE.fullmatch(cell)) else None


def _plain(name: str) -> str:
    """A spreadsheet drops leading zeros, and people vary case and spaces."""
    name = plain_name(re.sub(r"(?i)\.(py|json)$", "", name))
    return re.sub(r"(?<!\d)0+(?=\d)", "", name)


def _finder(names: Sequence[str]) -> Callable[[str], str | None]:
    by_spelling = defaultdict(set)
    for name in names:
        by_spelling[_plain(name)].add(name)
    exact = set(names)

    def find(cell: str) -> str | None:
        found = {cell} if cell in exact else by_spelling.get(_plain(cell), set())
        return next(iter(found)) if len(found) == 1 else None

    return find


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip().removeprefix("'") for cell in row]) for row in reader]
    width = max((len(row) for _, row in rows), default=0)
    return [(line, row + [""] * (width - len(row))) for line, row in rows if any(row)]


def _size_column(path: Path, body: list[list[str]], above: list[list[str]], name_column: int) -> int:
    columns = [
        at
        for at in range(len(body[0]))
        if at != name_column and any(_size(row[at]) is not None for row in body)
    ]
    for words in _SIZE_TITLES:
        titled = [at for at in columns if any(re.search(words, row[at], re.I) for row in above[-1:])]
        if len(titled) == 1:
            return titled[0]
        columns = titled or columns
    if len(columns) != 1:
        cause = (
            'several columns could hold the sizes; give one the title "best"'
            if columns
            else "no column holds sizes"
        )
        raise ProblemError(f"{shown(path)}: {cause}")
    return columns[0]


def sizes_of_programs(
    folder: Path, names: Sequence[str], size: Callable[[str, bytes], int]
) -> tuple[dict[str, int], list[str]]:
    """The shortest for each problem, by the name of the file or of a folder above it. And the other files."""
    find, others = _finder(names), []
    sizes: dict[str, int] = {}
    for path in sorted(folder.rglob("*.[pP][yY]")):
        parts = path.relative_to(folder).parts
        if (
            not path.is_file()
            or any(part.startswith(".") for part in parts)
            or path.name in ("cases.py", "reference.py")
        ):
            continue
        if (name := next(filter(None, map(find, reversed(parts))), None)) and (
            source := read_bytes(path)
        ).strip():
            sizes[name] = min(own := size(name, source), sizes.get(name, own))
        else:
            others.append("/".join(parts))
    if not sizes:
        raise ProblemError(
            f"{shown(folder)}: no program here is named after a problem, as {names[0]}.py would be"
        )
    return sizes, others


def read_known_sizes(path: Path, names: Sequence[str]) -> tuple[dict[str, int], list[str]]:
    """With the rows that name no problem."""
    data, find = read_saved_text(path), _finder(names)
    if data.startswith(b"PK\3\4"):
        raise ProblemError(f"{shown(path)}: this is a workbook; save the sheet as CSV")
    try:
        tables = [_rows(data.decode(errors="replace"), delimiter) for delimiter in _DELIMITERS]
    except csv.Error as error:
        raise ProblemError(f"{shown(path)}: {error}") from None
    columns = [(rows, at) for rows in tables if rows and len(rows[0][1]) > 1 for at in range(len(rows[0][1]))]
    rows, name_column = max(
        columns, key=lambda each: sum(bool(find(row[each[1]])) for _, row in each[0]), default=([], 0)
    )
    named = [at for at, (_, row) in enumerate(rows) if find(row[name_column])]
    if not named:
        raise ProblemError(f"{shown(path)}: no row has a problem's name beside a size, as in {names[0]},61")
    above = [row for _, row in rows[: named[0]] if not any(_size(cell) is not None for cell in row)]
    size_column = _size_column(path, [rows[at][1] for at in named], above, name_column)
    sizes: dict[str, int] = {}
    others = []
    for line, row in rows:
        name, size = find(row[name_column]), _size(row[size_column])
        if name is None:
            if size is not None or line > rows[named[0]][0]:
                others.append(f"line {line} ({abridged(row[name_column], 30)})")
        elif size is None and not _BLANK.fullmatch(row[size_column]):
            raise ProblemError(
                f"{shown(path)}: line {line}: '{abridged(row[size_column], 30)}' is no whole number"
            )
        elif size is not None and sizes.setdefault(name, size) != size:
            raise ProblemError(f"{shown(path)}: line {line}: {name} has both {sizes[name]} and {size}")
    return sizes, others
