"""Undoing the changes that saved nothing, so that a golfer can see what the gain was."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterator

from ..syntax.tokens import joined, token_texts

_LONGEST_RUN = 4
_MOST_TOKENS_TRIED = 25_000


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
    start: bytes, result: bytes, size: Callable[[bytes], int], passes: Callable[[bytes], bool]
) -> bytes:
    """As much like `start` as it can be, at no greater size."""
    old, tried, has_changed = token_texts(start), 0, len(start) < 3 * len(result)
    while has_changed:
        new, has_changed = token_texts(result), False
        likeness = _likeness(old, new)
        for tokens in _nearer(old, new):
            if (tried := tried + len(tokens)) > _MOST_TOKENS_TRIED:
                break
            if (
                size(text := joined(tokens)) <= size(result)
                and passes(text)
                and _likeness(old, tokens) > likeness
            ):
                result, has_changed = text, True
                tried += len(tokens) ** 2 // 10
                break
    return result
