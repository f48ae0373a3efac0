"""One source's turn: a batch of its variants goes through the tester, and the lineage takes what survives."""

from collections import defaultdict
from dataclasses import dataclass

from golf_harness.problem.metric import Metric

from ..sources.source import Context, Role, Source, Variants
from ..syntax.splicing import difference
from ..trials.pace import BRISK
from ..trials.tester import MOST_REMEMBERED
from .lineage import Lineage, Stop
from .messages import Effort, Step

BATCH, BATCH_WORK = 100, 40
SURROUNDINGS = 8
STUDY_PATIENCE = 20
"""A study stays with its program for so many fruitless turns after a shorter one is found."""


@dataclass
class _Stream:
    """A source at work on one program."""

    base: Stop
    variants: Variants | None
    """None once it has ended."""
    fruitless_turns: int = 0


def _place(before: bytes, after: bytes) -> int:
    """Names a step, so that it is known again after changes elsewhere."""
    start, end, new = difference(before, after)
    return hash((before[max(0, start - SURROUNDINGS) : end + SURROUNDINGS], new))


class Turns:
    def __init__(self, context: Context, metric: Metric) -> None:
        self._tester, self._work, self._size = context.tester, context.work, metric.size
        self._view = context.view
        self.efforts: dict[str, Effort] = defaultdict(Effort)
        self._streams: dict[Lineage, dict[Source, _Stream]] = defaultdict(dict)
        self._seen: set[int] = set()
        """Only to count the variants that differ."""

    def forget(self, lineage: Lineage) -> None:
        self._streams.pop(lineage, None)

    def sweep_anew(self, lineage: Lineage) -> None:
        """For a phase that allows steps which the last one passed over."""
        streams = self._streams[lineage]
        self._streams[lineage] = {each: streams[each] for each in streams if each.role is not Role.SWEEP}

    def _stream(self, source: Source, lineage: Lineage) -> _Stream | None:
        """None where the source needs a new one."""
        if not (stream := self._streams[lineage].get(source)):
            return None
        if source.role is not Role.STUDY:
            return stream if stream.base is lineage.current else None
        if stream.variants is None:
            return stream if stream.base.text == lineage.best.text else None
        is_left_behind = stream.base.size > lineage.best.size and stream.fruitless_turns > STUDY_PATIENCE
        return None if is_left_behind or self._tester.has_failed(stream.base.text) else stream

    def is_ready(self, source: Source, lineage: Lineage) -> bool:
        stream = self._stream(source, lineage)
        return stream is None or stream.variants is not None

    def give(self, source: Source, lineage: Lineage, room: float, failed_steps: set[int] | None) -> None:
        """A variant may add at most `room`.

        The `failed_steps` are skipped, and those that fail now join them.
        """
        is_study = source.role is Role.STUDY
        if not (stream := self._stream(source, lineage)):
            base = lineage.best if is_study else lineage.current
            program = self._view(base.text) if is_study else lineage.program
            stream = self._streams[lineage][source] = _Stream(base, source.counted_variants(program))
        survivors = self._survivors(source, stream, lineage, -1 if is_study else room, failed_steps)
        stream.fruitless_turns = 0 if survivors else stream.fruitless_turns + 1
        if not is_study:
            lineage.take(stream.base, survivors)
        elif survivors:
            lineage.move_to(lineage.record)
            # A gain may not carry over to another program of the same size. Then its own will do.
            if not lineage.take(stream.base, survivors) and stream.base.size <= lineage.record.size:
                lineage.move_to(stream.base)
                lineage.take(stream.base, survivors)

    def _survivors(
        self, source: Source, stream: _Stream, lineage: Lineage, room: float, failed_steps: set[int] | None
    ) -> list[tuple[Step, bytes]]:
        """Of one batch, shortest first."""
        tester, base, effort = self._tester, stream.base, self.efforts[source.name]
        held = lineage.holds.texts if lineage.holds else ()
        if len(self._seen) > MOST_REMEMBERED:
            self._seen.clear()
        budget, seen = self._work.budget(BATCH_WORK), len(self._seen)
        gains: dict[bytes, str] = {}
        others: dict[bytes, str] = {}
        for variant in stream.variants or ():
            if variant:
                name, text = variant
                self._seen.add(hash(text))
                if (added := self._size(text) - base.size) <= room and text != base.text:
                    has_failed = tester.has_failed(text) or (
                        failed_steps and _place(base.text, text) in failed_steps
                    )
                    if not has_failed and all(piece in text for piece in held):
                        (gains if added < 0 else others)[text] = name
            if len(gains) + len(others) >= BATCH or budget.is_spent:
                break
        else:
            stream.variants = None
        passed = tester.sift([*gains, *others], len(gains), source.patience if gains else BRISK)
        effort.variants += len(self._seen) - seen
        if failed_steps is not None:
            failed_steps.update(_place(base.text, text) for text in gains if text not in passed)
        names = gains | others
        return [(Step(source.name, names[text]), text) for text in sorted(passed, key=self._size)]
