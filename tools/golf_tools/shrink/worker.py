"""A worker process: walks until its session closes the connection or dies."""

import contextlib
import gc
import traceback
import warnings
from collections import deque
from random import Random

from golf_harness.judging.compare import Comparison
from golf_harness.problem.cases import Cases
from golf_harness.problem.input import Input
from golf_harness.running.drivers import driver_for

from ..children import Parent, serve
from ..sources.program import Program
from ..sources.registry import SOURCES
from ..sources.source import Context
from ..trials.evidence import Test
from ..trials.tester import Tester
from .messages import Brief, News, Note, Order, Pause, Report
from .walk import Walk


class _Link:
    """To the session."""

    def __init__(self, session: Parent) -> None:
        self.send, self._messages = session.send, session.messages
        self._orders: deque[Order] = deque()
        self._is_paused = False
        self._rounds = self._ordered = 0

    def _read(self) -> None:
        message = self._messages.get()
        self._is_paused = isinstance(message, Pause)
        if not self._is_paused:
            self._orders.append(message)

    def meet(self, report: Report) -> list[News]:
        """Ends a round. Whatever the timing, the same news comes after the same round."""
        self.send(report)
        self._rounds += 1
        while self._is_paused or not self._messages.empty():
            self._read()
        news: list[News] = []
        while self._rounds >= self._ordered:
            while not self._orders:
                self._read()
            order = self._orders.popleft()
            news += order.news
            self._ordered = order.rounds
        return news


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


def main(session: Parent) -> None:
    warnings.simplefilter("ignore")
    gc.freeze()
    gc.set_threshold(50_000)  # each variant makes objects, and collecting that often took a tenth of the time
    try:
        _work(session.messages.get(), _Link(session))
    except Exception:
        session.send(Note(f"A worker stopped early: {traceback.format_exc().strip().splitlines()[-1]}"))
        traceback.print_exc()


if __name__ == "__main__":
    serve(main)
