import json
import subprocess
import sys

import pytest

from golf_harness import ProblemError
from golf_harness.running.interpreters import find_python
from golf_tools.fill.template import Template
from golf_tools.syntax.precedence import Binding

CASES = "def every_case():\n    return [f'{n}\\n' for n in range(1, 41)]"
READ = "n=int(input())\n"


@pytest.fixture
def fill(make_problem, golf):
    def run(reference, program, *options, **files):
        folder = make_problem({"cases.py": CASES, "reference.py": reference, "holes.py": program} | files)
        return golf(folder, "fill", "holes.py", "--seed=1", *(options or ["--work=400000"]))

    return run


@pytest.mark.parametrize(
    ("program", "planted"),
    [
        ("print('YNEOS'[{}::2])", ["n%7>3"]),
        ("print(chr(65+{}),{}) # why??", ["n*3%7", "n>9"]),
        ("for i in range(n):\n if {}:print(i)", ["i&n"]),
        ("print(sum({}for i in range(n)))", ["i%3"]),
        ("c=0\nwhile {}:n//=2;c+=1\nprint(c)", ["n>2"]),
        ("s='x'*n;del n;print({})", ["len(s)%7"]),
    ],
)
@pytest.mark.slow
def test_fills_holes_with_something_as_short(fill, program, planted):
    reference = READ + program.format(*planted)
    done = fill(reference, READ + program.format(*["??"] * len(planted)))
    assert done.returncode == 0, done.stderr
    assert len(done.stdout) <= len(reference)
    assert "accepted on all 40 cases" in done.stderr
    for text in ("1", "10", "39"):
        outputs = {
            subprocess.check_output([sys.executable, "-Sc", source], input=text, text=True)
            for source in (reference, done.stdout)
        }
        assert len(outputs) == 1


@pytest.mark.slow
def test_one_rare_case_refutes_the_easy_answer(fill):
    cases = "MAX_CASES=500\njoin=''.join\ndef every_case():\n    return [f'{n}\\n' for n in range(1000)]"
    program = "for n in map(int,open(0)):print(%s)"
    done = fill(program % "n==777", program % "??", **{"cases.py": cases})
    assert done.stdout in (program % "n==777", program % "777==n")


@pytest.mark.slow
def test_nothing_found_says_how_far_it_came_and_writes_nothing(fill, tmp_path):
    too_many_for_a_table = {"cases.py": "def every_case():\n    return [f'{n}\\n' for n in range(500)]"}
    done = fill(
        READ + "print(pow(7,n*n+5,1000003))",
        READ + "print(??)",
        "--work=15000",
        "-o",
        "out.py",
        **too_many_for_a_table,
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "Nothing found" in done.stderr
    assert "xhausted" in done.stderr
    assert not (tmp_path / "problem" / "out.py").exists()


@pytest.mark.slow
def test_says_when_the_variables_cannot_decide(fill):
    done = fill("print(input())", "print(??)", "--work=12000")
    assert done.returncode == 1
    assert "no variable there holds a number" in done.stderr


@pytest.mark.parametrize(
    ("program", "planted"), [("print({})", ["s[::-1]"]), ("print({},{})", ["s[0]", "s*2"])]
)
@pytest.mark.slow
def test_a_hole_takes_any_value(fill, program, planted):
    read = "s=str(int(input())**5+99)\n"
    done = fill(read + program.format(*planted), read + program.format("??", "??"))
    assert 0 < len(done.stdout) <= len(read + program.format(*planted))


@pytest.mark.parametrize(
    ("program", "text", "result"),
    [
        ("print('ab'[(n%7 in (4,5,6))])", "n%7 in(4, 5, 6)", "print('ab'[n%7>3])"),
        ("s=str(n);print(s[len(s)-1])", "s[len(s)-1]", "s=str(n);print(s[-1])"),
        pytest.param(
            "print(n-n//3*3,2*(n-n//3*3))", "n-n//3*3", "print(n%3,n%3*2)##", marks=pytest.mark.slow
        ),
    ],
)
@pytest.mark.slow
def test_replace_shortens_an_expression_of_a_program_that_works(fill, program, text, result):
    done = fill(READ + program, READ + program, "--replace", text, "--work=200000")
    assert 0 < len(done.stdout) <= len(READ + result), done.stderr


@pytest.mark.parametrize(
    ("program", "text", "status", "message"),
    [
        ("print(n*2+1)", "n*3", 2, "is not in it"),
        ("print(n*2+1)", "2+1", 2, "not a whole expression"),
        ("print(n*2+2)", "n*2", 2, "needs a program that works"),
        ("print(n*2+1)", "n*2", 1, "Nothing shorter"),
    ],
)
@pytest.mark.slow
def test_replace_says_why_it_gives_nothing(fill, program, text, status, message):
    done = fill(READ + "print(n*2+1)", READ + program, "--replace", text, "--work=15000")
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


@pytest.mark.slow
def test_python_2_divides_with_one_slash(fill, tmp_path):
    try:
        find_python("2.7", tmp_path)
    except ProblemError:
        pytest.skip("Python 2.7 is not installed")
    done = fill(READ + "print(n//3)", "n=input();print??", **{"golf.toml": '[judge]\npython="2.7"'})
    assert done.stdout == "n=input();print n/3"


@pytest.mark.parametrize(
    ("program", "options", "message"),
    [
        ("print('??')#??", [], "no ?? to fill"),
        ("print(n??)", [], "holes.py:1:8"),
        ("??=1", [], "does not compile"),
        ("print(??)", ["--time=0"], "--time"),
        ("print(??)", ["-o", "absent/out.py"], "cannot write"),
    ],
)
def test_bad_calls_exit_2(fill, program, options, message):
    done = fill("print(1)", program, *options)
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    ("source", "floor"),
    [
        (b"f(??,1)", Binding.ANY),
        (b"a*=??", Binding.ANY),
        (b"a+??", Binding.SUM),
        (b"a-??", Binding.PRODUCT),
        (b"a*-??", Binding.UNARY),
        (b"??%3", Binding.PRODUCT),
        (b"(??\n**2)", Binding.ATOM),
        (b"1<??", Binding.BIT_OR),
        (b"??in a", Binding.BIT_OR),
    ],
)
def test_the_neighbours_decide_what_needs_brackets(source, floor):
    assert Template(source, "a.py").holes[0].place.floor == floor


def test_only_the_holes_change():
    template = Template(b"#coding:l1\r\nx='\xe9\\'??'if??else'''\n??'''#??\r\n", "a.py")
    assert template.with_texts(["a<b"]) == b"#coding:l1\r\nx='\xe9\\'??'if a<b else'''\n??'''#??\r\n"
    assert b"'if~a%3else'" in template.with_texts(["~a%3"])


@pytest.mark.slow
def test_a_timed_run_is_repeated_by_its_seed_and_work(fill):
    arguments = READ + "print(n*n%37//3^n%5)", READ + "print(??)", "--json"
    timed = json.loads(fill(*arguments, "--time=2").stdout)
    again = json.loads(fill(*arguments, f"--work={timed['work']}", "--workers=1").stdout)
    assert again["source"] == timed["source"]


@pytest.mark.slow
def test_a_short_literal_is_found_where_no_value_can_be_learnt(fill):
    program = READ + "f=lambda g:g and[sum(g[:{}])]+f(g[7:])\nprint(sum(f([*range(n*3)])))"
    assert fill(program.format(17), program.format("??")).stdout == program.format(17)
