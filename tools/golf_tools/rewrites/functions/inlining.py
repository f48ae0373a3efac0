"""Dissolving functions into their callers."""

import ast
from typing import Any

from ...analysis.facts import Facts
from ...analysis.motion import depends_on_frame, is_captured, resolves_alike
from ...analysis.outline import DEFINITIONS
from ...analysis.renaming import renaming_edit
from ...analysis.scopes import Scope, Variable, parameters_of
from ...syntax.trees import assign, load, walk
from .. import toolkit as t
from ..cleanup.unused import defines_quietly, ends
from ..rewrite import Proposals, example, rewrite
from ..variables.inlining import can_go_after


def arguments_of(
    function: ast.FunctionDef | ast.Lambda, call: ast.Call, facts: Facts
) -> dict[ast.arg, Any] | None:
    """Each parameter with its value, in the order of evaluation. None unless that is plain."""
    signature = function.args
    if parameters_of(signature) != signature.args or len(call.args) > len(signature.args):
        return None
    given = dict(zip(signature.args, call.args, strict=False))
    by_name = {parameter.arg: parameter for parameter in signature.args[len(call.args) :]}
    for argument in call.keywords:
        if argument.arg not in by_name:
            return None
        given[by_name[argument.arg]] = argument.value
    for parameter, default in zip(signature.args[::-1], signature.defaults[::-1], strict=False):
        if not (facts.has_oracle or facts.is_literal(default)):
            return None
        given.setdefault(parameter, default)
    is_complete = len(given) == len(signature.args) and ast.Starred not in map(type, call.args)
    return given if is_complete else None


def _is_unmoved_by_call(node: ast.AST, call: ast.Call, facts: Facts) -> bool:
    return can_go_after(call, node, facts) and not facts.is_pure(call)


def _locals_can_move(inner: Scope, call: ast.Call, facts: Facts) -> bool:
    """A function's variables start afresh at each call, and are let go at its end."""
    variables = list(inner.variables.values())
    host = facts.scope(call)
    if facts.is_exposed(inner) or facts.is_exposed(host) or any(map(facts.is_pinned, variables)):
        return False
    if facts.has_finalizers or any(
        isinstance(w, ast.alias) and "." in w.name for v in variables for w in v.writes
    ):
        return False
    if facts.runs_once(call) and not facts.catches_errors:
        return True
    is_assigned = all(facts.is_assigned(read) for variable in variables for read in variable.reads)
    return is_assigned and (facts.runs_once(call) or not any(is_captured(v, facts) for v in variables))


def _new_names(inner: Scope, host: Scope, facts: Facts) -> dict[Variable, str] | None:
    """For the variables whose names would be mistaken once they are in the host."""
    others = {v.name for v in facts.variables if v.scope is not inner and v.mentions and not v.scope.is_class}
    others.update(facts.starred or ())
    clashing = [variable for variable in inner.variables.values() if variable.name in others]
    if any(
        isinstance(w, DEFINITIONS) and facts.name_may_show(w)
        for v in inner.variables.values()
        for w in v.writes
    ):
        return None  # even the qualified name of one that keeps its own would change
    return dict(zip(clashing, facts.fresh_names(), strict=False))


def _returns_in_place(function: ast.FunctionDef, call: ast.Call, facts: Facts) -> dict[ast.AST, Any] | None:
    """Replacements for the statement that makes the call, and for the function's `return`s."""
    statement = facts.statement(call)
    returns = t.own(function.body, ast.Return)
    is_discarded = isinstance(statement, ast.Expr) and statement.value is call
    last = function.body[-1]
    if returns == [last] and isinstance(last, ast.Return) and last.value:
        # A `for` over a set display may take its items in another order than over the same set by name.
        is_movable = not isinstance(last.value, ast.Set) and not facts.is_fixed_syntax(call)
        return {last: [], call: last.value} if is_movable else None
    match statement:
        case ast.Expr(ast.Call(ast.Name() | ast.Attribute() as leave, [only], [])) if only is call:
            is_exit = facts.origin(leave) in ("exit", "sys.exit")
            is_discarded = is_exit and ends(statement, facts) is facts.tree and not facts.catches_errors
    if not is_discarded or any(node.value for node in returns):
        return None
    if returns:
        is_last = ends(statement, facts) is facts.tree and facts.means_builtin("exit", call)
        # `exit` raises an error that a handler could catch, and closes stdin.
        if not is_last or facts.catches_errors:
            return None
    return {statement: [], **{node: ast.Expr(ast.Call(load("exit"), [], [])) for node in returns}}


@example("def f(a):g(a);return a\nprint(f(h()))", "a=h();g(a);print(a)")
@rewrite(on=ast.FunctionDef, safe=True)
def inline_function(node: ast.FunctionDef, facts: Facts) -> Proposals:
    """Put the body of a function that is called once in place of the call."""
    calls = facts.calls_of(node)
    if not calls or len(calls) > 1 or facts.is_within(calls[0], node) or not defines_quietly(node, facts):
        return
    call, inner = calls[0], facts.scopes.opened_by[node]
    host, statement = facts.scope(call), facts.statement(call)
    before, arguments = facts.evaluated_before(call, statement), arguments_of(node, call, facts)
    if before is None or arguments is None or not all(_is_unmoved_by_call(b, call, facts) for b in before):
        return
    if t.own(node.body, (ast.Yield, ast.YieldFrom)) or facts.mentions("super", "__qualname__"):
        return
    if any(isinstance(n, ast.ClassDef) for n in (*walk(node), *facts.ancestors(call))):
        return  # a class shows where it was defined, and mangles the names inside it
    if not isinstance(call.func, ast.Name) or not facts.is_assigned(call.func):
        return
    if not resolves_alike([node], call, facts) or not _locals_can_move(inner, call, facts):
        return
    if any(facts.lookup(name, call).scope is not host for name in inner.declared):
        return
    edit, names = _returns_in_place(node, call, facts), _new_names(inner, host, facts)
    if edit is None or names is None or any(m.role == "declare" for m in facts.variable(node).mentions):
        return
    renamed = renaming_edit(facts, names)
    for declaration in (n for n in walk(node) if isinstance(n, ast.Global | ast.Nonlocal)):
        homes = {facts.lookup(name, declaration).scope for name in declaration.names}
        if facts.scope(declaration) is inner:
            edit[declaration] = []
        elif isinstance(declaration, ast.Nonlocal) and host is facts.scopes.module and inner in homes:
            if len(homes) > 1:
                return
            spelled: Any = renamed.get(declaration, declaration)
            edit[declaration] = ast.Global(spelled.names)
    bindings = [assign(names.get(facts.variable(p), p.arg), value) for p, value in arguments.items()]
    body = [part for part in node.body if part is not node.body[-1] or call not in edit]
    yield {**renamed, **edit, node: [], statement: [*bindings, *body, *edit.get(statement, [statement])]}


def _substitution(function: ast.Lambda, call: ast.Call, facts: Facts) -> ast.expr | None:
    """The lambda's body with the call's arguments written in."""
    arguments = arguments_of(function, call, facts)
    if arguments is None:
        return None
    if facts.has_oracle:
        own = dict(zip(sorted(t.writes(function.body)), t.fresh_names(facts.tree), strict=False))
        return t.substitute(function.body, own | {each.arg: value for each, value in arguments.items()})
    if not resolves_alike([function], call, facts) or facts.scope(call).is_class:
        return None
    replacements: dict[ast.AST, ast.expr] = {}
    moved = 0
    for parameter, value in arguments.items():
        variable = facts.variable(parameter)
        if any(map(facts.is_fixed_syntax, variable.reads)):
            return None
        inner_names = {v.name for v in facts.variables_in(function.body) if v.scope.is_comprehension}
        if any(v.name in inner_names for v in facts.variables_in(value)) or depends_on_frame(value, facts):
            return None
        if facts.is_literal(value) and not facts.sees_identity:
            pass
        elif is_captured(variable, facts):
            return None
        elif (
            not isinstance(value, ast.Name)
            or not facts.is_inert(value)
            or facts.is_volatile(facts.variable(value))
        ):
            before = (
                facts.evaluated_before(variable.reads[0], function.body) if len(variable.reads) == 1 else None
            )
            moved += 1
            if before is None or not all(can_go_after(value, other, facts) for other in before):
                return None
            if moved > 1 and not (all(map(facts.is_pure, arguments.values())) and not facts.catches_errors):
                return None
        replacements |= dict.fromkeys(variable.reads, value)
    return t.transform(function.body, replacements.get)


def _can_dissolve(function: ast.Lambda, calls: list[ast.Call], facts: Facts) -> bool:
    is_seen = depends_on_frame(function, facts) or facts.is_dynamic or facts.has_finalizers
    return not (is_seen or any(map(facts.is_fixed_syntax, calls)) or isinstance(function.body, ast.Set))


@example("f=lambda a:a+1;g(f(2))", "g(2+1)")
@rewrite(on=ast.Lambda, safe=True)
def inline_lambda(node: ast.Lambda, facts: Facts) -> Proposals:
    """Put a lambda's body in place of its calls."""
    parent = facts.parents[node]
    is_direct = isinstance(parent, ast.Call) and parent.func is node
    calls: Any = [parent] if is_direct else facts.calls_of(node)
    if not calls or any(facts.is_within(call, node) for call in calls):
        return
    if facts.has_oracle or (
        _can_dissolve(node, calls, facts) and (is_direct or all(facts.is_assigned(c.func) for c in calls))
    ):
        edit = {call: value for call in calls if (value := _substitution(node, call, facts))}
        if len(edit) == len(calls):
            yield edit if is_direct else {**edit, parent: []}
