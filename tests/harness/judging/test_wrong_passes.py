"""Wrong programs that a check could easily let through."""

import shutil

import pytest

from golf_harness import check

NO_NEWLINE = "def layouts(text):\n yield text.rstrip()\n"
INTEGERS = "from hypothesis.strategies import *\nstrategy=integers(0,10**9).map(str)"


@pytest.mark.parametrize("join", ["", "join=''.join\n"], ids=["whole inputs", "joined"])
@pytest.mark.slow
def test_every_case_meets_every_layout(make_problem, join):
    cases = f"{join}def every_case():\n return [f'{{n}}\\n' for n in range(700, 760)]\n{NO_NEWLINE}"
    root = make_problem({"reference.py": "for l in open(0):print(int(l)==733)", "cases.py": cases})
    result = check(b"for l in open(0):print(l=='733\\n')", root, seed=1)
    assert (result.verdict, result.counterexample.input) == ("WA", b"733")


def test_every_sample_meets_every_layout(make_problem):
    files = {f"samples/{n}.in": f"{n}\n" for n in range(9)}
    root = make_problem({**files, "reference.py": "print(int(input())==8)", "cases.py": NO_NEWLINE})
    assert check(b"print('8\\n'in open(0))", root).verdict == "WA"


@pytest.mark.parametrize(
    "source",
    [
        b"print(*{*input()},sep='')",
        b"exec('print(*\\x7b*input()},sep=str())')",
        b"print(*dict.fromkeys(input()).keys()-[],sep='')",
    ],
)
@pytest.mark.slow
def test_luck_on_the_last_case_fails(make_problem, source):
    cases = "def every_case():\n return ['a' * n for n in range(1, 40)] + ['ab']"
    root = make_problem({"reference.py": "print(*sorted(set(input())),sep='')", "cases.py": cases})
    assert [check(source, root, seed=seed).verdict for seed in range(2)] == ["WA", "WA"]


def test_a_pass_says_how_much_was_repeated(make_problem, monkeypatch):
    monkeypatch.setattr("golf_harness.judging.stages.REPEATING_SECONDS", 0)
    root = make_problem({"samples/1.in": "a", "samples/1.out": "a"})
    assert "0 of 1 inputs repeated" in check(b"print(*{input()})", root).detail


@pytest.mark.parametrize(
    ("files", "source", "blamed"),
    [
        ({"reference.py": "n=int(input());print(0 if n==777123 else n)"}, "print(input())", b"777123"),
        (
            {"reference.py": "from k import K\nn=int(input());print(n*(n!=K))", "k.py": "K=5*10**8+7"},
            "print(input())",
            b"500000007",
        ),
        ({"reference.py": "print(input())"}, "n=int(input());print(n+(n==424242))", b"424242"),
        (
            {
                "reference.py": "s=input();print(s=='xyzzy')",
                "cases.py": "from hypothesis.strategies import *\nstrategy=text('xyzw',min_size=1)",
            },
            "print(False)",
            b"xyzzy",
        ),
    ],
    ids=["the reference's", "a neighbour's", "the candidate's", "a string"],
)
@pytest.mark.slow
def test_constants_are_drawn_wherever_the_folder_lies(make_problem, monkeypatch, files, source, blamed):
    monkeypatch.setattr("golf_harness.judging.inputs.ROUND_SIZES", (5,))
    root = make_problem({f"tests/p/{name}": text for name, text in ({"cases.py": INTEGERS} | files).items()})
    for seed in range(3):
        shutil.rmtree(root / "tests/p/.golf", ignore_errors=True)
        assert check(source.encode(), root / "tests/p", seed=seed).counterexample.input == blamed


def test_constants_stay_within_the_strategy(make_problem, monkeypatch):
    monkeypatch.setattr("golf_harness.judging.inputs.ROUND_SIZES", (5,))
    cases = "from hypothesis.strategies import *\nstrategy=tuples(integers(20,99),floats(1,2),text('ab',min_size=3),binary(max_size=2))"
    reference = "n,x,s,b=eval(input());assert 19<n<100 and 1<=x<=2 and s[2:] and not s.strip('ab') and not b[2:]\nk=100,1.5,7.5,'a','abc',b'xyz'"
    root = make_problem({"cases.py": cases + ".map(repr)", "reference.py": reference})
    assert check(b"", root, seed=1).accepted


SLOW = "import time\ntime.sleep(.06)\n"


@pytest.mark.parametrize(
    ("reference", "edit"),
    [
        ("print(1)", {"reference.py": SLOW + "print(2)"}),
        ("from k import K\nprint(K)", {"k.py": "K=2"}),
        ("print(open('data').read())", {"data": "2"}),
        ("try:print(open('new').read())\nexcept OSError:print(1)", {"new": "2"}),
        ("try:from new import K\nexcept ImportError:K=1\nprint(K)", {"new.py": "K=2"}),
        ("import os\nprint(len(os.listdir('words')))", {"words/b": ""}),
    ],
)
@pytest.mark.slow
def test_no_answer_outlives_what_it_depends_on(make_problem, reference, edit):
    files = {"samples/1.in": "", "k.py": "K=1", "data": "1", "words/a": "", "reference.py": SLOW + reference}
    root = make_problem(files)
    assert all(check(b"print(1)", root) for _ in range(2))
    assert not check(b"print(1)", make_problem(edit))


def test_an_answer_from_another_process_is_not_kept(make_problem):
    root = make_problem(
        {"samples/1.in": "", "data": "1", "reference.py": SLOW + "import os\nos.system('cat data')"}
    )
    assert check(b"print(1)", root)
    assert not check(b"print(1)", make_problem({"data": "2"}))
