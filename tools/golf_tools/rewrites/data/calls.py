"""Shorter spellings of built-in calls and methods."""

from .. import toolkit as t
from ..guards import holds, is_plain_iterable, no_hooks, no_identity, only_iterated, typed
from ..rewrite import rule

rule(
    "Use a shorter spelling that gives the same value here",
    ("A.copy()", "A * 1", "{*A}"), ("A[:]", "A * 1"), ("(*(A for X in L),)", "[A for X in L]"),
    ("A[:][:N]", "A[:N]"), ("A.index(X)", "A.find(X)"), ("A.get(K, D)", "A[K]", "A.get(K) or D"),
    ("A.get(K)", "A[K]"), ("A[K] if K in A else D", "A.get(K, D)"), ("A.strip()", "A[:-1]"),
    ("A.rstrip()", "A[:-1]", "A.strip()"), ("A.rstrip(X)", "A[:-1]", "A.strip(X)"),
    ("A.lstrip(X)", "A.strip(X)"), ("A.splitlines()", "A.split()"), ("A.split(X)", "A.split()"),
    ("sorted(A, reverse=R)", "sorted(A)[::-1]"), ("sorted(A)[0]", "min(A)"), ("sorted(A)[-1]", "max(A)"),
    ("[A] + B", "[A, *B]"), ("A + [B]", "[*A, B]"), ("[A for X in range(N)]", "[A] * N", "eval('[],' * N)"),
    ("[F(X) for X in A]", "map(F, A)"),
    ("[A for X in L]", "(A for X in L)", "{A for X in L}"), ("(A for X in L)", "[A for X in L]"),
    ("map(F, L)", "[F(NEW) for NEW in L]"), ("[*map(F, L)]", "map(F, L)"),
    ("''.join(A[I:I + 3])", "A[I] + A[I + 1] + A[I + 2]"), ("A[I] + A[I + 1] + A[I + 2]", "sum(A[I:I + 3])"),
    ("''.join([A, B])", "A + B"), ("''.join([A, B, C])", "A + B + C"),
    ("A[I] + A[I + 1]", "sum(A[I:I + 2])"), ("A[I:I + N]", "A[I:][:N]"),
    ("ord(A) - ord(B)", "ord(A) % 32", "ord(A) % 32 - 1", "int(A, 36) - 10"), ("chr(A)", "'%c' % A"),
    ("bin(A)[2:]", "f'{A:b}'"), ("str(A)", "f'{A}'"), ("float(A)", "eval(A)"),
)  # fmt: skip


rule(
    "Unpack into a display in place of a call",
    ("list(A)", "[*A]"), ("set(A)", "{*A}"), ("tuple(A)", "(*A,)"),
    safe_if=(holds(is_plain_iterable, "A"), no_identity), since=(3, 5),
)  # fmt: skip


rule(
    "Write an empty display in place of a call",
    ("list()", "[]"), ("dict()", "{}"), ("tuple()", "()"), ("str()", "''"),
    safe=True,
)  # fmt: skip


# A set hashes each item as it comes, and a generator turns StopIteration into another error.
rule(
    "Build a list or a set directly",
    ("set([H for B in C])", "{H for B in C}"), ("{*(A for B in C)}", "{A for B in C}"),
    ("[*(A for B in C)]", "[A for B in C]"),
    safe_if=(holds(lambda item, facts: facts.is_immutable(item), "H"),
             lambda match, facts: not facts.may_stop),
)  # fmt: skip


rule(
    "Leave out an argument that is the default",
    ("range(0,A)", "range(A)"), ("range(A,B,1)", "range(A,B)"), ("enumerate(A,0)", "enumerate(A)"),
    ("enumerate(A,start=B)", "enumerate(A,B)"), ("sum(A,0)", "sum(A)"), ("exit(0)", "exit()"),
    ("print('')", "print()"),
    safe_if=lambda match, facts: not (facts.catches_errors and t.callee(match.node) == "exit"),
)  # fmt: skip


rule(
    "Drop a call that changes no string",
    ("A.strip().split()", "A.split()"), ("A.rstrip().split()", "A.split()"), ("str(A)", "A"),
    safe_if=typed(A=(str,)),
)  # fmt: skip


# It is unsafe, since `strip` also takes the separators 0x1c to 0x1f.
rule(
    "Let `int` and `float` skip the spaces",
    ("int(A.strip())", "int(A)"), ("int(A.rstrip())", "int(A)"), ("float(A.strip())", "float(A)"),
)  # fmt: skip


rule(
    "Drop `int` around an integer",
    ("int(A)", "A"),
    safe_if=typed(A=(int,)),
)  # fmt: skip


rule(
    "Leave out the default bounds of a slice",
    ("A[0:B]", "A[:B]"), ("A[0:]", "A[:]"), ("A[B:C:1]", "A[B:C]"),
    safe_if=no_hooks,
)  # fmt: skip


rule(
    "Count from the end",
    ("NAME[len(NAME)-1]", "NAME[-1]"), ("NAME[B:len(NAME)]", "NAME[B:]"),
    safe_if=(typed(NAME=(str, list, tuple)), lambda match, facts: facts.is_pure(match.node)),
)  # fmt: skip


rule(
    "Copy a list with a slice",
    ("A.copy()", "A[:]"),
    safe_if=typed(A=(list,)),
)  # fmt: skip


rule(
    "Reverse a string with a slice",
    ("''.join(reversed(A))", "A[::-1]"),
    safe_if=typed(A=(str,)),
)  # fmt: skip


rule(
    "Iterate backwards with a slice",
    ("reversed(A)", "A[::-1]"),
    safe_if=(only_iterated, typed(A=(str, tuple, range))),
)  # fmt: skip


rule(
    "Use a dict for its keys",
    ("A.keys()", "A"), ("B in A.keys()", "B in A"),
    safe_if=(typed(A=(dict,)), lambda match, facts: "B" in match.found or only_iterated(match, facts)),
)  # fmt: skip


# It is unsafe, since `A % B < 1` needs integers and a positive `B`.
rule(
    "Test for a whole number with a remainder",
    ("A.is_integer()", "A % 1 == 0"), ("(A / B).is_integer()", "A % B < 1"),
)  # fmt: skip
