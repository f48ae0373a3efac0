"""Loads a program as a module, and calls its function once for each line of an input. As old as 2.7.

A line holds the arguments as a JSON list or, where JSON would change them, as a Python tuple. A result is
written as JSON or, where JSON would change it, as `!` and a Python literal.
What the program prints goes to stderr.
"""

import json
import os
import signal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable  # noqa: F401, UP035

MODULE = "program"
compact = json.JSONEncoder(separators=(",", ":")).encode


def read_arguments(line):  # type: (Any) -> Any
    if line[:1] == "[":
        return json.loads(line)
    import ast

    return list(ast.literal_eval(line))


def literal(value):  # type: (Any) -> str
    """Never by the value's own repr, which could spell anything. What has no literal is in `<>`."""
    if isinstance(value, dict):
        return "{" + ", ".join(literal(key) + ": " + literal(value[key]) for key in value) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, tuple):
        return "(" + "".join(literal(item) + "," for item in value) + ")"
    if isinstance(value, (set, frozenset)):
        return "{" + ", ".join(map(literal, value)) + "}" if value else "set()"
    for kind in (bool, int, type(1 << 64), float, complex, bytes, type(b"".decode()), type(None)):
        if isinstance(value, kind):
            return str(kind.__repr__(value))  # type: ignore[call-arg]
    return "<" + repr(value).strip("<>").replace("\n", " ") + ">"


def survives_json(value):  # type: (Any) -> bool
    """JSON makes text of every key, and one character of two surrogates."""
    if isinstance(value, dict):
        has_text_keys = all(isinstance(key, (str, type(b"".decode()))) for key in value)
        return has_text_keys and survives_json(list(value.items()))
    if isinstance(value, (list, tuple)):
        return all(map(survives_json, value))
    return not isinstance(value, str) or not any("\ud800" <= character <= "\udfff" for character in value)


def result_line(result, are_numbers):  # type: (object, bool) -> bytes
    try:
        text = compact(result)
        if '"' in text and not survives_json(result):
            raise ValueError
    except (TypeError, ValueError):
        text = "!" + literal(result)
    if are_numbers:
        text = text.replace("true", "1").replace("false", "0")
    return (text + "\n").encode("utf-8", "backslashreplace")


def function_of(names, name):  # type: (dict[str, Any], str) -> Any
    if name not in names:
        raise NameError("the program must define " + name)
    return names[name]


def flush(stream):  # type: (Any) -> None
    try:  # noqa: SIM105 (2.7 has no contextlib.suppress)
        stream.flush()
    except (ValueError, EnvironmentError):  # noqa: UP024 (the program has closed it)
        pass


def main():  # type: () -> None
    lines = sys.stdin.read().splitlines()
    path, name, are_numbers, goes_on, seconds = json.loads(lines.pop(0))
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.argv[:], sys.path[0] = [path], os.path.dirname(path)
    module = sys.modules[MODULE] = type(sys)(MODULE)
    module.__file__ = path
    code, printed = None, sys.stdout
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        with open(path, "rb") as file:
            code = compile(file.read(), path, "exec")
        exec(code, vars(module))
        function = function_of(vars(module), name)
        for line in lines:
            signal.setitimer(signal.ITIMER_PROF, seconds)
            try:
                results.write(result_line(function(*read_arguments(line)), are_numbers))
            except (Exception, SystemExit):
                if not goes_on:
                    raise
                results.write(b"!<raised>\n")
            results.flush()  # the count of results tells which call a limit ended
    except BaseException:  # an exit is a failure too
        import traceback

        kind, error, frames = sys.exc_info()
        flush(printed)
        is_in_program = code and any(frame[0] == path for frame in traceback.extract_tb(frames))
        traceback.print_exception(kind, error, frames.tb_next if is_in_program and frames else None)
        sys.stderr.flush()
        os._exit(1)
    flush(printed)
    os._exit(0)


if __name__ == "__main__":
    main()
