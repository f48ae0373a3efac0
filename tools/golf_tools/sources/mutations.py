"""Random changes of expressions and of tokens.

Most are wrong, and the tests pick the few that are free bytes.
"""

import ast
from collections.abc import Callable
from random import Random

from ..syntax.precedence import B, operand_floors
from ..syntax.splicing import Change, Part, join, splice, spliced
from ..syntax.tokens import ALIKE, CLOSERS, DIGITS, IN_PATTERNS, OPERATORS, is_string, joined, run_end
from .program import Program
from .source import Role, Source, Variants

_OPERATORS = [
    (symbol.encode(), binding)
    for symbols, binding in (
        ("+ - + -", B.SUM), ("* * * // % % /", B.PRODUCT), ("&", B.BIT_AND), ("| |", B.BIT_OR),
        ("^", B.BIT_XOR), (">> <<", B.SHIFT), ("**", B.POWER), ("< > < > == != <= >= in", B.COMPARISON),
        ("and", B.AND), ("or", B.OR),
    )
    for symbol in symbols.split()
]  # fmt: skip
_SMALL = [b"0", b"1", b"0", b"1", b"2", b"3", b"9", b"-1", b'""', b"[]", b"99"]
_WRAPPERS = [
    b"-X",
    b"~X",
    b"-X",
    b"~X",
    b"X[Y]",
    b"X[Y]",
    b"X[Y:]",
    b"X[:Y]",
    b"X[::Y]",
    b"[X]",
    b"[*X]",
    b"{*X}",
    b"X[::-1]",
]
_SECOND_CHANGE_SHARE = 0.3
"""Some changes are right only together."""
_FOCUS_SHARE, _TOKENS_SHARE = 0.5, 0.2


def nearby_numbers(value: int, pick: Callable[[int, int], int]) -> list[int]:
    nines = 10 ** max(1, len(str(value)) - 1) - 1
    steps = [
        value - 1,
        value + 1,
        value - 1,
        value + 1,
        value + pick(-4, 4),
        value * 2,
        value // 2,
        -value,
        ~value,
    ]
    return [*steps, value // 10, nines, pick(0, 9), pick(0, 9), pick(0, nines), pick(0, nines)]


class _Mutator:
    def __init__(self, program: Program, donated: list[Part], random: Random) -> None:
        self.program, self.random, self.pick, self.donated = program, random, random.choice, donated
        self.parts, self.texts = program.parts, [token[0] for token in program.tokens]
        self.leaves = [*program.names, *program.names, *_SMALL]
        self.numbers = [part for part in self.parts if type(getattr(part.node, "value", None)) is int]
        self.assignments = [at for at, part in enumerate(self.parts) if isinstance(part.node, ast.NamedExpr)]
        start, end = program.focus or (0, 0)
        self.near_focus = [
            at for at, part in enumerate(self.parts) if program.focus and start - 4 <= part.start <= end + 4
        ]

    def inside(self, at: int) -> Part | None:
        """A part within this one, the upper ones more often."""
        part = self.parts[at]
        inner = self.parts[min(len(self.parts) - 1, at + 1 + int(self.random.expovariate(0.3)))]
        return inner if inner is not part and inner.end <= part.end else None

    def near(self, at: int) -> Part:
        return self.parts[(at + round(self.random.gauss(0, 8))) % len(self.parts)]

    def operand_of(self, part: Part) -> Part | None:
        operands = [*filter(None, map(self.program.part_of.get, ast.iter_child_nodes(part.node)))]
        return self.pick(operands) if operands else None

    def operand(self, at: int) -> Part:
        chance = self.random.random()
        found = self.inside(at) if chance < 0.5 else self.near(at) if chance < 0.6 else None
        return found or Part(0, 0, self.pick(self.leaves), B.ATOM, 0, None)

    def put(self, part: Part, text: bytes, binding: int) -> list[Change]:
        """Brackets are sometimes left out, which regroups the operators around."""
        is_bare = binding >= part.floor or (part.floor <= B.POWER and self.random.random() < 0.4)
        return [(part.start, part.end, text if is_bare else b"(" + text + b")")]

    def keep_part(self, at: int) -> list[Change]:
        return self.put(self.parts[at], inner.text, inner.binding) if (inner := self.inside(at)) else []

    def use_leaf(self, at: int) -> list[Change]:
        return self.put(self.parts[at], self.pick(self.leaves), B.ATOM)

    def use_neighbour(self, at: int) -> list[Change]:
        other = self.near(at)
        return self.put(self.parts[at], other.text, other.binding)

    def swap(self, at: int) -> list[Change]:
        one, other = self.parts[at], self.near(at)
        return self.put(one, other.text, other.binding) + self.put(other, one.text, one.binding)

    def recombine(self, at: int) -> list[Change]:
        part = self.parts[at]
        first, second = (self.inside(at) if self.random.random() < 0.85 else None) or part, self.operand(at)
        if (chance := self.random.random()) < 0.25:
            form = self.pick(_WRAPPERS)
            text = form.replace(b"Y", second.text).replace(
                b"X", first.within(B.ATOM if form[:1] == b"X" else B.UNARY), 1
            )
            return self.put(part, text, B.UNARY if form[:1] in b"-~" else B.ATOM)
        symbol, binding = self.pick(_OPERATORS)
        left, right = (first, second) if chance < 0.7 else (second, first)
        floors = operand_floors(binding) if self.random.random() < 0.5 else (B.TUPLE, B.TUPLE)
        return self.put(part, join(join(left.within(floors[0]), symbol), right.within(floors[1])), binding)

    def change_operator(self, at: int) -> list[Change]:
        node, part_of = self.parts[at].node, self.program.part_of
        operands = [part_of[child] for child in ast.iter_child_nodes(node) if child in part_of]
        if not isinstance(node, ast.BinOp | ast.BoolOp | ast.Compare) or len(operands) < 2:
            return []
        place = self.random.randrange(len(operands) - 1)
        (left, right), (symbol, binding) = operands[place : place + 2], self.pick(_OPERATORS)
        one, other = (left, right) if self.random.random() < 0.7 else (right, left)
        floors = operand_floors(binding) if self.random.random() < 0.6 else (B.TUPLE, B.TUPLE)
        text = join(join(one.within(floors[0]), symbol), other.within(floors[1]))
        return (
            self.put(self.parts[at], text, binding) if len(operands) == 2 else [(left.start, right.end, text)]
        )

    def regroup(self, at: int) -> list[Change]:
        """An operation moves onto an operand of the one inside it: `max(a[0])` gives `max(a)[0]`."""
        outer, text = self.parts[at], self.program.text
        if not (middle := self.operand_of(outer)) or not (inner := self.operand_of(middle)):
            return []

        def around(whole: Part, part: Part, new: bytes, binding: int) -> bytes:
            start = text.index(whole.text, whole.start)
            new = new if binding >= part.floor else b"(" + new + b")"
            return splice(whole.text, part.start - start, part.end - start, new)

        moved = around(outer, middle, inner.text, inner.binding)
        return self.put(outer, around(middle, inner, moved, outer.binding), middle.binding)

    def move_assignment(self, at: int) -> list[Change]:
        """A `:=` goes to another expression nearby, which may hold the same value where it matters."""
        if not self.assignments:
            return []
        at = self.pick(self.assignments)
        old, new, text = self.parts[at], self.near(at), self.program.text
        if not (value := self.program.part_of.get(old.node.value)):
            return []
        opening, closing = self.pick(((b"(", b")"), (b"", b"")))
        opening += old.node.target.id.encode() + b":="
        if new.start <= old.start and old.end <= new.end:
            inside = splice(
                text[new.start : new.end], old.start - new.start, old.end - new.start, value.within(old.floor)
            )
            return [(new.start, new.end, opening + inside + closing)]
        return [*self.put(old, value.text, value.binding), (new.start, new.end, opening + new.text + closing)]

    def change_number(self, at: int) -> list[Change]:
        if not self.numbers:
            return []
        part = self.pick(self.numbers)
        text = (
            b"%d" % self.pick(nearby_numbers(part.node.value, self.random.randint))
            if part.node.value < 1e30
            else b"9"
        )
        # A marker or a base must change everywhere at once.
        everywhere = (
            [each for each in self.numbers if each.text == part.text]
            if self.random.random() < 0.2
            else [part]
        )
        return [(each.start, each.end, text) for each in everywhere]

    def absorb_offset(self, at: int) -> list[Change]:
        node, part_of = self.parts[at].node, self.program.part_of
        if not isinstance(node, ast.BinOp):
            return []
        offset, rest = (
            (node.left, node.right) if isinstance(node.left, ast.Constant) else (node.right, node.left)
        )
        if type(step := getattr(offset, "value", None)) is not int or rest not in part_of or step > 1e30:
            return []
        others = dict.fromkeys(self.pick(self.numbers) for _ in range(self.pick((1, 1, 2, 3))))
        moved = [
            (each.start, each.end, b"%d" % (each.node.value + self.pick((step, -step))))
            for each in others
            if each.node.value < 1e30
        ]
        return self.put(self.parts[at], part_of[rest].text, part_of[rest].binding) + moved

    def borrow(self, at: int) -> list[Change]:
        """A part of another right program, with this one's variables in place of its own."""
        if not (self.donated and self.program.names):
            return []
        part, donated = self.parts[at], self.pick(self.donated)
        theirs = Program(donated.text, self.program.version)
        ours = Program(part.text, self.program.version).names or self.program.names
        names = (
            dict(zip(theirs.names, self.random.sample(ours, len(ours)), strict=False))
            if self.random.random() < 0.7
            else {}
        )
        return self.put(
            part, joined(names.get(token[0], token[0]) for token in theirs.tokens), donated.binding
        )

    def change_tokens(self, at: int) -> list[Change]:
        """`at` counts tokens here. These changes need no tree, and reach into strings."""
        tokens, random, pick = self.program.tokens, self.random, self.pick
        token, values = tokens[at], self.program.names * 2 + DIGITS
        if is_string(token[0]) and random.random() < 0.7:
            place = random.randrange(token.start() + 1, token.end() - 1)
            end = min(place + pick((0, 1, 1, 1, 2, 3)), token.end() - 1)
            return [(place, end, pick((b"", b"", b".", pick(IN_PATTERNS))))]
        run = tokens[
            at : max(at + 1, run_end(self.texts, at, 0 if token[0] in CLOSERS else random.randrange(4)))
        ]
        start, end = token.start(), run[-1].end()
        elsewhere = tokens[(at + random.randint(-8, 8)) % len(tokens)].start()
        options = (
            [(*token.span(), pick(ALIKE.get(token[0], values)))],
            [(start, end, b"")],
            [(start, end, self.program.text[token.end() : run[-1].start()])],
            [(start, end, pick((pick(values), pick(OPERATORS) + pick(values), b"~", b"-")))],
            [(start, start, pick((pick(OPERATORS) + pick(values), b"-", b"~", b"*")))],
            [(start, end, b""), (elsewhere, elsewhere, joined(each[0] for each in run[:: pick((1, 1, -1))]))],
        )
        return pick(options)


_MOVES: list[tuple[int, Callable[[_Mutator, int], list[Change]], str]] = [
    (6, _Mutator.keep_part, "Keep only a part of an expression"),
    (8, _Mutator.use_leaf, "Use a variable or a small constant that does as well"),
    (3, _Mutator.use_neighbour, "Use another expression of the program that does as well"),
    (4, _Mutator.swap, "Swap two expressions"),
    (14, _Mutator.recombine, "Combine the parts of an expression another way"),
    (12, _Mutator.change_operator, "Use another operator"),
    (3, _Mutator.regroup, "Regroup operators, so that brackets go"),
    (2, _Mutator.move_assignment, "Assign with `:=` at another expression"),
    (5, _Mutator.change_number, "Use another constant"),
    (3, _Mutator.absorb_offset, "Fold an offset into other constants"),
    (3, _Mutator.borrow, "Borrow from another program"),
]
_DECK = [move[1:] for move in _MOVES for _ in range(move[0])]


class Mutations(Source):
    name, role, share, effort, needs_tree = "mutations", Role.DRAW, 9, 0.15, False

    def variants(self, program: Program) -> Variants:
        random = self.context.random
        mutator = _Mutator(program, [part for donor in self.context.donors for part in donor.parts], random)
        while program.tokens:
            if mutator.parts and random.random() > _TOKENS_SHARE:
                step, changes = self._of_expressions(mutator)
            else:
                step, changes, at = "Change a few tokens", [], random.randrange(len(program.tokens))
                for _ in range(random.choice((1, 2, 2, 3))):
                    changes += mutator.change_tokens(at)
                    at = (at + random.randint(-4, 4)) % len(program.tokens)
            yield (step, spliced(program.text, changes)) if changes else None

    def _of_expressions(self, mutator: _Mutator) -> tuple[str, list[Change]]:
        random, count = self.context.random, len(mutator.parts)
        is_focused = mutator.near_focus and random.random() < _FOCUS_SHARE
        at = random.choice(mutator.near_focus) if is_focused else int(random.random() * count)
        move, step = random.choice(_DECK)
        changes = move(mutator, at)
        if changes and random.random() < _SECOND_CHANGE_SHARE:
            second = random.choice(_DECK)[0] if random.random() < 0.6 else _Mutator.change_number
            changes += second(mutator, (at + random.randint(-8, 8)) % count)
        return step, changes
