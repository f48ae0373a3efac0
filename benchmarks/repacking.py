"""`golf pack --rename` beside another team's packer, on the odd-numbered entries that they packed."""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from golf_harness.running.runner import core_count
from golf_tools.packing.unwrapping import inside

GOLF = [sys.executable, "-m", "golf_tools"]


def repacked(entry: Path, tasks: Path) -> tuple[int, int, str]:
    """Their size, ours, and the verdict on ours."""
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch)).joinpath("samples").mkdir()
        (folder / "golf.toml").write_text('judge.venue = "google-code-golf"\n')
        (folder / "samples/task.json").write_bytes((tasks / f"{entry.stem}.json").read_bytes())
        (folder / "plain.py").write_bytes(inside(entry.read_bytes()))
        command = [*GOLF, "pack", "plain.py", "--rename", "-o", "packed.py", "--json"]
        size = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)["bytes"]
        verdict = "not judged"
        with contextlib.suppress(subprocess.TimeoutExpired):  # one entry needs a quarter of an hour
            checked = subprocess.run(
                [*GOLF, "check", "packed.py"], cwd=folder, capture_output=True, timeout=60
            )
            verdict = "FAILED" if checked.returncode else "AC"
    print(f"{entry.stem} {entry.stat().st_size:5} {size:5} {verdict}", flush=True)
    return entry.stat().st_size, size, verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entries", type=Path, help="a folder of taskNNN.py")
    parser.add_argument("tasks", type=Path, help="a folder of taskNNN.json")
    options = parser.parse_args()
    entries = [
        path for path in sorted(options.entries.glob("task??[13579].py")) if b"zlib" in path.read_bytes()
    ]
    with ThreadPoolExecutor(core_count()) as pool:
        rows = list(pool.map(lambda entry: repacked(entry, options.tasks), entries))
    theirs, ours, verdicts = zip(*rows, strict=True)
    print(f"{len(rows)} entries: theirs {sum(theirs):,}, ours {sum(ours):,}, {verdicts.count('AC')} accepted")
    return int("FAILED" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
