"""A program passes only if the site's own Python and machine would take it."""

import sys
from dataclasses import replace

import psutil
import pytest

from golf_harness import ProblemError, check
from golf_harness.judging.judge import Judge
from golf_harness.problem.finding import load_problem
from golf_harness.running.interpreters import running_python
from golf_harness.running.runner import Runner
from golf_harness.running.runs import Delivery, Limits

OLD = replace(running_python(), stands_in_for=(3, 2))
PYPY = replace(running_python(), stands_in_for=(3, 9), stands_in_for_pypy=True)
NEW = replace(running_python(), stands_in_for=(3, 14))


def site(venue, answer="1 2\n"):
    files = {"samples/1.out": answer} | ({} if venue == "code.golf" else {"samples/1.in": "2 1\n"})
    return files | {"golf.toml": f"judge.venue = '{venue}'\njudge.python = '3'\n"}


@pytest.mark.parametrize(
    ("venue", "python", "right", "wrong"),
    [
        ("anarchy", OLD, "print(1,2if 1 else 0)", "print(1,2if 1else 0)"),
        ("anarchy", OLD, "from math import*;print(1,ceil(2))", "from math import*;print(1,gcd(2,4))"),
        ("anarchy", OLD, "print(*sorted({1:0,2:0}))", "print(*{1:0,2:0})"),
        ("anarchy", OLD, "print(end='1 2\\0')", "import sys;'\\xe9'.encode(sys.stdout.encoding);print(1,2)"),
        ("anarchy", OLD, "input();print(1,2)", "open(0).seek(0);print(1,2)"),
        ("kattis", PYPY, "print(*sorted({2,1}|{1}))", "s={2}|{1};print(*s)"),
        ("kattis", PYPY, "print(len({1}),2)", "print(1,3 .bit_count())"),
        ("code.golf", running_python(), "def f():'1 2'\nprint(f.__doc__)", "print(1,1+('a'in str.__doc__))"),
        ("code.golf", running_python(), "open(1,'w').write('1 2')", "open('/dev/stdout','w').write('1 2')"),
        ("code.golf", running_python(), "import os;print(1,2)", "import os;os.mkdir('a');print(1,2)"),
        ("code.golf", running_python(), "import array;print(1,2)", "import ctypes;print(1,2)"),
        ("code.golf", NEW, "x:int=1;print(x,2)", "def f(x:print(1,2)):0"),
    ],
)
@pytest.mark.slow
def test_only_what_both_accept_passes(make_problem, venue, python, right, wrong):
    with Judge(load_problem(make_problem(site(venue)))) as judge:
        result = judge.check(right.encode(), python)
        assert result, result
        assert ("stand-in" in result.detail) == bool(python.stands_in_for)
        assert not judge.check(wrong.encode(), python)


def test_the_caveat_says_how_to_get_the_python():
    assert "conda-forge pypy3.9" in PYPY.caveat
    assert "conda-forge python=3.14" in NEW.caveat
    assert "conda" not in OLD.caveat


def test_a_package_is_judged_on_pypy(make_problem, installed):
    pypy = installed("pypy3")
    root = make_problem({"problem.yaml": "name: a", "data/secret/1.in": "2 1", "data/secret/1.ans": "1 2"})
    assert check(b"print(*sorted({2,1}))", root, python=pypy.path).python.startswith("PyPy")
    assert check(b"print(*{1,2})", root, python=pypy.path)
    assert not check(b"print(*{2,1})", root, python=pypy.path)
    assert not check(b"open('a','w');print(1,2)", root, python=pypy.path)


def test_sleep_counts_where_every_process_is_called_running(make_problem, monkeypatch):
    monkeypatch.setattr(psutil.Process, "status", lambda self: psutil.STATUS_RUNNING)
    files = site("code.golf")
    files["golf.toml"] += "limits.time = 0.2"
    assert check(b"import time;time.sleep(1.5);print(1,2)", make_problem(files)).verdict == "TLE"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other limits")
def test_what_the_machine_cannot_start_is_no_verdict():
    runner = Runner()
    with pytest.raises(ProblemError, match="this machine"):
        runner.run(running_python(), b"0", Delivery(b"", ("x" * 200_000,)), Limits(5, 1024), None)
    runner.close()
