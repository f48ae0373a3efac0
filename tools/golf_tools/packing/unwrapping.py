"""Reading a program back out of its wrapper. Nothing is executed: the wrapper is matched as text."""

import ast
import re
import zlib
from codecs import BOM_UTF8

from golf_harness import ProblemError
from golf_harness.problem.files import MAX_SOURCE_BYTES
from golf_harness.running.syntax import parse_quietly

from .wrappers import ALPHABETS, MODULI

_LATIN1 = r"(?i:l1|latin[-_]?1)"
_LITERAL = r"""(?P<literal>["'].*["'])"""
_CODING_LINE = re.compile(rf"#.*coding[:=] *{_LATIN1}\b.*\n".encode())


def _form(pattern: str) -> re.Pattern[str]:
    """Either kind of quote will do, and so will a newline that an editor has added."""
    return re.compile(pattern.replace('"', "[\"']").replace("LITERAL", _LITERAL) + r"\s*", re.DOTALL)


_DEFLATED = _form(
    r'(?:import zlib(?:,(?P<imports>[\w., ]+[\n;])|[\n;])exec\(zlib|exec\(__import__\("zlib"\))'
    rf'\.decompress\(bytes\(LITERAL,"{_LATIN1}"\),(?:-(?:[89]|1[0-5])|~9)\)\)'
)
_DEFLATED_FOR_PYTHON2 = _form(r'execLITERAL\.decode\("zip"\)')
_TWO_TO_ONE = _form(r'exec\(bytes\(LITERAL,"[uU]16"\)\[(?P<start>[23]):\]\)')
_THREE_TO_ONE = _form(
    rf"exec\(bytes\(ord\(c\)%i(?P<formula>{'|'.join(map(re.escape, ALPHABETS))})"
    rf'for c inLITERALfor i in b"{MODULI.decode()}"\)\)'
)


def _text(packed: bytes) -> str:
    if coding_line := _CODING_LINE.match(packed):
        return packed[coding_line.end() :].decode("latin-1")
    body = packed.removeprefix(BOM_UTF8)
    is_python2 = body.startswith((b'exec"', b"exec'"))
    return body.decode("latin-1" if is_python2 else "utf-8", errors="surrogateescape")


def _string(match: re.Match[str]) -> str:
    match parse_quietly(match["literal"]).body:
        case [ast.Expr(ast.Constant(str(text)))]:
            return text
    raise ValueError("the payload is not one string")


def _inflate(stream: str, window: int) -> bytes:
    inflater = zlib.decompressobj(window)
    data = inflater.decompress(stream.encode("latin-1"), MAX_SOURCE_BYTES + 1)
    if not inflater.eof and len(data) <= MAX_SOURCE_BYTES:
        raise ValueError("the stream is cut short")
    return data


def _payload(text: str) -> bytes:
    if match := _DEFLATED.fullmatch(text):
        imports = f"import {match['imports']}" if match["imports"] else ""
        return imports.encode() + _inflate(_string(match), -zlib.MAX_WBITS)
    if match := _DEFLATED_FOR_PYTHON2.fullmatch(text):
        return _inflate(_string(match), zlib.MAX_WBITS)
    if match := _TWO_TO_ONE.fullmatch(text):
        return _string(match).encode("utf-16-le")[int(match["start"]) - 2 :]
    if match := _THREE_TO_ONE.fullmatch(text):
        alphabet, padding = ALPHABETS[match["formula"]]
        return bytes(alphabet[ord(c) % modulus] for c in _string(match) for modulus in MODULI).rstrip(padding)
    raise ProblemError("it is in none of the forms that golf pack writes")


def unpack(source: bytes) -> bytes:
    """The original bytes. The message of a ProblemError lacks the file's name."""
    try:
        original = _payload(_text(source))
    except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError, zlib.error) as error:
        raise ProblemError(f"the packed program is damaged: {error}") from None
    if len(original) > MAX_SOURCE_BYTES:
        raise ProblemError("it unpacks to more than 1 MiB")
    return original
