"""`golf minify` keeps behaviour, is never longer, and explains what it cannot read."""

import ast
import itertools
import json
import os
import re
import subprocess
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from golf_harness import ProblemError
from golf_harness.running.interpreters import find_python, running_python
from golf_harness.running.syntax import parse_quietly
from golf_tools.minify import minify
from golf_tools.packing.names import naming
from random_programs import behaviour, random_program

ROOT = Path(__file__).parents[2]
TRAPS = list(map(json.loads, (ROOT / "tests/traps/minify.jsonl").read_text().splitlines()))
TRAPS += map(json.loads, (ROOT / "tests/traps/rewrites.jsonl").read_text().splitlines())
MORE_TRAPS = dict(
    part.split("\n", 1)
    for part in (ROOT / "tests/traps/minify_more.txt").read_text("utf-8").split("#### ")[1:]
)


def minified(source, python=None, **options):
    return minify(source.encode(), python or running_python(), **options).source


def run(source, text, folder, python=sys.executable):
    program = folder / "program.py"
    program.write_bytes(source)
    done = subprocess.run([python, "-I", program], input=text.encode(), capture_output=True, timeout=60)
    return done.stdout.decode(), done.returncode


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap["name"])
def test_trap_keeps_its_output(trap, tmp_path):
    short = minified(trap["source"])
    assert len(short) < len(trap["source"])
    assert run(short, trap["input"], tmp_path) == (trap["answer"], 0), short


@pytest.mark.parametrize("name", MORE_TRAPS)
def test_trap_keeps_its_output_and_exit_status(name, tmp_path):
    source, text = MORE_TRAPS[name], "ab cd\r\nef\n"
    expected = run(source.encode(), text, tmp_path)
    assert expected[0]
    short = minified(source)
    assert run(short, text, tmp_path) == expected, short


@pytest.mark.parametrize("seed", range(int(os.environ.get("GOLF_TEST_SEEDS", 4))))
@pytest.mark.slow
def test_generated_programs_keep_their_behaviour(seed):
    for number in range(20):
        source = random_program(Random(f"{seed} {number}"))
        try:
            expected = behaviour(source)
        except SyntaxError:  # such as a local that is declared global too late
            continue
        assert behaviour(short := minified(source)) == expected, (source, short)


HARNESS = """
class Raises:
    def __enter__(self): return self
    def __exit__(self, kind, *rest):
        print(kind is None)
        return True
class Case:
    def assertEqual(self, a, b, *rest): print(a == b)
    def assertNotEqual(self, a, b, *rest): print(a != b)
    def assertTrue(self, a, *rest): print(bool(a))
    def assertIn(self, a, b, *rest): print(a in b)
    def fail(self, *rest): print("failed")
    def assertRaises(self, kind, *call):
        if not call:
            return Raises()
        with Raises():
            call[0](*call[1:])
    assertFalse, assertIs, assertNotIn = assertTrue, assertEqual, assertIn
"""


def language_tests(module):
    """Each test of a module of CPython's as a script, since a program that imports unittest is left alone."""
    try:
        tree = parse_quietly(Path(sysconfig.get_path("stdlib"), "test", f"{module}.py").read_bytes())
    except FileNotFoundError:
        pytest.skip("this Python ships without its tests")
    for method in ast.walk(tree):
        if isinstance(method, ast.FunctionDef) and method.name.startswith("test"):
            method.decorator_list = []
            text = ast.unparse(method)
            # Where they are plain, the assertions need no class, whose methods would hold rewrites back.
            plain = re.sub(r"self\.assert(Not)?Equal\(", "compare(", text)
            if "self." not in plain:
                yield f"def compare(a, b, *rest): print(a == b)\n{plain}\n{method.name}(0)"
            else:
                yield f"{HARNESS}{text}\n{method.name}(Case())"


@pytest.mark.parametrize("module", os.environ.get("GOLF_TEST_MODULES", "test_scope test_augassign").split())
def test_the_language_tests_of_cpython_keep_their_behaviour(module):
    for source in language_tests(module):
        expected = behaviour(source)
        assert behaviour(short := minified(source)) == expected, (source, short)


@pytest.mark.parametrize(
    "source",
    [
        "def solve(grid):\n    return grid * 2\n",
        "import sys\nsys.setrecursionlimit(5000)\nshow = print\nsolve = lambda grid: show(end='') or grid * 2",
        "FACTOR = len('ab')\ndef solve(grid):\n    return grid * FACTOR\nassert solve(1) == 2",
    ],
)
def test_a_library_keeps_its_names(source):
    for short in (minified(source), (naming(source.encode(), running_python()) or [source.encode()])[0]):
        exec(short, names := {})
        assert names["solve"](grid=4) == 8
        assert len(short) < len(source)


def test_one_long_step_does_not_outlast_the_time(monkeypatch):
    monkeypatch.setattr("golf_tools.minify.choose_names", lambda facts: any(0 for _ in itertools.count()))
    assert "stopped after" in minify(b"value = 5\nprint(value)", running_python(), seconds=0.1).notes[0]


@pytest.mark.parametrize("folder", sorted(ROOT.glob("benchmarks/corpus/*/")), ids=lambda path: path.name)
@pytest.mark.slow
def test_corpus_keeps_its_answers_and_golfs_get_no_longer(folder, tmp_path):
    reference, par = (folder / "reference.py").read_text(), (folder / "solutions/par.py").read_text()
    text = min(folder.glob("samples/*.in")).read_text()
    for source in (reference, par):
        short = minified(source)
        assert len(short) <= len(source.encode())
        assert run(short, text, tmp_path) == run(source.encode(), text, tmp_path)


def test_steps_add_up_to_the_saving():
    source = (ROOT / "benchmarks/programs/readable.py").read_bytes()
    result = minify(source, running_python())
    assert sum(step.saved for step in result.steps) == len(source) - len(result.source)
    assert "Drop the main guard" in [step.name for step in result.steps]


def test_names_are_shared_when_letters_run_out():
    source = "".join(f"value{n} = input()\nprint(value{n}, value{n})\n" for n in range(70))
    short = minified(source)
    assert behaviour(short) == behaviour(source)
    assert all(len(statement.partition(b"=")[0]) == 1 for statement in short.split(b";") if b"=" in statement)


def test_an_old_target_gets_only_its_own_syntax():
    source = "for item in (*input(), 1):\n    print('{}{}'.format(item, 2 * item))\n"
    old = replace(running_python(), stands_in_for=(3, 5))
    assert b"in*" in minified(source)
    assert b"in(*" in minified(source, old)
    assert b'f"' not in minified(source, old)


def test_star_imports_follow_the_target(tmp_path):
    try:
        old = find_python("3.7", tmp_path)
    except ProblemError:
        pytest.skip("Python 3.7 is not installed")
    source = "import math\nprint(math.gcd(4, 6), math.gcd(6, 9), math.isqrt(9))"
    assert b"import*" in minified(source)
    assert b"import*" not in minified(source, old)


def test_python_2_goes_to_python_minifier(installed):
    result = minify(b"print 'a'  # comment", installed("2.7"))
    assert result.source == b"print'a'"
    assert "python-minifier" in result.notes[0]


def test_latin_1_source_is_not_made_longer():
    source = b"#coding:l1\nprint(len('" + bytes(range(160, 256)) + b"'))"
    assert minify(source, running_python()).source == source


def test_running_out_of_time_still_gives_a_program():
    source = "value = 5\nprint(value)\n"
    result = minify(source.encode(), running_python(), seconds=0)
    assert behaviour(result.source) == behaviour(source)
    assert "stopped after" in result.notes[0]


@pytest.mark.parametrize(
    "source",
    [
        "",
        "# only a comment\n",
        "x = 0x" + "f" * 5000,
        pytest.param("x = " + "1+" * 900 + "1", marks=pytest.mark.slow),
    ],
)
def test_extreme_programs_come_back_no_longer(source):
    short = minified(source)
    assert len(short) <= len(source)
    assert behaviour(short) == behaviour(source)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"x = 1\ny = (", "a.py: line 2: "),
        (b"x = 1\nreturn x", "a.py: line 2: 'return' outside function"),
        (b"# coding: nonsense\n", "unknown encoding"),
        (b"x = '\xff'", "a.py: line 1: "),
        (b"x = 1\0", "null bytes"),
        (b"(" * 500 + b")" * 500, "too many nested"),
        (b"-" * 100_000 + b"1", "nested too deeply"),
    ],
    ids=range(7),
)
def test_bad_source_gets_a_message(source, message):
    with pytest.raises(ProblemError, match=message):
        minify(source, running_python(), name="a.py")


def test_command_needs_no_problem_folder(golf, tmp_path):
    (tmp_path / "a.py").write_text("greeting = 'hi'\nprint( greeting )\n")
    done = golf(tmp_path, "minify", "a.py", "-v")
    assert (done.returncode, done.stdout) == (0, 'print("hi")')
    assert "Layout" in done.stderr
    assert golf(tmp_path, "minify", "a.py", "-o", "b.py").stdout == ""
    assert (tmp_path / "b.py").read_bytes() == b'print("hi")'


def test_command_leaves_the_output_alone_after_a_syntax_error(golf, tmp_path):
    (tmp_path / "a.py").write_text("print(")
    done = golf(tmp_path, "minify", "a.py", "-o", "a.py")
    assert done.returncode == 2
    assert "a.py: line 1" in done.stderr
    assert (tmp_path / "a.py").read_text() == "print("
