"""How tightly each operator binds."""

import ast
from enum import IntEnum


class Binding(IntEnum):
    """Loosest first. An argument of a call may be ANY, or tighter."""

    BRACKETED = 0
    YIELD = 1
    TUPLE = 2
    ANY = 3
    OR = 4
    AND = 5
    NOT = 6
    COMPARISON = 7
    BIT_OR = 8
    BIT_XOR = 9
    BIT_AND = 10
    SHIFT = 11
    SUM = 12
    PRODUCT = 13
    UNARY = 14
    POWER = 15
    AWAIT = 16
    ATOM = 17


B = Binding
BINARY: dict[type, tuple[str, Binding]] = {
    ast.Pow: ("**", B.POWER), ast.Mod: ("%", B.PRODUCT), ast.Mult: ("*", B.PRODUCT),
    ast.FloorDiv: ("//", B.PRODUCT), ast.Div: ("/", B.PRODUCT), ast.MatMult: ("@", B.PRODUCT),
    ast.Add: ("+", B.SUM), ast.Sub: ("-", B.SUM), ast.RShift: (">>", B.SHIFT), ast.LShift: ("<<", B.SHIFT),
    ast.BitAnd: ("&", B.BIT_AND), ast.BitXor: ("^", B.BIT_XOR), ast.BitOr: ("|", B.BIT_OR),
}  # fmt: skip
_BINDINGS: dict[type, Binding] = {
    ast.IfExp: B.ANY, ast.Or: B.OR, ast.And: B.AND, ast.Not: B.NOT, ast.Compare: B.COMPARISON,
    ast.UAdd: B.UNARY, ast.USub: B.UNARY, ast.Invert: B.UNARY,
} | {op: binding for op, (_, binding) in BINARY.items()}  # fmt: skip


def binding_of(node: ast.AST) -> Binding:
    """Of an operation. Anything else counts as an atom."""
    return _BINDINGS.get(type(getattr(node, "op", node)), B.ATOM)


def operand_floors(binding: Binding) -> tuple[int, int]:
    """What the left and the right operand must bind as, to go without brackets."""
    return (B.ATOM, B.UNARY) if binding is B.POWER else (binding + (binding is B.COMPARISON), binding + 1)
