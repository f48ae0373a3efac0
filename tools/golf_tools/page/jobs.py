"""A helper process: does what the commands do, for one request after another. Each is a line of JSON."""

import contextlib
import json
import os
import queue
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from functools import cached_property, partial
from pathlib import Path

from golf_harness import ProblemError, Verdict
from golf_harness.judging.examples import marks_of
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import shown
from golf_harness.problem.finding import load_place
from golf_harness.problem.input import Input
from golf_harness.problem.workspace import Workspace
from golf_harness.running.runner import core_count

from ..contest.additions import add_program
from ..contest.scores import score_of
from ..contest.survey import Contest, Standing, Terms, python_standing
from ..packing.unwrapping import inside
from ..playing import save_as_sample, split_stderr, with_name
from ..task import examples_for, task_of
from . import views
from .views import View, as_latin

SEARCHING_SECONDS, CONFIRMING_SHARE, MOST_GAINS, MOST_TRICKS = 300, 1, 4, 3
_POLLING_SECONDS, _ENDING_SECONDS, _NICENESS = 0.1, 3, 10


class Jobs:
    """Each public method is a job."""

    def __init__(self, root: Path, name: str, say: Callable[[View], None]) -> None:
        self._place, self._name, self._say = load_place(root), name, say
        self.closing = contextlib.ExitStack()

    @cached_property
    def _judge(self) -> Judge:
        place = self._place
        judge = self.closing.enter_context(
            Judge(place.problem(self._name) if isinstance(place, Workspace) else place)
        )
        judge.confines_all = True  # a draft that is half typed may do anything
        return judge

    def _program(self, request: View) -> tuple[bytes, bytes]:
        """And the notes below it."""
        return self._judge.problem.config.split_notes(request["bytes"].encode("latin-1"))

    def interrupt(self, is_interrupted: bool) -> None:
        if "_judge" in vars(self):
            self._judge.runner.is_interrupted = is_interrupted
            if is_interrupted:
                self._judge.runner.interrupt()

    def describe(self, request: View) -> None:
        self._say({"kind": "problem", **views.problem_view(self._judge)})

    def goals(self, request: View) -> None:
        candidates = views.candidates_view(self._judge.problem)
        self._say(
            {"kind": "goals", "goals": views.goals_view(task_of(self._judge)), "candidates": candidates}
        )

    def samples(self, request: View) -> None:
        judge = self._judge
        judge.inputs.require_some()
        trial = judge.trial(self._program(request)[0], judge.pythons[0])
        if (refusal := judge.prepare(trial)) is not None:
            self._say({"kind": "samples", "verdict": refusal.verdict, "detail": refusal.detail, "marks": []})
            return
        marks = marks_of(trial)
        failure = next((mark.attempt for mark in marks if not mark.has_passed), None)
        shown_run = failure or next((mark.attempt for mark in marks), None)
        printed, traceback = split_stderr(shown_run.run.stderr if shown_run else b"")
        self._say(
            {
                "kind": "samples",
                "verdict": failure.verdict if failure else None,
                "detail": trial.describe(failure) if failure else "",
                "total": len(judge.examples),
                "marks": [views.mark_view(judge, *pair) for pair in zip(judge.examples, marks, strict=False)],
                "printed": views.text_of(printed) + with_name(traceback[: views.LONGEST_TEXT], "draft"),
            }
        )

    def trace(self, request: View) -> None:
        from ..tracing import trace

        judge, rows = self._judge, []
        with contextlib.suppress(ProblemError, IndexError):
            text = examples_for(judge)[request["example"] - 1].item.text
            rows = trace(judge, judge.pythons[0], self._program(request)[0], "draft", text, _POLLING_SECONDS)
        self._say({"kind": "trace", "example": request["example"], "rows": [row._asdict() for row in rows]})

    def check(self, request: View) -> None:
        judge, (program, notes) = self._judge, self._program(request)
        for python in judge.pythons:
            if not (result := judge.check(program, python, name="draft")):
                break
        self._say({"kind": "check", **views.result_view(judge, result)})
        if result.verdict in (Verdict.AC, Verdict.SLE):
            self._shrink(program, notes)

    def _shrink(self, program: bytes, notes: bytes) -> None:
        from ..learning.book import rows_for
        from ..shrink.session import Options, Session
        from ..shrink.start import WrongStartError

        problem, size = self._judge.problem, self._judge.problem.metric.size
        workers = max(1, core_count() - 1)
        options = Options(
            seconds=SEARCHING_SECONDS,
            workers=workers,
            learnt=rows_for(problem),
            confirming_share=CONFIRMING_SHARE,
        )
        session = Session(self._judge, inside(program), options)

        def gains() -> Iterator[View]:
            for found, *_ in session.ledger.confirmed[::-1][:MOST_GAINS]:
                if (saved := size(program) - found.size) > 0:
                    steps = sorted(
                        (step for step in found.steps if found.steps[step] > 0), key=found.steps.__getitem__
                    )
                    tricks = [*dict.fromkeys(step.name for step in reversed(steps))][:MOST_TRICKS]
                    yield {"bytes": as_latin(found.text + notes), "saved": saved, "tricks": tricks}

        with self._reporting(gains, session.notes), contextlib.suppress(WrongStartError):
            session.run(session.notes.append)

    def fill(self, request: View) -> None:
        from ..fill.session import Options, Session

        (program, notes), remarks = self._program(request), list[str]()
        session = Session(self._judge, program, "draft", Options(seconds=SEARCHING_SECONDS))

        def gains() -> Iterator[View]:
            for find in session.finds[-1:]:
                yield {
                    "bytes": as_latin(find.source + notes),
                    "saved": None,
                    "tricks": [f"Fill in {', '.join(find.texts)}"],
                }

        with self._reporting(gains, remarks):
            try:
                session.run(remarks.append)
            except ProblemError as error:  # such as a ?? that stands where no expression can
                remarks.append(str(error))

    @contextlib.contextmanager
    def _reporting(self, gains: Callable[[], Iterator[View]], notes: list[str]) -> Iterator[None]:
        """Says what a search has confirmed, whenever that changes."""
        has_ended = threading.Event()

        def report() -> None:
            said = None
            while not has_ended.wait(_POLLING_SECONDS):
                if (now := ([*gains()], [*notes])) != said:
                    said = now
                    self._say({"kind": "gains", "gains": now[0], "notes": now[1], "is_searching": True})

        (thread := threading.Thread(target=report, daemon=True)).start()
        try:
            yield
        finally:
            has_ended.set()
            thread.join()
        self._say({"kind": "gains", "gains": [*gains()], "notes": notes, "is_searching": False})

    def add(self, request: View) -> None:
        row, kept = add_program(self._judge.problem, request["bytes"].encode("latin-1"))
        outcome = "a candidate is as short already" if row.result else row.result.detail
        self._say(
            {"kind": "notice", "text": f"Added as {shown(kept)}." if kept else f"Not added: {outcome}."}
        )

    def make_sample(self, request: View) -> None:
        text, answer = (request[name].encode("latin-1") for name in ("text", "answer"))
        path = save_as_sample(self._judge, Input(text), answer)
        self._say({"kind": "notice", "text": f"It is a sample now: {shown(path)}."})

    def scores(self, request: View) -> None:
        contest = Contest(self._place)

        def hear(name: str, standing: Standing | None) -> None:
            view = {"name": name, "origin": contest.broken.get(name)}
            if name not in contest.broken:
                view = views.score_view(score_of(contest.problem(name), standing))
            self._say({"kind": "score", **view})

        contest.survey(partial(python_standing, extra=(), unit=""), Terms(self._place.store), hear=hear)

    def thumbnails(self, request: View) -> None:
        contest = Contest(self._place)
        for name in request["names"]:
            with contest.bearing_with(name):
                self._say(
                    {"kind": "score", "name": name, "thumbnail": views.thumbnail_view(contest.problem(name))}
                )


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one would cut short the clearing up
    sys.exit()


def main(root: str, name: str, is_urgent: str) -> None:
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGTERM, _leave)
    os.nice(0 if int(is_urgent) else _NICENESS)
    # A problem's own code may print or read, so the two channels move out of its way.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: queue.SimpleQueue[View] = queue.SimpleQueue()
    request: View = {}
    lock, jobs = threading.Lock(), None

    def say(message: View) -> None:
        with lock, contextlib.suppress(BrokenPipeError):
            replies.write(json.dumps({"revision": request.get("revision"), **message}).encode() + b"\n")
            replies.flush()

    def listen() -> None:
        for new in map(json.loads, requests):
            if jobs:
                jobs.interrupt(new["job"] == "stop")
            if new["job"] != "stop":
                waiting.put(new)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
        time.sleep(_ENDING_SECONDS)
        os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    with contextlib.ExitStack() as stack:
        while request := waiting.get():
            try:
                if not jobs:
                    stack.enter_context((jobs := Jobs(Path(root), name, say)).closing)
                getattr(jobs, request["job"])(request)
            except CancelledError:
                pass
            except (ProblemError, OSError) as error:
                say({"kind": "error", "text": str(error)})
            say({"kind": "idle"})


if __name__ == "__main__":
    main(*sys.argv[1:])
