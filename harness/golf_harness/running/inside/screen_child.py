"""Runs in the target interpreter, which may be as old as 2.7: executes one source after another.

This process only forks a confined stage, and another each time that one ends, which is far quicker than
starting Python. A request is a marshalled (method of `Stage`, arguments).
"""

import fcntl
import gc
import io
import marshal
import mmap
import os
import re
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
FINEST_TICK, COARSEST_TICK = 0.0004, 0.005
TICKS_IN_A_LIMIT = 6  # a runaway is stopped at the next tick, and may double its memory until then
LEAST_TICKS = 3  # a machine that stalls is charged to the program, but gives only one tick however long
LIBRARY_STEPS, STEPS_TO_COMPILE_A_BYTE = 30, 3
OWN_FILES = ("program.py", "<string>")
FORMAT = 0 if sys.version[0] == "2" else 2  # Python 3 cannot read how 2.7 refers to a repeated string
MOST_COMPILED = 2000
STATEMENT_BREAK = re.compile(b"\n(?![ \t\r\n]|el[is]|except|finally)")
SPANS_LINES = re.compile(b"'''|\"\"\"|[\\\\,([{]\r?\n|[#@]|__")
INFINITY = float("inf")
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


def words(output):  # type: (bytes) -> list[bytes]
    return output.lower().replace(b".0", b"").split()


def statements(source):  # type: (bytes) -> list[bytes]
    """A variant shares most of these with the last, so only the one that changed is compiled."""
    is_plain = b"\n" in source and not SPANS_LINES.search(source)
    return STATEMENT_BREAK.split(source) if is_plain else [source]


def counting(steps, most):  # type: (list[int], int) -> Any
    """A trace function. What a library does depends on its caches, so a call of it goes by its arguments."""

    def step(frame, event, argument):  # type: (Any, str, object) -> Any
        steps[0] += 1
        if steps[0] > most:
            raise Overtime
        return step

    def call(frame, event, argument):  # type: (Any, str, object) -> Any
        code = frame.f_code
        if code.co_filename in OWN_FILES:
            if code.co_filename == "<string>" and code.co_name == "<module>":
                steps[0] += STEPS_TO_COMPILE_A_BYTE * (len(code.co_code) + len(repr(code.co_consts)))
            return step(frame, event, argument)
        is_ours = code.co_filename == __file__ or code.co_filename.startswith("<frozen")
        if not is_ours and frame.f_back.f_code.co_filename in OWN_FILES:
            texts = [each for each in frame.f_locals.values() if type(each) is str]
            steps[0] += LIBRARY_STEPS + sum(map(len, texts))
        return None

    return call


class Stage:
    def __init__(self, caller, is_piped, progress):  # type: (Any, bool, Any) -> None
        self.caller, self.is_piped, self.progress = caller, is_piped, progress
        self.stdin, self.stdout = scratch_file(), scratch_file()
        self.stderr = sys.stderr
        self.recursion_limit = sys.getrecursionlimit()
        self.source = self.text = b""
        self.codes = []  # type: list[Any]
        self.compiled = {}  # type: dict[bytes, Any]
        self.tests = {}  # type: dict[int, Any]
        self.is_running = self.is_late = False
        self.ends = self.patience = self.tick = 0.0
        self.ticks, self.most_ticks = 0, 0.0
        self.wanted_words = None  # type: list[bytes] | None
        self.error, self.status = "", 0
        signal.signal(signal.SIGALRM, self.interrupt)

    def set_timers(self, shortest, longest):  # type: (float, float) -> None
        """One ticks on the wall clock. The other ends the process, for code that hears no tick."""
        self.tick = shortest and min(max(shortest / TICKS_IN_A_LIMIT, FINEST_TICK), COARSEST_TICK)
        self.patience = longest and 1.5 * longest + 0.03
        signal.setitimer(signal.ITIMER_REAL, self.tick, self.tick)
        signal.setitimer(signal.ITIMER_VIRTUAL, self.patience)

    def interrupt(self, number, frame):  # type: (int, object) -> None
        if not self.is_late:
            signal.setitimer(signal.ITIMER_VIRTUAL, self.patience)
        self.ticks += 1
        if not self.is_running or self.ticks < LEAST_TICKS:
            return
        if cpu_time() > self.ends or self.ticks > self.most_ticks or self.has_gone_wrong():
            if is_importing(frame):  # slow only the first time, and unsafe to cut short
                self.ends = cpu_time() + 0.01
                signal.setitimer(signal.ITIMER_VIRTUAL, 1)
            else:
                self.is_late = True
                raise Overtime

    def has_gone_wrong(self):  # type: () -> bool
        """Going by the output so far, which is looked at ever more seldom."""
        if self.wanted_words is None or self.ticks & (self.ticks + 1) or not hasattr(os, "pread"):
            return False
        so_far = words(os.pread(self.stdout, MIB, 0))[:-1]
        return so_far != self.wanted_words[: len(so_far)]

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

    def prepared(self, delivery):  # type: (Any) -> Any
        text, arguments, calls = delivery
        argv = ["-" if self.is_piped else "program.py"] + [
            argument if sys.version[0] == "2" else os.fsdecode(argument) for argument in arguments
        ]
        lines = text.decode().splitlines() if calls else []
        return text, argv, calls, [marshal.dumps(self.caller.read_arguments(line)) for line in lines]

    def execute(self, delivery, seconds, trace=None):  # type: (Any, float, Any) -> tuple[bytes, bool, float]
        """The output, whether the program crashed, and its time."""
        text, argv, calls, frozen_arguments = delivery
        if not calls:
            self.connect(text)
        sys.argv, stdout, results = argv[:], sys.stdout, []
        names = {
            "__builtins__": builtins,
            "__doc__": None,
            "__name__": self.caller.MODULE if calls else "__main__",
        }
        crashed = self.is_late = False
        started = cpu_time()
        self.ends, self.ticks = started + seconds, 0
        self.most_ticks = (4 * seconds + 0.02) / self.tick  # for a sleeper
        try:
            self.is_running = True
            sys.settrace(trace)
            for code in self.codes:
                exec(code, names)
            for frozen in frozen_arguments:
                result = self.caller.function_of(names, calls[0])(*marshal.loads(frozen))
                results.append(self.caller.result_line(result, calls[1]))
            threading = sys.modules.get("threading")
            if threading:
                for thread in threading.enumerate():
                    if thread is not threading.current_thread() and not thread.daemon:
                        thread.join()
            self.is_running = False
        except BaseException as error:
            self.is_running = False
            crashed = bool(calls) or not isinstance(error, SystemExit) or error.code not in (None, 0)
            self.error = type(error).__name__
            self.status = error.code if isinstance(error, SystemExit) and type(error.code) is int else 1
        sys.settrace(None)
        sys.setrecursionlimit(self.recursion_limit)
        for stream in () if calls else (sys.stdout, stdout):
            try:
                if not stream.closed:
                    stream.flush()
            except Exception:
                crashed = True
        names.clear()  # flushes files that the program opened
        spent, is_late, self.is_late = cpu_time() - started, self.is_late, False
        if not calls:
            # What is still buffered must not reach the next output.
            sys.stdout = stdout = stream = self.stderr
        if is_late:
            return b"", True, INFINITY
        if calls:
            return b"".join(results), crashed, spent
        size = os.lseek(self.stdout, 0, 2)
        os.lseek(self.stdout, 0, 0)
        return os.read(self.stdout, size), crashed, spent

    def run(self, source, delivery, seconds, injected, most_steps):
        # type: (bytes, Any, float, Any, int) -> Any
        vars(builtins).update(_golf_in=injected, _golf_out=None)
        try:
            if source != self.source:
                self.source, self.codes = source, [self.compiled.get(source) or self.compile(source)]
        except Exception:
            return b"", True, 0.0, marshal.dumps(None, 2), "SyntaxError", 1, 0
        self.error, self.status, delivery = "", 0, self.prepared(delivery)
        self.connect(b"")
        self.set_timers(seconds, seconds)
        steps, self.wanted_words = [0], None
        outcome = self.execute(delivery, seconds, counting(steps, most_steps) if most_steps else None)
        if steps[0] > most_steps:
            outcome = b"", True, INFINITY
        try:
            observed = marshal.dumps(builtins._golf_out, FORMAT)
        except ValueError:
            observed = marshal.dumps(None, 2)
        return outcome + (observed, self.error, self.status, steps[0])  # noqa: RUF005

    def compile(self, part):  # type: (bytes) -> Any
        if len(self.compiled) > MOST_COMPILED:
            self.compiled.clear()
        return self.compiled.setdefault(part, compile(part, "program.py", "exec"))

    def sift(self, sources, all_wanted, new_tests, order, allow_crash, goes_by_words):
        # type: (list[bytes], int, Any, Any, bool, bool) -> list[Any]
        """For each source: the place in `order` where it stopped, and an output there that may be right.

        After the first `all_wanted` sources, it ends with the first that gives every known output.
        """
        for key, delivery, known in new_tests:
            self.tests[key] = self.prepared(delivery), known, words(known or b"")
        tests = [(self.tests[key], seconds) for key, seconds in order]
        self.source, verdicts = b"", []
        self.connect(b"")
        self.set_timers(order[0][1], max([seconds for _, seconds in order]))
        for number, source in enumerate(sources):
            struct.pack_into("I", self.progress, 0, number)
            place, doubtful = 0, None
            try:
                self.codes = [self.compiled.get(part) or self.compile(part) for part in statements(source)]
            except Exception:
                place = -1
            if place == 0:
                for (delivery, known, known_words), seconds in tests:
                    self.wanted_words = known_words if goes_by_words and known is not None else None
                    output, crashed, spent = self.execute(delivery, seconds)
                    if known is None:
                        crashed = crashed and self.error in ("MemoryError", "RecursionError")
                    if spent == INFINITY or (crashed and not allow_crash):
                        break
                    if known is not None and output != known:
                        doubtful = output if not goes_by_words or words(output) == known_words else None
                        break
                    place += 1
            verdicts.append((place, doubtful))
            if place == len(tests) and number >= all_wanted:
                break
        return verdicts


def serve(stage, requests, reply):  # type: (Stage, Any, Any) -> None
    gc.set_threshold(20000)
    while True:
        header = requests.read(4)
        if not header:
            return
        method, arguments = marshal.loads(requests.read(struct.unpack("I", header)[0]))
        if method == "end":
            return
        answer = getattr(stage, method)(*arguments)
        stage.set_timers(0, 0)
        reply(answer)


def main():  # type: () -> None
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
    wanted, parent, progress = eval(sys.argv.pop()), os.getppid(), mmap.mmap(-1, 4)
    sys.path[:0] = filter(None, [sys.argv.pop()])
    warnings.simplefilter("ignore")
    conditions.preload()

    def reply(answer):  # type: (Any) -> None
        data = marshal.dumps(answer, FORMAT)
        replies.write(b"golf" + struct.pack("I", len(data)) + data)
        replies.flush()

    while os.getppid() == parent:
        if not os.fork():
            try:
                stage = Stage(caller, wanted["is_piped"], progress)
                conditions.apply(wanted)
                serve(stage, requests, reply)
            finally:
                os._exit(0)
        os.wait()
        reply(struct.unpack("I", progress[:4])[0])  # a bare number says that the stage ended, and at what


if __name__ == "__main__":
    main()
