"""Each replacement of each row has an example in rows.tsv, which is run before and after it."""

import ast
import contextlib
import dataclasses
import io
import json
import sys
from collections import defaultdict
from pathlib import Path
from unittest import mock

import pytest

from golf_harness.running.syntax import parse_quietly
from golf_tools.analysis.facts import Facts
from golf_tools.rewrites.catalogue import CATALOGUE
from golf_tools.rewrites.patterns import Patterns
from golf_tools.syntax.printer import to_source
from golf_tools.syntax.trees import apply

VERSION, STDIN, MOST_LINES = (3, 11), "2\n3\n5\n", 2000
RULES = [each for each in CATALOGUE if each.examples is None]
EXAMPLES = defaultdict(list)
for line in Path(__file__).with_name("rows.tsv").read_text().splitlines():
    pattern, program = map(json.loads, line.split("\t"))
    EXAMPLES[pattern].append(program)


def run(program):
    """What it prints, and whether it ends well. A wrong variant may loop for ever, so lines are counted."""
    stdin, stdout, lines = io.StringIO(STDIN), io.StringIO(), iter(range(MOST_LINES))
    stdin.buffer = stdin

    def count(frame, event, argument):
        next(lines)
        return count

    tracer = sys.gettrace()
    with mock.patch("sys.stdin", stdin), contextlib.redirect_stdout(stdout):
        sys.settrace(count)
        try:
            exec(program, {"__name__": "__main__", "open": lambda _: stdin, "exit": sys.exit})
        except (Exception, SystemExit) as error:
            return stdout.getvalue(), isinstance(error, SystemExit)
        finally:
            sys.settrace(tracer)
    return stdout.getvalue(), True


def variants(rule, pattern, replacement, program, has_oracle):
    tree = parse_quietly(program)
    companions = [row for row in rule.on.rows if rule.drops_import and row[0] != pattern]
    alone = dataclasses.replace(rule, on=Patterns((pattern, replacement), *companions))
    texts = (to_source(apply(tree, edit), VERSION) for edit in alone.edits(Facts(tree, VERSION, has_oracle)))
    return [text for text in texts if text != to_source(tree, VERSION)]


def shows(rule, pattern, replacement, program):
    """A safe rule must apply without an oracle, and be right wherever it does."""
    printed, ends_well = run(program)
    results = [run(text) for text in variants(rule, pattern, replacement, program, not rule.safe)]
    if rule.safe:
        assert set(results) <= {(printed, ends_well)}, (pattern, replacement, program)
    return printed.split() and printed.split() in (output.split() for output, _ in results)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.summary)
def test_each_replacement_keeps_the_output_of_an_example(rule):
    lacking = [
        (pattern, replacement)
        for pattern, *replacements in rule.on.rows
        for replacement in replacements
        if not any(shows(rule, pattern, replacement, program) for program in EXAMPLES[pattern])
    ]
    assert lacking == []


def test_no_example_outlives_its_row():
    assert EXAMPLES.keys() <= {pattern for rule in RULES for pattern, *_ in rule.on.rows}


@pytest.mark.parametrize(
    ("pattern", "replacement", "program", "wanted"),
    [
        ("F(AS, B, CS)", "F(AS, CS)", "f(a,b,*c)", ["f(b,*c)", "f(a,*c)"]),
        ("A @ B", "B @ A", "a%b", ["b%a"]),
        ("A @ (B @ C)", "(A @ B) @ C", "a-(b+c)", []),
        ("NAME + NUM", "EVAL(NUM * 2)", "a+-3,a+b,a.b+1", ["-6,a+b,a.b+1"]),
        ("A in [BS]", "A in EVAL(''.join(BS))", "a in['b',c]", []),
        ("X = A; BS", "SUB(BS, X, A)", "f();x=1;g(x);h(x)", ["f();g(1);h(1)"]),
        ("A()\nBS\nA()", "BS", "f();g();f();h()", ["g();h()"]),
        ("AS and B and CS", "AS and CS", "a and b", ["b", "a"]),
        ("if C: B", "C and B", "if a:b=1", []),
        ("range(0, A)", "range(A)", "f=lambda a,r=range:r(0,a)+a(0,r)", ["f=lambda a,r=range:r(a)+a(0,r)"]),
        ("[A for X in L]", "A", "sum(a for b in c)", ["sum(a)"]),
        (
            "[A for _ in GS]",
            "{A for _ in GS}",
            "[a for a in b if a for c in a]",
            ["{a for a in b if a for c in a}"],
        ),
    ],
)
def test_the_language_of_patterns(pattern, replacement, program, wanted):
    unguarded = next(rule for rule in RULES if rule.summary == "Reorder operands")
    assert variants(unguarded, pattern, replacement, program, True) == [
        to_source(ast.parse(text), VERSION) for text in wanted
    ]


@pytest.mark.parametrize("program", ["r=range;r(0,3)", "print(a for a in b)"])
def test_without_an_oracle_a_pattern_matches_only_what_it_spells(program):
    patterns, facts = Patterns(("range(0, A)",), ("[A for X in L]",)), Facts(ast.parse(program), VERSION)
    assert not [match for node in facts.nodes for match in patterns.matches(node, facts)]
