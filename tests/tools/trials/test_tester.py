import ast
import random
from pathlib import Path

import pytest

from golf_harness.running.deadline import Deadline, OutOfTimeError
from golf_harness.running.drivers import Driver
from golf_harness.running.interpreters import running_python
from golf_harness.running.screen import Screen
from golf_harness.running.syntax import parse_quietly
from golf_tools.sources.mutations import Mutations
from golf_tools.sources.program import Program
from golf_tools.sources.source import Context, Settings
from golf_tools.syntax.glance import is_plainly_broken
from golf_tools.trials.confirming import confirm

ROOT = Path(__file__).parents[3]
PROBLEM = {
    "reference.py": "print(int(input())%2)",
    "cases.py": "def every_case():\n    return (f'{n}\\n' for n in range(40))",
}
GUARDED = "k=99\nn=int(input())\nm=n*2\nz=0\nif m>k:\n print('big')\nprint(n%2+z)"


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


def test_no_run_outlasts_the_deadline(tmp_path):
    with Screen(running_python(), Driver(), tmp_path) as screen, pytest.raises(OutOfTimeError):
        screen.deadline = Deadline.after(0.2)
        screen.run(b"while 1:0", b"", 1000)


def test_a_batch_is_sifted_whatever_its_members_do(make_problem, open_tester):
    tester, _ = open_tester(make_problem(PROBLEM))
    right = [
        b"print(int(input())&1)",
        b"n=int(input())\nif n%2:print(1)\nelse:print(0)",
        b"print(\nint(input())%2)",
    ]
    wrong = [b"while 1:0", b"import os;os._exit(0)", b"print(", b"print(1)", b"print(int(input())%+)"]
    tester.choose_quick_tests(right[0])
    assert tester.sift([*wrong, *right], 8) == right


@pytest.mark.slow
def test_an_input_that_refutes_a_program_joins_the_quick_tests(make_problem, open_tester):
    tester, evidence = open_tester(make_problem(PROBLEM))
    wrong = b"n=int(input());print(n%2+(n==38))"
    tester.use_as_quick([next(test for test in tester.tests if test.text != b"38\n")])
    failure = confirm(wrong, tester, evidence).failure
    assert failure.item.cases == ("38\n",)
    assert tester.learn(failure, PROBLEM["reference.py"].encode())
    assert not tester.sift([wrong + b"\n"], 1)
    assert "all 40 cases" in confirm(PROBLEM["reference.py"].encode(), tester, evidence).basis


def test_the_case_at_which_an_output_goes_wrong_is_tried_first(make_problem, open_tester):
    program = "for l in open(0):print(int(l)%2)"
    cases = PROBLEM["cases.py"] + "\njoin = ''.join"
    tester, evidence = open_tester(make_problem({"reference.py": program, "cases.py": cases}))
    whole = evidence.part([f"{n}\n" for n in range(40)], None)
    wrong = program.replace("%2", "%2+(int(l)in(9,38))").encode()
    output = tester.screen.run(wrong, whole.text, 5).stdout
    before = tester.work.done
    assert tester.narrowed(wrong, whole, output).item.cases == ("9\n",)
    assert tester.work.done - before < 2


def test_a_lost_memo_is_refused_on_an_input_that_is_quick_with_it(make_problem, open_tester):
    slow = b"f=lambda n:n if n<2else f(n-1)+f(n-2)\nprint(f(int(input())))"
    sound = b"import functools\n" + slow.replace(b"\n", b";f=functools.lru_cache(99)(f)\n")
    samples = {"samples/1.in": "1", "samples/1.out": "1", "samples/2.in": "30", "samples/2.out": "832040"}
    tester, _ = open_tester(make_problem(samples))
    tester.use_as_quick(test for test in tester.tests if test.text == b"1")
    tester.set_pace(sound)
    assert tester.sift([slow], 1)
    tester.pace.learn(sound, slow, tester.tests, 5)
    assert tester.sift([slow + b"\n", sound], 2) == [sound]


def test_steps_are_the_same_on_every_run_and_bound_a_loop(tmp_path):
    source = b"import re\nfor i in range(int(input())):re.sub('a','b',eval('\"a\"*i'))"
    with Screen(running_python(), Driver(), tmp_path) as screen:
        steps = [screen.run(source, text, 5, most_steps=10**6).steps for text in (b"50", b"50", b"100")]
        assert 50 < steps[0] == steps[1] < steps[2] / 2
        assert screen.run(b"while 1:\n try:0\n except:0", b"", 5, most_steps=1000).crashed


def test_a_glance_refuses_many_broken_programs_and_no_other():
    refused = 0
    for path in [*ROOT.glob("solutions/*.py"), *ROOT.glob("benchmarks/corpus/*/solutions/par.py")]:
        source = Mutations(Context(Settings((3, 11)), None, random.Random(1)))
        for _, (_, text) in zip(
            range(900), filter(None, source.variants(Program(path.read_bytes(), (3, 11)))), strict=False
        ):
            if is_plainly_broken(text):
                refused += 1
                with pytest.raises((SyntaxError, ValueError)):
                    parse_quietly(text)
    assert refused > 500


@pytest.mark.parametrize(
    ("program", "parts"),
    [
        ("n=int(input());print(n%2+[0,5][n//500])", {"5", "n // 500"}),
        ("n=int(input());print(n%2%1000003)", {"1000003"}),
        ("import re\ns=input();print(int(s)%2+len(re.findall('77',s)))", {"re.findall('77', s)"}),
        ("n=int(input());r=-7\nfor i in 0,1:\n if n%2==i:r=i\nprint(r)", {"-7"}),
        ("n=int(input())\nif n==33:n=1\nprint(n%2)", {"n == 33", "n = 1"}),
        ("n=int(input())\nif n>20:n-=20\nprint(n%2)", set()),
    ],
)
def test_the_parts_that_no_input_tests(make_problem, open_tester, program, parts):
    tester, evidence = open_tester(make_problem(PROBLEM))
    tester.add(evidence.judged)
    _, found = tester.untested(program.encode())
    assert {ast.unparse(each.node) for each in found} - {"20"} == parts


@pytest.mark.parametrize(
    ("old", "new", "is_allowed"),
    [
        ("2+z", "2", True),
        ("k=99\nn=int(input())", "n=int(input())\nk=99", True),
        ("n*2", "n+n", True),
        ("m>k", "0", False),
        ("'big'", "0", False),
        ("k=99", "k=98", False),
        ("n*2", "n", False),
        ("if m>k:\n print('big')", "m>k\nif 0:print('big')", False),
    ],
)
def test_an_untested_part_keeps_its_text_its_values_and_its_effect(
    make_problem, open_tester, old, new, is_allowed
):
    tester, evidence = open_tester(make_problem(PROBLEM))
    tester.add(evidence.judged)
    holds = tester.holds(*tester.untested(GUARDED.encode()))
    variant = GUARDED.replace(old, new).encode()
    assert (tester.is_allowed(variant, holds) and not holds.are_broken_by(variant)) == is_allowed
