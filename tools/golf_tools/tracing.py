"""What each sub-expression of a program holds on one input."""

import ast
import contextlib
from importlib.util import decode_source
from typing import NamedTuple

from golf_harness import ProblemError
from golf_harness.judging.judge import Judge
from golf_harness.running.interpreters import Interpreter
from golf_harness.running.probe import Plan, Probe, watchable
from golf_harness.running.screen import Screen
from golf_harness.running.syntax import parse_quietly

from .syntax.parsing import parse

MOST_VALUES = 4
_LONGEST_VALUE = 4000
_SLOWDOWN = 30


class Traced(NamedTuple):
    line: int
    column: int
    """From 1, in characters."""
    text: str
    values: list[str]
    """The first few that differ. Empty where it never gave one."""
    has_more: bool
    end_line: int
    end_column: int


def _is_literal(node: ast.expr) -> bool:
    return not any(
        isinstance(inner, ast.Name | ast.BinOp | ast.Call | ast.Subscript) for inner in ast.walk(node)
    )


def trace(
    judge: Judge, python: Interpreter, source: bytes, name: str, text: bytes, seconds: float
) -> list[Traced]:
    """In source order. `seconds` is what the program takes when nothing watches it."""
    if python.foreign or python.language < (3, 0):
        raise ProblemError(f"{name}: --trace is only for Python 3")
    tree, code = parse(source, name, python), decode_source(source)
    nodes = [node for node in watchable(tree) if not _is_literal(node)]
    nodes.sort(key=lambda node: (node.lineno, node.col_offset))
    values: list[list[str]] = [[] for _ in nodes]
    with Screen(python, judge.driver, judge.runner.scratch, judge.problem.config.memory) as screen:
        try:
            probe = Probe.at(screen, tree, dict.fromkeys(nodes, ()))
        except (ValueError, RecursionError):
            raise ProblemError(f"{name}: it is nested too deeply to trace") from None
        plan = Plan(most_each=MOST_VALUES + 1, longest=_LONGEST_VALUE)
        patience = min(1 + _SLOWDOWN * seconds, max(10, seconds))
        for (site, _), value in probe.run(text, patience, plan).rows:
            values[site].append(value)
    lines, rows = code.encode().split(b"\n"), []

    def place(line: int, offset: int) -> tuple[int, int]:
        return line, len(lines[line - 1][:offset].decode(errors="replace")) + 1

    for node, seen in zip(nodes, values, strict=True):
        start = place(node.lineno, node.col_offset)
        end = place(node.end_lineno or node.lineno, node.end_col_offset or 0)
        spelling = ast.unparse(node)
        with contextlib.suppress(SyntaxError, ValueError):  # before 3.12, places within f-strings are unsure
            written = ast.get_source_segment(code, node) or ""
            if ast.unparse(parse_quietly(f"({written})")) == spelling:
                spelling = written
        rows.append(Traced(*start, spelling, seen[:MOST_VALUES], len(seen) > MOST_VALUES, *end))
    return rows
