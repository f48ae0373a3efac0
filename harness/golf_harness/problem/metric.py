"""What a program costs."""

import io
import tokenize
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    unit: str
    size: Callable[[bytes], int]


def count_characters(source: bytes) -> int:
    """Characters as the file's own encoding reads them. A BOM is one, and so is each stray byte."""
    if source.isascii():
        return len(source)
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
        return len(source.decode(encoding.removesuffix("-sig"), "surrogateescape"))
    except (SyntaxError, ValueError, LookupError):
        return len(source.decode("utf-8", "surrogateescape"))


BYTES = Metric("bytes", len)
CHARS = Metric("chars", count_characters)
METRICS = {metric.unit: metric for metric in (BYTES, CHARS)}
