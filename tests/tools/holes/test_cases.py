"""Holes that take arguments: lists in any order, the site's generators, and its records."""

import itertools
import json
import os
import random
import shutil

import pytest

from golf_harness import check
from golf_harness.judging.orders import all_neighbours
from golf_harness.problem.answers import Answers
from golf_harness.problem.tables import CaseList

SETTINGS = {"golf.toml": 'judge.input="argv"\njudge.compare="lines"\njudge.hidden=false'}
LOOP = "import sys\nfor a in sys.argv[1:]:"
EXAMPLES = """
import random
def random_examples(seed):
    numbers = random.Random(seed).sample(range(300), 20)
    return [([*map(str, numbers)], "".join(f"{2 * n}\\n" for n in numbers))]
"""


def listing(cases, **more):
    rows = [{"input": given, "output": output} for given, output in cases]
    return SETTINGS | {"samples/list.json": json.dumps({"cases": rows, **more})}


DOUBLES = listing((str(n), str(2 * n)) for n in range(40))


def test_wrong_arguments_are_counted_and_one_is_enough_to_show(make_problem, golf):
    root = make_problem(DOUBLES | {"a.py": LOOP + "print(int(a)*2+(a in('7','21','33')))"})
    report = golf(root, "check", "a.py").stdout
    assert "3 of 40 arguments wrong" in report
    assert ["21", "42", "43"] in [line.split() for line in report.splitlines()]
    result = json.loads(golf(root, "check", "a.py", "--json").stdout)["results"][0]
    assert (result["counterexample"]["input"], result["samples"]["failing"]) == ('["7"]', [8, 22, 34])
    assert (
        json.loads(golf(root, "run", "a.py", "--input", "7", "--input", "8", "--json").stdout)["expected"]
        == "14\n16\n"
    )


@pytest.mark.parametrize(
    ("program", "is_right"),
    [
        (LOOP + "print(int(a)*2)", True),
        ("for n in range(40):print(n*2)", False),
        (LOOP + "\n if a!='29':b=0\n print(int(a)*2+b)", False),
        (LOOP + "print(int(a)*2+(a=='29'==sys.argv[-1]))", False),
        (LOOP + "print(sorted(sys.argv[1:],key=int).index(a)*2)", True),
    ],
)
def test_a_list_comes_whole_in_any_order(make_problem, program, is_right):
    assert bool(check(program.encode(), make_problem(DOUBLES))) == is_right


def test_a_list_that_also_comes_in_halves_cannot_be_counted_on(make_problem):
    root = make_problem(listing(((str(n), str(n)) for n in range(10)), halves=True))
    assert not check((LOOP + "print(sorted(sys.argv[1:]).index(a))").encode(), root)


@pytest.mark.parametrize(("names", "is_right"), [("ac", True), ("bc", True), ("cc", False)])
def test_an_argument_may_have_several_answers(make_problem, names, is_right):
    root = make_problem(listing([("0", ["a", "b"]), ("1", "c")]))
    assert bool(check(f"{LOOP}print({names!r}[int(a)])".encode(), root)) == is_right


def test_a_line_too_many_spoils_only_its_own_argument():
    answers = Answers()
    assert answers.learn([*"abcd"], b"1\n2\n3\n4\n")
    rows = answers.rows([*"abcd"], b"1\n2\nx\n3\n4\n", bytes.__eq__)
    assert [row.is_right for row in rows] == [True, False, True, True]


@pytest.mark.parametrize("count", [5, 8])
def test_each_argument_follows_each_other_in_some_order(count):
    arguments = [*map(str, range(count))]
    orders = list(all_neighbours(CaseList(arguments, [], False), random.Random(1)))
    assert all(sorted(order) == arguments for order in orders)
    assert {pair for order in orders for pair in itertools.pairwise(order)} == {
        *itertools.permutations(arguments, 2)
    }


def test_examples_need_no_reference_and_a_failed_run_is_kept(make_problem, golf):
    files = {
        "golf.toml": 'judge.input="argv"',
        "cases.py": EXAMPLES,
        "a.py": LOOP + "print(int(a)*2+(a=='77'))",
    }
    root = make_problem(files)
    assert "drawn inputs" in check((LOOP + "print(int(a)*2)").encode(), root).detail
    assert "1 of 20 arguments wrong" in golf(root, "check", "a.py", "--seed", 1).stdout
    assert len([*root.glob(".golf/runs/*")]) == 1
    assert all(golf(root, "check", "a.py", "--seed", seed).returncode == 1 for seed in (2, 3))


@pytest.mark.slow
def test_shrink_keeps_what_only_another_order_needs(make_problem, golf):
    cases = [(f"{n}{'AB'[n % 2]}", "AB"[n % 2]) for n in range(60)] + [("7", "-")]
    start = 'import sys\nr="-"\nfor s in sys.argv[1:]:\n for c in s:\n  if"@"<c:r=c\n print(r);r="-"'
    root = make_problem(listing(cases) | {"a.py": start})
    assert golf(root, "shrink", "a.py", "--work", 20_000, "--seed", 1, "-o", "b.py").returncode == 0
    assert golf(root, "run", "b.py", "--input", "7", "--input", "0A").returncode == 0


@pytest.mark.parametrize(
    ("source", "is_right"),
    [(b"s='s=%r;print(end=s%%s)';print(end=s%s)", True), (b"print(1)", False), (b"", False)],
)
def test_a_quines_answer_is_its_source(make_problem, source, is_right):
    assert bool(check(source, make_problem({"golf.toml": 'judge.compare="source"'}))) == is_right


CLONE = {
    "config/data/holes.toml": "[Doubles]\n[Broken]\n['π']\n",
    "config/hole-answers/π.txt": "3.14\n",
    "hole/0hole.go": """package hole
import "github.com/code-golf/code-golf/config"
func answerFunc(id string, f config.HoleAnswerFunc) any { config.AllHoleByID[id].AnswerFunc = f; return nil }
""",
    "hole/doubles.go": """package hole
import ("fmt"; "math/rand/v2"; "github.com/code-golf/code-golf/config")
var _ = answerFunc("doubles", func() []config.HoleAnswer {
	n := rand.IntN(1000)
	return []config.HoleAnswer{{Args: []string{fmt.Sprint(n)}, Answer: fmt.Sprint(2 * n)}}
})
""",
    "hole/broken.go": 'package hole\nimport _ "example.com/absent"\nvar _ = answerFunc("broken", nil)',
}


def test_without_go_the_other_holes_are_pulled_and_one_line_says_so(make_problem, golf, tmp_path):
    (home := tmp_path / "holes").mkdir()
    environment = os.environ | {"PATH": "", "XDG_CACHE_HOME": str(tmp_path)}
    done = golf(home, "pull", "--from", make_problem(CLONE), "pi", "doubles", env=environment)
    assert (done.returncode, done.stderr.count("\n"), "install Go" in done.stderr) == (0, 1, True)
    assert "3.14" in golf(home, "show", "pi").stdout


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("go"), reason="Go is not installed")
def test_a_generator_is_built_and_gives_fresh_cases(make_problem, golf, tmp_path):
    (home := tmp_path / "holes").mkdir()
    assert "2 judge as the site" in golf(home, "pull", "--from", make_problem(CLONE)).stdout
    assert "drawn inputs" in check((LOOP + "print(int(a)*2)").encode(), home / "doubles").detail
    assert not check((LOOP + "print(int(a)*2%1500)").encode(), home / "doubles")
