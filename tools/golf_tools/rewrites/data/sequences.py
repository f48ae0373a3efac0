"""Other spellings of lists, tuples and tables."""

import ast
from collections.abc import Iterator
from itertools import zip_longest

from ...analysis.facts import Facts
from ...analysis.kinds import INTEGERS
from ...analysis.motion import may_recurse
from ...syntax.trees import changed
from .. import toolkit as t
from ..guards import is_only_iterated
from ..patterns import Match
from ..rewrite import Proposals, example, rewrite, rule


def _is_collected(node: ast.expr, facts: Facts) -> bool:
    """Its consumer makes a list of it before looking at any item."""
    match facts.parents[node]:
        case ast.Starred() as star:
            whole = facts.parents[star]
            return not isinstance(whole, ast.Set) and not getattr(whole, "keywords", None)
        case ast.Call(function, [_], []):
            return isinstance(function, ast.Attribute) or facts.is_builtin(function, "sorted")
    return False


def _can_be_lazy(node: ast.expr, items: ast.expr, facts: Facts) -> bool:
    """Its consumer may as well take the items while they are made."""
    if not is_only_iterated(node, facts) or facts.has_hooks:
        return False
    if _is_collected(node, facts):
        return True
    consumer = facts.parents[node]
    is_total = facts.is_builtin(getattr(consumer, "func", consumer), "sum", "min", "max")
    if is_total and facts.item_type_of(items) in INTEGERS:
        return True  # it cannot fail half way
    # It may fail or stop half way, and then the making of the rest must not be missed.
    is_quiet = facts.is_pure(items) and (isinstance(items, ast.ListComp) or facts.is_reiterable(items))
    is_unpacked = isinstance(consumer, ast.Assign)
    return (
        (is_total or is_unpacked) and (is_quiet or _is_converted(items, facts)) and not facts.catches_errors
    )


def _is_converted(items: ast.expr, facts: Facts) -> bool:
    match items:
        case ast.Call(function, [converter, words], []) if facts.is_builtin(function, "map"):
            return facts.is_builtin(converter, "int", "float") and facts.type_of(words) is list
    return False


@example('for a in["b","c"]:0', 'for a in"bc":0')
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


def _can_be_generator(match: Match, facts: Facts) -> bool:
    node = match.node
    is_async = any(loop.is_async for loop in node.generators) or facts.of_type(ast.Await)
    return _can_be_lazy(node, node, facts) and not (is_async or facts.may_stop or may_recurse(node, facts))


rule(
    "Drop a list that is only made to be used up",
    ("[*A]", "A"),
    safe_if=lambda match, facts: _can_be_lazy(match.node, match["A"], facts),
)  # fmt: skip


rule(
    "Pass a generator in place of a list",
    ("[A for _ in GS]", "(A for _ in GS)"),
    when=lambda match, facts: isinstance(facts.parents[match.node], ast.Call), safe_if=_can_be_generator,
)  # fmt: skip


def _small_numbers(items: list[ast.expr]) -> bytes | None:
    """The items as ASCII bytes, which is all that a bytes literal holds."""
    values = [t.integer(item) for item in items]
    fitting = [value for value in values if value is not None and 0 <= value < 128]
    return bytes(fitting) if len(fitting) == len(values) else None


def _as_text(items: list[ast.expr]) -> Iterator[ast.expr]:
    """Other ways to write a sequence of constants."""
    if (numbers := _small_numbers(items)) is not None:
        yield ast.Constant(numbers)
        if numbers[1] > numbers[0] and numbers == bytes(
            range(numbers[0], numbers[-1] + 1, numbers[1] - numbers[0])
        ):
            yield t.expression(f"range({numbers[0]}, {numbers[-1] + 1}, {numbers[1] - numbers[0]})")
    words = [word for item in items if (word := t.string(item)) is not None]
    if len(words) == len(items):
        if all(len(word) == 1 for word in words):
            yield ast.Constant("".join(words))
        elif all(word.split() == [word] for word in words):
            yield t.expression("S.split()", S=ast.Constant(" ".join(words)))
        else:
            yield t.expression("S.split('|')", S=ast.Constant("|".join(words)))
    rows = [item.elts for item in items if isinstance(item, t.SEQUENCES)]
    if len(rows) < len(items):
        return
    packed = [_small_numbers(row) for row in rows]
    if all(packed):
        yield t.expression("S.split()", S=ast.Constant(b" ".join(row or b"" for row in packed)))
    if len({len(row) for row in rows}) == 1 and rows[0]:
        columns = [list(column) for column in zip(*rows, strict=True)]
        arguments = [next(_as_text(column), ast.List(column, ast.Load())) for column in columns]
        yield ast.Call(t.variable("zip"), arguments, [])


@example("[(65,66),(67,68)]", "b'AB CD'.split()")
@example("[(500,'D'),(400,'CD')]", "zip([500,400],'D CD'.split())")
@rewrite(on=(ast.List, ast.Tuple, ast.Set))
def table_to_text(node: ast.List | ast.Tuple | ast.Set, facts: Facts) -> Proposals:
    """Write a table as a string or as bytes."""
    if len(node.elts) > 1 and not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        yield from _as_text(node.elts)


rule(
    "Use a tuple for a list, or a list for a tuple",
    ("[AS]", "(AS,)"), ("(AS,)", "[AS]"),
)  # fmt: skip


@example("['no','yes'][c]", "'nyoe s'[c::2]")
@rewrite(on=ast.Subscript)
def lookup_to_slice(node: ast.Subscript, facts: Facts) -> Proposals:
    """Pick a word out of one string by slicing."""
    table, key = node.value, node.slice
    if isinstance(key, ast.Slice) or not isinstance(node.ctx, ast.Load):
        return
    if isinstance(table, ast.Dict):
        letters = [t.string(letter) or "" for letter in table.keys]
        if all(len(letter) == 1 for letter in letters):
            values, text = ast.List(table.values, ast.Load()), ast.Constant("".join(letters))
            yield t.expression("L[S.find(K)]", L=values, S=text, K=key)
        yield t.expression("L[K]", L=ast.List(table.values, ast.Load()), K=key)
    items = table.elts if isinstance(table, t.SEQUENCES) else []
    words = [word for item in items if (word := t.string(item)) is not None]
    if len(words) < 2 or len(words) < len(items):
        return
    woven = "".join(map("".join, zip_longest(*words, fillvalue=" "))).rstrip(" ")
    yield t.expression(f"S[K::{len(words)}]", S=ast.Constant(woven), K=key)
    if len(words) == 2 and words[0].endswith(words[1]):
        yield t.expression(f"S[K * {len(words[0]) - len(words[1])}:]", S=items[0], K=key)
    if len(words) == 2:
        yield t.expression("K * Y or N", K=key, N=items[0], Y=items[1])
