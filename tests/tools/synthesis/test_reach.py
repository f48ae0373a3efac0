"""The shortcuts of long searches, each against the plain way."""

import ast
import itertools
import math
import random

import numpy as np
import pytest

from golf_tools.syntax.precedence import Binding
from golf_tools.syntax.printer import to_source
from golf_tools.syntax.trees import apply
from golf_tools.synthesis.allowed import FALSY, TRUTHY, Allowed, only
from golf_tools.synthesis.arithmetic import column
from golf_tools.synthesis.bank import Bank, Grammar
from golf_tools.synthesis.groups import Job, Terminal
from golf_tools.synthesis.lookups import Lookups
from golf_tools.synthesis.middle import Middle
from golf_tools.synthesis.operators import Kind, infix_kind, infixes
from golf_tools.synthesis.search import INTEGERS, Search
from golf_tools.synthesis.sieve import Sieve
from golf_tools.synthesis.threads import Threads

ROWS = [
    {"x": x, "y": y} for x, y in zip((5, -3, 77, 0, 3000, 12, 1, 40), (2, 9, 1, 4, 7, 20, 3, 5), strict=True)
]
GRAMMAR = Grammar([Terminal(name, *column([row[name] for row in ROWS])) for name in "xy"])
OPERATORS = [each for each in infixes(False) if each.symbol == each.spelling != "/"]
LOOSENINGS = (
    only,
    lambda value: TRUTHY if value else FALSY,
    lambda value: Allowed(((value - 1, value + 2),)),
    lambda value: Allowed(((value % 7, value % 7),), 7),
    lambda value: Allowed(((value, math.inf),)),
)


@pytest.fixture(scope="module")
def bank():
    bank = Bank(GRAMMAR, range(len(ROWS)), Threads(math.inf))
    bank.store_up_to(5)
    return bank


def integers(bank, length, most, rng):
    group = next(each for each in bank.operands(length) if each.kind is Kind.INT)
    return group.take(np.sort(rng.permutation(len(group))[:most]))


def job_of(operator, left, right):
    return Job(operator, infix_kind(operator, Kind.INT, Kind.INT, False), left, right)


def planted_rows(job, rng):
    """Rows that some pair fits, each way loosened, with every pair that fits them."""
    _, pairs, values = next(job.results(False))
    for loosen in LOOSENINGS if len(pairs) else ():
        rows = [*map(loosen, values[:, rng.integers(len(pairs))].tolist())]
        yield rows, pairs[np.all([row.mask(each) for row, each in zip(rows, values, strict=True)], axis=0)]


@pytest.mark.parametrize("operator", OPERATORS, ids=lambda each: each.symbol)
def test_the_sieve_keeps_just_the_pairs_that_fit(bank, operator):
    rng = np.random.default_rng(1)
    many, few = integers(bank, 5, 400, rng), integers(bank, 3, 70, rng)
    for job in (job_of(operator, many, few), job_of(operator, few, many)):
        for rows, fitting in planted_rows(job, rng):
            sieve = Sieve(rows)
            kept = sieve.passing(job)
            assert set(fitting) <= set(kept)
            if not any(row.admits_wide for row in rows):
                assert kept.tolist() == fitting.tolist()
            assert sum(len(sieve.passing(piece)) for piece in sieve.pieces(job)) == len(kept)


@pytest.mark.parametrize("operator", OPERATORS, ids=lambda each: each.symbol)
def test_no_long_operand_is_dropped_that_could_be_finished(bank, operator):
    rng = np.random.default_rng(2)
    many, few = integers(bank, 5, 500, rng), integers(bank, 1, 4, rng)
    many.bindings[:] = Binding.ATOM
    for is_left in (True, False)[: 1 + (operator.symbol not in "< > <= >=")]:
        job = job_of(operator, *(many, few)[:: 1 if is_left else -1])
        for rows, fitting in planted_rows(job, rng):
            promising = Middle(rows, INTEGERS, False).filter({operator: [few]})
            needed = fitting // len(few) if is_left else fitting % len(many)
            assert set(needed) <= set(promising(Job(None, Kind.INT, many)))


def test_an_exhausted_length_holds_no_text_that_fits():
    """The texts are drawn letter by letter, so they share nothing with the search."""
    rng, tested = random.Random(3), 0
    while tested < 25:
        text = "".join(rng.choices("xyxy0123456789+-*%&|^~<>=/()", k=rng.choice((4, 5))))
        try:
            values = [eval(text, {}, row) for row in ROWS] if "**" not in text and "(" not in text[1:] else []
        except (SyntaxError, NameError, ArithmeticError, TypeError, ValueError):
            continue
        if {*map(type, values)} in ({int}, {bool}) and len(set(values)) > 1:
            search = Search(GRAMMAR, [*map(only, values)], Threads(math.inf))
            assert next(itertools.chain.from_iterable(map(search.of_length, range(1, 6))))
            assert search.tally.exhausted < len(text), text
            tested += 1


@pytest.mark.parametrize(
    ("source", "keys", "longest"),
    [
        (
            "['north','south','east','west','up','down'].index(k)+1",
            ["north", "south", "east", "west", "up", "down"],
            30,
        ),
        ("{'I':1,'V':5,'X':10,'L':50,'C':100}[k]", "IVXLC", 26),
        ("[31,28,31,30,31,30,31,31,30,31,30,31][k]", range(12), 19),
    ],
)
def test_a_written_table_becomes_a_hash_or_a_constant(source, keys, longest, monkeypatch):
    monkeypatch.setattr("golf_tools.synthesis.families.MOST_UNPROMPTED_DIGITS", 3)
    tree = ast.parse(source)
    text = to_source(apply(tree, next(Lookups().edits(tree, 100))), (3, 11))
    assert len(text) <= longest
    assert [eval(text, {"k": key}) for key in keys] == [eval(source, {"k": key}) for key in keys]
