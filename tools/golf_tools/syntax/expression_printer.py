"""Prints expressions with the fewest spaces and brackets that the target version allows."""

import ast
import math
import re
from collections.abc import Iterable
from typing import Any

from golf_harness.running.interpreters import Version

from . import literals
from .literals import UnprintableError
from .precedence import BINARY, B, operand_floors
from .trees import INTERPOLATED, TEMPLATES

_UNARY: dict[type, str] = {ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"}
_COMPARISONS: dict[type, str] = {
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip
_MAY_TOUCH_A_NUMBER = frozenset(("and", "else", "for", "if", "in", "is", "is not", "not in", "or"))
_LAST_NUMBER = re.compile(r"(?<![\w\x80-\U0010ffff])[0-9][0-9a-fxj]*\.?\Z")
_CACHE_LIMIT = 100_000


def _is_wordy(char: str) -> bool:
    return char.isalnum() or char == "_" or char > "\x7f"


def keyword(left: str, word: str, right: str = "") -> str:
    """Joins two texts with a keyword, with spaces only where tokens would run together."""
    if left and (_is_wordy(left[-1]) or left[-1] == "."):
        number = _LAST_NUMBER.search(left, max(0, len(left) - 400))
        if number is None:
            needs_space = left[-1] != "."
        else:
            swallows = (number[0] == "0" and word == "or") or ("x" in number[0] and word[0] in "aef")
            needs_space = swallows or word not in _MAY_TOUCH_A_NUMBER
        left += " " * needs_space
    return f"{left}{word} {right}" if right and _is_wordy(right[0]) else left + word + right


def _ends_in_lambda(node: ast.expr) -> bool:
    if isinstance(node, ast.Tuple):
        return any(map(_ends_in_lambda, node.elts))
    return isinstance(node, ast.Lambda) or (isinstance(node, ast.IfExp) and _ends_in_lambda(node.orelse))


class ExpressionPrinter:
    """Caches by node, which is why trees must not be mutated."""

    def __init__(self, version: Version, banned: tuple[str, ...] = ()) -> None:
        self.version = version
        self.banned = banned
        self._cache: dict[ast.expr, tuple[str, int]] = {}

    def text(self, node: ast.expr, level: int = B.ANY) -> str:
        """The node in a place that takes expressions of `level` and tighter."""
        found = self._cache.get(node)
        if found is None:
            if len(self._cache) > _CACHE_LIMIT:
                self._cache.clear()
            found = self._cache[node] = self._spell(node)
        if found[1] >= level:
            return found[0]
        return self._bracketed(node) if isinstance(node, ast.Tuple) else f"({found[0]})"

    def named(self, node: ast.expr, since: Version = (3, 8)) -> str:
        """The node in a place that takes a bare `:=` from version `since`."""
        return self.text(
            node, B.BRACKETED if type(node) is ast.NamedExpr and self.version >= since else B.ANY
        )

    def listed(self, node: ast.expr, stars_since: Version, level: int = B.TUPLE) -> str:
        """The node in a place that takes a bare tuple, with stars from version `stars_since`."""
        if self.version < stars_since and isinstance(node, ast.Tuple):
            level = B.ANY if any(isinstance(item, ast.Starred) for item in node.elts) else level
        return self.text(node, level)

    def arguments(self, positional: list[ast.expr], keywords: list[ast.keyword]) -> str:
        items = ["*" + self.text(a.value) if type(a) is ast.Starred else self.named(a) for a in positional]
        items += [(f"{k.arg}=" if k.arg else "**") + self.text(k.value) for k in keywords]
        return ",".join(items)

    def parameters(self, node: ast.arguments) -> str:
        def one(parameter: ast.arg, default: ast.expr | None = None) -> str:
            annotation = ":" + self.text(parameter.annotation) if parameter.annotation else ""
            return parameter.arg + annotation + ("=" + self.text(default) if default else "")

        positional = node.posonlyargs + node.args
        defaults = [None] * (len(positional) - len(node.defaults)) + node.defaults
        items = list(map(one, positional, defaults))
        if node.posonlyargs:
            items.insert(len(node.posonlyargs), "/")
        if node.vararg or node.kwonlyargs:
            items.append("*" + (one(node.vararg) if node.vararg else ""))
        items += map(one, node.kwonlyargs, node.kw_defaults)
        if node.kwarg:
            items.append("**" + one(node.kwarg))
        return ",".join(items)

    def _bracketed(self, node: ast.Tuple) -> str:
        return "(" + ",".join(map(self.named, node.elts)) + ("," if len(node.elts) == 1 else "") + ")"

    def _loops(self, text: str, generators: Iterable[ast.comprehension]) -> str:
        for loop in generators:
            text = keyword(text, "async for" if loop.is_async else "for", self.text(loop.target, B.TUPLE))
            text = keyword(text, "in", self.text(loop.iter, B.OR))
            for condition in loop.ifs:
                text = keyword(text, "if", self.text(condition, B.OR))
        return text

    def _constant(self, value: object) -> tuple[str, int]:
        if isinstance(value, str | bytes):
            return literals.string(value, self.banned), B.ATOM
        if isinstance(value, bool) or not isinstance(value, int | float | complex):
            return "..." if value is ... else repr(value), B.ATOM
        if not isinstance(value, complex) and (value < 0 or (not value and math.copysign(1, value) < 0)):
            return "-" + literals.number(-value), B.UNARY
        return literals.number(value), B.ATOM

    def _index(self, node: ast.expr) -> str:
        if isinstance(node, ast.Tuple) and node.elts:
            if self.version < (3, 11) and any(isinstance(item, ast.Starred) for item in node.elts):
                return self.text(node)
            return ",".join(self.named(item, (3, 10)) for item in node.elts) + (
                "," if len(node.elts) == 1 else ""
            )
        return self.named(node, (3, 10))

    def _spell(self, node: ast.expr) -> tuple[str, int]:
        text = self.text
        match node:
            case ast.Name():
                return node.id, B.ATOM
            case ast.Constant():
                return self._constant(node.value)
            case ast.BinOp(left, op, right):
                symbol, level = BINARY[type(op)]
                left_floor, right_floor = operand_floors(level)
                return text(left, min(left_floor, B.AWAIT)) + symbol + text(right, right_floor), level
            case ast.Call(function, [ast.GeneratorExp() as only], []):
                return text(function, B.ATOM) + text(only), B.ATOM
            case ast.Call(function, positional, keywords):
                return f"{text(function, B.ATOM)}({self.arguments(positional, keywords)})", B.ATOM
            case ast.Subscript(value, index):
                return f"{text(value, B.ATOM)}[{self._index(index)}]", B.ATOM
            case ast.Attribute(value, name):
                owner = text(value, B.ATOM)
                return owner + " " * owner.isdigit() + "." + name, B.ATOM
            case ast.Compare(left, ops, comparators):
                result = text(left, B.BIT_OR)
                for comparison, right in zip(ops, comparators, strict=True):
                    symbol, operand = _COMPARISONS[type(comparison)], text(right, B.BIT_OR)
                    is_word = symbol[0].isalpha()
                    result = keyword(result, symbol, operand) if is_word else result + symbol + operand
                return result, B.COMPARISON
            case ast.BoolOp(op, values):
                word, level = ("or", B.OR) if isinstance(op, ast.Or) else ("and", B.AND)
                result = text(values[0], level)
                for value in values[1:]:
                    result = keyword(result, word, text(value, level))
                return result, level
            case ast.UnaryOp(ast.Not(), operand_node):
                return keyword("", "not", text(operand_node, B.NOT)), B.NOT
            case ast.UnaryOp(op, operand_node):
                return _UNARY[type(op)] + text(operand_node, B.UNARY), B.UNARY
            case ast.IfExp(test, body, orelse):
                head = keyword(text(body, B.OR), "if", text(test, B.OR))
                if self.version < (3, 4) and _LAST_NUMBER.search(head):
                    head += " "  # there `1e` begins a float
                return keyword(head, "else", text(orelse)), B.ANY
            case ast.Tuple(items):
                if not items or sum(type(item) is ast.NamedExpr for item in items) > 1:
                    return self._bracketed(node), B.ATOM
                return ",".join(map(text, items)) + ("," if len(items) == 1 else ""), B.TUPLE
            case ast.List(items):
                return "[" + ",".join(map(self.named, items)) + "]", B.ATOM
            case ast.Set(items):
                return "{" + (",".join(self.named(item, (3, 10)) for item in items) or "*()") + "}", B.ATOM
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                entries = (f"{text(k)}:{text(v)}" if k else "**" + text(v, B.BIT_OR) for k, v in pairs)
                return "{" + ",".join(entries) + "}", B.ATOM
            case ast.Starred(value):
                return "*" + text(value, B.BIT_OR), B.ANY
            case ast.Slice(lower, upper, step):
                bounds = (lower, upper, step) if step else (lower, upper)
                return ":".join(text(bound) if bound else "" for bound in bounds), B.ANY
            case ast.ListComp(item, loops):
                return f"[{self._loops(self.named(item), loops)}]", B.ATOM
            case ast.GeneratorExp(item, loops):
                return f"({self._loops(self.named(item), loops)})", B.ATOM
            case ast.SetComp(item, loops):
                return "{" + self._loops(self.named(item, (3, 10)), loops) + "}", B.ATOM
            case ast.DictComp(key, value, loops):
                return "{" + self._loops(f"{text(key)}:{text(value)}", loops) + "}", B.ATOM
            case ast.Lambda(parameters, body):
                return keyword("", "lambda", self.parameters(parameters)) + ":" + text(body), B.ANY
            case ast.NamedExpr(target, value):
                return f"{target.id}:={text(value)}", B.BRACKETED
            case _ if isinstance(node, INTERPOLATED):
                return self._formatted(node), B.ATOM
            case ast.Yield(result_node):
                return keyword("", "yield", self.listed(result_node, (3, 8)) if result_node else ""), B.YIELD
            case ast.YieldFrom(value):
                return keyword("", "yield from", text(value)), B.YIELD
            case ast.Await(value):
                return keyword("", "await", text(value, B.ATOM)), B.AWAIT
        raise UnprintableError(f"cannot print {type(node).__name__}")

    def _formatted(self, node: Any) -> str:
        spellings = []
        for quote in literals.QUOTES:
            # Before 3.12 the fields are read as part of the string.
            banned = (quote, "\\", "\n" if len(quote) == 1 else "\r") if self.version < (3, 12) else ()
            if any(part in quote for part in self.banned):
                continue
            try:
                inside = ExpressionPrinter(self.version, self.banned + banned)._fields(node, quote)
            except UnprintableError:
                continue
            spellings.append(f"{'t' if isinstance(node, TEMPLATES) else 'f'}{quote}{inside}{quote}")
        return literals.shortest(spellings, self.banned)

    def _fields(self, node: Any, quote: str, *, is_spec: bool = False) -> str:
        result = literal = ""
        for part in node.values:
            if isinstance(part, ast.Constant):
                literal += str(part.value)
                continue
            field = getattr(part, "str", None) or self.text(
                part.value, B.ATOM if _ends_in_lambda(part.value) else B.TUPLE
            )
            field = " " * field.startswith("{") + field
            conversion = "!" + chr(part.conversion) if part.conversion > 0 else ""
            if self.version >= (3, 8) and not is_spec and literal.endswith(field + "="):
                field += "="
                literal = literal.removesuffix(field)
                if not part.format_spec:
                    conversion = {"!r": "", "": ":"}.get(conversion, conversion)
            if isinstance(part.format_spec, ast.JoinedStr):
                conversion += ":" + self._fields(part.format_spec, quote, is_spec=True)
            result += _literal_part(literal, quote, is_spec, closes=False) + "{" + field + conversion + "}"
            literal = ""
        return result + _literal_part(literal, quote, is_spec, closes=not is_spec)


def _literal_part(text: str, quote: str, is_spec: bool, *, closes: bool) -> str:
    if is_spec and ("{" in text or "}" in text):
        raise UnprintableError("a brace in a format specification")
    pieces = re.split("([{}])", text)  # each escaped alone, so that no lone backslash stands before a brace
    escaped = (
        literals.escape(piece, quote, closes=closes and at == len(pieces))
        for at, piece in enumerate(pieces, 1)
    )
    return "".join(escaped).replace("{", "{{").replace("}", "}}")
