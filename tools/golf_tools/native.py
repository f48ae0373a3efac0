"""Compiles one of the project's C files for this processor, and loads it.

The compiler is Zig's, which pip installs. It keeps what it has built, so only the first use takes a moment.
"""

import ctypes
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from golf_harness import ProblemError
from golf_harness.problem.store import user_store

_FLAGS = "-O2 -g0 -mcpu=native -ffp-contract=off -fno-math-errno -w -shared -fPIC -nostdlib -ffreestanding"


@cache
def compiled(source: Path) -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as scratch:
        kept = user_store().home / "zig"
        try:
            kept.mkdir(parents=True, exist_ok=True)
        except OSError:
            kept = Path(scratch)
        built = Path(scratch, f"{source.stem}.so")
        done = subprocess.run(
            [sys.executable, "-m", "ziglang", "cc", *_FLAGS.split(), "-o", built, source.name],
            cwd=source.parent,
            env=os.environ | {"ZIG_GLOBAL_CACHE_DIR": str(kept), "ZIG_LOCAL_CACHE_DIR": str(kept)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise ProblemError(f"{source.name}: cannot compile: {done.stderr.strip():.2000}")
        return ctypes.CDLL(str(built))
