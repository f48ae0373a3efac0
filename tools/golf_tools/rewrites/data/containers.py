"""Cheaper containers, and operators for their methods."""

import ast

from ...analysis.facts import Facts
from .. import toolkit as t
from ..guards import pure
from ..patterns import Match
from ..rewrite import Proposals, example, rewrite, rule

rule(
    "Change a container with an operator: `a+=x,`",
    ("A.append(X)", "A += X,", "A += X", "A = [X] + A", "A = X + A"),
    ("A += X,", "A += X", "A = X, *A", "A.append(X)"), ("A.extend(X)", "A += X"),
    ("A.appendleft(X)", "A = [X, *A]"), ("A.insert(I, X)", "A[I:I] = X,"),
    ("A.add(X)", "A |= {X}", "A = *A, X"), ("A.update(X)", "A |= X"), ("A.remove(X)", "A -= {X}"),
    ("A.discard(X)", "A -= {X}"), ("A.reverse()", "A = A[::-1]"), ("A.sort()", "A = sorted(A)"),
    ("A = sorted(A)", "A.sort()"), ("if K not in D: D[K] = A\nD[K] += X", "D[K] = D.get(K, A) + X"),
    ("if K in D: D[K] += X\nelse: D[K] = X", "D[K] = D.get(K, 0) + X"),
    ("D.setdefault(K, []).append(X)", "D[K] = D.get(K, []) + [X]"), ("A.clear()", "A *= 0"),
    ("X = A.pop()", "*A, X = A"), ("X = A.pop(0)", "X, *A = A"), ("X = A.popleft()", "X, *A = A"),
    ("X = A[0]", "X, *NEW = A", "X, = A"), ("X = A[-1]", "*NEW, X = A"),
    ("X = list(A)", "*X, = A", "X = *A,"), ("*X, = A", "X = [*A]", "X = *A,"), ("A = A[1:]", "NEW, *A = A"),
    ("X = A[0]; A = A[1:]", "X, *A = A"),
)  # fmt: skip


rule(
    "Make a container with what is put in it",
    ("[[] for X in R(N)]", "[()] * N"), ("[[] for X in A * N]", "[()] * N", "[()] * A"),
    ("[[] for X in L]", "[()] * len(L)"), ("[A for X in B * N]", "[A] * N", "[A] * B"),
    ("NAME = []\nCS\nNAME += AS,", "CS\nNAME = [AS]"), ("XS = *A,", "XS = A"), ("dict(A)", "{**A}"),
    ("NAME = []\nCS\n[NAME.append(A) for _ in GS]", "CS\nNAME = [A for _ in GS]"),
    ("NAME = A\nNAME.sort()", "NAME = sorted(A)"), ("NAME.sort(); BS", "ONCE(BS, NAME, sorted(NAME), 0)"),
    ("NAME = {}\nfor X in L: NAME[X] = NAME.get(X, 0) + 1", "NAME = {X: L.count(X) for X in L}"),
)  # fmt: skip


_CHEAPER_TYPES = {
    "deque": ["[]"],
    "set": ["[]", "()", "{0}", "{}"],
    "defaultdict": ["{}", "[0] * 999", "[()] * 999"],
    "Counter": ["{}", "[0] * 999"],
    "OrderedDict": ["{}"],
    "list": ["''", "()"],
    "dict": ["[0] * 99", "[0] * 999"],
}
_METHODS = {"popleft": "A.pop(0)", "appendleft": "A.insert(0, X)", "add": "A.append(X)"}


@example("from collections import deque\nq=deque([s]);f(q.popleft())", "q=[s];f(q.pop(0))")
@example("a=[];a.append(c);f(''.join(a))", "a='';a+=c;f(a)")
@rewrite(on=ast.Module)
def cheaper_container(tree: ast.Module, facts: Facts) -> Proposals:
    """Use a list or a string for a deque, a set or a dict."""
    for _, line, _ in t.positions(tree, ast.Assign):
        value, name = line.value, t.assigned_name(line)
        kind = t.callee(value) or type(value).__name__.lower()
        if not name or kind not in _CHEAPER_TYPES:
            continue
        items = getattr(value, "elts", None) or getattr(value, "args", [])
        starts = [t.expression(form) for form in _CHEAPER_TYPES[kind]]
        if items and kind != "defaultdict":
            starts = items[:1] if t.callee(value) else [ast.List(items, ast.Load()), t.tuple_of(items)]
        for start in starts:
            converted = _as_sequence(t.swapped(tree.body, value, start), name, t.string(start) is not None)
            yield t.whole_program(tree, converted)


def _as_sequence(body: t.Block, name: str, is_text: bool) -> t.Block:
    def convert(node: ast.AST) -> ast.AST | t.Block | None:
        if is_text and isinstance(node, ast.AugAssign) and t.name_of(node.target) == name:
            items = getattr(node.value, "elts", [])
            return t.changed(node, value=items[0]) if len(items) == 1 else None
        call = node.value if isinstance(node, ast.Expr) else node
        if not isinstance(call, ast.Call) or not isinstance(method := call.func, ast.Attribute):
            return None
        if is_text and method.attr == "join" and call is node and call.args and t.uses(call.args, name):
            return call.args[0]
        if t.name_of(method.value) != name:
            return None
        parts = dict(zip("AX", [method.value, *call.args], strict=False))
        if method.attr in ("append", "add") and call is not node:
            return t.statements("A += X" if is_text else "A += X,", **parts)
        if method.attr == "reverse" and call is not node:
            return t.statements("A = A[::-1]", **parts)
        return (
            t.expression(_METHODS[method.attr], **parts) if method.attr in _METHODS and call is node else None
        )

    return t.transform(body, convert)


def _is_own_list(match: Match, facts: Facts) -> bool:
    """`+=` also assigns to it, after reading it first."""
    variable = facts.variable(match["NAME"])
    is_steady = not facts.is_volatile(variable) and variable not in facts.written_in(match.node)
    return variable.scope is facts.scope(match.node) and is_steady and facts.type_of(match["NAME"]) is list


rule(
    "Write `append` and `extend` as `+=`",
    ("NAME.append(A)", "NAME += A,"), ("NAME.extend(L)", "NAME += L"),
    safe_if=(_is_own_list, lambda match, facts: "A" in match.found or not facts.has_hooks), late=True,
)  # fmt: skip


# The row is stored back in its place, so nothing may move it meanwhile.
rule(
    "Append to a row with `+=`",
    ("NAME[I].append(A)", "NAME[I] += A,"),
    safe_if=(lambda match, facts: facts.type_of(match.node.value.func.value) is list, pure("A")), late=True,
)  # fmt: skip
