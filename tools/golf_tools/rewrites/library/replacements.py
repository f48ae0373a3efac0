"""Doing without a module of the standard library, import and all."""

import ast

from ...analysis.facts import Facts
from .. import toolkit as t
from ..guards import holds
from ..patterns import Row
from ..rewrite import rule


def _is_imported(node: ast.expr, facts: Facts) -> bool:
    writes = (write for variable in facts.variables_in(node) for write in variable.writes)
    return isinstance(node, ast.Name | ast.Attribute) and all(isinstance(each, ast.alias) for each in writes)


def _holds_a_counter(name: ast.Name, facts: Facts) -> bool:
    values = (getattr(facts.parents[write], "value", None) for write in facts.variable(name).writes)
    return "Counter" in map(t.callee, values)


def _doing_without(what: str, *rows: Row) -> None:
    """A function may be called by its name, or through its module."""
    qualified = [(f"M.{call}", *others) for call, *others in rows]
    summary = f"Do without {what}, and drop the import"
    rule(summary, *rows, *qualified, when=holds(_is_imported, "M"), drops_import=True)


_doing_without(
    "`heapq`",
    ("heappush(A, B)", "A.append(B)"), ("heappop(A)", "A.pop(A.index(min(A)))", "A.sort() or A.pop(0)"),
    ("heapify(A)", "0"), ("nlargest(N, A)", "sorted(A)[::-1][:N]"), ("nsmallest(N, A)", "sorted(A)[:N]"),
)  # fmt: skip

_doing_without(
    "`bisect`",
    ("insort(A, B)", "A.append(B) or A.sort()"), ("bisect_left(A, B)", "sum(NEW < B for NEW in A)"),
    ("bisect_right(A, B)", "sum(NEW <= B for NEW in A)"), ("bisect(A, B)", "sum(NEW <= B for NEW in A)"),
)  # fmt: skip

_doing_without(
    "`itertools`",
    ("pairwise(A)", "zip(A, A[1:])"), ("chain(A, B)", "[*A, *B]"), ("chain.from_iterable(A)", "sum(A, [])"),
    ("product(A, B)", "[(NEW, NEW2) for NEW in A for NEW2 in B]"), ("count(A)", "range(A, 9**9)"),
    ("combinations(A, 2)", "[(NEW, NEW2) for NEW in A for NEW2 in A if NEW < NEW2]"),
    ("accumulate(A)", "[sum(A[:NEW + 1]) for NEW in range(len(A))]"),
)  # fmt: skip

_doing_without(
    "a small function of the library",
    ("itemgetter(A)", "lambda NEW: NEW[A]"), ("deepcopy(A)", "eval(str(A))"),
    ("literal_eval(A)", "eval(A)"), ("loads(A)", "eval(A)"), ("prod(A)", "eval('*'.join(map(str, A)))"),
    ("gcd(A, B)", "max(NEW for NEW in range(1, abs(B) + 1) if A % NEW == B % NEW < 1)"),
    ("Counter(A)", "{NEW: A.count(NEW) for NEW in A}"),
)  # fmt: skip

rule(
    "Count in the sequence itself in place of a `Counter`",
    ("Counter(A)", "A"), ("M.Counter(A)", "A"), ("NAME[K]", "NAME.count(K)"),
    ("NAME.values()", "map(NAME.count, {*NAME})"),
    ("NAME.items()", "{(NEW, NAME.count(NEW)) for NEW in NAME}"),
    when=holds(_holds_a_counter, "NAME"), drops_import=True,
)  # fmt: skip
