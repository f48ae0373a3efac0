"""Regular expressions, also where they stand inside the text of an `exec`."""

import ast
import re
from collections.abc import Iterator

from ...analysis.facts import Facts
from .. import toolkit as t
from ..rewrite import Proposals, example, rewrite

_PIECE = re.compile(r"\.\{\d+\}|\[\^?\]?[^]]*\]|\\+.|\(\?<?[=!:]|.", re.DOTALL)
_LONGEST_CUT, _LONGEST_TEXT = 12, 300
_SPELLINGS = (
    (r"\(, (\w)\)([*+])", (r"[\1, ]\2", r"[^)]\2")),
    (r"\[\^?[^]]+\]|\\+d", (".", r"\\d", "[^0]", "[^)]")),
    (r"\{\d*,\d*\}|[*+]\??", ("*", "+", "*?", "?")),
    (r"\(\?[=:]([^()]*)\)", (r"\1",)),
    (r"\(([^()]*)\)", (r"\1",)),
    (r"(\w)\(\?=([^()|]*)\)\|\1\(\?=([^()|]*)\)", (r"\1(?=\2|\3)",)),
    (r"(\.\{\d+\}|\.+)(\w|\[[^]]*\])\|(\.\{\d+\}|\.+)\2", (r"(\1|\3)\2",)),
    (r"\(\?!,\)", (r"(?!.,)",)),
    (r"', ?'(\w+), ", (r"','\1,",)),
)


def _skipped(piece: str) -> int:
    """The characters that a piece matches."""
    return int(piece[2:-1]) if piece.startswith(".{") else 1


def _variants(text: str) -> Iterator[str]:
    for pattern, replacements in _SPELLINGS:
        for found in re.finditer(pattern, text):
            yield from (
                text[: found.start()] + found.expand(new) + text[found.end() :] for new in replacements
            )
    pieces = _PIECE.findall(text)
    for start in range(len(pieces)):
        for end in range(start + 1, min(start + _LONGEST_CUT, len(pieces)) + 1):
            run = pieces[start:end]
            before, after = "".join(pieces[:start]), "".join(pieces[end:])
            if sum(piece[0] == "(" for piece in run) == run.count(")"):
                yield before + after
                if run[1:] and any(piece[0] == "." for piece in run):
                    yield f"{before}.{{{sum(map(_skipped, run))}}}{after}"


@example("re.sub('0(?=..8.{19}8,.8)',a,b)", "re.sub('0(?=..8.{19}8)',a,b)")
@example("re.sub('0(?=, 8.{19}8)',a,b)", "re.sub('0(?=.{22}8)',a,b)")
@rewrite(on=ast.Constant)
def loosen_pattern(node: ast.Constant, facts: Facts) -> Proposals:
    """Cut or loosen a part of a regular expression."""
    text = t.string(node) or ""
    if 2 < len(text) < _LONGEST_TEXT and re.search(r"\(\?|\.[{*]|\[[\d^]|\\\d", text):
        yield from map(
            ast.Constant,
            facts.shuffled([each for each in dict.fromkeys(_variants(text)) if len(each) <= len(text) + 1]),
        )
