"""The fourth layer of facts: which kinds of change a program, or code that it calls, might notice."""

import ast
import itertools
from functools import cached_property

from .outline import is_dunder
from .reflection import Reflection
from .scopes import Scope

_FINALIZED = frozenset(
    {"__del__", "weakref", "tempfile", "TextIOWrapper", "fdopen", "BufferedWriter", "memoryview"}
)
_CACHES = ("functools.cache", "functools.lru_cache")
# These only call the function that they are given.
_CALLERS = frozenset({
    "map", "filter", "iter", "sorted", "min", "max", "functools.reduce", "functools.cmp_to_key",
    "itertools.starmap", "itertools.accumulate", "itertools.groupby", "itertools.takewhile",
    "itertools.dropwhile", "itertools.filterfalse", "re.sub", "heapq.nlargest", "heapq.nsmallest",
    "bisect.bisect", "bisect.bisect_left", "bisect.bisect_right",
})  # fmt: skip


class Observers(Reflection):
    @cached_property
    def sees_docstrings(self) -> bool:
        return self.is_open or self.mentions("__doc__", "__dict__")

    @cached_property
    def sees_annotations(self) -> bool:
        return self.is_open or self.mentions("__dict__")

    @cached_property
    def sees_definition_names(self) -> bool:
        as_attribute = any(node.attr == "__name__" for node in self.of_type(ast.Attribute))
        quoted = any("__name__" in str(n.value) for n in self.of_type(ast.Constant) if type(n.value) is str)
        is_named = as_attribute or quoted or self.mentions("__qualname__", "__set_name__")
        return self.is_open or is_named

    def name_may_show(self, definition: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> bool:
        """False only of a function that is merely called, here or by a caller that we know."""
        if self.has_oracle or self.sees_definition_names or isinstance(definition, ast.ClassDef):
            return self.sees_definition_names
        decorators = (d.func if isinstance(d, ast.Call) else d for d in definition.decorator_list)
        is_decorated = any(
            self.origin(d) not in (*_CACHES, "staticmethod", "classmethod", "property") for d in decorators
        )
        return is_decorated or not all(map(self._is_only_called, self.variable(definition).reads))

    def _is_only_called(self, read: ast.Name) -> bool:
        parent = self.parents[read]
        match self.parents[parent] if isinstance(parent, ast.keyword) else parent:
            case ast.Call(ast.Attribute(attr="sort")) | ast.Attribute(attr="cache_clear"):
                return True
            case ast.Call(function, arguments):
                # Among the items of `min` or `max`, it could come back out.
                is_item = read in arguments and self.origin(function) in ("min", "max")
                return function is read or (self.origin(function) in _CALLERS and not is_item)
        return False

    def class_escapes(self, node: ast.ClassDef) -> bool:
        """The class itself, not just an instance, may be handed on."""
        if self.variable(node).name in self.kept:
            return True
        for read in self.variable(node).reads:
            match self.parents[read]:
                case ast.Call(function) if function is read or self.is_builtin(
                    function, "isinstance", "super"
                ):
                    pass
                case ast.Attribute() | ast.ClassDef() | ast.MatchClass():
                    pass
                case _ if not self._is_in_annotation(read):
                    return True
        return False

    def _is_in_annotation(self, node: ast.AST) -> bool:
        steps = itertools.pairwise((node, *self.ancestors(node)))
        return any(
            part in (getattr(whole, "annotation", None), getattr(whole, "returns", None))
            for part, whole in steps
        )

    @cached_property
    def sees_identity(self) -> bool:
        """Whether equal constants are one object may show."""
        for node in self.of_type(ast.Compare):
            operands = [node.left, *node.comparators]
            for op, *pair in zip(node.ops, operands, operands[1:], strict=False):
                singletons = (
                    isinstance(n, ast.Constant) and type(n.value) in (bool, type(None)) for n in pair
                )
                if isinstance(op, ast.Is | ast.IsNot) and not any(singletons):
                    return True
        module = self.scopes.module.variables
        return self.mentions("is_", "is_not") or (
            "id" in module and any(map(self.is_called, module["id"].reads))
        )

    @cached_property
    def has_finalizers(self) -> bool:
        """It may show when an object's last reference goes."""
        if self.has_oracle:
            return False
        if self.is_open or self.mentions(*_FINALIZED) or not self._opens_only_stdin():
            return True
        pauses = self.of_type((ast.Yield, ast.YieldFrom, ast.Await))
        return any(isinstance(a, ast.Try | ast.With) for pause in pauses for a in self.ancestors(pause))

    def _opens_only_stdin(self) -> bool:
        """Letting go of that file closes stdin, so nothing else may read it."""
        reads = self.lookup("open", self.tree).reads
        if not reads or len(reads) > 1 or self.mentions("input", "stdin", "os"):
            return not reads
        match self.parents[reads[0]]:
            case ast.Call(_, [ast.Constant(0), *_]) as call if self.is_called(reads[0]):
                return self._runs_at_most_once(call, set())
        return False

    def _runs_at_most_once(self, node: ast.AST, seen: set[Scope]) -> bool:
        scope = self.scope(node)
        if not self.runs_once(node) or scope in seen or not isinstance(scope.node, ast.FunctionDef):
            return self.runs_once(node) and scope is self.scopes.module
        reads = self.variable(scope.node).reads
        is_plain = len(reads) == 1 and self.is_called(reads[0]) and not scope.node.decorator_list
        return is_plain and self._runs_at_most_once(reads[0], seen | {scope})

    @cached_property
    def may_stop(self) -> bool:
        """A StopIteration may arise, which a generator turns into an error and `map` takes for the end."""
        calls = (self.parents[read] for read in self.lookup("next", self.tree).reads)
        has_defaults = all(
            isinstance(call, ast.Call) and len(call.args) == 2 and self.is_builtin(call.func, "next")
            for call in calls
        )
        return not self.has_oracle and (
            self.is_open or not has_defaults or self.mentions("StopIteration", "__next__", "send", "throw")
        )

    @cached_property
    def catches_errors(self) -> bool:
        """The program may go on after an error, so which error comes, and when, matters."""
        return not self.has_oracle and (
            bool(self.of_type((ast.Try, ast.TryStar, ast.With, ast.AsyncWith))) or self.is_open
        )

    @cached_property
    def has_hooks(self) -> bool:
        """An operator or an attribute may run code other than Python's own."""
        members = (v.name for v in self.variables if v.scope.is_class)
        special = any(is_dunder(name) and name not in ("__init__", "__slots__") for name in members)
        made_by_type = any(
            self.is_builtin(c.func, "type") and len(c.args) > 1 for c in self.of_type(ast.Call)
        )
        patched = any(is_dunder(n.attr) and isinstance(n.ctx, ast.Store) for n in self.of_type(ast.Attribute))
        wrappers = self.mentions("property", "cached_property", "setattr", "cmp_to_key")
        return not self.has_oracle and (special or made_by_type or patched or wrappers or self.is_open)
