"""Each rewrite that is a function is specified by its examples: a program, and one that it proposes."""

import ast
import contextlib
import dataclasses
import itertools
import pkgutil
import random
from pathlib import Path

import pytest

from golf_harness.running.syntax import parse_quietly
from golf_tools import rewrites
from golf_tools.analysis.facts import Facts
from golf_tools.rewrites.catalogue import CATALOGUE, TOPICS
from golf_tools.rewrites.rewrite import FAILURES
from golf_tools.syntax.literals import UnprintableError
from golf_tools.syntax.printer import to_source
from golf_tools.syntax.trees import apply, walk

ROOT = Path(__file__).parents[3]
VERSION = (3, 11)
BY_NAME = {rewrite.function.__name__: rewrite for rewrite in CATALOGUE}
EXAMPLES = [pytest.param(each, *row, id=each.summary) for each in CATALOGUE for row in each.examples or ()]


def proposals(rewrite, tree, version=VERSION, has_oracle=True):
    """Each text with its tree."""
    facts, found = Facts(tree, version, has_oracle), {}
    facts.random = random.Random(1)
    is_small = len(facts.nodes) < 50
    for _ in range(30 if rewrite.blind and is_small else 1):
        for edit in itertools.islice(rewrite.edits(facts), 100 if rewrite.blind else None):
            with contextlib.suppress(UnprintableError):
                new = apply(tree, edit)
                found[to_source(new, version)] = new
    return found


@pytest.mark.parametrize(("rewrite", "before", "after"), EXAMPLES)
def test_example(rewrite, before, after):
    found = proposals(rewrite, ast.parse(before), has_oracle=not rewrite.safe)
    assert to_source(ast.parse(after), VERSION) in found
    assert all(len(set(walk(tree))) == len(walk(tree)) for tree in found.values()), "a node appears twice"
    if ":=" not in before:
        assert not any(":=" in source for source in proposals(rewrite, ast.parse(before), (3, 7)))


def test_every_rewrite_has_an_example():
    assert [rewrite.summary for rewrite in CATALOGUE if rewrite.examples == []] == []
    assert not any(rewrite.safe for rewrite in CATALOGUE if rewrite.blind)


def test_every_topic_is_in_the_catalogue():
    modules = pkgutil.walk_packages(rewrites.__path__, f"{rewrites.__name__}.")
    names = {module.name.split(".", 2)[2] for module in modules}
    assert {name for name in names if "." in name} == set(TOPICS)


def test_an_exception_in_a_rewrite_is_counted():
    broken = dataclasses.replace(BY_NAME["collect_terms"], function=lambda node, facts: [1 / 0])
    assert not proposals(broken, ast.parse("1+2"))
    assert FAILURES.pop("Collect the terms of a sum: ZeroDivisionError('division by zero')") == 1


def test_an_oracle_replaces_the_guards_of_a_safe_rule():
    tighten = next(each for each in CATALOGUE if each.summary == "Compare integers strictly")
    assert not proposals(tighten, ast.parse("a>=3"), has_oracle=False)
    assert list(proposals(tighten, ast.parse("a>=3"))) == ["a>2"]


def test_an_edit_leaves_the_old_tree_alone():
    facts = Facts(ast.parse("a=input();print(a)"), VERSION)
    before = ast.dump(facts.tree)
    (edit,) = BY_NAME["inline_single_use"].edits(facts)
    assert ast.dump(apply(facts.tree, edit)) != before == ast.dump(facts.tree)


@pytest.mark.parametrize(
    "mutation", [each for each in CATALOGUE if each.blind], ids=lambda each: each.summary
)
def test_each_mutation_makes_other_programs_and_leaves_the_tree_alone(mutation):
    source = (ROOT / "benchmarks/programs/readable.py").read_text()
    tree = ast.parse(source + "index+=memo[1:2]*(0<index<9)*(index+1)")
    before = ast.dump(tree)
    assert len(proposals(mutation, tree).keys() - {to_source(tree, VERSION)}) > 1
    assert ast.dump(tree) == before


@pytest.mark.parametrize("problem", sorted(ROOT.glob("benchmarks/corpus/*/")), ids=lambda path: path.name)
@pytest.mark.slow
def test_tricks_run_on_real_programs_and_leave_their_trees_alone(problem):
    for program in ("reference.py", "solutions/par.py"):
        tree = parse_quietly((problem / program).read_bytes())
        before = ast.dump(tree)
        assert sum(len(proposals(rewrite, tree)) for rewrite in CATALOGUE if not rewrite.safe) > 20
        assert ast.dump(tree) == before
