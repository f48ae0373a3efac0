"""Cheaper containers, and operators for their methods."""

import ast

from ...analysis.facts import Facts
from ...syntax.trees import in_context
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite, rule

rule(
    "Change a container with an operator: `a+=x,`",
    ("A.append(X)", "A += X,", "A += X", "A = [X] + A", "A = X + A"),
    ("A += X,", "A += X", "A = X, *A", "A.append(X)"), ("A.extend(X)", "A += X"),
    ("A.appendleft(X)", "A = [X] + A"), ("A.insert(I, X)", "A[I:I] = X,"),
    ("A.add(X)", "A |= {X}", "A += X,"), ("A.update(X)", "A |= X"), ("A.remove(X)", "A -= {X}"),
    ("A.discard(X)", "A -= {X}"), ("A.reverse()", "A = A[::-1]"), ("A.sort()", "A = sorted(A)"),
    ("A = sorted(A)", "A.sort()"), ("if K not in D: D[K] = A\nD[K] += X", "D[K] = D.get(K, A) + X"),
    ("if K in D: D[K] += X\nelse: D[K] = X", "D[K] = D.get(K, 0) + X"),
    ("D.setdefault(K, []).append(X)", "D[K] = D.get(K, []) + [X]"), ("A.clear()", "A *= 0"),
    ("X = A.pop()", "*A, X = A"), ("X = A.pop(0)", "X, *A = A"), ("X = A.popleft()", "X, *A = A"),
    ("X = A[0]", "X, *NEW = A", "X, = A"), ("X = A[-1]", "*NEW, X = A"), ("X = [*A]", "*X, = A"),
    ("X = list(A)", "*X, = A", "X = *A,"), ("*X, = A", "X = [*A]", "X = *A,"), ("A = A[1:]", "NEW, *A = A"),
    ("X = A[0]; A = A[1:]", "X, *A = A"),
    example=("a.append(x)", "a+=x,"),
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


@example("s+=c;f(s[::-1])", "s=c+s;f(s)")
@rewrite(on=ast.Module)
def build_backwards(tree: ast.Module, facts: Facts) -> Proposals:
    """Prepend to a sequence that is reversed in the end."""
    backwards = t.expression("A[::-1]").slice  # type: ignore[attr-defined]
    for node in t.find(tree, ast.Subscript):
        if t.same(node.slice, backwards) and t.name_of(node.value):
            steps = [step for step in t.find(tree, ast.AugAssign) if t.same(step.target, node.value)]
            prepended = {step: t.statements("S = X + S", S=step.target, X=step.value) for step in steps}
            yield {node: node.value, **prepended}


@example("a=[];a.append(f())", "a=[];a+=f(),")
@rewrite(on=ast.Expr, safe=True, late=True)
def extend_in_place(node: ast.Expr, facts: Facts) -> Proposals:
    """Write `append` and `extend` as `+=`."""
    match node.value:
        case ast.Call(ast.Attribute(ast.Subscript(ast.Name(), index) as owner, "append"), [item], []):
            # The row is stored back in its place, so nothing may move it meanwhile.
            is_row = facts.type_of(owner) is list and not isinstance(index, ast.Slice)
            if is_row and facts.is_pure(item) and not isinstance(item, ast.Starred):
                yield ast.AugAssign(in_context(owner, ast.Store()), ast.Add(), ast.Tuple([item], ast.Load()))
        case ast.Call(ast.Attribute(ast.Name() as owner, "append" | "extend" as method), [item], []):
            variable = facts.variable(owner)
            if variable.scope is not facts.scope(node) or isinstance(item, ast.Starred):
                return
            is_steady = not facts.is_volatile(variable) and variable not in facts.written_in(item)
            is_list = facts.type_of(owner) is list and (method == "append" or not facts.has_hooks)
            if facts.bold or (is_list and is_steady):
                added = ast.Tuple([item], ast.Load()) if method == "append" else item
                yield ast.AugAssign(in_context(owner, ast.Store()), ast.Add(), added)
