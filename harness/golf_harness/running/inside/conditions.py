"""Sets a process up for its program. It runs in the target interpreter, as old as 2.7.

A fresh process finds a copy of this file as its `sitecustomize`.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable  # noqa: F401, UP035

BREACH_STATUS = 121
ENOENT, EROFS, NO_SHELL_STATUS = 2, 30, 127 << 8
HARMLESS_FILES = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2", "/proc/self/fd/1")
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Audit events that change a file, with the number of leading arguments that are paths.
CHANGES = {
    "os.remove": 1, "os.rmdir": 1, "os.mkdir": 1, "os.truncate": 1, "os.chmod": 1, "os.chown": 1,
    "os.utime": 1, "os.setxattr": 1, "os.removexattr": 1, "os.chflags": 1, "os.rename": 2, "os.link": 2,
    "sqlite3.connect": 1,
}  # fmt: skip
# Of the events of these modules, all others are refused, unless they are known to keep inside the folder.
WATCHED = (
    "os.",
    "ctypes.",
    "fcntl.",
    "socket.",
    "subprocess.",
    "_posixsubprocess.",
    "pty.",
    "signal.",
    "sqlite3.",
    "syslog.",
)
HARMLESS = frozenset((
    "os.listdir", "os.scandir", "os.walk", "os.chdir", "os.putenv", "os.unsetenv", "os.getxattr",
    "os.listxattr", "fcntl.fcntl", "sqlite3.connect/handle", "socket.gethostname",
    "ctypes.addressof", "ctypes.create_string_buffer", "ctypes.create_unicode_buffer", "ctypes.cdata/buffer",
    "ctypes.get_errno",
))  # fmt: skip
STARTING = ("os.system", "os.exec", "os.posix_spawn", "subprocess.Popen", "_posixsubprocess.fork_exec")
# These change a file, and raise no audit event in any Python.
UNAUDITED = ("os.mkfifo", "os.mknod")
FORBIDDEN = frozenset((
    "os.kill", "os.killpg", "os.fork", "os.forkpty", "os.symlink", "resource.prlimit", "socket.__new__",
    "os.fchmod", "os.fchown", "os.lchmod",
)).union(STARTING)  # fmt: skip
# Before 3.8 there are no audit events, so these functions are made to raise those above.
SYNONYMS = {
    "os.unlink": "os.remove", "os.replace": "os.rename", "os.lchown": "os.chown", "os.execv": "os.exec",
    "os.execve": "os.exec", "os.popen": "os.system", "os.open": "open",
    "io.open": "open", "io.FileIO": "open", "builtins.open": "open", "__builtin__.open": "open",
    "__builtin__.file": "open",
}  # fmt: skip

# From linux/landlock.h.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF, PR_SET_NO_NEW_PRIVS = 444, 445, 446, 38
EXECUTE, WRITE_FILE, MAKE_OR_REMOVE, REFER, TRUNCATE = 1, 2, 0x1FF0, 1 << 13, 1 << 14
TCP, SOCKETS_AND_SIGNALS = 3, 3

# From linux/filter.h, linux/seccomp.h and linux/audit.h.
PR_SET_SECCOMP, LOAD, IF_EQUAL, IF_AT_LEAST, RETURN, REFUSE, ALLOW = (
    22,
    0x20,
    0x15,
    0x35,
    6,
    0x50001,
    0x7FFF0000,
)
# First socket, kill, tkill, tgkill, rt_sigqueueinfo, rt_tgsigqueueinfo, ptrace, pidfd_send_signal and
# io_uring_setup. Then what Landlock leaves alone: each form of chmod, chown, utime, setxattr, removexattr and
# truncate by name.
BARRED_CALLS = {
    "x86_64": (0xC000003E, (
        41, 62, 200, 234, 129, 297, 101, 424, 425,
        90, 91, 268, 452, 92, 93, 94, 260, 132, 235, 261, 280, 188, 189, 190, 463, 197, 198, 199, 466, 76,
    )),
    "aarch64": (0xC00000B7, (
        198, 129, 130, 131, 138, 240, 117, 424, 425,
        52, 53, 452, 54, 55, 88, 5, 6, 7, 463, 14, 15, 16, 466, 45,
    )),
}  # fmt: skip


def landlock(folder):  # type: (str) -> None
    """The kernel's own fence, as far as this kernel has one."""
    import ctypes
    import struct

    libc = ctypes.CDLL(None)

    def call(*arguments):  # type: (Any) -> Any
        return libc.syscall(*[each if isinstance(each, bytes) else ctypes.c_long(each) for each in arguments])

    version = call(CREATE_RULESET, 0, 0, 1)
    if version < 1:
        return
    changing = WRITE_FILE | MAKE_OR_REMOVE | REFER * (version > 1) | TRUNCATE * (version > 2)
    handled = struct.pack("QQQ", changing | EXECUTE, TCP * (version > 3), SOCKETS_AND_SIGNALS * (version > 5))
    ruleset = call(CREATE_RULESET, handled, len(handled), 0)
    for path, allowed in ((folder, changing), (os.devnull, WRITE_FILE)):
        descriptor = os.open(path, os.O_RDONLY)
        call(ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, descriptor), 0)
        os.close(descriptor)
    libc.prctl(*map(ctypes.c_long, (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)))
    call(RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def seccomp():  # type: () -> None
    """Sockets, signals and changes of modes or times fail in the kernel, whatever Landlock does."""
    import ctypes
    import struct

    if os.uname()[4] not in BARRED_CALLS:
        return
    architecture, numbers = BARRED_CALLS[os.uname()[4]]
    code = [(LOAD, 0, 0, 4), (IF_EQUAL, 1, 0, architecture), (RETURN, 0, 0, REFUSE), (LOAD, 0, 0, 0)]
    code += [
        (IF_AT_LEAST, 0, 1, 1 << 30),
        (RETURN, 0, 0, REFUSE),
    ]  # the numbers of another calling convention
    for number in numbers:
        code += [(IF_EQUAL, 0, 1, number), (RETURN, 0, 0, REFUSE)]
    code.append((RETURN, 0, 0, ALLOW))
    program = ctypes.create_string_buffer(b"".join([struct.pack("HBBI", *line) for line in code]))
    libc = ctypes.CDLL(None)
    libc.prctl(*map(ctypes.c_long, (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)))
    libc.prctl(
        ctypes.c_long(PR_SET_SECCOMP),
        ctypes.c_long(2),
        struct.pack("HP", len(code), ctypes.addressof(program)),
    )


def seatbelt(folder):  # type: (str) -> None
    """The fence of macOS, by the call that sandbox-exec makes."""
    import ctypes
    import json

    allowed = "(subpath " + json.dumps(os.path.realpath(folder)) + ') (literal "/dev/null")'
    profile = "(version 1) (allow default) (deny network* signal process-exec file-write*)"
    profile += " (allow signal (target self))"
    profile += " (allow file-write* " + allowed + ")"
    ctypes.CDLL(None).sandbox_init(profile.encode(), ctypes.c_uint64(0), ctypes.byref(ctypes.c_char_p()))


def imitate_audit_events(hook, names):  # type: (Callable[[str, Any], None], Any) -> None
    def guarded(real, event):  # type: (Any, str) -> Any
        def function(*arguments, **options):  # type: (Any, Any) -> Any
            given = list(arguments) + [
                options[key] for key in ("file", "path", "src", "dst", "flags", "mode") if key in options
            ]
            if event == "open" and given:
                mode = given[1] if given[1:] else "r"
                given = [
                    given[0],
                    None,
                    mode if isinstance(mode, int) else WRITING * bool(set(mode) & set("wax+")),
                ]
            hook(event, given)
            return real(*arguments, **options)

        return function

    for name in names:
        owner, attribute = name.split(".")
        if owner == "io" or (owner == "_posixsubprocess" and sys.version[0] == "3"):
            __import__(owner)
        for module in [sys.modules.get(owner), sys.modules["posix"] if owner == "os" else None]:
            if module and hasattr(module, attribute):
                setattr(module, attribute, guarded(getattr(module, attribute), SYNONYMS.get(name, name)))


def listen(hook):  # type: (Callable[[str, Any], None]) -> None
    has_all_events = hasattr(sys, "addaudithook") and "PyPy" not in sys.version
    if has_all_events:
        sys.addaudithook(hook)
    else:
        imitate_audit_events(hook, list(CHANGES) + list(FORBIDDEN) + list(SYNONYMS))
    imitate_audit_events(hook, UNAUDITED)


def changed_files(event, arguments):  # type: (str, Any) -> list[str]
    """The real paths that an audit event would change, each with a separator after it."""
    count = bool(arguments[2] & WRITING) if event == "open" else CHANGES.get(event, 0)
    if not count:
        return []
    paths = [getattr(os, "fsdecode", str)(path) for path in arguments[:count] if not isinstance(path, int)]
    return [os.path.realpath(path) + os.sep for path in paths if path not in HARMLESS_FILES]


def confine(folder):  # type: (str) -> None
    """From here on, the process can write, delete, signal or start nothing outside the folder."""
    sys.dont_write_bytecode = True
    inside, leave = os.path.realpath(folder) + os.sep, os._exit

    def is_inside(path):  # type: (Any) -> bool
        return (os.path.realpath(getattr(os, "fsdecode", str)(path)) + os.sep).startswith(inside)

    def is_harmless(event, arguments):  # type: (str, Any) -> bool
        if event == "open" and not isinstance(arguments[0], int):
            if str(arguments[0]).rstrip("'").endswith("environ"):  # another process's
                return False
            # Names may be given relative to a folder's descriptor, and the event does not say so.
            if arguments[1] is None and os.path.isdir(arguments[0]) and not is_inside(arguments[0]):
                return False
        elif event in CHANGES:
            paths = arguments[: CHANGES[event]]
            # A descriptor may be of any file, since reading is free. Only one for writing can truncate.
            if any(isinstance(path, int) or ".." in str(path) for path in paths):
                return event == "os.truncate" and isinstance(paths[0], int)
        elif event == "ctypes.dlopen":  # importing ctypes opens Python itself, and NumPy imports it
            return arguments[0] is None
        else:
            return event in HARMLESS or not (event in FORBIDDEN or event.startswith(WATCHED))
        is_climbing = (
            event == "open" and arguments[1] is None and arguments[2] & WRITING and ".." in str(arguments[0])
        )
        return not is_climbing and all(path.startswith(inside) for path in changed_files(event, arguments))

    def hook(event, arguments):  # type: (str, Any) -> None
        if not is_harmless(event, arguments):
            leave(BREACH_STATUS)  # no exception, which the program might catch and go on to pass

    try:
        if sys.platform.startswith("linux"):
            landlock(folder)
            seccomp()
        elif sys.platform == "darwin":
            seatbelt(folder)
    except (ImportError, AttributeError):
        pass
    for name in [name for name in sys.modules if name.lstrip("_").startswith("ctypes")]:
        del sys.modules[name]  # the fence has loaded it, and the program has not
    listen(hook)


class Missing:
    """A finder that refuses what the site does not have."""

    def __init__(self, names):  # type: (Any) -> None
        self.names = names

    def find_spec(self, name, *rest):  # type: (str, Any) -> None
        if name in self.names:
            raise (
                ImportError("No module named " + name)
                if sys.version[0] == "2"
                else ModuleNotFoundError("No module named " + repr(name), name=name)
            )

    find_module = find_spec


def imitate_disk(conditions):  # type: (dict[str, Any]) -> None
    """Files that the site lacks cannot be opened, and only its writable folders take a change."""
    sys.dont_write_bytecode = True
    own = os.path.realpath(os.getcwd()) + os.sep
    writable = tuple(os.path.realpath(folder) + os.sep for folder in conditions["writable"])

    def hook(event, arguments):  # type: (str, Any) -> None
        if event == "open" and arguments[0] in conditions["missing_files"]:
            raise OSError(ENOENT, os.strerror(ENOENT), arguments[0])
        if conditions["is_read_only"]:
            for path in changed_files(event, arguments):
                if path.startswith(own) or not path.startswith(writable):
                    raise OSError(EROFS, os.strerror(EROFS), arguments[0])

    listen(hook)


def imitate_bare_image():  # type: () -> None
    """The site has no shell, and no command but Python."""

    def hook(event, arguments):  # type: (str, Any) -> None
        if event in STARTING and event != "_posixsubprocess.fork_exec":
            command = str(arguments[0]).strip("b'")
            if command not in ("python", "/usr/bin/python", sys.executable):
                raise OSError(ENOENT, os.strerror(ENOENT), arguments[0])

    listen(hook)
    for module in (os, sys.modules["posix"]):
        module.system = lambda command: NO_SHELL_STATUS  # type: ignore[attr-defined]


def preload():  # type: () -> None
    """What the fence needs, for a process that forks many that it confines."""
    try:  # noqa: SIM105 (2.7 has no contextlib.suppress)
        __import__("ctypes")
    except ImportError:
        pass


def apply(conditions):  # type: (dict[str, Any]) -> None
    if conditions["is_read_only"] or conditions["missing_files"]:
        imitate_disk(conditions)
    if conditions["has_no_commands"]:
        imitate_bare_image()
    if conditions["confined"]:
        confine(os.getcwd())
    if conditions["has_only_stdlib"]:
        library = os.path.dirname(os.path.dirname(os.__file__))
        sys.path[:] = [entry for entry in sys.path if entry.startswith(library) and "-packages" not in entry]
    if conditions["missing_modules"]:
        for name in list(sys.modules):
            if name in conditions["missing_modules"]:
                del sys.modules[name]
        sys.meta_path.insert(0, Missing(conditions["missing_modules"]))


if __name__ == "sitecustomize":
    sys.path.remove(os.environ.pop("PYTHONPATH"))
    apply(eval(os.environ.pop("GOLF_CONDITIONS")))
