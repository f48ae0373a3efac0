"""A program as tokens. That reaches what no edit of a tree spells, and works on Python of any version."""

import re
from collections.abc import Iterable, Sequence
from functools import reduce

from .splicing import join

_TOKEN = re.compile(
    rb"""
    (?P<space> \\\r?\n | [ \t\f]+ | \A\xef\xbb\xbf )
    | (?P<comment> \#[^\r\n]* )
    | (?P<newline> (?:\r\n?|\n)[ \t]* )
    | (?P<string> (?i:[bf]r|r[bf]|ur|[bfru])?
        (?: '{3}(?:\\.|[^\\])*?'{3} | "{3}(?:\\.|[^\\])*?"{3}
          | '(?:\\\r\n|\\.|[^\\'\n])*' | "(?:\\\r\n|\\.|[^\\"\n])*" ) )
    | (?P<number> 0[xX][0-9a-fA-F_]+ | 0[bo][0-7_]+ | (?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[jJL]? )
    | (?P<name> [A-Za-z_\x80-\xff][\w\x80-\xff]* )
    | (?P<hole> \?\? )
    | (?P<sign> \*\* | // | << | >> | [=!<>:]= | . )
    """,
    re.VERBOSE | re.DOTALL,
)
CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
OPERATORS = b"+ - * // % & | ^ >> << < > == != <= >= ** / and or in , : if".split()
DIGITS = b"0 1 2 3 4 5 6 7 8 9".split()
FUNCTIONS = b"max min sum any all len int str abs zip map sorted filter range eval ord list".split()
_METHODS = b"count index find pop".split()
ALIKE = {token: kind for kind in (OPERATORS, FUNCTIONS, _METHODS) for token in kind}
"""For a token, those that may stand in its place."""
IN_PATTERNS = [bytes([byte]) for byte in b"0123456789.,*+?^$|() "]


def tokens_in(source: bytes) -> list[re.Match[bytes]]:
    """The `lastgroup` of each is its kind. `+=` is two, so that its operator can be changed."""
    return [match for match in _TOKEN.finditer(source) if match.lastgroup != "space"]


def token_texts(source: bytes) -> list[bytes]:
    return [match[0] for match in tokens_in(source)]


def joined(tokens: Iterable[bytes]) -> bytes:
    return reduce(join, tokens, b"")


def is_string(token: bytes) -> bool:
    return len(token) > 2 and token[-1] in b"'\""


def run_end(tokens: Sequence[bytes], at: int, count: int) -> int:
    """Of a run of about so many tokens, with its brackets closed."""
    depth = 0
    for end in range(at, len(tokens)):
        depth += (tokens[end] in CLOSERS) - (tokens[end] in (b")", b"]", b"}"))
        if depth < 0:
            return end
        if not depth and end >= at + count:
            return end + 1
    return len(tokens)
