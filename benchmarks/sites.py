"""golfbench on other people's problems. Give it the paths of clones; nothing in them is changed."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from golf_harness import ProblemError, check

GOLF = [sys.executable, "-m", "golf_tools"]
BARE = """import json, sys
task = json.load(open(sys.argv[1]))
exec(open(sys.argv[2], "rb").read(), names := {})
for example in sum(task.values(), []):
    names["p"](example["input"])
"""
FILED_AS = {
    "accepted": {"AC"},
    "slow_accepted": {"AC", "TLE"},
    "partially_accepted": {"WA", "RE", "TLE"},
    "wrong_answer": {"WA"},
    "time_limit_exceeded": {"TLE"},
    "run_time_error": {"RE", "MLE"},
}


def task_folder(clone: Path, name: str, scratch: Path) -> Path:
    (scratch / name / "samples").mkdir(parents=True)
    shutil.copy(clone / f"tasks/{name}.json", scratch / name / "samples")
    shutil.copy(clone / f"solutions/{name}.py", scratch / name / "a.py")
    (scratch / name / "golf.toml").write_text('judge.venue = "google-code-golf"\n')
    return scratch / name


def measure_task(folder: Path) -> tuple[list[int], bool]:
    """The sizes as written, minified and packed, and whether all three pass."""
    files = [folder / name for name in ("a.py", "minified.py", "packed.py")]
    for command, file in zip((["minify"], ["pack", "--rename"]), files[1:], strict=True):
        subprocess.run([*GOLF, *command, "a.py", "-o", file], cwd=folder, check=True, capture_output=True)
    sources = [file.read_bytes() for file in files]
    is_right = all(check(source, folder) for source in set(sources))
    return [*map(len, sources)], is_right


def seconds_of(command: Sequence[str | Path], folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def championship(clone: Path, scratch: Path) -> bool:
    folders = [task_folder(clone, f"task{number:03}", scratch) for number in range(1, 401, 2)]
    bare, ours, within = [], [], 0
    for folder in folders[::10]:
        bare.append(seconds_of([sys.executable, "-c", BARE, f"samples/{folder.name}.json", "a.py"], folder))
        ours.append(seconds_of([*GOLF, "check", "a.py"], folder))
        within += ours[-1] <= max(2 * bare[-1], bare[-1] + 0.3)
    print(
        f"golf check, median of {len(bare)} tasks: {statistics.median(ours):.2f} s, a bare script "
        f"{statistics.median(bare):.2f} s; {within} take at most twice as long or 0.3 s more",
        flush=True,
    )
    with ProcessPoolExecutor() as pool:
        rows = list(pool.map(measure_task, folders))
    bad = [
        folder.name
        for folder, (sizes, is_right) in zip(folders, rows, strict=True)
        if not is_right or max(sizes) > sizes[0]
    ]
    totals = [sum(column) for column in zip(*(sizes for sizes, _ in rows), strict=True)]
    print("as written, minified, packed with --rename:", *(f"{total:,}" for total in totals), "bytes")
    print(f"{len(rows) - len(bad)} of {len(rows)} pass in all three forms, and none longer", *bad)
    return not bad


def kattis(clone: Path, scratch: Path) -> bool:
    is_right = True
    for original in sorted(clone.glob("examples/*/")):
        package = shutil.copytree(original, scratch / original.name, symlinks=True)
        for file in sorted(package.glob("submissions/*/*.py")):
            if b"python2" not in file.read_bytes():
                try:
                    outcome = str(check(file).verdict)
                    is_right &= outcome in FILED_AS[file.parent.name]
                except ProblemError as error:
                    outcome = str(error).rpartition(": ")[2]
                    is_right &= "cannot judge" in outcome
                print(f"{file.relative_to(scratch)}: {outcome}")
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--championship", type=Path, metavar="CLONE", help="of Seek64/NeurIPS-Code-Golf-2025")
    parser.add_argument("--kattis", type=Path, metavar="CLONE", help="of Kattis/problemtools")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        runs = ((kattis, options.kattis), (championship, options.championship))
        outcomes = [measure(clone.resolve(), Path(scratch)) for measure, clone in runs if clone]
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
