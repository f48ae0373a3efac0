"""The one probe: runs a program, and reports what chosen sub-expressions held.

`golf run --trace`, the seeker and the enumerators read it, and `golf fill` steers its holes with it.
"""

import ast
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from .screen import Outcome, Screen
from .server import INSIDE

_LEAST_WORK, _CUT_OFF_WORK, _EVALUATIONS_IN_A_UNIT, _BYTES_IN_A_UNIT = 1, 150, 70, 10_000
Number = int | float
State = tuple[int, tuple[Any, ...]]
"""A site's number, and the values of its terminals: None where one has none."""
Gaps = dict[tuple[int, int], tuple[int, float, float]]
"""By gauge and sign: how often its value lay on that side of its mark, how near, and how far."""


class Plan(NamedTuple):
    forced: Mapping[State, object] = {}
    """What a site gives in a state, in place of its own value. Under `longest`, only the first time."""
    defaults: Sequence[Number | tuple[int, int]] = ()
    """For each site that has no expression of its own."""
    most_evaluations: int = 10**9
    most_each: int = 10**9
    """A site is left alone once it has shown so many different rows, and a gauge after so many values."""
    longest: int = 0
    """Values are spelled as text of up to this length. With 0, they are numbers, or else None."""
    visits: Mapping[int, Collection[int]] | None = None
    """Just these of each site are looked at, counting from 1. For an empty set, all that are cheap to see."""


class Trace(NamedTuple):
    outcome: Outcome
    rows: list[tuple[State, Any]]
    """Each state with the site's value, in the order of first meeting."""
    met_at: list[int]
    """For each row, which visit of its site that was. Only under `longest`."""
    visits: dict[int, int]
    gaps: Gaps = {}  # noqa: RUF012 (never changed)

    @property
    def values(self) -> dict[State, Number | None]:
        return dict(self.rows)


@cache
def _child() -> bytes:
    return (INSIDE / "probe_child.py").read_bytes()


def hole_call(hole: int, terminals: Sequence[str], original: str | None = None) -> str:
    """What stands in a site's place."""
    state = f"_golf_due({hole})and _golf_state({hole}{''.join(f',lambda:{text}' for text in terminals)})"
    return f"(_golf_see({state}{f',({original})' if original else ''}))"


def walk(node: ast.AST) -> list[ast.AST]:
    """Parents first, in the order of the fields."""
    found, waiting = [], [node]
    while waiting:
        found.append(node := waiting.pop())
        waiting += reversed([*ast.iter_child_nodes(node)])
    return found


def watchable(tree: ast.Module) -> list[ast.expr]:
    """The expressions that a call may be put around, outer ones first."""
    nodes = walk(tree)
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    # A t-string keeps the text of its fields, and a pattern holds no calls.
    literal = [
        node for node in nodes if isinstance(node, ast.pattern) or type(node).__name__ == "TemplateStr"
    ]
    fixed = {inner for node in literal for inner in walk(node)}
    return [
        node
        for node in nodes
        if isinstance(node, ast.expr) and node not in fixed
        if not isinstance(node, ast.Starred | ast.Slice | ast.FormattedValue | ast.Lambda)
        if isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not isinstance(parents[node], ast.JoinedStr)
        and getattr(parents[node], "format_spec", 0) is not node
        if not (isinstance(node, ast.Tuple) and ast.Slice in map(type, node.elts))
        if getattr(parents[node], "func", 0) is not node or not isinstance(node, ast.Name | ast.Attribute)
    ]


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(f"_golf_{name}", ast.Load()), [*arguments], [])


def _wrapped(value: Any, wrap: Callable[[ast.expr, ast.expr], ast.expr]) -> Any:
    """A copy of a tree. `wrap` gets each expression with its copy, and gives what stands there."""
    if isinstance(value, list):
        return [_wrapped(item, wrap) for item in value]
    if not isinstance(value, ast.AST):
        return value
    copy: Any = type(value)(**{name: _wrapped(part, wrap) for name, part in ast.iter_fields(value)})
    return wrap(value, copy) if isinstance(value, ast.expr) else copy


class Gauge(NamedTuple):
    """A cheap site, which notes only how near its value comes to a mark."""

    number: int
    is_compared: bool = False
    """Its mark is the latest value of the gauge numbered one lower. Otherwise it is zero."""


class Probe:
    def __init__(self, screen: Screen, program: bytes) -> None:
        """`program` has a hole_call at each site."""
        self._screen = screen
        self._source = _child() + f"\n_golf_run({program!r})".encode()

    @classmethod
    def _of(cls, screen: Screen, tree: ast.Module, wrap: Callable[[ast.expr, ast.expr], ast.expr]) -> "Probe":
        return cls(screen, ast.unparse(ast.fix_missing_locations(_wrapped(tree, wrap))).encode())

    @classmethod
    def at(cls, screen: Screen, tree: ast.Module, sites: Mapping[ast.expr, Sequence[str]]) -> "Probe":
        """The sites are numbered in their order, each with the variables that are read beside it."""
        numbers = {node: ast.Constant(number) for number, node in enumerate(sites)}
        no_parameters = ast.arguments([], [], None, [], [], None, [])

        def wrap(node: ast.expr, copy: ast.expr) -> ast.expr:
            if node not in sites:
                return copy
            getters = (ast.Lambda(no_parameters, ast.Name(name, ast.Load())) for name in sites[node])
            state = [_call("due", numbers[node]), _call("state", numbers[node], *getters)]
            return _call("see", ast.BoolOp(ast.And(), state), copy)

        return cls._of(screen, tree, wrap)

    @classmethod
    def gauging(cls, screen: Screen, tree: ast.Module, gauges: Mapping[ast.expr, Gauge]) -> "Probe":
        def wrap(node: ast.expr, copy: ast.expr) -> ast.expr:
            return _call("gauge", *map(ast.Constant, gauges[node]), copy) if node in gauges else copy

        return cls._of(screen, tree, wrap)

    def run(self, text: bytes, seconds: float, plan: Plan) -> Trace:
        injected = dict(plan.forced), tuple(plan.defaults), *plan[2:]
        outcome = self._screen.run(self._source, text, seconds, injected)
        [evaluations], rows, *rest = outcome.observed or ([0], [], [], {})
        # How far a run had come when it was cut off varies, so that is not counted.
        cost = (
            _CUT_OFF_WORK
            if outcome.seconds == math.inf
            else (evaluations + 2 * len(rows)) / _EVALUATIONS_IN_A_UNIT
        )
        self._screen.work.add(_LEAST_WORK + (len(text) + len(self._source)) / _BYTES_IN_A_UNIT + cost)
        return Trace(outcome, rows, *rest)
