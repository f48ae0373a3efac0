"""A process for each core. One that dies, as a broken problem can make it, costs only its own job."""

import multiprocessing
import queue
import sys
import traceback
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
from typing import Self, TypeVar

from golf_harness import ProblemError
from golf_harness.problem.folder import Problem
from golf_harness.running.runner import core_count

from ..children import Child, Parent, end, serve

Item = TypeVar("Item")
Value = TypeVar("Value")
_ABRUPT_END = "the process that judged it ended abruptly"


class Processes:
    """Use it in a `with`. A process starts when it is first needed."""

    def __init__(self) -> None:
        self.count = core_count()
        self._children: set[Child] = set()
        self._idle: queue.LifoQueue[Child | None] = queue.LifoQueue()
        self._is_closed = False
        for _ in range(self.count):
            self._idle.put(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._is_closed = True
        end(self._children.copy())

    def run(self, problem: Problem, job: Callable[[], Value]) -> Value:
        """Waits for a free process, so call it from several threads."""
        child = self._idle.get()
        is_spent = bool(problem.cases)  # it runs in that process, and may change anything there
        try:
            if self._is_closed:
                raise CancelledError
            self._children.add(child := child or Child(__name__))
            child.send(job)
            outcome: Value | Exception = child.connection.recv()
        except (EOFError, ConnectionError):
            is_spent = True
            outcome = CancelledError() if self._is_closed else ProblemError(_ABRUPT_END)
        finally:
            if child and is_spent:
                end([child])
                self._children.discard(child)
            self._idle.put(None if is_spent else child)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


def _do_jobs(parent: Parent) -> None:
    while job := parent.messages.get():
        try:
            parent.send(job())
        except Exception as error:
            error.add_note(traceback.format_exc())
            parent.send(error)


def apart(function: Callable[[], Value]) -> Value:
    """For one of several problems, since its cases.py may change anything in the process that runs it."""
    sys.stdout.flush()
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as executor:
        try:
            return executor.submit(function).result()
        except BrokenProcessPool:
            raise ProblemError(_ABRUPT_END) from None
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


if __name__ == "__main__":
    serve(_do_jobs)
