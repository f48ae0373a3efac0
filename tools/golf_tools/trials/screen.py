"""Running very many programs cheaply, all in one process of the target interpreter.

Programs share that process's modules and hash seed, so a screen may reject a program but never accept one.
The process is confined to a folder of its own.
"""

import contextlib
import marshal
import math
import os
import select
import signal
import struct
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple, Self

from golf_harness.running.drivers import Driver
from golf_harness.running.interpreters import Interpreter, clean_environment
from golf_harness.running.scratch import remove_tree
from golf_harness.running.server import INSIDE, locale_environment

_CHILD = Path(__file__).with_name("screen_child.py")
_HEADER = struct.Struct("II")
"""The number of the run, and the length of its reply."""
_INTERPRETER_MIB = 256


class Outcome(NamedTuple):
    stdout: bytes
    crashed: bool
    seconds: float
    """CPU time. Infinite for a run that was cut off."""
    observed: Any
    """What the program left in `builtins._golf_out`, or None if that cannot be marshalled."""


_LOST = Outcome(b"", True, math.inf, None)


class Screen:
    """Holds a process and a folder below `scratch`, so use it in a `with`. For one thread at a time."""

    def __init__(
        self, python: Interpreter, driver: Driver, scratch: Path, memory: float = 1024, hash_seed: int = 1
    ) -> None:
        self._driver = driver
        self._command = [
            python.path,
            "-B",
            str(_CHILD),
            ascii(driver.conditions._replace(confined=True)._asdict()),
            str(INSIDE),
            str(int(memory) + _INTERPRETER_MIB),
        ]
        self._environment = clean_environment() | {"PYTHONHASHSEED": str(hash_seed)}
        self._environment |= locale_environment(driver.conditions.locale, python)
        self._scratch = scratch
        self._folder = scratch
        self._process: subprocess.Popen[bytes] | None = None
        self._source: bytes | None = None
        self._runs = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _start(self) -> subprocess.Popen[bytes]:
        self._runs = 0
        self._folder = Path(tempfile.mkdtemp(prefix="screen-", dir=self._scratch))
        self._process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder,
            env=self._environment,
            start_new_session=True,
        )
        return self._process

    def run(self, source: bytes, text: bytes, seconds: float, inject: Any = None) -> Outcome:
        """Run `source` on the input `text`, with `inject` as the builtin `_golf_in`."""
        return self._exchange(source, self._delivery(text), seconds, inject)

    def _delivery(self, text: bytes) -> object:
        stdin, arguments, calls = self._driver.deliver(text)
        return stdin, [each.encode() for each in arguments], calls and tuple(calls)

    def sift(self, sources: list[bytes], trials: list[tuple[bytes, bytes, float]]) -> list[bytes] | None:
        """Those that answer each (input, output, seconds) alike. None if one ends the process."""
        deliveries = [(self._delivery(text), output, seconds) for text, output, seconds in trials]
        batch = sources, deliveries, self._driver.config.allow_crash
        places = self._exchange(b"", None, 0.25, batch).observed
        return [sources[place] for place in places] if isinstance(places, list) else None

    def compiles(self, source: bytes) -> bool:
        return not self._exchange(f"compile({source!r},'','exec')".encode(), (b"", [], None), 5, None).crashed

    def _exchange(self, source: bytes, delivery: Any, seconds: float, inject: Any) -> Outcome:
        process = self._process or self._start()
        assert process.stdin and process.stdout
        request = marshal.dumps((None if source == self._source else source, delivery, seconds, inject), 2)
        self._source = source
        try:
            process.stdin.write(struct.pack("I", len(request)) + request)
            process.stdin.flush()
            # The child watches CPU time itself. This wait is for a program that sleeps.
            reply = self._reply(process.stdout.fileno(), time.monotonic() + 4 * seconds + 2)
            (stdout, crashed, spent), observed = marshal.loads(reply)
            if isinstance(stdout, str):  # how Python 2 marshals its shortest strings
                stdout = stdout.encode()
            return Outcome(stdout, crashed, spent, marshal.loads(observed))
        except (OSError, EOFError, ValueError, TypeError, struct.error):
            self.close()
            return _LOST
        except BaseException:
            self.close()  # the reply under way would be taken for the next run's
            raise

    def _reply(self, descriptor: int, until: float) -> bytes:
        """Raises EOFError unless just the next reply comes in time: a variant may write here too."""
        data, length = bytearray(), _HEADER.size
        while len(data) < length:
            is_ready = select.select([descriptor], [], [], max(0, until - time.monotonic()))[0]
            if not (is_ready and (more := os.read(descriptor, 1 << 16))):
                raise EOFError
            data += more
            if len(data) >= _HEADER.size:
                number, size = _HEADER.unpack_from(data)
                length = _HEADER.size + size
                if number != self._runs or len(data) > length:
                    raise EOFError
        self._runs += 1
        return bytes(data[_HEADER.size :])

    def close(self) -> None:
        """End the process. The next run starts a clean one."""
        process, self._process, self._source = self._process, None, None
        if process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            with contextlib.suppress(BrokenPipeError), process:
                pass
            remove_tree(self._folder)
