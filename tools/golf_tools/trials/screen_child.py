"""Runs in the target interpreter, which may be as old as 2.7: executes one source after another.

A request is a marshalled (source or None for the last one, delivery, seconds, injected value).
Without a delivery, the injected value is a batch to sift.
"""

import fcntl
import gc
import io
import marshal
import os
import resource
import signal
import struct
import sys
import tempfile
import time
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401

MIB = 1 << 20
LARGEST_OUTPUT = 64 * MIB
FIRST_DESCRIPTOR = 173
RUNS_PER_COLLECTION = 200
builtins = sys.modules.get("builtins") or sys.modules["__builtin__"]
# While a CPU timer is set, the clock of the whole process moves only in ticks of some milliseconds.
cpu_time = getattr(time, "thread_time", getattr(time, "process_time", time.time))


class Overtime(BaseException):
    pass


def out_of_reach(descriptor):  # type: (int) -> int
    """A variant tries small numbers everywhere, as descriptors too."""
    return fcntl.fcntl(descriptor, fcntl.F_DUPFD, FIRST_DESCRIPTOR)


def scratch_file():  # type: () -> int
    if hasattr(os, "memfd_create"):
        number = os.memfd_create("golf")
    else:
        number, path = tempfile.mkstemp(dir=".")
        os.unlink(path)
    try:
        return out_of_reach(number)
    finally:
        os.close(number)


def is_importing(frame):  # type: (object) -> bool
    for _ in range(50):
        if "<frozen importlib" in getattr(getattr(frame, "f_code", None), "co_filename", ""):
            return True
        frame = getattr(frame, "f_back", None)
    return False


class Stage:
    def __init__(self, caller, is_piped):  # type: (Any, bool) -> None
        self.caller, self.is_piped = caller, is_piped
        self.stdin, self.stdout = scratch_file(), scratch_file()
        self.stderr = sys.stderr
        self.recursion_limit = sys.getrecursionlimit()
        self.source = self.text = b""
        self.code = compile("", "program.py", "exec")
        self.is_compiled = self.is_running = self.is_late = False
        self.started = self.deadline = 0.0
        signal.signal(signal.SIGALRM, self.interrupt)

    def interrupt(self, number, frame):  # type: (int, object) -> None
        """The alarm runs on the wall clock, which is far finer than the CPU timers, so it may be early."""
        if not self.is_running:
            return
        if is_importing(frame):  # slow only the first time, and unsafe to cut short
            self.deadline = max(self.deadline, cpu_time() + 0.01)
            signal.setitimer(signal.ITIMER_VIRTUAL, 1)
        left = self.deadline - cpu_time()
        signal.setitimer(signal.ITIMER_REAL, max(left, 0.001))
        if left <= 0:
            self.is_late = True
            raise Overtime

    def connect(self, text):  # type: (bytes) -> None
        if text != self.text:
            self.text = text
            os.ftruncate(self.stdin, 0)
            os.lseek(self.stdin, 0, 0)
            os.write(self.stdin, text)
        os.lseek(self.stdin, 0, 0)
        os.ftruncate(self.stdout, 0)
        os.lseek(self.stdout, 0, 0)
        os.dup2(self.stdin, 0)  # anew each time, because open(0) closes it
        os.dup2(self.stdout, 1)
        if sys.version[0] == "2":
            sys.stdin, sys.stdout = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
        else:
            reader = io.BufferedReader(io.FileIO(0, "r", False))
            writer = io.BufferedWriter(io.FileIO(1, "w", False), 1 if self.is_piped else 8192)
            sys.stdin = io.TextIOWrapper(reader, "utf-8", "surrogateescape", "\n")
            sys.stdout = io.TextIOWrapper(
                writer, "utf-8", "surrogateescape", "\n", write_through=self.is_piped
            )
        sys.stderr = self.stderr

    def call(self, names, text, calls):  # type: (dict[str, object], bytes, Any) -> None
        caller = self.caller
        function = caller.function_of(names, calls[0])
        for line in text.decode().splitlines():
            self.results.append(caller.result_line(function(*caller.read_arguments(line)), calls[1]))

    def execute(self, names, seconds, text, calls):  # type: (dict[str, object], float, bytes, Any) -> bool
        """Whether the program crashed."""
        try:
            if not self.is_compiled:
                self.code = compile(self.source, "program.py", "exec")
                self.is_compiled = True
            self.started = cpu_time()
            self.deadline = self.started + seconds
            self.is_running = True
            signal.setitimer(signal.ITIMER_REAL, seconds)
            exec(self.code, names)
            if calls:
                self.call(names, text, calls)
            threading = sys.modules.get("threading")
            for thread in threading.enumerate() if threading else []:
                if threading and thread is not threading.current_thread() and not thread.daemon:
                    thread.join()
            self.is_running = False
        except BaseException as error:
            self.is_running = False
            return bool(calls) or not isinstance(error, SystemExit) or error.code not in (None, 0)
        return False

    def run(self, delivery, seconds):  # type: (Any, float) -> tuple[bytes, bool, float]
        text, arguments, calls = delivery
        self.connect(b"" if calls else text)
        self.results = []  # type: list[bytes]
        sys.argv = ["-" if self.is_piped else "program.py"] + [
            argument if sys.version[0] == "2" else os.fsdecode(argument) for argument in arguments
        ]
        stdout = sys.stdout
        names = {"__builtins__": builtins, "__doc__": None}  # type: dict[str, object]
        names["__name__"] = self.caller.MODULE if calls else "__main__"
        self.is_late = False
        self.started = cpu_time()
        # This timer ends the process, for code that hears no exception.
        signal.setitimer(signal.ITIMER_VIRTUAL, 1.5 * seconds + 0.03)
        crashed = self.execute(names, seconds, text, calls)
        sys.setrecursionlimit(self.recursion_limit)
        for stream in (sys.stdout, stdout):
            try:
                if not stream.closed:
                    stream.flush()
            except Exception:
                crashed = True
        names.clear()  # flushes files that the program opened
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        spent = cpu_time() - self.started
        sys.stdout = self.stderr
        del stdout, stream  # whatever is still buffered must not reach the next run's output
        if self.is_late:
            return b"", True, float("inf")
        if calls:
            return b"".join(self.results), crashed, spent
        size = os.lseek(self.stdout, 0, 2)
        os.lseek(self.stdout, 0, 0)
        return os.read(self.stdout, size), crashed, spent

    def sift(self, sources, trials, allow_crash):  # type: (list[bytes], Any, bool) -> list[int]
        """The places of the sources that give the wanted words on every trial."""
        survivors = []
        for place, source in enumerate(sources):
            try:
                self.code, self.is_compiled = compile(source, "program.py", "exec"), True
            except Exception:
                continue
            for delivery, wanted, seconds in trials:
                output, crashed, _ = self.run(delivery, seconds)
                if (crashed and not allow_crash) or words(output) != words(wanted):
                    break
            else:
                survivors.append(place)
        return survivors


def words(output):  # type: (bytes) -> list[bytes]
    return output.replace(b".0", b"").split()


def serve():  # type: () -> None
    requests, replies = os.fdopen(out_of_reach(0), "rb"), os.fdopen(out_of_reach(1), "wb")
    caps = {
        resource.RLIMIT_AS: int(sys.argv.pop()) * MIB,
        resource.RLIMIT_FSIZE: LARGEST_OUTPUT,
        resource.RLIMIT_CORE: 0,
    }
    for kind, cap in caps.items():
        try:  # noqa: SIM105 (2.7 has no contextlib.suppress)
            resource.setrlimit(kind, (cap, cap))
        except (ValueError, OSError):
            pass
    sys.path[0] = sys.argv.pop()
    conditions, caller = __import__("conditions"), __import__("caller")
    del sys.path[0], sys.modules["conditions"]
    wanted = eval(sys.argv.pop())
    warnings.simplefilter("ignore")
    stage = Stage(caller, wanted["is_piped"])
    conditions.apply(wanted)
    runs = 0
    while True:
        header = requests.read(4)
        if not header:
            return
        source, delivery, seconds, injected = marshal.loads(requests.read(struct.unpack("I", header)[0]))
        if source is not None:
            stage.source, stage.is_compiled = source, False
        vars(builtins).update(_golf_in=injected, _golf_out=None)
        if delivery is None:
            outcome, vars(builtins)["_golf_out"] = (b"", False, 0.0), stage.sift(*injected)
        else:
            outcome = stage.run(delivery, seconds)
        try:
            observed = marshal.dumps(builtins._golf_out, 2)
        except ValueError:
            observed = marshal.dumps(None, 2)
        reply = marshal.dumps((outcome, observed), 2)
        replies.write(struct.pack("II", runs, len(reply)) + reply)
        replies.flush()
        runs += 1
        if runs % RUNS_PER_COLLECTION == 0:
            gc.collect()


if __name__ == "__main__":
    serve()
