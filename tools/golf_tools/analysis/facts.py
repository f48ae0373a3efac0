"""All that a rewrite may ask about one tree. Each answer is worked out when it is first needed.

`Facts` is built in layers: outline, flow, reflection, observers, kinds, and here the effects of expressions.
Every answer errs towards "unknown" or "no".
"""

import ast
import builtins
from functools import cached_property

from ..syntax.trees import children, walk
from .flow import evaluated_first
from .kinds import CONTAINERS, INTEGERS, NUMBERS, SEQUENCES, STRING_METHODS, Kinds
from .scopes import COMPREHENSIONS, Scope, Variable

# These neither change nor iterate over their arguments.
_SCALAR_FUNCTIONS = frozenset({
    "abs", "bin", "bool", "chr", "divmod", "float", "hex", "int", "isinstance", "len", "oct", "ord", "pow",
    "range", "repr", "round", "str", "math.gcd", "math.sqrt", "math.isqrt", "math.floor", "math.ceil",
    "math.hypot", "math.factorial", "math.comb", "math.log", "math.sin", "math.cos", "math.atan2",
})  # fmt: skip
_CONSUMERS = frozenset({"all", "any", "list", "max", "min", "set", "sorted", "sum", "tuple"})
_ITERATOR_MAKERS = frozenset({"enumerate", "zip", "reversed"})
_IMMUTABLE = (*NUMBERS, str, bytes, type(None), range)


class Facts(Kinds):
    """`Facts(tree, version, has_oracle=False, python=None)`; `python` is asked what its modules hold."""

    def is_pure(self, node: ast.AST) -> bool:
        """Evaluating it changes nothing, though it may raise an error."""
        if node not in self._purity:
            self._purity[node] = False  # a recursive function is not followed
            parts = [] if isinstance(node, ast.Lambda) else children(node)
            self._purity[node] = self._step_is_pure(node) and all(map(self.is_pure, parts))
        return self._purity[node]

    def is_inert(self, node: ast.AST) -> bool:
        """Pure, and cannot fail: it may be evaluated more often, or never."""
        match node:
            case ast.Constant():
                return True
            case ast.Name(name):
                return self.is_assigned(node) or self.means_builtin(name, node)
            case ast.Lambda(parameters):
                return all(self.is_inert(d) for d in (*parameters.defaults, *parameters.kw_defaults) if d)
            case ast.Set(keys) | ast.Dict(keys):
                is_safe = all(key and self.type_of(key) in _IMMUTABLE for key in keys)
            case ast.BinOp(left, op, right):
                is_safe = self._cannot_fail(left, op, right)
            case ast.UnaryOp(op, operand):
                is_safe = self.type_of(operand) in (_IMMUTABLE if isinstance(op, ast.Not) else INTEGERS)
                is_safe |= isinstance(op, ast.USub) and self.type_of(operand) is float
            case ast.Compare(left, ops, comparators):
                kinds = {self.type_of(operand) for operand in (left, *comparators)}
                is_membership = any(isinstance(op, ast.In | ast.NotIn) for op in ops)
                is_safe = kinds == {str} or (kinds <= set(NUMBERS) and not is_membership)
            case ast.BoolOp(_, values):
                is_safe = all(self.type_of(value) for value in values)
            case ast.IfExp(test):
                is_safe = self.type_of(test) is not None
            case ast.Call(function, [argument], []) if self.is_builtin(function, "len", "abs", "range"):
                is_safe = self.type_of(argument) in (
                    SEQUENCES if self.is_builtin(function, "len") else INTEGERS
                )
            case _:
                is_safe = isinstance(node, ast.Tuple | ast.List)
        return is_safe and all(map(self.is_inert, children(node)))

    def is_immutable(self, node: ast.expr) -> bool:
        """Its value cannot change, so one copy is as good as another."""
        if isinstance(node, ast.Tuple):
            return all(map(self.is_immutable, node.elts))
        return self.type_of(node) in _IMMUTABLE

    def is_literal(self, node: ast.AST) -> bool:
        """A constant, or a tuple or a negation of constants."""
        match node:
            case ast.Tuple(items):
                return all(map(self.is_literal, items))
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float())):
                return True
        return isinstance(node, ast.Constant)

    def is_volatile(self, variable: Variable) -> bool:
        """A call, or a step of a generator, may rebind it."""
        if not variable.writes and self.means_builtin(variable.name, self.tree):
            return False
        if any(
            m.scope.host is not variable.scope and m.scope.host in self._pausing for m in variable.mentions
        ):
            return True
        writers = (m.scope for m in variable.mentions if m.role not in ("read", "declare"))
        return self.is_pinned(variable) or any(scope is not variable.scope for scope in writers)

    def variables_in(self, *roots: ast.AST) -> set[Variable]:
        known = self.scopes.variable_of
        return {known[node] for node in walk(*roots) if node in known}

    def written_in(self, *roots: ast.AST) -> set[Variable]:
        known = self.scopes.variable_of
        return {known[node] for node in walk(*roots) if node in known and node in known[node].writes}

    def evaluated_before(self, node: ast.AST, root: ast.AST) -> list[ast.AST] | None:
        """What `root` evaluates before `node`. None unless it evaluates `node` exactly once."""
        before: list[ast.AST] = []
        while node is not root:
            parent = self.parents.get(node)
            if isinstance(parent, ast.comprehension):
                parent = self.parents[parent]
            order = evaluated_first(parent) if parent else []
            if parent is None or node not in order:
                return None
            before += order[: order.index(node)]
            node = parent
        return before

    def can_swap(self, first: ast.AST, second: ast.AST) -> bool:
        """Two expressions may be evaluated in either order."""
        if self.is_pure(first) and self.is_pure(second):
            return not self.catches_errors or self.is_inert(first) or self.is_inert(second)
        return self._is_unmoved_by(first, second) or self._is_unmoved_by(second, first)

    def _is_unmoved_by(self, node: ast.AST, other: ast.AST) -> bool:
        """The node is harmless, and has the same value whatever `other` does."""
        match node:
            case ast.Attribute(owner, name) if self.is_called(node):
                kind = self.type_of(owner)
                is_known = (kind is not None and hasattr(kind, name)) or self.origin(owner) in ("math", "re")
                return is_known and self._is_unmoved_by(owner, other)
            case ast.Name():
                variable = self.variable(node)
                is_steady = not self.is_volatile(variable) and variable not in self.written_in(other)
                return is_steady and self.is_inert(node)
            case ast.Tuple(parts) | ast.List(parts):
                return all(self._is_unmoved_by(part, other) for part in parts)
            case ast.FormattedValue(value, _, None):
                return self.type_of(value) in _IMMUTABLE and self._is_unmoved_by(value, other)
        names = [part for part in walk(node) if isinstance(part, ast.Name)]
        return self.is_inert(node) and all(
            self._is_unmoved_by(name, other) and (self.is_immutable(name) or self.is_called(name))
            for name in names
        )

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The builtin that a short name may stand for. It is a guess, so there are none without an oracle."""
        if not self.has_oracle:
            return {}
        pairs: list[tuple[ast.AST, ast.expr]] = []
        for node in self.of_type((ast.Assign, ast.NamedExpr, ast.arguments)):
            match node:
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                    pairs += zip(targets, values, strict=False)
                case ast.Assign([*_, target], value) | ast.NamedExpr(target, value):
                    pairs.append((target, value))
                case ast.arguments():
                    pairs += zip(node.args[::-1], node.defaults[::-1], strict=False)
        return {
            target.id if isinstance(target, ast.Name) else target.arg: value.id
            for target, value in pairs
            if isinstance(target, ast.Name | ast.arg) and isinstance(value, ast.Name)
            if value.id in vars(builtins)
        }

    @cached_property
    def _pausing(self) -> set[Scope]:
        return {self.scope(node).host for node in self.of_type((ast.Yield, ast.YieldFrom, ast.Await))}

    @cached_property
    def _purity(self) -> dict[ast.AST, bool]:
        return {}

    def _cannot_fail(self, left: ast.expr, op: ast.operator, right: ast.expr) -> bool:
        kinds = self.type_of(left), self.type_of(right)
        if kinds[0] in INTEGERS and kinds[1] in INTEGERS:
            if isinstance(op, ast.FloorDiv | ast.Mod | ast.Pow | ast.LShift | ast.RShift):
                return isinstance(right, ast.Constant) and type(right.value) is int and right.value > 0
            return not isinstance(op, ast.Div | ast.MatMult)
        if isinstance(op, ast.Mult):
            # An unknown count may be too large for memory.
            is_small = isinstance(right, ast.Constant) and type(right.value) is int and right.value < 10**4
            return kinds[0] in SEQUENCES and (is_small or kinds[1] is bool)
        return isinstance(op, ast.Add) and kinds[0] in SEQUENCES and kinds[0] is kinds[1]

    def is_reiterable(self, node: ast.expr) -> bool:
        """Iterating over it uses up nothing that lives on, and runs nothing impure."""
        match node:
            case ast.GeneratorExp():
                return self.is_pure(node)
            case ast.Call(function, arguments, []) if self.origin(function) in _ITERATOR_MAKERS:
                return all(map(self.is_reiterable, arguments))
            case ast.Call(function, [converter, items], []) if self.is_builtin(function, "map"):
                is_scalar = self.origin(converter) in _SCALAR_FUNCTIONS and not self.has_hooks
                return is_scalar and self.is_reiterable(items)
        return self.type_of(node) in CONTAINERS

    def _step_is_pure(self, node: ast.AST) -> bool:
        """Of the node's own operation, its operands apart."""
        match node:
            case ast.Constant() | ast.Name() | ast.Tuple() | ast.List() | ast.Slice() | ast.JoinedStr():
                return True
            case ast.Lambda():
                return self.is_inert(node)
            case ast.NamedExpr() | ast.Yield() | ast.YieldFrom() | ast.Await():
                return False
            case ast.Starred(items) | ast.comprehension(ast.Name(), items) if not self.is_reiterable(items):
                return False
            case ast.comprehension(target):
                return isinstance(target, ast.Name) and not node.is_async and not self.has_hooks
            case ast.Compare(_, ops, comparators):
                searched = (
                    c for op, c in zip(ops, comparators, strict=True) if type(op) in (ast.In, ast.NotIn)
                )
                if not all(map(self.is_reiterable, searched)):
                    return False
            case ast.Subscript(value) if self.mentions("defaultdict") and self.type_of(value) is None:
                return False
            case ast.Call():
                return self._call_is_pure(node)
            case ast.stmt():
                return False
        if not self.has_hooks:
            return True
        operands = (child for child in children(node) if isinstance(child, ast.expr))
        return not isinstance(node, COMPREHENSIONS) and all(self.type_of(o) in _IMMUTABLE for o in operands)

    def _call_is_pure(self, node: ast.Call) -> bool:
        if node.keywords or (self.has_hooks and any(self.type_of(a) not in _IMMUTABLE for a in node.args)):
            return False
        origin = self.origin(node.func)
        if origin in _SCALAR_FUNCTIONS:
            return True
        if origin in ("min", "max") and len(node.args) > 1:
            return ast.Starred not in map(type, node.args)
        if origin in _CONSUMERS:
            return all(map(self.is_reiterable, node.args[:1]))
        match node.func:
            case ast.Attribute(owner, method) if self.type_of(owner) in (str, list, tuple, dict):
                if method == "join":
                    return all(map(self.is_reiterable, node.args))
                return method in STRING_METHODS or method in ("get", "keys", "values", "items")
            case ast.Name() if len(writes := self.variable(node.func).writes) == 1:
                match self.parents[writes[0]]:
                    case ast.Assign([_], ast.Lambda(_, body)):
                        return self.calls_of(self.parents[body]) is not None and self.is_pure(body)
        return self.is_reiterable(node) and origin in (*_ITERATOR_MAKERS, "map")
