"""The site's own generators of cases: built from a clone with Go, offline, and kept in the user's cache."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from golf_harness.errors import abridged
from golf_harness.problem.cache import digest
from golf_harness.problem.store import user_store

_STAND_INS = Path(__file__).with_name("stand_ins")
_MODULE = "github.com/code-golf/code-golf"
_IMPORTS = {
    '"math/rand/v2"': f'"{_MODULE}/seeded"',
    '"github.com/agnivade/levenshtein"': f'"{_MODULE}/levenshtein"',
}
_JUDGES = ("play.go", "judges.go")
_BLAMED = re.compile(r"(?m)^\s*hole/([^:/]+\.go):\d+")
_BUILDING_SECONDS, _RUNNING_SECONDS, _MOST_BUILDS = 300, 30, 8
Run = tuple[list[str], str]
"""Arguments, and the answer to them all."""

CASES = '''"""Fresh cases from the site's own generator, which `golf pull --from CLONE` has built."""

import functools
import json
import os
import subprocess

CACHE = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
GENERATOR = os.path.join(CACHE, "golfbench", "generators", {name!r})


@functools.cache
def running():
    """It takes far longer to start than to make a submission's cases. It ends when golf does."""
    pipe = subprocess.PIPE
    return subprocess.Popen([GENERATOR, {hole!r}], stdin=pipe, stdout=pipe, start_new_session=True)


def random_examples(seed):
    if not os.path.exists(GENERATOR):
        return []
    os.write(running().stdin.fileno(), b"%d " % seed)
    runs = json.loads(running().stdout.readline())
    return [(run["Args"] or [], run["Answer"]) for run in runs]
'''


class NoGeneratorsError(Exception):
    """Its text says what would get them."""


def _files_below(folder: Path) -> dict[Path, bytes]:
    return {
        path.relative_to(folder): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()
    }


def _build(go: str, files: dict[Path, bytes], target: Path) -> None:
    """A file that needs a module from the network, or no longer builds, costs only its own holes."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)
        offline = {
            "GOPROXY": "off",
            "GOTOOLCHAIN": "local",
            "GOFLAGS": "",
            "GOWORK": "off",
            "CGO_ENABLED": "0",
        }
        environment = os.environ | offline | {"GOCACHE": str(root / ".cache"), "GOPATH": str(root / ".path")}

        def run(*arguments: str) -> subprocess.CompletedProcess[str]:
            return subprocess.run(
                [go, *arguments],
                cwd=root,
                env=environment,
                capture_output=True,
                text=True,
                timeout=_BUILDING_SECONDS,
            )

        done = run("mod", "init", _MODULE)
        for _ in range(_MOST_BUILDS):
            if not (done := run("build", "-gcflags=-e", "-o", "generate", ".")).returncode:
                shutil.copy(root / "generate", partial := target.with_suffix(f".{os.getpid()}"))
                partial.replace(target)
                return
            if not (blamed := {*_BLAMED.findall(done.stderr)}) or "0hole.go" in blamed:
                break
            for name in blamed:
                (root / "hole" / name).unlink(missing_ok=True)
    cause = next((line for line in done.stderr.splitlines() if not line.startswith("#")), "it failed")
    raise NoGeneratorsError(
        f"the site's generators do not build, so try a newer Go or another commit: {abridged(cause)}"
    )


class Generators:
    def __init__(self, clone: Path, ids: Sequence[str]) -> None:
        """Raises NoGeneratorsError."""
        files = {}
        for path, content in _files_below(clone / "hole").items():
            if path.suffix == ".go":
                for old, new in _IMPORTS.items():
                    content = content.replace(old.encode(), new.encode())
            if path.name not in _JUDGES and not path.name.endswith("_test.go"):
                files["hole" / path] = content
        listed = ", ".join(json.dumps(each, ensure_ascii=False) for each in sorted(ids))
        files |= _files_below(_STAND_INS) | {
            Path("config/ids.go"): f"package config\n\nvar ids = []string{{{listed}}}\n".encode()
        }
        self._name = digest(*(part for path, content in files.items() for part in (str(path), content)))[:16]
        self._program = user_store().home / "generators" / self._name
        try:
            if not self._program.exists():
                if not (go := shutil.which("go")):
                    raise NoGeneratorsError("install Go, 1.23 or newer, and pull again")
                self._program.parent.mkdir(parents=True, exist_ok=True)
                _build(go, files, self._program)
            self.ids: list[str] = json.loads(self._run())
        except (OSError, ValueError, subprocess.SubprocessError) as error:
            raise NoGeneratorsError(f"the site's generators could not be built and run: {error}") from None

    def _run(self, *arguments: str, seeds: str = "") -> bytes:
        command = [str(self._program), *arguments]
        return subprocess.run(
            command, input=seeds.encode(), capture_output=True, check=True, timeout=_RUNNING_SECONDS
        ).stdout

    def submissions(self, hole: str, count: int) -> list[list[Run]]:
        """There are none where the generator fails."""
        try:
            lines = self._run(hole, seeds=" ".join(map(str, range(count)))).splitlines()
            return [[(run["Args"] or [], run["Answer"]) for run in json.loads(line)] for line in lines]
        except (OSError, ValueError, TypeError, subprocess.SubprocessError):
            return []

    def cases_py(self, hole: str) -> str:
        return CASES.format(name=self._name, hole=hole)
