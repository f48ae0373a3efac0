"""Whether code keeps its meaning when it is moved."""

import ast
import itertools

from ..syntax.trees import walk
from .facts import Facts
from .scopes import FUNCTIONS, Scope, Variable

_EXHAUSTING = ("all", "any", "list", "max", "min", "set", "sorted", "sum", "tuple")


def resolves_alike(nodes: list[ast.AST], destination: ast.AST, facts: Facts) -> bool:
    """Every free name in the nodes would mean the same at the destination."""
    inside = set(walk(*nodes))
    free = (v for v in facts.variables_in(*nodes) if v.scope.node not in inside)
    return all(facts.lookup(variable.name, destination) is variable for variable in free)


def depends_on_frame(node: ast.AST, facts: Facts) -> bool:
    """It means something else in another function."""
    return any(
        isinstance(part, ast.Yield | ast.YieldFrom | ast.Await | ast.NamedExpr)
        or (isinstance(part, ast.Name) and part.id in ("super", "__class__"))
        or (isinstance(part, ast.Attribute) and part.attr.startswith("__") and not part.attr.endswith("__"))
        for part in walk(node)
    )


def _runs_later(scope: Scope, facts: Facts) -> bool:
    if not isinstance(scope.node, ast.GeneratorExp):
        return isinstance(scope.node, FUNCTIONS)
    match facts.parents[scope.node]:
        case ast.Call(ast.Attribute(ast.Constant(), "join")) | ast.Starred():
            return False
        case ast.Call(function, [_]):
            return not facts.is_builtin(function, *_EXHAUSTING)
    return True


def is_captured(variable: Variable, facts: Facts) -> bool:
    """A closure or a generator may read it after the code around has moved on."""
    return any(
        _runs_later(scope, facts)
        for mention in variable.mentions
        for scope in itertools.takewhile(lambda s: s is not variable.scope, mention.scope.outwards())
    )


def is_constant(variable: Variable, facts: Facts) -> bool:
    """Once it has a value, it keeps it."""
    if not variable.writes:
        return facts.means_builtin(variable.name, facts.tree)
    if len(variable.writes) > 1 or facts.is_volatile(variable):
        return False
    return isinstance(variable.writes[0], ast.arg) or facts.runs_once(variable.writes[0])


def may_recurse(node: ast.AST, facts: Facts) -> bool:
    """Giving it a frame of its own could bring the recursion limit nearer."""
    if facts.has_oracle or _has_known_callers(facts.scope(node).host, facts, set()):
        return False
    members = {variable.name for variable in facts.variables if variable.scope.is_class}
    for part in walk(node):
        if isinstance(part, ast.Call):
            method = part.func.attr if isinstance(part.func, ast.Attribute) else None
            if facts.origin(part.func) is None and (
                method is None or method in members or method in facts.assigned_attributes
            ):
                return True
            # What a library is handed, it may call.
            given = [*part.args[:-1], *(option.value for option in part.keywords)]
            if any(facts.type_of(each) is None and facts.origin(each) is None for each in given):
                return True
    return facts.has_hooks or bool(facts.of_type((ast.Yield, ast.YieldFrom)))


def _has_known_callers(scope: Scope, facts: Facts, seen: set[Scope]) -> bool:
    """Every chain of calls that leads here can be followed back to the module."""
    if scope is facts.scopes.module:
        return True
    calls = None if scope in seen or len(seen) > 8 else facts.calls_of(scope.node)
    hosts = {facts.scope(call).host for call in calls or ()}
    return calls is not None and all(_has_known_callers(host, facts, seen | {scope}) for host in hosts)
