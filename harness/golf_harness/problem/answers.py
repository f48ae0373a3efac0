"""Answers that are known without a reference: of whole runs, and of each argument by itself."""

import difflib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

Same = Callable[[bytes, bytes], bool]
"""Whether an output counts as an answer."""
_FEWEST_TO_SPLIT = 3
"""With fewer arguments, as many lines of output may well be a coincidence."""
_MOST_KEPT = 300_000


class Row(NamedTuple):
    argument: str
    expected: bytes
    actual: bytes
    is_right: bool


def _parts(arguments: Sequence[str], answer: bytes) -> list[bytes] | None:
    """Each argument's part of a run's answer, where that is plain: a line, a block, itself or nothing."""
    if len(arguments) < _FEWEST_TO_SPLIT:
        return None
    for separator in (b"\n", b"\n\n"):
        if len(parts := answer.removesuffix(separator).split(separator)) == len(arguments):
            return [part + separator for part in parts]
    lines, parts = answer.splitlines()[::-1], []
    for argument in arguments:
        parts.append(lines.pop() + b"\n" if lines[-1:] == [argument.encode()] else b"")
    return parts if answer and not lines else None


@dataclass
class Answers:
    by_argument: dict[str, tuple[bytes, ...]] = field(default_factory=dict)
    """All that are right for it, each with the separator after it."""
    by_run: dict[bytes, bytes] = field(default_factory=dict)
    has_choices: bool = False
    _is_separable: bool = True

    def add(self, argument: str, answers: Sequence[bytes]) -> None:
        self.by_argument[argument] = tuple(dict.fromkeys([*self.by_argument.get(argument, ()), *answers]))
        self.has_choices |= len(self.by_argument[argument]) > 1

    def learn(self, arguments: Sequence[str], answer: bytes) -> bool:
        """From a whole run. Returns whether the answer of each of its arguments is known."""
        if self.knows(arguments) and (self.has_choices or self.joined(arguments).split() == answer.split()):
            return True
        if (
            not self._is_separable
            or len(self.by_argument) > _MOST_KEPT
            or not (parts := _parts(arguments, answer))
        ):
            return False
        learnt: dict[str, tuple[bytes, ...]] = {}
        for argument, part in zip(arguments, parts, strict=True):
            if part not in learnt.setdefault(argument, self.by_argument.get(argument, (part,))):
                self._is_separable = False  # an argument's part depends on the others
                return False
        self.by_argument |= learnt
        return True

    def knows(self, arguments: Sequence[str]) -> bool:
        return bool(arguments) and all(argument in self.by_argument for argument in arguments)

    def joined(self, arguments: Sequence[str]) -> bytes:
        return b"".join(self.by_argument[argument][0] for argument in arguments)

    def nearest(self, arguments: Sequence[str], output: bytes, same: Same) -> bytes:
        """Of all right answers to a run, the one that the output has come closest to."""
        return b"".join(row.expected for row in self.rows(arguments, output, same))

    def rows(self, arguments: Sequence[str], output: bytes, same: Same) -> list[Row]:
        wanted = [self.by_argument[argument][0].splitlines() for argument in arguments]
        rows = []
        for argument, lines in zip(
            arguments, _dealt_out(arguments, wanted, output.splitlines(), self.has_choices), strict=True
        ):
            answers, actual = self.by_argument[argument], b"".join(line + b"\n" for line in lines)
            right = next((answer for answer in answers if same(answer, actual)), None)
            rows.append(Row(argument, answers[0] if right is None else right, actual, right is not None))
        return rows


def _dealt_out(
    arguments: Sequence[str], wanted: list[list[bytes]], lines: list[bytes], by_count: bool
) -> list[list[bytes]]:
    """The lines of an output that go with each argument. One line too many must not shift all after it."""
    owners = [at for at, own in enumerate(wanted) for _ in own]
    expected, dealt = [line.rstrip() for line in itertools.chain(*wanted)], [list[bytes]() for _ in wanted]
    count = len(b"\n".join(expected).rstrip().splitlines())
    if not b"".join(lines[len(expected) :]).strip():
        lines = lines[: len(expected)]
    hunks: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(expected), 0, len(lines))]
    if not (by_count or (count <= len(lines) <= len(expected) and all(wanted))):
        hunks = difflib.SequenceMatcher(None, expected, [line.rstrip() for line in lines]).get_opcodes()
    for _, start, end, first, last in hunks:
        for at, line in enumerate(lines[first:last], start):
            if at < end:
                dealt[owners[at]].append(line)
                continue
            # A line too many is blamed on an argument that should have printed nothing, or on the one before.
            before = owners[end - 1] if end else 0
            between = range(before, owners[end] if end < len(owners) else len(wanted))
            silent = [each for each in between if not wanted[each]]
            dealt[
                next((each for each in silent if arguments[each].encode() == line), (silent or [before])[0])
            ].append(line)
    return dealt
