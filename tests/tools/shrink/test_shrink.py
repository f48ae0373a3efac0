import ast
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from golf_harness.judging.judge import Judge
from golf_harness.problem.finding import load_problem
from golf_harness.running.drivers import Driver
from golf_harness.running.interpreters import running_python
from golf_tools.shrink.branches import find_branches
from golf_tools.shrink.effects import outside_effect
from golf_tools.shrink.protection import protect
from golf_tools.trials.evidence import Evidence
from golf_tools.trials.screen import Screen

VERSION = sys.version_info[:2]
JOIN = "def join(cases):\n    return f'{len(cases)}\\n' + ''.join(cases)\n"
EVERY = "def every_case():\n    return (f'{n}\\n' for n in range(40))\n" + JOIN
DRAWN = "from hypothesis import strategies as st\nstrategy = st.integers(0, 300).map('{}\\n'.format)\n" + JOIN
PARITY = """
count = int(input())
for index in range(count):
    number = int(input())
    if number % 2 == 0:
        print("even")
    else:
        print("odd")
"""
RARE = """
for index in range(int(input())):
    number = int(input())
    square = number * number
    if number * 7 % 301 == 5 * 7:
        print("rare")
    elif square > 10**10:
        print("huge")
    else:
        print(number % 2)
"""
FIBONACCI = """
memo = {}
def fibonacci(n):
    if n < 2:
        return n
    if n not in memo:
        memo[n] = fibonacci(n - 1) + fibonacci(n - 2)
    return memo[n]
for index in range(int(input())):
    print(fibonacci(int(input())))
"""


def output_of(source, text):
    command = [sys.executable, "-c", source]
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=20).stdout.split()


def shrink(golf, folder, seconds):
    done = golf(folder, "shrink", "reference.py", "--time", seconds, "--seed", 1, "--no-expressions")
    assert done.returncode == 0, done.stderr
    assert "(0 proposals" not in done.stderr or "only samples" in done.stderr
    return done


def test_result_beats_minify_and_its_steps_add_up(make_problem, golf):
    folder = make_problem({"reference.py": PARITY, "cases.py": EVERY})
    done = shrink(golf, folder, 1)
    assert len(done.stdout) < len(golf(folder, "minify", "reference.py").stdout)
    text = "40\n" + "".join(f"{n}\n" for n in range(40))
    assert output_of(done.stdout, text) == output_of(PARITY, text)
    assert "all 40 cases" in done.stderr
    changes = [int(line.split()[0]) for line in done.stderr.splitlines() if line.strip()[0] in "+-"]
    assert len(PARITY) + sum(changes) == len(done.stdout)


@pytest.mark.slow
def test_a_rare_branch_survives_and_so_does_one_that_no_input_takes(make_problem, golf):
    done = shrink(golf, make_problem({"reference.py": RARE, "cases.py": DRAWN}), 1)
    numbers = [*range(301), 100_000, 100_001]
    text = f"{len(numbers)}\n" + "".join(f"{n}\n" for n in numbers)
    assert {"rare", "huge"} < set(output_of(RARE, text))
    assert output_of(done.stdout, text) == output_of(RARE, text)
    assert "Kept a branch that none of" in done.stderr
    assert "drawn cases" in done.stderr


@pytest.mark.slow
def test_a_memo_that_only_the_stress_input_needs_survives(make_problem, golf):
    cases = EVERY.replace("40", "9") + "def stress():\n    yield '1\\n80\\n'\n"
    folder = make_problem({"reference.py": FIBONACCI, "cases.py": cases, "golf.toml": "limits.time = 0.3"})
    done = shrink(golf, folder, 1)
    assert output_of(done.stdout, "1\n80\n") == ["23416728348467685"]


def test_samples_alone_allow_only_safe_rewrites(make_problem, golf):
    done = shrink(golf, make_problem({"reference.py": PARITY, "samples/1.in": "1\n2\n"}), 30)
    assert "only samples" in done.stderr
    assert output_of(done.stdout, "2\n3\n4\n") == ["odd", "even"]


def test_a_wrong_start_gets_its_counterexample_and_no_output(make_problem, golf):
    wrong = PARITY.replace("== 0", "== 0 and number != 38")
    folder = make_problem({"reference.py": PARITY, "cases.py": EVERY, "a.py": wrong, "out.py": "kept"})
    done = golf(folder, "shrink", "a.py", "-o", "out.py")
    assert done.returncode == 1
    assert "38" in done.stderr
    assert (folder / "out.py").read_text() == "kept"


@pytest.mark.parametrize("arguments", [["--time", "0"], ["--time", "nan"], ["-o", "missing/out.py"]])
def test_bad_options_are_refused_before_the_search(make_problem, golf, arguments):
    folder = make_problem({"reference.py": PARITY, "cases.py": EVERY})
    assert golf(folder, "shrink", "reference.py", *arguments).returncode == 2


def test_ctrl_c_writes_a_right_program_and_leaves_no_process(make_problem):
    folder = make_problem({"reference.py": PARITY, "cases.py": EVERY})
    process = subprocess.Popen(
        [sys.executable, "-m", "golf_tools", "shrink", "reference.py", "--time", "100", "-o", "out.py"],
        cwd=folder,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def is_searching():
        try:
            children = psutil.Process(process.pid).children()
            return any("shrink.worker" in " ".join(c.cmdline()) and c.children() for c in children)
        except psutil.Error:
            return False

    while process.poll() is None and not is_searching():
        time.sleep(0.05)
    time.sleep(4)  # until something is confirmed
    family = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    assert "Interrupted" in process.communicate(timeout=60)[1]
    assert process.returncode == 0
    assert output_of((folder / "out.py").read_text(), "2\n3\n4\n") == ["odd", "even"]
    assert not [p for p in psutil.wait_procs(family, 2)[1] if p.status() != psutil.STATUS_ZOMBIE]


GUARDED = "k=9\nn=int(input())\nm=n*2\nz=0\nif m>k:\n print('big')\nprint(n+z)"


@pytest.mark.parametrize(
    ("old", "new", "is_allowed"),
    [
        ("n+z", "n", True),
        ("z=0\n", "", True),
        ("m>k", "0", False),
        ("'big'", "0", False),
        ("k=9", "k=8", False),
        ("n*2", "n", False),
        ("z=0", "m=0", False),
        ("k=9\nn=int(input())", "n=int(input())\nk=9", False),
    ],
)
def test_an_untaken_branch_keeps_its_guard_body_and_feeders(old, new, is_allowed):
    tree = ast.parse(GUARDED)
    protection = protect(tree, [branch for branch in find_branches(tree) if branch.outcome])
    assert protection.allows(ast.parse(GUARDED.replace(old, new))) == is_allowed


@pytest.mark.parametrize(
    ("source", "has_effect"),
    [
        ("open('log','w').write('x')", True),
        ("open('log',mode='a')", True),
        ("import os as o\no.remove('x')", True),
        ("from os import*", True),
        ("import subprocess", True),
        ("import os\nos.write(1,os.read(0,9))", False),
        ("open(1,'w').write(open(0).read())", False),
    ],
)
def test_programs_that_reach_outside_are_recognised(source, has_effect):
    assert bool(outside_effect(ast.parse(source))) == has_effect


@pytest.mark.parametrize(
    "spoiler",
    [
        b"while 1:0",
        b"sum(range(10**12))",
        b"import os;os._exit(0)",
        b"print(open(0).read());1/0",
        b"f=lambda:f()\nf()",
        b"import sys;sys.stdout.close();exit(3)",
        b"(",
    ],
)
def test_a_screen_outlives_a_failing_program(tmp_path, spoiler):
    with Screen(running_python(), Driver(), tmp_path) as screen:
        assert screen.run(spoiler, b"old\n", 0.05).crashed
        assert screen.run(b"print(input())", b"new\n", 5)[:2] == (b"new\n", False)


def test_an_input_that_refutes_a_program_joins_the_tests(make_problem):
    folder = make_problem({"reference.py": PARITY, "cases.py": EVERY})
    with Judge(load_problem(folder), (), 1) as judge, Evidence(judge, 60) as evidence:
        refusal = evidence.confirm(PARITY.replace("== 0", "== 0 and number != 38").encode())
        assert not refusal
        assert evidence.tests[0] == refusal.failure
        assert refusal.failure.item.cases == ("38\n",)
        assert evidence.confirm(PARITY.encode()).basis.startswith(
            ("all 40 cases, ", "all 40 cases (each alone too), ")
        )
