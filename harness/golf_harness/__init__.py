"""Judging golfed programs against an oracle.

The names in `__all__` are the public API, described in docs/python-api.md. The modules are internal.
"""

from .api import check, solutions
from .errors import ProblemError
from .judging.results import Counterexample, Result, Verdict

__all__ = ["Counterexample", "ProblemError", "Result", "Verdict", "check", "solutions"]
