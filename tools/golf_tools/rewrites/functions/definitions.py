"""Tricks that remove functions, or the statements that keep a function from being a lambda."""

import ast
from collections.abc import Callable, Iterator

from ...analysis.facts import Facts
from .. import toolkit as t
from ..catalogue import rewrite
from ..toolkit import Block, Proposals


def parameters(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    return [argument.arg for argument in function.args.posonlyargs + function.args.args]


def _arguments(function: ast.FunctionDef | ast.Lambda, call: ast.Call) -> dict[str, ast.expr] | None:
    """The value of each parameter in this call; None unless that is plain to see."""
    names, spec = parameters(function), function.args
    if spec.vararg or spec.kwarg or spec.kwonlyargs or len(call.args) > len(names):
        return None
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        return None
    values = dict(zip(names[::-1], spec.defaults[::-1], strict=False))
    values |= dict(zip(names, call.args, strict=False))
    values |= {keyword.arg or "": keyword.value for keyword in call.keywords}
    return {name: values[name] for name in names} if set(values) == set(names) else None


def _functions(tree: ast.Module) -> Iterator[tuple[ast.stmt, str, ast.FunctionDef | ast.Lambda]]:
    """Each named function: its defining statement, its name and itself."""
    for holder, block in t.blocks(tree):
        for statement in [] if isinstance(holder, ast.ClassDef) else block:
            if isinstance(statement, ast.FunctionDef):
                yield statement, statement.name, statement
            elif isinstance(value := getattr(statement, "value", None), ast.Lambda):
                yield statement, t.assigned_name(statement), value


def _calls(code: t.Code, name: str) -> list[ast.Call]:
    return [call for call in t.find(code, ast.Call) if name and t.name_of(call.func) == name]


def _without_returns(body: Block, deliver: Callable[[ast.expr], Block]) -> Block:
    """Nest the code after each early return in an `else`, and let `deliver` stand for the return."""
    for index, statement in enumerate(body):
        before, after = body[:index], body[index + 1 :]
        if isinstance(statement, ast.Return):
            return before + deliver(statement.value or ast.Constant(None))
        if not t.own([statement], ast.Return):
            continue
        if isinstance(statement, ast.If):
            then = _without_returns(statement.body + after, deliver) or [ast.Pass()]
            otherwise = _without_returns(statement.orelse + after, deliver)
            return [*before, ast.If(statement.test, then, otherwise)]
        if isinstance(statement, t.LOOPS):

            def leave(node: ast.AST) -> Block | None:
                if isinstance(node, ast.Return):
                    return [*deliver(node.value or ast.Constant(None)), ast.Break()]
                return None

            rest = _without_returns(statement.orelse + after, deliver)
            return [*before, t.changed(statement, body=t.transform(statement.body, leave), orelse=rest)]
    return body + deliver(ast.Constant(None))


def _opened(
    function: ast.FunctionDef | ast.Lambda, values: dict[str, ast.expr], fresh: Iterator[ast.Name]
) -> Block:
    """The function's body as it runs in one call, with variables of its own."""
    body: Block = function.body if isinstance(function, ast.FunctionDef) else [ast.Return(function.body)]
    declarations = t.own(body, ast.Global | ast.Nonlocal)
    written = t.writes(body) - {name for declaration in declarations for name in declaration.names}
    names: dict[str, ast.expr] = {name: next(fresh) for name in sorted(written)}
    setup = []
    for name, value in values.items():
        cheap = isinstance(value, ast.Name | ast.Constant) or len(t.uses(body, name)) < 2
        if cheap and name not in written:
            names[name] = value
        else:
            setup.append(t.assign(names.setdefault(name, next(fresh)), value))
    return setup + t.substitute([line for line in body if line not in declarations], names)


def _inlined(statement: ast.stmt, call: ast.Call, body: Block, result: ast.Name) -> Iterator[Block]:
    """Ways to run an opened body in place of a call within the statement."""
    if isinstance(statement, ast.Expr) and statement.value is call:
        yield _without_returns(body, lambda v: [] if isinstance(v, ast.Constant) else [ast.Expr(v)])
        return
    stored = _without_returns(body, lambda value: [t.assign(result, value)])
    yield [*stored, t.swapped(statement, call, result)]
    yield _without_returns(body, lambda value: [t.swapped(statement, call, value)])


@rewrite(on=ast.Module, safe=False)
def inline_statements(tree: ast.Module, facts: Facts) -> Proposals:
    """Put a function's statements where it is called"""
    for definition, name, function in _functions(tree):
        if len(t.uses(tree, name)) > 1 + bool(t.assigned_name(definition)) or _calls(function, name):
            continue
        if isinstance(function, ast.FunctionDef) and _is_generator(function):
            function = _collecting(function, tree)
        for _, statement, after in t.positions(tree, ast.stmt):
            for call in _calls(t.header(statement), name):
                if (values := _arguments(function, call)) is None:
                    continue
                fresh = t.fresh_names([tree, function])
                body = _opened(function, values, fresh)
                for block in _inlined(statement, call, body, next(fresh)):
                    yield {definition: [], statement: block}
                if after and isinstance(after[0], ast.If) and t.assigned_name(statement):
                    yield {
                        definition: [],
                        **t.splice([statement, after[0]], _threaded(statement, call, body, after[0])),
                    }


def _threaded(statement: ast.stmt, call: ast.Call, body: Block, check: ast.If) -> Block:
    """Where the caller checks at once for None, each return goes straight to its side of the check."""
    test = check.test
    none_first = isinstance(test, ast.UnaryOp) or (
        isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Is | ast.Eq)
    )
    missing, found = (check.body, check.orelse) if none_first else (check.orelse, check.body)

    def deliver(value: ast.expr) -> Block:
        if isinstance(value, ast.Constant) and not value.value:
            return missing
        return [t.swapped(statement, call, value), *found]

    return _without_returns(body, deliver)


@rewrite(on=ast.Module, safe=False)
def inline_expression_function(tree: ast.Module, facts: Facts) -> Proposals:
    """Write out a one-expression function at every call"""
    for definition, name, function in _functions(tree):
        first = function.body[0] if isinstance(function, ast.FunctionDef) else ast.Return(function.body)
        if not isinstance(first, ast.Return) or not first.value or _calls(function, name):
            continue
        if not _calls(tree, name):
            continue
        yield t.whole_program(tree, _expanded(tree, definition, name, function, first.value))


def _expanded(
    tree: ast.Module, definition: ast.stmt, name: str, function: ast.FunctionDef | ast.Lambda, value: ast.expr
) -> Block:
    fresh = t.fresh_names(tree)
    private = {name: next(fresh) for name in sorted(t.writes(value))}

    def expand(node: ast.AST) -> ast.AST | Block | None:
        if node is definition:
            return []
        if isinstance(node, ast.Call) and t.name_of(node.func) == name:
            values = _arguments(function, node)
            if values is not None:
                return t.substitute(value, private | {k: t.transform(v, expand) for k, v in values.items()})
        return None

    return t.transform(tree.body, expand)


def _is_generator(function: ast.FunctionDef) -> bool:
    return bool(t.own(function.body, ast.Yield | ast.YieldFrom))


def _collecting(function: ast.FunctionDef, tree: ast.Module) -> ast.FunctionDef:
    """A generator as a function that returns a list."""
    items = next(t.fresh_names(tree))

    def collect(node: ast.AST) -> Block | None:
        value = node.value if isinstance(node, ast.Expr) else None
        if isinstance(value, ast.Yield | ast.YieldFrom) and value.value:
            form = "L += V," if isinstance(value, ast.Yield) else "L += V"
            return t.statements(form, L=items, V=value.value)
        return [ast.Return(items)] if isinstance(node, ast.Return) and not node.value else None

    body = t.statements("L = []; BODY; return L", L=items, BODY=t.transform(function.body, collect))
    return t.changed(function, body=body)


@rewrite(on=ast.FunctionDef, safe=False)
def generator_to_list(function: ast.FunctionDef, facts: Facts) -> Proposals:
    """Collect what a generator yields in a list"""
    if _is_generator(function):
        yield _collecting(function, facts.tree)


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


@rewrite(on=ast.FunctionDef, safe=False)
def branches_to_lambda(function: ast.FunctionDef, facts: Facts) -> Proposals:
    """Turn a function of assignments and early returns into a lambda"""
    for version in {(3, 7), facts.version}:
        if value := _as_expression(function.body, version):
            result: ast.expr = ast.Lambda(function.args, value)
            for decorator in reversed(function.decorator_list):
                result = ast.Call(decorator, [result], [])
            yield t.assign(t.variable(function.name), result)


@rewrite(on=ast.FunctionDef, safe=False)
def cheaper_cache(function: ast.FunctionDef, facts: Facts) -> Proposals:
    """Drop a cache decorator, or keep the memo in a default argument"""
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
    work = _without_returns(function.body, lambda value: t.statements("M[K] = V", M=memo, K=key, V=value))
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


@rewrite(on=ast.Module, safe=False)
def drop_parameter(tree: ast.Module, facts: Facts) -> Proposals:
    """Let a function read its caller's variable in place of a parameter"""
    for _, name, function in _functions(tree):
        calls = _calls(tree, name)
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


@rewrite(on=ast.Return, safe=False)
def return_to_exit(node: ast.Return, facts: Facts) -> Proposals:
    """Leave the program where `main` would return"""
    if node.value is None:
        yield t.statements("exit()")


@rewrite(on=ast.Module, safe=False)
def map_over_parts(tree: ast.Module, facts: Facts) -> Proposals:
    """Use `map` where one function is applied to every part of a sequence"""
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


@rewrite(on=ast.Module, safe=False)
def inline_into_loop(tree: ast.Module, facts: Facts) -> Proposals:
    """Loop over the body of a function that is mapped or called in a comprehension"""
    for definition, name, function in _functions(tree):
        if len(t.uses(tree, name)) != 1 or not isinstance(function, ast.FunctionDef):
            continue
        fresh = t.fresh_names(tree)
        total, item = next(fresh), next(fresh)
        for _, line, _ in t.positions(tree, ast.stmt):
            for node in t.find(t.header(line), ast.Call):
                match node:
                    case ast.Call(ast.Name("map"), [ast.Name(mapped), items]) if mapped == name:
                        loop = ast.comprehension(item, items, [], 0)
                        value: ast.expr = t.expression("F(X)", F=node.args[0], X=item)
                        source: ast.expr = node
                    case ast.Call(
                        _, [ast.GeneratorExp(value, [loop]) | ast.ListComp(value, [loop]) as source]
                    ):
                        pass
                    case _:
                        continue
                for call in [] if loop.ifs else _calls(value, name):
                    if (values := _arguments(function, call)) is None:
                        continue
                    is_sum = t.callee(parent := facts.parents[source]) == "sum"
                    step = t.statements("T += V" if is_sum else "T += V,", T=total, V=value)[0]
                    for body in _inlined(step, call, _opened(function, values, fresh), next(fresh)):
                        form = f"T = {0 if is_sum else []}\nfor X in L: BODY"
                        work = t.statements(form, T=total, X=loop.target, L=loop.iter, BODY=body)
                        yield {
                            definition: [],
                            line: [*work, t.swapped(line, parent if is_sum else source, total)],
                        }
