"""Safe rewrites that swap one idiom for a shorter one, mostly where the types are known."""

import ast
from typing import Any

from ...analysis.facts import Facts
from ...analysis.kinds import CONTAINERS, NUMBERS
from ...syntax.trees import changed, load, same
from ..catalogue import Guard, Proposals, rewrite, templates
from .sequences import is_only_iterated


def _typed(**kinds: tuple[type, ...]) -> Guard:
    return lambda found, facts: facts.bold or all(facts.type_of(found[k]) in kinds[k] for k in kinds)


def _in_test(guard: Guard) -> Guard:
    return lambda found, facts: facts.is_test(found["node"]) and guard(found, facts)


def _plain(found: dict[str, Any], facts: Facts) -> bool:
    return facts.bold or not facts.has_hooks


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
templates("infinity", [("float('inf')", "1e999"), ("float('-inf')", "-1e999")], safe=True)
templates("reverse_by_slice", [("''.join(reversed(A))", "A[::-1]")], safe=True, when=_typed(A=(str,)))
templates(
    "iterate_by_slice",
    [("reversed(A)", "A[::-1]")],
    safe=True,
    when=lambda found, facts: (
        is_only_iterated(found["node"], facts) and _typed(A=(str, tuple, range))(found, facts)
    ),
)
templates(
    "iterate_over_keys",
    [("A.keys()", "A")],
    safe=True,
    when=lambda found, facts: is_only_iterated(found["node"], facts) and _typed(A=(dict,))(found, facts),
)
templates("search_keys", [("B in A.keys()", "B in A")], safe=True, when=_typed(A=(dict,)))
templates(
    "count_by_sum", [("sum(1 for A in B if C)", "sum(C for A in B)")], safe=True, when=_typed(C=(bool,))
)


@rewrite(on=ast.BoolOp, safe=True)
def equalities_to_membership(node: ast.BoolOp, facts: Facts) -> Proposals:
    """Test for one of several constants with `in`."""
    kind, search = (ast.Eq, ast.In()) if isinstance(node.op, ast.Or) else (ast.NotEq, ast.NotIn())
    subjects, constants = [], []
    for value in node.values:
        match value:
            case ast.Compare(subject, [op], [constant]) if isinstance(op, kind) and facts.is_literal(
                constant
            ):
                subjects.append(subject)
                constants.append(constant)
            case _:
                return
    is_plain = not facts.has_hooks and not facts.mentions("numpy") and facts.is_pure(subjects[0])
    if is_plain and all(same(subject, subjects[0]) for subject in subjects):
        yield ast.Compare(subjects[0], [search], [ast.Tuple(constants, ast.Load())])


@rewrite(on=ast.Call, safe=True)
def shorten_cache(node: ast.Call, facts: Facts) -> Proposals:
    """Ask for an unbounded cache more briefly."""
    if facts.origin(node.func) != "functools.lru_cache":
        return
    match node:
        case ast.Call(_, [], [ast.keyword("maxsize", limit)]):
            yield changed(node, args=[limit], keywords=[])
        case ast.Call(ast.Attribute() as member, [ast.Constant(None)], []) if facts.version >= (3, 9):
            yield changed(member, attr="cache")
        case ast.Call(ast.Name(), [ast.Constant(None)], []) if facts.version >= (3, 9):
            if (facts.starred or {}).get("cache") == "functools" and not facts.lookup("cache", node).writes:
                yield load("cache")
