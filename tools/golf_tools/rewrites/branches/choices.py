"""Choosing between values by indexing, arithmetic or `eval`."""

import ast
from itertools import permutations

from ...analysis.facts import Facts
from .. import toolkit as t
from ..guards import holds, inert, no_hooks, no_identity, pure, swappable, typed
from ..rewrite import Proposals, example, rewrite, rule
from .merging import CHOICES, as_conditional


def _outcomes(node: ast.expr) -> tuple[list[ast.expr], list[ast.expr]]:
    """The tests and the values of nested choices."""
    if not (choice := as_conditional(node)):
        return [], [node]
    yes, no = _outcomes(choice.body), _outcomes(choice.orelse)
    return [choice.test, *yes[0], *no[0]], yes[1] + no[1]


rule(
    "Swap the first two tests of a chain of conditionals",
    ("A if X else B if Y else C", "B if Y else A if X else C"),
)  # fmt: skip


_SPELLINGS = ("Y if C else N", "[N, Y][C]", "C and Y or N", "C * Y or N")

rule(
    "Go from one spelling of a choice to another",
    *((spelling, *(other for other in _SPELLINGS if other != spelling)) for spelling in _SPELLINGS),
    ("Y if C else N", "Y * C or N", "[N, Y][C > 0]"), ("Y * C or N", "[N, Y][C]", "C and Y or N"),
)  # fmt: skip


rule(
    "Choose by the opposite test",
    *((spelling, "[Y, N][NOT(C)]", "NOT(C) and N or Y", "NOT(C) * N or Y") for spelling in _SPELLINGS),
)  # fmt: skip


rule(
    "Leave out one side of a choice",
    *((spelling, "C and Y", "C or N", "NOT(C) and N", "NOT(C) or Y") for spelling in _SPELLINGS[:3]),
    *((spelling, "C * Y", "Y * C", "NOT(C) * N", "N * NOT(C)", "(C > 0) * Y") for spelling in _SPELLINGS[:2]),
)  # fmt: skip


@example("a if c=='+' else b if c=='-' else d", "[a,b,d]['+-'.find(c)]")
@rewrite(on=CHOICES)
def chain_to_table(node: ast.expr, facts: Facts) -> Proposals:
    """Look up the result of a chain of `==` tests."""
    keys: list[ast.expr] = []
    values: list[ast.expr] = []
    subjects: list[ast.expr] = []
    rest: ast.expr = node
    while choice := as_conditional(rest):
        test = choice.test
        if not isinstance(test, ast.Compare) or [type(op) for op in test.ops] != [ast.Eq]:
            break
        subjects.append(test.left)
        keys.append(test.comparators[0])
        values.append(choice.body)
        rest = choice.orelse
    if len(keys) < 2 or not all(t.same(subject, subjects[0]) for subject in subjects):
        return
    parts = {"X": subjects[0], "L": ast.List([*values, rest], ast.Load())}
    yield t.expression("D.get(X, R)", D=ast.Dict(list(keys), values), R=rest, **parts)
    if all(len(t.string(key) or "") == 1 for key in keys):
        letters = "".join(t.string(key) or "" for key in keys)
        yield t.expression("L[S.find(X)]", S=ast.Constant(letters), **parts)
        for order in (letters, letters[::-1], "_" + letters, "_" + letters[::-1]):
            yield t.expression("S.find(X)", S=ast.Constant(order), **parts)
    by_number = {t.integer(key): value for key, value in zip(keys, values, strict=True)}
    if all(key is not None and 0 <= key <= len(keys) for key in by_number):
        table = [by_number.get(index, rest) for index in range(len(keys) + 1)]
        yield t.expression("L[X]", L=ast.List(table, ast.Load()), X=subjects[0])


rule(
    "Compute one of two numbers from the test",
    ("NUM if C else NUM2", "FOLD(NUM2 + C * EVAL(NUM - NUM2))", "FOLD(NUM + NOT(C) * EVAL(NUM2 - NUM))"),
    ("[NUM2, NUM][C]", "FOLD(NUM2 + C * EVAL(NUM - NUM2))", "FOLD(NUM + NOT(C) * EVAL(NUM2 - NUM))"),
    ("C and NUM or NUM2", "FOLD(NUM2 + C * EVAL(NUM - NUM2))"),
    ("A @ B if C else A", "A @ (B * C)", "A @ C"), ("A if C else A @ B", "A @ (B * NOT(C))", "A @ NOT(C)"),
    ("[A, A @ B][C]", "A @ (B * C)", "A @ C"), ("[A @ B, A][C]", "A @ (B * NOT(C))", "A @ NOT(C)"),
)  # fmt: skip


@example("'0' if r<1 else '+' if r<2 else '-'", "'0+-'[r]")
@rewrite(on=CHOICES)
def choice_to_lookup(node: ast.expr, facts: Facts) -> Proposals:
    """Index a table with the value that nested choices test."""
    tests, values = _outcomes(node)
    if not 1 < len(values) < 5 or not all(isinstance(value, ast.Constant | ast.UnaryOp) for value in values):
        return
    subjects = [side for test in tests for side in (test, *t.header(test)) if t.reads(side)]
    keys = [*{t.shape(subject): subject for subject in subjects}.values()]
    if len(tests) == 2:
        keys += [t.expression(form, A=tests[0], B=tests[1]) for form in ("A + B", "A - B")]
    for order in permutations(values) if len(values) < 4 else (values, values[::-1]):
        words = [t.string(value) or "" for value in order]
        for key in keys:
            if all(len(word) == 1 for word in words):
                yield t.expression("S[K]", S=ast.Constant("".join(words)), K=key)
            else:
                yield t.expression("L[K]", L=ast.List(list(order), ast.Load()), K=key)


rule(
    "Let `or` supply the answer for an empty or zero value",
    ("if C: print(A)\nelse: print(B)", "print(B or A)", "print(A or B)"),
    ("A if C else B", "A or B", "B or A"),
)  # fmt: skip


rule(
    "Choose by a product",
    ("S if C else ''", "S * C"), ("I if C else 0", "I * C"),
    safe_if=(typed(C=(bool,), S=(str,), I=(int,)), inert("S", "I"), swappable("C", "S", "I")), late=True,
)  # fmt: skip


rule(
    "Choose by index",
    ("Y if C else N", "[N, Y][C]"),
    safe_if=(typed(C=(bool,)), inert("Y", "N"), swappable("C", "Y", "N")), late=True,
)  # fmt: skip


rule(
    "Choose with `and` and `or`",
    ("Y if C else N", "C and Y or N"),
    safe_if=(holds(lambda yes, facts: isinstance(yes, ast.Constant) and yes.value, "Y"), no_hooks), late=True,
)  # fmt: skip


rule(
    "Use the test as the value",
    ("True if A else False", "A"), ("False if A else True", "not A"), ("1 if A else 0", "+A"),
    safe_if=typed(A=(bool,)),
)  # fmt: skip


rule(
    "Choose with `or` or `and`",
    ("A if A else B", "A or B"), ("B if A else A", "A and B"),
    safe_if=(pure("A"), no_hooks),
)  # fmt: skip


def _is_plain_variable(node: ast.expr, facts: Facts) -> bool:
    return isinstance(node, ast.Name) and not facts.is_pinned(facts.variable(node))


rule(
    "Keep a running extreme with `max` or `min`",
    ("if A>B:B=A", "B=max(B,A)"), ("if A<B:B=A", "B=min(B,A)"), ("if B<A:B=A", "B=max(B,A)"),
    ("if B>A:B=A", "B=min(B,A)"),
    safe_if=(holds(_is_plain_variable, "B"), pure("A"), swappable("A", "B"), no_hooks, no_identity),
)  # fmt: skip
