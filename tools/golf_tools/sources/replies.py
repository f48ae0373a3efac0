"""The programs in a language model's reply. The judge decides, so every plausible reading counts."""

import itertools
import re
import textwrap
from collections.abc import Iterator

from golf_harness.seeking.subjects import tree_of

MOST_READINGS = 12
_WRAP = re.compile(r"(?:\x1b\[(\d+)D)?\x1b\[K\n")
"""How a terminal is told to take back the start of a word, which then comes again on a new line."""
_CONTROL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_END_MARK = re.compile(r"\s*(\[end of text\]|<\|\w+\|>|</s>|> EOF by user)\s*\Z")
_BLOCK = re.compile(r"(?ms)^[ \t]*(`{3,}|~{3,})[^\n`]*\n(.*?)\n[ \t]*\1")
_FENCE = re.compile(r"`{3,}|^[ \t]*~{3,}|</?think(?:ing)?>|</?code>", re.MULTILINE)
_LANGUAGE = re.compile(r"\A(?:[ \t]*[\w+#.-]*[ \t]*\n|py(?:thon)?3? )")
_INLINE = re.compile(r"(?<!`)`([^`\n]{8,})`(?!`)")


def as_plain_text(reply: str) -> str:
    text = ""
    pieces = _WRAP.split(reply.replace("\r\n", "\n"))
    for piece, taken_back in itertools.zip_longest(pieces[::2], pieces[1::2]):
        text += _CONTROL_CODE.sub("", piece)
        text = text[: len(text) - int(taken_back or 0)]
    return _END_MARK.sub("", text)


def _looks_like_a_program(text: str) -> bool:
    """Prose seldom parses, and a word or two that do are no program."""
    return bool(re.search(r"\w\(|=", text) and tree_of(text.encode(errors="replace")))


def _loose_readings(text: str) -> Iterator[str]:
    """Whatever lies between two fences, before the first or after the last, wherever those stand."""
    *closed, last = _FENCE.split(text)
    for piece in [*closed, last]:
        yield _LANGUAGE.sub("", piece) if closed else piece
    if closed and not _looks_like_a_program(textwrap.dedent(_LANGUAGE.sub("", last))):
        yield _LANGUAGE.sub("", last).rpartition("\n")[0]  # it was cut off in its last line


def programs_in(reply: str) -> list[str]:
    """Those in proper blocks come last, and are kept though they do not parse: they may be mended."""
    text = as_plain_text(reply)
    blocks = [match[2] for match in _BLOCK.finditer(text)]
    loose = [
        *filter(_looks_like_a_program, (textwrap.dedent(each).strip() for each in _loose_readings(text)))
    ]
    if loose:  # a stray fence turns the blocks inside out, and what they then hold is prose
        blocks = [each for each in blocks if re.search(r"\w\(|=", each)]
    proper = [textwrap.dedent(each).strip("\n") for each in blocks if each.strip()]
    readings = [each for each in loose if each not in map(str.strip, proper)] + proper
    return list(dict.fromkeys(readings or filter(_looks_like_a_program, _INLINE.findall(text))))[
        -MOST_READINGS:
    ]
