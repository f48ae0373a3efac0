"""The shortest self-extracting form of a program."""

from collections.abc import Collection

from golf_harness import ProblemError
from golf_harness.problem.metric import BYTES, CHARS, Metric
from golf_harness.problem.venues import NO_VENUE, Venue
from golf_harness.running.interpreters import Interpreter, Version

from .hazards import obstacle
from .streams import by_libdeflate
from .unwrapping import unpack
from .wrappers import deflated, unicode_forms

# Dear searches are for forms that could win by shrinking to this share.
_WITHIN_REACH = 0.9
_WITHIN_REACH_OF_RENAMING = 0.84
_WRAPPER_BYTES = 61


def _estimate(source: bytes) -> int:
    stream = by_libdeflate(source, 10)
    return min(len(source), _WRAPPER_BYTES + len(stream) + 2 + stream.count(0) + stream.count(13))


PACKED = Metric("packed bytes", _estimate)
"""Quick enough for a search, and a few bytes above what `pack` gets."""


def _shortest_form(
    source: bytes, version: Version, metric: Metric, site: Venue, bold: bool, to_beat: bytes
) -> bytes:
    as_text = metric == CHARS or site.takes_only_text
    forms = unicode_forms(source, version) if metric == CHARS and "unicode" in site.packers else []
    if "deflate" in site.packers:
        forms.append(quick := deflated(source, version, as_text, thorough=False, bold=bold))
        if metric.size(quick) * _WITHIN_REACH < min(map(metric.size, [to_beat, *forms])):
            forms.append(deflated(source, version, as_text, thorough=True, bold=bold))
    shorter = sorted((form for form in forms if metric.size(form) < metric.size(to_beat)), key=metric.size)
    return next((form for form in shorter if _holds(form, source)), to_beat)


def _holds(wrapper: bytes, source: bytes) -> bool:
    try:
        return unpack(wrapper) == source
    except ProblemError:
        return False


def pack(
    source: bytes,
    python: Interpreter,
    *,
    metric: Metric = BYTES,
    site: Venue = NO_VENUE,
    kept: Collection[str] = (),
    rename: bool = False,
    bold: bool = False,
) -> bytes:
    """The shortest form, which is `source` itself where packing doesn't pay or meets an `obstacle`.

    A `bold` form may differ for a program that looks at its globals, so an oracle must judge it.
    """
    if obstacle(source):
        return source
    sources = [source]
    may_pay = metric.size(
        deflated(source, python.language, metric == CHARS, False)
    ) * _WITHIN_REACH_OF_RENAMING < metric.size(source)
    if rename and may_pay and "deflate" in site.packers:
        from .names import renamed

        sources.insert(0, renamed(source, python, kept))
    best = source
    for candidate in dict.fromkeys(sources):
        best = _shortest_form(candidate, python.language, metric, site, bold, to_beat=best)
    return best
