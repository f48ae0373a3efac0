"""From `golf new` to a submission, for each kind of site."""

import re
import sys

import pytest

from golf_harness.judging.judge import Judge
from golf_harness.problem.finding import load_problem
from golf_harness.problem.venues import VENUES


def start(golf, tmp_path, *options):
    assert golf(tmp_path, "new", "p", "--venue", *options).returncode == 0
    return tmp_path / "p"


@pytest.mark.parametrize("venue", [*VENUES, "code.golf --input argv"])
def test_each_starter_passes(golf, tmp_path, venue):
    root = start(golf, tmp_path, *venue.split())
    with Judge(load_problem(root)) as judge:
        trial = judge.trial((root / "solutions/first.py").read_bytes(), judge.pythons[0])
        assert judge.inputs.samples
        assert not trial.first_failure("", judge.inputs.samples + judge.inputs.exhaustive[:2])


@pytest.mark.slow
def test_a_grid_task_keeps_its_function_through_every_command(golf, tmp_path):
    root = start(golf, tmp_path, "google-code-golf")
    (root / "holes.py").write_text("p=lambda g:[r+r[::??]for r in g]")
    assert golf(root, "fill", "holes.py").stdout == "p=lambda g:[r+r[::-1]for r in g]"
    assert golf(root, "minify", "solutions/first.py").stdout.startswith("p=lambda ")
    done = golf(
        root, "shrink", "solutions/first.py", "--work", 20_000, "--seed", 1, "-o", "solutions/short.py"
    )
    assert "fitted to the samples" in done.stderr
    assert golf(root, "submission").returncode == 0
    exec((root / "submission.py").read_text(), names := {})
    assert [*map(list, names["p"]([[1, 2]]))] == [[1, 2, 2, 1]]


def test_a_wrong_grid_is_shown_as_grids(golf, make_problem):
    files = {"golf.toml": "judge.input='call'", "samples/t.json": '[{"input": [[1, 2]], "output": [[1, 3]]}]'}
    report = golf(make_problem({**files, "solutions/a.py": "p=lambda g:g"}), "check").stdout
    assert ["1", "2", "1", "3*", "1", "2*"] in [line.split() for line in report.splitlines()]


@pytest.mark.slow
def test_code_golf_gets_a_program_for_each_board(golf, make_problem):
    text = "the quick brown fox jumps over the lazy dog; " * 2 + "pack my box with five dozen liquor jugs"
    files = {"golf.toml": f"[judge]\nvenue='code.golf'\npython='{sys.executable}'", "samples/hole.out": text}
    root = make_problem({**files, "solutions/a.py": f"print({text!r})"})
    assert re.search(r"\d+ bytes +\d+ chars", golf(root, "check").stdout)
    assert golf(root, "submission").returncode == 0
    by_bytes, by_chars = ((root / name).read_text() for name in ("submission.py", "submission-chars.py"))
    assert by_bytes.isascii()
    assert len(by_chars) < len(by_bytes) < len(by_chars.encode())
    assert "no packing that saves bytes" in golf(root, "pack", "solutions/a.py").stderr


def test_keep_names_the_one_function_to_keep(golf, tmp_path):
    (tmp_path / "a.py").write_text("def twice(n):\n    return n * 2\ndef p(grid):\n    return twice(grid)\n")
    assert re.fullmatch(r"p=lambda (\w):\1\*2", golf(tmp_path, "minify", "a.py", "--keep", "p").stdout)


@pytest.mark.parametrize(
    ("value", "start"), [("eval('1')", b"import zlib,re\n"), ("int('zlib'not in dir())", b"exec(__import__")]
)
@pytest.mark.slow
def test_the_oracle_decides_whether_a_wrapper_may_bind_zlib(golf, make_problem, value, start):
    source = f"import re\nk={value}\n" + "re.sub('a','b','c')\n" * 20 + "print(k)"
    root = make_problem({"samples/a.out": "1", "a.py": source})
    golf(root, "pack", "a.py", "-o", "b.py")
    assert (root / "b.py").read_bytes().startswith(b"#coding:L1\n" + start)


def test_syntax_that_is_too_new_says_how_to_install(golf, make_problem):
    done = golf(make_problem({"golf.toml": "judge.python='3.99'", "a.py": "print(z'a')"}), "minify", "a.py")
    assert "python3.99 -m venv" in done.stderr
