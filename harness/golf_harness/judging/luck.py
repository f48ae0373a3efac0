"""Which programs may behave otherwise under another hash seed, and so deserve extra runs."""

import ast
import re
from functools import lru_cache
from typing import Any

from ..running.syntax import parse_quietly

_STEADY_MODULES = frozenset({
    "__future__", "bisect", "cmath", "collections", "copy", "dataclasses", "decimal", "fractions",
    "functools", "heapq", "itertools", "math", "operator", "re", "statistics", "string", "sys", "textwrap",
    "typing", "unicodedata",
})  # fmt: skip
_CHANCY_NAMES = frozenset({
    "set", "frozenset", "hash", "id", "object", "__hash__", "__import__", "getattr", "vars", "modules",
    "__builtins__",
})  # fmt: skip
_VIEWS = frozenset({"keys", "items"})
_SET_OPERATORS = (ast.BitAnd, ast.BitOr, ast.BitXor, ast.Sub)
_CHANCY_TEXT = re.compile(rb"set|hash|import|random|\bid\b|keys|items|\{|[^\0-\x7f]|bytes|decode|chr|\\")


_TEXT_MAKERS = frozenset({
    "str", "repr", "ascii", "chr", "bin", "hex", "oct", "format", "bytes", "to_bytes", "input", "open", "dir",
    "id", "object", "type", "vars", "locals", "globals", "getattr", "__import__", "string", "sys", "float",
    "nan",
})  # fmt: skip


def _may_make_text(nodes: list[ast.AST], names: set[Any]) -> bool:
    """Or anything else whose hash changes from run to run."""
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    has_other = any(not isinstance(value, int | float | complex) for value in constants)
    has_special = any(str(name).startswith("__") for name in names)
    kinds = ast.JoinedStr | ast.ClassDef | ast.Import | ast.ImportFrom
    return (
        has_other
        or has_special
        or bool(names & _TEXT_MAKERS)
        or any(isinstance(node, kinds) for node in nodes)
    )


@lru_cache(64)
def may_use_luck(source: bytes, has_text: bool = True) -> bool:
    """True unless the program plainly makes no set, takes no hash and imports only steady modules.

    Numbers and tuples of them hash alike everywhere, so with no text in the input, sets may be harmless.
    """
    try:
        nodes = list(ast.walk(parse_quietly(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return bool(_CHANCY_TEXT.search(source))
    names = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    has_set_operator = "operator" in modules or any(isinstance(node, _SET_OPERATORS) for node in nodes)
    if not has_text and not modules - _STEADY_MODULES and not _may_make_text(nodes, names):
        return False
    return bool(
        names & _CHANCY_NAMES
        or modules - _STEADY_MODULES
        or any(isinstance(node, ast.Set | ast.SetComp) for node in nodes)
        or (names & _VIEWS and has_set_operator)
        or (names & {"exec", "eval"} and _CHANCY_TEXT.search(re.sub(rb"(?m)^import\b", b"", source)))
    )


def names_luck(source: bytes) -> bool:
    """For another language, of which only the words can be read."""
    return bool(re.search(rb"(?i)rand|shuffle|sample|hash|keys|values|each|time|date|%[a-z_]\b.*\{", source))
