"""What rewrites share: building, comparing and searching immutable trees.

Variables are told apart by name alone. That is wrong now and then, and the oracle says when.
"""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar, cast

from ..analysis.scopes import COMPREHENSIONS as COMPREHENSIONS
from ..syntax import trees
from ..syntax.trees import changed as changed
from ..syntax.trees import in_context as in_context
from ..syntax.trees import integer as integer
from ..syntax.trees import number as number
from ..syntax.trees import same as same

Block = list[ast.stmt]
Change = dict[Any, Any]
Code = ast.AST | Sequence[ast.AST]
Tree = TypeVar("Tree")

LOOPS = (ast.For, ast.While)
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
SEQUENCES = (ast.Tuple, ast.List)


def transform(code: Tree, replace: Callable[[Any], Any]) -> Tree:
    """A node or list with `replace(node)` for each node where that is not None. The rest is shared."""
    new: Any = code
    if isinstance(code, list):
        items: list[Any] = []
        for item in code:
            result = transform(item, replace)
            items += result if type(result) is list else [result]
        new = code if items == code else items
    elif type(code) in trees.NODE_KINDS and (new := replace(code)) is None:
        node: Any = code
        fields = {}
        for name in node._fields:
            old = getattr(node, name, None)
            has_nodes = type(old) is list or type(old) in trees.NODE_KINDS
            if has_nodes and (value := transform(old, replace)) is not old:
                fields[name] = value
        if type(node) is ast.NamedExpr and not name_of(fields.get("target")):
            fields.pop("target", None)  # `:=` assigns only to a name
        new = changed(node, **fields) if fields else node
    return cast(Tree, new)


def swapped(code: Tree, old: ast.AST, new: ast.AST | Block) -> Tree:
    return transform(code, lambda node: new if node is old else None)


def substitute(code: Tree, values: Mapping[str, Any]) -> Tree:
    """Replace names by expressions, and names that stand as statements by blocks."""

    def replace(node: ast.AST) -> Any:
        if isinstance(node, ast.Expr) and isinstance(block := values.get(name_of(node.value)), list):
            return block
        if isinstance(node, ast.Name) and node.id in values:
            return in_context(values[node.id], node.ctx)
        if isinstance(node, ast.arg) and name_of(values.get(node.arg)):
            return changed(node, arg=values[node.arg].id)
        return None

    return transform(code, replace)


@lru_cache(maxsize=512)
def _parsed(text: str) -> Block:
    return ast.parse(text).body


def statements(text: str, **parts: ast.AST | Block) -> Block:
    """Build a block from source in which the keyword names stand for trees."""
    return substitute(trees.clone(_parsed(text)), parts)  # type: ignore[no-any-return]


def expression(text: str, **parts: ast.AST) -> ast.expr:
    statement = statements(text, **parts)[0]
    assert isinstance(statement, ast.Expr)
    return statement.value


variable = trees.load


def tuple_of(items: Iterable[ast.expr]) -> ast.Tuple:
    return ast.Tuple(list(items), ast.Load())


def assign(target: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([in_context(target, ast.Store())], value)


def walk(code: Code) -> list[ast.AST]:
    return trees.walk(code) if isinstance(code, ast.AST) else trees.walk(*code)


def find(code: Code, kind: type[Tree]) -> list[Tree]:
    return [node for node in walk(code) if isinstance(node, kind)]


def own(code: Iterable[ast.AST], kinds: Any, barriers: Any = SCOPES) -> list[Any]:
    """The nodes of these kinds that are not inside a barrier, such as a nested function."""
    found = []
    for node in code:
        if isinstance(node, kinds):
            found.append(node)
        if not isinstance(node, barriers):
            found += own(ast.iter_child_nodes(node), kinds, barriers)
    return found


def blocks(tree: ast.AST) -> Iterator[tuple[ast.AST, Block]]:
    """Each run of statements, with the node that holds it."""
    for field in ("body", "orelse", "finalbody", "handlers"):
        block = getattr(tree, field, None)
        if isinstance(block, list) and block:
            if field != "handlers":
                yield tree, block
            for statement in block:
                yield from blocks(statement)


def positions(tree: ast.AST, kind: type[Tree]) -> Iterator[tuple[Block, Tree, Block]]:
    """Each statement of this kind, between those before it and those after it in its block."""
    for _, block in blocks(tree):
        for index, statement in enumerate(block):
            if isinstance(statement, kind):
                yield block[:index], statement, block[index + 1 :]


def splice(old: Sequence[ast.stmt], new: Block) -> Change:
    """The edit that puts `new`, which may hold some of `old`, in place of all of `old`."""
    gone = set(old)
    # An edit also applies within its own replacements, so what is kept needs a new identity.
    new = transform(
        new, lambda node: changed(node) if node in gone else node if isinstance(node, ast.expr) else None
    )
    return {statement: [] if index else new for index, statement in enumerate(old)}


def header(statement: ast.AST) -> list[ast.expr]:
    """The expressions that a statement evaluates itself, outside its blocks."""
    return [child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.expr)]


def shape(code: Any) -> Any:
    """A hashable value that is equal for equal code, whether it is read or assigned to."""
    if isinstance(code, ast.AST):
        return _shape_of(code)
    return tuple(map(shape, code)) if isinstance(code, list) else code


@lru_cache(maxsize=4096)
def _shape_of(node: ast.AST) -> Any:
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Constant):
        return ast.Constant, repr(node.value)
    return type(node), *[shape(getattr(node, name, None)) for name in node._fields if name != "ctx"]


def name_of(node: object) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def callee(node: object) -> str:
    """The name of the function or method that the node calls; empty if it is no such call."""
    if not isinstance(node, ast.Call):
        return ""
    return node.func.attr if isinstance(node.func, ast.Attribute) else name_of(node.func)


def string(node: object) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def uses(code: Code, name: str) -> list[ast.Name]:
    return [node for node in find(code, ast.Name) if node.id == name]


def reads(code: Code) -> set[str]:
    return {node.id for node in find(code, ast.Name) if isinstance(node.ctx, ast.Load)}


def writes(code: Code) -> set[str]:
    return {node.id for node in find(code, ast.Name) if isinstance(node.ctx, ast.Store)}


def assigned_name(statement: ast.AST) -> str:
    """The `x` of a plain `x = ...`; empty for any other statement."""
    plain = isinstance(statement, ast.Assign) and len(statement.targets) == 1
    return name_of(statement.targets[0]) if plain else ""  # type: ignore[attr-defined]


@lru_cache(maxsize=8)
def _names_in(*roots: ast.AST) -> set[object]:
    return {getattr(node, field, None) for node in walk(roots) for field in ("id", "arg", "name", "asname")}


def fresh_names(*roots: ast.AST) -> Iterator[ast.Name]:
    """Variables that the program does not use yet."""
    taken = _names_in(*roots)
    return (variable(f"v{index}") for index in count() if f"v{index}" not in taken)


def without_unused_imports(tree: ast.Module) -> ast.Module:
    used = reads(tree)
    body: Block = []
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            names = [a for a in statement.names if (a.asname or a.name).split(".")[0] in used | {"*"}]
            if names:
                body.append(changed(statement, names=names))
        else:
            body.append(statement)
    return changed(tree, body=body)


def whole_program(tree: ast.Module, body: Block) -> Change:
    """The edit that gives the program a new body, less the imports that it no longer needs."""
    return splice(tree.body, without_unused_imports(changed(tree, body=body)).body)


OPPOSITE: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Eq: ast.NotEq, ast.Lt: ast.GtE, ast.Gt: ast.LtE, ast.In: ast.NotIn, ast.Is: ast.IsNot,
}  # fmt: skip
OPPOSITE |= {right: left for left, right in OPPOSITE.items()}


def negated(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return test.operand
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        if isinstance(test.ops[0], ast.Eq) and integer(test.comparators[0]) == 0:
            return test.left
        return changed(test, ops=[OPPOSITE[type(test.ops[0])]()])
    if isinstance(test, ast.BoolOp):
        operator = ast.And() if isinstance(test.op, ast.Or) else ast.Or()
        return ast.BoolOp(operator, [negated(value) for value in test.values])
    return ast.UnaryOp(ast.Not(), test)


def values_in(code: Code) -> list[ast.expr]:
    """Every expression that may be swapped for another: not targets, nor the text of an f-string."""
    nodes = [node for node in walk(code) if isinstance(node, ast.expr)]
    fixed = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    fixed |= {node.format_spec for node in nodes if isinstance(node, ast.FormattedValue) and node.format_spec}
    return [
        node
        for node in nodes
        if node not in fixed
        and not isinstance(node, ast.Starred | ast.Slice)
        and not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    ]


def is_idle(statement: ast.stmt) -> bool:
    """Whether the statement only keeps its block from being empty."""
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass)


def range_of(node: ast.expr) -> tuple[ast.expr, ast.expr, ast.expr] | None:
    """The start, stop and step of a call of `range`, or of a one-letter name that may stand for it."""
    if not isinstance(node, ast.Call) or not 0 < len(node.args) < 4:
        return None
    if name_of(node.func) != "range" and len(name_of(node.func)) != 1:
        return None
    if any(isinstance(argument, ast.Starred) for argument in node.args):
        return None
    start, stop, step, *_ = [*([] if node.args[1:] else [number(0)]), *node.args, number(1)]
    return start, stop, step


def replaced(code: Tree, old: ast.AST, new: ast.expr) -> Tree:
    """The code with `new` for every expression that is spelled like `old`."""
    return transform(code, lambda n: in_context(new, getattr(n, "ctx", ast.Load())) if same(n, old) else None)


def without_aliases(tree: ast.Module, wanted: Iterable[str]) -> ast.Module:
    """The program with `p=print` undone, for the built-in functions or methods of these names."""
    for _, line, _ in positions(tree, ast.Assign):
        name, meaning = assigned_name(line), getattr(line.value, "attr", name_of(line.value))
        stores = [use for use in uses(tree, name) if isinstance(use.ctx, ast.Store)]
        if meaning in wanted and len(stores) == 1:
            return without_aliases(substitute(swapped(tree, line, []), {name: line.value}), wanted)
    return tree
