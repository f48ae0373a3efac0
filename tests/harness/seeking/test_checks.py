"""What a check makes of the inputs that golf finds."""

import json
import shutil

import pytest

from golf_harness import ProblemError, check

LARGEST = {
    "reference.py": "input();print(max(map(int,input().split())))",
    "samples/1.in": "3\n4 9 2\n",
    "samples/1.out": "9\n",
    "samples/2.in": "2\n7 1\n",
    "samples/2.out": "7\n",
}
LEGAL = "def legal_input(text):\n n,*a=map(int,text.split())\n return 1<=n==len(a)<=50 and all(1<=x<=100 for x in a)\n"
BY_TEXT = b"input();print(max(input().split()))"
WRONG_AT_ZERO = b"input();print(max(1,*map(int,input().split())))"
VALIDATOR = "import sys\nn,*a=map(int,sys.stdin.read().split())\nassert 1<=n==len(a)<=50 and all(1<=x<=int(sys.argv[1]) for x in a)\nsys.exit(42)"
PACKAGE = {
    name.replace("samples", "data/sample").replace(".out", ".ans"): text for name, text in LARGEST.items()
}
PACKAGE |= {
    "problem.yaml": "",
    "golf.toml": "judge.python='3'",
    "data/testdata.yaml": "input_validator_flags: 100",
}


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """Only the count of work ends a hunt, so a busy machine finds the same."""
    for name in ("SECONDS", "TOTAL_SECONDS", "DOUBT_SECONDS", "SIMPLIFYING_SECONDS"):
        monkeypatch.setattr(f"golf_harness.judging.hunt.{name}", 60)


def test_only_a_legal_input_fails_a_program(make_problem):
    root = make_problem(LARGEST | {"cases.py": LEGAL})
    result = check(BY_TEXT, root, seed=1)
    assert (result.verdict, result.counterexample.input[:2]) == ("WA", b"2\n")
    assert check(WRONG_AT_ZERO, root, seed=1).doubts == ()
    assert check(WRONG_AT_ZERO, root, seed=1)


def test_a_doubt_leaves_the_verdict_and_is_settled_as_it_says(make_problem, golf):
    root = make_problem(LARGEST | {"a.py": BY_TEXT})
    result = check(BY_TEXT, root, seed=1)
    assert result.accepted
    assert result.doubts[0].expected != result.doubts[0].actual
    done = golf(root, "check", "a.py", "--json")
    assert (
        done.returncode,
        {*json.loads(done.stdout)["results"][0]["doubts"][0]} >= {"input", "expected", "actual"},
    ) == (0, True)
    assert "golf run a.py --input " in golf(root, "check", "a.py").stdout
    assert (
        golf(root, "run", "a.py", "--input", result.doubts[0].input.decode().strip(), "--save").returncode
        == 1
    )
    assert golf(root, "check", "a.py").returncode == 1


def test_an_assert_in_the_reference_rules_an_input_out(make_problem):
    reference = "input();a=[*map(int,input().split())];assert min(a)>0;print(max(a))"
    assert check(WRONG_AT_ZERO, make_problem(LARGEST | {"reference.py": reference}), seed=1).doubts == ()


def test_a_reference_that_hangs_only_rules_the_input_out(make_problem):
    reference = "input();m=max(map(int,input().split()))\nwhile m==13:0\nprint(m)"
    assert check(
        LARGEST["reference.py"].encode(),
        make_problem(LARGEST | {"reference.py": reference, "cases.py": LEGAL}),
        seed=1,
    )


def test_a_typed_input_is_kept(make_problem, golf):
    wrong = b"input();m=max(map(int,input().split()));print(m+(hash((m,))%9973==hash((61,))%9973))"
    root = make_problem(LARGEST | {"cases.py": LEGAL, "a.py": wrong})
    assert golf(root, "run", "a.py", "--input", "1\n61").returncode == 1
    result = check(wrong, root, seed=1)
    assert (result.verdict, result.counterexample.input) == ("WA", b"1\n61\n")


@pytest.mark.parametrize("way", ["argv", "call"])
@pytest.mark.slow
def test_every_driver_is_served(make_problem, way):
    reference, wrong, sample, legal = {
        "argv": ("import sys\nfor a in sys.argv[1:]:print(int(a)%7)", "import sys\nfor a in sys.argv[1:]:print(int(a))", {"input": ["3", "5"], "output": "3\n5\n"}, "all(0<int(a)<99 for a in v)"),
        "call": ("p=lambda a:sorted(a)", "p=lambda a:sorted({*a})", {"input": [3, 1, 2], "output": [1, 2, 3]}, "0<len(v)<9"),
    }[way]  # fmt: skip
    files = {
        "golf.toml": f"judge.input='{way}'",
        "samples/a.json": json.dumps([sample]),
        "reference.py": reference,
    }
    root = make_problem(files | {"cases.py": f"legal_input=lambda v:{legal}"})
    assert check(wrong.encode(), root, seed=1).verdict == "WA"
    assert check(reference.encode(), root, seed=1)


@pytest.mark.parametrize(
    "cases",
    [
        "def random_case(r):\n n=r.randint(1,60)\n return f'{r.randint(1,999)}\\n'+' '.join(str(r.randint(1,999))for _ in range(n))",
        "from hypothesis.strategies import*\nn=integers(1,999)\nstrategy=builds(lambda k,a:f'{k}\\n'+' '.join(map(str,a)),n,lists(n,min_size=1,max_size=60))",
    ],
    ids=["random_case", "strategy"],
)
def test_draws_are_bent_toward_joint_extremes(make_problem, monkeypatch, cases):
    monkeypatch.setattr("golf_harness.judging.inputs.ROUND_SIZES", (20,))
    program = "k=int(input());a=[*map(int,input().split())];print(%s)"
    root = make_problem({"reference.py": program % "len(a)*(sum(a)<k)", "cases.py": cases})
    assert check((program % "min(len(a),45)*(sum(a)<k)").encode(), root, seed=1).verdict == "WA"


def test_a_comparison_is_steered_to_its_other_outcome(make_problem):
    files = {
        "reference.py": "a,b=map(int,input().split());print(a*3+b==777777)",
        "samples/1.in": "5 6\n",
        "samples/1.out": "False\n",
    }
    root = make_problem(files | {"cases.py": "legal_input=lambda t:all(0<int(x)<10**6 for x in t.split())"})
    assert check(b"print(False)", root, seed=1).verdict == "WA"


def test_a_generator_bounds_the_doubts(make_problem, monkeypatch):
    monkeypatch.setattr("golf_harness.judging.inputs.ROUND_SIZES", (20,))
    root = make_problem(
        {
            "reference.py": "print(int(input())%100)",
            "cases.py": "def random_case(r):return f'{r.randint(1,99)}\\n'",
        }
    )
    result = check(b"print(input())", root, seed=1)
    assert (result.verdict, result.doubts) == ("AC", ())


@pytest.mark.parametrize(
    ("name", "validator"),
    [
        ("v.py", VALIDATOR),
        ("v.py", "import sys\nprint 'old'\nw=map(int,sys.stdin.read().split())\nsys.exit(42*(0<min(w)<=max(w)<=100 and w[0]==len(w)-1))"),
        ("v/v.c", "#include <stdio.h>\nint main(){int n,x;scanf(\"%d\",&n);if(n<1)return 43;while(n--)if(scanf(\"%d\",&x)<1||x<1||x>100)return 43;return 42;}"),
    ],
    ids=["Python", "Python 2", "C"],
)  # fmt: skip
@pytest.mark.slow
def test_a_packages_input_validator_says_what_is_legal(make_problem, installed, name, validator):
    if "print '" in validator:
        installed("2.7")
    if name.endswith(".c") and not shutil.which("cc"):
        pytest.skip("no C compiler is installed")
    root = make_problem(PACKAGE | {f"input_validators/{name}": validator})
    assert check(BY_TEXT, root, seed=1).verdict == "WA"
    assert check(WRONG_AT_ZERO, root, seed=1)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (LARGEST | {"cases.py": "legal_input=lambda t:'9'not in t"}, r"legal_input\(\) refuses .*1\.in"),
        (LARGEST | {"cases.py": "legal_input=lambda t:nothing"}, "NameError"),
        (LARGEST | {"cases.py": "def legal_input(t):assert t"}, "returns None"),
        (LARGEST | {"cases.py": "def random_case(r):\n while 1:0"}, "does it ever end"),
        (PACKAGE | {"input_validators/v.c": "broken"}, "v.c: .*(does not build|cannot run)"),
        (PACKAGE | {"input_validators/v.py": "exit(43)"}, "v.py: the input validator refuses"),
    ],
)
def test_bad_rules_get_one_message(make_problem, monkeypatch, files, message):
    monkeypatch.setattr("golf_harness.problem.watchdog.STALL_SECONDS", 1 if "while" in str(files) else 30)
    with pytest.raises(ProblemError, match=message):
        check(LARGEST["reference.py"].encode(), make_problem(files))


def test_a_cases_file_with_no_known_name_gets_a_note(make_problem):
    result = check(
        b"print(9)", make_problem({"samples/1.in": "", "samples/1.out": "9", "cases.py": "def gen():0"})
    )
    assert "no name that golf knows" in result.notes[0]


def test_nothing_is_sought_where_every_input_is_known(make_problem):
    result = check(BY_TEXT, make_problem(LARGEST | {"golf.toml": "judge.hidden=false"}))
    assert (result.detail, result.doubts) == ("2 samples", ())


@pytest.mark.slow
def test_harden_keeps_what_kills_the_mutants(make_problem, golf):
    reference = "input();m=max(map(int,input().split()))\nif m>500:m=0\nprint(m-1 if m==77 else m)"
    root = make_problem(LARGEST | {"reference.py": reference, "cases.py": LEGAL})
    report = json.loads(golf(root, "harden", "--json", "--time", 100, "--seed", 1).stdout)
    assert report["killed_before"] < report["killed"] == report["mutants"] - len(report["survivors"])
    assert "if m>500:m=1" in [each["text"] for each in report["survivors"]]
    assert report["untaken"] == [{"line": 2, "condition": "m > 500", "never": True}]
    assert "1 to 100" in " ".join(report["ranges"])
    assert b"77" in b" ".join(path.read_bytes() for path in root.glob(".golf/found/*.in")).split()
    assert "kept inputs" in check(reference.encode(), root).detail
