"""A program's text, with each view of it that a source may want. A view is made when first asked for."""

import ast
import re
import string
from collections.abc import Collection
from functools import cached_property
from itertools import pairwise
from typing import Any

from golf_harness.running.interpreters import Version
from golf_harness.running.syntax import parse_quietly

from ..analysis.facts import Facts
from ..syntax.printer import expression_source, to_source
from ..syntax.splicing import Change, Part, line_starts, parts_of, spliced, tightness
from ..syntax.tokens import tokens_in
from ..syntax.trees import Edit, apply, walk

BYTES_PRINTED_IN_A_UNIT, BYTES_PARSED_IN_A_UNIT = 130, 14
_NEW_NAME = re.compile(rb"v(?<!\wv)\d+\b")
"""What a trick calls a variable that it adds."""
_PRINTED_WHOLE = (ast.Tuple, ast.NamedExpr, ast.GeneratorExp, ast.Starred, ast.Slice, ast.Yield)
_NAME_FIELDS: dict[type, str] = {ast.Name: "id", ast.arg: "arg"}


class Program:
    def __init__(
        self, text: bytes, version: Version, kept: Collection[str] = (), focus: tuple[int, int] | None = None
    ) -> None:
        self.text, self.version, self._kept = text, version, kept
        self.focus = focus
        """Where the last step changed it, and so where that step's cost may be paid back."""
        self.is_early = False
        """Rewrites that hide what others look for, such as aliases, are held back."""

    @cached_property
    def tree(self) -> ast.Module | None:
        """None where it cannot be parsed."""
        try:
            return parse_quietly(self.text) if self.version >= (3, 0) else None
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None

    @cached_property
    def printed(self) -> bytes:
        """With the least layout."""
        try:
            return to_source(self.tree, self.version).encode() if self.tree else self.text
        except (ValueError, RecursionError):
            return self.text

    @cached_property
    def facts(self) -> Facts:
        assert self.tree
        return Facts(self.tree, self.version, has_oracle=True, kept=self._kept)

    @cached_property
    def tokens(self) -> list[re.Match[bytes]]:
        return tokens_in(self.text)

    @cached_property
    def parts(self) -> list[Part]:
        return parts_of(self.text, self.tree) if self.tree else []

    @cached_property
    def part_of(self) -> dict[ast.AST, Part]:
        return {part.node: part for part in self.parts}

    @cached_property
    def names(self) -> list[bytes]:
        """Its variables of one letter."""
        return list(
            dict.fromkeys(token[0] for token in self.tokens if len(token[0]) == 1 and token[0].isalpha())
        )

    @cached_property
    def spare_names(self) -> list[bytes]:
        used = set(re.findall(rb"(?<![A-Za-z_])[A-Za-z](?!\w)", self.text))
        return [letter for letter in map(str.encode, string.ascii_letters) if letter not in used]

    def edited(self, edit: Edit) -> bytes | None:
        """The text after an edit of the tree. None if no text spells it."""
        assert self.tree
        try:
            text = self._spliced(edit) or to_source(apply(self.tree, edit), self.version).encode()
        except Exception:  # an unsafe edit may make any tree at all
            return None
        new = [name for name in dict.fromkeys(_NEW_NAME.findall(text)) if name not in self.text]
        letters = dict(zip(new, self.spare_names, strict=False)) if new else None
        return _NEW_NAME.sub(lambda match: letters.get(match[0], match[0]), text) if letters else text

    def _spliced(self, edit: Edit) -> bytes | None:
        """None unless the edit only swaps names and expressions that lie apart."""
        if b"f'" in self.text or b'f"' in self.text:
            return None
        changes = []
        for node, new in edit.items():
            if not (change := self._renaming(node, new) or self._replacement(node, new, edit)):
                return None
            changes.append(change)
        overlaps = any(end > start for (_, end, _), (start, _, _) in pairwise(sorted(changes)))
        return None if overlaps else spliced(self.text, changes)

    def _renaming(self, node: Any, new: Any) -> Change | None:
        field = _NAME_FIELDS.get(type(node))
        if not field or type(new) is not type(node) or getattr(node, "annotation", None):
            return None
        if getattr(new, "annotation", None) or node.lineno >= len(self._line_starts):
            return None
        line = self._line_starts[node.lineno]
        return line + node.col_offset, line + node.end_col_offset, getattr(new, field).encode()

    def _replacement(self, node: Any, new: Any, edit: Edit) -> Change | None:
        part = self.part_of.get(node)
        if not part or not isinstance(new, ast.expr) or isinstance(new, _PRINTED_WHOLE):
            return None
        if len(edit) > 1 and not edit.keys().isdisjoint(walk(new)):
            return None
        text = expression_source(new, self.version).encode()
        return part.start, part.end, text if tightness(new) >= part.floor else b"(" + text + b")"

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.text)
