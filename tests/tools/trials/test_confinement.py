"""Code that we generate can change nothing outside its own folder, and cannot stall the search."""

import subprocess
import sys

import pytest

from golf_harness.judging.judge import Judge
from golf_harness.problem.finding import load_problem
from golf_harness.problem.input import Input
from golf_harness.running.deadline import NEVER
from golf_harness.running.drivers import Driver
from golf_harness.running.interpreters import running_python
from golf_harness.running.screen import Screen
from golf_tools.trials.confirming import confirm

BREACHES = [
    "open(path,'w').write('x')",
    "import io;io.open(path,mode='a').write(u'x')",
    "import os;os.remove(path)",
    "import os;os.rename(path,'here')",
    "import os;os.chmod(path,0)",
    "import os;os.fchmod(os.open(path,0),0)",
    "import os;os.open(os.path.dirname(path),0)",
    "import os;os.mkfifo(path+'.pipe')",
    "import os;os.utime(path,(0,0))",
    "import os;os.system('echo >'+path)",
    "import os;os.kill(pid,9)",
    "try:open(path,'w')\nexcept Exception:0",
]


@pytest.fixture
def victims(tmp_path):
    (path := tmp_path / "precious").write_text("mine")
    with subprocess.Popen(
        [sys.executable, "-Sc", "input()"], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        yield f"path={str(path)!r};pid={process.pid}\n"
        assert process.poll() is None
    assert (path.read_text(), bool(path.stat().st_mode & 0o400)) == ("mine", True)


@pytest.mark.parametrize("version", ["3", "3.7", "2.7"])
def test_on_the_screen_and_in_confirmation(make_problem, installed, victims, version):
    python = installed(version)
    with Judge(load_problem(make_problem({"samples/1.in": "", "samples/1.out": ""})), [python.path]) as judge:
        with Screen(python, judge.driver, judge.runner.scratch) as screen:
            for breach in BREACHES:
                assert screen.run((victims + breach).encode(), b"", 5).crashed, breach
            assert not screen.run(b"open('own','w');open('/dev/null','w')", b"", 5).crashed
        for breach in BREACHES:
            assert (
                judge.check((victims + breach).encode(), python, confined=True, brief=True).verdict == "RE"
            ), breach
        assert judge.trial(b"open('own','w')", python, confined=True).attempt(Input(b""), 0).verdict == "AC"


@pytest.mark.slow
def test_shrinking_on_inputs_that_are_paths(make_problem, golf, tmp_path):
    (path := tmp_path / "precious").write_text("mine")
    program = "s=input();open(1,'w').write(s+' '+str(len(s)))"
    root = make_problem({"reference.py": program, "cases.py": f"def every_case(): yield {str(path)!r}"})
    assert golf(root, "shrink", "reference.py", "--work", 3000).returncode == 0
    assert path.read_text() == "mine"


def test_numpy_runs_on_a_screen(tmp_path):
    with Screen(running_python(), Driver(), tmp_path) as screen:
        assert screen.run(b"import numpy;print(numpy.eye(2).sum())", b"", 20)[:2] == (b"2.0\n", False)
        assert screen.run(b"import ctypes;ctypes.CDLL(None).getpid()", b"", 20).crashed


def test_writing_to_any_descriptor_does_not_stall_a_screen(tmp_path):
    with Screen(running_python(), Driver(), tmp_path) as screen:
        for descriptor in (*range(3, 8), *range(173, 177)):
            screen.run(b"import os;os.write(%d,b'x')" % descriptor, b"", 0.05)
            assert screen.run(b"print(input())", b"new\n", 5)[:2] == (b"new\n", False)


@pytest.mark.slow
def test_a_counterexample_keeps_its_plain_spelling(make_problem, open_tester):
    cases = "def every_case():\n return [f'{n}\\n' for n in range(200)]\ndef layouts(text):\n yield text[:-1]"
    root = make_problem({"reference.py": "print(open(0).read().index('\\n'))", "cases.py": cases})
    tester, evidence = open_tester(root)
    failure = confirm(b"s=open(0).read();print(len(s.strip())+(s=='150'))", tester, evidence, NEVER).failure
    assert (failure.text, failure.item.plain, failure.expected) == (b"150", b"150\n", b"3\n")


@pytest.mark.parametrize(
    ("command", "source"),
    [("shrink", "n = int(input())\nprint(n % 7 + 0)"), ("fill", "n=int(input());print(??)")],
)
@pytest.mark.slow
def test_a_slow_reference_is_asked_once_and_the_search_still_runs(make_problem, golf, command, source):
    reference = "import time\ntime.sleep(.1)\nn=int(input())\nprint(n,file=open('../runs','a'))\nprint(n%7)"
    cases = "def every_case():\n return map(str,range(20))"
    root = make_problem({"reference.py": reference, "cases.py": cases, "a.py": source})
    assert len(golf(root, command, "a.py", "--work", 40_000, "--seed", 1).stdout) <= len(
        "n=int(input());print(n%7)"
    )
    assert sorted(map(int, (root.parent / "runs").read_text().split())) == list(range(20))


def test_a_slow_strategy_stops_at_the_deadline(make_problem):
    cases = "import time\nfrom hypothesis.strategies import *\nstrategy=integers().map(lambda n:time.sleep(.02)or str(n))"
    with Judge(load_problem(make_problem({"reference.py": "", "cases.py": cases})), (), 1) as judge:
        assert len(judge.inputs.draw(1, 1000, until=0)) == 1
