"""The first layer of facts: where nodes stand and what names mean."""

import ast
import builtins
import random
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

from golf_harness.running.interpreters import Interpreter, Version, running_python

from ..syntax.trees import TEMPLATES, parents_of, walk
from . import modules
from .scopes import Scope, Scopes, Variable

BUILTINS = frozenset(name for name in dir(builtins) if not name.startswith("_")) | {"exit", "quit"}
_RANDOM = random.Random(0)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Outline:
    def __init__(
        self,
        tree: ast.Module,
        version: Version,
        has_oracle: bool = False,
        python: Interpreter | None = None,
        kept: Collection[str] = (),
        is_library: bool = False,
    ) -> None:
        self.tree = tree
        self.version = version
        self.has_oracle = has_oracle
        """An oracle will judge the result, so guards may be dropped."""
        self.python = python or running_python()
        self.kept = kept
        """Globals that are called from outside. A name after a dot must stay wherever it stands."""
        self.is_library = is_library
        """Any global may be used from outside, in any way."""
        self.random = _RANDOM
        """For the mutations. A search puts its own here."""
        self._of_type: dict[Any, list[Any]] = {}

    def of(self, tree: ast.Module) -> Self:
        """The facts of another tree, on the same terms."""
        return type(self)(tree, self.version, self.has_oracle, self.python, self.kept, self.is_library)

    def shuffled(self, items: Sequence[Any]) -> list[Any]:
        return self.random.sample(items, len(items))

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return walk(self.tree)

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return parents_of(self.tree)

    @cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.tree)

    @property
    def variables(self) -> list[Variable]:
        return self.scopes.variables

    def of_type(self, types: type | tuple[type, ...]) -> list[Any]:
        if types not in self._of_type:
            self._of_type[types] = [node for node in self.nodes if isinstance(node, types)]
        return self._of_type[types]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def is_within(self, node: ast.AST, *roots: ast.AST) -> bool:
        return node in roots or any(ancestor in roots for ancestor in self.ancestors(node))

    def statement(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self.parents[node]
        return node

    @cached_property
    def _places(self) -> dict[ast.AST, tuple[list[ast.stmt], int]]:
        owners = self.of_type((ast.Module, ast.stmt, ast.ExceptHandler, ast.match_case))
        blocks = (getattr(owner, field, []) for owner in owners for field in ("body", "orelse", "finalbody"))
        return {node: (block, index) for block in blocks for index, node in enumerate(block)}

    def block(self, statement: ast.AST) -> tuple[list[ast.stmt], int]:
        """The list that holds a statement, and its index there."""
        return self._places[statement]

    def following(self, statement: ast.AST) -> list[ast.stmt]:
        block, index = self.block(statement)
        return block[index + 1 :]

    def scope(self, node: ast.AST) -> Scope:
        """The scope in which a node is evaluated."""
        return self.scopes.around[node]

    def variable(self, node: ast.AST) -> Variable:
        """The variable of a Name, or of whatever else binds one."""
        return self.scopes.variable_of[node]

    def visible(self, node: ast.AST) -> list[Variable]:
        """The program's own variables in scope at a node, nearest first."""
        scopes = self.scopes.around.get(node, self.scopes.module).outwards()
        return [variable for scope in scopes for variable in scope.variables.values() if variable.writes]

    def lookup(self, name: str, at: ast.AST) -> Variable:
        return self.scopes.lookup(name, self.scope(at))

    def contents(self, module: str) -> modules.Contents | None:
        return modules.contents(module, self.python)

    @cached_property
    def starred(self) -> dict[str, str] | None:
        """Each name that a star import binds, with its module. None if some are unknown."""
        names: dict[str, str] = {}
        for node in self.of_type(ast.ImportFrom):
            if node.names[0].name == "*":
                found = None if node.level else self.contents(node.module)
                if found is None:
                    return None
                names |= dict.fromkeys(found.starred, node.module)
        return names

    @cached_property
    def words(self) -> frozenset[str]:
        """Every attribute that is mentioned, all that is imported, and the names that nothing binds."""
        words = {node.attr for node in self.of_type(ast.Attribute)}
        words.update(part for node in self.of_type(ast.alias) for part in node.name.split("."))
        words.update((node.module or "").partition(".")[0] for node in self.of_type(ast.ImportFrom))
        words.update(v.name for v in self.scopes.module.variables.values() if v.reads and not v.writes)
        return frozenset(words)

    def fresh_names(self) -> Iterator[str]:
        """Names that the program does not use, shortest first."""
        taken = {variable.name for variable in self.variables} | set(self.starred or ())
        letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
        yield from (letter for letter in letters if letter not in taken)
        for number in range(len(taken) + 10):
            yield from (name for letter in letters if (name := f"{letter}{number}") not in taken)

    def is_docstring(self, node: ast.AST) -> bool:
        statement = node if isinstance(node, ast.stmt) else self.parents.get(node)
        match statement:
            case ast.Expr(ast.Constant(str())):
                owner = self.parents[statement]
                return isinstance(owner, (ast.Module, *DEFINITIONS)) and owner.body[0] is statement
        return False

    @cached_property
    def in_templates(self) -> set[ast.AST]:
        return set(walk(*(part for node in self.of_type(TEMPLATES) for part in node.values)))

    def is_fixed_syntax(self, node: ast.AST) -> bool:
        """Looks like an expression, but no other expression could stand in its place."""
        parent = self.parents.get(node)
        if isinstance(node, ast.Starred | ast.Slice) or isinstance(parent, ast.JoinedStr):
            return True
        if node in self.in_templates:
            return True
        if isinstance(parent, ast.FormattedValue) and parent.format_spec is node:
            return True
        if isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in node.elts):
            return True
        if not self.has_oracle and self._is_in_set(node):
            return True  # a set of constants is built another way, which can change its order
        return bool(self.of_type(ast.Match)) and any(isinstance(a, ast.pattern) for a in self.ancestors(node))

    def _is_in_set(self, node: ast.AST) -> bool:
        foldable = (ast.Tuple, ast.UnaryOp, ast.BinOp, ast.Subscript)
        return isinstance(
            next((a for a in self.ancestors(node) if not isinstance(a, foldable)), None), ast.Set
        )

    def is_called(self, node: ast.AST) -> bool:
        parent = self.parents.get(node)
        return isinstance(parent, ast.Call) and parent.func is node

    def is_test(self, node: ast.AST) -> bool:
        """Only the truth of this expression matters."""
        match parent := self.parents.get(node):
            case ast.If(test) | ast.While(test) | ast.Assert(test):
                return node is test
            case ast.IfExp(test):
                return node is test or self.is_test(parent)
            case ast.comprehension(ifs=conditions):
                return node in conditions
            case ast.BoolOp():
                return self.is_test(parent)
            case ast.UnaryOp(ast.Not()):
                return True
        return False
