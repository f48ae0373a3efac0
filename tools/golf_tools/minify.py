"""Shortens a program without an oracle: keeps each safe edit that saves something, until none does."""

import ast
import contextlib
import itertools
import time
from dataclasses import dataclass
from typing import NamedTuple

from golf_harness.problem.metric import BYTES, Metric
from golf_harness.running.interpreters import Interpreter, dotted

from .analysis.attributes import attribute_renaming
from .analysis.facts import Facts
from .analysis.renaming import choose_names, renaming_edit
from .rewrites.catalogue import CATALOGUE
from .rewrites.rewrite import Rewrite
from .syntax.literals import UnprintableError
from .syntax.parsing import compiles, compiles_on, parse, reads_back
from .syntax.printer import to_source
from .syntax.trees import Edit, apply

SECONDS = 20.0
"""CPU time after which no more rewrites are tried. Only files of thousands of lines come near it."""


class Step(NamedTuple):
    name: str
    saved: int


@dataclass(frozen=True)
class Minified:
    source: bytes
    steps: tuple[Step, ...] = ()
    """What was done, in order. The savings add up to the whole saving."""
    notes: tuple[str, ...] = ()


class _Stage(NamedTuple):
    name: str
    tree: ast.Module
    size: int


class _Descent:
    """The current tree, and every shorter tree that led to it."""

    def __init__(self, facts: Facts, metric: Metric, seconds: float) -> None:
        self.facts = facts
        self.metric = metric
        self.deadline = time.process_time() + seconds
        self.stages = [_Stage("Layout", facts.tree, self.measure(to_source(facts.tree, facts.version)))]

    def measure(self, text: str) -> int:
        return self.metric.size(text.encode("utf-8", "surrogatepass"))

    def offer(self, name: str, edit: Edit, *, or_equal: bool = False) -> bool:
        if not edit:
            return False
        facts = self.facts
        tree = apply(facts.tree, edit)
        try:
            text = to_source(tree, facts.version)
        except UnprintableError:
            return False
        # Compiling finds what no tree shows, such as a `:=` moved to where none is allowed.
        if self.measure(text) >= self.stages[-1].size + or_equal or not compiles(text):
            return False
        self.stages.append(_Stage(name, tree, self.measure(text)))
        self.facts = Facts(tree, facts.version, python=facts.python)
        return True

    def rename(self) -> None:
        self.offer("Rename attributes", attribute_renaming(self.facts))
        self.offer("Rename variables", renaming_edit(self.facts, choose_names(self.facts)), or_equal=True)

    def exhaust(self, rewrite: Rewrite) -> bool:
        """One sweep. After each success it resumes past the edits that it has already turned down."""
        before = len(self.stages)
        refused = 0
        while time.process_time() < self.deadline:
            for edit in itertools.islice(rewrite.edits(self.facts), refused, None):
                if self.offer(rewrite.summary, edit) or time.process_time() > self.deadline:
                    break
                refused += 1
            else:
                break
        return len(self.stages) > before

    def settle(self, rewrites: list[Rewrite]) -> None:
        idle = 0
        for rewrite in itertools.cycle(rewrites):
            idle = 0 if self.exhaust(rewrite) else idle + 1
            if idle == len(rewrites):
                return

    def run(self) -> None:
        safe = [rewrite for rewrite in CATALOGUE if rewrite.safe]
        self.rename()
        for rewrites in ([rewrite for rewrite in safe if not rewrite.late], safe):
            before = len(self.stages)
            self.settle(rewrites)
            if len(self.stages) > before and time.process_time() < self.deadline:
                self.rename()


def minify(
    source: bytes,
    python: Interpreter,
    *,
    metric: Metric = BYTES,
    name: str = "program",
    seconds: float = SECONDS,
) -> Minified:
    """Never longer than `source`. Raises ProblemError, naming `name`, if that is no Python program."""
    if python.language < (3, 0):
        return Minified(source, notes=("only Python 3 can be minified: the program is unchanged",))
    facts = Facts(parse(source, name, python), python.language, python=python)
    try:
        return _minify(source, facts, metric, seconds)
    except RecursionError:
        return Minified(source, notes=("nested too deeply to rewrite: the program is unchanged",))
    except UnprintableError as error:
        return Minified(source, notes=(f"{error}: the program is unchanged",))


def _minify(source: bytes, facts: Facts, metric: Metric, seconds: float) -> Minified:
    measure = metric.size
    if facts.reads_own_source:
        return Minified(source, notes=("the program may read its own source, so it is unchanged",))
    python = facts.python
    descent = _Descent(facts, metric, seconds)
    # What was gained so far stands when a tree is too deep, or an integer too long, to look into.
    with contextlib.suppress(RecursionError, ValueError):
        descent.run()
    notes = []
    if time.process_time() > descent.deadline:
        notes.append(f"stopped after {seconds:g} s: minifying the result may save more")
    if facts.is_dynamic:
        notes.append("the program uses reflection, so the names that it could see are kept")

    for stages in (descent.stages, descent.stages[:1]):
        text = to_source(stages[-1].tree, python.language).encode()
        if not reads_back(text, stages[-1].tree):
            continue
        if not compiles_on(text, python):
            if compiles_on(source, python):
                continue
            notes.append(f"the program does not compile on Python {dotted(python.language)}")
        if measure(text) >= measure(source):
            return Minified(source, notes=tuple(notes))
        saved = [Step(new.name, old.size - new.size) for old, new in itertools.pairwise(stages)]
        layout = Step("Layout", measure(source) - stages[0].size)
        return Minified(text, tuple(step for step in (layout, *saved) if step.saved), tuple(notes))
    return Minified(source, notes=("no shorter text reads back as the same program: it is unchanged",))
