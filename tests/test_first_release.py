"""What was written with or against the first release keeps working.

first_release/ is a problem folder as that release left it, after `golf check` and `golf submission`.
second_release/ is a workspace as the second format's left it, and third_release/ as the third's did, with a
pulled hole, a model's reply and learnt rules.
"""

import inspect
import json
import shutil
from pathlib import Path

import pytest

import golf_harness
from golf_tools.commands import cli

OUTPUT = "-C -o --output"
FLAGS = {
    "new": "-C --example",
    "check": "-C --json --python --seed --watch --thorough --fresh",
    "size": "-C --json",
    "minify": f"{OUTPUT} --python --chars -v --verbose",
    "shrink": f"{OUTPUT} --time --seed --no-expressions",
    "fill": f"{OUTPUT} --time --seed --floats",
    "pack": f"{OUTPUT} --chars --bytes --rename --python",
    "unpack": OUTPUT,
    "submission": f"{OUTPUT} --seed",
}


@pytest.fixture
def folder(tmp_path):
    root = shutil.copytree(Path(__file__).with_name("first_release"), tmp_path / "problem")
    (root / "dot-golf").rename(root / ".golf")
    return root


def test_its_store_opens_whole(folder, golf):
    stored = {path: path.read_bytes() for path in folder.glob(".golf/*/*")}
    for name, text in (("wrong.py", b"17\n"), ("newline.py", b"1")):
        example = golf_harness.check(folder / "solutions" / name).counterexample
        assert (example.input, ".golf/counterexamples" in example.origin) == (text, True)
    assert ".golf/best/32-4443ac6e23-ae4ccb.py" in golf(folder, "submission").stderr
    assert {path: path.read_bytes() for path in stored} == stored


def test_a_workspace_of_the_second_format_opens_whole(tmp_path, golf):
    root = shutil.copytree(Path(__file__).with_name("second_release"), tmp_path / "workspace")
    for store in list(root.rglob("dot-golf")):
        store.rename(store.with_name(".golf"))
    stored = {path: path.read_bytes() for path in root.glob("**/.golf/*/*") if path.is_file()}
    example = golf_harness.check(root / "double/solutions/wrong.py").counterexample
    assert (example.input, ".golf/counterexamples" in example.origin) == (b"7\n", True)
    assert "A shorter program once passed" in golf(root / "double", "submission").stderr
    assert json.loads(golf(root, "score", "--json").stdout)["problems"][1]["bytes"] == 18
    assert {path: path.read_bytes() for path in stored} == stored


def test_a_workspace_of_the_third_format_opens_whole(tmp_path, golf):
    root = shutil.copytree(Path(__file__).with_name("third_release"), tmp_path / "workspace")
    for store in list(root.rglob("dot-golf")):
        store.rename(store.with_name(".golf"))
    stored = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    done = golf(root / "three", "shrink", "--ask", "false", "--asks", 0, "--work", 4000)
    assert golf_harness.check(done.stdout.encode(), root / "three")
    assert len(done.stdout) <= len('print(1,2,3,sep="\\n")')
    assert {path: path.read_bytes() for path in stored} == stored


@pytest.mark.parametrize("name", FLAGS)
def test_its_flags_remain(name):
    options = cli.golf.get_command(None, name).params
    assert set(FLAGS[name].split()) <= {flag for each in options for flag in each.opts + each.secondary_opts}


def test_its_json_keys_remain(folder, golf):
    (row,) = json.loads(golf(folder, "check", "--json", "solutions/wrong.py").stdout)["results"]
    assert row.keys() >= {"file", "bytes", "python", "verdict", "exhaustive", "counterexample"}
    assert row.keys() >= {"score", "seconds", "memory", "detail", "notes", "seed"}
    assert row["counterexample"].keys() >= {"input", "expected", "actual", "stderr"}
    sizes = json.loads(golf(folder, "size", "--json").stdout)
    assert sizes.keys() >= {"limit", "score", "results"}
    assert sizes["results"][0].keys() >= {"file", "bytes", "chars", "left", "notes"}


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("check", "program problem python seed fresh"),
        ("solutions", "problem"),
        ("Result", "verdict detail size python exhaustive seconds memory counterexample notes"),
        ("Counterexample", "input expected actual stderr origin explanation saved_as"),
    ],
)
def test_its_python_names_remain(name, parameters):
    present = " ".join(inspect.signature(getattr(golf_harness, name)).parameters)
    assert f"{present} ".startswith(f"{parameters} ")


def test_its_verdicts_and_error_remain():
    assert set(golf_harness.Verdict) >= {"AC", "WA", "RE", "CE", "TLE", "MLE", "OLE", "SLE"}
    assert issubclass(golf_harness.ProblemError, Exception)
