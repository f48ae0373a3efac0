import ast
import math
import sys

from golf_harness.judging.judge import Judge
from golf_harness.problem.finding import load_problem
from golf_tools.synthesis.equals import equals
from golf_tools.trials.evidence import Evidence

PROGRAM = "a=[*map(int,input().split())]\nprint([a[i]for i in range(len(a)-1,-1,-1)],sorted(a)[1])"


def test_an_expression_is_offered_only_what_had_its_value_on_every_input(make_problem):
    samples = {f"samples/{at}.in": text for at, text in enumerate(["3 1 2", "5 9 7 8", "40 20 60 10"])}
    with (
        Judge(load_problem(make_problem({"reference.py": PROGRAM, **samples}))) as judge,
        Evidence(judge, 60) as evidence,
    ):
        assert evidence.tests
        found = equals(ast.parse(PROGRAM), sys.version_info[:2], evidence.pool, "z", math.inf)
        offers = {(ast.unparse(old)[:12], ast.unparse(new)) for old, new in found}
    assert ("[a[i] for i ", "a[::-1]") in offers
    assert not [new for old, new in offers if old == "sorted(a)[1]"]
