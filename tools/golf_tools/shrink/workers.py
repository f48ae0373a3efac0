"""The worker processes, seen from the session: what they have found, and passing it between them."""

import contextlib
import socket
import subprocess
import sys
import threading
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Self

from ..rewrites.rewrite import FAILURES
from .messages import Brief, Effort, Found, Idea, Message, Note, Pulse


@dataclass
class _Worker:
    process: subprocess.Popen[bytes]
    connection: Connection
    pulse: Pulse
    lock: threading.Lock = field(default_factory=threading.Lock)

    def tell(self, message: Message) -> None:
        with self.lock, contextlib.suppress(OSError):  # its listener reports a worker that has died
            self.connection.send(message)


class WorkerPool:
    """Holds processes, so use it in a `with`."""

    def __init__(self) -> None:
        self.found: list[Found] = []
        self.notes: list[str] = []
        self.has_news = threading.Event()
        self._workers: list[_Worker] = []
        self._listeners: list[threading.Thread] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def start(self, count: int, folder: Path) -> None:
        """They load while the session prepares their brief."""
        for _ in range(count):
            ours, theirs = socket.socketpair()
            with theirs:
                # In a session of its own, so that Ctrl-C reaches the main process alone.
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", f"{__package__}.worker", str(theirs.fileno())],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    cwd=folder,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            self._workers.append(_Worker(process, Connection(ours.detach()), Pulse()))

    def brief(self, brief: Brief) -> None:
        for number, worker in enumerate(self._workers):
            worker.tell(replace(brief, seed=brief.seed * 1000 + number, share=(number, len(self._workers))))
        for worker in self._workers:
            self._listeners.append(threading.Thread(target=self._listen, args=(worker,), daemon=True))
            self._listeners[-1].start()

    def _listen(self, worker: _Worker) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                match message := worker.connection.recv():
                    case Found():
                        self.found.append(message)
                        self.has_news.set()
                        self.tell(message, but=worker)
                    case Idea():
                        self.tell(message, but=worker)
                    case Pulse():
                        FAILURES.update(set(message.failures) - FAILURES.keys())
                        worker.pulse = message
                    case Note(text):
                        self.notes.append(text)
        worker.pulse = replace(worker.pulse, is_exhausted=True)

    def tell(self, message: Message, but: _Worker | None = None) -> None:
        for worker in self._workers:
            if worker is not but:
                worker.tell(message)

    @property
    def efforts(self) -> dict[str, Effort]:
        """By source."""
        totals: dict[str, Effort] = {}
        for name, effort in (entry for worker in self._workers for entry in worker.pulse.efforts.items()):
            seconds, variants, runs = totals.get(name, Effort())
            totals[name] = Effort(seconds + effort.seconds, variants + effort.variants, runs + effort.runs)
        return totals

    @property
    def variants(self) -> int:
        return sum(effort.variants for effort in self.efforts.values())

    @property
    def is_exhausted(self) -> bool:
        return all(worker.pulse.is_exhausted for worker in self._workers)

    def stop(self) -> None:
        for worker in self._workers:
            worker.process.terminate()
        for worker in self._workers:
            try:
                worker.process.wait(1)
            except subprocess.TimeoutExpired:
                worker.process.kill()
                worker.process.wait()
        for listener in self._listeners:
            listener.join(1)
        for worker in self._workers:
            worker.connection.close()
