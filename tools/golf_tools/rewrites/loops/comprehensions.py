"""Loops as comprehensions, and back."""

import ast
from collections.abc import Iterator

from ...analysis.facts import Facts
from ...analysis.kinds import INTEGERS
from ...analysis.motion import depends_on_frame, is_captured, may_recurse, resolves_alike
from ...analysis.scopes import Variable
from ...syntax.trees import changed, same, walk
from .. import toolkit as t
from ..branches.jumps import as_effect
from ..guards import holds, is_plain_iterable, no_handlers, only_iterated, typed
from ..rewrite import Proposals, example, rewrite, rule
from ..toolkit import Block


def _clauses(loop: ast.For) -> tuple[list[ast.comprehension], Block]:
    """A nest of loops and filters as clauses, and the statements at its heart."""
    clauses = [ast.comprehension(loop.target, loop.iter, [], 0)]
    body = loop.body
    while len(body) == 1 and isinstance(line := body[0], ast.For | ast.If) and not line.orelse:
        if isinstance(line, ast.For):
            clauses.append(ast.comprehension(line.target, line.iter, [], 0))
        else:
            clauses[-1] = t.changed(clauses[-1], ifs=[*clauses[-1].ifs, line.test])
        body = line.body
    return clauses, body


def _accumulations(line: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr, str]]:
    """What the statement adds to, what it adds, and a form that gathers all such items, `G`."""
    match line:
        case ast.Expr(ast.Call(ast.Attribute(total, "append"), [item])) | ast.AugAssign(
            total, ast.Add(), ast.Tuple([item]) | ast.List([item])
        ):
            yield total, item, "L"
        case ast.Expr(ast.Call(ast.Attribute(total, "add"), [item])) | ast.AugAssign(
            total, ast.BitOr(), ast.Set([item])
        ):
            yield total, item, "S"
        case ast.AugAssign(total, ast.Add(), item):
            yield from ((total, item, form) for form in ("sum(G)", "''.join(G)"))
        case ast.Assign([total], ast.Call(ast.Name("max" | "min" as pick), [first, second])):
            yield total, second if t.same(first, total) else first, f"{pick}(G)"
        case ast.Assign([total], ast.Constant(flag)):
            yield total, ast.Constant(1), "any(G)" if flag else "not any(G)"


@example("t=0\nfor x in a:\n if x>2:t+=x*x", "t=sum(x*x for x in a if x>2)")
@example("f=0\nfor x in a:\n if x>2:f=1;break", "f=any(1 for x in a if x>2)")
@rewrite(on=ast.Module)
def gather_loop(tree: ast.Module, facts: Facts) -> Proposals:
    """Gather a loop's results with a comprehension, `sum`, `max` or `any`."""
    for before, loop, _ in t.positions(tree, ast.For):
        clauses, body = _clauses(loop)
        body = [line for line in body if not isinstance(line, ast.Break)]
        while body[1:] and (name := t.assigned_name(body[0])):
            body = t.substitute(body[1:], {name: body[0].value})  # type: ignore[attr-defined]
        if len(body) != 1:
            continue
        for total, item, form in _accumulations(body[0]):
            kinds = {"G": ast.GeneratorExp, "L": ast.ListComp, "S": ast.SetComp}
            values = [t.expression(form, **{key: kind(item, clauses) for key, kind in kinds.items()})]
            if t.name_of(item) and t.same(item, loop.target) and form.endswith("(G)"):
                values.append(t.expression(form, G=loop.iter))
            if not t.reads(item) and t.string(item):
                values.append(t.expression("X * len(L)", X=item, L=loop.iter))
            starts = [
                line for line in before if isinstance(line, ast.Assign) and t.same(line.targets, [total])
            ]
            for value in values:
                yield {loop: ast.AugAssign(t.in_context(total, ast.Store()), ast.Add(), value)}
                for start in starts[-1:]:
                    yield {start: [], loop: t.assign(total, value)}
                    yield {start: [], loop: t.assign(total, ast.BinOp(start.value, ast.Add(), value))}


@example("for x in a:print(x)", "print(*a)")
@rewrite(on=ast.For)
def loop_to_expression(loop: ast.For, facts: Facts) -> Proposals:
    """Run a loop as a comprehension, to keep it on one line."""
    clauses, body = _clauses(loop)
    if body and (effect := as_effect(body, facts.version)):
        yield ast.Expr(ast.ListComp(effect, clauses))
        if isinstance(effect, ast.Call) and t.callee(effect) == "print" and len(effect.args) == 1:
            yield t.statements("print(*L)", L=ast.ListComp(effect.args[0], clauses))
            if t.same(effect.args[0], loop.target):
                yield t.statements("print(*L)", L=loop.iter)


@example("print(sum(f(x)for x in a))", "v0=0\nfor x in a:v0+=f(x)\nprint(v0)")
@rewrite(on=ast.Module)
def comprehension_to_loop(tree: ast.Module, facts: Facts) -> Proposals:
    """Write a comprehension as a loop."""
    for _, block in t.blocks(tree):
        for line in block:
            for node in t.own(t.header(line), ast.expr, (*t.COMPREHENSIONS, ast.Lambda)):
                is_total = t.callee(node) in ("sum", "join") and len(node.args) == 1
                inner = node.args[0] if is_total else node
                if not isinstance(inner, ast.ListComp | ast.GeneratorExp):
                    continue
                total = next(t.fresh_names(tree))
                start = {"sum": "0", "join": "''"}[t.callee(node)] if is_total else "[]"
                if isinstance(line, ast.Expr) and line.value is node:
                    yield {line: _nested(inner.generators, [ast.Expr(inner.elt)])}
                step = t.statements("T += X" if is_total else "T += X,", T=total, X=inner.elt)
                loop = t.statements(f"T = {start}", T=total) + _nested(inner.generators, step)
                yield {line: [*loop, t.swapped(line, node, total)]}


def _nested(clauses: list[ast.comprehension], body: Block) -> Block:
    for clause in reversed(clauses):
        for test in reversed(clause.ifs):
            body = [ast.If(test, body, [])]
        body = [ast.For(clause.target, clause.iter, body, [])]
    return body


@example("a+=b,\nfor x in a:f(x)", "f(b)")
@rewrite(on=ast.Module)
def consume_where_made(tree: ast.Module, facts: Facts) -> Proposals:
    """Use each item where it is made, in place of collecting it for a later loop."""
    for before, loop, _ in t.positions(tree, ast.For):
        made: t.Change = {}
        for line in t.own(before, (ast.AugAssign, ast.Expr)):
            for total, item, form in _accumulations(line):
                if form == "L" and t.same(total, loop.iter):
                    body = t.substitute(loop.body, {t.name_of(loop.target): item})
                    made[line] = body if t.name_of(loop.target) else [t.assign(loop.target, item), *body]
        if made:
            yield made | {loop: []}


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


@example("a=[]\nfor b in c:a.append(-b)", "a=[-b for b in c]")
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
    loops, steps = _clauses(loop)
    match node.value, steps[0] if len(steps) == 1 and not loop.orelse else None:
        case ast.List([]), ast.Expr(ast.Call(ast.Attribute(owner, "append"), [item], [])) if same(
            owner, target
        ):
            value: ast.expr = ast.ListComp(item, loops)
        case ast.Constant(0), ast.AugAssign(owner, ast.Add(), item) if same(owner, target):
            # From 3.12, `sum` rounds floats differently; and a generator turns StopIteration into an error.
            is_exact = facts.has_oracle or (
                facts.type_of(item) in INTEGERS and facts.type_of(node.value) is int
            )
            if not is_exact or facts.has_hooks or facts.may_stop or not facts.means_builtin("sum", node):
                return
            value = ast.Call(ast.Name("sum", ast.Load()), [ast.GeneratorExp(item, loops)], [])
        case _:
            return
    result = facts.variable(target)
    if sum(facts.is_within(mention.node, loop) for mention in result.mentions) > 1 or facts.is_pinned(result):
        return
    is_watched = is_captured(result, facts) or any(m.scope.host is not result.scope for m in result.mentions)
    if not facts.has_oracle and (is_watched or may_recurse(loop, facts)):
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


def _is_converter(function: ast.expr, facts: Facts) -> bool:
    """`map` takes a StopIteration from its function for the end, so only these are known to be safe."""
    names = "int", "str", "float", "len", "ord", "chr", "abs", "sum", "list"
    return facts.is_builtin(function, *names) and not facts.has_hooks


rule(
    "Write a list comprehension as `map` or `*`",
    ("[NAME for NAME in A]", "[*A]"), ("[F(NAME) for NAME in L]", "[*map(F, L)]"),
    safe_if=(holds(is_plain_iterable, "A"), holds(_is_converter, "F")),
)  # fmt: skip


# An error ends a generator, but not a map.
rule(
    "Write a generator as `map`",
    ("(F(NAME) for NAME in L)", "map(F, L)"),
    safe_if=(holds(_is_converter, "F"), only_iterated, no_handlers),
)  # fmt: skip


rule(
    "Count by summing a condition",
    ("sum(1 for A in B if C)", "sum(C for A in B)"),
    safe_if=typed(C=(bool,)),
)  # fmt: skip
