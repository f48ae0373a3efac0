"""One comparison decides, and a format's own rules say what is a test."""

import pytest

from golf_harness import ProblemError, check

PACKAGE = {
    "problem.yaml": "problem_format_version: 2025-09\nname: Double\n",
    "golf.toml": "judge.python = '3'\n",
    "data/secret/1.in": "2\n",
    "data/secret/1.ans": "4\n",
}
DOUBLE = b"print(2*int(input()))"


@pytest.mark.parametrize("extra", [{}, {"cases.py": "def check(*texts):\n    return True\n"}])
def test_the_answer_itself_goes_to_the_validator(make_problem, extra):
    validator = "import sys\nsys.exit(42 if sys.stdin.read().split() == ['4', 'ok'] else 43)"
    root = make_problem(PACKAGE | extra | {"output_validator/v.py": validator})
    assert check(b"print('4 ok')", root)
    assert check(DOUBLE, root).verdict == "WA"


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("{1:2}", "{'1':2}"),
        ("[{'a':{None:0}}]", "[{'a':{'null':0}}]"),
        ("{'true':1}", "{True:1}"),
        ("'\\U0001f600'", "'\\ud83d\\ude00'"),
        ("[1]", "type('',(),{'__repr__':lambda s:'[1]'})()"),
    ],
)
def test_results_that_json_would_confuse_differ(make_problem, right, wrong):
    files = {"reference.py": f"p=lambda n:{right}", "cases.py": "every_case=lambda:[1]"}
    root = make_problem(files | {"golf.toml": "judge.input='call'"})
    assert check(f"p=lambda n:{right}".encode(), root)
    assert check(f"p=lambda n:{wrong}".encode(), root).verdict == "WA"


def test_a_test_may_have_any_name_and_what_is_for_display_is_none(make_problem):
    others = {"data/sample/statement/1.in": "so on", "data/sample/statement/1.ans": "0"}
    root = make_problem(PACKAGE | others | {"data/secret/README.in": "3\n", "data/secret/README.ans": "6\n"})
    assert check(DOUBLE, root)
    assert not check(b"print(4)", root)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"problem.yaml": "languages: [cpp, java]"}, "only cpp, java"),
        ({"problem.yaml": "problem_format_version: 2031-01"}, "format 2031-01"),
        ({"static_validator/v.py": ""}, "static validator"),
        ({"data/secret/2.in": "1", "data/secret/2.out": "2"}, "2.ans"),
    ],
)
def test_a_rule_that_is_not_enforced_refuses_the_package(make_problem, files, cause):
    with pytest.raises(ProblemError, match=cause):
        check(DOUBLE, make_problem(PACKAGE | files))


def test_a_package_limits_files_and_stderr(make_problem):
    writes = b"open('t','w');" + DOUBLE
    assert check(writes, root := make_problem(PACKAGE)).verdict == "RE"
    make_problem({"problem.yaml": "allow_file_writing: true\nlimits: {output: 1}"})
    assert check(writes, root)
    assert check(b"import os;open(2,'w').write('x'*2**21);" + DOUBLE, root).verdict == "OLE"


def test_a_validator_may_be_python_2(make_problem, installed):
    installed("2.7")
    root = make_problem(PACKAGE | {"output_validator/v.py": "#!/usr/bin/python2\nprint 1\nexit(42)"})
    assert check(DOUBLE, root)
