"""The kernel's shortcuts, each against Python's own arithmetic."""

import ast
import calendar
import itertools
import math
import random

import pytest

from golf_harness.running.work import Work
from golf_tools.analysis.facts import Facts
from golf_tools.syntax.precedence import Binding
from golf_tools.syntax.printer import to_source
from golf_tools.syntax.trees import apply
from golf_tools.synthesis.allowed import ANYTHING, Allowed, only, truth_of
from golf_tools.synthesis.kernel.bank import Bank, Pass, Reach
from golf_tools.synthesis.kernel.expressions import Grammar, Terminal
from golf_tools.synthesis.kernel.operators import Kind
from golf_tools.synthesis.lookups import expressions_for, lookups_in
from golf_tools.synthesis.search import INTEGERS
from golf_tools.synthesis.threads import Threads

COLUMNS = {"x": (5, -3, 77, 0, 3000, 12, 1, 40, -19, 8), "y": (2, 9, 1, 4, 7, 20, 3, 5, 11, -6)}
ROWS = [dict(zip(COLUMNS, values, strict=True)) for values in zip(*COLUMNS.values(), strict=True)]
GRAMMAR = Grammar([*itertools.starmap(Terminal, COLUMNS.items())])
LOOSENINGS = (
    only,
    truth_of,
    lambda value: Allowed(((value - 1, value + 2),)),
    lambda value: Allowed(((value % 7, value % 7),), 7) if abs(value) < 9 else only(value),
    lambda value: Allowed(((value, math.inf),)),
)
MONTHS = list(calendar.month_name)[1:]
SYMBOLS = [*"+-*%&|^<>", "//", "**", "<<", ">>", "==", "!=", "<=", ">="]


def finds(rows, stored, length, reach=Reach.EVERY_FORMULA, threads=1, work=0):
    bank = Bank(GRAMMAR, rows, range(len(rows)), len(rows), Threads(count=threads))
    while bank.stored < stored:
        bank.grow()
    return filter(None, bank.search(Pass(length, reach, Binding.ANY, INTEGERS, expected_work=work)))


def plants(rng, operands):
    """Drawn as text, so they share nothing with the search."""
    while True:
        leaves = [rng.choice(["", "", "", "-", "~"]) + rng.choice("xyxy1237") for _ in range(operands)]
        text = leaves[0] + "".join(rng.choice(SYMBOLS) + leaf for leaf in leaves[1:])
        is_modest = (
            text.count("**") + text.count("<<") < 2 and "<=" not in text[:-4] and ">=" not in text[:-4]
        )
        chain = getattr(ast.parse(text, mode="eval").body, "ops", ())
        if len(text) < 9 and is_modest and (len(chain) < 2 or ("<=" not in text and ">=" not in text)):
            try:
                values = [eval(text, {}, row) for row in ROWS]
            except (ArithmeticError, ValueError, TypeError):
                continue
            if {*map(type, values)} <= {int, bool} and len(set(values)) > 1 and max(map(abs, values)) < 1e9:
                yield text, values


@pytest.mark.parametrize("loosen", LOOSENINGS)
@pytest.mark.parametrize("stored", [3, 5])
@pytest.mark.slow
def test_taking_apart_loses_no_formula(loosen, stored):
    rng = random.Random(stored)
    for text, values in itertools.chain(*(itertools.islice(plants(rng, count), 15) for count in (2, 3, 4))):
        rows = [*map(loosen, values)]
        found = (each for length in range(1, len(text) + 1) for each in finds(rows, stored, length))
        assert any(
            all(eval(each.text, {}, known) in row for row, known in zip(rows, ROWS, strict=True))
            for each in found
        ), text


@pytest.mark.parametrize("stored", [2, 4])
def test_the_kernel_computes_as_python_does(stored):
    """A row that allows only 3 would let a formula with another value there through, if the two differed."""
    for at in range(len(ROWS)):
        rows = [only(3) if row == at else ANYTHING for row in range(len(ROWS))]
        found = list(finds(rows, stored, 6))
        assert len(found) > 50
        assert [each.text for each in found if each.value(ROWS[at]) != 3] == []


@pytest.mark.parametrize("text", ["2<y<x!=7", "9<y**x>>7"])
@pytest.mark.slow
def test_long_chains_and_short_powers_are_found(text):
    known = [{"x": x, "y": y} for x in range(0, 64, 7) for y in range(1, 9)]
    grammar = Grammar([Terminal(name, [row[name] for row in known]) for name in "xy"])
    rows = [only(eval(text, {}, row)) for row in known]
    bank = Bank(grammar, rows, range(len(rows)), len(rows), Threads())
    while bank.stored < 5:
        bank.grow()
    asked = Pass(len(text), Reach.EVERY_FORMULA, Binding.ANY, frozenset([Kind.BOOL]), keeps_twins=True)
    marks = ("**", "<<") if "**" in text else ("!=7", "7!=")
    found = next(
        each.text for each in filter(None, bank.search(asked)) if any(mark in each.text for mark in marks)
    )
    assert [only(eval(found, {}, row)) for row in known] == rows


@pytest.mark.parametrize("text", ["x*123%457", "x+31415926", "9876%y+x", "x*y//321"])
@pytest.mark.slow
def test_long_literals_are_solved_or_swept(text):
    rows = [only(eval(text, {}, row)) for row in ROWS]
    found = next(finds(rows, 5, len(text), Reach.LONG_LITERALS, threads=2))
    assert [only(eval(found.text, {}, row)) for row in ROWS] == rows


@pytest.mark.slow
def test_running_backwards_reaches_far():
    rows = [only(eval("x*y%13^x+y%7", {}, row)) for row in ROWS]
    found = next(finds(rows, 6, 12, Reach.NARROW_HOLES, threads=2))
    assert [only(eval(found.text, {}, row)) for row in ROWS] == rows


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
        (repr({name: name[0] + name[-2].upper() for name in MONTHS}) + "[k]", MONTHS, 70),
        (repr({name: f"#{len(name) * 31:03}{name[2]}" for name in MONTHS}) + "[k]", MONTHS, 120),
        (repr({name: name[::2] for name in MONTHS}) + "[k]", MONTHS, 110),
    ],
)
def test_a_written_table_becomes_a_hash_or_a_constant(source, keys, longest):
    facts = Facts(ast.parse(source), (3, 11))
    [lookup] = lookups_in(facts)
    finds = filter(None, expressions_for(lookup.table, lookup.room((3, 11)), (3, 11), Work()))
    texts = (to_source(apply(facts.tree, lookup.edit(find)), (3, 11)) for find in finds)
    text = next(text for text in texts if len(text.encode()) <= longest)
    assert [eval(text, {"k": key}) for key in keys] == [eval(source, {"k": key}) for key in keys]


@pytest.mark.slow
def test_the_finds_of_a_pass_do_not_depend_on_the_threads():
    rows = [truth_of(at % 3) for at in range(len(ROWS))]
    one, two = ([each.text for each in finds(rows, 4, 8, threads=count, work=3000)] for count in (1, 2))
    assert one == two != []


@pytest.mark.parametrize("text", ["len(s)", "len(s)%7", "3*len(s)-x", "-len(s)//2"])
def test_a_terminal_longer_than_the_bank_is_found(text):
    lengths = (3, 9, 14, 27, 1, 40, 8, 22, 5, 33)
    grammar = Grammar([Terminal("x", COLUMNS["x"]), Terminal("len(s)", lengths)])
    rows = [only(eval(text, {"x": x, "s": "." * n})) for x, n in zip(COLUMNS["x"], lengths, strict=True)]
    bank = Bank(grammar, rows, range(len(rows)), len(rows), Threads())
    while bank.stored < 4:
        bank.grow()
    assert any(bank.search(Pass(len(text), Reach.EVERY_FORMULA, Binding.ANY, INTEGERS)))
