"""Changes keep an input whole, whatever its layout."""

from random import Random

import pytest

from golf_harness.problem.config import Config
from golf_harness.problem.input import Input
from golf_harness.running.drivers import driver_for
from golf_harness.running.work import UNLIMITED
from golf_harness.seeking.bends import Constants, constants_of
from golf_harness.seeking.changes import Changer
from golf_harness.seeking.growth import Grower
from golf_harness.seeking.notation import notation_for
from golf_harness.seeking.shape import Shape
from golf_harness.seeking.sketch import legal_input_for


def rows(text):
    return [line.split() for line in text.splitlines()]


def is_grid(text):
    (height, width), *grid = rows(text)
    cells = "".join(row for [row] in grid)
    return len(grid) == int(height) and {len(row) for [row] in grid} == {int(width)} and cells.count("S") == 1


def is_permutation(text):
    [count], items = rows(text)
    return sorted(map(int, items)) == [*range(1, int(count) + 1)]


def has_counted_cases(text):
    [count], *rest = rows(text)
    pairs = [*zip(rest[::2], rest[1::2], strict=True)]
    return len(pairs) == int(count) and all(len(items) == int(size) for [size], items in pairs)


def is_graph(text):
    (nodes, count), *edges = rows(text)
    return len(edges) == int(count) and all(1 <= int(end) <= int(nodes) for edge in edges for end in edge)


LAYOUTS = {
    "a grid": (["2 3\nS..\n.#.\n", "3 4\n.#..\n..S#\n....\n"], is_grid),
    "a permutation": (["4\n2 4 1 3\n", "6\n3 1 6 2 5 4\n"], is_permutation),
    "cases": (["2\n3\n5 6 7\n1\n9\n", "3\n1\n4\n2\n8 8\n4\n1 9 2 7\n"], has_counted_cases),
    "a graph": (["4 3\n1 2\n4 2\n3 1\n", "7 2\n7 1\n2 6\n"], is_graph),
    "a tree": (["3\n1 2\n1 3\n", "5\n1 2\n2 3\n2 4\n5 1\n"], lambda text: len(rows(text)) == int(text.split()[0])),
    "rows with counts": (["2\n3 7 7 9\n1 4\n", "1\n4 1 2 3 9\n"], lambda text: all(int(n) == len(rest) for n, *rest in rows(text)[1:])),
    "a closing line": (["4 5\n6 1\n0 0\n", "2 9\n3 3\n8 1\n0 0\n"], lambda text: text.endswith("\n0 0\n")),
    "times": (["2\n09:15\n23:05\n", "3\n00:59\n12:30\n07:00\n"], lambda text: all(len(each) == 5 for each in text.split()[1:])),
    "decimals": (["2\n1.50\n-0.25\n", "3\n2.00\n7.75\n0.10\n"], lambda text: all(each[-3] == "." for each in text.split()[1:])),
}  # fmt: skip


def changes(examples, way="stdin", count=400):
    items = [Input(text.encode()) for text in examples]
    notation, random = notation_for(driver_for(Config(input=way)), items), Random(1)
    trees = [*map(notation.read, items)]
    shape = Shape(trees)
    changer = Changer(shape, random)
    for _ in range(count):
        trees.append(changer.changed(random.choice(trees), shape.rules, Constants(), 1, 0))
    return {notation.write(tree).text.decode() for tree in trees}


@pytest.mark.parametrize("name", LAYOUTS)
def test_changes_keep_counts_grids_and_permutations(name):
    examples, is_whole = LAYOUTS[name]
    texts = changes(examples)
    assert len(texts) > 60
    assert len({*map(len, texts)}) > 1
    assert [text for text in texts if not is_whole(text)] == []


def test_arguments_and_calls_are_changed_as_values():
    assert all(each.startswith('["') for each in changes(['["12 ab", "7 c"]', '["3 d"]'], "argv"))
    grids = [
        eval(text)[0]
        for text in changes(["[[[1,2],[3,4]]]\n", "[[[5,6,7],[0,0,1],[2,2,2],[1,1,1]]]\n"], "call")
    ]
    assert all(len({*map(len, grid)}) == 1 for grid in grids)
    assert len({(len(grid), len(grid[0])) for grid in grids}) == 6


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_sketch_of_legal_input_accepts_the_samples_and_no_garbage(name, newline):
    examples = [text.replace("\n", newline) for text in LAYOUTS[name][0]]
    exec(legal_input_for(driver_for(Config()), [Input(text.encode()) for text in examples]), names := {})
    assert all(map(names["legal_input"], examples))
    with pytest.raises((AssertionError, ValueError, IndexError)):
        assert names["legal_input"]("x y z\n" + examples[0])


def test_growth_finds_the_bounds():
    def allows(tree):
        (count,), (items,) = tree
        return count == len(items) <= 1234 and all(-7 <= item <= 987_654 for item in items)

    shape = Shape([((3,), ([4, 1, 9],)), ((2,), ([5, 5],))])
    grower = Grower(shape, allows, constants_of(b"most=1234"), Random(1))
    shape.learn([*grower.extremes(((3,), ([4, 1, 9],)), UNLIMITED)])
    grown = grower.grown(((2,), ([5, 5],)), "ends", 1, UNLIMITED)
    assert (grown.tree[0], {*grown.tree[1][0]}, grown.is_bounded) == ((1234,), {-7, 987_654}, True)
