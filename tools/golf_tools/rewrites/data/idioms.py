"""Spellings that golfers reach for again and again."""

from ..rewrite import rule

rule(
    "Drop a conversion, or a step, that changes nothing here",
    ("map(list, A)", "A"), ("[*map(list, A)]", "[*A]"), ("map(tuple, A)", "A"), ("[*A]", "(*A,)"),
    ("filter(None, A)", "filter(int, A)", "filter(any, A)"), ("zip(A, *B)", "zip(*B, A)"),
    ("len({*A}) > 1", "any(A)"), ("enumerate(zip(*A))", "zip(B, *A)"), ("[A, *B]", "[A] + B"),
)  # fmt: skip

rule(
    "Round, clamp or count with a remainder",
    ("A // B * B", "A - A % B"), ("A - (A > 0)", "A + A % ~A"), ("A > 0", "A % ~A"), ("-(A > 0)", "A % ~A"),
    ("A - (B > 0)", "A + B % ~B"), ("A - 1 - B", "A + ~B"), ("A + 1 + B", "A - ~B"), ("A * -B", "-B * A"),
    ("A != B", "A - B", "A ^ B"), ("A == 0", "0 ** A"), ("A % B == 0", "A % B < 1"),
    ("A % B + 1", "-(~A % -B)"), ("(A - 1) % B + 1", "A % -B + B", "A % B or B"),
    ("(A + B - 1) // B", "0 - -A // B"),
)  # fmt: skip

rule(
    "Tell a list from a number by multiplying",
    ("A == []", "A != 0"), ("A == ()", "A != 0"), ("A != []", "A == 0"), ("A * 0 != 0", "A * -1"),
    ("type(A) == list", "A * 0 != 0"), ("isinstance(A, list)", "A * 0 != 0"),
)  # fmt: skip

rule(
    "Search or count in the text of a value",
    ("str(A)", "'%s' % A"), ("A in sum(G, [])", "f'{A}' in str(G)"),
    ("len({*sum(G, A)})", "len({*str(G)}) - 4"), ("str(A) * N", "'%r' % A * N"), ("f'{A}'", "'%s' % A"),
    ("'%s' % A", "str(A)"), ("f'{[*A]}'", "f'{*A,}'"),
    ("[*map(ord, A)]", "A.encode()"), ("map(ord, A)", "A.encode()"),
    ("sum(map(int, str(A)))", "sum(b'%d' % A) % 48", "eval('+'.join(str(A)))"),
)  # fmt: skip

rule(
    "Let a builtin run the loop",
    ("{X: A for X in L}", "{}.fromkeys(L)"), ("dict.fromkeys(L)", "{}.fromkeys(L)", "{X: 0 for X in L}"),
    ("[*map(F, A[I:J] * N)]", "[F(A[I])] * N"), ("[*map(F, A * N)]", "[*map(F, A)] * N"),
    ("[X + Y for X, Y in zip(A, B)]", "[*map(sum, zip(A, B))]"),
    ("[A[I] + A[I + 1] for I in R]", "[*map(sum, zip(A, A[1:]))]"),
    ("[X or Y for X, Y in zip(A, B)]", "[*map(max, A, B)]"),
    ("[X | Y for X, Y in zip(A, B)]", "[*map(max, A, B)]"),
    ("[1] + [*map(sum, zip(A, A[1:]))] + [1]", "[*map(sum, zip([0] + A, A + [0]))]"),
    ("''.join(S % X for X in L)", "S * len(L) % L", "S * len(L) % (*L,)"),
    ("[A for X in L]", "[A] * len(L)"), ("sum(X * A for X in L)", "sum(L) * A"),
    ("map(lambda X: A, L)", "[A for X in L]"), ("filter(lambda X: A, L)", "[X for X in L if A]"),
    ("sum(int(X) for X in A)", "sum(map(int, A))"), ("S.join(A.split(S)[I:])", "A.split(S, I)[I]"),
    ("A.split(S)[I]", "A.split(S, I)[I]"), ("''.join(D[X] for X in A)", "A.translate(D)"),
    ("''.join(D[ord(X)] for X in A)", "A.translate(D)"),
    ("''.join(D[int(X)] for X in A)", "A.translate(D * 48)"),
    ("A.replace('0', X).replace('1', Y)", "A.translate([X, Y] * 25)", "A.translate((X + Y) * 25)"),
)  # fmt: skip

rule(
    "Count bits with `bit_count`",
    ("bin(A).count('1')", "A.bit_count()"), ("f'{A:b}'.count('1')", "A.bit_count()"),
    since=(3, 10),
)  # fmt: skip

rule(
    "Let a format specification pad or convert",
    ("A.center(N)", "f'{A:^{N}}'"), ("A.rjust(N)", "f'{A:>{N}}'", "'%*s' % (N, A)"),
    ("A.ljust(N)", "f'{A:{N}}'"), ("' ' * N + A", "f'{A:>{N}}'", "A.center(N)"),
    ("format(A, S)", "f'{A:{S}}'"), ("hex(A)[2:]", "'%x' % A"), ("oct(A)[2:]", "'%o' % A"),
    ("f'{A:b}'.zfill(N)", "f'{A:0{N}b}'"),
    since=(3, 6),
)  # fmt: skip
