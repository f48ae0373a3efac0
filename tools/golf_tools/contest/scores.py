"""A problem's line in the table of scores."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import METRICS

from ..forms import Form
from ..holes.records import records_in
from .survey import Standing


@dataclass(frozen=True)
class Score:
    problem: Problem
    form: Form | None = None
    size: int | None = None
    best: int | None = None
    """The best known size."""
    points: int | None = None
    basis: str = ""
    records: Mapping[str, int] = field(default_factory=dict)

    @property
    def gap(self) -> int | None:
        return None if self.size is None or self.best is None else self.size - self.best

    @property
    def origin(self) -> str:
        if self.form:
            return self.form.origin
        return "unsolved" + (": no candidate passes" if self.problem.solutions() else "")


def score_of(
    problem: Problem, standing: Standing | None, unit: str = "", known: Mapping[str, int] | None = None
) -> Score:
    """Without `known` sizes, it goes by the site's records."""
    form, metric = standing.best if standing else None, METRICS.get(unit, problem.metric)
    records = records_in(problem.store) if known is None and problem.has_folder else {}
    best = records.get(metric.unit) if known is None else known.get(problem.name)
    size = metric.size(form.source) if form else None
    points = None if size is None else problem.config.site.points(size, best)
    return Score(problem, form, size, best, points, standing.basis if standing else "", records)
