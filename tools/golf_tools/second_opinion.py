"""python-minifier, run inside the target Python. It reads programs that our own parser cannot."""

import importlib.util
import json
import re
from collections.abc import Collection
from pathlib import Path

from golf_harness.running.interpreters import Interpreter, ask, running_python

_MINIFY = """
import io, json, sys
sys.path.append(sys.argv[1])
import python_minifier
sys.path.pop()
text = python_minifier.minify(io.open(0, "rb").read(), **json.loads(sys.argv[2]))
print(json.dumps(text))
"""
_ALWAYS_OFF = (
    "remove_annotations",
    "remove_object_base",
    "convert_posargs_to_args",
    "remove_builtin_exception_brackets",
    "preserve_shebang",
)
_NEEDS_NO_REFLECTION = (
    "rename_locals",
    "rename_globals",
    "hoist_literals",
    "constant_folding",
    "combine_imports",
)
_REFLECTION = re.compile(
    rb"\b(exec|eval|execfile|globals|locals|vars|dir|[gs]etattr|hasattr|modules|inspect|pickle|repr|help|id|is"
    rb"|class|except|_getframe|func_\w+|__(?!name__ *==|main__|future__)\w+__)\b|`|import *\*"
)
_READS_ITSELF = re.compile(rb"__file__|argv\[0\]|\b(inspect|linecache|traceback|f_lineno|tb_lineno)\b")
_T_STRING = re.compile(rb"(?i)\b(r?t|tr)['\"]")
"""Its fields know their own spelling, which python-minifier changes."""
_DOES_IO = re.compile(rb"\b(print|input|raw_input|stdin|stdout)\b")


def by_python_minifier(
    source: bytes, python: Interpreter, kept: Collection[str], is_known_plain: bool
) -> bytes:
    """`source` where it fails. Unless the program is known to be plain, its words decide what is safe."""
    spec = importlib.util.find_spec("python_minifier")
    assert spec and spec.origin
    if not is_known_plain and _READS_ITSELF.search(source):
        return source
    if python.language >= (3, 14) and _T_STRING.search(source):
        return source
    may_rename = is_known_plain or not _REFLECTION.search(source)
    options = dict.fromkeys(_ALWAYS_OFF, False) | dict.fromkeys(_NEEDS_NO_REFLECTION, may_rename)
    options["rename_globals"] &= bool(kept or _DOES_IO.search(source))
    options["remove_literal_statements"] = may_rename
    runs_it = (
        python if python.language < (3, 0) or python.version > running_python().version else running_python()
    )
    preserved = {
        "preserve_globals": [*kept],
        "preserve_locals": [name[1:] for name in kept if name[0] == "."],
    }
    arguments = [str(Path(spec.origin).parents[1]), json.dumps(options | preserved)]
    reply = ask([runs_it.path, "-B", "-c", _MINIFY, *arguments], source, cwd="/")
    text: str = json.loads(reply) if reply else ""
    # Python 2 would need a coding line for anything else.
    return text.encode() if text and (text.isascii() or python.language >= (3, 0)) else source
