"""Arguments and function calls as inputs."""

import json
import subprocess

import pytest

from golf_harness import check
from golf_harness.errors import ProblemError

CALL = {"golf.toml": "[judge]\ninput='call'\nfunction='f'"}
ARGV = {
    "golf.toml": "[judge]\ninput='argv'",
    "reference.py": "import sys\nfor a in sys.argv[1:]:print(len(a))",
}


def table(*pairs):
    return {"samples/t.json": json.dumps([{"input": given, "output": result} for given, result in pairs])}


def test_the_call_to_blame_is_shown_alone_as_json(make_problem):
    root = make_problem(CALL | table(([1], [1]), ([2, 3], [3, 2]), ([4], [4])))
    example = check(b"f=lambda a:a", root).counterexample
    assert (example.input, example.expected, example.actual, example.earlier) == (
        b"[2,3]",
        b"[3,2]",
        b"[2,3]",
        (),
    )


def test_a_failure_that_depends_on_earlier_calls_says_so(make_problem):
    root = make_problem(CALL | table(("a", "a"), ("b", "b"), ("c", "c")))
    result = check(b"def f(s,m=[]):m+=s;return'x'if'a'in m and s=='c'else s", root)
    assert "depends on earlier calls" in result.detail
    assert (result.counterexample.input, result.counterexample.earlier) == (b"c", (b"a",))


def test_a_program_may_lean_on_earlier_calls(make_problem):
    root = make_problem(CALL | table((0, 1), (0, 2)))
    assert not check(b"f=lambda n:1", root)
    assert check(b"f=lambda n,m=[]:m.append(0)or len(m)", root).detail == "2 samples only"


@pytest.mark.slow
def test_the_time_limit_is_for_each_call(make_problem):
    root = make_problem(
        {"golf.toml": CALL["golf.toml"] + "\n[limits]\ntime=0.2"} | table(*((n, n) for n in range(5)))
    )
    busy = b"from time import process_time as t\ndef f(n):\n e=t()+%s\n while t()<e:0\n return n"
    assert check(busy % b".06", root, seed=1).accepted
    result = check(busy % b"(n==3)", root)
    assert (result.verdict, result.counterexample.input) == ("TLE", b"3")


@pytest.mark.slow
def test_values_that_json_would_change_keep_their_types(make_problem):
    cases = "def every_case():\n yield {1:(2,)},b'x'\n yield {3},''"
    root = make_problem(CALL | {"reference.py": "def f(a,b):return {repr(a),b}", "cases.py": cases})
    assert [check(source, root).verdict for source in (b"f=lambda a,b:{b,str(a)}", b"f=lambda a,b:{b}")] == [
        "AC",
        "WA",
    ]


def test_check_gets_values(make_problem):
    root = make_problem(
        CALL
        | table((6, [2, 3]))
        | {"cases.py": "def check(n, expected, actual): return actual[0] * actual[1] == n"}
    )
    assert [
        check(source, root).verdict for source in (b"f=lambda n:(1,n)", b"f=lambda n:(1,2)", b"f=id")
    ] == ["AC", "WA", "WA"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"samples/t.json": "[{"}, "t.json: it is not JSON"),
        (
            {"samples/t.json": '{"train": [{"input": 1, "Output": 1}]}'},
            'train 1: its answer must be under "output"',
        ),
        ({"samples/t.json": "[[1, 2]]"}, "sample 1: a sample is an object"),
        (
            table((1, 2)) | {"reference.py": "def f(n):return n"},
            "disagrees with the answer to .*t.json, number 1",
        ),
        (
            {"reference.py": "def f(n):return iter([])", "cases.py": "def every_case(): yield 1"},
            "no program can give",
        ),
        ({"reference.py": "f=id", "cases.py": "def every_case(): yield object()"}, "Python literals"),
        ({"samples/1.in": "1", "samples/1.out": "1"}, "samples are in NAME.json"),
    ],
)
def test_bad_samples_and_cases_are_named(make_problem, files, message):
    with pytest.raises(ProblemError, match=message):
        check(b"f=id", make_problem(CALL | files))


@pytest.mark.parametrize("version", ["3", "3.7"])
def test_one_argument_is_blamed_in_a_command_that_can_be_pasted(make_problem, golf, installed, version):
    cases = "def every_case():\n return ['a', '', '-x', 'it\\'s $a\\n\\xe9', 'bb']"
    root = make_problem(
        ARGV
        | {
            "cases.py": cases,
            "solutions/a b.py": "import sys\nfor a in sys.argv[1:]:print(len(a.split('\\n')[0]))",
        }
    )
    report = golf(root, "check", "--python", installed(version).path).stdout
    assert subprocess.check_output(["bash", "-c", report.splitlines()[-1]], cwd=root) == b"7\n"


def test_without_a_reference_the_argument_is_still_named(make_problem):
    root = make_problem({"golf.toml": ARGV["golf.toml"]} | table((["a", "bb", "c"], "1\n2\n1\n")))
    assert [row.argument for row in check(b"print('1\\n'*3)", root).wrong_arguments] == ["bb"]
