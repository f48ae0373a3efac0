"""Turns bytes into a tree, or says why it cannot; and checks that printed text says what its tree does."""

import ast
import sys
import warnings
from typing import Any

from golf_harness import ProblemError
from golf_harness.running.interpreters import Interpreter, ask, dotted
from golf_harness.running.syntax import parse_quietly, syntax_error

from .trees import INTERPOLATED, changed, same

_COMPILE = "import io; compile(io.open(0, 'rb').read(), 'program', 'exec')"


def _compile(source: str | bytes) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        compile(source, "program", "exec", dont_inherit=True)


def newer_python_advice(target: Interpreter) -> str:
    running, wanted = dotted(sys.version_info[:2]), dotted(target.language)
    return (
        f" (golf runs on Python {running}, and reads no newer syntax. For that of {wanted}, install it "
        f"there: in its clone, `python{wanted} -m venv ~/golf-env && ~/golf-env/bin/pip install .`)"
        if target.language > sys.version_info[:2]
        else ""
    )


def parse(source: bytes, name: str = "program", target: Interpreter | None = None) -> ast.Module:
    try:
        _compile(source)
        return parse_quietly(source)
    except SyntaxError as error:
        place = f"{name}: line {error.lineno or 1}"
        cause = error.msg
        if target and (target.stands_in_for or compiles_on(source, target)):
            cause += newer_python_advice(target)
        raise ProblemError(f"{place}: {cause}") from None
    except (RecursionError, MemoryError):
        raise ProblemError(f"{name}: nested too deeply to parse") from None
    except ValueError as error:
        raise ProblemError(f"{name}: {error}") from None


def compiles(source: str) -> bool:
    try:
        _compile(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def compiles_on(source: bytes, python: Interpreter) -> bool:
    """Asks the interpreter itself, unless it is this one or only stands in for the target."""
    is_newer = min(python.language, python.version[:2]) > sys.version_info[:2]
    if (python.stands_in_for and not is_newer) or python.path == sys.executable:
        return syntax_error(source, min(python.language, sys.version_info[:2])) is None
    return ask([python.path, "-E", "-S", "-c", _COMPILE], source, cwd="/") is not None


def _canonical(value: Any) -> Any:
    """Without the differences that no source can show."""
    if type(value) is list:
        return list(map(_canonical, value))
    if not isinstance(value, ast.AST):
        return value
    node = changed(value, **{field: _canonical(getattr(value, field, None)) for field in value._fields})
    match node:
        case ast.BoolOp(op, values):
            groups = (
                v.values if isinstance(v, ast.BoolOp) and type(v.op) is type(op) else [v] for v in values
            )
            node.values = [operand for group in groups for operand in group]
        case _ if isinstance(node, INTERPOLATED):
            parts, node.values = node.values, []
            for part in parts:
                match node.values[-1:], part:
                    case _, ast.Constant(""):
                        pass
                    case [ast.Constant(str(head))], ast.Constant(str(tail)):
                        node.values[-1] = ast.Constant(head + tail)
                    case _:
                        node.values.append(part)
        case ast.Constant(int() | float() as number) if number < 0:
            return ast.UnaryOp(ast.USub(), ast.Constant(-number))
        case _ if "type_params" in node._fields:
            return changed(node, type_params=getattr(node, "type_params", None) or [])
    return node


def reads_back(source: bytes, tree: ast.Module) -> bool:
    try:
        return same(_canonical(parse_quietly(source)), _canonical(tree))
    except (SyntaxError, ValueError):
        return False
