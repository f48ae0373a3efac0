"""Folding and spelling constants."""

import ast
import math
from collections.abc import Iterator

from ...analysis.facts import Facts
from .. import toolkit as t
from ..guards import holds, no_identity, typed
from ..rewrite import Proposals, example, rewrite, rule

rule(
    "Work out constant arithmetic",
    *((f"NUM {symbol} NUM2", f"EVAL(NUM {symbol} NUM2)") for symbol in ("+", "-", "*", "//", "%", *"|&^")),
    ("STR + STR2", "EVAL(STR + STR2)"),
    safe_if=no_identity,
)  # fmt: skip


rule(
    "Write out a small power or repetition",
    ("NUM ** NUM2", "EVAL(NUM ** NUM2)"), ("STR * NUM2", "EVAL(STR * NUM2)"),
    when=holds(lambda count, facts: t.integer(count) in range(20), "NUM2"), safe_if=no_identity,
)  # fmt: skip


rule(
    "Add up the constants that end a sum",
    ("A + NUM + NUM2", "A + EVAL(NUM + NUM2)"), ("A - NUM - NUM2", "A - EVAL(NUM + NUM2)"),
    ("A + NUM - NUM", "A"), ("A - NUM + NUM", "A"),
    ("A + NUM - NUM2", "A + EVAL(NUM - NUM2)", "A - EVAL(NUM2 - NUM)"),
    ("A - NUM + NUM2", "A + EVAL(NUM2 - NUM)", "A - EVAL(NUM - NUM2)"),
    safe_if=(typed(A=(int,)), no_identity),
)  # fmt: skip


def _formulas(value: int) -> Iterator[str]:
    zeros, tens = (value & -value).bit_length() - 1, len(str(value)) - len(str(value).rstrip("0"))
    yield from (f"{value >> zeros}<<{zeros}", f"{value // 10**tens}*10**{tens}")
    for base in (10, *range(2, 100)):
        exponent = round(math.log(value, base))
        if abs(rest := value - base**exponent) < 100:
            yield f"{base}**{exponent}{rest:+}".removesuffix("+0")


@example("1048576", "4**10")
@example("f(1000000007)", "f(10**9+7)")
@rewrite(on=ast.Constant, safe=True, late=True)
def spell_constant(node: ast.Constant, facts: Facts) -> Proposals:
    """Spell a long constant as a formula."""
    value = node.value
    if facts.is_fixed_syntax(node) or facts.is_docstring(node):
        return
    if type(value) is int and 10**4 < value < 2**128 and not facts.sees_identity:
        guesses = [f"int({value:.0e})", "9**9", "8**8"] if facts.has_oracle else []
        yield from map(t.expression, sorted([*_formulas(value), *guesses], key=len))
    elif isinstance(value, bool):
        yield ast.Compare(ast.Constant(0), [ast.Lt() if value else ast.Gt()], [ast.Constant(1)])
    elif isinstance(value, str) and len(value) > 3 and not facts.sees_identity:
        period = (value + value).find(value, 1)
        if period < len(value):
            yield ast.BinOp(ast.Constant(value[:period]), ast.Mult(), ast.Constant(len(value) // period))


rule(
    "Write infinity as a literal",
    ("float('inf')", "1e999"), ("float('-inf')", "-1e999"),
    safe=True,
)  # fmt: skip
