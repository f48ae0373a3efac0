"""Shorter definitions: lambdas, fewer parameters, cheaper caches."""

import ast

from ...analysis.facts import Facts
from ...analysis.scopes import parameters_of
from ...syntax.trees import Edit, assign, changed
from .. import toolkit as t
from ..patterns import Match
from ..rewrite import Proposals, example, rewrite, rule
from ..toolkit import Block
from .opening import calls_to, named_functions, parameters, without_returns


def _as_expression(body: Block, version: tuple[int, ...]) -> ast.expr | None:
    """The value that a block of assignments, branches and returns comes to."""
    if not body:
        return ast.Constant(0)
    first, rest = body[0], body[1:]
    if isinstance(first, ast.Return):
        return first.value or ast.Constant(0)
    if isinstance(first, ast.If):
        if len(t.own(body, ast.If)) > 6:  # The rest is copied into both branches.
            return None
        then = _as_expression(first.body + rest, version)
        otherwise = _as_expression(first.orelse + rest, version)
        return then and otherwise and ast.IfExp(first.test, then, otherwise)
    if isinstance(first, ast.Expr) and (value := _as_expression(rest, version)):
        return ast.BoolOp(ast.Or(), [first.value, value]) if rest else first.value
    if isinstance(first, ast.Assign) and (name := t.assigned_name(first)):
        value = _as_expression(rest, version)
        if value and version >= (3, 8) and len(t.uses(value, name)) > 1:
            return t.expression("[(N := V), R][1]", N=first.targets[0], V=first.value, R=value)
        return value and t.substitute(value, {name: first.value})
    return None


@example("def f(n):\n m=n+1\n if m:return a\n return b", "f=lambda n:a if n+1 else b")
@rewrite(on=ast.FunctionDef)
def branches_to_lambda(function: ast.FunctionDef, facts: Facts) -> Proposals:
    """Turn a function of assignments and early returns into a lambda."""
    for version in {(3, 7), facts.version}:
        if value := _as_expression(function.body, version):
            result: ast.expr = ast.Lambda(function.args, value)
            for decorator in reversed(function.decorator_list):
                result = ast.Call(decorator, [result], [])
            yield t.assign(t.variable(function.name), result)


@example(
    "from functools import cache\n@cache\ndef f(n):return g(n)",
    "def f(n,v0={}):\n if n not in v0:v0[n]=g(n)\n return v0[n]",
)
@rewrite(on=ast.FunctionDef)
def cheaper_cache(function: ast.FunctionDef, facts: Facts) -> Proposals:
    """Drop a cache decorator, or keep the memo in a default argument."""
    if len(function.decorator_list) != 1:
        return
    tree, decorator = facts.tree, function.decorator_list[0]
    bare = t.changed(function, decorator_list=[])
    yield t.whole_program(tree, t.swapped(tree.body, function, bare))
    if not parameters(function):
        return
    names: list[ast.expr] = [t.variable(name) for name in parameters(function)]
    key, memo = t.tuple_of(names) if names[1:] else names[0], next(t.fresh_names(tree))
    arguments = t.changed(
        function.args,
        args=[*function.args.args, ast.arg(memo.id)],
        defaults=[*function.args.defaults, ast.Dict([], [])],
    )
    work = without_returns(function.body, lambda value: t.statements("M[K] = V", M=memo, K=key, V=value))
    for form in ("if K not in M: WORK\nreturn M[K]", "if K in M: return M[K]\nWORK\nreturn M[K]"):
        body = t.statements(form, M=memo, K=key, WORK=work)
        yield t.whole_program(
            tree, t.swapped(tree.body, function, t.changed(bare, args=arguments, body=body))
        )
    if isinstance(decorator, ast.Call) and facts.version >= (3, 9):
        cached = t.changed(function, decorator_list=[t.variable("cache")])
        body = t.swapped(tree.body, function, cached)
        kept = [line for line in body if getattr(line, "module", "") != "functools"]
        yield t.whole_program(tree, t.statements("from functools import *") + kept)


@example("f=lambda a,b:a+b\nf(x,1);f(x,2)", "f=lambda b:x+b\nf(1);f(2)")
@rewrite(on=ast.Module)
def drop_parameter(tree: ast.Module, facts: Facts) -> Proposals:
    """Let a function read its caller's variable in place of a parameter."""
    for _, name, function in named_functions(tree):
        calls = calls_to(tree, name)
        for index, parameter in enumerate(function.args.args):
            if function.args.defaults or not calls or any(len(call.args) <= index for call in calls):
                break
            outer = [call.args[index] for call in calls if t.name_of(call.args[index]) != parameter.arg]
            if not all(isinstance(value, ast.Name | ast.Constant) for value in outer):
                continue
            shared = {parameter.arg: outer[0]} if outer and parameter.arg not in t.writes(function) else {}
            dropped = {parameter, *(call.args[index] for call in calls)}
            body = t.transform(tree.body, lambda node, gone=dropped: [] if node in gone else None)  # type: ignore[misc]
            yield t.whole_program(tree, t.substitute(body, shared))


rule(
    "Leave the program where `main` would return",
    ("return", "exit()"),
)  # fmt: skip


@example("a,b=s.split();f(int(a),int(b))", "a,b=map(int,s.split());f(a,b)")
@example("a,b=s;t=f(a)+f(b)", "t=sum(map(f,s))")
@rewrite(on=ast.Module)
def map_over_parts(tree: ast.Module, facts: Facts) -> Proposals:
    """Use `map` where one function is applied to every part of a sequence."""
    for _, line, after in t.positions(tree, ast.Assign):
        names = list(map(t.name_of, getattr(line.targets[0], "elts", [])))
        calls = [c for c in t.find(after, ast.Call) if len(c.args) == 1 and t.name_of(c.args[0]) in names]
        for function in {t.shape(call.func): call.func for call in calls}.values():
            alike = [call for call in calls if t.same(call.func, function)]
            mapped = t.expression("map(F, L)", F=function, L=line.value)
            if len(alike) < len(names):
                continue
            yield {line.value: mapped} | {call: call.args[0] for call in alike}
            for node in t.walk(after):
                if getattr(node, "elts", None) == alike:
                    yield {line: [], node: mapped}
                elif isinstance(node, ast.BinOp) and [node.left, node.right] == alike:
                    yield {line: [], node: t.expression("sum(M)", M=mapped)}


@example("def f(a):return a", "f=lambda a:a")
@rewrite(on=ast.FunctionDef, safe=True)
def def_to_lambda(node: ast.FunctionDef, facts: Facts) -> Proposals:
    """Write a one-expression function as a lambda."""
    if node.decorator_list or node.returns or any(p.annotation for p in parameters_of(node.args)):
        return
    if facts.name_may_show(node) or t.own(node.body, (ast.Yield, ast.YieldFrom)):
        return
    match node.body:
        case [ast.Return(ast.expr() as result)]:
            pass
        case [ast.Expr(ast.Call(function) as result)]:
            calls = facts.calls_of(node)
            is_discarded = calls is not None and all(isinstance(facts.parents[c], ast.Expr) for c in calls)
            if not (facts.has_oracle or is_discarded or facts.is_builtin(function, "print")):
                return
        case _:
            return
    yield assign(node.name, ast.Lambda(node.args, result))


@example("def f(a):0\nf(a=1)", "def f(a):0\nf(1)")
@rewrite(on=(ast.FunctionDef, ast.Lambda), safe=True)
def pass_by_position(node: ast.FunctionDef | ast.Lambda, facts: Facts) -> Proposals:
    """Pass arguments by position."""
    if node.args.kwonlyargs and not node.args.vararg and not any(node.args.kw_defaults + node.args.defaults):
        calls = facts.calls_of(node)
        counts = [None if ast.Starred in map(type, call.args) else len(call.args) for call in calls or ()]
        if calls and all(count is not None and count <= len(node.args.args) for count in counts):
            every = node.args.args + node.args.kwonlyargs
            yield {node.args: changed(node.args, args=every, kwonlyargs=[], kw_defaults=[])}
    for call in facts.calls_of(node) or ():
        if call.keywords and not node.args.posonlyargs and ast.Starred not in map(type, call.args):
            first = call.keywords[0]
            if [first.arg] == [parameter.arg for parameter in node.args.args[len(call.args) :][:1]]:
                edit: Edit = {call: changed(call, args=[*call.args, first.value], keywords=call.keywords[1:])}
                yield edit


def _calls_lru_cache(match: Match, facts: Facts) -> bool:
    return facts.origin(match.node.func) == "functools.lru_cache"


rule(
    "Give a cache's size by position",
    ("F(maxsize=A)", "F(A)"),
    when=_calls_lru_cache, safe=True,
)  # fmt: skip


def _cache_is_starred(match: Match, facts: Facts) -> bool:
    is_starred = (facts.starred or {}).get("cache") == "functools"
    return is_starred and not facts.lookup("cache", match.node).writes


rule(
    "Ask for an unbounded cache by `functools.cache`",
    ("M.lru_cache(None)", "M.cache"),
    when=_calls_lru_cache, safe=True, since=(3, 9),
)  # fmt: skip


rule(
    "Ask for an unbounded cache by `cache`",
    ("NAME(None)", "cache"),
    when=(_calls_lru_cache, _cache_is_starred), safe=True, since=(3, 9),
)  # fmt: skip


@example("def f(a,r=range):return r(a)", "def f(a):return range(a)")
@rewrite(on=(ast.FunctionDef, ast.Lambda))
def inline_default(node: ast.FunctionDef | ast.Lambda, facts: Facts) -> Proposals:
    """Write a default argument where it is used."""
    names, defaults = node.args.args, node.args.defaults
    first = len(names) - len(defaults)
    for chosen in {*((at,) for at in range(len(defaults))), tuple(range(len(defaults)))} - {()}:
        values = {names[first + at].arg: defaults[at] for at in chosen}
        if not values.keys() & t.writes(node):
            kept = [default for at, default in enumerate(defaults) if at not in chosen]
            args = changed(node.args, args=[each for each in names if each.arg not in values], defaults=kept)
            yield changed(node, args=args, body=t.substitute(node.body, values))


@example("r=range(9)\nf=lambda a:a+r", "f=lambda a,r=range(9):a+r")
@example("def f(a):s=0;g(s)", "def f(a,s=0):g(s)")
@rewrite(on=(ast.FunctionDef, ast.Lambda))
def assign_by_default(node: ast.FunctionDef | ast.Lambda, facts: Facts) -> Proposals:
    """Set a variable as a default argument."""
    for line in facts.tree.body + (node.body if isinstance(node, ast.FunctionDef) else []):
        name = t.assigned_name(line)
        if name in t.reads(node) and isinstance(line, ast.Assign) and line.value is not node:
            old = node.args
            yield {
                line: [],
                old: changed(old, args=[*old.args, ast.arg(name)], defaults=[*old.defaults, line.value]),
            }
