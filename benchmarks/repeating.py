"""Whether one seed and one amount of work give the same bytes, on an idle machine and on a busy one."""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from shrinking import GOLF, Task, copy_problem, tasks

PROGRAMS = {
    "holes": ("fizz-buzz", "happy-numbers", "diamonds"),
    "par": ("roman",),
    "references": ("easter",),
    "candidates": ("mapped.py",),
    "middle": ("task063", "task263"),
    "ungolfed": ("task183", "task303"),
}


@contextlib.contextmanager
def busy_process() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: [*range(10**6)]"]) as process:
        try:
            yield
        finally:
            process.kill()


def shrunk(task: Task, *options: str) -> tuple[str, int, int]:
    """The program, the work, and the count of variants, which shows any difference on the way."""
    with tempfile.TemporaryDirectory() as folder:
        copy_problem(task.problem, Path(folder))
        command = [*GOLF, "shrink", str(task.program), "--seed", "1", "--workers", "2", "--json", *options]
        report = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)
        return report["source"], report["work"], report["variants"]


def main(scratch: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--clones", type=Path, nargs=3, help="the championship's three: see docs/benchmarks.md"
    )
    parser.add_argument(
        "--time", default="3", help="seconds for the first run, which sets the work (default 3)"
    )
    parser.add_argument(
        "--runs", type=int, default=3, help="idle, and as many beside a busy process (default 3)"
    )
    parser.add_argument("--name", nargs="+", help="these programs alone")
    options = parser.parse_args()
    differing = 0
    for group, names in PROGRAMS.items():
        for task in tasks(group, options.clones, scratch):
            if task.name in names and task.name in (options.name or names):
                runs = [shrunk(task, "--time", options.time)]
                work = str(runs[0][1])
                runs += (shrunk(task, "--work", work) for _ in range(options.runs - 1))
                with busy_process():
                    runs += (shrunk(task, "--work", work) for _ in range(options.runs))
                is_same = len({source for source, _, _ in runs}) == 1
                differing += not is_same
                cells = (f"{len(source)}/{variants}" for source, _, variants in runs)
                print(
                    f"{task.name:16} --work {work:8} {'same' if is_same else 'DIFFERENT':10}",
                    *cells,
                    flush=True,
                )
    return int(differing > 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
