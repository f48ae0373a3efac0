"""A program's twin: the same program, made to behave as the site's Python would where this one differs.

A program must pass both as it is and as its twin, so it can rely on no such difference.
"""

import ast
from typing import NamedTuple

from ..problem.venues import Venue
from ..running.interpreters import Interpreter
from ..running.syntax import parse_quietly

# The site's own order cannot be had, but a program that passes in two orders needs neither.
_REVERSED_SET = """
class set(set):
    def __iter__(self, forwards=set.__iter__):
        return reversed([*forwards(self)])
    def __repr__(self):
        return "{%s}" % ", ".join(map(repr, self)) if self else "set()"
    def pop(self):
        self.remove(first := next(iter(self)))
        return first
for _golf_name in "__and__ __or__ __xor__ __sub__ __rand__ __ror__ __rxor__ __rsub__ union intersection \\
        difference symmetric_difference copy".split():
    setattr(set, _golf_name, lambda *operands, plain=getattr(set, _golf_name):
        (lambda made: made if made is NotImplemented else _golf_set(made))(plain(*operands)))
_golf_set = set
"""
_REVERSED_DICT = """
class dict(dict):
    def __iter__(self, forwards=dict.__iter__):
        return reversed([*forwards(self)])
    def keys(self):
        return {key: 0 for key in self}.keys()
    def values(self):
        return [self[key] for key in self]
    def items(self):
        return {key: self[key] for key in self}.items()
_golf_dict = dict
"""
_NO_C_DOCSTRINGS = """
def _golf_doc(owner, kind=type, attribute=getattr):
    is_class = kind(owner) is kind
    is_python = attribute(owner, "__code__", 0) or attribute(owner, "__file__", "").endswith(".py") or (
        (owner if is_class else kind(owner)).__flags__ & 768 == 512)
    return owner.__doc__ if is_python else ""
"""


class Twin(NamedTuple):
    source: bytes
    differences: str
    """What a program that fails only as its twin relies on."""


def _call(name: str, argument: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), [argument], [])


class _Twinning(ast.NodeTransformer):
    def __init__(self, python: Interpreter, site: Venue) -> None:
        self._python, self._site = python, site
        self.preludes: dict[str, str] = {}
        """By the difference that each makes."""
        self._has_other_dicts = bool(python.stands_in_for) and python.language < (3, 6)
        self._has_other_sets = python.stands_in_for_pypy or self._has_other_dicts
        self._has_lazy_annotations = python.language >= (3, 14) > python.version[:2]

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Set() | ast.SetComp() | ast.Name("set") if self._has_other_sets:
                self.preludes["the order of a set"] = _REVERSED_SET
                return node if isinstance(node, ast.Name) else _call("_golf_set", _listed(node))
            case ast.Dict() | ast.DictComp() | ast.Name("dict") if self._has_other_dicts:
                self.preludes["the order of a dict"] = _REVERSED_DICT
                return node if isinstance(node, ast.Name) else _call("_golf_dict", node)
            case ast.Attribute(owner, "__doc__", ast.Load()) if not self._site.has_c_docstrings:
                self.preludes["a docstring of the built-in library"] = _NO_C_DOCSTRINGS
                return _call("_golf_doc", owner)
        for field in ("annotation", "returns"):
            if self._has_lazy_annotations and getattr(node, field, None):
                self.preludes["an annotation being evaluated"] = ""
                setattr(node, field, ast.Constant(0))
        return node


def _listed(node: ast.Set | ast.SetComp) -> ast.expr:
    return (
        ast.List(node.elts, ast.Load())
        if isinstance(node, ast.Set)
        else ast.ListComp(node.elt, node.generators)
    )


def twin_of(source: bytes, python: Interpreter, site: Venue) -> Twin | None:
    """None where no known difference touches the program."""
    if python.foreign or (site.has_c_docstrings and not python.absentee):
        return None
    twinning = _Twinning(python, site)
    try:
        text = ast.unparse(ast.fix_missing_locations(twinning.visit(parse_quietly(source))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    # The program is compiled apart, so that it may begin with what only a file may.
    whole = "".join(twinning.preludes.values()) + f"\nexec({text!a})"
    return Twin(whole.encode(), " or on ".join(twinning.preludes)) if twinning.preludes else None
