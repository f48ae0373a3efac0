"""Keeps a user's modules out of `sys.modules`, so that problems and reloads never share one."""

import contextlib
import io
import sys
import threading
from collections.abc import Iterator
from types import ModuleType

_LOCK = threading.RLock()


class OwnImports:
    def __init__(self, folders: list[str]) -> None:
        self.modules: dict[str, ModuleType] = {}
        self._folders = folders
        self._entered = False

    @contextlib.contextmanager
    def visible(self) -> Iterator[None]:
        with _LOCK, contextlib.nullcontext() if self._entered else self._swapped_in():
            yield

    @contextlib.contextmanager
    def _swapped_in(self) -> Iterator[None]:
        shadowed = {name: sys.modules[name] for name in self.modules if name in sys.modules}
        sys.modules.update(self.modules)
        count, search_path, no_bytecode = len(sys.modules), sys.path.copy(), sys.dont_write_bytecode
        sys.path[:0] = self._folders
        sys.dont_write_bytecode = True  # a .pyc can outlive an edit made within the same second
        self._entered = True
        stdin, sys.stdin = sys.stdin, io.StringIO()  # an imported script must not wait for the keyboard
        try:
            with contextlib.redirect_stdout(sys.stderr):
                yield
        finally:
            self._entered, sys.stdin = False, stdin
            self._folders += [entry for entry in sys.path if entry not in search_path + self._folders]
            if len(sys.modules) > count:
                for name, module in list(sys.modules.items())[count:]:
                    # A package without __init__.py has only a path.
                    file = str(
                        getattr(module, "__file__", None) or next(iter(vars(module).get("__path__", ())), "")
                    )
                    if "site-packages" not in file and file.startswith(tuple(self._folders)):
                        self.modules[name] = module
            for name in self.modules:
                sys.modules.pop(name, None)
            sys.modules.update(shadowed)
            sys.path[:], sys.dont_write_bytecode = search_path, no_bytecode
