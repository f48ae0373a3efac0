"""Wrapping a program in the shortest self-extracting form, and taking it out again."""

from golf_harness.problem.folder import count_characters
from golf_harness.running.interpreters import Interpreter

from .hazards import obstacle
from .unwrapping import unpack
from .wrappers import deflated, unicode_forms

__all__ = ["obstacle", "pack", "size", "unpack"]

_WITHIN_REACH = 0.9  # the thorough search is for forms that could win by shrinking to this share


def size(source: bytes, chars: bool) -> int:
    return count_characters(source) if chars else len(source)


def _shortest_form(source: bytes, version: tuple[int, int], chars: bool, to_beat: bytes) -> bytes:
    quick = deflated(source, version, chars, thorough=False)
    forms = [*(unicode_forms(source, version) if chars else []), quick]
    if size(quick, chars) * _WITHIN_REACH < min(size(form, chars) for form in [to_beat, *forms]):
        forms.append(deflated(source, version, chars, thorough=True))
    return min([to_beat, *(form for form in forms if unpack(form) == source)], key=lambda f: size(f, chars))


def pack(source: bytes, python: Interpreter, *, chars: bool = False, rename: bool = False) -> bytes:
    """The shortest form, which is `source` itself where packing doesn't pay or meets an `obstacle`."""
    if obstacle(source):
        return source
    sources = [source]
    if rename:
        from .names import renamed

        sources.insert(0, renamed(source, python))
    best = source
    for candidate in dict.fromkeys(sources):
        best = _shortest_form(candidate, python.language, chars, to_beat=best)
    return best
