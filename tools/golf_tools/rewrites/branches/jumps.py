"""Safe rewrites of branches and loops."""

import ast
from collections.abc import Iterator

from ...analysis.facts import Facts
from ...analysis.flow import always_jumps
from ...analysis.kinds import INTEGERS
from ...analysis.motion import depends_on_frame, is_captured, may_recurse, resolves_alike
from ...analysis.scopes import Variable
from ...syntax.trees import changed, clone, same, walk
from ..catalogue import Proposals, rewrite, templates
from ..cleanup.unused import ends, is_unread

_OPPOSITES: dict[type, type] = {ast.Eq: ast.NotEq, ast.In: ast.NotIn, ast.Is: ast.IsNot}
_OPPOSITES |= {ast.Lt: ast.GtE, ast.Gt: ast.LtE}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}


def negation(test: ast.expr, facts: Facts) -> ast.expr:
    """An expression of the opposite truth."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return operand
        case ast.BoolOp(op, values):
            dual = ast.And() if isinstance(op, ast.Or) else ast.Or()
            negated = [negation(value, facts) for value in values]
            if sum(isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.Not) for value in negated) < 2:
                return ast.BoolOp(dual, negated)
        case ast.Compare(left, [op], [right]):
            # Sets and NaN are neither less nor greater or equal.
            kinds = {facts.type_of(left), facts.type_of(right)}
            is_order = isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE)
            is_total = kinds <= {int, bool} or kinds == {str}
            if facts.bold or is_total or not (is_order or facts.mentions("__eq__", "__ne__")):
                return ast.Compare(left, [_OPPOSITES[type(op)]()], [right])
    return ast.UnaryOp(ast.Not(), test)


@rewrite(on=ast.UnaryOp, safe=True)
def push_negation(node: ast.UnaryOp, facts: Facts) -> Proposals:
    """Fold `not` into what it negates."""
    if isinstance(node.op, ast.Not) and facts.is_test(node):
        yield negation(node.operand, facts)


@rewrite(on=(ast.If, ast.IfExp), safe=True)
def swap_branches(node: ast.If | ast.IfExp, facts: Facts) -> Proposals:
    """Negate a test and swap its branches."""
    if node.orelse:
        yield changed(node, test=negation(node.test, facts), body=node.orelse, orelse=node.body)
    match node:
        case ast.If(test, [ast.Expr(ast.Constant())], [_, *_] as orelse):
            yield ast.If(negation(test, facts), orelse, [])


def _conditional(test: ast.expr, first: ast.expr, second: ast.expr, facts: Facts) -> Iterator[ast.expr]:
    yield ast.IfExp(test, first, second)
    yield ast.IfExp(negation(test, facts), second, first)


def _factored(test: ast.expr, first: ast.expr, second: ast.expr, facts: Facts) -> Iterator[ast.expr]:
    """`f(a) if c else f(b)` as `f(a if c else b)`."""
    match first, second:
        case ast.Call(function, [one], []), ast.Call(other_function, [other], []) if same(
            function, other_function
        ):
            if ast.Starred not in (type(one), type(other)) and facts.can_swap(test, function):
                yield ast.Call(function, [ast.IfExp(test, one, other)], [])


def _merged(test: ast.expr, first: ast.stmt, second: ast.stmt, facts: Facts) -> Iterator[ast.stmt]:
    match first, second:
        case ast.Return(ast.expr() as one), ast.Return(ast.expr() as other):
            yield from map(ast.Return, _conditional(test, one, other, facts))
        case ast.Assign(targets, one), ast.Assign(other_targets, other) if same(targets, other_targets):
            yield from (ast.Assign(targets, value) for value in _conditional(test, one, other, facts))
        case ast.AugAssign(ast.Name() as target, op, one), ast.AugAssign(other_target, other_op, other):
            if same([target, op], [other_target, other_op]) and facts.can_swap(test, target):
                yield ast.AugAssign(target, op, ast.IfExp(test, one, other))
        case ast.Expr(one), ast.Expr(other):
            yield from map(ast.Expr, _factored(test, one, other, facts))
            yield ast.Expr(ast.IfExp(test, one, other))


@rewrite(on=ast.If, safe=True)
def if_to_conditional(node: ast.If, facts: Facts) -> Proposals:
    """Write an `if` statement as a conditional expression."""
    match node.body, node.orelse, facts.following(node)[:1]:
        case [first], [second], _:
            yield from _merged(node.test, first, second, facts)
        case [ast.Return() as first], [], [ast.Return() as second]:
            for merged in _merged(node.test, first, second, facts):
                yield {node: merged, second: []}


@rewrite(on=ast.IfExp, safe=True)
def factor_conditional(node: ast.IfExp, facts: Facts) -> Proposals:
    """Move a conditional inside the call that both branches make."""
    yield from _factored(node.test, node.body, node.orelse, facts)


@rewrite(on=ast.If, safe=True, late=True)
def if_to_operator(node: ast.If, facts: Facts) -> Proposals:
    """Write an `if` around one call as `and` or `or`."""
    match node:
        case ast.If(test, [ast.Expr(action)], []):
            yield ast.Expr(ast.BoolOp(ast.And(), [test, action]))
            yield ast.Expr(ast.BoolOp(ast.Or(), [negation(test, facts), action]))


@rewrite(on=ast.If, safe=True, late=True)
def if_to_product(node: ast.If, facts: Facts) -> Proposals:
    """Multiply what is added by the condition."""
    match node:
        case ast.If(test, [ast.AugAssign(ast.Name() as total, ast.Add() | ast.Sub() as op, step)], []):
            is_typed = facts.type_of(test) is bool and facts.type_of(total) is facts.type_of(step) in (
                int,
                str,
            )
            if is_typed and all(
                facts.is_inert(part) and facts.can_swap(test, part) for part in (total, step)
            ):
                amount = test if same(step, ast.Constant(1)) else ast.BinOp(step, ast.Mult(), test)
                yield ast.AugAssign(total, op, amount)


@rewrite(on=ast.If, safe=True)
def merge_tests(node: ast.If, facts: Facts) -> Proposals:
    """Merge two `if` statements into one."""
    match node:
        case ast.If(test, [ast.If(inner, body, [])], []):
            yield ast.If(ast.BoolOp(ast.And(), [test, inner]), body, [])
        case ast.If(test, body, [ast.If(other, other_body, orelse)]) if same(body, other_body):
            yield ast.If(ast.BoolOp(ast.Or(), [test, other]), body, orelse)
    match node, facts.following(node)[:1]:
        case ast.If(test, body, []), [ast.If(other, other_body) as second] if always_jumps(body):
            if same(body, other_body):
                yield {node: [], second: changed(second, test=ast.BoolOp(ast.Or(), [test, other]))}


@rewrite(on=ast.If, safe=True)
def hoist_common_ending(node: ast.If, facts: Facts) -> Proposals:
    """Move the statement that ends both branches out of them."""
    if node.orelse and same(node.body[-1], node.orelse[-1]):
        yield [changed(node, body=node.body[:-1], orelse=node.orelse[:-1]), node.body[-1]]


@rewrite(on=ast.If, safe=True)
def drop_else_after_jump(node: ast.If, facts: Facts) -> Proposals:
    """Drop the `else` after a branch that jumps away."""
    if node.orelse and always_jumps(node.body):
        yield [changed(node, orelse=[]), *node.orelse]
    if always_jumps(node.orelse):
        yield [ast.If(negation(node.test, facts), node.orelse, []), *node.body]


@rewrite(on=ast.If, safe=True)
def jump_to_else(node: ast.If, facts: Facts) -> Proposals:
    """Replace `continue` or `return` by a branch around what it skips."""
    rest = facts.following(node)
    if node.orelse or not rest:
        return
    match node.body[-1], ends(rest[-1], facts):
        case (ast.Continue(), ast.For() | ast.While()) | (ast.Return(None), ast.FunctionDef()):
            removed: dict[ast.AST, list[ast.stmt]] = {statement: [] for statement in rest}
            rest = clone(rest)  # or the edit would remove them from their new place too
            if len(node.body) > 1:
                yield {**removed, node: ast.If(node.test, node.body[:-1], rest)}
                return
            test = negation(node.test, facts)
            match rest:
                case [ast.If(inner, body, [])]:
                    yield {**removed, node: ast.If(ast.BoolOp(ast.And(), [test, inner]), body, [])}
            yield {**removed, node: ast.If(test, rest, [])}


@rewrite(on=(ast.For, ast.While), safe=True)
def drop_loop_else(node: ast.For | ast.While, facts: Facts) -> Proposals:
    """Drop the `else` of a loop that has no `break`."""
    if node.orelse and not any(isinstance(part, ast.Break) for part in walk(*node.body)):
        yield [changed(node, orelse=[]), *node.orelse]


@rewrite(on=ast.While, safe=True)
def break_to_test(node: ast.While, facts: Facts) -> Proposals:
    """Make a leading `break` the loop's test."""
    match node:
        case ast.While(ast.Constant(True | 1), [ast.If(test, [ast.Break()], []), *body], []):
            yield ast.While(negation(test, facts), body, [])


def _as_loops(statement: ast.stmt) -> tuple[list[ast.comprehension], ast.stmt]:
    """A nest of `for` and `if` as the clauses of a comprehension, and its innermost statement."""
    loops: list[ast.comprehension] = []
    while True:
        match statement:
            case ast.For(target, items, [statement], []):
                loops.append(ast.comprehension(target, items, [], 0))
            case ast.If(test, [statement], []) if loops:
                loops[-1].ifs.append(test)
            case _:
                return loops, statement


def _is_confined(variable: Variable, loop: ast.For, facts: Facts) -> bool:
    """No value that the loop gives to the variable, or that it had before, is seen across its edge."""
    if facts.is_pinned(variable) or is_captured(variable, facts) or variable.scope is not facts.scope(loop):
        return False
    for read in variable.reads:
        owners = (
            a for a in facts.ancestors(read) if isinstance(a, ast.For) and facts.is_within(read, *a.body)
        )
        owner = next((a for a in owners if variable in facts.written_in(a.target)), None)
        if owner is None or (facts.is_within(loop, owner) and owner is not loop):
            return False
    return all(mention.role in ("read", "write") for mention in variable.mentions)


@rewrite(on=ast.Assign, safe=True)
def loop_to_comprehension(node: ast.Assign, facts: Facts) -> Proposals:
    """Build a list or a sum in one expression."""
    following = facts.following(node)
    target = node.targets[0]
    if not following or len(node.targets) > 1 or not isinstance(target, ast.Name):
        return
    loop = following[0]
    if not isinstance(loop, ast.For) or facts.catches_errors or facts.scope(node).is_class:
        return
    loops, step = _as_loops(loop)
    match node.value, step:
        case ast.List([]), ast.Expr(ast.Call(ast.Attribute(owner, "append"), [item], [])) if same(
            owner, target
        ):
            value: ast.expr = ast.ListComp(item, loops)
        case ast.Constant(0), ast.AugAssign(owner, ast.Add(), item) if same(owner, target):
            # From 3.12, `sum` rounds floats differently; and a generator turns StopIteration into an error.
            is_exact = facts.bold or (facts.type_of(item) in INTEGERS and facts.type_of(node.value) is int)
            if not is_exact or (facts.has_hooks and not facts.bold) or not facts.means_builtin("sum", node):
                return
            value = ast.Call(ast.Name("sum", ast.Load()), [ast.GeneratorExp(item, loops)], [])
        case _:
            return
    result = facts.variable(target)
    if sum(facts.is_within(mention.node, loop) for mention in result.mentions) > 1 or facts.is_pinned(result):
        return
    is_watched = is_captured(result, facts) or any(m.scope.host is not result.scope for m in result.mentions)
    if not facts.bold and (is_watched or may_recurse(loop, facts)):
        return
    targets = [clause.target for clause in loops]
    if any(isinstance(n, ast.Subscript | ast.Attribute) for n in walk(*targets)) or depends_on_frame(
        loop, facts
    ):
        return
    if resolves_alike([loop], node, facts) and all(
        _is_confined(v, loop, facts) for v in facts.written_in(*targets)
    ):
        yield {node: changed(node, value=value), loop: []}


def _has_large_numbers(facts: Facts) -> bool:
    values = (node.value for node in facts.of_type(ast.Constant))
    on_constants = (node for node in facts.of_type(ast.BinOp) if isinstance(node.left, ast.Constant))
    is_power = (isinstance(node.op, ast.Pow | ast.LShift) for node in on_constants)
    is_large = (isinstance(value, int | float) and value > 10**6 for value in values)
    return any(is_large) or any(is_power) or facts.mentions("maxsize")


@rewrite(on=(ast.For, ast.comprehension), safe=True, late=True)
def repeat_without_range(node: ast.For | ast.comprehension, facts: Facts) -> Proposals:
    """Count turns with a string instead of `range`."""
    match node.target, node.iter:
        case ast.Name() as counter, ast.Call(function, [count], []) if facts.is_builtin(function, "range"):
            # A loop that is left early, by a jump or an error, may have a count too large for memory.
            may_leave = any(isinstance(n, ast.Break | ast.Return | ast.Raise | ast.Yield) for n in walk(node))
            may_leave |= isinstance(facts.parents[node], ast.GeneratorExp) or facts.mentions("exit", "quit")
            may_leave |= _has_large_numbers(facts)
            may_leave |= any(isinstance(a, ast.Try) for a in facts.ancestors(node))
            is_known = facts.type_of(count) in INTEGERS and not may_leave
            if is_unread(counter, facts) and (facts.bold or is_known) and not isinstance(count, ast.Starred):
                yield {node.iter: ast.BinOp(ast.Constant("x"), ast.Mult(), count)}


templates(
    "running_extreme",
    [
        ("if A>B:B=A", "B=max(B,A)"),
        ("if A<B:B=A", "B=min(B,A)"),
        ("if B<A:B=A", "B=max(B,A)"),
        ("if B>A:B=A", "B=min(B,A)"),
    ],
    safe=True,
    when=lambda found, facts: (
        facts.bold
        or (
            isinstance(found["B"], ast.Name)
            and facts.is_pure(found["A"])
            and not facts.has_hooks
            and not facts.is_pinned(facts.variable(found["B"]))
            and not facts.sees_identity
        )
    ),
)
