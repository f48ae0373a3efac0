"""How far earlier runs have come on a template, so that the next goes on from there."""

import contextlib
import json
from pathlib import Path
from typing import NamedTuple

from golf_harness.judging.judge import Judge
from golf_harness.problem.cache import Cache, code_digest, digest

from .template import Template


class Progress(NamedTuple):
    lengths: list[int]
    """For each hole, the length up to which no formula fits."""
    digits: int = 0
    """Up to which no constants do."""


class Bookmark:
    def __init__(self, judge: Judge, template: Template, floats: bool) -> None:
        self._judge = judge
        search = code_digest(Path(__file__).parents[1])
        self._key = digest(
            "fill", search, template.source, template.original, floats, judge.best.problem, judge.pythons
        )
        with contextlib.closing(Cache(judge.store)) as cache:
            kept = cache.get(self._key)
        self.earlier = Progress(*json.loads(kept)) if kept else Progress([0] * len(template.holes))

    def keep(self, progress: Progress) -> None:
        with contextlib.closing(Cache(self._judge.store)) as cache:
            cache.put(self._key, json.dumps(progress).encode())
