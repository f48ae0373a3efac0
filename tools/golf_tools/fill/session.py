"""One run of `golf fill`: its tests, its templates, and its budget."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass

from golf_harness.judging.judge import Judge
from golf_harness.running.deadline import Deadline, OutOfTimeError
from golf_harness.running.runner import core_count

from ..synthesis.threads import Threads
from ..trials.evidence import Evidence, patience_for
from ..trials.tester import Tester
from .attempts import Solution
from .filling import Filling
from .progress import Bookmark, Progress
from .replacing import template_at, untested_in, whole_places
from .template import Template

_MOST_TELLING = 60
_WORTH_RESUMING = 10_000


@dataclass(frozen=True, kw_only=True)
class Options:
    seconds: float = math.inf
    work: float = math.inf
    workers: int = 0
    """With 0, one for each core."""
    floats: bool = False
    replace: str | None = None


class Session:
    """After `run`, or an interruption of it, `finds` and `fillings` say what came of it."""

    def __init__(self, judge: Judge, source: bytes, name: str, options: Options) -> None:
        self.judge, self._source, self._name, self._options = judge, source, name, options
        self.deadline, self.worker_count = Deadline.after(options.seconds), options.workers or core_count()
        self._evidence = Evidence(judge, patience_for(options.seconds))
        self._tester = Tester.of(self._evidence)
        self._python2 = judge.pythons[0].language < (3, 0)
        self.work = 0
        """That a run needs in order to come this far."""
        self.ended: list[Filling] = []
        self._open: dict[Filling, tuple[int, int] | None] = {}
        """Each with its place in the source, under --replace."""

    @property
    def fillings(self) -> list[Filling]:
        return [*self.ended, *self._open]

    @property
    def finds(self) -> list[Solution]:
        """Each is built on the one before it."""
        return [filling.best for filling in self.fillings if filling.best]

    @property
    def can_be_repeated(self) -> bool:
        return not (
            self._evidence.was_cut_off
            or any(max(*each.earlier.lengths, each.earlier.digits) for each in self.fillings)
        )

    def run(self, say: Callable[[str], None]) -> None:
        with contextlib.closing(self._evidence), self._tester as tester:
            places = self._prepare(say)
            # However long the tests took to find, the search gets its share.
            self.deadline = self.deadline.no_sooner_than(self._options.seconds / 2)
            self._open_at(self._source, places)
            began = tester.work.done
            try:
                with contextlib.suppress(OutOfTimeError), tester.until(self.deadline):
                    while self._open and self.work < self._options.work and not self.deadline.has_passed:
                        self._take_turn()
                        self.work = int(tester.work.done - began)
            except KeyboardInterrupt:
                self._evidence.was_cut_off = True
                raise
            finally:
                for filling in self.fillings:
                    if filling.work > _WORTH_RESUMING and self._options.work == math.inf:
                        self._bookmark(filling.template).keep(filling.progress)
            if not self.finds:
                for filling in self.fillings:
                    filling.best = filling.attempts.doubted()

    def _prepare(self, say: Callable[[str], None]) -> list[tuple[int, int] | None]:
        """Makes the tests. Returns the places to replace, or None for a template's own holes."""
        evidence, tester, source, text = self._evidence, self._tester, self._source, self._options.replace
        tester.add(evidence.first)
        places = [] if text is None else whole_places(text, source, self._name, tester)
        if places:
            evidence.begin_from(source, is_right=True)
        # Inputs that show what the program is about or, for a template, what the reference is.
        telling = (
            evidence.telling(source if places else seeker.reference.source)
            if (seeker := evidence.seeker)
            else []
        )
        telling = [test for test in telling if places or not test.is_doubtful]
        tester.add(telling, first=True)
        tester.use_as_quick(evidence.first + telling[:_MOST_TELLING])
        if text is None:
            return [None]
        tested: list[tuple[int, int] | None] = []
        for place in places:
            if not evidence.knows_all_inputs and (part := untested_in(source, place, tester)):
                say(f"{self._name}: left as it is: {part}. `golf harden` shows what the inputs miss.")
            else:
                tested.append(place)
        return tested

    def _bookmark(self, template: Template) -> Bookmark:
        return Bookmark(self.judge, template, self._options.floats)

    def _open_at(self, source: bytes, places: list[tuple[int, int] | None]) -> None:
        self._open, options = {}, self._options
        threads = Threads(self._tester.work, self.deadline, self.worker_count)
        for place in places:
            if place:
                template = template_at(source, place, self._name, self._python2)
            else:
                template = Template(source, self._name, self._python2)
            # A run that is measured out in work is to be repeated, so it begins at the beginning.
            earlier = (
                self._bookmark(template).earlier
                if options.work == math.inf
                else Progress([0] * len(template.holes))
            )
            self._open[
                Filling(template, self._evidence, self._tester, threads, earlier, floats=options.floats)
            ] = place

    def _take_turn(self) -> None:
        """The places take turns.

        One that has a find is searched to its end, and the others begin anew on that.
        """
        filling = min(self._open, key=lambda each: (not each.best, each.work))
        if filling.take_turn():
            return
        self._tester.work.add(1)
        place = self._open.pop(filling)
        self.ended.append(filling)
        if filling.best and place:
            others = [other for other in self._open.values() if other]
            shift = len(filling.best.source) - len(self._source)
            self._source = filling.best.source
            moved = [
                (start + shift, end + shift) if start > place[0] else (start, end) for start, end in others
            ]
            self._open_at(self._source, [*moved])
