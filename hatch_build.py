"""Builds the C searches when a wheel is built, with Zig's compiler, which pip installs for the purpose.

Run as a script, it builds them for every supported system with warnings as errors, and keeps nothing.
"""

import itertools
import os
import platform
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = Path(__file__).parent / "tools/golf_tools"
SOURCES = ("synthesis/kernel/search.c", "packing/recoding.c", "native/processor.c")
PROCESSORS = {"x86_64": ("x86_64_v2", "x86_64_v3", "x86_64_v4"), "aarch64": ("baseline",)}
"""Each level is a build of its own. `golf_tools.native` loads the best that the machine can run."""
SYSTEMS = {"linux": "linux-gnu", "darwin": "macos"}
# No contraction, since the kernel must round as Python does. Wide vectors pass only between static functions.
FLAGS = "-O2 -g0 -ffp-contract=off -fno-math-errno -shared -fPIC -ffreestanding -Wall -Wno-psabi"


def build(system: str, machine: str, folder: Path, *flags: str) -> list[Path]:
    def compile_one(source: Path, level: int, cache: str) -> Path:
        library = folder / f"{source.stem}-{level}.so"
        target = ["-target", f"{machine}-{SYSTEMS[system]}", f"-mcpu={PROCESSORS[machine][level]}"]
        unlinked = ["-nostdlib"] if system == "linux" else []  # so that it loads beside any C library
        command = [sys.executable, "-m", "ziglang", "cc", *target, *FLAGS.split(), *unlinked, *flags]
        environment = os.environ | {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache}
        subprocess.run([*command, "-o", library, source], env=environment, check=True)
        return library

    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(os.cpu_count()) as threads:
        levels = range(len(PROCESSORS[machine]))
        jobs = [
            threads.submit(compile_one, PACKAGE / name, level, cache) for name in SOURCES for level in levels
        ]
        return [job.result() for job in jobs]


class NativeHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        from packaging.tags import platform_tags

        machine = {"arm64": "aarch64"}.get(platform.machine(), platform.machine())
        if sys.platform not in SYSTEMS or machine not in PROCESSORS:
            raise SystemExit("golfbench runs on Linux and macOS, on x86-64 and Arm64")
        libraries = build(sys.platform, machine, PACKAGE / "native", "-w")
        build_data["artifacts"] += (f"/{each.relative_to(Path(__file__).parent)}" for each in libraries)
        build_data.update(pure_python=False, tag=f"py3-none-{next(iter(platform_tags()))}")


if __name__ == "__main__":
    for each_system, each_machine in itertools.product(SYSTEMS, PROCESSORS):
        with tempfile.TemporaryDirectory() as scratch:
            built = build(each_system, each_machine, Path(scratch), "-Werror")
            print(f"{each_system} on {each_machine}: {len(built)} libraries built")
