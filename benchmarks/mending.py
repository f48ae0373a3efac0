"""Breaks passing golfs by one seeded edit of a token, and counts those that `golf shrink` mends."""

import argparse
import random
import subprocess
import tempfile
from pathlib import Path

from golf_tools.syntax.tokens import tokens_in
from shrinking import GOLF, SAMPLED_TASKS, made_problem

KINDS = (
    b"0 1 2 3 4 5 6 7 8 9".split(),
    b"+ - * // % & | ^ < > == != >>".split(),
    b"max min sum any all len".split(),
)


def broken(source: bytes, rng: random.Random) -> bytes:
    """A number, an operator, a function or a variable becomes another of its kind."""
    tokens = tokens_in(source)
    names = sorted({token[0] for token in tokens if len(token[0]) == 1 and token[0].isalpha()})
    token, kind = rng.choice(
        [(token, kind) for token in tokens for kind in (*KINDS, names) if token[0] in kind]
    )
    return source[: token.start()] + rng.choice(kind) + source[token.end() :]


def passes(source: bytes, folder: Path) -> bool:
    return not subprocess.run([*GOLF, "check", "-"], input=source, cwd=folder, capture_output=True).returncode


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("championship", type=Path, help="a clone of the winning team's repository")
    parser.add_argument("--time", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, mended = random.Random(options.seed), 0
    # Task 23 takes longer than the budget to check, so its neighbour stands in.
    for name in (name.replace("023", "025") for name in SAMPLED_TASKS):
        examples = (options.championship / f"tasks/{name}.json").read_bytes()
        folder = made_problem(scratch / name, "google-code-golf", "task.json", examples)
        (folder / "golf.toml").write_text('judge.venue = "google-code-golf"\nlimits.time = 2\n')
        source = (options.championship / f"solutions/{name}.py").read_bytes()
        while (draft := broken(source, rng)) == source or passes(draft, folder):
            pass
        command = [*GOLF, "shrink", "-", "--time", str(options.time), "--seed", str(options.seed)]
        result = subprocess.run(command, input=draft, cwd=folder, capture_output=True).stdout
        mended += (is_mended := bool(result) and passes(result, folder))
        print(name, "mended" if is_mended else f"not mended: {draft!r}", flush=True)
    print(f"{mended} of {len(SAMPLED_TASKS)} mended")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
