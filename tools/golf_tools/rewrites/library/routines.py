"""Routines that are written out, known by their values: the oracle says which formula one is."""

import ast
from collections.abc import Iterator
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


@lru_cache(maxsize=256)
def _spelled(texts: tuple[str, ...], names: tuple[str, ...], spare: str) -> list[tuple[str, ast.expr]]:
    """Each text that takes just so many values, with those in every order."""
    return [
        (text, t.expression(text, **dict(zip("ABC", order, strict=False), N=t.variable(spare))))
        for text in texts
        if sum(letter in text for letter in "ABC") == len(names)
        for order in permutations(map(t.variable, names))
    ]


def _formulas(texts: tuple[str, ...], names: list[str], facts: Facts) -> Iterator[tuple[ast.expr, t.Change]]:
    """Each with the edit that imports what it needs."""
    first = facts.tree.body[0]
    for text, formula in _spelled(texts, tuple(names), next(t.fresh_names(facts.tree)).id):
        if ":=" not in text or facts.version >= (3, 8):
            imports = [ast.Import([ast.alias(name)]) for name in _MODULES if f"{name}." in text]
            yield formula, {first: [*imports, first]} if imports else {}


def _routine_edits(node: Any, facts: Facts, texts: tuple[str, ...]) -> Proposals:
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        names = [each.arg for each in node.args.args]
    elif t.callee(node) in ("all", "any", "sum") and t.find(node, ast.comprehension):
        names = sorted(
            t.reads(node) - t.writes(node) & {each.name for each in facts.variables if each.writes}
        )
    else:
        return
    if len(t.walk(node)) <= 9:
        return
    for formula, imports in _formulas(texts, names, facts):
        if isinstance(node, ast.FunctionDef):
            new: list[Any] = [t.changed(node, body=[ast.Return(formula)])]
        elif isinstance(node, ast.Lambda):
            new = [t.changed(node, body=formula)]
        else:
            new = [formula, t.negated(formula)]
        for each in new:
            yield {node: [*imports[node][:-1], each]} if node in imports else imports | {node: each}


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


@example("while b:a,b=b,a%b", "import math\na=math.gcd(a,b)")
@rewrite(on=(ast.While, ast.For))
def known_loop(node: ast.While | ast.For, facts: Facts) -> Proposals:
    """Use the library or a formula for a loop that computes one value."""
    names = sorted(t.reads(node) & ({each.name for each in facts.variables if each.writes} | t.writes(node)))
    own = t.writes(node.target) if isinstance(node, ast.For) else set()
    results, names = sorted(t.writes(node) - own), [name for name in names if name not in own]
    if len(results) <= 2 and len(names) <= 3:
        for result in results:
            for given in (names, [name for name in names if name != result]):
                for formula, imports in _formulas(_ROUTINES, given, facts):
                    new = t.assign(t.variable(result), formula)
                    yield {node: [*imports[node][:-1], new]} if node in imports else imports | {node: new}


rule(
    "Write a search with `break` and `else` as `all`",
    ("for I in R:\n if C: break\nelse: B", "if all(NOT(C) for I in R): B"),
    ("for I in R:\n if A < 1: break\nelse: B", "if all(A for I in R): B"),
)  # fmt: skip
