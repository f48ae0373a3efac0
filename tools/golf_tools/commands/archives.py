"""Zips of programs."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from golf_harness import ProblemError
from golf_harness.problem.files import MAX_SOURCE_BYTES, shown

MOST_MEMBERS = 20_000
MOST_MEBIBYTES = 64


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Stored, and with the format's earliest date, so that the same files give the same bytes anywhere."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, files[name])
    return buffer.getvalue()


def _require_modest(entries: list[zipfile.ZipInfo]) -> None:
    if len(entries) > MOST_MEMBERS:
        raise ValueError(f"it holds more than the limit of {MOST_MEMBERS:,} files")
    if sum(entry.file_size for entry in entries) > MOST_MEBIBYTES << 20:
        raise ValueError(f"it unpacks to more than the limit of {MOST_MEBIBYTES} MiB")
    names = set()
    for entry in entries:
        path = PurePosixPath(entry.filename.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts:
            raise ValueError(f"the path {entry.filename} leaves the zip's folder")
        if entry.filename in names:
            raise ValueError(f"it holds {entry.filename} twice")
        if entry.file_size > MAX_SOURCE_BYTES and path.suffix == ".py":
            raise ValueError(f"{entry.filename} is over the limit of 1 MiB for a source")
        names.add(entry.filename)


def members_of(path: Path) -> dict[str, bytes]:
    """Read into memory: no member ever becomes a file under its own name."""
    try:
        with zipfile.ZipFile(path) as archive:
            _require_modest(entries := [entry for entry in archive.infolist() if not entry.is_dir()])
            return {entry.filename: archive.read(entry) for entry in entries}
    except (
        zipfile.BadZipFile,
        ValueError,
        RuntimeError,
        EOFError,
        OSError,
        zlib.error,
        lzma.LZMAError,
    ) as error:
        raise ProblemError(f"{shown(path)}: {error}") from None
