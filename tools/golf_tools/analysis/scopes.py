"""Which variable each name stands for."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..syntax.trees import children

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
Role = Literal["read", "write", "update", "delete", "declare"]


@dataclass(eq=False)
class Scope:
    node: ast.AST
    parent: "Scope | None"
    variables: dict[str, "Variable"] = field(default_factory=dict)
    declared: dict[str, ast.Global | ast.Nonlocal] = field(default_factory=dict)

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @property
    def is_comprehension(self) -> bool:
        return isinstance(self.node, COMPREHENSIONS)

    @property
    def host(self) -> "Scope":
        """The nearest scope that is no comprehension: where `:=` binds."""
        return self.parent.host if self.parent and self.is_comprehension else self

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


class Mention(NamedTuple):
    node: ast.AST
    scope: Scope
    role: Role


@dataclass(eq=False)
class Variable:
    """Builtins and star-imported names are variables of the module that nothing writes."""

    name: str
    scope: Scope
    mentions: list[Mention] = field(default_factory=list)
    reads: list[ast.Name] = field(default_factory=list)
    writes: list[ast.AST] = field(default_factory=list)
    """All that binds or unbinds it: a Name, arg, alias, def, class, handler or pattern."""
    is_shared_with_class: bool = False
    """A class body binds this name too, and reads the global until it has."""


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def parameters_of(arguments: ast.arguments) -> list[ast.arg]:
    every = (*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs)
    return [parameter for parameter in (*every, arguments.kwarg) if parameter]


class Scopes:
    def __init__(self, tree: ast.Module) -> None:
        self.module = Scope(tree, None)
        self.opened_by: dict[ast.AST, Scope] = {tree: self.module}
        self.around: dict[ast.AST, Scope] = {tree: self.module}
        """The scope in which each node is evaluated."""
        self.variable_of: dict[ast.AST, Variable] = {}
        self._mentions: list[tuple[str, Mention, Scope]] = []
        self._visit_all(tree.body, self.module)
        for name, mention, home in self._mentions:
            if mention.role not in ("read", "declare") and name not in home.declared:
                home.variables.setdefault(name, Variable(name, home))
        for name, mention, home in self._mentions:
            self._record(self.lookup(name, home), mention)
        self.variables = [v for scope in self.opened_by.values() for v in scope.variables.values()]

    def lookup(self, name: str, start: Scope) -> Variable:
        """What `name` means in a scope."""
        for scope in start.outwards():
            if scope.is_class and scope is not start:
                continue
            if isinstance(scope.declared.get(name), ast.Global):
                break
            if name in scope.variables:
                return scope.variables[name]
        return self.module.variables.setdefault(name, Variable(name, self.module))

    def _record(self, variable: Variable, mention: Mention) -> None:
        variable.mentions.append(mention)
        if mention.role == "declare":
            return
        self.variable_of[mention.node] = variable
        if mention.role != "write" and isinstance(mention.node, ast.Name):
            variable.reads.append(mention.node)
            if variable.scope.is_class:
                self.lookup(variable.name, self.module).is_shared_with_class = True
        if mention.role != "read":
            variable.writes.append(mention.node)

    def _mention(self, name: str, node: ast.AST, scope: Scope, role: Role, home: Scope | None = None) -> None:
        self.around[node] = scope
        self._mentions.append((name, Mention(node, scope, role), home or scope))

    def _open(self, node: ast.AST, parent: Scope) -> Scope:
        scope = self.opened_by[node] = Scope(node, parent)
        return scope

    def _visit_all(self, nodes: Iterable[ast.AST | None], scope: Scope) -> None:
        for node in nodes:
            if node is None:
                continue
            self.around[node] = scope
            if type(node) is ast.Name:
                role = _ROLES[type(getattr(node, "ctx", None))]
                self._mentions.append((node.id, Mention(node, scope, role), scope))
            elif type(node) in _PLAIN:
                self._visit_all(children(node), scope)
            else:
                self._visit(node, scope)

    def _visit(self, node: ast.AST, scope: Scope) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                parameters = parameters_of(node.args)
                self.around[node.args] = scope
                self._visit_all([*node.args.defaults, *node.args.kw_defaults], scope)
                if not isinstance(node, ast.Lambda):
                    annotations = [parameter.annotation for parameter in parameters]
                    self._visit_all([*node.decorator_list, *annotations, node.returns], scope)
                    self._mention(node.name, node, scope, "write")
                inner = self._open(node, scope)
                for parameter in parameters:
                    self._mention(parameter.arg, parameter, inner, "write")
                self._visit_all(node.body if isinstance(node.body, list) else [node.body], inner)
            case ast.ClassDef():
                self._visit_all([*node.decorator_list, *node.bases, *node.keywords], scope)
                self._mention(node.name, node, scope, "write")
                self._visit_all(node.body, self._open(node, scope))
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                inner = self._open(node, scope)
                for loop in node.generators:
                    self.around[loop] = inner
                    self._visit_all([loop.iter], scope if loop is node.generators[0] else inner)
                    self._visit_all([loop.target, *loop.ifs], inner)
                self._visit_all(children(node)[: -len(node.generators)], inner)
            case ast.NamedExpr(target, value):
                self._visit_all([value], scope)
                self._mention(target.id, target, scope, "write", scope.host)
            case ast.AugAssign(ast.Name() as target, _, value):
                self._mention(target.id, target, scope, "update")
                self._visit_all([value], scope)
            case ast.Global(names) | ast.Nonlocal(names):
                for name in names:
                    if scope is not self.module:
                        scope.declared[name] = node
                    self._mention(name, node, scope, "declare")
            case ast.alias(name) if name != "*":
                self._mention(bound_name(node), node, scope, "write")
            case (
                ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
                | ast.MatchStar(name=str(name))
                | ast.MatchMapping(rest=str(name))
            ):
                self._mention(name, node, scope, "write")
                self._visit_all(children(node), scope)
            case _:
                self._visit_all(children(node), scope)


_ROLES: dict[type, Role] = {ast.Load: "read", type(None): "read", ast.Store: "write", ast.Del: "delete"}
_PLAIN = frozenset(
    (ast.Constant, ast.BinOp, ast.Call, ast.Attribute, ast.Subscript, ast.Compare, ast.Assign, ast.Tuple)
)
