"""How short `golf pack` makes the corpus's references, as they are and minified. Every result is judged."""

import csv
import shutil
import sys
import tempfile
import time
from pathlib import Path

from golf_harness.judging.judge import Judge
from golf_harness.problem.finding import load_problem
from golf_tools.minify import minify
from golf_tools.packing.pack import pack

CORPUS = Path(__file__).parent / "corpus"
COLUMNS = ("reference", "libraries", "pack", "minified", "pack", "--rename")


def measure(folder: Path) -> tuple[list[int], float]:
    """The sizes of pack, minify, both, and both with renaming; and the CPU seconds of the slowest pack."""
    source = (folder / "reference.py").read_bytes()
    with Judge(load_problem(folder), [], seed=0) as judge:
        python = judge.pythons[0]
        minified = minify(source, python).source
        sizes, slowest = [], 0.0
        for program, rename in ((source, False), (minified, False), (minified, True)):
            started = time.process_time()
            packed = pack(program, python, rename=rename)
            slowest = max(slowest, time.process_time() - started)
            result = judge.check(packed, python, any_size=True)
            if not result.accepted:
                sys.exit(f"{folder.name}: a packed program got {result.verdict}")
            sizes.append(len(packed))
    return [sizes[0], len(minified), *sizes[1:]], slowest


def print_row(name: str, *cells: object) -> None:
    print(f"{name:16}", *(f"{cell:>9}" for cell in cells), flush=True)


def main() -> None:
    with (CORPUS / "sizes.tsv").open() as file:
        baselines = list(csv.DictReader(file, delimiter="\t"))
    print_row("problem", *COLUMNS, "seconds")
    rows = []
    for baseline in baselines:
        name = baseline["problem"]
        with tempfile.TemporaryDirectory() as scratch:
            sizes, seconds = measure(shutil.copytree(CORPUS / name, Path(scratch) / name))
        rows.append([int(baseline["reference"]), int(baseline["zopfli_packed"]), *sizes])
        print_row(name, *rows[-1], f"{seconds:.1f}")
    totals = [sum(column) for column in zip(*rows, strict=True)]
    print_row("total", *totals)
    _, libraries, packed, _, plain, renamed = totals
    print(
        f"pack is {1 - packed / libraries:.1%} below the libraries; --rename saves {1 - renamed / plain:.1%}"
    )


if __name__ == "__main__":
    main()
