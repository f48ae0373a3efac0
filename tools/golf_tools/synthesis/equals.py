"""Short expressions that have had the value of a long one whenever that was looked at.

They go by values, so they replace a helper or a comprehension whatever its shape. None is trusted.
"""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, cast

from golf_harness.running.interpreters import Version
from golf_harness.running.syntax import parse_quietly

from ..syntax.printer import expression_source, to_source
from ..syntax.trees import INTERPOLATED, apply, load, parents_of, walk
from ..trials.budget import in_time
from ..trials.pool import TestPool

IDIOMS = {
    "number": "X; -X; X+1; X-1; X*2; X//2; X>0; X<1; range(X)",
    "container": "X; X[0]; X[1]; X[-1]; X[1:]; X[:-1]; X[::-1]; X[1:-1]; {*X}; len(X); max(X); min(X); "
    "sum(X); any(X); all(X); sorted(X); len({*X}); sum({*X}); len({*X})<2; range(len(X)); "
    "max(X,key=X.count); min(X,key=X.count); X.index(max(X))",
    "nested": "X[0][0]; X[0][-1]; X[-1][0]; X[-1][-1]; len(X[0]); min(X)[0]; min(X)[1]; max(X)[0]; "
    "max(X)[1]; sum(X,[]); max(max(X)); [*zip(*X)]; max(X,key=len); min(X,key=len); max(map(max,X)); "
    "{*sum(X,[])}; "
    "sum(map(any,X)); sum(map(sum,X)); [*map(max,X)]; [*map(max,*X)]; [*filter(any,X)]; sum({*sum(X,[])}); "
    "len({*sum(X,[])}); [*zip(*X[::-1])]; [*zip(*X)][::-1]; [Y[::-1]for Y in X]; [*map(any,X)].index(1); "
    "max(Y:=sum(X,[]),key=Y.count); min(Y:=sum(X,[]),key=Y.count)",
    "text": "int(X); ord(X); X.split(); X.strip()",
}
"""By the kind of the variable `X`."""
_IGNORE_ORDER = frozenset(["set", "min", "max", "any", "all"])
_MOST_SITES, _MOST_TESTS, _OFFERS = 1500, 8, 3


@cache
def _child() -> bytes:
    return Path(__file__).with_name("equals_child.py").read_bytes()


def _use(node: ast.expr, parent: Any) -> str:
    """What of the value matters: its truth, which items it has, or all of it."""
    if getattr(parent, "test", None) is node or node in getattr(parent, "ifs", ()):
        return "truth"
    is_looped_over = getattr(parent, "iter", None) is node
    is_gathered = getattr(getattr(parent, "func", None), "id", "") in _IGNORE_ORDER and parent.args == [node]
    return "items" if is_looped_over or is_gathered or isinstance(node, ast.Set | ast.SetComp) else "value"


def _sites(tree: ast.Module) -> list[ast.expr]:
    parents = parents_of(tree)
    fixed = set(walk(*(node for node in parents if isinstance(node, (*INTERPOLATED, ast.pattern)))))
    valueless = (
        ast.Name | ast.Constant | ast.Lambda | ast.Starred | ast.Slice | ast.GeneratorExp | ast.Attribute
    )
    return [
        node
        for node in walk(tree)
        if isinstance(node, ast.expr) and not isinstance(node, valueless) and node not in fixed
        if not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        if not isinstance(parents[node], ast.Expr)
        if not (isinstance(node, ast.Tuple) and ast.Slice in map(type, node.elts))
    ]


def _spelled(idiom: str, name: str, spare: str) -> ast.expr:
    tree = parse_quietly(idiom)
    names = {"X": name, "Y": spare}
    for node in walk(tree):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
    return cast(ast.Expr, tree.body[0]).value


def equals(
    tree: ast.Module, version: Version, pool: TestPool, spare: str, until: float
) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Nodes with what might replace them, the longest first. `spare` is a name that the program lacks."""
    lengths = {node: len(expression_source(node, version)) for node in _sites(tree)}
    nodes = sorted((node for node in lengths if lengths[node] > 2), key=lambda node: -lengths[node])[
        :_MOST_SITES
    ]
    watched = {
        node: ast.Call(load("_golf_see"), [ast.Constant(at), node], []) for at, node in enumerate(nodes)
    }
    try:
        source = _child() + f"\n_golf_run({to_source(apply(tree, watched), version).encode()!r})".encode()
    except (ValueError, RecursionError):  # the calls nest it too deeply, or cannot be spelled
        return
    idioms = {kind: text.split("; ") for kind, text in IDIOMS.items()}
    sites = [(lengths[node], _use(node, parents_of(tree)[node])) for node in nodes]
    survivors: dict[int, list[tuple[str, str]]] = {}
    for test in in_time(pool.tests[:_MOST_TESTS], until):
        seen = pool.screen.run(source, test.text, 1 + 30 * test.seconds, (idioms, sites, survivors)).observed
        survivors = seen if isinstance(seen, dict) else survivors
    for at, node in enumerate(nodes):
        for idiom, name in sorted(survivors.get(at, ()), key=lambda guess: len(guess[0]))[:_OFFERS]:
            yield node, _spelled(idiom, name, spare)
