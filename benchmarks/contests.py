"""Real contest problems. golf gets the samples, the reference and any validator; secret tests only mark."""

import argparse
import csv
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

GOLF = [sys.executable, "-m", "golf_tools"]
TABLE = Path(__file__).with_name("contests.tsv")
SECONDS = 5
"""golf's default limit, which these packages do not replace."""


class Contest(NamedTuple):
    row: dict[str, str]
    package: Path

    @property
    def name(self) -> str:
        return self.package.name

    def program(self, path: str) -> bytes:
        return (self.package / path).read_bytes()

    def wrong_programs(self) -> Iterator[bytes]:
        yield from map(self.program, self.row["wrong"].split())
        text = self.program(self.row["reference"])
        for start, end, new in json.loads(self.row["edits"]):
            yield text[:start] + new.encode() + text[end:]

    def make_problem(self, folder: Path) -> None:
        (folder / "data/sample").mkdir(parents=True)
        for path in self.package.glob("data/sample/*.in"):
            for each in (path, path.with_suffix(".ans")):
                shutil.copy(each, folder / "data/sample")
        (folder / "problem.yaml").write_text("")
        (folder / "golf.toml").write_text(f"judge.python = {json.dumps(sys.executable)}\n")
        (folder / "reference.py").write_bytes(self.program(self.row["reference"]))
        if self.row["validator"]:
            validator = self.package / self.row["validator"]
            files = [validator, *validator.parent.glob("*.h")]
            (home := folder / "input_validators/validator").mkdir(parents=True)
            for path in files:
                shutil.copy(path, home)
            (folder / "data/testdata.yaml").write_text(
                f"input_validator_flags: {self.row['validator_flags']}\n"
            )

    def mark(self, program: Path) -> str:
        for test in sorted(self.package.glob("data/secret/**/*.in")):
            if test.exists() and test.with_suffix(".ans").exists():
                before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
                try:
                    command = [sys.executable, "-SWignore", str(program)]
                    with test.open("rb") as given:
                        done = subprocess.run(command, stdin=given, capture_output=True, timeout=3 * SECONDS)
                except subprocess.TimeoutExpired:
                    return "too slow"
                if resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before > SECONDS:
                    return "too slow"
                answer = test.with_suffix(".ans").read_bytes()
                if done.returncode or done.stdout.lower().split() != answer.lower().split():
                    return "wrong"
        return "right"


def golf(folder: Path, *arguments: str) -> tuple[dict[str, Any], float]:
    started = time.monotonic()
    done = subprocess.run([*GOLF, *arguments, "--json"], cwd=folder, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(f"{folder.name}: {done.stderr}")
    return json.loads(done.stdout), time.monotonic() - started


def checked(folder: Path, program: bytes, seed: int) -> tuple[str, float]:
    for kept in ("found", "counterexamples"):
        shutil.rmtree(folder / ".golf" / kept, ignore_errors=True)
    (folder / "program.py").write_bytes(program)
    report, seconds = golf(folder, "check", "program.py", "--seed", str(seed))
    result = report["results"][0]
    return "doubt" if result["doubts"] else result["verdict"], seconds


def measure_checks(problems: dict[Path, Contest], seed: int) -> None:
    counts, slowest = Counter[tuple[str, bool, str]](), 0.0
    for folder, contest in problems.items():
        rights = [contest.row["reference"], *contest.row["right"].split()]
        groups = {"wrong": [*contest.wrong_programs()], "right": [*map(contest.program, rights)]}
        cells = []
        for kind, programs in groups.items():
            for program in programs:
                verdict, seconds = checked(folder, program, seed)
                counts[kind, bool(contest.row["validator"]), verdict] += 1
                cells.append(f"{kind}:{verdict}/{seconds:.1f}")
                is_built = len(cells) > 1 or ".cpp" not in contest.row["validator"]
                slowest = max(slowest, seconds if verdict in ("AC", "doubt") and is_built else 0)
        print(f"{contest.name:24}", *cells, flush=True)
    for (kind, has_validator, verdict), count in sorted(counts.items()):
        print(f"{count:4} {kind} programs, {'with' if has_validator else 'without'} a validator: {verdict}")
    print(f"The slowest passing check took {slowest:.1f} s in all, a validator's first build apart.")


def measure_searches(
    problems: dict[Path, Contest], seconds: float, seeds: list[int], keep: Path | None
) -> None:
    totals, marks = Counter[str](), Counter[str]()
    for seed in seeds:
        for folder, contest in problems.items():
            if contest.row["validator"]:
                for kept in ("found", "counterexamples"):
                    shutil.rmtree(folder / ".golf" / kept, ignore_errors=True)
                minified = golf(folder, "minify", "reference.py")[0]["bytes"]
                report, taken = golf(
                    folder, "shrink", "reference.py", "--time", str(seconds), "--seed", str(seed)
                )
                (result := (keep or folder) / f"{contest.name}-{seed}.py").write_bytes(
                    report["source"].encode("latin-1")
                )
                marks[mark := contest.mark(result)] += 1
                totals.update(minify=minified, shrink=report["bytes"])
                print(
                    f"{contest.name:24} seed {seed} {minified:5} {report['bytes']:5} {taken:5.1f} s  {mark}",
                    flush=True,
                )
    print(f"{totals['shrink'] / totals['minify']:.3f} of minify's bytes; {dict(marks)}")


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder with a clone of each repository in contests.tsv")
    parser.add_argument(
        "--shrink", type=float, metavar="SECONDS", help="measure searches, in place of checks"
    )
    parser.add_argument("--seed", type=int, nargs="+", default=[1])
    parser.add_argument("--name", nargs="+", help="these problems alone")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make the problems and the results there")
    options = parser.parse_args()
    problems = {}
    with TABLE.open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            contest = Contest(row, options.clones.resolve() / row["repository"].split("/")[1] / row["folder"])
            if not options.name or contest.name in options.name:
                if not (folder := (options.keep or scratch) / contest.name).exists():
                    contest.make_problem(folder)
                problems[folder] = contest
    if options.shrink:
        measure_searches(problems, options.shrink, options.seed, options.keep)
    else:
        for seed in options.seed:
            measure_checks(problems, seed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
