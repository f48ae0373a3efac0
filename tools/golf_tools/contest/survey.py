"""Asking one question of every problem: from the cache where it has the answer, else on a free core."""

import atexit
import contextlib
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from golf_harness import ProblemError
from golf_harness.judging.judge import Judge
from golf_harness.judging.records import RecordingJudge
from golf_harness.judging.results import Result
from golf_harness.problem.cache import Cache, NotCachedError
from golf_harness.problem.finding import Place
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import METRICS
from golf_harness.problem.store import Store
from golf_harness.problem.workspace import Workspace, select
from golf_harness.running.runner import Runner

from ..forms import Form, Forms
from .processes import Processes, in_threads

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Terms:
    store: Store
    """Where the cache lies."""
    pythons: tuple[str, ...] = ()
    seed: int | None = None
    recalls: bool = True
    confines_all: bool = False

    @cached_property
    def drawing_seed(self) -> int:
        """One for all problems, which then share their fork servers. It is kept, so that inputs recur."""
        if self.seed is not None:
            return self.seed
        with contextlib.closing(Cache(self.store, recalls=self.recalls)) as kept:
            seed = kept.get("seed") or b"%d" % secrets.randbelow(1_000_000)
            kept.put("seed", seed)
        return int(seed)

    def __post_init__(self) -> None:
        _ = self.drawing_seed  # settled before any copy goes to another process


class Judged(NamedTuple):
    file: Path
    source: bytes
    result: Result


def verdicts(judge: RecordingJudge, options: Mapping[str, bool]) -> list[Judged]:
    """For each candidate and interpreter."""
    rows: list[Judged] = []
    for path in judge.problem.solutions():
        source = judge.problem.read_program(path)
        results = [judge.check(source, each, path.name, **options) for each in judge.interpreters_for(path)]
        rows += (Judged(path, source, result) for result in results)
        if all(results):
            judge.keep_if_shortest(path, source)
    return rows


class Standing(NamedTuple):
    best: Form | None
    """The shortest that passes."""
    refused: list[tuple[Form, Result]]
    files: frozenset[Path]
    """What the problem is made of."""
    notes: tuple[str, ...] = ()
    basis: str = ""
    """What its pass rests on."""
    shorter_copies: tuple[Path, ...] = ()
    """Programs that once passed, and are not among the candidates."""


def shortest_passing(judge: RecordingJudge, paths: Sequence[Path], unit: str = "") -> Standing:
    """What would be submitted, of these candidates in one language."""
    problem = judge.problem
    refused: list[tuple[Form, Result]] = []
    python = min(judge.pythons, key=lambda python: python.language)
    forms = Forms(problem, python, METRICS.get(unit, problem.metric), cache=judge.cache)
    for form, (*_, result) in forms.judged(judge, paths):
        if result:
            copies = problem.store.best_copies(problem.extension_of(form.path), forms.metric)
            shorter = [copy for copy, size in copies.items() if size < forms.metric.size(form.source)]
            passing = (copy for copy in shorter[:1] if judge.passes(copy.read_bytes(), copy))
            return Standing(form, refused, frozenset(judge.files), result.notes, result.detail, (*passing,))
        refused.append((form, replace(result, counterexample=None)))
    return Standing(None, refused, frozenset(judge.files))


def python_standing(judge: RecordingJudge, extra: Sequence[Path], unit: str) -> Standing:
    return shortest_passing(judge, [*judge.problem.solutions_by_extension()["py"], *extra], unit)


def standings(judge: RecordingJudge, unit: str) -> dict[str, Standing]:
    """By extension."""
    groups = judge.problem.solutions_by_extension()
    return {extension: shortest_passing(judge, paths, unit) for extension, paths in groups.items()}


def passing(judge: RecordingJudge, programs: Mapping[str, Mapping[str, bytes]]) -> dict[str, bytes]:
    """Those of this problem's programs, by extension, that pass as they are."""
    return {
        extension: source
        for extension, source in programs.get(judge.problem.name, {}).items()
        if all(
            judge.check(source, each, "", fresh=True)
            for each in judge.interpreters_for(Path(f"a.{extension}"))
        )
    }


@cache
def _runner() -> Runner:
    atexit.register((runner := Runner()).close)
    return runner


def _answer(
    question: Callable[[RecordingJudge], Answer], problem: Problem, terms: Terms, only_looks: bool
) -> Answer:
    def open_judge(problem: Problem) -> Judge:
        judge = Judge(problem, terms.pythons, terms.drawing_seed, runner=_runner())
        judge.confines_all = terms.confines_all
        return judge

    with (
        contextlib.closing(Cache(terms.store, recalls=terms.recalls, only_looks=only_looks)) as kept,
        contextlib.closing(RecordingJudge(problem, kept, terms.pythons, terms.seed, open_judge)) as judge,
    ):
        return question(judge)


def ask(
    question: Callable[[RecordingJudge], Answer], problem: Problem, terms: Terms, processes: Processes
) -> Answer:
    try:
        return _answer(question, problem, terms, only_looks=True)
    except NotCachedError:
        return processes.run(problem, partial(_answer, question, problem, terms, only_looks=False))


@dataclass
class Contest:
    """A workspace's problems, or a single one."""

    place: Place
    only: Sequence[str] = ()

    def __post_init__(self) -> None:
        place = self.place
        self.names = (
            place.names(self.only) if isinstance(place, Workspace) else select([place.name], self.only)
        )
        self.broken: dict[str, str] = {}
        """What is wrong with each problem that could not be judged."""

    def problem(self, name: str) -> Problem:
        return self.place.problem(name) if isinstance(self.place, Workspace) else self.place

    @contextlib.contextmanager
    def bearing_with(self, name: str) -> Iterator[None]:
        try:
            yield
        except (ProblemError, OSError) as error:
            self.broken[name] = str(error)

    def survey(
        self,
        question: Callable[[RecordingJudge], Answer],
        terms: Terms,
        show: Callable[[str], None] = lambda text: None,
        hear: Callable[[str, Answer | None], None] = lambda name, answer: None,
    ) -> dict[str, Answer]:
        """In the order of the names, without the broken ones. `hear` gets each as it comes."""
        answers: dict[str, Answer] = {}

        def settle(name: str) -> str:
            with self.bearing_with(name):
                answers[name] = ask(question, self.problem(name), terms, processes)
            return name

        with Processes() as processes:
            for done, name in enumerate(in_threads(settle, self.names, processes.count + 1), 1):
                hear(name, answers.get(name))
                show(f"{done:,} of {len(self.names):,} problems")
        return {name: answers[name] for name in self.names if name in answers}
