"""Each site's rules, as a row of data. docs/venues.md says which of them are unconfirmed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

_MIB = 1 << 20


@dataclass(frozen=True)
class Venue:
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Defaults for the keys of golf.toml."""
    boards: tuple[str, ...] = ()
    """The units that are ranked apart from each other."""
    full_points: int | None = None
    """A solution earns so many, less its size."""
    relative_points: Callable[[int, int], int] | None = None
    """From the best known size and one's own."""

    member_name: Callable[[str], str] = str
    """What a problem's file is called in the zip, without its extension."""

    is_piped: bool = False
    """The source arrives on stdin, as in `python -u -`."""
    takes_only_text: bool = False
    """A source must be UTF-8 without NUL."""
    packers: tuple[str, ...] = ("deflate", "unicode")
    has_only_stdlib: bool = False
    has_no_commands: bool = False
    """Not even a shell."""
    missing_modules: tuple[str, ...] = ()
    missing_files: tuple[str, ...] = ()
    writable: tuple[str, ...] | None = None
    """Where a program may write files. None is anywhere; otherwise its own folder is never among them."""
    has_c_docstrings: bool = True
    has_piped_input: bool = False
    locale: str = ""

    counts_sleep: bool = False
    """Time is on the clock."""
    shares_time: bool = False
    """The time limit is divided among the samples."""
    counts_stderr: bool = False
    """Toward the limit on output."""
    has_lf_input: bool = False
    results_are_numbers: bool = False
    """A result may hold only lists and numbers without sign or exponent. True and False count as 1 and 0."""
    closeness: str = "decimal"
    """How a tolerance is applied: one of `judging.rules.CLOSENESS`."""
    compare_with_tolerance: str | None = None

    def points(self, size: int, best: int | None) -> int | None:
        if self.full_points:
            return max(1, self.full_points - size)
        return self.relative_points(min(best, size), size) if self.relative_points and best and size else None


def _task_name(name: str) -> str:
    number = re.fullmatch(r"(?:task)?[-_ ]?(\d{1,3})", name, re.I)
    return f"task{int(number[1]):03}" if number else name


VENUES = {
    "code.golf": Venue(
        {
            "input": "argv",
            "python": "3.14",
            "compare": "lines",
            "allow_crash": True,
            "time": 5,
            "memory": 8192,
            "source": 131_071,
            "output": 131_072 / _MIB,
        },
        relative_points=lambda best, own: (2000 * best + own) // (2 * own),
        boards=("bytes", "chars"),
        is_piped=True,
        takes_only_text=True,
        packers=("unicode",),
        has_only_stdlib=True,
        has_no_commands=True,
        missing_modules=(
            *("zlib", "binascii", "unittest", "tkinter", "turtle", "turtledemo", "idlelib", "ensurepip"),
            *("pydoc_data", "_pyrepl", "_bz2", "_lzma", "_zstd", "_sqlite3", "_ssl", "_ctypes", "_hashlib"),
            *("_curses", "_dbm", "_gdbm", "_uuid", "readline"),
        ),
        missing_files=("/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/zero"),
        writable=("/tmp",),
        has_c_docstrings=False,
        counts_sleep=True,
    ),
    "google-code-golf": Venue(
        {"input": "call", "function": "p", "python": "3.11", "hidden": False, "time": 300, "memory": 4096},
        full_points=2500,
        member_name=_task_name,
        has_only_stdlib=True,
        results_are_numbers=True,
    ),
    "anarchy": Venue(
        {
            "python": "3.2",
            "compare": "end",
            "allow_crash": True,
            "hidden": False,
            "time": 3,
            "source": 20_000,
            "output": 1_000_000 / _MIB,
        },
        has_only_stdlib=True,
        relative_points=lambda best, own: 10_000 * best // own,
        has_piped_input=True,
        locale="C",
        counts_sleep=True,
        shares_time=True,
        has_lf_input=True,
    ),
    "spoj": Venue({"python": "3.7", "source": 50_000}, has_only_stdlib=True),
    "kattis": Venue(
        {"python": "pypy3", "ignore_case": True, "source": 128 << 10, "output": 8},
        packers=("unicode",),
        has_only_stdlib=True,
        writable=(),
        counts_stderr=True,
        closeness="double",
    ),
    "oj": Venue({"compare": "crlf"}, closeness="isclose", compare_with_tolerance="words"),
}
NO_VENUE = Venue()
