"""Which of the programs offered for a problem are worth keeping."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from golf_harness import Result
from golf_harness.judging.records import RecordingJudge
from golf_harness.problem.metric import Metric

from ..forms import Forms


class Offer(NamedTuple):
    origin: str
    name: Path
    """Gives its language, and its name among the candidates."""
    content: bytes
    """With any notes."""


class Weighed(NamedTuple):
    offer: Offer
    source: bytes
    result: Result
    to_beat: dict[str, int | None]
    """By unit, the shortest passing candidate's size."""
    wins: dict[str, int]
    """Its size on each board where it is the shortest."""


def _size_against(judge: RecordingJudge, row: Weighed, best: bytes | None, metric: Metric) -> int:
    """As written, unless that would hide a gain: `submission` packs, and drops a final line break."""
    if best and not best.isascii() and b"exec" in best:
        return _packed_size(judge, row.source, row.offer.name, metric)
    if best is None or metric.size(row.source) < metric.size(best):
        return metric.size(row.source)
    bare = metric.size(row.source.rstrip(b"\r\n"))
    is_python = not judge.problem.config.language_of(row.offer.name)
    return bare if is_python and bare < metric.size(best.rstrip(b"\r\n")) else metric.size(row.source)


def _packed_size(judge: RecordingJudge, source: bytes, name: Path, metric: Metric) -> int:
    forms = Forms(
        judge.problem, min(judge.pythons, key=lambda each: each.language), metric, cache=judge.cache
    )
    passing = (
        form.source for form in forms.shortest_first({name: source}) if judge.verdict(form.source, name)
    )
    return metric.size(next(passing, source))


def weighed(judge: RecordingJudge, offers: Mapping[str, Sequence[Offer]]) -> list[Weighed]:
    problem, rows = judge.problem, []
    for offer in offers[problem.name]:
        source = problem.config.split_notes(offer.content)[0]
        rows.append(Weighed(offer, source, judge.verdict(source, offer.name), {}, {}))
    for extension in {problem.extension_of(row.offer.name) for row in rows}:
        rivals = [row for row in rows if problem.extension_of(row.offer.name) == extension]
        for metric in problem.boards:
            candidates = problem.candidates(extension, metric).items()
            leader = next((source for path, source in candidates if judge.passes(source, path)), None)
            to_beat = None if leader is None else metric.size(leader)
            sizes = {
                at: _size_against(judge, row, leader, metric) for at, row in enumerate(rivals) if row.result
            }
            for row in rivals:
                row.to_beat[metric.unit] = to_beat
            best = min(sizes, key=lambda at: (sizes[at], not rivals[at].wins), default=None)
            if best is not None and (to_beat is None or sizes[best] < to_beat):
                rivals[best].wins[metric.unit] = sizes[best]
    return rows
