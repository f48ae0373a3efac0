"""Judging from Python, as in a user's own pytest file."""

import os
from dataclasses import replace
from pathlib import Path

from .judging.results import Result
from .problem.files import read_source
from .problem.finding import load_place, load_problem
from .problem.folder import Problem


def solutions(problem: str | os.PathLike[str] = ".") -> list[Path]:
    """The candidates of the problem folder, or the whole workspace, at or above `problem`."""
    place = load_place(Path(problem))
    problems = [place] if isinstance(place, Problem) else map(place.problem, place.names())
    return [path for each in problems for path in each.solutions()]


def check(
    program: str | os.PathLike[str] | bytes,
    problem: str | os.PathLike[str] | None = None,
    *,
    python: str | None = None,
    seed: int | None = None,
    fresh: bool = False,
) -> Result:
    """Judge a file, or a source given as bytes, as `golf check` does.

    The problem folder is found from `problem`, else from the file, else from the current directory.
    Where golf.toml lists several Pythons, the result is the first failure, or else the last pass.
    """
    from .judging.judge import Judge

    file = None if isinstance(program, bytes) else Path(program)
    source, name = (
        (program, "") if isinstance(program, bytes) else (read_source(Path(program)), Path(program).name)
    )
    found = load_problem(Path(problem or (file.parent if file else ".")), file)
    source = found.config.split_notes(source)[0]
    with Judge(found, [python] if python else [], seed) as judge:
        for interpreter in judge.interpreters_for(file) if file else judge.pythons:
            result = judge.check(source, interpreter, name=name, fresh=fresh)
            if interpreter.caveat:
                result = replace(result, notes=(*result.notes, interpreter.caveat))
            if not result.accepted:
                break
        return result
