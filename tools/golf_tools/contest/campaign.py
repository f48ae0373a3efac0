"""`golf shrink --all`: shares a budget among problems, by where it still pays."""

import contextlib
import json
import random
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from golf_harness import ProblemError
from golf_harness.judging.records import RecordingJudge
from golf_harness.problem.cache import digest
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import BYTES, CHARS, Metric
from golf_harness.problem.store import Store
from golf_harness.running.deadline import Deadline

from ..forms import Form
from ..learning.book import Book, rows_for
from ..learning.generalising import Row, rows_between
from ..learning.history import golf_in
from ..packing.pack import PACKED
from ..shrink.session import Options
from ..sources.prompts import count_calls
from .processes import Processes
from .slices import Cluster, Slice, carrying, run_slice
from .survey import Contest, Standing, Terms, ask, python_standing, shortest_passing

SHORTEST_SLICE, LONGEST_SLICE = 2.0, 20.0
"""A kill loses the slices under way, so none is long."""
SHORTEST_ASKING_SLICE, LONGEST_ASKING_SLICE = 60.0, 300.0
"""A call that its slice ends is paid for in vain."""
UNSOLVED_SIZE = 2500
LEAST_SECONDS = 0.5
FIRST_ROUND_SHARE = 0.5
LONGEST_CHECK = 120
"""How long past its slice a cluster's answer is waited for."""


class FruitlessTimes:
    """Seconds spent in vain on each problem since its last gain, kept between runs."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._entries: dict[str, tuple[str, float]] = {}
        with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
            saved = json.loads((store.home / "shrink/effort.json").read_bytes())
            self._entries = {name: (str(key), float(seconds)) for name, (key, seconds) in saved.items()}

    def seconds_on(self, name: str, candidates: str) -> float:
        """A new candidate is a new chance."""
        key, seconds = self._entries.get(name, ("", 0))
        return seconds if key == candidates else 0

    def record(self, name: str, candidates: str, seconds: float) -> None:
        with self._lock:
            self._entries[name] = candidates, round(seconds, 1)
            self._store.write("shrink", "effort.json", json.dumps(self._entries).encode())


@dataclass
class Entry:
    problem: Problem
    metric: Metric
    target: Path
    key: str
    """A digest of its candidates."""
    size: int
    """Of the shortest candidate, and later of the shortest that passes."""
    fruitless_seconds: float
    standing: Standing | None = None
    slices: int = 0
    gained: int = 0
    calls: int = 0
    """Of the model."""

    @property
    def rank(self) -> tuple[float, bool, int]:
        """The least goes first. A long program is worth more patience."""
        return self.fruitless_seconds / (self.size + 1), self.slices > 0, -self.size


def _passes(source: bytes, name: str, unit: str, judge: RecordingJudge) -> Standing:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(source)
        return shortest_passing(judge, [path], unit)


@dataclass
class Campaign:
    contest: Contest
    terms: Terms
    folder: Path
    options: Options
    write: Callable[[Entry, bytes], None]
    """Hears each confirmed gain."""
    cluster: Cluster | None = None

    def __post_init__(self) -> None:
        self.deadline = Deadline.after(self.options.seconds)
        self._fruitless, self._lock = FruitlessTimes(self.terms.store), threading.Lock()
        self.entries: list[Entry] = []
        self.unsolved: list[str] = []
        self.notes: list[str] = []
        self._book = Book(self.terms.store)
        self._fresh_rows: list[Row] = []
        self.proposals = self.lost = 0
        for name in self.contest.names:
            with self.contest.bearing_with(name):
                self._enter(self.contest.problem(name))
        self._waiting = self.entries.copy()

    def _enter(self, problem: Problem) -> None:
        target = self.folder / f"{problem.name}.py"
        sources = [*problem.candidates().values()]
        if sources or self.options.model:
            key = digest(*sources)[:16]
            metric = CHARS if self.options.metric == CHARS else problem.metric
            self.entries.append(
                Entry(
                    problem,
                    metric,
                    target,
                    key,
                    min(map(len, sources), default=UNSOLVED_SIZE),
                    self._fruitless.seconds_on(problem.name, key),
                )
            )
        else:
            self.unsolved.append(problem.name)

    def run(self, show: Callable[[], None]) -> None:
        threads = ThreadPoolExecutor(len(self.entries) + 1)
        with Processes() as processes:
            try:
                running: set[Future[None]] = set()
                while running or (self._waiting and self.deadline.left > LEAST_SECONDS):
                    lanes = self.cluster.count if self.cluster else processes.count
                    while len(running) < lanes and self._waiting and self.deadline.left > LEAST_SECONDS:
                        with self._lock:
                            self._waiting.remove(entry := min(self._waiting, key=lambda entry: entry.rank))
                        running.add(threads.submit(self._take_turn, entry, lanes, processes))
                    if not running:
                        time.sleep(0.25)  # until the cluster has a worker
                    done, running = wait(running, 0.25, FIRST_COMPLETED)
                    for future in done:
                        future.result()
                    show()
                    if not lanes and self.deadline.has_passed:
                        self.lost += len(running)
                        break
            finally:
                threads.shutdown(wait=False)

    def _take_turn(self, entry: Entry, lanes: int, processes: Processes) -> None:
        with self.contest.bearing_with(entry.problem.name):
            if entry.standing is None:
                extra = [entry.target] if entry.target.is_file() else []
                entry.standing = ask(
                    partial(python_standing, extra=extra, unit=entry.metric.unit),
                    entry.problem,
                    self.terms,
                    processes,
                )
            if entry.standing.best is None and not (
                self.options.model and entry.calls < self.options.most_calls
            ):
                self.unsolved.append(entry.problem.name)
                return
            if entry.standing.best and not entry.slices:
                entry.size = entry.metric.size(entry.standing.best.source)
            if self.deadline.left > LEAST_SECONDS:
                self._search(entry, entry.standing, lanes, processes)
            with self._lock:
                self._waiting.append(entry)

    def _slice(self, entry: Entry, best: Form | None, lanes: int) -> Slice:
        options, problem = self.options, entry.problem
        calls_left = options.most_calls - entry.calls if options.model else 0
        least, most = (
            (SHORTEST_ASKING_SLICE, LONGEST_ASKING_SLICE) if calls_left else (SHORTEST_SLICE, LONGEST_SLICE)
        )
        first = FIRST_ROUND_SHARE * options.seconds * lanes / len(self.entries)
        # A quick model should leave time for the other problems, and a slow one be heard out.
        least = min(least, max(2 * first, options.seconds / 4)) if calls_left else least
        is_packed = entry.metric == BYTES and (options.metric == PACKED or bool(best and best.is_packed))
        with self._lock:
            learnt = tuple(dict.fromkeys([*self._fresh_rows, *rows_for(problem)]))
        options = replace(
            options,
            seconds=min(max(least, first, entry.fruitless_seconds), most, self.deadline.left),
            metric=PACKED if is_packed else entry.metric,
            workers=1,
            learnt=learnt,
            most_calls=calls_left,
            replays=not entry.slices,
        )
        seed = random.Random(f"{self.terms.drawing_seed} {problem.name} {entry.slices}").randrange(10**6)
        return Slice(problem, best.unpacked if best else None, options, seed)

    def _search(self, entry: Entry, before: Standing, lanes: int, processes: Processes) -> None:
        problem, size, best = entry.problem, entry.metric.size, before.best
        job, logged = self._slice(entry, best, lanes), count_calls(problem.store)
        if self.cluster:
            found = self.cluster.run(
                carrying(job, before.files), Deadline.after(job.options.seconds + LONGEST_CHECK)
            )
        else:
            found = processes.run(problem, partial(run_slice, job))
        entry.slices += 1
        calls = count_calls(problem.store) - logged
        # A command that fails is not tried again on this problem.
        has_failed = (
            found
            and any("Call " in note or "cannot start" in note for note in found.notes)
            and found.source == job.start
        )
        entry.calls = self.options.most_calls if has_failed or not calls else entry.calls + calls
        with self._lock:
            self.proposals += found.proposals if found else 0
            self.lost += found is None
            self.notes += (f"{problem.name}: {note}" for note in (found.notes if found else ()))
        if found is None:
            return
        now = before
        if found.source is not None and found.source != job.start:  # whoever found it, it is judged here
            question = partial(_passes, found.source, entry.target.name, entry.metric.unit)
            now = ask(question, problem, self.terms, processes)
        gain = size(best.source) - size(now.best.source) if best and now.best else 0
        if now.best and (gain > 0 or not best):
            self._keep(entry, now.best, gain)
            self._learn(problem.name, job.start, now.best.unpacked)
            entry.standing = now
        elif best and entry.slices == 1 and size(best.unpacked) < size(problem.read_program(best.path)):
            self._keep(entry, best, 0)  # the safe rewrites alone have shortened it
        entry.fruitless_seconds = 0 if gain > 0 else entry.fruitless_seconds + job.options.seconds
        self._fruitless.record(problem.name, entry.key, entry.fruitless_seconds)

    def _learn(self, name: str, before: bytes | None, after: bytes) -> None:
        """A step that paid on one problem is tried on the others."""
        old, new = (golf_in(text or b"?", "\0") for text in (before, after))
        if old and new and (rows := rows_between(old, new)):
            with self._lock, contextlib.suppress(ProblemError):
                self._fresh_rows[:0] = rows
                self._book.add(name, rows)
                self._book.save()

    def _keep(self, entry: Entry, form: Form, gain: int) -> None:
        entry.size, entry.gained = entry.metric.size(form.source), entry.gained + gain
        self.write(entry, form.unpacked)
