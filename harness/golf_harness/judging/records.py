"""Verdicts kept between runs, each a function of bytes that were hashed.

Where the samples are the whole problem, the verdict itself is kept. Where a user's code gives the inputs,
the answers or the comparison, that code always runs again, and only the candidate's runs are kept.
"""

import os
import pickle
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..problem.cache import Cache, digest, file_digest
from ..problem.config import Config
from ..problem.folder import Problem
from ..problem.input import Input
from ..running.builds import identity, toolchain_for
from ..running.interpreters import Interpreter, pythons_for
from .judge import Judge
from .results import Result, Verdict
from .trial import RunMemory

_LOCALE = ("LANG", "LC_ALL", "LC_CTYPE", "TZ")
_OWN_FAULT = re.compile(rb"(?m)^(Index|Key|Value|Type|Name|Attribute|ZeroDivision|Recursion)Error\b.*\s*\Z")
_MOST_RUN_BYTES = 16 << 20


@cache
def _pythons(wanted: tuple[str, ...], config: Config, root: Path) -> list[Interpreter]:
    return pythons_for(Problem(root, config), wanted)


def _imports_others(source: bytes) -> bool:
    """Whether it may import what is not in the standard library, and so can come and go."""
    statements = re.findall(rb"\bfrom +(\w+)[\w.]* +import|\bimport +([\w., ]+)|(__import__)", source)
    names = (name.split()[:1] for groups in statements for name in b"".join(groups).split(b","))
    return any(name[0].decode().partition(".")[0] not in sys.stdlib_module_names for name in names if name)


def _is_own_doing(result: Result, source: bytes) -> bool:
    """A failure that the machine may have caused is not kept."""
    if result.accepted or result.verdict in (Verdict.CE, Verdict.SLE):
        return True
    stderr = result.counterexample.stderr if result.counterexample else b""
    is_plain = (result.verdict is Verdict.WA and b"Error" not in stderr) or _OWN_FAULT.search(stderr)
    return bool(is_plain) and not re.search(rb"\bopen\b(?!\(0)|\bos\b|environ", source)


@dataclass
class RecordingJudge:
    """Opens the problem only for a verdict that the cache lacks. Close it."""

    problem: Problem
    cache: Cache
    wanted_pythons: tuple[str, ...] = ()
    seed: int | None = None
    """One that the user chose. Without it, a verdict under any seed will do."""
    open: Callable[[Problem], Judge] = Judge

    def __post_init__(self) -> None:
        problem, config = self.problem, self.problem.config
        is_local = any("/" in python for python in config.python)
        self.pythons = _pythons(
            self.wanted_pythons, replace(config, name=None), problem.root if is_local else Path()
        )
        locale = [os.environ.get(name) for name in _LOCALE]
        self._settings = digest(
            problem.name, config, config.later_keys, sorted(config.written), locale, self.seed
        )
        self._contents = self._read_contents()
        self._judge: Judge | None = None

    def _read_contents(self) -> str:
        return digest([(str(path), file_digest(path)) for path in sorted(self.problem.files())])

    @property
    def files(self) -> set[Path]:
        return self._judge.files() if self._judge else set(self.problem.files())

    def _opened(self) -> Judge:
        self.cache.before_work()
        self._judge = self._judge or self.open(self.problem)
        return self._judge

    def check(
        self, source: bytes, python: Interpreter, name: str, *, fresh: bool = False, thorough: bool = False
    ) -> Result:
        def judged(memory: RunMemory | None = None) -> Result:
            return self._opened().check(
                source, python, name=name, fresh=fresh, thorough=thorough, memory=memory
            )

        def key(was_fresh: bool) -> str:
            return digest(self._settings, self._contents, source, identity(python), was_fresh, thorough)

        if python.foreign or (not self.problem.config.site.has_only_stdlib and _imports_others(source)):
            return judged()
        kept = self.cache.get(key(True)) or self.cache.get(key(fresh))
        record = pickle.loads(kept) if kept else None
        if self.problem.has_own_code:
            result = judged(
                memory := replace(record, earlier=record.latest, latest={}) if record else RunMemory()
            )
            is_small = (
                sum(len(run.stdout) + len(run.stderr) for run in memory.latest.values()) < _MOST_RUN_BYTES
            )
            if result.accepted and is_small:
                self.cache.put(key(fresh), pickle.dumps(replace(memory, earlier={})))
            return result
        if isinstance(record, Result):
            return record
        result = judged()
        if result.counterexample:
            result = replace(result, counterexample=replace(result.counterexample, item=Input(b"")))
        if _is_own_doing(result, source) and self._read_contents() == self._contents:
            self.cache.put(key(fresh), pickle.dumps(result))
        return result

    def verdict(self, source: bytes, file: Path) -> Result:
        """The first failure on any interpreter, or else the last pass."""
        for python in self.interpreters_for(file):
            if not (result := self.check(source, python, file.name)):
                break
        return result

    def passes(self, source: bytes, file: Path) -> bool:
        return self.verdict(source, file).accepted

    def interpreters_for(self, file: Path) -> list[Interpreter]:
        return [tool] if (tool := toolchain_for(self.problem, file)) else self.pythons

    def keep_if_shortest(self, file: Path, source: bytes) -> None:
        if self._judge:
            self._judge.best_like(file).keep_if_shortest(source)

    def close(self) -> None:
        if self._judge:
            self._judge.close()
