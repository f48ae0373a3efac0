"""`--replace`: templates from a program that works, with a hole where an expression stands."""

from typing import Any

from golf_harness import ProblemError
from golf_harness.seeking.untested import Untested

from ..syntax.splicing import line_starts
from ..trials.tester import Tester
from .template import Template, places_of

_TRYING_WORK = 5000


def whole_places(text: str, source: bytes, name: str, tester: Tester) -> list[tuple[int, int]]:
    """Where the text is an expression of its own, which `b+c` in `a*b+c` is not."""

    def passes(program: bytes) -> bool:
        return all(
            tester.passes(program, test) for test in tester.work.budget(_TRYING_WORK).over(tester.tests)
        )

    if not (places := places_of(text, source, tester.python.language < (3, 0))):
        raise ProblemError(f"{name}: {text} is not in it, outside strings and comments")
    if not passes(source):
        raise ProblemError(
            f"{name}: --replace needs a program that works, and golf check shows why this fails"
        )
    whole = [(start, end) for start, end in places if passes(b"%s(%s)%s" % _cut(source, start, end))]
    if not whole:
        raise ProblemError(f"{name}: {text} is not a whole expression there")
    return whole


def untested_in(source: bytes, place: tuple[int, int], tester: Tester) -> Untested | None:
    """A part that lies in the place or around it, and that no input tests."""
    try:
        _, parts = tester.untested(source)
    except (SyntaxError, ValueError):
        return None
    starts = line_starts(source)
    for part in parts:
        node: Any = part.node
        start, end = starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset
        if start < place[1] and place[0] < end:
            return part
    return None


def _cut(source: bytes, start: int, end: int) -> tuple[bytes, bytes, bytes]:
    return source[:start], source[start:end], source[end:]


def template_at(source: bytes, place: tuple[int, int], name: str, python2: bool) -> Template:
    """Brackets and spaces that only the old expression needed go with it."""
    head, text, tail = _cut(source, *place)
    is_call = head[:-1].rstrip()[-1:] in (b")", b"]") or head[-2:-1].isalnum()
    if head.endswith(b"(") and tail.startswith(b")") and not is_call:
        head, text, tail = head[:-1], b"(" + text + b")", tail[1:]
    if head[-2:-1].isalpha() and head.endswith(b" "):
        head = head[:-1]
    if tail[1:2].isalpha() and tail.startswith(b" "):
        tail = tail[1:]
    return Template(head + b"??" + tail, name, python2, text.decode(errors="replace"))
