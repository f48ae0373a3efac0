"""Runs a wrapper, with `exec` made to record what it is handed. In the target interpreter, as old as 2.7.

The wrapper's source is on stdin. Stdout gets a line of JSON, and then the program that was inside.
"""

import ast
import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401

TEXT = type(b"".decode())
handed = []  # type: list[Any]
compiled = {}  # type: dict[Any, Any]


def record(code, *scopes):  # type: (Any, Any) -> None
    handed.append(compiled.get(id(code), [code])[0])


def remembering_compile(source, *rest):  # type: (Any, Any) -> Any
    code = compile(source, *rest)
    compiled[id(code)] = source, code
    return code


def recording_eval(code, *scopes):  # type: (Any, Any) -> Any
    return record(code) if id(code) in compiled else eval(code, *(scopes or [sys._getframe(1).f_globals]))


class ExecAsCall(ast.NodeTransformer):
    def visit_Exec(self, node):  # type: (Any) -> Any
        call = ast.parse("_record(0)").body[0]  # type: Any
        call.value.args[0] = node.body
        return call


class Forbidden:
    """A wrapper that reads or prints is a program of its own."""

    def __getattr__(self, name):  # type: (str) -> None
        os._exit(0)


def main():  # type: () -> None
    source, out = os.fdopen(0, "rb").read(), os.fdopen(os.dup(1), "wb")
    tree = compile(source, "wrapper", "exec", ast.PyCF_ONLY_AST)  # type: Any
    given = {"exec": record, "_record": record, "eval": recording_eval, "compile": remembering_compile}
    names = dict(given, __name__="__main__")  # type: dict[str, Any]
    sys.stdin = sys.stdout = Forbidden()
    eval(compile(ExecAsCall().visit(tree), "wrapper", "exec"), names)
    if len(handed) == 1:
        [program] = handed
        bound = [name for name in names if name not in given and name[:2] != "__"]
        modules = [
            name for name in bound if getattr(names[name], "__name__", "") == name and name in sys.modules
        ]
        out.write(json.dumps([bound, modules]).encode() + b"\n")
        out.write(program.encode("utf-8") if isinstance(program, TEXT) else bytes(program))
        out.flush()


if __name__ == "__main__":
    main()
