"""Long texts, with what repeats in them written once."""

import ast
import random
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite

SHORTEST_TEXT, LONGEST_TEXT = 40, 30_000
_LONGEST_WORD = 200
_EFFORT = 8000
"""Characters of text for which another choice of words is tried."""
_KEYS = [chr(code) for code in (*range(33, 127), *range(1, 32), 127) if chr(code) not in "\"'\\\n\r\f"]
_MOST_FORMS = 4


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _gains(text: str, overhead: int, barred: str) -> list[tuple[int, str]]:
    """The substrings that save the most when one character stands for them, best first."""
    gains, groups = [], [list(range(len(text)))]
    for length in range(1, _LONGEST_WORD):
        longer: defaultdict[str, list[int]] = defaultdict(list)
        for starts in groups:
            for start in starts:
                if start + length <= len(text) and text[start + length - 1] not in barred:
                    longer[text[start : start + length]].append(start)
        groups = [starts for starts in longer.values() if len(starts) > 1]
        for word, starts in longer.items():
            if len(starts) > 1:
                gains.append(((len(starts) - 1) * (_size(word) - 1) - 1 - overhead, word))
    # Overlapping places were counted too.
    words = (word for _, word in sorted(gains, reverse=True)[:60])
    exact = (((text.count(word) - 1) * (_size(word) - 1) - 1 - overhead, word) for word in words)
    return sorted((each for each in exact if each[0] > 0), reverse=True)


def _steps(text: str, rng: random.Random | None) -> Iterator[tuple[str, str]]:
    """The text and its keys after each word. A word is kept at the end, and may hold later keys."""
    keys = ""
    for key in [each for each in _KEYS if each not in text]:
        if not (gains := _gains(text, 2, "")):
            return
        word = (
            rng.choice([each for each in gains[:4] if each[0] >= 0.8 * gains[0][0]]) if rng else gains[0]
        )[1]
        text, keys = text.replace(word, key) + key + word, key + keys
        yield text, keys


@lru_cache(maxsize=32)
def _split_and_join(text: str) -> tuple[str, str]:
    tries = [None, *map(random.Random, range(min(8, _EFFORT // len(text))))]
    found = (step for rng in tries for step in _steps(text, rng))
    return min(found, key=lambda step: _size("".join(step)), default=(text, ""))


@lru_cache(maxsize=32)
def _substituted(text: str) -> list[str]:
    """Expressions for the text, as source."""
    forms, rest, calls = [], text, ""
    for key in [each for each in _KEYS if each not in text][:8]:
        if not (gains := _gains(rest, 15, "")):
            break
        rest, calls = rest.replace(gains[0][1], key), f".replace({key!r},{gains[0][1]!r}){calls}"
        forms.append(f"{rest!r}{calls}")
    for _, word in _gains(text, 4, "")[:3]:
        forms.append(f"{word!r}.join({text.split(word)!r})")
        forms.append(f"{text.replace('%', '%%').replace(word, '%s')!r}%(({word!r},)*{text.count(word)})")
    # translate() leaves alone every character past the end of its list.
    rest, words = text, [""]
    gap = next((each for each in _KEYS if each not in text), "")
    if gap:
        for code in range(1, min(32, *map(ord, text))):
            if not (gains := _gains(rest, 1, "".join(map(chr, range(code))))):
                break
            rest = rest.replace(gains[0][1], chr(code))
            words.append(gains[0][1])
    return [*forms, *([f"{rest!r}.translate({gap.join(words)!r}.split({gap!r}))"] if len(words) > 1 else [])]


@example(
    "print('a rose by any name is a rose by any name is a rose by any name')",
    "print('%s is %s is %s'%(('a rose by any name',)*3))",
)
@rewrite(on=ast.Constant, late=True)
def text_by_dictionary(node: ast.Constant, facts: Facts) -> Proposals:
    """Write the repeated parts of a text once."""
    text = node.value
    if (
        not isinstance(text, str)
        or not SHORTEST_TEXT < len(text) < LONGEST_TEXT
        or facts.is_fixed_syntax(node)
    ):
        return
    yield from map(t.expression, sorted(_substituted(text), key=_size)[:_MOST_FORMS])
    packed, keys = _split_and_join(text)
    statement: Any = node
    while statement not in facts.tree.body:
        statement = facts.parents[statement]
    if keys:
        names = t.fresh_names(facts.tree)
        parts = {"S": next(names), "C": next(names), "T": ast.Constant(packed), "K": ast.Constant(keys)}
        unpacking = t.statements("S=T\nfor C in K:*S,C=S.split(C);S=C.join(S)", **parts)
        yield {statement: [*unpacking, t.swapped(statement, node, parts["S"])]}
