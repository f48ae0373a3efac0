"""Measures `golf shrink` as a user runs it, and judges each result with `golf check` under another seed."""

import argparse
import csv
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "benchmarks/corpus"
GOLF = [sys.executable, "-m", "golf_tools"]
GROUPS = (
    "references",
    "plain",
    "readable",
    "par",
    "candidates",
    "holes",
    "near",
    "ungolfed",
    "middle",
    "winner",
)
SAMPLED_TASKS = [f"task{number:03}" for number in range(3, 401, 20)]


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


def near_tasks(championship: Path, scratch: Path) -> Iterator[Task]:
    """The winner's last version but one, where the last is shorter and much like it."""
    with (ROOT / "benchmarks/last-steps.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["near"] == "1"]
    for row in rows:
        name = f"task{int(row['task']):03}"
        folder = made_problem(
            scratch / name,
            "google-code-golf",
            "task.json",
            (championship / f"tasks/{name}.json").read_bytes(),
        )
        (folder / "start.py").write_bytes(
            subprocess.check_output(["git", "-C", championship, "cat-file", "blob", row["blob"]])
        )
        yield Task(name, folder, folder / "start.py")


def championship_tasks(group: str, clones: list[Path], scratch: Path) -> Iterator[Task]:
    programs = {"ungolfed": clones[0], "middle": clones[1] / "code", "winner": clones[2] / "solutions"}
    for name in SAMPLED_TASKS:
        examples = (clones[2] / f"tasks/{name}.json").read_bytes()
        yield Task(
            name,
            made_problem(scratch / name, "google-code-golf", "task.json", examples),
            programs[group] / f"{name}.py",
        )


def tasks(group: str, clones: list[Path], scratch: Path) -> Iterator[Task]:
    """`plain` is the references again, without the expression search."""
    if group in GROUPS[-3:]:
        if clones:
            yield from (championship_tasks(group, clones, scratch))
    elif group == "near":
        if clones:
            yield from (near_tasks(clones[2], scratch))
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
    details: dict[str, Any]
    """What --json gives, in a checkout that has it."""

    @property
    def proposals(self) -> int:
        return sum(int(count.replace(",", "")) for count in re.findall(r"\(([\d,]+) proposals", self.report))


def rules_from_others(rules: Path, name: str) -> str:
    """Without what was learnt from this task, also in the ranking."""
    rows = (line.split("\t") for line in rules.read_text().splitlines() if not line.startswith("#"))
    others = ((before, after, set(names.split(",")) - {name}) for before, after, names in rows)
    return "".join(f"{before}\t{after}\t{','.join(names)}\n" for before, after, names in others if names)


def measure(task: Task, budget: list[str], seed: int, checkout: Path, rules: Path | None) -> Outcome:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        copy_problem(task.problem, folder)
        if rules:
            (folder / ".golf/learnt").mkdir(parents=True)
            (folder / ".golf/learnt/rules.tsv").write_text(rules_from_others(rules, task.name))
        command = [*GOLF, "shrink", str(task.program), *budget, "--seed", str(seed)]
        if checkout == ROOT:
            command.append("--json")
        code = os.environ | {"PYTHONPATH": f"{checkout}/harness:{checkout}/tools"}
        started = time.monotonic()
        shrunk = subprocess.run([*command, *task.options], cwd=folder, capture_output=True, env=code)
        elapsed, report = time.monotonic() - started, shrunk.stderr.decode(errors="replace")
        if shrunk.returncode:
            sys.stderr.write(report)
            return Outcome(task.program.read_bytes(), f"exit {shrunk.returncode}", elapsed, report, {})
        details = json.loads(shrunk.stdout) if checkout == ROOT else {}
        (folder / "result.py").write_bytes(
            result := details["source"].encode("latin-1") if details else shrunk.stdout
        )
        check = [*GOLF, "check", "result.py", "--seed", str(seed + 1000)]
        checked = subprocess.run(check, cwd=folder, capture_output=True, check=False)
        return Outcome(result, "FAILED" if checked.returncode else "AC", elapsed, report, details)


def checking_seconds(task: Task) -> float:
    """Of the start, with no cache."""
    with tempfile.TemporaryDirectory() as temporary:
        copy_problem(task.problem, Path(temporary))
        started = time.monotonic()
        subprocess.run([*GOLF, "check", str(task.program)], cwd=temporary, capture_output=True, check=False)
        return time.monotonic() - started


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


def summarise(rows: list[tuple[int, list[Outcome]]], by_minifier: int) -> None:
    for title, outcomes in zip(
        ("total", "beside"), zip(*(outcomes for _, outcomes in rows), strict=True), strict=False
    ):
        total = sum(len(each.result) for each in outcomes)
        shorter = sum(len(each.result) < before for (before, _), each in zip(rows, outcomes, strict=True))
        rate = statistics.median(each.proposals / each.seconds for each in outcomes)
        ratio = f", {total / by_minifier:.3f} of python-minifier's" if by_minifier else ""
        longest, before = max(each.seconds for each in outcomes), sum(before for before, _ in rows)
        print(f"{title:<20}{before:>7} {total:>7}  {shorter} of {len(rows)} shorter{ratio}")
        print(f"{'':<20}a median of {rate:,.0f} proposals a second, {longest:.1f} s at worst")


def list_contributions(outcomes: list[Outcome]) -> None:
    seconds, by_source, by_step = Counter[str](), Counter[str](), Counter[str]()
    for outcome in outcomes:
        seconds.update(
            {name: row.get("seconds", 0) for name, row in outcome.details.get("sources", {}).items()}
        )
        for row in outcome.details.get("steps", ()):
            by_source[row["source"]] += max(0, row["saved"])
            by_step[row["step"]] += max(0, row["saved"])
    print("\nshare of time, and bytes saved, by source")
    for name, spent in seconds.most_common():
        print(f"{spent / (seconds.total() or 1):>7.0%} {by_source[name]:>7}  {name}")
    print("\nbytes saved by each kind of step")
    print(*(f"{saved:>7}  {step}" for step, saved in by_step.most_common()), sep="\n")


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
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="run that checkout too, in turns")
    parser.add_argument("--learnt", type=Path, metavar="RULES", help="a rules.tsv from golf learn")
    parser.add_argument("--work", help="for each program, in place of --time")
    parser.add_argument("--without", metavar="NAME", help="a source, or a folder of rewrites")
    options = parser.parse_args()
    budget = ["--work", options.work] if options.work else ["--time", str(options.time)]
    if options.without:
        budget += ["--without", options.without]
    with (CORPUS / "sizes.tsv").open() as file:
        minifier = {
            row["problem"]: int(row["python_minifier"]) for row in csv.DictReader(file, delimiter="\t")
        }
    is_sound = True
    ours: list[Outcome] = []
    for group in options.only or GROUPS:
        print(f"\n{group:<20} before   after seconds  check  proposals/s", flush=True)
        rows: list[tuple[int, list[Outcome]]] = []
        chosen = [
            task
            for task in tasks(group, options.clones, scratch)
            if not options.name or task.name in options.name
        ]
        for task in chosen:
            checkouts = [ROOT, options.beside.resolve()] if options.beside else [ROOT]
            outcomes = [
                measure(task, budget, options.seed, checkout, options.learnt) for checkout in checkouts
            ]
            rows.append((before := task.program.stat().st_size, outcomes))
            cells = (
                f"{len(each.result):>7} {each.seconds:>7.1f}  {each.verdict:6} "
                f"{each.proposals / each.seconds:>8,.0f}"
                for each in outcomes
            )
            print(f"{task.name:<20}{before:>7}", *cells, flush=True)
            late = outcomes[0].seconds - 1.1 * options.time
            if not options.work and late > 0 and (late := late - checking_seconds(task)) > 0:
                print(f"  {late:.1f} s beyond the budget, a tenth, and a check of the start")
            if task.name == "verses":
                text = (task.problem / "samples/hole.out").read_text().removesuffix("\n")
                print(f"  a greedy split-and-join: {split_and_join(text)}")
            is_sound &= outcomes[0].verdict == "AC" and len(outcomes[0].result) <= before
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                (options.keep / f"{group}-{Path(task.name).stem}.py").write_bytes(outcomes[0].result)
        ours += (outcomes[0] for _, outcomes in rows)
        summarise(
            rows, sum(minifier[task.name] for task in chosen) if group in ("references", "plain") else 0
        )
    list_contributions(ours)
    return 0 if is_sound else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
