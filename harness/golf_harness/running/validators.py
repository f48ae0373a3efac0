"""A Kattis package's own validators: building them, and asking them."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ..errors import ProblemError, abridged
from ..problem.cache import digest
from ..problem.files import read_bytes, shown
from ..problem.input import as_text
from ..problem.kattis import Package
from .builds import make_once
from .interpreters import clean_environment, find_python

ACCEPTED, WRONG = 42, 43
SECONDS = 60
BUILD_SECONDS = 300
_COMPILERS = {".c": "cc", ".cc": "c++", ".cpp": "c++", ".cxx": "c++", ".c++": "c++", ".C": "c++"}

_STANDARDS = {"cc": "-std=gnu17", "c++": "-std=gnu++2b"}
"""Those of problemtools. 2b is the name for C++23 that older compilers know too."""


def _run(
    command: Sequence[str | Path], origin: Path, seconds: float, **options: Any
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            command, capture_output=True, timeout=seconds, env=clean_environment(), **options
        )
    except subprocess.TimeoutExpired:
        raise ProblemError(f"{shown(origin)}: `{Path(command[0]).name}` took over {seconds} s") from None
    except OSError as error:
        raise ProblemError(f"{shown(origin)}: cannot run `{command[0]}`: {error.strerror}") from None


def _build(origin: Path, folder: Path) -> None:
    """Leaves an executable `run`, unless the validator is written in Python."""
    sources = sorted(path.name for path in folder.iterdir() if path.suffix in _COMPILERS)
    if (folder / "build").is_file():
        command = ["./build"]
    elif sources and not (folder / "run").exists():
        compiler = min(_COMPILERS[Path(name).suffix] for name in sources)
        command = [
            compiler,
            _STANDARDS[compiler],
            "-O2",
            "-o",
            "run",
            *(f"./{name}" for name in sources),
            "-lm",
        ]
    else:
        return
    if (done := _run(command, origin, BUILD_SECONDS, cwd=folder)).returncode:
        raise ProblemError(f"{shown(origin)}: it does not build: {abridged(as_text(done.stderr).strip())}")


def can_be_built(origin: Path) -> bool:
    files = origin.iterdir() if origin.is_dir() else [origin]
    return any(path.suffix in (".py", *_COMPILERS) or path.name in ("build", "run") for path in files)


@dataclass(frozen=True)
class Validator:
    origin: Path
    command: tuple[str, ...]
    scratch: Path
    fingerprint: str
    script: Path | None = None
    """For one in Python."""

    @classmethod
    def built(cls, origin: Path, package: Package, scratch: Path, home: Path | None = None) -> Self:
        """In `home` the build is kept for later runs."""
        inside = origin.rglob("*") if origin.is_dir() else [origin, *origin.parent.glob("*.h")]
        paths = sorted(path for path in inside if path.is_file())
        files = {
            path.relative_to(origin if origin.is_dir() else origin.parent): package.with_constants(
                read_bytes(path).decode("latin-1")
            )
            for path in paths
        }

        def build(draft: Path) -> None:
            for name, text in files.items():
                (copy := draft / name).parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(text.encode("latin-1", "replace"))
                copy.chmod(0o755)
            _build(origin, draft)

        make_once(folder := (home or scratch).absolute() / f"validator-{digest(files)[:16]}", build)
        scripts = sorted(
            folder.glob("*.py"),
            key=lambda path: (path.stem not in ("__main__", "main"), "valid" not in path.stem),
        )
        if (folder / "run").is_file():
            return cls(origin, (str(folder / "run"),), scratch, folder.name)
        if scripts:
            is_python2 = re.match(rb"#!.*python2", read_bytes(scripts[0]))
            try:
                python = find_python("2.7", folder).path if is_python2 else sys.executable
            except ProblemError as error:
                raise ProblemError(f"{shown(origin)}: {error}") from None
            return cls(origin, (python, "-B", str(scripts[0])), scratch, folder.name, scripts[0])
        raise ProblemError(f"{shown(origin)}: a validator must be Python, C or C++, or have a `run` script")

    def refusal(self, text: bytes, flags: Sequence[str], seconds: float) -> str | None:
        """Of an input validator: None for a legal input, or else its last words, which may be none."""
        try:
            done = _run([*self.command, *flags], self.origin, seconds, input=text, cwd=self.scratch)
        except ProblemError as error:
            return str(error)
        words = as_text(done.stderr or done.stdout).strip().splitlines()[-1:]
        return None if done.returncode == ACCEPTED else f"{abridged(''.join(words))}"

    def objection(self, text: bytes, answer: bytes, output: bytes, flags: Sequence[str]) -> str | None:
        """None for a right output. Otherwise what the validator has to say, which may be nothing."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as name:
            (feedback := Path(name, "feedback")).mkdir()
            Path(name, "input").write_bytes(text)
            Path(name, "answer").write_bytes(answer)
            command = [*self.command, f"{name}/input", f"{name}/answer", f"{feedback}/", *flags]
            done = _run(command, self.origin, SECONDS, input=output, cwd=name)
            if done.returncode not in (ACCEPTED, WRONG):
                last = "".join(
                    f": {abridged(line)}" for line in as_text(done.stderr).strip().splitlines()[-1:]
                )
                raise ProblemError(
                    f"{shown(self.origin)}: the validator ended with status {done.returncode}, "
                    f"not {ACCEPTED} or {WRONG}{last}"
                )
            messages = (
                as_text(read_bytes(path, 500)).strip() for path in sorted(feedback.glob("*message.txt"))
            )
            return None if done.returncode == ACCEPTED else " ".join(messages)
