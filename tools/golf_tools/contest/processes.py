"""A process for each core. One that dies, as a broken problem can make it, costs only its own job."""

import contextlib
import multiprocessing
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    as_completed,
    wait,
)
from concurrent.futures.process import BrokenProcessPool
from typing import NoReturn, Self, TypeVar

from golf_harness import ProblemError
from golf_harness.problem.folder import Problem
from golf_harness.running.runner import core_count

Item = TypeVar("Item")
Value = TypeVar("Value")


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one would cut short the clearing up
    raise KeyboardInterrupt


def _serve_until_stopped() -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(3)
            os._exit(1)

    os.setpgid(0, 0)  # so that Ctrl-C reaches the main process alone
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    signal.signal(signal.SIGTERM, _leave)
    threading.Thread(target=follow_parent, daemon=True).start()


_AT_THE_END: list[Callable[[], None]] = []


def at_the_end(tidy: Callable[[], None]) -> None:
    """In a worker, for what it keeps from one job to the next."""
    _AT_THE_END.append(tidy)


def _tidy() -> None:
    while _AT_THE_END:
        _AT_THE_END.pop()()


def _leave(*_: object) -> NoReturn:
    _tidy()
    os._exit(0)


def _work(function: Callable[..., Value], *arguments: object) -> Value:
    signal.signal(signal.SIGTERM, _stop)
    try:
        return function(*arguments)
    except KeyboardInterrupt:
        _leave()
    finally:
        signal.signal(signal.SIGTERM, _leave)


class Processes:
    """Use it in a `with`. A process starts when it is first needed."""

    def __init__(self) -> None:
        self.count = core_count()
        self._idle: queue.LifoQueue[ProcessPoolExecutor | None] = queue.LifoQueue()
        self._is_closed = False
        for _ in range(self.count):
            self._idle.put(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._is_closed = True
        children = multiprocessing.active_children()
        for child in children:
            child.terminate()
        for child in children:
            child.join(5)
            child.kill()

    def run(self, problem: Problem, function: Callable[..., Value], *arguments: object) -> Value:
        """Waits for a free process, so call it from several threads."""
        executor = self._idle.get()
        try:
            if self._is_closed:
                raise CancelledError
            executor = executor or ProcessPoolExecutor(
                1, multiprocessing.get_context("spawn"), _serve_until_stopped
            )
            return executor.submit(_work, function, *arguments).result()
        except BrokenProcessPool:
            executor = None
            if self._is_closed:
                raise CancelledError from None
            raise ProblemError("the process that judged it ended abruptly") from None
        finally:
            if executor and problem.cases:  # it ran in that process, and may have changed anything there
                with contextlib.suppress(BrokenProcessPool, RuntimeError):
                    executor.submit(_tidy).result()
                executor.shutdown(wait=False)
                executor = None
            self._idle.put(executor)


def apart(function: Callable[[], Value]) -> Value:
    """For one of several problems, since its cases.py may change anything in the process that runs it."""
    sys.stdout.flush()
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as executor:
        try:
            return executor.submit(function).result()
        except BrokenProcessPool:
            raise ProblemError("the process that judged it ended abruptly") from None
        finally:
            if sys.exception():
                for child in multiprocessing.active_children():
                    child.terminate()


def in_threads(task: Callable[[Item], Value], items: Iterable[Item], count: int) -> Iterator[Value]:
    """Results as they come, with few tasks ahead."""
    threads = ThreadPoolExecutor(count)
    try:
        pending: set[Future[Value]] = set()
        for item in items:
            pending.add(threads.submit(task, item))
            if len(pending) >= 2 * count:
                done, pending = wait(pending, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        yield from (future.result() for future in as_completed(pending))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
