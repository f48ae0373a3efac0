"""golfbench on other people's problems. Give it the paths of clones; nothing in them is changed."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from golf_harness import ProblemError, check

GOLF = [sys.executable, "-m", "golf_tools"]
BARE = """import json, sys
task = json.load(open(sys.argv[1]))
exec(open(sys.argv[2], "rb").read(), names := {})
for example in sum(task.values(), []):
    names["p"](example["input"])
"""
WORKSPACE = """judge.venue = "google-code-golf"

[workspace]
samples = "tasks/{name}.json"
solutions = ["solutions/{name}.py", "minified/{name}.py", "packed/{name}.py"]
"""
ODD_TASKS = [f"task{number:03}" for number in range(1, 401, 2)]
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


def seconds_of(command: Sequence[str | Path], folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def speed(clone: Path, scratch: Path) -> None:
    bare, ours, within = [], [], 0
    for folder in (task_folder(clone, name, scratch) for name in ODD_TASKS[::10]):
        bare.append(seconds_of([sys.executable, "-c", BARE, f"samples/{folder.name}.json", "a.py"], folder))
        ours.append(seconds_of([*GOLF, "check", "a.py"], folder))
        if ours[-1] <= max(2 * bare[-1], bare[-1] + 0.3):
            within += 1
        else:
            print(f"  {folder.name}: {ours[-1]:.2f} s, a bare script {bare[-1]:.2f} s")
    print(
        f"golf check, median of {len(bare)} tasks: {statistics.median(ours):.2f} s, a bare script "
        f"{statistics.median(bare):.2f} s; {within} take at most twice as long or 0.3 s more",
        flush=True,
    )


def three_forms(clone: Path, root: Path) -> bool:
    """In a workspace, whose cache lets an interrupted run resume."""
    for folder in ("tasks", "solutions"):
        shutil.copytree(clone / folder, root / folder, dirs_exist_ok=True)
    (root / "golf.toml").write_text(WORKSPACE)

    def sizes(name: str) -> list[int]:
        files = [root / folder / f"{name}.py" for folder in ("solutions", "minified", "packed")]
        for command, file in zip((["minify"], ["pack", "--rename"]), files[1:], strict=True):
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(
                subprocess.run([*GOLF, *command, files[0]], cwd=root, check=True, capture_output=True).stdout
            )
        return [file.stat().st_size for file in files]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = dict(zip(ODD_TASKS, pool.map(sizes, ODD_TASKS), strict=True))
    checked = subprocess.run(
        [*GOLF, "check", "--json", "--only", "*[13579]"], cwd=root, stdout=subprocess.PIPE
    )
    passes = Counter(
        row["problem"] for row in json.loads(checked.stdout)["results"] if row["verdict"] == "AC"
    )
    bad = [name for name, row in rows.items() if passes[name] < len(row) or max(row) > row[0]]
    totals = [sum(column) for column in zip(*rows.values(), strict=True)]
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
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="judge the championship there, to resume later"
    )
    options = parser.parse_args()
    is_right = True
    with tempfile.TemporaryDirectory() as scratch:
        if options.kattis:
            is_right &= kattis(options.kattis.resolve(), Path(scratch))
        if options.championship:
            speed(options.championship, Path(scratch))
            is_right &= three_forms(options.championship, (options.keep or Path(scratch, "team")).resolve())
    return int(not is_right)


if __name__ == "__main__":
    sys.exit(main())
