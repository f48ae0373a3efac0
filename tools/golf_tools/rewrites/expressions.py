"""Safe rewrites of single expressions."""

import ast
import operator
from collections.abc import Callable, Iterator
from typing import Any

from ..syntax.kinds import CONTAINERS, INTEGERS, NUMBERS
from ..syntax.motion import may_recurse
from ..syntax.trees import changed, same
from .catalogue import Facts, Guard, Proposals, rewrite, templates

_FOLDABLE: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod, ast.BitOr: operator.or_, ast.BitAnd: operator.and_, ast.BitXor: operator.xor,
}  # fmt: skip


def _typed(**kinds: tuple[type, ...]) -> Guard:
    return lambda found, facts: facts.bold or all(facts.type_of(found[k]) in kinds[k] for k in kinds)


def _in_test(guard: Guard) -> Guard:
    return lambda found, facts: facts.is_test(found["node"]) and guard(found, facts)


def _plain(found: dict[str, Any], facts: Facts) -> bool:
    return facts.bold or not facts.has_hooks


def _integer(node: ast.expr) -> int | None:
    match node:
        case ast.Constant(value) if type(value) is int:
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(value)) if type(value) is int:
            return -value
    return None


def _literal(value: int) -> ast.expr:
    return ast.UnaryOp(ast.USub(), ast.Constant(-value)) if value < 0 else ast.Constant(value)


templates(
    "display_for_call",
    [
        ("list(A)", "[*A]"), ("set(A)", "{*A}"), ("tuple(A)", "(*A,)"),
        ("list()", "[]"), ("dict()", "{}"), ("tuple()", "()"), ("str()", "''"),
        ("set([A for B in C])", "{A for B in C}"), ("{*(A for B in C)}", "{A for B in C}"),
        ("[*(A for B in C)]", "[A for B in C]"),
    ],
    safe=True,
    since=(3, 5),
    # Inside a generator, a StopIteration turns into another error.
    when=lambda found, facts: not facts.mentions("StopIteration") or facts.bold,
)  # fmt: skip
templates(
    "default_argument",
    [("range(0,A)", "range(A)"), ("range(A,B,1)", "range(A,B)"), ("enumerate(A,0)", "enumerate(A)"),
     ("enumerate(A,start=B)", "enumerate(A,B)"), ("sum(A,0)", "sum(A)"), ("exit(0)", "exit()"),
     ("print('')", "print()")],
    safe=True,
    when=lambda found, facts: not (facts.catches_errors and "exit" in ast.unparse(found["node"])),
)  # fmt: skip
templates("power_operator", [("pow(A,B)", "A**B")], safe=True)
templates(
    "needless_strip",
    [("A.strip().split()", "A.split()"), ("A.rstrip().split()", "A.split()"), ("str(A)", "A")],
    safe=True,
    when=_typed(A=(str,)),
)
templates(
    "needless_strip_of_number",
    [("int(A.strip())", "int(A)"), ("int(A.rstrip())", "int(A)"), ("float(A.strip())", "float(A)")],
    safe=True,
    when=lambda found, facts: _typed(A=(str,))(found, facts) and (facts.bold or not facts.catches_errors),
)
templates("needless_int", [("int(A)", "A")], safe=True, when=_typed(A=(int,)))
templates(
    "truth_of_number",
    [("A!=0", "A"), ("A==0", "not A"), ("0!=A", "A")],
    safe=True,
    when=_in_test(_typed(A=NUMBERS)),
)
templates(
    "truth_of_container",
    [("len(A)>0", "A"), ("len(A)", "A"), ("len(A)==0", "not A"), ("len(A)>=1", "A"), ("len(A)<1", "not A")],
    safe=True,
    when=_in_test(_typed(A=CONTAINERS)),
)
templates("truth_of_length", [("len(A)>0", "len(A)")], safe=True, when=_in_test(_plain))
templates("truth_of_string", [("A!=''", "A"), ("A==''", "not A")], safe=True, when=_in_test(_typed(A=(str,))))
templates(
    "truth_of_constant",
    [("True", "1"), ("False", "0"), ("bool(A)", "A")],
    safe=True,
    when=_in_test(_plain),
)
templates(
    "needless_conditional",
    [("True if A else False", "A"), ("False if A else True", "not A"), ("1 if A else 0", "+A")],
    safe=True,
    when=_typed(A=(bool,)),
)
templates(
    "conditional_to_or",
    [("A if A else B", "A or B"), ("B if A else A", "A and B")],
    safe=True,
    when=lambda found, facts: facts.bold or (facts.is_pure(found["A"]) and not facts.has_hooks),
)
templates(
    "increment_by_inversion",
    [("A+1", "-~A"), ("A-1", "~-A"), ("-A-1", "~A"), ("-1-A", "~A")],
    safe=True,
    when=_typed(A=(int,)),
)
templates(
    "sum_by_inversion", [("A-B-1", "A+~B"), ("A+B+1", "A-~B")], safe=True, when=_typed(A=(int,), B=(int,))
)
templates(
    "regroup_integers",
    [("A*(B*C)", "A*B*C"), ("A+(B+C)", "A+B+C"), ("A+(B-C)", "A+B-C"), ("A-(B+C)", "A-B-C")],
    safe=True,
    when=_typed(A=(int,), B=(int,), C=(int,)),
)
templates("regroup_strings", [("A+(B+C)", "A+B+C")], safe=True, when=_typed(A=(str,), B=(str,), C=(str,)))
templates(
    "slice_defaults",
    [("A[0:B]", "A[:B]"), ("A[0:]", "A[:]"), ("A[B:C:1]", "A[B:C]")],
    safe=True,
    when=_plain,
)
templates(
    "last_item",
    [("A[len(A)-1]", "A[-1]"), ("A[B:len(A)]", "A[B:]")],
    safe=True,
    when=lambda found, facts: (
        isinstance(found["A"], ast.Name)
        and _typed(A=(str, list, tuple))(found, facts)
        and facts.is_pure(found["node"])
    ),
)
templates("copy_by_slice", [("A.copy()", "A[:]")], safe=True, when=_typed(A=(list,)))


@rewrite(on=ast.BinOp, safe=True)
def fold_constants(node: ast.BinOp, facts: Facts) -> Proposals:
    """Work out constant arithmetic."""
    if facts.is_fixed_syntax(node) or facts.sees_identity:
        return
    left, right = _integer(node.left), _integer(node.right)
    is_division = isinstance(node.op, ast.FloorDiv | ast.Mod)
    if left is not None and right is not None and type(node.op) in _FOLDABLE and (right or not is_division):
        yield _literal(_FOLDABLE[type(node.op)](left, right))
    match node:
        case ast.BinOp(ast.Constant(str(head)), ast.Add(), ast.Constant(str(tail))):
            yield ast.Constant(head + tail)
        case ast.BinOp(ast.Constant(str(text)), ast.Mult()) if right is not None and right < 9:
            yield ast.Constant(text * right)
        case ast.BinOp(_, ast.Pow()) if left is not None and right is not None and 0 <= right < 20:
            yield _literal(left**right)
        case ast.BinOp(
            ast.BinOp(rest, ast.Add() | ast.Sub() as inner, first), ast.Add() | ast.Sub() as outer
        ):
            term = _integer(first)
            if term is not None and right is not None and facts.type_of(rest) is int:
                total = _FOLDABLE[type(outer)](_FOLDABLE[type(inner)](0, term), right)
                op = ast.Sub() if total < 0 else ast.Add()
                yield ast.BinOp(rest, op, ast.Constant(abs(total))) if total else rest


def _formulas(value: int) -> Iterator[ast.expr]:
    def binary(left: int, op: ast.operator, right: int) -> ast.expr:
        return ast.BinOp(ast.Constant(left), op, ast.Constant(right))

    zeros = (value & -value).bit_length() - 1
    yield binary(value >> zeros, ast.LShift(), zeros)
    for base in (10, 2, 3, 5, 7):
        power, exponent = 1, 0
        while power < value - 99:
            power, exponent = power * base, exponent + 1
        if abs(value - power) < 100:
            formula = binary(base, ast.Pow(), exponent)
            op = ast.Add() if value > power else ast.Sub()
            yield formula if value == power else ast.BinOp(formula, op, ast.Constant(abs(value - power)))
    tens = len(str(value)) - len(str(value).rstrip("0"))
    yield ast.BinOp(ast.Constant(value // 10**tens), ast.Mult(), binary(10, ast.Pow(), tens))


@rewrite(on=ast.Constant, safe=True, late=True)
def spell_constant(node: ast.Constant, facts: Facts) -> Proposals:
    """Spell a long constant as a formula."""
    value = node.value
    if facts.is_fixed_syntax(node) or facts.is_docstring(node):
        return
    if type(value) is int and 10**4 < value < 2**128 and not facts.sees_identity:
        yield from _formulas(value)
    elif isinstance(value, bool):
        yield ast.Compare(ast.Constant(0), [ast.Lt() if value else ast.Gt()], [ast.Constant(1)])
    elif isinstance(value, str) and len(value) > 3 and not facts.sees_identity:
        period = (value + value).find(value, 1)
        if period < len(value):
            yield ast.BinOp(ast.Constant(value[:period]), ast.Mult(), ast.Constant(len(value) // period))


@rewrite(on=ast.Compare, safe=True)
def tighten_comparison(node: ast.Compare, facts: Facts) -> Proposals:
    """Compare integers strictly."""
    if len(node.ops) > 1:
        return
    left, op, right = node.left, node.ops[0], node.comparators[0]
    step = {ast.LtE: 1, ast.GtE: -1, ast.Lt: -1, ast.Gt: 1}.get(type(op))
    other = {ast.LtE: ast.Lt, ast.GtE: ast.Gt, ast.Lt: ast.LtE, ast.Gt: ast.GtE}.get(type(op))
    if step and other and (facts.bold or {facts.type_of(left), facts.type_of(right)} <= set(INTEGERS)):
        if (bound := _integer(right)) is not None:
            yield ast.Compare(left, [other()], [_literal(bound + step)])
        if (bound := _integer(left)) is not None:
            yield ast.Compare(_literal(bound - step), [other()], [right])
    if isinstance(op, ast.Eq) and _integer(right) == 0 and _is_natural(left, facts):
        yield ast.Compare(left, [ast.Lt()], [ast.Constant(1)])
    if isinstance(op, ast.Is | ast.IsNot) and same(right, ast.Constant(None)):
        is_foreign = facts.has_hooks or facts.mentions("numpy", "pandas", "sympy", "mock")
        if not is_foreign:
            yield changed(node, ops=[ast.Eq() if isinstance(op, ast.Is) else ast.NotEq()])


def _is_natural(node: ast.expr, facts: Facts) -> bool:
    match node:
        case ast.BinOp(_, ast.Mod() | ast.BitAnd(), right):
            return facts.type_of(node) is int and (_integer(right) or 0) > 0
        case ast.Call(function):
            return facts.is_builtin(function, "len")
    return False


_MIRRORED: dict[type, type] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_MIRRORED |= {ast.Eq: ast.Eq, ast.NotEq: ast.NotEq}


def _orientations(node: ast.expr, facts: Facts) -> Iterator[ast.Compare]:
    if isinstance(node, ast.Compare):
        yield node
        if len(node.ops) == 1 and type(node.ops[0]) in _MIRRORED and not facts.has_hooks:
            left, right = node.left, node.comparators[0]
            if facts.can_swap(left, right):
                yield ast.Compare(right, [_MIRRORED[type(node.ops[0])]()], [left])


@rewrite(on=ast.BoolOp, safe=True)
def chain_comparisons(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Chain comparisons that share an operand."""
    for index in range(len(node.values) - 1) if isinstance(node.op, ast.And) else ():
        for first in _orientations(node.values[index], facts):
            for second in _orientations(node.values[index + 1], facts):
                shared = first.comparators[-1]
                is_steady = facts.bold or facts.is_pure(node.values[index])
                if same(shared, second.left) and is_steady and not facts.sees_identity:
                    chain = ast.Compare(
                        first.left, first.ops + second.ops, first.comparators + second.comparators
                    )
                    values = [*node.values[:index], chain, *node.values[index + 2 :]]
                    yield changed(node, values=values) if len(values) > 1 else chain


@rewrite(on=ast.BoolOp, safe=True, late=True)
def logic_to_bits(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Join booleans with `&` or `|`."""
    match node.values:
        case [left, right] if facts.type_of(left) is facts.type_of(right) is bool and facts.is_inert(right):
            yield ast.BinOp(left, ast.BitAnd() if isinstance(node.op, ast.And) else ast.BitOr(), right)


@rewrite(on=(ast.Compare, ast.BinOp), safe=True, late=True)
def swap_operands(node: ast.Compare | ast.BinOp, facts: Facts) -> Proposals:
    """Swap operands so that a space or brackets can go."""
    match node:
        case ast.Compare(left, _, [right]) if isinstance(left, ast.Constant) or isinstance(
            right, ast.Constant
        ):
            yield from list(_orientations(node, facts))[1:]
        case ast.BinOp(left, ast.Mult() | ast.Add() as op, right) if facts.can_swap(left, right):
            kinds = {facts.type_of(left), facts.type_of(right)}
            if kinds <= set(NUMBERS) or (isinstance(op, ast.Mult) and kinds in ({int, str}, {int, list})):
                yield ast.BinOp(right, op, left)


@rewrite(on=ast.IfExp, safe=True, late=True)
def conditional_to_arithmetic(node: ast.IfExp, facts: Facts) -> Proposals:
    """Choose by index, product or `and`/`or` instead of `if`/`else`."""
    test, first, second = node.test, node.body, node.orelse
    if facts.type_of(test) is bool and all(
        facts.is_inert(b) and facts.can_swap(test, b) for b in (first, second)
    ):
        if facts.type_of(first) is facts.type_of(second) in (str, int) and same(second, _empty(facts, first)):
            yield ast.BinOp(first, ast.Mult(), test)
        yield ast.Subscript(ast.List([second, first], ast.Load()), test, ast.Load())
    if isinstance(first, ast.Constant) and first.value and not facts.has_hooks:
        yield ast.BoolOp(ast.Or(), [ast.BoolOp(ast.And(), [test, first]), second])


def _empty(facts: Facts, like: ast.expr) -> ast.Constant:
    return ast.Constant("" if facts.type_of(like) is str else 0)


def is_only_iterated(node: ast.expr, facts: Facts) -> bool:
    """Any iterable with the same items would do."""
    match facts.parents[node]:
        case ast.For(iter=items) | ast.comprehension(iter=items):
            return items is node
        case ast.Starred(ctx=ast.Load()) | ast.Assign([ast.Tuple()]):
            return not isinstance(getattr(node, "ctx", None), ast.Store)
        case ast.Call(ast.Attribute(ast.Constant(str()), "join"), [items]):
            return items is node
        case ast.Call(function, [items]) if items is node:
            return facts.is_builtin(function, "sum", "min", "max", "sorted", "any", "all", "enumerate")
    return False


def _is_exhausted_at_once(node: ast.expr, facts: Facts) -> bool:
    """All its items are taken before anything else can run or fail."""
    match facts.parents[node]:
        case ast.Call(function, [_], []) if is_only_iterated(node, facts):
            return not facts.is_builtin(function, "any", "all", "enumerate") and not facts.has_hooks
        case ast.Starred() as star:
            call = facts.parents[star]
            return not (isinstance(call, ast.Call) and call.keywords) and is_only_iterated(node, facts)
        case ast.Assign([ast.Tuple()]):
            return is_only_iterated(node, facts)
    return False


@rewrite(on=(ast.List, ast.Tuple), safe=True)
def shorten_sequence(node: ast.List | ast.Tuple, facts: Facts) -> Proposals:
    """Write a sequence as a tuple, a string or a split string."""
    if not isinstance(node.ctx, ast.Load) or facts.is_fixed_syntax(node):
        return
    is_iterated = is_only_iterated(node, facts)
    words = [
        item.value for item in node.elts if isinstance(item, ast.Constant) and isinstance(item.value, str)
    ]
    if len(words) == len(node.elts) > 1 and not facts.sees_identity:
        if all(len(word) == 1 for word in words):
            text = ast.Constant("".join(words))
            yield text if is_iterated else changed(node, elts=[ast.Starred(text, ast.Load())])
        if is_iterated or isinstance(node, ast.List):
            for separator in " ,|":
                joined, given = separator.join(words), None if separator == " " else separator
                if joined.split(given) == words:
                    split = ast.Attribute(ast.Constant(joined), "split", ast.Load())
                    yield ast.Call(split, [ast.Constant(given)] if given else [], [])
    if is_iterated and isinstance(node, ast.List):
        yield ast.Tuple(node.elts, ast.Load())


def _is_joined(node: ast.expr, facts: Facts) -> bool:
    return isinstance(getattr(facts.parents[node], "func", None), ast.Attribute)


@rewrite(on=(ast.List, ast.ListComp), safe=True)
def drop_intermediate_list(node: ast.List | ast.ListComp, facts: Facts) -> Proposals:
    """Drop a list that is only made to be used up."""
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return
    # Unpacking stops early, and `sum` may fail half way: neither shows unless errors are caught.
    if not (facts.bold or (_is_exhausted_at_once(node, facts) and not facts.catches_errors)):
        return
    match node:
        case ast.List([ast.Starred(items)]):
            yield items
        case ast.ListComp(item, loops) if isinstance(facts.parents[node], ast.Call):
            # A consumer that looks at each item as it comes must not see one that is changed later.
            is_settled = facts.is_immutable(item) or facts.is_pure(item) or _is_joined(node, facts)
            is_async = any(loop.is_async for loop in loops) or facts.of_type(ast.Await)
            if not is_async and (facts.bold or (is_settled and not may_recurse(node, facts))):
                yield ast.GeneratorExp(item, loops)


@rewrite(on=(ast.ListComp, ast.GeneratorExp), safe=True)
def comprehension_to_map(node: ast.ListComp | ast.GeneratorExp, facts: Facts) -> Proposals:
    """Write a comprehension as `map` or `*`."""
    match node.generators:
        case [ast.comprehension(ast.Name() as name, items, [], 0)]:
            pass
        case _:
            return
    match node.elt:
        case ast.Name() if same(node.elt, name) and isinstance(node, ast.ListComp):
            yield ast.List([ast.Starred(items, ast.Load())], ast.Load())
        case ast.Call(ast.Name() as function, [argument], []) if same(argument, name):
            # `map` takes a StopIteration from its function for the end, so only these are known to be safe.
            is_known = facts.is_builtin(
                function, "int", "str", "float", "len", "ord", "chr", "abs", "sum", "list"
            )
            if not (is_known or facts.bold) or not facts.means_builtin("map", node):
                return
            mapped = ast.Call(ast.Name("map", ast.Load()), [function, items], [])
            if isinstance(node, ast.ListComp):
                yield ast.List([ast.Starred(mapped, ast.Load())], ast.Load())
            elif is_only_iterated(node, facts):
                yield mapped
