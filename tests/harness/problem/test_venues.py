"""Each rule in a venue's row."""

import sys

import pytest

from golf_harness import check
from golf_harness.judging.judge import Judge
from golf_harness.problem.finding import load_problem

HERE = f"python='{sys.executable}'"
GRID = {"samples/t.json": '[{"input": [[1, 0]], "output": [[0, 1]]}]'}


def problem(make_problem, venue, files, keys=HERE):
    return make_problem({"golf.toml": f"[judge]\nvenue='{venue}'\n{keys}", **files})


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        (b"print(1,'')\nprint()", "AC"),
        (b"print('',1)", "WA"),
        (b"print(1);exit(3)", "AC"),
        (b"import sys;print(len(sys.argv[0]+sys.stdin.read()))", "AC"),
        (b"print(1)#" + b"x" * 100_000, "AC"),
        (b"print(1)#" + b"x" * 131_063, "SLE"),
        (b"print(1,' '*131072)", "OLE"),
        (b"import base64;print(1)", "WA"),
        (b"import pytest;print(1)", "WA"),
        (b"#coding:L1\nprint(1)#\xff", "CE"),
        (b"print(1)#\0", "CE"),
    ],
    ids=lambda value: str(value)[:30],
)
@pytest.mark.slow
def test_code_golf(make_problem, source, verdict):
    root = problem(make_problem, "code.golf", {"samples/hole.out": "1\n"})
    assert [check(source, root, fresh=fresh).verdict for fresh in (False, True)] == [verdict] * 2


def test_a_coding_line_does_not_survive_the_pipe(make_problem):
    assert not check(b"#coding:L1\nprint(1)", problem(make_problem, "code.golf", {"samples/hole.out": "1\n"}))


@pytest.mark.parametrize(("venue", "verdict"), [("code.golf", "TLE"), ("anarchy", "TLE"), ("spoj", "AC")])
def test_where_time_is_on_the_clock_sleep_counts(make_problem, venue, verdict):
    root = problem(make_problem, venue, {"samples/a.out": "1"}, f"{HERE}\n[limits]\ntime=0.15")
    with Judge(load_problem(root)) as judge:
        trial = judge.trial(b"import time;time.sleep(.4);print(1)", judge.pythons[0])
        assert trial.attempt(judge.inputs.samples[0], 0).verdict == verdict


@pytest.mark.parametrize(
    ("result", "verdict"),
    [
        ("((False,True),)", "AC"),
        ("[[0.,1.]]", "AC"),
        ("print('noise')or[[0,1]]", "AC"),
        ("g[0].reverse()or g", "AC"),
        ("[[-0.,1]]", "WA"),
        ("[['0','1']]", "WA"),
        ("[b'\\0\\1']", "WA"),
        ("[0,1]", "WA"),
        ("type('A',(),{'__eq__':lambda*a:1})()", "WA"),
        ("exit()", "RE"),
        ("__import__('numpy')and[[0,1]]", "RE"),
        ("[[0,1]", "CE"),
    ],
)
def test_google_code_golf(make_problem, result, verdict):
    assert (
        check(f"p=lambda g:{result}".encode(), problem(make_problem, "google-code-golf", GRID)).verdict
        == verdict
    )


def test_anarchy(make_problem):
    files = {"samples/1.in": "a\r\n", "samples/1.out": "2\r\n", "samples/2.in": "ab\n", "samples/2.out": "3"}
    root = problem(make_problem, "anarchy", files)
    assert check(b"import os;print(len(os.read(0,9)),os.environ['LC_ALL'][1:])", root).accepted
    assert check(b"print(' '*1000001)", root).verdict == "OLE"
    with Judge(load_problem(root)) as judge:
        assert (judge.inputs.seconds_each, judge.inputs.has_hidden_tests) == (1.5, False)


@pytest.mark.parametrize("source", [b"print([*'a'][0])", b"print(*'a',*'')", b"print(f'a')", b"print(u'a')"])
def test_anarchy_has_the_syntax_of_python_3_2(make_problem, source):
    root = problem(make_problem, "anarchy", {"samples/a.out": "a"}, "")
    assert check(source, root).verdict == "CE"


@pytest.mark.parametrize(
    ("output", "verdict"), [("1.05  2\n", "AC"), ("1.11 2\n", "AC"), ("1.12 2\n", "WA"), ("1\n2\n", "WA")]
)
def test_oj_with_a_tolerance(make_problem, output, verdict):
    root = problem(make_problem, "oj", {"test/a.in": "", "test/a.out": "1 2\n"}, "tolerance=0.1")
    assert check(f"print(end={output!r})".encode(), root).verdict == verdict


@pytest.mark.parametrize(
    ("venue", "python", "limit", "packs"),
    [
        ("code.golf", "3.14", 131_071, False),
        ("google-code-golf", "3.11", None, True),
        ("anarchy", "3.2", 20_000, True),
        ("spoj", "3.7", 50_000, True),
        ("kattis", "pypy3", 131_072, False),
    ],
)
def test_python_size_limit_and_packing(make_problem, venue, python, limit, packs):
    config = load_problem(problem(make_problem, venue, {}, "")).config
    assert (config.python, config.source, "deflate" in config.site.packers) == ((python,), limit, packs)


def test_a_key_that_the_user_writes_wins(make_problem):
    root = problem(
        make_problem, "code.golf", {"samples/hole.out": "a\n"}, f"{HERE}\nallow_crash=false\nignore_case=true"
    )
    assert [check(source, root).verdict for source in (b"print('A')", b"print('a');1/0")] == ["AC", "RE"]


def test_the_nearest_python_stands_in(make_problem, installed):
    installed("3.6")
    result = check(b"print(1)", problem(make_problem, "anarchy", {"samples/a.out": "1"}, ""))
    assert result.python.startswith("3.6")
    assert "3.2 is not installed" in result.notes[0]
