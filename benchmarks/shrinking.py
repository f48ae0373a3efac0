"""Measures `golf shrink` as a user runs it, and judges each result with `golf check` under another seed."""

import argparse
import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "benchmarks/corpus"
GOLF = [sys.executable, "-m", "golf_tools"]
GROUPS = ("references", "plain", "readable", "par", "candidates", "holes", "ungolfed", "middle", "winner")
UNREAD = [f"task{number:03}" for number in range(3, 401, 20)]
"""Twenty championship tasks whose programs no trick was written from."""


class Task(NamedTuple):
    name: str
    problem: Path
    program: Path
    options: tuple[str, ...] = ()


def made_problem(folder: Path, venue: str, sample: str, content: bytes) -> Path:
    (folder / "samples").mkdir(parents=True, exist_ok=True)
    (folder / "golf.toml").write_text(f'judge.venue = "{venue}"\n')
    (folder / "samples" / sample).write_bytes(content)
    return folder


def championship_tasks(group: str, clones: list[Path], scratch: Path) -> Iterator[Task]:
    programs = {"ungolfed": clones[0], "middle": clones[1] / "code", "winner": clones[2] / "solutions"}
    for name in UNREAD:
        examples = (clones[2] / f"tasks/{name}.json").read_bytes()
        yield Task(
            name,
            made_problem(scratch / name, "google-code-golf", "task.json", examples),
            programs[group] / f"{name}.py",
        )


def tasks(group: str, clones: list[Path], scratch: Path) -> Iterator[Task]:
    """`plain` is the references again, without the expression search."""
    if group in GROUPS[-3:]:
        yield from championship_tasks(group, clones, scratch) if clones else ()
    elif group == "holes":
        for path in sorted(ROOT.glob("benchmarks/holes/*.py")):
            answer = subprocess.check_output([sys.executable, path])
            yield Task(path.stem, made_problem(scratch / path.stem, "code.golf", "hole.out", answer), path)
    elif group == "readable":
        yield Task("ovoxo", ROOT, ROOT / "benchmarks/programs/readable.py")
    elif group == "candidates":
        yield from (Task(path.name, ROOT, path) for path in sorted(ROOT.glob("solutions/*.py")))
    else:
        for folder in sorted(path for path in CORPUS.iterdir() if path.is_dir()):
            program = folder / ("solutions/par.py" if group == "par" else "reference.py")
            yield Task(folder.name, folder, program, ("--no-expressions",) * (group == "plain"))


def copy_problem(problem: Path, folder: Path) -> None:
    """Without saved counterexamples, which would help the search."""
    for name in ("golf.toml", "reference.py", "cases.py", "reference", "samples"):
        if (problem / name).is_dir():
            shutil.copytree(problem / name, folder / name)
        elif (problem / name).exists():
            shutil.copy(problem / name, folder)


class Outcome(NamedTuple):
    result: bytes
    verdict: str
    seconds: float
    report: str

    @property
    def proposals(self) -> int:
        return sum(int(count.replace(",", "")) for count in re.findall(r"\(([\d,]+) proposals", self.report))

    @property
    def savings(self) -> dict[str, int]:
        """By kind of step, as far as the report lists them."""
        return {step: int(saved) for saved, step in re.findall(r"(?m)^ +-(\d+)  (\D.*)", self.report)}


def measure(task: Task, seconds: float, seed: int, checkout: Path = ROOT) -> Outcome:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        copy_problem(task.problem, folder)
        command = [*GOLF, "shrink", str(task.program), "--time", str(seconds), "--seed", str(seed)]
        code = os.environ | {"PYTHONPATH": f"{checkout}/harness:{checkout}/tools"}
        started = time.monotonic()
        shrunk = subprocess.run([*command, *task.options], cwd=folder, capture_output=True, env=code)
        elapsed, report = time.monotonic() - started, shrunk.stderr.decode(errors="replace")
        if shrunk.returncode:
            sys.stderr.write(report)
            return Outcome(task.program.read_bytes(), f"exit {shrunk.returncode}", elapsed, report)
        (folder / "result.py").write_bytes(shrunk.stdout)
        check = [*GOLF, "check", "result.py", "--seed", str(seed + 1000)]
        checked = subprocess.run(check, cwd=folder, capture_output=True, check=False)
        return Outcome(shrunk.stdout, "FAILED" if checked.returncode else "AC", elapsed, report)


def split_and_join(text: str) -> int:
    """The size of `s=TEXT;for c in MARKERS:*t,u=s.split(c);s=u.join(t)`, taking the best repeat each time."""
    size = len('s=""""""\nfor c in"":*t,u=s.split(c);s=u.join(t)\nprint(s)') + len(text)
    for marker in sorted(set(map(chr, range(1, 127))) - set(text + '\\"\r\n')):
        parts = {text[at : at + length] for length in range(2, 60) for at in range(len(text))}
        gain, part = max((text.count(part) * (len(part) - 1) - len(part) - 2, part) for part in parts)
        if gain <= 0:
            break
        text, size = text.replace(part, marker) + marker + part, size - gain
    return size


def main(scratch: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=float, default=60, help="seconds for each program (default 60)")
    parser.add_argument("--only", action="extend", nargs="+", choices=GROUPS, help="these groups alone")
    parser.add_argument("--name", action="extend", nargs="+", help="these problems or candidates alone")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save the results there")
    parser.add_argument(
        "--clones",
        type=lambda text: Path(text).resolve(),
        nargs=3,
        help="the championship's three: see docs/benchmarks.md",
    )
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="compare proposals a second with it")
    options = parser.parse_args()
    with (CORPUS / "sizes.tsv").open() as file:
        minifier = {
            row["problem"]: int(row["python_minifier"]) for row in csv.DictReader(file, delimiter="\t")
        }
    is_sound = True
    savings: Counter[str] = Counter()
    for group in options.only or GROUPS:
        print(f"\n{group:<20} {'before':>7} {'after':>7} {'seconds':>8}  check", flush=True)
        total_before = total_after = baseline = 0
        for task in tasks(group, options.clones, scratch):
            if options.name and task.name not in options.name:
                continue
            result, verdict, elapsed, _ = outcome = measure(task, options.time, options.seed)
            savings.update(outcome.savings)
            before = task.program.stat().st_size
            print(f"{task.name:<20} {before:>7} {len(result):>7} {elapsed:>8.0f}  {verdict}", flush=True)
            if task.name == "verses":
                text = (task.problem / "samples/hole.out").read_text().removesuffix("\n")
                print(f"  a greedy split-and-join: {split_and_join(text)}")
            if options.beside:
                other = measure(task, options.time, options.seed, options.beside.resolve())
                ours, theirs = (each.proposals / each.seconds for each in (outcome, other))
                print(f"  {ours:,.0f} proposals a second, beside {theirs:,.0f}: {ours / theirs:.1f} times")
            is_sound &= verdict == "AC" and len(result) <= before
            total_before, total_after = total_before + before, total_after + len(result)
            baseline += minifier[task.name] if group in ("references", "plain") else 0
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                (options.keep / f"{group}-{Path(task.name).stem}.py").write_bytes(result)
        ratio = f"  {total_after / baseline:.3f} of python-minifier's {baseline}" if baseline else ""
        print(f"{'total':<20} {total_before:>7} {total_after:>7}{ratio}", flush=True)
    print("\nbytes saved by each kind of step")
    print(*(f"{saved:>7}  {step}" for step, saved in savings.most_common()), sep="\n")
    return 0 if is_sound else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
