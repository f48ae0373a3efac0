import ast
import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from golf_harness import check
from golf_harness.judging.judge import Judge
from golf_harness.problem.finding import load_problem
from golf_tools.shrink import ledger, session
from golf_tools.shrink.effects import outside_effect
from golf_tools.shrink.undoing import undone
from golf_tools.sources.cuts import Cuts
from golf_tools.sources.mutations import Mutations
from golf_tools.sources.scheduler import Scheduler
from golf_tools.trials.confirming import Confirmation, confirm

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


def shrink(golf, folder, work):
    done = golf(
        folder, "shrink", "reference.py", "--work", work, "--workers", 2, "--seed", 1, "--no-expressions"
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.slow
def test_a_timed_run_is_repeated_by_its_seed_work_and_workers(make_problem, golf):
    folder = make_problem({"reference.py": PARITY, "cases.py": EVERY})
    timed = json.loads(golf(folder, "shrink", "reference.py", "--time", 2, "--json").stdout)
    options = [word for name in ("seed", "work", "workers") for word in (f"--{name}", timed[name])]
    again = json.loads(golf(folder, "shrink", "reference.py", "--json", *options).stdout)
    assert (again["source"], again["variants"]) == (timed["source"], timed["variants"])


@pytest.mark.slow
def test_result_beats_minify_and_its_steps_add_up(make_problem, golf):
    folder = make_problem({"reference.py": PARITY, "cases.py": EVERY})
    done = shrink(golf, folder, 25_000)
    assert len(done.stdout) < len(golf(folder, "minify", "reference.py").stdout)
    text = "40\n" + "".join(f"{n}\n" for n in range(40))
    assert output_of(done.stdout, text) == output_of(PARITY, text)
    assert "all 40 cases" in done.stderr
    changes = [int(line.split()[0]) for line in done.stderr.splitlines() if line.strip()[0] in "+-"]
    assert len(PARITY) + sum(changes) == len(done.stdout)


@pytest.mark.slow
def test_a_rare_branch_survives_and_so_does_one_that_no_input_takes(make_problem, golf):
    done = shrink(golf, make_problem({"reference.py": RARE, "cases.py": DRAWN}), 12_000)
    numbers = [*range(301), 100_000, 100_001]
    text = f"{len(numbers)}\n" + "".join(f"{n}\n" for n in numbers)
    assert {"rare", "huge"} < set(output_of(RARE, text))
    assert output_of(done.stdout, text) == output_of(RARE, text)
    assert "Left to the safe rewrites: `" in done.stderr
    assert "sought inputs" in done.stderr


@pytest.mark.slow
def test_a_memo_that_only_the_stress_input_needs_survives(make_problem, golf):
    cases = EVERY.replace("40", "9") + "def stress():\n    yield '1\\n80\\n'\n"
    folder = make_problem({"reference.py": FIBONACCI, "cases.py": cases, "golf.toml": "limits.time = 0.3"})
    done = shrink(golf, folder, 12_000)
    assert output_of(done.stdout, "1\n80\n") == ["23416728348467685"]


def test_samples_alone_allow_only_safe_rewrites(make_problem, golf):
    done = shrink(golf, make_problem({"reference.py": PARITY, "samples/1.in": "1\n2\n"}), 10**9)
    assert "only samples" in done.stderr
    assert output_of(done.stdout, "2\n3\n4\n") == ["odd", "even"]


@pytest.mark.slow
def test_a_start_that_is_nearly_right_is_mended(make_problem, golf):
    folder = make_problem({"reference.py": PARITY, "cases.py": EVERY, "a.py": PARITY.replace("% 2", "% 3")})
    done = golf(folder, "shrink", "a.py", "--work", 20_000, "--seed", 1, "--workers", 2)
    assert "mended" in done.stderr
    assert check(done.stdout.encode(), folder)


@pytest.mark.slow
def test_what_one_variant_leaves_behind_does_not_help_another(make_problem, golf):
    program = "from decimal import*;getcontext().prec=1001;print(Decimal(2).sqrt())"
    sibling = "from decimal import*;print(Context(1001).sqrt(2))"
    answer = output_of(program, "")[0]
    folder = make_problem({"samples/1.out": answer, "a.py": program, "solutions/b.py": sibling})
    done = golf(folder, "shrink", "a.py", "--work", 20_000, "--seed", 1, "--workers", 2)
    assert len(done.stdout) <= len(sibling)
    assert check(done.stdout.encode(), folder)


@pytest.mark.slow
def test_a_find_survives_when_the_last_check_refuses_a_shorter_one(make_problem, monkeypatch):
    folder = make_problem({"reference.py": PARITY, "cases.py": EVERY})
    refused = []

    def refuse_once(source, *arguments, **options):
        if refused:
            return confirm(source, *arguments, **options)
        refused.append(source)
        return Confirmation((check(b"", folder),))

    monkeypatch.setattr(ledger, "confirm", refuse_once)
    with Judge(load_problem(folder), (), 1) as judge:
        run = session.Session(judge, PARITY.encode(), session.Options(work=20_000, workers=2))
        run.run(print)
    result = run.ledger.best.found
    assert result.text not in refused
    assert {step.source for step in result.steps} - {"minify"}


def test_a_change_that_saved_nothing_is_undone():
    start, result = b"f=lambda a,b:a*b+max([a,b])", b"f=lambda b,a:a*b+max(b,a)"

    def passes(text):
        exec(text, names := {})
        return names["f"](2, 5) == names["f"](5, 2) == 15

    def is_right(text):
        with contextlib.suppress(Exception):
            return passes(text)

    assert undone(start, result, len, is_right) == b"f=lambda a,b:a*b+max(a,b)"


def test_work_goes_to_the_source_that_pays_and_some_to_all():
    sources = [Cuts(None), Mutations(None)]

    def turns_when_paid(saving):
        scheduler, turns = Scheduler(), 0
        for _ in range(1000):
            is_first = (source := scheduler.pick(sources)) is sources[0]
            scheduler.charge(source, 50, saving * is_first)
            turns += is_first
        return turns

    assert 50 < turns_when_paid(0) < turns_when_paid(1) / 1.5 < 600


def test_a_start_past_mending_gets_its_counterexample_and_no_output(make_problem, golf):
    wrong = "print(38)"
    folder = make_problem({"reference.py": PARITY, "cases.py": EVERY, "a.py": wrong, "out.py": "kept"})
    done = golf(folder, "shrink", "a.py", "-o", "out.py", "--time", 1)
    assert done.returncode == 1
    assert "38" in done.stderr
    assert (folder / "out.py").read_text() == "kept"


@pytest.mark.parametrize(
    "arguments",
    [["--time", "0"], ["--time", "nan"], ["-o", "missing/out.py"], ["--work", "9", "--time", "9"]],
)
def test_bad_options_are_refused_before_the_search(make_problem, golf, arguments):
    folder = make_problem({"reference.py": PARITY, "cases.py": EVERY})
    assert golf(folder, "shrink", "reference.py", *arguments).returncode == 2


@pytest.mark.slow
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
