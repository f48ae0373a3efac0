"""Bytes that a source spends for nothing, and bytes that a web form would add."""

import codecs
import re

from golf_harness.problem.folder import Problem
from golf_harness.problem.input import as_text


def _needs_bom(problem: Problem, text: bytes) -> bool:
    """It declares an encoding, which Python 2 wants for all but ASCII, and Python 3.10 for a long line."""
    wanted = " ".join(problem.config.python)
    is_long = max(map(len, text.split(b"\n"))) > 1000 and re.search(r"3\.(\d|10)\b", wanted)
    is_utf8 = text.decode(errors="ignore").encode() == text
    return not text.isascii() and bool(is_long or not is_utf8 or re.search(r"(?<![\d.])2\b|pypy\b", wanted))


def remarks(problem: Problem, source: bytes) -> list[str]:
    found = []
    if source.startswith(codecs.BOM_UTF8) and not _needs_bom(problem, source[3:]):
        found.append("a BOM costs 3 bytes")
    if line_ends := source.count(b"\r\n"):
        found.append(f"CRLF line ends cost {line_ends}")
    if tail := source[len(source.rstrip()) :].replace(b"\r\n", b"\n"):
        what = "a trailing newline" if b"\n" in tail else "trailing space"
        found.append(f"{what} costs {len(tail)}")
    return found + web_form_warning(problem, source)


def notes_hint(problem: Problem, source: bytes) -> list[str]:
    below = re.search(rb"\S\s*?((\r?\n)\s*(#+)[^\n]*(\n\s*#[^\n]*)*)\s*\Z", source[-10_000:])
    if not below or problem.config.notes:
        return []
    return [f'the comments below it cost {len(below[1])}, unless golf.toml has notes = "{below[3].decode()}"']


def web_form_warning(problem: Problem, source: bytes) -> list[str]:
    limit = problem.config.source
    pasted = problem.metric.size(source.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    if limit is not None and problem.metric.size(source) <= limit < pasted:
        return [f"{pasted} if a web form turns each LF into CRLF, which is over the limit"]
    return []


def pasting_warning(source: bytes) -> list[str]:
    is_text = not re.search("[\0-\x08\x0b\x0c\x0e-\x1f\x7f\udc80-\udcff]", as_text(source))
    return [] if is_text else ["It is not plain text: upload the file, because pasting would damage it."]
