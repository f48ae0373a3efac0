"""`golf minify` against python-minifier on the corpus. Every result is judged by `golf check`."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import python_minifier

CORPUS = Path(__file__).parent / "corpus"
GOLF = [sys.executable, "-m", "golf_tools"]
ROW = "{:<16}{:>10}{:>17}{:>8}{:>9}{:>6}{:>14}  {}"


def golf_minify(root: Path, file: str, output: str) -> tuple[int, float]:
    """The size of the result, and the seconds that the whole command took."""
    started = time.perf_counter()
    subprocess.run([*GOLF, "minify", file, "-o", output], cwd=root, check=True, capture_output=True)
    return (root / output).stat().st_size, time.perf_counter() - started


def main() -> int:
    print(
        ROW.format(
            "problem", "reference", "python-minifier", "minify", "seconds", "par", "par minified", "check"
        )
    )
    rows = []
    all_is_well = True
    for folder in sorted(CORPUS.glob("*/")):
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(shutil.copytree(folder, Path(scratch, folder.name)))
            reference = (root / "reference.py").read_bytes()
            theirs = python_minifier.minify(reference, rename_globals=True, remove_literal_statements=True)
            ours, seconds = golf_minify(root, "reference.py", "short.py")
            par = (root / "solutions/par.py").stat().st_size
            short_par, _ = golf_minify(root, "solutions/par.py", "short_par.py")
            check = subprocess.run(
                [*GOLF, "check", "short.py", "short_par.py"], cwd=root, capture_output=True
            )
        all_is_well &= check.returncode == 0 and short_par <= par
        rows.append((len(reference), len(theirs.encode()), ours, par, short_par))
        verdict = "AC" if check.returncode == 0 else "FAILED"
        print(ROW.format(folder.name, *rows[-1][:3], f"{seconds:.2f}", par, short_par, verdict), flush=True)
    totals = [sum(column) for column in zip(*rows, strict=True)]
    print(ROW.format("total", *totals[:3], "", *totals[3:], "").rstrip())
    print(f"golf minify / python-minifier: {totals[2] / totals[1]:.3f}")
    return 0 if all_is_well else 1


if __name__ == "__main__":
    sys.exit(main())
