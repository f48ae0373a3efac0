import itertools

import pytest

from golf_harness.running.deadline import Deadline, OutOfTimeError
from golf_tools.syntax.precedence import Binding
from golf_tools.synthesis.allowed import ANYTHING, FALSY, TRUTHY, only
from golf_tools.synthesis.kernel.expressions import Grammar, Terminal
from golf_tools.synthesis.kernel.operators import Kind
from golf_tools.synthesis.prober import ValueProber
from golf_tools.synthesis.search import NUMBERS, Place, Search
from golf_tools.synthesis.threads import Threads

pytestmark = pytest.mark.filterwarnings("ignore:invalid decimal literal")

ROWS = [{"x": x, "y": y} for x, y in itertools.product(range(-7, 60, 3), range(1, 12))]


def grammar(rows, **options):
    return Grammar([Terminal(name, [row[name] for row in rows]) for name in rows[0]], **options)


def search_for(text, rows=ROWS, floats=False, **options):
    code = compile(text, "", "eval")
    wanted = [only(eval(code, {}, row)) for row in rows]
    return Search(grammar(rows, floats=floats), wanted, Threads(), **options)


def up_to(search, longest):
    return (found for length in range(1, longest + 1) for found in search.of_length(length) if found)


def agrees(text, planted, rows=ROWS):
    return all(eval(text, {}, row) == eval(planted, {}, row) for row in rows)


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
    search = search_for("x*y%7^3", memory=100_000)
    assert agrees(next(up_to(search, 7)).text, "x*y%7^3")
    assert search.tally.exhausted == 6


@pytest.mark.parametrize(
    ("planted", "place", "cost"),
    [
        ("x+y", Place(Binding.UNARY), 5),
        ("x+y", Place(follows_keyword=True, precedes_keyword=True), 5),
        ("x%7", Place(precedes_keyword=True), 3),
    ],
)
def test_cost_includes_brackets_and_spaces(planted, place, cost):
    search = search_for(planted, place=place)
    assert len(place.spell(next(up_to(search, 5)).text)) == search.tally.length == cost


def test_stops_at_the_deadline():
    search = Search(grammar(ROWS), [only(5)] * len(ROWS), Threads(None, Deadline.after(-1)))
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
