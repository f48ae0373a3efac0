"""Declares a trick as a table of source patterns."""

import ast

from ..analysis.facts import Facts
from .catalogue import Guard, rewrite
from .patterns import Template
from .toolkit import Proposals, fresh_names, substitute


def trick(
    name: str,
    summary: str,
    *rows: tuple[str, ...],
    since: tuple[int, int] = (3, 0),
    when: Guard | None = None,
) -> None:
    """Register a trick written as patterns. A row is a pattern and what to try in its place.

    In a replacement, `NEW` stands for a variable that the program does not use yet.
    """
    patterns = [(Template(before, after), "NEW" in after) for before, *afters in rows for after in afters]

    def propose(node: ast.AST, facts: Facts) -> Proposals:
        for pattern, needs_name in patterns:
            found = isinstance(node, pattern.root) and pattern.match(node, facts)
            if found and (when is None or when(found, facts)):
                if needs_name:
                    new = {"NEW": next(fresh_names(facts.tree))}
                    found["replacement"] = substitute(found["replacement"], new)
                yield dict(pattern.edit(found))

    propose.__name__, propose.__doc__ = name, summary
    rewrite(on=tuple({pattern.root: None for pattern, _ in patterns}), safe=False, since=since)(propose)
