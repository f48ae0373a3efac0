import ast
import contextlib
import io
import json
import random

import pytest

from golf_harness import check
from golf_tools.analysis.facts import Facts
from golf_tools.rewrites.text.dictionary import text_by_dictionary
from golf_tools.sources.chains import Chains
from golf_tools.sources.cuts import Cuts
from golf_tools.sources.donors import Donors
from golf_tools.sources.learnt import Learnt
from golf_tools.sources.mutations import Mutations
from golf_tools.sources.near_misses import NearMisses
from golf_tools.sources.registry import SOURCES
from golf_tools.sources.single_edits import SingleEdits
from golf_tools.sources.values import Values
from golf_tools.syntax.printer import to_source
from golf_tools.syntax.trees import apply


@pytest.mark.filterwarnings("ignore:.*invalid escape")
def test_every_dictionary_form_gives_the_text_back():
    rng = random.Random(1)
    words = ["the miller ", "100% ", "{sic} ", "caf\xe9 ", "it's\n", '"so"\\', "grain and "]
    for _ in range(5):
        text = "".join(rng.choices(words, k=40))
        facts = Facts(ast.parse(f"print({text!r})"), (3, 11), True)
        (node,) = facts.of_type(ast.Constant)
        forms = [each if isinstance(each, dict) else {node: each} for each in text_by_dictionary(node, facts)]
        sources = [to_source(apply(facts.tree, edit), (3, 11)) for edit in forms]
        assert min(map(len, sources)) < len(text)
        for source in sources:
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(source, {})
            assert output.getvalue() == f"{text}\n"


@pytest.fixture
def calls(make_problem):
    """A problem whose answers are those of a program, on some lists of digits."""

    def make(program):
        exec(program, names := {})
        rng = random.Random(1)
        lists = [rng.choices([0, 0, 0, *range(10)], k=rng.randint(4, 8)) for _ in range(40)]
        rows = [{"input": each, "output": names["p"](each)} for each in lists]
        settings = 'judge.input="call"\njudge.function="p"\njudge.hidden=false'
        return make_problem({"golf.toml": settings, "samples/a.json": json.dumps(rows)})

    return make


def test_each_source_has_a_name_of_its_own():
    assert len({source.name for source in SOURCES}) == len(SOURCES)


def test_random_changes_borrow_from_a_donor(calls, offers):
    program = "p=lambda a:a[0]+a[1]"
    assert any(
        "divmod" in text for text in offers(Mutations, calls(program), program, donors=["x=divmod(a,b)"])
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("max([r,r][0])", "max([r,r])[0]"),
        ("r[0]*(r[1]+2)", "r[0]*r[1]+2"),
        ("[r[(k:=c)>0]for c in r]", "[k:=r[c>0]for c in r]"),
        ("[(k:=c)+c*c for c in r]", "[c+(k:=c*c)for c in r]"),
    ],
)
def test_random_changes_move_operations_and_assignments(calls, offers, before, after):
    program = f"p=lambda r:{before}"
    assert f"p=lambda r:{after}" in offers(Mutations, calls(program), program)


@pytest.mark.parametrize(
    ("source", "before", "after"),
    [
        (Cuts, "p=lambda r:max(r[0],-1)", "p=lambda r:r[0]"),
        (Cuts, "def p(r):n=len(r);s=[0]*sum([n,0]);s[:]=r;return s", "def p(r):n=len(r);s=r;s[:]=r;return s"),
        (Chains, "p=lambda r:[c for c in r if not c<3]", "p=lambda r:[c for c in r if c>2]"),
        (SingleEdits, "exec('p=lambda r:max([c for c in r])')", "exec('p=lambda r:max(c for c in r)')"),
        (NearMisses, "p=lambda r:[(c+1)*2>7for c in r]", "p=lambda r:[c*2>5for c in r]"),
        (Values, "p=lambda r:r[len(r)-1]", "p=lambda r:r[-1]"),
        (Values, "p=lambda r:5+sum(r[::1])", "p=lambda r:sum(r,5)"),
        (Values, "p=lambda r:[[*r][0:c]for c in r]", "p=lambda r:[r[:c]for c in r]"),
        (Values, "p=lambda r:[(c*8+1)//2%3for c in r]", "p=lambda r:[c%3for c in r]"),
        (Values, "p=lambda r:[7for c in r if r.count(c)>1!=c>0]", "if c>1<r.count(c)]"),
    ],
)
def test_a_source_offers_the_step(calls, offers, source, before, after):
    goal = len(before) - 1 if source is Values and not after.startswith("p") else len(after)
    root = calls(before)
    assert any(len(text) <= goal for text in offers(source, root, before, passing=True))


@pytest.mark.parametrize(
    ("source", "most"),
    [
        ("print([0,3,6,2,5,1,4][n%7])", "print(n*3%7)"),
        ("print('ab'[n==0 or n==4 or n==8 or n==12])", "print('ab'[n%4<1])"),
        ("if n%3!=0:print(n)", "if n%3:print(n)"),
    ],
)
def test_values_shorten_tables_and_conditions(source, most, make_problem, offers):
    start = "n=int(input())\n"
    root = make_problem({"reference.py": start + source} | {f"samples/{n}.in": f"{n}\n" for n in range(15)})
    assert any(len(text) <= len(start + most) for text in offers(Values, root, start + source, passing=True))


def test_what_was_learnt_is_offered_whatever_else_the_file_holds(calls, offers):
    program = "p=lambda r:sorted(r)[1-1]"
    learnt = (("A(", "broken"), ("A", "-A"), ("sorted(A)[B-B]", "min(A)"))
    assert "p=lambda r:min(r)" in offers(Learnt, calls(program), program, learnt=learnt)


@pytest.mark.slow
def test_dead_statements_go_and_ties_are_right(golf, make_problem):
    start = "a=input()\nb=input()\nprint(a==b)\nc=[a,b]\nc.sort()\nc.pop()\n"
    cases = "def every_case():\n    return ['1\\n1\\n', '1\\n2\\n', '2\\n1\\n']"
    root = make_problem({"reference.py": start, "cases.py": cases})
    done = golf(root, "shrink", "reference.py", "--work", 20_000, "--seed", 1, "--ties", 2)
    assert "sort" not in done.stdout and "pop" not in done.stdout
    for tie in done.stderr.split("As short:\n    ")[1:]:
        source = tie.splitlines()[0].encode()
        assert len(source) == len(done.stdout) and check(source, root)


def test_a_similar_program_lends_each_difference_and_an_unlike_one_none(offers, make_problem):
    root = make_problem({"samples/1.out": "6 4\n"})
    donors = ["a=3\nprint(a*2,-~a)", "exec('x=6;y=4;'+'print(x,y)')"]
    assert set(offers(Donors, root, "a=3\nprint(a+a+0,a+1)", donors=donors)) >= {
        "a=3\nprint(a*2,-~a)",
        "a=3\nprint(a+a)",
    }
    assert not [*offers(Donors, root, "a=3\nprint(a+a+0,a+1)", donors=donors[1:])]
