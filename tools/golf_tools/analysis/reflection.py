"""The third layer of facts: what a program can observe of itself."""

import ast
import re
from functools import cached_property

from .flow import Flow
from .outline import BUILTINS, is_dunder
from .scopes import Scope, Variable, bound_name

# These see the scope that calls them.
_SCOPE_READERS = frozenset({"eval", "exec", "locals", "globals", "vars", "dir"})
# These may see anything.
_INSPECTORS = frozenset({
    "inspect", "gc", "dis", "pdb", "bdb", "code", "doctest", "unittest", "timeit", "cProfile", "profile",
    "trace", "traceback", "ctypes", "importlib", "runpy", "pydoc", "help", "breakpoint", "pickle", "shelve",
    "builtins", "__main__", "__builtins__", "__import__", "modules", "_getframe", "settrace", "setprofile",
    "exc_info", "exception", "excepthook", "getrefcount", "f_locals", "f_globals", "f_code", "f_back",
    "gi_frame", "gi_code", "cr_frame", "cr_code", "tb_frame", "__code__", "__globals__", "__closure__",
    "__defaults__", "__kwdefaults__", "__traceback__", "__subclasses__", "__context__", "logging",
    "__annotations__", "get_type_hints", "getsizeof", "RecursionError",
})  # fmt: skip
_SOURCE_READERS = frozenset({
    "__file__", "__loader__", "getsource", "getsourcelines", "linecache", "f_lineno", "tb_lineno",
    "co_firstlineno", "co_filename", "co_code", "currentframe", "format_exc", "extract_stack", "extract_tb",
})  # fmt: skip
# The text of any other error may quote a name from the program.
_ERRORS_WITHOUT_NAMES = frozenset({
    "ValueError", "KeyError", "IndexError", "LookupError", "ZeroDivisionError", "ArithmeticError",
    "OverflowError", "EOFError", "StopIteration", "AssertionError", "RuntimeError", "OSError", "SystemExit",
    "NotImplementedError",
})  # fmt: skip
_FINALIZED = frozenset({"__del__", "weakref", "tempfile", "TextIOWrapper", "fdopen", "BufferedWriter"})


def _is_quoted_marker(node: ast.AnnAssign) -> bool:
    """A dataclass looks up the name in "ClassVar[int]" among the globals."""
    text = node.annotation.value if isinstance(node.annotation, ast.Constant) else None
    return isinstance(text, str) and ("ClassVar" in text or "InitVar" in text)


class Reflection(Flow):
    @cached_property
    def _special_words(self) -> frozenset[str]:
        """Also the special names in strings and definitions, as in `getattr(f, "__name__")`."""
        texts = (node.value for node in self.of_type(ast.Constant) if isinstance(node.value, str))
        quoted = {word for text in texts if "__" in text for word in re.findall(r"__[a-z_]+__", text)}
        names = {v.name for v in self.variables if is_dunder(v.name) and v.mentions}
        return self.words | (quoted - {"__main__"}) | names

    def mentions(self, *words: str) -> bool:
        return not self._special_words.isdisjoint(words)

    @cached_property
    def reads_own_source(self) -> bool:
        """Even the layout may show."""
        arguments = (ast.dump(call.args[0]) for call in self.of_type(ast.Call) if call.args)
        opens_itself = self.mentions("argv") and self.mentions("open") and any("argv" in a for a in arguments)
        return opens_itself or self.mentions(*_SOURCE_READERS)

    @cached_property
    def _scope_readers(self) -> list[ast.Name]:
        variables = (v for name, v in self.scopes.module.variables.items() if name in _SCOPE_READERS)
        # A variable that is called `dir` is no reader; the builtin that it shadows later still is.
        return [read for v in variables for read in v.reads if not v.writes or not self.is_assigned(read)]

    def _quotes_no_names(self, caught: ast.expr | None) -> bool:
        match caught:
            case ast.Tuple(items):
                return all(map(self._quotes_no_names, items))
            case ast.Name(name):
                writes = self.variable(caught).writes
                return (
                    all(isinstance(w, ast.ClassDef) for w in writes)
                    if writes
                    else name in _ERRORS_WITHOUT_NAMES
                )
        return False

    @cached_property
    def sees_everything(self) -> bool:
        """No name anywhere may change, come or go."""
        handlers = (h for h in self.of_type(ast.ExceptHandler) if h.name and self.variable(h).reads)
        own_attributes = {n.attr for n in self.of_type(ast.Attribute) if isinstance(n.ctx, ast.Store)}
        suspects = _INSPECTORS - ({"code", "help", "trace", "profile", "exception"} & own_attributes)
        return (
            self.mentions(*suspects)
            or any(not self.is_called(read) for read in self._scope_readers)
            or not all(self._quotes_no_names(handler.type) for handler in handlers)
            or bool(self._generic_definitions)
            or any(map(_is_quoted_marker, self.of_type(ast.AnnAssign)))
        )

    @property
    def _generic_definitions(self) -> list[ast.stmt]:
        """Type parameters and type aliases have scopes that are not modelled."""
        statements = self.of_type(ast.stmt)
        return [s for s in statements if getattr(s, "type_params", None) or type(s).__name__ == "TypeAlias"]

    @cached_property
    def is_dynamic(self) -> bool:
        """Code that is not in the tree may use the program's globals, and through them its objects."""
        return self.sees_everything or bool(self._scope_readers)

    @cached_property
    def _exposed(self) -> set[Scope]:
        return {scope for read in self._scope_readers for scope in self.scope(read).outwards()}

    def is_exposed(self, scope: Scope) -> bool:
        """The scope's variables may be reached by name."""
        if self.sees_everything or scope.is_class or scope in self._exposed:
            return True
        return scope is self.scopes.module and self.starred is None

    def is_pinned(self, variable: Variable) -> bool:
        """It may be read or written other than through its mentions."""
        if variable.name.startswith("__") or variable.is_shared_with_class or self.is_exposed(variable.scope):
            return True
        if "__" in variable.name and self.of_type(ast.ClassDef):  # perhaps a mangled private name
            return variable.name.startswith("_")
        return variable.scope is self.scopes.module and variable.name in (self.starred or ())

    def means_builtin(self, name: str, at: ast.AST) -> bool:
        """Whether `name`, written at a node, would be the builtin."""
        if name not in BUILTINS or self.lookup(name, at).writes:
            return False
        if self.bold:
            return name not in (self.starred or ())
        may_be_rebound = self.sees_everything or self.mentions("exec", "globals", "vars", "locals")
        return not may_be_rebound and self.starred is not None and name not in self.starred

    def is_builtin(self, node: ast.AST, *names: str) -> bool:
        return isinstance(node, ast.Name) and node.id in names and self.means_builtin(node.id, node)

    def origin(self, node: ast.AST) -> str | None:
        """The full name of something imported or built in: "math.gcd", "sys", "len"."""
        if isinstance(node, ast.Attribute):
            owner = self.origin(node.value)
            return owner and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name):
            return None
        variable = self.variable(node)
        match variable.writes:
            case [] if self.means_builtin(node.id, node):
                return node.id
            case [] if self.starred and node.id in self.starred:
                return f"{self.starred[node.id]}.{node.id}"
            case [ast.alias(name, asname) as alias] if not (
                self.is_pinned(variable) or self.may_be_builtin(variable)
            ):
                statement = self.parents[alias]
                if isinstance(statement, ast.ImportFrom):
                    return None if statement.level else f"{statement.module}.{name}"
                return name if asname else bound_name(alias)
        return None

    @cached_property
    def sees_docstrings(self) -> bool:
        return self.is_dynamic or self.mentions("__doc__", "__dict__")

    @cached_property
    def sees_annotations(self) -> bool:
        readers = ("singledispatch", "singledispatchmethod", "__dict__")
        return self.is_dynamic or self.mentions(*readers)

    @cached_property
    def sees_definition_names(self) -> bool:
        as_attribute = any(node.attr == "__name__" for node in self.of_type(ast.Attribute))
        quoted = any("__name__" in str(n.value) for n in self.of_type(ast.Constant) if type(n.value) is str)
        functions = (self.variable(node) for node in self.of_type(ast.FunctionDef))
        is_shown = any(self._is_made_text(read) for function in functions for read in function.reads)
        is_named = as_attribute or quoted or is_shown or self.mentions("__qualname__", "__set_name__")
        return self.is_dynamic or is_named

    def _is_made_text(self, node: ast.AST) -> bool:
        match self.parents[node]:
            case ast.Call(ast.Name("str" | "repr" | "ascii" | "format") | ast.Attribute(attr="format")):
                return not self.is_called(node)
            case ast.FormattedValue() | ast.BinOp(op=ast.Mod()):
                return True
        return False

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
        if self.mentions(*_FINALIZED):
            return True
        for call in self.of_type(ast.Call):
            match call:
                case ast.Call(ast.Name("open"), [ast.Constant(0)], []):
                    pass
                case ast.Call(ast.Name("open") | ast.Attribute(attr="open")):
                    return True
        pauses = self.of_type((ast.Yield, ast.YieldFrom, ast.Await))
        return any(isinstance(a, ast.Try | ast.With) for pause in pauses for a in self.ancestors(pause))

    @cached_property
    def catches_errors(self) -> bool:
        """The program may go on after an error, so which error comes, and when, matters."""
        return bool(self.of_type((ast.Try, ast.TryStar, ast.With, ast.AsyncWith))) or self.is_dynamic

    @cached_property
    def has_hooks(self) -> bool:
        """An operator or an attribute may run the program's own code."""
        members = (v.name for v in self.variables if v.scope.is_class)
        special = any(is_dunder(name) and name not in ("__init__", "__slots__") for name in members)
        made_by_type = any(
            self.is_builtin(c.func, "type") and len(c.args) > 1 for c in self.of_type(ast.Call)
        )
        patched = any(is_dunder(n.attr) and isinstance(n.ctx, ast.Store) for n in self.of_type(ast.Attribute))
        wrappers = self.mentions("property", "cached_property", "setattr", "cmp_to_key")
        return special or made_by_type or patched or wrappers or self.is_dynamic
