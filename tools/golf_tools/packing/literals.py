"""The shortest string literal for arbitrary text, as Python reads it from a file."""

import re

QUOTES = ('"', "'", '"""', "'''")

# A backslash stays itself unless what follows makes an escape of it, or is escaped in its turn.
_ACTIVE_BACKSLASH = r"""\\(?=[\\'"abfnrtvxNuU0-7\n\r\0\ud800-\udfff]|\Z)"""
# A file cannot hold NUL or a surrogate, and its CR would be read as LF.
_UNWRITABLE = r"\0[0-7]?|[\r\ud800-\udfff]"
_NEEDS_ESCAPE = {
    quote: re.compile(
        f"{_ACTIVE_BACKSLASH}|{_UNWRITABLE}|"
        + (rf"[\n{quote}]" if len(quote) == 1 else rf"{quote}|{quote[0]}\Z")
    )
    for quote in QUOTES
}


def _escape(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == "\0":
        return "\\000" + text[1] if text[1:] else "\\0"
    if text in "\\\"'" or text in QUOTES:
        return text[:-1] + "\\" + text[-1]
    return text.encode("unicode_escape").decode()


def literal(text: str) -> str:
    return min((quote + _NEEDS_ESCAPE[quote].sub(_escape, text) + quote for quote in QUOTES), key=len)
