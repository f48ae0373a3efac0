"""The shape of inputs, for people: as ranges in words, and as a first `legal_input()` to adapt."""

import contextlib
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..errors import abridged
from ..problem.input import Input
from ..running.drivers import Driver
from .blocks import Block, Repeated
from .layout import Layout
from .notation import notation_for
from .ranges import NUMBERS, SIZED, Range
from .shape import Shape
from .trees import EACH, Field, Path, columns

_MOST_TOKENS = 12
_OPENING = 'def legal_input(text):\n    """An exception also means no."""\n'
_FOR_VALUES = (
    'def legal_input(value):\n    """It gets the arguments. An exception also means no."""\n'
    "    assert 1 <= len(value) <= 100\n    return True\n"
)


class _Sketch:
    def __init__(self, layout: Layout, shape: Shape) -> None:
        self._layout, self._shape = layout, shape
        self._letters = iter("abcdefghijkmnpqrsuvwxyz")
        self._names: dict[Path, str] = {}

    def _size(self, field: Field) -> str | None:
        """The count that goes with a list or a word, if it has been read."""
        for dimension in self._shape.dimensions:
            if field in dimension.members and dimension.count and dimension.count.path in self._names:
                return self._names[dimension.count.path] + (" - 1" if dimension.members[field] else "")
        return None

    def _length_test(self, name: str, field: Field) -> str:
        seen, size = self._shape.ranges[field], self._size(field)
        return f"len({name}) == {size}" if size else f"{seen.low} <= len({name}) <= {seen.high}"

    def _test(self, name: str, path: Path) -> str:
        field = next((each for each in self._shape.ranges if each.path == path), None)
        seen = self._shape.ranges[field] if field else Range(tuple)
        if field and seen.kind in (int, Decimal):
            reader = "int" if seen.kind is int else "float"
            self._names[path] = f"int({name})"
            return f"{seen.number(seen.low)} <= {reader}({name}) <= {seen.number(seen.high)}"
        if seen.is_vocabulary:
            return f"{name} in {sorted(seen.examples)}"
        if field and seen.kind is str:
            return f"{self._length_test(name, field)} and set({name}) <= set({seen.letters!r})"
        return name

    def _line(self, path: Path) -> Iterator[str]:
        line = self._layout.lines[path]
        names = [next(self._letters) for _ in line.head]
        tail = next(self._letters) if line.tail else ""
        if not line.is_split:
            yield f"{names[0]} = lines.pop(0)"
        else:
            targets = ", ".join([*names, f"*{tail}"] if tail else names)
            yield (
                f"[{targets}] = lines.pop(0).split()"
                if len(names) + bool(tail) < 2
                else f"{targets} = lines.pop(0).split()"
            )
        for at, name in enumerate(names):
            yield f"assert {self._test(name, (*path, at))}"
        if tail:
            place = (*path, len(names))
            yield f"assert {self._length_test(tail, Field(place, list))}"
            yield f"assert all({self._test('each', (*place, EACH))} for each in {tail})"

    def blocks(self, blocks: Sequence[Block], outer: Path) -> Iterator[str]:
        for at, block in enumerate(blocks):
            path = (*outer, at)
            if type(block) is Block:
                yield from self._line(path)
                continue
            size = self._size(Field(path, list))
            is_last = at == len(blocks) - 1
            fixed = self._shape.ranges[Field(path, list)].high
            yield (
                f"for _ in range({size or fixed}):"
                if size or not is_last
                else f"while lines != {self._layout.closing}:"
            )
            body = (
                self.blocks(block.body, (*path, EACH))
                if isinstance(block, Repeated)
                else self._line((*path, EACH))
            )
            yield from (f"    {line}" for line in body)


def legal_input_for(driver: Driver, samples: Sequence[Input]) -> str:
    if driver.joins:
        return _FOR_VALUES
    layout = notation_for(driver, samples).layout
    if sum(len(line.head) + 1 for line in layout.lines.values()) <= _MOST_TOKENS * 2:
        # Samples that fit no layout, or one that is too odd to spell, get the plain sketch.
        with contextlib.suppress(ValueError, KeyError, RuntimeError):
            shape = Shape([layout.read(each.text.decode()) for each in samples])
            ending = f"return lines == {layout.closing}" if layout.closing else "return not lines"
            body = ["lines = text.splitlines()", *_Sketch(layout, shape).blocks(layout.blocks, ()), ending]
            return _OPENING + "".join(f"    {line}\n" for line in body)
    return f"{_OPENING}    return all(1 <= int(word) <= 100 for word in text.split())\n"


def _place(path: Path, is_text: bool) -> str:
    names = ["block", "token"] if is_text else ["argument"]
    steps = []
    for step in path:
        steps.append("each" if step == EACH else f"{names.pop(0) if names else 'part'} {step + 1}")
    return ", ".join(steps) or "the arguments"


def ranges_of(driver: Driver, items: Sequence[Input]) -> list[str]:
    """What each field of some inputs has held, in words."""
    notation, trees = notation_for(driver, items), []
    for item in items:
        with contextlib.suppress(ValueError):
            trees.append(notation.read(item))
    lines = []
    for field, nodes in columns(trees).items():
        (seen := Range(field.kind)).learn(nodes)
        if field.kind in NUMBERS:
            held = f"{seen.number(seen.low):,} to {seen.number(seen.high):,}"
        elif seen.is_vocabulary:
            held = f"one of {abridged(' '.join(sorted(seen.examples)), 80)}"
        elif field.kind in SIZED:
            held = f"{seen.low:,} to {seen.high:,} " + (
                "items" if field.kind is list else f"of {abridged(seen.letters, 80)}"
            )
        else:
            continue
        lines.append(f"{_place(field.path, not driver.joins)}: {held}")
    return lines
