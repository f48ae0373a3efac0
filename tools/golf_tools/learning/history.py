"""The versions of each golf in a git repository, and the pairs in which one improves on another."""

import ast
import contextlib
import fnmatch
import itertools
import os
import re
import subprocess
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from golf_harness import ProblemError
from golf_harness.errors import abridged
from golf_harness.problem.files import shown
from golf_harness.running.syntax import parse_quietly

LONGEST_FILE, LONGEST_GOLF = 200_000, 1500
_CHANGE = re.compile(rb":\d+ \d+ (\w+) (\w+) [A-Z]\0([^\0]*)\0")
_NAMELESS = ("main", "solution", "sol", "golf", "code", "__init__", "submission")


def _git(repository: Path, *arguments: str, given: bytes = b"") -> bytes:
    # A repository's own settings must not start a program, as showing signatures or fetching would.
    environment = os.environ | {
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_CEILING_DIRECTORIES": str(repository.absolute().parent),
    }
    command = [
        "git",
        "-C",
        str(repository),
        "-c",
        "log.showSignature=false",
        "-c",
        "protocol.allow=never",
        *arguments,
    ]
    try:
        done = subprocess.run(command, input=given, capture_output=True, env=environment, check=False)
    except OSError as error:
        raise ProblemError(f"git: {error.strerror}; golf learn needs it") from None
    if done.returncode:
        raise ProblemError(
            f"{shown(repository)}: {abridged(os.fsdecode(done.stderr).strip().removeprefix('fatal: '))}"
        )
    return done.stdout


def _blobs(repository: Path, names: Sequence[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Those that are there, and not too long."""
    # Asking for one that a partial clone lacks is an error, so list all that it has.
    rows = map(bytes.split, _git(repository, "cat-file", "--batch-check", "--batch-all-objects").splitlines())
    present = {name for name, kind, size in rows if kind == b"blob" and int(size) <= LONGEST_FILE}
    wanted = (name for name in names if name in present)
    while some := list(itertools.islice(wanted, 1000)):
        data, at = _git(repository, "cat-file", "--batch", given=b"\n".join(some) + b"\n"), 0
        for name in some:
            start = data.index(b"\n", at) + 1
            at = start + int(data[at:start].split()[2]) + 1
            yield name, data[start : at - 1]


def _inflated(tree: ast.Module) -> bytes | None:
    """What a packed file holds. Its longest literal is read, and its wrapper is not run."""
    literals = [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
    ]
    payload = max(literals, key=len, default=b"")
    for window in (-15, 15):
        with contextlib.suppress(zlib.error, UnicodeError):
            data = payload if isinstance(payload, bytes) else payload.encode("latin-1")
            return zlib.decompressobj(window).decompress(data, LONGEST_GOLF + 1) or None
    return payload.encode("utf-16-le", "replace") if isinstance(payload, str) else None


def golf_in(content: bytes, notes: str) -> ast.Module | None:
    """None for a version that is broken, or too long for a golf."""
    is_packed = b"exec" in content[:200] and not content.isascii()
    program = content if is_packed else re.split(rb"\r?\n" + re.escape(notes.encode()), content)[0]
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if is_packed:
            program = _inflated(parse_quietly(program)) or b"?"
        if len(re.sub(rb"(?m)^\s*#.*", b"", program)) <= LONGEST_GOLF:
            return parse_quietly(program)
    return None


def _problem_of(path: PurePosixPath) -> str:
    stem = path.parent.name if path.stem.lower() in _NAMELESS and path.parent.name else path.stem
    return re.sub(r"[\s,]+", "_", found[0] if (found := re.match(r"task\d+", stem)) else stem)


class History:
    def __init__(self, repository: Path, only: Sequence[str], notes: str) -> None:
        log = _git(repository, "log", "--all", "--raw", "-z", "--no-abbrev", "--no-renames", "--format=")
        self._changes: dict[str, set[tuple[bytes, bytes]]] = defaultdict(set)
        for old, new, name in _CHANGE.findall(log):
            path = PurePosixPath(name.decode(errors="replace"))
            is_chosen = any(
                fnmatch.fnmatchcase(text, each) for each in only for text in (str(path), path.name, path.stem)
            )
            if path.suffix == ".py" and (is_chosen or not only):
                self._changes[_problem_of(path)].add((old, new))
        names = {
            name
            for changes in self._changes.values()
            for change in changes
            for name in change
            if name.strip(b"0")
        }
        self._contents = dict(_blobs(repository, sorted(names)))
        self._notes = notes
        self.versions, self.unread = len(names), len(names)

    def pairs(
        self, text_of: Callable[[ast.Module], str | None]
    ) -> Iterator[tuple[str, ast.Module, ast.Module]]:
        """A problem, a version, and a shorter one: its successor in one file, or the next in size in any.

        Going by the problem's name and not the file's follows it through moves, and between teammates.
        """
        readable: set[bytes] = set()
        for problem, changes in sorted(self._changes.items()):
            trees, texts = {}, {}
            for name in sorted({name for change in changes for name in change} & self._contents.keys()):
                if (tree := golf_in(self._contents[name], self._notes)) and (text := text_of(tree)):
                    texts[name], trees[text] = text, tree
            readable |= texts.keys()
            successive = [
                (texts[old], texts[new]) for old, new in sorted(changes) if old in texts and new in texts
            ]
            by_size = itertools.pairwise(sorted(trees, key=lambda text: (-len(text), text)))
            for old_text, new_text in dict.fromkeys([*successive, *by_size]):
                if len(new_text) < len(old_text):
                    yield problem, trees[old_text], trees[new_text]
        self.unread = self.versions - len(readable)
