import ast
from pathlib import Path

import pytest

from golf_harness.running.syntax import parse_quietly
from golf_tools.syntax.precedence import B
from golf_tools.syntax.splicing import difference, parts_of, rebased, replaced
from golf_tools.syntax.trees import apply

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("path", sorted(ROOT.glob("solutions/*.py")), ids=lambda path: path.name)
def test_a_splice_means_what_the_edit_of_the_tree_does(path):
    tree = parse_quietly(source := path.read_bytes())
    new = ast.parse("q or 10", mode="eval").body
    for part in parts_of(source, tree):
        if not isinstance(part.node, ast.Starred) and not (
            isinstance(part.node, ast.BoolOp) or part.floor == B.OR
        ):
            spliced = parse_quietly(replaced(source, part, b"q or 10", B.OR))
            assert ast.dump(spliced) == ast.dump(apply(tree, {part.node: new})), part.text


def test_a_change_carries_over_to_another_program():
    assert difference(b"f(a+0,b)", b"f(a,b)") == (3, 5, b"")
    assert rebased(b"f(a+0,b*1)", b"f(a,b*1)", b"f(a+0,b)") == b"f(a,b)"
    assert rebased(b"f(a+0)", b"f(a)", b"g(b)") is None
