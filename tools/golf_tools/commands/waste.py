"""Bytes that a source spends for nothing, and bytes that a web form would add."""

import codecs

from golf_harness.problem.folder import Problem


def without_free_bytes(source: bytes) -> bytes:
    return source.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").rstrip()


def remarks(problem: Problem, source: bytes) -> list[str]:
    found = []
    if source.startswith(codecs.BOM_UTF8):
        found.append("a BOM costs 3 bytes")
    if line_ends := source.count(b"\r\n"):
        found.append(f"CRLF line ends cost {line_ends}")
    if tail := source[len(source.rstrip()) :].replace(b"\r\n", b"\n"):
        what = "a trailing newline" if b"\n" in tail else "trailing space"
        found.append(f"{what} costs {len(tail)}")
    return found + web_form_warning(problem, source)


def web_form_warning(problem: Problem, source: bytes) -> list[str]:
    limit = problem.config.source
    pasted = problem.size(source.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    if limit is not None and problem.size(source) <= limit < pasted:
        return [f"{pasted} if a web form turns each LF into CRLF, which is over the limit"]
    return []
