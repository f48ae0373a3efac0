"""The forms in which a problem's candidates could be submitted, shortest first."""

import codecs
import contextlib
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from golf_harness import ProblemError, Result
from golf_harness.judging.judge import Judge
from golf_harness.judging.records import RecordingJudge
from golf_harness.problem.cache import Cache, code_digest, digest
from golf_harness.problem.files import shown
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import CHARS, Metric
from golf_harness.running.drivers import driver_for
from golf_harness.running.interpreters import Interpreter

from .minify import minify
from .packing.pack import pack
from .packing.unwrapping import inside, unpack
from .syntax.notes import without_notes_marker

_TOOLS = Path(__file__).parent


@dataclass(frozen=True)
class Form:
    source: bytes
    path: Path
    treatment: str = ""
    packed_from: bytes | None = None
    """Set where the packer counted on the judge, so that a form which needs none can follow."""
    inside: bytes | None = None
    """Set on any packed form."""

    @property
    def is_packed(self) -> bool:
        return self.inside is not None

    @property
    def unpacked(self) -> bytes:
        return self.source if self.inside is None else self.inside

    @property
    def origin(self) -> str:
        return f"{shown(self.path)}, {self.treatment}" if self.treatment else shown(self.path)


def _least_packed_size(source: bytes, python: Interpreter) -> float:
    """Well below what any packer gets: a bare wrapper, and a stream much better than zlib's."""
    return (55 if python.language >= (3, 0) else 20) + 0.8 * len(zlib.compress(source, 9, wbits=-15))


@dataclass
class Forms:
    problem: Problem
    python: Interpreter
    metric: Metric
    show: Callable[[str], None] = lambda text: None
    cache: Cache | None = None

    def _remembered(self, make: Callable[[], bytes], *parts: object) -> bytes:
        key = digest(
            code_digest(_TOOLS),
            self.python,
            self.metric.unit,
            self.problem.config,
            self.problem.config.later_keys,
            *parts,
        )
        if self.cache and (kept := self.cache.get(key)):
            return kept
        if self.cache:
            self.cache.before_work()
        made = make()
        if self.cache:
            self.cache.put(key, made)
        return made

    def _minified(self, source: bytes) -> bytes:
        try:
            return minify(
                source, self.python, metric=self.metric, kept=driver_for(self.problem.config).kept
            ).source
        except ProblemError:  # what cannot be parsed here may still run there
            return source

    def _plain(self, path: Path, source: bytes) -> list[Form]:
        trimmed = source.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").rstrip()
        if self.problem.config.language_of(path):
            return [Form(source, path), Form(trimmed, path, "trimmed")]
        plain = self._remembered(partial(inside, source), "inside", source)
        minified = self._remembered(partial(self._minified, plain), "minified", plain)
        if plain == source:
            return [Form(source, path), Form(trimmed, path, "trimmed"), Form(minified, path, "minified")]
        return [
            Form(source, path, inside=plain),
            Form(source.rstrip(), path, "trimmed", inside=plain),
            Form(plain, path, "unpacked"),
            Form(minified, path, "unpacked and minified"),
        ]

    def _packed(self, form: Form, source: bytes, has_oracle: bool) -> list[Form]:
        self.show(f"{form.origin}: packing")
        config = self.problem.config
        packer = partial(
            pack, source, self.python, metric=self.metric, site=config.site, kept=driver_for(config).kept
        )
        with contextlib.suppress(ProblemError):
            if (
                packed := self._remembered(
                    partial(packer, rename=has_oracle, has_oracle=has_oracle), "packed", source, has_oracle
                )
            ) != source:
                treatment = f"{form.treatment} packed".strip() if form.inside is None else form.treatment
                held = self._remembered(partial(unpack, packed), "unpacked", packed)
                return [Form(packed, form.path, treatment, source if has_oracle else None, held)]
        return []

    def shortest_first(self, candidates: Mapping[Path, bytes]) -> Iterator[Form]:
        """Ask for the next when one has failed. Packing takes seconds, so it waits until it might matter."""
        forms = [form for path, source in candidates.items() for form in self._plain(path, source)]
        forms.sort(key=lambda form: bool(form.treatment), reverse=True)  # of equals, the golfer's own stays
        waiting = list({form.source: form for form in forms}.values())
        unpacked = [
            form for form in waiting if not (form.is_packed or self.problem.config.language_of(form.path))
        ]
        while waiting:
            waiting.sort(key=lambda form: (self.metric.size(form.source), form.treatment, form.path))
            rivals = (
                each
                for each in unpacked
                if self.metric == CHARS
                or _least_packed_size(each.source, self.python) < len(waiting[0].source)
            )
            if rival := next(rivals, None):
                unpacked.remove(rival)
                waiting += self._packed(rival, rival.source, has_oracle=True)
                continue
            form = waiting.pop(0)
            readable = without_notes_marker(form.source, self.problem.config)
            if readable == form.source:
                yield form
            elif readable:
                waiting.append(replace(form, source=readable, packed_from=None))
            if form.packed_from:
                waiting += (
                    twin
                    for twin in self._packed(form, form.packed_from, has_oracle=False)
                    if twin.source != form.source
                )

    def judged(
        self, judge: Judge | RecordingJudge, paths: Sequence[Path]
    ) -> Iterator[tuple[Form, list[Result]]]:
        """Shortest first, up to the first that passes. The last result of each is its verdict."""
        for form in self.shortest_first({path: self.problem.read_program(path) for path in paths}):
            results: list[Result] = []
            for python in judge.interpreters_for(form.path):
                if all(results):
                    results.append(judge.check(form.source, python, name=form.path.name, fresh=True))
            yield form, results
            if all(results):
                return
