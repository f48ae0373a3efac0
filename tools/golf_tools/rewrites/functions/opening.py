"""Running the statements of a function where it is called, early returns and all."""

import ast
from collections.abc import Callable, Iterator

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite
from ..toolkit import Block
from .inlining import arguments_of


def parameters(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    return [argument.arg for argument in function.args.posonlyargs + function.args.args]


def _arguments(
    function: ast.FunctionDef | ast.Lambda, call: ast.Call, facts: Facts
) -> dict[str, ast.expr] | None:
    given = arguments_of(function, call, facts)
    return None if given is None else {parameter.arg: value for parameter, value in given.items()}


def named_functions(tree: ast.Module) -> Iterator[tuple[ast.stmt, str, ast.FunctionDef | ast.Lambda]]:
    """Each named function: its defining statement, its name and itself."""
    for holder, block in t.blocks(tree):
        if isinstance(holder, ast.ClassDef):
            continue
        for statement in block:
            if isinstance(statement, ast.FunctionDef):
                yield statement, statement.name, statement
            elif isinstance(value := getattr(statement, "value", None), ast.Lambda):
                yield statement, t.assigned_name(statement), value


def calls_to(code: t.Code, name: str) -> list[ast.Call]:
    return [call for call in t.find(code, ast.Call) if name and t.name_of(call.func) == name]


def without_returns(body: Block, deliver: Callable[[ast.expr], Block]) -> Block:
    """Nest the code after each early return in an `else`, and let `deliver` stand for the return."""
    for index, statement in enumerate(body):
        before, after = body[:index], body[index + 1 :]
        if isinstance(statement, ast.Return):
            return before + deliver(statement.value or ast.Constant(None))
        if not t.own([statement], ast.Return):
            continue
        if isinstance(statement, ast.If):
            then = without_returns(statement.body + after, deliver) or [ast.Pass()]
            otherwise = without_returns(statement.orelse + after, deliver)
            return [*before, ast.If(statement.test, then, otherwise)]
        if isinstance(statement, t.LOOPS):

            def leave(node: ast.AST) -> Block | None:
                if isinstance(node, ast.Return):
                    return [*deliver(node.value or ast.Constant(None)), ast.Break()]
                return None

            rest = without_returns(statement.orelse + after, deliver)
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
        yield without_returns(body, lambda v: [] if isinstance(v, ast.Constant) else [ast.Expr(v)])
        return
    stored = without_returns(body, lambda value: [t.assign(result, value)])
    yield [*stored, t.swapped(statement, call, result)]
    yield without_returns(body, lambda value: [t.swapped(statement, call, value)])


@example("def f():yield 1\nprint(*f())", "v1=[];v1+=1,;print(*v1)")
@example("def f(n):\n if n:return 1\n return 2\nprint(f(k))", "if k:print(1)\nelse:print(2)")
@example("def f(n):n+=1;return n*n\nn=f(k)", "v0=k;v0+=1;n=v0*v0")
@example(
    "def f():\n for x in a:\n  if x:return x\n return 0\nprint(f())",
    "for v0 in a:\n if v0:print(v0);break\nelse:print(0)",
)
@example("def f():\n if a:return\n return b\nx=f()\nif x is None:p()\nelse:q(x)", "if a:p()\nelse:x=b;q(x)")
@rewrite(on=ast.Module)
def inline_statements(tree: ast.Module, facts: Facts) -> Proposals:
    """Put a function's statements where it is called."""
    for definition, name, function in named_functions(tree):
        if len(t.uses(tree, name)) > 1 + bool(t.assigned_name(definition)) or calls_to(function, name):
            continue
        if isinstance(function, ast.FunctionDef) and _is_generator(function):
            function = _collecting(function, tree)
        for _, statement, after in t.positions(tree, ast.stmt):
            for call in calls_to(t.header(statement), name):
                if (values := _arguments(function, call, facts)) is None:
                    continue
                fresh = t.fresh_names(tree, function)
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

    return without_returns(body, deliver)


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


@example("def f(x):g(x);return x\nprint(sum(map(f,a)))", "v0=0\nfor v1 in a:g(v1);v0+=v1\nprint(v0)")
@rewrite(on=ast.Module)
def inline_into_loop(tree: ast.Module, facts: Facts) -> Proposals:
    """Loop over the body of a function that is mapped or called in a comprehension."""
    for definition, name, function in named_functions(tree):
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
                for call in calls_to(value, name):
                    if loop.ifs or (values := _arguments(function, call, facts)) is None:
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
