"""Whether a file is a script, or a library whose names are for others to use."""

import ast
from collections import defaultdict
from collections.abc import Collection

from golf_harness.running.interpreters import Interpreter

from ..syntax.trees import walk
from .facts import Facts

_STREAMS = frozenset({"print", "pprint", "input", "exit", "quit", "stdin", "stdout", "write", "SystemExit"})
_DEFERRED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def is_unnamed_function(statement: ast.stmt) -> bool:
    """At the top level, it may be a whole answer: `lambda n:n*n`, or `str.upper`."""
    return isinstance(statement, ast.Expr) and isinstance(
        statement.value, ast.Lambda | ast.Name | ast.Attribute
    )


def _is_library(tree: ast.Module) -> bool:
    """True unless something that runs at the top level plainly leads to input or output."""
    waiting: dict[str, list[ast.AST]] = defaultdict(list)
    running: list[ast.AST] = []
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Name() | ast.Attribute() | ast.Lambda() as value):
                waiting[name].append(value)
            case _ if is_unnamed_function(statement):
                pass
            case _ if isinstance(statement, _DEFERRED):
                waiting[statement.name].append(statement)
                running += statement.decorator_list
            case _:
                running.append(statement)
    for root in running:
        for node in walk(root):
            word = node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
            is_code = word in ("exec", "eval")  # what it runs may do anything
            if word in _STREAMS or is_code:
                return False
            running += waiting.pop(word, [])
    return any(map(is_unnamed_function, tree.body)) or any(
        isinstance(node, _DEFERRED) or isinstance(getattr(node, "ctx", None), ast.Store)
        for node in walk(tree)
    )


def script_or_library(tree: ast.Module, python: Interpreter, kept: Collection[str] = ()) -> Facts:
    """The facts for a change that no oracle will judge."""
    return Facts(tree, python.language, False, python, kept, not kept and _is_library(tree))
