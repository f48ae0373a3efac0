import pytest

from golf_harness.running.probe import Trace
from golf_harness.running.screen import Outcome
from golf_tools.fill.blame import Blame

STATES = [(0, (number,)) for number in range(300)]


def blame_for(lines_of, expected):
    runs = []

    def run(table, default):
        runs.append(table)
        values = [table.get(state, default) for state in STATES]
        output = "\n".join(map(str, lines_of(values))).encode()
        return Trace(Outcome(output, False, 0), list(zip(STATES, values, strict=True)), [], {})

    return Blame("\n".join(map(str, expected)).encode(), False, run), runs


@pytest.mark.parametrize("wanted", [[n % 7 for n in range(300)], [n % 7 == 3 for n in range(300)]])
def test_each_state_gets_its_own_line_in_far_fewer_runs_than_states(wanted):
    blame, runs = blame_for(lambda values: values[::-1], wanted[::-1])
    table, _ = blame.witness(400)
    assert [repr(table[state]) for state in STATES] == [repr(value) for value in wanted]
    assert len(runs) < len(STATES) / 3


@pytest.mark.parametrize("shared", [min, max, sum])
def test_a_line_that_two_states_decide_gives_no_witness(shared):
    blame, _ = blame_for(lambda values: [*values, shared([values[5], values[200]])], [1] * 301)
    assert blame.witness(400) is None
