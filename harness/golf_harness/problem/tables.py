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


def read_table(path: Path) -> Iterator[Row]:
    try:
        document = json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise ProblemError(f"{shown(path)}: it is not JSON: {error}") from None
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
