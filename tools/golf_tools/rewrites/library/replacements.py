"""Doing without a module of the standard library, import and all."""

import ast
from functools import partial
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite

_PLAIN = {
    "heappush": ["A.append(B)"],
    "heappop": ["A.pop(A.index(min(A)))", "A.sort() or A.pop(0)"],
    "heapify": ["0"],
    "nlargest": ["sorted(B)[::-1][:A]"],
    "nsmallest": ["sorted(B)[:A]"],
    "insort": ["A.append(B) or A.sort()"],
    "bisect_left": ["sum(X < B for X in A)"],
    "bisect_right": ["sum(X <= B for X in A)"],
    "bisect": ["sum(X <= B for X in A)"],
    "itemgetter": ["lambda X: X[A]"],
    "pairwise": ["zip(A, A[1:])"],
    "chain": ["[*A, *B]"],
    "from_iterable": ["sum(A, [])"],
    "product": ["[(X, Y) for X in A for Y in B]"],
    "combinations": ["[(X, Y) for X in A for Y in A if X < Y]"],
    "accumulate": ["[sum(A[:X + 1]) for X in range(len(A))]"],
    "count": ["range(A, 9**9)"],
    "Counter": ["{X: A.count(X) for X in A}"],
    "deepcopy": ["eval(str(A))"],
    "mean": ["sum(A) / len(A)"],
    "prod": ["eval('*'.join(map(str, A)))"],
    "gcd": ["max(X for X in range(1, abs(B) + 1) if A % X == B % X < 1)"],
    "literal_eval": ["eval(A)"],
    "loads": ["eval(A)"],
}


def _plain_call(node: ast.AST, name: str, choice: int, parts: dict[str, ast.expr]) -> Any:
    if not isinstance(node, ast.Call) or t.callee(node) != name:
        return None
    arguments = t.transform(node.args, lambda inner: _plain_call(inner, name, choice, parts))
    forms = _PLAIN[name]
    return t.expression(forms[choice % len(forms)], **parts, **dict(zip("AB", arguments, strict=False)))


@example("from heapq import*\nheappush(h,x);f(heappop(h))", "h.append(x);f(h.sort()or h.pop(0))")
@rewrite(on=ast.Module)
def do_without_module(tree: ast.Module, facts: Facts) -> Proposals:
    """Write out what a library function does, and drop its import."""
    imports = [line for line in t.walk(tree) if isinstance(line, ast.Import | ast.ImportFrom)]
    called = sorted(set(map(t.callee, t.walk(tree))) & set(_PLAIN)) if imports else []
    parts: dict[str, ast.expr] = dict(zip("XY", t.fresh_names(tree), strict=False))
    heap = [name for name in called if name.startswith("heap")]
    for names in [[name] for name in called if name not in heap] + ([heap] if heap else []):
        for choice in range(max(len(_PLAIN[name]) for name in names)):
            body = tree.body
            for name in names:
                body = t.transform(body, partial(_plain_call, name=name, choice=choice, parts=parts))
            for line in imports:
                yield t.whole_program(tree, t.swapped(body, line, []))


@example("from collections import*\nc=Counter(s);f(c[x])", "c=s;f(c.count(x))")
@rewrite(on=ast.Module)
def count_on_demand(tree: ast.Module, facts: Facts) -> Proposals:
    """Count in the sequence itself in place of a `Counter`."""
    for _, line, _ in t.positions(tree, ast.Assign):
        match line:
            case ast.Assign([ast.Name(name)], ast.Call(args=[items]) as call) if t.callee(call) == "Counter":
                body = t.transform(t.swapped(tree.body, call, items), partial(_counted, name=name))
                kept = [line for line in body if getattr(line, "module", "") != "collections"]
                yield t.whole_program(tree, kept)


def _counted(node: ast.AST, name: str) -> ast.AST | None:
    match node:
        case ast.Subscript(ast.Name(counter) as items, key) if counter == name:
            return t.expression("L.count(K)", L=items, K=key)
        case ast.Call(ast.Attribute(ast.Name(counter) as items, "values")) if counter == name:
            return t.expression("map(L.count, {*L})", L=items)
        case ast.Call(ast.Attribute(ast.Name(counter) as items, "items")) if counter == name:
            return t.expression("{(item, L.count(item)) for item in L}", L=items)
    return None
