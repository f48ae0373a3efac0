"""The third layer of facts: what a program can observe of itself.

Each answer is "it may" unless the program keeps to what is known to be harmless. Where an oracle will judge,
the program gets the benefit of the doubt instead.
"""

import ast
import re
from functools import cached_property

from .flow import Flow
from .library import Trust, trust_in_imports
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
_KNOWN_SPECIAL_NAMES = frozenset().union(*map(dir, (int, float, complex, str, list, dict, set, iter(())))) | {
    *(
        "__name__",
        "__qualname__",
        "__dict__",
        "__slots__",
        "__call__",
        "__enter__",
        "__exit__",
        "__missing__",
    ),
    *(
        "__post_init__",
        "__getattr__",
        "__del__",
        "__get__",
        "__set__",
        "__set_name__",
        "__future__",
        "__matmul__",
    ),
    *("__match_args__", "__all__", "__mro__", "__bases__", "__itruediv__", "__ifloordiv__", "__imod__"),
}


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
            or self._trust is Trust.UNKNOWN
            or any(is_dunder(word) and word not in _KNOWN_SPECIAL_NAMES for word in self.words)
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
        return self.sees_everything or bool(self._scope_readers) or self.is_library

    @cached_property
    def _exposed(self) -> set[Scope]:
        return {scope for read in self._scope_readers for scope in self.scope(read).outwards()}

    @cached_property
    def _trust(self) -> Trust:
        return Trust.PLAIN if self.has_oracle else trust_in_imports(self)

    @cached_property
    def is_open(self) -> bool:
        """Code that we cannot see may get hold of the program's objects, and do anything with them."""
        return not self.has_oracle and (self.is_dynamic or self._trust is not Trust.PLAIN)

    def is_frozen(self, node: ast.AST) -> bool:
        """No rewrite is safe here. Where `eval` looks into a function, even a mention of a name shows."""
        if self.has_oracle or not self.is_dynamic:
            return node in self.in_templates
        scopes = self.scopes.around.get(node, self.scopes.module).outwards()
        return (
            self.sees_everything
            or node in self.in_templates
            or any(scope.parent and scope in self._exposed for scope in scopes)
        )

    @cached_property
    def assigned_attributes(self) -> set[str]:
        return {node.attr for node in self.of_type(ast.Attribute) if not isinstance(node.ctx, ast.Load)}

    def is_exposed(self, scope: Scope) -> bool:
        """The scope's variables may be reached by name."""
        if self.sees_everything or scope.is_class or scope in self._exposed:
            return True
        return scope is self.scopes.module and (self.starred is None or self.is_library)

    def is_pinned(self, variable: Variable) -> bool:
        """It may be read or written other than through its mentions."""
        if variable.name.startswith("__") or variable.is_shared_with_class or self.is_exposed(variable.scope):
            return True
        if f".{variable.name}" in self.kept:
            return True
        if self.in_templates and not self.in_templates.isdisjoint(variable.reads):
            return True
        if "__" in variable.name and variable.name[0] == "_" and self.of_type(ast.ClassDef):
            return True  # perhaps a mangled private name
        return variable.scope is self.scopes.module and (
            variable.name in (self.starred or ()) or variable.name in self.kept
        )

    def means_builtin(self, name: str, at: ast.AST) -> bool:
        """Whether `name`, written at a node, would be the builtin."""
        if name not in BUILTINS or self.lookup(name, at).writes:
            return False
        if self.has_oracle:
            return name not in (self.starred or ())
        may_be_rebound = self.sees_everything or self.mentions("exec", "globals", "vars", "locals")
        return not may_be_rebound and self.starred is not None and name not in self.starred

    def is_builtin(self, node: ast.AST, *names: str) -> bool:
        return isinstance(node, ast.Name) and node.id in names and self.means_builtin(node.id, node)

    def origin(self, node: ast.AST) -> str | None:
        """The full name of something imported or built in: "math.gcd", "sys", "len"."""
        if isinstance(node, ast.Attribute):
            owner = self.origin(node.value)
            return None if node.attr in self.assigned_attributes else owner and f"{owner}.{node.attr}"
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
