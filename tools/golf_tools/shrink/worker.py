"""A worker process: walks until its session closes the connection or dies."""

import contextlib
import gc
import queue
import signal
import sys
import threading
import traceback
import warnings
from multiprocessing.connection import Connection
from random import Random

from golf_harness.judging.compare import Comparison
from golf_harness.problem.cases import Cases
from golf_harness.problem.input import Input
from golf_harness.running.drivers import driver_for

from ..sources.program import Program
from ..sources.registry import SOURCES
from ..sources.source import Context
from ..trials.evidence import Test
from ..trials.tester import Tester
from .messages import Brief, News, Note, Order, Pause, Report
from .walk import Walk


class _Link:
    """To the session."""

    def __init__(self, connection: Connection) -> None:
        self.send = connection.send
        self._connection = connection
        self._orders: queue.SimpleQueue[Order] = queue.SimpleQueue()
        self._may_go_on = threading.Event()
        self._rounds = self._ordered = 0

    def listen(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                if isinstance(message := self._connection.recv(), Pause):
                    self._may_go_on.clear()
                else:
                    self._orders.put(message)
                    self._may_go_on.set()
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)

    def meet(self, report: Report) -> list[News]:
        """Ends a round. Whatever the timing, the same news comes after the same round."""
        self.send(report)
        self._rounds += 1
        self._may_go_on.wait()
        news: list[News] = []
        while self._rounds >= self._ordered:
            order = self._orders.get()
            news += order.news
            self._ordered = order.rounds
        return news


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one would cut short the clearing up
    sys.exit()


def _work(brief: Brief, link: _Link) -> None:
    driver, start = driver_for(brief.problem.config), brief.starts[0].text if brief.starts else None
    cases = Cases(brief.problem.cases if brief.needs_cases else None, driver)

    def answered_by_the_start(some: tuple[str, ...], layout: int | None) -> Test | None:
        text = cases.join(some).encode("utf-8", "surrogateescape")
        answer = tester.screen.run(start or b"", text, tester.seconds)
        return Test(Input(text, some), answer.stdout) if start and not answer.crashed else None

    comparison = Comparison(driver, cases, brief.validators, brief.flags, answers=brief.answers)
    with contextlib.ExitStack() as stack:
        tester = stack.enter_context(
            Tester(comparison, brief.pythons, brief.scratch, brief.seconds, answered_by_the_start, brief.seed)
        )
        tester.add(brief.tests)
        tester.choose_quick_tests(start)
        context = Context(
            brief.settings,
            tester,
            Random(brief.seed),
            brief.deadline,
            brief.worker,
            brief.workers,
            [Program(text, brief.settings.version) for text in brief.donors],
            tell=lambda text: link.send(Note(text)),
        )
        used = (source for source in SOURCES if source.name not in brief.settings.left_out)
        sources = [stack.enter_context(contextlib.closing(source(context))) for source in used]
        Walk(brief, context, sources, link.meet).run()


def main(descriptor: int) -> None:
    warnings.simplefilter("ignore")
    gc.freeze()
    gc.set_threshold(50_000)  # each variant makes objects, and collecting that often took a tenth of the time
    signal.signal(signal.SIGTERM, _stop)
    connection = Connection(descriptor)
    with contextlib.suppress(OSError, EOFError):
        brief, link = connection.recv(), _Link(connection)
        threading.Thread(target=link.listen, daemon=True).start()
        try:
            _work(brief, link)
        except Exception:
            connection.send(
                Note(f"A worker stopped early: {traceback.format_exc().strip().splitlines()[-1]}")
            )
            traceback.print_exc()


if __name__ == "__main__":
    main(int(sys.argv[1]))
