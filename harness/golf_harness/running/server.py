"""One fork server, seen from the harness: hand it a run, watch the limits, collect what came of it."""

import contextlib
import errno
import json
import marshal
import os
import re
import select
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import ProblemError
from ..problem.folder import imported_names, with_neighbours
from .deadline import OutOfTimeError
from .interpreters import Interpreter, bare_environment, clean_environment, running_python
from .runs import MIB, Conditions, Delivery, Limits, Run
from .scratch import remove_tree

INSIDE = Path(__file__).with_name("inside")
STDERR_KEPT = 1 << 16
WATCH_INTERVAL, LONGEST_INTERVAL = 0.05, 0.5
"""A look reads every process of the machine, so a long run is looked at ever more seldom."""
_HARMLESS_TO_PRELOAD = {
    *("bisect", "collections", "dataclasses", "datetime", "decimal", "enum", "fractions", "functools"),
    *("heapq", "itertools", "json", "math", "operator", "re", "string", "typing"),
}


_NO_PROGRAM = (errno.ENOEXEC, errno.ENOENT, errno.EACCES)
CANNOT_START = 126


class ServerLostError(Exception):
    pass


def _shared_out(pid: int) -> float:
    """The proportional set size in MiB, or 0 where the system does not tell it."""
    with contextlib.suppress(OSError):
        if found := re.search(r"(?m)^Pss: +(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text()):
            return int(found[1]) / 1024
    return 0


def _usage(pid: int, earlier_seconds: float) -> tuple[float, float, bool]:
    """CPU seconds and resident MiB of everything below a server, and whether any of it is runnable."""
    import psutil

    seconds = memory = 0.0
    runnable = False
    server = psutil.Process(pid)
    processes = server.children(recursive=True)
    for process in processes:
        with contextlib.suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
            runnable |= process.status() == psutil.STATUS_RUNNING
            # Forks share pages, which only the slower proportional measure counts once.
            memory += (len(processes) > 1 and _shared_out(process.pid)) or process.memory_info().rss / MIB
    # The server only waits. Where even it is called running, as on macOS, only the CPU time tells.
    if server.status() == psutil.STATUS_RUNNING:
        runnable = seconds > earlier_seconds or not processes
    return seconds, memory, runnable


def locale_environment(locale: str, python: Interpreter) -> dict[str, str]:
    if not locale:
        return {}
    # From 3.7 on, Python takes the C locale for UTF-8, so a stand-in must be told not to.
    as_older = {"PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii:strict"}
    return {"LC_ALL": locale} | (as_older if python.stands_in_for and python.language < (3, 7) else {})


def _libraries_of(script: Path) -> set[str]:
    """What a reference and its neighbours import. Loading that once spares each run most of its time."""
    names = {name for path in with_neighbours(script) for name in imported_names(path)} & _HARMLESS_TO_PRELOAD
    return {name for name in names if not any(script.with_name(name + end).exists() for end in ("", ".py"))}


class Server:
    """Runs one program at a time. `script` is a file to run in place, rather than a source to be given."""

    def __init__(
        self,
        home: Path,
        python: Interpreter,
        hash_seed: int | None,
        script: Path | None,
        conditions: Conditions,
        is_called: bool,
    ) -> None:
        """Without a hash seed, each run is a fresh process."""
        self._home = home
        self._stage = f"{home}/run"
        self._script = str(script or f"{self._stage}/program.py")
        self._is_piped = conditions.is_piped
        self._has_pipe = conditions.is_piped or conditions.has_piped_input
        self._is_read_only = conditions.is_read_only
        target = ["-u", "-"] if self._is_piped else [str(INSIDE / "caller.py") if is_called else self._script]
        self._fresh_command = [python.path, *(["-B"] if script else []), *target]
        preloaded = (_libraries_of(script) if script else set()) | (
            {"json", "signal"} if is_called else set()
        )
        self._is_fresh = hash_seed is None
        self.opened_log = home / "opened"
        home.mkdir()
        shutil.copy(INSIDE / "sitecustomize.py", home)
        if any(conditions):
            (home / "fresh").mkdir()
            for copy in (home / "conditions.py", home / "fresh/sitecustomize.py"):
                shutil.copy(INSIDE / "conditions.py", copy)
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        environment = (bare_environment() if conditions.confined else clean_environment()) | {
            "PYTHONPATH": str(home),
            "PYTHONHASHSEED": str(hash_seed or "random"),
            "GOLF_PRELOAD": " ".join(preloaded),
            "GOLF_CONDITIONS": ascii(conditions._asdict()) if any(conditions) else "",
            "GOLF_CHANNELS": f"{their_requests} {their_replies}",
        }
        environment |= locale_environment(conditions.locale, python)
        command = [running_python().path, self._script] if self._is_fresh else self._fresh_command
        # Python settles at start-up whether stdin can seek, so the server's own must be of the same kind.
        with (home / "sitecustomize.py").open("rb") as stdin:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE if self._has_pipe else stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
                cwd=home,
                pass_fds=(their_requests, their_replies),
                start_new_session=True,
            )
        os.close(their_requests)
        os.close(their_replies)
        assert self._process.stdout and self._process.stderr
        self._stdout, self._stderr = self._process.stdout.fileno(), self._process.stderr.fileno()
        self._poll = select.poll()
        for descriptor in (self._stdout, self._stderr, self._replies):
            self._poll.register(descriptor, select.POLLIN)
        self._is_ready = False
        self._staged: list[str] = []
        self._pristine: list[tuple[int, int, int]] | None = None

    def run(
        self, source: bytes | None, delivery: Delivery, limits: Limits, command: Sequence[str] = ()
    ) -> Run:
        """A `command` is started in place of Python."""
        limits.deadline.require_time()
        if not self._is_ready:
            self._is_ready = True
            if not os.read(self._replies, 64):
                raise ServerLostError
        files = {"input": delivery.stdin} | ({} if source is None else {"program.py": source})
        if delivery.calls:
            header = json.dumps([self._script, *delivery.calls, limits.seconds])
            files["input"] = f"{header}\n".encode() + delivery.stdin
        if delivery.arguments:
            files["arguments"] = marshal.dumps([argument.encode() for argument in delivery.arguments], 2)
        self._set_stage(files)
        each, limits = limits, replace(limits, seconds=limits.seconds * delivery.turns)
        request = (
            list(command or self._fresh_command) if self._is_fresh else [],
            self._script if self._is_piped else f"{self._stage}/input",
            os.path.dirname(self._script) if source is None else f"{self._stage}/empty",
            limits.seconds * 1.05 + 0.02,
            20.0 * limits.wall_seconds,
            str(self.opened_log) if source is None else "",
            source is None or not (b"__file__" in source or b"PK\x05\x06" in source),
            self._has_pipe,
            f"{self._stage}/arguments" if delivery.arguments else "",
        )
        try:
            os.write(self._requests, marshal.dumps(request, 2))
        except BrokenPipeError:
            raise ServerLostError from None
        run = self._collect(limits, each.wall_seconds)
        if command and self._is_read_only and os.listdir(f"{self._stage}/empty"):
            return replace(run, stdout=b"", stderr=b"The program wrote a file where none may be.\n", status=1)
        return run

    def _stage_state(self) -> list[tuple[int, int, int]] | None:
        try:
            if len(os.listdir(self._stage)) != len(self._staged) + 1 or os.listdir(f"{self._stage}/empty"):
                return None
            statuses = [os.lstat(f"{self._stage}/{name}") for name in (".", "empty", *self._staged)]
        except OSError:
            return None
        return [(status.st_ino, status.st_mode, status.st_nlink) for status in statuses]

    def _set_stage(self, files: dict[str, bytes]) -> None:
        """Making folders is a tenth of a short run, so those that a program left alone serve again."""
        is_intact = (
            self._pristine is not None
            and self._staged == list(files)
            and self._stage_state() == self._pristine
        )
        if not is_intact:
            remove_tree(Path(self._stage))
            os.makedirs(f"{self._stage}/empty")
        for name, data in files.items():
            # Emptying a file first would make some file systems flush it.
            with open(os.open(f"{self._stage}/{name}", os.O_WRONLY | os.O_CREAT, 0o644), "wb") as file:
                file.write(data)
                file.truncate()
        if not is_intact:
            self._staged = list(files)
            self._pristine = self._stage_state()

    def _collect(self, limits: Limits, longest_sleep: float) -> Run:
        stdout, stderr = bytearray(), b""
        reply, exceeded = b"", None
        peak = idle = asleep = seconds = 0.0
        stderr_bytes = 0
        began = looked = time.monotonic()
        while True:
            interval = min(LONGEST_INTERVAL, max(WATCH_INTERVAL, (looked - began) / 40))
            ready = self._poll.poll(0 if reply else interval * 1000)
            if reply and not ready:
                break
            for descriptor, _ in ready:
                data = os.read(descriptor, 1 << 16)
                if not data:
                    raise ServerLostError
                if descriptor == self._replies:
                    reply = data
                elif descriptor == self._stderr:
                    stderr = (stderr + data)[-STDERR_KEPT:]
                    stderr_bytes += len(data) if limits.counts_stderr else 0
                elif len(stdout) <= limits.output:
                    stdout += data
            if len(stdout) + stderr_bytes > limits.output:
                exceeded = "output"
            if not reply and (elapsed := time.monotonic() - looked) >= interval:
                looked += elapsed
                seconds, memory, runnable = _usage(self._process.pid, seconds)
                peak = max(peak, memory)
                # Waiting for a core is not sleeping.
                idle += elapsed / 10 * longest_sleep / limits.wall_seconds if runnable else elapsed
                asleep += elapsed * (limits.counts_sleep and not runnable)
                if limits.deadline.has_passed:
                    raise OutOfTimeError  # the runner then closes this server, and the run with it
                if exceeded or peak > limits.memory or seconds + asleep > limits.seconds:
                    self.interrupt()
                elif idle > longest_sleep:
                    exceeded = "wall"
                    self.interrupt()
        if isinstance(outcome := marshal.loads(reply), int):
            if outcome not in _NO_PROGRAM:
                raise ProblemError(f"this machine cannot start the program: {os.strerror(outcome)}")
            return Run(b"", f"cannot start: {os.strerror(outcome)}\n".encode(), CANNOT_START, 0, 0, None)
        status, seconds, resident = outcome
        seconds += asleep
        status = os.waitstatus_to_exitcode(status)
        peak = max(peak, resident / (MIB if sys.platform == "darwin" else 1024))
        if not exceeded and peak > limits.memory:
            exceeded = "memory"
        if not exceeded and (seconds > limits.seconds or status == -signal.SIGPROF):
            exceeded = "time"
        return Run(bytes(stdout), stderr, status, seconds, peak, exceeded)

    def interrupt(self) -> None:
        """End the present run, if there is one."""
        self._process.send_signal(signal.SIGALRM)

    def close(self) -> None:
        os.close(self._requests)
        with contextlib.suppress(BrokenPipeError), self._process:
            while self._process.poll() is None:
                self.interrupt()
                time.sleep(0.001)
        os.close(self._replies)
        remove_tree(self._home)
