"""One fork server, seen from the harness: hand it a run, watch the limits, collect what came of it."""

import contextlib
import marshal
import os
import re
import select
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from .drivers import Delivery
from .interpreters import Interpreter, clean_environment, running_python
from .runs import MIB, Limits, Run

STDERR_KEPT = 1 << 16
WATCH_INTERVAL = 0.05
_HARMLESS_TO_PRELOAD = {
    *("bisect", "collections", "dataclasses", "datetime", "decimal", "enum", "fractions", "functools"),
    *("heapq", "itertools", "json", "math", "operator", "re", "string", "typing"),
}


class ServerLostError(Exception):
    pass


def remove_tree(path: Path) -> None:
    """Even where a program took away its own permissions."""
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        subprocess.run(["chmod", "-R", "u+rwx", path], check=False, capture_output=True)
        shutil.rmtree(path, ignore_errors=True)


def _usage(pid: int) -> tuple[float, float, bool]:
    """CPU seconds and resident MiB of everything below a process, and whether any of it is runnable."""
    import psutil

    seconds = memory = 0.0
    runnable = False
    processes = psutil.Process(pid).children(recursive=True)
    for process in processes:
        with contextlib.suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
            runnable |= process.status() == psutil.STATUS_RUNNING
            # Forks share pages, which only the slower proportional measure counts once.
            info = process.memory_full_info() if len(processes) > 1 else process.memory_info()
            memory += getattr(info, "pss", info.rss) / MIB
    return seconds, memory, runnable


def _libraries_of(script: Path, seen: set[str]) -> set[str]:
    """What a reference and its neighbours import. Loading that once spares each run most of its time."""
    libraries = set()
    for name in re.findall(r"(?m)^(?:from|import) (\w+)", script.read_text("latin-1")):
        neighbour = script.with_name(f"{name}.py")
        if neighbour.is_file() and name not in seen:
            libraries |= _libraries_of(neighbour, seen | {name})
        elif name in _HARMLESS_TO_PRELOAD and name not in seen and not script.with_name(name).exists():
            libraries.add(name)
    return libraries


class Server:
    """Runs one program at a time. `script` is a file to run in place, rather than a source to be given."""

    def __init__(self, home: Path, python: Interpreter, hash_seed: int | None, script: Path | None) -> None:
        """Without a hash seed, each run is a fresh process."""
        self._home = home
        self._stage = f"{home}/run"
        self._script = str(script or f"{self._stage}/program.py")
        self._fresh_command = [python.path, "-B", self._script] if script else [python.path, self._script]
        self._is_fresh = hash_seed is None
        self.opened_log = home / "opened"
        home.mkdir()
        shutil.copy(Path(__file__).parent / "inside/sitecustomize.py", home)
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        environment = clean_environment() | {
            "PYTHONPATH": str(home),
            "PYTHONHASHSEED": str(hash_seed or "random"),
            "GOLF_PRELOAD": " ".join(_libraries_of(script, set())) if script else "",
            "GOLF_CHANNELS": f"{their_requests} {their_replies}",
        }
        command = [running_python().path, self._script] if self._is_fresh else self._fresh_command
        # Python settles at start-up whether stdin can seek, so the server's own must be a file too.
        with (home / "sitecustomize.py").open("rb") as stdin:
            self._process = subprocess.Popen(
                command,
                stdin=stdin,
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
        self, source: bytes | None, delivery: Delivery, limits: Limits, *, log_opened: bool = False
    ) -> Run:
        if not self._is_ready:
            self._is_ready = True
            if not os.read(self._replies, 64):
                raise ServerLostError
        self._set_stage({"input": delivery.stdin} | ({} if source is None else {"program.py": source}))
        request = (
            self._fresh_command if self._is_fresh else [],
            f"{self._stage}/input",
            os.path.dirname(self._script) if source is None else f"{self._stage}/empty",
            limits.seconds * 1.05 + 0.02,
            20.0 * limits.wall_seconds,
            str(self.opened_log) if log_opened else "",
            source is None or not (b"__file__" in source or b"PK\x05\x06" in source),
        )
        try:
            os.write(self._requests, marshal.dumps(request, 2))
        except BrokenPipeError:
            raise ServerLostError from None
        return self._collect(limits)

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
        is_intact = self._pristine is not None and self._stage_state() == self._pristine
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

    def _collect(self, limits: Limits) -> Run:
        stdout, stderr = bytearray(), b""
        reply, exceeded = b"", None
        peak = idle = 0.0
        looked = time.monotonic()
        while True:
            ready = self._poll.poll(0 if reply else WATCH_INTERVAL * 1000)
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
                elif len(stdout) <= limits.output:
                    stdout += data
            if len(stdout) > limits.output:
                exceeded = "output"
            if not reply and (elapsed := time.monotonic() - looked) >= WATCH_INTERVAL:
                looked += elapsed
                seconds, memory, runnable = _usage(self._process.pid)
                peak = max(peak, memory)
                idle += elapsed / 10 if runnable else elapsed  # waiting for a core is not sleeping
                if exceeded or peak > limits.memory or seconds > limits.seconds:
                    self.interrupt()
                elif idle > limits.wall_seconds:
                    exceeded = "wall"
                    self.interrupt()
        status, seconds, resident = marshal.loads(reply)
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
        with self._process:
            while self._process.poll() is None:
                self.interrupt()
                time.sleep(0.001)
        os.close(self._replies)
        remove_tree(self._home)
