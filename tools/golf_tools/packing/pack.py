"""The shortest self-extracting form of a program."""

from golf_harness.problem.metric import BYTES, CHARS, Metric
from golf_harness.running.interpreters import Interpreter, Version

from .hazards import obstacle
from .unwrapping import unpack
from .wrappers import deflated, unicode_forms

_WITHIN_REACH = 0.9  # the thorough search is for forms that could win by shrinking to this share


def _shortest_form(source: bytes, version: Version, metric: Metric, to_beat: bytes) -> bytes:
    as_text = metric == CHARS
    quick = deflated(source, version, as_text, thorough=False)
    forms = [*(unicode_forms(source, version) if as_text else []), quick]
    if metric.size(quick) * _WITHIN_REACH < min(map(metric.size, [to_beat, *forms])):
        forms.append(deflated(source, version, as_text, thorough=True))
    return min([to_beat, *(form for form in forms if unpack(form) == source)], key=metric.size)


def pack(source: bytes, python: Interpreter, *, metric: Metric = BYTES, rename: bool = False) -> bytes:
    """The shortest form, which is `source` itself where packing doesn't pay or meets an `obstacle`."""
    if obstacle(source):
        return source
    sources = [source]
    if rename:
        from .names import renamed

        sources.insert(0, renamed(source, python))
    best = source
    for candidate in dict.fromkeys(sources):
        best = _shortest_form(candidate, python.language, metric, to_beat=best)
    return best
