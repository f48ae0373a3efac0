"""A worker process: walks until its deadline, or until its session closes the connection or dies."""

import contextlib
import gc
import queue
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection
from random import Random

from golf_harness.judging.compare import Comparison
from golf_harness.problem.cases import Cases
from golf_harness.problem.input import Input
from golf_harness.running.deadline import OutOfTimeError
from golf_harness.running.drivers import driver_for

from ..sources.program import Program
from ..sources.registry import SOURCES
from ..sources.source import Context
from ..trials.evidence import Test
from ..trials.tester import Tester
from .messages import Brief, Message, Note
from .walk import Walk


def _listen(connection: Connection, inbox: queue.SimpleQueue[Message]) -> None:
    with contextlib.suppress(EOFError, OSError):
        while True:
            inbox.put(connection.recv())
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one would cut short the clearing up
    sys.exit()


def _work(brief: Brief, inbox: queue.SimpleQueue[Message], send: Callable[[Message], None]) -> None:
    driver, start = driver_for(brief.problem.config), brief.starts[0].text if brief.starts else None
    cases = Cases(brief.problem.cases if brief.needs_cases else None, driver)

    def answered_by_the_start(some: tuple[str, ...], layout: int | None) -> Test | None:
        text = cases.join(some).encode("utf-8", "surrogateescape")
        answer = tester.screen.run(start or b"", text, tester.seconds)
        return Test(Input(text, some), answer.stdout) if start and not answer.crashed else None

    comparison = Comparison(driver, cases, brief.validators, brief.flags)
    with contextlib.ExitStack() as stack:
        tester = stack.enter_context(
            Tester(comparison, brief.pythons, brief.scratch, brief.seconds, answered_by_the_start, brief.seed)
        )
        tester.keep_to(brief.deadline)
        tester.add(brief.tests)
        tester.choose_quick_tests(start, brief.deadline.share(0.05))
        donors = [Program(text, brief.wishes.version) for text in brief.donors]
        context = Context(
            brief.wishes,
            tester,
            brief.deadline,
            Random(brief.seed),
            brief.share,
            donors,
            tell=lambda text: send(Note(text)),
        )
        sources = [stack.enter_context(contextlib.closing(source(context))) for source in SOURCES]
        Walk(brief, context, sources, inbox, send).run()


def main(descriptor: int) -> None:
    warnings.simplefilter("ignore")
    gc.freeze()
    gc.set_threshold(50_000)  # each variant makes objects, and collecting that often took a tenth of the time
    signal.signal(signal.SIGTERM, _stop)
    connection = Connection(descriptor)
    inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(connection, inbox), daemon=True).start()
    brief = inbox.get()
    assert isinstance(brief, Brief)
    with contextlib.suppress(OSError):
        try:
            _work(brief, inbox, connection.send)
        except OutOfTimeError:
            pass
        except Exception:
            connection.send(
                Note(f"A worker stopped early: {traceback.format_exc().strip().splitlines()[-1]}")
            )
            traceback.print_exc()


if __name__ == "__main__":
    main(int(sys.argv[1]))
