"""Wrapping a program in the shortest self-extracting form, and taking it out again."""

from golf_harness.interpreters import Interpreter
from golf_harness.problem import count_characters

from .hazards import obstacle
from .unwrapping import unpack
from .wrappers import deflated, unicode_forms

__all__ = ["obstacle", "pack", "size", "unpack"]

_WITHIN_REACH = 0.93  # the thorough search gains less than this over the libraries' streams


def size(source: bytes, chars: bool) -> int:
    return count_characters(source) if chars else len(source)


def pack(source: bytes, python: Interpreter, *, chars: bool = False, rename: bool = False) -> bytes:
    """The shortest form, which is `source` itself where packing doesn't pay or meets an `obstacle`."""
    if obstacle(source):
        return source
    version = python.language
    quick = deflated(source, version, chars, thorough=False)
    forms = [*(unicode_forms(source, version) if chars else []), quick]
    if size(quick, chars) * _WITHIN_REACH < min(size(form, chars) for form in [source, *forms]):
        forms.append(deflated(source, version, chars, thorough=True))
    return min([source, *(form for form in forms if unpack(form) == source)], key=lambda f: size(f, chars))
