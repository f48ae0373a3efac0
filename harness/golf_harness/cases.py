"""A problem's cases.py, behind a guard that turns its faults into one message."""

import contextlib
import hashlib
import importlib
import itertools
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from .errors import ProblemError
from .files import read_bytes, shown

MAX_EVERY_CASE = 1_000_000
DEFAULT_MAX_CASES = 100
_FUNCTIONS = ("every_case", "join", "stress", "layouts", "check", "explain")
_IMPORT_STATE = threading.RLock()


class Cases:
    """With no file, a problem simply has none of these."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._modules: dict[str, ModuleType] = {}
        self._names: dict[str, Any] = {}
        self._entered = False
        self._folders = [str(path.parent)] if path else []
        if path:
            self._load(path)

    def _load(self, path: Path) -> None:
        module = self._modules["_golf_cases"] = ModuleType("_golf_cases")
        module.__file__ = str(path)
        source = read_bytes(path)
        importlib.invalidate_caches()
        with self.running("loading it"):
            exec(compile(source, path, "exec"), vars(module))
        self._names = vars(module)
        for name in _FUNCTIONS:
            if self.has(name) and not callable(self._names[name]):
                raise self.error(f"{name} must be a function")
        if type(self.max_cases) is not int or self.max_cases < 1:
            raise self.error(f"MAX_CASES must be a whole number above 0, not {self.max_cases!r}")
        if self.has("strategy"):
            from hypothesis.strategies import SearchStrategy

            if not isinstance(self.strategy, SearchStrategy):
                raise self.error(
                    f"strategy must be a Hypothesis strategy, not {type(self.strategy).__name__}"
                )

    def error(self, cause: str) -> ProblemError:
        return ProblemError(f"{shown(self.path or Path('cases.py'))}: {cause}")

    @contextlib.contextmanager
    def running(self, action: str) -> Iterator[None]:
        """The file's neighbours are importable only meanwhile, so problems and reloads never share one."""
        with _IMPORT_STATE, contextlib.nullcontext() if self._entered else self._own_imports():
            try:
                yield
            except ProblemError:
                raise
            except (Exception, SystemExit) as error:
                frames = traceback.extract_tb(error.__traceback__)
                lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
                place = f"line {lines[-1]}: " if lines else ""
                raise self.error(f"{place}{action} raised {type(error).__name__}: {error}") from None

    @contextlib.contextmanager
    def _own_imports(self) -> Iterator[None]:
        shadowed = {name: sys.modules[name] for name in self._modules if name in sys.modules}
        sys.modules.update(self._modules)
        count, search_path, no_bytecode = len(sys.modules), sys.path.copy(), sys.dont_write_bytecode
        sys.path[:0] = self._folders
        sys.dont_write_bytecode = True  # a .pyc can outlive an edit made within the same second
        self._entered = True
        try:
            with contextlib.redirect_stdout(sys.stderr):
                yield
        finally:
            self._entered = False
            self._folders += [entry for entry in sys.path if entry not in search_path + self._folders]
            for name, module in list(sys.modules.items())[count:] if len(sys.modules) > count else []:
                file = str(getattr(module, "__file__", ""))
                if "site-packages" not in file and file.startswith(tuple(self._folders)):
                    self._modules[name] = module
            for name in self._modules:
                sys.modules.pop(name, None)
            sys.modules.update(shadowed)
            sys.path[:], sys.dont_write_bytecode = search_path, no_bytecode

    def files(self) -> list[Path]:
        """cases.py and the user's modules that it has imported."""
        return [Path(module.__file__) for module in self._modules.values() if module.__file__]

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(b"\0".join(map(read_bytes, self.files()))).hexdigest()[:16]

    def has(self, name: str) -> bool:
        return self._names.get(name) is not None

    @property
    def strategy(self) -> Any:
        return self._names["strategy"]

    @property
    def max_cases(self) -> int:
        count: int = self._names.get("MAX_CASES", DEFAULT_MAX_CASES) if self.has("join") else 1
        return count

    def text(self, value: object, origin: str) -> str:
        if not isinstance(value, str):
            raise self.error(f"{origin} must give str, not {type(value).__name__} ({value!r:.60})")
        return value

    def _texts(self, name: str, *arguments: object) -> list[str]:
        if not self.has(name):
            return []
        with self.running(f"{name}()"):
            values = self._names[name](*arguments)
            if isinstance(values, str):
                raise self.error(f"{name}() must yield its texts one by one, not return a str")
            texts = [self.text(value, f"{name}()") for value in itertools.islice(values, MAX_EVERY_CASE + 1)]
        if len(texts) > MAX_EVERY_CASE:
            raise self.error(f"{name}() yields more than the limit of {MAX_EVERY_CASE:,}; use a strategy")
        return texts

    @cached_property
    def every_case(self) -> list[str]:
        cases = list(dict.fromkeys(self._texts("every_case")))
        if self.has("every_case") and not cases:
            raise self.error("every_case() yields no cases, and no inputs is never a pass")
        return cases

    @cached_property
    def stress(self) -> list[str]:
        return self._texts("stress")

    def layouts(self, text: str) -> list[str]:
        return self._texts("layouts", text)

    def join(self, cases: Sequence[str]) -> str:
        if not self.has("join"):
            return cases[0]
        with self.running("join()"):
            return self.text(self._names["join"](list(cases)), "join()")

    def check(self, text: str, expected: str, actual: str) -> bool:
        with self.running("check()"):
            verdict = self._names["check"](text, expected, actual)
        # A message such as "wrong room" is true, and must not pass for an acceptance.
        if isinstance(verdict, str | bytes | tuple):
            raise self.error(f"check() must return True or False, not {verdict!r:.60}")
        return bool(verdict)

    def explain(self, case: str) -> str:
        with self.running("explain()"):
            return self.text(self._names["explain"](case), "explain()")
