import itertools
import json
import random

import pytest

from golf_harness import check
from golf_harness.problem.input import Input
from golf_harness.running.work import Work
from golf_tools.sources.drafts import Repaintings
from golf_tools.synthesis.grids import induction, pipelines
from golf_tools.synthesis.grids.examples import Example, examples_in
from golf_tools.trials.evidence import Test


def grids(colours, count=30, square=False):
    rng = random.Random(1)
    for _ in range(count):
        height, width = (8, 8) if square else (rng.randint(5, 9), rng.randint(5, 9))
        yield [rng.choices(colours, k=width) for _ in range(height)]


def places(grid):
    return [(i, j) for i, row in enumerate(grid) for j in range(len(row))]


def around(grid, i, j):
    return [(y, x) for y, x in places(grid) if abs(y - i) + abs(x - j) == 1]


def halo(grid):
    def is_near(i, j):
        return any(grid[y][x] == 2 for y, x in around(grid, i, j))

    return [[cell or 7 * is_near(i, j) for j, cell in enumerate(row)] for i, row in enumerate(grid)]


def fill_holes(grid):
    outside = [(i, j) for i, j in places(grid) if len(around(grid, i, j)) < 4 and not grid[i][j]]
    for i, j in outside:
        outside += [(y, x) for y, x in around(grid, i, j) if not grid[y][x] and (y, x) not in outside]
    return [[cell or 4 * ((i, j) not in outside) for j, cell in enumerate(row)] for i, row in enumerate(grid)]


def drip(grid):
    rows = [grid[0]]
    for row in grid[1:]:
        rows.append([cell or above for cell, above in zip(row, rows[-1], strict=True)])
    return rows


def crop(grid):
    rows = [row for row in grid if any(row)]
    return [[cell for cell, *column in zip(row, *rows, strict=True) if any(column)] for row in rows]


def mirror_and_recolour(grid):
    return [[(0, 5, 1)[cell] for cell in row + row[::-1]] for row in grid]


@pytest.mark.parametrize(
    ("learner", "solve", "inputs"),
    [
        (induction, halo, grids([0] * 9 + [2, 3])),
        (induction, halo, grids([0] * 9 + [2, 3], square=True)),
        (induction, fill_holes, grids([0, 3], square=True)),
        (induction, drip, grids([0] * 40 + [*range(1, 10)])),
        (pipelines, crop, grids([0] * 4 + [1])),
        (pipelines, mirror_and_recolour, grids([0, 1, 2])),
    ],
)
@pytest.mark.slow
def test_a_draft_gives_every_answer(learner, solve, inputs):
    examples = [Example(grid, solve(grid)) for grid in inputs]
    exec(next(filter(None, learner.drafts("solve", examples, Work()))), names := {})
    for given, wanted in examples:
        assert json.loads(json.dumps(names["solve"](given))) == wanted


@pytest.mark.parametrize("learner", [induction, pipelines])
def test_noise_gets_no_draft(learner):
    noise = list(grids([0, 1], square=True))
    examples = [*map(Example, noise, noise[::-1])]
    assert not any(itertools.islice(learner.drafts("p", examples, Work()), 60))


@pytest.mark.parametrize("call", ["[3]", "[[[1],[1,2]]]", "[[[10]]]", "[[]]", "[[[1]],[[1]]]", "([[1]],)"])
def test_only_grids_of_digits_are_examples(call):
    grid = Test(Input(b"[[[1]]]\n"), b"[[2]]\n")
    assert examples_in([grid]) == [([[1]], [[2]])]
    assert not examples_in([grid, Test(Input(call.encode()), b"[[2]]\n")])


HALO = """def p(grid):
    result = [row[:] for row in grid]
    for i in range(8):
        for j in range(8):
            for y, x in (i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1):
                if 0 <= y < 8 and 0 <= x < 8 and grid[y][x] == 2 and grid[i][j] == 0:
                    result[i][j] = 7
    return result
"""


def halo_problem(make_problem, is_hidden):
    rows = [{"input": grid, "output": halo(grid)} for grid in grids([0] * 9 + [2], 10, square=True)]
    settings = f'judge.venue = "google-code-golf"\njudge.hidden = {json.dumps(is_hidden)}'
    return make_problem({"golf.toml": settings, "samples/task.json": json.dumps(rows), "a.py": HALO})


@pytest.mark.parametrize("is_hidden", [False, True])
@pytest.mark.slow
def test_drafts_are_only_for_where_the_examples_are_all(make_problem, offers, is_hidden):
    assert bool(next(offers(Repaintings, halo_problem(make_problem, is_hidden), HALO), None)) != is_hidden


@pytest.mark.slow
def test_shrink_goes_on_from_a_draft(golf, make_problem):
    done = golf(
        root := halo_problem(make_problem, False),
        "shrink",
        "a.py",
        "--work",
        50_000,
        "--seed",
        1,
        "--workers",
        2,
    )
    assert "Start anew" in done.stderr
    assert check(done.stdout.encode(), root)
