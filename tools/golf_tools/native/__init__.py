"""Loads the C searches. `hatch_build.py` has built each for several levels of processor."""

import ctypes
from functools import cache
from pathlib import Path

from golf_harness import ProblemError


def _load(name: str, level: int) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(Path(__file__).with_name(f"{name}-{level}.so")))
    except OSError as error:
        raise ProblemError(f"{error}. Install golfbench again, which builds it") from None


@cache
def compiled(name: str) -> ctypes.CDLL:
    return _load(name, _load("processor", 0).processor_level())
