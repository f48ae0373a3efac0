"""Whether code keeps its meaning when it is moved."""

import ast
import itertools

from ..syntax.trees import walk
from .facts import Facts
from .flow import LOOPS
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


def runs_once(node: ast.AST, facts: Facts) -> bool:
    """At most once in each run of its scope."""
    scope = facts.scope(node)
    for child, parent in itertools.pairwise((node, *facts.ancestors(node))):
        if parent is scope.node:
            break
        if isinstance(parent, LOOPS) and child is not getattr(parent, "iter", None):
            return False
    return not scope.is_comprehension


def is_constant(variable: Variable, facts: Facts) -> bool:
    """Once it has a value, it keeps it."""
    if not variable.writes:
        return facts.means_builtin(variable.name, facts.tree)
    if len(variable.writes) > 1 or facts.is_volatile(variable):
        return False
    return isinstance(variable.writes[0], ast.arg) or runs_once(variable.writes[0], facts)


def may_recurse(node: ast.AST, facts: Facts) -> bool:
    """Giving it a frame of its own could bring the recursion limit nearer."""
    if facts.scope(node).host is facts.scopes.module:
        return False
    members = {variable.name for variable in facts.variables if variable.scope.is_class}
    for part in walk(node):
        match part:
            case ast.Call(ast.Name() as function) if facts.origin(function) is None:
                return True
            case ast.Call(ast.Attribute(attr=name)) if name in members:
                return True
    return False
