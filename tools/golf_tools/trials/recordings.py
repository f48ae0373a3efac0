"""What sub-expressions and the variables around them held, at a few moments that differ as much as may be.

Most cells of a grid are alike, so moments taken at random would say little. A first run notes where each
sub-expression shows a new value, and a second looks at the variables just there.
"""

import ast
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from golf_harness.running.probe import Plan, Probe, Trace

from .evidence import Test
from .tester import Tester

LONGEST_VALUE, TELLING_ROWS = 4000, 14
_MOST_TESTS, _ROWS, _MOST_EVALUATIONS = 24, 100, 30_000
_BYTES_SPELLED_IN_A_UNIT = 10_000
_WORK, _RUNAWAY_SECONDS = 1500, 2
Column = tuple[str | None, ...]
"""A value for each moment, as the probe spells it."""


@dataclass
class Recording:
    """Sites that were evaluated in the same states, so one search serves all. Telling moments come first."""

    variables: dict[str, Column]
    sites: dict[ast.expr, Column] = field(default_factory=dict)


def _telling_visits(
    trace: Trace, names: Sequence[Sequence[str]], seen: set[object], count: int, random: Random
) -> dict[int, set[int]]:
    """The same ones for all sites that were visited as often."""
    scores: dict[tuple[Any, ...], Counter[int]] = defaultdict(Counter)
    for ((site, _), value), visit in zip(trace.rows, trace.met_at, strict=True):
        scores[*names[site], trace.visits[site]][visit] += 1 if (site, value) in seen else 4
        seen.add((site, value))
    chosen = {}
    for group, score in scores.items():
        score[1] //= 4  # where every value is new
        weighed = sorted(score, key=lambda visit: -(1 + score[visit]) * random.uniform(0.3, 1))[: count // 2]
        chosen[group] = {*weighed, *random.choices(range(1, group[-1] + 1), k=count - len(weighed))}
    return {site: chosen.get((*own, trace.visits.get(site)), {1}) for site, own in enumerate(names)}


def _reordered(recording: Recording, random: Random) -> Recording:
    """A moment comes early if many sites have shown its value seldom before it."""
    columns = [*recording.sites.values(), *recording.variables.values()]
    counts = [Counter(column) for column in columns]
    waiting, order = random.sample(range(len(columns[0])), len(columns[0])), list[int]()
    weights = [{value: 1 / min(len(count), 6) for value in count} for count in counts]
    while waiting and len(order) < TELLING_ROWS:
        best = max(
            waiting, key=lambda at: sum(own[column[at]] for own, column in zip(weights, columns, strict=True))
        )
        waiting.remove(best)
        order.append(best)
        for own, column in zip(weights, columns, strict=True):
            own[column[best]] /= 3

    def sorted_column(column: Column) -> Column:
        return tuple(column[at] for at in order + waiting)

    return Recording(
        {name: sorted_column(column) for name, column in recording.variables.items()},
        {node: sorted_column(column) for node, column in recording.sites.items()},
    )


def recordings(
    tester: Tester, tree: ast.Module, sites: Mapping[ast.expr, Sequence[str]], random: Random
) -> list[Recording]:
    """`sites` has the variables of each."""
    glance = Probe.at(tester.screen, tree, dict.fromkeys(sites, ()))
    look = Probe.at(tester.screen, tree, sites)
    nodes, names = list(sites), list(sites.values())
    rows: dict[int, list[tuple[Column, str]]] = defaultdict(list)
    small = [test for test in tester.tests if test.allowed == math.inf]
    others = random.sample(small, min(len(small), _MOST_TESTS))
    tests: list[Test] = list(dict.fromkeys(tester.quick[: _MOST_TESTS // 2] + others))[:_MOST_TESTS]
    seen: set[object] = set()
    everywhere = Plan({}, (), _MOST_EVALUATIONS, 12, LONGEST_VALUE, dict.fromkeys(range(len(nodes)), ()))
    for test in tester.work.budget(_WORK).over(tests):
        before, seconds = tester.work.done, _RUNAWAY_SECONDS + 40 * test.seconds
        trace = glance.run(test.text, seconds, everywhere)
        tester.work.add(
            2 * tester.pace.work_on(test) + len(trace.rows) * len(test.text) / _BYTES_SPELLED_IN_A_UNIT
        )
        affordable = min(len(tests), 1 + int(_WORK / (2 * (tester.work.done - before))))
        visits = _telling_visits(trace, names, seen, -(-_ROWS // affordable), random)
        plan = Plan({}, (), _MOST_EVALUATIONS, longest=LONGEST_VALUE, visits=visits)
        for (site, state), value in look.run(test.text, seconds, plan).rows:
            rows[site].append((state, value))
    found: dict[object, Recording] = {}
    for site, own in sorted(rows.items()):
        states, values = zip(*list(dict.fromkeys(own))[: 2 * _ROWS], strict=True)
        variables = dict(zip(names[site], zip(*states, strict=True), strict=True))
        found.setdefault((*names[site], states), Recording(variables)).sites[nodes[site]] = values
    return [_reordered(recording, random) for recording in found.values()]
