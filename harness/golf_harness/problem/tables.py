"""Samples in JSON: a list of `{"input": ..., "output": ...}`, or an object of such lists."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import ProblemError
from .files import read_bytes, shown

_ORDER = ("train", "test", "arc-gen")


class Row(NamedTuple):
    place: str
    input: Any
    has_several: bool
    """`input` lists the arguments of a call."""
    output: Any
    has_output: bool
    label: str


class CaseList(NamedTuple):
    """Arguments with answers of their own, which a judge joins in any order."""

    arguments: list[str]
    answers: list[tuple[bytes, ...]]
    """Of each: all that are right, with the separator after them."""
    runs_halves: bool


def read_document(path: Path) -> Any:
    try:
        return json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise ProblemError(f"{shown(path)}: it is not JSON: {error}") from None


def case_list_in(document: Any, path: Path) -> CaseList | None:
    """None for a table of whole runs."""
    cases = document.get("cases") if isinstance(document, dict) else None
    if not (
        isinstance(cases, list)
        and any(isinstance(case, dict) and isinstance(case.get("input"), str) for case in cases)
    ):
        return None
    if other := document.keys() - {"cases", "separator", "halves"}:
        raise ProblemError(
            f'{shown(path)}: unknown key "{min(other)}"; beside "cases" stand "separator" and "halves"'
        )
    if not isinstance(separator := document.get("separator", "\n"), str):
        raise ProblemError(f'{shown(path)}: "separator" must be a string')
    listed = CaseList([], [], bool(document.get("halves")))
    for row in rows_in(document, path):
        outputs = row.output if isinstance(row.output, list) else [row.output]
        if not (isinstance(row.input, str) and outputs and all(isinstance(each, str) for each in outputs)):
            raise ProblemError(
                f'{row.place}: "input" must be a string, and "output" a string or a list of the right ones'
            )
        texts = (each.replace("\r\n", "\n").removesuffix(separator) for each in outputs)
        listed.arguments.append(row.input)
        listed.answers.append(tuple((text and text + separator).encode(errors="replace") for text in texts))
    return listed


def rows_in(document: Any, path: Path) -> Iterator[Row]:
    groups = {"": document if isinstance(document, list) else [document]}
    if isinstance(document, dict) and not document.keys() & {"input", "args"}:
        lists = (name for name, value in document.items() if isinstance(value, list))
        groups = {
            f"{name} ": document[name] for name in sorted(lists, key=lambda name: (*_ORDER, name).index(name))
        }
    if not any(groups.values()):
        raise ProblemError(f'{shown(path)}: it holds no list of {{"input": ..., "output": ...}}')
    name = shown(path)
    for group, items in groups.items():
        for number, item in enumerate(items, 1):
            place = f"{name}, {group or 'sample '}{number}"
            if not isinstance(item, dict) or ("input" in item) == ("args" in item):
                raise ProblemError(f'{place}: a sample is an object with either "input" or "args"')
            if "output" not in item and (other := item.keys() - {"input", "args"}):
                raise ProblemError(f'{place}: its answer must be under "output", not "{min(other)}"')
            if not isinstance(item.get("args", []), list):
                raise ProblemError(f'{place}: "args" must be a list')
            yield Row(
                place,
                item.get("input", item.get("args")),
                "args" in item,
                item.get("output"),
                "output" in item,
                f"{group or f'{path.stem} '}{number}",
            )
