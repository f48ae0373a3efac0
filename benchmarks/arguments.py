"""code.golf holes that take arguments: `golf shrink` on readable programs, and on plain dictionaries."""

import argparse
import itertools
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from golf_harness.judging.judge import Judge
from golf_harness.judging.orders import shuffles
from golf_harness.problem.finding import load_problem
from golf_harness.problem.input import Input

GOLF = [sys.executable, "-m", "golf_tools"]
PROGRAMS = Path(__file__).with_name("holes") / "with-arguments"
LOOKUPS = ("united-states", "css-colors", "css-colors-inverse", "flags", "emojify")


def fresh_runs(judge: Judge) -> Iterator[Input]:
    inputs, rng = judge.inputs, random.Random("not the search's")
    while True:
        if inputs.cases.has_examples:
            yield from (item for item, _ in inputs.examples(rng.getrandbits(31)))
        else:
            yield from map(inputs.in_order, shuffles(inputs.lists[0], rng))


def failures(folder: Path, source: bytes, runs: int) -> int:
    with Judge(load_problem(folder)) as judge:
        trial = judge.trial(source, judge.pythons[0])
        jobs = enumerate(itertools.islice(fresh_runs(judge), runs))
        return sum(
            attempt.verdict != "AC"
            for attempt in judge.runner.map(lambda job: trial.attempt(job[1], job[0] % 2), jobs)
        )


def dictionary_for(folder: Path) -> bytes:
    cases = json.loads((folder / "samples/cases.json").read_text())["cases"]
    table = {
        case["input"]: min(case["output"]) if isinstance(case["output"], list) else case["output"]
        for case in cases
    }
    loop = "for argument in sys.argv[1:]:\n    print(answers[argument])\n"
    return f"import sys\n\nanswers = {table!r}\n{loop}".encode()


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("holes", type=Path, help="a workspace made by golf pull --from, with Go")
    parser.add_argument("--time", default="10", help="seconds for each (default 10)")
    parser.add_argument("--runs", type=int, default=1000, help="fresh ones for each result (default 1000)")
    parser.add_argument("--name", nargs="+", help="these holes alone")
    options = parser.parse_args()
    starts = {path.stem: path.read_bytes() for path in sorted(PROGRAMS.glob("*.py"))}
    for name in options.name or [*starts, *LOOKUPS]:
        folder = options.holes / name
        (start := scratch / f"{name}.py").write_bytes(starts.get(name) or dictionary_for(folder))
        minified, shrunk = (
            json.loads(
                subprocess.run(
                    [*GOLF, *words, start, "--json"], cwd=folder, capture_output=True, check=True
                ).stdout
            )
            for words in (["minify"], ["shrink", "--time", options.time, "--seed", "1"])
        )
        failed = failures(folder, shrunk["source"].encode("latin-1"), options.runs)
        sizes = f"{shrunk['start_bytes']:6} bytes, minified {minified['bytes']:5}, shrunk {shrunk['bytes']:5}"
        print(f"{name:34}{sizes}; fails {failed} of {options.runs:,} fresh runs", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
