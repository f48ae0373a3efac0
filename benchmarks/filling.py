"""Plants seeded random expressions in an oracle, and measures how often `golf fill` finds one as short.

A plant is drawn as text, by rules that share nothing with the search. It is kept if it uses all its
variables, has an integer or boolean value below 10**12 everywhere, and takes more than one value. A plant
with a shorter equal is not counted, and another is drawn.
"""

import argparse
import ast
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from golf_harness.running.runner import core_count
from golf_tools.synthesis.allowed import only
from golf_tools.synthesis.kernel.expressions import Grammar, Terminal
from golf_tools.synthesis.kernel.operators import Kind
from golf_tools.synthesis.search import Search
from golf_tools.synthesis.threads import Threads

DOMAINS = {"x": range(100), "y": range(1, 21)}
OPERATORS = [*"+-*%%&|^<>", "//", "**", "<<", ">>", "==", "!="]
CASES = """\
import itertools
MAX_CASES = 200
join = "".join
def every_case():
    for values in itertools.product(*{domains}):
        yield " ".join(map(str, values)) + "\\n"
"""
PROGRAM = "for l in open(0):{names},=map(int,l.split());print({expressions})"


@dataclass(frozen=True)
class Trial:
    planted: int
    found: int | None
    seconds: float

    @property
    def succeeded(self) -> bool:
        return self.found == self.planted

    @property
    def is_reducible(self) -> bool:
        return self.found is not None and self.found < self.planted


def random_text(rng: random.Random, names: str, length: int) -> str:
    text = ""
    while len(text) < length:
        text += rng.choice(OPERATORS) if text else ""
        text += rng.choice("-~") if rng.random() < 0.1 else ""
        if rng.random() < 0.08:
            text += f"({random_text(rng, names, 3)})"
        else:
            text += rng.choice(names) if rng.random() < 0.6 else str(rng.randint(1, rng.choice([9, 9, 99])))
    return text


def value_of(text: str, row: dict[str, int]) -> object:
    """Raises OverflowError in place of computing a tower of powers."""
    for node in reversed(list(ast.walk(ast.parse(text)))):
        is_growth = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow | ast.LShift)
        if is_growth and isinstance(node, ast.BinOp) and eval(ast.unparse(node.right), {}, row) > 200:
            raise OverflowError
    return eval(text, {}, row)


def has_formula_below(length: int, columns: dict[str, list[int]], goal: list[int]) -> bool:
    """Far quicker than finding that out with the whole command."""
    grammar = Grammar([*itertools.starmap(Terminal, columns.items())])
    kinds = frozenset([Kind.BOOL if {*map(type, goal)} == {bool} else Kind.INT])
    search = Search(grammar, [*map(only, goal)], Threads(count=core_count()), kinds)
    return any(any(search.of_length(each)) for each in range(1, length))


def plant(rng: random.Random, names: str, length: int) -> str:
    rows = [{"x": x, "y": y} for x in DOMAINS["x"] for y in DOMAINS["y"][: None if "y" in names else 1]]
    while True:
        text = random_text(rng, names, length)
        if len(text) != length or not all(name in text for name in names):
            continue
        try:
            values = [value_of(text, row) for row in rows]
        except (ArithmeticError, ValueError, TypeError):
            continue
        goal = [value for value in values if isinstance(value, int) and abs(value) < 10**12]
        columns = {name: [row[name] for row in rows] for name in names}
        if len(goal) == len(rows) and len({*goal}) > 1 and not has_formula_below(length, columns, goal):
            return text


def run_trial(names: str, plants: Sequence[str], seconds: float, seed: int) -> Trial:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "cases.py").write_text(CASES.format(domains=[DOMAINS[name] for name in names]))
        for file, texts in (("reference.py", plants), ("holes.py", ["??"] * len(plants))):
            (folder / file).write_text(PROGRAM.format(names=",".join(names), expressions=",".join(texts)))
        command = [
            sys.executable,
            "-m",
            "golf_tools",
            "fill",
            "holes.py",
            f"--time={seconds}",
            f"--seed={seed}",
        ]
        started = time.monotonic()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        elapsed = time.monotonic() - started
    if "expressions tried" not in done.stderr:
        raise SystemExit(f"golf fill failed on {plants}:\n{done.stderr}")
    found = done.stdout.partition("print(")[2][:-1] if done.returncode == 0 else None
    print(f"  {','.join(plants):14} {found or 'nothing'!a:16.16} {elapsed:5.1f} s", file=sys.stderr)
    length = None if found is None else len(found)
    return Trial(len(",".join(plants)), length, elapsed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plants", type=int, default=10, help="for each length (default 10)")
    parser.add_argument("--time", type=float, default=60, help="seconds for each plant (default 60)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("lengths", nargs="*", default=["7", "5+5", "9", "11"])
    options = parser.parse_args()
    print("| length | found | median s | slowest s |\n| --- | --- | --- | --- |")
    for lengths in options.lengths:
        trials: list[Trial] = []
        rng = random.Random(f"{options.seed} {lengths}")
        while len(trials) < options.plants:
            names = "xy"[: 1 + len(trials) % 2]
            plants = [plant(rng, names, int(length)) for length in lengths.split("+")]
            if not (trial := run_trial(names, plants, options.time, options.seed)).is_reducible:
                trials.append(trial)
        times = [trial.seconds for trial in trials]
        cells = [
            lengths,
            f"{sum(trial.succeeded for trial in trials)} of {len(trials)}",
            f"{statistics.median(times):.1f}",
            f"{max(times):.1f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
