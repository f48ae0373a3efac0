"""`golf fill` on four well-known constants and tables."""

import calendar
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROMAN = dict(zip("IVXLCDM", (1, 5, 10, 50, 100, 500, 1000), strict=True))
DAYS = {str(month): calendar.monthrange(2001, month)[1] for month in range(1, 13)}
MONTHS = {calendar.month_name[month]: month for month in range(1, 13)}
FIZZ_BUZZ = "\n".join("Fizz" * (n % 3 < 1) + "Buzz" * (n % 5 < 1) or str(n) for n in range(1, 101))
TEMPLATES = (
    ("c=input();print(10**(??%ord(c)%7)%9995)", ROMAN, 43),
    ("m=int(input());print(28+(??>>m*2&3))", DAYS, 42),
    ("s=input();print(??)", MONTHS, 51),
    ('for i in range(1,101):print("FizzBuzz"[i%-3&4:??]or i)', None, 60),
)


def main() -> None:
    for template, answers, known in TEMPLATES:
        with tempfile.TemporaryDirectory() as folder:
            (root := Path(folder)).joinpath("holes.py").write_text(template)
            if answers:
                cases = [f"{key}\n" for key in answers]
                (root / "reference.py").write_text(f"print({answers}[input()])")
                (root / "cases.py").write_text(f"def every_case():\n    return {cases}")
            else:
                (root / "samples").mkdir()
                (root / "samples/1.out").write_text(FIZZ_BUZZ)
            started = time.monotonic()
            command = [sys.executable, "-m", "golf_tools", "fill", "holes.py", "--time", "30"]
            found = subprocess.run(command, cwd=root, capture_output=True).stdout
            print(
                f"{len(found)} bytes (known: {known}) in {time.monotonic() - started:.0f} s: {found!r}",
                flush=True,
            )


if __name__ == "__main__":
    main()
