"""Running very many programs cheaply, all in one confined process of the target interpreter.

Programs share that process's modules and hash seed, so a screen may reject a program but never accept one.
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
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from .deadline import NEVER, Deadline
from .drivers import Driver
from .interpreters import Interpreter, bare_environment
from .runs import PLAIN
from .scratch import remove_tree
from .server import INSIDE, locale_environment
from .work import Work

EXHAUSTION = ("MemoryError", "RecursionError")
_CHILD = INSIDE / "screen_child.py"
_HEADER = struct.Struct("4sI")
_INTERPRETER_MIB = 256
_STARTING_SECONDS = 2
_MOST_SENT = 5000
"""The process keeps each test that it has been sent, so after so many it is renewed."""


class Outcome(NamedTuple):
    stdout: bytes
    crashed: bool
    seconds: float
    """CPU time. Infinite for a run that was cut off."""
    observed: Any = None
    """What the program left in `builtins._golf_out`, or None if that cannot be marshalled."""
    error: str = ""
    """The name of the exception that ended it."""
    status: int = 0
    steps: int = 0
    """Lines, rounds of loops and calls, where they were counted. Unlike the time, they never vary."""


class Known(NamedTuple):
    """An input with an output that is known to be right, and the time that a program may take for it."""

    text: bytes
    output: bytes | None
    """With None, the program need only end without running out of time, memory or stack."""
    seconds: float


class Screen:
    """Holds a process and a folder below `scratch`, so use it in a `with`. For one thread at a time."""

    def __init__(
        self,
        python: Interpreter,
        driver: Driver,
        scratch: Path,
        memory: float = 1024,
        hash_seed: int = 1,
        home: Path | None = None,
        work: Work | None = None,
    ) -> None:
        """With a `home`, programs may import from that folder, and the site's conditions do not hold."""
        self._driver = driver
        self.work = work or Work()
        """For those who run programs here to add to."""
        conditions = ascii((PLAIN if home else driver.conditions)._replace(confined=True)._asdict())
        self._command = [
            python.path,
            "-B",
            str(_CHILD),
            str(home.absolute()) if home else "",
            conditions,
            str(INSIDE),
            str(int(memory) + _INTERPRETER_MIB),
        ]
        self._environment = bare_environment() | {"PYTHONHASHSEED": str(hash_seed)}
        self._environment |= locale_environment(driver.conditions.locale, python)
        self._scratch = self._folder = scratch
        self._process: subprocess.Popen[bytes] | None = None
        self._sent: dict[tuple[bytes, bytes | None], int] = {}
        self.deadline = NEVER
        """A run that is still going then raises OutOfTimeError."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def start(self) -> subprocess.Popen[bytes]:
        if not self._process:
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

    def _delivery(self, text: bytes) -> object:
        stdin, arguments, calls = self._driver.deliver(text)
        return stdin, [each.encode() for each in arguments], calls and tuple(calls)

    def run(
        self, source: bytes, text: bytes, seconds: float, inject: Any = None, most_steps: int = 0
    ) -> Outcome:
        """Run `source` on the input `text`, with `inject` as the builtin `_golf_in`.

        With `most_steps` its steps are counted, which takes about three times as long, and it is cut off
        there.
        """
        match self._ask("run", (source, self._delivery(text), seconds, inject, most_steps), seconds):
            case (
                bytes() | str() as stdout,
                crashed,
                float(spent),
                bytes(observed),
                bytes() | str() as error,
                int(status),
                int(steps),
            ):
                with contextlib.suppress(EOFError, ValueError, TypeError):
                    return Outcome(
                        os.fsencode(stdout),
                        bool(crashed),
                        spent,
                        marshal.loads(observed),
                        os.fsdecode(error),
                        status,
                        steps,
                    )
        return Outcome(b"", True, math.inf)

    def sift(
        self, sources: Sequence[bytes], all_wanted: int, tests: Sequence[Known], goes_by_words: bool
    ) -> list[tuple[int, bytes | None]]:
        """As `Stage.sift` in screen_child.py. A source that ends the process stops at place -1."""
        if len(self._sent) > _MOST_SENT:
            self.renew()
        new = [test for test in tests if test[:2] not in self._sent]
        keys = [self._sent.setdefault(test[:2], len(self._sent)) for test in tests]
        definitions = [(self._sent[test[:2]], self._delivery(test.text), test.output) for test in new]
        order = [(key, test.seconds) for key, test in zip(keys, tests, strict=True)]
        request = [*sources], all_wanted, definitions, order, self._driver.config.allow_crash, goes_by_words
        verdicts = self._ask("sift", request, len(sources) * sum(test.seconds for test in tests))
        if isinstance(verdicts, list):
            return verdicts[: len(sources)]
        if not isinstance(verdicts, int) or not 0 <= verdicts < len(sources):
            return [(-1, None)] * len(sources)
        before = self.sift(sources[:verdicts], verdicts, tests, goes_by_words) if verdicts else []
        after = sources[verdicts + 1 :]
        return [
            *before,
            (-1, None),
            *(self.sift(after, all_wanted - verdicts - 1, tests, goes_by_words) if after else ()),
        ]

    def compiles(self, source: bytes) -> bool:
        check = f"compile({source!r},'','exec')".encode()
        reply = self._ask("run", (check, (b"", [], None), 5, None, 0), 5)
        return isinstance(reply, tuple) and not reply[1]

    def renew(self) -> None:
        """Forget all that earlier programs have left behind."""
        if self._process:
            self._ask("end", (), 0)

    def _ask(self, method: str, arguments: Any, seconds: float) -> object:
        self.deadline.require_time()
        process = self.start()
        assert process.stdin and process.stdout
        request = marshal.dumps((method, arguments), 2)
        try:
            process.stdin.write(struct.pack("I", len(request)) + request)
            process.stdin.flush()
            # The child watches the time itself. This wait is for one that no longer can.
            reply = marshal.loads(
                self._reply(process.stdout.fileno(), self.deadline.within(5 * seconds + _STARTING_SECONDS))
            )
        except (OSError, EOFError, ValueError, TypeError):
            self.close()
            self.deadline.require_time()
            return None
        except BaseException:
            self.close()  # the reply under way would be taken for the next run's
            raise
        if isinstance(reply, int):
            self._sent.clear()
        return reply

    @staticmethod
    def _reply(descriptor: int, deadline: Deadline) -> bytes:
        """Raises EOFError unless just one reply comes in time: a variant may write here too."""
        data, length = bytearray(), _HEADER.size
        while len(data) < length:
            is_ready = select.select([descriptor], [], [], min(deadline.left, 1e6))[0]
            if not (is_ready and (more := os.read(descriptor, 1 << 16))):
                raise EOFError
            data += more
            if len(data) >= _HEADER.size:
                mark, size = _HEADER.unpack_from(data)
                length = _HEADER.size + size
                if mark != b"golf" or len(data) > length or size > 1 << 28:
                    raise EOFError
        return bytes(data[_HEADER.size :])

    def close(self) -> None:
        """End the process. The next run starts a clean one."""
        process, self._process = self._process, None
        self._sent.clear()
        if process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            with contextlib.suppress(BrokenPipeError), process:
                pass
            remove_tree(self._folder)
