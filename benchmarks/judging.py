"""How fast `golf check` is, as ratios against fresh processes measured in the same run."""

import queue
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import psutil

from golf_harness.judging.judge import Judge
from golf_harness.problem.finding import load_problem
from golf_harness.running.interpreters import clean_environment

GOLF = [sys.executable, "-m", "golf_tools"]
REPEATS = 3
ADDER = b"print(sum(map(int,input().split())))"


def median_seconds(*tasks: Callable[[], object]) -> list[float]:
    """The tasks take turns, so that a busy spell slows them alike."""
    times: list[list[float]] = [[] for _ in tasks]
    for _ in range(REPEATS):
        for task, taken in zip(tasks, times, strict=True):
            started = time.perf_counter()
            task()
            taken.append(time.perf_counter() - started)
    return [statistics.median(taken) for taken in times]


def run_fresh(python: str, program: Path, inputs: Iterable[bytes]) -> None:
    environment = clean_environment()
    for text in inputs:
        subprocess.run([python, program], input=text, capture_output=True, check=True, env=environment)


def golf_check(root: Path, *files: str) -> float:
    """Returns the peak resident MiB of golf's own process."""
    command = [*GOLF, "check", *files]
    peak = 0
    with psutil.Popen(command, cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    if process.returncode:
        sys.exit(f"golf check failed in {root}")
    return peak / 2**20


def adding_problem(root: Path, count: int) -> list[bytes]:
    (root / "samples").mkdir(parents=True)
    (root / "solutions").mkdir()
    (root / "solutions/a.py").write_bytes(ADDER)
    (root / "reference.py").write_text("a, b = map(int, input().split())\nprint(a + b)\n")
    inputs = [b"%d %d\n" % (number, 7 * number) for number in range(count)]
    for number, text in enumerate(inputs):
        (root / f"samples/{number}.in").write_bytes(text)
        (root / f"samples/{number}.out").write_text(f"{8 * number}\n")
    return inputs


def many_samples(scratch: Path) -> None:
    small, large = scratch / "1000", scratch / "10000"
    inputs = adding_problem(small, 1_000)
    adding_problem(large, 10_000)
    memory = []
    loop, check = median_seconds(
        lambda: run_fresh(sys.executable, small / "solutions/a.py", inputs),
        lambda: memory.append(golf_check(small)),
    )
    print(
        f"1,000 samples: fresh loop {loop:.1f} s, golf check {check:.1f} s: {loop / check:.1f}x (target 4x)"
    )
    started = time.perf_counter()
    large_memory = golf_check(large)
    growth = (time.perf_counter() - started) / check
    print(
        f"10,000 samples: {growth:.1f}x the time, {large_memory / max(memory):.1f}x the memory (target 10x)"
    )


def another_language(root: Path) -> None:
    inputs = adding_problem(root, 1_000)
    (root / "reference.py").unlink()
    (root / "golf.toml").write_text('languages.pl = { run = ["perl", "{file}"] }')
    (program := root / "a.pl").write_text("<>=~/ /;print$`+$'")
    loop, check = median_seconds(lambda: run_fresh("perl", program, inputs), lambda: golf_check(root, "a.pl"))
    print(f"Perl, 1,000 samples: fresh loop {loop:.1f} s, golf check {check:.1f} s: {loop / check:.2f}x")


def ovoxo_record(root: Path) -> None:
    with Judge(load_problem(root)) as judge:
        python, inputs = judge.pythons[0].path, [item.text for item in judge.inputs.exhaustive]

    def merely_run() -> None:
        run_fresh(python, root / "solutions/record.py", inputs)
        run_fresh(sys.executable, root / "reference/ovoxo.py", inputs)

    bare, check = median_seconds(merely_run, lambda: golf_check(root, "solutions/record.py"))
    print(f"OVOXO record: bare runs {bare:.2f} s, golf check {check:.2f} s: {check / bare:.2f}x (target 2x)")


def watch_latency(root: Path) -> None:
    candidate = root / "solutions/record.py"
    right = candidate.read_bytes()
    verdicts: queue.Queue[str] = queue.Queue()
    command = [*GOLF, "check", "--watch", str(candidate)]
    with subprocess.Popen(
        command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as golf:

        def listen() -> None:
            for line in golf.stdout or ():
                if not line.startswith(" "):
                    verdicts.put(line[:2])

        def save(source: bytes, verdict: str) -> float:
            time.sleep(0.5)
            started = time.perf_counter()
            candidate.write_bytes(source)
            while verdicts.get(timeout=60) != verdict:
                pass
            return time.perf_counter() - started

        threading.Thread(target=listen, daemon=True).start()
        try:
            verdicts.get(timeout=60)
            delays = []
            for _ in range(6):
                delays.append(save(right.replace(b"[0]>3", b"[0]>2"), "WA"))
                save(right, "AC")
        finally:
            golf.terminate()
    print(f"watch: a known failure shows {max(delays[1:]):.2f} s after the save at worst (target 0.3 s)")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        ovoxo = Path(folder, "ovoxo")
        subprocess.run([*GOLF, "new", ovoxo, "--example", "ovoxo"], check=True, capture_output=True)
        ovoxo_record(ovoxo)
        watch_latency(ovoxo)
        many_samples(Path(folder))
        if shutil.which("perl"):
            another_language(Path(folder, "perl"))


if __name__ == "__main__":
    main()
