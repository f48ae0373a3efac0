"""An input of any driver as a tree, and back."""

import json
from collections.abc import Sequence

from ..problem.input import Input, as_text
from ..running.drivers import ArgumentDriver, CallDriver, Driver
from ..running.inside.caller import read_arguments
from .layout import Layout
from .trees import Tree

ORIGIN = "an input that golf found"
_EXAMPLES, _LONGEST_EXAMPLE = 24, 3000


def _layout_of(texts: list[str]) -> Layout:
    """From a few texts of all sizes. In small ones alone, any number might be a count."""
    texts = sorted(dict.fromkeys(texts), key=len) or [""]
    short = [text for text in texts if len(text) <= _LONGEST_EXAMPLE] or texts[:1]
    return Layout(short[:: -max(1, len(short) // _EXAMPLES)])


class Notation:
    """For the text on stdin. Both methods raise ValueError for what has no form on the other side."""

    def __init__(self, driver: Driver, examples: Sequence[Input]) -> None:
        self.layout = _layout_of([as_text(item.usual) for item in examples])

    def read(self, item: Input) -> Tree:
        return self.layout.read(as_text(item.usual))

    def write(self, tree: Tree) -> Input:
        return Input(self.layout.write(tree).encode("utf-8", "surrogateescape"), origin=ORIGIN)


class _Arguments(Notation):
    """A list of arguments, each a small text."""

    def __init__(self, driver: Driver, examples: Sequence[Input]) -> None:
        self._driver = driver
        self.layout = _layout_of([argument for item in examples for argument in json.loads(item.usual)])

    def read(self, item: Input) -> Tree:
        return [*map(self.layout.read, json.loads(item.usual))]

    def write(self, tree: Tree) -> Input:
        cases = [self._driver.spell(self.layout.write(each)) for each in tree]
        if len(self._driver.within_reach(cases)) > 1:
            raise ValueError
        return Input(self._driver.join(cases).encode(), origin=ORIGIN)


class _Call(Notation):
    """The record of one call's arguments."""

    def __init__(self, driver: Driver, examples: Sequence[Input]) -> None:
        self._driver = driver

    def read(self, item: Input) -> Tree:
        (line,) = item.usual.decode().splitlines()
        return tuple(read_arguments(line))

    def write(self, tree: Tree) -> Input:
        return Input(self._driver.spell_input(tree).encode(), origin=ORIGIN)


def notation_for(driver: Driver, examples: Sequence[Input]) -> Notation:
    kinds: dict[type, type[Notation]] = {ArgumentDriver: _Arguments, CallDriver: _Call}
    return kinds.get(type(driver), Notation)(driver, examples)
