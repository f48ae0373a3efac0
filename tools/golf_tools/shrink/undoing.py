"""Undoing the changes that saved nothing, so that a golfer can see what the gain was."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterator

from golf_harness.running.deadline import Deadline

from ..sources.program import TOKEN
from ..syntax.splicing import join

_LONGEST_RUN = 4


def _tokens(text: bytes) -> list[bytes]:
    return TOKEN.findall(text)


def _text(tokens: list[bytes]) -> bytes:
    text = b""
    for token in tokens:
        text = join(text, token)
    return text


def _likeness(old: list[bytes], new: list[bytes]) -> int:
    return sum(block.size for block in difflib.SequenceMatcher(None, old, new, False).get_matching_blocks())


def _is_letter(token: bytes) -> bool:
    return len(token) == 1 and token.isalpha()


def _nearer(old: list[bytes], new: list[bytes]) -> Iterator[list[bytes]]:
    """`new` with two names swapped, or with some of its differences from `old` taken back."""
    masked = ([b"x" if _is_letter(token) else token for token in tokens] for tokens in (old, new))
    blocks = difflib.SequenceMatcher(None, *masked, False).get_matching_blocks()  # type: ignore[call-overload]
    places = defaultdict(list)
    for before, after in ((a + at, b + at) for a, b, size in blocks for at in range(size)):
        if old[before] != new[after]:
            places[old[before], new[after]].append(after)
    for (one, other), own in sorted(places.items(), key=lambda entry: -len(entry[1])):
        yield [other if token == one else one if token == other else token for token in new]
        yield [one if token == other and at >= own[0] else token for at, token in enumerate(new)]
        yield [one if at in own else token for at, token in enumerate(new)]
    hunks = [
        hunk for hunk in difflib.SequenceMatcher(None, old, new, False).get_opcodes() if hunk[0] != "equal"
    ]
    for length in range(1, _LONGEST_RUN + 1):
        for first, last in zip(hunks, hunks[length - 1 :], strict=False):
            yield new[: first[3]] + old[first[1] : last[2]] + new[last[4] :]
    for at, first in enumerate(hunks):
        for last in hunks[at + 2 :]:
            middle = old[first[1] : first[2]] + new[first[4] : last[3]] + old[last[1] : last[2]]
            yield new[: first[3]] + middle + new[last[4] :]


def undone(
    start: bytes,
    result: bytes,
    size: Callable[[bytes], int],
    passes: Callable[[bytes], bool],
    deadline: Deadline,
) -> bytes:
    """As much like `start` as it can be, at no greater size."""
    old, has_changed = _tokens(start), True
    while has_changed and not deadline.has_passed and len(start) < 3 * len(result):
        new, has_changed = _tokens(result), False
        likeness = _likeness(old, new)
        for tokens in deadline.over(_nearer(old, new)):
            if (
                size(text := _text(tokens)) <= size(result)
                and passes(text)
                and _likeness(old, tokens) > likeness
            ):
                result, has_changed = text, True
                break
    return result
