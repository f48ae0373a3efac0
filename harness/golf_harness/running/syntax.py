"""Whether a source keeps to the syntax of an older Python 3, for when that Python is not there to ask."""

import ast
import contextlib
import io
import itertools
import re
import sys
import tokenize
import warnings
from collections.abc import Iterator
from importlib.util import decode_source

from .interpreters import Version


def parse_quietly(source: str | bytes, version: Version | None = None) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # golfers mean their `1if` and "\d"
        return ast.parse(source, feature_version=version)


def _is_bare(node: ast.expr, text: str) -> bool:
    """Whether a tuple has no brackets of its own."""
    assert isinstance(node, ast.Tuple)
    first = node.elts[0]
    if (first.lineno, first.col_offset) == (node.lineno, node.col_offset):
        return True
    try:
        outer = parse_quietly(f"[{ast.get_source_segment(text, node)}]").body[0]
    except SyntaxError:
        return True
    return isinstance(outer, ast.Expr) and isinstance(outer.value, ast.List) and len(outer.value.elts) > 1


def _is_bare_star(node: ast.expr | None, text: str) -> bool:
    starred = isinstance(node, ast.Tuple) and any(isinstance(item, ast.Starred) for item in node.elts)
    return node is not None and starred and _is_bare(node, text)


def _follows_bracket(node: ast.expr, text: str) -> bool:
    lines = text.split("\n")[: node.lineno]
    lines[-1] = lines[-1].encode()[: node.col_offset].decode()
    return "".join(lines).rstrip().endswith("(")


def _is_dotted_name(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) or (isinstance(node, ast.Attribute) and _is_dotted_name(node.value))


def _features_since_3_2(node: ast.AST) -> Iterator[tuple[Version, str]]:
    match node:
        case ast.YieldFrom():
            yield (3, 3), "yield from"
        case ast.Constant(kind="u"):
            yield (3, 3), "a u before a string"
        case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()) | ast.Set(items):
            if any(isinstance(item, ast.Starred) for item in items):
                yield (3, 5), "unpacking in a display"
        case ast.Dict(keys) if None in keys:
            yield (3, 5), "unpacking in a display"
        case ast.BinOp(ast.Constant(bytes()), ast.Mod()):
            yield (3, 5), "% on bytes"
        case ast.Call(_, arguments, keywords):
            if any(isinstance(each, ast.Starred) for each in arguments[:-1]) or not all(
                each.arg for each in keywords[:-1]
            ):
                yield (3, 5), "an argument after an unpacked one"


def _features(node: ast.AST, text: str) -> Iterator[tuple[Version, str]]:
    """What `feature_version` lets through."""
    yield from _features_since_3_2(node)
    spelling = ast.get_source_segment(text, node) or "" if isinstance(node, ast.Constant) else ""
    if spelling[:1].isdigit() and "_" in spelling:
        yield (3, 6), "an underscore in a number"
    if spelling[:2].lower() == "rb":
        yield (3, 3), "rb before a string"
    match node:
        case ast.Return(value) | ast.Yield(value) if _is_bare_star(value, text):
            yield (3, 8), "unpacking without brackets after return or yield"
        case ast.For(iter=value) | ast.AugAssign(value=value) if _is_bare_star(value, text):
            yield (3, 9), "unpacking without brackets here"
        case ast.Subscript(slice=index):
            if _is_bare_star(index, text):
                yield (3, 11), "unpacking in an index"
            items = index.elts if isinstance(index, ast.Tuple) else [index]
            if any(isinstance(item, ast.NamedExpr) and not _follows_bracket(item, text) for item in items):
                yield (3, 10), ":= without brackets in an index"
        case ast.Set() | ast.SetComp():
            items = node.elts if isinstance(node, ast.Set) else [node.elt]
            if any(isinstance(item, ast.NamedExpr) and not _follows_bracket(item, text) for item in items):
                yield (3, 9), ":= without brackets in a set"
        case ast.FunctionDef(decorator_list=decorators) | ast.ClassDef(decorator_list=decorators):
            if not all(_is_dotted_name(d.func if isinstance(d, ast.Call) else d) for d in decorators):
                yield (3, 9), "an arbitrary expression as a decorator"
        case ast.JoinedStr():
            yield (3, 6), "an f-string"
            spelling = ast.get_source_segment(text, node) or ""
            if re.search(r"(?<!\{)(\{\{)*\{[^{}]*[^=!<>{}]=\s*[}!:]", spelling):
                yield (3, 8), "= in an f-string"
            quote = spelling.lstrip("fFrR")[:3]
            quote = quote if quote in ('"""', "'''") else quote[:1]
            if sys.version_info >= (3, 12):
                for field in node.values:
                    inner = isinstance(field, ast.FormattedValue) and ast.get_source_segment(
                        text, field.value
                    )
                    if inner and set(quote) & set("'\"") and (quote in inner or "\\" in inner):
                        yield (3, 12), "a backslash or the outer quote in an f-string's field"


def _number_before_else(text: str) -> int | None:
    """Its line. Up to 3.3, `1else` was read as a float with a broken exponent."""
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(tokenize.TokenError, SyntaxError):
        for one, other in itertools.pairwise(tokenize.generate_tokens(io.StringIO(text).readline)):
            if other.string == "else" and one.end == other.start and re.fullmatch(r"[\d.]*\d\.?", one.string):
                return one.start[0]
    return None


def syntax_error(source: bytes, version: Version) -> str | None:
    try:
        tree = parse_quietly(source, max(version, (3, 4)))
        text = decode_source(source)
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg}"
    except (ValueError, RecursionError, MemoryError):
        return None  # no matter of version: the run itself will tell
    if version < (3, 4) and (line := _number_before_else(text)):
        return f"line {line}: a number needs a space before else"
    for node in ast.walk(tree):
        for since, feature in _features(node, text):
            if version < since:
                return f"line {getattr(node, 'lineno', 1)}: {feature} needs Python {since[0]}.{since[1]}"
    return None
