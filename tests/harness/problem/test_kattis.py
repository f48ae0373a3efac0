"""Kattis packages, in both versions of the format."""

import shutil

import pytest

from golf_harness import check
from golf_harness.errors import ProblemError
from golf_harness.problem.finding import load_problem

NEW = "problem_format_version: 2025-09\n"
TEST = {"data/secret/g/1.in": "", "data/secret/g/1.ans": "Yes 100\n"}
PYTHON_VALIDATOR = "import sys\nopen(sys.argv[3]+'judgemessage.txt','w').write('too low')\nexit(43-(int(input())>int(sys.argv[4])))"
C_VALIDATOR = '#include <cstdio>\nint main(){int n=0;scanf("%d",&n);return 43-(n>{{least}});}'


@pytest.mark.parametrize(
    ("files", "right", "wrong"),
    [
        ({"problem.yaml": ""}, "yes\n100", "Yes 100.0"),
        ({"problem.yaml": "validator_flags: case_sensitive"}, "Yes  100", "yes 100"),
        ({"problem.yaml": "validator_flags: space_change_sensitive"}, "yes 100", "Yes  100"),
        (
            {"problem.yaml": "", "data/testdata.yaml": "output_validator_flags: float_absolute_tolerance .5"},
            "Yes 100.5",
            "Yes 101",
        ),
        (
            {
                "problem.yaml": NEW,
                "data/secret/g/test_group.yaml": "output_validator_args: [float_relative_tolerance, 0.1]",
            },
            "Yes 109",
            "Yes 1_00",
        ),
        (
            {
                "problem.yaml": NEW,
                "data/secret/test_group.yaml": "output_validator_args: [float_tolerance, 9]",
                "data/secret/g/1.yaml": "output_validator_args: []",
            },
            "Yes 100",
            "Yes 101",
        ),
        (
            {"problem.yaml": "validator_flags: float_tolerance 9", "golf.toml": "judge.tolerance=0"},
            "Yes 1e2",
            "Yes 101",
        ),
        (
            {
                "problem.yaml": "validation: custom\nvalidator_flags: '5'",
                "output_validators/v.py": PYTHON_VALIDATOR,
            },
            "6",
            "5",
        ),
        ({"problem.yaml": "", "output_validators/unused.py": "exit(42)"}, "Yes 100", "6"),
    ],
)
def test_flags_and_validators(make_problem, files, right, wrong):
    root = make_problem(TEST | files)
    assert [check(f"print({text!r})".encode(), root).verdict for text in (right, wrong)] == ["AC", "WA"]


def test_each_group_has_its_own_flags_even_for_one_input(make_problem):
    loose = {
        "data/sample/1.in": "",
        "data/sample/1.ans": "Yes 100",
        "data/sample/testdata.yaml": "output_validator_flags: float_tolerance 9",
    }
    result = check(b"print('Yes 101')", make_problem({"problem.yaml": "", **TEST, **loose}))
    assert "secret" in result.counterexample.origin


@pytest.mark.skipif(not shutil.which("c++"), reason="there is no C++ compiler")
def test_a_validator_in_c_plus_plus(make_problem):
    root = make_problem(
        {**TEST, "problem.yaml": NEW + "constants: {least: 5}", "output_validator/v.cc": C_VALIDATOR}
    )
    assert [check(source, root).verdict for source in (b"print(6)", b"print(5)")] == ["AC", "WA"]


def test_a_validators_message_is_shown(make_problem):
    files = {
        "problem.yaml": "validation: custom\nvalidator_flags: '5'",
        "output_validators/v/v.py": PYTHON_VALIDATOR,
    }
    assert "The validator says: too low" in check(b"print(1)", make_problem(TEST | files)).notes


def test_limits(make_problem):
    config = load_problem(
        make_problem({"problem.yaml": NEW + "limits: {time_limit: 2, memory: 99, output: 1, code: 2}"})
    ).config
    assert (config.time, config.memory, config.output, config.source) == (2, 99, 1, 2048)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"problem.yaml": NEW + "type: [scoring, multi-pass]"}, "cannot judge multi-pass"),
        ({"problem.yaml": NEW + "type: interactive"}, "cannot judge interactive"),
        ({"problem.yaml": NEW, "data/secret/g/1.files/a": ""}, "come with files"),
        ({"problem.yaml": NEW, "include/python3/main.py": ""}, "add files"),
        ({"problem.yaml": "validator_flags: float_tolerence 1"}, "no flag 'float_tolerence'"),
        ({"problem.yaml": "validation: custom"}, "holds nothing"),
        ({"problem.yaml": "validation: custom", "output_validators/v.py": ""}, "status 0, not 42 or 43"),
        ({"problem.yaml": "name: [a"}, "problem.yaml: while parsing"),
        ({"problem.yaml": "limits: {memory: much}"}, "limits.memory must be"),
    ],
)
def test_what_cannot_be_judged_gets_no_verdict(make_problem, files, message):
    with pytest.raises(ProblemError, match=message):
        check(b"print('Yes 100')", make_problem(TEST | files))


def test_a_saved_counterexample_keeps_the_flags_of_its_group(make_problem):
    loose = {"data/secret/g/testdata.yaml": "output_validator_flags: float_tolerance 0.1"}
    root = make_problem({"problem.yaml": "", **TEST, **loose})
    assert check(b"print('Yes 5')", root).counterexample.saved_as
    assert check(b"print('Yes 101')", root)
