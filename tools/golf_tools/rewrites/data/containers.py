"""Tricks that swap a container or a method for a cheaper one, and write tables as text."""

import ast
from collections.abc import Iterator
from itertools import zip_longest

from ...analysis.facts import Facts
from .. import toolkit as t
from ..catalogue import rewrite
from ..toolkit import Proposals
from ..tricks_patterns import trick

trick(
    "operator_for_method",
    "Change a container with an operator: `a+=x,`",
    ("A.append(X)", "A += X,", "A += X", "A = [X] + A", "A = X + A"),
    ("A += X,", "A += X", "A = X, *A", "A.append(X)"),
    ("A.extend(X)", "A += X"),
    ("A.appendleft(X)", "A = [X] + A"),
    ("A.insert(I, X)", "A[I:I] = X,"),
    ("A.add(X)", "A |= {X}", "A += X,"),
    ("A.update(X)", "A |= X"),
    ("A.remove(X)", "A -= {X}"),
    ("A.discard(X)", "A -= {X}"),
    ("A.reverse()", "A = A[::-1]"),
    ("A.sort()", "A = sorted(A)"),
    ("A = sorted(A)", "A.sort()"),
    ("if K not in D: D[K] = A\nD[K] += X", "D[K] = D.get(K, A) + X"),
    ("if K in D: D[K] += X\nelse: D[K] = X", "D[K] = D.get(K, 0) + X"),
    ("D.setdefault(K, []).append(X)", "D[K] = D.get(K, []) + [X]"),
    ("A.clear()", "A *= 0"),
    ("X = A.pop()", "*A, X = A"),
    ("X = A.pop(0)", "X, *A = A"),
    ("X = A.popleft()", "X, *A = A"),
    ("X = A[0]", "X, *NEW = A", "X, = A"),
    ("X = A[-1]", "*NEW, X = A"),
    ("X = [*A]", "*X, = A"),
    ("X = list(A)", "*X, = A", "X = *A,"),
    ("*X, = A", "X = [*A]", "X = *A,"),
    ("A = A[1:]", "NEW, *A = A"),
    ("X = A[0]; A = A[1:]", "X, *A = A"),
)
trick(
    "cheaper_call",
    "Use a shorter spelling that gives the same value here",
    ("set(A)", "{*A}"),
    ("tuple(A)", "(*A,)"),
    ("list(A)", "[*A]"),
    ("reversed(A)", "A[::-1]"),
    ("A.copy()", "A[:]", "A * 1", "{*A}"),
    ("A[:]", "A * 1"),
    ("A[:][:N]", "A[:N]"),
    ("A.index(X)", "A.find(X)"),
    ("A.get(K, D)", "A[K]", "A.get(K) or D"),
    ("A.get(K)", "A[K]"),
    ("A[K] if K in A else D", "A.get(K, D)"),
    ("A.strip()", "A[:-1]"),
    ("A.rstrip()", "A[:-1]", "A.strip()"),
    ("A.rstrip(X)", "A[:-1]", "A.strip(X)"),
    ("A.lstrip(X)", "A.strip(X)"),
    ("A.splitlines()", "A.split()"),
    ("A.split(X)", "A.split()"),
    ("sorted(A, reverse=R)", "sorted(A)[::-1]"),
    ("sorted(A)[0]", "min(A)"),
    ("sorted(A)[-1]", "max(A)"),
    ("[A] + B", "[A, *B]"),
    ("A + [B]", "[*A, B]"),
    ("[A for X in range(N)]", "[A] * N", "eval('[],' * N)"),
    ("[X for X in A]", "[*A]"),
    ("[F(X) for X in A]", "[*map(F, A)]", "map(F, A)"),
    ("(F(X) for X in A)", "map(F, A)"),
    ("[A for X in L]", "(A for X in L)", "{A for X in L}"),
    ("(A for X in L)", "[A for X in L]"),
    ("map(F, L)", "[F(NEW) for NEW in L]"),
    ("[*map(F, L)]", "map(F, L)"),
    ("''.join(A[I:I + 3])", "A[I] + A[I + 1] + A[I + 2]"),
    ("A[I] + A[I + 1] + A[I + 2]", "sum(A[I:I + 3])"),
    ("A[I] + A[I + 1]", "sum(A[I:I + 2])"),
    ("A[I:I + N]", "A[I:][:N]"),
    ("ord(A) - ord(B)", "ord(A) % 32", "ord(A) % 32 - 1", "int(A, 36) - 10"),
    ("chr(A)", "'%c' % A"),
    ("bin(A)[2:]", "f'{A:b}'"),
    ("str(A)", "f'{A}'"),
    ("float(A)", "eval(A)"),
)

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


@rewrite(on=ast.Module, safe=False)
def cheaper_container(tree: ast.Module, facts: Facts) -> Proposals:
    """Use a list or a string for a deque, a set or a dict"""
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


@rewrite(on=(ast.List, ast.Tuple, ast.Set), safe=False)
def table_to_text(node: ast.List | ast.Tuple | ast.Set, facts: Facts) -> Proposals:
    """Write a table as a string or as bytes"""
    if len(node.elts) > 1 and not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        yield from _as_text(node.elts)


@rewrite(on=(ast.List, ast.Tuple), safe=False)
def other_brackets(node: ast.List | ast.Tuple, facts: Facts) -> Proposals:
    """Use a tuple for a list, or a list for a tuple"""
    yield (ast.Tuple if isinstance(node, ast.List) else ast.List)(node.elts, node.ctx)


@rewrite(on=ast.Subscript, safe=False)
def lookup_to_slice(node: ast.Subscript, facts: Facts) -> Proposals:
    """Pick a word out of one string by slicing"""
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


@rewrite(on=ast.Dict, safe=False)
def dict_from_text(node: ast.Dict, facts: Facts) -> Proposals:
    """Build a dict from two strings"""
    keys = [key for key in node.keys if key]
    if len(keys) == len(node.values) > 3:
        columns = [next(_as_text(column), t.tuple_of(column)) for column in (keys, node.values)]
        yield t.expression("dict(zip(K, V))", K=columns[0], V=columns[1])


@rewrite(on=ast.Module, safe=False)
def build_backwards(tree: ast.Module, facts: Facts) -> Proposals:
    """Prepend to a sequence that is reversed in the end"""
    backwards = t.expression("A[::-1]").slice  # type: ignore[attr-defined]
    for node in t.find(tree, ast.Subscript):
        if t.same(node.slice, backwards) and t.name_of(node.value):
            steps = [step for step in t.find(tree, ast.AugAssign) if t.same(step.target, node.value)]
            prepended = {step: t.statements("S = X + S", S=step.target, X=step.value) for step in steps}
            yield {node: node.value, **prepended}
