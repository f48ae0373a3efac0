"""A program reaches its file whole, and every command means the same by the best."""

import json
import subprocess
import zipfile

import pytest

from golf_harness import check

MAZE = "#####\n#...#\n##.##\n#...#\n#.#.#\n##..#\n#...#\n#####"
NOTED = {"golf.toml": 'notes="##"', "samples/1.out": MAZE}
SQUARES = {
    "golf.toml": 'judge.hidden=false\n[workspace]\nsamples="data/{name}"\nsolutions=["mine/{name}/python"]',
    **{f"data/{name}/1.{end}": text for name in "78" for end, text in (("in", "12"), ("out", "144"))},
    "mine/7/python": "n = int(input())\nprint(n * n)",
}


@pytest.mark.parametrize(
    "command", [["minify", "solutions/a.py"], ["pack", "solutions/a.py"], ["submission"]]
)
def test_no_line_of_a_result_is_taken_for_notes(make_problem, golf, command):
    root = make_problem(
        NOTED | {"solutions/a.py": f"print({MAZE!r} )", "out.py": f"print({MAZE!r}   )\n## mine"}
    )
    assert golf(root, *command, "-o", "out.py").returncode == 0
    assert check(root / "out.py")
    assert (root / "out.py").read_bytes().endswith(b"## mine") == (command != ["submission"])


def test_a_program_that_cannot_be_told_from_its_notes_is_not_written(make_problem, golf):
    root = make_problem(NOTED | {"a.py": "exec(b'print(1)\\n## one')", "out.py": "kept"})
    done = golf(root, "unpack", "a.py", "-o", "out.py")
    assert (done.returncode, done.stdout, (root / "out.py").read_text()) == (2, "print(1)\n## one", "kept")


@pytest.mark.parametrize(
    ("source", "keep", "use"),
    [
        (
            "class Solution:\n def widest(self, numbers):\n  return max(numbers)",
            ["Solution"],
            "Solution().widest([5])",
        ),
        ("class Box:\n size = 5\ndef make():\n return Box()", ["make", "size"], "make().size"),
        ("def area(width):\n return width\nprint(end='')", ["area", "width"], "area(width=5)"),
        ("lambda width: width + 2", [], "eval(text)(3)"),
        ("lambda width: print(end='') or width", [], "eval(text)(5)"),
        ("str.__len__", [], "eval(text)('abcde')"),
    ],
)
def test_what_a_caller_needs_survives_minifying(make_problem, golf, source, keep, use):
    text = golf(make_problem({"a.py": source}), "minify", "a.py", *(f"--keep={name}" for name in keep)).stdout
    exec(text, names := {"text": text})
    assert eval(use, names) == 5


def test_a_draft_counts_once_it_is_added_and_nothing_hides_it(make_problem, golf):
    root = make_problem(SQUARES | {"draft.py": "print(144)"})
    assert "`golf add`" in golf(root, "check", "draft.py", "-p", "7").stderr
    assert "7: a shorter program once passed" in golf(root, "score").stderr
    assert "it passes 1 sample" in golf(root, "add", "draft.py", "-p", "7").stdout
    done = golf(root, "submission")
    assert "Judged on samples: 7" in done.stderr
    assert zipfile.ZipFile(root / "submission.zip").read("7.py") == b"print(144)"
    assert json.loads(golf(root, "show", "7", "--json").stdout)["best"]["bytes"]["size"] == 10


def test_add_takes_what_the_patterns_call_a_candidate(make_problem, golf):
    root = make_problem(SQUARES | {"inbox/8/python": "print(144)\n# an idea\n"})
    assert 'notes = "#"' in golf(root, "add", "inbox").stdout
    assert (root / "mine/8/python").exists()


@pytest.mark.parametrize("command", [["shrink", "-p", "7"], ["fill", "holes.py", "-p", "7"]])
@pytest.mark.slow
def test_a_search_adds_its_result(make_problem, golf, command):
    root = make_problem(SQUARES | {"holes.py": "print(??)"})
    done = golf(root, *command, "--work", 6000, "--add")
    assert (done.returncode, done.stdout, len([*root.glob("added/7/*.py")])) == (0, "", 1)


def test_a_piped_result_finds_its_problem(make_problem, golf):
    root = make_problem(SQUARES)
    assert golf(root, "add", "-", input=golf(root, "minify", "mine/7/python").stdout).returncode == 0


def test_bad_input_to_add_gets_a_message(make_problem, golf):
    root = make_problem({"samples/1.out": "6", "empty/.hidden": ""})
    with zipfile.ZipFile(root / "a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.py", "print(6);" * 50)
    damaged = bytearray((root / "a.zip").read_bytes())
    damaged[45:50] = b"\xff" * 5
    (root / "a.zip").write_bytes(damaged)
    assert golf(root, "add", "a.zip").stderr.startswith("golf: a.zip: ")
    assert "holds no file" in golf(root, "add", "empty").stderr


def test_files_that_may_be_samples_are_named(make_problem, golf):
    root = make_problem({"input1.txt": "1", "output1.txt": "1", "a.py": "print(1)"})
    assert "input1.txt, output1.txt" in golf(root, "check", "a.py").stderr


def test_the_advice_on_a_stand_in_comes_once(make_problem, golf):
    root = make_problem(
        {"golf.toml": "judge.python='3.1'", "samples/1.out": "1", "solutions/a.py": "print(1)"}
    )
    first, second = golf(root, "check"), golf(root, "check")
    assert ["is not installed" in each.stderr for each in (first, second)] == [True, False]
    assert "stand-in" in second.stdout


@pytest.mark.parametrize(
    "call", ["os.system('seq 3')", "os.execlp('seq','seq','3')", "subprocess.run(['seq','3'])"]
)
def test_code_golf_has_no_commands(make_problem, call):
    root = make_problem(
        {"golf.toml": "judge.venue='code.golf'\njudge.python='3'", "samples/1.out": "1\n2\n3"}
    )
    assert check(f"import os,subprocess;{call}".encode(), root).verdict == "WA"


def test_learning_only_adds_to_its_file(make_problem, golf):
    root = make_problem({"samples/1.out": "1", "r/a.py": "p=lambda g:g[0]//3*3+len(g)"})

    def git(*arguments, folder="r"):
        subprocess.run(
            ["git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", *arguments],
            cwd=root / folder,
            check=True,
            capture_output=True,
        )

    for arguments in (
        ["init"],
        ["config", "uploadpack.allowFilter", "true"],
        ["add", "."],
        ["commit", "-m1"],
    ):
        git(*arguments)
    for text in ("p=lambda g:g[0]//3*3+9", "p=lambda g:g[0]&-3+9"):
        (root / "r/a.py").write_text(text)
        git("commit", "-am2")
    git("clone", "--filter=blob:none", f"file://{root}/r", "part", folder=".")
    git("show", "HEAD~1:a.py", folder="part")
    assert golf(root, "learn", "part").returncode == 0
    rules = root / ".golf/learnt/rules.tsv"
    edited = b"".join(b"#" + line + b"\r\n" for line in rules.read_bytes().splitlines())
    rules.write_bytes(edited)
    golf(root, "learn", "part")
    assert rules.read_bytes() == edited
    golf(root, "learn", "r")
    assert rules.read_bytes().startswith(edited)
    assert rules.read_bytes() != edited
