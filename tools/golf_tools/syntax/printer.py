"""Prints a tree as the shortest source: statements, blocks and patterns."""

import ast
import sys
from functools import cache

from golf_harness.running.interpreters import Version

from .expression_printer import ExpressionPrinter, keyword
from .literals import UnprintableError
from .precedence import BINARY, B

__all__ = ["COMPOUND", "UnprintableError", "Version", "expression_source", "to_source"]

COMPOUND = frozenset((
    ast.If, ast.For, ast.AsyncFor, ast.While, ast.With, ast.AsyncWith, ast.Try, ast.TryStar, ast.Match,
    ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef,
))  # fmt: skip
_CACHE_LIMIT = 50_000


def to_source(tree: ast.Module, version: Version) -> str:
    """Raises UnprintableError, a ValueError, where `version` cannot spell the tree."""
    return _printer(version).lines(tree.body, "")


def expression_source(node: ast.expr, version: Version) -> str:
    return _printer(version).text(node)


@cache
def _printer(version: Version) -> "_Printer":
    # The running Python must be able to read the result back.
    return _Printer(min(version, sys.version_info[:2]))


def _aliases(names: list[ast.alias]) -> str:
    return ",".join(f"{name.name} as {name.asname}" if name.asname else name.name for name in names)


def _type_parameters(node: ast.stmt) -> str:
    parameters = getattr(node, "type_params", None)
    return "[" + ",".join(map(ast.unparse, parameters)) + "]" if parameters else ""


class _Printer(ExpressionPrinter):
    def __init__(self, version: Version) -> None:
        super().__init__(version)
        self._statements: dict[tuple[ast.stmt, str], str] = {}

    def lines(self, body: list[ast.stmt], indent: str) -> str:
        pieces = []
        line_is_open = False
        for node in body:
            is_simple = type(node) not in COMPOUND
            text = self._statements.get((node, indent))
            if text is None:
                if len(self._statements) > _CACHE_LIMIT:
                    self._statements.clear()
                text = self._simple(node) if is_simple else self._compound(node, indent)
                self._statements[node, indent] = text
            pieces += [";" if line_is_open and is_simple else "\n" + indent, text]
            line_is_open = is_simple
        return "".join(pieces[1:])

    def _block(self, body: list[ast.stmt], indent: str) -> str:
        indent += " "
        opening = ":" if COMPOUND.isdisjoint(map(type, body)) else ":\n" + indent
        return opening + (self.lines(body, indent) or "0")

    def _clause(self, header: str, body: list[ast.stmt], indent: str) -> str:
        return f"\n{indent}{header}{self._block(body, indent)}" if body else ""

    def _simple(self, node: ast.stmt) -> str:
        text = self.text
        match node:
            case ast.Expr(value):
                return text(value, B.YIELD)
            case ast.Assign(targets, value):
                return "=".join(text(part, B.YIELD) for part in (*targets, value))
            case ast.AugAssign(target, op, value):
                return f"{text(target)}{BINARY[type(op)][0]}={self.listed(value, (3, 9), B.YIELD)}"
            case ast.AnnAssign(target, annotation, initial, simple):
                name = f"({target.id})" if isinstance(target, ast.Name) and not simple else text(target)
                return f"{name}:{text(annotation)}" + ("=" + text(initial) if initial else "")
            case ast.Return(result):
                return keyword("", "return", self.listed(result, (3, 8)) if result else "")
            case ast.Delete(targets):
                return keyword("", "del", ",".join(map(text, targets)))
            case ast.Raise(error, cause):
                raised = keyword("", "raise", text(error) if error else "")
                return keyword(raised, "from", text(cause)) if cause else raised
            case ast.Assert(test, message):
                return keyword("", "assert", text(test)) + ("," + text(message) if message else "")
            case ast.Import(names):
                return "import " + _aliases(names)
            case ast.ImportFrom(module, names, level):
                origin = keyword("", "from", "." * (level or 0) + (module or ""))
                return keyword(origin, "import", _aliases(names))
            case ast.Global(declared) | ast.Nonlocal(declared):
                return type(node).__name__.lower() + " " + ",".join(declared)
            case ast.Pass() | ast.Break() | ast.Continue():
                return type(node).__name__.lower()
        return ast.unparse(node)

    def _compound(self, node: ast.stmt, indent: str) -> str:
        prefix = "async " if type(node).__name__.startswith("Async") else ""
        rest = self._clause("else", getattr(node, "orelse", []), indent)
        match node:
            case ast.If(test, body, orelse):
                header = keyword("", "if", self.named(test))
                if len(orelse) == 1 and isinstance(orelse[0], ast.If):
                    rest = f"\n{indent}el{self.lines(orelse, indent)}"
            case ast.While(test, body):
                header = keyword("", "while", self.named(test))
            case ast.For(target, items, body) | ast.AsyncFor(target, items, body):
                header = keyword(prefix, "for", self.text(target, B.TUPLE))
                header = keyword(header, "in", self.listed(items, (3, 9)))
            case ast.With(managers, body) | ast.AsyncWith(managers, body):
                header = keyword(prefix, "with", ",".join(map(self._manager, managers)))
            case ast.Try(body, handlers, _, final) | ast.TryStar(body, handlers, _, final):
                header = "try"
                word = "except*" if isinstance(node, ast.TryStar) else "except"
                caught = "".join(self._clause(self._handler(word, h), h.body, indent) for h in handlers)
                rest = caught + rest + self._clause("finally", final, indent)
            case ast.FunctionDef(name, parameters, body) | ast.AsyncFunctionDef(name, parameters, body):
                header = f"{prefix}def {name}{_type_parameters(node)}({self.parameters(parameters)})"
                header += "->" + self.text(node.returns) if node.returns else ""
            case ast.ClassDef(name, bases, keywords, body):
                header = f"class {name}{_type_parameters(node)}"
                header += f"({self.arguments(bases, keywords)})" if bases or keywords else ""
            case ast.Match(subject, cases):
                clauses = (self._clause(self._case(case), case.body, indent + " ") for case in cases)
                return keyword("", "match", self.text(subject, B.TUPLE)) + ":" + "".join(clauses)
        decorators = "".join(f"@{self.text(d)}\n{indent}" for d in getattr(node, "decorator_list", ()))
        return decorators + header + self._block(body, indent) + rest

    def _manager(self, item: ast.withitem) -> str:
        manager = self.text(item.context_expr)
        if item.optional_vars:
            return keyword(manager, "as", self.text(item.optional_vars))
        return f"({manager})" if isinstance(item.context_expr, ast.Tuple) else manager

    def _handler(self, word: str, handler: ast.ExceptHandler) -> str:
        is_bare = self.version >= (3, 14) and not handler.name and len(getattr(handler.type, "elts", ())) > 1
        caught = self.text(handler.type, B.TUPLE if is_bare else B.ANY) if handler.type else ""
        header = word + caught if word.endswith("*") else keyword("", word, caught)
        return keyword(header, "as", handler.name) if handler.name else header

    def _case(self, case: ast.match_case) -> str:
        pattern = self._pattern(case.pattern)
        if isinstance(case.pattern, ast.MatchSequence) and case.pattern.patterns:
            pattern = pattern[1:-1] + ("," if len(case.pattern.patterns) == 1 else "")
        header = keyword("", "case", pattern)
        return keyword(header, "if", self.named(case.guard)) if case.guard else header

    def _pattern(self, node: ast.pattern, *, is_closed: bool = False) -> str:
        match node:
            case ast.MatchValue(value):
                return self.text(value)
            case ast.MatchSingleton(constant):
                return repr(constant)
            case ast.MatchSequence(patterns):
                return "[" + ",".join(map(self._pattern, patterns)) + "]"
            case ast.MatchStar(name):
                return "*" + (name or "_")
            case ast.MatchMapping(keys, patterns, rest):
                items = [f"{self.text(k)}:{self._pattern(p)}" for k, p in zip(keys, patterns, strict=True)]
                return "{" + ",".join(items + ([f"**{rest}"] if rest else [])) + "}"
            case ast.MatchClass(cls, patterns, names, named):
                items = [f"{name}={self._pattern(p)}" for name, p in zip(names, named, strict=True)]
                return f"{self.text(cls)}({','.join([*map(self._pattern, patterns), *items])})"
            case ast.MatchAs(None, name):
                return name or "_"
            case ast.MatchAs(ast.pattern() as inner, str(name)):
                text = keyword(self._pattern(inner, is_closed=isinstance(inner, ast.MatchAs)), "as", name)
            case ast.MatchOr(patterns):
                text = "|".join(self._pattern(pattern, is_closed=True) for pattern in patterns)
        return f"({text})" if is_closed else text
