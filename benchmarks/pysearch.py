"""`golf fill` beside lynn/pysearch, on the same seeded tables, with the same cores and the same time.

pysearch is told the range of the literals, its cache suits the planted length, and its compile time is left
out. Its time ends with its first find. That of `golf fill` is the whole command's, with the checks and
the search for less.
"""

import argparse
import itertools
import random
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from filling import DOMAINS, has_formula_below, random_text, value_of

ROWS, LENGTHS, LARGEST_LITERAL = 16, range(10, 15), 40
CACHE_LENGTHS = {"x": 9, "xy": 8}


class Table(NamedTuple):
    planted: str
    columns: dict[str, list[int]]
    goal: list[int]


class Outcome(NamedTuple):
    found: str
    seconds: float


def drawn_table(rng: random.Random, names: str, length: int) -> Table:
    """Its formula is one that both tools can write, on 32-bit integers."""
    while True:
        text = random_text(rng, names, length)
        is_common = "=" not in text and max(map(int, re.findall(r"\d+", text)), default=0) <= LARGEST_LITERAL
        if len(text) != length or not is_common or not set(names) <= set(text):
            continue
        rows = [
            dict(zip(names, each, strict=True))
            for each in rng.sample([*itertools.product(*map(DOMAINS.__getitem__, names))], ROWS)
        ]
        try:
            goal = [value_of(text, row) for row in rows]
        except (ArithmeticError, ValueError, TypeError):
            continue
        numbers = [int(value) for value in goal if isinstance(value, int) and abs(value) < 1000]
        table = Table(text, {name: [row[name] for row in rows] for name in names}, numbers)
        is_varied = len(numbers) == ROWS and len(set(numbers)) > 3
        if is_varied and not has_formula_below(LENGTHS[0], table.columns, numbers):
            return table


def tables(count: int, seed: int) -> Iterator[Table]:
    rng = random.Random(seed)
    for _, length, names in zip(range(count), itertools.cycle(LENGTHS), itertools.cycle(CACHE_LENGTHS)):
        yield drawn_table(rng, names, length)


def by_fill(table: Table, seconds: float) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch)).joinpath("samples").mkdir()
        for at, value in enumerate(table.goal):
            (folder / f"samples/{at}.in").write_text(
                " ".join(str(each[at]) for each in table.columns.values())
            )
            (folder / f"samples/{at}.out").write_text(str(value))
        (folder / "holes.py").write_text(
            f"{','.join(table.columns)},=map(int,input().split());print(int(??))"
        )
        command = [sys.executable, "-m", "golf_tools", "fill", "holes.py", f"--time={seconds}", "--seed=1"]
        started = time.monotonic()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        return Outcome(done.stdout.partition("print(int(")[2][:-2], min(seconds, time.monotonic() - started))


def by_pysearch(table: Table, seconds: float, clone: Path, copy: Path) -> Outcome:
    inputs = (
        f'Input{{name:"{name}",vec:&{each},min_uses:1,max_uses:255}}' for name, each in table.columns.items()
    )
    settings = {
        "INPUTS": f"&[{','.join(inputs)}]",
        "GOAL": f"&{table.goal}",
        "MAX_LENGTH": LENGTHS[-1],
        "MAX_CACHE_LENGTH": min(len(table.planted) - 3, CACHE_LENGTHS["".join(table.columns)]),
        "MIN_MULTITHREAD_LENGTH": 7,
        "MAX_LITERAL": LARGEST_LITERAL,
        "ENABLE_INVERSE_SEARCH": "true",
    }
    text = (clone / "src/params.rs").read_text()
    for name, value in settings.items():
        text = re.sub(rf"(?s)(pub const {name}: [^=]*= ).*?;", rf"\g<1>{value};", text, count=1)
    (copy / "src/params.rs").write_text(text)
    subprocess.run(
        ["cargo", "build", "--release", "--offline", "--quiet"], cwd=copy, check=True, capture_output=True
    )
    started = time.monotonic()
    with subprocess.Popen([copy / "target/release/pysearch"], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        (timer := threading.Timer(seconds, process.kill)).start()
        found = next(
            (line.strip() for line in process.stdout if line.strip() and not re.match("[A-Zs]", line)), ""
        )
        elapsed = time.monotonic() - started
        timer.cancel()
        process.kill()
    return Outcome(found, elapsed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="of lynn/pysearch, where cargo build --offline works")
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--time", type=float, default=60, help="seconds for each (default 60)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(
            options.clone, Path(scratch, "pysearch"), ignore=shutil.ignore_patterns(".git")
        )
        print(f"{'planted':16}{'golf fill':24}pysearch")
        for table in tables(options.tables, options.seed):
            rows.append((by_fill(table, options.time), by_pysearch(table, options.time, options.clone, copy)))
            cells = (f"{each.found or 'nothing':16}{each.seconds:5.1f} s " for each in rows[-1])
            print(f"{table.planted:15}", *cells, flush=True)
    for title, outcomes in zip(("golf fill", "pysearch"), zip(*rows, strict=True), strict=True):
        found, seconds = sum(bool(each.found) for each in outcomes), sum(each.seconds for each in outcomes)
        print(f"{title}: {found} found, {seconds:.0f} s in all")
    shared = [(ours, theirs) for ours, theirs in rows if theirs.found]
    worse = sum(not 0 < len(ours.found) <= len(theirs.found) for ours, theirs in shared)
    ours, theirs = (sum(each.seconds for each in side) for side in zip(*shared, strict=True))
    print(f"Of pysearch's finds, {worse} are missed or longer. They take {ours:.0f} s beside {theirs:.0f} s.")


if __name__ == "__main__":
    main()
