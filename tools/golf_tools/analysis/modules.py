"""What the target interpreter's standard modules hold."""

import sys
from functools import cache
from typing import NamedTuple

from golf_harness.running.interpreters import Interpreter, ask

# Importing these does nothing that a program could notice, so they may be dropped, moved or starred.
QUIET_MODULES = frozenset({
    "__future__", "abc", "array", "base64", "binascii", "bisect", "builtins", "calendar", "cmath",
    "collections", "collections.abc", "contextlib", "copy", "csv", "dataclasses", "datetime", "decimal",
    "difflib", "enum", "fractions", "functools", "graphlib", "hashlib", "heapq", "io", "itertools", "json",
    "math", "numbers", "operator", "os", "pprint", "queue", "random", "re", "statistics", "string",
    "struct", "sys", "textwrap", "threading", "time", "types", "typing", "unicodedata", "zlib",
})  # fmt: skip
_ACT_ON_IMPORT = frozenset({"antigravity", "this", "idlelib", "turtledemo", "__hello__", "__phello__"})
_LIST_NAMES = """
import sys
starred = {}
exec("from %s import *" % sys.argv[1], starred)
print(" ".join(name for name in starred if name != "__builtins__"))
module = sys.modules[sys.argv[1]]
print(" ".join(dir(module)))
print(" ".join(name for name, value in vars(module).items() if callable(value) and "hook" not in name))
"""


class Contents(NamedTuple):
    starred: frozenset[str]
    """What `import *` binds."""
    names: frozenset[str]
    definitions: frozenset[str]
    """Its functions and classes, which stay what they are. The module may rebind any other name."""


@cache
def contents(module: str, python: Interpreter) -> Contents | None:
    """None where it is unknown: only the standard library is imported, never a user's code."""
    package = module.partition(".")[0]
    if package not in sys.stdlib_module_names or package in _ACT_ON_IMPORT or "__main__" in module:
        return None
    lines = (ask([python.path, "-I", "-S", "-c", _LIST_NAMES, module]) or "").splitlines()
    return Contents(*(frozenset(line.split()) for line in lines)) if len(lines) == 3 else None
