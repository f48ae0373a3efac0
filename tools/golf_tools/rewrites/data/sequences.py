"""Safe rewrites of lists, tuples and comprehensions."""

import ast

from ...analysis.facts import Facts
from ...analysis.motion import may_recurse
from ...syntax.trees import changed, same
from ..catalogue import Proposals, rewrite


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
