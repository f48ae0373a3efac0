import pytest

from golf_harness.judging.compare import Comparison
from golf_harness.problem.cases import Cases
from golf_harness.problem.input import Input
from golf_harness.running.drivers import Driver
from golf_harness.running.interpreters import running_python
from golf_tools.shrink.audit import stand_in
from golf_tools.trials.pool import Test, TestPool
from golf_tools.trials.screen import Screen

# Spinning by the clock takes the same time on any machine.
SPINNER = b"""from time import thread_time
n = int(input())
end = thread_time() + %s
while thread_time() < end: pass
print(n)"""
SOUND, LAGGING = SPINNER % b"0.003", SPINNER % b"0.003 * 20**(n == 2)"


@pytest.fixture
def pool(tmp_path):
    with Screen(running_python(), Driver(), tmp_path) as screen:
        yield TestPool(screen, Comparison(Driver(), Cases(None)), 5)


def echoes():
    return [Test(Input(b"%d\n" % n), b"%d\n" % n) for n in range(4)]


def test_the_input_on_which_a_variant_lags_stands_in_and_refutes_it(pool):
    test = stand_in(pool, echoes(), SOUND, LAGGING)
    assert test.text == b"2\n"
    assert pool.passes(SOUND, test, test.limit)
    assert not pool.passes(LAGGING, test, test.limit)


def test_nothing_stands_in_for_a_variant_that_keeps_pace(pool):
    assert stand_in(pool, echoes(), SOUND, SOUND + b"\n") is None
