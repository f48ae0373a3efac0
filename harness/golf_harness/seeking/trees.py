"""An input as a tree: a tuple is a record, a list is a run of like items, and the leaves are values."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

Tree = Any
Path = tuple[int, ...]
"""The steps from the root: each an index, or `EACH`."""
EACH = -1
"""The step to all the items of a list."""


class Field(NamedTuple):
    """The nodes of one type at one path."""

    path: Path
    kind: type


def nodes_at(tree: Tree, path: Path) -> list[Tree]:
    nodes = [tree]
    for step in path:
        if step == EACH:
            nodes = [item for node in nodes if type(node) is list for item in node]
        else:
            nodes = [node[step] for node in nodes if type(node) in (list, tuple) and step < len(node)]
    return nodes


def values_of(tree: Tree, field: Field) -> list[Tree]:
    return [node for node in nodes_at(tree, field.path) if type(node) is field.kind]


def updated(tree: Tree, path: Path, change: Callable[[Tree], Tree]) -> Tree:
    """A new tree, with each node at the path changed."""
    if not path:
        return change(tree)
    step, rest = path[0], path[1:]
    if step == EACH:
        if type(tree) is not list:
            return tree
        return [updated(item, rest, change) for item in tree] if rest else [*map(change, tree)]
    if type(tree) not in (list, tuple) or step >= len(tree):
        return tree
    return type(tree)((*tree[:step], updated(tree[step], rest, change), *tree[step + 1 :]))


def with_values(tree: Tree, field: Field, values: Iterable[Tree]) -> Tree:
    """The reverse of `values_of`."""
    rest = iter(values)
    return updated(tree, field.path, lambda node: next(rest) if type(node) is field.kind else node)


def columns(trees: list[Tree]) -> dict[Field, list[Tree]]:
    """Every field with all its nodes, outer fields first."""
    found: dict[Field, list[Tree]] = {}
    waiting: list[tuple[Path, list[Tree]]] = [((), trees)]
    for path, nodes in waiting:
        for kind in dict.fromkeys(map(type, nodes)):
            own = found[Field(path, kind)] = [node for node in nodes if type(node) is kind]
            if kind is list:
                waiting.append(((*path, EACH), [item for node in own for item in node]))
            elif kind is tuple:
                for at in range(max(map(len, own))):
                    waiting.append(((*path, at), [node[at] for node in own if at < len(node)]))
    return found


def common_start(one: Path, other: Path) -> Path:
    length = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    return min(one, other, key=len) if length is None else one[:length]


def governs(single: Path, path: Path) -> bool:
    """Whether each node at `path` has exactly one node at `single` that goes with it."""
    scope = common_start(single, path)
    return scope not in (single, path) and EACH not in single[len(scope) :]


def beside(trees: Iterable[Tree], single: Path, path: Path) -> Iterator[tuple[Tree, Tree]]:
    """Each node at `path`, after the node at `single` that governs it."""
    scope = common_start(single, path)
    for tree in trees:
        for node in nodes_at(tree, scope):
            for governor in nodes_at(node, single[len(scope) :]):
                yield from ((governor, each) for each in nodes_at(node, path[len(scope) :]))
