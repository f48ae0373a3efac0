"""Reading a program back out of its wrapper, however that is spelled: by what it hands to `exec`.

The wrapper runs confined, and the program inside does not run at all.
"""

import contextlib
import json
import re
from pathlib import Path

from golf_harness import ProblemError
from golf_harness.errors import abridged
from golf_harness.problem.files import MAX_SOURCE_BYTES
from golf_harness.problem.input import as_text
from golf_harness.running.interpreters import Interpreter, find_python, running_python
from golf_harness.running.runner import Runner
from golf_harness.running.runs import Conditions, Delivery, Limits, Run

_CHILD = Path(__file__).with_name("unwrapping_child.py")
_LIMITS = Limits(seconds=3, memory=1024, output=2 * MAX_SOURCE_BYTES)
_NO_WRAPPER = "it is not packed: a wrapper hands one program to exec, and does nothing else"
_PLAIN_START = 8
_UNPACKERS = ("zlib", "lzma", "bz2", "gzip", "base64", "binascii", "codecs")


def _run(wrapper: bytes, python: Interpreter) -> Run:
    with contextlib.closing(Runner()) as runner:
        return runner.run(
            python, _CHILD.read_bytes(), Delivery(wrapper), _LIMITS, 1, Conditions(confined=True)
        )


def _python_for(wrapper: bytes) -> Interpreter:
    """Only Python 2 has an `exec` without brackets."""
    is_python2 = re.search(rb"\A[^'\"]*\bexec\b(?! *[(,;=)])", wrapper)
    return find_python("2.7", Path()) if is_python2 else running_python()


def _words(source: bytes) -> set[str]:
    return set(map(as_text, re.findall(rb"[A-Za-z_]\w*", source)))


def _hoisted_import(wrapper: bytes, modules: list[str], program: bytes) -> bytes:
    """A packer may join the program's first import to its own."""
    if ours := re.search(rb"(?m)\A(?:#.*\n)?import zlib,([\w., ]+[\n;])exec", wrapper):
        return b"import " + ours[1]
    own = _words(b" ".join(re.findall(rb"\bimport\b[\w., ]+", program)))
    needed = [
        name for name in modules if name not in own and (name not in _UNPACKERS or name in _words(program))
    ]
    return f"import {','.join(needed)}\n".encode() if needed else b""


def unpack(wrapper: bytes) -> bytes:
    """The program inside. The message of a ProblemError lacks the file's name."""
    run = _run(wrapper, _python_for(wrapper))
    header, _, program = run.stdout.partition(b"\n")
    if run.exceeded == "output" or len(program) > MAX_SOURCE_BYTES:
        raise ProblemError("it unpacks to more than 1 MiB")
    if run.status == 1 and b"exec" in wrapper:
        raise ProblemError(f"its wrapper fails: {abridged(''.join(as_text(run.stderr).splitlines()[-1:]))}")
    try:
        bound, modules = json.loads(header)
    except (ValueError, TypeError):
        raise ProblemError(_NO_WRAPPER) from None
    if b"ord(" in wrapper and len(program) % 3 == 0:
        program = re.sub(rb"( {1,2}|\f{1,2})\Z", b"", program)  # what filled the last character
    imports = _hoisted_import(wrapper, modules, program)
    starred = b"".join(
        line + b"\n"
        for line, module in re.findall(rb"(from (\w+) import ?\*)", wrapper)
        if as_text(module) not in _UNPACKERS
    )
    shared = set(bound) & _words(program) & _words(re.split(rb"\bexec\b", wrapper)[0]) - _words(imports)
    if shared - set(modules):
        raise ProblemError(f"it is not packed: what it hands to exec uses its variable {min(shared)}")
    return imports + starred + program


def inside(source: bytes) -> bytes:
    """The program inside a packed source, or else the source. Code that shows in it is not packed."""
    if b"exec" in source or b"eval(compile" in source:
        with contextlib.suppress(ProblemError):
            program = unpack(source)
            if not source.isascii() or program[-_PLAIN_START:] not in source:
                return program
    return source
