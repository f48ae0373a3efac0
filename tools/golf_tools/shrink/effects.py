"""Spotting programs that reach outside their process, of which no mutant may ever be run."""

import ast

from ..syntax.trees import walk

_MODULES = frozenset((
    "ctypes", "dbm", "ftplib", "http", "importlib", "multiprocessing", "pathlib", "posix", "pty", "shelve",
    "shutil", "smtplib", "socket", "sqlite3", "subprocess", "tempfile", "urllib", "webbrowser",
))  # fmt: skip
_HARMLESS_IN_OS = frozenset(("read", "write", "fstat", "_exit", "linesep", "sys", "environ", "getenv"))
_OPENERS = ("open", "FileIO")


def _may_write(call: ast.Call) -> bool:
    file = call.args[0] if call.args else None
    if isinstance(file, ast.Constant) and file.value in (0, 1, 2):
        return False
    modes = call.args[1:2] + [keyword.value for keyword in call.keywords if keyword.arg in ("mode", None)]
    return not all(isinstance(mode, ast.Constant) and set(str(mode.value)) <= set("rbt") for mode in modes)


def outside_effect(tree: ast.Module) -> str | None:
    """What in the program may write a file or run a command. This guards against accidents, not malice."""
    nodes = walk(tree)
    aliases = [node for node in nodes if isinstance(node, ast.alias)]
    names_of_os = {"os"} | {alias.asname for alias in aliases if alias.name == "os"}
    for node in nodes:
        modules = []
        match node:
            case ast.Import(names):
                modules = [alias.name for alias in names]
            case ast.ImportFrom("os", names):
                if risky := [alias.name for alias in names if alias.name not in _HARMLESS_IN_OS]:
                    return f"os.{risky[0]}"
            case ast.ImportFrom(str(module)):
                modules = [module]
            case ast.Attribute(ast.Name(owner), name) if owner in names_of_os and name not in _HARMLESS_IN_OS:
                return f"os.{name}"
            case ast.Call(ast.Name("__import__"), [ast.Constant(str(module)), *_]):
                if module == "os":
                    return module
                modules = [module]
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _OPENERS and _may_write(node):
                return f"{name}() for writing"
        for module in modules:
            if module.partition(".")[0] in _MODULES:
                return module
    return None
