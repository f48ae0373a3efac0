"""The second layer of facts: what surely runs before what."""

import ast
import itertools
from collections.abc import Callable, Collection
from functools import cached_property

from ..syntax.trees import children, walk
from .outline import BUILTINS, Outline
from .scopes import COMPREHENSIONS, Variable

JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
LOOPS = (ast.For, ast.AsyncFor, ast.While)


def always_jumps(block: list[ast.stmt]) -> bool:
    """Control never runs off the end of the block."""
    match block[-1:]:
        case [ast.If(_, body, orelse)]:
            return always_jumps(body) and always_jumps(orelse)
    return bool(block) and isinstance(block[-1], JUMPS)


def evaluated_first(node: ast.AST) -> list[ast.AST]:
    """The children that are evaluated exactly once and before any other, in their order."""
    match node:
        case ast.Assign(targets, value):
            return [value, targets[0]] if isinstance(targets[0], ast.Subscript | ast.Attribute) else [value]
        case (
            ast.If(first)
            | ast.IfExp(first)
            | ast.For(iter=first)
            | ast.Match(first)
            | ast.NamedExpr(_, first)
        ):
            return [first]
        case ast.BoolOp(_, values):
            return [values[0]]
        case ast.Compare(left, _, comparators):
            return [left, comparators[0]]
        case ast.With(items):
            return [items[0]]
        case ast.withitem(manager):
            return [manager]
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return [] if None in keys else [part for pair in pairs for part in pair if part]
        case ast.Call(function, arguments, keywords):
            # A lone starred argument is unpacked only after the keywords are evaluated.
            is_late = keywords and any(isinstance(argument, ast.Starred) for argument in arguments)
            return [function, *arguments] if is_late else children(node)
    if isinstance(node, COMPREHENSIONS):
        return [node.generators[0].iter]
    return children(node) if isinstance(node, _STRICT) else []


_STRICT = (
    ast.Expr, ast.Return, ast.AugAssign, ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Subscript, ast.Slice,
    ast.Tuple, ast.List, ast.Set, ast.Starred, ast.keyword, ast.JoinedStr, ast.FormattedValue, ast.Yield,
    ast.YieldFrom, ast.Raise,
)  # fmt: skip


class Flow(Outline):
    @cached_property
    def _assigned(self) -> dict[ast.AST, bool]:
        return {}

    def is_assigned(self, read: ast.Name) -> bool:
        """Whenever this name is read, the program has given it a value."""
        if read not in self._assigned:
            variable = self.variable(read)
            self._assigned[read] = not self.is_deleted(variable) and self.comes_after(read, variable.writes)
        return self._assigned[read]

    def runs_once(self, node: ast.AST) -> bool:
        """At most once in each run of its scope."""
        scope = self.scope(node)
        for child, parent in itertools.pairwise((node, *self.ancestors(node))):
            if parent is scope.node:
                break
            if isinstance(parent, LOOPS) and child is not getattr(parent, "iter", None):
                return False
        return not scope.is_comprehension

    def is_deleted(self, variable: Variable) -> bool:
        """A handler deletes its name too."""
        return any(m.role == "delete" or isinstance(m.node, ast.ExceptHandler) for m in variable.mentions)

    def comes_after(self, node: ast.AST, writes: Collection[ast.AST]) -> bool:
        """One of the writes, all of one variable, has surely happened when the node is evaluated."""
        if any(isinstance(write, ast.arg) for write in writes):
            return True
        holders = {ancestor for write in writes for ancestor in (write, *self.ancestors(write))}

        def binds(part: ast.AST | None) -> bool:
            if part not in holders:
                return False
            match part:
                case ast.Name() if isinstance(self.parents[part], ast.AugAssign):
                    return False
                case _ if part in writes:
                    return True
                case ast.If(test, body, orelse):
                    return binds(test) or all(always_jumps(b) or any(map(binds, b)) for b in (body, orelse))
                case ast.Assign() | ast.Import() | ast.ImportFrom() | ast.NamedExpr():
                    return any(map(binds, children(part)))
                case ast.AnnAssign(target, _, value):
                    return value is not None and binds(target)
                case ast.While(test):
                    return binds(test)
            return part is not None and any(map(binds, evaluated_first(part)))

        return bool(writes) and self._follows(node, binds, set())

    def _follows(self, node: ast.AST, binds: Callable[[ast.AST | None], bool], seen: set[ast.AST]) -> bool:
        deferred_by = None
        while parent := self.parents.get(node):
            if isinstance(node, ast.stmt):
                block, index = self.block(node)
                if any(map(binds, block[:index])):
                    return True
            if any(map(binds, self._just_before(node, parent))):
                return True
            deferred_by = self._named_function(node, parent) or deferred_by
            node = parent
        if deferred_by is None:
            return False
        if deferred_by in seen:
            return True
        # The body of a function runs only after its name has been read.
        seen.add(deferred_by)
        variable = self.variable(deferred_by)
        if variable.scope is not self.scopes.module:
            return False
        return binds(deferred_by) or all(self._follows(read, binds, seen) for read in variable.reads)

    def _named_function(self, node: ast.AST, parent: ast.AST) -> ast.AST | None:
        """What binds the only way to reach `node`, if that is in the body of a function."""
        match parent:
            case ast.FunctionDef(decorator_list=decorators) if isinstance(node, ast.stmt):
                is_cache = ("cache" in ast.unparse(decorator) for decorator in decorators)
                return parent if all(is_cache) and not self._defines_any(decorators) else None
            case ast.ClassDef(bases=[], keywords=[], decorator_list=[]) if isinstance(node, ast.FunctionDef):
                members = self.scopes.opened_by[parent].variables.values()
                return None if any(member.reads for member in members) else parent
            case ast.Assign([ast.Name() as name], ast.Lambda(ast.arguments(defaults=[], kw_defaults=[]))):
                return name
        return None

    def _defines_any(self, expressions: list[ast.expr]) -> bool:
        names = (node for node in walk(*expressions) if isinstance(node, ast.Name))
        return any(not isinstance(w, ast.alias) for name in names for w in self.variable(name).writes)

    def _just_before(self, node: ast.AST, parent: ast.AST) -> list[ast.AST | None]:
        """The parts of `parent` that have been evaluated whenever its child `node` is."""
        match parent:
            case ast.For(target, _, body) if node in body:
                return [target]
            case ast.If(test) | ast.While(test) | ast.IfExp(test):
                return [] if node is test else [test]
            case ast.With(items) if isinstance(node, ast.stmt):
                return [item.optional_vars for item in items]
            case ast.FunctionDef() if isinstance(node, ast.stmt) and not parent.decorator_list:
                return [parent]
            case ast.BoolOp(_, values):
                return [*values[: values.index(node)]] if isinstance(node, ast.expr) else []
            case ast.comprehension(target):
                return [target] if node in parent.ifs else []
        if isinstance(parent, COMPREHENSIONS):
            loops = parent.generators
            return [loop.target for loop in (loops[: loops.index(node)] if node in loops else loops)]
        order = evaluated_first(parent)
        return [*order[: order.index(node)]] if node in order else []

    def may_be_builtin(self, variable: Variable) -> bool:
        """A global named after a builtin is that builtin until it is assigned."""
        is_shadow = variable.scope is self.scopes.module and variable.name in BUILTINS
        return is_shadow and not all(map(self.is_assigned, variable.reads))
