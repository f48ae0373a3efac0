"""Replacing a class, dataclass or named tuple by variables or tuples."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite
from ..toolkit import Block

_OPERATORS: dict[type, str] = {
    ast.Add: "__add__", ast.Sub: "__sub__", ast.Mult: "__mul__", ast.Div: "__truediv__",
    ast.FloorDiv: "__floordiv__", ast.Mod: "__mod__", ast.MatMult: "__matmul__",
}  # fmt: skip


@dataclass
class _Class:
    definition: ast.stmt
    name: str
    fields: dict[str, ast.expr | None] = field(default_factory=dict)  # with their defaults
    constants: dict[str, ast.expr] = field(default_factory=dict)
    methods: dict[str, ast.FunctionDef] = field(default_factory=dict)


def _classes(tree: ast.Module) -> Iterator[_Class]:
    for statement in tree.body:
        if isinstance(statement, ast.ClassDef):
            found = _Class(statement, statement.name)
            for member in statement.body:
                if isinstance(member, ast.FunctionDef):
                    found.methods[member.name] = member
                elif isinstance(member, ast.AnnAssign):
                    found.fields[t.name_of(member.target)] = member.value
                elif isinstance(member, ast.Assign) and isinstance(value := member.value, ast.Lambda):
                    name = t.assigned_name(member)
                    template = t.statements("def method(): return V", V=value.body)[0]
                    assert isinstance(template, ast.FunctionDef)
                    found.methods[name] = t.changed(template, name=name, args=value.args)
                elif isinstance(member, ast.Assign):
                    found.constants[t.assigned_name(member)] = member.value
            yield found
        elif isinstance(statement, ast.Assign) and isinstance(call := statement.value, ast.Call):
            words = [t.string(node) or "" for node in t.walk(call.args[1:])]
            if (
                names := " ".join(words).replace(",", " ").split()
                if t.string(call.args and call.args[0])
                else []
            ):
                yield _Class(statement, t.assigned_name(statement), dict.fromkeys(names))


class _Dissolver:
    """Turns methods into functions. Subclasses say what becomes of the instances."""

    keeps_self = True

    def __init__(self, tree: ast.Module, owner: _Class) -> None:
        self.tree, self.owner = tree, owner
        self.methods = dict(owner.methods)
        self.fields = dict(owner.fields)
        if initialiser := self.methods.get("__init__"):
            stored = [a.attr for a in t.find(initialiser, ast.Attribute) if isinstance(a.ctx, ast.Store)]
            self.fields |= dict.fromkeys(stored)
        fresh = t.fresh_names(tree)
        self.names = {name: next(fresh) for name in [*self.methods, *self.fields, *owner.constants]}
        # With no types to go by, an instance is whatever has one of the class's members taken from it.
        members = [node for node in t.find(tree, ast.Attribute) if node.attr in self.names]
        self.instances = {t.shape(node.value) for node in members}

    def program(self) -> t.Change:
        return t.whole_program(self.tree, self.convert(self.tree.body))

    def convert(self, code: t.Tree) -> t.Tree:
        return t.transform(code, self.replace)

    def replace(self, node: ast.AST) -> Any:
        if node is self.owner.definition:
            constants = [t.assign(self.names[k], self.convert(v)) for k, v in self.owner.constants.items()]
            return constants + [self.function(method) for method in self.methods.values()]
        if isinstance(node, ast.Call) and t.name_of(node.func) == self.owner.name:
            return self.construct(node)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            if node.func.attr in self.methods:
                return self.call(node.func.attr, [node.func.value, *node.args], node.keywords)
            if node.func.attr == "_replace":
                new = {keyword.arg: keyword.value for keyword in node.keywords}
                old = node.func.value
                parts = [new.get(name) or ast.Attribute(old, name, ast.Load()) for name in self.fields]
                return self.construct(ast.Call(old, parts, []))
            if node.func.attr == "attrgetter":
                return self.getter(node)
        if t.callee(node) == "attrgetter" and isinstance(node, ast.Call):
            return self.getter(node)
        if isinstance(node, ast.BinOp) and (name := _OPERATORS.get(type(node.op), "")) in self.methods:
            operands = {t.shape(node), t.shape(node.left), t.shape(node.right)}
            return self.call(name, [node.left, node.right], []) if operands & self.instances else None
        if isinstance(node, ast.Attribute) and node.attr in self.names:
            if node.attr in self.fields:
                return t.in_context(self.member(self.convert(node.value), node.attr), node.ctx)
            if node.attr in self.methods:
                return self.call(node.attr, [node.value], [])  # a property
            return t.in_context(self.names[node.attr], node.ctx)
        return None

    def getter(self, call: ast.Call) -> ast.expr:
        members = ",".join(f"item.{name}" for name in map(t.string, call.args) if name in self.fields)
        return self.convert(t.expression(f"lambda item: ({members})"))

    def is_static(self, name: str) -> bool:
        return "staticmethod" in t.reads(self.methods[name].decorator_list)

    def function(self, method: ast.FunctionDef) -> ast.FunctionDef:
        skip = not self.keeps_self and not self.is_static(method.name)
        arguments = t.changed(method.args, args=method.args.args[skip:])
        name = self.names[method.name].id
        return t.changed(method, name=name, args=arguments, body=self.body(method), decorator_list=[])

    def body(self, method: ast.FunctionDef) -> Block:
        return self.convert(method.body)

    def call(self, name: str, arguments: list[ast.expr], keywords: list[ast.keyword]) -> ast.expr:
        skip = not self.keeps_self or self.is_static(name)
        return ast.Call(self.names[name], self.convert(arguments[skip:]), self.convert(keywords))

    def values(self, call: ast.Call) -> list[ast.expr]:
        """The fields' values in a call of a constructor that only stores its arguments."""
        if any(isinstance(argument, ast.Starred) for argument in call.args):
            return self.convert(call.args)
        given = self.fields | dict(zip(self.fields, call.args, strict=False))
        given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
        return [self.convert(value or ast.Constant(0)) for value in given.values()]

    def construct(self, call: ast.Call) -> ast.expr:
        raise NotImplementedError

    def member(self, instance: ast.expr, name: str) -> ast.expr:
        raise NotImplementedError


class _ToVariables(_Dissolver):
    keeps_self = False

    def replace(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Assign) and t.callee(node.value) == self.owner.name:
            assert isinstance(node.value, ast.Call)
            if "__init__" in self.methods:
                return ast.Expr(self.construct(node.value))
            targets = t.tuple_of(self.names[name] for name in self.fields)
            return [t.assign(targets, t.tuple_of(self.values(node.value)))] if self.fields else []
        return super().replace(node)

    def body(self, method: ast.FunctionDef) -> Block:
        body = self.convert(method.body)
        shared = sorted(t.writes(body) & {name.id for name in self.names.values()})
        return [ast.Global(shared), *body] if shared else body

    def construct(self, call: ast.Call) -> ast.expr:
        return (
            self.call("__init__", [call, *call.args], call.keywords) if "__init__" in self.methods else call
        )

    def member(self, instance: ast.expr, name: str) -> ast.expr:
        return self.names[name]


class _ToTuples(_Dissolver):
    def construct(self, call: ast.Call) -> ast.expr:
        mutable = any(
            isinstance(node.ctx, ast.Store) and node.attr in self.fields
            for node in t.find(self.tree, ast.Attribute)
        )
        return (ast.List if mutable else ast.Tuple)(self.values(call), ast.Load())

    def member(self, instance: ast.expr, name: str) -> ast.expr:
        return t.expression("A[I]", A=instance, I=t.number(list(self.fields).index(name)))


@example("class C:\n def __init__(s):s.n=0\nc=C();print(c.n)", "def v0():global v1;v1=0\nv0();print(v1)")
@rewrite(on=ast.Module)
def class_to_variables(tree: ast.Module, facts: Facts) -> Proposals:
    """Keep the fields of a class's only live instance in plain variables."""
    for owner in _classes(tree):
        yield _ToVariables(tree, owner).program()


@example(
    "from collections import namedtuple\nP=namedtuple('P','x y');p=P(y=1,x=2)._replace(y=3);p.y",
    "p=(2,1)[0],3;p[1]",
)
@example(
    "class P:\n x:int\n y:int\n def __sub__(a,b):return P(a.x-b.x,a.y-b.y)\n(p-q).x",
    "def v0(a,b):return a[0]-b[0],a[1]-b[1]\nv0(p,q)[0]",
)
@rewrite(on=ast.Module)
def record_to_tuple(tree: ast.Module, facts: Facts) -> Proposals:
    """Replace a record by a tuple."""
    for owner in _classes(tree):
        dissolver = _ToTuples(tree, owner)
        dissolver.methods.pop("__init__", None)
        yield dissolver.program()


@example("class E(Enum):A=5;B=7\nf(E.A.value,E(x),*E)", "f(5,x,*(5,7))")
@rewrite(on=ast.Module)
def enum_to_values(tree: ast.Module, facts: Facts) -> Proposals:
    """Replace the members of an enumeration by their values."""
    for owner in _classes(tree):
        if owner.constants and not owner.methods and getattr(owner.definition, "bases", None):
            for by_name in (False, True):
                yield t.whole_program(tree, _without_enum(tree.body, owner, by_name))


def _without_enum(body: Block, owner: _Class, by_name: bool) -> Block:
    values = {
        name: ast.Constant(name) if by_name else t.number(index) if t.callee(value) == "auto" else value
        for index, (name, value) in enumerate(owner.constants.items(), 1)
    }

    def replace(node: ast.AST) -> Any:
        match node:
            case ast.Attribute(ast.Name(owner.name), member) if member in values:
                return values[member]
            case (
                ast.Attribute(inner, "value" | "name")
                | ast.Call(ast.Name(owner.name), [inner])
                | ast.Subscript(ast.Name(owner.name), inner)
            ):
                return t.transform(inner, replace)
            case ast.Name(owner.name):
                return t.tuple_of(values.values())
        return [] if node is owner.definition else None

    return t.transform(body, replace)
