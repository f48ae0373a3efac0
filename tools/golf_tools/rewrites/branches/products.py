"""Choices written as products, sums and searches in a text."""

import ast
from itertools import permutations
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..patterns import Match, Patterns
from ..rewrite import Proposals, example, rewrite, rule


def _chain(node: Any) -> tuple[list[tuple[ast.expr, Any]], Any]:
    """The tests with what they choose, and what is left."""
    choices = []
    while isinstance(node, ast.IfExp | ast.If):
        choices.append((node.test, _single(node.body)))
        node = _single(node.orelse)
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
@example("if x:f('a')\nelif y:f('b')\nelse:f(n)", "f('a'*x+'b'*y or n)")
@rewrite(on=(ast.IfExp, ast.If))
def choices_to_products(node: ast.IfExp | ast.If, facts: Facts) -> Proposals:
    """Add up the value of each test that holds, with `or` for when none does."""
    branches, last = _chain(node)
    choices = [(test, value) for test, part in branches if (value := _value_of(part))]
    if len(choices) < len(branches) or not (rest := _value_of(last)):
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


@example("['one','two','six'].index(s)", "'newoix'.find(s[1:])//2")
@rewrite(on=Patterns(("A.index(S)",), ("A[S]",)))
def words_to_find(match: Match, facts: Facts) -> Proposals:
    """Find a word by a slice of it, in one text."""
    table, first = match["A"], 0
    if isinstance(table, ast.Dict):
        values = [t.integer(value) for value in table.values]
        first = (values[0] if values else 0) or 0
        words = (
            [t.string(key) or "" for key in table.keys]
            if values == [*range(first, first + len(values))]
            else []
        )
    elif isinstance(match.node, ast.Subscript):
        return
    elif t.callee(table) == "split" and isinstance(table.func, ast.Attribute):
        words = (t.string(table.func.value) or "").split()
    else:
        words = [t.string(each) or "" for each in getattr(table, "elts", ())]
    spans = ((0, 1), (-1, None), (0, 2), (1, None), (2, None), (-2, None), (1, 3), (0, 3), (-3, None))
    if len(words) > 2 and 0 <= first < 3:
        for start, stop in spans:
            keys = [word[start:stop] for word in words]
            if width := max(map(len, keys)):
                text = " " * width * first + "".join(key.ljust(width) for key in keys).rstrip()
                if all(text.find(key) // width == at for at, key in enumerate(keys, first)):
                    key = f"{start}" if width == 1 else f"{start or ''}:{stop or ''}"
                    form = f"T.find(S[{key}])" + (f"//{width}" if width > 1 else "")
                    yield t.expression(form, T=ast.Constant(text), S=match["S"])


@example("[0,3,1,2,2,1][i]", "1692>>i*2&3")
@rewrite(on=Patterns(("A[I]",)))
def table_to_number(match: Match, facts: Facts) -> Proposals:
    """Pack a table of small numbers into the digits of one."""
    table = match["A"]
    is_bytes = isinstance(table, ast.Constant) and isinstance(table.value, bytes)
    items = table.value if is_bytes else map(t.integer, getattr(table, "elts", ()))
    values = [value for value in items if value is not None]
    if not 2 < len(values) < 200 or len(values) != len(table.value if is_bytes else table.elts):
        return
    for least in {min(values), min(0, *values)}:
        base = max(2, max(values) - least + 1)
        bits = (base - 1).bit_length()
        shifted = f"{{}}>>I{(f'*{bits}' if bits > 1 else '')}"
        for radix, form in ((1 << bits, f"{shifted}&{(1 << bits) - 1}"), (base, f"{{}}//{base}**I%{base}")):
            number = sum((value - least) * radix**at for at, value in enumerate(values))
            if number.bit_length() < 2000:
                text = form.format(number)
                yield t.expression(f"({text})+{least}" if least else text, I=match["I"])
