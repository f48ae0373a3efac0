"""True and False as 1 and 0, where only their truth can show."""

import ast
from collections.abc import Iterable

from ...analysis.facts import Facts
from ...syntax.trees import Edit
from ..guards import typed
from ..rewrite import Proposals, example, rewrite, rule


def _flags_in(value: ast.expr | None) -> list[ast.Constant]:
    """The booleans that are the value, or the cells of the table that it builds."""
    match value:
        case ast.Constant(bool()):
            return [value]
        case ast.List([cell]) | ast.ListComp(cell) | ast.BinOp(ast.List([cell]), ast.Mult()):
            return _flags_in(cell)
    return []


def _as_numbers(values: Iterable[ast.expr | None]) -> Edit:
    return {flag: ast.Constant(int(bool(flag.value))) for value in values for flag in _flags_in(value)}


@example("a=[False]*2;a[b]=True\nif a[0]:0", "a=[0]*2;a[b]=1\nif a[0]:0")
@rewrite(on=ast.Module, safe=True)
def flags_to_numbers(node: ast.Module, facts: Facts) -> Proposals:
    """Write a flag that is only tested as 1 or 0."""
    for variable in list(facts.variables):
        if facts.is_pinned(variable):
            continue
        values: list[ast.expr] = []
        for use, _, role in variable.mentions:
            while isinstance(cell := facts.parents[use], ast.Subscript) and cell.value is use:
                use = cell
            match facts.parents[use]:
                case ast.Assign([target], value) if target is use:
                    values.append(value)
                case _ if role != "declare" and not facts.is_test(use):
                    break
        else:
            # A store into a cell must not reach a table that has another name.
            whole = [facts.parents[write] for write in variable.writes]
            has_cells = len(values) > len(whole)
            is_own = all(isinstance(v, ast.Constant) or _flags_in(v) for v in values)
            if is_own or not has_cells:
                yield _as_numbers(values)


@example("def f():return True\nif f():0", "def f():return 1\nif f():0")
@rewrite(on=ast.FunctionDef, safe=True)
def results_to_numbers(node: ast.FunctionDef, facts: Facts) -> Proposals:
    """Return 1 or 0 from a function that is only tested."""
    calls = facts.calls_of(node)
    if calls and all(map(facts.is_test, calls)):
        scope = facts.scopes.opened_by[node]
        yield _as_numbers(r.value for r in facts.of_type(ast.Return) if facts.scope(r) is scope)


rule(
    "Write a builtin's switch as 1 or 0",
    ("sorted(A, reverse=True)", "sorted(A, reverse=1)"), ("L.sort(reverse=True)", "L.sort(reverse=1)"),
    ("sorted(A, key=K, reverse=True)", "sorted(A, key=K, reverse=1)"),
    ("L.sort(key=K, reverse=True)", "L.sort(key=K, reverse=1)"),
    ("print(AS, flush=True)", "print(AS, flush=1)"),
    ("print(AS, end=E, flush=True)", "print(AS, end=E, flush=1)"),
    safe_if=typed(L=(list,)),
)  # fmt: skip
