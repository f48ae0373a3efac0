"""Routines that are written out, known by their values: the oracle says which formula one is."""

import ast
from functools import lru_cache
from itertools import permutations
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite, rule

_ROUTINES = (
    *("math.factorial(A)", "math.isqrt(A)", "math.prod(A)", "int(A**.5)", "A**.5%1==0", "A.bit_length()"),
    *("A>1 and all(A%N for N in range(2,A))", "sum(A%N<1 for N in range(1,A))==1", "bin(A).count('1')"),
    *("sum(N for N in range(1,A)if A%N<1)", "sum(map(int,str(A)))", "int(str(A)[::-1])", "len(str(A))"),
    *("A*-~A//2", "abs(A)", "f'{A:b}'", "int(A,2)", "A[::-1]", "A==A[::-1]", "sorted(A)", "sorted({*A})"),
    *("sum(A)", "max(A)", "min(A)", "max(A,key=A.count)", "min(A,key=A.count)", "sum(A,[])", "A.title()"),
    *("[*zip(*A)]", "[*zip(*A[::-1])]", "[*zip(*A)][::-1]", "[N[::-1]for N in A]", "A.split()"),
    *("max(N:=sum(A,[]),key=N.count)", "min(N:=sum(A,[]),key=N.count)", "A.swapcase()"),
    *("itertools.permutations(A)", "[*itertools.accumulate(A)]", r"re.findall(r'\d+',A)"),
    *("math.gcd(A,B)", "math.lcm(A,B)", "math.comb(A,B)", "math.perm(A,B)", "math.dist(A,B)", "A**B"),
    *("pow(A,-1,B)", "bisect.bisect(A,B)", "bisect.bisect_left(A,B)", "A.count(B)", "A.find(B)", "B in A"),
    *(
        "A.index(B)",
        "int(A,B)",
        "sorted(A)==sorted(B)",
        "itertools.combinations(A,B)",
        "max(A,B)",
        "min(A,B)",
    ),
    *("A+B", "[*map(list.__add__,A,B)]", "pow(A,B,C)", "A.replace(B,C)"),
)
# Fermat's test takes some composites for primes, the first being 341.
_NEARLY_PRIME = ("2**A%A==2%A", "2**~-A%A<2", "2**A%A==2", "A>1 and 2**A%A==2%A", "6**A%A==6%A")
_MODULES = ("math", "itertools", "bisect", "re")
_FEWEST_NODES = 9


@lru_cache(maxsize=256)
def _spelled(texts: tuple[str, ...], names: tuple[str, ...], spare: str) -> list[tuple[str, ast.expr]]:
    """Each text that takes just so many values, with those in every order."""
    return [
        (text, t.expression(text, **dict(zip("ABC", order, strict=False), N=t.variable(spare))))
        for text in texts
        if sum(letter in text for letter in "ABC") == len(names)
        for order in permutations(map(t.variable, names))
    ]


def _arguments(node: ast.AST, facts: Facts) -> list[str]:
    """The variables that a routine works on. Empty if the node is no routine, or has few parts."""
    if len(t.walk(node)) <= _FEWEST_NODES:
        return []
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        return [each.arg for each in node.args.args]
    if t.callee(node) in ("all", "any", "sum") and t.find(node, ast.comprehension):
        return sorted(t.reads(node) - t.writes(node) & {each.name for each in facts.variables if each.writes})
    return []


def _routine_edits(node: Any, facts: Facts, texts: tuple[str, ...]) -> Proposals:
    if not (names := _arguments(node, facts)):
        return
    first = facts.tree.body[0]
    for text, formula in _spelled(texts, tuple(names), next(t.fresh_names(facts.tree)).id):
        if ":=" in text and facts.version < (3, 8):
            continue
        imports = [ast.Import([ast.alias(name)]) for name in _MODULES if f"{name}." in text]
        forms: list[Any] = [formula, t.negated(formula)]
        if not isinstance(node, ast.Call):
            forms = [t.changed(node, body=formula if isinstance(node, ast.Lambda) else [ast.Return(formula)])]
        for form in forms:
            yield {node: form, first: [*imports, form if node is first else first]} if imports else form


@example("def f(a,b):\n while b:a,b=b,a%b\n return a", "import math\ndef f(a,b):return math.gcd(a,b)")
@rewrite(on=(ast.FunctionDef, ast.Lambda, ast.Call))
def known_routine(node: ast.AST, facts: Facts) -> Proposals:
    """Use the library or a formula for a routine that is written out."""
    yield from _routine_edits(node, facts, _ROUTINES)


@example("n=f();all(n%d for d in range(2,n))", "n=f();2**n%n==2%n")
@rewrite(on=(ast.FunctionDef, ast.Lambda, ast.Call), fits=True)
def fermat_test(node: ast.AST, facts: Facts) -> Proposals:
    """Tell primes by a power."""
    yield from _routine_edits(node, facts, _NEARLY_PRIME)


rule(
    "Write a search with `break` and `else` as `all`",
    ("for I in R:\n if C: break\nelse: B", "if all(NOT(C) for I in R): B"),
    ("for I in R:\n if A < 1: break\nelse: B", "if all(A for I in R): B"),
)  # fmt: skip
