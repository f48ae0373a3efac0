"""Choosing between values by indexing, arithmetic or `eval`."""

import ast
from itertools import permutations

from ...analysis.facts import Facts
from .. import toolkit as t
from ..patterns import Match, Patterns
from ..rewrite import Proposals, example, rewrite, rule
from .merging import narrow_conditional

CHOICES = (ast.IfExp, ast.Subscript, ast.BoolOp)
_SYMBOLS = {"+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div, "%": ast.Mod, "^": ast.Pow}


def as_conditional(node: ast.AST) -> ast.IfExp | None:
    """A choice between two values, however it is spelled."""
    match node:
        case ast.IfExp():
            return node
        case ast.Subscript(ast.List([no, yes]) | ast.Tuple([no, yes]), test, ast.Load()):
            return None if isinstance(test, ast.Slice) else ast.IfExp(test, yes, no)
        case ast.Subscript(ast.Constant(str(text)), ast.Compare() as test) if len(text) == 2:
            return ast.IfExp(test, ast.Constant(text[1]), ast.Constant(text[0]))
        case ast.BoolOp(ast.Or(), [first, *others]):
            no = ast.BoolOp(ast.Or(), others) if others[1:] else others[0]
            match first:
                case (
                    ast.BoolOp(ast.And(), [test, yes])
                    | ast.BinOp(ast.Compare() as test, ast.Mult(), yes)
                    | ast.BinOp(yes, ast.Mult(), ast.Compare() as test)
                ):
                    return ast.IfExp(test, yes, no)
    return None


def _outcomes(node: ast.expr) -> tuple[list[ast.expr], list[ast.expr]]:
    """The tests and the values of nested choices."""
    if not (choice := as_conditional(node)):
        return [], [node]
    yes, no = _outcomes(choice.body), _outcomes(choice.orelse)
    return [choice.test, *yes[0], *no[0]], yes[1] + no[1]


def _both_ways(node: ast.IfExp) -> list[tuple[ast.expr, ast.expr, ast.expr]]:
    return [(node.test, node.body, node.orelse), (t.negated(node.test), node.orelse, node.body)]


@example("a if x else b if y else c", "b if y else a if x else c")
@rewrite(on=ast.IfExp)
def swap_conditional(node: ast.IfExp, facts: Facts) -> Proposals:
    """Swap the first two tests of a chain of conditionals."""
    if isinstance(second := node.orelse, ast.IfExp):
        yield ast.IfExp(second.test, second.body, ast.IfExp(node.test, node.body, second.orelse))


@example("a if x<y else b", "[b,a][x<y]")
@rewrite(on=ast.IfExp)
def conditional_to_index(node: ast.IfExp, facts: Facts) -> Proposals:
    """Choose by indexing, slicing or arithmetic."""
    for test, yes, no in _both_ways(node):
        for flag in [test] if isinstance(test, ast.Compare) else [test, t.expression("C > 0", C=test)]:
            yield t.expression("[N, Y][C]", N=no, Y=yes, C=flag)
            if t.integer(no) == 0 or t.string(no) == "" or getattr(no, "elts", None) == []:
                yield t.expression("Y * C", Y=yes, C=flag)
                yield t.expression("C * Y", Y=yes, C=flag)
            elif t.string(yes):
                yield t.expression("Y * C or N", N=no, Y=yes, C=flag)
            elif not isinstance(no, ast.Constant):
                yield t.expression("C * Y or N", N=no, Y=yes, C=flag)
        yield t.expression("C and Y or N", N=no, Y=yes, C=test)
        yield t.expression("C and Y", Y=yes, C=test)
        yield t.expression("C or N", N=no, C=test)


@example("a if c=='+' else b if c=='-' else d", "[a,b,d]['+-'.find(c)]")
@rewrite(on=ast.IfExp)
def chain_to_table(node: ast.IfExp, facts: Facts) -> Proposals:
    """Look up the result of a chain of `==` tests."""
    keys: list[ast.expr] = []
    values: list[ast.expr] = []
    subjects: list[ast.expr] = []
    rest: ast.expr = node
    while isinstance(rest, ast.IfExp):
        test = rest.test
        if not isinstance(test, ast.Compare) or [type(op) for op in test.ops] != [ast.Eq]:
            break
        subjects.append(test.left)
        keys.append(test.comparators[0])
        values.append(rest.body)
        rest = rest.orelse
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


@example("5 if c else 2", "2+c*3")
@rewrite(on=ast.IfExp)
def number_from_test(node: ast.IfExp, facts: Facts) -> Proposals:
    """Compute one of two numbers from the test."""
    for test, yes, no in _both_ways(node):
        high, low = t.integer(yes), t.integer(no)
        if high is not None and low is not None:
            step = (
                test if abs(high - low) == 1 else t.expression("C * D", C=test, D=t.number(abs(high - low)))
            )
            yield ast.BinOp(no, ast.Add() if high > low else ast.Sub(), step)
            yield test
        elif isinstance(yes, ast.BinOp) and t.same(yes.left, no):
            yield t.changed(yes, right=t.expression("D * C", C=test, D=yes.right))
            yield t.changed(yes, right=test)


@example("[b,a][x<y]", "x<y and a or b")
@rewrite(on=(ast.Subscript, ast.BoolOp))
def respell_choice(node: ast.Subscript | ast.BoolOp, facts: Facts) -> Proposals:
    """Go from one spelling of a choice to another."""
    if choice := as_conditional(node):
        yield choice
        for other in (conditional_to_index, number_from_test, chain_to_table, narrow_conditional):
            yield from other(choice, facts)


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


@example("if o=='+':r=a+b\nelif o=='-':r=a-b", "r=eval(f'{a}{o}{b}')")
@rewrite(on=(*CHOICES, ast.Call, ast.If), since=(3, 6))
def dispatch_to_eval(node: ast.expr | ast.If, facts: Facts) -> Proposals:
    """Let `eval` apply the operator that the input names."""
    symbols = {t.string(constant) for constant in t.walk(node)} & set(_SYMBOLS)
    if len(symbols) < 2:
        return
    tested = [test.left for test in t.find(node, ast.Compare) if t.string(test.comparators[0]) in symbols]
    keys = tested or getattr(node, "args", None) or [getattr(node, "slice", None)]
    samples = [step for step in t.find(node, ast.BinOp) if isinstance(step.op, ast.Add | ast.Sub)]
    if not t.name_of(keys[0]) or not samples:
        return
    parts = {"A": samples[0].left, "O": keys[0], "B": samples[0].right}
    for form in ("{A}{O}{B}", "({A}){O}({B})"):
        value = t.expression(f"eval(f'{form}')", **parts)
        yield t.swapped(node.body, samples[0], value) if isinstance(node, ast.If) else value


rule(
    "Let `or` supply the answer for an empty or zero value",
    ("if C: print(A)\nelse: print(B)", "print(B or A)", "print(A or B)"),
    ("A if C else B", "A or B", "B or A"),
    example=("0 if n==0 else s", "s or 0"),
)  # fmt: skip


@example('f("a"if len(b)>1 else"")', 'f("a"*(len(b)>1))')
@rewrite(on=ast.IfExp, safe=True, late=True)
def conditional_to_arithmetic(node: ast.IfExp, facts: Facts) -> Proposals:
    """Choose by index, product or `and`/`or` instead of `if`/`else`."""
    test, first, second = node.test, node.body, node.orelse
    if facts.type_of(test) is bool and all(
        facts.is_inert(b) and facts.can_swap(test, b) for b in (first, second)
    ):
        if facts.type_of(first) is facts.type_of(second) in (str, int) and (
            t.string(second) == "" or t.integer(second) == 0
        ):
            yield ast.BinOp(first, ast.Mult(), test)
        yield ast.Subscript(ast.List([second, first], ast.Load()), test, ast.Load())
    if isinstance(first, ast.Constant) and first.value and not facts.has_hooks:
        yield ast.BoolOp(ast.Or(), [ast.BoolOp(ast.And(), [test, first]), second])


rule(
    "Use the test as the value",
    ("True if A else False", "A"), ("False if A else True", "not A"), ("1 if A else 0", "+A"),
    example=("True if a in b else False", "a in b"), types={"A": (bool,)}, safe=True,
)  # fmt: skip


rule(
    "Choose with `or` or `and`",
    ("A if A else B", "A or B"), ("B if A else A", "A and B"),
    example=("a if a else b", "a or b"),
    guard=lambda match, facts: facts.bold or (facts.is_pure(match["A"]) and not facts.has_hooks), safe=True,
)  # fmt: skip


@example("if a>b:b=a", "b=max(b,a)")
@rewrite(on=Patterns(
    ("if A>B:B=A", "B=max(B,A)"), ("if A<B:B=A", "B=min(B,A)"), ("if B<A:B=A", "B=max(B,A)"),
    ("if B>A:B=A", "B=min(B,A)"),
), safe=True)  # fmt: skip
def running_extreme(match: Match, facts: Facts) -> Proposals:
    """Keep a running extreme with `max` or `min`."""
    is_plain = t.name_of(match["B"]) and not facts.is_pinned(facts.variable(match["B"]))
    if facts.bold or (
        is_plain
        and facts.is_pure(match["A"])
        and facts.can_swap(match["A"], match["B"])
        and not (facts.has_hooks or facts.sees_identity)
    ):
        yield match.edit
