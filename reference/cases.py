"""Where OVOXO's inputs come from. A case is a board: three lines, and a blank one."""

from collections.abc import Iterator

from hypothesis import strategies as st

import tictactoe
from explain import describe
from positions import unfinished

MAX_CASES = 999


def as_case(board: str) -> str:
    return "\n".join(tictactoe.rows(board)) + "\n\n"


def every_case() -> Iterator[str]:
    """Fullest boards first: they are the simplest to work out."""
    return map(as_case, reversed(unfinished()))


strategy = st.deferred(lambda: st.sampled_from(list(every_case())))


def join(cases: list[str]) -> str:
    return f"{len(cases)}\n" + "".join(cases)


def stress() -> Iterator[str]:
    yield join([as_case(tictactoe.START)] * MAX_CASES)
    yield join([as_case(board) for board in unfinished()[:MAX_CASES]])


def layouts(text: str) -> Iterator[str]:
    """The data may have CRLF line ends, and may lack the final blank line or the final newline."""
    bare = text.rstrip("\n")
    yield bare
    yield bare + "\n"
    for spelling in (text, bare, bare + "\n"):
        yield spelling.replace("\n", "\r\n")


def explain(case: str) -> str:
    return describe(tictactoe.parse(case.split()))
