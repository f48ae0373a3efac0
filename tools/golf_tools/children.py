"""Processes of our own: each runs one of our modules, exchanges messages, and does not outlive its parent."""

import contextlib
import os
import queue
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

_CLEARING_UP_SECONDS = 3


class Child:
    """Seen from its parent. The module calls `serve` as it starts."""

    def __init__(self, module: str, folder: Path | None = None) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                cwd=folder,
                env=os.environ | {"PYTHONHASHSEED": "0"},  # the order of a set must not steer a search
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # so that Ctrl-C reaches the main process alone
            )
        self.connection = Connection(ours.detach())

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # reading shows a child that has died
            self.connection.send(message)


def end(children: Iterable[Child]) -> None:
    """What they send while they clear up can still be read."""
    processes = [child.process for child in children]
    for process in processes:
        process.terminate()
    for process in processes:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_CLEARING_UP_SECONDS)
        process.kill()
        process.wait()


class Parent:
    """Seen from a child."""

    def __init__(self) -> None:
        self._connection = Connection(int(sys.argv[1]))
        os.set_inheritable(self._connection.fileno(), False)
        self.messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # listening shows a parent that has died
            self._connection.send(message)

    def _listen(self) -> None:
        try:
            with contextlib.suppress(EOFError, OSError):
                while True:
                    self.messages.put(self._connection.recv())
        finally:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
            time.sleep(_CLEARING_UP_SECONDS)
            os._exit(1)


class _EndedError(BaseException):
    """Not a SystemExit, which would be blamed on a cases.py that is running."""


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one would cut short the clearing up
    raise _EndedError


def serve(main: Callable[[Parent], None]) -> None:
    """Until the parent ends this process, or dies."""
    with contextlib.suppress(_EndedError):
        signal.signal(signal.SIGTERM, _leave)
        main(Parent())
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
