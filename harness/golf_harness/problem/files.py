"""Reading and writing users' files: clear errors, and no half-written file."""

import codecs
import os
import secrets
import stat
from pathlib import Path

from ..errors import ProblemError

MAX_SOURCE_BYTES = 1 << 20


def shown(path: Path) -> str:
    """The path as a user in the current directory would type it."""
    absolute = os.path.abspath(path)
    relative = os.path.relpath(absolute)
    return absolute if relative.startswith("../..") else relative


def read_bytes(path: Path, at_most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(at_most)
    except OSError as error:
        raise ProblemError(f"{shown(path)}: {error.strerror}") from None


def read_source(path: Path) -> bytes:
    source = read_bytes(path, MAX_SOURCE_BYTES + 1)
    if len(source) > MAX_SOURCE_BYTES:
        raise ProblemError(f"{shown(path)}: a source may be at most 1 MiB")
    return source


def read_saved_text(path: Path) -> bytes:
    """A file from a text editor, without the mark that Windows puts in front."""
    data = read_bytes(path)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ProblemError(f"{shown(path)}: the file is UTF-16; save it as UTF-8")
    return data.removeprefix(codecs.BOM_UTF8)


def write_new(path: Path, data: bytes) -> bool:
    """In one step, and only if the name is free."""
    draft = path.with_name(f".golf-{secrets.token_hex(6)}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(draft, data)
        try:
            os.link(draft, path)
        finally:
            draft.unlink()
    except OSError as error:
        if os.path.lexists(path):
            return False
        raise ProblemError(f"{shown(path)}: cannot write: {error.strerror}") from None
    return True


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file in one step. Links and permissions stay as they are."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".golf-{secrets.token_hex(6)}.tmp")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # /dev/stdout or a pipe, which must not be replaced
            return
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ProblemError(f"{shown(path)}: cannot write: {error.strerror}") from None
