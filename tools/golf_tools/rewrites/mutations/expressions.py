"""Guesses that the tests alone can tell from mistakes: fewer items, another order, another operator."""

from ..rewrite import rule

rule(
    "Leave out an item, an argument, a filter or a bound",
    ("F(AS, B, CS)", "F(AS, CS)"), ("[AS, B, CS]", "[AS, CS]"), ("(AS, B, CS)", "(AS, CS)"),
    ("AS and B and CS", "AS and CS"), ("AS or B or CS", "AS or CS"), ("A[B:C]", "A[B:]", "A[:C]"),
    ("A[B:C:D]", "A[B::D]", "A[:C:D]"), ("A[B::D]", "A[::D]"), ("A[:C:D]", "A[::D]"),
    ("F(AS, key=K)", "F(AS)"), ("print(AS, sep=S)", "print(AS)"),
    ("print(AS, end=S)", "print(AS)"),
    ("[E for _ in GS for X in L if AS if C for _ in HS]", "[E for _ in GS for X in L if AS for _ in HS]"),
    ("(E for _ in GS for X in L if AS if C for _ in HS)", "(E for _ in GS for X in L if AS for _ in HS)"),
)  # fmt: skip


rule(
    "Reorder operands",
    ("A @ B", "B @ A"), ("F(AS, B, C)", "F(AS, C, B)"), ("A, B", "B, A"),
    ("AS and B and C and DS", "AS and C and B and DS"), ("AS or B or C or DS", "AS or C or B or DS"),
)  # fmt: skip


rule(
    "Update a variable with another operator",
    ("X @= A", "X = A"), ("X |= A", "X += A"), ("X += A", "X |= A"), ("X += -A", "X -= A"),
    ("X //= 2", "X >>= 1"), ("X *= 2", "X += X"), ("X = 1 - X", "X ^= 1"), ("X = not X", "X ^= 1"),
)  # fmt: skip
