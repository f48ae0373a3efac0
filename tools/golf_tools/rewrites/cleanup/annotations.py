"""Deleting type annotations."""

import ast
from typing import Any

from ...analysis.attributes import is_dataclass, is_plain_class
from ...analysis.facts import Facts
from ...syntax.trees import changed, walk
from ..rewrite import Proposals, example, rewrite


def _is_only_a_type(annotation: ast.expr) -> bool:
    return not any(isinstance(node, ast.Call | ast.NamedExpr | ast.Yield) for node in walk(annotation))


def _without_annotation(node: ast.AnnAssign, facts: Facts) -> Any:
    owner = facts.scope(node).node
    if isinstance(owner, ast.ClassDef) and not is_plain_class(owner, facts):
        # A dataclass needs some annotation on each field, but looks only for its own markers.
        has_markers = facts.mentions("ClassVar", "InitVar", "KW_ONLY", "fields", "__dataclass_fields__")
        is_free = is_dataclass(owner, facts) and not has_markers and not facts.sees_docstrings
        return changed(node, annotation=ast.Constant(0)) if is_free else node
    if node.value:
        return ast.Assign([node.target], node.value)
    if not isinstance(node.target, ast.Name):
        return node
    variable = facts.variable(node.target)
    parents = (facts.parents[write] for write in variable.writes)
    is_local_anyway = any(not isinstance(parent, ast.AnnAssign) or parent.value for parent in parents)
    return [] if is_local_anyway or len(variable.mentions) == len(variable.writes) else node


@example("def f(a:int)->int:b:int=a", "def f(a):b=a")
@rewrite(on=ast.Module, safe=True)
def drop_annotations(node: ast.Module, facts: Facts) -> Proposals:
    """Drop annotations."""
    if facts.sees_annotations:
        return
    edit: dict[ast.AST, Any] = {}
    for parameter in facts.of_type(ast.arg):
        if parameter.annotation and _is_only_a_type(parameter.annotation):
            edit[parameter] = changed(parameter, annotation=None)
    for function in facts.of_type((ast.FunctionDef, ast.AsyncFunctionDef)):
        if function.returns and _is_only_a_type(function.returns):
            edit[function] = changed(function, returns=None)
    for statement in facts.of_type(ast.AnnAssign):
        if _is_only_a_type(statement.annotation):
            edit[statement] = _without_annotation(statement, facts)
    yield edit


@example("from __future__ import division;f()", "f()")
@rewrite(on=ast.ImportFrom, safe=True)
def drop_future_import(node: ast.ImportFrom, facts: Facts) -> Proposals:
    """Drop `__future__` imports that change nothing."""
    if node.module != "__future__" or facts.is_dynamic:
        return
    annotations = [n.annotation for n in facts.of_type((ast.arg, ast.AnnAssign))]
    annotations += [n.returns for n in facts.of_type((ast.FunctionDef, ast.AsyncFunctionDef))]
    idle = {"print_function", "division", "absolute_import", "unicode_literals", "with_statement"}
    if all(a is None or isinstance(a, ast.Constant) for a in annotations) and not facts.sees_annotations:
        idle.add("annotations")
    kept = [alias for alias in node.names if alias.name not in idle or facts.variable(alias).reads]
    yield changed(node, names=kept) if kept else []
