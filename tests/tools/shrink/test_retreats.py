"""What stands once a later input has refuted a program."""

import random

import pytest

from golf_harness.problem.metric import BYTES
from golf_tools.shrink.ledger import Ledger
from golf_tools.shrink.lineage import Lineage, Stop
from golf_tools.shrink.messages import Found, Step
from golf_tools.sources.source import Context, Settings

START = b"print(int(input())%2+0+0+0+0+0+0+0+0+0+0+0)"
STEP = Step("cuts", "Cut")


def wrong_on(*numbers):
    return b"n=int(input());print(n%%2+(n in%a))" % [*numbers]


def found(text):
    return Found(text, len(text), {STEP: 1})


@pytest.fixture
def opened(make_problem, open_tester):
    samples = {f"samples/{n}.in": f"{n}\n" for n in range(4)}
    root = make_problem({"reference.py": START.decode(), "golf.toml": "judge.hidden=false", **samples})
    tester, evidence = open_tester(root)
    tester.choose_quick_tests(START)

    def add_test(number):
        item = evidence.judge.inputs.build([f"{number}\n"])
        tester.add(tests := evidence.answered([item]))
        return tests[0]

    return tester, evidence, add_test


def test_each_confirmed_program_meets_each_new_killer(opened):
    tester, evidence, add_test = opened
    ledger = Ledger(evidence, tester, BYTES, None, lambda news: None)
    for text in (wrong_on(77, 66, 55), wrong_on(88, 44)):
        ledger.add(0, found(text))
        assert ledger.settle(found(text))
    for number in (77, 88):
        add_test(number)
        assert not ledger.examine(found(wrong_on(number)))
    assert ledger.best is None
    assert not evidence.judge.best.shorter_than(99)


def test_a_retreat_ends_at_a_program_that_has_been_audited(opened):
    tester, _, add_test = opened
    add_test(88)
    stop = root = Stop(found(START))
    for text in (wrong_on(88), START[:-3] + b")", wrong_on(77).replace(b"n=", b"n=+")):
        stop = Stop(found(text), stop, STEP)
    lineage = Lineage(root, None, Context(Settings((3, 11)), tester, random.Random(1)), BYTES)
    lineage.best = lineage.record = stop
    killer = add_test(77)
    assert lineage.retreat(lambda text: tester.fails_clean(text, killer), killer)
    assert tester.audit(lineage.best.text) is None
