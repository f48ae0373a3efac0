"""check, size, submission and new, from the command line."""

import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[3]
DOUBLE = "print(2*int(input()))"
PROBLEM = {"samples/1.in": "4\n", "samples/2.in": "5\n", "reference.py": DOUBLE}


def start(root, *arguments, **options):
    command = [sys.executable, "-m", "golf_tools", *arguments]
    return subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True, **options)


def test_json_follows_the_interface(make_problem, golf):
    root = make_problem({**PROBLEM, "solutions/a.py": DOUBLE, "solutions/b.py": "print(8)"})
    done = golf(root.parent, "check", "-C", root, "--json")
    right, wrong = json.loads(done.stdout)["results"]
    assert done.returncode == 1
    assert (right["file"], right["bytes"], right["verdict"]) == ("solutions/a.py", 21, "AC")
    assert (right["exhaustive"], right["counterexample"]) == (False, None)
    assert wrong["counterexample"] == {"input": "5\n", "expected": "10\n", "actual": "8\n", "stderr": ""}


def test_failure_is_harmless_and_reproducible(make_problem, golf):
    root = make_problem({**PROBLEM, "solutions/a.py": r"print('\x1b[2J[red]'+'x'*9999)"})
    report = golf(root / "solutions", "check", "a.py").stdout
    assert r"\x1b[2J[red]" in report
    assert len(report) < 1500
    again = subprocess.run(report.splitlines()[-1], shell=True, cwd=root / "solutions", capture_output=True)
    assert again.stdout.startswith(b"\x1b[2J")


@pytest.mark.parametrize("arguments", [["gone.py"], ["--python", "3.99"], ["-C", "gone"], []])
def test_wrong_call_is_status_2(make_problem, golf, arguments):
    done = golf(make_problem(PROBLEM), "check", *arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_shortest_passing_program_is_kept(make_problem, golf):
    root = make_problem({**PROBLEM, "solutions/a.py": DOUBLE})
    assert ".golf/best/21-" in golf(root, "check").stderr
    make_problem({"solutions/a.py": DOUBLE + " "})
    golf(root, "check")
    assert [path.read_text() for path in root.glob(".golf/best/*")] == [DOUBLE]


def test_size_points_out_free_bytes(make_problem, golf):
    files = {"solutions/a.py": "\ufeff1\r\n2\r\n", "solutions/b.py": "1\n2\n3\n4"}
    rows = golf(make_problem({**files, "golf.toml": "[limits]\nsource=9"}), "size").stdout.splitlines()
    assert rows[1].split()[:5] == ["solutions/b.py", "7", "7", "2", "10"]
    assert all(word in rows[2] for word in ("BOM", "CRLF", "trailing newline"))


def test_submission_is_the_shortest_that_passes(make_problem, golf):
    files = {"solutions/wrong.py": "print(8)", "solutions/long.py": "print(2 * int(input()))\n"}
    root = make_problem(PROBLEM | files)
    assert "solutions/long.py, minified" in golf(root, "submission").stdout
    assert (root / "submission.py").read_text() == DOUBLE
    (root / "solutions/long.py").unlink()
    assert golf(root, "submission").returncode == 1
    assert (root / "submission.py").read_text() == DOUBLE


@pytest.mark.slow
def test_new_passes_as_it_stands_and_never_overwrites(tmp_path, golf):
    assert golf(tmp_path, "new", "p").returncode == 0
    assert golf(tmp_path / "p", "check").returncode == 0
    (tmp_path / "p/reference.py").write_text("mine")
    assert golf(tmp_path, "new", "p").returncode == 2
    assert (tmp_path / "p/reference.py").read_text() == "mine"


@pytest.mark.slow
def test_wheel_carries_the_example(tmp_path, golf):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    (tmp_path / "site/golf_tools/examples/ovoxo/solutions/marker.py").touch()
    golf(tmp_path, "new", "p", "--example", "ovoxo", env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    assert all((tmp_path / "p" / name).exists() for name in ("solutions/marker.py", "reference/ovoxo.py"))


def test_ctrl_c_leaves_no_process_or_file(make_problem, tmp_path):
    flag, scratch = tmp_path / "running", tmp_path / "scratch"
    scratch.mkdir()
    program = f"open({str(flag)!r},'w')\nwhile 1:0"
    root = make_problem({**PROBLEM, "solutions/a.py": program, "golf.toml": "[limits]\ntime=60"})
    with start(root, "check", env=os.environ | {"TMPDIR": str(scratch)}) as process:
        while not flag.exists() and process.poll() is None:
            time.sleep(0.02)
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert not any(member.is_running() for member in family)
    assert not list(scratch.iterdir())


def test_two_runs_in_one_folder(make_problem):
    root = make_problem({**PROBLEM, "solutions/a.py": DOUBLE, "solutions/b.py": "print(8)"})
    reports = [process.communicate()[0] for process in [start(root, "check", "--json") for _ in range(2)]]
    for report in reports:
        assert [row["verdict"] for row in json.loads(report)["results"]] == ["AC", "WA"]


def test_watch_follows_saves_and_the_references_imports(make_problem, tmp_path):
    (tmp_path / "factor.py").write_text("K=2")
    reference = f"import sys\nsys.path+=[{str(tmp_path)!r}]\nfrom factor import K\nprint(K*int(input()))"
    root = make_problem({**PROBLEM, "reference.py": reference, "solutions/a.py": DOUBLE})
    with start(root, "check", "--watch") as process:
        headlines = (line for line in process.stdout if not line.startswith(" "))
        try:
            assert next(headlines).startswith("AC")
            (tmp_path / "draft").write_text("print(int(input())*3) ")
            (tmp_path / "draft").replace(root / "solutions/a.py")
            line = next(headlines)
            assert line.startswith("WA")
            assert "(+1 bytes)" in line
            (tmp_path / "factor.py").write_text("K=3")
            assert any(line.startswith("AC") for line in headlines)
        finally:
            process.send_signal(signal.SIGINT)


def test_submission_keeps_what_it_replaces(make_problem, golf):
    root = make_problem({**PROBLEM, "solutions/a.py": DOUBLE, "submission.py": "my own"})
    assert ".golf/replaced" in golf(root, "submission").stderr
    assert [path.read_text() for path in root.glob(".golf/replaced/*")] == ["my own"]


@pytest.mark.slow
def test_submission_packs_to_get_under_the_limit(make_problem, golf):
    text = " ".join(f"line {number % 7} of the same old song" for number in range(40))
    files = {"samples/1.in": "", "samples/1.out": text, "solutions/a.py": f"print({text!r})"}
    root = make_problem({**files, "golf.toml": "[limits]\nsource=300"})
    done = golf(root, "submission")
    assert "packed" in done.stdout
    assert "upload" in done.stderr
    assert (root / "submission.py").stat().st_size <= 300


@pytest.mark.parametrize("arguments", [["minify"], ["minify", "-o", "-"], ["pack"]], ids=" ".join)
def test_notes_do_not_erase_a_program_on_a_terminal(tmp_path, arguments):
    (tmp_path / "a.py").write_bytes(b"print(1)")
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as stream:
        command = [sys.executable, "-m", "golf_tools", *arguments, "a.py"]
        subprocess.run(command, cwd=tmp_path, stdout=stream, stderr=stream, check=True, timeout=60)
        assert b"print(1)\r\n" in shown.read(4096)
