"""The one probe: runs a program, and reports what chosen sub-expressions held.

`golf run --trace`, the search for rare values and the enumerators read it, and `golf fill` steers its holes
with it.
"""

import ast
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from golf_harness.running.interpreters import Version

from ..syntax.printer import to_source
from ..syntax.trees import TEMPLATES, apply, load, parents_of, walk
from .screen import Outcome, Screen

Number = int | float
State = tuple[int, tuple[Any, ...]]
"""A site's number, and the values of its terminals: None where one has none."""


class Plan(NamedTuple):
    forced: Mapping[State, object] = {}
    """What a site gives in a state, in place of its own value. Under `longest`, only the first time."""
    defaults: Sequence[Number | tuple[int, int]] = ()
    """For each site that has no expression of its own."""
    most_evaluations: int = 10**9
    most_each: int = 10**9
    """A site is no longer watched once it has shown so many different rows."""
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

    @property
    def values(self) -> dict[State, Number | None]:
        return dict(self.rows)


@cache
def _child() -> bytes:
    return Path(__file__).with_name("probe_child.py").read_bytes()


def hole_call(hole: int, terminals: Sequence[str], original: str | None = None) -> str:
    """What stands in a site's place."""
    state = f"_golf_due({hole})and _golf_state({hole}{''.join(f',lambda:{text}' for text in terminals)})"
    return f"(_golf_see({state}{f',({original})' if original else ''}))"


def watchable(tree: ast.Module) -> list[ast.expr]:
    """The expressions that a call may be put around, outer ones first."""
    parents = parents_of(tree)
    fixed = set(walk(*(node for node in parents if isinstance(node, (*TEMPLATES, ast.pattern)))))
    return [
        node
        for node in walk(tree)
        if isinstance(node, ast.expr) and node not in fixed
        if not isinstance(node, ast.Starred | ast.Slice | ast.FormattedValue | ast.Lambda)
        if isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not isinstance(parents[node], ast.JoinedStr)
        and getattr(parents[node], "format_spec", 0) is not node
        if not (isinstance(node, ast.Tuple) and ast.Slice in map(type, node.elts))
        if getattr(parents[node], "func", 0) is not node or not isinstance(node, ast.Name | ast.Attribute)
    ]


class Probe:
    def __init__(self, screen: Screen, program: bytes) -> None:
        """`program` has a hole_call at each site."""
        self._screen = screen
        self._source = _child() + f"\n_golf_run({program!r})".encode()

    @staticmethod
    def site(number: int, node: ast.expr, names: Sequence[str] = (), *, is_truth: bool = False) -> ast.expr:
        """The node, watched. `names` are the variables that are read beside it."""

        def call(name: str, *arguments: ast.expr) -> ast.expr:
            return ast.Call(load(f"_golf_{name}"), [*arguments], [])

        getters = (ast.Lambda(ast.arguments([], [], None, [], [], None, []), load(name)) for name in names)
        state = [call("due", ast.Constant(number)), call("state", ast.Constant(number), *getters)]
        return call("truth" if is_truth else "see", ast.BoolOp(ast.And(), state), node)

    @classmethod
    def of(cls, screen: Screen, tree: ast.Module, version: Version) -> "Probe":
        return cls(screen, to_source(tree, version).encode())

    @classmethod
    def at(
        cls, screen: Screen, tree: ast.Module, sites: Mapping[ast.expr, Sequence[str]], version: Version
    ) -> "Probe":
        """The sites are numbered in their order, each with its variables."""
        edit = {node: cls.site(number, node, names) for number, (node, names) in enumerate(sites.items())}
        return cls.of(screen, apply(tree, edit), version)

    def run(self, text: bytes, seconds: float, plan: Plan) -> Trace:
        injected = dict(plan.forced), tuple(plan.defaults), *plan[2:]
        outcome = self._screen.run(self._source, text, seconds, injected)
        return Trace(outcome, *(outcome.observed or ([], [], {})))
