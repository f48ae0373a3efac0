"""The fifth layer of facts: the exact builtin type of a value, where every path agrees on it."""

import ast
from collections.abc import Iterable
from functools import cached_property
from typing import NoReturn, cast

from .flow import always_jumps
from .observers import Observers
from .scopes import Variable

Kind = type | None
NUMBERS = (int, bool, float)
INTEGERS = (int, bool)
SEQUENCES = (str, list, tuple, bytes)
CONTAINERS = (*SEQUENCES, set, frozenset, dict, range)
_PENDING = cast(type, NoReturn)
"""No value has been seen yet."""

Known = dict[object, Kind]
"""By variable; by `("item", variable)` for what a list holds; by function for what it returns."""

_LIST_READERS = ("len", "sum", "min", "max", "sorted", "enumerate", "reversed", "print", "set", "any", "all")
_DISPLAYS: dict[type, type] = {
    ast.List: list, ast.ListComp: list, ast.Tuple: tuple, ast.Set: set, ast.SetComp: set, ast.Dict: dict,
    ast.DictComp: dict, ast.JoinedStr: str,
}  # fmt: skip
_RESULTS: dict[str | None, type] = {
    **dict.fromkeys(("int", "len", "ord", "math.gcd", "math.isqrt", "math.factorial", "math.comb"), int),
    **dict.fromkeys(("str", "input", "chr", "bin", "hex", "oct", "repr", "sys.stdin.read"), str),
    **dict.fromkeys(("bool", "any", "all", "isinstance"), bool),
    **dict.fromkeys(("float", "math.sqrt", "math.hypot"), float),
    "list": list, "sorted": list, "tuple": tuple, "set": set, "dict": dict, "range": range,
    "frozenset": frozenset, "sys.stdin.readline": str,
}  # fmt: skip
STRING_METHODS: dict[str, type] = {
    **dict.fromkeys(("strip", "lstrip", "rstrip", "lower", "upper", "title", "capitalize", "swapcase"), str),
    **dict.fromkeys(("replace", "join", "format", "center", "ljust", "rjust", "zfill"), str),
    **dict.fromkeys(("split", "rsplit", "splitlines"), list),
    **dict.fromkeys(("count", "find", "rfind", "index"), int),
    **dict.fromkeys(("startswith", "endswith", "isdigit", "isalpha", "isupper", "islower", "isspace"), bool),
}


def _agreed(kinds: Iterable[Kind]) -> Kind:
    seen = set(kinds) - {_PENDING}
    return _PENDING if not seen else seen.pop() if len(seen) == 1 else None


def _arithmetic(left: Kind, op: ast.operator, right: Kind, right_node: ast.expr) -> Kind:
    if _PENDING in (left, right):
        return _PENDING
    if left in NUMBERS and right in NUMBERS:
        widest = float if float in (left, right) else int
        if isinstance(op, ast.Pow):
            return (
                widest if isinstance(right_node, ast.Constant) and right is int and right_node.value else None
            )
        if isinstance(op, ast.BitAnd | ast.BitOr | ast.BitXor) and left is right is bool:
            return bool
        return float if isinstance(op, ast.Div) else widest
    if left in SEQUENCES and (right in INTEGERS if isinstance(op, ast.Mult) else right is left):
        return left
    return right if left in INTEGERS and right in SEQUENCES and isinstance(op, ast.Mult) else None


class Kinds(Observers):
    def type_of(self, node: ast.expr) -> Kind:
        kind = self._infer(node, self._variable_kinds)
        return None if kind is _PENDING else kind

    def item_type_of(self, node: ast.expr) -> Kind:
        """The type of all that iterating over the node yields."""
        kind = self._infer_item(node, self._variable_kinds)
        return None if kind is _PENDING else kind

    @cached_property
    def _variable_kinds(self) -> Known:
        known: Known = {
            variable: _PENDING
            for variable in self.variables
            if variable.writes and not self.is_pinned(variable) and not self.may_be_builtin(variable)
        }
        known |= {("item", variable): _PENDING for variable in known}
        known |= dict.fromkeys(self._results, _PENDING)
        is_settled = False
        while not is_settled:
            is_settled = True
            for key, before in known.items():
                if before is not None:
                    known[key] = _agreed([before, *self._sources(key, known)])
                    is_settled &= known[key] is before
        return known

    @cached_property
    def _results(self) -> dict[ast.AST, list[ast.expr | None]]:
        """What each function may return, for those that are only called and never run off their end."""
        functions = (f for f in self.of_type(ast.FunctionDef) if always_jumps(f.body) and self.calls_of(f))
        results: dict[ast.AST, list[ast.expr | None]] = {function: [] for function in functions}
        for node in self.of_type((ast.Return, ast.Yield, ast.YieldFrom)):
            result = node.value if isinstance(node, ast.Return) else None
            results.get(self.scope(node).node, []).append(result)
        return results

    def _sources(self, key: object, known: Known) -> Iterable[Kind]:
        match key:
            case Variable(writes=writes):
                return (self._written(write, known) for write in writes)
            case (_, Variable() as variable):
                return (self._put_into(mention.node, known) for mention in variable.mentions)
        assert isinstance(key, ast.AST)
        return (self._infer(result, known) if result else None for result in self._results[key])

    def _put_into(self, name: ast.AST, known: Known) -> Kind:
        """What one mention of a list may add to it. None if the list may get a second name."""
        parent = self.parents[name]
        match parent, self.parents.get(parent):
            case ast.Assign([target], value), _ if target is name:
                return self._infer_item(value, known) if self._is_fresh_list(value) else None
            case ast.AugAssign(target, ast.Add(), ast.Tuple() | ast.List() as value), _ if target is name:
                return self._infer_item(value, known)
            case ast.Attribute(attr="append"), ast.Call(function, [item]) if function is parent:
                return self._infer(item, known)
            case ast.Attribute(attr="sort" | "reverse" | "pop" | "count" | "index"), _ if self.is_called(
                parent
            ):
                return _PENDING
            case ast.Subscript(_, _, ast.Load()) | ast.Starred(_, ast.Load()), _:
                return _PENDING
            case ast.Subscript(_, index), ast.Assign([target], value) if target is parent:
                is_one_item = self._infer(index, known) in (int, _PENDING)
                return self._infer(value, known) if is_one_item else None
            case ast.For(iter=items) | ast.comprehension(iter=items), _ if items is name:
                return _PENDING
            case ast.Call(function), _ if self.is_builtin(function, *_LIST_READERS):
                return _PENDING if len(parent.args) == 1 and not parent.keywords else None
        return _PENDING if self.is_test(name) and not isinstance(parent, ast.BoolOp | ast.IfExp) else None

    def _is_fresh_list(self, node: ast.expr) -> bool:
        match node:
            case ast.BinOp(ast.List(), ast.Mult()) | ast.List() | ast.ListComp():
                return True
            case ast.Call(ast.Attribute(attr="split" | "splitlines")):
                return True
        return isinstance(node, ast.Call) and self.is_builtin(node.func, "list", "sorted")

    def _written(self, target: ast.AST, known: Known) -> Kind:
        match parent := self.parents[target]:
            case ast.arguments():
                return self._passed(target, parent, known)
            case _ if not isinstance(target, ast.Name):
                return None
            case ast.Assign(_, value) | ast.NamedExpr(_, value) | ast.AnnAssign(value=ast.expr() as value):
                return self._infer(value, known)
            case ast.AugAssign(name, op, value):
                before = self._infer(name, known)
                extends = before is list and isinstance(op, ast.Add) and isinstance(value, ast.Tuple)
                return list if extends else _arithmetic(before, op, self._infer(value, known), value)
            case ast.For(_, items) | ast.comprehension(_, items):
                return self._infer_item(items, known)
            case ast.Starred():
                return list
            case ast.Tuple(targets) | ast.List(targets):
                match self.parents[parent]:
                    case ast.Assign(_, ast.Tuple(values)):
                        if len(values) == len(targets) and ast.Starred not in map(type, values + targets):
                            return self._infer(values[targets.index(target)], known)
                    case ast.Assign(_, value):
                        return self._infer_item(value, known)
                    case ast.For(_, ast.Call(f, [items])) | ast.comprehension(_, ast.Call(f, [items])):
                        if self.is_builtin(f, "enumerate") and len(targets) == 2:
                            return int if target is targets[0] else self._infer_item(items, known)
        return None

    def calls_of(self, function: ast.AST) -> list[ast.Call] | None:
        """Every call of a def or a named lambda, if nothing else is done with it."""
        binder = function
        match function, self.parents[function]:
            case ast.Lambda(), ast.Assign([ast.Name() as name]):
                binder = name
            case ast.FunctionDef(decorator_list=[]), _:
                pass
            case _:
                return None
        variable = self.variable(binder)
        if self.may_be_builtin(variable):
            return None
        if (
            self.is_pinned(variable)
            or len(variable.writes) > 1
            or not all(map(self.is_called, variable.reads))
        ):
            return None
        return [cast(ast.Call, self.parents[read]) for read in variable.reads]

    def _passed(self, parameter: ast.AST, parameters: ast.arguments, known: Known) -> Kind:
        calls = self.calls_of(self.parents[parameters])
        if not calls or parameters.posonlyargs or parameter not in parameters.args:
            return None
        index = parameters.args.index(parameter)
        if any(len(call.args) <= index or ast.Starred in map(type, call.args) for call in calls):
            return None
        return _agreed(self._infer(call.args[index], known) for call in calls)

    def _infer_item(self, node: ast.expr, known: Known) -> Kind:
        """Of a list that may have two names, nothing is known."""
        match node:
            case ast.Call(function, [converter, *_]) if self.is_builtin(function, "map"):
                kind = _RESULTS.get(self.origin(converter))
                return None if kind is str and self.has_hooks else kind
            case ast.Call(function, [items]) if self.is_builtin(function, "sorted", "list", "reversed"):
                return self._infer_item(items, known)
            case ast.Call(ast.Attribute(text, "split" | "splitlines")):
                kind = self._infer(text, known)
                return kind if kind in (str, _PENDING) else None
            case ast.Call(function, [_]) if self.is_builtin(function, "open") and not node.keywords:
                return str
            case ast.List([ast.Starred(items)]):
                return self._infer_item(items, known)
            case ast.List(elements) | ast.Tuple(elements):
                return _agreed(self._infer(item, known) for item in elements)
            case ast.BinOp(ast.List() as items, ast.Mult(), count) if self._infer(count, known) in (
                int,
                _PENDING,
            ):
                return self._infer_item(items, known)
            case ast.Name() if known.get(self.variable(node)) is list:
                return known["item", self.variable(node)]
            case ast.ListComp(item) | ast.GeneratorExp(item):
                return self._infer(item, known)
            case ast.Attribute() | ast.Name() if self.origin(node) == "sys.stdin":
                return None if self.is_open else str
        return {str: str, range: int, bytes: int, _PENDING: _PENDING}.get(self._infer(node, known) or object)

    def _infer(self, node: ast.expr, known: Known) -> Kind:
        match node:
            case ast.Constant(constant):
                return type(constant)
            case ast.Name():
                return known.get(self.variable(node))
            case ast.BinOp(ast.Constant(str()), ast.Mod()) if not self.has_hooks:
                return str
            case ast.BinOp(left, op, right):
                return _arithmetic(self._infer(left, known), op, self._infer(right, known), right)
            case ast.UnaryOp(ast.Not()):
                return bool
            case ast.UnaryOp(_, operand):
                kind = self._infer(operand, known)
                return int if kind is bool else kind if kind in (int, float, _PENDING) else None
            case ast.Compare(left, ops, comparators):
                if all(isinstance(op, ast.In | ast.NotIn | ast.Is | ast.IsNot) for op in ops):
                    return bool
                kinds = [self._infer(operand, known) for operand in (left, *comparators)]
                return None if None in kinds else bool
            case ast.BoolOp(_, values):
                return _agreed(self._infer(value, known) for value in values)
            case ast.IfExp(_, body, orelse):
                return _agreed([self._infer(body, known), self._infer(orelse, known)])
            case ast.NamedExpr(_, value):
                return self._infer(value, known)
            case ast.Subscript(value, index):
                kind = self._infer(value, known)
                if kind is list and isinstance(value, ast.Name) and not isinstance(index, ast.Slice):
                    is_one_item = self._infer(index, known) in (int, bool, _PENDING)
                    return self._infer_item(value, known) if is_one_item else None
                keeps_kind = kind in (str, _PENDING) or (kind in SEQUENCES and isinstance(index, ast.Slice))
                return kind if keeps_kind else None
            case ast.Call():
                return self._infer_call(node, known)
        return _DISPLAYS.get(type(node))

    def _infer_call(self, node: ast.Call, known: Known) -> Kind:
        origin = self.origin(node.func)
        if origin and origin in _RESULTS:
            is_hooked = origin in ("str", "repr") and self.has_hooks  # `__str__` may return a subclass
            return None if is_hooked or ("stdin" in origin and self.is_open) else _RESULTS[origin]
        match node:
            case ast.Call(_, [_, _, *_], []) if origin in ("min", "max"):
                return _agreed(self._infer(argument, known) for argument in node.args)
            case ast.Call(_, [argument], []) if origin in ("abs", "sum"):
                kind = self._infer(argument, known) if origin == "abs" else self._infer_item(argument, known)
                return int if kind in INTEGERS else _PENDING if kind is _PENDING else None
            case ast.Call(ast.Name() as function) if len(writes := self.variable(function).writes) == 1:
                return known.get(writes[0])
            case ast.Call(ast.Attribute(owner, method)) if method in STRING_METHODS:
                kind = self._infer(owner, known)
                return (
                    STRING_METHODS[method] if kind in (str, list) else _PENDING if kind is _PENDING else None
                )
        return None
