"""Verdicts kept between runs, each under the content of all that it depends on."""

import os
import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..problem.cache import Cache, digest, file_digest
from ..problem.config import Config
from ..problem.folder import Problem
from ..problem.input import Input
from ..running.builds import identity, toolchain_for
from ..running.interpreters import Interpreter, pythons_for, running_python
from .judge import Judge
from .results import Result

_LOCALE = ("LANG", "LC_ALL", "LC_CTYPE", "TZ")


@cache
def _pythons(wanted: tuple[str, ...], config: Config, root: Path) -> list[Interpreter]:
    return pythons_for(Problem(root, config), wanted)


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
        self.files = set(problem.files())
        """With those that the reference and cases.py have opened, as far as they are known."""
        contents = [(str(path), file_digest(path)) for path in sorted(self.files)]
        settings = (
            config,
            config.later_keys,
            sorted(config.written),
            [os.environ.get(name) for name in _LOCALE],
        )
        self._key = digest(
            problem.name,
            contents,
            settings,
            [*map(identity, self.pythons)],
            identity(running_python()),
            self.seed,
        )
        self._judge: Judge | None = None

    def _refutations(self) -> str:
        """A counterexample that one candidate found may also refute another's pass."""
        return digest(
            [entry.path.name for entry in self.problem.store.counterexamples() if entry.fingerprint]
        )

    def check(
        self, source: bytes, python: Interpreter, name: str, *, fresh: bool = False, thorough: bool = False
    ) -> Result:
        for was_fresh in {True, fresh}:
            if kept := self.cache.get(digest(self._key, source, identity(python), was_fresh, thorough)):
                record: tuple[Result, str] = pickle.loads(kept[0])
                result, refutations = record
                if not result.accepted or refutations == self._refutations():
                    self.files.update(kept[1])
                    return result
        self.cache.before_work()
        judge = self._judge = self._judge or self.open(self.problem)
        judge.cache.recalls &= self.cache.recalls
        refutations = self._refutations()
        result = judge.check(source, python, name=name, fresh=fresh, thorough=thorough)
        if result.counterexample:
            result = replace(result, counterexample=replace(result.counterexample, item=Input(b"")))
        opened, is_complete = judge.oracle.dependencies()
        self.files |= (depends_on := opened | judge.cases.dependencies())
        if is_complete and judge.cases.is_transparent and not self.cache.has_changed(self.files):
            self.cache.put(
                digest(self._key, source, identity(python), fresh, thorough),
                pickle.dumps((result, refutations)),
                depends_on,
            )
        return result

    def interpreters_for(self, file: Path) -> list[Interpreter]:
        return [tool] if (tool := toolchain_for(self.problem, file)) else self.pythons

    def keep_if_shortest(self, file: Path, source: bytes) -> None:
        if self._judge:
            self._judge.best_like(file).keep_if_shortest(source)

    def close(self) -> None:
        if self._judge:
            self._judge.close()
