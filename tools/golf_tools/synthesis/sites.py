"""The places in a tree where a shorter number might stand, and the parts that it could be made of."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from golf_harness.running.interpreters import Version

from ..syntax.precedence import Binding, binding_of, operand_floors
from ..syntax.printer import expression_source
from ..syntax.trees import Edit, children, parents_of, walk
from .search import Place
from .terminals import Spelling

_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp)
_SITES = (*_OPERATIONS, ast.Subscript, ast.Call, ast.Constant)
_EFFECTS = (ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await)
_PURE_CALLS = frozenset(
    "abs all any bin bool count divmod endswith find float get index int isalpha isdigit islower isupper len "  # noqa: SIM905
    "bit_count bit_length lower max min ord pow range rfind round set sorted split startswith str strip sum "
    "upper".split()
)
_MOST_PARTS = 5
_LONGEST_SITE = 80


@dataclass(frozen=True, eq=False)
class Site:
    node: ast.expr
    text: str
    place: Place
    key: tuple[str, str]
    """Stays the same while the program changes elsewhere."""
    parts: tuple[Spelling, ...]
    """Its own longer operands, counted as one character each so that a short search can rearrange them."""
    chain: tuple[ast.BoolOp, int] | None = None
    """For two neighbours in a longer run of `and` or `or`: the run, and where they start."""

    @property
    def cost(self) -> int:
        return len(self.text) + 2 * (binding_of(self.node) < self.place.floor)

    def edit(self, replacement: ast.expr) -> Edit:
        if self.chain is None:
            return {self.node: replacement}
        run, at = self.chain
        return {run: ast.BoolOp(run.op, [*run.values[:at], replacement, *run.values[at + 2 :]])}


def sites(tree: ast.Module, version: Version) -> Iterator[Site]:
    parents = parents_of(tree)

    def site(node: ast.expr, place: Place, around: ast.AST, chain: tuple[ast.BoolOp, int] | None) -> Site:
        text = expression_source(node, version)
        is_plain = isinstance(around, (*_OPERATIONS, ast.Call, ast.Subscript))
        context = ast.dump(around) if is_plain else type(around).__name__
        return Site(node, text, place, (text, context), _parts(node, version), chain)

    found = []
    for node in walk(tree):
        if isinstance(node, _SITES) and _may_be_a_number(node, parents[node]) and _is_pure(node):
            found.append(site(node, _place(node, parents), parents[node], None))
        if isinstance(node, ast.BoolOp) and len(node.values) > 2:
            place = Place(binding_of(node), is_condition=_is_condition(node, parents))
            for at in range(len(node.values) - 1):
                if _is_pure(pair := ast.BoolOp(node.op, node.values[at : at + 2])):
                    found.append(site(pair, place, node, (node, at)))
    return (each for each in found if 1 < len(each.text) <= _LONGEST_SITE)


def _may_be_a_number(node: ast.expr, parent: ast.AST) -> bool:
    if isinstance(parent, ast.Expr | ast.pattern | ast.JoinedStr | ast.Starred):
        return False
    if isinstance(node, ast.Subscript):
        return isinstance(node.ctx, ast.Load) and not isinstance(node.slice, ast.Slice)
    return not isinstance(node, ast.Constant) or isinstance(node.value, int | float)


def _is_pure(node: ast.AST) -> bool:
    """By its looks. A mistake here only wastes a search, since every proposal is run."""
    for inner in walk(node):
        if isinstance(inner, _EFFECTS):
            return False
        if isinstance(inner, ast.Call):
            name = getattr(inner.func, "id", None) or getattr(inner.func, "attr", None)
            if name not in _PURE_CALLS:
                return False
    return True


def _is_condition(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    parent = parents[node]
    if isinstance(parent, ast.BoolOp):
        return isinstance(parents[parent], ast.Expr) or _is_condition(parent, parents)
    if isinstance(parent, ast.comprehension):
        return node in parent.ifs
    return getattr(parent, "test", None) is node or isinstance(getattr(parent, "op", None), ast.Not)


def _place(node: ast.expr, parents: dict[ast.AST, ast.AST]) -> Place:
    parent, floor = parents[node], int(Binding.ANY)
    if isinstance(parent, _OPERATIONS):
        floor = operand_floors(binding_of(parent))[node is getattr(parent, "right", None)]
    return Place(floor, is_condition=_is_condition(node, parents))


def _parts(node: ast.expr, version: Version) -> tuple[Spelling, ...]:
    """The operands that the search cannot spell, then the arithmetic that is too long for it to reach."""
    opaque: list[ast.expr] = []
    long: list[ast.expr] = []

    def visit(outer: ast.expr) -> None:
        inner = [child for child in children(outer) if isinstance(child, ast.expr)]
        for child in inner:
            is_number = isinstance(child, ast.Constant) and isinstance(child.value, int | float)
            if isinstance(child, ast.Call | ast.Subscript | ast.Attribute) or _compares_objects(child):
                opaque.append(child)
            elif isinstance(child, _OPERATIONS):
                if len(expression_source(child, version)) > 3:
                    long.append(child)
                visit(child)
            elif isinstance(child, ast.List | ast.Tuple):
                visit(child)
            elif (is_number or isinstance(child, ast.Name)) and len(expression_source(child, version)) > 2:
                long.append(child)

    visit(node)
    parts = (Spelling(expression_source(part, version), binding_of(part), 1) for part in opaque + long)
    return tuple(dict.fromkeys(parts))[:_MOST_PARTS]


def _compares_objects(node: ast.AST) -> bool:
    if not isinstance(node, ast.Compare):
        return False
    has_text = any(isinstance(getattr(side, "value", None), str | bytes) for side in children(node))
    return has_text or any(isinstance(op, ast.In | ast.NotIn) for op in node.ops)
