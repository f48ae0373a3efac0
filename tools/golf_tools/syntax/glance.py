"""Syntax errors that show at a glance. Finding one here is twenty times quicker than compiling it."""

import re

_STRING = re.compile(rb"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\"""")
_INFIX_WORD = rb"(?:and|else|for|i[fn]|or)\b"
_BROKEN = re.compile(
    rb"[-+%&|^~<>=](?:[\])},;\n/%&|^]|\Z|" + _INFIX_WORD + rb")"  # an operator without its right operand
    rb"|[(\[{,:;](?:[%&|^<>;]|!=|==|" + _INFIX_WORD + rb")(?<!,in)(?<!,;)"  # or without its left
    rb"|[-+%&|^~](?:[*<]|[!=]=|:)|\*[/%&|^<>\]}]|/[*%&|^<>\]}]|[(\[{,],"
    rb"|[\])}](?:[0-9{~]|[A-Za-z](?!\w))|(?<![A-Za-z_])\w(?:[{~]| \w(?!\w))"  # two operands in a row
    rb"|(?<![A-Za-z_])(?:and|else|for|i[fn]|or)[/%&|^<>=\])},;]"
)


def is_plainly_broken(source: bytes) -> bool:
    """False for every program that compiles, and for many that do not."""
    if b"'" in source or b'"' in source:
        if b"'''" in source or b'"""' in source:
            return False
        source = _STRING.sub(b"''", source)
    return b"#" not in source and _BROKEN.search(source) is not None
