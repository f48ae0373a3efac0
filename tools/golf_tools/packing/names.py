"""Which names and spellings in a program the search for a stream may change.

Letters that the text already uses have short Huffman codes, and like code with like names becomes one match.
"""

import ast
import re
from collections.abc import Collection
from typing import NamedTuple

from golf_harness.running.interpreters import Interpreter
from golf_harness.running.syntax import parse_quietly

from ..analysis.exports import script_or_library
from ..analysis.facts import Facts
from ..analysis.renaming import LETTERS, can_rename, rename, renaming_edit, rivals
from ..syntax.parsing import compiles_on, reads_back
from ..syntax.printer import to_source
from ..syntax.trees import apply
from .recoding import LONGEST_TEXT, Freedom, Renamable
from .spellings import respellings
from .streams import by_libdeflate

_ALIKE = bytes.maketrans(b"'\t\n", b'" ;')
_LONGEST_SOURCE = 50_000  # every pair of variables is compared


class Naming(NamedTuple):
    source: bytes
    freedom: Freedom


def _renamable(facts: Facts, has_oracle: bool) -> tuple[bytes, list[Renamable]]:
    variables = [variable for variable in facts.variables if variable.mentions]
    free = [each for each in variables if can_rename(each, facts) and each.name in [*LETTERS]]
    # Not keywords, lest a parameter catch one meant for `**`; nor the wildcard of a pattern.
    barred = {*(facts.starred or ()), *(keyword.arg for keyword in facts.of_type(ast.keyword))}
    barred |= {"_"} if facts.of_type(ast.Match) else set()
    marker, plain = "hole", to_source(facts.tree, facts.version)
    while marker in plain:
        marker += "x"
    holes = {each: each.name for each in variables} | {each: f"{marker}{at}_" for at, each in enumerate(free)}
    marked = to_source(apply(facts.tree, renaming_edit(facts, holes)), facts.version)
    first, *pieces = re.split(rf"{marker}(\d+)_", marked)
    source, positions = bytearray(first.encode()), [list[int]() for _ in free]
    for number, piece in zip(map(int, pieces[::2]), pieces[1::2], strict=True):
        positions[number].append(len(source))
        source += (free[number].name + piece).encode()
    if source != plain.encode() or len(source) > LONGEST_TEXT or not all(positions):
        return plain.encode(), []
    numbers, found = {each: at for at, each in enumerate(free)}, []
    all_rivals = rivals(facts, may_hide=has_oracle and facts.version < (3, 12))
    for variable, own in zip(free, positions, strict=True):
        taken = barred | {rival.name for rival in all_rivals[variable] if rival not in numbers}
        letters = "".join(letter for letter in LETTERS if letter not in taken).encode()
        found.append(
            Renamable(own, {numbers[each] for each in all_rivals[variable] if each in numbers}, letters)
        )
    return bytes(source), found


def _checked_source(tree: ast.Module, facts: Facts, python: Interpreter) -> bytes:
    source = to_source(tree, facts.version).encode()
    if not (reads_back(source, tree) and compiles_on(source, python)):
        raise ValueError("the printed program is not the tree's")
    return source


def naming(
    source: bytes, python: Interpreter, kept: Collection[str] = (), has_oracle: bool = False
) -> Naming | None:
    """The same program, reprinted with short names. None where that is not safe."""
    if python.language < (3, 0) or len(source) > _LONGEST_SOURCE:
        return None
    try:
        facts = script_or_library(parse_quietly(source), python, kept)
        if facts.reads_own_source:
            return None
        # Names that are short already may have been chosen with care.
        is_short = all(
            len(each.name) == 1 for each in facts.variables if each.mentions and can_rename(each, facts)
        )
        # Reading it back also joins variables that have come to share a name in one scope.
        printed = _checked_source(facts.tree if is_short else rename(facts), facts, python)
        text, variables = _renamable(facts.of(parse_quietly(printed)), has_oracle)
        # So may its quotes and line breaks.
        is_alike = source.translate(_ALIKE) == text.translate(_ALIKE)
        if is_alike and len(by_libdeflate(source, 12)) <= len(by_libdeflate(text, 12)):
            text = source
        spellings = respellings(text, facts.of(parse_quietly(text))) if len(text) <= LONGEST_TEXT else ()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return Naming(text, Freedom(variables, spellings))
