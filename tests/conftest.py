import contextlib
import itertools
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from golf_harness.errors import ProblemError
from golf_harness.judging.judge import Judge
from golf_harness.problem.finding import load_problem
from golf_harness.running.interpreters import find_python
from golf_tools.rewrites.rewrite import FAILURES
from golf_tools.sources.program import Program
from golf_tools.sources.source import Context, Settings
from golf_tools.trials.evidence import Evidence
from golf_tools.trials.tester import Tester

# A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_cache_directory(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture(autouse=True)
def no_rewrite_fails():
    yield
    failures = dict(FAILURES)
    FAILURES.clear()
    assert not failures


@pytest.fixture
def make_problem(tmp_path):
    """Writes files, given by name, into a problem folder."""

    def make(files):
        for name, content in files.items():
            path = tmp_path / "problem" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "problem"

    return make


@pytest.fixture
def golf():
    """Runs the command as a user would."""

    def run(folder, *arguments, **options):
        command = [sys.executable, "-m", "golf_tools", *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=150, **options)
        assert "golf_harness/" not in done.stderr, done.stderr
        assert "golf_tools/" not in done.stderr, done.stderr
        assert "A rewrite failed" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def open_tester():
    """A problem's tester, with its evidence."""
    with contextlib.ExitStack() as stack:

        def open_it(root):
            judge = stack.enter_context(Judge(load_problem(root), (), 1))
            evidence = stack.enter_context(contextlib.closing(Evidence(judge)))
            tester = stack.enter_context(Tester.of(evidence))
            tester.add(evidence.first)
            return tester, evidence

        yield open_it


@pytest.fixture
def offers(open_tester):
    """The texts that one source offers for a program."""

    def run(source, root, program, *, donors=(), learnt=(), passing=False):
        tester, evidence = open_tester(root)
        tester.choose_quick_tests(program.encode())
        settings = Settings((3, 11), evidence.judge.driver.kept, evidence.knows_all_inputs, learnt=learnt)
        views = [Program(text.encode(), settings.version, settings.kept) for text in (program, *donors)]
        context = Context(settings, tester, random.Random(1), donors=views[1:])
        for _, text in itertools.islice(
            filter(None, itertools.islice(source(context).variants(views[0]), 300_000)), 20_000
        ):
            if not passing or (tester.sift([text], 1) and not tester.audit(text)):
                yield text.decode()

    return run


@pytest.fixture
def installed():
    """Finds a Python, or skips the test."""

    def find(version):
        try:
            return find_python(version, Path())
        except ProblemError:
            pytest.skip(f"Python {version} is not installed")

    return find
