"""Choices written as products and sums."""

import ast
from itertools import permutations
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite, rule
from .merging import CHOICES, as_conditional


def _chain(node: Any) -> tuple[list[tuple[ast.expr, Any]], Any]:
    """The tests with what they choose, and what is left."""
    choices = []
    while choice := node if isinstance(node, ast.If) else as_conditional(node):
        choices.append((choice.test, _single(choice.body)))
        node = _single(choice.orelse)
    return choices, node


def _single(part: Any) -> Any:
    return part[0] if isinstance(part, list) and len(part) == 1 else part


def _value_of(part: Any) -> ast.expr | None:
    """What a branch prints, returns or assigns."""
    match part:
        case ast.Expr(ast.Call(args=[value])) | ast.Return(value) | ast.Assign(value=value):
            return value
    return part if isinstance(part, ast.expr) else None


@example("'ab'if x else'a'if y else'b'if z else n", "'a'*y+'b'*z or n")
@example("[[[n,'b'][z],'a'][y],'ab'][x]", "'a'*y+'b'*z or n")
@example("if x:f('a')\nelif y:f('b')\nelse:f(n)", "f('a'*x+'b'*y or n)")
@rewrite(on=(*CHOICES, ast.If))
def choices_to_products(node: ast.expr | ast.If, facts: Facts) -> Proposals:
    """Add up the value of each test that holds, with `or` for when none does."""
    branches, last = _chain(node)
    choices = [(test, value) for test, part in branches if (value := _value_of(part))]
    if not choices or len(choices) < len(branches) or not (rest := _value_of(last)):
        return
    texts = [text for _, value in choices if (text := t.string(value))]
    joined = {one + other for one, other in permutations(texts, 2)}
    simple = [choice for choice in choices if t.string(choice[1]) not in joined]
    for chosen in (simple, simple[::-1]) if simple[1:] else (simple,):
        total, *terms = (t.expression("V*C", V=value, C=test) for test, value in chosen)
        for term in terms:
            total = t.expression("A+B", A=total, B=term)
        yield t.swapped(last, rest, t.expression("A or B", A=total, B=rest))


@example("for i in range(1,9):f(i%3<1,i)", "for i in range(8):f(i%3//2,-~i)")
@rewrite(on=(ast.For, ast.comprehension))
def count_from_zero(loop: ast.For | ast.comprehension, facts: Facts) -> Proposals:
    """Start a range at 0, and find multiples by their last remainder."""
    index, bounds = t.name_of(loop.target), t.range_of(loop.iter)
    if not (index and bounds and t.integer(bounds[0]) == t.integer(bounds[2]) == 1):
        return
    stop = t.integer(bounds[1])
    items = t.expression("range(N)", N=t.number(stop - 1) if stop else t.expression("N-1", N=bounds[1]))
    edit: t.Change = {loop.iter: items}
    scope = loop if isinstance(loop, ast.For) else facts.parents[loop]
    for use in t.uses(scope, index):
        match facts.parents[use], facts.parents.get(facts.parents[use]):
            case (
                ast.BinOp(left, ast.Mod(), ast.Constant(int(modulus))),
                ast.Compare(ops=[ast.Lt() | ast.Eq()], comparators=[ast.Constant(0 | 1)]) as test,
            ) if left is use:
                edit[test] = t.expression(f"{index}%{modulus}//{modulus - 1}")
            case _ if use is not loop.target:
                edit[use] = t.expression(f"-~{index}")
    yield edit


rule(
    "Write a repeated operand once",
    ("A + A", "A * 2"), ("A * A", "A ** 2"), ("A, A", "[A] * 2"), ("[A, A]", "[A] * 2"),
)  # fmt: skip


rule(
    "Swap `any` and `all`",
    ("any(A for _ in GS)", "not all(NOT(A) for _ in GS)"),
    ("all(A for _ in GS)", "not any(NOT(A) for _ in GS)"),
    ("not any(A for _ in GS)", "all(NOT(A) for _ in GS)"),
    ("not all(A for _ in GS)", "any(NOT(A) for _ in GS)"),
    ("Y if any(A for _ in GS) else N", "N if all(NOT(A) for _ in GS) else Y"),
    ("Y if all(A for _ in GS) else N", "N if any(NOT(A) for _ in GS) else Y"),
)  # fmt: skip
