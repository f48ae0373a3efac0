"""No command loses a golfer's file or its own result, or blames the wrong thing."""

import json
import os
import subprocess
import sys

import pytest

from golf_harness import ProblemError
from golf_tools.commands.destination import Destination

DOUBLE = "print(2 * int(input()))"
PROBLEM = {"samples/1.in": "4\n", "reference.py": DOUBLE, "solutions/a.py": DOUBLE, "best.py": "mine"}


@pytest.mark.parametrize("command", ["minify", "pack", "shrink"])
def test_what_is_replaced_is_kept(make_problem, golf, command):
    root = make_problem(PROBLEM)
    assert ".golf/replaced" in golf(root, command, "reference.py", "-o", "best.py").stderr
    assert [path.read_text() for path in root.glob(".golf/replaced/*")] == ["mine"]
    assert "print" in (root / "best.py").read_text()


def test_outside_a_problem_the_copy_goes_to_the_cache(tmp_path, golf):
    (tmp_path / "a.py").write_text(DOUBLE)
    golf(
        tmp_path, "minify", "a.py", "-o", "a.py", env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    )
    assert [path.read_text() for path in tmp_path.glob("cache/golfbench/replaced/*")] == [DOUBLE]
    assert not (tmp_path / ".golf").exists()


@pytest.mark.parametrize("cause", ["read-only", "no copy"])
def test_a_file_that_must_not_be_replaced_is_refused_first(make_problem, golf, cause):
    root = make_problem(PROBLEM | {"cases.py": "def every_case(): yield '1'"})
    (root / "best.py").chmod(0o444) if cause == "read-only" else (root / ".golf").touch()
    done = golf(root, "shrink", "reference.py", "--time", 1000, "-o", "best.py")
    assert (done.returncode, (root / "best.py").read_text()) == (2, "mine")
    assert cause in done.stderr


def test_a_result_that_cannot_be_written_reaches_stdout(tmp_path, capfdbinary):
    (tmp_path / "out").mkdir()
    destination = Destination(tmp_path / "out/a.py", None)
    (tmp_path / "out").rmdir()
    with pytest.raises(ProblemError, match="went to stdout"):
        destination.write(b"print(1)")
    assert capfdbinary.readouterr().out == b"print(1)"


def test_each_candidate_is_judged_by_its_own_problem(make_problem, golf):
    files = {
        f"{name}/{file}": text
        for name in "ab"
        for file, text in {"samples/1.in": "", "samples/1.out": name}.items()
    }
    root = make_problem(files | {"a/solutions/x.py": "print('a')", "b/solutions/y.py": "print('b')"})
    assert golf(root, "check", "a/solutions/x.py", "b/solutions/y.py").returncode == 0
    assert golf(root / "a", "check", "../b/solutions/y.py").returncode == 0
    assert golf(root, "check", "-C", "a", "b/solutions/y.py").returncode == 1


@pytest.mark.parametrize(
    ("rule", "right", "wrong"), [("tolerance=1e-3", "1.00001", "2"), ("compare='lines'", "1  ", "1 1")]
)
def test_only_the_wrong_line_is_marked(make_problem, golf, rule, right, wrong):
    program = f"print({(right + chr(10)) * 40 + wrong!r})"
    files = {"samples/1.in": "", "samples/1.out": "1\n" * 41, "solutions/a.py": program}
    report = golf(make_problem({**files, "golf.toml": f"[judge]\n{rule}"}), "check").stdout
    (marked,) = (line for line in report.splitlines() if " ! " in line)
    assert wrong in marked.partition(" ! ")[2]


def test_a_bom_that_python_2_needs_is_no_waste(make_problem, golf):
    root = make_problem(
        {
            "golf.toml": "judge.python='2.7'",
            "solutions/a.py": "\ufeffprint'é'",
            "solutions/b.py": "\ufeffprint'abc'",
        }
    )
    assert [row["notes"] for row in json.loads(golf(root, "size", "--json").stdout)["results"]] == [
        [],
        ["a BOM costs 3 bytes"],
    ]


def test_a_truncated_copy_is_not_recommended(make_problem, golf):
    root = make_problem(PROBLEM)
    golf(root, "check")
    (copy,) = root.glob(".golf/best/*")
    copy.write_text("print(")
    assert "once passed" not in golf(root, "submission").stderr


def test_the_folder_of_a_killed_run_is_cleared_by_the_next(make_problem, golf, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (scratch / "golf-not-ours").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    killed = "from golf_harness.running.scratch import *\nheld=Scratch()\nos.kill(os.getpid(),9)"
    subprocess.run([sys.executable, "-c", killed], env=environment)
    assert len(list(scratch.iterdir())) == 2
    golf(make_problem(PROBLEM), "check", env=environment)
    assert [path.name for path in scratch.iterdir()] == ["golf-not-ours"]
