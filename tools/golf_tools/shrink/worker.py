"""A worker process: anneals until its session closes the connection, or dies."""

import contextlib
import gc
import queue
import signal
import sys
import threading
import traceback
import warnings
from multiprocessing.connection import Connection

from .annealing import Annealer
from .audit import Auditor
from .messages import Crash, Job, Message


def _listen(connection: Connection, inbox: queue.SimpleQueue[Message]) -> None:
    with contextlib.suppress(EOFError, OSError):
        while True:
            inbox.put(connection.recv())
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one would cut short the clearing up
    sys.exit()


def main(descriptor: int) -> None:
    warnings.simplefilter("ignore")
    gc.set_threshold(50_000)  # each proposal makes nodes, and collecting that often took a tenth of the time
    signal.signal(signal.SIGTERM, _stop)
    connection = Connection(descriptor)
    inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(connection, inbox), daemon=True).start()
    job = inbox.get()
    assert isinstance(job, Job)
    try:
        with contextlib.closing(Auditor(job)) as auditor:
            Annealer(job, auditor, inbox, connection.send).run()
    except Exception:
        with contextlib.suppress(OSError):
            connection.send(Crash(traceback.format_exc()))


if __name__ == "__main__":
    main(int(sys.argv[1]))
