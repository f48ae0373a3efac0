"""Which programs deserve extra runs. Every program meets eight hash seeds, whatever it looks like."""

import ast
import re
from functools import lru_cache

from ..running.syntax import parse_quietly

_WORDS = re.compile(rb"set|hash|random|secrets|uuid|time|\bid\b|keys|items|getpid")
_HIDDEN_CODE = re.compile(rb"(?s)(?=.*\b(exec|eval)\b).*(\{|[^\0-\x7f])")


@lru_cache(64)
def may_use_luck(source: bytes) -> bool:
    if _WORDS.search(source) or _HIDDEN_CODE.match(source):
        return True
    try:
        return any(isinstance(node, ast.Set | ast.SetComp) for node in ast.walk(parse_quietly(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return b"{" in source
