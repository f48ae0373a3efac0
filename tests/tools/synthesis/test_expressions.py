import ast
import itertools
import math
import random
import time

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from golf_harness.judging.compare import Comparison
from golf_harness.problem.cases import Cases
from golf_harness.problem.input import Input
from golf_harness.running.drivers import Driver
from golf_harness.running.interpreters import running_python
from golf_tools.syntax.precedence import Binding
from golf_tools.syntax.printer import to_source
from golf_tools.syntax.trees import apply
from golf_tools.synthesis.allowed import ANYTHING, FALSY, TRUTHY, only
from golf_tools.synthesis.arithmetic import column
from golf_tools.synthesis.bank import Bank, Grammar
from golf_tools.synthesis.groups import Terminal
from golf_tools.synthesis.operators import WORD_FIRST, WORD_LAST, Kind
from golf_tools.synthesis.prober import ValueProber
from golf_tools.synthesis.proposals import Memory, propose
from golf_tools.synthesis.search import NUMBERS, Place, Search
from golf_tools.synthesis.threads import OutOfTimeError, Threads
from golf_tools.trials.pool import Test, TestPool
from golf_tools.trials.screen import Screen

pytestmark = pytest.mark.filterwarnings("ignore:invalid decimal literal")

ROWS = [{"x": x, "y": y} for x, y in itertools.product(range(-7, 60, 3), range(1, 12))]


def grammar(rows, **options):
    return Grammar([Terminal(name, *column([row[name] for row in rows])) for name in rows[0]], **options)


def search_for(text, rows=ROWS, floats=False, **options):
    code = compile(text, "", "eval")
    wanted = [only(eval(code, {}, row)) for row in rows]
    return Search(grammar(rows, floats=floats), wanted, Threads(math.inf), **options)


def up_to(search, longest):
    return (found for length in range(1, longest + 1) for found in search.of_length(length))


def agrees(text, planted, rows=ROWS):
    return all(eval(text, {}, row) == eval(planted, {}, row) for row in rows)


edges = [sign * 2**bits + step for sign in (1, -1) for bits in (26, 31, 53, 63) for step in (-1, 0, 1)]
integers = st.integers(-70, 70) | st.sampled_from(edges)
numbers = st.sampled_from([integers, integers, st.booleans(), st.floats(-1e6, 1e6)])
tables = st.tuples(numbers, numbers).flatmap(
    lambda kinds: st.lists(st.fixed_dictionaries({"x": kinds[0], "y": kinds[1]}), min_size=2, max_size=4)
)


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(tables, st.booleans(), st.integers(0, 1000))
@example([{"x": -7, "y": 2}, {"x": 9, "y": -4}, {"x": 0, "y": 70}], False, 0)
@pytest.mark.slow
def test_vectorised_values_and_types_agree_with_eval(rows, floats, seed):
    rng = random.Random(seed)
    bank = Bank(grammar(rows, floats=floats), range(len(rows)), Threads(math.inf))
    bank.store_up_to(4)
    groups = [group for length in range(1, 5) for group in bank.operands(length)]
    # Longer ones are too many to make, so take a corner of each job: every operator and kind is there.
    jobs = [job for length in (5, 6) for job in bank.jobs(length)]
    for job in rng.sample(jobs, min(250, len(jobs))):
        corner = rng.choice(list(itertools.islice(job.pieces(200), 30)))
        groups += [corner.group(*result) for result in corner.results(keep_wide=True)]
    checked = 0
    for group in groups:
        for index in rng.sample(range(len(group)), min(3, len(group))) if group.kind != Kind.LINK else ():
            expression = group.expression(index)
            expected = [eval(expression.text, {}, row) for row in rows]
            assert group.values[:, index].tolist() == expected, expression.text
            values, errors = expression.evaluate(len(rows))
            assert (values.tolist(), errors.any()) == (expected, False), expression.text
            types = {Kind.BOOL: {bool}, Kind.FLOAT: {float}}.get(group.kind, {int, bool})
            assert set(map(type, expected)) <= types, expression.text
            checked += 1
    assert checked > 30


def test_every_text_of_three_characters_has_an_equal_that_is_no_longer():
    rows = ROWS[::17]
    bank = Bank(grammar(rows), range(len(rows)), Threads(math.inf))
    bank.store_up_to(3)
    known = set()
    for length in (1, 2, 3):
        groups = [group for group in bank.operands(length) if group.kind != Kind.LINK]
        known |= {tuple(values) for group in groups for values in group.values.T.tolist()}
        for text in map("".join, itertools.product("xy037+-*%&|^~<>", repeat=length)):
            try:
                values = tuple(eval(text, {}, row) for row in rows)
            except (SyntaxError, NameError, ArithmeticError):
                continue
            assert values in known, text


@pytest.mark.parametrize(
    "planted",
    ["x%-7", "x//-y", "-x*~y", "3<y<x", "x**y%7", "x%7or y", "(x^y)%5", "+(x>y)", "y**40-x", "123456"],
)
def test_finds_a_planted_expression(planted):
    kinds = frozenset([Kind.BOOL if planted == "3<y<x" else Kind.INT])
    found = next(up_to(search_for(planted, kinds=kinds), len(planted)))
    assert agrees(found.text, planted)
    assert type(eval(found.text, {}, ROWS[0])) is type(eval(planted, {}, ROWS[0]))


def test_finds_floats():
    assert agrees(next(up_to(search_for("x/y+.5", floats=True, kinds=NUMBERS), 6)).text, "x/y+.5")


def test_a_row_outside_the_sample_tells_twins_apart():
    rows = [{"x": x} for x in range(900)]
    assert next(up_to(search_for("x<701", rows), 5)).text in ("x<701", "701>x")


def test_a_bank_without_room_still_reaches_every_expression():
    search = search_for("x*y%7^3", memory=300_000)
    assert agrees(next(up_to(search, 7)).text, "x*y%7^3")
    assert search.tally.exhausted == 6


@pytest.mark.parametrize(
    ("planted", "place", "cost"),
    [
        ("x+y", Place(Binding.UNARY), 5),
        ("x+y", Place(keywords=WORD_FIRST | WORD_LAST), 5),
        ("x%7", Place(keywords=WORD_LAST), 3),
    ],
)
def test_cost_includes_brackets_and_spaces(planted, place, cost):
    search = search_for(planted, place=place)
    assert len(place.spell(next(up_to(search, 5)).text)) == search.tally.length == cost


def test_stops_at_the_deadline():
    search = Search(grammar(ROWS), [only(5)] * len(ROWS), Threads(time.monotonic() - 1))
    with pytest.raises(OutOfTimeError):
        next(up_to(search, 3))


@pytest.mark.parametrize(
    ("witness", "accepts"),
    [
        (7, lambda v: v == 7),
        (3, lambda v: v % 7 == 3),
        (5, lambda v: v % 1000 == 5),
        (250, lambda v: 200 <= v < 300),
        (40, lambda v: v > 17),
        (0, lambda v: v <= 0),
        (1, lambda v: v in range(-12, 12) and "abcabbcaacbb"[int(v)] == "b"),
        (30, lambda v: v * v == 900),
    ],
)
def test_survey_recovers_the_acceptable_values(witness, accepts):
    allowed = ValueProber([1000]).survey(witness, accepts)
    assert [v for v in range(-2000, 2000) if (v in allowed) != bool(accepts(v))] == []


def test_survey_keeps_its_witness_when_a_period_has_an_exception():
    assert 6 in ValueProber().survey(6, lambda v: v % 3 == 0 and v != 0)


def test_survey_knows_truth_and_types():
    assert ValueProber().survey(4, bool) == TRUTHY
    assert ValueProber().survey(0, lambda v: not v) == FALSY
    assert ValueProber().survey(0, lambda v: True) == ANYTHING
    printed = ValueProber()
    printed.survey(1, lambda v: str(v) == "1")
    assert printed.kinds == {Kind.INT}


@pytest.mark.parametrize(
    ("source", "most"),
    [
        ("print([0,3,6,2,5,1,4][n%7])", "print(n*3%7)"),
        ("print('ab'[n==0 or n==4 or n==8 or n==12])", "print('ab'[n%4<1])"),
        ("if n%3!=0:print(n)", "if n%3:print(n)"),
        ("print('abc'[(n+3)%3-3])", "print('abc'[n%3])"),
    ],
)
def test_proposals_shorten_tables_chains_and_indices(source, most, tmp_path):
    start, version = "n=int(input())\n", (3, 11)
    tree, memory = ast.parse(start + source), Memory()
    inputs = [b"%d\n" % n for n in range(15)]
    with Screen(running_python(), Driver(), tmp_path) as screen:
        pool = TestPool(screen, Comparison(Driver(), Cases(None)), 5)
        pool.tests += [
            Test(Input(each), screen.run((start + source).encode(), each, 5).stdout) for each in inputs
        ]
        while len(text := to_source(tree, version)) > len(start + most):
            tree = apply(tree, next(propose(tree, version, pool, math.inf, memory)))
        for each in inputs:
            outputs = [screen.run(program.encode(), each, 5).stdout for program in (text, start + source)]
            assert outputs[0] == outputs[1]
