"""Finds a few cuts, turns and repeats that, with a change of colours, give each example's answer."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from golf_harness.running.work import Work

from .examples import LONGEST_SIDE, Example, shape

Pipeline = tuple[str, ...]
"""Expressions over `g`, each applied to the result of the one before."""
_SEQUENCE_STEPS = (
    "X[::-1]; X[1:]; X[:-1]; X[1:-1]; X[::2]; X[1::2]; X[::3]; X[1::3]; X[::4]; X[:1]; X[:2]; X[:3]; "
    "X*2; X*3; X+X[::-1]; X[::-1]+X; X+X[-2::-1]; X[-1:]+X[:-1]; X[1:]+X[:1]; X[:1]+X+X[-1:]; sorted(X); "
    "X[:len(X)//2]; X[:len(g)]; X[:len(g[0])]; [Y for Y in X for _ in'__']; [Y for Y in X for _ in'___']; "
    "[Y for Y,Z in zip(X,[-1,*X])if Y!=Z]; [max(X)]; [max(X,key=X.count)]; [min(X,key=X.count)]; "
    "[Y for Y in X for _ in{*sum(g,g[0])}-{0}]; [Y for Y in X for _ in g]"
)
"""For the rows of a grid, the cells of each row, or both."""
_GRID_STEPS = (
    "[*zip(*g)]; [*zip(*g[::-1])]; [*zip(*g)][::-1]; [*filter(any,g)]; [*filter(any,zip(*g))]; "
    "[r for r in g if len({*r})>1]; [*{}.fromkeys(map(tuple,g))]; [[*map(max,*g)]]; [sum(g,[])]; "
    "[[*filter(int,sum(g,[]))]]; [s for r in g if(s:=[*filter(int,r)])]; [sorted(r,key=bool)for r in g]; "
    "[[max(s:=sum(g,[]),key=s.count)]]; [[min(s:=sum(g,[]),key=s.count)]]; "
    "[*zip(sorted({*(s:=sum(g,[]))},key=s.count))]; [[max(r)]*len(r)for r in g]; "
    "[[max(r[:j+1])for j in range(len(r))]for r in g]; [[sum({*r,*c})for c in zip(*g)]for r in g]; "
    "[[max(s:=[*r,*c],key=s.count)for c in zip(*g)]for r in g]; "
    "[[x and y for x in r for y in s]for r in g for s in g]"
)
_BLENDS = ("x or y", "y or x", "x and y", "x+y", "max(x,y)")
_STUDIED, _LARGEST_CELL, _MOST_PENDING = 2, 18, 20_000
_MISFITS = (TypeError, ValueError, IndexError)
_MOST_CONTINUED, _AFTER_A_FIND, _CELLS_IN_A_UNIT = 700, 80, 3
"""So many pipelines are continued.

After a find, a longer one may still prove to need no change of colours.
"""


def _steps(examples: Sequence[Example]) -> list[Pipeline]:
    heights, widths = ({shape(each.wanted)[axis] for each in examples} for axis in (0, 1))
    sides = {min(lengths) for lengths in (heights, widths) if len(lengths) == 1}
    moves = _SEQUENCE_STEPS.split("; ") + [
        form.format(side) for side in sorted(sides) for form in ("X[:{}]", "X[-{}:]", "X*{}")
    ]
    on_rows, on_cells = (
        [move.translate(str.maketrans("XYZ", names)) for move in moves] for names in ("grs", "rxy")
    )
    steps = [*on_rows, *(f"[{move} for r in g]" for move in on_cells)]
    steps += _GRID_STEPS.split("; ")
    for blend in _BLENDS:
        partners = ["g[::-1]", "zip(*g)", *(f"g[-{side}:]" for side in sides)]
        steps += [f"[[{blend} for x,y in zip(r,s)]for r,s in zip(g,{other})]" for other in partners]
        steps += [f"[[{blend} for x,y in zip(r,s[::-1])]for r,s in zip(g,g[::-1])]"]
        partners = ["r[::-1]", "g[0]", *(f"r[-{side}:]" for side in sides)]
        steps += [f"[[{blend} for x,y in zip(r,{other})]for r in g]" for other in partners]
    both_ways = [*on_rows, "filter(any,g)", "[r for r in g if len({*r})>1]", "{}.fromkeys(map(tuple,g))"]
    both_ways += [f"[*filter(any,g)]{move[1:]}" for move in on_rows if move.count("g") == 1 == move.find("[")]
    return [(step,) for step in dict.fromkeys(steps)] + [(f"[*zip(*{step})]",) * 2 for step in both_ways]


def _recolouring(results: Iterable[Any], examples: Sequence[Example]) -> dict[int, int] | None:
    table: dict[int, int] = {}
    for result, (_, wanted) in zip(results, examples, strict=True):
        if list(map(len, result)) != list(map(len, wanted)):
            return None
        for cell, colour in zip(itertools.chain(*result), itertools.chain(*wanted), strict=True):
            if table.setdefault(cell, colour) != colour or cell > _LARGEST_CELL:
                return None
    return table


def _program(name: str, pipeline: Pipeline, table: dict[int, int]) -> str:
    if changes := [(old, new) for old, new in table.items() if old != new]:
        colours = [table.get(cell, 0) for cell in range(max(table) + 1)]
        pipeline += (f"[[{colours}[x]for x in r]for r in g]",)
        if len(changes) == 1 and max(table) < 10:
            pipeline = (*pipeline[:-1], "eval(str(g).replace(*'{}{}'))".format(*changes[0]))
    helper = ""
    for at, (step, following) in enumerate(itertools.pairwise(pipeline)):
        if step == following:
            helper, pipeline = f"F=lambda g:{step}\n", (*pipeline[:at], "F(F(g))", *pipeline[at + 2 :])
            break
    *first, last = pipeline or ("g",)
    return f"{helper}def {name}(g):{''.join(f'g={step};' for step in first)}return {last}"


def drafts(name: str, examples: Sequence[Example], work: Work) -> Iterator[str | None]:
    """Fewest steps first, each shorter than the last. None comes often."""
    steps = sorted(_steps(examples), key=lambda step: len(step[0]))
    functions = {text: eval(f"lambda g:{text}") for step in steps for text in step}
    by_size = sorted(examples, key=lambda each: (shape(each.given), -len({*itertools.chain(*each.given)})))
    studied = [by_size[len(examples) * at // (2 * _STUDIED)] for at in range(_STUDIED)]

    def applied(pipeline: Pipeline, grid: Any) -> Any:
        for step in pipeline:
            grid = functions[step](grid)
            if not all(0 < side <= LONGEST_SIDE for side in shape(grid)):
                raise IndexError
        return grid

    pending: list[Pipeline] = [()]
    seen: set[int] = set()
    shortest, most = math.inf, _MOST_CONTINUED
    for before in pending:
        if len(seen) >= most:
            return
        work.add(1)
        with contextlib.suppress(*_MISFITS):
            grids = [applied(before, each.given) for each in studied]
            if (key := hash((*((*map(tuple, grid),) for grid in grids),))) in seen:
                continue
            seen.add(key)
            work.add(len(steps) / 25 + math.prod(shape(grids[0])) / _CELLS_IN_A_UNIT)
            yield None
            for step in [(), *steps]:
                with contextlib.suppress(*_MISFITS):
                    result, pipeline = applied(step, grids[0]), before + step
                    if len(pending) < _MOST_PENDING:
                        pending.append(pipeline)
                    if _recolouring([result], studied[:1]) is None:
                        continue
                    table = _recolouring((applied(pipeline, each.given) for each in examples), examples)
                    if table is not None and len(text := _program(name, pipeline, table)) < shortest:
                        shortest, most = len(text), min(most, len(seen) + _AFTER_A_FIND)
                        yield text
