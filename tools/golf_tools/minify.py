"""Shortens a program without an oracle: keeps each safe edit that saves something, until none does."""

import ast
import contextlib
import itertools
import signal
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from golf_harness import ProblemError
from golf_harness.problem.metric import BYTES, Metric
from golf_harness.running.deadline import Deadline
from golf_harness.running.interpreters import Interpreter, dotted

from .analysis.attributes import attribute_renaming
from .analysis.exports import script_or_library
from .analysis.facts import Facts
from .analysis.renaming import choose_names, renaming_edit
from .rewrites.catalogue import CATALOGUE
from .rewrites.rewrite import Rewrite
from .second_opinion import by_python_minifier
from .syntax.literals import UnprintableError
from .syntax.parsing import compiles, compiles_on, parse, reads_back
from .syntax.printer import to_source
from .syntax.trees import Edit, apply

SECONDS = 20.0
"""The time after which no more rewrites are tried. Only files of thousands of lines come near it."""


class Saving(NamedTuple):
    name: str
    saved: int


@dataclass(frozen=True)
class Minified:
    source: bytes
    steps: tuple[Saving, ...] = ()
    """What was done, in order. The savings add up to the whole saving."""
    notes: tuple[str, ...] = ()


class _Stage(NamedTuple):
    name: str
    tree: ast.Module
    size: int


class _TimeIsUpError(BaseException):
    """Not an Exception, which would count as a rewrite's failure."""


@contextlib.contextmanager
def _stopping_at(deadline: Deadline) -> Iterator[None]:
    """On a huge file one step can take minutes. Trees are never mutated, so it may be dropped anywhere."""

    def stop(*_: object) -> None:
        raise _TimeIsUpError

    if threading.current_thread() is not threading.main_thread():
        yield  # only that one hears signals
        return
    usual = signal.signal(signal.SIGPROF, stop)
    try:
        signal.setitimer(signal.ITIMER_PROF, max(0.001, deadline.left))
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, usual)


class _Descent:
    """The current tree, and every shorter tree that led to it."""

    def __init__(self, facts: Facts, metric: Metric, deadline: Deadline, show: Callable[[str], None]) -> None:
        self.facts, self.show = facts, show
        self.metric = metric
        self.deadline = deadline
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
        self.facts = facts.of(tree)
        return True

    def rename(self) -> None:
        self.offer("Rename attributes", attribute_renaming(self.facts))
        self.offer("Rename variables", renaming_edit(self.facts, choose_names(self.facts)), or_equal=True)

    def exhaust(self, rewrite: Rewrite) -> bool:
        """One sweep. After each success it resumes past the edits that it has already turned down."""
        before = len(self.stages)
        refused = 0
        while not self.deadline.has_passed:
            for edit in itertools.islice(rewrite.edits(self.facts), refused, None):
                if self.offer(rewrite.summary, edit) or self.deadline.has_passed:
                    break
                refused += 1
            else:
                break
        return len(self.stages) > before

    def settle(self, rewrites: list[Rewrite]) -> None:
        idle = 0
        for rewrite in itertools.cycle(rewrites):
            self.show(f"{self.stages[-1].size:,} {self.metric.unit} so far")
            idle = 0 if self.exhaust(rewrite) else idle + 1
            if idle == len(rewrites):
                return

    def run(self) -> None:
        safe = [rewrite for rewrite in CATALOGUE if rewrite.safe]
        self.rename()
        for rewrites in ([rewrite for rewrite in safe if not rewrite.late], safe):
            before = len(self.stages)
            self.settle(rewrites)
            if len(self.stages) > before and not self.deadline.has_passed:
                self.rename()


def minify(
    source: bytes,
    python: Interpreter,
    *,
    metric: Metric = BYTES,
    name: str = "program",
    kept: Collection[str] = (),
    seconds: float = SECONDS,
    show: Callable[[str], None] = lambda text: None,
    compare: bool = True,
) -> Minified:
    """Never longer than `source`. Raises ProblemError, naming `name`, if that is no Python program.

    With `compare` it is not longer than python-minifier's either, where that is safe. That takes a process.
    """
    began = Deadline()
    try:
        tree = parse(source, name, python) if python.language >= (3, 0) else None
    except ProblemError:
        if python.language <= sys.version_info[:2] or not compiles_on(source, python):
            raise
        tree = None
    if tree is None:
        note = (
            f"golf's own rewrites cannot read this Python {python.label}, so python-minifier alone was used"
        )
        return _or_shorter(Minified(source, notes=(note,)), source, python, metric, kept, is_plain=False)
    facts = script_or_library(tree, python, kept)
    try:
        ours = _minify(source, facts, metric, began, seconds, show)
        is_plain = not (
            facts.is_library
            or facts.reads_own_source
            or facts.is_dynamic
            or facts.is_open
            or facts.sees_identity
            or facts.sees_docstrings
            or facts.sees_definition_names
            or facts.has_finalizers
            or facts.has_hooks
            or facts.of_type(ast.ClassDef)
            or any(map(facts.name_may_show, facts.of_type(ast.FunctionDef)))
        )
        return (
            _or_shorter(ours, source, python, metric, kept, is_plain=True) if is_plain and compare else ours
        )
    except RecursionError:
        return Minified(source, notes=("nested too deeply to rewrite: the program is unchanged",))
    except UnprintableError as error:
        return Minified(source, notes=(f"{error}: the program is unchanged",))


def tidied(source: bytes, python: Interpreter, kept: Collection[str]) -> bytes:
    """With short names, the least layout and nothing superfluous, but in the shape that it had."""
    try:
        facts = script_or_library(parse(source, "program", python), python, kept)
        descent = _Descent(facts, BYTES, Deadline.after(SECONDS), lambda text: None)
        descent.settle([each for each in CATALOGUE if each.safe and ".cleanup." in each.module])
        descent.rename()
        return source if facts.reads_own_source else to_source(descent.facts.tree, facts.version).encode()
    except (ValueError, RecursionError):
        return source


def _or_shorter(
    ours: Minified,
    source: bytes,
    python: Interpreter,
    metric: Metric,
    kept: Collection[str],
    *,
    is_plain: bool,
) -> Minified:
    theirs = by_python_minifier(source, python, kept, is_plain)
    if metric.size(theirs) >= metric.size(ours.source) or not compiles_on(theirs, python):
        return ours
    return Minified(
        theirs, (Saving("python-minifier", metric.size(source) - metric.size(theirs)),), ours.notes
    )


def _minify(
    source: bytes, facts: Facts, metric: Metric, began: Deadline, seconds: float, show: Callable[[str], None]
) -> Minified:
    measure = metric.size
    if facts.reads_own_source:
        return Minified(source, notes=("the program may read its own source, so it is unchanged",))
    python = facts.python
    # Checking the result takes about twice as long as reading the program did.
    descent = _Descent(facts, metric, Deadline.after(seconds - 3 * began.spent), show)
    # What was gained so far stands when a tree is too deep, or an integer too long, to look into.
    with contextlib.suppress(RecursionError, ValueError, _TimeIsUpError), _stopping_at(descent.deadline):
        descent.run()
    notes = []
    if descent.deadline.left < 0.05:
        notes.append(f"stopped after {seconds:g} s: minifying the result may save more")
    if facts.is_library:
        notes.append(
            "it neither reads nor prints, so all its names are kept; to keep just one, use --keep NAME"
        )
    elif facts.sees_everything:
        notes.append(
            "the program uses reflection or a module that golf does not know, so only its layout changes"
        )
    elif facts.is_dynamic:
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
        saved = [Saving(new.name, old.size - new.size) for old, new in itertools.pairwise(stages)]
        layout = Saving("Layout", measure(source) - stages[0].size)
        return Minified(text, tuple(step for step in (layout, *saved) if step.saved), tuple(notes))
    return Minified(source, notes=("no shorter text reads back as the same program: it is unchanged",))
