"""Whether a function's result counts as the expected one. `running/inside/caller.py` wrote both as lines."""

import ast
import json
import re
from typing import Any

from .rules import Rule

_PLAIN_NUMBERS = re.compile(rb"[\d,\[\].]*")


def read_result(line: bytes) -> Any:
    """Raises ValueError for what has no value outside its process, such as an iterator."""
    try:
        return ast.literal_eval(line[1:].decode()) if line[:1] == b"!" else json.loads(line)
    except (SyntaxError, TypeError, RecursionError, MemoryError):
        raise ValueError from None


def _equal(wanted: Any, got: Any, rule: Rule) -> bool:
    if wanted == got:
        return True
    if isinstance(wanted, list | tuple) and isinstance(got, list | tuple):
        return len(wanted) == len(got) and all(_equal(*pair, rule) for pair in zip(wanted, got, strict=True))
    if isinstance(wanted, dict) and isinstance(got, dict):
        return wanted.keys() == got.keys() and all(_equal(wanted[key], got[key], rule) for key in wanted)
    are_numbers = isinstance(wanted, int | float) and isinstance(got, int | float)
    return are_numbers and rule.agree(repr(wanted + 0).encode(), repr(got + 0).encode())


def results_agree(expected: bytes, actual: bytes, rule: Rule, are_numbers: bool) -> bool:
    if are_numbers and not _PLAIN_NUMBERS.fullmatch(actual):
        return False
    try:
        return (expected == actual and actual[:1] != b"!") or _equal(
            read_result(expected), read_result(actual), rule
        )
    except ValueError:
        return False
