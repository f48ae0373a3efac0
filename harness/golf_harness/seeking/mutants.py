"""A program's near neighbours. Inputs that cannot tell it from them say nothing of a golfed form either."""

import ast
import contextlib
import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.util import decode_source
from itertools import accumulate
from typing import Any

from ..problem.input import Input
from ..running.probe import walk, watchable
from ..running.screen import Known, Screen
from ..running.syntax import parse_quietly
from .subjects import Agrees, conditions

_OTHER_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.BitOr), ast.Sub: (ast.Add, ast.BitXor), ast.Mult: (ast.Add,),
    ast.FloorDiv: (ast.Mod, ast.Sub), ast.Div: (ast.FloorDiv,),
    ast.Mod: (ast.FloorDiv,), ast.Pow: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,), ast.BitOr: (ast.BitXor,), ast.BitXor: (ast.BitOr,),
    ast.LShift: (ast.RShift,), ast.RShift: (ast.LShift,), ast.And: (ast.Or,), ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.NotEq), ast.LtE: (ast.Lt, ast.Eq), ast.Gt: (ast.GtE, ast.NotEq),
    ast.GtE: (ast.Gt, ast.Eq), ast.Eq: (ast.LtE, ast.GtE), ast.NotEq: (ast.Lt, ast.Gt),
}  # fmt: skip
_LIMITING_CALLS = ("abs", "min", "max", "sorted", "round", "set")
_LONGEST_TEXT = 60
"""Of a longer string, only so many characters are dropped in turn."""
_SLACK_SECONDS, _SLOWDOWN = 0.004, 10


@dataclass(eq=False)
class Mutant:
    part: ast.AST
    source: bytes = field(repr=False)
    line: int
    stuck_at: bool | None = None
    """For one in which a condition always goes this way."""
    killers: list[Input] = field(default_factory=list)

    @property
    def changed_line(self) -> str:
        return self.source.splitlines()[self.line - 1].decode().strip()


def is_literal(node: ast.AST) -> bool:
    """A constant, or arithmetic on constants."""
    match node:
        case ast.UnaryOp(_, operand):
            return is_literal(operand)
        case ast.BinOp(left, _, right):
            return is_literal(left) and is_literal(right)
    return isinstance(node, ast.Constant)


def _with(node: Any, **fields: object) -> str:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return ast.unparse(changed)


def _other_literals(node: ast.expr) -> Iterator[str]:
    match node:
        case ast.Constant(bool(value)):
            yield repr(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (repr(value + 1), repr(value - 1))
        case ast.Constant(str() | bytes()):
            text: Any = node.value
            places = [at for at in range(len(text)) if not text[at : at + 1].isspace()]
            yield from (
                repr(text[:at] + text[at + 1 :]) for at in places[:: 1 + len(places) // _LONGEST_TEXT]
            )
        case ast.BinOp() | ast.UnaryOp():
            if all(type(each.value) in (int, float) for each in walk(node) if isinstance(each, ast.Constant)):
                yield from (f"({ast.unparse(node)}) {sign} 1" for sign in "+-")


def _other_texts(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=other()) for other in _OTHER_OPERATORS.get(type(op), ()))
            if isinstance(node, ast.BinOp) and isinstance(op, ast.Mod):
                yield ast.unparse(node.left)
        case ast.Compare(ops=ops):
            for at, each in enumerate(ops):
                for other in _OTHER_OPERATORS.get(type(each), ()):
                    yield _with(node, ops=[*ops[:at], other(), *ops[at + 1 :]])
        case ast.Call(ast.Name(name), arguments) if name in _LIMITING_CALLS:
            if name in ("min", "max"):
                yield _with(node, func=ast.Name("min" if name == "max" else "max"))
            if name not in ("min", "max") or len(arguments) > 1:
                yield from (ast.unparse(each) for each in arguments[:2] if not isinstance(each, ast.Starred))
    if isinstance(node, ast.AugAssign | ast.Break | ast.Continue) or (
        isinstance(getattr(node, "value", 0), ast.Call) and isinstance(node, ast.Expr)
    ):
        yield "pass"


def parts_of(tree: ast.Module) -> list[ast.AST]:
    """What an input could tell anything about. A literal is one part, however it is worked out."""
    nodes, usable = walk(tree), {*watchable(tree)}
    left_out: set[ast.AST] = set()
    for node in nodes:
        match node:
            # An assertion says what inputs are like, so none should take its other branch.
            case ast.Assert() | ast.Expr(ast.Constant()) | ast.Compare(ast.Name("__name__")) | ast.arg():
                left_out.update(walk(node))
            case ast.AnnAssign(annotation=inner) | ast.FunctionDef(returns=ast.expr() as inner):
                left_out.update(walk(inner))
            case _ if is_literal(node):
                left_out.update(walk(node)[1:])
    return [node for node in nodes if node not in left_out and (node in usable or isinstance(node, ast.stmt))]


class Mutants:
    """All of one program's, and the inputs that have told each from it. Raises SyntaxError or ValueError."""

    def __init__(self, source: bytes, screen: Screen, agrees: Agrees, enough: int) -> None:
        """A mutant that has `enough` killers is run no more."""
        self._screen, self._agrees, self._enough = screen, agrees, enough
        text = re.sub(r"(?m)^([ \t]*#.*?)coding([:=])", r"\1c0ding\2", decode_source(source), count=1)
        self.source, self.tree = text.encode(), parse_quietly(text)
        self._line_starts = [0, *accumulate(map(len, self.source.splitlines(True)))]
        self.all = list({each.source: each for each in self._mutants()}.values())

        self.has_run = False
        """Whether the program itself has given a right answer on the screen."""

    def _spliced(self, node: Any, text: str, stuck_at: bool | None = None) -> Mutant:
        start = self._line_starts[node.lineno - 1] + node.col_offset
        end = self._line_starts[node.end_lineno - 1] + node.end_col_offset
        before, after = self.source[:start], self.source[end:]
        stands_free = (
            before.rstrip()[-1:] in b"=([,:\n" and after[:1] in b")],:\n" and before[-2:-1] not in b"=!<>"
        )
        is_atom = re.fullmatch(r"\d+|'[^']*'", text) and not (before[-1:].isalnum() or after[:1].isalnum())
        if isinstance(node, ast.expr) and not (stands_free or (is_atom and after[:1] != b".")):
            text = f"({text})"
        return Mutant(node, before + text.encode() + after, node.lineno, stuck_at)

    def _mutants(self) -> Iterator[Mutant]:
        # Before Python 3.12, the places of what stands inside an f-string are unsure.
        inside = {
            inner for node in walk(self.tree) if isinstance(node, ast.JoinedStr) for inner in walk(node)[1:]
        }
        tested = {*conditions(self.tree)}
        for node in parts_of(self.tree):
            if node in inside:
                continue
            with contextlib.suppress(ValueError, RecursionError):  # such as a number too long to write
                texts = (
                    _other_literals(node)
                    if isinstance(node, ast.expr) and is_literal(node)
                    else _other_texts(node)
                )
                yield from (self._spliced(node, text) for text in texts)
                if node in tested and not is_literal(node):
                    # It is still evaluated, since it may read or assign.
                    yield self._spliced(node, f"({ast.unparse(node)}) and False", False)
                    yield self._spliced(node, f"({ast.unparse(node)}) or True", True)

    @property
    def wanting(self) -> list[Mutant]:
        return [each for each in self.all if len(each.killers) < self._enough]

    def meet(
        self, item: Input, answer: bytes, mutants: Sequence[Mutant], most_seconds: float = 1
    ) -> list[Mutant]:
        """Those of some mutants that this input kills."""
        if not mutants:
            return []
        own = self._screen.run(self.source, item.text, most_seconds)
        if own.seconds > most_seconds or not self._agrees(item, answer, own.stdout):
            return []
        self.has_run = True
        known = Known(item.text, own.stdout, _SLACK_SECONDS + _SLOWDOWN * own.seconds)
        verdicts = self._screen.sift([each.source for each in mutants], len(mutants), [known], False)
        killed = [
            mutant
            for mutant, (place, output) in zip(mutants, verdicts, strict=False)
            if place != 1 and (output is None or not self._agrees(item, answer, output))
        ]
        for mutant in killed:
            mutant.killers.append(item)
        return killed
