"""Running programs on all cores, from a pool of fork servers."""

import collections
import contextlib
import itertools
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

from ..problem.opened import LIBRARY_FOLDERS
from .interpreters import Interpreter, running_python
from .runs import PLAIN, Conditions, Delivery, Limits, Run
from .scratch import Scratch
from .server import Server, ServerLostError

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_Key = tuple[Interpreter, int | None, Path | None, Conditions, bool]


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    def __init__(self) -> None:
        self._scratch = Scratch()
        self.scratch = self._scratch.path
        self._opened: set[bytes] = set()
        self._threads = ThreadPoolExecutor(core_count())
        self._lock = threading.Lock()
        self._numbers = itertools.count()
        self._servers: list[Server] = []
        self._idle: dict[_Key, list[Server]] = collections.defaultdict(list)
        self._busy: set[Server] = set()
        self._stopping = False
        self.is_interrupted = False
        """Until this is reset, every run raises CancelledError."""

    def run(
        self,
        python: Interpreter,
        program: bytes | Path,
        delivery: Delivery,
        limits: Limits,
        hash_seed: int | None,
        conditions: Conditions = PLAIN,
    ) -> Run:
        """Run a source in a folder of its own, or a file where it lies. No hash seed: a fresh process."""
        source, script = (None, program) if isinstance(program, Path) else (program, None)
        # Before 3.8, Python sets its arguments only after the point at which runs are forked.
        can_fork = python.can_fork and (python.version >= (3, 8) or not delivery.arguments)
        shared = running_python() if python.foreign else python  # one server starts any command
        key = (shared, hash_seed if can_fork else None, script, conditions, bool(delivery.calls))
        with self._lock:
            if self._stopping or self.is_interrupted:
                raise CancelledError
            if not self._idle[key]:
                self._servers.append(Server(self.scratch / str(next(self._numbers)), *key))
                self._idle[key].append(self._servers[-1])
            server = self._idle[key].pop()
            self._busy.add(server)
        reusable = False
        try:
            run = server.run(source, delivery, limits, python.command)
            reusable = True
        except ServerLostError:
            if key[1] is not None:  # an interpreter that ignores sitecustomize still runs afresh
                return self.run(python, program, delivery, limits, None, conditions)
            run = Run(b"", b"The program ended its parent process.\n", -signal.SIGKILL, 0, 0, None)
        finally:
            with self._lock:
                if script:
                    self._note_opened(server)
                if reusable:
                    self._idle[key].append(server)
                else:
                    self._servers.remove(server)
                    server.close()
                self._busy.remove(server)
        if self._stopping or self.is_interrupted:
            raise CancelledError  # a run that was cut short says nothing about the program
        return run

    def map(self, task: Callable[[Item], Answer], items: Iterable[Item]) -> Generator[Answer, None, None]:
        """Results in order, with few tasks ahead. Closing the generator ends the runs under way."""
        pending: collections.deque[Future[Answer]] = collections.deque()
        try:
            for item in items:
                pending.append(self._threads.submit(task, item))
                while len(pending) > 8 * core_count() or (pending and pending[0].done()):
                    pending[0].result()
                    yield pending.popleft().result()
            while pending:
                pending[0].result()
                yield pending.popleft().result()
        finally:
            self._stop([future for future in pending if not future.cancel()])

    def _stop(self, futures: list[Future[Answer]]) -> None:
        if not futures:
            return
        with self._lock:
            self._stopping = True
        self._end_runs()
        wait(futures, timeout=0.5)  # bounded, because a user's check() may hang
        self._stopping = False

    def interrupt(self) -> None:
        """From another thread, when the runs under way have become pointless."""
        with self._lock:
            self.is_interrupted = True
        self._end_runs()

    def _end_runs(self) -> None:
        while self._busy:
            with self._lock:
                for server in self._busy:
                    server.interrupt()
            time.sleep(0.002)

    def _note_opened(self, server: Server) -> None:
        with contextlib.suppress(FileNotFoundError):
            self._opened.update(server.opened_log.read_bytes().split(b"\0"))
            server.opened_log.unlink()

    def opened_files(self) -> set[Path]:
        """What the files that were run in place were seen to read or look for."""
        with self._lock:
            paths = {Path(os.fsdecode(name)) for name in self._opened if name.startswith(b"/")}
        sources = {
            path.parent.parent / f"{path.name.partition('.')[0]}.py"
            if path.parent.name == "__pycache__"
            else path
            for path in paths
        }
        return {path for path in sources if not str(path).startswith(LIBRARY_FOLDERS)}

    def forget_scripts(self) -> None:
        with self._lock:
            for key in [key for key in self._idle if key[2]]:
                for server in self._idle.pop(key):
                    self._servers.remove(server)
                    server.close()
            self._opened.clear()

    def close(self) -> None:
        with self._lock:
            self._stopping = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._end_runs()
        while self._servers:
            self._servers.pop().close()
        self._scratch.close()
