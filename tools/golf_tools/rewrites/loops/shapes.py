"""Loops in other forms: `while` for `for`, two as one, or none at all."""

import ast

from ...analysis.facts import Facts
from .. import toolkit as t
from ..guards import holds
from ..rewrite import Proposals, example, rewrite, rule
from ..sums import tidy

rule(
    "Drop the `else` of a loop that has no `break`",
    ("for X in L: B\nelse: E", "for X in L: B\nE"), ("while C: B\nelse: E", "while C: B\nE"),
    safe_if=holds(lambda body, facts: not t.find(body, ast.Break), "B"),
)  # fmt: skip


rule(
    "Make a leading `break` the loop's test",
    ("while 1:\n if C: break\n BS", "while NOT(C): BS"),
    ("while True:\n if C: break\n BS", "while NOT(C): BS"),
    safe=True,
)  # fmt: skip


rule(
    "Repeat a line with `exec`",
    ("for I in R(N): B", "exec(LINE(B) * N)"), ("for I in A * N: B", "exec(LINE(B) * N)"),
    when=lambda match, facts: t.reads(match["B"]).isdisjoint(t.writes(match["I"])),
)  # fmt: skip


@example("exec('f();'*n)", "for v0 in [0]*n:f()")
@rewrite(on=ast.Expr)
def exec_to_loop(line: ast.Expr, facts: Facts) -> Proposals:
    """Open an `exec` loop, so that other tricks reach its text."""
    match line.value:
        case ast.Call(ast.Name("exec"), [ast.BinOp(ast.Constant(str(text)), ast.Mult(), count)]):
            try:
                body = ast.parse(text).body
            except (SyntaxError, ValueError):
                return
            name = next(t.fresh_names(facts.tree, *body))
            yield t.statements("for X in [0] * N: BODY", X=name, N=count, BODY=body)


rule(
    "Do the work of two loops in one",
    ("for X in L: A\nBS\nfor Y in L: C",
     "BS\nfor X in L: A; SUB(C, Y, X)", "for X in L: A; SUB(C, Y, X)\nBS"),
)  # fmt: skip


rule(
    "Repeat without a counter",
    ("while NAME: NAME -= 1; B", "exec(LINE(B) * NAME)", "for NEW in [0] * NAME: B"),
    ("NAME = A\nCS\nwhile NAME: NAME -= 1; B", "CS\nfor NAME in range(A): B"),
)  # fmt: skip


rule(
    "Count by hand",
    ("for I, X in E(L): B", "I = 0\nfor X in L: B; I += 1", "I = -1\nfor X in L: I += 1; B"),
    ("for I, X in E(L, A): B", "I = A\nfor X in L: B; I += 1", "I = FOLD(A - 1)\nfor X in L: I += 1; B"),
    ("for I in R(N): B", "I = 0\nwhile I < N: B; I += 1", "I = N\nwhile I: I -= 1; B"),
    ("for I in R(NAME): B", "while NAME: NAME -= 1; B"),
    ("for I in R(A, N): B", "I = A\nwhile I < N: B; I += 1", "I = N\nwhile I: I -= 1; B"),
    ("for I in R(A, N, S): B", "I = A\nwhile I < N: B; I += S",
     "I = A\nwhile I > N: B; I += S"),
    when=lambda match, facts: t.range_of(match.node.iter) or t.callee(match.node.iter) == "enumerate",
    late=True,
)  # fmt: skip


@example("for i in range(n):f(t[2*i+1],t[2*i+2])", "while t[1:]:f(t[1],t[2]);t=t[2:]")
@rewrite(on=ast.For)
def consume_sequence(loop: ast.For, facts: Facts) -> Proposals:
    """Cut the next few items off a list, in place of finding them by an index."""
    index = t.name_of(loop.target)
    if not t.range_of(loop.iter) or index not in t.reads(loop.body):
        return
    indexed = [node.value for node in t.find(loop.body, ast.Subscript) if t.name_of(node.value)]
    strides = {t.integer(side) for node in t.find(loop.body, ast.BinOp) for side in (node.left, node.right)}
    body = tidy(t.substitute(loop.body, {index: t.number(0)}))
    for name in sorted(set(map(t.name_of, indexed)) - t.writes(loop.body)):
        for stride in sorted({1} | {step for step in strides if step and 1 < step < 10}):
            for test in ("L", "L[1:]"):
                yield t.statements(f"while {test}: BODY; L = L[{stride}:]", L=t.variable(name), BODY=body)


rule(
    "Run a queue or a stack as a `for` over the list that it grows",
    ("while Q: X, *Q = Q; BS", "for X in Q: BS"), ("while Q: *Q, X = Q; BS", "for X in Q: BS"),
    ("while Q: X = Q.pop(AS); BS", "for X in Q: BS"), ("while Q: X = Q.popleft(); BS", "for X in Q: BS"),
    ("while Q: B", "for NEW in Q: SUB(B, Q.pop(), NEW)", "for NEW in Q: SUB(B, Q.pop(0), NEW)"),
    ("Q = AS,\nCS\nwhile Q: X, *Q = Q; BS", "Q = [AS]\nCS\nfor X in Q: BS"),
    when=holds(lambda queue, facts: t.name_of(queue), "Q"),
)  # fmt: skip


rule(
    "Write a loop in a shorter form",
    ("for K, V in A.items(): B", "for K in A: V = A[K]; B"),
    ("for X in L:\n if C: B", "for X in L * C: B", "for X in [X for X in L if C]: B"),
    ("if C:\n for X in L: B", "for X in L * C: B"), ("if C:\n while D: B", "while C and D: B"),
    ("for X in map(F, L): B", "for X in L: X = F(X); B"),
    ("for X in L: X = F(X); B", "for X in map(F, L): B"),
    ("for X in [A for Y in L]: B", "for Y in L: X = A; B"),
    ("for X in [A for Y in L if C]: B", "for Y in L:\n if C: X = A; B"),
    ("for X in [Y for Y in L if C]: B", "for Y in L:\n if C: X = Y; B"),
    ("for X in A + B: C", "for X in *A, *B: C"),
)  # fmt: skip


rule(
    "Update a loop's variable in its test",
    ("while True:\n X = A\n if not X: break\n B", "while X := A: B"),
    ("while 1:\n X = A\n if not X: break\n B", "while X := A: B"),
    ("while C:\n X = A\n B", "while X := A: B"),
    since=(3, 8),
    when=holds(lambda target, facts: t.name_of(target), "X"),
)  # fmt: skip
