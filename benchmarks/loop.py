"""What show, run and check cost in a workspace of 400, beyond running the program."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SETTINGS = 'judge.venue = "google-code-golf"\n[workspace]\nsamples = "tasks/{name}.json"\n'
BARE = """import json, runpy, sys
p = runpy.run_path(sys.argv[1])["p"]
[p(each["input"]) for group in json.load(open(sys.argv[2])).values() for each in group]"""


def seconds(command: list[str], folder: Path) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < 5:
        began = time.perf_counter()
        subprocess.run([sys.executable, *command], cwd=folder, capture_output=True, check=False)
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("championship", type=Path, help="a clone of Seek64/NeurIPS-Code-Golf-2025")
    clone = parser.parse_args().championship
    extra: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for part in ("tasks", "solutions"):
            shutil.copytree(clone / part, root / part)
        (root / "golf.toml").write_text(SETTINGS)
        (root / "wrong.py").write_text("p=lambda g:g[1:]")
        for task in (f"task{number:03}" for number in range(1, 400, 40)):
            right = f"solutions/{task}.py"
            for title, program, arguments in (
                ("show", right, ["show"]),
                ("run", right, ["run", right]),
                ("check", right, ["check", right]),
                ("check of a wrong draft", "wrong.py", ["check", "wrong.py"]),
            ):
                bare = seconds(["-c", BARE, program, f"tasks/{task}.json"], root)
                whole = seconds(["-m", "golf_tools", *arguments, "--problem", task], root)
                extra.setdefault(title, []).append(whole - bare)
    for title, times in extra.items():
        print(f"{title}: median {statistics.median(times):.2f} s more;", *(f"{each:.2f}" for each in times))


if __name__ == "__main__":
    main()
