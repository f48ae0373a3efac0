"""The inputs that are worth changing further, each kept for a feature that few others have."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from ..problem.input import Input
from .choices import Tape
from .rules import Rule
from .subjects import Sight
from .trees import Tree

ENOUGH_INPUTS = 5
"""To show what a branch or a value is about. A search would fit a program to fewer."""
_TOURNAMENT = 4
_SMALL_GAP = 16
_HITS_IN_A_PICK = 3
"""A feature whose changes lead nowhere grows as common as if so many more inputs had shown it."""


@dataclass(eq=False)
class Find:
    item: Input
    is_legal: bool | None
    """None for a doubtful one, and while nobody has been asked."""
    answer: bytes = b""
    generator: str = ""
    tape: Tape | None = None
    """The choices that the generator made for it."""
    tree: Tree = None
    rules: list[Rule] | None = field(default=None, repr=False)
    """Those that its tree keeps."""
    work: int = 1


class Feature(NamedTuple):
    owner: Hashable
    """The program or the mutant that shows it."""
    site: Hashable
    sign: int = 0
    times: int = 0
    """With a value, the feature is to meet the site about so often, and one input will do."""


Features = Mapping[Feature, float]
"""Each with its distance from another outcome."""


def gauged_features(owner: Hashable, sight: Sight) -> dict[Feature, float]:
    features: dict[Feature, float] = {Feature(owner, "work", 0, sight.work.bit_length()): 0}
    for (site, sign), (times, least, _) in sight.gaps.items():
        features[Feature(owner, site, sign)] = least
        if times > 1:
            features[Feature(owner, site, sign, min(times, 2 + times.bit_length()))] = 0
    return features


def answer_features(answer: bytes) -> Iterator[Feature]:
    tokens = answer[:400].split()
    yield Feature("answer", "tokens", 0, 1 + len(tokens).bit_length())
    for token in tokens[:1] + tokens[-1:]:
        is_number = re.fullmatch(rb"-?\d+(\.\d+)?", token)
        if is_number and len(token.lstrip(b"-")) > 1:
            yield Feature("answer", re.sub(rb"\d+", b"9", token), 0, len(token).bit_length())
        else:
            yield Feature("answer", token[:1], 0, 0 if is_number else len(token).bit_length())


class Pool:
    def __init__(self) -> None:
        self._holders: dict[Feature, list[Find]] = {}
        self._nearest: dict[Feature, tuple[float, Find]] = {}
        self._features: list[Feature] = []
        self._hits: Counter[Feature] = Counter()
        self._picks: Counter[Feature] = Counter()

    def __bool__(self) -> bool:
        return bool(self._features)

    def news(self, features: Features) -> list[Feature]:
        """Those for which an input with these would be kept."""
        self._hits.update(features.keys())
        return [
            feature
            for feature, gap in features.items()
            if feature not in self._holders
            or (not feature.times and len(self._holders[feature]) < ENOUGH_INPUTS)
            or gap < (least := self._nearest[feature][0]) * (1 if least < _SMALL_GAP else 0.5)
        ]

    def add(self, find: Find, features: Features, news: list[Feature]) -> None:
        for feature in news:
            if feature not in self._holders:
                self._features.append(feature)
            holders = self._holders.setdefault(feature, [])
            if len(holders) < ENOUGH_INPUTS and find not in holders:
                holders.append(find)
            if feature not in self._nearest or features[feature] < self._nearest[feature][0]:
                self._nearest[feature] = features[feature], find
                self._picks[feature] = 0

    def forget(self, owner: Hashable) -> None:
        self._features = [feature for feature in self._features if feature.owner != owner]
        for table in (self._holders, self._nearest, self._hits, self._picks):
            for feature in [feature for feature in table if feature.owner == owner]:
                del table[feature]

    def finds(self) -> list[Find]:
        """Those that hold the rarest features first."""
        rarest_first = sorted(self._features, key=self._hits.__getitem__)
        held = (find for each in rarest_first for find in (self._nearest[each][1], *self._holders[each]))
        return list(dict.fromkeys(held))

    def _commonness(self, feature: Feature) -> int:
        hits = self._hits[feature]
        if feature.sign and not feature.times:  # it is the way to an equality that may be rare
            hits = min(hits, self._hits[feature._replace(sign=0)] + ENOUGH_INPUTS)
        return hits + _HITS_IN_A_PICK * self._picks[feature]

    def pick(self, random: Random) -> tuple[Find, float]:
        """One of a rare feature, and a quick one for choice, with its distance from another outcome."""
        feature = min(random.choices(self._features, k=_TOURNAMENT), key=self._commonness)
        self._picks[feature] += 1
        gap, nearest = self._nearest[feature]
        if gap and random.random() < 0.6:
            return nearest, gap
        return min(random.choices(self._holders[feature], k=2), key=lambda find: find.work), gap
