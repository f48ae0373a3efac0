"""What is known of the modules that a program imports. Of any other, the worst is assumed."""

import ast
from collections.abc import Iterator
from enum import IntEnum

from .outline import Outline

# These call what they are given by position only, read no names, swallow no errors and hold no resources.
_PLAIN = frozenset({
    "__future__", "abc", "array", "base64", "binascii", "bisect", "calendar", "cmath", "collections", "copy",
    "dataclasses", "datetime", "decimal", "difflib", "enum", "fractions", "functools", "graphlib", "hashlib",
    "heapq", "itertools", "json", "math", "numbers", "operator", "pprint", "random", "re", "statistics",
    "string", "struct", "textwrap", "time", "typing", "unicodedata", "zlib",
})  # fmt: skip
_NOT_PLAIN_MEMBERS = frozenset({
    "UserDict", "UserList", "UserString", "singledispatch", "singledispatchmethod", "update_wrapper", "wraps",
})  # fmt: skip
# Modules that are plain only in these members.
_PLAIN_MEMBERS = {
    "sys": {
        *("stdin", "stdout", "stderr", "argv", "exit", "maxsize", "float_info", "version_info", "byteorder"),
        *(
            "setrecursionlimit",
            "getrecursionlimit",
            "set_int_max_str_digits",
            "intern",
            "platform",
            "version",
        ),
    },
    "os": {"read", "write", "fstat", "_exit", "linesep", "sep", "environ", "getenv", "getcwd"},
    "io": {"StringIO", "BytesIO"},
}
# These may do anything with what they are given, but do not look into the program's frames or globals.
_FOREIGN = frozenset({
    "argparse", "ast", "asyncio", "atexit", "bz2", "codecs", "colorsys", "concurrent", "contextlib", "csv",
    "fileinput", "getopt", "gzip", "html", "io", "ipaddress", "keyword", "locale", "lzma", "mmap",
    "multiprocessing", "numpy", "os", "pathlib", "queue", "resource", "scipy", "secrets", "select", "shlex",
    "shutil", "signal", "socket", "sqlite3", "subprocess", "tempfile", "threading", "types", "urllib", "uuid",
    "warnings", "weakref",
})  # fmt: skip


class Trust(IntEnum):
    PLAIN = 0
    FOREIGN = 1
    UNKNOWN = 2


def _trust(module: str, member: str | None = None) -> Trust:
    """Without a member, of all that the module holds."""
    package = module.partition(".")[0]
    if package in _PLAIN:
        return Trust.FOREIGN if member in _NOT_PLAIN_MEMBERS else Trust.PLAIN
    if member in _PLAIN_MEMBERS.get(module, ()):
        return Trust.PLAIN
    return Trust.FOREIGN if package in _FOREIGN else Trust.UNKNOWN


def _uses(alias: ast.alias, facts: Outline) -> Iterator[Trust]:
    statement = facts.parents[alias]
    if isinstance(statement, ast.ImportFrom):
        module = "." * statement.level + (statement.module or "")
        if alias.name != "*":
            yield _trust(module, alias.name)
        elif (contents := facts.contents(module)) is None:
            yield Trust.UNKNOWN
        else:
            used = {variable.name for variable in facts.scopes.module.variables.values() if variable.reads}
            yield from (_trust(module, name) for name in used & contents.starred)
        return
    if alias.name not in _PLAIN_MEMBERS:
        yield _trust(alias.name)
    for read in facts.variable(alias).reads:
        use = facts.parents[read]
        yield _trust(alias.name, use.attr if isinstance(use, ast.Attribute) else None)
        if not isinstance(use, ast.Attribute) or not isinstance(use.ctx, ast.Load):
            yield Trust.FOREIGN  # the module may be patched


def trust_in_imports(facts: Outline) -> Trust:
    return max(
        (trust for alias in facts.of_type(ast.alias) for trust in _uses(alias, facts)), default=Trust.PLAIN
    )
