"""Shorter spellings of built-in calls and methods."""

import ast

from ...analysis.facts import Facts
from .. import toolkit as t
from ..patterns import Match, Patterns
from ..rewrite import Proposals, example, rewrite, rule
from .sequences import is_only_iterated, is_plain_iterable

rule(
    "Use a shorter spelling that gives the same value here",
    ("A.copy()", "A * 1", "{*A}"), ("A[:]", "A * 1"), ("(*(A for X in L),)", "[A for X in L]"),
    ("A[:][:N]", "A[:N]"), ("A.index(X)", "A.find(X)"), ("A.get(K, D)", "A[K]", "A.get(K) or D"),
    ("A.get(K)", "A[K]"), ("A[K] if K in A else D", "A.get(K, D)"), ("A.strip()", "A[:-1]"),
    ("A.rstrip()", "A[:-1]", "A.strip()"), ("A.rstrip(X)", "A[:-1]", "A.strip(X)"),
    ("A.lstrip(X)", "A.strip(X)"), ("A.splitlines()", "A.split()"), ("A.split(X)", "A.split()"),
    ("sorted(A, reverse=R)", "sorted(A)[::-1]"), ("sorted(A)[0]", "min(A)"), ("sorted(A)[-1]", "max(A)"),
    ("[A] + B", "[A, *B]"), ("A + [B]", "[*A, B]"), ("[A for X in range(N)]", "[A] * N", "eval('[],' * N)"),
    ("[F(X) for X in A]", "[*map(F, A)]", "map(F, A)"), ("(F(X) for X in A)", "map(F, A)"),
    ("[A for X in L]", "(A for X in L)", "{A for X in L}"), ("(A for X in L)", "[A for X in L]"),
    ("map(F, L)", "[F(NEW) for NEW in L]"), ("[*map(F, L)]", "map(F, L)"),
    ("''.join(A[I:I + 3])", "A[I] + A[I + 1] + A[I + 2]"), ("A[I] + A[I + 1] + A[I + 2]", "sum(A[I:I + 3])"),
    ("''.join([A, B])", "A + B"), ("''.join([A, B, C])", "A + B + C"),
    ("A[I] + A[I + 1]", "sum(A[I:I + 2])"), ("A[I:I + N]", "A[I:][:N]"),
    ("ord(A) - ord(B)", "ord(A) % 32", "ord(A) % 32 - 1", "int(A, 36) - 10"), ("chr(A)", "'%c' % A"),
    ("bin(A)[2:]", "f'{A:b}'"), ("str(A)", "f'{A}'"), ("float(A)", "eval(A)"),
    example=("a.copy()", "a*1"),
)  # fmt: skip


@example("list(a)", "[*a]")
@rewrite(on=Patterns(
    ("list(A)", "[*A]"), ("set(A)", "{*A}"), ("tuple(A)", "(*A,)"), ("list()", "[]"), ("dict()", "{}"),
    ("tuple()", "()"), ("str()", "''"), ("set([A for B in C])", "{A for B in C}"),
    ("{*(A for B in C)}", "{A for B in C}"), ("[*(A for B in C)]", "[A for B in C]"),
), safe=True, since=(3, 5))  # fmt: skip
def display_for_call(match: Match, facts: Facts) -> Proposals:
    """Write a display in place of a call."""
    if "B" not in match.found:
        is_safe = "A" not in match.found or (is_plain_iterable(match["A"], facts) and not facts.sees_identity)
    else:
        # A set hashes each item as it comes.
        is_hashable = not isinstance(match.node, ast.Call) or facts.is_immutable(match["A"])
        is_safe = is_hashable and not facts.may_stop
    if is_safe or facts.bold:
        yield match.edit


rule(
    "Leave out an argument that is the default",
    ("range(0,A)", "range(A)"), ("range(A,B,1)", "range(A,B)"), ("enumerate(A,0)", "enumerate(A)"),
    ("enumerate(A,start=B)", "enumerate(A,B)"), ("sum(A,0)", "sum(A)"), ("exit(0)", "exit()"),
    ("print('')", "print()"),
    example=("range(0,a)", "range(a)"),
    guard=lambda match, facts: not (facts.catches_errors and t.callee(match.node) == "exit"), safe=True,
)  # fmt: skip


rule(
    "Drop a call that changes no string",
    ("A.strip().split()", "A.split()"), ("A.rstrip().split()", "A.split()"), ("str(A)", "A"),
    example=("input().strip().split()", "input().split()"), types={"A": (str,)}, safe=True,
)  # fmt: skip


# It is unsafe, since `strip` also takes the separators 0x1c to 0x1f.
rule(
    "Let `int` and `float` skip the spaces",
    ("int(A.strip())", "int(A)"), ("int(A.rstrip())", "int(A)"), ("float(A.strip())", "float(A)"),
    example=("int(input().strip())", "int(input())"),
)  # fmt: skip


rule(
    "Drop `int` around an integer",
    ("int(A)", "A"),
    example=("int(len(a))", "len(a)"), types={"A": (int,)}, safe=True,
)  # fmt: skip


rule(
    "Leave out the default bounds of a slice",
    ("A[0:B]", "A[:B]"), ("A[0:]", "A[:]"), ("A[B:C:1]", "A[B:C]"),
    example=("a[0:b]", "a[:b]"), guard=lambda match, facts: facts.bold or not facts.has_hooks, safe=True,
)  # fmt: skip


rule(
    "Count from the end",
    ("A[len(A)-1]", "A[-1]"), ("A[B:len(A)]", "A[B:]"),
    example=("a=input();a[len(a)-1]", "a=input();a[-1]"),
    guard=lambda match, facts: (
        t.name_of(match["A"]) and match.has_types(facts, A=(str, list, tuple)) and facts.is_pure(match.node)
    ),
    safe=True,
)  # fmt: skip


rule(
    "Copy a list with a slice",
    ("A.copy()", "A[:]"),
    example=("a=[];a.copy()", "a=[];a[:]"), types={"A": (list,)}, safe=True,
)  # fmt: skip


rule(
    "Reverse a string with a slice",
    ("''.join(reversed(A))", "A[::-1]"),
    example=('"".join(reversed(input()))', "input()[::-1]"), types={"A": (str,)}, safe=True,
)  # fmt: skip


rule(
    "Iterate backwards with a slice",
    ("reversed(A)", "A[::-1]"),
    example=("for a in reversed(input()):0", "for a in input()[::-1]:0"),
    guard=lambda match, facts: (
        is_only_iterated(match.node, facts) and match.has_types(facts, A=(str, tuple, range))
    ),
    safe=True,
)  # fmt: skip


@example("a={};sorted(a.keys())", "a={};sorted(a)")
@example("a={};b in a.keys()", "a={};b in a")
@rewrite(on=Patterns(("A.keys()", "A"), ("B in A.keys()", "B in A")), safe=True)
def iterate_over_keys(match: Match, facts: Facts) -> Proposals:
    """Use a dict for its keys."""
    if match.has_types(facts, A=(dict,)) and ("B" in match.found or is_only_iterated(match.node, facts)):
        yield match.edit


# It is unsafe, since `A % B < 1` needs integers and a positive `B`.
rule(
    "Test for a whole number with a remainder",
    ("A.is_integer()", "A % 1 == 0"), ("(A / B).is_integer()", "A % B < 1"),
    example=("a.is_integer()", "a%1==0"),
)  # fmt: skip
