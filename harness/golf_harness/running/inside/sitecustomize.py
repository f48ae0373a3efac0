"""The fork server. It runs inside the target interpreter, CPython 3.6 or newer, and imports nothing of ours.

`python program.py` imports this module just before it opens the program. For each request the server
forks, and the child returns from the import, so CPython itself reads, runs and ends the program, with
no frame of ours beneath it. In "fresh" mode the server starts a command instead.
"""

import os
import sys

MODULES_AT_START = set(sys.modules)

import _signal  # type: ignore[import-not-found]  # noqa: E402
import _thread  # noqa: E402
import _weakref  # noqa: E402
import atexit  # noqa: E402
import gc  # noqa: E402
import marshal  # noqa: E402
import resource  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen

    Request = tuple[list[str], str, str, float, float, str, bool, bool, str]

HEAP_WORTH_SCANNING = 20000
LARGEST_FILE = 1 << 30
PR_SET_CHILD_SUBREAPER = 36


def streams() -> "tuple[int, ...]":
    # Ids, because a reference kept here would change the order of a real teardown.
    return id(sys.stdout), id(sys.stderr), id(sys.excepthook)


STREAMS_AT_START = streams()
may_skip_teardown = False


def adopt_orphans() -> None:
    """Let no descendant slip away with setsid, dump core or fill the disk."""
    known = set(sys.modules)
    try:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        __import__("ctypes").CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    except (ImportError, AttributeError):  # only Linux has it
        pass
    if not 0 <= resource.getrlimit(resource.RLIMIT_FSIZE)[1] < LARGEST_FILE:
        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
    for name in set(sys.modules) - known:
        del sys.modules[name]


def children() -> "list[int]":
    found = []
    if os.path.isdir("/proc"):
        for name in os.listdir("/proc"):
            try:
                with open("/proc/" + name + "/stat", "rb") as stat:
                    if int(stat.read().rsplit(b")", 1)[1].split()[1]) == os.getpid():
                        found.append(int(name))
            except (OSError, ValueError, IndexError):
                pass
    return found


def kill(pid: int) -> None:
    for target in (-pid, pid):
        try:  # noqa: SIM105 (contextlib would show in sys.modules)
            os.kill(target, _signal.SIGKILL)
        except OSError:
            pass


def bury_orphans() -> float:
    """End whatever the program left running, and return the CPU time that it used."""
    seconds = 0.0
    try:
        while True:
            pid, _, usage = os.wait4(-1, os.WNOHANG)
            if not pid:
                for child in children():
                    kill(child)
                _, _, usage = os.wait4(-1, 0)
            seconds += usage.ru_utime + usage.ru_stime
    except ChildProcessError:
        return seconds


def has_finalizers() -> bool:
    """Whether tearing down what the program made could run code or flush a file."""
    made = gc.get_objects()  # what the server made is frozen, and not listed
    if len(made) > HEAP_WORTH_SCANNING or _thread._count() or "_ctypes" in sys.modules:
        return True
    for thing in made:
        kind = type(thing)
        if hasattr(kind, "__del__") or (issubclass(kind, type) and hasattr(thing, "__del__")):
            return True
        if kind in (_weakref.ProxyType, _weakref.CallableProxyType):
            return True
        if issubclass(kind, _weakref.ref) and thing.__callback__ is not None:
            from_abc = type(thing.__callback__) is type(len) and thing.__callback__.__name__ == "_destroy"
            if not from_abc:
                return True
    return False


def skip_needless_teardown() -> None:
    """Teardown is over half of a short run, so skip it where it cannot be observed.

    That takes a program that ran to its last line, kept its streams and left no finalizer. CPython
    deletes `__file__` only after that last line, and the harness tells us if the program might.
    """
    try:
        main = vars(sys.modules["__main__"])
        ran_to_the_end = "__file__" not in main and "__loader__" in main and not hasattr(sys, "last_value")
        if may_skip_teardown and ran_to_the_end and streams() == STREAMS_AT_START and not has_finalizers():
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(0)
    except Exception:
        pass  # the real teardown will meet the same trouble, and report it in its own way
    gc.unfreeze()


def renew_main_module() -> None:
    """A frozen module is never collected, so its globals would never be finalized."""
    main = type(sys)("__main__")
    vars(main).update(vars(sys.modules["__main__"]))
    sys.modules["__main__"] = main


def log_dependencies(path: str) -> None:
    """Notes the files that the run reads, for those who watch them or carry them elsewhere."""
    log = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    home, library = os.getcwd(), (os.path.dirname(os.__file__), "/dev/null")

    def hook(event: str, arguments: "tuple[str, None, int]") -> None:
        if event == "import":
            name = os.path.join(home, arguments[0].partition(".")[0] + ".py")
        elif event == "open" and not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
            name = arguments[0]
        else:
            return
        name = os.path.abspath(os.fsdecode(name))
        if not name.startswith(library):
            os.write(log, os.fsencode(name) + b"\0")

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(hook)


def feed(path: str, pipe: int) -> None:
    try:
        with open(path, "rb") as source, open(pipe, "wb") as file:
            file.write(source.read())
    except BrokenPipeError:
        pass


def arguments_in(path: str) -> "list[str]":
    if not path:
        return []
    with open(path, "rb") as file:
        return list(map(os.fsdecode, marshal.load(file)))


def spawn(request: "Request", stdin: int, environment: "dict[str, str]") -> "Popen[bytes]":
    from subprocess import Popen

    command = request[0] + arguments_in(request[8])
    process = Popen(command, stdin=stdin, cwd=request[2], env=environment, start_new_session=True)
    try:  # noqa: SIM105 (the harness watches the time; this is for when it has been killed)
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (int(request[3]) + 2,) * 2)
    except (AttributeError, OSError, OverflowError):
        pass
    return process


def serve(requests: int, replies: int, environment: "dict[str, str]") -> "Request":
    """Return, in a forked child, the request that it is to run. `environment` is for commands."""
    pid = 0

    def stop_child(*_: object) -> None:
        if pid:
            kill(pid)

    # The harness sends SIGALRM to stop a run. The timer does the same should the harness be killed.
    _signal.signal(_signal.SIGALRM, stop_child)
    os.write(replies, marshal.dumps(None))
    while True:
        message = os.read(requests, 65536)
        if not message:
            os._exit(0)
        request: Request = marshal.loads(message)
        is_piped = request[7]
        stdin, pipe = os.pipe() if is_piped else (os.open(request[1], os.O_RDONLY), 0)
        try:
            process = spawn(request, stdin, environment) if request[0] else None
            pid = process.pid if process else os.fork()
        except OSError as error:
            for descriptor in filter(None, (stdin, pipe)):
                os.close(descriptor)
            os.write(replies, marshal.dumps(error.errno, 2))
            continue
        if not pid:
            _signal.signal(_signal.SIGALRM, _signal.SIG_DFL)
            os.dup2(stdin, 0)
            for descriptor in filter(None, (stdin, pipe)):
                os.close(descriptor)
            return request
        os.close(stdin)
        _signal.setitimer(_signal.ITIMER_REAL, request[4])
        if is_piped:
            feed(request[1], pipe)
        _, status, usage = os.wait4(pid, 0)
        if process:
            process.poll()  # it learns that it has ended, before its number can go to another
        kill(pid)
        pid = 0
        _signal.setitimer(_signal.ITIMER_REAL, 0)
        seconds = usage.ru_utime + usage.ru_stime + bury_orphans()
        os.set_blocking(1, True)
        os.set_blocking(2, True)
        os.write(replies, marshal.dumps((status, seconds, usage.ru_maxrss), 2))


def become_program() -> None:
    global may_skip_teardown
    requests, replies = map(int, os.environ.pop("GOLF_CHANNELS").split())
    wanted = os.environ.pop("GOLF_CONDITIONS")
    conditions = __import__("conditions") if wanted else None
    settings = eval(wanted or "{}")
    is_confined = settings.get("confined")
    sys.modules.pop("conditions", None)
    home = os.environ.pop("PYTHONPATH")
    sys.path_importer_cache.pop(home, None)
    sys.path.remove(home)
    os.environ.pop("PYTHONHASHSEED", None)
    adopt_orphans()
    hidden = set(sys.modules) - MODULES_AT_START
    ours = sys.modules.pop("sitecustomize")
    absent = None
    try:
        __import__("sitecustomize")  # the interpreter's own, which this one shadows
    except ImportError as error:
        absent = error
        sys.modules["sitecustomize"] = ours
    for name in os.environ.pop("GOLF_PRELOAD").split():
        __import__(name)
        hidden.clear()
    if conditions and is_confined:
        conditions.preload()
    compile("def warm(up): return [1.0 for the in 'compiler']", "", "exec")
    if hasattr(gc, "freeze"):
        if not atexit._ncallbacks():
            atexit.register(skip_needless_teardown)
        gc.collect()
        gc.freeze()  # collections in the child would copy every page that they look at
        renew_main_module()

    environment = dict(os.environ)
    if conditions:
        environment.update(PYTHONPATH=home + "/fresh", GOLF_CONDITIONS=wanted)
    os.set_inheritable(requests, False)
    os.set_inheritable(replies, False)
    request = serve(requests, replies, environment)
    _, _, directory, cpu_seconds, _, opened_log, is_plain, _, arguments_file = request
    os.setsid()
    os.close(requests)
    os.close(replies)
    arguments = arguments_in(arguments_file)
    os.chdir(directory)
    _signal.setitimer(_signal.ITIMER_PROF, cpu_seconds)
    if arguments:
        sys.argv += arguments
        getattr(sys, "orig_argv", []).extend(arguments)
    if conditions:
        conditions.apply(settings)
    if is_confined and hasattr(gc, "freeze"):
        gc.freeze()  # what the fence has made would count as the program's, and call for a teardown
        renew_main_module()
    for name in hidden:
        del sys.modules[name]
    may_skip_teardown = is_plain
    if is_plain and hasattr(sys, "argv"):
        sys.path_importer_cache[sys.argv[0]] = None  # known to be no zip archive
    if opened_log:
        log_dependencies(opened_log)
    if absent:
        raise absent  # site expects this error, and the import system then forgets this module


if "GOLF_CHANNELS" in os.environ:
    become_program()
