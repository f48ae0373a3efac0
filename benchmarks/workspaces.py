"""Workspaces: a championship team's repository, growth with the number of problems, and a cluster."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

GOLF = [sys.executable, "-m", "golf_tools"]
SETTINGS = """judge.venue = "google-code-golf"

[workspace]
samples = "tasks/{name}.json"
solutions = "solutions/{name}.py"
"""
WASTEFUL = """def p(grid):
    result = []
    for row in grid:
        result.append([cell + %d for cell in row[::-1]])
    return result
"""


def timed(label: str, command: list[str], folder: Path) -> float:
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
    seconds = time.perf_counter() - started
    exit_status = os.waitstatus_to_exitcode(status)
    print(f"{label}: {seconds:.1f} s, {usage.ru_maxrss / 1024:.0f} MB, exit status {exit_status}", flush=True)
    return seconds


def championship(clone: Path, root: Path) -> None:
    shutil.copytree(clone, root, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True)
    (root / "golf.toml").write_text(SETTINGS)
    theirs = timed("the team's judge.py", [sys.executable, "judge.py"], root)
    print(f"{timed('cold check', [*GOLF, 'check'], root) / theirs:.2f} of judge.py")
    timed("submission", [*GOLF, "submission"], root)
    with zipfile.ZipFile(root / "submission.zip") as archive:
        sizes = [entry.file_size for entry in archive.infolist()]
    print(f"{len(sizes)} entries, {sum(sizes):,} bytes")
    timed("score, from the cache", [*GOLF, "score"], root)
    with (root / "solutions/task001.py").open("ab") as file:
        file.write(b";0")
    timed("score, after one edit", [*GOLF, "score"], root)


def generate(root: Path, count: int) -> Path:
    for folder in ("tasks", "solutions"):
        (root / folder).mkdir(parents=True)
    (root / "golf.toml").write_text(SETTINGS)
    grids = [[[(size + x * y) % 7 for x in range(size)] for y in range(3)] for size in range(2, 12)]
    for number in range(count):
        examples = [{"input": g, "output": [[c + number for c in row[::-1]] for row in g]} for g in grids]
        (root / f"tasks/t{number}.json").write_text(json.dumps({"train": examples}))
        (root / f"solutions/t{number}.py").write_text(WASTEFUL % number)
    return root


def growth(scratch: Path) -> None:
    for count in (400, 4000):
        root = generate(scratch / str(count), count)
        timed(f"{count:,} problems, cold check", [*GOLF, "check"], root)
        timed(f"{count:,} problems, again", [*GOLF, "check"], root)


def cluster(scratch: Path, seconds: int) -> None:
    from distributed import LocalCluster

    counts = []
    for workers in (1, 2):
        root = generate(scratch / f"cluster{workers}", 4)
        options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(scratch / "dask")}
        with LocalCluster(n_workers=workers, threads_per_worker=1, **options) as local:
            flags = ["--all", "-o", "out", "--time", str(seconds), "--scheduler", local.scheduler_address]
            done = subprocess.run([*GOLF, "shrink", *flags], cwd=root, capture_output=True, text=True)
        counts.append(int(re.findall(r"([\d,]+) proposals", done.stderr)[-1].replace(",", "")))
    print(f"proposals: {counts[0]:,} with one worker, {counts[1]:,} with two ({counts[1] / counts[0]:.2f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--championship", type=Path, metavar="CLONE", help="of Seek64/NeurIPS-Code-Golf-2025")
    parser.add_argument("--growth", action="store_true")
    parser.add_argument("--cluster", type=int, metavar="SECONDS")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.championship:
            championship(options.championship, Path(scratch, "team"))
        if options.growth:
            growth(Path(scratch))
        if options.cluster:
            cluster(Path(scratch), options.cluster)


if __name__ == "__main__":
    main()
