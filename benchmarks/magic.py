"""`golf fill` on four well-known constants and tables, and on seeded random ones."""

import argparse
import calendar
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

ROMAN = dict(zip("IVXLCDM", (1, 5, 10, 50, 100, 500, 1000), strict=True))
DAYS = {month: calendar.monthrange(2001, month)[1] for month in range(1, 13)}
MONTHS = {calendar.month_name[month]: month for month in range(1, 13)}
FIZZ_BUZZ = "\n".join(
    ("Fizz" if n % 3 < 1 else "") + ("Buzz" if n % 5 < 1 else "") or str(n) for n in range(1, 101)
)
Task = tuple[str, Mapping[Any, object] | None, int]
"""A template, the answer to each input, and the size of a known filling."""
KNOWN: list[Task] = [
    ("c=input();print(10**(??%ord(c)%7)%9995)", ROMAN, 43),
    ("m=int(input());print(28+(??>>m*2&3))", DAYS, 42),
    ("s=input();print(??)", MONTHS, 51),
    ('for i in range(1,101):print("FizzBuzz"[i%-3&4:??]or i)', None, 60),
]


def planted(rng: random.Random) -> Iterator[Task]:
    def number(digits: int) -> str:
        return str(rng.randrange(10 ** (digits - 1), 10**digits))

    def table(length: int) -> str:
        return f'b"{"".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=length))}"'

    for _ in range(4):
        size = rng.randrange(10, 17)
        scattered = rng.sample(range(20, 200), 10)
        for shape, texts, keys in (
            ("??>>x*3&7", [number(14)], range(16)),
            ("??//5**x%5", [number(12)], range(17)),
            ("??%x%6", [number(7)], scattered),
            ("x*??%??%??", [number(3), number(3), number(1)], scattered),
            ("??[x%??%??]", [table(size), number(2), str(size)], scattered),
        ):
            filled = shape.replace("??", "{}").format(*texts)
            frame = "x=int(input());print(%s)"
            yield frame % shape, {x: eval(filled, {"x": x}) for x in keys}, len(frame % filled)


def is_found(task: Task, seconds: float) -> bool:
    template, answers, known = task
    with tempfile.TemporaryDirectory() as folder:
        (root := Path(folder)).joinpath("holes.py").write_text(template)
        if answers:
            by_text = {str(key): answer for key, answer in answers.items()}
            (root / "reference.py").write_text(f"print({by_text}[input()])")
            (root / "cases.py").write_text(
                f"def every_case():\n    return {[key + chr(10) for key in by_text]}"
            )
        else:
            (root / "samples").mkdir()
            (root / "samples/1.out").write_text(FIZZ_BUZZ)
        started = time.monotonic()
        command = [sys.executable, "-m", "golf_tools", "fill", "holes.py", "--time", str(seconds)]
        found = subprocess.run(command, cwd=root, capture_output=True).stdout
    print(f"{len(found)} bytes (known: {known}) in {time.monotonic() - started:.0f} s: {found!r}", flush=True)
    return 0 < len(found) <= known


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=float, default=30, help="seconds for each (default 30)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for title, tasks in (("known", KNOWN), ("planted", list(planted(random.Random(options.seed))))):
        print(
            f"{title}: {sum(is_found(task, options.time) for task in tasks)} of {len(tasks)} found as short"
        )


if __name__ == "__main__":
    main()
