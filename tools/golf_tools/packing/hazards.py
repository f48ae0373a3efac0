"""What a program could notice of its wrapper."""

import ast
import re
from collections.abc import Iterator

from golf_harness.running.syntax import parse_quietly

_LEADING_IMPORT = re.compile(rb"import ([\w., ]+)([\n;])")
_WRAPPER_NAMES = {b"zlib", b"bytes", b"exec"}
_VIEWS_OF_GLOBALS = {
    *(b"globals", b"locals", b"vars", b"dir", b"eval", b"exec", b"modules", b"__main__"),
    *(b"__globals__", b"f_globals", b"f_locals", b"__dict__"),
}
_OWN_PATH = {b"__file__", b"argv", b"__loader__"}
_READERS = {b"open", b"read", b"read_text", b"read_bytes", b"getsize", b"stat", b"get_data", b"get_source"}
_SOURCE_READERS = {b"getsource", b"getsourcelines", b"findsource", b"linecache"}


def _words(source: bytes) -> set[bytes]:
    """Taken from the text, so that code in strings and Python 2 count too."""
    return set(re.findall(rb"[A-Za-z_]\w*", source))


def obstacle(source: bytes) -> str | None:
    """Why no wrapper can be trusted to keep this program's behaviour."""
    words = _words(source)
    if b"\0" in source:
        return "it holds a NUL byte, which exec refuses"
    if re.search(rb"argv\[[1-9]", source) and b"argv[0]" not in source:
        words.discard(b"argv")
    if words & _SOURCE_READERS or (words & _OWN_PATH and words & _READERS):
        return "it may read its own file, and would find the wrapper there"
    return None


def may_see_import(source: bytes) -> bool:
    """Whether a global named zlib could make a difference."""
    return bool(_words(source) & {b"zlib", *_VIEWS_OF_GLOBALS})


def _means_the_same_alone(rest: bytes, source: bytes) -> bool:
    """At the top of a source, a string becomes the docstring and a comment may declare an encoding."""
    try:
        alone, whole = parse_quietly(rest), parse_quietly(source)
        same = list(map(ast.dump, alone.body)) == list(map(ast.dump, whole.body[1:]))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return same and ast.get_docstring(alone) is None


def import_splits(source: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Ways to divide a source into the end of the wrapper's own import statement, and the payload."""
    yield b"\n", source
    match = _LEADING_IMPORT.match(source)
    if match and not _words(match[1]) & _WRAPPER_NAMES:
        rest = source[match.end() :]
        if _means_the_same_alone(rest, source):
            yield b"," + match[1] + match[2], rest
