"""`golf serve` in Chromium: the time from a keystroke to its verdict, growth, and large tables."""

import argparse
import contextlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

GOLF = [sys.executable, "-m", "golf_tools"]
TASKS = [f"task{number:03}" for number in range(7, 400, 40)]
SETTINGS = """[workspace]
samples = "tasks/{name}.json"
solutions = "solutions/{name}.py"
[judge]
venue = "google-code-golf"
"""
KEYSTROKE = """async () => {
  const began = performance.now(), editor = document.getElementById("editor");
  editor.focus();
  editor.setSelectionRange(editor.value.length, editor.value.length);
  document.execCommand(editor.value.endsWith(" ") ? "delete" : "insertText", false, " ");
  while (document.getElementById("verdict").textContent.includes("Running the samples"))
    await new Promise(done => setTimeout(done));
  return (performance.now() - began) / 1000;
}"""
SCROLLING = """async () => {
  const frames = [];
  for (let step = 0; step < 100; step++) {
    const began = performance.now();
    scrollBy(0, 400);
    await new Promise(requestAnimationFrame);
    frames.push(performance.now() - began);
  }
  return frames;
}"""


@contextlib.contextmanager
def serving(root: Path) -> Iterator[tuple[str, psutil.Process]]:
    with subprocess.Popen(
        [*GOLF, "serve", "--no-open"], cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().strip(), psutil.Process(server.pid)
        finally:
            server.terminate()


def workspace(root: Path, clone: Path, count: int) -> Path:
    """The championship's odd tasks, again and again."""
    for folder, suffix in (("tasks", "json"), ("solutions", "py")):
        (root / folder).mkdir(parents=True)
        for number in range(1, count + 1):
            source = clone / folder / f"task{(number - 1) % 400 // 2 * 2 + 1:03}.{suffix}"
            if folder == "tasks":
                (root / folder / f"task{number:03}.json").symlink_to(source)
            else:
                shutil.copy(source, root / folder / f"task{number:03}.py")
    (root / "golf.toml").write_text(SETTINGS)
    return root


def measure_keystrokes(page: Page, root: Path) -> None:
    keys, checks = [], []
    for name in TASKS:
        began = time.monotonic()
        subprocess.run([*GOLF, "check", f"solutions/{name}.py"], cwd=root, capture_output=True, check=True)
        checks.append(time.monotonic() - began)
    with serving(root) as (address, _):
        for name, check in zip(TASKS, checks, strict=True):
            page.goto(f"{address}&problem={name}")
            own = []
            for _ in range(3):
                page.get_by_text("searching…").wait_for()
                own.append(page.evaluate(KEYSTROKE))
            keys.append(statistics.median(own))
            print(f"{name}: {keys[-1]:.3f} s from a keystroke, {check:.3f} s for golf check", flush=True)
    print(f"The ratio of the medians is {statistics.median(keys) / statistics.median(checks):.2f}.")


def measure_growth(page: Page, root: Path, edits: int) -> None:
    with serving(root) as (address, server):
        page.goto(f"{address}&problem=task087")
        for done in range(edits + 101):
            if done in (0, 100, edits + 100):
                page.get_by_text("searching…").wait_for()
                time.sleep(2)
                family = [server, *server.children(recursive=True)]
                own, whole = (
                    server.memory_info().rss >> 20,
                    sum(each.memory_info().rss for each in family) >> 20,
                )
                print(f"{done:,} edits: the server has {own} MiB; all {len(family)} processes {whole} MiB")
            page.evaluate(KEYSTROKE)


def measure_table(page: Page, root: Path) -> None:
    with serving(root) as (address, _):
        began = time.monotonic()
        page.goto(address)
        page.locator("#rows a").first.wait_for()
        seconds, frames = time.monotonic() - began, sorted(page.evaluate(SCROLLING))
        print(f"{root.name} problems: rows after {seconds:.2f} s")
        print(f"  scrolling, half the frames take {frames[50]:.0f} ms at most, and 95% {frames[95]:.0f} ms")


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="of Seek64/NeurIPS-Code-Golf-2025")
    parser.add_argument("--edits", type=int, default=1000)
    options = parser.parse_args()
    small, large = (workspace(scratch / str(count), options.clone.resolve(), count) for count in (400, 4000))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        measure_keystrokes(page, small)
        measure_growth(page, small, options.edits)
        for root in (small, large):
            measure_table(page, root)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
