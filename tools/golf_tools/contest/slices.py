"""One slice of search on one problem, which may run on another machine."""

import contextlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from golf_harness import ProblemError
from golf_harness.judging.judge import Judge
from golf_harness.problem.files import read_bytes
from golf_harness.problem.folder import Problem
from golf_harness.running.deadline import Deadline
from golf_harness.running.scratch import Scratch

from ..shrink.session import Options, Session
from ..shrink.start import WrongStartError


@dataclass(frozen=True)
class Slice:
    problem: Problem
    start: bytes | None
    options: Options
    seed: int
    files: Mapping[Path, bytes] | None = None
    """The problem's files by their paths at home, for a worker that does not share the disk."""


class Yield(NamedTuple):
    source: bytes | None
    proposals: int
    notes: Sequence[str] = ()


def carrying(job: Slice, paths: Iterable[Path]) -> Slice:
    return replace(job, files={path: read_bytes(path) for path in paths if path.is_file()})


def _set_up(job: Slice, folder: Path) -> Problem:
    """The files lie below `folder` as they lay below the root of the disk."""

    def moved(path: Path) -> Path:
        return folder / os.path.abspath(path).lstrip("/")

    problem = job.problem
    moved(problem.root).mkdir(parents=True)
    for path, content in (job.files or {}).items():
        moved(path).parent.mkdir(parents=True, exist_ok=True)
        moved(path).write_bytes(content)
    listing = problem.listing
    if listing and listing.samples is not None:
        listing = listing._replace(samples=tuple(map(moved, listing.samples)))
    return Problem(moved(problem.root), problem.config, listing)


def run_slice(job: Slice) -> Yield:
    with contextlib.closing(Scratch()) as scratch:
        problem = job.problem if job.files is None else _set_up(job, scratch.path)
        with Judge(problem, (), job.seed) as judge:
            judge.confines_all = bool(job.options.model)
            session = Session(judge, job.start, job.options)
            try:
                session.run(lambda text: None)
            except WrongStartError as error:
                raise ProblemError(
                    f"its best candidate fails on a further input: {error.result.detail}"
                ) from None
            best = session.ledger.best
            return Yield(
                best.found.text if best else job.start, session.workers.variants, session.workers.notes
            )


class Cluster:
    """A Dask cluster. It runs a slice again elsewhere when a worker dies."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ProblemError(
                "--scheduler: Dask is not installed; in golfbench's clone, run pip install '.[cluster]'"
            ) from None
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ProblemError(f"--scheduler {address}: {error}") from None

    @property
    def count(self) -> int:
        """Of the slices that it can run at once, just now."""
        try:
            return int(sum(self._client.nthreads().values()))
        except OSError:
            return 0

    def run(self, job: Slice, deadline: Deadline) -> Yield | None:
        """None if no worker finished it in time."""
        future = self._client.submit(run_slice, job, pure=False)
        try:
            source, proposals, _ = future.result(max(0.1, deadline.left))
            return Yield(bytes(source), int(proposals))
        except ProblemError:
            raise
        except Exception:  # workers, the scheduler and the network each fail in ways of their own
            return None
        finally:
            with contextlib.suppress(Exception):
                future.cancel()

    def close(self) -> None:
        self._client.close()
