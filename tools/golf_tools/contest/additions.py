"""Which of the programs offered for a problem are worth keeping, and where they go."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from golf_harness import ProblemError, Result
from golf_harness.judging.records import RecordingJudge
from golf_harness.problem.files import write_new
from golf_harness.problem.finding import Place, load_place
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import Metric
from golf_harness.problem.workspace import ADDED, Workspace

from ..forms import Forms
from .survey import Contest, Terms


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


def _free_names(place: Place, problem: Problem, row: Weighed) -> Iterator[Path]:
    extension = f".{problem.extension_of(row.offer.name)}"
    stem = re.sub(r"[^\w.+-]+", "_", row.offer.name.stem).strip("._-")[:100] or str(len(row.source))
    folder = problem.root / "solutions"
    if isinstance(place, Workspace) and not problem.has_folder:
        yield from (
            path for path in place.homes(problem.name) if f".{problem.extension_of(path)}" == extension
        )
        folder, stem = place.root / ADDED.format(name=problem.name), str(len(row.source))
    yield folder / f"{stem}{extension}"
    yield from (folder / f"{stem}-{number}{extension}" for number in itertools.count(2))


def keep(place: Place, problem: Problem, row: Weighed) -> Path | None:
    """Among the candidates, if it is the shortest on some board."""
    free = (path for path in _free_names(place, problem, row) if write_new(path, row.offer.content))
    return next(free) if row.wins else None


def add_program(problem: Problem, content: bytes) -> tuple[Weighed, Path | None]:
    place, contest = problem if problem.has_folder else load_place(problem.root), Contest(problem)
    offer = Offer("the result", Path(f"{len(problem.config.split_notes(content)[0])}.py"), content)
    judged = contest.survey(partial(weighed, offers={problem.name: [offer]}), Terms(place.store))
    if contest.broken:
        raise ProblemError(contest.broken[problem.name])
    [row] = judged[problem.name]
    return row, keep(place, problem, row)
