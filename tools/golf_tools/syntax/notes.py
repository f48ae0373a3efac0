"""Spelling a program so that none of its lines starts as a problem's notes do."""

import ast
import re

from golf_harness.problem.config import Config
from golf_harness.seeking.subjects import tree_of


def without_notes_marker(program: bytes, config: Config) -> bytes | None:
    """Such a line stands inside a string, whose line break can be an escape. None where it cannot."""
    if not (config.notes and config.split_notes(program)[1]):
        return program
    escaped = re.sub(rb"\n(?=%s)" % re.escape(config.notes.encode()), rb"\\n", program)
    trees = [tree and ast.dump(tree) for tree in (tree_of(program), tree_of(escaped))]
    is_same = trees[0] is not None and trees[0] == trees[1]
    return escaped if is_same and not config.split_notes(escaped)[1] else None
