"""Notes and progress on stderr, beside what a command prints."""

import contextlib
import math
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence

import click

from golf_harness.running.deadline import Deadline

from .display import harmless

_REDRAW_SECONDS = 0.1


def note(text: str) -> None:
    _clear_status()
    click.echo(harmless(text), err=True)


def _clear_status() -> None:
    if sys.stderr.isatty():
        click.echo("\r\x1b[K", err=True, nl=False)


def say(text: str, err: bool = False) -> None:
    _clear_status()
    click.echo(text, err=err)


@contextlib.contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """One line that is redrawn on a terminal. Elsewhere, nothing."""
    due = Deadline.after(_REDRAW_SECONDS if sys.stderr.isatty() else math.inf)

    def show(text: str) -> None:
        nonlocal due
        if due.has_passed:
            due = Deadline.after(_REDRAW_SECONDS)
            _clear_status()
            click.echo(harmless(text)[: shutil.get_terminal_size().columns - 1], err=True, nl=False)

    try:
        yield show
    finally:
        _clear_status()


def judging_progress(show: Callable[[str], None], file: str) -> Callable[[str, int, int], None]:
    return lambda stage, done, total: show(f"{file}: {stage} {done:,}" + (f"/{total:,}" if total else ""))


def suggestion(word: str, known: Iterable[str]) -> str:
    import difflib

    nearest = difflib.get_close_matches(word.casefold(), list(known), 1, 0.4)
    return f"; did you mean {nearest[0]}?" if nearest else ""


def some_of(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


@contextlib.contextmanager
def ticking(tick: Callable[[], None]) -> Iterator[None]:
    """Calls `tick` often, however long this thread is busy."""
    done = threading.Event()

    def keep_ticking() -> None:
        while not done.wait(0.2):
            tick()

    thread = threading.Thread(target=keep_ticking, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
