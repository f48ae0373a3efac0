"""The shortest self-extracting form of a program."""

from collections.abc import Collection

from golf_harness import ProblemError
from golf_harness.problem.metric import BYTES, CHARS, Metric
from golf_harness.problem.venues import NO_VENUE, Venue
from golf_harness.running.interpreters import Interpreter, Version

from .hazards import obstacle
from .recoding import FIXED, Freedom
from .streams import by_libdeflate
from .unwrapping import unpack
from .wrappers import Form, deflated, unicode_forms

# Dear searches are for forms that could win by shrinking to this share.
_WITHIN_REACH = 0.9
_WITHIN_REACH_OF_RENAMING = 0.84
_WRAPPER_BYTES = 61


def _estimate(source: bytes) -> int:
    stream = by_libdeflate(source, 10)
    return min(len(source), _WRAPPER_BYTES + len(stream) + 2 + stream.count(0) + stream.count(13))


PACKED = Metric("packed bytes", _estimate)
"""Quick enough for a search, and a few bytes above what `pack` gets."""


def _forms(
    source: bytes, freedom: Freedom, version: Version, metric: Metric, site: Venue, has_oracle: bool
) -> list[Form]:
    as_text = metric == CHARS or site.takes_only_text
    forms = unicode_forms(source, version) if metric == CHARS and "unicode" in site.packers else []
    if "deflate" in site.packers:
        forms.append(quick := deflated(source, version, as_text, False, has_oracle))
        reach = _WITHIN_REACH_OF_RENAMING if any(freedom) else _WITHIN_REACH
        if metric.size(quick.wrapper) * reach < min(
            map(metric.size, [source, *(each.wrapper for each in forms)])
        ):
            forms.append(deflated(source, version, as_text, True, has_oracle, freedom))
    return forms


def _holds(form: Form) -> bool:
    try:
        return unpack(form.wrapper) == form.inside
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
    has_oracle: bool = False,
) -> bytes:
    """The shortest form, which is `source` itself where packing doesn't pay or meets an `obstacle`.

    With `has_oracle` the form must be judged, since it may differ for a program that looks at its globals, or
    on a later Python.
    """
    if obstacle(source):
        return source
    sources = {source: FIXED}
    quick = deflated(source, python.language, metric == CHARS, False).wrapper
    if (
        rename
        and "deflate" in site.packers
        and metric.size(quick) * _WITHIN_REACH_OF_RENAMING < metric.size(source)
    ):
        from .names import naming

        sources.update(filter(None, [naming(source, python, kept, has_oracle)]))
    forms = [
        form for each in sources.items() for form in _forms(*each, python.language, metric, site, has_oracle)
    ]
    forms = [form for form in forms if metric.size(form.wrapper) < metric.size(source)]
    forms.sort(key=lambda form: metric.size(form.wrapper))
    return next((form.wrapper for form in forms if _holds(form)), source)
