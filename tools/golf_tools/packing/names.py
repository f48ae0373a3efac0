"""A search for the variable names that compress best.

Letters that the text already uses have short Huffman codes, and like code with like names becomes one match.
"""

import ast
import math
import re
from collections import Counter
from collections.abc import Collection
from random import Random

from golf_harness.running.interpreters import Interpreter
from golf_harness.running.syntax import parse_quietly

from ..analysis.exports import script_or_library
from ..analysis.facts import Facts
from ..analysis.renaming import LETTERS, can_rename, rename, renaming_edit, rivals
from ..analysis.scopes import Variable
from ..syntax.parsing import compiles_on, reads_back
from ..syntax.printer import to_source
from ..syntax.trees import apply
from .streams import by_libdeflate

_STEPS, _STEP_BUDGET = 16_000, 6_000_000  # the budget is steps times bytes
_HOTTEST, _COLDEST = 2.0, 0.5  # in bits
_LONGEST_SOURCE = 50_000  # every pair of variables is compared


class _Naming:
    """A program as text with a hole for each mention of a variable that may be renamed."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        variables = [variable for variable in facts.variables if variable.mentions]
        self.free = [variable for variable in variables if can_rename(variable, facts)]
        self.names = {variable: variable.name for variable in variables}
        self.rivals = rivals(facts)
        # Not keywords, lest a parameter catch one meant for `**`; nor the wildcard of a pattern.
        self.barred = {*(facts.starred or ()), *(keyword.arg for keyword in facts.of_type(ast.keyword))}
        if facts.of_type(ast.Match):
            self.barred.add("_")

        marker, plain = "hole", self.printed(self.names)
        while marker in plain:
            marker += "x"
        holes = {variable: f"{marker}{index}_" for index, variable in enumerate(self.free)}
        pieces = re.split(rf"{marker}(\d+)_", self.printed(holes))
        self._pieces, self._holes = pieces, [self.free[int(index)] for index in pieces[1::2]]
        uses = Counter("".join(pieces[::2]))
        self.letters = [letter for letter in LETTERS if letter not in self.barred]
        self.weights = [math.sqrt(uses[letter]) + 0.1 for letter in self.letters]

    def tree(self, names: dict[Variable, str]) -> ast.Module:
        return apply(self.facts.tree, renaming_edit(self.facts, names))

    def printed(self, names: dict[Variable, str]) -> str:
        return to_source(self.tree(names), self.facts.version)

    def bits(self, names: dict[Variable, str]) -> int:
        """Nearly: the zeros that fill the last byte are left out, and any that end the stream with them."""
        self._pieces[1::2] = [names[variable] for variable in self._holes]
        stream = by_libdeflate("".join(self._pieces).encode(), 10)
        return 8 * (len(stream) - 1) + stream[-1].bit_length()

    def neighbour(self, names: dict[Variable, str], random: Random) -> dict[Variable, str] | None:
        """One variable takes a letter. Rivals that hold it get the old name, and so on down the chain."""
        variable = random.choice(self.free)
        old = names[variable]
        if random.random() < 0.3:
            new = names[random.choice(self.free)]
        else:
            [new] = random.choices(self.letters, self.weights)
        changes, waiting = {variable: new}, [variable]
        if random.random() < 0.25:  # its namesakes come along, to keep the matches that they make
            waiting = [other for other in self.free if names[other] == old]
            changes = dict.fromkeys(waiting, new)
        while waiting:
            moved = waiting.pop()
            for rival in self.rivals[moved]:
                if rival not in changes and names[rival] == changes[moved]:
                    changes[rival] = names[moved]
                    waiting.append(rival)
        is_allowed = all(moved in self.free and name not in self.barred for moved, name in changes.items())
        return names | changes if is_allowed and new != old else None


def _anneal(naming: _Naming, steps: int) -> dict[Variable, str]:
    random = Random(0)
    best = current = naming.names
    best_bits = current_bits = naming.bits(current)
    for step in range(steps):
        if (names := naming.neighbour(current, random)) is None:
            continue
        bits = naming.bits(names)
        temperature = _HOTTEST * (_COLDEST / _HOTTEST) ** (step / steps)
        if bits - current_bits <= temperature * random.expovariate(1):
            current, current_bits = names, bits
            if bits < best_bits:
                best, best_bits = names, bits
    return best


def _checked_source(tree: ast.Module, python: Interpreter) -> bytes:
    source = to_source(tree, python.language).encode()
    if not (reads_back(source, tree) and compiles_on(source, python)):
        raise ValueError("the printed program is not the tree's")
    return source


def renamed(source: bytes, python: Interpreter, kept: Collection[str] = ()) -> bytes:
    """The same program, reprinted with names that compress well. `source` itself where that is not safe."""
    version = python.language
    if version < (3, 0) or len(source) > _LONGEST_SOURCE:
        return source
    try:
        facts = script_or_library(parse_quietly(source), python, kept)
        if facts.reads_own_source:
            return source
        # Reading it back also joins variables that have come to share a name in one scope.
        shortened = parse_quietly(_checked_source(rename(facts), python))
        naming = _Naming(facts.of(shortened))
        steps = min(_STEPS, _STEP_BUDGET // (1 + len(naming.printed(naming.names)))) if naming.free else 0
        return _checked_source(naming.tree(_anneal(naming, steps)), python)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return source
